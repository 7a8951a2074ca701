"""Arranging a record's lines into sections and paragraphs, and those into a page and its sub-pages."""

from dataclasses import dataclass, replace
from itertools import groupby

from wikic.data.passages import LEAD
from wikic.data.records import CONFLICT, Line, Record
from wikic.data.schema import Schema
from wikic.language.figures import values
from wikic.language.labels import CHANGES, DISPUTED, MORE
from wikic.markdown.blocks import line_count
from wikic.markdown.inline import width
from wikic.stages.compile.migrate import DETAILS, sorted_by_section
from wikic.workspace.pages import Edits, part_path

TABLE = "Side by side"
PARAGRAPH_WIDTH = 700
_RANKS = {LEAD: 0, TABLE: 1, CHANGES: 3, DISPUTED: 4, MORE: 5, DETAILS: 5}
_BODY = 2


@dataclass
class Paragraph:
    """Lines that stand together. `form` is theirs, or "procedure", or "group" for positions that are attributed."""

    section: str
    heading: str
    form: str
    lines: list[Line]

    @property
    def size(self) -> int:
        """The lines that it takes, wrapped. An attribution or a block's citation takes one more."""
        if self.form == "prose":
            return line_count(" ".join(line.text for line in self.lines))
        extra = 0 if self.form in ("item", "row", "procedure") else 1
        return sum(line_count(f"- {x.text}") + extra for x in self.lines) + {"group": 1, "row": 3}.get(self.form, 0)


def groups(record: Record, edits: Edits) -> list[Paragraph]:
    """Each conflict, oldest first, and each history, newest first. A person ends a conflict by leaving one position."""
    dates = {source.raw: source.published or source.ingested for source in record.sources}
    found = []
    for group in record.groups:
        members = [x for x in record.lines if x.is_sentence and set(x.claims) & set(group.claims)]
        rulings = [edits.corrections[line.text] for line in members if line.text in edits.corrections]
        members = [line for line in members if line not in edits.overruled and not line.by]
        unsettled = group.kind == CONFLICT and any(values(x.text) - values(own) for x in members for own in rulings)
        members.sort(
            key=lambda line: min((dates.get(e.raw, "") for e in record.evidence_of(line)), default=""),
            reverse=group.kind != CONFLICT and record.head.ordered,
        )
        if len(members) > 1 or unsettled:
            found.append(Paragraph(DISPUTED if group.kind == CONFLICT else CHANGES, "", "group", members))
    return found


def _goes_on(paragraph: Paragraph, line: Line, ordered: bool) -> bool:
    last = paragraph.lines[-1]
    if (last.section, last.procedure) != (line.section, line.procedure):
        return False
    if line.procedure:
        return True
    if (last.heading, last.form, last.header) != (line.heading, line.form, line.header):
        return False
    if line.form in ("row", "notice") or (line.form == "item" and (line.joins or line.depth or line.marker)):
        return True
    room = PARAGRAPH_WIDTH * (3 if line.form == "item" else 1) - sum(width(other.text) for other in paragraph.lines)
    together = line.paragraph == last.paragraph or line.form == "item" or (line.section == LEAD and not ordered)
    return line.is_sentence and together and (room > 0 or (ordered and (line.form != "prose" or bool(line.by))))


def paragraphs(record: Record, edits: Edits, schema: Schema) -> list[Paragraph]:
    """The whole text in reading order."""
    found = groups(record, edits)
    grouped = {id(line) for paragraph in found for line in paragraph.lines}
    last: Paragraph | None = None
    for line in (record if record.head.ordered else sorted_by_section(record, schema)).lines:
        if line.form not in ("summary", "cell") and id(line) not in grouped:
            if not (last and _goes_on(last, line, record.head.ordered)):
                found.append(
                    last := Paragraph(line.section, line.heading, "procedure" if line.procedure else line.form, [])
                )
            last.lines.append(line)
    if cells := [line for line in record.lines if line.form == "cell"]:
        found.append(Paragraph(TABLE, "", "cell", cells))
    return sorted(found, key=lambda paragraph: _RANKS.get(paragraph.section, _BODY))


def paginate(
    page: str, text: list[Paragraph], edits: Edits, max_lines: int, by_section: bool
) -> dict[str, list[Paragraph]]:
    """Fill the page, then as many sub-pages as it takes. A line that a person touched stays where it is.

    `by_section` keeps a section together if it fits on one page.
    """
    fixed = (LEAD, TABLE, CHANGES, DISPUTED)
    room = max_lines - 3 - sum(paragraph.size for paragraph in text if paragraph.section in fixed)
    parts: dict[str, list[Paragraph]] = {path: [] for path in (page, *sorted(edits.inhabited))}
    number, left = 1, sum(paragraph.size for paragraph in text if paragraph.section not in fixed)
    for section, members in groupby(text, key=lambda paragraph: paragraph.section):
        run = list(members)
        whole = sum(paragraph.size for paragraph in run)
        left -= 0 if section in fixed else whole
        whole += left if left < max_lines // 10 else 0  # A few last lines go with this section, not on a page alone.
        for at, paragraph in enumerate(run):
            home = page
            if section not in fixed:
                needed = whole if by_section and not at and whole <= max_lines - 3 else paragraph.size
                follows_notice = at and run[at - 1].form == "notice"
                if needed > room and not follows_notice and (number == 1 or parts.get(part_path(page, number))):
                    number, room = number + 1, max_lines - 3
                home, room = part_path(page, number), room - paragraph.size
            homes = [edits.pinned.get(line.text, home) for line in paragraph.lines]
            if paragraph.form == "procedure":  # It is never split.
                homes = [next((there for there in homes if there != home), home)] * len(homes)
            for path in dict.fromkeys(homes):
                lines = [line for line, there in zip(paragraph.lines, homes, strict=True) if there == path]
                parts.setdefault(path, []).append(replace(paragraph, lines=lines))
    return dict(sorted(parts.items(), key=lambda item: (item[0] != page, len(item[0]), item[0])))
