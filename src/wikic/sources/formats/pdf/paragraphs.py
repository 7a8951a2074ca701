"""From lines to Markdown: paragraphs, lists, code and tables, with a marker where each page begins."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

from wikic.data import machine_read
from wikic.language.sentences import sentence_spans
from wikic.markdown.inline import one_line, width
from wikic.sources import markup
from wikic.sources.formats.pdf import tables
from wikic.sources.formats.pdf.lines import Line, Page

_BOXES = {"☐": "[ ] ", "☑": "[x] ", "☒": "[x] "}
_BULLET = re.compile(r"[☐☑☒•●○◦▪■‣·\uf0b7\uf0a7]\s*|[–*-]\s+")
_NUMBERED = re.compile(r"\d{1,2}[.)]\s|\(?[a-z]\)\s|\[\d{1,3}\]\s|[（(]\d{1,2}[)）]")
_ENDED = re.compile(r"[.!?:。！？：][\"'”’)）」\]⁰-⁹¹²³]*$")
_HYPHENATED = re.compile(r"([^\W\d_]+)[-‐]$")
_LEADERS = re.compile(r"(?:[.·]\s?){5,}")
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass
class _Block:
    kind: Literal["heading", "prose", "code", "table"]
    lines: list[Line]
    text: str = ""
    rows: list[list[str]] | None = None


def _is_full(line: Line, following: Line, right: float) -> bool:
    """Whether the next word would not have fitted on this line."""
    word = following.text.split(None, 1)[0] if following.text.strip() else ""
    needed = 2.5 if not word[:1].isascii() and width(word) > len(word) else 0.6 * len(word) + 1.5
    return line.right + needed * line.size > right


def _has_cells(line: Line) -> bool:
    if len(line.cells) < 2:
        return False
    listed = len(line.cells) == 2 and (_BULLET.match(line.text) or _NUMBERED.match(line.text))
    return len(line.cells) < 40 and not (listed or line.heading or _LEADERS.search(line.text))


def _tabular(lines: list[Line]) -> list[bool]:
    """Whether each line is in a table. One with a single cell is if it wraps, or heads, a cell of a row beside it."""
    celled = [*map(_has_cells, lines), False]
    within = list(celled)
    for at, line in enumerate(lines):
        above, below = at > 0 and celled[at - 1], celled[at + 1]
        if not celled[at] and (above or below) and len(line.cells) == 1:
            row = lines[at - 1] if above else lines[at + 1]
            inner = line.left > row.cells[0][1] or (below and line.right < row.left)
            within[at] = tables.fits_a_column(line, row) and ((above and below) or (inner and len(row.cells) > 1))
    found: list[bool] = []
    for inside, run in groupby(range(len(lines)), within.__getitem__):
        places = list(run)
        found += [inside and sum(celled[at] for at in places) > 1] * len(places)
    return found


def _carry_header(before: list[_Block], after: list[_Block]) -> None:
    """A table that goes on over a page break has its header again. Footnotes may stand between."""
    if not after or not (after[0].kind == "table" or (len(after[0].lines) == 1 and _has_cells(after[0].lines[0]))):
        return
    size = after[0].lines[0].size
    closing = next((b for b in reversed(before) if b.kind != "prose" or b.lines[-1].size > 0.93 * size), None)
    if closing and closing.rows and (rows := tables.continued(closing.lines, after[0].lines)):
        after[0].kind = "table"
        after[0].rows = rows if rows[0] == closing.rows[0] else [closing.rows[0], *rows]


class Writer:
    """Unless it `joins_scans`, each scan keeps its own words, since a model is going to read it anew."""

    def __init__(self, pages: list[Page], joins_scans: bool) -> None:
        self._pages, self._joins_scans = pages, joins_scans
        steps = Counter(
            round((a.y - b.y) / a.size, 1)
            for page in pages
            for a, b in pairwise(page.lines)
            if a.size and 0.9 < (a.y - b.y) / a.size < 2.6 and not _ENDED.search(a.text[-6:]) and not a.heading
        )
        self._leading = steps.most_common(1)[0][0] if steps else 1.2

    @cached_property
    def _words(self) -> set[str]:
        """The words that stand whole inside a line somewhere."""
        inner = (line.text.lower().split()[1:-1] for page in self._pages for line in page.lines)
        return {word.strip(".,;:!?()\"'“”") for word in {word for words in inner for word in words}}

    def _join(self, texts: list[str]) -> str:
        """A hyphen at the end of a line goes, unless the document shows that it belongs to the word."""
        parts = []
        for text, following in pairwise(texts):
            if not text.endswith(("-", "‐", "–", "/")) or text[-2:-1] == " ":
                parts += [text, " "]
                continue
            broken, rest = _HYPHENATED.search(text[-40:]), _LETTERS.match(following)
            if not (broken and rest) or rest[0] in ("and", "or", "und", "oder"):
                parts += [text, " " if broken and rest else ""]
                continue
            first, second = broken[1].lower(), rest[0].lower()
            halves = min(len(first), len(second)) > 2 and first in self._words and second in self._words
            compound = f"{first}-{second}" in self._words or rest[0][0].isupper() or halves
            parts.append(text if compound and first + second not in self._words else text[:-1])
        return one_line("".join([*parts, texts[-1]])) if parts else texts[0].strip()

    def _runs_on(self, block: _Block, line: Line) -> bool:
        """Whether a line is more of the same paragraph."""
        last = block.lines[-1]
        ended, lower = _ENDED.search(last.text[-6:]), line.text[:1].islower()
        if abs(last.size - line.size) > (0.3 if lower else 0.12) * last.size or _BULLET.match(line.text):
            return False
        if _LEADERS.search(last.text):  # An entry of a table of contents.
            return False
        if last.bold and not line.bold and not lower and len(block.lines) == 1:
            return False
        step = (last.y - line.y) / last.size
        if step < -1 or line.column != last.column:  # It is at the top of another column.
            return not ended and (lower or _is_full(last, line, last.column[1]))
        if step > self._leading * 1.25 + 0.05 or step < 0.5:
            return not ended and lower and 0 < step < 2.6
        if _NUMBERED.match(line.text) and (ended or _NUMBERED.match(block.lines[0].text)):
            return False
        if not ended and lower:
            return True
        right = max(line.right, *(other.right for other in block.lines[-3:]))
        if ended:
            hanging = len(block.lines) == 1 and (_BULLET.match(last.text) or _NUMBERED.match(last.text))
            indented = line.left - last.left > 0.7 * line.size and not hanging
            return not indented and _is_full(last, line, max(right, last.column[1] - 4 * last.size))
        wide = last.right - last.left > 0.6 * (last.column[1] - last.column[0])
        return wide and _is_full(last, line, right - 3 * last.size)

    def _blocks(self, lines: list[Line]) -> list[_Block]:
        found: list[_Block] = []
        for line, tabular in zip(lines, _tabular(lines), strict=True):
            block = found[-1] if found else None
            kind: Literal["heading", "prose", "code", "table"] = (
                "heading" if line.heading else "table" if tabular else "code" if line.mono else "prose"
            )
            alike = block is not None and block.kind == kind != "heading"
            if block and alike and (kind != "prose" or self._runs_on(block, line)):
                block.lines.append(line)
            else:
                found.append(_Block(kind, [line]))
        for block in found:
            block.text = self._join([line.text for line in block.lines]) if block.kind in ("prose", "heading") else ""
            block.rows = tables.grid(block.lines) if block.kind == "table" else None
        return found

    def _carry_over(self, before: list[_Block], after: list[_Block]) -> None:
        """A sentence that runs over a page break is finished on the page where it began, above any footnotes."""
        opening = after[0] if after else None
        if not opening or opening.kind != "prose" or _BULLET.match(opening.text):
            return
        first = opening.lines[0]
        closing = next((b for b in reversed(before) if b.kind != "prose" or b.lines[-1].size > 0.93 * first.size), None)
        if not closing or closing.kind != "prose" or _ENDED.search(closing.text[-6:]) or _LEADERS.search(closing.text):
            return
        last = closing.lines[-1]
        full = width(last.text) > 30 and _is_full(last, first, last.column[1] - 3 * last.size)
        if abs(last.size - first.size) < 0.12 * last.size and (first.text[:1].islower() or full):
            _, end = next(sentence_spans(opening.text[:3000]), (0, 0))
            closing.text = self._join([closing.text, opening.text[:end]])
            opening.text = opening.text[end:].lstrip()

    def markdown(self) -> Iterator[str]:
        pages = [self._blocks(page.lines) for page in self._pages]
        for (first, before), (second, after) in pairwise(zip(self._pages, pages, strict=True)):
            if not (first.scan or second.scan) or (first.scan and second.scan and self._joins_scans):
                _carry_header(before, after)
                self._carry_over(before, after)
        for page, blocks in zip(self._pages, pages, strict=True):
            yield f"<!-- page {page.number} -->"
            written = [*filter(None, map(_markdown, blocks)), *filter(None, page.figures)]
            if page.scan:
                yield markup.image("", page.scan)
                yield machine_read.marked(
                    "\n\n".join(written), machine_read.TESSERACT if written else "nobody", page.scan
                )
            else:
                yield from written


def _markdown(block: _Block) -> str:
    lines = block.lines
    if block.kind == "heading":
        return markup.heading(block.text, lines[0].heading)
    if block.rows:
        first = block.rows[0]
        headless = first[0] and any(map(markup.is_figure, first[1:])) and not lines[0].bold
        return markup.table([[""], *block.rows] if headless else block.rows, len(first))
    if block.kind == "table":  # Its cells do not line up, so each row stands alone.
        return "\n\n".join(markup.prose(line.text) for line in lines)
    if block.kind == "code":
        left = min(line.left for line in lines)
        return markup.fenced("\n".join(" " * min(round((x.left - left) / (0.6 * x.size)), 80) + x.text for x in lines))
    marker = _BULLET.match(block.text) or re.match(r"(\d{1,2})[.)] ", block.text)
    if marker:
        lead = f"{marker[1]}. " if marker.lastindex else "- " + _BOXES.get(block.text[0], "")
        return lead + markup.prose(block.text[marker.end() :])
    return markup.prose(_LEADERS.sub("… ", block.text))
