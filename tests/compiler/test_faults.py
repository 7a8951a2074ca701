"""Crashes, full disks and other writers leave the old wiki or the new one."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from support.tools import command, edit, environment, files, lint_errors, pages

from wikic import Wiki, WikicError
from wikic.storage import journal

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels."


class Killed(BaseException):
    pass


def fail_at(monkeypatch, step, fault):
    """Make the write numbered `step` fail. After a kill, nothing more is written, as in a dead process."""
    count = itertools.count()
    fired = []

    def guarded(real):
        def write(*arguments, **named):
            if next(count) == step or (fired and fault is Killed):
                fired.append(True)
                raise OSError(errno.ENOSPC, "No space left on device") if fault is OSError else fault()
            return real(*arguments, **named)

        return write

    for owner, name in ((journal, "_write"), (os, "replace"), (Path, "unlink"), (Path, "mkdir"), (os, "fsync")):
        monkeypatch.setattr(owner, name, guarded(getattr(owner, name)))
    return fired


@pytest.mark.parametrize("fault", [Killed, KeyboardInterrupt, OSError])
def test_a_fault_at_any_write_leaves_the_old_wiki_or_the_new(fault, note, tmp_path):
    Wiki(tmp_path / "old").ingest(note("a", MILL), note("b", "# Gull Tower\n\nGull Tower is a tower."))
    update = note("a", "# Tide Works\n\nTide Works is a mill that faces Gull Tower.")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    Wiki(tmp_path / "new").ingest(update)
    old, new = files(tmp_path / "old"), files(tmp_path / "new")
    outcomes = []
    for step in itertools.count():
        root = shutil.copytree(tmp_path / "old", tmp_path / f"try{step}")
        with pytest.MonkeyPatch.context() as patch:
            fired = fail_at(patch, step, fault)
            try:
                Wiki(root).ingest(update)
            except (Killed, KeyboardInterrupt, WikicError):
                assert fired
        if not fired:
            break
        Wiki(root).status()
        assert files(root) in (old, new), step
        outcomes.append(files(root) == new)
    assert set(outcomes) == {False, True}


def test_a_page_edited_after_a_crash_is_not_overwritten_by_recovery(wiki, note, monkeypatch):
    wiki.ingest(note("a", MILL))
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(journal, "_finish", lambda *_: (_ for _ in ()).throw(Killed()))
        wiki.ingest(note("b", "Orvik Mill has a slate roof."))
    edit(wiki.path / "entities/orvik-mill.md", "2 wheels", "4 wheels")
    wiki.ingest(note("b", "Orvik Mill has a slate roof."))
    page = pages(wiki.path)["entities/orvik-mill.md"]
    assert "4 wheels" in page
    assert "slate roof" in page


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_no_reply_is_paid_for_twice_after_an_interruption(how, written, model, note):
    sources = [note(f"n{n}", f"# Pier {n + 10}\n\nPier {n + 10} is lit.") for n in range(10)]
    seventh, release = threading.Event(), threading.Event()

    def hang_on_the_seventh(asked):
        if len(model.calls) == 7:
            seventh.set()
            release.wait(60)

    model.intercept = hang_on_the_seventh
    arguments = command("ingest", *sources, "--model", "mock", "--jobs", "1")
    with subprocess.Popen(arguments, env=environment(), stderr=subprocess.PIPE, text=True) as process:
        assert seventh.wait(60)
        process.send_signal(getattr(signal, how))
        said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said
    assert ("run it again" in said) == (how == "SIGINT")
    release.set()
    assert pages(written.path) == {}
    assert written.ingest(*sources).usage.calls == 4 + 1  # The other sources, and the plan.
    assert (written.path / "log.md").read_text().count("] ingest | ") == 1


def test_a_file_edited_during_a_long_compile_is_not_overwritten(written, model, note):
    written.ingest(note("a", MILL))
    page = written.path / "entities/orvik-mill.md"
    model.intercept = lambda asked: (
        edit(page, "2 wheels", "4 wheels") if asked.kind == "write" and "2 wheels" in page.read_text() else None
    )
    written.ingest(note("b", "Orvik Mill has a slate roof."))
    assert "4 wheels" in page.read_text()
    assert "slate roof" in page.read_text()


def test_a_file_edited_just_before_the_commit_is_not_overwritten(wiki, note, monkeypatch):
    wiki.ingest(note("a", MILL))
    page, stage = wiki.path / "entities/orvik-mill.md", journal._stage

    def stage_then_edit(*arguments):
        stage(*arguments)
        page.write_text(page.read_text().replace("2 wheels", "4 wheels"))

    monkeypatch.setattr(journal, "_stage", stage_then_edit)
    wiki.ingest(note("b", "Orvik Mill has a slate roof."))
    assert "4 wheels" in page.read_text()
    assert "slate roof" in page.read_text()


def test_eight_writers_and_eight_readers_lose_nothing(wiki, note):
    wiki.ingest(note("a", MILL))
    writers = [command("ingest", note(f"n{n}", f"Orvik Mill keeps ledger L{n}x.")) for n in range(8)]
    readers = [command("lint"), command("query", "How many wheels has Orvik Mill?")] * 4
    running = [
        subprocess.Popen(c, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        for c in writers + readers
    ]
    for process in running:
        output = process.communicate(timeout=300)[0]
        assert process.returncode == 0, output
    assert all(f"L{n}x" in pages(wiki.path)["entities/orvik-mill.md"] for n in range(8))
    assert (wiki.path / "log.md").read_text().count("] ingest | ") == 9
    assert not lint_errors(wiki)


def test_a_damaged_cache_is_rebuilt(wiki, note):
    wiki.ingest(note("a", MILL))
    before = files(wiki.path)
    next((wiki.path / ".wikic").glob("catalog*")).write_bytes(b"not a database" * 100)
    assert wiki.compile().ok
    assert files(wiki.path) == before


def test_links_that_lead_out_are_skipped_but_raw_may_be_one(wiki, note, tmp_path):
    (tmp_path / "disk").mkdir()
    wiki.path.mkdir()
    (wiki.path / "raw").symlink_to(tmp_path / "disk")
    wiki.ingest(note("a", MILL))
    (wiki.path / "raw/notes/secret.md").symlink_to(note("secret", "# Vault Door\n\nVault Door opens with juniper."))
    assert "raw/notes/secret.md is skipped" in wiki.compile().warnings[0]
    assert list(pages(wiki.path)) == ["entities/orvik-mill.md"]
    assert len(list((tmp_path / "disk").rglob("orvik-mill-*.md"))) == 1
