"""Telling indented code from indented prose, which Markdown writes in the same way."""

import re
from collections.abc import Iterable, Iterator

from wikic.language.scripts import CJK
from wikic.markdown.blocks import Block
from wikic.markdown.spans import FENCE

_CODE_INDENT = 4
_LINE = re.compile(r"([ \t]*)([^\r\n]*)\r?\n?")
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_SENTENCE = re.compile(rf"(?s)[\"“*_\[]*[A-ZÀ-ÞА-Я]\w*\W+\w.*\S[.!?:][\"”*_)]*|[\"“*_\[]*[{CJK}].*|.*[。！？：]")


def _columns(text: str, offset: int) -> int:
    """How far an offset is from the start of its line."""
    start = text.rfind("\n", max(0, offset - 200), offset) + 1
    return len(text[start:offset].expandtabs(_CODE_INDENT)) if start or offset <= 200 else 0


def _run_end(text: str, start: int, indent: int) -> int:
    """Where the lines end that are blank or indented so far."""
    end = start
    for line in _LINE.finditer(text, start):
        if line[2].strip():
            if len(line[1].expandtabs(_CODE_INDENT)) < indent:
                break
            end = line.start(2) + len(line[2].rstrip())
    return end


def _is_code(run: str) -> bool:
    """Quotations, call-outs and the paragraphs of plain text are indented too, but they are sentences."""
    paragraphs = [paragraph.strip() for paragraph in _BLANK_LINE.split(run)]
    sentences = sum(bool(_SENTENCE.fullmatch(paragraph)) for paragraph in paragraphs)
    return 2 * sentences < len(paragraphs) and not FENCE.search(run)


def with_indented_code(text: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks of a text, with each run of indented code as one. Under a list item, code is indented further."""
    margin = taken = judged = 0
    for block in blocks:
        if block.start < taken:
            continue
        if block.kind == "item":
            margin = _columns(text, block.content)
        elif not text[block.start].isspace():
            margin = 0
        elif block.kind in ("paragraph", "table") and block.start >= judged:
            judged = _run_end(text, block.start, margin + _CODE_INDENT)
            if judged >= block.end and _is_code(text[block.start : judged]):
                block, taken = Block("code", block.start, judged, block.start), judged
        yield block
