"""What the home page says of a wiki, beside its overview: its name, its main pages and sources, and what is new."""

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.documents import Page
from wikic.language.sentences import sentence_spans
from wikic.markdown.inline import shorten, width

NEWEST = 6
_DOMAIN_WIDTH, _HEADING_WIDTH = 80, 60


class Home:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._log = (contents.workspace.read(layout.LOG) or "")[-50_000:]
        domain = contents.domain
        self.heading = self._heading(domain.rstrip(".。"))
        opening = domain[: max((end for _, end in sentence_spans(domain) if end <= 260), default=len(domain))]
        self.about = "" if domain.rstrip(".。") == self.heading else shorten(opening, 400)
        self.changed = self._newest(list(contents.subjects.values()), "updated")
        self.sources = self._newest(list(map(contents.raw, contents.current_raws)), "ingested")
        self.others = [
            page for path, page in contents.documents.items() if path not in contents.pages and path != layout.OVERVIEW
        ]

    def by_links(self, pages: list[Page]) -> list[Page]:
        """The most linked first."""
        return sorted(pages, key=lambda page: -len(self._contents.links.inbound.get(page.path, ())))

    def _heading(self, domain: str) -> str:
        """The schema's title or a short domain. Failing both, the main subjects say more than a folder's name."""
        contents = self._contents
        if contents.stated_title or 0 < width(domain) <= _DOMAIN_WIDTH:
            return contents.stated_title or domain
        linked = contents.links.inbound
        subjects = [page for path, page in contents.subjects.items() if path in linked or page.field("compiler")]
        titles: list[str] = []
        for page in self.by_links([page for page in subjects if not page.field("derived")])[:10]:
            is_new = not any(title in page.title or page.title in title for title in titles)
            if is_new and len(titles) < 3 and width(" · ".join([*titles, page.title])) <= _HEADING_WIDTH:
                titles.append(page.title)
        return " · ".join(titles) or contents.title

    def _newest(self, pages: list[Page], key: str) -> list[Page]:
        """By a date in the frontmatter, and within a day by the last mention in the log."""
        dated = sorted((page for page in pages if page.field(key)), key=lambda page: page.field(key), reverse=True)
        latest = self.by_links(dated[:500])
        return sorted(latest, key=lambda page: (page.field(key), self._entry_of(page)), reverse=True)[:NEWEST]

    def _entry_of(self, page: Page) -> int:
        """Where the last entry of the log that names a file begins."""
        return self._log.rfind("\n## ", 0, max(0, self._log.rfind(page.path)))
