import gzip
from email.utils import formatdate

import httpx2
import pytest
from support.tools import run_cli

from wikic.errors import SourceError
from wikic.sources import Policy, addresses, github
from wikic.sources.fetching import Fetcher

ITEM = "<item><title>Post {0}</title><link>/{0}</link><pubDate>0{0} Mar 2031 10:00 GMT</pubDate></item>"


def publish(site, *numbers):
    for number in numbers:
        site.article(f"/{number}", f"Fenwick Lock has {number} gates.")
    site.pages["/feed"] = (
        f"<?xml version='1.0'?><rss><channel>{''.join(map(ITEM.format, numbers))}</channel></rss>".encode()
    )
    return f"{site.url}/feed"


def added(report):
    return [source.input.rpartition("/")[2] for source in report.sources if source.status == "added"]


def test_a_feed_gives_its_newest_entries_and_refresh_takes_new_ones(wiki, site):
    report = wiki.ingest(publish(site, 1, 2, 3), max_pages=2, compile=False)
    assert added(report) == ["3", "2"] and "--max-pages" in report.warnings[0]
    assert "published: 2031-03-03" in (wiki.path / report.sources[0].raw).read_text().replace("'", "")
    wiki.rm(f"{site.url}/3")
    publish(site, 1, 2, 3, 4)
    assert added(wiki.refresh(compile=False)) == ["4", "1"]
    assert wiki.refresh(f"{site.url}/feed", compile=False).ok and not added(wiki.ingest(f"{site.url}/feed"))


def test_an_entry_without_a_page_has_the_feeds_text(wiki, site):
    entry = (
        "<entry><id>{0}</id><title>{0}</title>{1}<content type='html'>&lt;p>The {0} is shut.&lt;/p></content></entry>"
    )
    entries = entry.format("Weir", "") + entry.format("Lock", "<link href='/missing'/>")
    site.pages["/atom"] = f"<feed xmlns='http://www.w3.org/2005/Atom'>{entries}</feed>".encode()
    report = wiki.ingest(f"{site.url}/atom", compile=False)
    assert [(wiki.path / source.raw).read_text().splitlines()[-1] for source in report.sources] == [
        "The Weir is shut.",
        "The Lock is shut.",
    ]
    assert "404" in report.warnings[0]


def test_a_sitemap_obeys_robots_txt_also_through_a_redirect(wiki, site):
    publish(site, 1, 2, 3)
    site.pages["/3"] = (302, {"Location": "/2"}, b"")
    site.pages["/robots.txt"] = b"User-agent: *\nDisallow: /*2$\n"
    urls = "".join(f"<url><loc>{site.url}/{number}</loc></url>" for number in (1, 2, 3))
    site.pages["/pages.gz"] = gzip.compress(f"<urlset xmlns='http://www.sitemaps.org/'>{urls}</urlset>".encode())
    inner = "".join(f"<sitemap><loc>{site.url}/{name}</loc></sitemap>" for name in ("index", "pages.gz"))
    site.pages["/index"] = f"<sitemapindex>{inner}</sitemapindex>".encode()
    report = wiki.ingest(f"{site.url}/index", compile=False)
    assert added(report) == ["1"] and "robots.txt" in report.warnings[0] and "robots.txt" in report.sources[1].error
    assert "/2" not in [path for path, _ in site.requests]


def test_a_feed_in_a_folder_starts_no_download(wiki, site, note):
    publish(site, 1)
    file = note("feed.xml", site.pages["/feed"].decode().replace("<link>", f"<link>{site.url}"))
    assert "name it alone" in wiki.ingest(file.parent).sources[0].error and not site.requests
    assert added(wiki.ingest(file, compile=False)) == ["1"]


def fetcher(pages, address="93.184.216.34", **policy):
    """No request leaves it: `pages` has each URL's response."""

    def answer(request):
        found = pages.get(str(request.url), (404, {}, b""))
        status, headers, body = found.pop(0) if isinstance(found, list) else found
        return httpx2.Response(status, headers=headers, stream=httpx2.ByteStream(body))

    return Fetcher(Policy(**policy), httpx2.MockTransport(answer), lambda host: [address], pause=0)


def test_a_public_feed_cannot_lead_to_a_private_address():
    with pytest.raises(SourceError, match="a private address"):
        fetcher({"http://127.0.0.1/a": (200, {}, b"x")}).fetch("http://127.0.0.1/a", via="https://example.org/feed")


def test_a_file_in_git_lfs_is_fetched_in_place_of_its_pointer():
    pages = {
        "https://raw.githubusercontent.com/a/b/main/c.txt": (200, {}, b"version https://git-lfs.github.com/spec/v1"),
        "https://github.com/a/b/raw/main/c.txt": (302, {"Location": "https://media.example.org/1"}, b""),
        "https://media.example.org/1": (200, {}, b"A lock."),
    }
    download = github.fetch(fetcher(pages), "https://github.com/a/b/blob/main/c.txt", (), None)
    assert (download.data, download.file_name) == (b"A lock.", "c.txt")


@pytest.mark.parametrize("name", ["lock-notes.md", "Lock.Notes.md"])
def test_a_gists_fragment_chooses_the_file(name):
    pages = {
        f"https://gist.githubusercontent.com/ada/1f/raw/{name}": (200, {}, b"A lock."),
        "https://api.github.com/gists/1f": (200, {}, f'{{"files": {{"a.md": 1, "{name}": 1}}}}'.encode()),
    }
    url = "https://gist.github.com/ada/1f#file-lock-notes-md"
    assert github.fetch(fetcher(pages), f"{url}-L3", (), None).data == b"A lock."
    assert addresses.canonical(url) != addresses.canonical(url.replace("lock", "weir"))


def test_retry_after_may_be_a_date():
    def answers(seconds):
        return {
            "https://example.org/": [
                (503, {"Date": formatdate(0), "Retry-After": formatdate(seconds)}, b""),
                (200, {}, b"x"),
            ]
        }

    assert fetcher(answers(0)).fetch("https://example.org/").data == b"x"
    with pytest.raises(SourceError, match="Try again later"):
        fetcher(answers(3600)).fetch("https://example.org/")


def test_a_fake_ip_proxy_is_named_with_a_remedy_that_works(monkeypatch):
    pages = {
        "https://example.org/": (200, {}, b"x"),
        "https://example.org/in": (302, {"Location": "http://127.0.0.1/"}, b""),
    }
    assert fetcher(pages, "198.18.0.7").fetch("https://example.org/").data == b"x"
    with pytest.raises(SourceError, match="a private address"):
        fetcher(pages, "198.18.0.7").fetch("https://example.org/in")
    with pytest.raises(SourceError, match=r"fake-IP proxy.*HTTPS_PROXY"):
        fetcher(pages, "198.18.0.7", allow_private=False).fetch("https://example.org/")
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    assert fetcher(pages, "198.18.0.7", allow_private=False).fetch("https://example.org/").data == b"x"


def test_a_feed_with_nothing_new_is_named_in_the_report(wiki, site):
    wiki.ingest(feed := publish(site, 1))
    assert f"unchanged {feed}\n" in run_cli("refresh", "--wiki", wiki.path).stdout
