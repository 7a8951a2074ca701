import shutil

import pytest

KILN = "# Orvik Kiln\n\nOrvik Kiln is a brick kiln. Orvik Kiln fires at {} C."


def figures(wiki):
    text = "".join(page.read_text() for page in wiki.path.glob("*/*.md") if page.parent.name[0] != "_")
    return [figure for figure in ("900 C", "1100 C") if figure in text]


@pytest.mark.parametrize("way", ["renamed", "folder moved", "folder moved, in a clone", "folder moved and changed"])
def test_a_file_that_moves_and_is_corrected_is_one_source(wiki, note, way):
    file = note("a", KILN.format(900))
    wiki.ingest(file.parent)
    if way == "renamed":
        file = file.rename(file.with_name("b.md"))
    else:
        file = file.parent.rename(file.parent.with_name("moved")) / file.name
    if "clone" in way:
        shutil.rmtree(wiki.path / ".wikic")
    if "changed" not in way:
        assert wiki.ingest(file.parent).sources[0].status == "unchanged"
    file.write_text(KILN.format(1100))
    assert wiki.ingest(file.parent).sources[0].status == "updated"
    assert figures(wiki) == ["1100 C"]
    wiki.rm(file)
    assert figures(wiki) == []


def test_a_copy_that_is_changed_leaves_the_original(wiki, note, tmp_path):
    file = note("a", KILN.format(900))
    wiki.ingest(file)
    copy = shutil.copytree(file.parent, tmp_path / "copy") / file.name
    wiki.ingest(copy)
    copy.write_text(KILN.format(1100))
    wiki.ingest(copy)
    assert figures(wiki) == ["900 C", "1100 C"]


def test_a_file_that_was_renamed_and_changed_at_once_is_named(wiki, note):
    file = note("a", KILN.format(900))
    [source] = wiki.ingest(file).sources
    file.unlink()
    assert not wiki.ingest(note("c", "Tarn Bridge is a stone bridge.")).warnings
    [warning] = wiki.ingest(note("b", KILN.format(1100))).warnings
    assert str(file) in warning and f"wikic rm {source.raw}" in warning
