"""What code adds to the overview and to sources' pages: lists of other pages, which need no citation."""

import re

from wikic.data import layout
from wikic.data.records import Head, Record
from wikic.language import labels
from wikic.markdown import frontmatter
from wikic.markdown.inline import escape
from wikic.markdown.links import fits_wikilink, wikilink
from wikic.stages.link.arrange import groups
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import link_target, read_edits
from wikic.workspace.postings import Listing, listings

_LISTED = 15
_THIN_LINES, _THIN_WRITTEN_LINES = 12, 7

Sections = dict[str, list[str]]
"""Blocks of Markdown by the heading that they stand under. Those under "" follow the lead."""


def _entry(workspace: Workspace, page: str, described: bool) -> str:
    """A link to a page. A summary that opens with the page's title takes the link in its place."""
    summary = frontmatter.parse(workspace.read(page) or "").text("summary") if described else ""
    title = workspace.title(page)
    target, summary = link_target(workspace, page), escape(summary)
    if escape(title) == title and (named := re.match(rf"(?i)(\w{{1,3}} )?({re.escape(title)})(?![a-z\d])", summary)):
        return f"- {named[1] or ''}{wikilink(target, named[2])}{summary[named.end() :]}"
    return f"- {wikilink(target, title)}{f' — {summary}' if summary else ''}"


def _links(
    workspace: Workspace, pages: list[str], language: str, most: int = _LISTED, described: bool = False
) -> list[str]:
    lines = [_entry(workspace, page, described) for page in pages[:most]]
    rest = labels.label("{count} more are in {index}.", language).format(count=len(pages) - most, index="[[index]]")
    return ["\n".join(lines), *([rest] if len(pages) > most else [])]


def _theme(workspace: Workspace, theme: str, pages: list[str], language: str) -> str:
    links, *rest = _links(workspace, pages, language)
    return " ".join([f"- **{escape(theme)}**:", links.removeprefix("- ").replace("\n- ", " · "), *rest])


def source_sections(workspace: Workspace, head: Head) -> Sections:
    extraction = workspace.extraction(head.summarises)
    if extraction is None:
        return {}
    origin = extraction.origin
    date = f", {labels.label('published', head.language)} {origin.published}" if origin.published else ""
    original = wikilink(origin.raw, labels.label("Original", head.language)) + date
    sections = {"": [original] if fits_wikilink(origin.raw) else []}
    if origin.outline and not origin.summary:
        sections["Outline"] = ["\n".join(f"- {escape(heading)}" for heading in origin.outline)]
    if fed := [page for page in workspace.pages_with("cites", origin.raw) if layout.is_page(page)]:
        sections["Pages from this source"] = _links(workspace, fed, head.language, len(fed))
    return sections


def _is_disputed(workspace: Workspace, listing: Listing) -> bool:
    record = workspace.record(listing.page) if listing.disputed else None
    found = groups(record, read_edits(workspace, record)) if record else []
    return any(paragraph.section == labels.DISPUTED for paragraph in found)


def overview_sections(workspace: Workspace, record: Record) -> Sections:
    """The pages by theme, best supported first, then what is disputed and what is thin.

    A page that no model gave a theme is listed under its folder.
    """
    head, language, is_written = record.head, record.head.language, bool(record.lines)
    pages = sorted(listings(workspace.lookup("listing")), key=lambda page: (-page.sources, -page.lines, page.page))
    counts = labels.label("Pages: {pages}. Sources: {sources}.", language)
    domain = [] if workspace.schema.has_starter_domain or head.writer else [escape(workspace.schema.domain)]
    sections = {"": [*filter(None, domain), counts.format(pages=len(pages), sources=len(workspace.lookup("language")))]}
    sections = {} if is_written else sections  # Its own text says what the wiki rests on.
    themes: dict[str, list[str]] = {}
    for page in pages:
        themes.setdefault(page.theme or page.page.partition("/")[0].capitalize(), []).append(page.page)
    if head.writer:  # The text above has introduced the pages.
        sections["Themes"] = ["\n".join(_theme(workspace, *theme, language) for theme in sorted(themes.items()))]
    else:
        sections |= {theme: _links(workspace, themes[theme], language, described=True) for theme in sorted(themes)}
    if disputed := [page.page for page in pages if _is_disputed(workspace, page)]:
        sections[labels.DISPUTED] = _links(workspace, disputed, language)
    lone = [page for page in reversed(pages) if page.sources == 1]
    if thin := [page.page for page in lone if page.lines < (_THIN_WRITTEN_LINES if is_written else _THIN_LINES)]:
        opening = labels.label("The thinnest pages each rest on a single source:", language)
        sections["What is thin"] = [opening, *_links(workspace, thin, language)]
    return sections
