"""Sentence boundaries, and a document as numbered sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from textwrap import dedent
from typing import Literal

from wikic.language import vocabulary
from wikic.language.scripts import CJK
from wikic.markdown import frontmatter
from wikic.markdown.blocks import Block, blocks, fenced, heading_text
from wikic.markdown.indented import with_indented_code
from wikic.markdown.inline import plain, width
from wikic.markdown.links import MARKDOWN_LINK, WIKILINK, reference_names, without_references
from wikic.markdown.spans import FENCE, INLINE, blank

LONGEST_SENTENCE = 1200
LONGEST_BLOCK = 6000
_WRAPPED = range(40, 121)  # The widths of a line that was broken only to fit.

_NOTES = r"(?:\[\^[^\[\]\s]{1,60}\]|\[\d{1,3}\]|\^\[[^\[\]\n]{1,200}\]|:\d[\d,–]{0,15}(?= [A-Z]))*"
_END = re.compile(
    rf"(?=[。！？؟।.!?])(?:[。！？؟।]{{1,5}}[”’」』）)*]{{0,4}}{_NOTES}"
    rf"|(?<=[{CJK}])[!?]{{1,5}}[”’」』）)]{{0,4}}{_NOTES}"
    rf"|(?P<stop>[.!?]{{1,5}})[\"'”’)\]*_]{{0,4}}(?P<notes>{_NOTES})(?=\s))"
)
_ABBREVIATIONS = frozenset(vocabulary.words("ABBREVIATIONS"))
_BEFORE_A_NUMBER = frozenset(vocabulary.words("ABBREVIATIONS_BEFORE_NUMBER"))
_MAY_END = frozenset(vocabulary.words("ABBREVIATIONS_AT_END"))
_OPENERS = re.compile(rf"(?:{'|'.join(vocabulary.words('OPENERS'))})\s")
_ORDINAL = re.compile(r"(?:\d{1,3}\.)?\d{1,3}|[IVX]{1,5}")
_BEFORE_ORDINAL = re.compile(rf"\b{vocabulary.pattern('BEFORE_ORDINAL')}\s[\d.]+$")
_AFTER_ORDINAL = re.compile(vocabulary.pattern("AFTER_ORDINAL"))
_LAST_WORD = re.compile(r"[\w.]*$")
_SPACE = re.compile(r"[\s>]*")
LABELLED = re.compile(r"\W*[^:：.\n]{1,30}(?:: |：|:\*)")
"""The start of a line such as "Author: Ana"."""
FIGURE = re.compile(r"!\[([^\[\]\n]+)\]\(<?([^()<>\s]+)>?\)")
_PAGE = re.compile(r"<!-- page (\d+) -->")


def _is_boundary(text: str, match: re.Match[str]) -> bool:
    if not match["stop"] or match["notes"]:
        return True
    following = text[match.end() : match.end() + 40].lstrip()
    if following[:1].islower() or following[:1] in (",", ";", ".") or text.endswith(". ", 0, match.start()):
        before = text[max(0, match.start() - 4) : match.start()]
        return bool(re.match(r"[a-z]+[A-Z]", following)) and before.isalpha()
    if match[0] != ".":
        return True
    before = text[max(0, match.start() - 20) : match.start()]
    word = _LAST_WORD.findall(before)[0]
    if _ORDINAL.fullmatch(word) and (_BEFORE_ORDINAL.search(before) or _AFTER_ORDINAL.match(following)):
        return False
    if word.lower() in _ABBREVIATIONS or (word.lower() in _BEFORE_A_NUMBER and following[:1].isdigit()):
        return False
    initials = re.fullmatch(r"(?:[^\W\d]{1,2}\.)*[^\W\d]", word) and not re.search(f"[{CJK}]", word)
    if initials or word.lower() in _MAY_END:
        return bool(_OPENERS.match(following))
    return True


def _bounded(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """A span in pieces of at most `longest`, cut at the best mark that there is."""
    while end - start > longest:
        cuts = (text.rfind(mark, start + longest // 3, start + longest) for mark in "\n;；，, ")
        cut = next((at + 1 for at in cuts if at > 0), start + longest)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while start < end and text[start].isspace():
            start += 1
    if end > start:
        yield start, end


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The span of each sentence in one paragraph."""
    prose = text
    for pattern, mark in ((INLINE, "`"), (INLINE, "$"), (WIKILINK, "[["), (MARKDOWN_LINK, "](")):
        if mark in prose:
            prose = blank(prose, [match.span() for match in pattern.finditer(prose)])
    start = len(text) - len(text.lstrip())
    ends = [match.end() for match in _END.finditer(prose) if _is_boundary(prose, match)]
    for end in [*ends, len(text.rstrip())]:
        quoting = end - start < 150 and text.count("“", start, end) > text.count("”", start, end)
        if end <= start or (quoting and "”" in text[end : end + 100] and not text[end].isspace()):
            continue
        yield from _bounded(text, start, end, LONGEST_SENTENCE)
        gap = _SPACE.match(text, end)
        start = gap.end() if gap else end


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of a document, or a table, formula or code block taken whole.

    `text` is plain for prose and verbatim for the rest. Lines count from 1 in the file as stored.
    Sentences with the same `passage` stand in one paragraph or list.
    """

    text: str
    kind: Literal["prose", "item", "table", "code", "formula"]
    start: int
    end: int
    lines: tuple[int, int]
    passage: int
    headings: tuple[str, ...]
    page: int = 0

    @property
    def is_block(self) -> bool:
        return self.kind not in ("prose", "item")


def _pieces(text: str, block: Block) -> Iterator[tuple[int, int, str]]:
    """The start, end and text of each sentence in a block."""
    if block.kind in ("table", "code", "formula"):
        yield from _block_pieces(text, block)
        return
    if block.kind == "quote" and (marks := _SPACE.match(text, block.content, block.end)):
        block = block._replace(content=marks.end())  # A callout's text may begin on its second line.
    content = text[block.content : block.end]
    lines = content.split("\n")
    # Lines that each hold a label, or a sentence without a stop, were not wrapped: they stand apart.
    apart = len(lines) > 1 and all(map(LABELLED.match, lines))
    offset = block.content
    for part in lines if apart else [content]:
        for start, end in sentence_spans(part):
            quote = part[start:end]
            yield offset + start, offset + end, plain(re.sub(r"(?m)^[ \t]*>+", "", quote) if ">" in quote else quote)
        offset += len(part) + 1


def _block_pieces(text: str, block: Block) -> Iterator[tuple[int, int, str]]:
    """A block whole, or a long one in parts that each repeat its header or fence."""
    whole = text[block.start : block.end]
    opening = "".join(whole[:2000].splitlines(keepends=True)[: 2 if block.kind == "table" else 1])
    is_indented = block.kind == "code" and opening[0].isspace() and not FENCE.search(whole) and "<pre" not in opening
    for start, end in _bounded(text, block.start, block.end, LONGEST_BLOCK):
        part = text[start:end] if start == block.start or is_indented else opening + text[start:end]
        part = part.replace("\r\n", "\n")
        yield start, end, f"```\n{dedent(part).rstrip()}\n```" if is_indented else fenced(part)


def _parted(text: str, block: Block) -> Iterator[Block]:
    """A list item ends before an unindented line that opens a sentence, unless the item was merely wrapped there."""
    lines = text[block.start : block.end].split("\n") if block.kind == "item" else []
    longest, at = max(map(width, lines), default=0), block.start
    for line, following in pairwise(lines):
        at += len(line) + 1
        is_wrapped = width(line) in _WRAPPED and width(line) > 0.7 * longest
        goes_on = is_wrapped or line.rstrip().endswith((",", "，", "、")) or at <= block.content + 1
        if not goes_on and (following[:1].isupper() or re.match(f"[{CJK}]", following)):
            yield block._replace(end=at - 1 - len(line) + len(line.rstrip()))
            block = Block("paragraph", at, block.end, at)
            break
    yield block


def read_sentences(text: str, figures: bool = False) -> list[Sentence]:
    """Every sentence of a Markdown file, after its frontmatter. With `figures`, also each picture with a caption."""
    found: list[Sentence] = []
    headings: list[tuple[int, str]] = []
    line, counted, passage, page, previous = 1, 0, 0, 0, ""
    references = reference_names(text)
    whole_blocks = with_indented_code(text, blocks(text, len(frontmatter.split(text)[0])))
    for block in (part for one in whole_blocks for part in _parted(text, one)):
        if block.kind == "note" and not all(map(str.isdigit, reference_names(text[block.start : block.end]))):
            continue
        if block.kind == "heading":
            headings = [(level, title) for level, title in headings if level < block.level]
            headings.append((block.level, heading_text(text, block)))
        elif block.kind == "comment":
            marker = _PAGE.fullmatch(text, block.start, block.end)
            page = int(marker[1]) if marker else page
        elif block.kind != "rule":
            passage += not (block.kind == "item" == previous)
            path = tuple(title for _, title in headings)
            for start, end, words in _pieces(text, block):
                line += text.count("\n", counted, start)
                counted = start
                if re.search(r"\w", words) or (figures and FIGURE.fullmatch(text, start, end)):
                    lines = (line, line + text.count("\n", start, end))
                    kind = block.kind if block.kind in ("item", "table", "code", "formula") else "prose"
                    said = words if kind in ("code", "formula") else without_references(words, references)
                    found.append(Sentence(said, kind, start, end, lines, passage, path, page))
        previous = block.kind
    return found


def lead_sentence(body: str) -> str:
    """The sentence that a body opens with, as plain text. A byline or a date is passed over if prose follows."""
    opening, first = frontmatter.split(body[:3000].lstrip())[1], ""  # A clipping may keep frontmatter of its own.
    prose = (block for block in blocks(opening) if block.kind in ("paragraph", "item", "quote"))
    for text in (text for block in prose for _, _, text in _pieces(opening, block) if re.search(r"\w", text)):
        if not LABELLED.match(text) or re.search(r"[.!?。！？]\W*$", text):
            return text
        first = first or text
    return first
