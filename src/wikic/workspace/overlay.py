"""An immutable view of a wiki, and the changes that stages make to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, TypeVar

from wikic.data import layout, machine_read
from wikic.data.passages import Extraction
from wikic.data.records import Decision, Record, Source
from wikic.data.schema import Schema, parse_schema
from wikic.errors import WikicError
from wikic.markdown.links import Link, choose, link_key
from wikic.workspace.postings import Parsed, Posting, parse_meta, postings

Content = str | bytes | Parsed | None
"""A file's new contents. None deletes it."""
Changes = dict[str, Content]
Hit = tuple[str, str]
"""The path of a file that has a posting, and the posting's value."""
T = TypeVar("T", Source, Extraction, Record, Decision)


def decode(data: bytes) -> str:
    """Text from which `encode` gives the same bytes back, valid UTF-8 or not."""
    return data.decode("utf-8", "surrogateescape")


def encode(content: Content) -> bytes | None:
    if content is None or isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else content.dump()).encode("utf-8", "surrogateescape")


@dataclass(frozen=True)
class Diagnostic:
    """Something to tell the user. A failure leaves `path` for the next compile, and makes the exit code 1."""

    path: str
    message: str
    failure: bool = False


class Snapshot(Protocol):
    """The stored wiki. A file reads the same every time that it is asked for."""

    @property
    def dirty(self) -> frozenset[str]:
        """The paths that changed, appeared or vanished since the last finished compile."""

    @property
    def skipped(self) -> list[str]:
        """The paths that are on the disk and are not read, such as a sync tool's conflicted copies."""

    def read(self, path: str) -> bytes | None: ...

    def paths(self, prefix: str) -> list[str]: ...

    def lookup(self, kind: str, key: str) -> list[Hit]: ...

    def mentioning(self, tokens: list[str]) -> list[str]:
        """The records whose sentences have all these tokens."""


@dataclass
class _Memo:
    """Results that every view derived from one snapshot can share."""

    parsed: dict[str, Parsed | None] = field(default_factory=dict)
    postings: dict[str, tuple[Content, list[Posting]]] = field(default_factory=dict)
    scans: dict[str, list[machine_read.MachineRead]] = field(default_factory=dict)


class Workspace:
    """A snapshot with changes laid over it. It reads lazily and never writes."""

    def __init__(self, snapshot: Snapshot, changes: Mapping[str, Content] | None = None) -> None:
        self._snapshot = snapshot
        self._memo = _Memo()
        self.changes: Mapping[str, Content] = changes or {}

    def apply(self, changes: Mapping[str, Content]) -> "Workspace":
        """A new view with further changes."""
        return self._derive({**self.changes, **changes}) if changes else self

    @cached_property
    def stored(self) -> "Workspace":
        """The view without any changes."""
        return self._derive({})

    def _derive(self, changes: Mapping[str, Content]) -> "Workspace":
        derived = Workspace(self._snapshot, changes)
        derived._memo = self._memo
        if "schema" in self.__dict__ and changes.get(layout.SCHEMA) is self.changes.get(layout.SCHEMA):
            derived.__dict__["schema"] = self.schema
        return derived

    @cached_property
    def dirty(self) -> frozenset[str]:
        """Every path that may have changed since the last finished compile."""
        return self._snapshot.dirty.union(self.changes)

    @property
    def skipped(self) -> list[str]:
        return self._snapshot.skipped

    def dirty_in(self, prefix: str) -> list[str]:
        return sorted(path for path in self.dirty if path.startswith(prefix))

    @cached_property
    def schema(self) -> Schema:
        return parse_schema(self.read(layout.SCHEMA) or "")

    def read_bytes(self, path: str) -> bytes | None:
        return encode(self.changes[path]) if path in self.changes else self._snapshot.read(path)

    def read(self, path: str) -> str | None:
        content = self.changes.get(path)
        if isinstance(content, str):
            return content
        data = self.read_bytes(path)
        return None if data is None else decode(data)

    def picture_at(self, raw: str, lines: tuple[int, int]) -> str | None:
        """The picture that a machine read these lines of a raw file from, if one did."""
        if raw not in self._memo.scans:
            self._memo.scans[raw] = machine_read.parts(self.read(raw) or "")
        return machine_read.picture_at(self._memo.scans[raw], lines) or None

    def exists(self, path: str) -> bool:
        if path in self.changes:
            return self.changes[path] is not None
        if path.startswith(layout.META):
            return self._snapshot.read(path) is not None
        return (path, "") in self._snapshot.lookup("file", link_key(path))

    def paths(self, prefix: str = "") -> list[str]:
        kept = [path for path in self._snapshot.paths(prefix) if path not in self.changes]
        return sorted(kept + [p for p, content in self.changes.items() if content is not None and p.startswith(prefix)])

    def pages(self) -> list[str]:
        return [path for path in self.paths() if layout.is_page(path)]

    def postings_of(self, path: str) -> list[Posting]:
        """The postings of a changed file."""
        content = self.changes[path]
        known = self._memo.postings.get(path)
        if known is None or known[0] is not content:
            if content is None:
                found = []
            elif isinstance(content, str | bytes):
                found = postings(path, None if path.startswith(layout.RAW) else self.read(path))
            else:
                found = postings(path, "", content)
            known = self._memo.postings[path] = (content, found)
        return known[1]

    @cached_property
    def _changed_postings(self) -> dict[tuple[str, str], list[Hit]]:
        table: dict[tuple[str, str], list[Hit]] = {}
        for path in sorted(self.changes):
            for kind, key, value in self.postings_of(path):
                table.setdefault((kind, key), []).append((path, value))
        return table

    def lookup(self, kind: str, key: str = "") -> list[Hit]:
        """The files that have a posting, in order. `wikic.workspace.postings` lists the kinds."""
        stored = self._snapshot.lookup(kind, key)
        if not self.changes:
            return stored
        changed = self._changed_postings.get((kind, key), [])
        return sorted([hit for hit in stored if hit[0] not in self.changes] + changed) if stored else changed

    def pages_with(self, kind: str, key: str) -> list[str]:
        """The pages whose records have a posting."""
        return [layout.page_of_record(path) for path, _ in self.lookup(kind, key)]

    def raws_with_subject(self, key: str) -> list[str]:
        """The raw files that have a subject with a key."""
        return [layout.raw_of_claims(path) for path, _ in self.lookup("subject", key)]

    def pages_mentioning(self, tokens: list[str]) -> list[str]:
        """Stored pages that may mention a name."""
        return [layout.page_of_record(path) for path in self._snapshot.mentioning(tokens)]

    def _parsed(self, path: str, cls: type[T]) -> T | None:
        content = self.changes.get(path)
        if isinstance(content, cls):
            return content
        try:
            if path in self.changes:
                parsed = None if content is None else parse_meta(path, self.read(path) or "")
            elif path in self._memo.parsed:
                parsed = self._memo.parsed[path]
            else:
                text = self.read(path)
                parsed = self._memo.parsed[path] = None if text is None else parse_meta(path, text)
        except ValueError as error:
            loss = ", which brings back what you corrected or deleted on its page" if cls is Record else ""
            remedy = f"Restore it from git. Or delete it and compile{loss}."
            raise WikicError(f"{path} is damaged ({error}). {remedy}") from None
        return parsed if isinstance(parsed, cls) else None

    def source(self, path: str) -> Source | None:
        return self._parsed(path, Source)

    def sources(self, kind: str = "source", key: str = "live") -> list[Source]:
        """The sources that have a posting: by default, all that were not removed."""
        return [source for path, _ in self.lookup(kind, key) if (source := self.source(path))]

    def extraction(self, raw: str) -> Extraction | None:
        return self._parsed(layout.claims_path(raw), Extraction)

    def extractions_of(self, record: Record) -> Iterator[Extraction]:
        """What has been read of the sources that a page cites."""
        return filter(None, (self.extraction(source.raw) for source in record.sources))

    def record(self, page: str) -> Record | None:
        return self._parsed(layout.record_path(page), Record)

    def decision(self, kind: str, *keys: str) -> Decision | None:
        return self.decision_at(Decision(kind, keys).path)

    def decision_at(self, path: str) -> Decision | None:
        return self._parsed(path, Decision)

    def owner(self, page: str) -> str | None:
        """The page whose record renders this page or sub-page. None for one that we did not write."""
        return next(iter(self.pages_with("owns", page)), None)

    def title(self, page: str) -> str:
        """A page's title. Its record knows it before the page is rendered, or rendered again."""
        record = self.record(page) if layout.record_path(page) in self.changes or not self.exists(page) else None
        if record:
            return record.head.title
        return next((title for _, title in self.lookup("title", page)), layout.stem(page))

    def resolve(self, link: Link | str, source: str = "") -> str | None:
        """The file that a link on the page `source` leads to."""
        link = Link(link, "", "", 0, 0) if isinstance(link, str) else link
        named = [path for path, _ in self.lookup("file", link_key(link.target))]
        return next(iter(choose(link, source, named)), None) if link.target else source

    def effective(self) -> dict[str, bytes | None]:
        """The changes that differ from what is stored, as bytes."""
        encoded = ((path, encode(self.changes[path])) for path in sorted(self.changes))
        return {path: data for path, data in encoded if data != self._snapshot.read(path)}
