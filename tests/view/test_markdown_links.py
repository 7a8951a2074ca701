"""`links: markdown` in SCHEMA.md: a wiki whose own folder can be read on GitHub."""

import posixpath
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from lxml import html
from support.tools import FIXTURES, edit, files

from wikic import UsageError, Wiki
from wikic.markdown import frontmatter
from wikic.markdown.spans import mask

MARKDOWN = "---\nlinks: markdown\n"


def switch(wiki):
    edit(wiki.path / "SCHEMA.md", "---\n", MARKDOWN)
    return wiki.compile()


def written(wiki):
    """All that wikic writes but the log."""
    return {path: data.decode() for path, data in files(wiki.path, ("raw/", "log.md", "SCHEMA.md")).items()}


def with_wikilinks(wiki):
    return [path for path, text in written(wiki).items() if path.endswith(".md") and "[[" in mask(text)]


def findings(wiki):
    return sorted((finding.rule, finding.path) for finding in wiki.lint().findings)


@pytest.fixture
def busy(valley):
    """With a table of links, a saved answer, a memory and an archived page."""
    valley.compare("Tarn Bridge", "Orvik ferry")
    assert valley.query("When was Tarn Bridge resurfaced?", save=True).saved
    valley.remember("Tea: green, with no sugar")
    valley.archive("Upper Weir")
    return valley


def test_switching_is_one_step_that_can_be_undone_or_switched_back(busy):
    before, problems, why = written(busy), findings(busy), busy.why("Tarn Bridge")
    switch(busy)
    converted = written(busy)
    assert with_wikilinks(busy) == []
    assert (findings(busy), busy.why("Tarn Bridge")) == (problems, why)
    assert busy.query("When was Tarn Bridge resurfaced?").reused
    clone = Wiki(shutil.copytree(busy.path, busy.path.with_name("clone"), ignore=shutil.ignore_patterns(".wikic")))
    clone.compile()
    assert written(clone) == converted

    busy.undo()
    assert written(busy) == before
    edit(clone.path / "SCHEMA.md", MARKDOWN, "---\n")
    clone.compile()
    assert written(clone) == before


def test_later_work_gives_the_same_wiki_in_either_style(busy, note):
    other = Wiki(shutil.copytree(busy.path, busy.path.with_name("other")))
    switch(busy)
    tower = note("tower", "# Gull Tower\n\nGull Tower is a stone tower near Tarn Bridge. Gull Tower is 31 m tall.")
    for wiki in (busy, other):
        wiki.ingest(tower)
        wiki.query("How tall is Gull Tower?", save=True)
        wiki.mv("Orvik ferry", "concepts/old ferry.md")
        wiki.mv("北港灯塔", "灯塔")
        wiki.remember("Tea: black in winter")
        wiki.rm("Valley crossings")
    assert with_wikilinks(busy) == []
    assert findings(busy) == findings(other)
    switch(other)
    assert written(busy) == written(other)


def test_an_entry_whose_summary_changes_in_the_same_step_is_converted(valley):
    edit(valley.path / "entities/tarn-bridge.md", "summary: ", "summary: In short. ")
    switch(valley)
    assert with_wikilinks(valley) == []
    edit(valley.path / "entities/tarn-bridge.md", "In short. ", "Briefly. ")
    edit(valley.path / "SCHEMA.md", MARKDOWN, "---\n")
    valley.compile()
    assert "- [[tarn-bridge|Tarn Bridge]] — Briefly." in written(valley)["index.md"]


def test_a_persons_own_links_stay_and_ours_in_their_sentence_are_converted(wiki, note):
    wiki.ingest(note("tower", "# Gull Tower\n\nGull Tower is a stone tower. Gull Tower stands on North Quay."))
    wiki.ingest(note("quay", "# North Quay\n\nNorth Quay is a stone quay. North Quay has two cranes."))
    page, own = wiki.path / "entities/gull-tower.md", "I like [[north-quay|the quay]]."
    edit(page, "stands on [[", "leans over [[")
    edit(page, "\n## ", f"\n{own}\n\n## ")
    (wiki.path / "entities/mine.md").write_text(own)
    switch(wiki)
    assert "leans over [North Quay](north-quay.md)" in page.read_text("utf-8")
    assert page.read_text("utf-8").count("[[") == page.read_text("utf-8").count(own) == 1
    assert (wiki.path / "entities/mine.md").read_text() == own


def test_links_that_another_tool_converted_are_not_a_persons_edit(busy):
    converted = Wiki(shutil.copytree(busy.path, busy.path.with_name("converted")))
    switch(converted)
    shutil.copy(converted.path / "entities/orvik-ferry.md", busy.path / "entities")
    busy.rm(*(source.name for source in FIXTURES.glob("*.md")))
    assert not (busy.path / "entities/orvik-ferry.md").exists()


def test_every_link_works_as_github_renders_it(busy, note):
    if not shutil.which("cmark-gfm"):
        pytest.skip("No cmark-gfm on PATH.")
    (busy.path / "raw/tide table (2024).md").write_text("# Gull Tower\n\nGull Tower is a stone tower of 31 m.\n")
    switch(busy)
    reached = set()
    for path, text in written(busy).items():
        if path.endswith(".md"):
            command = ["cmark-gfm", "-e", "table", "-e", "footnotes"]
            done = subprocess.run(command, input=frontmatter.split(text)[1], capture_output=True, encoding="utf-8")
            page = html.fromstring(done.stdout)
            prose = "".join(page.xpath("//text()[not(ancestor::code)]"))
            assert not any(mark in prose for mark in ("[[", "](", "[^")), path
            hrefs = (href for href in page.xpath("//a/@href") if not href.startswith("#"))
            reached |= {posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href))) for href in hrefs}
    assert reached <= files(busy.path).keys()
    assert {"raw/tide table (2024).md", "entities/北港灯塔.md", "memory/tea.md"} <= reached


def test_an_unknown_style_is_refused(valley):
    edit(valley.path / "SCHEMA.md", "---\n", "---\nlinks: github\n")
    with pytest.raises(UsageError, match="wikilinks or markdown"):
        valley.compile()
