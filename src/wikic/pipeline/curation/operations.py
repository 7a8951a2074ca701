"""The curation commands as operations."""

import os
from collections.abc import Callable
from pathlib import Path

from wikic.data import layout
from wikic.data.records import Source
from wikic.llm.options import Options
from wikic.pipeline import reviews
from wikic.pipeline.curation import changes
from wikic.pipeline.driver import Mode, run, viewing
from wikic.pipeline.plan import Operation, Start
from wikic.pipeline.purging.operation import purge
from wikic.pipeline.purging.sources import erase_sources
from wikic.pipeline.purging.traces import Traces
from wikic.results import Report, SourceResult
from wikic.sources import folders, identify
from wikic.stages.base import Inputs
from wikic.stages.ingest.intake import source_id
from wikic.storage import disk
from wikic.workspace.finder import find_page
from wikic.workspace.overlay import Workspace

_UNKNOWN = "No source has this name. Give the URL, file or folder that was ingested, or a file in raw/."


def _offline(root: Path, action: str, begin: Callable[[Workspace], Start], mode: Mode | None = None) -> Report:
    return run(root, Operation(action, lambda workspace, _: begin(workspace)), Options(), mode or Mode())


def _sources_in(workspace: Workspace, name: str, root: Path) -> list[str]:
    """The files of a folder that are sources. Any other name stands for itself."""
    folder = disk.user_path(name)
    if not (name and os.path.isdir(folder)):  # noqa: PTH112 - it must not raise
        return [name]
    known = []
    for file in folders.files_in(folder, root):
        raw = disk.path_in_wiki(root, file.resolve()) or ""
        if layout.is_raw(raw) or workspace.exists(layout.source_path(source_id(identify(str(file), root)[1]))):
            known.append(str(file))
    return known or [name]


def _named(workspace: Workspace, name: str, root: Path, removed: bool = False) -> tuple[str, list[Source]]:
    """A name as it may be shown, and the source that it names with that source's copies."""
    shown, identity = identify(name, root)
    path = Path(name).absolute()
    name = path.relative_to(root).as_posix() if path.is_relative_to(root / "raw") else name
    return shown, changes.find_sources(workspace, name, identity, removed)


def remove(root: Path, names: list[str], dry_run: bool, review: bool) -> Report:
    def begin(workspace: Workspace) -> Start:
        start = Start()
        for name in (file for given in names for file in _sources_in(workspace, given, root)):
            shown, found = _named(workspace, name, root)
            live = [source for source in found if not source.removed]
            start.changes |= changes.remove_sources(live)
            start.warnings += (
                f"{page} cites {shown}, and keeps its text since wikic did not compile it."
                for page in changes.cited_by_hand(workspace, live)
            )
            if found:
                start.sources.append(SourceResult(shown, found[0].current, "removed" if live else "unchanged"))
            else:
                start.sources.append(SourceResult(shown, None, "failed", _UNKNOWN))
        return start

    return _offline(root, "rm", begin, Mode(dry_run, review))


def purge_sources(root: Path, names: list[str], options: Options, dry_run: bool) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> tuple[Start, Traces | None]:
        start, sources = Start(), []
        for name in (file for given in names for file in _sources_in(workspace, given, root)):
            shown, found = _named(workspace, name, root, removed=True)
            raws = dict.fromkeys(version.raw for source in found for version in source.versions)
            start.sources += [SourceResult(shown, raw, "removed") for raw in raws]
            start.sources += [] if found else [SourceResult(shown, None, "failed", _UNKNOWN)]
            sources += found
        if not sources:
            return start, None
        start.changes, traces = erase_sources(workspace, sources)
        count = len({source.current for source in sources})
        start.subject = "1 source" if count == 1 else f"{count} sources"
        return start, traces

    return purge(root, begin, options, dry_run)


def move(root: Path, name: str, destination: str, options: Options) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> Start:
        page = find_page(workspace, name)
        moved, new = changes.move(workspace, page, destination)
        return Start(moved, f"{page} → {new}")

    return run(root, Operation("mv", begin), options.without_model())


def merge(root: Path, name: str, into: str, options: Options) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> Start:
        page, other = find_page(workspace, name), find_page(workspace, into)
        return Start(changes.merge(workspace, page, other), f"{page} → {other}")

    return run(root, Operation("merge", begin), options.without_model())


def archive(root: Path, name: str) -> Report:
    def begin(workspace: Workspace) -> Start:
        page = find_page(workspace, name)
        return Start(changes.archive(workspace, page), page)

    return _offline(root, "archive", begin)


def compare(root: Path, names: list[str], options: Options) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> Start:
        return Start(changes.compare(workspace, names), " and ".join(names))

    return run(root, Operation("compare", begin), options)


def approve(root: Path, review: str) -> Report:
    """No call is made. Where pages must be made again, the held model's cached replies serve."""
    with viewing(root) as workspace:
        [waiting] = reviews.waiting(workspace, review or "?")

    def begin(workspace: Workspace, _: Inputs) -> Start:
        [again] = reviews.waiting(workspace, review)
        return Start(reviews.release(workspace, again), again.subject, notes=[f"Approved review {again.id}"])

    return run(root, Operation(waiting.action, begin), Options(model=waiting.model), Mode(ask=False))


def reject(root: Path, review: str) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> Start:
        [waiting] = reviews.waiting(workspace, review or "?")
        return Start({waiting.path: None}, f"{waiting.action}, review {waiting.id}")

    return run(root, Operation("reject", begin, build=False), Options())
