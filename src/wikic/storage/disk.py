"""Reading a wiki's files. Writing them is the job of `wikic.storage.journal` alone."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError, WikicError

_SKIPPED_FOLDERS = frozenset(["node_modules", "__pycache__", "site-packages"])
_SETTLING_NS = 20_000_000
_FORMAT = re.compile(rb"(?:\xef\xbb\xbf)?---.*\n(?:(?!---).*\n)*?format: *[\"']?(\d{1,9})")


def user_path(name: str | os.PathLike[str]) -> Path:
    """A path as somebody typed it. `~` is their home, and a `~name` that is nobody's stays as it is."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises


def find_wiki(given: str | os.PathLike[str] | None = None) -> Path:
    """The folder given, else `WIKI_PATH`, else the nearest one upward with a SCHEMA.md, else `./wiki`."""
    named = given or os.environ.get("WIKI_PATH")
    if named:
        return user_path(named).resolve()
    here = Path.cwd()
    return next((f for f in (here, *here.parents) if (f / layout.SCHEMA).is_file()), here / "wiki").resolve()


def require_wiki(root: Path) -> None:
    if not any((root / name).is_file() for name in (layout.SCHEMA, layout.INDEX)):
        raise UsageError(f"There is no wiki at {root}. Run `wikic init` or `wikic ingest`, or name one with --wiki.")


def refuse_newer_format(root: Path) -> None:
    """Only the one key is read, so that it costs nothing and a schema with other faults can still be linted."""
    if stated := _FORMAT.match(read_file(root, layout.SCHEMA) or b""):
        layout.require_known_format(int(stated[1]))


def stamp(status: os.stat_result) -> str:
    """What tells that a file is unchanged. Empty while a second write could still get the same times."""
    if 0 <= time.time_ns() - status.st_ctime_ns < _SETTLING_NS:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def is_inside(root: Path, path: str) -> bool:
    """Whether a path stays in the wiki when links are followed. `raw/` itself may lead anywhere."""
    if not path or path.startswith("/") or "\0" in path or ".." in path.replace("\\", "/").split("/"):
        return False
    homes = [root, root / "raw"] if f"{path}/".startswith(layout.RAW) else [root]
    real = Path(os.path.realpath(root / path))
    return any(real.is_relative_to(os.path.realpath(home)) for home in homes)


def walk(root: Path, skipped: list[str] | None = None, folder: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Every file outside dot-folders, by its path. Links that lead out are added to `skipped`."""
    try:
        with os.scandir(root / folder) as listing:
            entries = list(listing)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    for entry in entries:
        path = folder + entry.name
        if entry.name.startswith(".") or entry.name in _SKIPPED_FOLDERS:
            continue
        linked = entry.is_symlink() and path != "raw"
        if (linked and not is_inside(root, path)) or not (path.isascii() or _encodes(path)):
            if skipped is not None:
                skipped.append(path.encode(errors="replace").decode())
        elif entry.is_file():
            yield path, entry
        elif entry.is_dir() and not linked:
            yield from walk(root, skipped, path + "/")


def _encodes(path: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in path)


def read_file(root: Path, path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    try:
        with open(f"{root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123 - pathlib triples the cost of a small read
            return file.read()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except OSError as error:
        raise WikicError(f"Cannot read {path}: {error.strerror}. Check the file and its permissions.") from None


def read_text(root: Path, path: str) -> str | None:
    """A file's text, with any bytes that are not UTF-8 kept, or None if there is no such file."""
    data = read_file(root, path)
    return None if data is None else data.decode("utf-8", "surrogateescape")


def is_writable(root: Path) -> bool:
    cache = root / layout.CACHE
    return os.access(cache if cache.is_dir() else root, os.W_OK)
