"""Finding the parts of Markdown that are not prose: code, formulas and comments."""

import re
from collections.abc import Iterable, Iterator

FENCE = re.compile(r"^(?:[ \t>]|[-*+] |\d+[.)] )*?(`{3,}(?=[^`\n]*$)|~{3,})", re.M)
_FENCE_MARK = re.compile("```|~~~")  # Much quicker to rule out than a fence.
_NEW_BLOCK = r"[ \t]*+(?:\r?\n|[-*+] |1[.)] |#{1,6} |\|)"
INLINE = re.compile(
    rf"(?<![`\\])(?P<ticks>`{{1,8}})(?!`)(?:[^\n]|\n(?!{_NEW_BLOCK})){{1,2000}}?(?<!`)(?P=ticks)(?!`)"
    r"|(?<!\\)\$\$[^$]{1,5000}\$\$"
    r"|(?<![\\$\dA-Za-z])\$(?![\s$])[^$\n]{1,400}(?<![\s\\])\$(?![\dA-Za-z])"
)
_HIDDEN = re.compile(INLINE.pattern + r"|(?<!\\)<!--|(?<!\\)%%")
_TABLE = re.compile(r"^(?=[^\n|]*+\|).*+\n((?=[^\n-]*+-)[ \t>|:-]++)\r?$(?:\n(?=[^\n|]*+\|).*+)*+", re.M)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_MAY_OPEN = re.compile("[`$<%]")
_INDENT = re.compile(r"\n(?: {4}|\t)")
_INDENTED = re.compile(r"(?:\A|^(?![ \t]|[-*+] |\d+[.)] |\[\^)[^\r\n].*+\n(?:[ \t]*+\r?\n)++)"
                       r"((?:(?: {4}|\t)(?![ \t]*[-*+] )[^\n]*\n?)+)", re.M)  # fmt: skip


def fences(text: str, position: int = 0) -> Iterator[tuple[int, int]]:
    """The span of each fenced code block. One that is never closed runs to the end of the text, or of its quotation."""
    while _FENCE_MARK.search(text, position) and (opening := FENCE.search(text, position)):
        mark = opening[1]
        unquoted = r"|(?=\n(?![ \t]*>))" if opening[0].lstrip().startswith(">") else ""
        closer = re.compile(rf"\n[ \t>]*{mark[0]}{{{len(mark)},}}[ \t]*(?=\r?$){unquoted}", re.M)
        closing = closer.search(text, opening.end())
        position = closing.end() if closing else len(text)
        yield opening.start(), position


def _cell_count(row: str) -> int:
    return len(_CELL_EDGE.findall(row.strip(" \t\r>").strip("|"))) + 1


def _cell_edges(text: str) -> set[int]:
    """The offsets of the pipes between table cells. A row with too many has some inside a formula, and is left out."""
    edges: set[int] = set()
    for table in _TABLE.finditer(text):
        columns, offset = _cell_count(table[1]), table.start()
        for row in table[0].split("\n"):
            if _cell_count(row) <= columns:
                edges.update(offset + edge.start() for edge in _CELL_EDGE.finditer(row))
            offset += len(row) + 1
    return edges


def verbatim(text: str) -> list[tuple[int, int]]:
    """The spans of code, formulas and comments, in order."""
    blocks = list(fences(text)) if ("`" in text or "~" in text) and ("```" in text or "~~~" in text) else []
    if _INDENT.search(text):
        blocks = sorted(blocks + [match.span(1) for match in _INDENTED.finditer(blank(text, blocks))])
    if not ("`" in text or "$" in text or ("<" in text and "<!--" in text) or "%" in text):
        return blocks
    rest, position, found = blank(text, blocks), 0, list(blocks)
    unclosed = set()
    edges = _cell_edges(rest) if "$" in rest and "|" in rest else set()
    while opener := _MAY_OPEN.search(rest, position):
        if not (match := _HIDDEN.match(rest, opener.start())):
            position = opener.end()
            continue
        if edges and match[0].startswith("$") and not edges.isdisjoint(range(*match.span())):
            position = match.start() + 1  # Dollar signs in two cells are not a formula.
            continue
        position = match.end()
        closer = {"<!--": "-->", "%%": "%%"}.get(match[0])
        if closer:
            end = -1 if closer in unclosed else rest.find(closer, position)
            if end < 0:
                unclosed.add(closer)
                continue
            position = end + len(closer)
        found.append((match.start(), position))
    return sorted(found)


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span, in rising order, replaced. One that overlaps an earlier one is left out."""
    parts, position = [], 0
    for start, end, new in edits:
        if start >= position:
            parts += [text[position:start], new]
            position = end
    return "".join(parts) + text[position:]


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with the spans overwritten by NULs. Offsets and line numbers stay."""
    parts, position = [], 0
    for start, end in spans:
        start = max(start, position)
        if end > start:
            parts += [text[position:start], "\n".join("\0" * len(x) for x in text[start:end].split("\n"))]
            position = end
    return "".join(parts) + text[position:]


def mask(text: str) -> str:
    """The text with code, formulas and comments blanked, so that a pattern sees prose only."""
    return blank(text, verbatim(text))
