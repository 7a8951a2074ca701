"""A page body as the small units that are compared and merged: sentences, rows, headings, blocks."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from wikic.language.sentences import sentence_spans
from wikic.markdown.blocks import Block, blocks
from wikic.markdown.formatting import code_key, unquoted
from wikic.markdown.inline import WITHDRAWN, cells, plain
from wikic.markdown.links import FOOTNOTE

_CITED = re.compile(rf"{FOOTNOTE.pattern}(?:{FOOTNOTE.pattern})*+(?![.,;。，；])")
_LINE_PREFIX = re.compile(r"[ \t]*\r?\n[ \t]*(?:>[ \t]*)+(?:(?:[-*+]|\d{1,3}[.)])[ \t]+)?")
_PICTURE = re.compile(r"!\[.*\]\(.*?([^/()]+)\)")
_LONGEST_RUN = 8


@dataclass(frozen=True, slots=True)
class Unit:
    """`gap + marker + text`, unit after unit, is the body. `marker` is a list's bullet or the like.

    Only the first unit of a block has a `marker`, and each has that as its `opening`. `relabelled` is the text
    with our labels for its footnotes, on a page where those were renumbered.
    """

    kind: str
    text: str
    gap: str
    marker: str
    key: str
    section: str
    block: int
    opening: str = ""
    relabelled: str = ""

    @property
    def notes(self) -> list[str]:
        return [] if self.kind in ("note", "code") else FOOTNOTE.findall(self.text)

    @property
    def our_notes(self) -> set[str]:
        """Its footnotes, by the labels that we gave them."""
        return set(FOOTNOTE.findall(self.relabelled) if self.relabelled and self.notes else self.notes)


def unit_key(markdown: str) -> str:
    """What stays the same when a unit is wrapped, linked or cited differently. Of a picture, that is its name."""
    words = plain(unquoted(markdown).replace("\\|", "|"))
    picture = None if words else _PICTURE.match(markdown)
    return picture[1] if picture else "".join(words.split())


def heading_markdown(heading: str) -> str:
    """A heading's words, without its `#` marks or its underline."""
    line = heading.splitlines()[0].strip()
    marked = re.fullmatch(r"(#{2,})\s+(.*?)\s+\1", line) or re.fullmatch(r"(#+)\s+(.*)", line)
    return marked[2] if marked else line


def _ends(content: str) -> list[int]:
    """Where citations end. Cited text that was struck or commented out is one span, whatever is in it."""
    ends = {citation.end() for citation in _CITED.finditer(content)}
    for withdrawn in WITHDRAWN.finditer(content) if ends and re.search("[<%~{]", content) else ():
        if inside := {end for end in ends if withdrawn.start() < end < withdrawn.end()}:
            ends = ends - inside | {withdrawn.end()}
    return sorted(ends)


def _blank_prefixes(text: str) -> str:
    return re.sub(r"(?m)(?<=\n)[ \t]*(?:>[ \t]*)+", lambda prefix: " " * len(prefix[0]), text)


def _sentences(content: str, known: Container[str] | None) -> Iterator[tuple[int, int]]:
    """Spans that end at citations. With `known`, a span that is not known is cut into sentences."""
    start = 0
    for end in [*_ends(content), len(content)]:
        if prefix := _LINE_PREFIX.match(content, start, end):  # A quotation goes on in the next line.
            start = prefix.end()
        cited = content[start:end]
        if cited.strip() and (known is None or not (key := unit_key(cited)) or key in known):
            yield end - len(cited.lstrip()), start + len(cited.rstrip())
        elif cited.strip() and known is not None:
            spans = [(start + first, start + last) for first, last in sentence_spans(_blank_prefixes(cited))]
            while spans:
                sizes = range(min(len(spans), _LONGEST_RUN), 1, -1)
                size = next((n for n in sizes if unit_key(content[spans[0][0] : spans[n - 1][1]]) in known), 1)
                yield spans[0][0], spans[size - 1][1]
                del spans[:size]
        start = end


def _spans(body: str, block: Block, known: Container[str] | None) -> Iterator[tuple[str, int, int]]:
    if block.kind == "table":
        rows = list(re.finditer(r"[^\r\n]+", body[block.start : block.end]))
        yield "header", block.start, block.start + rows[1].end()
        yield from (("row", block.start + row.start(), block.start + row.end()) for row in rows[2:])
    elif block.kind in ("paragraph", "item", "quote") and block.content < block.end:
        kind = "sentence" if block.kind == "paragraph" else block.kind
        for start, end in _sentences(body[block.content : block.end], known):
            yield kind, block.content + start, block.content + end
    else:
        yield block.kind, block.start, block.end


def split_units(body: str, known: Container[str] | None = None) -> list[Unit]:
    """Cut a body into units. For text that a person may have edited, pass the keys of ours as `known`."""
    units: list[Unit] = []
    position, section = 0, ""
    for number, block in enumerate(blocks(body)):
        for kind, start, end in _spans(body, block, known):
            text, opening = body[start:end], max(block.start, position)
            if kind == "note":
                key = text.strip().partition(":")[0]
            elif kind == "code":
                key = code_key(text)
            elif kind == "heading":
                key = "#" * block.level + unit_key(heading_markdown(text))
            elif kind in ("formula", "comment", "rule"):
                key = "---" if kind == "rule" else "".join(text.split())
            elif kind in ("header", "row"):
                key = unit_key(f"|{'|'.join(cells(text.splitlines()[0]))}|")
            else:
                key = unit_key(text)
            if not key and WITHDRAWN.match(text):
                kind, key = "comment", "".join(FOOTNOTE.sub("", text).split())
            section = key if kind == "heading" else section
            first = position <= block.start
            gap, marker = (body[position:opening], body[opening:start]) if first else (body[position:start], "")
            block_marker = marker if first else units[-1].opening
            units.append(Unit(kind, text, gap, marker, key, "" if kind == "note" else section, number, block_marker))
            position = end
    return units
