"""Scanned pages. Tesseract's words become lines, which are then laid out as those of any PDF are."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from PIL.Image import Image

from wikic.errors import SourceError
from wikic.language.scripts import CJK
from wikic.sources import images, ocr
from wikic.sources.formats.pdf.lines import GAP, Line, Page
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy

_UNSPACED = re.compile(rf"(?<=[{CJK}，。；：、（）“”])(?<![\uac00-\ud7af]) (?=[{CJK}，。；：、（）“”,:])")
_ITEM = re.compile(r"\W |\d+[.)] ")
TYPE_SIZE = 10


def remedy(policy: Policy) -> str:
    if not ocr.is_installed():
        return "Install Tesseract, or add --vision and name a model that takes images."
    vision = "" if policy.vision else ", or add --vision and name a model that takes images"
    return f"Tesseract found no words there that it was sure of. Install its data for the text's language{vision}."


def _line(words: list[ocr.Word], scale: float, height: int) -> Line:
    cells = [[words[0]]]
    for before, word in pairwise(words):
        if (word.left - before.right) * scale > 1.5 * TYPE_SIZE:
            cells.append([])
        cells[-1].append(word)
    text = GAP.join(_UNSPACED.sub("", " ".join(word.text for word in cell)) for cell in cells)
    spans = [(min(w.left for w in cell) * scale, max(w.right for w in cell) * scale) for cell in cells]
    # The height of a line's letters says too little about its type, so only a clear difference in clear words counts.
    size = _height(words) * scale
    clear = size > 1.5 * TYPE_SIZE and min(word.confidence for word in words) > ocr.SURE and not _ITEM.match(text)
    size = round(size / 3) * 3 if clear else TYPE_SIZE
    y = (height - median(word.bottom for word in words)) * scale
    return Line(text, min(spans)[0], max(spans)[1], y, size, cells=spans)


def _height(line: list[ocr.Word]) -> float:
    return sorted(word.bottom - word.top for word in line)[len(line) * 2 // 3]


def _rows(lines: list[list[ocr.Word]]) -> list[list[ocr.Word]]:
    """Tesseract reads a table one column after the other. Short lines that are level are one row again."""
    rows: list[list[ocr.Word]] = []
    cells: list[list[ocr.Word]] = []
    for _, group in groupby(lines, lambda line: line[0].line[0]):
        block = list(group)
        narrow = median(sum(len(word.text) for word in line) for line in block) < 20
        for line in block:
            middle = (line[0].top + line[0].bottom) / 2
            level = (row for row in cells if row[0].top < middle < row[0].bottom and row[-1].right < line[0].left)
            if narrow and (row := next(level, None)):
                row += line
            else:
                rows.append(line)
                cells += [line] if narrow else []
    return rows


def _lay_out(page: Page, words: list[ocr.Word], height: int) -> None:
    lines = []
    for line in ocr.lines_of(words):
        if ocr.confidence(line) > ocr.SURE / 2:
            lines.append(line)
        elif len(line) > 3:  # Less than that is a speck or a part of a drawing.
            lines.append([replace(line[0], text="[illegible]", confidence=0, right=line[-1].right)])
    if sum(character.isalnum() for line in lines for word in line for character in word.text) < 4:
        return
    scale = TYPE_SIZE / (median(_height(line) for line in lines for _ in line) or 1)
    page.lines = [_line(row, scale, height) for row in _rows(lines)]
    page.bottom, page.top, page.trouble = 0, height * scale, ""


def read(pages: list[Page], picture_of: Callable[[Page], Image], pictures: Pictures, policy: Policy) -> None:
    """Give each page its lines and the link to its picture. With --vision, one with no words waits for the model."""
    tesseract = ocr.Tesseract(policy) if pages and ocr.is_installed() else None
    if not (tesseract or policy.vision):
        return
    if len(pages) > policy.max_scans:
        raise SourceError(
            f"It has {len(pages):,} scanned pages, over the limit of {policy.max_scans:,}. Raise --max-scans."
        )

    def scan(page: Page) -> None:
        picture = picture_of(page)
        if tesseract:
            words, (_, height) = tesseract.read(picture)
            _lay_out(page, words, height)
        if not page.trouble or policy.vision:
            page.scan = page.scan or pictures.keep(images.as_jpeg(picture), f"page-{page.number}")
            page.lines = [] if page.trouble else page.lines

    pool = ThreadPoolExecutor(ocr.CORES, "wikic-ocr")
    try:
        list(pool.map(scan, pages))
    finally:
        pool.shutdown(cancel_futures=True)
