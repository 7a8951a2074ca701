"""Ingest as an operation: read the sources first, with no lock held, then store and compile them."""

import shlex
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from wikic.data import layout
from wikic.data.records import Source
from wikic.llm.options import Options
from wikic.pipeline import batches
from wikic.pipeline.driver import Mode, Runner, run, viewing
from wikic.pipeline.looking import Looking
from wikic.pipeline.plan import Operation, Start
from wikic.pipeline.setup import ensure_wiki
from wikic.results import Report, SourceResult
from wikic.sources import InPlace, Loader, Policy, Stored
from wikic.sources.loading import Loaded, read_pasted
from wikic.stages.base import Inputs
from wikic.stages.ingest.intake import Incoming, Intake, source_id
from wikic.stages.ingest.moves import Moves
from wikic.storage.places import Places
from wikic.workspace.overlay import Workspace

_MOST_COMPARED = 200


def stored_in(root: Path) -> Stored:
    def sources() -> list[Source]:
        if not (root / layout.SCHEMA).is_file():
            return []
        with viewing(root) as workspace:
            return workspace.sources() + workspace.sources("source", "removed")

    return Stored(root, sources)


def _vanished(moves: Moves, intake: Intake, added: list[Incoming]) -> Iterator[str]:
    """A file that was renamed and changed at once cannot be told from a new one, so the one that it may be is named."""
    missing = [source for sources in moves.missing.values() for source in sources if source.path not in intake.changes]
    for source, incoming in islice(product(missing, added), _MOST_COMPARED):
        if moves.likeness(source, incoming.body) > 0.5:
            yield (
                f"{incoming.input} is much like {moves.vanished[source.id]}, which is gone. "
                f"If it replaces that, take the old text out with `wikic rm {shlex.quote(source.current)}`."
            )


def _storing(loaded: list[Loaded], warnings: list[str], compile: bool, places: Places | None = None) -> Operation:
    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        moves = Moves(workspace, places.vanished, places.knows) if places else Moves(workspace)
        intake, start, added = Intake(workspace, inputs.today, moves), Start(warnings=list(warnings)), []
        for item in loaded:
            if isinstance(item, Incoming):
                start.sources.append(intake.add(item))
                start.warnings += item.warnings
                added += [item] if item.place and start.sources[-1].status == "added" else []
            elif isinstance(item, InPlace):
                start.sources += filter(None, [intake.register(item.raw, asked=True)])
            else:
                start.sources.append(item)
        start.warnings += _vanished(moves, intake, added) if added else ()
        start.changes = intake.changes
        return start

    return Operation("ingest", begin, reads=True, build=compile)


def _is_nothing(loaded: list[Loaded]) -> bool:
    """Whether there is nothing to store or to compile."""
    return all(isinstance(item, SourceResult) and item.raw is None for item in loaded)


def _is_full(loaded: list[Loaded], number: int) -> bool:
    """Whether it is time for the nth commit of sources. Each looks at the whole wiki, so they grow as batches do."""
    size = sum(item.size for item in loaded if isinstance(item, Incoming))
    return len(loaded) >= batches.most_sources(number) or size >= batches.MOST_BYTES


def ingest(root: Path, names: list[str], options: Options, mode: Mode, compile: bool, policy: Policy) -> Report:
    """Many sources are stored part by part as they are read. A dry run and a review take them all at once."""
    mode = replace(mode, review=True) if options.review else mode
    loader, looking, places = Loader(stored_in(root), policy), Looking(root, options, policy), Places(root)
    most = sys.maxsize if mode.dry_run or mode.review else batches.MOST_SOURCES
    runner: Runner | None = None
    loaded: list[Loaded] = []
    commits = 0
    for part in loader.load(names, most, options.progress):
        if not (runner or mode.dry_run or _is_nothing(part)):
            ensure_wiki(root)
            runner = Runner(root, options, mode)
        loaded += looking.look(part, runner.session if runner else None) if policy.vision else part
        for item in part:
            if isinstance(item, Incoming) and item.place:
                places.note(source_id(item.identity), item.place)
        if runner and len(loaded) >= most and _is_full(loaded, commits + 1):
            runner.store(_storing(loaded, [], False, places))
            loaded, commits = [], commits + 1
    operation = _storing(loaded, loader.warnings, compile, places)
    if runner:
        try:
            return runner.run(operation)
        finally:
            places.save()
    if _is_nothing(loaded):
        return Report(sources=[item for item in loaded if isinstance(item, SourceResult)], warnings=loader.warnings)
    if not (root / layout.SCHEMA).is_file():
        with tempfile.TemporaryDirectory() as empty:  # A dry run creates no wiki.
            ensure_wiki(Path(empty))
            return looking.counted(run(Path(empty), operation, options, mode))
    return looking.counted(run(root, operation, options, mode))


def ingest_text(root: Path, title: str, text: str, url: str | None, options: Options, mode: Mode) -> Report:
    pasted = read_pasted(title, text, url)
    ensure_wiki(root)
    return run(root, _storing([pasted], [], compile=True), options, mode)
