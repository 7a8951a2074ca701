"""Web pages. trafilatura says which text is the article, and the page's own markup gives that text its form."""

import re
import warnings
from copy import deepcopy

from lxml import etree
from lxml.html import HtmlElement

from wikic.errors import SourceError
from wikic.language import vocabulary
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.sources import markup, walls
from wikic.sources.formats.html.blocks import Block, blocks, render
from wikic.sources.formats.html.selection import article, whole, with_figures
from wikic.sources.formats.html.tree import parse, prepare
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import trafilatura

# A page with this much is a book or a manual, all of it wanted, and trafilatura's time grows faster than its size.
_LONG_TEXT = 500_000
_MANY_BLOCKS = 8_000
# A date in a sentence, a reference or a table is not the page's own. A byline is short, or marks its date.
_DATED_PROSE = (
    "//cite | //blockquote | //table[not(.//table or .//p)] | //ol/li | "
    "//*[self::p or self::li or self::dd][string-length(normalize-space()) > 80][not(.//time or .//*[@rel='author'])]"
)
_TEXT_RUN = re.compile(r"(?is)<(?:script|style|svg)\b.*?(?:</(?:script|style|svg)|\Z)|>([^<]+)")


def _metadata(tree: HtmlElement, url: str, long: bool) -> tuple[str, dict[str, Value]]:
    head = tree.find("head")
    if long:
        tree = tree.makeelement("html")
        tree.extend([] if head is None else [deepcopy(head)])
    else:
        tree = deepcopy(tree)
        for element in tree.xpath(_DATED_PROSE):
            element.clear(keep_tail=True)
    # Without the extensive search, a date is one that the page states as its own and not any year in its footer.
    found = trafilatura.extract_metadata(tree, url or None, extensive=False)
    author = re.sub(vocabulary.pattern("BYLINE"), "", one_line(found.author or ""))
    return one_line(found.title or ""), {"published": found.date or "", "author": author[:500]}


def _main_text(tree: HtmlElement) -> str:
    etree.strip_attributes(tree, "rowspan", "colspan")  # trafilatura would spell out any number of merged cells.
    try:
        found = trafilatura.extract(tree, include_comments=False, include_formatting=False)
    except RecursionError:
        return ""
    return found or ""


def _title(stated: str, guessed: str, found: list[Block]) -> str:
    """The headline, where the stated title is that with the site's name attached."""
    headlines = {block.key: block.text for block in reversed(found) if block.kind == "heading" and block.level <= 2}
    headlines.pop("", None)
    first, *rest = re.split(r" [|·–—»:-]{1,2} |[_｜]", stated)
    if len(first) >= max(map(len, rest), default=0) / 4 and markup.letters(first) in headlines:
        return guessed.strip("¶ ") if markup.letters(guessed) in headlines and first in guessed else first
    return guessed.strip("¶ ") or stated


def read(text: str, origin: Origin, policy: Policy) -> Text:
    if len(text) > policy.max_chars:  # The tree of a page takes many times its size.
        policy.check_length(sum(len(run[1].strip()) for run in _TEXT_RUN.finditer(text) if run[1]))
    tree = parse(text)
    stated = one_line(tree.findtext(".//title") or "")
    long = len(text) > 4 * _LONG_TEXT and tree.xpath("count(//p|//li|//tr)") > _MANY_BLOCKS
    title, meta = _metadata(tree, origin.url, long)
    announced = bool(tree.xpath("//meta[@property='og:title']|//script[@type='application/ld+json']|//article//h1"))
    without_scripts = " ".join(element.text_content() for element in tree.iter("noscript"))
    prepare(tree)
    page = list(blocks(tree))
    found = [block for block in page if block.kind != "figure"]
    size = sum(len(block.text) for block in found)
    policy.check_length(size)
    kept = whole(found) if size > _LONG_TEXT or len(found) > _MANY_BLOCKS else article(found, _main_text(tree))
    title = _title(
        stated, title if announced or markup.letters(title) in markup.letters(stated) or not stated else "", found
    )
    said = "\n".join(block.text for block in kept)
    if not policy.force:
        headline = next((block.text for block in kept if block.kind == "heading"), "")
        walls.refuse_wall(f"{stated} | {headline}".strip(" |"), said or without_scripts)
        if len(said) < 300 and tree.xpath("//input[@type='password']"):
            walls.refuse_wall("Log in", said)
    if not kept:
        raise SourceError("The page has no text until its scripts run. Save it from a browser, and ingest the file.")
    pictures = Pictures(origin, policy)
    body = render(with_figures(kept, page), pictures)
    return Text(body, title, suffix=".html", meta=meta, assets=pictures.assets, warnings=walls.paywall_warnings(said))


def convert(text: str, pictures: Pictures, depth: int = 0) -> str:
    """All of some HTML as Markdown, where it has no menus to leave out. Headings go `depth` levels down."""
    if not text.strip():
        return ""
    tree = parse(text)
    prepare(tree)
    found = list(blocks(tree))
    for block in found:
        block.level += depth if block.kind == "heading" else 0
    return render(found, pictures)
