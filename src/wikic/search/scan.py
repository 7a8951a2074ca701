"""Finding out which folders changed, at the cost of one `stat` a file and little else."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout
from wikic.storage import disk

_SETTLING_NS = 20_000_000
_SKIPPED = frozenset(["node_modules", "__pycache__", "site-packages"])
_META = (layout.SOURCES, layout.CLAIMS, layout.RECORDS)

Times = tuple[int, int, int]


@dataclass(frozen=True)
class Folder:
    """`mark` is equal as long as the files are, and empty while that cannot be told. `files` go by name."""

    path: str
    mark: str
    files: dict[str, Times] | None
    settled: int = 0

    def stamps(self) -> dict[str, str]:
        """What tells that each file is unchanged. Empty while a second write could still get the same times."""
        return {
            self.path + name: "" if _is_fresh(times[2], self.settled) else "{}:{}:{}".format(*times)
            for name, times in (self.files or {}).items()
        }


def _is_fresh(changed: int, settled: int) -> bool:
    return settled < changed < settled + 10**11


def _list(root: Path, folder: str, suffixes: tuple[str, ...]) -> tuple[dict[str, Times], list[str]]:
    """A folder's files and its own folders. Links that lead out of the wiki are left out."""
    files: dict[str, Times] = {}
    folders = []
    with suppress(OSError):
        # With a descriptor, the system does not walk the whole path again for every file.
        handle = os.open(root / folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(f"{root}/{folder}" if handle is None else handle) as listing:
                for entry in listing:
                    name = entry.name
                    if name[0] == "." or not (name.isascii() or name.encode(errors="ignore").decode() == name):
                        continue
                    if entry.is_dir(follow_symlinks=folder + name == "raw"):
                        folders.append(f"{folder}{name}/")
                    elif name.endswith(suffixes) and (not entry.is_symlink() or disk.is_inside(root, folder + name)):
                        try:
                            status = entry.stat() if entry.is_file() else None
                        except OSError:
                            continue
                        if status:
                            files[name] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        finally:
            if handle is not None:
                os.close(handle)
    return files, [path for path in folders if path.split("/")[-2] not in _SKIPPED]


def _texts(root: Path, folder: str, settled: int) -> Iterator[Folder]:
    suffixes = layout.TEXT_SUFFIXES if folder.startswith(layout.RAW) else (".md",) if folder else ()
    files, folders = _list(root, folder, suffixes)
    if files:
        fresh = _is_fresh(max(times[2] for times in files.values()), settled)
        mark = f"{hash(tuple(files.values()))}:{layout.digest('/'.join(files), 16)}"
        yield Folder(folder, "" if fresh else mark, files, settled)
    for inner in folders:
        if inner != layout.ASSETS and (inner == layout.ARCHIVE or not inner.startswith("_") or folder):
            yield from _texts(root, inner, settled)


def _records(root: Path, folder: str, settled: int, known: Mapping[str, str]) -> Iterator[Folder]:
    """wikic and git replace these files and never write into one, so the folder's own times tell of a change."""
    try:
        status = (root / folder).stat()
    except OSError:
        return
    mark = "" if _is_fresh(status.st_ctime_ns, settled) else f"{status.st_mtime_ns}:{status.st_ctime_ns}"
    if mark and known.get(folder) == mark:
        yield Folder(folder, mark, None)
        folders = [path for path in known if path[:-1].rpartition("/")[0] + "/" == folder]
    else:
        files, folders = _list(root, folder, (".json", ".jsonl"))
        yield Folder(folder, mark, files, settled)
    for inner in folders:
        yield from _records(root, inner, settled, known)


def changed_folders(root: Path, known: Mapping[str, str]) -> list[Folder]:
    """The folders whose marks are not the `known` ones. One that is gone has None for its files."""
    settled = time.time_ns() - _SETTLING_NS
    found = [*_texts(root, "", settled), *(f for top in _META for f in _records(root, top, settled, known))]
    gone = known.keys() - {folder.path for folder in found}
    return [f for f in found if not f.mark or known.get(f.path) != f.mark] + [Folder(path, "", None) for path in gone]
