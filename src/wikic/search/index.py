"""One wiki's search index in SQLite, and the look-ups that it answers. It is a cache, and safe to delete."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikic.language.tokens import tokens
from wikic.llm.options import Progress
from wikic.search.statements import Overruled, Place, Statement, meaning
from wikic.storage.changes import changed_folders

if TYPE_CHECKING:
    from wikic.workspace.overlay import Workspace

ARCHIVED = "archived"

_FILE = "f.id, f.path, f.key, f.kind, f.title, f.type, f.category, f.tags, f.status, f.origin, f.date, f.retired"


@dataclass(frozen=True)
class Filter:
    """Which files count. Memory that expired before `today` never does. `status` is in lower case.

    Derived pages count only where their `type` or their kind is asked for.
    """

    today: str
    kinds: tuple[str, ...] = ("page", "raw", "memory", "answer")
    type: str | None = None
    tags: tuple[str, ...] = ()
    status: str | None = None
    archived: bool = False

    @cached_property
    def sql(self) -> tuple[str, list[str]]:
        """A condition on the table `f`, and its parameters."""
        kinds = (*self.kinds, "derived") if self.type and "page" in self.kinds else self.kinds
        tests = [
            (f"f.kind IN ({_marks(kinds)})", kinds),
            ("(f.expires = '' OR f.expires >= ?)", [self.today]),
        ]
        tests += [("? IN (f.type, f.category)", [self.type.casefold()])] if self.type else []
        # A saved answer's status is known only once its evidence is looked at.
        status = f"(f.kind = 'answer' OR ? IN (f.status, CASE WHEN f.retired THEN '{ARCHIVED}' END))"
        tests += [(status, [self.status])] if self.status else []
        tests += [("instr(f.tags, ?)", [f"\n{tag.casefold().lstrip('#')}\n"]) for tag in self.tags]
        tests += [] if self.archived or self.status == ARCHIVED else [("NOT f.retired", [])]
        values = [value.encode(errors="replace").decode() for _, given in tests for value in given]
        return " AND ".join(test for test, _ in tests), values


@dataclass(frozen=True)
class File:
    index: "SearchIndex"
    id: int
    path: str
    key: str
    kind: str
    title: str
    type: str
    category: str
    tags: str
    status: str
    origin: str
    date: str
    retired: bool

    def __hash__(self) -> int:
        return self.id

    def origin_of(self, statements: Iterable[Statement]) -> str | None:
        """The URL of a raw file, or of the first web source that some of a page's statements rest on."""
        raws = dict.fromkeys(place.raw for statement in statements for place in statement.places)
        return self.origin or next((raw.origin for raw in map(self.index.file, raws) if raw and raw.origin), None)


@dataclass(eq=False)
class Passage:
    """A section of a file, or part of a long one. `title`, `about` and `body` are terms joined by spaces."""

    file: File
    id: int
    length: int
    title: str
    about: str
    body: str
    headings: str
    stored: str = field(repr=False)

    @property
    def section(self) -> str:
        """The last of its `headings`, which stand a line each."""
        return self.headings.rpartition("\n")[2]

    @cached_property
    def statements(self) -> list[Statement]:
        rows = (Statement(*row) for row in json.loads(self.stored))
        return [row._replace(places=tuple(Place(*place) for place in row.places)) for row in rows]

    @cached_property
    def text(self) -> str:
        return " ".join(statement.text for statement in self.statements)

    @property
    def meaning(self) -> str:
        return meaning(self.file.title, self.section, self.statements)

    @cached_property
    def counts(self) -> tuple[set[str], set[str], Counter[str]]:
        return set(self.title.split()), set(self.about.split()), Counter(self.body.split())

    @cached_property
    def headed(self) -> set[str]:
        """The terms of its title, aliases, heading and date."""
        dated = (term for term in self.counts[1] if term.startswith(("month.", "day.")) or term == self.file.date[:4])
        return self.counts[0].union(tokens(self.section), dated)

    @cached_property
    def padded(self) -> str:
        """Every term, in a form in which to look for a phrase."""
        return f" {self.title} | {self.about} | {self.body} "


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def any_of(phrases: Iterable[str]) -> str:
    """An FTS5 expression. Terms hold no quotes, so nothing in them is read as syntax."""
    return "(" + " OR ".join(f'"{phrase}"' for phrase in phrases) + ")"


class SearchIndex:
    """`layer` is None for the user's own wiki."""

    def __init__(self, root: Path, db: sqlite3.Connection, layer: str | None) -> None:
        self.root, self.db, self.layer = root, db, layer
        self._passages: dict[int, Passage] = {}
        self._citing: dict[str, list[Passage]] = {}

    @cached_property
    def workspace(self) -> "Workspace":
        """The files themselves, for exact quotes."""
        from wikic.storage.snapshot import UnlistedSnapshot
        from wikic.workspace.overlay import Workspace

        return Workspace(UnlistedSnapshot(self.root))

    def _folder_stamps(self) -> dict[str, str]:
        made = self.db.execute("SELECT 1 FROM sqlite_master WHERE name = 'folders'").fetchone()
        return dict(self.db.execute("SELECT path, mark FROM folders")) if made else {"": "new"}

    def is_current(self) -> bool:
        return not changed_folders(self.root, self._folder_stamps())

    def sync(self, progress: Progress | None) -> None:
        """Read again what changed. Of several processes, one does the work while the others wait."""
        from wikic.search.indexing import update

        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            known = self._folder_stamps()
            self.db.execute("CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, mark TEXT)")
            update(self.db, self.root, changed_folders(self.root, known), progress)

    @cached_property
    def totals(self) -> tuple[int, float]:
        """The number of passages, and of terms in them."""
        passages, length = self.db.execute("SELECT * FROM totals").fetchone() or (0, 0)
        return passages, length

    def count(self, phrase: str) -> int:
        """The passages that have a term, or several in a row."""
        return int(self.db.execute("SELECT count(*) FROM terms WHERE terms MATCH ?", (f'"{phrase}"',)).fetchone()[0])

    def starting(self, prefix: str) -> list[str]:
        query = "SELECT term FROM vocabulary WHERE term > ? AND term < ? LIMIT 20"
        return [term for (term,) in self.db.execute(query, (prefix, prefix + "~"))]

    def passages(self, ids: Sequence[int]) -> list[Passage]:
        missing = [one for one in ids if one not in self._passages]
        query = f"""SELECT {_FILE}, p.id, p.length, t.title, t.about, t.body, c.section, c.statements
            FROM passages p CROSS JOIN files f ON f.id = p.file CROSS JOIN terms t ON t.rowid = p.id
            CROSS JOIN contents c ON c.id = p.id WHERE p.id IN ({_marks(missing)})"""
        for row in self.db.execute(query, missing) if missing else ():
            self._passages[row[12]] = Passage(File(self, *row[:12]), *row[12:])
        return [self._passages[one] for one in ids if one in self._passages]

    def sample(self, term: str) -> list[Passage]:
        return self.passages(self._ids("SELECT rowid FROM terms WHERE terms MATCH ? LIMIT 30", [f'"{term}"']))

    def spread(self, count: int) -> list[Passage]:
        """About `count` passages, evenly spaced through the index."""
        return self.passages(
            self._ids("SELECT id FROM passages WHERE id % ? = 0 LIMIT ?", [self.totals[0] // count or 1, 2 * count])
        )

    def _ids(self, query: str, values: Sequence[Any]) -> list[int]:
        return [row[0] for row in self.db.execute(query, values)]

    def matching(self, expression: str, only: Filter, limit: int, per_file: int = 0) -> list[Passage]:
        """The best passages by FTS5's own score. With `per_file`, `limit` counts files, so none crowds others out."""
        where, values = only.sql
        query = f"""SELECT p.id, p.file FROM terms CROSS JOIN passages p ON p.id = terms.rowid
            CROSS JOIN files f ON f.id = p.file WHERE terms MATCH ? AND {where}
            ORDER BY bm25(terms, 3, 1.5, 1), f.path"""
        ids: list[int] = []
        taken: Counter[int] = Counter()
        for passage, file in self.db.execute(query, [expression, *values]):
            taken[file] += 1
            quota = per_file if len(ids) < 2 * limit else 1
            if not per_file or taken[file] <= quota:
                ids.append(passage)
            if len(taken if per_file else ids) >= limit:
                break
        return self.passages(ids)

    def digests(self, only: Filter) -> list[tuple[int, str]]:
        """Each passage's id, and the hash of its `meaning`."""
        where, values = only.sql
        query = f"SELECT p.id, p.digest FROM passages p JOIN files f ON f.id = p.file WHERE {where} ORDER BY p.id"
        return self.db.execute(query, values).fetchall()

    def passages_of(self, file: File, limit: int = 2000) -> list[Passage]:
        return self.passages(self._ids("SELECT id FROM passages WHERE file = ? ORDER BY id LIMIT ?", [file.id, limit]))

    def around(self, passage: Passage, reach: int) -> list[Passage]:
        """A passage with up to `reach` of its file's on either side."""
        query = "SELECT id FROM passages WHERE file = ? AND id BETWEEN ? AND ? ORDER BY id"
        return self.passages(self._ids(query, [passage.file.id, passage.id - reach, passage.id + reach]))

    def matching_in(self, file: File, expression: str, limit: int) -> list[Passage]:
        """The best passages of one file. They have consecutive ids, so a range selects them."""
        span = self.db.execute("SELECT min(id), max(id) FROM passages WHERE file = ?", (file.id,)).fetchone()
        if span[1] - span[0] < limit:
            return self.passages(range(span[0], span[1] + 1))
        query = "SELECT rowid FROM terms WHERE terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rank LIMIT ?"
        return self.passages(self._ids(query, [expression, *span, limit]) or [span[0]])

    def files(self, condition: str, values: Sequence[Any], only: Filter, limit: int = 200) -> list[File]:
        where, more = only.sql
        query = f"SELECT {_FILE} FROM files f WHERE {condition} AND {where} ORDER BY +f.path LIMIT {limit}"
        return [File(self, *row) for row in self.db.execute(query, [*values, *more])]

    def file(self, path: str) -> File | None:
        row = self.db.execute(f"SELECT {_FILE} FROM files f WHERE path = ?", (path,)).fetchone()
        return File(self, *row) if row else None

    def named(self, key: list[str], only: Filter) -> list[tuple[str, File]]:
        """The files whose title or alias occurs in a text, which is given as its `name_key`."""
        heads = list({*key, *(" ".join(key[at : at + 2]) for at in range(len(key)))})[:5000]
        text = f" {' '.join(key)} "
        where, values = only.sql
        query = f"""SELECT n.name, {_FILE} FROM names n CROSS JOIN files f ON f.id = n.file
            WHERE n.head IN ({_marks(heads)}) AND instr(?, ' ' || n.name || ' ') AND {where} ORDER BY f.path"""
        return [(row[0], File(self, *row[1:])) for row in self.db.execute(query, [*heads, text, *values])]

    def linked(self, file: File, only: Filter, limit: int = 200) -> list[File]:
        """The files that one links to."""
        return self.files("f.key IN (SELECT key FROM links WHERE file = ?)", [file.id], only, limit)

    def linking(self, file: File, only: Filter) -> list[File]:
        return self.files("f.id IN (SELECT file FROM links WHERE key = ?)", [file.key], only)

    def cited_with(self, raw: File, only: Filter) -> list[File]:
        """The other raw files of the pages that rest on this one."""
        together = """SELECT b.raw FROM cites a JOIN cites b ON a.file = b.file JOIN files p ON p.id = a.file
            WHERE a.raw = ? AND b.raw != a.raw AND p.kind = 'page'"""
        return self.files(f"f.path IN ({together})", [raw.path], only)

    def citing(self, raw: str) -> list[Passage]:
        """The passages of pages that rest on a raw file."""
        if raw not in self._citing:
            query = """SELECT passage FROM cites JOIN files ON id = file
                WHERE raw = ? AND kind = 'page' AND NOT retired ORDER BY path LIMIT 500"""
            self._citing[raw] = self.passages(self._ids(query, [raw]))
        return self._citing[raw]

    def overruled(self, raw: str) -> list[tuple[File, Overruled]]:
        query = f"""SELECT {_FILE}, o.raw, o.first, o.last, o.quote, o.sentence FROM overruled o
            JOIN files f ON f.id = o.file WHERE o.raw = ? ORDER BY f.path"""
        return [(File(self, *row[:12]), Overruled(*row[12:])) for row in self.db.execute(query, (raw,))]
