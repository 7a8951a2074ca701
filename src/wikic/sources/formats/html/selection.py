"""Which blocks of a page are its article."""

import re
from collections import Counter

from lxml.html import HtmlElement

from wikic.language import vocabulary
from wikic.sources import markup
from wikic.sources.formats.html.blocks import Block

_GRAM = 12
_LONG = 40
_FURNITURE = re.compile(
    r"(?i)^(?:form|figure|figcaption) |caption|credit|share|social|related|recommend|newsletter|subscri|sign-?up|promo"
    r"|sponsor|advert|\bads?\b|banner|comment|cookie|consent|popup|modal|widget|sidebar|footer|byline|author|gallery"
    r"|video|player|teaser|breadcrumb|\bnav|menu|\btags?\b|\bmeta"
)
_NUMBERED_CAPTION = re.compile(rf"{vocabulary.pattern('CAPTION')} ?\d")


def whole(found: list[Block]) -> list[Block]:
    return [block for block in found if not block.around] or found


def _share(key: str, grams: set[str]) -> float:
    pieces = [key[at : at + _GRAM] for at in range(0, len(key) - _GRAM + 1, _GRAM // 2)]
    return sum(piece in grams for piece in pieces) / (len(pieces) or 1)


def _grams(key: str) -> set[str]:
    return {key[at : at + _GRAM] for at in range(len(key) - _GRAM + 1)}


def _matching(found: list[Block], main: str) -> set[int]:
    """The blocks whose text is in `main`. Of several with the same text, those in the thick of the article."""
    lines = Counter(map(markup.letters, main.split("\n")))
    joined = markup.letters(main)
    grams, copies = _grams(joined), Counter(block.key for block in found)
    matched = [
        at
        for at, block in enumerate(found)
        if block.key
        and (
            all(markup.letters(line) in lines for line in block.text.split("\n"))
            or (len(block.key) >= 2 * _GRAM and _share(block.key, grams) >= 0.7 and block.linked < 0.8)
        )
    ]
    sure = [at for at in matched if copies[found[at].key] == 1 and len(found[at].key) >= _LONG] or matched
    kept: set[int] = set()
    taken: Counter[str] = Counter()
    for at in sorted(matched, key=lambda at: (found[at].around, max(sure[0] - at, at - sure[-1], 0), found[at].linked)):
        block = found[at]
        if taken[block.key] < max(1, lines[block.key]) and not (block.around and len(block.key) < _LONG):
            taken[block.key] += 1
            kept.add(at)
    return kept


def _lineage(block: Block) -> list[HtmlElement]:
    return [] if block.element is None else [block.element, *block.element.iterancestors()]


def _is_furniture(elements: list[HtmlElement]) -> bool:
    names = (f"{element.tag} {element.get('class', '')} {element.get('id', '')}" for element in elements)
    hidden = (
        re.search(r"display: ?none", element.get("style", "")) or "hidden" in element.attrib for element in elements
    )
    return any(map(_FURNITURE.search, names)) or any(hidden)


def _is_lead(block: Block, following: Block) -> bool:
    own = block.holder is following.holder and not _is_furniture(_lineage(block)[:1])
    return own and block.kind == "paragraph" and len(block.text) > 3 * _LONG and block.linked < 0.3


def _restored(found: list[Block], kept: set[int]) -> set[int]:
    """What an extractor tends to drop from an article: code, tables, formulas, lists, short lines and headings.

    In a manual, all that shares a container with the text is wanted. A news page hangs much else in there.
    """
    first, last = min(kept), max(kept)
    holders = {found[at].holder for at in kept}
    trunk = {element for at in kept for element in _lineage(found[at])}
    shared = set(_lineage(found[first])).intersection(_lineage(found[last]))
    kinds = Counter(block.kind for block in found[first : last + 1] if block.linked < 0.5)
    manual = kinds["code"] >= 3 or sum(found[at].kind == "heading" for at in kept) >= 10
    restored = set(kept)
    for at, block in enumerate(found):
        if at in kept or block.around or block.linked > 0.5:
            continue
        lineage, inside, follows = _lineage(block), first < at < last, at - 1 in restored
        structured = block.kind in ("code", "table") or block.text.startswith(("$$", "\\["))
        structured = structured or _NUMBERED_CAPTION.match(block.text) is not None
        if not (structured and inside) and _is_furniture([element for element in lineage if element not in trunk]):
            continue
        sentence = block.kind == "paragraph" and block.text.endswith((".", "。", ":", "："))
        if (
            (manual and at > first and shared.issubset(lineage))
            or (inside and (structured or sentence or block.kind == "item"))
            or (follows and (structured or (sentence and block.holder in holders and not block.linked)))
        ):
            restored.add(at)
    while first and _is_lead(found[first - 1], found[first]):
        restored.add(first := first - 1)
    for at in range(max(restored), -1, -1):
        block, after = found[at], found[min(at + 1, len(found) - 1)]
        leads = at + 1 in restored and (after.kind != "heading" or after.level > block.level)
        if block.kind == "heading" and leads and not block.around and (block.linked < 0.5 or at > first):
            restored.add(at)
    return restored


def _introduces_links(found: list[Block], at: int, kept: set[int]) -> bool:
    """Whether a block is only the label of a list of links that is left out, as "Related posts" is."""
    block, links = found[at], found[at + 1 : at + 4]
    label = (
        block.kind in ("heading", "paragraph") and len(block.text) < _LONG and not re.search(r"[.。!?\d]", block.text)
    )
    left_out = len(links) == 3 and kept.isdisjoint(range(at + 1, at + 4))
    return label and left_out and all(link.kind == "item" and link.linked > 0.5 for link in links)


def _trimmed(found: list[Block], kept: set[int]) -> set[int]:
    """An article does not end in headings or links: those are teasers for other pages."""
    order = [at for at in sorted(kept) if not _introduces_links(found, at, kept)]
    while order and (found[order[-1]].kind == "heading" or found[order[-1]].linked > 0.9):
        order.pop()
    return set(order) or kept


def _is_menus(found: list[Block], main: str) -> bool:
    menus = "".join(block.key for block in found if block.around and block.linked > 0.8)
    return _share(markup.letters(main), _grams(menus)) > 0.7


def article(found: list[Block], main: str) -> list[Block]:
    """The blocks that make up `main`, the plain text that the extractor took for the article."""
    own = [block for block in found if not block.around and (block.linked < 0.8 or block.kind == "heading")]
    # With this little, statistics cannot tell the article from the rest, and the extractor falls back on menus.
    if sum(len(block.text) for block in own) < 600 and (len(main) < 1000 or (own and _is_menus(found, main))):
        return own
    kept = _trimmed(found, matching := _matching(found, main))
    chosen = [found[at] for at in sorted(_restored(found, kept))] if kept else []
    if main and _share(markup.letters(main), _grams("".join(found[at].key for at in sorted(matching)))) < 0.7:
        if sum(len(block.text) for block in own) > len(main):  # The extractor lost its way, as in nested tables.
            return own
        # The text is not in the markup, but in a script's data, say.
        return [Block("paragraph", line) for line in main.split("\n") if line.strip()]
    return chosen or own
