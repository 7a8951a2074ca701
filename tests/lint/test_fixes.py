import pytest
from support.tools import files, git

LOGS = ("log",)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Tarn Bridge]] [[Tarn Bridge]]", "[[tarn-bridge|Tarn Bridge]] [[tarn-bridge|Tarn Bridge]]"),
        ("[[old crossing#History|it]]", "[[tarn-bridge#History|it]]"),
        ("| a | [[Tarn Bridge]] |", "| a | [[tarn-bridge\\|Tarn Bridge]] |"),
        ("[[concepts/tarn-bridge]]", "[[tarn-bridge]]"),
        ('[it](../concepts/tarn-bridge.md#history "T")', '[it](tarn-bridge.md#history "T")'),
        ("Yes.^[raw/papers/tides.md]", "Yes.^[raw/notes/tides.md]"),
        ("[[tarn-brigde]] `[[Tarn Bridge]]`", "[[tarn-brigde]] `[[Tarn Bridge]]`"),
    ],
)
def test_a_link_is_repointed_only_when_one_page_is_surely_meant(folder, before, after):
    folder.page("tarn-bridge", "## History", aliases="[Old Crossing]")
    folder.write("raw/notes/tides.md", "text")
    page = "\ufeff---\r\ntitle:   'No' # mine\r\n---\r\n\tx  \r\n\r\n{}  \r\nend"
    folder.write("entities/guide.md", page.format(before))
    folder.wiki.lint(fix=True, select="broken-link,bad-citation")
    assert folder.read("entities/guide.md") == page.format(after)
    assert not (folder.root / "index.md").exists()


def test_a_gap_is_reported_and_no_page_is_invented(sound, model):
    sound.page("ferry", "[[lock]] [[weir]] [[Gannet Valve]]")
    before = files(sound.root)
    report = type(sound.wiki)(sound.root, model="mock").lint(fix=True)
    assert ["Gannet Valve" in finding.message for finding in report.findings] == [True]
    assert (files(sound.root), model.calls, report.ok) == (before, [], False)


@pytest.fixture
def decayed(sound):
    sound.page("tide-mill", "[[Old Lock]] [[ferry]]", tags="[boats, tide mill] # mine", sources="[raw/a.md]")
    sound.page("lock", "[[ferry]] [[weir]]\n\n## Backlinks\n\n- [[ferry]]\n\n## Notes", aliases="[Old Lock]")
    sound.write("raw/a.md", "---\nsha256: todo\n---\n[[Old Lock]]\n")
    entries = "- [[ferry]] — my words\r\n- [[sunk]] — a lost boat\r\n- [[Old Lock]] — gates\r\n- [[weir]]\r\n"
    sound.write("index.md", f"# Index\r\nTotal pages: 1\r\n## Entities\r\n{entries}\r\n\r\n\r\n## Why\r\nProse.\r\n")
    return sound


def test_fixes_settle_in_one_run_change_nothing_else_and_can_be_undone(decayed):
    before = files(decayed.root)
    promised = sum(finding.fixable for finding in decayed.wiki.lint().findings)
    report = decayed.wiki.lint(fix=True)
    assert report.fixed == promised == 8
    assert not any(finding.fixable for finding in report.findings)
    after = files(decayed.root)
    changed = {path for path in after if after[path] != before.get(path)}
    assert changed == {*report.changed, "log.md"} == {"entities/lock.md", "entities/tide-mill.md", "index.md", "log.md"}
    assert "tags: [boat, tide-mill] # mine\n" in decayed.read("entities/tide-mill.md")
    assert "- [[ferry]]\n- [[tide-mill|Tide Mill]]\n\n## Notes" in decayed.read("entities/lock.md")
    assert decayed.read("index.md") == (
        "# Index\r\nTotal pages: 4\r\n## Entities\r\n- [[ferry]] — my words\r\n- [[lock|Old Lock]] — gates\r\n"
        "- [[weir]]\r\n- [[tide-mill|Tide Mill]] — Old Lock ferry (boat, tide-mill)\r\n\r\n\r\n\r\n## Why\r\nProse.\r\n"
    )
    assert "] lint | fixed 1 broken-link" in decayed.read("log.md")
    assert "a lost boat" in decayed.read("log.md")
    assert decayed.wiki.lint(fix=True).changed == []
    assert files(decayed.root) == after
    decayed.wiki.undo()
    assert files(decayed.root, LOGS) == before


def test_the_diff_is_what_fix_then_does(decayed, tmp_path):
    before = files(decayed.root)
    (tmp_path / "patch").write_bytes(decayed.wiki.lint(diff=True).diff.encode())
    assert files(decayed.root) == before
    decayed.wiki.lint(fix=True)
    git(decayed.root, "apply", "--reverse", tmp_path / "patch")
    assert files(decayed.root, LOGS) == before


def test_a_file_with_conflict_markers_is_not_fixed(decayed):
    decayed.write("index.md", "<<<<<<< HEAD\n- [[ferry]]\n=======\n- [[sunk]]\n>>>>>>> other\n")
    before = decayed.read("index.md")
    report = decayed.wiki.lint(fix=True)
    assert decayed.read("index.md") == before
    assert not any(finding.fixable for finding in report.findings)


def test_an_index_entry_that_looks_misspelt_is_left_for_a_person(sound):
    sound.page("tarn-bridge")
    sound.write("index.md", sound.read("index.md") + "- [[tarn-brigde]] — mine\nAsk about [[sunk]].\n")
    assert sound.wiki.lint(fix=True, select="index-mismatch").fixed == 1
    assert sound.places("index-mismatch") == ["index.md:8", "index.md:9"]


def test_an_old_log_is_rotated(sound):
    sound.write("log.md", "# Log\n\n## [2029-05-01] ingest | a\n\n## [2031-01-01] ingest | b\n")
    assert sound.places("log-rotation") == ["log.md:3"]
    assert sound.wiki.lint(fix=True).findings == []
    assert "ingest | a" in sound.read("log-2029.md")
    assert "ingest | b" in sound.read("log.md")


def test_the_entry_of_a_page_that_was_skipped_is_not_taken_out(sound, tmp_path):
    (tmp_path / "elsewhere.md").write_text("A page.")
    (sound.root / "entities/mill.md").symlink_to(tmp_path / "elsewhere.md")
    sound.write("index.md", sound.read("index.md") + "- [[mill]] - mine\n")
    assert sound.wiki.lint(fix=True).changed == []
