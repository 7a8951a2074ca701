"""How the overview and a source's page change when they are shown as Home and at the head of their source."""

import re
from collections.abc import Iterator

from wikic.export.contents import Contents
from wikic.export.documents import Page
from wikic.export.site.prose import Replacement
from wikic.language import labels
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.links import Link, find_links, is_link

_DASH = " — "
_COUNTS = "Pages: {pages}. Sources: {sources}."
_SHOWN_BESIDE = labels.spellings("Pages from this source")


def _opening_link(text: str) -> Link | None:
    return next((link for link in find_links(text) if link.start == 0), None)


def for_home(contents: Contents, overview: Page) -> Iterator[Replacement]:
    """A listed page's summary goes under its name. What the template says already goes."""
    said = {
        contents.workspace.schema.domain,
        *(words.format(pages=0, sources=0) for words in labels.spellings(_COUNTS)),
    }
    for block in blocks(overview.body):
        text = overview.body[block.content : block.end]
        if block.kind == "paragraph" and not said.isdisjoint([text, re.sub(r"\d+", "0", text)]):
            yield Replacement(block.start, block.end)
        elif block.kind == "item" and (link := _opening_link(text)) and text.startswith(_DASH, link.end):
            start = block.content + link.end
            yield Replacement(start, start + len(_DASH), '<span class="gist">')
            yield Replacement(block.end, block.end, "</span>")


def for_source(contents: Contents, summary: Page, raw: str) -> Iterator[Replacement]:
    """The link to the source's text goes, since that follows, and so does the list of pages, which stands beside it."""
    listing = False
    for block in blocks(summary.body):
        text = summary.body[block.content : block.end]
        if block.kind == "heading":
            listing = heading_text(summary.body, block) in _SHOWN_BESIDE
        first = _opening_link(text) if block.kind == "paragraph" else None
        is_original = first is not None and contents.resolve(first, summary.path) == raw
        if is_original or (listing and (block.kind == "heading" or is_link(text))):
            yield Replacement(block.start, block.end)
