"""Lines whose cells stand under each other, as the rows of a table under one header."""

import re
from dataclasses import replace

from wikic.sources import markup
from wikic.sources.formats.pdf.lines import GAP, Line

Span = tuple[float, float]
_MOST_HEADER_LINES = 5


def _cells(row: Line) -> list[tuple[str, Span]]:
    return list(zip(row.text.split(GAP), row.cells, strict=False))


def _overlap(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _has_figures(row: Line) -> bool:
    return any(map(markup.is_figure, row.text.split(GAP)))


def fits_a_column(line: Line, row: Line) -> bool:
    """Whether a line with one cell is close to a row, and as narrow as one of its columns."""
    under = sum(_overlap(line.cells[0], cell) > 0 for cell in row.cells)
    narrow = line.right - line.left < 0.6 * (row.right - row.left) and row.left - 30 < line.left < row.right
    return under < 2 and narrow and abs(line.y - row.y) < 2.2 * row.size and not line.heading


def _slots(row: Line, model: Line) -> list[int]:
    """For each cell of a row, the cell of the model row that it stands under."""
    if len(row.cells) == len(model.cells):
        return list(range(len(row.cells)))
    return [max(range(len(model.cells)), key=lambda at: _overlap(cell, model.cells[at])) for cell in row.cells]


def _unglued(row: Line, model: Line) -> Line:
    """Figures that fill their cells stand no further apart than words, and are told apart by the model row."""
    texts, cells = [], []
    for text, span in _cells(row):
        under, words = [cell for cell in model.cells if _overlap(cell, span) > 0], text.split()
        glued = len(words) == len(under) > 1 and all(re.search(r"\d", word) for word in words[1:])
        texts += words if glued else [text]
        cells += under if glued else [span]
    return replace(row, text=GAP.join(texts), cells=cells)


def _covered(label: Span, free: list[int], columns: list[Span], grouped: bool) -> range:
    """The columns that a name in a header stands over: those that it is centred on, or flush with."""

    def miss(run: range) -> tuple[int, int]:
        left, right = columns[run[0]][0], columns[run[-1]][1]
        off = abs((left + right - label[0] - label[1]) / 2)
        if len(run) == 1:
            off = min(off, abs(left - label[0]), abs(right - label[1]))
        return round(off / 16), -len(run) if grouped else len(run)

    runs = (range(first, last + 1) for first in free for last in free if first <= last)
    return min((run for run in runs if set(run) <= set(free)), key=miss, default=range(0))


def _header(lines: list[Line], model: Line) -> list[str]:
    """One name for each column from several lines, in which names wrap or stand over a group of columns."""
    names: list[list[str]] = [[] for _ in model.cells]
    for line in reversed(lines):
        labels, below = _cells(line), [" ".join(name) for name in names if name]
        grouped = len(set(below)) < len(below)
        nearest = _slots(line, model)
        for at, (text, span) in enumerate(labels):
            others = set(nearest) - {nearest[at]}
            free = [column for column in range(len(names)) if column not in others and names[column]]
            spreads = len(labels) < len(names) and nearest[at] in free
            for column in _covered(span, free, model.cells, grouped) if spreads else [nearest[at]]:
                names[column].insert(0, text)
    return [" ".join(name) for name in names]


def _header_lines(rows: list[Line], model: Line) -> int:
    """The header ends where the figures begin. Of the lines after its first, only one may have every column."""
    first = next((at for at, row in enumerate(rows[: _MOST_HEADER_LINES + 1]) if _has_figures(row)), 1)
    while first > 1 and len(rows[first - 1].cells) == 1 and _slots(rows[first - 1], model) == [0]:
        first -= 1  # The name of a group of rows.
    full = [at for at, row in enumerate(rows[:first]) if len(row.cells) == len(model.cells)]
    return full[1] if len(full) > 1 else max(first, 1)


def grid(rows: list[Line]) -> list[list[str]] | None:
    """The header and the rows. None if the cells do not line up."""
    model = max(rows, key=lambda row: (len(row.cells), _has_figures(row)))
    rows = [_unglued(row, model) if len(row.cells) < len(model.cells) else row for row in rows]
    count = _header_lines(rows, model)
    found = [_header(rows[:count], model)]
    for before, row in zip(rows[count - 1 :], rows[count:], strict=False):
        slots = _slots(row, model)
        if len(set(slots)) < len(slots):
            return None
        placed = dict(zip(slots, row.text.split(GAP), strict=False))
        partial = len(slots) < len(model.cells) and not _has_figures(row)
        if partial and (0 not in slots or row.text[:1].islower()) and before.y - row.y < 1.5 * row.size:
            found[-1] = [f"{cell} {placed.get(at, '')}".strip() for at, cell in enumerate(found[-1])]  # It wraps.
        else:
            found.append([placed.get(at, "") for at in range(len(model.cells))])
    return found


def continued(before: list[Line], after: list[Line]) -> list[list[str]] | None:
    """The rows of `after` with no header, if they go on with the table that `before` ended a page with."""
    last, first = (max(rows, key=lambda row: len(row.cells)) for rows in (before, after))
    if len(last.cells) != len(first.cells) or any(
        _overlap(one, other) < -2 * last.size for one, other in zip(last.cells, first.cells, strict=True)
    ):
        return None
    named = (after[0].bold and not before[-1].bold) or (_has_figures(before[-1]) and not _has_figures(after[0]))
    return None if named or after[0].text == before[0].text else grid(after)
