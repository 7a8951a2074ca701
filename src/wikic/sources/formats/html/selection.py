"""Which blocks of a page are its article: those that trafilatura keeps, and the structure that it drops."""

from collections import Counter

from wikic.sources import markup
from wikic.sources.formats.html.blocks import Block

_GRAM = 12
_LONG = 40
_SHORT_PAGE = 600


def whole(found: list[Block]) -> list[Block]:
    return [block for block in found if not block.around] or found


def _grams(key: str, step: int = 1) -> list[str]:
    return [key[at : at + _GRAM] for at in range(0, len(key) - _GRAM + 1, step)]


def _is_within(key: str, grams: set[str]) -> bool:
    pieces = _grams(key, _GRAM // 2)
    return len(pieces) > 2 and sum(piece in grams for piece in pieces) >= 0.7 * len(pieces)


def _labels_links(block: Block, following: list[Block]) -> bool:
    """Whether a block is only the label of a list of links, as "Related posts" is."""
    label = block.kind in ("heading", "paragraph") and len(block.text) < _LONG and block.text[-1].isalpha()
    return label and len(following) == 3 and all(link.kind == "item" and link.linked > 0.5 for link in following)


def _matching(found: list[Block], main: str) -> list[int]:
    """The blocks whose text is in `main`. One that the page repeats counts only in the thick of the article."""
    lines, grams = set(map(markup.letters, main.split("\n"))), set(_grams(markup.letters(main)))
    copies = Counter(block.key for block in found)
    matched = [
        at
        for at, block in enumerate(found)
        if block.key
        and not (block.around and len(block.key) < _LONG)
        and (
            lines.issuperset(map(markup.letters, block.text.split("\n")))
            or (_is_within(block.key, grams) and block.linked < 0.8)
        )
    ]
    sure = [at for at in matched if copies[found[at].key] == 1 and len(found[at].key) >= _LONG] or matched
    end = max(sure, default=0)
    while end + 1 in matched:
        end += 1
    kept = [at for at in matched if sure[0] <= at <= end or copies[found[at].key] == 1]
    kept = [at for at in kept if not _labels_links(found[at], found[at + 1 : at + 4])]
    while len(kept) > 1 and (found[kept[-1]].kind == "heading" or found[kept[-1]].linked > 0.9):
        kept.pop()  # An article does not end in headings or links: those are teasers for other pages.
    return kept or matched


def _restored(found: list[Block], matched: list[int]) -> list[Block]:
    """Put back code, tables, formulas, lists, headings and stray sentences, and all of a manual."""
    first, last, kept = matched[0], matched[-1], set(matched)
    kinds = Counter(block.kind for block in found[first : last + 1] if block.linked < 0.5)
    manual = kinds["code"] >= 3 or kinds["heading"] >= 10
    for at, block in enumerate(found):
        if block.around or block.linked > 0.5:
            continue
        inside, follows = first < at < last, at - 1 in kept
        wanted = block.is_structure or (manual and (inside or block.kind != "heading"))
        prose = block.kind == "item" or (block.text.endswith((".", "。")) and not block.linked)
        if (wanted and (inside or follows)) or (prose and follows and at <= last + 1):
            kept.add(at)
    for at in reversed(range(max(kept))):
        block, after = found[at], found[at + 1]
        heads = block.kind == "heading" and (after.kind != "heading" or after.level > block.level)
        long = len(block.key) > 3 * _LONG and block.key != after.key
        leads = block.kind == "paragraph" and (long or (after.kind == "table" and at > first))
        if at + 1 in kept and not block.around and (heads or leads) and (block.linked < 0.5 or (heads and at > first)):
            kept.add(at)
    return [found[at] for at in sorted(kept)]


def with_figures(kept: list[Block], page: list[Block]) -> list[Block]:
    """The article with the pictures that stand in it, or right after its last block."""
    wanted = {id(block) for block in kept}
    places = [at for at, block in enumerate(page) if id(block) in wanted]
    if not places:
        return kept
    inside = page[places[0] : places[-1] + 2]
    return [block for block in inside if id(block) in wanted or (block.kind == "figure" and not block.around)]


def article(found: list[Block], main: str) -> list[Block]:
    """The blocks that make up `main`, the plain text that trafilatura took for the article."""
    own = [block for block in found if not block.around and (block.linked < 0.8 or block.kind == "heading")]
    matched = _matching(found, main)
    if not _is_within(markup.letters(main), set(_grams("".join(block.key for block in found)))) and len(main) > 1000:
        # The text is not in the markup, but in a script's data, say.
        return [Block("paragraph", line) for line in main.split("\n") if line.strip()]
    # With this little, statistics cannot tell the article from the rest, and trafilatura falls back on menus.
    if not matched or sum(len(block.text) for block in own) < _SHORT_PAGE:
        return own
    return _restored(found, matched)
