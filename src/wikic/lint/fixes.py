"""`--fix` as an operation, so that it is locked, logged and can be undone."""

from collections import Counter
from dataclasses import dataclass, field

from wikic.data import layout
from wikic.errors import UsageError
from wikic.lint.checker import Checker, Found
from wikic.lint.rule import Edit
from wikic.llm.options import Options
from wikic.pipeline import driver, reviews
from wikic.pipeline.plan import Operation, Plan, Start
from wikic.pipeline.stages import STAGES
from wikic.stages.base import Inputs, LogEntry, Stage
from wikic.stages.index import index
from wikic.stages.link.stage import link
from wikic.stages.link.style import style_links
from wikic.stages.log import log
from wikic.stages.reconcile import follow_people
from wikic.storage import disk
from wikic.workspace.overlay import Changes, Workspace

_PASSES = 30
_STAGES: dict[str, tuple[Stage, ...]] = {
    "render": (follow_people, link, style_links, index),
    "index": (index,),
    "rotate": (log,),
}


@dataclass
class Repairs:
    """`changes` are the new contents of files, and `counts` the findings that they mend, by rule."""

    changes: dict[str, bytes | None] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    review: str | None = None


def _spliced(workspace: Workspace, found: list[Found], notes: list[str]) -> Changes:
    """The files with their edits made. One that overlaps another waits for the next pass."""
    edits: dict[str, set[Edit]] = {}
    for _, problem in found:
        if isinstance(problem.fix, Edit):
            edits.setdefault(problem.path, set()).add(problem.fix)
    changes: Changes = {}
    for path in sorted(edits):
        text, parts, position = workspace.read(path) or "", [], 0
        for edit in sorted(edits[path]):
            if edit.start >= position:
                parts += [text[position : edit.start], edit.text]
                position = edit.end
                notes += [edit.note] if edit.note else []
        changes[path] = "".join(parts) + text[position:]
    return changes


def _staged(workspace: Workspace, found: list[Found], today: str) -> Workspace:
    """Fix generated text by running the stages that write it, which also update the records."""
    wanted = {stage for _, problem in found if isinstance(problem.fix, str) for stage in _STAGES[problem.fix]}
    if not workspace.exists(layout.INDEX) and all(problem.fix != "index" for _, problem in found):
        wanted.discard(index)
    plan = Plan(workspace)
    plan.run([stage for stage in STAGES if stage in wanted], Inputs(today, entry=LogEntry("rotate", "log")))
    return plan.workspace


def mend(checker: Checker, stored: Workspace) -> Repairs:
    """Apply fixes and check again until nothing changes, since one fix can reveal another problem."""
    repairs, workspace = Repairs(), stored
    found = checker.problems(checker.survey())
    before = Counter((name, problem.path, problem.about) for name, problem in found if problem.fix)
    for _ in range(_PASSES):
        edits = _spliced(workspace, found, repairs.notes)
        workspace = workspace.apply(edits) if edits else _staged(workspace, found, checker.today)
        if (changes := workspace.effective()) == repairs.changes:
            break
        repairs.changes, found = changes, checker.problems(checker.survey(changes))
    after = Counter((name, problem.path, problem.about) for name, problem in found)
    repairs.counts.update(name for name, _, _ in (before - after).elements())
    return repairs


def _require_history(checker: Checker) -> None:
    if not disk.is_wiki(checker.root):
        raise UsageError(
            f"{checker.root} has no SCHEMA.md or index.md, so a fix could not be undone. Run `wikic init`."
        )


def fix(checker: Checker, options: Options) -> Repairs:
    _require_history(checker)
    made = [Repairs()]

    def begin(workspace: Workspace, _: Inputs) -> Start:
        made[0] = repairs = mend(checker, workspace.stored)
        # What the driver prepares for a compile is no fix, so it is taken back.
        untouched: Changes = {path: workspace.stored.read_bytes(path) for path in workspace.changes}
        subject = ", ".join(f"{count} {name}" for name, count in sorted(repairs.counts.items())) or "pages"
        return Start({**untouched, **repairs.changes}, f"fixed {subject}", notes=repairs.notes)

    report = driver.run(checker.root, Operation("lint", begin, build=False), options.without_model())
    made[0].warnings, made[0].review = report.warnings, report.review
    return made[0]


def preview(checker: Checker) -> tuple[Repairs, str]:
    """What `fix` would do, and its diff. The records in `_meta/` are left out of that."""
    _require_history(checker)
    with driver.viewing(checker.root) as workspace:
        repairs = mend(checker, workspace)
        return repairs, reviews.diff(workspace, repairs.changes)
