"""Writing Markdown that shows a source's text, and can do nothing else."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from wikic.markdown.inline import escape, escape_cell

_HARMLESS = re.compile(r"(?:[^\W_]|[ ,.;:/()'\"?!+-])*+")
_SPECIAL = re.compile(r"[\\`*%~$_#&]|<[A-Za-z/!?%]|[\[^]\[|\[\^|\][(:]")
_MARKER = re.compile(r" *(?:[>|=+-]|\d+[.)])")
_KEPT_SPACE = "\U0010fffd"


def prose(text: str) -> str:
    """Unlike `escape` alone, it keeps a space that the author put between Chinese words."""
    if not _SPECIAL.search(text) and text.isprintable() and not _MARKER.match(text):
        return " ".join(text.split())
    if text.isascii():
        return escape(text)
    spaced = re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", _KEPT_SPACE, " ".join(text.split()))
    return escape(spaced).replace(_KEPT_SPACE, " ")


def heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {escape(f'x {text}')[2:]}"


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    lines = re.sub(r"\A(?:[ \t]*\n)+", "", code).rstrip()
    return f"{fence}{language}\n{lines}\n{fence}"


def _cell(text: str) -> str:
    return text.strip() if _HARMLESS.fullmatch(text) else escape_cell(text)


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
