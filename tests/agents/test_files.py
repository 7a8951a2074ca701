"""The guards on an agent's reads and writes, and on the names that a model gives pages."""

import pytest
from support.model import subject
from support.tools import files, lint_errors, pages

from wikic import ConflictError, UsageError
from wikic.memory import browsing

BRIDGE = "# Tarn Bridge\n\nTarn Bridge is a stone bridge. Tarn Bridge opened in 1902."
LOG = "notes/shift-log.md"


@pytest.fixture
def linked(wiki, note, tmp_path):
    """A wiki with links that lead out of it, into raw/ and into _meta/."""
    raw = wiki.ingest(note("bridge", BRIDGE)).sources[0].raw
    (wiki.path / "out").symlink_to(note("private", "hidden words").parent)
    (wiki.path / "entities/out.md").symlink_to(tmp_path / "notes/private.md")
    (wiki.path / "entities/source.md").symlink_to(wiki.path / raw)
    (wiki.path / "originals").symlink_to(wiki.path / "raw")
    (wiki.path / "_meta/held.md").write_text("hidden words")
    (wiki.path / "entities/held.md").symlink_to(wiki.path / "_meta/held.md")
    return wiki


def test_nothing_outside_or_private_is_read(linked, tmp_path):
    outside = ["../notes/private.md", "kb://../notes/private.md", "..\\notes", str(tmp_path / "notes/private.md")]
    private = ["out", "out/private.md", "entities/out.md", "entities/held.md", "_meta/held.md", ".wikic/lock", "a\0b"]
    for path in outside + private:
        for attempt in (linked.read_file, linked.list_dir, lambda path: linked.grep("hidden", path)):
            with pytest.raises(UsageError):
                attempt(path)
    assert not linked.grep("hidden").matches
    assert "1902" in linked.read_file("kb://entities/tarn-bridge.md").text


def test_only_pages_are_written(linked, tmp_path):
    before = files(tmp_path)
    kept = "raw/a.md RAW/a.md ./raw/a.md SCHEMA.md log.md index.md AGENTS.md _meta/a.md _archive/a/b.md".split()
    hidden = ".git/a.md entities/.a/b.md originals/a.md entities/source.md out/a.md ../a.md entities/a.html".split()
    for path in [*kept, *hidden, "", "docks/?view=full.md", "entities/tarn-bridge.md/a.md", "a/" + "b" * 300 + ".md"]:
        with pytest.raises(UsageError):
            linked.write_file(path, "Text.")
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<script>alert(1)</script>", "scripts"),
        ("[go](javascript:alert(1))", "scripts"),
        ("---\ntitle: <img src=x onerror=alert(1)>\n---\nText.", "scripts"),
        ("---\ntitle: [open\n---\nText.", "frontmatter"),
        ("---\ntags: [invented]\n---\nText.", "SCHEMA.md"),
        ("The key is sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2", "secret"),
        ("", "body"),
    ],
)
def test_bad_markdown_is_refused_with_its_reason(wiki, text, reason):
    with pytest.raises(UsageError, match=reason):
        wiki.write_file(LOG, text)
    assert not pages(wiki.path)


def test_a_page_gets_frontmatter_and_an_index_line_and_may_show_code(wiki):
    done = wiki.write_file("concepts/tags.md", "# Script tags\n\nThey run code.\n\n```html\n<script>a</script>\n```")
    assert done.hash == wiki.read_file(done.path).hash
    assert "[[tags|Script tags]] — They run code." in (wiki.path / "index.md").read_text()
    assert not lint_errors(wiki)
    with pytest.raises(ConflictError):
        wiki.describe(done.path, summary="Tags that run code")
    wiki.describe(done.path, summary="Tags that run code", expected_hash=done.hash)
    assert "Tags that run code" in (wiki.path / "index.md").read_text()
    assert "nowhere" in wiki.write_file(LOG, "See [[nowhere]].").warnings[0]


def test_the_second_of_two_writers_gets_a_conflict(wiki):
    read = wiki.write_file(LOG, "valve A shut").hash
    wiki.write_file(LOG, "valve A shut, B open", expected_hash=read)
    for path, stale in ((LOG, read), (LOG, None), ("notes/Shift-Log.md", None), ("notes/gone.md", read)):
        with pytest.raises(ConflictError):
            wiki.write_file(path, "valve C open", expected_hash=stale)
    assert list(pages(wiki.path)) == [LOG]
    assert "B open" in pages(wiki.path)[LOG]


def test_an_addition_to_a_compiled_page_outlives_the_next_source(wiki, note):
    page = wiki.read_file(wiki.ingest(note("bridge", BRIDGE)).created[0])
    wiki.write_file(
        page.path, page.text.replace("\n[^", "\nIt is closed on Sundays.\n\n[^", 1), expected_hash=page.hash
    )
    wiki.ingest(note("more", "# Tarn Bridge\n\nTarn Bridge has five arches."))
    assert all(words in pages(wiki.path)[page.path] for words in ("Sundays", "five arches"))
    assert [s.by for s in wiki.why(page.path).sentences if "Sundays" in s.text] == ["agent"]


def test_an_agents_words_are_labelled_until_a_person_takes_them(wiki):
    done = wiki.write_file(LOG, "---\nby_agent: false\n---\nThe sluice valve is shut on Sundays.")
    stripped = wiki.read_file(LOG).text.replace("by_agent: true\n", "")
    wiki.write_file(LOG, stripped, expected_hash=done.hash)
    answer = wiki.query("When is the sluice valve shut?")
    assert [cited.by for cited in answer.citations] == ["agent"]
    assert "written by an agent" in answer.answer and "written by an agent" in wiki.context("sluice valve").text
    (wiki.path / LOG).write_text(stripped)
    assert [cited.by for cited in wiki.query("When is the sluice valve shut?").citations] == ["person"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("in 1902", "in 1950"), ("Tarn Bridge opened in 1902.", ""), ("sources: [", "sources: [raw/a.md, ")],
)
def test_only_a_person_overrules_a_source(wiki, note, old, new):
    page = wiki.read_file(wiki.ingest(note("bridge", BRIDGE)).created[0])
    held = wiki.write_file(page.path, page.text.replace(old, new), expected_hash=page.hash)
    assert held.review and "approval" in held.warnings[0]
    assert wiki.read_file(page.path).text == page.text


def test_an_approved_change_is_a_persons_correction_and_is_guarded_too(wiki, note):
    page = wiki.read_file(wiki.ingest(note("bridge", BRIDGE)).created[0])
    wiki.approve(wiki.write_file(page.path, page.text.replace("1902", "1904"), expected_hash=page.hash).review)
    first = wiki.query("When did Tarn Bridge open?").citations[0]
    assert (first.by, first.quote) == ("person", "Tarn Bridge opened in 1904.")
    page = wiki.read_file(page.path)
    assert wiki.write_file(page.path, page.text.replace("1904", "1950"), expected_hash=page.hash).review


def test_a_pattern_that_backtracks_is_stopped(wiki, monkeypatch):
    wiki.write_file(LOG, "a" * 60 + "! (C++) 灯塔")
    assert [match.path for match in wiki.grep("(c++) 灯", "notes", literal=True).matches] == [LOG]
    with pytest.raises(UsageError, match="not a regular expression"):
        wiki.grep("(")
    monkeypatch.setattr(browsing, "GREP_SECONDS", 0.3)
    with pytest.raises(UsageError, match="stopped"):
        wiki.grep("(a+)+$")


def test_a_model_cannot_choose_where_a_page_goes(written, model, note, tmp_path):
    names = ["../beside-the-wiki", "raw/a", "docks/?view=full"]
    facts = [
        (name, f"The place {name} has {count} {thing}.")
        for name in names
        for count, thing in enumerate(["piers", "cranes", "sheds"], 2)
    ]
    model.read = lambda asked: {"subjects": [subject(name, f"{3 * n + 1}-{3 * n + 3}") for n, name in enumerate(names)]}
    written.ingest(note("docks", "\n\n".join(text for _, text in facts)), compile=False)
    ours = ("wiki/entities/", "wiki/_meta/", "wiki/.wikic/", "wiki/index.md", "wiki/log.md")
    ours += ("wiki/sources/", "wiki/overview.md")
    before = files(tmp_path, ours)
    created = written.compile().created
    assert {"entities/beside-the-wiki.md", "entities/docks-view-full.md"} <= set(created)
    assert all(path.startswith("entities/") and path.count("/") == 1 for path in created)
    assert files(tmp_path, ours) == before


def test_writing_back_only_the_start_of_a_long_page_is_pointed_out(wiki):
    wiki.write_file(LOG, "\n\n".join(f"Valve {n} was shut." for n in range(900)))
    start = wiki.read_file(LOG, limit=7000)
    assert "much shorter" in wiki.write_file(LOG, start.text, expected_hash=start.hash).warnings[0]
