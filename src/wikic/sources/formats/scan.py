"""A picture as a source: a photograph of a page, a screenshot or a fax."""

import re

from wikic.errors import SourceError
from wikic.sources import images
from wikic.sources.formats.pdf import scans
from wikic.sources.formats.pdf.columns import measure_columns
from wikic.sources.formats.pdf.headings import follow_type
from wikic.sources.formats.pdf.lines import Page
from wikic.sources.formats.pdf.paragraphs import Writer
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text


def read(data: bytes, origin: Origin, policy: Policy) -> Text:
    pictures = Pictures(origin, policy)
    pages = [Page(number + 1, trouble="picture") for number in range(images.count_pages(data))]
    # Browsers show no TIFF, so each of its pages is stored as a JPEG beside it.
    pages[0].scan = link = pictures.keep(data, re.sub(r"\.\w+$", "", origin.file_name))
    scans.read(pages, lambda page: images.opened(data, page.number - 1), pictures, policy)
    if not policy.vision and all(page.trouble for page in pages):
        raise SourceError(f"It is a picture, and no text could be read from it. {scans.remedy(policy)}")
    for page in pages:
        measure_columns(page.lines)
    follow_type(pages, scans.TYPE_SIZE, outlined=False)
    blocks = list(Writer(pages, joins_scans=not policy.vision).markdown())
    title = next((line.text for line in pages[0].lines if line.heading == 1), "")
    unread = ", ".join(str(page.number) for page in pages if page.trouble and not page.scan)
    warnings = (f"no text could be read from page {unread}. {scans.remedy(policy)}",) if unread else ()
    body = "\n\n".join(blocks if len(pages) > 1 else blocks[1:])
    return Text(body, title, suffix="" if link else ".tif", assets=pictures.assets, warnings=warnings)
