"""One operation from start to finish.

Readers wait only while a commit lands. Writers take turns to plan and commit, and the model is asked outside those
turns. An operation is one commit, unless it has more sources than fit in a batch.
"""

import gc
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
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
from wikic.markdown.conflict_markers import has_conflict
from wikic.markdown.inline import escape
from wikic.markdown.merge import merge_page
from wikic.pipeline import reviews, stages
from wikic.pipeline.batches import Batch, combine, plan_batches
from wikic.pipeline.plan import COMPILE, Operation, Plan, begin_plan, finish_plan, make_plan
from wikic.pipeline.report import commit_subject, log_lines, log_subject, make_report, pending
from wikic.results import Report
from wikic.stages.base import Inputs, LogEntry
from wikic.stages.compile.forecast import forecast
from wikic.stages.ingest.intake import Incoming
from wikic.stages.log import with_entry
from wikic.storage import clock, cores, disk, git, journal, undo_history
from wikic.storage.catalog import Catalog, open_catalog
from wikic.storage.replies import reply_cache
from wikic.storage.undo_history import Intent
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
        clock.today(), upgrade=mode.upgrade, git_versions=git_versions, convert=_convert, in_parts=cores.in_parts
    )
    return replace(inputs, model=options.model, replies=reply_cache(root, options)) if options.model else inputs


def run(root: Path, operation: Operation, options: Options, mode: Mode = Mode()) -> Report:
    disk.require_wiki(root)
    mode = replace(mode, review=True) if options.review else mode
    if mode.dry_run:
        return _dry_run(root, operation, options, inputs_for(root, options, mode))
    return Runner(root, options, mode).run(operation)


class Runner:
    """The commits of one operation. They share a model session, a report and an undo."""

    def __init__(self, root: Path, options: Options, mode: Mode) -> None:
        self._root, self._options, self._mode = root, options, mode
        self.session = Session(mode.cache or reply_cache(root, options), options, offline=not mode.ask)
        inputs = inputs_for(root, options, mode)
        self._inputs = replace(inputs, replies=self.session.cache) if options.model else inputs
        self._series = ""
        self._committed = False
        self._stored: set[str] = set()  # The records of sources that this operation wrote, and need not check.
        self._batches: list[Batch] = []
        self._report: Report | None = None

    def store(self, operation: Operation) -> Report:
        """Commit the operation's own changes as one part of the whole, and compile nothing yet."""
        self._series = self._series or os.urandom(4).hex()
        return self._step(replace(operation, build=False), "storing sources", deferred=frozenset(self._stored))

    def run(self, operation: Operation) -> Report:
        """Land the operation. Many pending sources are stored first, and then compiled batch by batch."""
        # A review holds all in one file, and the requests of a batch file were made for all sources at once.
        may_split = operation.reads and operation.build and self._mode.ask and not self._mode.review
        report = self._step(operation, f"its {operation.action}", may_split=may_split)
        batches = self._batches
        total, done = sum(len(batch.raws) for batch in batches), 0
        backlog = frozenset(path for batch in batches for path in batch.paths)
        each = operation if operation is COMPILE else Operation("compile", reads=True)
        for number, batch in enumerate(batches, 1):
            doing = f"batch {number} of {len(batches)} of a compile"
            report = self._step(each, doing, deferred=backlog - batch.paths, progress=(done, total))
            done += len(batch.raws)
            gc.collect()
        return report

    def _step(
        self,
        operation: Operation,
        doing: str,
        may_split: bool = False,
        deferred: frozenset[str] = frozenset(),
        progress: tuple[int, int] = (0, 0),
    ) -> Report:
        """Plan, ask, and plan again until nothing more can be answered, then commit. Returns the report so far."""
        inputs = replace(self._inputs, memo={})

        def attempt(replies: Round) -> Report:
            conflicts = 0
            while True:
                with self._turn(doing) as catalog:
                    if self._options.progress:
                        self._options.progress("Compiling", *progress)
                    catalog.defer(deferred)
                    plan = begin_plan(Workspace(catalog), operation, inputs)
                    if not (may_split and self._split(plan)):
                        finish_plan(plan, operation, inputs, set(self.session.failures))
                    replies.note(plan.outcome.requests)
                    if replies.open:
                        return Report()
                    if self._options.progress:  # The last moment at which a caller can call the commit off.
                        self._options.progress("Compiling", *progress)
                    try:
                        return self._land(catalog, plan, operation)
                    except ConflictError:  # Somebody changed a file between the plan and the commit.
                        if (conflicts := conflicts + 1) > _CONFLICTS:
                            raise

        report = replace(self.session.run(attempt), usage=self.session.usage)
        self._report = combine(self._report, report) if self._report else report
        return self._report

    @contextmanager
    def _turn(self, doing: str) -> Iterator[Catalog]:
        """The wiki as it now is, with other writers kept out and readers let in."""
        with journal.writing(self._root, doing), ExitStack() as stack:
            with journal.locked(self._root):
                catalog = stack.enter_context(open_catalog(self._root))
            yield catalog

    def _split(self, plan: Plan) -> bool:
        """Whether the pending sources need several batches. A compile that finishes an ingest shares its undo."""
        batches = plan_batches(plan.workspace)
        if not self._committed and not plan.start.changes:
            stored = {path for batch in batches for path in batch.records}
            self._series = undo_history.series_that_stored(self._root, stored) or self._series
        self._batches = batches if len(batches) > 1 else []
        if self._batches:
            self._series = self._series or os.urandom(4).hex()
        return bool(self._batches)

    def _land(self, catalog: Catalog, plan: Plan, operation: Operation) -> Report:
        root, inputs, review = self._root, self._inputs, self._mode.review
        written = plan.workspace.effective()
        resume = f"Then `wikic compile --model {shlex.quote(inputs.model or '')}` finishes it."
        reasons = self.session.failures if self._mode.ask else {}
        report = make_report(plan, written, {key: f"{reason} {resume}" for key, reason in reasons.items()})
        report.warnings += [f"{path} is skipped. {disk.why_skipped(path)}" for path in plan.workspace.skipped]
        workspace = plan.workspace
        lines = [] if operation.erase else log_lines(plan, report)
        entry = LogEntry(operation.action, log_subject(plan, report), lines)
        if written and review:
            report.review, held = reviews.hold(workspace.stored, written, entry.action, entry.subject, inputs)
            # Agents read the log, so it does not repeat a title that nobody has approved.
            entry = LogEntry("hold", entry.action, [f"Waiting as review {report.review}"])
            workspace = workspace.stored.apply(held)
            written = workspace.effective()
        if self._options.signature:
            entry = replace(entry, lines=[escape(self._options.signature), *entry.lines])
        with journal.locked(root):
            if layout.LOG not in written:
                catalog.forget(layout.LOG)  # A query may have added to it meanwhile.
            if written:
                last = Plan(workspace)
                last.run(stages.RECORD, replace(inputs, entry=entry))
                workspace = last.workspace
                written |= {path: encode(text) for path, text in last.outcome.changes.items()}
                old, erases = {path: catalog.read(path) for path in written}, operation.erase is not None
                intent = Intent(f"{entry.action} | {entry.subject}", not erases, series=self._series, erases=erases)
                journal.commit(root, written, old, intent, {} if erases else _merges(plan, written))
                self._committed = True
                self._stored.update(path for path in written if path.startswith(layout.SOURCES))
            sources = [r.raw for r in report.sources if r.raw and r.status != "unchanged" and not review]
            paths = [*written, *sources] if written else []
            report.warnings += _tell_git(root, workspace, paths, entry, plan.whole and not review)
            if plan.whole and not review and not operation.erase:
                to_read = (layout.RAW, layout.SOURCES, layout.SCHEMA)
                unread = [] if operation.reads else [path for path in workspace.dirty if path.startswith(to_read)]
                catalog.settle(workspace, written, pending(plan).union(unread))
        return report


def _merges(plan: Plan, written: Mapping[str, bytes | None]) -> journal.Merges:
    """How each compiled page takes in what a person saves while the operation is being planned."""

    def merge(read: bytes, planned: bytes) -> Callable[[bytes], bytes]:
        return lambda saved: encode(merge_page(decode(read), decode(saved), decode(planned), edited=True)[0]) or b""

    merges = {}
    for path, planned in written.items():
        compiled = path not in plan.start.changes and plan.workspace.owner(path)
        if compiled and planned and (read := plan.workspace.stored.read_bytes(path)):
            merges[path] = merge(read, planned)
    return merges


def _tell_git(root: Path, workspace: Workspace, paths: list[str], entry: LogEntry, built: bool) -> list[str]:
    """Commit, with `autocommit`. In a merge or rebase, stage what the build has settled, with or without it."""
    settled = []
    if built and git.unfinished(root):
        for path in git.unmerged(root):
            generated = path == layout.INDEX or layout.is_log(path) or path.startswith((layout.META, layout.RAW))
            ours = generated or path in workspace.changes or workspace.owner(path)
            if ours and not has_conflict(disk.read_text(root, path) or ""):
                settled.append(path)
    if not (settled or (paths and workspace.schema.autocommit)):
        return []
    details = [f"- {line[:500]}" for line in entry.lines[-40:]]
    message = "\n".join([commit_subject(entry.action, entry.subject), "", *details])
    return list(filter(None, [git.commit(root, [*paths, *settled], message)]))


def _dry_run(root: Path, operation: Operation, options: Options, inputs: Inputs) -> Report:
    """With requests open, the pages named are those that the built-in compiler would make."""
    with viewing(root) as workspace:
        plan = make_plan(workspace, operation, inputs, set())
        estimate = forecast(pack(plan.outcome.requests, options.context_window), workspace, options.context_window)
        if not plan.whole:
            plan = make_plan(workspace, operation, inputs_for(root, Options(), Mode()), set())
        return replace(make_report(plan, plan.workspace.effective(), {}), estimate=estimate)


def append_log(root: Path, action: str, subject: str, lines: list[str]) -> None:
    """Log something that changed nothing else, such as a query. A read-only wiki is left alone."""
    if disk.is_writable(root):
        with journal.locked(root):
            paths = commit_logged(root, {}, LogEntry(action, subject, lines))
            # A log that is left uncommitted would stop the next `git pull`.
            if parse_schema(disk.read_text(root, layout.SCHEMA) or "").autocommit:
                git.commit(root, paths, commit_subject(action, subject))


def commit_logged(root: Path, changes: Mapping[str, bytes | None], entry: LogEntry, reverses: str = "") -> list[str]:
    """Commit some changes and their log entry, with the lock held and no undo. Returns the paths written."""
    logs = with_entry(partial(disk.read_text, root), clock.today(), entry)
    written = dict(changes) | {path: encode(text) for path, text in logs.items()}
    old = {path: disk.read_file(root, path) for path in written}
    journal.commit(root, written, old, Intent(f"{entry.action} | {entry.subject}", undoable=False, reverses=reverses))
    return list(written)
