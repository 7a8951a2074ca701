"""How the overview and a source's page change when they are shown as Home and at the head of their source."""

import re
from collections.abc import Iterator

from markupsafe import Markup

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.documents import Page
from wikic.export.site.linking import Linking
from wikic.export.site.prose import Replacement
from wikic.language import labels
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.inline import plain
from wikic.markdown.links import find_links, is_link

_COUNTS = "Pages: {pages}. Sources: {sources}."
_SHOWN_BESIDE = labels.spellings("Pages from this source")


def _entry(contents: Contents, item: str, linking: Linking) -> str | None:
    """An item of the overview that gives a page's summary, as the page's name with the summary under it."""
    targets = (contents.resolve(link, layout.OVERVIEW) for link in find_links(item))
    page = contents.subjects.get(next(targets, None) or "")
    if page and (summary := page.field("summary")) and plain(item) in (summary, f"{page.title} — {summary}"):
        return Markup('<a href="{}">{}</a><span class="gist">{}</span>').format(
            linking.href(page.path), page.title, page.gist
        )
    return None


def for_home(contents: Contents, overview: Page, linking: Linking) -> Iterator[Replacement]:
    """A listed page's summary goes under its name. What the template says already goes."""
    said = {
        contents.workspace.schema.domain,
        *(words.format(pages=0, sources=0) for words in labels.spellings(_COUNTS)),
    }
    for block in blocks(overview.body):
        text = overview.body[block.content : block.end]
        if block.kind == "paragraph" and not said.isdisjoint([text, re.sub(r"\d+", "0", text)]):
            yield Replacement(block.start, block.end)
        elif block.kind == "item" and "[^" not in text and (entry := _entry(contents, text, linking)):
            yield Replacement(block.content, block.end, str(entry))


def for_source(contents: Contents, summary: Page, raw: str) -> Iterator[Replacement]:
    """The link to the source's text goes, since that follows, and so does the list of pages, which stands beside it."""
    listing = False
    for block in blocks(summary.body):
        text = summary.body[block.content : block.end]
        if block.kind == "heading":
            listing = heading_text(summary.body, block) in _SHOWN_BESIDE
        opening = (link for link in find_links(text) if link.start == 0 and block.kind == "paragraph")
        is_original = any(contents.resolve(link, summary.path) == raw for link in opening)
        if is_original or (listing and (block.kind == "heading" or is_link(text))):
            yield Replacement(block.start, block.end)
