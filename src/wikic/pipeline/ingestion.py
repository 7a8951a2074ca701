"""Ingest as an operation: read the sources first, with no lock held, then store and compile them."""

import sys
import tempfile
from pathlib import Path

from wikic.data import layout
from wikic.llm.options import Options
from wikic.pipeline import batches
from wikic.pipeline.driver import Mode, Runner, run
from wikic.pipeline.plan import Operation, Start
from wikic.pipeline.setup import ensure_wiki
from wikic.results import Report, SourceResult
from wikic.sources import InPlace, Loader, Policy
from wikic.sources.loading import Loaded, read_pasted
from wikic.stages.base import Inputs
from wikic.stages.ingest.intake import Incoming, Intake
from wikic.workspace.overlay import Workspace


def _storing(loaded: list[Loaded], warnings: list[str], compile: bool) -> Operation:
    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        intake, start = Intake(workspace, inputs.today), Start(warnings=list(warnings))
        for item in loaded:
            if isinstance(item, Incoming):
                start.sources.append(intake.add(item))
                start.warnings += item.warnings
            elif isinstance(item, InPlace):
                start.sources += filter(None, [intake.register(item.raw, asked=True)])
            else:
                start.sources.append(item)
        start.changes = intake.changes
        return start

    return Operation("ingest", begin, reads=True, build=compile)


def ingest(root: Path, names: list[str], options: Options, mode: Mode, compile: bool, policy: Policy) -> Report:
    """Many sources are stored part by part as they are read. A dry run and a review take them all at once."""
    loader, runner = Loader(root, policy), None
    most = sys.maxsize if mode.dry_run or mode.review else batches.MOST_SOURCES
    loaded: list[Loaded] = []
    for part in loader.load(names, most, options.progress):
        loaded += part
        if len(part) == most and not all(isinstance(item, SourceResult) for item in loaded):
            ensure_wiki(root)
            runner = runner or Runner(root, options, mode)
            runner.store(_storing(loaded, [], compile=False))
            loaded = []
    operation = _storing(loaded, loader.warnings, compile)
    if runner:
        return runner.run(operation)
    if all(isinstance(item, SourceResult) for item in loaded):
        return Report(sources=[item for item in loaded if isinstance(item, SourceResult)], warnings=loader.warnings)
    if mode.dry_run and not (root / layout.SCHEMA).is_file():
        with tempfile.TemporaryDirectory() as empty:  # A dry run creates no wiki.
            ensure_wiki(Path(empty))
            return run(Path(empty), operation, options, mode)
    ensure_wiki(root)
    return run(root, operation, options, mode)


def ingest_text(root: Path, title: str, text: str, url: str | None, options: Options, mode: Mode) -> Report:
    pasted = read_pasted(title, text, url)
    ensure_wiki(root)
    return run(root, _storing([pasted], [], compile=True), options, mode)
