"""Reading each file's facts, with a cache that holds until it changes. Raw files are hashed every time."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wikic.data import layout
from wikic.data.passages import Extraction
from wikic.data.records import Record, Source, Version
from wikic.errors import WikicError
from wikic.lint.facts import PageFacts, RawFacts, Ref, page_facts, page_refs, raw_facts
from wikic.lint.markdown_file import MarkdownFile
from wikic.lint.rule import Check, Rule
from wikic.lint.settings import Settings
from wikic.storage import cores, disk, journal
from wikic.storage.snapshot import DiskSnapshot
from wikic.version import __version__
from wikic.workspace.overlay import decode
from wikic.workspace.postings import Parsed, parse_meta

_CACHE = "lint.json"
_CACHE_FORMAT = 4
_ANSWERS = "/answers"  # A key of the cache that cannot be a path.
_REFS = "//refs"  # Appended to a page's path, the key of its links.
_WORTH_CACHING = 500  # A smaller wiki is quick to read, so its folder is left exactly as it was.
_PAGES_A_WORKER = 2000
_WORTH_SAVING = 50  # Reading fewer files again is quicker than writing the cache.


class Reader:
    """Reads a wiki's files, with changes laid over them. `unreadable` says what is wrong with any that is."""

    def __init__(self, root: Path, changes: Mapping[str, bytes | None] | None = None) -> None:
        self.root, self._changes, self._snapshot = root, changes or {}, DiskSnapshot(root)
        self.unreadable: dict[str, str] = {}
        self.stamps, self.skipped = self._snapshot.stamps, self._snapshot.skipped
        if changes:
            stamps = self.stamps | dict.fromkeys(changes, "")
            self.stamps = {path: stamp for path, stamp in stamps.items() if changes.get(path, b"") is not None}

    def data(self, path: str) -> bytes:
        try:
            return (self._changes[path] if path in self._changes else self._snapshot.read(path)) or b""
        except WikicError as error:
            self.unreadable[path] = str(error)
            return b""

    def text(self, path: str) -> str:
        """A file's text, as well as it can be read. One that the compiler would misread is noted as unreadable."""
        data = self.data(path)
        if b"\r" in data and b"\n" not in data:
            self.unreadable[path] = "Its lines end in CR alone. Save it again with LF or CRLF."
            data = data.replace(b"\r", b"\n")
        try:
            return data.decode()
        except UnicodeDecodeError:
            self.unreadable[path] = "It is not UTF-8 text. Save it again as UTF-8."
            return "" if b"\0" in data else decode(data)  # No rule could make sense of binary data.

    def meta(self, path: str) -> Parsed | None:
        try:
            return parse_meta(path, self.text(path)) if path in self.stamps else None
        except ValueError as error:
            self.unreadable[path] = f"It is damaged ({error}). Restore it from git, or delete it and compile."
            return None


class Scanner:
    """Gives the facts of each file. Those that it knows already, from the cache or an earlier scan, are reused."""

    def __init__(self, root: Path, settings: Settings, rules: Collection[Rule], cache: bool) -> None:
        self._root, self._settings, self._cache = root, settings, cache
        self._text_rules = [(rule.name, rule.check) for rule in rules if rule.scope == "text"]
        self._page_rules = [(rule.name, rule.check) for rule in rules if rule.scope in ("page", "text")]
        self._page_rules += [(rule.name, rule.on_page) for rule in rules if rule.on_page]
        self._version = [__version__, _CACHE_FORMAT, layout.digest(repr(settings.text))]
        self._known: dict[str, Any] = self._load() if cache else {}
        self._read = 0

    def _load(self) -> dict[str, Any]:
        try:
            digest, _, data = (disk.read_file(self._root, f"{layout.CACHE}/{_CACHE}") or b"").partition(b"\n")
            version, known = json.loads(data) if digest.decode() == layout.digest(data) else (None, {})
        except (ValueError, WikicError):
            return {}
        return dict(known) if version == self._version else {}

    def save(self, files: Reader) -> None:
        if self._cache and self._read >= _WORTH_SAVING and len(files.stamps) >= _WORTH_CACHING:
            known = {k: v for k, v in self._known.items() if k.removesuffix(_REFS) in files.stamps or k == _ANSWERS}
            data = json.dumps([self._version, known], separators=(",", ":"), check_circular=False).encode()
            with suppress(OSError):  # A read-only wiki is linted all the same.
                journal.write_atomically(
                    journal.cache_folder(self._root) / _CACHE, f"{layout.digest(data)}\n".encode() + data
                )
            self._read = 0

    def answer(self, stamp: str, question: str, find: Callable[[], Any]) -> Any:
        """Cache the result of `find`, which must be plain data, until `stamp` changes."""
        if self._known.get(_ANSWERS, [""])[0] != stamp:
            self._known[_ANSWERS] = [stamp, {}]
        answers = self._known[_ANSWERS][1]
        if question not in answers:
            answers[question] = find()
            self._read = max(self._read, _WORTH_SAVING)
        return answers[question]

    def _recall(self, path: str, stamp: str) -> Any:
        entry = self._known.get(path)
        return entry[1] if entry and stamp and entry[0] == stamp else None

    def _keep(self, files: Reader, stamp: str, facts: Any, *paths: str) -> Any:
        """Facts that rest on an unreadable file are not kept, so that it is reported every time."""
        if stamp and not (files.unreadable and files.unreadable.keys() & paths):
            self._known[paths[0]] = [stamp, facts]
            self._read += 1
        return facts

    @staticmethod
    def _both(stamp: str, other: str | None) -> str:
        return stamp if other is None else stamp and other and f"{stamp} {other}"

    @staticmethod
    def _problems(file: MarkdownFile, rules: list[tuple[str, Check]]) -> list[Any]:
        return [(name, *problem[1:]) for name, check in rules for problem in check(file)]

    def _record(self, files: Reader, path: str) -> tuple[str, str]:
        """Where a page's record would be, and a stamp of the two."""
        meta = layout.record_path(path)
        if "--" in path and meta not in files.stamps:
            meta = layout.record_path(layout.whole_page(path))
        return meta, self._both(files.stamps[path], files.stamps.get(meta))

    def _open(self, files: Reader, path: str, meta: str) -> MarkdownFile:
        record = files.meta(meta)
        return MarkdownFile(path, files.text(path), self._settings, record if isinstance(record, Record) else None)

    def pages(self, files: Reader, paths: list[str], are_pages: bool) -> dict[str, PageFacts]:
        """The facts of Markdown files. If they are no pages, only the rules of the scope "text" are run."""
        facts, unknown = {}, []
        for path in paths:
            meta, stamp = self._record(files, path)
            stamp = stamp if are_pages or not stamp else f"{stamp} text"
            facts[path] = self._recall(path, stamp)
            if facts[path] is None:
                unknown.append((path, meta, stamp))

        def read(part: Sequence[tuple[str, str, str]]) -> tuple[list[tuple[Any, ...]], dict[str, str]]:
            return [tuple(self._page(files, path, meta, are_pages)) for path, meta, _ in part], files.unreadable

        fresh = []
        for found, unreadable in cores.in_parts(read, unknown, _PAGES_A_WORKER):
            fresh += found
            files.unreadable |= unreadable
        for (path, meta, stamp), one in zip(unknown, fresh, strict=True):
            facts[path] = self._keep(files, stamp, one, path, meta)
        return {path: PageFacts._make(one) for path, one in facts.items()}

    def _page(self, files: Reader, path: str, meta: str, is_page: bool) -> PageFacts:
        file = self._open(files, path, meta)
        rules = self._page_rules if is_page and (file.text or path not in files.unreadable) else self._text_rules
        return page_facts(file, self._problems(file, rules))

    def refs(self, files: Reader, path: str) -> list[Ref]:
        """Every link of a page in full. Few pages need that, so it is read only when asked for."""
        meta, stamp = self._record(files, path)
        refs: list[Ref] | None = self._recall(path + _REFS, stamp)
        if refs is None:
            refs = page_refs(self._open(files, path, meta))
            self._keep(files, stamp, refs, path + _REFS, path, meta)
        return refs

    def raw(self, files: Reader, path: str) -> RawFacts:
        data, meta = files.data(path), layout.claims_path(path)
        stamp = self._both(layout.digest(data, 32), files.stamps.get(meta))
        facts = self._recall(path, stamp)
        if facts is None:
            file, claims = MarkdownFile(path, decode(data), self._settings), files.meta(meta)
            facts = raw_facts(
                file, claims if isinstance(claims, Extraction) else None, self._problems(file, self._text_rules)
            )
            self._keep(files, stamp, facts, path, meta)
        return RawFacts._make(facts)

    def source(self, files: Reader, path: str) -> Source | None:
        facts = self._recall(path, files.stamps[path])
        if facts is None:
            source = files.meta(path)
            if not isinstance(source, Source):
                return None
            versions = [(version.raw, version.sha256) for version in source.versions]
            facts = [source.id, source.label, source.current, source.removed, source.fetched, versions]
            self._keep(files, files.stamps[path], facts, path)
        identity, label, current, removed, fetched, versions = facts
        return Source(identity, label, current, removed, fetched, versions=tuple(Version(*v) for v in versions))
