"""The entries of an RSS or Atom feed, and the pages of a sitemap."""

import io
import re
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import urljoin

from wikic.errors import SourceError
from wikic.markdown.inline import one_line, plain
from wikic.sources import addresses, streams
from wikic.sources.dates import date_in
from wikic.sources.decoding import decode
from wikic.sources.policy import Policy

_ROOT = re.compile(
    r"(?s)\W{0,10}?\s*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+|<!DOCTYPE[^>\[]*(?:\[.*?\])?>\s*+)*+"
    r"<(?:\w+:)?(rss|feed|urlset|sitemapindex|RDF(?=[^>]*purl\.org/rss))[\s>]"
)


@dataclass(frozen=True)
class Entry:
    """`key` tells it from the other entries. `html` is the text that the feed itself has for it."""

    url: str
    key: str = ""
    title: str = ""
    author: str = ""
    published: str = ""
    html: str = ""


@dataclass(frozen=True)
class Feed:
    """`url` is empty for a file. A sitemap may list other `sitemaps` in place of pages."""

    shown: str
    url: str
    entries: tuple[Entry, ...] = ()
    sitemaps: tuple[str, ...] = ()


def kind_of(data: bytes) -> str:
    """The root element of a feed or sitemap, be it gzipped or in UTF-16. Empty for anything else."""
    head = data[:8000]
    if head.startswith(streams.GZIP):
        with suppress(zlib.error):
            head = zlib.decompressobj(31).decompress(head, 8000)
    found = _ROOT.match(head.replace(b"\0", b"").decode("ascii", "ignore")) if b"<" in head[:200] else None
    return found[1] if found else ""


def _entry(item: Any, base: str) -> Entry:
    when = item.get("published_parsed") or dict(item).get("updated_parsed")
    content = max(item.get("content") or [item.get("summary_detail") or {}], key=lambda c: len(c.get("value", "")))
    text = content.get("value", "")
    link = urljoin(base, item["link"].strip()) if item.get("link") else ""
    return Entry(
        link if addresses.is_web(link) else "",
        item.get("id") or one_line(f"{item.get('title', '')} {item.get('published', '')}") or text,
        plain(item.get("title", "")),
        one_line(item.get("author", ""))[:500],
        time.strftime("%Y-%m-%d", when) if when else date_in(one_line(item.get("published", ""))),
        text if "html" in content.get("type", "") else escape(text).replace("\n", "<br>"),
    )


def _sitemap(text: str, base: str) -> list[Entry]:
    from lxml import etree

    try:
        tree = etree.fromstring(text.strip().encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise SourceError(f"The sitemap is damaged or cut short at line {error.lineno}. Get a new copy.") from None
    listed = [
        (one.findtext("{*}lastmod", "").strip(), one.findtext("{*}loc", "").strip()) for one in tree.iterfind("*")
    ]
    listed.sort(key=lambda pair: pair[0], reverse=True)
    return [Entry(url) for _, place in listed if place and addresses.is_web(url := urljoin(base, place))]


def read(data: bytes, shown: str, url: str, policy: Policy, charset: str = "") -> Feed:
    """The entries come newest first."""
    kind = kind_of(data)
    data = streams.collect(streams.inflated([data], policy)) if data.startswith(streams.GZIP) else data
    text = decode(data, charset, policy.encoding).text
    if kind == "sitemapindex":
        return Feed(shown, url, sitemaps=tuple(entry.url for entry in _sitemap(text, url)))
    if kind == "urlset":
        entries = _sitemap(text, url)
    else:
        import feedparser

        # Given text or bytes, feedparser would open them as a path or an address.
        stream, headers = io.BytesIO(text.strip().encode()), {"content-type": "application/xml; charset=utf-8"}
        parsed = feedparser.parse(stream, response_headers=headers, sanitize_html=False)
        if parsed.bozo and not re.search(r"</(?:\w+:)?(?:rss|feed|RDF)>", text[-2000:]):
            raise SourceError("The feed is cut short. Get a new copy.")
        entries = sorted(
            (_entry(item, url) for item in parsed.entries), key=lambda entry: entry.published, reverse=True
        )
    if not entries:
        raise SourceError("It is a feed or sitemap with no entries. Check the address.")
    return Feed(shown, url, tuple(entries))
