"""Marking the lines that are headings: those that the outline names, and those set in larger or bold type."""

import re
from dataclasses import dataclass
from itertools import pairwise

from wikic.markdown.inline import width
from wikic.sources.formats.pdf.lines import GAP, Line, Page
from wikic.sources.markup import letters

_NUMBER = re.compile(r"(?i)(?:chapter |section |appendix )?(\d{1,2}(?:\.\d{1,2})*|[A-Z](?:\.\d+)*|[IVX]+)\.?\s+(?=\w)")
_LEADERS = re.compile(r"(?:\. ?){4}|\t\d+$")


@dataclass(frozen=True)
class Entry:
    """An entry of the outline. `top` is the height that it leads to, if it says."""

    title: str
    depth: int
    page: int
    top: float | None


def _unnumbered(text: str) -> str:
    number = _NUMBER.match(text)
    return letters(text[number.end() :] if number else text)


def _merge(page: Page, start: int, count: int, level: int) -> None:
    line = page.lines[start]
    line.text, line.heading = " ".join(part.text for part in page.lines[start : start + count]), level
    del page.lines[start + 1 : start + count]


def _place(entry: Entry, page: Page, keys: dict[int, tuple[str, str]]) -> None:
    """Find an entry's words on its page. An entry whose words are not there heads nothing."""
    wanted, lines = {letters(entry.title), _unnumbered(entry.title)} - {""}, page.lines
    found = []
    for start, line in enumerate(lines):
        for key in set(keys.get(id(line), ())) - {""} if not line.heading else ():
            count = 1
            while key not in wanted and start + count < len(lines) and any(w.startswith(key) for w in wanted):
                key, count = key + (keys.get(id(lines[start + count]), ("?",))[0] or "?"), count + 1
            found += [(start, count)] if key in wanted else []
    top = page.top if entry.top is None else entry.top
    if found:
        start, count = min(found, key=lambda at: (-round(lines[at[0]].size), abs(lines[at[0]].y - top)))
        _merge(page, start, count, entry.depth + 2)


def follow_outline(pages: list[Page], outline: list[Entry]) -> None:
    keys: dict[int, tuple[str, str]] = {}
    for number in {entry.page for entry in outline}:
        keys |= {id(line): (letters(line.text), _unnumbered(line.text)) for line in pages[number - 1].lines}
    for entry in outline:
        _place(entry, pages[entry.page - 1], keys)


def _stands_out(line: Line, body: float, before: Line | None, after: Line | None) -> bool:
    text = line.text
    if line.heading or line.mono or not (line.bold or line.size > 1.14 * body) or line.size < 0.95 * body:
        return False
    if width(text) > 150 or len(re.findall(r"[^\W\d]", text)) < max(2, len(text) / 3) or _LEADERS.search(text):
        return False
    if text.count(GAP) > bool(_NUMBER.match(text)) or text.endswith((".", ",", "。", "，", ";")):
        return False
    if line.size > 1.14 * body:
        return True
    apart = before is None or bool(before.heading) or not 0 < before.y - line.y < 1.5 * body
    return apart and width(text) < 80 and after is not None and not after.bold and not text[0].islower()


def follow_type(pages: list[Page], body: float, outlined: bool) -> None:
    """The larger the type, the higher the level. Beside an outline, only clearly larger type counts."""
    found = []
    for page in pages:
        at = 0
        while at < len(lines := page.lines):
            line, count = lines[at], 1
            before, after = lines[at - 1] if at else None, lines[at + 1] if at + 1 < len(lines) else None
            if _stands_out(line, body, before, after) and (line.size > 1.14 * body or not outlined):
                while at + count < len(lines) and _goes_on(lines[at + count - 1], lines[at + count], body):
                    count += 1
                if count <= 3 and (count == 1 or not lines[at + count - 1].text.endswith((".", "。"))):
                    _merge(page, at, count, 6)
                    found.append(line)
                    count = 1
            at += count
    found = _without_bylines(pages[0], found, outlined)
    sizes = sorted({round(line.size) for page in pages for line in page.lines if line.heading}, reverse=True)
    known = {round(line.size): line.heading for page in pages for line in page.lines if 0 < line.heading < 6}
    largest = [line for page in pages for line in page.lines if line.heading and round(line.size) == sizes[0]]
    titled = len(largest) == 1 and any(line is largest[0] for line in pages[0].lines) and largest[0].size > 1.14 * body
    for line in found:
        rank = sizes.index(round(line.size)) + 2 - titled
        line.heading = known.get(round(line.size), min(rank, 6))


def _without_bylines(first: Page, found: list[Line], outlined: bool) -> list[Line]:
    """Authors and dates under a title are in large type too, but head nothing."""
    marked = {id(line) for line in found}
    for line, following in reversed(list(pairwise([*first.lines[1:12], first.lines[-1]] if first.lines else []))):
        if id(line) in marked and line.size < first.lines[0].size and (outlined or not line.bold):
            empty = following.size > line.size - 0.3 and (following.heading or id(following) in marked)
            line.heading = 0 if empty or outlined else line.heading
    return [line for line in found if line.heading]


def _goes_on(line: Line, following: Line, body: float) -> bool:
    alike = abs(line.size - following.size) < 0.3 and line.bold == following.bold and line.size > 1.14 * body
    fresh = following.heading or re.match(r"\d[\d.]*\s", following.text)
    return alike and not fresh and 0 < line.y - following.y < 1.6 * line.size
