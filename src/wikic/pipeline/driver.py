"""One operation from start to finish. The model is asked with no lock held, and one commit lands the result."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from wikic.data import layout
from wikic.data.schema import parse_schema
from wikic.errors import ConflictError
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import pack
from wikic.llm.options import Options
from wikic.llm.session import Round, Session
from wikic.markdown.inline import escape
from wikic.pipeline import reviews, stages
from wikic.pipeline.plan import Operation, Plan, make_plan
from wikic.pipeline.report import commit_subject, log_lines, log_subject, make_report, pending
from wikic.results import Report, Undone, Usage
from wikic.stages import reconcile
from wikic.stages.base import Inputs, LogEntry
from wikic.stages.ingest.intake import Incoming
from wikic.stages.log import with_entry
from wikic.storage import clock, disk, git, journal
from wikic.storage.catalog import Catalog, open_catalog
from wikic.storage.replies import reply_cache
from wikic.workspace.overlay import Workspace, decode, encode

_CONFLICTS = 5


@dataclass(frozen=True)
class Mode:
    """With `ask` off, only replies that are cached count, and what lacks one stays pending.

    `cache` is one that the caller has already opened and filled.
    """

    dry_run: bool = False
    review: bool = False
    upgrade: Literal["", "built-in", "stale"] = ""
    ask: bool = True
    cache: ReplyCache | None = None


@contextmanager
def viewing(root: Path) -> Iterator[Workspace]:
    """The wiki as it is, for reading. It works on a read-only one too."""
    disk.require_wiki(root)
    with journal.locked(root) if disk.is_writable(root) else nullcontext(), open_catalog(root) as catalog:
        yield Workspace(catalog)


def _convert(path: str, data: bytes) -> Incoming:
    from wikic.sources import read_dropped

    return read_dropped(path, data)


def inputs_for(root: Path, options: Options, mode: Mode) -> Inputs:
    def git_versions(page: str) -> list[str]:
        return [decode(data) for data in git.merge_stages(root, page)]

    inputs = Inputs(
        clock.today(), upgrade=mode.upgrade, verify=options.verify, git_versions=git_versions, convert=_convert
    )
    return replace(inputs, model=options.model, replies=reply_cache(root, options)) if options.model else inputs


def run(root: Path, operation: Operation, options: Options, mode: Mode = Mode()) -> Report:
    """Plan, ask, and plan again, until nothing more can be answered. Each plan sees the files as they then are."""
    disk.require_wiki(root)
    inputs = inputs_for(root, options, mode)
    if mode.dry_run:
        return _dry_run(root, operation, options, inputs)
    session = Session(mode.cache or reply_cache(root, options), options, offline=not mode.ask)
    inputs = replace(inputs, replies=session.cache) if options.model else inputs
    reasons = session.failures if mode.ask else {}

    def attempt(replies: Round) -> Report:
        conflicts = 0
        while True:
            with journal.locked(root), open_catalog(root) as catalog:
                if options.progress:
                    options.progress("Compiling", 0, 0)
                plan = make_plan(Workspace(catalog), operation, inputs, set(session.failures))
                replies.note(plan.outcome.requests)
                if replies.open:
                    return Report()
                try:
                    report = _land(root, catalog, plan, operation, inputs, mode, reasons, options.signature)
                    return replace(report, usage=session.usage)
                except ConflictError:  # Somebody saved a file between the plan and the commit.
                    if (conflicts := conflicts + 1) > _CONFLICTS:
                        raise

    return session.run(attempt)


def _land(
    root: Path,
    catalog: Catalog,
    plan: Plan,
    operation: Operation,
    inputs: Inputs,
    mode: Mode,
    reasons: Mapping[str, str],
    signature: str,
) -> Report:
    written = plan.workspace.effective()
    resume = f"Then `wikic compile --model {shlex.quote(inputs.model or '')}` finishes it."
    report = make_report(plan, written, {key: f"{reason} {resume}" for key, reason in reasons.items()})
    report.warnings += [
        f"{path} is skipped: it leads out of the wiki, or its name is not UTF-8." for path in catalog.skipped
    ]
    subject, lines = log_subject(plan, report), log_lines(plan, report)
    action, workspace = operation.action, plan.workspace
    if written and mode.review:
        report.review, changes = reviews.hold(workspace.stored, written, action, subject, inputs)
        # Agents read the log, so it does not repeat a title that nobody has approved.
        action, subject, lines = "hold", action, [f"Waiting as review {report.review}"]
        workspace = workspace.stored.apply(changes)
    if written:
        lines = [escape(signature), *lines] if signature else lines
        last = Plan(workspace)
        last.run(stages.RECORD, replace(inputs, entry=LogEntry(action, subject, lines)))
        workspace, logged = last.workspace, last.outcome.changes
        written = (
            workspace.effective() if mode.review else written | {path: encode(text) for path, text in logged.items()}
        )
        journal.commit(root, written, {path: catalog.read(path) for path in written}, f"{action} | {subject}")
    settled = [path for path in reconcile.conflicted(workspace.stored) if path in workspace.changes]
    if written and workspace.schema.autocommit:
        sources = [r.raw for r in report.sources if r.raw and r.status != "unchanged" and not mode.review]
        message = "\n".join([commit_subject(action, subject), "", *(f"- {line[:500]}" for line in lines[-40:])])
        report.warnings += filter(None, [git.commit(root, [*written, *sources, *settled], message)])
    if plan.whole and not mode.review:
        unread = (
            []
            if operation.reads
            else [p for p in workspace.dirty if p.startswith((layout.RAW, layout.SOURCES, layout.SCHEMA))]
        )
        catalog.settle(workspace, written, pending(plan).union(unread))
    return report


def _dry_run(root: Path, operation: Operation, options: Options, inputs: Inputs) -> Report:
    """With requests open, the pages are the built-in compiler's forecast, and writing is costed from extraction."""
    with viewing(root) as workspace:
        plan = make_plan(workspace, operation, inputs, set())
        calls = pack(plan.outcome.requests, options.context_window)
        estimate = Usage(len(calls), sum(c.input_tokens for c in calls), sum(c.output_tokens for c in calls))
        if extracted := sum(call.output_tokens for call in calls if call.kind.name == "extract"):
            writes = -(-extracted // 8000)
            estimate.calls += writes
            estimate.input_tokens += extracted // 3 + 600 * writes
            estimate.output_tokens += extracted // 2
        if not plan.whole:
            plan = make_plan(workspace, operation, inputs_for(root, Options(), Mode()), set())
        return replace(make_report(plan, plan.workspace.effective(), {}), estimate=estimate)


def append_log(root: Path, action: str, subject: str, lines: list[str]) -> None:
    """Log something that changed nothing else, such as a query. A read-only wiki is left alone."""
    if disk.is_writable(root):
        with journal.locked(root):
            paths = _commit_logged(root, {}, action, subject, lines)
            # A log that is left uncommitted would stop the next `git pull`.
            if parse_schema(disk.read_text(root, layout.SCHEMA) or "").autocommit:
                git.commit(root, paths, commit_subject(action, subject))


def _commit_logged(
    root: Path,
    changes: Mapping[str, bytes | None],
    action: str,
    subject: str,
    lines: list[str],
    reverses: str = "",
) -> list[str]:
    read = partial(disk.read_text, root)
    written = dict(changes) | {
        p: encode(text) for p, text in with_entry(read, clock.today(), LogEntry(action, subject, lines)).items()
    }
    old = {path: disk.read_file(root, path) for path in written}
    journal.commit(root, written, old, f"{action} | {subject}", undoable=False, reverses=reverses)
    return list(written)


def undo(root: Path) -> Undone:
    """Put back the files of the last operation. The log keeps both entries."""
    with viewing(root) as workspace:
        operation = journal.last_operation(root)
        if operation is None:
            raise ConflictError("There is nothing to undo. The history in .wikic/ holds the last 20 operations.")
        if edited := [path for path in journal.changed_since(root, operation) if not layout.is_log(path)]:
            raise ConflictError(
                f"{edited[0]} has changed since `{operation.label}`, and undo would destroy that. "
                "Revert the edit first, or take a source out with `wikic rm`."
            )
        before = {path: data for path, data in operation.before().items() if not layout.is_log(path)}
        plan = Plan(workspace.apply(before))
        report = make_report(plan, {p: data for p, data in before.items() if not p.startswith(layout.META)}, {})
        autocommit = workspace.schema.autocommit
        paths = _commit_logged(root, before, "undo", operation.label, log_lines(plan, report), operation.file.name)
        if autocommit:
            report.warnings += filter(None, [git.commit(root, paths, commit_subject("undo", operation.label))])
        return Undone(**vars(report), operation=operation.label)
