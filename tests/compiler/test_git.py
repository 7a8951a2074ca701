"""One commit an operation, and merges that one compile settles."""

import re

import pytest
from support.tools import edit, files, git, lint_errors, pages

from wikic import ConflictError, Wiki

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels. Orvik Mill grinds rye."
PAGE = "entities/orvik-mill.md"


def test_each_operation_commits_only_its_own_files(wiki, note):
    wiki.init()
    (wiki.path / "mine.txt").write_text("staged by me")
    git(wiki.path, "add", "mine.txt")
    wiki.ingest(source := note("a", MILL))
    wiki.rm(source)
    wiki.undo()
    subjects = git(wiki.path, "log", "--format=%s").splitlines()
    assert subjects == ["undo: rm | Orvik Mill", "rm: Orvik Mill", "ingest: Orvik Mill", "init: create the wiki"]
    assert git(wiki.path, "status", "--porcelain") == "A  mine.txt\n"


def test_missing_git_fails_nothing(wiki, note, monkeypatch):
    wiki.init()
    monkeypatch.setenv("PATH", "")
    report = wiki.ingest(note("a", MILL))
    assert report.ok
    assert "not committed" in report.warnings[0]


def test_a_fresh_clone_compiles_with_no_call_and_no_change(written, model, note, tmp_path):
    written.init()
    written.ingest(note("a", MILL), note("b", "Orvik Mill has 3 wheels. Orvik Mill faces Gull Tower."))
    git(tmp_path, "clone", "wiki", "clone")
    assert Wiki(tmp_path / "clone", model="mock").compile().usage.calls == 0
    assert files(tmp_path / "clone") == files(written.path)


@pytest.fixture(params=[None, "mock"])
def clones(request, model, note, tmp_path):
    ours = Wiki(tmp_path / "ours", model=request.param)
    ours.init()
    ours.ingest(note("a", MILL))
    git(tmp_path, "clone", "ours", "theirs")
    return ours, Wiki(tmp_path / "theirs", model=request.param)


def pull(ours, theirs, style="merge"):
    for wiki in (ours, theirs):
        git(wiki.path, "commit", "-am", "edits", check=False)
    git(ours.path, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", theirs.path, check=False)
    assert "<<<<<<<" in (ours.path / PAGE).read_text()


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_one_compile_settles_a_merge(clones, model, note, style):
    ours, theirs = clones
    ours.ingest(note("b", "Orvik Mill has a slate roof."), note("d", "# Gull Tower\n\nGull Tower is white."))
    theirs.ingest(note("c", "Orvik Mill was restored in 2019."), note("e", "# Gull Tower\n\nGull Tower is tall."))
    edit(ours.path / PAGE, "2 wheels", "4 wheels")
    edit(theirs.path / PAGE, "Orvik Mill grinds rye", "Mind the step. Orvik Mill grinds oats")
    pull(ours, theirs, style)
    calls = len(model.calls)
    assert ours.compile().ok
    page, tower = pages(ours.path)[PAGE], pages(ours.path)["entities/gull-tower.md"]
    for words in ("slate roof.[^", "in 2019.[^", "4 wheels", "Mind the step.", "grinds oats"):
        assert page.count(words) == 1, page
    assert not re.search("2 wheels|rye", page)
    assert (tower.count("is white.[^"), tower.count("is tall.[^")) == (1, 1)
    assert not any(b"<<<<<<<" in data for data in files(ours.path).values())
    assert git(ours.path, "ls-files", "--unmerged") == ""
    assert (len(model.calls), lint_errors(ours)) == (calls, [])
    ours.rm("c.md")
    assert "2019" not in pages(ours.path)[PAGE]


def test_a_deletion_on_one_side_and_a_source_on_the_other(clones, note):
    ours, theirs = clones
    ours.ingest(note("a", MILL + " Orvik Mill has a slate roof."))
    text = (theirs.path / PAGE).read_text()
    (theirs.path / PAGE).write_text(re.sub(r"Orvik Mill has 2 wheels\.\[\^\w+\] ?", "", text))
    pull(ours, theirs)
    ours.compile()
    page = pages(ours.path)[PAGE]
    assert ("wheels" in page, page.count("slate roof.[^"), page.count("grinds rye")) == (False, 1, 1), page
    assert not lint_errors(ours)


def test_a_merge_stops_where_both_edited_the_same_sentence(clones):
    ours, theirs = clones
    edit(ours.path / PAGE, "2 wheels", "4 wheels")
    edit(theirs.path / PAGE, "2 wheels", "5 wheels")
    pull(ours, theirs)
    before = files(ours.path)
    with pytest.raises(ConflictError, match="Orvik Mill has 2 wheels"):
        ours.compile()
    assert files(ours.path) == before
