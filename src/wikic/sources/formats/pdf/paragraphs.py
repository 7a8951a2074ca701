"""From lines to Markdown: paragraphs, lists, code and tables, with a marker where each page begins."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from wikic.language.sentences import sentence_spans
from wikic.markdown.inline import one_line, width
from wikic.sources import markup
from wikic.sources.formats.pdf.lines import GAP, Line, Page

_BULLET = re.compile(r"[•●○◦▪■‣·\uf0b7\uf0a7]\s*|[–*-]\s+")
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


def _is_full(line: Line, following: Line, right: float) -> bool:
    """Whether the next word would not have fitted on this line."""
    word = following.text.split(None, 1)[0] if following.text.strip() else ""
    needed = 2.5 if not word[:1].isascii() and width(word) > len(word) else 0.6 * len(word) + 1.5
    return line.right + needed * line.size > right


def _slots(row: Line, model: Line) -> list[int]:
    """For each cell of a row, the cell of the model row that it stands under."""
    if len(row.cells) == len(model.cells):
        return list(range(len(row.cells)))
    return [
        max(range(len(model.cells)), key=lambda at: min(right, model.cells[at][1]) - max(left, model.cells[at][0]))
        for left, right in row.cells
    ]


def _unglued(row: Line, model: Line) -> Line:
    """Figures that fill their cells stand no further apart than words, and are told apart by the model row."""
    texts, cells = [], []
    for text, (left, right) in zip(row.text.split(GAP), row.cells, strict=False):
        under, words = [cell for cell in model.cells if cell[0] < right and left < cell[1]], text.split()
        glued = len(words) == len(under) > 1 and all(re.search(r"\d", word) for word in words[1:])
        texts += words if glued else [text]
        cells += under if glued else [(left, right)]
    return replace(row, text=GAP.join(texts), cells=cells)


def _has_cells(line: Line) -> bool:
    if len(line.cells) < 2:
        return False
    listed = len(line.cells) == 2 and (_BULLET.match(line.text) or _NUMBERED.match(line.text))
    return len(line.cells) < 40 and not (listed or line.heading or _LEADERS.search(line.text))


def _table(rows: list[Line]) -> str:
    """Rows whose cells line up, as a table. Otherwise each stands alone."""
    model = max(rows, key=lambda row: len(row.cells))
    rows = [_unglued(row, model) if len(row.cells) < len(model.cells) else row for row in rows]
    slots = [_slots(row, model) for row in rows]
    if len(rows) < 2 or any(len(set(own)) < len(own) for own in slots):
        return "\n\n".join(markup.prose(row.text) for row in rows)
    placed = (dict(zip(own, row.text.split(GAP), strict=False)) for own, row in zip(slots, rows, strict=True))
    return markup.table(([row.get(at, "") for at in range(len(model.cells))] for row in placed), len(model.cells))


class Writer:
    def __init__(self, pages: list[Page], body: float) -> None:
        self._pages = pages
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
        celled = [False, *map(_has_cells, lines), False]
        for at, line in enumerate(lines):
            block = found[-1] if found else None
            tabular = celled[at + 1] and (celled[at] or celled[at + 2])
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
        for before, after in pairwise(pages):
            self._carry_over(before, after)
        for page, blocks in zip(self._pages, pages, strict=True):
            yield f"<!-- page {page.number} -->"
            yield from filter(None, map(_markdown, blocks))


def _markdown(block: _Block) -> str:
    lines = block.lines
    if block.kind == "heading":
        return markup.heading(block.text, lines[0].heading)
    if block.kind == "table":
        return _table(lines)
    if block.kind == "code":
        left = min(line.left for line in lines)
        return markup.fenced("\n".join(" " * min(round((x.left - left) / (0.6 * x.size)), 80) + x.text for x in lines))
    marker = _BULLET.match(block.text) or re.match(r"(\d{1,2})[.)] ", block.text)
    if marker:
        return (f"{marker[1]}. " if marker.lastindex else "- ") + markup.prose(block.text[marker.end() :])
    return markup.prose(_LEADERS.sub("… ", block.text))
