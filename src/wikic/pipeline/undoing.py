"""Undo: putting back the files of the last operation, however many commits it took."""

from pathlib import Path

from wikic.data import layout
from wikic.errors import ConflictError
from wikic.pipeline.driver import commit_logged, viewing
from wikic.pipeline.plan import Plan
from wikic.pipeline.report import commit_subject, log_lines, make_report
from wikic.results import Undone
from wikic.stages.base import Inputs, LogEntry
from wikic.stages.index import index
from wikic.storage import clock, disk, git, journal, undo_history
from wikic.workspace.overlay import encode


def undo(root: Path) -> Undone:
    """The log keeps both entries. An index that has changed since is brought up to date, not put back."""
    disk.require_wiki(root)
    with journal.writing(root, "an undo"), viewing(root) as workspace:
        name, commits = undo_history.last_operation(root)
        if not commits:
            raise ConflictError("There is nothing to undo. The history in .wikic/ holds the last 20 operations.")
        label, changed = commits[0].intent.label, undo_history.changed_since(root, commits)
        if edited := [path for path in changed if not layout.is_log(path) and path != layout.INDEX]:
            raise ConflictError(
                f"{edited[0]} has changed since `{label}`, and undo would destroy that. "
                "Revert the edit first, or take a source out with `wikic rm`."
            )
        before: dict[str, bytes | None] = {}
        for commit in reversed(commits):
            before |= {path: data for path, data in commit.before().items() if not layout.is_log(path)}
        if layout.INDEX in changed:
            del before[layout.INDEX]
            remade = index(workspace.apply(before), Inputs(clock.today())).changes
            before |= {path: encode(text) for path, text in remade.items()}
        plan = Plan(workspace.apply(before))
        report = make_report(plan, {p: data for p, data in before.items() if not p.startswith(layout.META)}, {})
        autocommit = workspace.schema.autocommit
        paths = commit_logged(root, before, LogEntry("undo", label, log_lines(plan, report)), reverses=name)
        if autocommit:
            report.warnings += filter(None, [git.commit(root, paths, commit_subject("undo", label))])
        return Undone(**vars(report), operation=label)
