"""Ingest: text that has been read becomes an immutable file in raw/, and a source's current version."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.data.machine_read import without_figures
from wikic.data.records import Source, Version
from wikic.language.names import slug
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.markdown.unmarked import has_unmarked
from wikic.results import SourceResult
from wikic.stages.compile.document import body_hash
from wikic.stages.ingest.drift import substance
from wikic.stages.ingest.moves import Moves
from wikic.workspace.overlay import Changes, Workspace


@dataclass(frozen=True)
class Incoming:
    """A source that has been read and converted to Markdown.

    `input` is what the user gave, without credentials. `identity` is the canonical URL or resolved path,
    and is stored only as a hash. `url` or else `file_name` goes into the frontmatter, as does `meta`
    (`published`, `author` and the like). `kind` is its folder in raw/. `original` is the suffix and bytes
    of what was converted. `assets` are further files for raw/assets/, by their paths in the wiki.
    In a PDF's `body`, a line `<!-- page 3 -->` begins each page.
    `asked` is the URL before any redirect, which `refresh` asks for again, and `asked_identity` its canonical form.
    `feed` is the feed that listed it. `place` is a file's path on this machine, and is not stored in the wiki.
    """

    input: str
    identity: str
    title: str
    body: str
    kind: str = "articles"
    url: str = ""
    file_name: str = ""
    meta: Mapping[str, Value] = field(default_factory=dict)
    original: tuple[str, bytes] | None = None
    assets: Mapping[str, bytes] = field(default_factory=dict)
    fetched: str = ""
    validators: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    asked: str = ""
    asked_identity: str = ""
    feed: str = ""
    place: str = ""

    @property
    def size(self) -> int:
        """About how many bytes there are to store."""
        return len(self.body) + len(self.original[1] if self.original else b"") + sum(map(len, self.assets.values()))


def source_id(identity: str) -> str:
    return layout.digest(identity, 16)


def dropped_identity(raw: str) -> str:
    """The identity of a file that somebody put into raw/ themselves."""
    return f"wiki:{raw}"


def rebuilt_identity(url: str, file_name: str, title: str) -> str:
    """What stands in for the identity of a source whose record was lost. A raw file does not keep the full path."""
    return f"rebuilt:{url}" if url else f"rebuilt:{one_line(file_name)}:{one_line(title)[:300]}"


def is_temporary(path: str) -> bool:
    """Whether a file is a download under way, or an editor's lock or backup."""
    name = path.rpartition("/")[2].lower()
    return name.startswith("~$") or name.endswith((".crdownload", ".part", ".partial", ".download", ".tmp", "~"))


def is_plain_text(path: str, data: bytes, taken: bool = False) -> bool:
    """Whether a file in raw/ can be compiled as it is, with no conversion. One that was `taken` so stays so."""
    try:
        if not path.lower().endswith(layout.TEXT_SUFFIXES) or "\0" in (text := data.decode()):
            return False
    except UnicodeDecodeError:
        return False
    return taken or not has_unmarked(text) or bool(frontmatter.parse(text).text("sha256"))


def stored_body(text: str) -> str:
    """Text as a raw file holds it: no blank first line, Unix line ends, and one at the end."""
    return re.sub(r"\A(?:[ \t]*\n)+", "", re.sub(r"\r\n?", "\n", text)).rstrip() + "\n"


class Intake:
    """The sources of one operation. `changes` grows as they are added."""

    def __init__(self, workspace: Workspace, today: str, moves: Moves | None = None) -> None:
        self.workspace, self.today, self._moves = workspace, today, moves
        self.changes: Changes = {}
        self._by_hash: dict[str, str] = {}

    def source(self, identity: str) -> Source | None:
        path = layout.source_path(source_id(identity))
        changed = self.changes.get(path)
        return changed if isinstance(changed, Source) else self.workspace.source(path)

    def _stored(self, sha256: str) -> str | None:
        """The raw file that has this content already."""
        raws = (raw for _, raw in self.workspace.lookup("sha", sha256))
        intact = (raw for raw in raws if (text := self.workspace.read(raw)) is not None and body_hash(text) == sha256)
        return self._by_hash.get(sha256) or next(intact, None)

    def _reclaimed(self, incoming: Incoming) -> Source | None:
        """The rebuilt record of this source, if it has one, under its true id again."""
        rebuilt = self.source(rebuilt_identity(incoming.url, incoming.file_name, incoming.title))
        if rebuilt is None or rebuilt.path in self.changes:
            return None
        source = replace(rebuilt, id=source_id(incoming.identity), rebuilt=False)
        self.changes |= {rebuilt.path: None, source.path: source}
        return source

    def _moved(self, incoming: Incoming) -> Source | None:
        """The record that this file had in its earlier place, under its new id."""
        if not (self._moves and incoming.place):
            return None
        candidates = self._moves.earlier(incoming.file_name, stored_body(incoming.body), incoming.fetched)
        earlier = next((source for source in candidates if source.path not in self.changes), None)
        if earlier is None:
            return None
        source = replace(earlier, id=source_id(incoming.identity), label=incoming.file_name)
        self.changes |= {earlier.path: None, source.path: source}
        return source

    def _known(self, incoming: Incoming) -> Source | None:
        """The source that this is a version of, also when its address has come to redirect somewhere new."""
        known = self.source(incoming.identity) or self._reclaimed(incoming) or self._moved(incoming)
        if known or incoming.asked_identity in ("", incoming.identity):
            return known
        labelled = (source for source in self.workspace.sources() if source.label == incoming.asked)
        return self.source(incoming.asked_identity) or next(labelled, None)

    def add(self, incoming: Incoming, known: Source | None = None) -> SourceResult:
        """The same content again is skipped. Changed content becomes a new version beside the old one."""
        body = stored_body(incoming.body)
        sha256, known = layout.digest(body), known or self._known(incoming)
        if known and not known.removed and incoming.asked and self._only_looks_new(known, incoming):
            return SourceResult(incoming.input, known.current, "unchanged")
        raw = self._stored(sha256)
        live = raw is not None and (sha256 in self._by_hash or bool(self.workspace.lookup("current", raw)))
        raw = raw or self._store(incoming, body, sha256, known)
        self._by_hash[sha256] = raw
        source = known or Source(
            source_id(incoming.identity), incoming.asked or incoming.url or incoming.file_name, raw
        )
        if not known or known.removed or known.current != raw:
            versions = tuple(dict.fromkeys([*source.versions, Version(raw, sha256)]))
            source = replace(source, current=raw, removed=False, versions=versions, fetched=incoming.fetched)
            self.changes[source.path] = replace(
                source, validators=incoming.validators, feed=incoming.feed or source.feed
            )
        elif incoming.identity.startswith(dropped_identity("")) and known.fetched != incoming.fetched:
            self.changes[source.path] = replace(source, fetched=incoming.fetched)
        if known and not known.removed and known.current != raw:
            return SourceResult(incoming.input, raw, "updated")
        return SourceResult(incoming.input, raw, "unchanged" if live else "added")

    def _only_looks_new(self, known: Source, incoming: Incoming) -> bool:
        stored = self.workspace.read(known.current)
        intact = stored is not None and Version(known.current, body_hash(stored)) in known.versions
        old, new = frontmatter.split(stored or "")[1], incoming.body
        if not incoming.meta.get("machine_read"):  # Fetched without --vision, it lacks the figures that it still has.
            old, new = without_figures(old), without_figures(new)
        return intact and substance(old) == substance(new)

    def _store(self, incoming: Incoming, body: str, sha256: str, known: Source | None) -> str:
        title = one_line(incoming.title)[:300] or "Untitled"
        names = (f"{slug(title)}-{sha256[:length]}" for length in (8, 16, 64))
        name = next(n for n in names if not self.workspace.exists(f"{layout.RAW}{incoming.kind}/{n}.md"))
        meta: dict[str, Value] = {"title": title}
        meta |= {"source_url": incoming.url} if incoming.url else {"source_file": one_line(incoming.file_name)}
        meta |= {"ingested": self.today, "sha256": sha256}
        meta |= {key: value for key, value in incoming.meta.items() if value and key not in meta}
        if known:
            meta["supersedes"] = known.current
        assets = dict(incoming.assets)
        if incoming.original:
            meta["original"] = original = f"{layout.ASSETS}{name}{incoming.original[0]}"
            assets[original] = incoming.original[1]
        raw = f"{layout.RAW}{incoming.kind}/{name}.md"
        self.changes |= {path: data for path, data in assets.items() if not self.workspace.exists(path)}
        self.changes[raw] = frontmatter.dump(meta) + body
        return raw

    def register(self, raw: str, asked: bool = False) -> SourceResult | None:
        """Take a Markdown or text file that somebody put into raw/ as it is. Returns None if nothing is new."""
        text, known = self.workspace.read(raw) or "", self.source(dropped_identity(raw))
        version = Version(raw, body_hash(text))
        holders = [known] if known else self.workspace.sources("version", raw)
        if holders and asked and not any(s.current == raw and not s.removed for s in holders):
            self.changes[holders[0].path] = replace(holders[0], current=raw, removed=False)
            return SourceResult(raw, raw, "added")
        settled = not known or known.removed or version in known.versions
        # An edit to a file that states its hash is drift, not a version.
        if holders and (settled or frontmatter.parse(text).text("sha256")):
            return SourceResult(raw, raw, "unchanged") if asked else None
        twin = self._stored(version.sha256)
        for path, earlier in self.workspace.lookup("sha", version.sha256) if twin is None else ():
            if (
                (renamed := self.workspace.source(path))
                and renamed.current == earlier
                and not self.workspace.exists(earlier)
            ):
                self.changes[path] = replace(renamed, removed=True)
        versions = tuple(dict.fromkeys([Version(twin or raw, version.sha256), version]))
        source = Source(source_id(dropped_identity(raw)), raw.rpartition("/")[2], twin or raw, versions=versions)
        self.changes[source.path] = source
        self._by_hash.setdefault(version.sha256, source.current)
        return SourceResult(raw, source.current, "updated" if known else "unchanged" if twin else "added")
