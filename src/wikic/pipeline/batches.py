"""Cutting a large compile into batches that each land whole, and adding up their reports."""

from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.results import Report
from wikic.stages.ingest.dropped import dropped
from wikic.workspace.overlay import Workspace

MOST_SOURCES = 400
MOST_BYTES = 4_000_000
MOST_GROWTH = 3
"""Every batch writes the shared pages anew, so the nth takes n times `MOST_SOURCES`, up to this many times."""


@dataclass
class Batch:
    """Raw files to compile together. `records` are their sources' files in `_meta/`."""

    raws: list[str] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    size: int = 0

    @property
    def paths(self) -> set[str]:
        return {*self.raws, *self.records}


def most_sources(number: int) -> int:
    """How many sources the nth batch takes, counted from 1."""
    return MOST_SOURCES * min(number, MOST_GROWTH)


def _backlog(workspace: Workspace) -> list[str]:
    """The raw files that wait to be read, and that no page rests on."""
    sources = filter(None, map(workspace.source, workspace.dirty_in(layout.SOURCES)))
    raws = {source.current for source in sources if not source.removed}
    raws.update(raw for raw in workspace.dirty_in(layout.RAW) if workspace.lookup("current", raw))
    raws.update(raw for raw in dropped(workspace) if not workspace.lookup("version", raw))
    unread = (raw for raw in raws if not workspace.exists(layout.claims_path(raw)))
    return sorted(raw for raw in unread if not workspace.lookup("cites", raw))


def plan_batches(workspace: Workspace) -> list[Batch]:
    batches: list[Batch] = []
    for raw in _backlog(workspace):
        size = len(workspace.read_bytes(raw) or b"")
        most = most_sources(len(batches))
        if not batches or len(batches[-1].raws) >= most or batches[-1].size + size > MOST_BYTES:
            batches.append(Batch())
        batches[-1].raws.append(raw)
        batches[-1].records += [path for path, _ in workspace.lookup("current", raw)]
        batches[-1].size += size
    return batches


def combine(first: Report, second: Report) -> Report:
    """The report of two commits, one after the other."""
    # A source that was stored by one commit and compiled by a later one is listed once, under the name it was given.
    compiled = {result.raw: result for result in second.sources if result.input == result.raw}
    sources = []
    for result in first.sources:
        if later := compiled.get(result.raw or ""):
            status = "failed" if later.status == "failed" else result.status
            result = replace(result, status=status, error=later.error or result.error, coverage=later.coverage)
            result.page = later.page
        sources.append(result)
    listed = {result.raw for result in first.sources}
    sources += [result for result in second.sources if not (result.input == result.raw and result.raw in listed)]
    created, removed = set(first.created), set(first.removed)
    return replace(
        second,
        sources=sources,
        created=sorted(created.difference(second.removed) | set(second.created) - removed),
        updated=sorted(
            {*first.updated, *second.updated, *removed.intersection(second.created)} - created - {*second.removed}
        ),
        removed=sorted(removed.difference(second.created) | set(second.removed) - created),
        rejected=first.rejected + second.rejected,
        warnings=list(dict.fromkeys(first.warnings + second.warnings)),
        errors=list(dict.fromkeys(first.errors + second.errors)),
    )
