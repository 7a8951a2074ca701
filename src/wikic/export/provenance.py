"""The footnotes and quotations that an export shows, kept for each page and source once they are read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from wikic.data.passages import Passage
from wikic.data.records import Line
from wikic.export.contents import Contents
from wikic.export.documents import Page
from wikic.markdown.blocks import blocks_from
from wikic.markdown.inline import escape, plain
from wikic.markdown.links import FOOTNOTE, find_links
from wikic.markdown.units import unit_key
from wikic.workspace.citations import ClaimIndex, TracedUnit, cited_lines, index_claims, shown_lines, trace
from wikic.workspace.pages import line_keys


@dataclass(frozen=True)
class Footnote:
    """A footnote, defined from `start` to `end` of the body. It may name a raw file, and lines in it."""

    text: str
    start: int
    end: int
    raw: str | None
    lines: tuple[int, int] | None


@dataclass(frozen=True)
class Quote:
    raw: str
    claim: Passage


def _within(claim: Passage, lines: tuple[int, int] | None) -> bool:
    return lines is not None and lines[0] <= claim.lines[0] and claim.lines[1] <= lines[1]


class PageProvenance:
    """The footnotes and statements of one page. One that wikic did not compile has no statements."""

    def __init__(self, evidence: "WikiProvenance", page: Page) -> None:
        self._evidence, self._contents, self.page = evidence, evidence.contents, page
        self.record = evidence.contents.record(page.path)

    def note(self, text: str, start: int = 0, end: int = 0) -> Footnote:
        links = find_links(text)
        raw = self._contents.resolve(links[0] if links else text.strip(), self.page.path)
        if raw not in self._contents.raw_paths:
            return Footnote(text, start, end, None, None)
        return Footnote(text, start, end, raw, cited_lines(text, links[0].end) if links else None)

    def inline_notes(self, text: str) -> list[Footnote]:
        """What `^[text]` holds: a note for each raw file that it names, or else itself."""
        marker = f"^[{text}]"
        found = [(link, self._contents.resolve(link, self.page.path)) for link in find_links(marker) if link.bare]
        if not found or any(raw not in self._contents.raw_paths for _, raw in found):
            return [self.note(text)]
        return [Footnote(link.target, 0, 0, raw, cited_lines(marker, link.end)) for link, raw in found]

    @cached_property
    def notes(self) -> dict[str, Footnote]:
        body, found = self.page.body, dict[str, Footnote]()
        for block in blocks_from(body, body.index("]:")) if "[^" in body and "]:" in body else ():
            if block.kind == "note" and (label := FOOTNOTE.search(body, block.start, block.content)):
                found.setdefault(label[1], self.note(body[block.content : block.end], block.start, block.end))
        return found

    @cached_property
    def statements(self) -> list[TracedUnit]:
        if self.record is None:
            return []
        traced = trace(self.record, self.page.path, self.page.document.body)
        return [one for one in traced if self.page.body[one.start : one.end].strip()]  # Backlinks are blanked there.

    @cached_property
    def lines(self) -> list[Line]:
        """The record's lines that stand on the page as they were checked, in reading order."""
        return shown_lines(self.statements)

    @cached_property
    def corrections(self) -> dict[Line, str]:
        """The record's lines that a person reworded, each with what now stands in its place."""
        typed = {unit_key(escape(one.overrules)): plain(one.unit.text) for one in self.statements if one.overrules}
        lines = self.record.lines if self.record and typed else ()
        return {line: typed[key] for line in lines for key in line_keys(line) if key in typed}

    def is_corrected_block(self, statement: TracedUnit) -> bool:
        """Whether a citation stands after a table or other block, and a person has written in that block."""
        blocks = (statement.unit.block - 1, statement.unit.block)
        edited = (one.unit for one in self.statements if one.typed and one.unit.kind in ("row", "header", "code"))
        return not statement.lines and any(unit.block in blocks for unit in edited)

    def quotes(self, lines: Iterable[Line]) -> list[Quote]:
        places = (place for line in lines for place in self.record.evidence_of(line)) if self.record else ()
        claims = ((place.raw, self._evidence.claims(place.raw).get((place.claim, place.lines))) for place in places)
        return list(dict.fromkeys(Quote(raw, claim) for raw, claim in claims if claim))

    @cached_property
    def by_raw(self) -> dict[str, list[Passage]]:
        """The claims that the page shows, by their source."""
        grouped: dict[str, list[Passage]] = {}
        for quote in self.quotes(self.lines):
            grouped.setdefault(quote.raw, []).append(quote.claim)
        return grouped

    def cited(self, note: Footnote, statement: TracedUnit | None) -> list[Passage]:
        """The claims behind one use of a footnote. Sentences from one line of a source share a footnote."""
        if statement is None or statement.typed or note.raw is None:
            return []
        if statement.lines:
            return [q.claim for q in self.quotes(statement.lines) if q.raw == note.raw and _within(q.claim, note.lines)]
        return [claim for claim in self.by_raw.get(note.raw, ()) if claim.lines == note.lines]

    def line_citing(self, claims: list[Passage], statement: TracedUnit | None) -> Line | None:
        """The line of a statement that rests on some claims. A row of a comparison has one for each cell."""
        ids = {claim.id for claim in claims}
        return next((line for line in statement.lines if ids.intersection(line.claims)), None) if statement else None


class WikiProvenance:
    """The provenance of every page, worked out when it is first asked for."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self._pages: dict[str, PageProvenance] = {}
        self._claims: dict[str, ClaimIndex] = {}
        self._shown: dict[str, dict[Passage, list[str]]] = {}

    def of(self, path: str) -> PageProvenance:
        if path not in self._pages:
            self._pages[path] = PageProvenance(self, self.contents.documents[path])
        return self._pages[path]

    def claims(self, raw: str) -> ClaimIndex:
        if raw not in self._claims:
            self._claims[raw] = index_claims(self.contents.extraction(raw))
        return self._claims[raw]

    def shown(self, raw: str) -> dict[Passage, list[str]]:
        """The claims of a source that pages show, with those pages."""
        if raw not in self._shown:
            found = self._shown[raw] = {}
            for path in self.contents.sources.inbound.get(raw, ()):
                for claim in self.of(path).by_raw.get(raw, ()):
                    found.setdefault(claim, []).append(path)
        return self._shown[raw]

    def on_lines(self, raw: str, lines: tuple[int, int] | None) -> list[Passage]:
        """The shown claims that stand within these lines."""
        return [claim for claim in self.shown(raw) if _within(claim, lines)]
