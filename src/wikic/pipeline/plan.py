"""Running the stages over a workspace, in order, to see what an operation would change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from wikic import git, layout
from wikic.errors import SourceError
from wikic.results import SourceResult
from wikic.stages import reconcile
from wikic.stages.answers import recheck
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.extract import extract, retire
from wikic.stages.compile.resolve import resolve
from wikic.stages.compile.write import write
from wikic.stages.index import index
from wikic.stages.ingest import Intake, adoption, dropped, dropped_identity, is_plain_text
from wikic.stages.link import link
from wikic.workspace import Changes, Diagnostic, Workspace, decode


@dataclass
class Start:
    """The changes that an operation makes itself. `subject` and `notes` go into its log entry."""

    changes: Changes = field(default_factory=dict)
    subject: str = ""
    sources: list[SourceResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Operation:
    """`begin` is called under the lock, and again each time that the plan is made anew.

    One that `reads` compiles the sources that are pending. One that does not `build` stops after `begin`.
    """

    action: str
    begin: Callable[[Workspace, Inputs], Start] = lambda workspace, inputs: Start()
    reads: bool = False
    build: bool = True


COMPILE = Operation("compile", reads=True)


@dataclass
class Plan:
    """`workspace` has every change laid over it. `outcome` has the open requests and the diagnostics.

    `unreadable` are files in raw/ that this operation was not asked about. They wait for a compile to report them.
    """

    workspace: Workspace
    start: Start = field(default_factory=Start)
    outcome: Outcome = field(default_factory=Outcome)
    whole: bool = False
    unreadable: set[str] = field(default_factory=set)

    def take(self, result: Outcome | Changes) -> None:
        outcome = result if isinstance(result, Outcome) else Outcome(result)
        self.workspace = self.workspace.apply(outcome.changes)
        self.outcome.add(outcome)


def make_plan(
    root: Path, workspace: Workspace, operation: Operation, inputs: Inputs, given_up: set[str] | None
) -> Plan:
    """Stops at the first stage with an open request, unless its key is in `given_up`. None gives up on all."""
    plan = Plan(workspace)

    def is_blocked() -> bool:
        return given_up is not None and any(request.key not in given_up for request in plan.outcome.requests)

    pages = filter(layout.is_page, reconcile.conflicted(workspace))
    stages = {page: [decode(data) for data in git.merge_stages(root, page)] for page in pages}
    plan.take(reconcile.settle_conflicts(workspace, stages))
    plan.take(reconcile.follow_people(plan.workspace))
    plan.take(adoption(plan.workspace))
    plan.start = operation.begin(plan.workspace, inputs)
    plan.take(plan.start.changes)
    if not operation.build:
        return plan
    if operation.reads:
        plan.take(_take_dropped(plan, inputs, asked=operation is COMPILE))
        plan.take(extract(plan.workspace, inputs))
        if is_blocked():
            return plan
    plan.take(retire(plan.workspace, inputs))
    topics, resolved = resolve(plan.workspace, inputs)
    plan.take(resolved)
    plan.take(write(plan.workspace, inputs, topics))
    if is_blocked():
        return plan
    plan.take(recheck(plan.workspace))
    plan.take(link(plan.workspace))
    plan.take(index(plan.workspace))
    plan.whole = True
    return plan


def _take_dropped(plan: Plan, inputs: Inputs, asked: bool) -> Outcome:
    """Files that people put into raw/. Markdown and text are compiled in place, and the rest converted."""
    outcome, intake = Outcome(), Intake(plan.workspace, inputs.today)
    for path in dropped(plan.workspace):
        data, known = plan.workspace.read_bytes(path) or b"", intake.source(dropped_identity(path))
        result = None
        if is_plain_text(path, data):
            result = intake.register(path)
        elif not known or not (known.removed or known.fetched == layout.digest(data)):
            from wikic.sources import read_dropped

            try:
                incoming = read_dropped(path, data)
                result = intake.add(incoming)
                outcome.diagnostics += [Diagnostic(path, warning) for warning in incoming.warnings]
            except SourceError as error:
                if asked:
                    outcome.diagnostics.append(Diagnostic(path, f"{error} Or delete it from raw/.", failure=True))
                else:
                    plan.unreadable.add(path)
        plan.start.sources += [result] if result else []
    outcome.changes = intake.changes
    return outcome
