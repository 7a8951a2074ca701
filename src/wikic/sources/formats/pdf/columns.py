"""Putting a page's lines into reading order, whatever order they were drawn in."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from wikic.markdown.inline import width
from wikic.sources.formats.pdf.lines import GAP, Line

_PROSE = 22


def _edges(lines: list[Line]) -> list[float]:
    """The left edge of each column after the first: where lines of prose begin, with prose ending to their left."""
    spans = [
        (left, right, line.y)
        for line in lines
        if len(line.cells) <= 3
        for text, (left, right) in zip(line.text.split(GAP), line.cells, strict=False)
        if len(text) >= _PROSE or (len(text) >= _PROSE / 2 and width(text) >= _PROSE)
    ]
    edges: list[float] = []
    for edge, count in sorted(Counter(round(left / 3) * 3 for left, _, _ in spans).items()):
        if count < 3 or (edges and edge - edges[-1] < 80):
            continue
        heights = [y for left, _, y in spans if abs(left - edge) <= 3]
        beside = [(left, right) for left, right, y in spans if min(heights) - 3 <= y <= max(heights) + 3]
        before = sum(right <= edge for _, right in beside)
        if before >= 3 and sum(left < edge - 4 and right > edge for left, right in beside) < before / 2:
            edges.append(edge - 4)
    return edges


def _parts(line: Line, edges: list[float]) -> list[Line]:
    """A line cut where it jumps from one column to the next. A table across the page stays whole."""
    columns = [bisect_right(edges, left) for left, _ in line.cells]
    crossing = any(bisect_right(edges, right - 2) > at for at, (_, right) in zip(columns, line.cells, strict=True))
    if len(set(columns)) == 1 or crossing or len(line.cells) > len(edges) + 2:
        return [line]
    parts = []
    for column in dict.fromkeys(columns):
        own = [pair for at, pair in zip(columns, zip(line.text.split(GAP), line.cells, strict=False), strict=True)
               if at == column]  # fmt: skip
        cells = [cell for _, cell in own]
        parts.append(replace(line, text=GAP.join(t for t, _ in own), cells=cells, left=cells[0][0], right=cells[-1][1]))
    return parts


def _is_table(lines: list[Line]) -> bool:
    """Cells side by side each begin afresh, where the lines of a column run on from each other."""
    texts = [text for line in lines if GAP in line.text for text in line.text.split(GAP) if text]
    fresh = sum(text[0].isupper() or text[0].isdigit() for text in texts)
    return 0 < len(texts) < len(lines) and fresh > 0.8 * len(texts)


def _measure(column: list[Line]) -> None:
    if column:
        extent = min(line.left for line in column), sorted(line.right for line in column)[len(column) * 9 // 10]
        for line in column:
            line.column = extent


def measure_columns(lines: list[Line]) -> None:
    """For lines that are in reading order already. A column ends where the text jumps up the page."""
    starts = [at for at in range(len(lines)) if at == 0 or lines[at].y > lines[at - 1].y + lines[at].size]
    for start, end in pairwise([*starts, len(lines)]):
        _measure(lines[start:end])


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Down each column in turn, between the lines that span the page. Each line learns its column's extent."""
    edges = [] if _is_table(lines) else _edges(lines)
    if not edges:
        _measure(lines)
        return lines
    lines = [part for line in lines for part in _parts(line, edges)]
    places = {id(line): (bisect_right(edges, line.left), bisect_right(edges, line.right - 2)) for line in lines}
    spanning = sorted(-line.y for line in lines if places[id(line)][0] != places[id(line)][1])
    groups: dict[tuple[int, int], list[Line]] = {}
    for line in lines:
        groups.setdefault(places[id(line)], []).append(line)
    for group in groups.values():
        _measure(group)

    def position(line: Line) -> tuple[int, int, int]:
        first, last = places[id(line)]
        return bisect_right(spanning, -line.y + 1), -1 if first != last else first, -round(line.y / 3)

    return sorted(lines, key=position)
