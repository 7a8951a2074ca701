"""Arranging a record's lines into sections and paragraphs, and those into a page and its sub-pages."""

from dataclasses import dataclass

from wikic.data.passages import LEAD
from wikic.data.records import Line, Record
from wikic.data.schema import Schema
from wikic.language.figures import values
from wikic.language.labels import CHANGES, DETAILS, DISPUTED
from wikic.markdown.blocks import line_count
from wikic.markdown.inline import width
from wikic.stages.compile.conflicts import CONFLICT
from wikic.workspace.pages import Edits, part_path

TABLE = "Side by side"
PARAGRAPH_WIDTH = 700


@dataclass
class Paragraph:
    """Lines that stand together. `form` is theirs, or "group" for positions that are each attributed."""

    section: str
    heading: str
    form: str
    lines: list[Line]

    @property
    def size(self) -> int:
        """The lines that it takes, wrapped. An attribution or a block's citation takes one more."""
        if self.form == "prose":
            return line_count(" ".join(line.text for line in self.lines))
        return sum(line_count(f"- {line.text}") + (1 if self.form != "item" else 0) for line in self.lines) + (
            self.form == "group"
        )


def _groups(record: Record, edits: Edits) -> list[Paragraph]:
    """Each conflict and history, oldest first. A person ends a conflict by leaving only one position."""
    dates = {source.raw: source.published or source.ingested for source in record.sources}
    found = []
    for group in record.groups:
        members = [x for x in record.lines if x.form in ("prose", "item") and set(x.claims) & set(group.claims)]
        rulings = [edits.corrections[line.text] for line in members if line.text in edits.corrections]
        members = [line for line in members if line not in edits.overruled]
        unsettled = group.kind == CONFLICT and any(values(x.text) - values(own) for x in members for own in rulings)
        members.sort(key=lambda line: min((dates.get(e.raw, "") for e in record.evidence_of(line)), default=""))
        if len(members) > 1 or unsettled:
            found.append(Paragraph(DISPUTED if group.kind == CONFLICT else CHANGES, "", "group", members))
    return found


def paragraphs(record: Record, edits: Edits, schema: Schema) -> list[Paragraph]:
    """The whole text in reading order."""
    found = _groups(record, edits)
    grouped = {id(line) for paragraph in found for line in paragraph.lines}
    order = [LEAD, TABLE, *schema.page_type(record.head.type).sections, CHANGES, DISPUTED, DETAILS]
    rank = {section: at for at, section in enumerate(order)}
    lines = [line for line in record.lines if line.form not in ("summary", "cell") and id(line) not in grouped]
    # Text with no heading of its own comes first, or it would seem to belong under another's.
    lines.sort(key=lambda line: (rank.get(line.section, len(rank)), bool(line.heading)))
    last: Paragraph | None = None
    room = 0
    for at, line in enumerate(lines):
        same = last and (last.section, last.heading, last.form) == (line.section, line.heading, line.form)
        follows = same and (line.paragraph == lines[at - 1].paragraph or line.section == LEAD or line.form == "item")
        if not (last and follows and room > 0 and line.form in ("prose", "item")):
            last, room = (
                Paragraph(line.section, line.heading, line.form, []),
                PARAGRAPH_WIDTH * (3 if line.form == "item" else 1),
            )
            found.append(last)
        last.lines.append(line)
        room -= width(line.text)
    if cells := [line for line in record.lines if line.form == "cell"]:
        found.append(Paragraph(TABLE, "", "cell", cells))
    return sorted(found, key=lambda paragraph: rank.get(paragraph.section, len(rank)))


def paginate(page: str, text: list[Paragraph], edits: Edits, max_lines: int) -> dict[str, list[Paragraph]]:
    """Fill the page, then as many sub-pages as it takes. A line that a person touched stays where it is."""
    fixed = (LEAD, TABLE, CHANGES, DISPUTED)
    room = max_lines - 3 - sum(paragraph.size for paragraph in text if paragraph.section in fixed)
    parts: dict[str, list[Paragraph]] = {path: [] for path in (page, *sorted(edits.inhabited))}
    number = 1
    for paragraph in text:
        home = page
        if paragraph.section not in fixed:
            if paragraph.size > room and (number == 1 or parts.get(part_path(page, number))):
                number, room = number + 1, max_lines - 3
            home, room = part_path(page, number), room - paragraph.size
        homes = [edits.pinned.get(line.text, home) for line in paragraph.lines]
        for path in dict.fromkeys(homes):
            lines = [line for line, there in zip(paragraph.lines, homes, strict=True) if there == path]
            parts.setdefault(path, []).append(Paragraph(paragraph.section, paragraph.heading, paragraph.form, lines))
    return dict(sorted(parts.items(), key=lambda item: (item[0] != page, len(item[0]), item[0])))
