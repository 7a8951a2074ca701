"""PDF documents. A line `<!-- page 3 -->` begins each page, so that citations can name it."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium
from PIL.Image import Image

from wikic.errors import SourceError
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.sources.formats.pdf import expansion, figures, scans
from wikic.sources.formats.pdf.columns import in_reading_order, measure_columns
from wikic.sources.formats.pdf.furniture import remove_furniture, remove_line_numbers
from wikic.sources.formats.pdf.headings import Entry, follow_outline, follow_type
from wikic.sources.formats.pdf.lines import Line, Page, clean, is_legible, read_page
from wikic.sources.formats.pdf.paragraphs import Writer
from wikic.sources.formats.pdf.properties import Properties, meant
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

_PDFIUM = threading.Lock()  # It is not thread-safe.
_TROUBLES = {
    "picture": "only a picture or scan",
    "font": "fonts that do not say which letters they draw",
    "damage": "damaged data",
}


def _open(data: bytes, given: str | None) -> tuple[pypdfium2.PdfDocument, str]:
    for password in dict.fromkeys(["", given or ""]):
        try:
            return pypdfium2.PdfDocument(data, password or None), password
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                raise SourceError("The PDF is protected by DRM or a certificate. Save an unprotected copy.") from None
            if error.err_code != pdfium.FPDF_ERR_PASSWORD:
                raise SourceError("The PDF is damaged or cut short, or has no pages. Get a new copy.") from None
    if given:
        raise SourceError("The password does not open this PDF. Check --password.")
    raise SourceError("The PDF is encrypted. Give its password with --password.")


def _outline(document: pypdfium2.PdfDocument) -> Iterator[Entry]:
    for mark in document.get_toc():
        if (place := mark.get_dest()) and (index := place.get_index()) is not None:
            mode, view = place.get_view()
            top = view[1] if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1 and view[1] else None
            yield Entry(one_line(mark.get_title())[:300], min(mark.level, 3), index + 1, top)


def _load(data: bytes, policy: Policy) -> tuple[list[Page], Properties, dict[str, str], list[Entry]]:
    with _PDFIUM:
        document, password = _open(data, policy.password)
        try:
            pages, length = [], 0
            for number in range(1, len(document) + 1):
                pages.append(read_page(document, number))
                length += sum(len(line.text) for line in pages[-1].lines)
                policy.check_length(length)
            properties = Properties(data, password, strict=not any(page.trouble for page in pages))
            stated = properties.metadata() or document.get_metadata_dict()  # pypdf cannot decrypt every file.
            return pages, properties, stated, list(_outline(document))
        finally:
            document.close()


def _common_sizes(pages: list[Page]) -> tuple[float, float]:
    """The size of the type that most of the text is in, and the largest size that much of it is in."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1) or 0.1] += 0 if line.mono else len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=10.0)
    return body, max([body, *(size for size, count in sizes.items() if count > max(200, sizes.total() / 6))])


def _recover(page: Page, properties: Properties, size: float) -> None:
    """Take pypdf's text for a page, if that is words. It has no places, so lines are laid out by their length."""
    text = properties.text(page.number)
    if is_legible(text) and len(re.findall("[aeiouAEIOU\u3040-\u9fff]", text)) > 0.12 * len(text):
        for at, line in enumerate(map(clean, text.splitlines())):
            if line.strip():
                right = 0.5 * size * len(line)
                page.lines.append(Line(line.strip(), 0, right, -1.2 * size * at, size, cells=[(0, right)]))
        page.trouble = ""


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _unread(pages: list[Page]) -> str:
    causes = [(cause, [page.number for page in pages if page.trouble == key]) for key, cause in _TROUBLES.items()]
    return "; ".join(
        f"page{'s' if len(numbers) > 1 else ''} {_ranges(numbers)} ({cause})" for cause, numbers in causes if numbers
    )


def _read_pictures(data: bytes, pages: list[Page], pictures: Pictures, policy: Policy) -> None:
    """Read the pages that have no text as scans. With --vision, also cut out the figures of the others."""
    unread = [page for page in pages if page.trouble in ("picture", "font")]
    if not (unread or policy.vision):
        return

    def picture_of(page: Page) -> Image:
        with _PDFIUM, closing(document[page.number - 1]) as drawn:
            return figures.rendered(drawn)

    with _PDFIUM:
        document, _ = _open(data, policy.password)
    try:
        for page in pages if policy.vision else ():
            if not page.trouble and len(pictures.assets) <= policy.max_pictures:
                with _PDFIUM, closing(document[page.number - 1]) as drawn:
                    page.figures = figures.cut_out(drawn, page, pictures)
        scans.read(unread, picture_of, pictures, policy)
    finally:
        with _PDFIUM:
            document.close()
    for page in unread:
        page.trouble = "" if page.scan else page.trouble


def read(data: bytes, origin: Origin, policy: Policy) -> Text:
    expansion.check(data, policy)
    pages, properties, stated, outline = _load(data, policy)
    body, largest = _common_sizes(pages)
    remove_furniture(pages, largest)
    for page in pages:
        if page.trouble in ("font", "damage"):
            _recover(page, properties, body)
        elif page.pictured and sum(len(line.text) for line in page.lines) < 40:  # A scan with a stamp on it.
            page.trouble = "picture"
        remove_line_numbers(page)
        page.lines = in_reading_order(page.lines)
    pictures = Pictures(origin, policy)
    _read_pictures(data, pages, pictures, policy)
    if scanned := [page for page in pages if page.scan]:
        largest = max(largest, _common_sizes(pages)[1])
        remove_furniture(scanned, largest)
        for page in scanned:
            measure_columns(page.lines)
    unread = _unread(pages)
    if not any((page.lines or page.scan) and not page.trouble for page in pages):
        raise SourceError(
            f"The PDF has no text to read: {unread}. {scans.remedy(policy)}"
            if unread
            else "The PDF's pages are blank or damaged. Get a new copy."
        )
    outline = [entry for entry in outline if 0 < entry.page <= len(pages)]
    follow_outline(pages, outline)
    follow_type(pages, largest, any(line.heading for page in pages for line in page.lines))
    title = meant(stated.get("Title", "")) or next((line.text for line in pages[0].lines if line.heading == 1), "")
    created = re.match(r"(?:D:)?(\d{4})(0[1-9]|1[0-2])([0-3]\d)", stated.get("CreationDate", ""))
    meta: dict[str, Value] = {
        "created": "-".join(created.groups()) if created else "",
        "author": meant(stated.get("Author", "")),
        "unread_pages": _ranges([page.number for page in pages if page.trouble]),
    }
    warnings = (f"no text could be read from {unread}. {scans.remedy(policy)}",) if unread else ()
    markdown = "\n\n".join(Writer(pages, joins_scans=not policy.vision).markdown())
    return Text(markdown, one_line(title), "papers", ".pdf", meta, pictures.assets, warnings)
