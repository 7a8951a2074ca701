"""Saying what a plan does: to the caller, in the log, and in a git commit."""

from collections.abc import Mapping

from wikic.data import layout
from wikic.markdown import frontmatter
from wikic.markdown.inline import escape, one_line
from wikic.pipeline.contributions import contributions
from wikic.pipeline.plan import Plan
from wikic.results import Report, SourceResult
from wikic.stages.log import code
from wikic.workspace.pages import is_derived

Written = Mapping[str, bytes | None]


def failures(plan: Plan, reasons: Mapping[str, str]) -> dict[str, str]:
    """Why each path is left for the next compile. `reasons` says why requests went unanswered, by key."""
    failed = {d.path: d.message for d in plan.outcome.diagnostics if d.failure}
    for request in plan.outcome.requests:
        if request.key in reasons:
            failed.setdefault(request.about, reasons[request.key])
    return failed


def pending(plan: Plan) -> set[str]:
    """The paths that must stay dirty, so that the next compile takes up what this one left."""
    waiting = {d.path for d in plan.outcome.diagnostics if d.failure} | {r.about for r in plan.outcome.requests}
    claims = plan.workspace.dirty_in(layout.CLAIMS) if plan.outcome.requests else []
    return waiting.union(
        plan.outcome.unreadable, claims, plan.workspace.dirty_in(layout.DECISIONS) if plan.outcome.requests else []
    )


def make_report(plan: Plan, written: Written, reasons: Mapping[str, str]) -> Report:
    workspace, stored = plan.workspace, plan.workspace.stored
    pages = [path for path in written if layout.is_page(path) or path.startswith(layout.ARCHIVE)]
    pages = [page for page in pages if not is_derived(workspace, page) and not is_derived(stored, page)]
    report = Report(
        sources=list(plan.outcome.sources),
        created=[page for page in pages if written[page] is not None and not stored.exists(page)],
        updated=[page for page in pages if written[page] is not None and stored.exists(page)],
        removed=[page for page in pages if written[page] is None],
        rejected=plan.outcome.rejected,
        warnings=plan.start.warnings + [d.message for d in plan.outcome.diagnostics if not d.failure],
    )
    failed = failures(plan, reasons)
    for page in [path for path in failed if not path.startswith(layout.RAW) or path in plan.outcome.waiting]:
        reason, raws = failed.pop(page), plan.outcome.waiting.get(page, ())
        failed |= {raw: f"Its pages are not all written yet. {reason}" for raw in raws if raw not in failed}
        report.errors += [] if raws else [f"{page} is not written yet. {reason}"]
    compiled = [layout.raw_of_claims(p) for p, data in written.items() if p.startswith(layout.CLAIMS) and data]
    compiled = [
        raw
        for raw in compiled
        if not ((new := workspace.extraction(raw)) and new.is_refiling_of(stored.extraction(raw)))
    ]
    listed = {result.raw for result in report.sources}
    for raw in dict.fromkeys([*compiled, *failed]):
        if raw not in listed:
            versions = [raw, *(v.raw for source in workspace.sources("current", raw) for v in source.versions)]
            known = any(stored.exists(layout.claims_path(version)) for version in versions)
            report.sources.append(SourceResult(raw, raw, "updated" if known else "added"))
    fresh = set(compiled)
    for result in report.sources:
        result.page = next(iter(workspace.pages_with("summarises", result.raw or "")), None)
        if result.raw in failed and result.status != "removed":
            result.status, result.error = "failed", failed[result.raw]
        elif result.raw in fresh and (extraction := workspace.extraction(result.raw)):
            result.coverage = round(extraction.origin.cited / (extraction.origin.sentences or 1), 2)
    return report


def log_subject(plan: Plan, report: Report) -> str:
    changed = [result for result in report.sources if result.raw and result.status != "unchanged"]
    if plan.start.subject or not changed:
        return plan.start.subject or "pages and index"
    if len(changed) > 1:
        return f"{len(changed)} sources"
    raw = changed[0].raw or ""
    extraction = plan.workspace.extraction(raw) or plan.workspace.stored.extraction(raw)
    if extraction:
        return extraction.origin.title
    return frontmatter.parse(plan.workspace.read(raw) or "").text("title") or layout.stem(raw)


def commit_subject(action: str, subject: str) -> str:
    return f"{action}: {one_line(subject)[:100]}"


def log_lines(plan: Plan, report: Report) -> list[str]:
    lines = []
    for result in report.sources:
        if result.raw and (result.status != "unchanged" or result.coverage is not None):
            versions = [v for source in plan.workspace.sources("version", result.raw) for v in source.versions]
            hashed = next((f", sha256 {code(v.sha256)}" for v in versions if v.raw == result.raw), "")
            lines.append(
                f"Source {'pending' if result.status == 'failed' else result.status}: {code(result.raw)}{hashed}"
            )
    lines += contributions(plan.workspace, [r.raw for r in report.sources if r.raw and r.coverage is not None])
    for word, pages in (("Created", report.created), ("Updated", report.updated), ("Removed", report.removed)):
        lines += [f"{word}: {', '.join(map(code, pages))}"] if pages else []
    before, after = (len(view.lookup("entry")) for view in (plan.workspace.stored, plan.workspace))
    return [*map(escape, plan.start.notes), *lines, f"Pages: {before} → {after}"]
