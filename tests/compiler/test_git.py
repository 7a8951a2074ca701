"""One commit an operation, and merges that one compile settles."""

import os
import random
import re
import shutil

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


def pull(ours, theirs, style="merge", conflicts=True):
    for wiki in (ours, theirs):
        git(wiki.path, "commit", "-am", "edits", check=False)
    git(ours.path, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", theirs.path, check=False)
    assert not conflicts or "<<<<<<<" in (ours.path / PAGE).read_text()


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


def test_a_merge_keeps_what_each_side_typed_into_the_frontmatter(clones, note):
    ours, theirs = clones
    for wiki, typed in ((ours, "mine: 1\nrank: high"), (theirs, "# by them\nrating: 3  # of 5\nrank: low")):
        wiki.ingest(note(wiki.path.name, f"Orvik Mill is loved by {wiki.path.name}."))
        edit(wiki.path / PAGE, "owner: wikic", f"owner: wikic\n{typed}")
    pull(ours, theirs)
    ours.compile()
    lines = pages(ours.path)[PAGE].splitlines()
    assert all(lines.count(x) == 1 for x in ("mine: 1", "rank: high", "# by them", "rating: 3  # of 5", "# rank: low"))


@pytest.mark.parametrize("attributes", [True, False])
def test_when_both_sides_updated_one_source_ours_stays_current(clones, note, attributes):
    ours, theirs = clones
    same = "".join(f"\n\nOrvik Mill stores crate F{n}x." for n in range(8))
    ours.ingest(note("a", MILL + same))
    pull(theirs, ours, conflicts=False)
    if not attributes:
        (ours.path / ".gitattributes").write_text("")
    ours.ingest(note("a", MILL + same + "\n\nOrvik Mill has a slate roof."))
    theirs.ingest(note("a", MILL.replace("rye", "hop") + same))
    pull(ours, theirs)
    assert ours.compile().ok
    page = pages(ours.path)[PAGE]
    assert [page.count(words) for words in ("slate roof", "grinds rye", "grinds hop", "F3x")] == [1, 1, 0, 1], page
    assert not any(b"<<<<<<<" in data for data in files(ours.path).values())
    assert (git(ours.path, "ls-files", "--unmerged"), lint_errors(ours)) == ("", [])


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROMISE_SEEDS", 3))))
def test_any_merge_keeps_each_fact_and_each_edit_once(clones, note, seed):
    ours, theirs = clones
    chance, serial = random.Random(seed), iter(range(1000))

    def ingest(wiki):
        facts = [f"F{next(serial)}x" for _ in range(chance.randint(1, 4))]
        gaps = [chance.choice([" ", "\n\n"]) for _ in facts]
        text = "".join(f"Orvik Mill stores crate {fact}.{gap}" for fact, gap in zip(facts, gaps, strict=True))
        wiki.ingest(note(facts[0][1:-1], text))
        return facts

    shared = ingest(ours) + ingest(ours)
    pull(theirs, ours, conflicts=False)
    wanted, editable, added = set(shared), chance.sample(shared, len(shared)), []
    for wiki in (ours, theirs):
        for step in chance.choices(["ingest", "correct", "delete", "insert"], [3, 1, 1, 1], k=chance.randint(1, 3)):
            if step == "ingest" or not editable:
                added.append(ingest(wiki))
                wanted |= set(added[-1])
                continue
            fact, mine = editable.pop(), f"M{next(serial)}x"
            cited = re.search(rf"Orvik Mill stores crate {fact}\.\[\^\w+\]", pages(wiki.path)[PAGE])[0]
            new = {"correct": cited.replace(fact, mine), "delete": "", "insert": f"See {mine}. {cited}"}[step]
            edit(wiki.path / PAGE, cited, new)
            wanted = wanted - {fact} | set(re.findall(r"[FM]\d+x", new))

    def markers():
        return sorted(re.findall(r"[FM]\d+x(?=\.)", pages(ours.path)[PAGE].partition("\n# ")[2]))

    pull(ours, theirs, conflicts=False)
    assert ours.compile().ok
    assert markers() == sorted(wanted), pages(ours.path)[PAGE]
    settled = files(ours.path)
    shutil.rmtree(ours.path / ".wikic")
    ours.compile()
    assert (files(ours.path), lint_errors(ours)) == (settled, [])
    for facts in added:
        ours.rm(f"{facts[0][1:-1]}.md")
        wanted -= set(facts)
    assert markers() == sorted(wanted), pages(ours.path)[PAGE]
    assert pages(ours.path)[PAGE].count("## Overview") <= 1
