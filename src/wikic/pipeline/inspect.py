"""Questions about a wiki's state: what is left to do, and what a page rests on."""

import shlex
from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, Extraction
from wikic.data.records import Line, Record
from wikic.errors import ConflictError
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain
from wikic.markdown.units import split_units
from wikic.pipeline import reviews
from wikic.pipeline.plan import Operation, make_plan
from wikic.results import Citation, Explanation, Reason, Rejected, Stale, Status
from wikic.stages.base import Inputs
from wikic.stages.compile.document import body_hash
from wikic.stages.compile.read import staleness
from wikic.stages.ingest.dropped import adopt, dropped
from wikic.stages.ingest.intake import dropped_identity, source_id
from wikic.workspace.authorship import author
from wikic.workspace.citations import quotes_of, shown_lines, trace
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import read_edits


def _extractions(workspace: Workspace) -> list[Extraction]:
    return [e for path in workspace.paths(layout.CLAIMS) if (e := workspace.extraction(layout.raw_of_claims(path)))]


def _records(workspace: Workspace) -> dict[str, Record]:
    pages = map(layout.page_of_record, workspace.paths(layout.RECORDS))
    return {page: record for page in pages if (record := workspace.record(page))}


def pending_sources(workspace: Workspace, inputs: Inputs) -> list[str]:
    """The raw files whose claims are not extracted yet."""
    found = {s.current for s in workspace.sources() if not workspace.exists(layout.claims_path(s.current))}
    for path in dropped(workspace.apply(adopt(workspace, inputs).changes)):
        own = workspace.source(layout.source_path(source_id(dropped_identity(path))))
        text = workspace.read(path) or ""
        if own:
            known = {own.fetched, *(version.sha256 for version in own.versions)}
            same = known & {body_hash(text), layout.digest(text)} or frontmatter.parse(text).text("sha256")
            found |= set() if own.removed or same else {path}
        elif not workspace.lookup("version", path):
            found.add(path)
    return sorted(found)


def _remedy(compiler: str) -> str:
    return "wikic compile" if compiler == BUILTIN else f"wikic compile --upgrade --model {shlex.quote(compiler)}"


def status(workspace: Workspace, inputs: Inputs, model: str | None) -> Status:
    extractions, records = _extractions(workspace), _records(workspace)
    subjects = [record for record in records.values() if not record.head.summarises]
    placed = {claim for record in subjects for claim in (*record.places, *(s.claim for s in record.skipped))}
    claims = {claim.id for extraction in extractions for claim in extraction.claims if claim.subject}
    stale = [
        Stale(extraction.origin.raw, reason, _remedy(model or extraction.origin.by))
        for extraction in extractions
        if (reason := staleness(extraction.origin, workspace.schema, model))
    ]
    stale += [
        Stale(
            page,
            "it quotes passages in place of prose, and is worth rewriting",
            _remedy(model or record.head.writer or "MODEL"),
        )
        for page, record in records.items()
        if record.head.rough and layout.is_page(page)
    ]
    missing = sorted({source.current for source in workspace.sources() if not workspace.exists(source.current)})
    stale += [Stale(raw, "the file is missing", f"wikic rm {shlex.quote(raw)}") for raw in missing]
    stale += [Stale(path, "it is not read; lint says why", "wikic lint") for path in workspace.skipped]
    inputs = replace(inputs, model=model or "any")
    pending = set(pending_sources(workspace, inputs))
    try:
        # Planning with a model that never answers shows which pages are waiting for one.
        plan = make_plan(workspace, Operation("status"), inputs, None)
        pending.update(raw for raws in plan.outcome.waiting.values() for raw in raws)
        behind = {
            *plan.outcome.waiting,
            *(path for path in plan.workspace.effective() if not path.startswith(layout.META)),
        }
        stale += [Stale(path, "what it is made from has changed", "wikic compile") for path in sorted(behind)]
    except ConflictError as error:
        stale.append(Stale(layout.INDEX, str(error), "wikic compile"))
    return Status(
        sources=len({source.current for source in workspace.sources()} | pending),
        pages=len(workspace.lookup("entry")),
        claims=len(claims),
        waiting=len(claims - placed),
        rejected=len(rejections(workspace)),
        pending=sorted(pending),
        stale=stale,
        reviews=[review.id for review in reviews.waiting(workspace)],
    )


def rejections(workspace: Workspace) -> list[Rejected]:
    refused = [(e.origin.raw, e.rejected) for e in _extractions(workspace)]
    refused += [(page, record.rejected) for page, record in _records(workspace).items()]
    return [Rejected(path, item.text, item.reason, item.by or None) for path, items in refused for item in items]


def explain(workspace: Workspace, path: str) -> Explanation:
    """Each sentence of a page, in reading order, with the lines that it rests on. Then what people typed."""
    page = workspace.owner(path) or path
    record = workspace.record(page)
    if record is None:
        document = frontmatter.parse(workspace.read(page) or "")
        units = split_units(document.body, ())
        return Explanation(
            page, [Reason(plain(u.text), author(document), []) for u in units if u.kind not in ("heading", "note")]
        )
    traced, typed = [], []
    for rendering in record.renderings:
        text = workspace.read(rendering.path) or ""
        document = frontmatter.parse(text if text.strip() else rendering.text)  # An emptied page will be rebuilt.
        for one in trace(record, rendering.path, document.body):
            traced.append(one)
            if one.typed and one.unit.kind != "heading":
                typed.append(Reason(plain(one.unit.text), author(document, one.overrules), [], one.overrules))

    def reason(line: Line) -> Reason:
        quotes = quotes_of(workspace, record, line)
        citations = (Citation(page, e.raw, e.lines, quote, picture=e.picture or None) for e, quote in quotes)
        return Reason(
            line.text, line.by or "source", list(dict.fromkeys(citations)), None, line.checked, line.verifier or None
        )

    overruled = read_edits(workspace, record).overruled
    return Explanation(page, [reason(line) for line in shown_lines(traced) if line not in overruled] + typed)
