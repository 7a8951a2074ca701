"""The journals of finished operations, in `.wikic/undo/`. One that took several commits has a journal for each."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout
from wikic.errors import WikicError
from wikic.storage import disk

UNDO_DEPTH = 20


@dataclass(frozen=True)
class Intent:
    """What a commit is, and what becomes of the undo history when it lands.

    The commits of one operation share a `series`. `reverses` names the operation that this one undoes.
    With `erases`, the history and every cache are deleted.
    """

    label: str
    undoable: bool = True
    reverses: str = ""
    series: str = ""
    erases: bool = False


@dataclass(frozen=True)
class Journal:
    """A commit. `files` has each path's hash before and after, None where there is no file."""

    intent: Intent
    files: dict[str, list[str | None]]
    file: Path

    def before(self) -> dict[str, bytes | None]:
        numbers = {path: str(at) for at, (path, (old, _)) in enumerate(self.files.items()) if old is not None}
        contents = _members(self.file, numbers.values())
        if contents is None:
            raise _damaged(self.file)
        return dict.fromkeys(self.files) | dict(zip(numbers, contents, strict=True))


def _members(file: Path, names: Iterable[str]) -> list[bytes] | None:
    """Some files of a zip archive, or None if it is damaged."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(file) as archive:
            return list(map(archive.read, names))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, NotImplementedError, OSError):
        return None


def _damaged(file: Path) -> WikicError:
    return WikicError(
        f"{file} is damaged, so that operation cannot be reversed. Use git or `wikic rm` instead, and delete the file."
    )


def read_journal(root: Path, file: Path) -> Journal | None:
    """None if there is no such file, or it is damaged."""
    if not file.exists() or not (contents := _members(file, ["operation"])):
        return None
    label, files, undoable, reverses, *more = json.loads(contents[0])
    folders = {
        path if (root / path).is_symlink() or ".." in path else path.rpartition("/")[0] or path for path in files
    }
    safe = all(disk.is_inside(root, folder) for folder in folders)
    return Journal(Intent(label, undoable, reverses, *more), files, file) if safe else None


def _operations(root: Path) -> dict[str, list[Path]]:
    """Each operation's journals by its name, the one that committed last at the end."""
    operations: dict[str, list[Path]] = {}
    for file in sorted((root / layout.CACHE / "undo").glob("[0-9]" * 9 + "*.zip")):
        name = file.stem.partition("-")[2] or file.name
        operations[name] = [*operations.pop(name, []), file]
    return operations


def record(root: Path, journal: Journal) -> None:
    """Move the journal of a commit that has landed into the history."""
    intent, operations = journal.intent, _operations(root)
    for file in operations.pop(intent.reverses, []):
        file.unlink()
    if not intent.undoable:
        journal.file.unlink()
        return
    number = max((int(files[-1].name[:9]) for files in operations.values()), default=0) + 1
    folder = root / layout.CACHE / "undo"
    folder.mkdir(exist_ok=True)
    series = f"-{intent.series}" if intent.series.isalnum() else ""
    journal.file.replace(folder / f"{number:09}{series}.zip")
    for files in list(_operations(root).values())[:-UNDO_DEPTH]:
        for file in files:
            file.unlink()


def last_operation(root: Path) -> tuple[str, list[Journal]]:
    """The name and the journals of the newest operation that can be undone. The list is empty if there is none."""
    name, files = next(reversed(_operations(root).items()), ("", []))
    journals = []
    for file in files:
        if (journal := read_journal(root, file)) is None:
            raise _damaged(file)
        journals.append(journal)
    return name, journals


def series_that_stored(root: Path, paths: set[str]) -> str:
    """The series of commits that wrote any of these files, or ""."""
    for file in sorted((root / layout.CACHE / "undo").glob("*-*.zip"), reverse=True) if paths else ():
        if (journal := read_journal(root, file)) and not paths.isdisjoint(journal.files):
            return journal.intent.series
    return ""


def changed_since(root: Path, journals: list[Journal]) -> list[str]:
    """The files that somebody else changed after one of these commits wrote them."""
    left: dict[str, str | None] = {}
    changed = set()
    for journal in journals:
        for path, (before, after) in journal.files.items():
            if left.get(path, before) != before:
                changed.add(path)
            left[path] = after
    changed.update(path for path, after in left.items() if layout.fingerprint(disk.read_file(root, path)) != after)
    return sorted(changed)
