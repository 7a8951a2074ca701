"""A page's neighbourhood as a small drawing. It is laid out here, so it needs no script."""

import math
from dataclasses import dataclass

from wikic.export.contents import Contents
from wikic.markdown.inline import shorten, width

MOST = 10
LABEL_WIDTH = 19
WIDTH, RADIUS = 280, 88


@dataclass(frozen=True)
class Dot:
    path: str
    label: str
    x: float
    y: float

    @property
    def label_y(self) -> float:
        """The label goes on the side of the dot that faces away from the centre."""
        return round(self.y + (-10 if self.y < -1 else 18), 1)

    @property
    def anchor(self) -> str:
        """Align labels outward, so that those of two dots side by side do not overlap."""
        offset = self.x - WIDTH / 2
        return "middle" if not 1 < abs(offset) < RADIUS / 2 else "start" if offset > 0 else "end"

    @property
    def label_x(self) -> float:
        return round(self.x + {"start": -18, "middle": 0, "end": 18}[self.anchor], 1)


@dataclass(frozen=True)
class Drawing:
    """The first dot is the page itself."""

    dots: list[Dot]
    edges: list[tuple[Dot, Dot]]

    @property
    def box(self) -> str:
        """The SVG view box, no taller than the dots and their labels need."""
        top, bottom = min(dot.y for dot in self.dots) - 24, max(dot.y for dot in self.dots) + 26
        return f"0 {top:.0f} {WIDTH} {bottom - top:.0f}"


def _label(title: str, own: str) -> str:
    """A long title drops the page's own from its start, or its neighbours would all be cut to the same words."""
    if width(title) > LABEL_WIDTH and title.startswith(own):
        title = "…" + title.removeprefix(own).lstrip(" :：")
    return shorten(title, LABEL_WIDTH)


def neighbourhood(contents: Contents, path: str) -> Drawing | None:
    """The pages that this one links to and from, those that do both first, and the links among them."""
    outbound, inbound = contents.links.outbound.get(path, []), contents.links.inbound.get(path, [])
    mutual = set(outbound).intersection(inbound)
    near = sorted(dict.fromkeys(outbound + inbound), key=lambda other: other not in mutual)[:MOST]
    if not near:
        return None
    dots, own = [Dot(path, "", WIDTH / 2, 0)], contents.subjects[path].title
    for at, other in enumerate(near):
        angle = 2 * math.pi * (at + 0.5) / len(near)
        x, y = dots[0].x + RADIUS * math.sin(angle), dots[0].y - RADIUS * math.cos(angle)
        dots.append(Dot(other, _label(contents.subjects[other].title, own), round(x, 1), round(y, 1)))
    pairs = ((first, second) for at, first in enumerate(dots) for second in dots[at + 1 :])
    return Drawing(dots, [(a, b) for a, b in pairs if contents.links.are_linked(a.path, b.path)])
