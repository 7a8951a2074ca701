"""The user's wiki and the read-only ones under it, searched as one."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from wikic.data import layout
from wikic.errors import UsageError, WikicError
from wikic.language.words import language_of
from wikic.llm.options import Progress
from wikic.search.index import SearchIndex
from wikic.storage import disk
from wikic.version import __version__

T = TypeVar("T")

_FORMAT = f"{__version__}-12"
_PATIENCE = 600


@dataclass(frozen=True)
class Layers:
    """Where to search. `embeddings` names the model for semantic search, which is off without one."""

    root: Path
    bases: Sequence[Path] = ()
    embeddings: str | None = None
    progress: Progress | None = None

    @cached_property
    def has_own(self) -> bool:
        """With a base wiki to search, the user's own need not exist yet."""
        try:
            disk.require_wiki(self.root)
        except UsageError:
            if not self.bases:
                raise
            return False
        return True

    @cached_property
    def roots(self) -> list[Path]:
        for base in self.bases:
            if not any(file.is_file() for file in (base, base / layout.SCHEMA, base / layout.INDEX)):
                raise UsageError(f"There is no wiki at {base}. --base and WIKI_BASE name a wiki or an AGENTS.md.")
        return list(dict.fromkeys([self.root, *self.bases] if self.has_own else self.bases))

    def cache(self, name: str) -> Path | None:
        """A file in the user's `.wikic/`, or None if that cannot be written."""
        if not (self.has_own and disk.is_writable(self.root)):
            return None
        if not (self.root / layout.CACHE / ".gitignore").exists():
            from wikic.storage import journal

            with journal.write_errors(self.root):
                journal.cache_folder(self.root)
        return self.root / layout.CACHE / name

    def index_file(self, root: Path) -> Path | None:
        """A base wiki is never written to, so its index is kept with the user's own."""
        return self.cache(f"search-{_FORMAT}{'' if root == self.root else '-' + layout.digest(str(root), 12)}.sqlite")


class Library:
    """The open indexes of all layers. Term frequencies are summed over them, so that their scores compare."""

    def __init__(self, layers: Layers, indexes: list[SearchIndex]) -> None:
        self.layers, self.indexes = layers, indexes
        self.size = sum(index.totals[0] for index in indexes)
        self.mean_length = max(1.0, sum(index.totals[1] for index in indexes) / max(1, self.size))
        self._counts: dict[str, int] = {}

    def count(self, phrase: str) -> int:
        if phrase not in self._counts:
            self._counts[phrase] = sum(index.count(phrase) for index in self.indexes)
        return self._counts[phrase]

    def has_word(self, term: str, word: str) -> bool:
        """Whether a term is ever written as this word, going by a few of its passages."""
        return any(word in passage.meaning.lower() for index in self.indexes for passage in index.sample(term))

    def languages(self) -> set[str]:
        """The codes of the languages that much of it is written in."""
        return {language_of(passage.text) for index in self.indexes for passage in index.spread(20) if passage.text}

    def starting(self, prefix: str) -> list[str]:
        return [term for index in self.indexes for term in index.starting(prefix)]


def _connect(stack: ExitStack, name: str) -> sqlite3.Connection:
    return stack.enter_context(closing(sqlite3.connect(name, timeout=_PATIENCE, isolation_level=None, uri=True)))


def _in_memory(stack: ExitStack, root: Path, layer: str | None, progress: Progress | None) -> SearchIndex:
    """Where nothing can be written, the wiki's own index serves as it is, or as the start of one in memory."""
    index = SearchIndex(root, _connect(stack, ":memory:"), layer)
    with suppress(sqlite3.Error):
        stored = SearchIndex(
            root, _connect(stack, f"{(root / layout.CACHE).as_uri()}/search-{_FORMAT}.sqlite?mode=ro"), layer
        )
        if stored.db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            if stored.is_current():
                return stored
            stored.db.backup(index.db)
    index.sync(progress)
    return index


def _open(stack: ExitStack, layers: Layers, root: Path, stored: bool) -> SearchIndex:
    layer = None if root == layers.root else str(root)
    file = layers.index_file(root) if stored else None
    if file is None:
        return _in_memory(stack, root, layer, layers.progress)
    index = SearchIndex(root, _connect(stack, file.as_uri()), layer)
    if not index.is_current():
        index.sync(layers.progress)
    return index


def consult(layers: Layers, work: Callable[[Library], T]) -> T:
    """Call `work` on up-to-date indexes, inside one read transaction. A damaged index is rebuilt."""
    problem: Exception | None = None
    for stored in (True, True, False):
        try:
            with ExitStack() as stack:
                indexes = [_open(stack, layers, root, stored) for root in layers.roots]
                for index in indexes:
                    index.db.execute("BEGIN")
                return work(Library(layers, indexes))
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            problem = error
            for file in filter(None, map(layers.index_file, layers.roots)):
                with suppress(OSError):
                    file.unlink()
    raise WikicError(f"The search index cannot be built ({problem}). It needs a Python whose SQLite has FTS5.")
