"""Taking running headers, footers, page numbers and line numbers off the pages."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise

from wikic.language import vocabulary
from wikic.markdown.inline import width
from wikic.sources.formats.pdf.lines import GAP, Line, Page

_BARE_NUMBER = re.compile(
    rf"(?i)\W*{vocabulary.pattern('BEFORE_PAGE_NUMBER')}?(\d{{1,4}}|[ivx]{{1,6}})(?: ?/ ?\d{{1,4}})?"
    rf"{vocabulary.pattern('AFTER_PAGE_NUMBER')}?\W*"
)
_LINE_NUMBERS = (re.compile(r"^(\d{1,4})(?:[\t ]|$)"), re.compile(r"(?:^|\t)(\d{1,4})$"))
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


def _counts_lines(numbered: list[tuple[Line, re.Match[str]]], page: Page) -> bool:
    """Whether numbers go up evenly down the page, beside prose that runs on from line to line."""
    numbers = [int(number[1]) for _, number in sorted(numbered, key=lambda pair: -pair[0].y)]
    step, count = Counter(b - a for a, b in pairwise(numbers)).most_common(1)[0]
    if step not in (1, 2, 5, 10) or count < max(0.75 * (len(numbers) - 1), 4 if step == 1 else 2):
        return False
    rest = {id(line): line.text.replace(number[0], "", 1) for line, number in numbered}
    texts = [text for line in page.lines if (text := rest.get(id(line), line.text))]
    beside = [text for text in rest.values() if text] or texts
    running = [text for text in beside if width(text) > 30 and text.count(GAP) < 3 and not text[0].isupper()]
    return len(running) > 0.3 * len(beside) and step * len(numbers) > len(texts) / 3


def remove_line_numbers(page: Page) -> None:
    """Drafts and legal papers number their lines in the left or the right margin."""
    for side, pattern in enumerate(_LINE_NUMBERS):
        found = [(line, number) for line in page.lines if (number := pattern.search(line.text))]
        edges = [-line.right if side else line.left for line, _ in found]
        outer = min(edges, default=0)
        numbered = [pair for pair, edge in zip(found, edges, strict=True) if edge - outer < 1.3 * pair[0].size]
        if len(numbered) < 3 or not _counts_lines(numbered, page):
            continue
        for line, number in numbered:
            line.text = line.text[: number.start()] + line.text[number.end() :]
            if GAP in number[0]:
                del line.cells[-side]
                line.left, line.right = line.cells[0][0], line.cells[-1][1]
        page.lines = [line for line in page.lines if line.text]
