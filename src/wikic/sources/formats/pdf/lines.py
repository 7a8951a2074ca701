"""The lines of a PDF's pages with their places, from PDFium."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium

from wikic.markdown.raised import superscript

# PDFium ends a line with CRLF, or with U+FFFE in place of a hyphen. It also ends one at most raised characters.
_PIECE = re.compile(r"[^\s\x00-\x1f\ufffe](?:[^\r\n\ufffe\x02]*[^\s\x00-\x1f\ufffe])?[\ufffe\x02]?")
_SPACES = re.compile(" +")
_RUN = re.compile(r"\S{4}")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNKNOWN = re.compile("[\x00-\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_COMPATIBLE = re.compile("[\ufb00-\ufb06\ufb50-\ufdf9\ufe70-\ufefc\u2e80-\u2fdf]|[=<>∈-⊇]\u0338")
_DIGITS = re.compile(r"[0-9]+")
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")
_STRUCK = re.compile("6([=<>∈∋⊂⊃⊆⊇≡∼≈≤≥])")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]{2,}")
GAP = "\t"


@dataclass(slots=True)
class Line:
    """`y` is the baseline, growing up the page. A wide gap in `text` is a tab, and `cells` has each part's span."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    mono: bool = False
    cells: list[tuple[float, float]] = field(default_factory=list)
    column: tuple[float, float] = (0, 0)
    heading: int = 0


@dataclass
class Page:
    """`trouble` says why a page's text is missing: "picture", "font" or "damage".

    `scan` is the link to the picture that it was read from, and `figures` has the Markdown that shows its own.
    """

    number: int
    lines: list[Line] = field(default_factory=list)
    bottom: float = 0
    top: float = 0
    trouble: str = ""
    pictured: bool = False
    scan: str = ""
    figures: list[str] = field(default_factory=list)


def clean(text: str) -> str:
    if text.isprintable() and not _COMPATIBLE.search(text):
        return text
    text = _COMPATIBLE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _UNPRINTABLE.sub(" ", re.sub("[\ufffe\x02\xad]$", "-", text).replace("\xad", ""))


def is_legible(text: str) -> bool:
    return len(_UNKNOWN.findall(text)) <= 0.25 * len(text) and bool(text.strip())


@cache
def _style(font: bytes) -> tuple[bool, bool]:
    bold = re.search(rb"(?i)bold|black|heavy|-medi|cmbx|sf[bs]x", font)
    return bool(bold), bool(re.search(rb"(?i)mono(?!type)|courier|consol|menlo|cmtt|sftt|nimbusmon|txtt|t1xtt", font))


class _Characters:
    """A page's characters by their offsets in its text. Each call into PDFium costs, so few are looked at."""

    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self._page, self.count = page.raw, page.count_chars()
        self.text: str = page.get_text_range(errors="replace")
        if len(self.text) != self.count:  # Some were left out or paired, so offsets would be off.
            self.text = "".join(
                chr(min(pdfium.FPDFText_GetUnicode(page.raw, at), 0x10FFFF)) for at in range(self.count)
            )
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y, self._name = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
        self._into_box, self._into_point = ctypes.byref(self._box), (ctypes.byref(self._x), ctypes.byref(self._y))
        self._turn = self._direction()
        self.text = _RIGHT_TO_LEFT.sub(self._with_ligatures, self.text)

    def _with_ligatures(self, word: re.Match[str]) -> str:
        """PDFium turns right-to-left text around letter by letter, and so also the letters of one glyph."""
        glyphs = groupby(range(*word.span()), self.span)
        return "".join(self.text[at] for _, offsets in glyphs for at in reversed(list(offsets)))

    def _direction(self) -> tuple[int, int]:
        """Which way most of the text runs. Places are turned so that this is to the right."""
        runs = (_RUN.search(self.text, at) for at in range(0, self.count, self.count // 5 + 1))
        votes: dict[tuple[int, int], int] = {}
        for start, end in (run.span() for run in runs if run):
            (x0, y0), (x1, y1) = self._origin(start), self._origin(end - 1)
            way = (1, 0) if abs(x1 - x0) >= abs(y1 - y0) else (0, 1 if y1 > y0 else -1)
            votes[way] = votes.get(way, 0) + 1
        return max(votes, key=votes.__getitem__, default=(1, 0))

    @property
    def upright(self) -> bool:
        return self._turn == (1, 0)

    def _origin(self, at: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._page, at, self._x, self._y)
        return self._x.value, self._y.value

    def baseline(self, at: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._page, at, *self._into_point)
        return self._y.value if self._turn[0] else -self._x.value * self._turn[1]

    def span(self, at: int) -> tuple[float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._page, at, self._into_box)
        if self._turn[0]:
            return box.left, box.right
        return (box.bottom, box.top) if self._turn[1] > 0 else (-box.top, -box.bottom)

    def size(self, at: int) -> float:
        pdfium.FPDFText_GetMatrix(self._page, at, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(float(pdfium.FPDFText_GetFontSize(self._page, at))) * scale or 1.0

    def style(self, at: int) -> tuple[bool, bool]:
        pdfium.FPDFText_GetFontInfo(self._page, at, self._name, 128, None)
        return _style(self._name.value)

    def is_unmapped(self) -> bool:
        """Whether fonts do not say which letters their glyphs are, and the stand-ins spell no words."""
        sample = range(0, self.count, self.count // 12 + 1)
        unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(self._page, at) == 1 for at in sample)
        return unmapped > len(sample) / 2 and len(re.findall("[aeiou]", self.text)) < 0.12 * self.count

    def gaps(self, start: int, end: int, size: float) -> list[tuple[int, int, float, float]]:
        """Each wide gap between words: its offsets, and its two edges."""
        found, backwards = [], _RIGHT_TO_LEFT.search(self.text, start, end)
        for space in re.finditer(" +", self.text[start:end]):
            before, after = start + space.start(), start + space.end()
            if after < end:
                left, right = self.span(before - 1)[1], self.span(after)[0]
                # PDFium also joins cells that are almost level, even where the second stands left of the first.
                if right - left > 0.95 * size or (left - right > 3 * size and not backwards):
                    found.append((before, after, left, right))
        return found


def _line(characters: _Characters, start: int, end: int) -> Line:
    text, last = characters.text[start:end], end - 1
    middle = start if len(text) < 8 else start + len(text) // 2
    middle = start if characters.text[middle - 1 : middle + 1].isspace() else middle - (characters.text[middle] == " ")
    left, right = characters.span(start)
    if last > start:
        other, right = characters.span(last)
        left, right = (left, right) if other >= left else (other, characters.span(start)[1])
    line = Line(text, left, right, characters.baseline(middle), characters.size(middle))
    if len(text) > 2 and any(style := characters.style(start)):
        ends = (characters.style(middle), characters.style(last))
        line.bold, line.mono = (style[at] and all(other[at] for other in ends) for at in (0, 1))
    return line


def _raise_exponents(characters: _Characters, line: Line, start: int, before: Line | None) -> None:
    """Digits that are small and raised, inside a piece or where PDFium has begun a new one for them."""
    text = line.text
    for digits in _DIGITS.finditer(text, 1):
        first, y = digits.end() - 1, characters.baseline(start + digits.end() - 1)
        if 0.2 * line.size < y - line.y < 0.7 * line.size and characters.size(start + first) < 0.87 * line.size:
            while first and text[first - 1] != " " and abs(characters.baseline(start + first - 1) - y) < 0.5:
                first -= 1
            text = text[:first] + superscript(text[first : digits.end()]) + text[digits.end() :]
    line.text = text
    follows = before if before and abs(line.left - before.right) < 0.5 * before.size else None
    if (follows or len(text) > 20) and (lead := _EXPONENT.match(text)):  # A long line may be a footnote with its mark.
        y, base = characters.baseline(start), follows or line
        if 0.2 * base.size < y - base.y < 0.7 * base.size:
            end = sum(abs(characters.baseline(start + at) - y) < 0.5 for at in range(lead.end()))
            line.text = superscript(text[:end]) + text[end:]


def _negate(characters: _Characters, line: Line, start: int) -> None:
    """TeX draws ≠ as a stroke over =, and the stroke reads as a 6 that takes no room. Offsets stay as they are."""
    for match in _STRUCK.finditer(line.text):
        at = match.start()
        if abs(characters.span(start + at + 1)[0] - characters.span(start + at)[0]) < 0.2 * line.size:
            line.text = f"{line.text[:at]}{match[1]}\u0338{line.text[at + 2 :]}"


def _split(characters: _Characters, line: Line, start: int, always: bool) -> None:
    """Mark the gaps between table cells or columns. Only a line that is wide for its letters is searched."""
    wide = 0 if line.text.isascii() else len(line.text.encode(errors="replace")) - len(line.text)
    sparse = line.right - line.left > (0.54 * len(line.text) + 0.24 * wide + 0.5) * line.size
    folded = line.right - line.left < 0.3 * len(line.text) * line.size
    if " " not in line.text or line.mono or not (always or sparse or folded):
        line.text, line.cells = clean(line.text), [(line.left, line.right)]
        return
    parts, position, left, right = [], 0, line.left, line.right
    if folded and not _RIGHT_TO_LEFT.search(line.text):
        left, right = characters.span(start)[0], characters.span(start + len(line.text) - 1)[1]
    for before, after, ends, begins in characters.gaps(start, start + len(line.text), line.size):
        parts.append(line.text[position : before - start])
        line.cells.append((left, ends))
        position, left = after - start, begins
    line.cells.append((left, right))
    parts.append(line.text[position:])
    if len(parts) > 1 and line.cells != sorted(line.cells) and not _RIGHT_TO_LEFT.search(line.text):
        parts = [part for _, part in sorted(zip(line.cells, parts, strict=True))]
        line.cells.sort()
        line.left, line.right = line.cells[0][0], line.cells[-1][1]
    line.text = GAP.join(map(clean, parts))


def _extend(line: Line, piece: Line) -> bool:
    """Add a piece to the line if it goes on there."""
    size, gap = max(line.size, piece.size), piece.left - line.right
    if abs(piece.y - line.y) > 0.6 * size or gap < -1.5 * size or (gap < -0.5 * size and len(piece.text) > 40):
        return False
    if len(piece.text) > len(line.text):
        line.y, line.size = piece.y, piece.size
    if gap > 0.95 * size:
        line.text, line.cells = line.text + GAP + piece.text, line.cells + piece.cells
    else:
        line.text += f" {piece.text}" if gap > 0.15 * size else piece.text
        line.cells[-1:] = [(line.cells[-1][0], piece.cells[0][1]), *piece.cells[1:]]
    line.right, line.bold, line.mono = max(line.right, piece.right), line.bold and piece.bold, line.mono and piece.mono
    return True


def _rows(characters: _Characters, start: int, end: int) -> Iterator[tuple[int, int]]:
    """PDFium may take a sparse page for vertical writing, and run its lines together. This parts them again."""
    level = characters.baseline(start)
    if (drop := level - characters.baseline(end - 1)) > 6 and drop > (size := characters.size(start)):
        for space in _SPACES.finditer(characters.text, start, end - 1):
            if space.end() < end and level - (y := characters.baseline(space.end())) > size:
                yield start, space.start()
                start, level = space.end(), y
    yield start, end


def _lines(characters: _Characters) -> Iterator[Line]:
    spans = [span for match in _PIECE.finditer(characters.text) for span in _rows(characters, *match.span())]
    pieces = [_line(characters, start, end) for start, end in spans]
    # Columns that were drawn row by row show as a gap in the longest lines.
    longest = sorted(range(len(spans)), key=lambda at: spans[at][0] - spans[at][1])[1:3]
    always = bool(longest) and all(characters.gaps(*spans[at], pieces[at].size) for at in longest)
    line = None
    for (start, _), piece in zip(spans, pieces, strict=True):
        if _DIGITS.search(piece.text):
            _raise_exponents(characters, piece, start, line)
            _negate(characters, piece, start)
        _split(characters, piece, start, always)
        if line is None or not _extend(line, piece):
            yield from [line] if line else []
            line = piece
    yield from [line] if line else []


def _is_mostly_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > 0.5 * page.get_width() * page.get_height())


def _is_stamp(line: Line, width: float) -> bool:
    """Whether a line runs up the margin, as the stamp of arXiv or of a library does."""
    sideways = len(line.text) > 15 and line.right - line.left < 2 * line.size
    return sideways and not 0.08 * width < line.left < 0.92 * width


def read_page(document: pypdfium2.PdfDocument, number: int) -> Page:
    try:
        page = document[number - 1]
        text = page.get_textpage()
    except pypdfium2.PdfiumError:
        return Page(number, trouble="damage")
    try:
        characters = _Characters(text)
        if not characters.text.strip():
            kinds = {drawn.type for drawn in page.get_objects()}
            return Page(number, trouble="font" if pdfium.FPDF_PAGEOBJ_TEXT in kinds else "picture" if kinds else "")
        if not is_legible(characters.text) or characters.is_unmapped():
            return Page(number, trouble="font")
        lines = list(_lines(characters))
        _, bottom, _, top = page.get_mediabox()
        if characters.upright:
            width = page.get_width()
            lines = [line for line in lines if not _is_stamp(line, width)]
        else:
            lines.sort(key=lambda line: (-round(line.y), line.left))
            bottom, top = -math.inf, math.inf
        return Page(number, lines, bottom, top, pictured=characters.count < 200 and _is_mostly_picture(page))
    finally:
        page.close()
