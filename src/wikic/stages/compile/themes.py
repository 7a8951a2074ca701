"""Themes: the parts of a wiki, under which its index lists the pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.language.names import split_qualifier
from wikic.markdown.inline import plain, shorten
from wikic.stages.base import Inputs, Outcome
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import listings

_THEMES = 20
_WIDEST_THEME = 60


@dataclass
class Theme:
    """A part of a draft's outline, with its pages in reading order."""

    theme: str
    titles: list[str] = field(default_factory=list)


def _name(markdown: str) -> str:
    return shorten(plain(markdown), _WIDEST_THEME)


def themes_by_title(outline: Sequence[Theme]) -> dict[str, str]:
    """Each page's theme, in reading order. Titles are in lower case."""
    return {plain(title).casefold(): _name(part.theme) for part in outline for title in part.titles}


def themes(workspace: Workspace) -> list[str]:
    """The wiki's largest themes."""
    counts = Counter(listing.theme for listing in listings(workspace.lookup("listing")) if listing.theme)
    return [theme for theme, _ in counts.most_common(_THEMES)]


def outlined_pages(workspace: Workspace, inputs: Inputs) -> dict[str, str]:
    """The theme that a draft gave each page, by its path and in reading order."""
    found: dict[str, str] = {}
    for (key, qualifier), theme in inputs.outline.items():
        pages = workspace.pages_with("key", key)
        records = ((page, record) for page in pages if (record := workspace.record(page)))
        found |= {p: theme for p, r in records if len(pages) == 1 or split_qualifier(r.head.title)[1] == qualifier}
    return found


def follow_outline(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Move pages to the themes that a draft gave them, if those are old or have just been verified."""
    outline, outcome = outlined_pages(workspace, inputs), Outcome()
    records = {page: record for page in outline if (record := workspace.record(page)) and record.head.writer}
    standing = {record.head.theme for record in records.values()}
    standing.update(themes(workspace.stored) if records else ())
    for page, record in records.items():
        if (theme := outline[page]) and theme != record.head.theme and theme in standing:
            outcome.changes[layout.record_path(page)] = replace(record, head=replace(record.head, theme=theme))
    return outcome
