"""Cutting Markdown into blocks that remember their offsets."""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from wikic.markdown.inline import plain, width
from wikic.markdown.links import FOOTNOTE, labels_only
from wikic.markdown.spans import fences

Kind = Literal["heading", "paragraph", "item", "quote", "code", "formula", "table", "note", "comment", "rule"]

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# The name of the group that matches is the kind of block.
_OPENING = re.compile(
    r"(?P<rule>(?= {0,3}(?:-{3,}|\*{3,}|_{3,}|={3,}|(?:[-*] ){2,}[-*])\s*$))"
    r"|(?P<heading> {0,3}#{1,6}[ \t]+(?=\S))"
    r"|(?P<item>[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?)"
    r"|(?P<quote> {0,3}(?:> ?)+(?:\[![\w-]+\][+-]? *)?)"
    r"|(?P<note> {0,3}\[\^?[^\]\n]{1,60}\]:[ \t]| {0,3}\[\^[^\]\s]{1,60}\]:(?=\r?\n))"
)
_UNDERLINE = re.compile(r"(={3,}|-{3,})\s*")
_UNFENCED = re.compile(r"^`[^`\r\n]+\r?$", re.M)
_DIVIDER = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[ \t|:-]+\s*$")
# Lines that are for a program: properties and drawers of Logseq and Org, MDX's imports and comments, block ids,
# and the fences and tags of site generators.
_MACHINERY = re.compile(
    r"[ \t]*(?:(?:- )?[A-Za-z][\w.-]{0,40}:: .*|:[A-Z]+:(?: +\S+)?|CLOCK: \[.*|\^[\w-]+|:::+"
    r"|\{(?:%|\{[<%]) [^{}]* (?:%|[>%]\})\}"
    r"|import .* from [\"'].*|\{:[^{}]*\}|</?[A-Z][a-z]\w*(?: [^<>]*)?/?>)\s*$"
)
_ENCLOSED: tuple[tuple[str, str, Kind], ...] = (
    ("$$", "$$", "formula"),
    ("<pre", "</pre>", "code"),
    ("<!--", "-->", "comment"),
    ("%%", "%%", "comment"),
    ("{/*", "*/}", "comment"),
    ("{% comment %}", "{% endcomment %}", "comment"),
)
_OPENERS = tuple(opener for opener, _, _ in _ENCLOSED)


class Block(NamedTuple):
    """`start` to `end` is the whole block; its words begin at `content`, after any marker."""

    kind: Kind
    start: int
    end: int
    content: int
    level: int = 0


def heading_text(text: str, block: Block) -> str:
    return plain(re.sub(r"\s#+$", "", text[block.content : block.end].split("\n")[0].rstrip()))


def _opening(line: str) -> tuple[Kind, int] | None:
    """The kind of block that a line begins even in the middle of a paragraph, and its marker's length."""
    return (cast("Kind", match.lastgroup), match.end()) if (match := _OPENING.match(line)) else None


def _enclosed(text: str, start: int, line: str) -> tuple[Kind, int] | None:
    """A formula, comment or HTML code block that fills whole lines from here, and where it ends."""
    for opener, closer, kind in _ENCLOSED if line.lstrip().startswith(_OPENERS) else ():
        if line.lstrip().startswith(opener):
            inside = start + line.index(opener) + len(opener)
            end = text.find(closer, inside, inside + 20_000) + len(closer)
            if end > inside and not text[end : end + 200].split("\n")[0].strip():
                return kind, end
    return ("comment", start + len(line.rstrip())) if _MACHINERY.match(line) else None


def _prose_blocks(text: str, first: int, last: int) -> Iterator[Block]:
    lines = [(match.start(), match[0]) for match in _LINE.finditer(text, first, last)]
    index = 0

    def starts_table(at: int) -> bool:
        return "|" in lines[at][1] and at + 1 < len(lines) and bool(_DIVIDER.match(lines[at + 1][1]))

    while index < len(lines):
        start, line = lines[index]
        if not line.strip("\ufeff \t\r\n\u3000\xa0"):
            index += 1
            continue
        if line.startswith("\ufeff"):
            start, line = start + 1, line[1:]
        kind, marker = _opening(line) or ("paragraph", len(line) - len(line.lstrip()))
        level = line[:marker].count("#") if kind == "heading" else 0
        stop = index + 1
        if (enclosed := _enclosed(text, start, line)) and enclosed[1] <= last:
            kind, marker = enclosed[0], 0
            while stop < len(lines) and lines[stop][0] < enclosed[1]:
                stop += 1
        elif kind == "paragraph" and starts_table(index):
            kind, marker = "table", 0
            while stop < len(lines) and "|" in lines[stop][1]:
                stop += 1
        elif kind == "paragraph" and stop < len(lines) and _UNDERLINE.fullmatch(lines[stop][1]):
            kind, level, stop = "heading", 1 if "=" in lines[stop][1] else 2, stop + 1
        elif kind not in ("heading", "rule"):
            while stop < len(lines) and (following := lines[stop][1]).strip("> \t\r\n\u3000\xa0"):
                opening = _opening(following)
                if (opening and not opening[0] == kind == "quote") or starts_table(stop):
                    break
                if _enclosed(text, *lines[stop]):
                    break
                stop += 1
        end = lines[stop - 1][0] + len(lines[stop - 1][1].rstrip())
        yield Block(kind, start, end, min(start + marker, end), level)
        index = stop


def _code_spans(text: str, position: int) -> Iterator[tuple[int, int]]:
    """Fenced code, and code that a web clipper left between two backticks, with only its closing fence.

    Taken for an opening, that fence would turn the prose after it into code, and the code after that into prose.
    """
    while span := next(fences(text, position), None):
        first, last = span
        if text[max(position, first - 5) : first].replace("\r", "").endswith("\n`\n"):
            last = first + len(text[first:last].partition("\n")[0])
            first = max((found.start() for found in _UNFENCED.finditer(text, position, first)), default=last)
        if first < (position := last):
            yield first, last


def fenced(code: str) -> str:
    """A block of code with its fences, if it had lost the first or is written as HTML."""
    if code.lstrip().startswith("<pre"):
        return f"```\n{html.unescape(re.sub('</?(?:pre|code)[^<>]*>', '', code)).strip()}\n```"
    return re.sub(r"(?s)\A`(?!`)(.*)\n`\n`{3,}\Z", r"```\n\1\n```", code)


def blocks(text: str, start: int = 0) -> Iterator[Block]:
    """The blocks of `text` from an offset on. Only white space lies between them."""
    position = start
    for first, last in _code_spans(text, start):
        yield from _prose_blocks(text, position, first)
        position = last
        yield Block("code", first, first + len(text[first:last].rstrip()), first)
    yield from _prose_blocks(text, position, len(text))


def blocks_from(text: str, offset: int) -> Iterator[Block]:
    """The blocks from the one at an offset on. Earlier ones come too, where one of them may span a blank line."""
    before = f"\n{text[:offset]}"
    may_span = any(opener in before for opener in ("\n`", "```", "~~~", *_OPENERS))
    return blocks(text, 0 if may_span else text.rfind("\n\n", 0, offset) + 1)


def line_count(markdown: str) -> int:
    """The lines that some Markdown takes when wrapped at 80 columns."""
    shown = labels_only(FOOTNOTE.sub("", markdown))
    return sum(-(-width(line) // 80) for line in shown.split("\n"))


def prose_lines(body: str, ignored_headings: frozenset[str]) -> int:
    """A page's length: its wrapped lines, without footnotes or the sections named."""
    total, counting = 0, True
    for block in blocks(body):
        if block.kind == "heading":
            counting = heading_text(body, block) not in ignored_headings
        elif counting and block.kind not in ("note", "comment"):
            total += line_count(body[block.start : block.end])
    return total
