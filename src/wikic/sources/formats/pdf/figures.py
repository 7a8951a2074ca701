"""Drawing a PDF's pages, and cutting out their figures."""

import re

import pypdfium2
import pypdfium2.raw as pdfium
from PIL.Image import Image

from wikic.language import vocabulary
from wikic.sources import images
from wikic.sources.formats.pdf.lines import Page
from wikic.sources.formats.pictures import Pictures

Box = tuple[float, float, float, float]
_MOST_PIXELS = 25_000_000
_CAPTION = re.compile(rf"{vocabulary.pattern('FIGURE')} ?\d")
_DRAWN = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM, pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_SHADING)
_NEAR, _SMALLEST = 20, 70


def rendered(page: pypdfium2.PdfPage, dpi: int = 300) -> Image:
    width, height = page.get_size()
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]):
        images.check_size(*picture.get_px_size())
    scale = min(dpi / 72, (_MOST_PIXELS / max(width * height, 1)) ** 0.5)
    image: Image = page.render(scale=scale).to_pil().copy()
    return image


def _clusters(boxes: list[Box]) -> list[Box]:
    """The boxes, with those that are near each other joined."""
    joined: list[Box] = []
    for box in boxes:
        near = [b for b in joined if max(b[0] - box[2], box[0] - b[2], b[1] - box[3], box[1] - b[3]) < _NEAR]
        lefts, bottoms, rights, tops = zip(box, *near, strict=True)
        joined = [b for b in joined if b not in near] + [(min(lefts), min(bottoms), max(rights), max(tops))]
    return joined


def cut_out(drawn: pypdfium2.PdfPage, page: Page, pictures: Pictures) -> list[str]:
    """The Markdown of each figure. Lines and shapes count only on a page with a caption, since tables have them too."""
    captions = [line for line in page.lines if _CAPTION.match(line.text)]
    kinds = _DRAWN if captions else _DRAWN[:1]
    boxes = [shape.get_bounds() for shape in drawn.get_objects(kinds, max_depth=1)][:2000]
    boxes = [box for box in _clusters(_clusters(boxes)) if min(box[2] - box[0], box[3] - box[1]) > _SMALLEST]
    if not boxes or drawn.get_rotation():
        return []
    image, (left, _, right, top) = rendered(drawn, 150), drawn.get_cropbox()
    scale, found = image.width / (right - left), []
    for box in sorted(boxes, key=lambda box: -box[3]):
        edges = (
            max(box[0] - left - _NEAR, 0),
            max(top - box[3] - 8, 0),
            min(box[2] + _NEAR, right) - left,
            top - box[1] + 8,
        )
        below = [line.text for line in captions if -5 < box[1] - line.y < 60]
        if edges[0] < edges[2] and edges[1] < edges[3]:
            figure = image.crop((edges[0] * scale, edges[1] * scale, edges[2] * scale, edges[3] * scale))
            found.append(pictures.figure(below[0] if below else "", images.as_jpeg(figure)))
    return found
