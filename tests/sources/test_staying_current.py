import json
import threading

import pytest
from support.tools import FIXTURES, files, lint_errors, pages, run_cli

from wikic import UsageError
from wikic.stages.ingest.drift import substance

FACT = "Fenwick Lock is a canal lock that opened in 1902."


def test_refresh_asks_conditionally_and_changes_nothing(wiki, site):
    wiki.ingest(site.article("/", FACT, headers={"ETag": '"a"', "Last-Modified": "Sun, 09 Mar 2031 00:00:00 GMT"}))
    before = files(wiki.path)
    report = wiki.refresh()
    assert [result.status for result in report.sources] == ["unchanged"]
    assert site.requests[-1][1]["If-None-Match"] == '"a"'
    assert site.requests[-1][1]["If-Modified-Since"].startswith("Sun")
    assert files(wiki.path) == before


def test_refresh_reports_drift_and_compiles_only_what_changed(wiki, site):
    wiki.ingest(
        site.article("/a", FACT, "Fenwick Lock is 60 m long."), site.article("/b", "Fenwick Lock has oak gates.")
    )
    site.article("/a", FACT, "Fenwick Lock is 75 m long.")
    before = files(wiki.path)
    assert len(wiki.refresh(dry_run=True).drift) == 1
    assert files(wiki.path) == before
    report = wiki.refresh()
    assert [(r.status, r.coverage is not None) for r in report.sources] == [("updated", True), ("unchanged", False)]
    assert [(d.url, d.status, d.added, d.removed) for d in report.drift] == [(site.url + "/a", "changed", 1, 1)]
    text = "".join(pages(wiki.path).values())
    assert "75 m" in text and "60 m" not in text
    assert (wiki.path / report.drift[0].previous).exists()
    assert not lint_errors(wiki)


def test_a_new_advert_or_timestamp_is_not_a_new_version(wiki, site):
    def publish(time, advert):
        return site.article("/", FACT, f"Last updated: 2031-03-09 {time}", f'<span class="ad">Buy {advert}</span>')

    wiki.ingest(publish("10:00", "boots"))
    before = files(wiki.path)
    url = publish("11:30", "hats")
    assert wiki.refresh().drift == []
    assert wiki.ingest(url).sources[0].status == "unchanged"
    assert files(wiki.path) == before


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Page generated at 10:00:01 UTC", "Page generated at 11:02:44 UTC", True),
        ("It is open. Updated 3 minutes ago", "It is open. Updated 2 hours ago", True),
        ("This page was last edited on 3 May 2030, at 10:00 (UTC).", "This page was last edited on 4 June 2031.", True),
        ("更新时间：2031年3月9日 10:00", "更新时间：2031年3月10日 11:00", True),
        ("Advertisement: boots", "Sponsored: hats", True),
        ("1,204 views", "1,377 views", True),
        ("The ferry leaves at 10:00.", "The ferry leaves at 11:00.", False),
        ("It is a lock. Modified in 1902.", "It is a lock. Modified in 1905.", False),
        ("The gate was updated on 3 May 2030.", "The gate was updated on 4 May 2030.", False),
    ],
)
def test_only_a_pages_own_clock_and_adverts_are_not_substance(old, new, same):
    assert (substance(old) == substance(new)) is same


def test_a_page_that_vanished_or_put_up_a_wall_keeps_its_copy(wiki, site):
    wiki.ingest(site.article("/a", FACT), site.article("/b", "Fenwick Lock has oak gates."))
    before = files(wiki.path)
    del site.pages["/a"]
    site.pages["/b"] = b"Please sign in to continue"
    done = run_cli("refresh", "--json")
    report = json.loads(done.stdout)
    assert [source["status"] for source in report["sources"]] == ["unchanged", "failed"]
    assert [drift["status"] for drift in report["drift"]] == ["gone"]
    assert done.returncode == 1
    assert files(wiki.path) == before


def test_refresh_takes_named_sources_and_leaves_files_and_removed_ones(wiki, site, note):
    clip = note("clip", f"---\nsource: {site.url}/clipped\n---\nThe Upper Weir is a weir.")
    first, second = site.article("/a", FACT), site.article("/b", "Fenwick Lock has oak gates.")
    wiki.ingest(first, second, clip, compile=False)
    assert [result.input for result in wiki.refresh(second, compile=False).sources] == [second]
    with pytest.raises(UsageError, match="not a source that came from a URL"):
        wiki.refresh(str(clip))
    assert run_cli("rm", second).returncode == 0
    assert [result.input for result in wiki.refresh(compile=False).sources] == [first]


def test_refresh_uses_credentials_that_are_typed_again(wiki, site):
    site.pages["/"] = lambda handler: FACT.encode() if handler.headers["Authorization"] else (401, {}, b"")
    url = site.url.replace("//", "//ada:secret@")
    wiki.ingest(url, compile=False)
    assert "HTTP 401" in wiki.refresh(compile=False).sources[0].error
    assert wiki.refresh(url, compile=False).ok


def test_a_download_under_way_is_left_until_it_is_done(wiki, note):
    wiki.ingest(note("weir", "# Upper Weir\n\nThe Upper Weir is a weir."))
    partial = wiki.path / "raw/lock.md.crdownload"
    partial.write_text(FACT)
    assert wiki.compile().sources == []
    partial.rename(partial.with_suffix(""))
    assert [source.raw for source in wiki.compile().sources] == ["raw/lock.md"]


def test_watch_compiles_what_is_dropped_and_outlives_a_bad_file(wiki, note):
    wiki.ingest(note("weir", "# Upper Weir\n\nThe Upper Weir is a weir."), compile=False)
    stop = threading.Event()
    rescue = threading.Timer(60, stop.set)
    rescue.start()
    try:
        reports = wiki.watch(interval=0.01, stop=stop)
        assert next(reports).created
        (wiki.path / "raw/bad.pdf").write_bytes(b"%PDF-1.4 cut")
        assert "damaged" in next(reports).sources[0].error
        (wiki.path / "raw/works.pdf").write_bytes((FIXTURES / "waterworks.pdf").read_bytes())
        assert any("orvik-waterworks" in page for page in next(reports).created)
    finally:
        rescue.cancel()
    stop.set()
    assert list(reports) == []
