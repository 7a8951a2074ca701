"""A purge from start to finish: the commit, a search for what is left, and what to do about git."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from wikic.data import layout
from wikic.llm.options import Options
from wikic.pipeline.driver import Mode, run
from wikic.pipeline.plan import Operation, Start
from wikic.pipeline.purging.erasing import erase_history
from wikic.pipeline.purging.traces import Traces
from wikic.results import Report
from wikic.stages.base import Inputs, Outcome
from wikic.storage import disk, git, journal, sync_copies
from wikic.storage.undo_history import Intent
from wikic.workspace.overlay import Workspace

Begin = Callable[[Workspace, Inputs], tuple[Start, Traces | None]]
"""The files that a purge deletes itself, and how to know the rest. None if it found nothing to purge."""

_LISTED = 10


def purge(root: Path, begin: Begin, options: Options, dry_run: bool) -> Report:
    found: list[Traces | None] = []

    def first(workspace: Workspace, inputs: Inputs) -> Start:
        start, traces = begin(workspace, inputs)
        found.append(traces)
        return start

    def last(workspace: Workspace, inputs: Inputs) -> Outcome:
        return erase_history(workspace, inputs, found[-1]) if found[-1] else Outcome()

    operation, options = Operation("purge", first, erase=last), replace(options, model=None)
    report = run(root, operation, options, Mode(dry_run=True))
    if dry_run or found[-1] is None:  # A wrong name must not cost the undo history.
        return report if dry_run else Report(sources=report.sources)
    report = run(root, operation, options)
    if traces := found[-1]:
        report.warnings += [*_sweep(root, traces), *_git_advice(root)]
    return report


def _sweep(root: Path, traces: Traces) -> list[str]:
    """Look through every text file. Conflicted copies of wikic's own files go, and the rest are reported."""
    skipped: list[str] = []
    paths = [path for path, _ in disk.walk(root, skipped) if not path.startswith(layout.RAW)]
    copies = [path for path in skipped if sync_copies.original_name(path.rpartition("/")[2])]
    holding = [path for path in paths + copies if traces.is_in(f"{path}\n{disk.read_text(root, path)}")]
    ours = {path: None for path in holding if path in copies and path.startswith((layout.RAW, layout.META))}
    with journal.locked(root):
        journal.commit(root, ours, {path: disk.read_file(root, path) for path in ours}, Intent("purge", False))
    left = sorted(path for path in holding if path not in ours)
    listed = ", ".join(left[:_LISTED]) + (f" and {len(left) - _LISTED:,} more" if len(left) > _LISTED else "")
    return [f"Its name or words still stand among other text in {listed}. Take them out by hand."] if left else []


def _git_advice(root: Path) -> list[str]:
    top, commits = git.work_tree(root), git.commit_count(root)
    if top is None or not commits:
        return []
    held = f"Git still holds the erased text if any of its {commits:,} commits of this wiki had it."
    elsewhere = "Other branches, tags, stashes, remotes and clones keep theirs until they are deleted or replaced."
    if top != root:
        folder = shlex.quote(root.relative_to(top).as_posix())
        steps = f"copy the wiki aside, run `git filter-repo --invert-paths --path {folder}` in {top}, and copy it back"
        return [f"{held} To drop the wiki's history, {steps}. {elsewhere}"]
    commands = [
        "git checkout --orphan purged",
        "git add -A",
        "git commit -m 'Start the history anew'",
        f"git branch -M {shlex.quote(git.branch(root) or 'main')}",
        "git reflog expire --expire=now --all",
        "git gc --prune=now",
    ]
    return [f"{held} To drop the whole history, run this in the wiki: `{' && '.join(commands)}`. {elsewhere}"]
