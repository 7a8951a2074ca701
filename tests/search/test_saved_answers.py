import os
import shutil

import pytest
from support.answers import quotes, says
from support.tools import edit, files, lint_errors

from wikic import Wiki

OPENED = "When did Tarn Bridge open?"


@pytest.fixture
def echo(model):
    """The model repeats every item that has a figure."""
    model.handlers["answer"] = quotes(lambda passage: any(map(str.isdigit, passage.text)))
    return model


def text_of(wiki, answer):
    return (wiki.path / answer.saved).read_text()


def test_a_saved_answer_is_linked_indexed_logged_and_undoable(valley):
    answer = valley.query(OPENED, save=True)
    name = answer.saved.removeprefix("queries/").removesuffix(".md")
    assert "derived: true" in text_of(valley, answer)
    for path in ("index.md", "log.md", "entities/tarn-bridge.md"):
        assert name in (valley.path / path).read_text()
    assert lint_errors(valley) == []
    before = files(valley.path)
    valley.undo()
    assert answer.saved not in files(valley.path)
    valley.query(OPENED, save=True)
    shutil.rmtree(valley.path / ".wikic")
    valley.compile()
    assert files(valley.path)[answer.saved] == before[answer.saved]


def test_asking_again_makes_no_call_while_the_evidence_is_unchanged(valley, written, echo, note):
    first = written.query(OPENED, save=True)
    valley.ingest(note("mill", "# Tide Mill\n\nTide Mill is a mill that grinds barley."))
    shutil.rmtree(valley.path / ".wikic")
    again = written.query("when did tarn bridge open")
    assert (again.reused, again.saved, len(echo.calls)) == (True, first.saved, 1)
    assert (again.answer, again.citations, again.by) == (first.answer, first.citations, "mock")


def test_a_new_source_that_bears_on_it_makes_it_stale_until_it_is_saved_again(valley, note):
    first = valley.query(OPENED, save=True)
    valley.ingest(note("survey", "# Tarn Bridge\n\nTarn Bridge opened in 1905."))
    assert "status: stale" in text_of(valley, first)
    again = valley.query(OPENED)
    assert (again.reused, again.contested) == (False, True)
    assert valley.query(OPENED, save=True).saved == first.saved
    assert "status: active" in text_of(valley, first)
    assert valley.query(OPENED).reused
    assert valley.query(OPENED).answer == again.answer


def test_a_saved_answer_is_never_evidence(wiki, written, model, note):
    wiki.ingest(note("tower", "# Signal Tower\n\nSignal Tower is a tower. Signal Tower is 41 m tall."))
    model.handlers["answer"] = says("Signal Tower is 14 m tall. {Tower}")
    first = written.query("How tall is Signal Tower?", save=True)
    assert "14 m" not in text_of(wiki, first)
    edit(wiki.path / first.saved, "41 m", "14 m")
    again = written.query("How tall is Signal Tower?", save=True)
    assert "41 m" in again.answer
    assert all(cited.raw.startswith("raw/") and cited.page.startswith("entities/") for cited in again.citations)
    assert "14 m" not in again.answer + wiki.context("Signal Tower 14 m").text + model.of_kind("answer")[-1].data
    assert "14 m" in text_of(wiki, first)
    assert again.saved != first.saved
    assert {hit.kind for hit in wiki.search("14")} == {"answer"}


def test_removing_a_source_takes_its_facts_out_of_saved_answers(valley, written, echo, note, tmp_path):
    rumour = note("rumour", "# Tarn Bridge\n\nTarn Bridge hides 77 barrels.")
    valley.ingest(rumour, note("copy", "# Tarn Bridge notes\n\nTarn Bridge opened in 1902."))
    answer = written.query("What is Tarn Bridge?", save=True)
    assert "77 barrels" in text_of(valley, answer)
    valley.rm(rumour)
    valley.rm(tmp_path / "notes/bridge.md")
    text = text_of(valley, answer)
    assert "barrels" not in text
    assert "140 m" not in text
    assert "Tarn Bridge opened in 1902.[^" in text
    assert "status: stale" in text
    assert valley.search("barrels") == lint_errors(valley) == []


def test_removing_the_only_source_leaves_no_broken_link_and_keeps_what_a_person_wrote(valley, tmp_path):
    answer = valley.query(OPENED, save=True)
    edit(valley.path / answer.saved, "Tarn Bridge opened in 1902.[", "I crossed it twice. Tarn Bridge opened in 1902.[")
    valley.mv(answer.saved, "queries/renamed.md")
    valley.rm(tmp_path / "notes/bridge.md")
    text = (valley.path / "queries/renamed.md").read_text()
    assert "I crossed it twice." in text
    assert "1902" not in text
    assert lint_errors(valley) == []


def test_a_new_version_of_a_source_makes_an_answer_stale(valley, note):
    born, job = (valley.query(q, save=True) for q in ("Where was Ilse Varga born?", "Who was a civil engineer?"))
    other = valley.query(OPENED, save=True)
    valley.ingest(note("varga", "# Ilse Varga\n\nIlse Varga was a civil engineer. She was born in Orvik."))
    assert "Kestrel" not in text_of(valley, born)
    assert "was a civil engineer." in text_of(valley, job)
    assert ["status: stale" in text_of(valley, answer) for answer in (born, job, other)] == [True, True, False]


def test_a_correction_reaches_saved_answers_at_the_next_compile(valley):
    answer = valley.query(OPENED, save=True)
    edit(valley.path / "entities/tarn-bridge.md", "opened in 1902", "opened in 1903")
    valley.compile()
    assert "1902" not in text_of(valley, answer)
    corrected = valley.query(OPENED, save=True)
    again = valley.query(OPENED)
    assert (again.reused, again.answer) == (True, corrected.answer)


@pytest.mark.parametrize("question", ["北港灯塔是哪年建的？", "[[北港灯塔]] <建于> | 哪年: #"])
def test_a_chinese_answer_is_saved_and_reused_whatever_marks_the_question_has(wiki, note, question):
    wiki.ingest(note("塔", "# 北港灯塔\n\n北港灯塔是一座灯塔。北港灯塔建于1931年。"))
    first = wiki.query(question, save=True)
    assert "不作为证据" in text_of(wiki, first)
    again = wiki.query(question)
    assert (again.reused, again.answer) == (True, first.answer)
    assert lint_errors(wiki) == []


def test_an_answer_from_a_base_wiki_is_reused_until_the_base_changes(valley, kept):
    team = kept({"entities/lock.md": "# Lock\n\nThe lock is drained in winter."}, "team")
    wiki = Wiki(valley.path, base=[team.path])
    first = wiki.query("When is the lock drained?", save=True)
    assert wiki.query("When is the lock drained?").reused
    assert lint_errors(wiki) == []
    edit(team.path / "entities/lock.md", "winter", "autumn")
    assert "autumn" in wiki.query("When is the lock drained?").answer
    assert "status: stale" in text_of(wiki, first)


def test_settling_a_conflict_by_hand_gives_an_answer_that_stays_saved(valley, note):
    valley.ingest(note("survey", "# Tarn Bridge\n\nTarn Bridge opened in 1905."))
    page = valley.path / "entities/tarn-bridge.md"
    page.write_text("".join(line for line in page.read_text().splitlines(True) if "opened in 1905" not in line))
    answer = valley.query(OPENED, save=True)
    assert (answer.contested, "1905" in answer.answer) == (False, False)
    assert valley.query(OPENED).reused


@pytest.mark.parametrize("how", [{"entry": "Tarn Bridge"}, {"entry": "Tarn Bridge", "fact": "juniper"}, {"all": True}])
def test_a_forgotten_fact_leaves_saved_answers(valley, how):
    valley.remember("Tarn Bridge: The gate code is juniper.")
    valley.remember("Tarn Bridge: Bring a torch.")
    answer = valley.query("What is the gate code?", save=True)
    assert "juniper" in text_of(valley, answer)
    valley.forget(**how)
    assert valley.search("juniper") == []
    assert answer.saved not in [hit.path for hit in valley.search("gate code")]
    assert [hit.path for hit in valley.search("gate code", status="stale")] == [answer.saved]


def test_search_knows_an_answer_to_be_stale_before_any_compile(valley, monkeypatch):
    valley.remember("Gate: The gate code is juniper.", expires="2d")
    valley.query("What is the gate code?", save=True)
    valley.query(OPENED, save=True)

    def statuses():
        return [valley.search(word, type="query", archived=True)[0].status for word in ("juniper", "1902")]

    assert statuses() == ["active", "active"]
    assert valley.search("derived evidence") == []
    edit(valley.path / "entities/tarn-bridge.md", "opened in 1902", "opened in 1903")
    assert statuses() == ["active", "stale"]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(os.environ["SOURCE_DATE_EPOCH"]) + 5 * 86400))
    assert statuses() == ["stale", "stale"]
    assert valley.search("juniper") == valley.search("juniper", status="active") == []
    assert [hit.kind for hit in valley.search("juniper", status="stale")] == ["answer"]


def test_the_status_archived_finds_whatever_is_shown_with_it(valley):
    valley.remember("Gate: The gate code is juniper.")
    valley.forget("Gate")
    assert [hit.path for hit in valley.search("juniper", status="Archived")] == ["_archive/memory/gate.md"]


def test_lists_tables_and_code_are_saved_reused_and_taken_out_with_their_source(valley, note):
    steps = "1. Shut the inlet.\n2. Run this:\n\n   ```sh\n   flush --key hunter2\n   ```\n\n3. Open the inlet."
    table = "| Valve | Turns |\n| --- | --- |\n| inlet | 14 |\n| outlet | 9 |"
    manual = note("manual", f"# Manual\n\n## Flushing the sluice\n\nDo this:\n\n{steps}\n\n{table}")
    valley.ingest(manual)
    first = valley.query("How do I flush the sluice?", save=True)
    assert "```sh\nflush --key hunter2\n```" in text_of(valley, first)
    assert "\n| outlet | 9[^" in text_of(valley, first)
    again = valley.query("How do I flush the sluice?")
    assert (again.reused, again.answer) == (True, first.answer)
    assert lint_errors(valley) == []
    valley.rm(manual)
    assert not any(word in text_of(valley, first) for word in ("hunter2", "inlet", "Valve", "Flushing"))
