"""Reading a page's citations: from each sentence to its record's lines, and from those to the source's words.

`why`, search, answers, the viewer and the exports all read pages through this module. It is the inverse of
`wikic.stages.link.render`, so a change to how records are rendered is followed here.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from wikic.data import layout
from wikic.data.passages import Extraction, Passage
from wikic.data.records import Evidence, Line, Record
from wikic.errors import WikicError
from wikic.language import vocabulary
from wikic.markdown import frontmatter
from wikic.markdown.edits import align
from wikic.markdown.inline import escape_cell, plain
from wikic.markdown.units import Unit, split_units, unit_key
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import line_keys, read_edits

_CITED_LINES = re.compile(
    rf"[,，:：]?\s*(?:{vocabulary.pattern('BEFORE_LINE_NUMBER')}|L)\s*(\d{{1,9}})(?:\s?[-–]\s?L?(\d{{1,9}}))?"
)

ClaimIndex = dict[tuple[str, tuple[int, int]], Passage]
"""A source's claims, by their id and lines."""


@dataclass(frozen=True)
class TracedUnit:
    """A sentence, row, heading or block of a compiled page, at the offset `start` of the body.

    It shows some of the record's `lines`, or was `typed` by a person, or is generated text such as a heading.
    `overrules` is the compiled sentence that a typed one replaced.
    """

    unit: Unit
    start: int
    lines: tuple[Line, ...] = ()
    typed: bool = False
    overrules: str | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.unit.text)


def record_of(workspace: Workspace, path: str) -> Record | None:
    """The record that renders a page or sub-page, or None. It needs no postings, and raises if it is damaged."""
    for page in dict.fromkeys([path, layout.whole_page(path)]):
        record = workspace.record(page)
        if record and any(rendering.path == path for rendering in record.renderings):
            return record
    return None


class _LineIndex:
    """Finds the lines of a record that a unit of its page shows."""

    def __init__(self, record: Record) -> None:
        self._by_key: dict[str, list[Line]] = {}
        for line in record.lines:
            for key in line_keys(line):
                self._by_key.setdefault(key, []).append(line)
        self._cells = [(unit_key(escape_cell(line.text)), line) for line in record.lines if line.form == "cell"]

    def shown_by(self, unit: Unit) -> tuple[Line, ...]:
        if unit.kind == "heading":
            return ()
        if unit.key in self._by_key or unit.kind != "row":
            return tuple(self._by_key.get(unit.key, ()))
        cells = [line for key, line in self._cells if f"|{key}|" in unit.key]
        # Two rows may have a cell with the same text. A row's label tells them apart, unless it was translated.
        return tuple([cell for cell in cells if unit_key(cell.section) in unit.key] or cells)


def trace(record: Record, path: str, body: str) -> list[TracedUnit]:
    """The units of one of a record's pages, whose body is now `body`. Footnotes, comments and rules are left out."""
    rendered = frontmatter.split(record.rendering(path))[1]
    aligned = None if rendered == body else align(rendered, body)
    index = _LineIndex(record)
    found, position = [], 0
    for number, unit in enumerate(aligned.page if aligned else split_units(body)):
        start = position + len(unit.gap) + len(unit.marker)
        position = start + len(unit.text)
        if unit.kind in ("note", "comment", "rule"):
            continue
        if aligned is None or number in aligned.kept:
            found.append(TracedUnit(unit, start, index.shown_by(unit)))
        else:
            replaced = plain(aligned.base[aligned.corrected[number]].text) if number in aligned.corrected else None
            found.append(TracedUnit(unit, start, typed=True, overrules=replaced))
    return found


def shown_lines(units: list[TracedUnit]) -> list[Line]:
    """The record's lines that some units show, each once, in reading order."""
    return list(dict.fromkeys(line for traced in units for line in traced.lines))


def cited_lines(text: str, position: int) -> tuple[int, int] | None:
    """The range of lines that a footnote names just after its link, which ends at `position`."""
    found = _CITED_LINES.match(text, position)
    return (int(found[1]), int(found[2] or found[1])) if found else None


def index_claims(extraction: Extraction | None) -> ClaimIndex:
    return {(claim.id, claim.lines): claim for claim in extraction.claims} if extraction else {}


def text_at(text: str | None, lines: tuple[int, int]) -> str:
    """A range of a file's lines, counted from 1."""
    return "\n".join((text or "").split("\n", lines[1])[lines[0] - 1 : lines[1]])


def claim_quote(workspace: Workspace, raw: str, claim: str, lines: tuple[int, int]) -> str:
    """The words that a claim rests on, or its whole lines if the claim is no longer stored."""
    with suppress(WikicError):
        extraction = workspace.extraction(raw)
        for known in extraction.claims if extraction else ():
            if known.id == claim and known.lines == lines:
                return known.quote
    return text_at(workspace.read(raw), lines)


def quotes_of(workspace: Workspace, record: Record, line: Line) -> list[tuple[Evidence, str]]:
    """Each place that a line cites, with the source's words there."""
    return [(e, claim_quote(workspace, e.raw, e.claim, e.lines)) for e in record.evidence_of(line)]


def overruled_quotes(workspace: Workspace, record: Record, path: str) -> Iterator[tuple[Evidence, str, str]]:
    """What a person corrected or deleted: the place in a source, its plain words, and how the page put them.

    An edit to a table overrules only the rows that it changed on the page `path`.
    """
    overruled = read_edits(workspace, record).overruled
    tables = [line for line in overruled if line.form == "table"]
    for line in overruled:
        if line.form != "table":
            yield from ((e, plain(quote), line.text) for e, quote in quotes_of(workspace, record, line))
    if tables:
        rendered = {unit.key for unit in split_units(record.rendering(path))}
        gone = rendered - {unit.key for unit in split_units(workspace.read(path) or "")}
        for line in tables:
            rows = [plain(unit.text) for unit in split_units(line.text) if unit.kind == "row" and unit.key in gone]
            yield from ((evidence, row, row) for row in rows for evidence in record.evidence_of(line))
