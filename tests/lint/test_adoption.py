import pytest
from support.tools import edit, files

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
