"""Closing the gaps that lines leave when they go, so that what stays is not read with the wrong neighbour."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from wikic.data.records import Line
from wikic.markdown.inline import is_lead_in

Fate = tuple[Line, list[Line]]
"""A line of a page, and what now stands in its place: itself, quotations, or nothing."""


def _items(block: Sequence[Fate]) -> Iterator[tuple[Line, list[Line]]]:
    """The first line of each list item, with all that is left of the item."""
    starts = [at for at, (line, _) in enumerate(block) if not at or not line.joins]
    for start, end in zip(starts, [*starts[1:], len(block)], strict=True):
        yield block[start][0], [line for _, left in block[start:end] for line in left]


def _list(block: Sequence[Fate]) -> Iterator[Line]:
    """What is left of an item still opens one, and the children of an item that went move up a level."""
    gone: list[int] = []
    for first, left in _items(block):
        gone = [depth for depth in gone if depth < first.depth]
        for at, line in enumerate(left):
            orphaned = line.joins and not at and line != first
            opening = replace(line, joins=False, marker=first.marker) if orphaned else line
            yield replace(opening, depth=max(0, line.depth - len(gone))) if line.form == "item" else line
        gone += [] if left else [first.depth]


def _as_paragraphs(items: Sequence[Line]) -> Iterator[Line]:
    number = 0
    for line in items:
        number += not line.joins
        apart = replace(line, form="prose", paragraph=f"{line.paragraph}.{number}", marker="", depth=0, joins=False)
        yield apart if line.form == "item" else line


def close_gaps(fates: Sequence[Fate]) -> list[Line]:
    """The lines that are left. What stands in for a row goes below its table.

    A list that nothing parts any longer from another, or from another's lead-in, becomes paragraphs.
    """
    lines: list[Line] = []
    for _, under_heading in groupby(fates, key=lambda fate: (fate[0].section, fate[0].heading)):
        start, parted = len(lines), True
        for (form, _, procedure), run in groupby(
            under_heading, key=lambda fate: (fate[0].form, fate[0].header, fate[0].procedure)
        ):
            block = list(run)
            if form == "row":
                block.sort(key=lambda fate: fate[1] != [fate[0]])
            left = [line for _, stand_ins in block for line in stand_ins]
            if form == "item" and not procedure:
                left = list(_list(block))
                if not parted and len(lines) > start and (lines[-1].form == "item" or is_lead_in(lines[-1].text)):
                    left = list(_as_paragraphs(left))
            lines += left
            parted = bool(block[-1][1])
    return lines
