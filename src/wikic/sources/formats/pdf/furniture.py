"""Taking running headers, footers and page numbers off the pages."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise

from wikic.language import vocabulary
from wikic.sources.formats.pdf.lines import Line, Page

_BARE_NUMBER = re.compile(
    rf"(?i)\W*{vocabulary.pattern('BEFORE_PAGE_NUMBER')}?(\d{{1,4}}|[ivx]{{1,6}})(?: ?/ ?\d{{1,4}})?"
    rf"{vocabulary.pattern('AFTER_PAGE_NUMBER')}?\W*"
)
_MARGIN = 0.16


def _marginal(page: Page, body: float) -> Iterator[Line]:
    """The lines in the top or bottom margin that stand clear of the text."""
    reach = _MARGIN * (page.top - page.bottom)
    for sign, edge in ((1, page.top), (-1, page.bottom)):
        ordered = sorted(page.lines, key=lambda line: -sign * line.y)
        for at, (line, following) in enumerate(pairwise(ordered[:5])):
            further = 1.6 if _BARE_NUMBER.fullmatch(line.text) else 1
            if not abs(edge - line.y) < reach * further or line.size > 1.2 * body:
                break
            if abs(line.y - following.y) > 1.75 * max(line.size, body):
                yield from ordered[: at + 1]
                break


def _marks(page: Page, line: Line) -> set[Hashable]:
    """What a line has in common with its like on other pages: its words, or a number that counts the pages."""
    text, height = " ".join(line.text.split()), round(line.y / 4)
    marks: set[Hashable] = {("words", height, text)}
    for number in re.finditer(r"(?<![\d.,])\d{1,4}(?![.,]?\d)", text):
        offset = int(number[0]) - page.number
        if not text.endswith((".", "。")) and number.start() > 0:
            marks.add(("form", height, text[: number.start()], text[number.end() :], offset))
        if number[0] in (line.text.split("\t")[0], line.text.split("\t")[-1]):
            marks.add(("count", height, offset))
    return marks


def remove_furniture(pages: list[Page], body: float) -> None:
    candidates = [(page, line, _marks(page, line)) for page in pages for line in _marginal(page, body)]
    counts = Counter(mark for _, mark in {(page.number, mark) for page, _, marks in candidates for mark in marks})
    needed = 2 if len(pages) < 6 else 3
    for page, line, marks in candidates:
        bare = _BARE_NUMBER.fullmatch(line.text)
        numbered = bare and (not bare[1].isdecimal() or int(bare[1]) <= len(pages))
        if not line.heading and (numbered or any(counts[mark] >= needed for mark in marks)):
            page.lines = [other for other in page.lines if other is not line]
