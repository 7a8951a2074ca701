"""Reading what a URL leads to: a document, or a feed or sitemap whose entries are read in turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from itertools import count
from urllib.parse import urljoin

from wikic.data import layout
from wikic.errors import SourceError
from wikic.results import SourceResult
from wikic.sources import addresses, feeds, github
from wikic.sources.feeds import Entry, Feed
from wikic.sources.fetching import Disallowed, Fetcher
from wikic.sources.incoming import Stored, converted
from wikic.sources.policy import Policy
from wikic.sources.text import Origin
from wikic.stages.ingest.intake import Incoming, source_id

_MOST_SITEMAPS = 50


def _identity(feed: Feed, entry: Entry) -> str:
    return addresses.canonical(entry.url) if entry.url else f"entry:{feed.shown}:{layout.digest(entry.key)}"


class Web:
    """The downloads of one operation. `warnings` says which entries were passed over."""

    def __init__(self, policy: Policy, stored: Stored, warnings: list[str], fetcher: Fetcher | None = None) -> None:
        self._policy, self._stored, self._warnings = policy, stored, warnings
        self._fetcher = fetcher or Fetcher(policy)

    def close(self) -> None:
        self._fetcher.close()

    def _origin(self, origin: Origin, page: str) -> Origin:
        """With --vision, a page's pictures are fetched too, as far as the model will be shown them."""
        asked = count()

        def picture(address: str) -> bytes | None:
            try:
                if address and next(asked) < 2 * self._policy.max_pictures:
                    download = self._fetcher.fetch(urljoin(page, address), via=page)
                    return download.data if download else None
            except (SourceError, ValueError) as error:
                self._warnings.append(f"{addresses.shown(page)}: a picture is left out. {error}")
            return None

        return replace(origin, related=picture) if self._policy.vision else origin

    def read(self, url: str, validators: Sequence[str] = (), via: str | None = None) -> Incoming | Feed | SourceResult:
        """`via` is the feed that lists the URL, and is empty for a feed in a file. robots.txt then applies."""
        download, shown = github.fetch(self._fetcher, url, validators, via), addresses.shown(url)
        if download is None:
            return SourceResult(shown, None, "unchanged")
        if feeds.kind_of(download.data):
            feed = feeds.read(download.data, shown, download.url, self._policy, download.charset)
            return replace(feed, url=url if addresses.shown(url) == download.url else download.url)
        cited = shown if addresses.document(shown) != shown else download.url
        origin = self._origin(Origin(download.file_name, cited, download.media_type, download.charset), download.url)
        found = self._stored.read(shown, addresses.canonical(cited), download.data, origin, self._policy)
        if isinstance(found, SourceResult):
            return found
        return replace(found, validators=download.validators, asked=shown, asked_identity=addresses.canonical(url))

    @cached_property
    def _taken(self) -> set[str]:
        """The ids of the wiki's sources, also under the addresses that redirected to them."""
        sources = self._stored.sources()
        asked = (addresses.canonical(source.label) for source in sources if addresses.is_web(source.label))
        return {source.id for source in sources} | set(map(source_id, asked))

    def new_entries(self, feed: Feed) -> list[Entry]:
        """The newest entries that the wiki lacks and robots.txt allows, up to --max-pages. A removed one stays out."""
        chosen: list[Entry] = []
        waiting, listed = list(feed.sitemaps), list(feed.entries)
        disallowed, opened = 0, set[str]()
        while (listed or waiting) and len(chosen) < self._policy.max_pages:
            if not listed:
                if (sitemap := waiting.pop(0)) not in opened and len(opened) < _MOST_SITEMAPS:
                    opened.add(sitemap)
                    inner = self._sitemap(sitemap, feed)
                    waiting, listed = [*inner.sitemaps, *waiting], list(inner.entries)
                continue
            entry = listed.pop(0)
            if (key := source_id(_identity(feed, entry))) in self._taken:
                continue
            if entry.url and not self._fetcher.allows(entry.url, feed.url):
                disallowed += 1
                continue
            self._taken.add(key)
            chosen.append(entry)
        if disallowed:
            self._warnings.append(f"{feed.shown}: robots.txt keeps programs from {disallowed:,} of its pages.")
        if waiting or any(source_id(_identity(feed, entry)) not in self._taken for entry in listed):
            self._warnings.append(f"{feed.shown} lists more than the {len(chosen):,} pages taken. Raise --max-pages.")
        return chosen

    def _sitemap(self, url: str, index: Feed) -> Feed:
        try:
            if isinstance(found := self.read(url, via=index.url), Feed):
                return found
            problem = "It is no sitemap."
        except SourceError as error:
            problem = str(error)
        self._warnings.append(f"{addresses.shown(url)} is skipped. {problem}")
        return Feed(url, url)

    def read_entry(self, feed: Feed, entry: Entry) -> Incoming | SourceResult:
        """The entry's page. If there is none, or it cannot be read, the text that the feed has for it."""
        try:
            found = self.read(entry.url, via=feed.url) if entry.url else self._from_feed(feed, entry)
        except SourceError as error:
            if not entry.html or not entry.url or isinstance(error, Disallowed):
                raise
            found = self._from_feed(feed, entry)
            found = replace(found, warnings=(f"{found.input}: {error} Until then, it has the feed's text.",))
        if isinstance(found, Feed):
            raise SourceError("It is another feed. To read that too, ingest it by its own URL.")
        if isinstance(found, SourceResult):
            return found
        stated = {"published": entry.published, "author": entry.author}
        meta = {**found.meta, **{key: value for key, value in stated.items() if value}}
        return replace(found, title=entry.title or found.title, meta=meta, feed=feed.shown if feed.url else "")

    def _from_feed(self, feed: Feed, entry: Entry) -> Incoming:
        url = addresses.shown(entry.url) if entry.url else ""
        page = f"<html><body><article><h1>{escape(entry.title)}</h1>{entry.html}</article></body></html>".encode()
        origin, policy = Origin(entry.title or "entry", url), replace(self._policy, force=True, encoding=None)
        return converted(url or entry.title or feed.shown, _identity(feed, entry), page, origin, policy)
