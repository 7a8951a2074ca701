"""A page as a flat list of headings, paragraphs, list items, code and tables, and those as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from lxml import etree
from lxml.html import HtmlElement

from wikic.language import vocabulary
from wikic.markdown.inline import CJK, escape_block
from wikic.sources import markup
from wikic.sources.formats.pictures import Pictures

_SKIPPED = frozenset("head script style noscript template svg iframe object canvas select button textarea".split())
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th tr ul""".split()
)
_AROUND = frozenset(["nav", "footer", "aside", "dialog", "navigation", "contentinfo", "banner", "complementary"])
_LANGUAGE = re.compile(r"\b(?:lang(?:uage)?|highlight(?:-source)?)-(?!default|none)([\w+-]{1,20})")
_WRAP = re.compile(f"(?<=[{CJK}，。；：、])[ \t]*\n\\s*(?=[{CJK}])")
_FORMULA_OR_CAPTION = re.compile(rf"\$\$|\\\[|{vocabulary.pattern('CAPTION')} ?\d")
_BREAK = "\0"
_WIDEST = 500


@dataclass
class Block:
    """`text` is plain, and `markdown` is set for code and tables. A figure's is the address of its picture.

    `linked` is the share of its text that is in links. One that is `around` is in navigation or the like.
    """

    kind: Literal["heading", "paragraph", "item", "code", "table", "figure"]
    text: str
    markdown: str = ""
    level: int = 0
    marker: str = ""
    quoted: int = 0
    linked: float = 0
    around: bool = False

    @cached_property
    def key(self) -> str:
        return markup.letters(self.text)

    @property
    def is_structure(self) -> bool:
        """Whether it is code, a table, a formula or a numbered caption."""
        return bool(self.markdown or _FORMULA_OR_CAPTION.match(self.text))


def _spaced(text: str) -> str:
    return " ".join((text if text.isascii() else _WRAP.sub("", text)).split())


def _inner_text(element: HtmlElement, gap: str) -> str:
    parts: list[str] = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            parts.append(gap if node.tag == "br" else "" if node.tag in _SKIPPED else node.text or "")
        elif node is not element:
            ends_line = node.tag in _BLOCKS and not "".join(parts[-2:]).endswith(gap)
            parts += [gap if ends_line else "", node.tail or ""]
    return "".join(parts)


def _linked(element: HtmlElement, text: str) -> float:
    return sum(len(link.text_content()) for link in element.iter("a")) / (len(text) or 1)


def _code(element: HtmlElement) -> Block:
    near = [element, *element[:1], *list(element.iterancestors())[:2]]
    language = _LANGUAGE.search(" ".join(node.get("class", "") for node in near))
    code = _inner_text(element, "\n").replace("\xa0", " ")
    return Block("code", code.strip(), markdown=markup.fenced(code, language[1] if language else ""))


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value), 1), 50) if value.isdecimal() and len(value) < 9 else 1


def _table(element: HtmlElement) -> Block | None:
    """None for a table that only lays the page out. A merged cell is repeated, so that each row stands alone."""
    if element.get("role") == "presentation" or element.xpath("boolean(.//table|.//h1|.//h2|.//td/p[3])"):
        return None
    if (code := element.findall(".//pre")) and (
        element.find(".//th") is None or any("\n" in _inner_text(pre, "\n").strip() for pre in code)
    ):
        return None
    rows: list[list[str]] = []
    above: dict[int, tuple[str, int]] = {}
    heads = 0
    for line in element.iter("tr"):
        row = {column: text for column, (text, _) in above.items()}
        above = {column: (text, left - 1) for column, (text, left) in above.items() if left > 1}
        column = 0
        for cell in line.iterchildren("td", "th"):
            text, down = _spaced(_inner_text(cell, " ")), _span(cell, "rowspan") - 1
            if len(text) > 1000:
                return None
            for _ in range(_span(cell, "colspan")):
                while column in row:
                    column += 1
                row[column] = text
                above |= {column: (text, down)} if down else {}
            if len(row) > _WIDEST:
                return None
        if any(row.values()):
            rows.append([row.get(at, "") for at in range(max(row) + 1)])
            heads += heads == len(rows) - 1 and line.find("td") is None
    rows = markup.with_one_header(rows, heads)
    if len(rows) < 2 or all(len(set(filter(None, row))) < 2 for row in rows):
        return None
    caption = _spaced(element.xpath("string(caption)"))
    text = " ".join([caption, *(cell for row in rows for cell in row)])
    table = markup.table(rows, max(map(len, rows)))
    return Block("table", text, markdown=f"{markup.prose(caption)}\n\n{table}".lstrip(), linked=_linked(element, text))


@dataclass
class _Walk:
    """Where a walk through the tree stands, and the inline text that it has gathered."""

    open: list[HtmlElement] = field(default_factory=list)
    counts: list[int | None] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    figures: list[Block] = field(default_factory=list)
    marker: str = ""
    links: int = 0
    linked: int = 0
    quotes: int = 0
    around: int = 0

    def add(self, text: str | None) -> None:
        if text:
            self.parts.append(text)
            self.linked += len(text.strip()) if self.links else 0

    def step(self, element: HtmlElement, by: int) -> None:
        """Go into an element, with 1, or out of it."""
        tag = element.tag
        if tag == "a" and "href" in element.attrib:
            self.links += by
        if tag == "blockquote":
            self.quotes += by
        if tag in _AROUND or element.get("role") in _AROUND:
            self.around += by
        if tag in _BLOCKS:
            self.open.append(element) if by > 0 else self.open.pop()
        if tag in ("ul", "ol"):
            start = element.get("start", "1")[:6]
            first = int(start) - 1 if start.isdecimal() else 0
            self.counts.append(first if tag == "ol" else None) if by > 0 else self.counts.pop()
        elif tag == "li":
            count = self.counts[-1] if self.counts else None
            self.marker = "" if by < 0 else "- " if count is None else f"{count + 1}. "
            if count is not None and by > 0:
                self.counts[-1] = count + 1

    def placed(self, block: Block) -> Block:
        block.quoted, block.around = self.quotes, self.around > 0
        return block

    def flush(self) -> Iterator[Block]:
        gathered, linked = "".join(self.parts), self.linked
        self.parts, self.linked = [], 0
        if not gathered.strip() or not self.open:
            return
        element = self.open[-1]
        level = int(element.tag[1]) if re.fullmatch(r"h\d", element.tag) else 0
        share = linked / (len(_spaced(gathered)) or 1)
        for part in [gathered.replace(_BREAK, " ")] if level else re.split(r"\0\s*\0[\s\0]*", gathered):
            text = "\n".join(filter(None, map(_spaced, part.split(_BREAK))))
            if level and text.strip("¶#§ \u200b"):
                yield self.placed(Block("heading", text.strip("¶§ \u200b"), level=level, linked=share))
            elif text and not level:
                if not self.marker and text.startswith(("[ ] ", "[x] ")):
                    self.marker = "- "
                block = Block("item" if self.marker else "paragraph", text, linked=share)
                block.level, block.marker, self.marker = len(self.counts), self.marker, ""
                yield self.placed(block)

    def flush_all(self) -> Iterator[Block]:
        """The gathered text, and after it the pictures that stood in it."""
        yield from self.flush()
        yield from self.figures
        self.figures = []


def _figure(picture: HtmlElement) -> Block:
    address = picture.get("data-src") or picture.get("src", "")
    return Block("figure", _spaced(picture.get("alt", "")), address.strip())


def blocks(tree: HtmlElement) -> Iterator[Block]:
    """Every block of the page in order, be it article or not."""
    walk, events = _Walk(), etree.iterwalk(tree, events=("start", "end"))
    for event, element in events:
        if element.tag in _BLOCKS:
            yield from walk.flush_all()
        walk.step(element, 1 if event == "start" else -1)
        if event == "end":
            walk.add(element.tail)
            continue
        block = _code(element) if element.tag == "pre" else _table(element) if element.tag == "table" else None
        if block or element.tag in _SKIPPED:
            events.skip_subtree()
            if block and block.text:
                yield walk.placed(block)
        elif element.tag == "img":
            walk.figures.append(walk.placed(_figure(element)))
        else:
            walk.add(_BREAK if element.tag == "br" else element.text)


def _dollars(text: str) -> str:
    """MathJax's delimiters as Markdown's."""
    if "\\" not in text:
        return text
    text = re.sub(r"\\\[ ?((?:(?!(?<!\\)\\\[).){1,5000}?) ?\\\]", r"$$\1$$", text)
    return re.sub(r"\\\( ?((?:(?!\\\().){1,400}?) ?\\\)", r"$\1$", text)


def _markdown(block: Block) -> str:
    if block.markdown:
        return block.markdown
    text = _dollars(block.text)
    if block.kind == "heading":
        return markup.heading(text, block.level)
    if block.kind == "paragraph" and re.fullmatch(r"\$\$[^$]+\$\$|\\begin\{(\w+\*?)\}[^$]*\\end\{\1\}", text):
        return escape_block(f"$${text.strip('$')}$$")
    lead = "> " * min(block.quoted, 20)
    if block.kind == "item":
        lead += "    " * min(max(block.level - 1, 0), 6)
    indent = "  \n" + lead + " " * len(block.marker)
    return lead + block.marker + indent.join(map(markup.prose, text.split("\n")))


def render(found: list[Block], pictures: Pictures) -> str:
    """A figure is left out where its picture cannot be had."""
    parts = []
    for figure in (block for block in found if block.kind == "figure"):
        data = pictures.find(figure.markdown)
        figure.markdown = pictures.figure(figure.text, data) if data else ""
    kept = [block for block in found if block.kind != "figure" or block.markdown]
    for before, block in zip([None, *kept], kept, strict=False):
        listed = before is not None and before.kind == block.kind == "item"
        if block.kind == "item":  # A list that lost its outer items must not begin indented, as code does.
            block.level = min(block.level, before.level + 1 if before and listed else 1)
        parts += ["\n" if listed else "\n\n", _markdown(block)]
    return "".join(parts[1:])
