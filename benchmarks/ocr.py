"""How much of a page Tesseract recovers, where the page's own text layer says what is right.

    PYTHONPATH=src:tests python benchmarks/ocr.py DATA_FOLDER

Each PDF is drawn at 200 dpi into a PDF of JPEG pictures, as a scanner would save it. No language is named.
"""

import io
import re
import resource
import sys
import time
from collections import Counter
from pathlib import Path

import pypdfium2

from wikic.data import machine_read
from wikic.sources import ocr
from wikic.sources.readers import read
from wikic.sources.text import Origin

WORD, CHARACTER = r"[A-Za-z]+|\d+", "[\u4e00-\u9fff]"
DOCUMENTS = {"multicolumn.pdf": WORD, "google-doc-document.pdf": WORD, "elegantpaper-cn.pdf": CHARACTER}


def scanned(document):
    first, *others = (page.render(scale=200 / 72).to_pil().convert("L") for page in document)
    data = io.BytesIO()
    first.save(data, "PDF", resolution=200, save_all=True, append_images=others)
    return data.getvalue()


def recall(found, expected, run):
    found, expected = (Counter(zip(*(units[at:] for at in range(run)), strict=False)) for units in (found, expected))
    return (found & expected).total() / expected.total()


def cpu_seconds():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(file, unit):
    document = pypdfium2.PdfDocument(file)
    layer = "\n".join(page.get_textpage().get_text_range() for page in document).replace("\ufffe", "")
    scan, cpu, wall = scanned(document), cpu_seconds(), time.monotonic()
    text = "\n".join(part.text for part in machine_read.parts(read(scan, Origin(file.name)).body))
    cpu, wall = cpu_seconds() - cpu, time.monotonic() - wall
    found, expected = re.findall(unit, text), re.findall(unit, layer)
    print(
        f"{file.name}: {recall(found, expected, 1):.1%} of {len(expected):,} "
        f"{'words' if unit == WORD else 'characters'}, {recall(found, expected, 4):.1%} of their runs of four. "
        f"{len(document)} pages in {cpu:.1f} s of CPU and {wall:.1f} s on {ocr.CORES} cores."
    )


if __name__ == "__main__":
    if len(sys.argv) != 2 or not ocr.is_installed():
        sys.exit(__doc__)
    for name, unit in DOCUMENTS.items():
        measure(Path(sys.argv[1]) / "pdf" / name, unit)
