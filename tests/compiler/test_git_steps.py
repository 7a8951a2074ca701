"""The steps that the manual gives for a merge and a rebase work as written."""

import pytest
from support.tools import edit, files, git, lint_errors, pages

from wikic import Wiki

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels."
PAGE = "entities/orvik-mill.md"
TODAY = 1930780800


@pytest.fixture(params=["autocommit: true", "autocommit: false"])
def clones(request, note, tmp_path, monkeypatch):
    """Two clones that have diverged. Both also took in one source, on different days."""
    monkeypatch.setenv("GIT_EDITOR", "true")
    ours, theirs = Wiki(tmp_path / "ours"), Wiki(tmp_path / "theirs")
    ours.init()
    edit(ours.path / "SCHEMA.md", "autocommit: true", request.param)

    def ingest(wiki, name, text):
        wiki.ingest(note(name, text))
        git(wiki.path, "add", "-A")
        git(wiki.path, "commit", "-m", name, check=False)

    ingest(ours, "a", MILL)
    git(tmp_path, "clone", "ours", "theirs")
    for day, wiki in enumerate((ours, theirs), 1):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(TODAY + day * 86_400))
        ingest(wiki, wiki.path.name, f"# Orvik Mill\n\nOrvik Mill keeps ledger L{day}x.")
        ingest(wiki, "both", "# Gull Tower\n\nGull Tower is a watch tower. Gull Tower has 90 steps.")
    return ours, theirs


def assert_finished(wiki):
    assert (git(wiki.path, "status", "--porcelain"), git(wiki.path, "branch", "--show-current") != "") == ("", True)
    assert not any(b"<<<<<<<" in data for data in files(wiki.path).values())
    assert [pages(wiki.path)[PAGE].count(f"L{day}x.[^") for day in (1, 2)] == [1, 1]
    wiki.compile()
    assert lint_errors(wiki) == []


def test_merge(clones):
    ours, theirs = clones
    git(ours.path, "pull", "--no-rebase", theirs.path, check=False)
    assert "Finish with `git commit`" in ours.compile().warnings[-1]
    git(ours.path, "commit", "--no-edit")
    assert_finished(ours)


def test_rebase(clones):
    ours, theirs = clones
    git(ours.path, "pull", "--rebase", theirs.path, check=False)
    stops = 0
    while not git(ours.path, "branch", "--show-current") and (stops := stops + 1) < 5:
        head = git(ours.path, "rev-parse", "HEAD")
        assert "Finish with `git rebase --continue`" in ours.compile().warnings[-1]
        ours.query("How many wheels has Orvik Mill?")
        assert git(ours.path, "rev-parse", "HEAD") == head
        git(ours.path, "add", "log.md")
        git(ours.path, "rebase", "--continue", check=False)
    assert stops
    assert_finished(ours)
