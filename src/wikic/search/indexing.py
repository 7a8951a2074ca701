"""Bringing the search index up to date with the files that changed."""

import json
import sqlite3
from contextlib import suppress
from itertools import islice
from pathlib import Path

from wikic.data import layout
from wikic.data.records import Source
from wikic.language.names import has_cjk, split_qualifier
from wikic.language.periods import date_terms
from wikic.language.tokens import name_key, tokens
from wikic.language.words import likelier_than_english
from wikic.llm.options import Progress
from wikic.markdown.links import link_key
from wikic.search.parsing import parse_file
from wikic.search.statements import ParsedFile, Section, meaning
from wikic.storage import changes
from wikic.storage.changes import Folder
from wikic.storage.snapshot import UnlistedSnapshot
from wikic.workspace.finder import title_keys
from wikic.workspace.overlay import decode

_TABLES = """
    CREATE TABLE IF NOT EXISTS stamps (folder TEXT, path TEXT, stamp TEXT, PRIMARY KEY (folder, path)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS versions (source TEXT, raw TEXT, live INT, PRIMARY KEY (source, raw)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS versions_by_raw ON versions (raw);
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, key TEXT, kind TEXT, title TEXT,
        type TEXT, category TEXT, tags TEXT, status TEXT, origin TEXT, date TEXT, expires TEXT, retired INT);
    CREATE INDEX IF NOT EXISTS files_by_key ON files (key);
    CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, file INT, length INT, digest TEXT);
    CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
    CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, section TEXT, statements TEXT);
    CREATE TABLE IF NOT EXISTS totals (passages INT, length REAL);
    CREATE TABLE IF NOT EXISTS names (head TEXT, name TEXT, file INT, PRIMARY KEY (file, name)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS names_by_head ON names (head);
    CREATE TABLE IF NOT EXISTS titles (file INT, key TEXT, PRIMARY KEY (file, key)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS titles_by_key ON titles (key);
    CREATE TABLE IF NOT EXISTS links (file INT, key TEXT, PRIMARY KEY (file, key)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS links_by_key ON links (key);
    CREATE TABLE IF NOT EXISTS cites (file INT, passage INT, raw TEXT, PRIMARY KEY (file, passage, raw)) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS cites_by_raw ON cites (raw);
    CREATE TABLE IF NOT EXISTS overruled (file INT, raw TEXT, first INT, last INT, quote TEXT, sentence TEXT);
    CREATE INDEX IF NOT EXISTS overruled_by_file ON overruled (file);
    CREATE INDEX IF NOT EXISTS overruled_by_raw ON overruled (raw);
    CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(title, about, body, tokenize="ascii tokenchars '+#.'");
    CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(terms, row)
"""


def _restamp(db: sqlite3.Connection, folder: Folder) -> set[str]:
    """Store a folder's stamps. Returns the files that changed, appeared or vanished."""
    old = dict(db.execute("SELECT path, stamp FROM stamps WHERE folder = ?", (folder.path,)))
    new = folder.file_stamps()
    changed = changes.changed(old, new)
    db.executemany("DELETE FROM stamps WHERE folder = ? AND path = ?", [(folder.path, p) for p in changed - new.keys()])
    db.executemany("REPLACE INTO stamps VALUES (?, ?, ?)", [(folder.path, p, new[p]) for p in changed & new.keys()])
    db.execute("DELETE FROM folders WHERE path = ?", (folder.path,))
    if folder.files is not None:
        db.execute("INSERT INTO folders VALUES (?, ?)", (folder.path, folder.stamp))
    return changed


def _take_source(db: sqlite3.Connection, root: Path, path: str) -> set[str]:
    """Note which of a source's versions is live. Returns every raw file for which that may have changed."""
    raws = {raw for (raw,) in db.execute("SELECT raw FROM versions WHERE source = ?", (path,))}
    db.execute("DELETE FROM versions WHERE source = ?", (path,))
    with suppress(ValueError):
        source = Source.load(decode(UnlistedSnapshot(root).read(path) or b""))
        for raw in {source.current, *(version.raw for version in source.versions)}:
            db.execute(
                "INSERT INTO versions VALUES (?, ?, ?)", (path, raw, raw == source.current and not source.removed)
            )
            raws.add(raw)
    return raws


def _dependants(db: sqlite3.Connection, path: str) -> list[str]:
    """The files to read again when this one changes."""
    if not path.startswith(layout.RECORDS):
        return [path]
    page = layout.page_of_record(path)
    parts = page.removesuffix(".md") + "--"
    query = "SELECT path FROM files WHERE path = ? OR path BETWEEN ? AND ?"
    return [known for (known,) in db.execute(query, (page, parts, parts + "a"))]


def _forget(db: sqlite3.Connection, path: str) -> None:
    for file in db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
        passages = db.execute("SELECT id FROM passages WHERE file = ?", file).fetchall()
        db.executemany("DELETE FROM terms WHERE rowid = ?", passages)
        db.executemany("DELETE FROM contents WHERE id = ?", passages)
        for table in ("passages", "names", "titles", "links", "cites", "overruled"):
            db.execute(f"DELETE FROM {table} WHERE file = ?", file)
        db.execute("DELETE FROM files WHERE id = ?", file)


def _add_passage(
    db: sqlite3.Connection,
    file: int,
    parsed: ParsedFile,
    title: str,
    about: str,
    section: Section,
    languages: list[str],
) -> None:
    texts = dict.fromkeys(text for s in section.statements for text in (s.header, s.text, s.keywords) if text)
    body = tokens("\n".join(texts), languages)
    heading = "".join(section.headings[-1:])
    digest = layout.digest(meaning(parsed.title, heading, section.statements), 16)
    passage = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", (file, len(body), digest)).lastrowid
    statements = json.dumps(section.statements, ensure_ascii=False, separators=(",", ":"))
    db.execute("INSERT INTO contents VALUES (?, ?, ?)", (passage, "\n".join(section.headings), statements))
    dated = [*date_terms(parsed.date[:10]), parsed.date[:4]] if parsed.date[:4].isdecimal() else []
    row = (passage, title, " ".join(tokens("\n".join([about, *section.headings]), languages) + dated), " ".join(body))
    db.execute("INSERT INTO terms (rowid, title, about, body) VALUES (?, ?, ?, ?)", row)
    cited = {place.raw for statement in section.statements for place in statement.places}
    db.executemany("INSERT INTO cites VALUES (?, ?, ?)", [(file, passage, raw) for raw in cited])


def _add(db: sqlite3.Connection, path: str, parsed: ParsedFile) -> None:
    tags = "".join(f"\n{tag.casefold()}" for tag in parsed.tags) + "\n"
    row = (path, link_key(path), parsed.kind, parsed.title, parsed.type.casefold(), parsed.category.casefold(), tags)
    more = (parsed.status.casefold(), parsed.origin, parsed.date, parsed.expires, path.startswith(layout.ARCHIVE))
    file = db.execute(f"INSERT INTO files VALUES (NULL{', ?' * 12})", row + more).lastrowid or 0
    opening = islice((statement.text for section in parsed.sections for statement in section.statements), 40)
    languages = likelier_than_english(" ".join(text for text in opening if not has_cjk(text)))
    title = " ".join(dict.fromkeys(tokens("\n".join([parsed.title, *parsed.aliases]), languages)))
    for at, section in enumerate(parsed.sections):
        about = "" if at else "\n".join([parsed.summary, parsed.author, parsed.category, *parsed.tags])
        _add_passage(db, file, parsed, title, about, section, languages)
    names = (parsed.title, split_qualifier(parsed.title)[0], parsed.title.partition(", ")[0], *parsed.aliases)
    keys = [(" ".join(key[:2]), " ".join(key), file) for key in map(name_key, names) if key]
    db.executemany("REPLACE INTO names VALUES (?, ?, ?)", keys)
    titles = title_keys(path, parsed.title, parsed.aliases)
    db.executemany("INSERT INTO titles VALUES (?, ?)", [(file, key) for key in titles])
    db.executemany("REPLACE INTO links VALUES (?, ?)", [(file, key) for key in parsed.links])
    db.executemany("INSERT INTO overruled VALUES (?, ?, ?, ?, ?, ?)", [(file, *one) for one in parsed.overruled])


def update(db: sqlite3.Connection, root: Path, folders: list[Folder], progress: Progress | None) -> None:
    """Take in the folders that changed. The caller holds a transaction."""
    for statement in _TABLES.split(";"):
        db.execute(statement)
    changed = {path for folder in folders for path in _restamp(db, folder)}
    sources = {path for path in changed if path.startswith(layout.SOURCES)}
    raws = {raw for path in sources for raw in _take_source(db, root, path)}
    stale = sorted({dependant for path in changed - sources for dependant in _dependants(db, path)})
    for done, path in enumerate(stale):
        if progress and len(stale) > 200 and done % 50 == 0:
            progress("Indexing", done, len(stale))
        _forget(db, path)
        if parsed := parse_file(root, path):
            _add(db, path, parsed)
    db.executemany(
        "UPDATE files SET retired = (SELECT NOT coalesce(max(live), 1) FROM versions WHERE raw = path) WHERE path = ?",
        [(raw,) for raw in raws.union(filter(layout.is_raw, stale))],
    )
    db.execute("DELETE FROM totals")
    db.execute("INSERT INTO totals SELECT count(*), total(length) FROM passages")
