"""The parts of a raw file that a machine read from a picture, and that may hold its mistakes.

Each stands between two comments, of which the first names the reader and the picture:

    <!-- machine-read by Tesseract from ../assets/scan-5d41402a.png -->
    The lock opened in 1902.
    <!-- end of machine-read text -->

A figure's description opens with `machine-described` instead.
"""

import re
from dataclasses import dataclass

from wikic.data import layout

TESSERACT = "Tesseract"
_PART = re.compile(
    r"(?ms)^<!-- machine-(read|described) by ([^\n<>]{1,200}?) from \.\./assets/([\w.-]{1,300}) -->\n"
    r"(.*?)^<!-- end of machine-read text -->$"
)


@dataclass(frozen=True)
class MachineRead:
    """`picture` is a path in the wiki. `start` and `end` are offsets in the raw file, and `lines` count from 1."""

    by: str
    picture: str
    is_scan: bool
    text: str
    start: int
    end: int
    lines: tuple[int, int]


def marked(text: str, by: str, picture: str, is_scan: bool = True) -> str:
    reader, name = re.sub(r"[\s<>]+", " ", by)[:200], picture.rpartition("/")[2]
    opening = f"<!-- machine-{'read' if is_scan else 'described'} by {reader} from ../assets/{name} -->"
    return "\n\n".join(filter(None, [opening, text.strip(), "<!-- end of machine-read text -->"]))


def parts(text: str) -> list[MachineRead]:
    found, line, position = [], 1, 0
    for part in _PART.finditer(text) if "<!-- machine-" in text else ():
        line, position = line + text.count("\n", position, part.start()), part.start()
        lines = (line, line + part[0].count("\n"))
        picture = layout.ASSETS + part[3]
        found.append(MachineRead(part[2], picture, part[1] == "read", part[4].strip(), *part.span(), lines))
    return found


def picture_at(found: list[MachineRead], lines: tuple[int, int]) -> str:
    """The picture that some of these lines were read from, or "" if none were."""
    return next((part.picture for part in found if part.lines[0] <= lines[1] and lines[0] <= part.lines[1]), "")


def without_figures(text: str) -> str:
    """The text without the lines that show a picture, and without what a model said of those."""
    text = _PART.sub(lambda part: part[0] if part[1] == "read" else "", text)
    return re.sub(r"(?m)^!\[.*\]\(\.\./assets/\S+\)$", "", text)
