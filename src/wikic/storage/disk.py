"""Reading a wiki's files. Writing them is the job of `wikic.storage.journal` alone."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError, WikicError
from wikic.storage import sync_copies

DEEPEST = 100
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_CHUNK = 65_536
_SKIPPED_FOLDERS = frozenset(["node_modules", "__pycache__", "site-packages"])
_FORMAT = re.compile(rb"(?:\xef\xbb\xbf)?---.*\n(?:(?!---).*\n)*?format: *[\"']?(\d{1,9})")

LinkTest = Callable[[Path, str], bool]
"""Whether the symbolic link at a path of a wiki may be followed."""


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


def project_folder() -> Path:
    """Where agents look for a project's settings: the root of the current repository, or else the current folder."""
    here = Path.cwd()
    inside = (folder for folder in (here, *here.parents) if not Path.home().is_relative_to(folder))
    return next((folder for folder in inside if (folder / ".git").exists()), here)


def is_wiki(folder: Path) -> bool:
    return (folder / layout.SCHEMA).is_file() or (folder / layout.INDEX).is_file()


def require_wiki(root: Path) -> None:
    if not is_wiki(root):
        raise UsageError(f"There is no wiki at {root}. Run `wikic init` or `wikic ingest`, or name one with --wiki.")


def refuse_newer_format(root: Path) -> None:
    """Only the one key is read, so that it costs nothing and a schema with other faults can still be linted."""
    if stated := _FORMAT.match(read_file(root, layout.SCHEMA) or b""):
        layout.require_known_format(int(stated[1]))


def is_inside(root: Path, path: str) -> bool:
    """Whether a path stays in the wiki when links are followed. `raw/` itself may lead anywhere."""
    if not path or path.startswith("/") or "\0" in path or ".." in path.replace("\\", "/").split("/"):
        return False
    homes = [root, root / "raw"] if f"{path}/".startswith(layout.RAW) else [root]
    real = Path(os.path.realpath(root / path))
    return any(real.is_relative_to(os.path.realpath(home)) for home in homes)


def path_in_wiki(root: Path, real: Path) -> str | None:
    """The path in the wiki of a place whose links have been followed, if it has one. `raw/` may lead anywhere."""
    for prefix, home in ((layout.RAW, root / "raw"), ("", root)):
        if real.is_relative_to(top := os.path.realpath(home)):
            return prefix + "/".join(real.relative_to(top).parts)
    return None


def list_folder(
    root: Path, folder: str, skipped: list[str] | None, may_follow: LinkTest = is_inside, handle: int | None = None
) -> tuple[list[os.DirEntry[str]], list[str]]:
    """A folder's files, and the paths of its own folders, without hidden ones. `handle` is its descriptor, if open.

    What is passed over is added to `skipped`, and `why_skipped` explains it.
    """
    files, folders = [], []
    too_deep = folder.count("/") >= DEEPEST
    with os.scandir(root / folder if handle is None else handle) as listing:
        for entry in listing:
            name = entry.name
            if name[0] == "." or name in _SKIPPED_FOLDERS:
                continue
            linked = entry.is_symlink() and folder + name != "raw"
            unusable = (linked and not may_follow(root, folder + name)) or not (name.isascii() or _encodes(name))
            if unusable or (too_deep and entry.is_dir()) or sync_copies.is_copy(root, folder, name):
                if skipped is not None:
                    skipped.append((folder + name).encode(errors="replace").decode())
            elif (root / folder / name).is_file() if linked else entry.is_file():  # A link may lead to itself.
                files.append(entry)
            elif not linked and entry.is_dir():
                folders.append(f"{folder}{name}/")
    return files, folders


def why_skipped(path: str) -> str:
    """Why `list_folder` passed over a path, and what to do about it."""
    if path.count("/") >= DEEPEST:
        return f"It is more than {DEEPEST} folders deep. Move it up."
    if sync_copies.original_name(path.rpartition("/")[2]):
        return sync_copies.remedy(path)
    remedy = "" if sys.getfilesystemencoding() == "utf-8" else " This locale is not UTF-8 either: set PYTHONUTF8=1."
    return f"It leads out of the wiki, or its name is not UTF-8.{remedy}"


def walk(root: Path, skipped: list[str] | None = None, folder: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Every file outside dot-folders, by its path. What is passed over is added to `skipped`."""
    try:
        files, folders = list_folder(root, folder, skipped)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    yield from ((folder + entry.name, entry) for entry in files)
    for inner in folders:
        yield from walk(root, skipped, inner)


def _encodes(path: str) -> bool:
    return path.encode(errors="ignore").decode() == path


def read_file(root: Path, path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    try:
        handle = os.open(f"{root}/{path}", _READING)  # A file object doubles the cost of a small read.
        try:
            return b"".join(iter(partial(os.read, handle, _CHUNK), b""))
        finally:
            os.close(handle)
    except NotADirectoryError:  # A layer can be a single file, which then holds only itself.
        return read_file(root.parent, path) if path == root.name else None
    except (FileNotFoundError, IsADirectoryError):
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
