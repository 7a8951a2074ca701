"""Which of a wiki's files changed, at the cost of one `stat` for each.

A file's stamp is its size and times. It is "" for a file written so recently that a second write could get the
same times, and such a file always counts as changed.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout
from wikic.storage import disk

_SETTLING_NS = 20_000_000
_CLOCK_SKEW_NS = 10**11
_META = (layout.SOURCES, layout.RECORDS)

Times = tuple[int, int, int]
"""A file's size, and when its contents and its inode last changed."""


def _settled() -> int:
    """The latest time of change that can be trusted. Take it before the `stat` that it judges."""
    return time.time_ns() - _SETTLING_NS


def _is_fresh(changed: int, settled: int) -> bool:
    return settled < changed < settled + _CLOCK_SKEW_NS


def _stamps(folder: str, files: Mapping[str, Times], settled: int) -> dict[str, str]:
    return {
        folder + name: "" if _is_fresh(ctime, settled) else f"{size}:{mtime}:{ctime}"
        for name, (size, mtime, ctime) in files.items()
    }


def _stat_folder(
    root: Path,
    folder: str,
    suffixes: tuple[str, ...] = ("",),
    skipped: list[str] | None = None,
    may_follow: disk.LinkTest = disk.is_inside,
) -> tuple[dict[str, Times], list[str]]:
    """The times of a folder's files, by name, and the paths of its own folders."""
    files: dict[str, Times] = {}
    folders: list[str] = []
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
        # With a descriptor, the system does not walk the whole path again for every file.
        handle = os.open(root / folder, os.O_RDONLY | os.O_DIRECTORY) if os.scandir in os.supports_fd else None
        try:
            entries, folders = disk.list_folder(root, folder, skipped, may_follow, handle)
            for entry in entries:
                if entry.name.endswith(suffixes):
                    try:
                        status = entry.stat()
                    except OSError:
                        continue
                    files[entry.name] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        finally:
            if handle is not None:
                os.close(handle)
    return files, folders


def stamp(root: Path, path: str) -> str:
    settled, status = _settled(), os.stat(f"{root}/{path}")  # noqa: PTH116 - pathlib doubles the cost
    return _stamps("", {path: (status.st_size, status.st_mtime_ns, status.st_ctime_ns)}, settled)[path]


def stamps(root: Path, skipped: list[str] | None = None, may_follow: disk.LinkTest = disk.is_inside) -> dict[str, str]:
    """The stamp of every file that `disk.walk` finds, by its path."""
    found: dict[str, str] = {}
    folders, settled = [""], _settled()
    while folders:
        folder = folders.pop()
        files, inner = _stat_folder(root, folder, skipped=skipped, may_follow=may_follow)
        found |= _stamps(folder, files, settled)
        folders += inner
    return found


def changed(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    """The paths that may have changed, appeared or vanished between two sets of stamps."""
    return {path for path, stamp in new.items() if not stamp or old.get(path) != stamp} | (old.keys() - new.keys())


@dataclass(frozen=True)
class Folder:
    """A folder with one stamp for all its `files`, so that a search need not compare each of them.

    `files` is None for a folder that is gone or was not listed.
    """

    path: str
    stamp: str
    files: dict[str, Times] | None
    settled: int = 0

    def file_stamps(self) -> dict[str, str]:
        return _stamps(self.path, self.files or {}, self.settled)


def _text_folders(root: Path, folder: str, settled: int) -> Iterator[Folder]:
    """The folders of pages and sources. Files at the root are neither."""
    suffixes = layout.TEXT_SUFFIXES if folder.startswith(layout.RAW) else (".md",)
    files, folders = _stat_folder(root, folder, suffixes if folder else ())
    if not folder and root.is_file():  # A layer such as AGENTS.md.
        status = root.stat()
        files = {root.name: (status.st_size, status.st_mtime_ns, status.st_ctime_ns)}
    if files:
        fresh = _is_fresh(max(ctime for _, _, ctime in files.values()), settled)
        stamp = f"{hash(tuple(files.values()))}:{layout.digest('/'.join(files), 16)}"
        yield Folder(folder, "" if fresh else stamp, files, settled)
    for inner in folders:
        if inner != layout.ASSETS and (inner.startswith(layout.ARCHIVE) or not inner.startswith("_")):
            yield from _text_folders(root, inner, settled)


def _meta_folders(root: Path, folder: str, settled: int, known: Mapping[str, str]) -> Iterator[Folder]:
    """wikic and git replace these files and never write into one, so the folder's own times tell of a change."""
    try:
        status = (root / folder).stat()
    except OSError:
        return
    stamp = "" if _is_fresh(status.st_ctime_ns, settled) else f"{status.st_mtime_ns}:{status.st_ctime_ns}"
    if stamp and known.get(folder) == stamp:
        yield Folder(folder, stamp, None)
        folders = [path for path in known if path[:-1].rpartition("/")[0] + "/" == folder]
    else:
        files, folders = _stat_folder(root, folder, (".json", ".jsonl"))
        yield Folder(folder, stamp, files, settled)
    for inner in folders:
        yield from _meta_folders(root, inner, settled, known)


def changed_folders(root: Path, known: Mapping[str, str]) -> list[Folder]:
    """The folders of pages, sources and their records whose stamps are not the `known` ones."""
    settled = _settled()
    meta = (folder for top in _META for folder in _meta_folders(root, top, settled, known))
    found = {folder.path: folder for folder in (*_text_folders(root, "", settled), *meta)}
    paths = changed(known, {path: folder.stamp for path, folder in found.items()})
    return [found.get(path) or Folder(path, "", None) for path in sorted(paths)]
