"""Files that people put into raw/ themselves."""

from collections.abc import Iterable

from wikic.data import layout
from wikic.data.records import Decision
from wikic.errors import SourceError
from wikic.stages.base import Inputs, Outcome
from wikic.stages.ingest.intake import Intake, dropped_identity, is_plain_text, is_temporary
from wikic.workspace.overlay import Diagnostic, Workspace


def adopt(workspace: Workspace, inputs: Inputs) -> Outcome:
    """In a wiki that somebody else compiled, the raw files that are there already are not compiled again."""
    if workspace.lookup("source", "live") or workspace.lookup("source", "removed") or workspace.decision("adopt"):
        return Outcome()
    raws = tuple(filter(layout.is_raw, workspace.paths(layout.RAW)))
    cited = any(layout.RAW in (workspace.read(page) or "") for page in workspace.pages()) if raws else False
    decision = Decision("adopt", raws)
    return Outcome({decision.path: decision} if cited or (raws and len(workspace.pages()) > 5) else {})


def dropped(workspace: Workspace) -> Iterable[str]:
    """The files in raw/ that are new or changed since the last compile, and not of our making."""
    adopted = workspace.decision("adopt")
    dormant = set(adopted.keys if adopted else ())
    for path in workspace.dirty_in(layout.RAW):
        present = layout.is_raw(path) and path not in workspace.changes and workspace.exists(path)
        document = not (layout.is_image(path) or is_temporary(path))
        if present and document and (path not in dormant or workspace.lookup("version", path)):
            yield path


def take_dropped(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Markdown and text are compiled in place, and the rest converted."""
    outcome, intake = Outcome(), Intake(workspace, inputs.today)
    for path in dropped(workspace):
        data, known = workspace.read_bytes(path) or b"", intake.source(dropped_identity(path))
        settled = known and (known.removed or known.fetched == layout.digest(data))
        if is_plain_text(path, data, taken=bool(workspace.lookup("version", path))):
            outcome.sources += filter(None, [intake.register(path)])
        elif inputs.convert and not settled:
            try:
                incoming = inputs.convert(path, data)
            except SourceError as error:
                outcome.unreadable[path] = f"{error} Or delete it from raw/."
                continue
            outcome.sources.append(intake.add(incoming))
            outcome.diagnostics += [Diagnostic(path, warning) for warning in incoming.warnings]
    outcome.changes = intake.changes
    return outcome
