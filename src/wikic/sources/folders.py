"""The files of a folder that are worth reading."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wikic.data import layout
from wikic.stages.ingest.intake import is_temporary
from wikic.storage import disk, git

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Rules = list[tuple[Path, "GitIgnoreSpec"]]
_CLUTTER = frozenset(["node_modules", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"])
_MEDIA = tuple(
    ".ico .tif .tiff .heic .mp3 .m4a .wav .flac .ogg .mp4 .mov .mkv .avi .webm .ttf .otf .woff .woff2".split()
)


def is_media(name: str) -> bool:
    return layout.is_image(name) or name.lower().endswith(_MEDIA)


def is_bookkeeping(path: str) -> bool:
    """Whether a path in the wiki is never a source. `_meta/` also holds changes that nobody has approved yet."""
    folded = path.casefold()
    return folded == layout.INDEX or layout.is_log(folded) or folded.startswith((layout.META, f"{layout.CACHE}/"))


def is_wikis_own(path: str) -> bool:
    own = path == layout.SCHEMA or path.startswith((layout.ARCHIVE, layout.ASSETS))
    return own or is_bookkeeping(path) or layout.is_page(path)


def _rules(folder: Path) -> Rules:
    found: Rules = []
    for file in (folder / ".git/info/exclude", folder / ".gitignore"):
        if os.path.isfile(file) and os.access(file, os.R_OK):  # noqa: PTH113 - it must not raise
            from pathspec import GitIgnoreSpec

            lines = file.read_text("utf-8-sig", "replace").splitlines()
            found.append((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))))
    return found


def _is_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:  # Git passes over such a line too.
        return False
    return True


def _is_ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    ending = "/" if is_folder else ""
    verdicts = (spec.check_file(path.relative_to(base).as_posix() + ending) for base, spec in reversed(rules))
    return next((verdict.include for verdict in verdicts if verdict.include is not None), False)


def files_in(folder: Path, root: Path) -> Iterator[Path]:
    """In order, without what is hidden or git-ignored, or the wiki.

    A link to a folder, and a folder that is too deep or cannot be listed, are given themselves.
    """
    real = folder.resolve()
    top = git.work_tree(real)
    above = [rule for up in reversed(real.parents) if top and up.is_relative_to(top) for rule in _rules(up)]
    # A folder that the user names is wanted even if it is ignored.
    rules = [rule for rule in above if not _is_ignored(real, True, [rule])]
    yield from _walk(folder, real, rules, {root, (root / "raw").resolve(), real})


def _walk(folder: Path, real: Path, rules: Rules, seen: set[Path], depth: int = 1) -> Iterator[Path]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    rules = rules + _rules(real)
    for entry in entries:
        path, is_folder = folder / entry.name, os.path.isdir(entry)  # noqa: PTH112 - it must not raise
        if entry.name.startswith(".") or entry.name in _CLUTTER or is_temporary(entry.name):
            continue
        if rules and _is_ignored(real / entry.name, is_folder, rules):
            continue
        if not is_folder:
            yield path
        elif (target := path.resolve()) not in seen:
            closed = entry.is_symlink() or depth >= disk.DEEPEST
            yield from [path] if closed else _walk(path, target, rules, seen, depth + 1)
