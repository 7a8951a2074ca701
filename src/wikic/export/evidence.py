"""What each sentence of a page rests on, and which sentences a person wrote."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from wikic.data.claims import Claim
from wikic.data.records import Line, Record
from wikic.export.contents import Contents
from wikic.export.documents import Page
from wikic.lint.facts import cited_lines
from wikic.markdown import frontmatter
from wikic.markdown.blocks import blocks
from wikic.markdown.edits import align
from wikic.markdown.inline import escape_cell, plain
from wikic.markdown.links import FOOTNOTE, find_links
from wikic.markdown.units import Unit, split_units, unit_key
from wikic.workspace.pages import line_keys


@dataclass(frozen=True)
class Note:
    """A footnote, defined from `start` to `end` of the body. It may name a raw file, and lines in it."""

    text: str
    start: int
    end: int
    raw: str | None
    lines: tuple[int, int] | None


@dataclass(frozen=True)
class Statement:
    """A unit of a compiled page. It is either `typed` by a person or renders some of the record's `lines`."""

    unit: Unit
    start: int
    lines: tuple[Line, ...] = ()
    typed: bool = False
    overrules: str | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.unit.text)


@dataclass(frozen=True)
class Quote:
    raw: str
    claim: Claim


class Provenance:
    """The footnotes and statements of one page. One that wikic did not compile has no statements."""

    def __init__(self, evidence: "Evidence", page: Page) -> None:
        self._evidence, self._contents, self.page = evidence, evidence.contents, page
        self.record = evidence.contents.record(page.path)

    def note(self, text: str, start: int = 0, end: int = 0) -> Note:
        links = find_links(text)
        raw = self._contents.resolve(links[0] if links else text.strip(), self.page.path)
        if raw not in self._contents.raw_paths:
            return Note(text, start, end, None, None)
        return Note(text, start, end, raw, cited_lines(text, links[0].end) if links else None)

    def inline_notes(self, text: str) -> list[Note]:
        """What `^[text]` holds: a note for each raw file that it names, or else itself."""
        marker = f"^[{text}]"
        found = [(link, self._contents.resolve(link, self.page.path)) for link in find_links(marker) if link.bare]
        if not found or any(raw not in self._contents.raw_paths for _, raw in found):
            return [self.note(text)]
        return [Note(link.target, 0, 0, raw, cited_lines(marker, link.end)) for link, raw in found]

    @cached_property
    def notes(self) -> dict[str, Note]:
        body, found = self.page.body, dict[str, Note]()
        for block in blocks(body) if "[^" in body else ():
            if block.kind == "note" and (label := FOOTNOTE.search(body, block.start, block.content)):
                found.setdefault(label[1], self.note(body[block.content : block.end], block.start, block.end))
        return found

    @cached_property
    def statements(self) -> list[Statement]:
        if self.record is None:
            return []
        ours = frontmatter.split(next(r.text for r in self.record.renderings if r.path == self.page.path))[1]
        body = self.page.document.body
        aligned = None if ours == body else align(ours, body)
        rendered = _Rendered(self.record)
        found, position = [], 0
        for at, unit in enumerate(aligned.page if aligned else split_units(body)):
            start = position + len(unit.gap) + len(unit.marker)
            position = start + len(unit.text)
            if unit.kind in ("note", "comment", "rule") or not self.page.body[start:position].strip():
                continue
            if aligned and at not in aligned.kept:
                old = plain(aligned.base[aligned.corrected[at]].text) if at in aligned.corrected else None
                found.append(Statement(unit, start, typed=True, overrules=old))
            else:
                found.append(Statement(unit, start, rendered.lines(unit)))
        return found

    @cached_property
    def lines(self) -> list[Line]:
        """The record's lines that stand on the page as they were checked, in reading order."""
        return list(dict.fromkeys(line for statement in self.statements for line in statement.lines))

    def quotes(self, lines: Iterable[Line]) -> list[Quote]:
        places = (place for line in lines for place in self.record.evidence_of(line)) if self.record else ()
        claims = ((place.raw, self._evidence.claims(place.raw).get((place.claim, place.lines))) for place in places)
        return list(dict.fromkeys(Quote(raw, claim) for raw, claim in claims if claim))

    @cached_property
    def by_raw(self) -> dict[str, list[Claim]]:
        """The claims that the page shows, by their source."""
        grouped: dict[str, list[Claim]] = {}
        for quote in self.quotes(self.lines):
            grouped.setdefault(quote.raw, []).append(quote.claim)
        return grouped

    def cited(self, note: Note, statement: Statement | None) -> list[Claim]:
        """The claims behind one use of a footnote. Sentences from one line of a source share a footnote."""
        if statement is None or statement.typed or note.raw is None:
            return []
        if statement.lines:
            return [q.claim for q in self.quotes(statement.lines) if (q.raw, q.claim.lines) == (note.raw, note.lines)]
        return [claim for claim in self.by_raw.get(note.raw, ()) if claim.lines == note.lines]


class _Rendered:
    """Finds the lines of a record that a unit of its page shows."""

    def __init__(self, record: Record) -> None:
        self._by_key: dict[str, list[Line]] = {}
        for line in record.lines:
            for key in line_keys(line):
                self._by_key.setdefault(key, []).append(line)
        self._cells = [(unit_key(escape_cell(line.text)), line) for line in record.lines if line.form == "cell"]

    def lines(self, unit: Unit) -> tuple[Line, ...]:
        if unit.kind == "heading":
            return ()
        cells = (line for key, line in self._cells if unit.kind == "row" and f"|{key}|" in unit.key)
        return tuple(self._by_key.get(unit.key) or cells)


class Evidence:
    """The provenance of every page, worked out when it is first asked for."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self._pages: dict[str, Provenance] = {}
        self._claims: dict[str, dict[tuple[str, tuple[int, int]], Claim]] = {}
        self._shown: dict[str, dict[Claim, list[str]]] = {}

    def of(self, path: str) -> Provenance:
        if path not in self._pages:
            self._pages[path] = Provenance(self, self.contents.documents[path])
        return self._pages[path]

    def claims(self, raw: str) -> dict[tuple[str, tuple[int, int]], Claim]:
        """A source's claims, by their id and lines."""
        if raw not in self._claims:
            extraction = self.contents.extraction(raw)
            self._claims[raw] = {(c.id, c.lines): c for c in extraction.claims} if extraction else {}
        return self._claims[raw]

    def shown(self, raw: str) -> dict[Claim, list[str]]:
        """The claims of a source that pages show, with those pages."""
        if raw not in self._shown:
            found = self._shown[raw] = {}
            for path in self.contents.fed.get(raw, ()):
                for claim in self.of(path).by_raw.get(raw, ()):
                    found.setdefault(claim, []).append(path)
        return self._shown[raw]

    def on_lines(self, raw: str, lines: tuple[int, int] | None) -> list[Claim]:
        """The shown claims that rest on exactly these lines."""
        return [claim for claim in self.shown(raw) if claim.lines == lines] if lines else []
