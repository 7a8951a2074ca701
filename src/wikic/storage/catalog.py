"""A snapshot of the wiki on disk, with its postings cached in SQLite.

The cache is disposable. Without it every file counts as changed, and a compile checks everything.
"""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from wikic.data import layout
from wikic.errors import WikicError
from wikic.storage import changes, disk, git
from wikic.storage.snapshot import DiskSnapshot
from wikic.version import __version__

if TYPE_CHECKING:
    from wikic.workspace.overlay import Hit, Workspace
    from wikic.workspace.postings import Posting

_NAME = f"catalog-{__version__}.sqlite"
_TABLES = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, digest TEXT, dirty INT);
    CREATE TABLE IF NOT EXISTS postings (kind TEXT, key TEXT, file INT, value TEXT,
                                         PRIMARY KEY (kind, key, file, value)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS postings_by_file ON postings (file);
    CREATE VIRTUAL TABLE IF NOT EXISTS mentions USING fts5(tokens, detail=none, tokenize="ascii tokenchars '+#.'");
"""
_GONE = "gone"
_MANY_LOOKUPS = 500
# The cache's time of modification is set to this after each of our writes. Any other time means that something else
# wrote to it, or that we were cut off, and SQLite does not notice all damage.
_SEALED = 1_600_000_000


def _matters(path: str) -> bool:
    """Whether a compile depends on what is in a file, and not only on its being there."""
    return layout.is_raw(path) or (path.endswith((".md", ".json", ".jsonl")) and not path.startswith(layout.RAW))


def _digest(path: str, data: bytes | None) -> str:
    return (layout.fingerprint(data) or "") if _matters(path) else ""


def _clean(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def is_settled(root: Path) -> bool:
    """Whether nothing changed since the last finished compile. It writes nothing and needs no lock."""
    skipped: list[str] = []
    try:
        with closing(sqlite3.connect(f"{(root / layout.CACHE / _NAME).as_uri()}?mode=ro", uri=True)) as db:
            known = {row[0]: row[1:] for row in db.execute("SELECT path, stamp, digest, dirty FROM files")}
        stamps = changes.stamps(root, skipped)
        if (
            skipped
            or git.unfinished(root)
            or stamps.keys() != known.keys()
            or any(dirty for _, _, dirty in known.values())
        ):
            return False
        touched = changes.changed({path: row[0] for path, row in known.items()}, stamps)
        return all(known[path][1] == _digest(path, disk.read_file(root, path)) for path in touched)
    except (sqlite3.Error, OSError):
        return False


def _connect(root: Path, file: Path) -> "Catalog":
    with suppress(OSError):
        if file.stat().st_mtime != _SEALED:
            file.unlink()
    for attempt in (str(file), str(file)) if disk.is_writable(root) else ():
        catalog = None
        try:
            catalog = Catalog(root, sqlite3.connect(attempt))
            catalog.sync()
            return catalog
        except sqlite3.Error:
            if catalog:
                catalog.close()
            file.unlink(missing_ok=True)
    catalog = Catalog(root, sqlite3.connect(":memory:"))
    catalog.sync()
    return catalog


@contextmanager
def open_catalog(root: Path) -> Iterator["Catalog"]:
    """The wiki as it is now. Hold its lock to open or settle it, unless it is read-only."""
    file = root / layout.CACHE / _NAME
    try:
        with closing(_connect(root, file)) as catalog:
            yield catalog
    except sqlite3.DatabaseError as error:
        file.unlink(missing_ok=True)
        raise WikicError(f"The cache {file} was damaged ({error}) and is deleted. Run the command again.") from None


class Catalog(DiskSnapshot):
    """A snapshot that keeps its postings between runs, and knows what changed since the last compile."""

    def __init__(self, root: Path, db: sqlite3.Connection) -> None:
        super().__init__(root)
        self._db = db
        self._hits: dict[tuple[str, str], list[Hit]] = {}
        self._asked: Counter[str] = Counter()
        self._keys: dict[str, set[int]] = {}
        self._dirty_digests: dict[str, str] = {}
        self._deferred: frozenset[str] = frozenset()

    def _seal(self) -> None:
        with suppress(OSError):
            os.utime(self.root / layout.CACHE / _NAME, (_SEALED, _SEALED))

    def defer(self, paths: frozenset[str]) -> None:
        """Leave some raw files and source records for a later compile. This one finds no work in them."""
        self._deferred = paths
        self.dirty -= paths

    def close(self) -> None:
        self._db.close()

    def sync(self) -> None:
        """Read again the files whose size or times changed."""
        from wikic.workspace.overlay import decode
        from wikic.workspace.postings import postings

        self._db.executescript(_TABLES)
        rows = self._db.execute("SELECT path, stamp, digest FROM files WHERE stamp != ?", (_GONE,)).fetchall()
        digests = {path: digest for path, _, digest in rows}
        with self._db:
            for path in sorted(changes.changed({path: stamp for path, stamp, _ in rows}, self.stamps)):
                if path not in self.stamps:
                    self._put(path, _GONE, "", [])
                    continue
                data = disk.read_file(self.root, path) if _matters(path) else None
                stamp, digest = self.stamps[path], _digest(path, data)
                if digest == digests.get(path):
                    self._db.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, path))
                else:
                    text = None if data is None or path.startswith(layout.RAW) else decode(data)
                    self._put(path, stamp, digest, postings(path, text))
        self._dirty_digests = dict(self._db.execute("SELECT path, digest FROM files WHERE dirty"))
        self.dirty = frozenset(self._dirty_digests)
        self._seal()

    def _put(self, path: str, stamp: str, digest: str, found: "list[Posting]", dirty: bool = True) -> None:
        known = self._db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        if known:
            self._db.execute("DELETE FROM postings WHERE file = ?", known)
            self._db.execute("DELETE FROM mentions WHERE rowid = ?", known)
        row = (known[0] if known else None, path, stamp, digest, dirty)
        file = self._db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", row).lastrowid
        rows = [(kind, _clean(key), file, _clean(value)) for kind, key, value in found]
        self._db.executemany("REPLACE INTO postings VALUES (?, ?, ?, ?)", [r for r in rows if r[0] != "text"])
        texts = [r[2:] for r in rows if r[0] == "text"]
        self._db.executemany("INSERT INTO mentions (rowid, tokens) VALUES (?, ?)", texts)

    def settle(self, workspace: "Workspace", written: Mapping[str, bytes | None], pending: Iterable[str]) -> None:
        """Take in a finished compile. What is `pending` or deferred stays dirty, and so does what changed meanwhile."""
        try:
            with self._db:
                seen = [(path, self._dirty_digests[path]) for path in self.dirty]
                self._db.executemany("UPDATE files SET dirty = 0 WHERE path = ? AND digest = ?", seen)
                for path, data in written.items():
                    stamp = _GONE if data is None else self._stamp_if_intact(path, data)
                    self._put(path, stamp, _digest(path, data), workspace.postings_of(path), dirty=False)
                self._db.executemany(
                    f"INSERT INTO files VALUES (NULL, ?, '{_GONE}', '', 1) ON CONFLICT DO UPDATE SET dirty = 1",
                    [(path,) for path in pending],
                )
                self._db.execute(f"DELETE FROM files WHERE stamp = '{_GONE}' AND NOT dirty")
            self._seal()
        except (sqlite3.Error, OSError):
            pass  # The next compile sees the files as changed, and finds nothing to do.

    def _stamp_if_intact(self, path: str, data: bytes) -> str:
        stamp = changes.stamp(self.root, path)
        return stamp if stamp and disk.read_file(self.root, path) == data else ""

    def read(self, path: str) -> bytes | None:
        if path.startswith((layout.RAW, layout.CLAIMS)):  # Nobody edits these, and they would fill the memory.
            return super().read(path)
        self._held[path] = super().read(path)
        return self._held[path]

    def forget(self, path: str) -> None:
        """Have a file read from the disk again."""
        self._held.pop(path, None)

    def lookup(self, kind: str, key: str) -> "list[Hit]":
        if kind == "current" and key in self._deferred:
            return []
        if (kind, key) not in self._hits:
            if self._is_surely_absent(kind, key):
                return []
            query = "SELECT path, value FROM postings JOIN files ON id = file WHERE kind = ? AND key = ?"
            self._hits[kind, key] = sorted(self._db.execute(query, (kind, _clean(key))))
        return self._hits[kind, key]

    def _is_surely_absent(self, kind: str, key: str) -> bool:
        """Most look-ups find nothing. After many of one kind, its keys are read at once."""
        self._asked[kind] += 1
        if self._asked[kind] == _MANY_LOOKUPS:
            rows = self._db.execute("SELECT DISTINCT key FROM postings WHERE kind = ?", (kind,))
            self._keys[kind] = {hash(known) for (known,) in rows}
        return kind in self._keys and hash(_clean(key)) not in self._keys[kind]

    def mentioning(self, tokens: list[str]) -> list[str]:
        query = "SELECT path FROM mentions JOIN files ON id = mentions.rowid WHERE mentions MATCH ?"
        wanted = " ".join(
            f'"{word}"' for token in tokens for word in token.split() if word.replace(".", "").strip("+#").isalnum()
        )
        return [path for (path,) in self._db.execute(query, (wanted,))] if wanted else []
