"""Whole passages: a paragraph, a list or table with its lead-in, a procedure, a section.

A passage is a list of findings from one file, in their order.
"""

import re
from collections import Counter
from collections.abc import Iterable

from wikic.language import vocabulary
from wikic.language.cues import is_warning, points_back
from wikic.language.sentences import LABELLED
from wikic.language.words import likeness
from wikic.markdown.inline import width
from wikic.query.findings import Finding
from wikic.search.index import File, Passage

REACH = 40  # How many of the index's passages on either side of a hit are looked at.
SCRAP = 60  # The columns up to which a passage is taken for a byline or a caption.

Whole = list[Finding]

_STEP = re.compile(rf"\W*{vocabulary.pattern('STEP')}", re.I)
_NUMBER = re.compile(r"\n(\d+)[.)]")
_STOP = re.compile(r"[.!?。！？][\W\d]{0,6}$")


def size(findings: Iterable[Finding]) -> int:
    return sum(width(finding.text) + 1 for finding in findings)


def is_item(finding: Finding) -> bool:
    """Whether it opens an item of a list."""
    return bool(finding.statement.gap.strip("\n >")) and ">" not in finding.statement.gap


def is_structured(finding: Finding) -> bool:
    return is_item(finding) or bool(finding.statement.header) or finding.statement.is_code


def _warns(finding: Finding) -> bool:
    return is_warning(finding.statement.gap + finding.text)


def blocks(findings: Iterable[Finding]) -> list[Whole]:
    """Paragraphs, turns, rows, code blocks, and list items with all that is indented under them."""
    found: list[Whole] = []
    for finding in findings:
        gap, is_code = finding.statement.gap, finding.statement.is_code
        indented = gap.lstrip("\n")[:1] == " " or (is_code and finding.text[:1].isspace())
        if found and (gap == " " or (is_code and gap == "\n") or (indented and is_item(found[-1][0]))):
            found[-1].append(finding)
        else:
            found.append([finding])
    return found


def _step_number(block: Whole) -> int:
    match = _NUMBER.search(block[0].statement.gap)
    return int(match[1]) if match else 0


def _is_step(finding: Finding) -> bool:
    """Whether it stands under a heading such as "Step 2", or opens with those words."""
    return any(map(_STEP.match, [finding.text, *finding.passage.headings.split("\n")]))


def is_procedure(passage: Whole) -> bool:
    """Numbered items are steps, unless most open with a label, as the entries of a catalogue do."""
    numbered = [block[0] for block in blocks(passage) if _step_number(block)]
    labelled = sum(bool(LABELLED.match(item.text)) for item in numbered)
    has_code = any(finding.statement.is_code for finding in passage)
    return any(map(_is_step, passage)) or 2 * labelled < len(numbered) or (has_code and bool(numbered))


def _continues(passage: Whole, block: Whole) -> bool:
    """Whether a block cannot be parted from the passage before it."""
    first, last = block[0], passage[-1]
    if _is_step(first) and any(map(_is_step, passage)):
        return True
    if first.passage.headings != last.passage.headings:
        return False
    if is_structured(first) and not _step_number(block) == 1 < sum(map(is_item, passage)):
        return True
    if last.statement.leads_in:
        return True
    if passage[0].statement.leads_in and not _STOP.search(block[-1].text) and not _STOP.search(last.text):
        return True  # A list that has lost its markers.
    return _warns(first) and (last.statement.is_code or is_procedure(passage))


def wholes(findings: Iterable[Finding]) -> list[Whole]:
    """A file's findings as passages. A numbered list takes in what stands between its items, and warnings before."""
    found: list[Whole] = []
    number, numbered = 0, 0
    for block in blocks(findings):
        step = _step_number(block)
        if step and step == number + 1 > 1 and len(found) - numbered <= 4:
            found[numbered:] = [[finding for passage in [*found[numbered:], block] for finding in passage]]
        elif found and _continues(found[-1][-200:], block):
            found[-1] += block
        else:
            found.append(list(block))
        if step == 1 and len(found) > 1 and _warns(found[-2][0]) and same_section(found[-2], block):
            found[-2:] = [found[-2] + found[-1]]
        if step:
            number, numbered = step, len(found) - 1
    return found


def same_section(one: Whole, other: Whole) -> bool:
    return one[0].passage.headings == other[0].passage.headings


def _leads_to(one: Whole, other: Whole) -> bool:
    """Whether the second answers the first, points back to it, or goes on from what is no whole sentence."""
    opening = other[0].text.removeprefix(other[0].statement.speaker)
    is_open = one[-1].statement.asks or not (_STOP.search(one[-1].text) or any(map(is_structured, one)))
    return same_section(one, other) and (is_open or points_back(opening))


def findings_in(passages: Iterable[Passage]) -> list[Finding]:
    return [Finding(passage, statement) for passage in passages for statement in passage.statements]


def in_source(finding: Finding) -> Finding | None:
    """The source's own sentence behind one of a compiled page. Any other finding stands for itself."""
    if finding.statement.by != "page":
        return finding
    there = []
    for place in finding.places:
        raw = finding.file.index.file(place.raw)
        for passage in raw.index.passages_of(raw) if raw and not raw.retired else ():
            near = (one for one in passage.statements if one.first <= place.last and place.first <= one.last)
            there += [Finding(passage, statement) for statement in near]
    same = [other for other in there if other.text == finding.text]
    return max(same[:1] or there, key=lambda other: likeness(other.text, finding.text), default=None)


class Neighbourhood:
    """The passages around a finding. `own` is the one that holds it, at the place `at` of `passages`.

    On a compiled page, what somebody typed is read apart from the compiled sentences.
    """

    def __init__(self, finding: Finding) -> None:
        near = findings_in(finding.file.index.around(finding.passage, REACH))
        self.passages = wholes(one for one in near if one.statement.by != "page")
        self.at = next(at for at, one in enumerate(self.passages) if any(map(finding.is_same, one)))
        self.own = self.passages[self.at]

    def section(self) -> Whole:
        """All that stands under its heading, with subsections."""
        path = self.own[0].passage.headings

        def is_inside(at: int) -> bool:
            headings = self.passages[at][0].passage.headings if 0 <= at < len(self.passages) else None
            return headings == path or bool(path and headings and headings.startswith(path + "\n"))

        first = last = self.at
        while is_inside(first - 1):
            first -= 1
        while is_inside(last + 1):
            last += 1
        return [finding for passage in self.passages[first : last + 1] for finding in passage]

    def with_context(self) -> Whole:
        """Its passage, with the paragraph before and the one after where one cannot be read without the other."""
        found = list(self.own)
        if self.at and _leads_to(before := self.passages[self.at - 1], self.own):
            found = (before if any(map(is_structured, before)) else blocks(before)[-1]) + found
        for after in self.passages[self.at + 1 : self.at + 2]:
            found += blocks(after)[0] if _leads_to(self.own, after) else []
        return found


def window(passage: Whole, finding: Finding, most: int) -> Whole:
    """As much of a passage around a finding as fits in `most` columns."""
    first = last = next((at for at, one in enumerate(passage) if finding.is_same(one)), 0)
    while (first or last < len(passage) - 1) and size(passage[max(0, first - 1) : last + 2]) <= most:
        first, last = max(0, first - 1), min(len(passage) - 1, last + 1)
    return passage[first : last + 1]


def outline(file: File) -> list[Whole]:
    """A file's passages in an order that covers it evenly: the first of each section, then the second, and so on.

    Bylines, captions and other scraps come last.
    """
    passages = wholes(one for one in findings_in(file.index.passages_of(file)) if one.statement.by != "page")
    seen: Counter[str] = Counter()
    ranks = []
    for passage in passages:
        is_prose = size(passage) > SCRAP and any(_STOP.search(one.text) or is_item(one) for one in passage)
        is_scrap = (
            not is_prose or sum(bool(LABELLED.match(one.text)) and one.statement.gap == "\n" for one in passage) > 2
        )
        ranks.append(len(passages) if is_scrap else seen[passage[0].passage.headings])
        seen[passage[0].passage.headings] += not is_scrap
    return [passages[at] for at in sorted(range(len(passages)), key=ranks.__getitem__)]
