import pytest
from click.testing import CliRunner
from support.tools import edit, files

from wikic.cli import cli

INDEX = """# My index
Read the ferry first.
## Entities (3)
<!-- - [[template]] — a template -->
|- [[ferry]] - my words
- [[lock]] — gates (old)
[[weir]] — no bullet


## Why I keep this
Because of [[lock]].
"""


@pytest.fixture
def kept(sound):
    sound.write("raw/articles/old.md", "# Gull Pier\n\nGull Pier is a pier. Gull Pier opened in 1911.\n")
    sound.page("orvik-ferry", "My own  words,\nwrapped.\n\n[[lock]]", sources="[raw/articles/old.md]")
    sound.write("index.md", INDEX)
    return sound


def test_ingest_adds_cited_facts_and_keeps_every_line(kept, note):
    before = files(kept.root)
    report = kept.wiki.ingest(
        note("a", "# Orvik Ferry\n\nOrvik Ferry carries 40 cars."),
        note("b", "# Tarn Bridge\n\nTarn Bridge is a bridge that replaced the Orvik Ferry."),
    )
    assert report.created == ["entities/tarn-bridge.md"]
    assert "[[orvik-ferry|Orvik Ferry]]" in kept.read("entities/tarn-bridge.md")
    assert "carries 40 cars.[^" in kept.read("entities/orvik-ferry.md")
    for path, data in before.items():
        now = iter(kept.read(path).split("\n"))
        assert all(line in now for line in data.decode().split("\n")), path
    assert kept.wiki.lint().ok


def test_an_old_raw_file_is_compiled_only_when_it_is_named(kept):
    assert kept.wiki.compile().created == []
    before = kept.read("raw/articles/old.md")
    assert kept.wiki.ingest(kept.root / "raw/articles/old.md").created == ["entities/gull-pier.md"]
    assert kept.read("raw/articles/old.md") == before
    assert kept.wiki.lint().ok


def test_a_persons_entry_outlives_a_change_to_the_page(kept):
    kept.wiki.mv("entities/weir.md", "entities/dam.md")
    assert "- [[lock]] — gates (old)\n[[dam]] — no bullet\n" in kept.read("index.md")


def test_a_remark_after_our_entry_outlives_the_entry(wiki, note):
    wiki.ingest(note("a", "# Gull Pier\n\nGull Pier is a pier."))
    edit(wiki.path / "index.md", "is a pier.", "is a pier. Start here!")
    wiki.ingest(note("a", "# Gull Pier\n\nGull Pier is a long pier."))
    assert "is a long pier. Start here!" in (wiki.path / "index.md").read_text()


@pytest.fixture
def flat(folder):
    folder.write("README.md", "Write links as [[name]].")
    folder.write("RAG.md", "[[gone]] [[weir]]")
    folder.write("weir.md", "A weir.")
    folder.write("index.md", "Total pages: 3\n\n- [[RAG]]\n")
    return folder


def test_the_notes_of_a_flat_wiki_are_its_pages(flat):
    assert flat.wiki.lint().pages == 2
    assert flat.paths("broken-link") == flat.paths("orphan") == ["RAG.md"]
    assert flat.paths("index-mismatch") == ["weir.md", "index.md"]


def test_the_index_of_a_flat_wiki_is_not_rewritten_as_empty(flat):
    assert flat.wiki.lint(fix=True).changed == []


def test_a_wiki_beside_its_sources_is_found_and_may_link_to_them(tmp_path):
    for path, text in {
        "raw/survey.md": "A survey.",
        "wiki/index.md": "- [[weir]]",
        "wiki/places/weir.md": "[[survey]] [[raw/survey]] [x](../../raw/survey.md) [[gone]]",
    }.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    printed = CliRunner().invoke(cli, ["lint", str(tmp_path), "--select", "broken-link"]).stdout
    assert 'places/weir.md:1: broken-link: There is no page or file "gone".\n\n1 error' in printed
