"""Mending the XML parts of a document, so that the converter reads what its reader would see, in that order."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree
from lxml.etree import _Element as Element

from wikic.markdown.raised import exponent, subscript

_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
# Parsing a large sheet takes long, so only a part that has one of these words is parsed.
_SIGNS = re.compile(
    rb"vanish|numPr|vertAlign|baseline=|[rp]Style|spTree|text:style-name|text:display|text:hidden|draw:page|<su[bp]|<r[tp]\b"
    rb"|display: ?none|\shidden[\s>/]|hidden=\"(?:hidden)?\""
)
_OFF = ("0", "false", "off", "none")
_TICKS = dict.fromkeys("☐□❏❑", "[ ] ") | dict.fromkeys("☒☑", "[x] ")
# In RTF a property holds to the end of its group, or until it is switched off.
_RTF_RUN = re.compile(
    rb"(\\(v|super|sub)(?![a-z0-9])(?:\s*\\(?!v0|nosupersub|plain|par\b|u-?\d)[a-z]+-?\d*)* ?)"
    rb"((?:[^\\{}]|\\'..|\\u-?\d+)+)"
)
_SHAPES = ("sp", "pic", "grpSp", "graphicFrame", "cxnSp")
_ROW_HEIGHT = 180_000  # Half a centimetre, in the units of a slide.


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _get(element: Element | None, name: str) -> str | None:
    """An attribute in any namespace."""
    found = element.items() if element is not None else ()
    return next((str(value) for key, value in found if key.rpartition("}")[2] == name), None)


def _look(properties: Element | None) -> dict[str, str]:
    """Whether the properties of a run or a style make it `hidden`, and whether `shifted` "up" or "down"."""
    look: dict[str, str] = {}
    if properties is None:
        return look
    if (vanish := properties.find("{*}vanish")) is not None:
        look["hidden"] = "" if _get(vanish, "val") in _OFF else "yes"
    if _get(properties, "display") == "none" or _get(properties, "visibility") == "hidden":
        look["hidden"] = "yes"
    shift = _get(properties.find("{*}vertAlign"), "val") or _get(properties, "baseline")
    if shift := shift or _get(properties, "text-position"):
        look["shifted"] = "up" if re.match(r"super|[1-9]", shift) else "down" if re.match("sub|-", shift) else ""
    return look


def styles(parts: Mapping[str, bytes]) -> dict[str, dict[str, str]]:
    """The look of each named style of Word or OpenDocument that has one."""
    looks: dict[str, dict[str, str]] = {}
    for name in ("word/styles.xml", "styles.xml", "content.xml"):
        tree = _parsed(parts.get(name, b""))
        for style in tree.iter("{*}style") if tree is not None else ():
            parent = _get(style.find("{*}basedOn"), "val") or _get(style, "parent-style-name") or ""
            look = dict(looks.get(parent, {}))
            for properties in style.iterchildren("{*}rPr", "{*}text-properties", "{*}drawing-page-properties"):
                look |= _look(properties)
            if look:
                looks[_get(style, "styleId") or _get(style, "name") or ""] = look
    return looks


def boxed_lists(parts: Mapping[str, bytes]) -> dict[tuple[str, str], str]:
    """Word's lists whose bullet is a box, by their number and level, each with its tick."""
    tree = _parsed(parts.get("word/numbering.xml", b""))
    if tree is None:
        return {}
    kinds = {_get(kind, "abstractNumId"): kind for kind in tree.iter("{*}abstractNum")}
    ticks = {}
    for number in tree.iter("{*}num"):
        for level in kinds.get(_get(number.find("{*}abstractNumId"), "val"), number).iter("{*}lvl"):
            if tick := _TICKS.get(_get(level.find("{*}lvlText"), "val") or ""):
                ticks[_get(number, "numId") or "", _get(level, "ilvl") or ""] = tick
    return ticks


def _tick_items(tree: Element, ticks: Mapping[tuple[str, str], str]) -> None:
    """The converter makes every bullet a dash, so a box goes into the item's text."""
    for bullet in tree.iter("{*}numPr", "{*}buChar"):
        place = (_get(bullet.find("{*}numId"), "val") or "", _get(bullet.find("{*}ilvl"), "val") or "0")
        tick = ticks.get(place) or _TICKS.get(bullet.get("char", ""))
        if tick and (text := bullet.getparent().getparent().find(".//{*}t")) is not None:
            text.text = tick + (text.text or "")


def _parsed(part: bytes) -> Element | None:
    try:
        return etree.fromstring(part, _PARSER)
    except etree.XMLSyntaxError:  # The converter says what is wrong with it, or reads it anyway.
        return None


def _looks(tree: Element, named: Mapping[str, dict[str, str]]) -> Iterator[tuple[Element, dict[str, str]]]:
    """Each element with its look, in Word, Excel, PowerPoint, OpenDocument or the XHTML of a book."""
    for element in tree.iter(etree.Element):
        name = _name(element)
        if name == "r":
            chosen = (element.getparent().find("{*}pPr/{*}pStyle"), element.find("{*}rPr/{*}rStyle"))
            paragraph, run = (named.get(_get(style, "val") or "", {}) for style in chosen)
            yield element, paragraph | run | _look(element.find("{*}rPr"))
        elif name in _SHAPES:
            if element.xpath("boolean(*[1]/*[1][@hidden='1' or @hidden='true'])"):
                yield element, {"hidden": "yes"}
        elif name in ("sup", "sub"):
            if element.find(".//{*}a") is None:
                yield element, {"shifted": "up" if name == "sup" else "down"}
        elif element.attrib:
            unseen = element.get("hidden") in ("", "hidden") or re.search(r"display: ?none", element.get("style", ""))
            if (unseen and name != "nav") or _get(element, "is-hidden") == "true":
                yield element, {"hidden": "yes"}
            else:
                yield element, named.get(_get(element, "style-name") or "", {}) | _look(element)


def _empty(element: Element) -> bool:
    """Returns whether it had any text."""
    had_text = bool("".join(element.itertext()).strip())
    element[:], element.text = [], None
    return had_text


def _shift(element: Element, way: str) -> None:
    for node in element.iter(etree.Element):
        if node.text and node.text.strip() and _name(node) != "instrText":
            node.text = exponent(node.text) if way == "up" else subscript(node.text)


def _box(shape: Element) -> tuple[int, int, int, int] | None:
    """Left, top, right and bottom. None for a placeholder that takes its place from the layout."""
    frame = next(iter(shape.xpath("(*|*/*)[local-name()='xfrm']")), None)
    corner, size = (None, None) if frame is None else (frame.find("{*}off"), frame.find("{*}ext"))
    try:
        left, top = int(_get(corner, "x") or ""), int(_get(corner, "y") or "")
        return left, top, left + int(_get(size, "cx") or ""), top + int(_get(size, "cy") or "")
    except ValueError:
        return None


def _in_reading_order(boxes: dict[Element, tuple[int, int, int, int]]) -> list[Element]:
    """Cut the shapes in two at the widest clear gap, across or down, so that a column stays with its heading."""
    cuts = []
    for axis in (0, 1) if 1 < len(boxes) < 200 else ():
        ordered = sorted(boxes, key=lambda shape: boxes[shape][axis])
        for at in range(1, len(ordered)):
            gap = boxes[ordered[at]][axis] - max(boxes[shape][axis + 2] for shape in ordered[:at])
            if gap >= 0:
                cuts.append((gap, ordered[:at], ordered[at:]))
    if not cuts:
        return sorted(boxes, key=lambda shape: (boxes[shape][1] // _ROW_HEIGHT, boxes[shape][0]))
    _, *halves = max(cuts, key=lambda cut: cut[0])
    return [shape for half in halves for shape in _in_reading_order({shape: boxes[shape] for shape in half})]


def _order_shapes(group: Element) -> None:
    """A slide stores its shapes in the order in which they were made. Titles and placeholders stay first."""
    shapes = [child for child in group if _name(child) in _SHAPES]
    titles = [shape for shape in shapes if shape.xpath("boolean(*[1]/*/*[@type='title' or @type='ctrTitle'])")]
    boxes = {shape: box for shape in shapes if shape not in titles and (box := _box(shape))}
    group.extend([*titles, *(s for s in shapes if s not in titles and s not in boxes), *_in_reading_order(boxes)])


def mended(
    part: bytes, named: Mapping[str, dict[str, str]], ticks: Mapping[tuple[str, str], str]
) -> tuple[bytes, bool]:
    """The part, and whether hidden text was taken out of it."""
    tree = _parsed(part) if _SIGNS.search(part) else None
    if tree is None:
        return part, False
    hidden = False
    for element, look in list(_looks(tree, named)):
        if look.get("hidden"):
            hidden |= _empty(element)
        elif look.get("shifted"):
            _shift(element, look["shifted"])
    _tick_items(tree, ticks)
    for reading in list(tree.iter("{*}rt", "{*}rp")):  # It would run together with the word that it spells out.
        _empty(reading)
    for group in list(tree.iter("{*}spTree", "{*}grpSp")):
        _order_shapes(group)
    return etree.tostring(tree.getroottree(), encoding="utf-8", xml_declaration=True), hidden


def mended_rtf(data: bytes) -> tuple[bytes, bool]:
    """The same for an RTF file."""

    def shown(run: re.Match[bytes]) -> bytes:
        if run[2] == b"v":
            return run[1]
        text = run[3].decode("latin-1")
        shifted = exponent(text) if run[2] == b"super" else subscript(text)
        written = (c if c in text or c.isascii() else f"{{\\uc1\\u{ord(c)}?}}" for c in shifted)
        return run[1] + "".join(written).encode("latin-1")

    return _RTF_RUN.sub(shown, data), any(run[2] == b"v" for run in _RTF_RUN.finditer(data))


def without_hidden_slides(parts: Mapping[str, bytes]) -> bytes | None:
    """PowerPoint's list of slides without those that are hidden. None if none is."""
    tree, relations = (_parsed(parts.get(f"ppt/{n}", b"")) for n in ("presentation.xml", "_rels/presentation.xml.rels"))
    if tree is None or relations is None:
        return None
    hidden = set()
    for relation in relations:
        target = relation.get("Target", "")
        slide = parts.get(target[1:] if target.startswith("/") else f"ppt/{target}", b"")
        if re.search(rb"<(?:\w+:)?sld\s[^<>]*\bshow=[\"'](?:0|false)", slide[:5000]):
            hidden.add(relation.get("Id"))
    for slide in list(tree.iter("{*}sldId")):
        if hidden.intersection(slide.values()):
            slide.getparent().remove(slide)
    return etree.tostring(tree) if hidden else None
