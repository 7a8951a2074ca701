"""Late, cut and doubled files, as sync tools and failing disks leave them, cost no fact."""

import os
import shutil

import pytest
from support import surface
from support.tools import FIXTURES, files, lint_errors, pages

from wikic import Wiki, WikicError

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels. Orvik Mill grinds rye."
TOWER = "# Gull Tower\n\nGull Tower is a watch tower. Gull Tower has 90 steps."
PAGE = "entities/orvik-mill.md"


def said(wiki):
    return "\n".join(pages(wiki.path).values())


@pytest.mark.parametrize("cached", [True, False])
def test_lost_source_records_are_rebuilt_with_their_versions_and_tombstones(wiki, note, cached):
    wiki.ingest(note("a", MILL.replace("rye", "oats")), note("b", TOWER), FIXTURES)
    wiki.ingest(note("a", MILL))
    wiki.rm("b.md")
    before = pages(wiki.path)
    shutil.rmtree(wiki.path / "_meta/sources")
    if not cached:
        shutil.rmtree(wiki.path / ".wikic")
    assert "rebuilt" in " ".join(wiki.compile().warnings)
    assert (pages(wiki.path), lint_errors(wiki), wiki.status().pending) == (before, [], [])
    assert wiki.ingest(note("a", MILL.replace("rye", "hops"))).sources[0].status == "updated"
    assert ("grinds hops" in said(wiki), "grinds rye" in said(wiki)) == (True, False)
    wiki.rm(note("a", MILL))
    assert "Orvik Mill has 2 wheels" not in said(wiki)


def test_a_rebuilt_record_gives_way_to_the_one_that_arrives_late(wiki, note, tmp_path):
    wiki.ingest(note("a", MILL), note("b", TOWER))
    before = files(wiki.path, skip=("log.md",))
    shutil.move(wiki.path / "_meta/sources", tmp_path / "late")
    wiki.compile()
    shutil.copytree(tmp_path / "late", wiki.path / "_meta/sources", dirs_exist_ok=True)
    wiki.compile()
    assert files(wiki.path, skip=("log.md",)) == before


def test_a_damaged_source_record_can_be_deleted_as_the_message_says(wiki, note):
    wiki.ingest(source := note("a", MILL))
    before, [record] = pages(wiki.path), (wiki.path / "_meta/sources").iterdir()
    record.write_text("{")
    with pytest.raises(WikicError, match="delete it and compile"):
        wiki.compile()
    record.unlink()
    wiki.compile()
    assert pages(wiki.path) == before
    assert wiki.rm(source).removed


def test_missing_claims_stop_an_operation_that_would_not_read_them_again(wiki, note):
    wiki.ingest(note("a", MILL), note("b", TOWER))
    before = pages(wiki.path)
    next((wiki.path / "_meta/claims").rglob("orvik*")).unlink()
    with pytest.raises(WikicError, match="is missing, and pages rest on it"):
        wiki.rm("b.md")
    wiki.compile()
    assert pages(wiki.path) == before


@pytest.mark.parametrize("folder", ["claims", "pages", "sources"])
def test_a_record_cut_at_any_line_end_is_reported_and_nothing_shrinks(wiki, note, folder):
    wiki.ingest(note("a", MILL))
    before, file = pages(wiki.path), min((wiki.path / "_meta" / folder).rglob("*.json*"))
    lines = file.read_bytes().splitlines(keepends=True)
    for kept in range(len(lines)):
        file.write_bytes(b"".join(lines[:kept]))
        for operation in (wiki.compile, lambda: wiki.ingest(note("b", "Orvik Mill has a slate roof."))):
            with pytest.raises(WikicError, match="is damaged"):
                operation()
        assert "unreadable" in [finding.rule for finding in lint_errors(wiki)]
    assert pages(wiki.path) == before


@pytest.mark.parametrize(
    "mark",
    [
        " (conflicted copy 2031-03-09)",
        " (laptop's conflicted copy 2031-03-09 (1))",
        " (laptop 的冲突副本 2031-03-09)",
        ".sync-conflict-20310309-101500-ABCDEF2",
        " 2",
    ],
)
def test_conflicted_copies_are_passed_over_and_reported(wiki, note, mark):
    wiki.ingest(note("a", MILL), note("b", TOWER))
    before = files(wiki.path)
    originals = [wiki.path / path for path in before if path.startswith(("raw/", "_meta/", "entities/"))]
    copies = [shutil.copy(file, file.with_stem(file.stem + mark)) for file in originals]
    warnings = wiki.compile().warnings
    assert sum("conflicted copy of" in warning for warning in warnings) == len(copies)
    assert files(wiki.path).items() >= before.items()
    assert sum("conflicted copy of" in finding.message for finding in wiki.lint().findings) == len(copies)
    assert len(wiki.status().stale) == len(copies)
    assert PAGE in wiki.rm("a.md").removed
    wiki.compile()
    assert not [hit.path for hit in wiki.search("wheels")]


def test_a_claims_file_of_the_first_release_that_is_cut_shrinks_no_page(tmp_path):
    wiki = Wiki(shutil.copytree(surface.FROZEN, tmp_path / "frozen"))
    before, file = pages(wiki.path), max((wiki.path / "_meta/claims").rglob("*.jsonl"), key=os.path.getsize)
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-2]))
    with pytest.raises(WikicError, match="cut short"):
        wiki.compile()
    assert pages(wiki.path) == before


def test_rm_names_a_copy_of_a_page_that_keeps_the_sources_text(wiki, note):
    wiki.ingest(note("a", MILL))
    shutil.copy(wiki.path / PAGE, wiki.path / "entities/draft.md")
    assert wiki.rm("a.md").warnings[0].startswith("entities/draft.md cites a.md")


def test_files_that_only_look_like_copies_are_read(wiki, note):
    wiki.init(git=False)
    for name, text in (
        ("chapter", MILL),
        ("chapter 2", TOWER),
        ("border (conflict of 1931)", "# Fen War\n\nIt ended."),
    ):
        (wiki.path / f"raw/notes/{name}.md").write_text(text)
    report = wiki.compile()
    assert (len(report.sources), report.warnings) == (3, [])


def test_a_conflicted_copy_in_a_folder_of_notes_is_not_ingested(wiki, note):
    folder = note("a", MILL).parent
    note("a.sync-conflict-20310309-101500-ABCDEF2.md", MILL.replace("2 wheels", "3 wheels"))
    report = wiki.ingest(folder)
    assert len(report.sources) == 1
    assert "conflicted copy of a.md" in report.warnings[0]


def zero(file, start, length):
    with file.open("r+b") as stream:
        stream.seek(start)
        stream.write(bytes(length))


def test_a_catalog_that_is_zeroed_in_the_middle_is_rebuilt(wiki, note, tmp_path):
    wiki.ingest(FIXTURES, note("a", MILL))
    twin = Wiki(shutil.copytree(wiki.path, tmp_path / "twin"))
    [catalog] = (wiki.path / ".wikic").glob("catalog*")
    zero(catalog, catalog.stat().st_size // 2, 12_000)
    for each in (wiki, twin):
        each.rm("a.md")
    assert files(wiki.path) == files(twin.path)


def test_a_damaged_undo_file_is_named_and_changes_nothing(wiki, note):
    wiki.ingest(note("a", MILL))
    wiki.rm("a.md")
    before, file = files(wiki.path), max((wiki.path / ".wikic/undo").iterdir())
    intact = file.read_bytes()
    for share in (0.1, 0.5, 0.95):
        file.write_bytes(intact)
        zero(file, int(len(intact) * share), 200)
        with pytest.raises(WikicError, match=f"{file.name} is damaged"):
            wiki.undo()
    assert files(wiki.path) == before


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="other systems refuse so long a path")
def test_a_folder_1100_deep_is_reported(wiki, note):
    wiki.ingest(note("a", MILL))
    made = []
    for folder in (wiki.path / "entities", note("b", TOWER).parent):
        for _ in range(1100):
            (folder := folder / "d").mkdir()
            made.append(folder)
    try:
        warnings = wiki.ingest(note("b", TOWER).parent).warnings
        assert sum("folders deep" in warning for warning in warnings) == 2
        assert any("folders deep" in finding.message for finding in wiki.lint().findings)
        assert wiki.search("steps") and wiki.grep("steps").matches
    finally:
        for folder in reversed(made):
            folder.rmdir()
