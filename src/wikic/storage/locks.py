"""Locks between processes, which say what they are waiting for."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

QUIET_SECONDS = 1.0
FILES = ("lock", "writer.lock", "queue.lock")
"""The files in `.wikic/` that must never be deleted while a process runs."""


def _acquire(lock: "BaseFileLock", reason: Callable[[], str]) -> None:
    from filelock import Timeout

    try:
        lock.acquire(QUIET_SECONDS)
    except Timeout:
        logging.getLogger("wikic").warning("Waiting for %s.", reason())
        lock.acquire()


@contextmanager
def files_lock(cache: Path) -> Iterator[None]:
    """Held for one commit, or for one reading of the whole wiki."""
    from filelock import FileLock

    lock = FileLock(cache / "lock")
    _acquire(lock, lambda: "another wikic process to finish saving or reading the wiki")
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writer_lock(cache: Path, doing: str) -> Iterator[None]:
    """Held while a change is planned and committed. Readers do not take it.

    Whoever is next holds the queue's lock, so that a long ingest cannot start its next batch ahead of them.
    """
    from filelock import FileLock

    queue, lock, note = FileLock(cache / "queue.lock"), FileLock(cache / "writer.lock"), cache / "writer.txt"

    def reason() -> str:
        with suppress(OSError):
            return note.read_text("utf-8", "replace")
        return "another wikic process"

    _acquire(queue, reason)
    try:
        _acquire(lock, reason)
    finally:
        queue.release()
    try:
        note.write_text(f"wikic (process {os.getpid()}) to finish {doing}", "utf-8")
        yield
    finally:
        lock.release()
