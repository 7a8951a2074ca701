"""Writing an export without harming the wiki or anything else that is there."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError
from wikic.storage import disk, journal

MANIFEST = ".wikic-export"
_RESERVED = (layout.RAW, layout.META, layout.ARCHIVE, layout.MEMORY, f"{layout.CACHE}/", ".git/")
_HARMLESS = frozenset(["CNAME", "Thumbs.db"])


def _refuse_inside(root: Path, destination: Path, is_markdown: bool) -> None:
    """Refuse a place inside the wiki where the export would be taken for pages or sources."""
    path = disk.path_in_wiki(root, destination)
    if path is not None and (not path or f"{path}/".startswith(_RESERVED) or (is_markdown and path[0] != ".")):
        raise UsageError(f"An export at {destination} would become part of the wiki. Name a place outside it.")


def write_file(root: Path, file: Path, text: str) -> None:
    _refuse_inside(root, file, file.suffix.lower() == ".md")
    if file.is_dir():
        raise UsageError(f"{file} is a folder, and this format is one file. Name a file.")
    with journal.write_errors(file):
        if file.exists() and not file.is_file():  # A pipe or a device must not be replaced.
            file.write_bytes(text.encode())
        else:
            journal.write_atomically(file, text.encode())


def _earlier_files(folder: Path) -> set[str]:
    """What the last export wrote here. A folder that holds other things instead is refused."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, and this format is a folder. Name a folder.")
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        return {path for path in json.loads((folder / MANIFEST).read_bytes())["files"] if isinstance(path, str)}
    if folder.exists() and any(not (e.name.startswith(".") or e.name in _HARMLESS) for e in folder.iterdir()):
        raise UsageError(f"{folder} holds files that no export wrote. Name a new or empty folder.")
    return set()


def _note(folder: Path, paths: Iterable[str]) -> None:
    journal.write_atomically(folder / MANIFEST, json.dumps({"files": sorted(paths)}, indent=0).encode())


def _remove(folder: Path, path: str) -> None:
    if disk.is_inside(folder, path) and not path.startswith(".git"):
        (folder / path).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                (folder / parent).rmdir()


def write_folder(root: Path, folder: Path, files: Iterable[tuple[str, bytes]], is_markdown: bool) -> int:
    """Write files, and remove those that only the last export had. Returns how many there are."""
    _refuse_inside(root, folder, is_markdown)
    with journal.write_errors(folder):
        earlier, written, made = _earlier_files(folder), set[str](), set[Path]()
        spellings = {path.lower(): path for path in earlier}
        _note(folder, earlier)
        try:
            for path, data in files:
                # Where case is ignored, removing a renamed page's old file afterwards would remove its new one.
                if path not in earlier and (old := spellings.get(path.lower())) and old not in written:
                    _remove(folder, old)
                    earlier.discard(old)
                    made.clear()
                file = folder / path
                if file.parent not in made:
                    file.parent.mkdir(parents=True, exist_ok=True)
                    made.add(file.parent)
                written.add(path)
                file.write_bytes(data)
            for path in sorted(earlier - written):
                _remove(folder, path)
            earlier.clear()
        finally:
            _note(folder, earlier | written)
    return len(written)
