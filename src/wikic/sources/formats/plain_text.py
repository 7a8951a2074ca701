"""The structure that plain text has, and that Markdown would run together: a title, tables and folder trees."""

import re
from collections.abc import Callable

from wikic.markdown.inline import width
from wikic.markdown.spans import blank, fences
from wikic.markdown.unmarked import TABBED_ROWS, TREE
from wikic.sources import markup

_FIRST_LINE = re.compile(r"\s*([^\W_].*?)[ \t]*\n([ \t]*\n)?(?=\s*(\S.*))")


def with_title(text: str) -> str:
    """A short first line that is no sentence, with a gap or a much longer line below it, becomes the heading."""
    found = _FIRST_LINE.match(text)
    if not found or width(found[1]) > 80 or re.search(r"[.,;:!。，；：！]$|\t|: .*\d|::|^\d+[.)] ", found[1]):
        return text
    line, gap, following = found.groups()
    if re.match(r"={3}|-{3}", following) or (": " in line and ": " in following[:40]):
        return text
    stands_apart = gap or (width(line) < min(40, width(following) / 1.5) and not following[0].islower())
    return f"# {line}\n\n{text[found.end() :]}" if stands_apart else text


def _table(rows: str) -> str:
    cells = [re.split(r"\t", row) for row in rows.splitlines()]
    if len({len(row) for row in cells}) > 1:  # Tabs that only line the columns up.
        aligned = [re.split(r"\t+", row) for row in rows.splitlines()]
        cells = aligned if len({len(row) for row in aligned}) == 1 else cells
    if all(re.fullmatch(r"[-*•]|\d+[.)]", row[0]) for row in cells):  # A list.
        return rows
    return markup.table(cells, max(map(len, cells)))


def _replaced(text: str, pattern: re.Pattern[str], replacement: Callable[[str], str]) -> str:
    parts, position = [], 0
    for found in pattern.finditer(blank(text, list(fences(text)))):
        if (new := replacement(found[0])) != found[0]:
            parts += [text[position : found.start()].strip("\n"), new]
            position = found.end()
    return "\n\n".join(filter(None, [*parts, text[position:].lstrip("\n")])) if parts else text


def with_blocks(text: str) -> str:
    """Rows with tabs between their cells become a table, and a drawn tree becomes a code block."""
    if "\t" in text:
        text = _replaced(text, TABBED_ROWS, _table)
    if "─" in text or "-- " in text:
        text = _replaced(text, TREE, markup.fenced)
    return text
