"""Running the stages over a workspace, in order, to see what an operation would change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.pipeline import reviews, stages
from wikic.results import SourceResult
from wikic.stages.base import Inputs, Outcome, Stage
from wikic.workspace.overlay import Changes, Diagnostic, Workspace, encode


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
    One that has `erase` is a purge: that runs after the stages, and no history or cache outlives the commit.
    """

    action: str
    begin: Callable[[Workspace, Inputs], Start] = lambda workspace, inputs: Start()
    reads: bool = False
    build: bool = True
    erase: Stage | None = None


COMPILE = Operation("compile", reads=True)


@dataclass
class Plan:
    """`workspace` has every change laid over it. `outcome` has the open requests and the diagnostics."""

    workspace: Workspace
    start: Start = field(default_factory=Start)
    outcome: Outcome = field(default_factory=Outcome)
    whole: bool = False

    def take(self, outcome: Outcome) -> None:
        self.workspace = self.workspace.apply(outcome.changes)
        self.outcome.add(outcome)

    def run(self, steps: Iterable[Stage], inputs: Inputs, given_up: set[str] | None = None) -> bool:
        """Run stages in turn. Returns False at the first with an open request whose key is not in `given_up`."""
        for stage in steps:
            drafted = replace(inputs, manuscripts=self.outcome.manuscripts, outline=self.outcome.outline)
            self.take(stage(self.workspace, drafted))
            if given_up is not None and any(request.key not in given_up for request in self.outcome.requests):
                return False
        return True


def make_plan(workspace: Workspace, operation: Operation, inputs: Inputs, given_up: set[str] | None) -> Plan:
    """Stops at the first stage with an open request, unless its key is in `given_up`. None gives up on all."""
    return finish_plan(begin_plan(workspace, operation, inputs), operation, inputs, given_up)


def begin_plan(workspace: Workspace, operation: Operation, inputs: Inputs) -> Plan:
    """Catch up with the files, and make the operation's own changes."""
    plan = Plan(workspace)
    plan.run(stages.RECONCILE, inputs)
    plan.start = operation.begin(plan.workspace, inputs)
    plan.take(Outcome(plan.start.changes, sources=plan.start.sources))
    return plan


def finish_plan(plan: Plan, operation: Operation, inputs: Inputs, given_up: set[str] | None) -> Plan:
    if operation.build:
        steps = stages.READ + stages.BUILD if operation.reads else stages.BUILD
        workspace, outcome = plan.workspace, Outcome()
        outcome.add(plan.outcome)
        plan.whole = plan.run(steps, inputs, given_up)
        if plan.whole and plan.outcome.manuscripts and (failed := plan.outcome.requests):
            plan.workspace, plan.outcome = workspace, outcome  # A draft moves text between pages, so all or none land.
            plan.whole = plan.run(steps, replace(inputs, failed=failed), given_up)
    if operation.erase:
        plan.run([operation.erase], inputs)
    if proposed := plan.outcome.proposed:
        files = {path: encode(content) for path, content in proposed.items()}
        review, held = reviews.hold(plan.workspace, files, "schema", "A domain and tags that fit the sources", inputs)
        message = f"The model proposes a domain and tags for SCHEMA.md. `wikic review {review}` shows them."
        plan.take(Outcome(held, [Diagnostic(layout.SCHEMA, message)]))
    if operation is COMPILE:  # Other operations pass over a dropped file that cannot be read.
        plan.outcome.diagnostics += [Diagnostic(*item, failure=True) for item in plan.outcome.unreadable.items()]
    return plan
