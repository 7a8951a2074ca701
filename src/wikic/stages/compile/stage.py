"""The stage that writes every page's record. Its parts ask the model in the same rounds."""

from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.migrate import migrate
from wikic.stages.compile.overview import summarise
from wikic.stages.compile.themes import follow_outline
from wikic.stages.compile.write import write_subjects
from wikic.workspace.overlay import Workspace


def write(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Subjects' pages first, since the overview and the sources' pages are derived from them."""
    outcome = write_subjects(workspace, inputs)
    outcome.add(follow_outline(workspace.apply(outcome.changes), inputs))
    outcome.add(migrate(workspace.apply(outcome.changes), inputs))
    waiting = [raw for raws in outcome.waiting.values() for raw in raws]
    outcome.add(summarise(workspace.apply(outcome.changes), inputs, waiting))
    return outcome
