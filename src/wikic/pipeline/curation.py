"""The curation commands as operations."""

from collections.abc import Callable
from pathlib import Path

from wikic.options import Options
from wikic.pipeline import held
from wikic.pipeline.driver import Mode, run, viewing
from wikic.pipeline.plan import Operation, Start
from wikic.results import Report, SourceResult
from wikic.sources import identify
from wikic.stages import curate
from wikic.stages.base import Inputs
from wikic.workspace import Workspace


def _offline(root: Path, action: str, begin: Callable[[Workspace], Start], mode: Mode | None = None) -> Report:
    return run(root, Operation(action, lambda workspace, _: begin(workspace)), Options(), mode or Mode())


def remove(root: Path, names: list[str], dry_run: bool, review: bool) -> Report:
    def begin(workspace: Workspace) -> Start:
        start = Start()
        for name in names:
            inside = Path(name).absolute().is_relative_to(root / "raw")
            shown, identity = identify(name, root)
            found = curate.find_sources(
                workspace, Path(name).absolute().relative_to(root).as_posix() if inside else name, identity
            )
            live = [source for source in found if not source.removed]
            start.changes |= curate.remove_sources(live)
            if found:
                start.sources.append(SourceResult(shown, found[0].current, "removed" if live else "unchanged"))
            else:
                error = "No source has this name. Give the URL or path that was ingested, or its file in raw/."
                start.sources.append(SourceResult(shown, None, "failed", error))
        return start

    return _offline(root, "rm", begin, Mode(dry_run, review))


def move(root: Path, name: str, destination: str) -> Report:
    def begin(workspace: Workspace) -> Start:
        page = curate.find_page(workspace, name)
        changes, new = curate.move(workspace, page, destination)
        return Start(changes, f"{page} → {new}")

    return _offline(root, "mv", begin)


def merge(root: Path, name: str, into: str) -> Report:
    def begin(workspace: Workspace) -> Start:
        page, other = curate.find_page(workspace, name), curate.find_page(workspace, into)
        return Start(curate.merge(workspace, page, other), f"{page} → {other}")

    return _offline(root, "merge", begin)


def archive(root: Path, name: str) -> Report:
    def begin(workspace: Workspace) -> Start:
        page = curate.find_page(workspace, name)
        return Start(curate.archive(workspace, page), page)

    return _offline(root, "archive", begin)


def compare(root: Path, names: list[str], options: Options) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> Start:
        return Start(curate.compare(workspace, names), " and ".join(names))

    return run(root, Operation("compare", begin), options)


def approve(root: Path, review: str) -> Report:
    """No call is made. Where pages must be made again, the held model's cached replies serve."""
    with viewing(root) as workspace:
        [waiting] = held.waiting(workspace, review or "?")

    def begin(workspace: Workspace, _: Inputs) -> Start:
        [again] = held.waiting(workspace, review)
        return Start(held.release(workspace, again), again.subject, notes=[f"Approved review {again.id}"])

    return run(root, Operation(waiting.action, begin), Options(model=waiting.model), Mode(ask=False))


def reject(root: Path, review: str) -> Report:
    def begin(workspace: Workspace, _: Inputs) -> Start:
        [waiting] = held.waiting(workspace, review or "?")
        return Start({waiting.path: None}, f"{waiting.action}, review {waiting.id}")

    return run(root, Operation("reject", begin, build=False), Options())
