"""The little that wikic asks of git. None of it is needed, and none of it can fail an operation."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

# By the file or folder in `.git/` that shows it.
_UNFINISHED = {
    "rebase-merge": ("rebase", "git rebase --continue"),
    "rebase-apply/applying": ("am", "git am --continue"),
    "rebase-apply": ("rebase", "git rebase --continue"),
    "CHERRY_PICK_HEAD": ("cherry-pick", "git cherry-pick --continue"),
    "REVERT_HEAD": ("revert", "git revert --continue"),
    "MERGE_HEAD": ("merge", "git commit"),
}


def _git(root: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    # Inside a hook, these would point git at the caller's repository instead of the wiki's.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    command = ["git", "-C", str(root), *arguments]
    try:
        return subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=600, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return subprocess.CompletedProcess(command, 127, b"", b"git is not installed, or did not answer")


def work_tree(path: Path) -> Path | None:
    """The top of the repository that a path is in."""
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def make_repository(root: Path) -> bool:
    """Make the folder a repository, unless it is in one. Says whether it did."""
    return work_tree(root) is None and _git(root, "init", "--quiet").returncode == 0


def merge_stages(root: Path, path: str) -> list[bytes]:
    """A file's ancestor, our version and theirs in an unfinished merge. Empty unless git knows all three."""
    shown = [_git(root, "show", f":{stage}:./{path}") for stage in (1, 2, 3)]
    return [] if any(one.returncode for one in shown) else [one.stdout for one in shown]


def commit_count(root: Path) -> int:
    """How many commits, on any branch, changed the wiki."""
    return int(_git(root, "rev-list", "--all", "--count", "--", ".").stdout or 0)


def branch(root: Path) -> str:
    return os.fsdecode(_git(root, "branch", "--show-current").stdout).strip()


def _listed(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _paths(listing: bytes) -> set[str]:
    return set(os.fsdecode(listing).split("\0")) - {""}


def unfinished(root: Path) -> tuple[str, str] | None:
    """What git is in the middle of, and the command that goes on with it."""
    top = work_tree(root)
    if top is None:
        return None
    folder = top / ".git"
    if not folder.is_dir():  # A linked work tree or a submodule.
        folder = Path(os.fsdecode(_git(root, "rev-parse", "--absolute-git-dir").stdout).strip())
    return next((state for name, state in _UNFINISHED.items() if (folder / name).exists()), None)


def unmerged(root: Path) -> set[str]:
    """The wiki's files that git still counts as conflicts."""
    return _paths(_git(root, "diff", "--name-only", "--diff-filter=U", "--relative", "-z").stdout)


def commit(root: Path, paths: Iterable[str], message: str) -> str | None:
    """Commit these files and no others, or only stage them in a merge or rebase. Returns a warning if uncommitted."""
    if work_tree(root) is None:
        return None
    linked = (root / "raw").is_symlink()
    wanted = {path for path in paths if not (linked and path.startswith("raw/"))}
    wanted -= _paths(_git(root, "check-ignore", "-z", "--stdin", stdin=_listed(wanted)).stdout)
    added = _git(root, "update-index", "--add", "--remove", "-z", "--stdin", stdin=_listed(sorted(wanted)))
    if added.returncode:
        return _warning(added)
    if state := unfinished(root):
        left = ", ".join(sorted(unmerged(root))[:5])
        first = f"Resolve {left} yourself and `git add` it. Then finish" if left else "Finish"
        return f"A git {state[0]} is under way, so the changes are staged and not committed. {first} with `{state[1]}`."
    listing = _git(root, "diff", "--cached", "--name-only", "--no-renames", "--relative", "-z").stdout
    staged = _paths(listing)
    if not staged & wanted:
        return None
    known = _git(root, "var", "GIT_COMMITTER_IDENT").returncode == 0
    identity = [] if known else ["-c", "user.name=wikic", "-c", "user.email=wikic@localhost"]
    # Naming the files takes time that grows with their square, so it is done only when others are staged.
    alone = staged <= wanted and work_tree(root) == root
    only = [] if alone else ["--pathspec-from-file=-", "--pathspec-file-nul"]
    arguments = ["--literal-pathspecs", *identity, "commit", "--quiet", "--no-verify", "--message", message]
    done = _git(root, *arguments, *only, stdin=_listed(sorted(staged & wanted)))
    return _warning(done) if done.returncode else None


def _warning(result: subprocess.CompletedProcess[bytes]) -> str:
    reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
    return f"The wiki is saved, but not committed to git: {reason}"
