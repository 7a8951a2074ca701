"""The one module that writes a wiki's files: under a lock, through a journal, whole or not at all.

A commit first writes a journal that holds the old contents of every file it will touch, then stages the
new contents beside their targets. Renaming the journal is the point of no return: before it, recovery
removes what was staged; after it, recovery finishes the renames. The journal then becomes undo history.
"""

# pathlib doubles the cost of a commit of many small files.
# ruff: noqa: PTH105, PTH110, PTH114, PTH123

import io
import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from wikic.data import layout
from wikic.errors import ConflictError, WikicError
from wikic.storage import disk, undo_history
from wikic.storage.undo_history import Intent, Journal, read_journal

Contents = Mapping[str, bytes | None]
Merges = Mapping[str, Callable[[bytes], bytes]]
"""For files that a person may save at any moment: what to write if they did, given what they saved."""

_SYNC_EACH_UP_TO = 200


def _write(file: Path | str, data: bytes, sync: bool = True) -> None:
    with open(file, "wb", buffering=io.DEFAULT_BUFFER_SIZE) as stream:
        stream.write(data)
        if sync:
            stream.flush()
            os.fsync(stream.fileno())


def write_atomically(file: Path, data: bytes, mode: int | None = None) -> None:
    """Write a single file that is no part of an operation, such as a cached reply or an export."""
    file.parent.mkdir(parents=True, exist_ok=True)
    staged = file.with_name(f".{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        if mode is not None:
            staged.touch()
            staged.chmod(mode)
        _write(staged, data)
        staged.replace(file)
    finally:
        staged.unlink(missing_ok=True)


def rewrite(file: Path, data: bytes) -> None:
    """Write a file of the user's outside the wiki. A link to it stays a link, and it keeps its permissions."""
    with write_errors(file):
        real = Path(os.path.realpath(file))
        write_atomically(real, data, real.stat().st_mode if real.exists() else None)


def cache_folder(root: Path) -> Path:
    """`.wikic/`, made on first use, with the file by which it ignores itself in git."""
    folder = root / layout.CACHE
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", b"*\n")
    return folder


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Wait for a commit that is under way, and finish or undo one that was left half done."""
    from wikic.storage.locks import files_lock

    with write_errors(root), files_lock(cache_folder(root)):
        _recover(root)
        yield


@contextmanager
def writing(root: Path, doing: str) -> Iterator[None]:
    """Take a writer's turn, before `locked`. Writers who wait are told what this one is `doing`."""
    from wikic.storage.locks import writer_lock

    with write_errors(root), writer_lock(cache_folder(root), doing):
        yield


@contextmanager
def write_errors(root: Path) -> Iterator[None]:
    """Turn a full disk or a missing permission into a message."""
    try:
        yield
    except OSError as error:
        raise WikicError(
            f"Cannot write to {error.filename or root}: {error.strerror or error}. "
            "Nothing is lost: free some space or mend the permissions, then run the command again."
        ) from None


@contextmanager
def reading(root: Path) -> Iterator[None]:
    """Keep writers out while the whole wiki is read. One that wikic never wrote to is left untouched."""
    if (root / layout.CACHE / ".gitignore").exists() and disk.is_writable(root):
        with locked(root):
            yield
    else:
        yield


def wait_for_commit(root: Path) -> None:
    """Before a quick read: let a commit that is under way end, or finish one that was cut off."""
    if (root / layout.CACHE / "committing.zip").exists():
        with reading(root):
            pass


def _target(root: Path, path: str) -> str:
    file = f"{root}/{path}"
    return os.path.realpath(file) if os.path.islink(file) else file


def _staged(target: str) -> str:
    folder, name = os.path.split(target)
    return f"{folder}/.{layout.digest(name, 16)}.wikic-new"


def commit(root: Path, new: Contents, old: Contents, intent: Intent, merges: Merges | None = None) -> None:
    """Apply changes, with the lock held.

    `old` is what the caller read. If that has changed in a file that has no merge, nothing is written.
    """
    import zipfile

    for folder in {path if os.path.islink(f"{root}/{path}") else path.rpartition("/")[0] or path for path in new}:
        if not disk.is_inside(root, folder):
            raise WikicError(f"{folder} leads out of the wiki, so wikic will not write there. Remove the link.")
    if not new:
        return
    journal, merges = root / layout.CACHE / "staging.zip", merges or {}
    files = {path: [layout.fingerprint(old[path]), layout.fingerprint(data)] for path, data in new.items()}
    try:
        with zipfile.ZipFile(journal, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            operation = [intent.label, files, intent.undoable, intent.reverses, intent.series, intent.erases]
            archive.writestr("operation", json.dumps(operation))
            for number, path in enumerate(files):
                if (data := old[path]) is not None:
                    archive.writestr(str(number), data)
        _stage(root, new, journal)
        if edited := _edited(root, {path: hashes for path, hashes in files.items() if path not in merges}):
            raise ConflictError(f"{edited[0]} changed while wikic was working. Run the command again.")
        journal.replace(journal.with_name("committing.zip"))
    except BaseException:
        with suppress(OSError):
            _recover(root)
        raise
    try:
        _finish(root, Journal(intent, files, journal.with_name("committing.zip")), merges)
    except BaseException:
        _recover(root)
        raise


def _stage(root: Path, new: Contents, journal: Path) -> None:
    one_by_one = len(new) <= _SYNC_EACH_UP_TO or not hasattr(os, "sync")
    for folder in {path.rpartition("/")[0] for path, data in new.items() if data is not None}:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for path, data in new.items():
        if data is not None:
            target = _target(root, path)
            _write(_staged(target), data, sync=one_by_one)
            with suppress(FileNotFoundError):
                shutil.copymode(target, _staged(target))
    with journal.open("ab") as stream:
        os.fsync(stream.fileno())
    if not one_by_one:
        os.sync()


def _edited(root: Path, files: Mapping[str, list[str | None]]) -> list[str]:
    """The files that are neither as an operation found them nor as it leaves them."""
    return [path for path, hashes in files.items() if layout.fingerprint(disk.read_file(root, path)) not in hashes]


def _saved_meanwhile(root: Path, path: str, hashes: list[str | None]) -> bytes | None:
    data = disk.read_file(root, path)
    if not data:  # An editor may be in the middle of saving it.
        time.sleep(0.05)
        data = disk.read_file(root, path)
    return data if data and layout.fingerprint(data) not in hashes else None


def _finish(root: Path, operation: Journal, merges: Merges) -> None:
    for path, hashes in operation.files.items():
        if hashes[1] is None:
            (root / path).unlink(missing_ok=True)
            continue
        target, merged = _target(root, path), None
        while path in merges and (saved := _saved_meanwhile(root, path, hashes)) and saved != merged:
            _write(_staged(target), merges[path](saved))
            merged = saved
        with suppress(FileNotFoundError):
            os.replace(_staged(target), target)
    if operation.intent.erases:
        _erase_caches(root, operation.file)
    undo_history.record(root, operation)


def _erase_caches(root: Path, journal: Path) -> None:
    """Empty `.wikic/`. The journal goes last, so that recovery finishes this too."""
    from wikic.storage import locks

    for entry in (root / layout.CACHE).iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif entry.name not in (".gitignore", journal.name, *locks.FILES):
            entry.unlink(missing_ok=True)


def _discard(root: Path, journal: Path) -> None:
    if operation := read_journal(root, journal):
        for path in operation.files:
            Path(_staged(_target(root, path))).unlink(missing_ok=True)
    journal.unlink(missing_ok=True)


def _recover(root: Path) -> None:
    _discard(root, root / layout.CACHE / "staging.zip")
    operation = read_journal(root, root / layout.CACHE / "committing.zip")
    if operation is None:
        return
    edited = _edited(root, operation.files)
    if not any(operation.files[path][1] is None or os.path.exists(_staged(_target(root, path))) for path in edited):
        _finish(root, operation, {})
        return
    # Somebody has since edited a file that we had yet to replace, so go back instead.
    for path, data in operation.before().items():
        if path not in edited and data is None:
            (root / path).unlink(missing_ok=True)
        elif path not in edited and data is not None:
            write_atomically(Path(_target(root, path)), data)
    _discard(root, operation.file)
