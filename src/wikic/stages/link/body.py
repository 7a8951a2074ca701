"""The text of a page as Markdown: paragraphs, lists, tables and procedures, each linked and cited."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from textwrap import indent

from wikic.data import layout
from wikic.data.records import Evidence, Line, Record
from wikic.language import labels
from wikic.markdown.bold import with_bold
from wikic.markdown.inline import cells, escape, escape_block, escape_cell, join_sentences
from wikic.markdown.links import relative
from wikic.stages.link.arrange import Paragraph
from wikic.stages.link.mentions import Linker
from wikic.workspace.pages import Edits, escape_row

_ALPHABET = b"abcdefghijkmnpqrstuvwxyz23456789" * 8  # A letter for each value of a byte.
_NEAR_LINES = 2


def note_id(evidence: Evidence) -> str:
    """The footnote for some lines, the same on every page and in every rendering. Its first half mostly suffices."""
    place = hashlib.sha256(f"{evidence.raw}:{evidence.lines}".encode()).digest()
    return place[:8].translate(_ALPHABET).decode()


def _joined(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Places that follow each other in a source as one, so that a sentence has few footnotes."""
    raws = list(dict.fromkeys(place.raw for place in evidence))
    found: list[Evidence] = []
    for place in sorted(evidence, key=lambda place: (raws.index(place.raw), place.lines)):
        last = found[-1] if found else None
        if last and (last.raw, last.page) == (place.raw, place.page) and place.lines[0] <= last.lines[1] + _NEAR_LINES:
            found[-1] = replace(last, lines=(last.lines[0], max(last.lines[1], place.lines[1])))
        else:
            found.append(place)
    return found


@dataclass
class Part:
    """The page or one sub-page. `linked` are the pages that its text links to, and `notes` its footnotes."""

    path: str
    title: str
    lines: list[Line]
    linked: dict[str, None]
    blocks: list[str] = field(default_factory=list)
    notes: dict[str, Evidence] = field(default_factory=dict)
    related: list[str] = field(default_factory=list)


class Body:
    """Renders the paragraphs of one record."""

    def __init__(self, record: Record, edits: Edits, linker: Linker) -> None:
        self.record, self.edits, self.linker = record, edits, linker
        self._sources = {source.raw: source for source in record.sources}
        self._places = {line: self._cited(line) for line in record.lines}
        places = {(e.raw, e.lines): e for found in self._places.values() for e in found}
        ids = {place: note_id(evidence) for place, evidence in places.items()}
        uses = Counter(long[:4] for long in ids.values())
        self._ids = {place: long[:4] if uses[long[:4]] == 1 else long for place, long in ids.items()}

    def _cited(self, line: Line) -> list[Evidence]:
        evidence = self.record.evidence_of(line)
        return _joined(evidence) if line.verifier else evidence

    def _word(self, words: str) -> str:
        return labels.label(words, self.record.head.language)

    def _cite(self, line: Line, part: Part) -> str:
        notes = {self._ids[e.raw, e.lines]: e for e in self._places[line]}
        part.notes |= notes
        return "".join(f"[^{note}]" for note in notes)

    def _link(self, markdown: str, line: Line, part: Part, in_table: bool = False) -> str:
        # A sentence that the person replaced is not on the page, so it must not use up a first mention.
        linked = dict(part.linked) if line in self.edits.overruled else part.linked
        if self.record.head.summarises == layout.OVERVIEW:  # A reader sets out from any of its sentences.
            linked = {}
        return self.linker.link(markdown, {evidence.raw for evidence in self._places[line]}, linked, in_table)

    def _sentence(self, line: Line, part: Part) -> str:
        cell = line.form == "cell"
        text = escape_cell(line.text) if cell else escape(line.text)
        return with_bold(self._link(text, line, part, cell), line.bold) + self._cite(line, part)

    def _sentences(self, lines: Sequence[Line], part: Part) -> str:
        return join_sentences([self._sentence(line, part) for line in lines])

    def _attributed(self, line: Line, part: Part) -> str:
        named = []
        for source in map(self._sources.__getitem__, dict.fromkeys(e.raw for e in self._places[line])):
            event, date = ("published", source.published) if source.published else ("ingested", source.ingested)
            named.append(f"{source.title}, {self._word(event)} {date}" if date else source.title)
        named = named if len(named) < 3 else [named[0], "…", named[-1]]
        return f"{self._sentence(line, part)} {escape('(' + '; '.join(named) + ')')}"

    def _list(self, lines: Sequence[Line], part: Part, margins: list[int]) -> str:
        """`margins` are the columns at which the text of the enclosing items starts, and are brought up to date."""
        items: list[tuple[str, list[Line]]] = []
        for line in lines:
            if line.joins and items:
                items[-1][1].append(line)
                continue
            del margins[line.depth :]
            opening = f"{' ' * (margins[-1] if margins else 0)}{line.marker or '-'} "
            margins.append(len(opening))
            items.append((opening, [line]))
        return "\n".join(opening + self._sentences(members, part) for opening, members in items)

    def _rows(self, lines: Sequence[Line], part: Part) -> str:
        header = lines[0].header
        rows = [escape_row(header), f"|{' --- |' * len(cells(header))}"]
        return "\n".join(rows + [self._row(line, part) for line in lines])

    def _row(self, line: Line, part: Part) -> str:
        row = with_bold(escape_row(line.text, lambda cell: self._link(cell, line, part, in_table=True)), line.bold)
        return f"{row[:-2]}{self._cite(line, part)} |"

    def _cells(self, lines: Sequence[Line], part: Part) -> str:
        columns, raws = self.record.head.columns, set(self._sources)
        rows = [["", *(self.linker.link(escape_cell(title), raws, part.linked, True) for title in columns)]]
        rows.append(["---"] * len(rows[0]))
        for aspect in dict.fromkeys(cell.section for cell in lines):
            row = {cell.heading: cell for cell in lines if cell.section == aspect}
            filled = (self._sentence(row[column], part) if column in row else "—" for column in columns)
            rows.append([escape_cell(self._word(aspect)), *filled])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _figure(self, line: Line, part: Part) -> str:
        caption, _, path = line.text[2:-1].rpartition("](")
        return f"![{escape(caption)}]({relative(path, part.path)}){self._cite(line, part)}"

    def _procedure(self, lines: Sequence[Line], part: Part, level: str) -> Iterator[str]:
        """Commands and remarks stand indented under their step, so that the numbering goes on."""
        margins: list[int] = []
        heading = lines[0].heading
        for (under, form, _), run in groupby(
            lines, key=lambda x: (x.heading, x.form, x.form != "item" and x.paragraph)
        ):
            members = list(run)
            if under != heading:
                yield f"{level}# {escape(heading := under)}"
            if form == "item":
                yield self._list(members, part, margins)
                continue
            del margins[members[0].depth :]
            if form in ("code", "formula"):
                blocks = [escape_block(member.text) for member in members]
            else:
                blocks = self.blocks(Paragraph("", "", form, members), part, level)
            yield from (indent(block, " " * (margins[-1] if margins else 0)) for block in blocks)

    def blocks(self, paragraph: Paragraph, part: Part, level: str) -> list[str]:
        """`level` is the marks of a section's heading."""
        lines = paragraph.lines
        match paragraph.form:
            case "prose":
                return [self._sentences(lines, part)]
            case "quote":
                return [f"> {self._sentences(lines, part)}"]
            case "item":
                return [self._list(lines, part, [])]
            case "row":
                return [self._rows(lines, part)]
            case "group":
                return ["\n".join(f"- {self._attributed(line, part)}" for line in lines)]
            case "notice":
                opening = f"> **{self._word('A later source bears on this procedure:')}**"
                return ["\n>\n".join([opening, *(f"> {self._attributed(line, part)}" for line in lines)])]
            case "cell":
                return [self._cells(lines, part)]
            case "figure":
                return [self._figure(lines[0], part)]
            case "procedure":
                return list(self._procedure(lines, part, level))
        return [escape_block(lines[0].text), f"*{self._word('Source')}*{self._cite(lines[0], part)}"]
