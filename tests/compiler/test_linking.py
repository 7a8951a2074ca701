"""Links, the index and the log."""

import hashlib
import re

from support.tools import edit, files, lint_errors, pages

from wikic.markdown import frontmatter
from wikic.workspace.postings import split_backlinks


def titled(note, title, text):
    return note(title.lower().replace(" ", "-"), f"# {title}\n\n{text}")


def outbound(wiki, page):
    return [link.target for link in split_backlinks(pages(wiki.path)[page])[0] if not link.target.startswith("raw/")]


def test_a_new_page_relinks_older_mentions_without_changing_updated(wiki, note, monkeypatch):
    wiki.ingest(
        titled(note, "Orvik Mill", "Orvik Mill is a mill near the slow sand filters. It feeds slow sand filters.")
    )
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1940000000")
    wiki.ingest(titled(note, "Slow sand filter", "A slow sand filter is a bed of sand."))
    mill, bed = pages(wiki.path)["entities/orvik-mill.md"], pages(wiki.path)["concepts/slow-sand-filter.md"]
    assert mill.count("[[slow-sand-filter|slow sand filters]]") == 1
    assert "updated: 2031-03-09" in mill
    assert "## Backlinks\n\n- [[orvik-mill|Orvik Mill]]" in bed


def test_only_real_mentions_become_links(wiki, note):
    wiki.ingest(
        titled(note, "York", "York is a city."),
        titled(note, "Apple", "Apple is a company."),
        titled(note, "Pier 1", "Pier 1 is a pier."),
        titled(note, "中国", "中国是一个国家。"),
    )
    text = "Gull Tower is a tower in New York by Pier 14. It sells an apple, `York` and $York$. 其中国家很多。"
    wiki.ingest(titled(note, "Gull Tower", f"{text}\n\n```\nYork\n```"))
    assert len(pages(wiki.path)) == 5
    assert outbound(wiki, "entities/gull-tower.md") == []


def test_related_pages_come_from_shared_sources_and_are_never_invented(wiki, note):
    sections = "".join(
        f"## {name}\n\n{name} is old. {name} is wet. {name} is cold.\n\n" for name in ("Aa Weir", "Bb Weir", "Cc Weir")
    )
    wiki.ingest(note("a", f"# Notes\n\n{sections}"), titled(note, "Gull Tower", "Gull Tower is a tower."))
    assert outbound(wiki, "entities/aa-weir.md") == ["bb-weir", "cc-weir"]
    assert outbound(wiki, "entities/gull-tower.md") == []


def test_a_link_that_a_person_types_gets_its_backlink(wiki, note):
    wiki.ingest(
        titled(note, "Gull Tower", "Gull Tower is a tower."), titled(note, "Orvik Mill", "Orvik Mill is a mill.")
    )
    edit(wiki.path / "entities/orvik-mill.md", "# Orvik Mill\n", "# Orvik Mill\n\nSee [[gull-tower]].\n")
    wiki.compile()
    assert "- [[orvik-mill|Orvik Mill]]" in pages(wiki.path)["entities/gull-tower.md"]
    edit(wiki.path / "entities/orvik-mill.md", "\nSee [[gull-tower]].\n", "")
    wiki.compile()
    assert "Backlinks" not in pages(wiki.path)["entities/gull-tower.md"]
    assert not lint_errors(wiki)


def test_the_raw_file_index_and_log_have_their_formats(wiki, note):
    [source] = wiki.ingest(titled(note, "Gull Tower", "Gull Tower is a stone lighthouse.")).sources
    head, body = frontmatter.split((wiki.path / source.raw).read_text())
    sha256 = hashlib.sha256(body.encode()).hexdigest()
    assert source.raw == f"raw/articles/gull-tower-{sha256[:8]}.md"
    assert "source_file: gull-tower.md\ningested: 2031-03-09\nsha256: " in head
    assert (wiki.path / "index.md").read_text() == (
        "# Index\n\n> Total pages: 1\n\n## Entities\n\n"
        "- [[gull-tower|Gull Tower]] — Gull Tower is a stone lighthouse. (infrastructure)\n\n"
        f"## Sources\n\n- [[{source.page[:-3]}|Gull Tower]] — Gull Tower is a stone lighthouse.\n"
    )
    assert (
        (wiki.path / "log.md")
        .read_text()
        .endswith(
            f"## [2031-03-09] ingest | Gull Tower\n\n- Source added: `{source.raw}`, sha256 `{sha256}`\n"
            "- Adds passages: 1 to Gull Tower (lead)\n- Created: `entities/gull-tower.md`\n- Pages: 0 → 1\n"
        )
    )


def test_the_same_content_again_changes_nothing(wiki, note):
    source = titled(note, "Gull Tower", "Gull Tower is a tower.")
    wiki.ingest(source)
    before = files(wiki.path)
    assert wiki.ingest(source).sources[0].status == "unchanged"
    assert files(wiki.path) == before


def test_the_log_is_rotated_each_year(wiki, note, monkeypatch):
    wiki.ingest(titled(note, "Gull Tower", "Gull Tower is a tower."))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1970000000")
    wiki.ingest(titled(note, "Orvik Mill", "Orvik Mill is a mill."))
    dates = {name: re.findall(r"## \[(\d{4})", (wiki.path / name).read_text()) for name in ("log.md", "log-2031.md")}
    assert dates == {"log.md": ["2032"], "log-2031.md": ["2031", "2031"]}
