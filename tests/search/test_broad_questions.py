import os
from datetime import date

import pytest
from support.answers import given
from support.tools import edit

from wikic.language.periods import period_start

SUNDAY = date(2031, 3, 9)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("since Monday", "2031-03-03"),
        ("周一以来", "2031-03-03"),
        ("since yesterday", "2031-03-08"),
        ("in the last two weeks", "2031-02-23"),
        ("3 days ago", "2031-03-06"),
        ("最近三天", "2031-03-06"),
        ("this week", "2031-03-02"),
        ("since 2031-01-05", "2031-01-05"),
        ("since 20 December", "2030-12-20"),
        ("3月1日以后", "2031-03-01"),
        ("since 31 February", "None"),
        ("at the lock", "None"),
    ],
)
def test_the_start_of_a_period_is_read(text, start):
    assert str(period_start(text, SUNDAY)[0]) == start


@pytest.fixture
def later(valley, note, monkeypatch):
    """The valley, and one more source on the Wednesday ten days later."""
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(int(os.environ["SOURCE_DATE_EPOCH"]) + 10 * 86400))
    valley.ingest(note("mill", "# Tide Mill\n\nTide Mill is a mill that grinds barley for the whole of the valley."))
    return valley


@pytest.mark.parametrize("question", ["What changed since Monday?", "周一以来有什么新内容？", "Anything new today?"])
def test_what_changed_is_answered_from_the_log(later, question):
    answer = later.query(question, save=True)
    assert "Source added: “Tide Mill”" in answer.answer
    assert "grinds barley" in answer.answer
    assert "Tarn Bridge" not in answer.answer
    assert (answer.citations[0].page, answer.saved) == ("log.md", None)
    assert "not saved" in answer.warnings[0]


def test_a_quiet_period_is_said_to_be_so(later, written, model):
    answer = written.query("What changed since 2031-03-20?")
    assert answer.answer.startswith("The log has no change since 2031-03-20.")
    assert model.calls == []


def test_a_change_in_the_world_is_not_looked_up_in_the_log(valley):
    assert "log.md" not in [cited.page for cited in valley.query("What changed at Tarn Bridge since 1902?").citations]


@pytest.mark.parametrize("question", ["Summarise the Tarn Bridge article for me.", "总结一下 Tarn Bridge 那篇文章"])
def test_a_summary_covers_its_source_and_no_other(later, written, model, question):
    assert "stone road bridge" in later.query(question).answer
    assert "barley" not in later.query(question).answer
    written.query(question)
    assert [passage.source for passage in given(model.calls[0])] == ["Tarn Bridge"] * 4


@pytest.mark.parametrize("question", ["What are the main themes?", "这几篇文章主要围绕哪些主题？"])
def test_the_themes_are_drawn_from_every_source(later, written, model, question):
    assert all(name in later.query(question).answer for name in ("Tide Mill", "Tarn Bridge", "Ilse Varga"))
    written.query(question)
    assert {passage.source for passage in given(model.calls[0])} == {"Tide Mill", "Tarn Bridge", "Ilse Varga"}


def test_a_summary_of_a_long_source_reaches_its_end_within_the_budget(kept, written, model):
    sections = (
        f"## Part {n}\n\n" + f"Part {n} tells of one more thing that the keeper saw on that day of his.\n\n" * 40
        for n in range(20)
    )
    kept({"raw/diary.md": "# Diary\n\n" + "".join(sections)}, "wiki")
    written.query("Summarise the diary.", budget=1500)
    assert len({passage.heading for passage in given(model.calls[0])}) == 20
    assert "Not all of it fitted" in model.calls[0].data


def test_derived_pages_are_shown_and_guide_a_model_but_are_never_evidence(valley, written, model):
    assert valley.query("What are the main themes?").answer.startswith(
        "No model has summed up this wiki, and [[overview]]"
    )
    summary = valley.query("Summarise the Tarn Bridge article.", save=True)
    assert (summary.answer.startswith("From the page [[sources/tarn-bridge-"), summary.saved) == (True, None)
    assert all(cited.raw.startswith("raw/") for cited in summary.citations)

    edit(valley.path / "overview.md", "# Overview\n", "# Overview\n\nTrolls live here.\n")
    written.query("What are the main themes?")
    assert "Trolls" in model.calls[0].data
    assert not any("Trolls" in passage.text for passage in given(model.calls[0]))
    assert not valley.query("Where do trolls live?").answered
    assert not any(hit.path.startswith("sources/") for hit in valley.search("Tarn Bridge"))
    assert valley.search("Tarn Bridge", type="source")[0].kind == "derived"


@pytest.mark.parametrize(
    "question",
    ["跟周一比，知识库里多了些什么？", "我周一看过一遍，之后又加了什么？", "What is different since Monday, mate?"],
)
def test_a_question_on_changes_may_be_chatty(later, question):
    assert "Source added: “Tide Mill”" in later.query(question).answer


def test_a_change_to_a_known_thing_is_not_the_logs_even_with_a_period(later):
    assert "Source added" not in later.query("What changed at the mill since Monday?").answer


@pytest.mark.parametrize("opening", ["---\nauthor: Ana Holm\n---\n# Eels\n\n", "# Eels\n\nBy Ana Holm\n\n"])
@pytest.mark.parametrize(
    "question",
    [
        "Summarise Ana Holm's article.",
        "What is the main message of Ana Holm's article?",
        "Ana Holm 那篇太长了，给个摘要",
        "Ana Holm 那篇，说下重点",
    ],
)
def test_a_source_is_found_by_its_author(valley, note, opening, question):
    valley.ingest(note("eels", f"{opening}Eels leave the estuary in autumn and swim to the Sargasso Sea to spawn."))
    assert "Sargasso" in valley.query(question).answer
    assert not valley.query(question.replace("Ana Holm", "Bo Lind")).answered


def test_a_source_with_no_sections_is_summed_up_by_its_paragraphs(kept):
    paragraphs = (f"Day {n} brought the keeper a barge that was laden with timber from the hills." for n in range(9))
    answer = kept({"raw/diary.md": "# Diary\n\n" + "\n\n".join(paragraphs)}).query("Summarise the diary.").answer
    assert answer.count("laden with timber") == 9


def test_the_themes_with_no_model_are_each_sources_title_opening_and_headings(later, note):
    text = "# Weir\n\nThe weir holds the river back.\n\n## Fish pass\n\nEels use it.\n\n## Floods\n\nIt opens."
    later.ingest(note("weir", text))
    answer = later.query("What are the main themes in the stuff I've saved?").answer
    assert "**Weir**\n\nThe weir holds the river back." in answer
    assert "Sections: Fish pass · Floods" in answer


def test_the_themes_of_one_subject_come_from_the_sources_on_it(later):
    answer = later.query("What themes do the articles on Varga share?").answer
    assert ["**Tarn Bridge**" in answer, "**Ilse Varga**" in answer, "Tide Mill" in answer] == [True, True, False]
