import pytest

from wikic import UsageError

SPELLINGS = ["[[tarn-bridge|Tarn Bridge]]", "Tarn Bridges", "[[tarn-bridge#History]]", "kb://entities/tarn-bridge.md"]


def page(title, aliases=""):
    return f"---\ntitle: {title}\naliases: [{aliases}]\n---\n# {title}\n\n## History\n\nIt is old.\n"


@pytest.fixture
def town(kept):
    return kept(
        {
            "entities/tarn-bridge.md": page("Tarn Bridge", "Old Crossing, 塔恩桥"),
            "entities/a.md": page("Café Varga"),
            "entities/b.md": page("Mercury (ferry)"),
            "entities/c.md": page("Mercury (planet)"),
            "sources/bridge-notes.md": page("Tarn Bridge"),
            "memory/pref.md": page("Editor"),
            "_archive/entities/weir.md": page("Low Weir", "Old Crossing"),
            "raw/tarn-bridge.md": page("Tarn Bridge"),
        }
    )


def found(wiki, name):
    return {wiki.read(name).path, wiki.why(name).page, wiki.read_file(name).path}


def test_every_reader_finds_the_same_page(town):
    meant = dict.fromkeys([*SPELLINGS, "old crossings", "塔恩桥"], "entities/tarn-bridge.md")
    meant |= {"cafe varga": "entities/a.md", "Mercury (ferry)": "entities/b.md", "Editors": "memory/pref.md"}
    meant |= {"Low Weir": "_archive/entities/weir.md"}
    assert {name: found(town, name) for name in meant} == {name: {path} for name, path in meant.items()}


def test_every_reader_refuses_a_name_that_is_ambiguous_or_unknown(town):
    for reader in (town.read, town.why, town.read_file):
        with pytest.raises(UsageError, match=r"entities/b\.md or entities/c\.md"):
            reader("Mercury")
        with pytest.raises(UsageError, match="There is no"):
            reader("Mercury (element)")


@pytest.mark.parametrize("name", SPELLINGS[:2])
def test_curation_takes_the_same_names(valley, name):
    valley.archive(name)
    assert not (valley.path / "entities/tarn-bridge.md").exists()
    valley.mv(name, "places/tarn-bridge.md")
    assert valley.read(name).path == "places/tarn-bridge.md"


@pytest.mark.parametrize("name", SPELLINGS[:2])
def test_forget_takes_the_same_names(wiki, name):
    path = wiki.remember("Tarn Bridge: it is closed on Sundays").path
    wiki.forget(name)
    assert not (wiki.path / path).exists()
