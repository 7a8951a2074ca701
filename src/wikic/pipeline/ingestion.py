"""Ingest as an operation: read the sources first, with no lock held, then store and compile them."""

import tempfile
from pathlib import Path

from wikic.data import layout
from wikic.llm.options import Options
from wikic.pipeline.driver import Mode, run
from wikic.pipeline.plan import Operation, Start
from wikic.pipeline.setup import ensure_wiki
from wikic.results import Report, SourceResult
from wikic.sources import InPlace, Loader, Policy
from wikic.stages.base import Inputs
from wikic.stages.ingest.intake import Incoming, Intake
from wikic.workspace.overlay import Workspace


def ingest(root: Path, names: list[str], options: Options, mode: Mode, compile: bool, policy: Policy) -> Report:
    loader = Loader(root, policy)
    loaded = loader.load(names, options.progress)
    if all(isinstance(item, SourceResult) for item in loaded):
        return Report(sources=[item for item in loaded if isinstance(item, SourceResult)], warnings=loader.warnings)

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        intake, start = Intake(workspace, inputs.today), Start(warnings=list(loader.warnings))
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

    operation = Operation("ingest", begin, reads=True, build=compile)
    if mode.dry_run and not (root / layout.SCHEMA).is_file():
        with tempfile.TemporaryDirectory() as empty:  # A dry run creates no wiki.
            ensure_wiki(Path(empty))
            return run(Path(empty), operation, options, mode)
    ensure_wiki(root)
    return run(root, operation, options, mode)
