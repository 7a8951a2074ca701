"""An ingest of many sources stores them first, and compiles them in batches."""

import re
import threading
import zlib

import pytest
from support.tools import files, lint_errors, pages

from wikic import ConflictError, Wiki
from wikic.pipeline import batches, driver
from wikic.stages.compile import conflicts, long_pages
from wikic.storage import journal, locks

NAMES = [f"{first} {second}" for first in ("Orvik", "Fenwick", "Tarn") for second in ("Mill", "Tower", "Lock")]
PAGE = "entities/orvik-mill.md"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "MOST_SOURCES", 4)
    monkeypatch.setattr(batches, "MOST_GROWTH", 1)


@pytest.fixture
def folder(note):
    for number, name in enumerate(NAMES):
        file = note(f"n{number}", f"# {name}\n\n{name} is a landmark near Orvik Mill. {name} keeps ledger L{number}x.")
    return file.parent


def ledgers(wiki):
    text = "\n".join(pages(wiki.path).values())
    return [number for number in range(len(NAMES)) if f"L{number}x" in text]


def while_planning(monkeypatch, action):
    """Call `action(n)` when the nth batch is planned and not yet committed."""
    finish_plan, count = driver.finish_plan, iter(range(1, 100))

    def interrupted(plan, operation, *arguments):
        finish_plan(plan, operation, *arguments)
        if operation.action == "compile":
            action(next(count))

    monkeypatch.setattr(driver, "finish_plan", interrupted)


def test_batches_give_one_report_and_one_undo(either, folder):
    either.init(git=False)
    before = files(either.path, skip=("log.md",))
    report = either.ingest(folder)
    assert (either.path / "log.md").read_text().count("] compile | ") == 3
    assert [(s.input, s.status) for s in report.sources] == [(str(file), "added") for file in sorted(folder.iterdir())]
    assert (set(report.created) >= pages(either.path).keys(), report.updated) == (True, [])
    assert (ledgers(either), either.status().pending, lint_errors(either)) == (list(range(9)), [], [])
    either.undo()
    assert files(either.path, skip=("log.md",)) == before


def test_later_batches_are_larger(wiki, folder, monkeypatch):
    monkeypatch.setattr(batches, "MOST_SOURCES", 1)
    monkeypatch.setattr(batches, "MOST_GROWTH", 3)
    wiki.ingest(folder)
    assert re.findall(r"compile \| (\d) sources", (wiki.path / "log.md").read_text()) == ["2", "3", "3"]


@pytest.mark.parametrize(("most_bytes", "stored"), [(10**6, ["2", "3", "3"]), (1, [])])
def test_sources_are_stored_in_growing_parts_unless_they_are_large(wiki, folder, monkeypatch, most_bytes, stored):
    monkeypatch.setattr(batches, "MOST_SOURCES", 1)
    monkeypatch.setattr(batches, "MOST_GROWTH", 3)
    monkeypatch.setattr(batches, "MOST_BYTES", most_bytes)
    assert len(wiki.ingest(folder, compile=False).sources) == 9
    assert re.findall(r"ingest \| (\d) sources", (wiki.path / "log.md").read_text()) == stored


def test_an_interrupted_ingest_is_pending_and_compile_finishes_it(wiki, folder, monkeypatch):
    def kill(batch):
        if batch == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        while_planning(patch, kill)
        wiki.ingest(folder)
    assert (len(ledgers(wiki)), len(wiki.status().pending)) == (8, 1)
    wiki.compile()
    assert (len(ledgers(wiki)), wiki.status().pending) == (9, [])
    wiki.undo()
    assert not [path for path in files(wiki.path) if "/" in path]


def test_files_dropped_into_raw_are_compiled_in_batches(wiki, folder):
    wiki.init(git=False)
    for file in folder.iterdir():
        file.rename(wiki.path / "raw/notes" / file.name)
    assert len(wiki.compile().sources) == 9
    assert ((wiki.path / "log.md").read_text().count("] compile | "), len(ledgers(wiki))) == (3, 9)


def test_a_review_holds_all_of_it(wiki, folder):
    review = wiki.ingest(folder, review=True).review
    assert not [path for path in files(wiki.path) if "/" in path and not path.startswith("_meta/reviews/")]
    wiki.approve(review)
    assert len(ledgers(wiki)) == 9


def test_readers_do_not_wait_while_a_batch_is_planned(wiki, folder, monkeypatch):
    pending = []

    def read(batch):
        def commands():
            Wiki(wiki.path).lint()
            Wiki(wiki.path).query("What does Orvik Mill keep?")
            pending.append(len(Wiki(wiki.path).status().pending))

        reader = threading.Thread(target=commands, daemon=True)
        reader.start()
        reader.join(60)

    while_planning(monkeypatch, read)
    wiki.ingest(folder)
    assert (pending, len(ledgers(wiki))) == ([9, 5, 1], 9)
    assert (wiki.path / "log.md").read_text().count("] query | ") == 3


def test_a_writer_is_told_why_it_waits_and_goes_before_the_next_batch(wiki, folder, monkeypatch, caplog):
    monkeypatch.setattr(locks, "QUIET_SECONDS", 0.01)
    writer = threading.Thread(target=Wiki(wiki.path).remember, args=["Tides: high at noon"], daemon=True)

    def write(batch):
        if batch == 1:
            writer.start()
            while not caplog.messages and writer.is_alive():
                writer.join(0.01)

    while_planning(monkeypatch, write)
    wiki.ingest(folder)
    assert "to finish batch 1 of 3" in caplog.messages[0]
    assert (wiki.path / "log.md").read_text().partition("] remember | ")[2].count("] compile | ") == 2
    wiki.undo()
    assert list(pages(wiki.path)) == ["memory/tides.md"]
    assert [line[:9] for line in (wiki.path / "index.md").read_text().splitlines() if "[[" in line] == ["- [[tides"]
    wiki.undo()
    assert "[[" not in (wiki.path / "index.md").read_text()


def test_a_page_that_is_saved_during_every_commit_loses_nothing(wiki, note, folder, monkeypatch):
    wiki.ingest(folder / "n0.md")
    stage, saves = journal._stage, []

    def stage_then_save(*arguments):
        stage(*arguments)
        saves.append(f"Mine, M{len(saves)}x.")
        file = wiki.path / PAGE
        file.write_text(file.read_text().replace("\n# Orvik Mill\n", f"\n# Orvik Mill\n\n{saves[-1]}\n"))

    with monkeypatch.context() as patch:
        patch.setattr(journal, "_stage", stage_then_save)
        assert wiki.ingest(folder).ok
    page = pages(wiki.path)[PAGE]
    assert [page.count(mine) for mine in saves] == [1] * len(saves)
    assert page.partition("## Backlinks")[2].count("\n- [[") >= 8
    with pytest.raises(ConflictError, match=PAGE):
        wiki.undo()


def test_a_long_page_finds_the_same_repeats_and_conflicts_source_by_source(note, tmp_path, monkeypatch):
    for module in (conflicts, long_pages):
        monkeypatch.setattr(module, "LONG_PAGE", 3)
    texts = [
        "Orvik Mill is a tide mill. Orvik Mill has 2 wheels. Orvik Mill serves three ferries. Orvik Mill is 12 m tall.",
        "Orvik Mill has two wheels. Orvik Mill grinds rye.",
        "Orvik Mill serves 4 ferries.",
        "Orvik Mill is 20 metres tall. Orvik Mill has a slate roof.",
    ]
    sources = [note(f"n{n}", f"# Orvik Mill\n\n{text}") for n, text in enumerate(texts)]
    at_once, in_turn = Wiki(tmp_path / "at once"), Wiki(tmp_path / "in turn")
    at_once.ingest(*sources)
    for source in sources:
        in_turn.ingest(source)
    page = pages(in_turn.path)[PAGE]
    assert page == pages(at_once.path)[PAGE]
    assert (page.partition("\n# ")[2].count("wheels"), page.partition("disagree")[2].count("\n- ")) == (1, 4), page


def test_a_pdf_that_unpacks_past_the_limit_is_refused_unread(wiki, tmp_path):
    stream = b"4 0 obj\n<< /Filter /FlateDecode >>\nstream\n%b\nendstream\n" % zlib.compress(bytes(3_000_000))
    (tmp_path / "small.pdf").write_bytes(b"%PDF-1.4\n" + stream)
    [source] = wiki.ingest(tmp_path / "small.pdf", max_megabytes=1).sources
    assert (source.status, "--max-megabytes" in source.error) == ("failed", True)
