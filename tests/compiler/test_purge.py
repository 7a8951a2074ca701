"""Removed text is not served, and purged text is nowhere in the wiki's folder."""

import re
import shutil
import subprocess
import zipfile

import pytest
from support.tools import edit, files, git, lint_errors, pages, run_cli

from wikic import ConflictError, UsageError

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels."
SECRET = """# Vault Zephyr

Vault Zephyr is a strongroom under Orvik Mill. Vault Zephyr opens with the word juniper.

## Orvik Mill

Orvik Mill hides a spare key behind the marigold pot. Orvik Mill pays its nightwatchman in cash.
"""
WORDS = "zephyr|juniper|tamarind|marigold|nightwatchman|strongroom"
PAGE = "entities/orvik-mill.md"


def holding(root, pattern):
    """The files outside `.git` whose name or contents match, looking inside zip files too."""
    found = []
    for file in (file for file in root.rglob("*") if file.is_file() and ".git" not in file.parts):
        data = file.read_bytes()
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        if re.search(pattern.encode(), file.name.encode() + data, re.I):
            found.append(file.relative_to(root).as_posix())
    return found


@pytest.mark.parametrize("removed_first", [False, True])
def test_purge_leaves_no_version_anywhere(either, note, removed_first):
    either.init(git=False)
    either.ingest(note("a", MILL), note("vault", SECRET.replace("juniper", "tamarind")))
    either.ingest(note("vault", SECRET))
    edit(either.path / PAGE, "\n# Orvik Mill\n", "\n# Orvik Mill\n\nI like this mill.\n")
    if not removed_first:
        edit(either.path / PAGE, "marigold pot", "marigold tub")
    (either.path / "concepts/mine.md").write_text("# Mine\n\nMy plan. Vault Zephyr opens with the word juniper.\n")
    assert either.query("Which word opens Vault Zephyr?", save=True).saved
    either.ingest(note("b", "# Gull Tower\n\nGull Tower is a watch tower near Orvik Mill."), review=True)
    raw = next((either.path / "raw").rglob("vault*"))
    shutil.copy(raw, raw.with_stem(f"{raw.stem} (conflicted copy 2031-03-09)"))
    if removed_first:
        either.rm("vault.md")
    assert len(holding(either.path, WORDS)) > 8
    report = either.rm("vault.md", purge=True)
    assert (holding(either.path, WORDS), report.ok) == ([], True)
    assert not [warning for warning in report.warnings if "still" in warning]
    assert all(words in pages(either.path)[PAGE] for words in ("I like this mill.", "2 wheels"))
    assert "My plan." in pages(either.path)["concepts/mine.md"]
    with pytest.raises(ConflictError, match="nothing to undo"):
        either.undo()
    before = files(either.path)
    assert (either.compile().usage.calls, files(either.path)) == (0, before)
    assert [finding for finding in lint_errors(either) if finding.path != "concepts/mine.md"] == []


def test_purge_takes_the_original_and_a_chinese_title(wiki, note):
    page = "<html><title>青鸾密库</title><h1>青鸾密库</h1><p>青鸾密库是一座地下仓库，口令是杜松子。</p>"
    wiki.ingest(note("a", MILL), source := note("vault.html", page))
    wiki.query("青鸾密库的口令是什么", save=True)
    assert list((wiki.path / "raw/assets").iterdir())
    wiki.rm(source, purge=True)
    assert holding(wiki.path, "青鸾|杜松") == []


def test_what_a_person_wrote_around_its_name_stays_and_is_reported(wiki, note):
    wiki.ingest(note("a", MILL), note("vault", SECRET))
    edit(wiki.path / PAGE, "\n# Orvik Mill\n", "\n# Orvik Mill\n\nAsk the keeper about Vault Zephyr.\n")
    [warning] = wiki.rm("vault.md", purge=True).warnings
    assert (PAGE in warning, holding(wiki.path, WORDS)) == (True, [PAGE])


def test_the_advice_on_git_works_as_written(wiki, note):
    wiki.init()
    git(wiki.path, "config", "user.name", "test")
    git(wiki.path, "config", "user.email", "test@localhost")
    wiki.ingest(note("a", MILL))
    wiki.ingest(note("vault", SECRET))
    [advice] = wiki.rm("vault.md", purge=True).warnings
    assert not re.search(WORDS, git(wiki.path, "log", "-1") + git(wiki.path, "status", "--porcelain"), re.I)
    assert "juniper" in git(wiki.path, "log", "-p")
    subprocess.run(re.search("`(.*)`", advice)[1], shell=True, cwd=wiki.path, check=True, capture_output=True)
    objects = subprocess.run(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=wiki.path, capture_output=True)
    assert b"2 wheels" in objects.stdout
    assert not re.search(WORDS.encode(), objects.stdout, re.I)


def test_it_asks_first(wiki, note):
    wiki.ingest(note("a", MILL), note("vault", SECRET))
    before = files(wiki.path)
    for answer in ("", "n\n"):
        refused = run_cli("rm", "--purge", "vault.md", stdin=answer)
        assert (refused.returncode, "--yes" in refused.stderr, files(wiki.path)) == (2, True, before)
    assert run_cli("rm", "--purge", "vault.md", stdin="y\n").returncode == 0
    assert holding(wiki.path, WORDS) == []


def test_a_wrong_name_a_dry_run_and_a_review_erase_nothing(wiki, note):
    wiki.ingest(note("vault", SECRET))
    assert not wiki.rm("nothing.md", purge=True).ok
    assert wiki.rm("vault.md", purge=True, dry_run=True).removed
    with pytest.raises(UsageError, match="review"):
        wiki.rm("vault.md", purge=True, review=True)
    assert wiki.undo().removed


@pytest.mark.parametrize("forgotten_first", [False, True])
def test_forget_purges_an_entry_with_its_history(wiki, forgotten_first):
    wiki.remember("Tides: high water is at noon")
    wiki.remember("Vault Zephyr: the door opens to the word tamarind")
    wiki.remember("Vault Zephyr: the door opens to the word juniper", replaces=True)
    assert wiki.query("Which word opens the door of Vault Zephyr?", save=True).saved
    if forgotten_first:
        wiki.forget("Vault Zephyr")
    assert run_cli("forget", "Vault Zephyr", "--purge", "--yes").returncode == 0
    assert (holding(wiki.path, WORDS), list(pages(wiki.path))) == ([], ["memory/tides.md"])


@pytest.mark.parametrize("forgotten_first", [False, True])
def test_forget_purges_one_fact(wiki, forgotten_first):
    wiki.remember("Office: the kitchen is on the third floor")
    wiki.remember("Office: the alarm is disarmed with the word juniper", keep=True)
    assert wiki.query("How is the office alarm disarmed?", save=True).saved
    if forgotten_first:
        wiki.forget("Office", fact="juniper")
    assert wiki.forget("Office", fact="juniper", purge=True).facts == ["the alarm is disarmed with the word juniper"]
    assert holding(wiki.path, WORDS) == []
    assert "third floor" in pages(wiki.path)["memory/office.md"]


def test_grep_and_exports_serve_only_current_sources(wiki, note, tmp_path):
    wiki.ingest(note("a", MILL + " Orvik Mill opens with the word tamarind."))
    wiki.ingest(note("vault", SECRET))
    wiki.ingest(note("a", MILL))
    wiki.rm("vault.md")
    assert (wiki.grep(WORDS).matches, wiki.grep(WORDS, "raw").matches) == ([], [])
    assert any(match.path.startswith("raw/") for match in wiki.grep("2 wheels").matches)
    for format in ("html", "okf", "llms-txt", "json", "graphml"):
        wiki.export(format, tmp_path / "out" / format, include_raw=True)
    assert holding(tmp_path / "out", "2 wheels")
    assert holding(tmp_path / "out", WORDS) == []
