"""Writing Markdown that shows a source's text, and can do nothing else."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from wikic.markdown.inline import escape, escape_block_start, escape_cell

_HARMLESS = re.compile(r"(?:[^\W_]|[ ,.;:/()'\"?!+-])*+")
_SPECIAL = re.compile(r"[\\`*%~$_#&]|<[A-Za-z/!?%]|[\[^]\[|\[\^|\][(:]")
_MARKER = re.compile(r" *(?:[>|=+-]|\d+[.)])")
_FIGURE = re.compile(r"[^\w]{0,3}\d[\d.,\s]*[^\w]{0,3}")
_ROUND = str.maketrans("[]", "()")
_KEPT_SPACE = "\U0010fffd"


def prose(text: str) -> str:
    """Unlike `escape` alone, it keeps a space that the author put between Chinese words."""
    if not _SPECIAL.search(text) and text.isprintable() and not _MARKER.match(text):
        return " ".join(text.split())
    if text.isascii():
        return escape(text)
    spaced = re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", _KEPT_SPACE, " ".join(text.split()))
    return escape(spaced).replace(_KEPT_SPACE, " ")


def paragraph(markdown: str) -> str:
    """Inline Markdown whose lines cannot begin another kind of block."""
    lines = filter(None, map(str.strip, markdown.split("\n")))
    return "  \n".join(map(escape_block_start, lines))


def struck(words: str) -> str:
    """Words that were struck through, where `~~` cannot stand."""
    return f"[struck out: {words}]"


def image(description: str, target: str) -> str:
    return f"![{prose(description[:400].translate(_ROUND))}]({target})"


def heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {escape(f'x {text}')[2:]}"


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    lines = re.sub(r"\A(?:[ \t]*\n)+", "", code).rstrip()
    return f"{fence}{language}\n{lines}\n{fence}"


def _cell(text: str) -> str:
    return text.strip() if _HARMLESS.fullmatch(text) else escape_cell(text)


def with_one_header(rows: list[list[str]], marked: int = 0) -> list[list[str]]:
    """Markdown has one header row, so the name of a group goes before the name of each of its columns.

    `marked` rows are known to be headers. So is a row that tells apart the columns under a merged name.
    """
    count = max(marked, 1)
    while count < min(len(rows) - 1, 4) and _divides(rows[count - 1], rows[count]):
        count += 1
    if not 1 < count < len(rows):
        return rows
    names = (dict.fromkeys(filter(None, column)) for column in zip_longest(*rows[:count], fillvalue=""))
    return [[" ".join(column) for column in names], *rows[count:]]


def _divides(above: list[str], row: list[str]) -> bool:
    """Whether a row has names under the merged cells of the one above, and nothing new under its other cells."""
    pairs = list(zip(above, row, strict=False))
    grouped = [cell for name, cell in pairs if name and above.count(name) > 1]
    others = [cell for name, cell in pairs if name and above.count(name) == 1 and cell not in ("", name)]
    return len(set(grouped)) > 1 and not others and not any(map(is_figure, grouped))


def is_figure(cell: str) -> bool:
    """Whether a cell holds an amount. A year is not one, since it may well name a column."""
    return bool(_FIGURE.fullmatch(cell)) and not re.fullmatch(r"(?:19|20)\d\d", cell)


def table(rows: Iterable[Sequence[str]], columns: int) -> str:
    """The first row is the header. A short row is padded, but not without end."""
    lines: list[str] = []
    for row in rows:
        padding = columns - len(row) if not lines or columns < 100 else 0
        lines.append(f"| {' | '.join([*map(_cell, row), *[''] * padding])} |")
    return "\n".join([lines[0], f"|{' --- |' * columns}", *lines[1:]])


def letters(text: str) -> str:
    """What two spellings of a passage share when spacing, case and punctuation are set aside."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
