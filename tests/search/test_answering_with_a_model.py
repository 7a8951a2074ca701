import re

import pytest
from support import cases
from support.answers import given, says
from support.model import error
from support.tools import edit

from wikic import Wiki
from wikic.language.words import estimate_tokens

OPENED = "When did Tarn Bridge open?"


def read_tokens(asked):
    return sum(estimate_tokens(passage.text) for passage in given(asked))


@pytest.fixture
def sluices(kept):
    """Far more on one subject than any budget here."""
    parts = (" ".join(f"The sluice has part {n}x{m}." for m in range(99)) for n in range(30))
    pages = {f"a/{n}.md": f"# Sluice {n}\n\n{text}" for n, text in enumerate(parts)}
    others = {"a/key.md": "# Keeper\n\nThe key hangs in the shed.", "a/oil.md": "# Oil\n\nGrease is kept cold."}
    return kept(pages | others).path


def test_what_fails_its_check_is_dropped_and_that_is_said(valley, written, model):
    model.handlers["answer"] = says(
        "The Tarn Bridge was opened in 1902. {1902} Tarn Bridge opened in 1920. {1902}\n\n"
        "Tarn Bridge was opened by Queen Maud. {1902} Tarn Bridge has five arches and is 140 m long. {nothing}",
        missing="The day of the opening is not given.",
    )
    answer = written.query(OPENED)
    assert answer.answer.split("\n\n") == [
        "The Tarn Bridge was opened in 1902. [[tarn-bridge]] [1]",
        "Tarn Bridge has five arches and is 140 m long. [2]",
        "Left out because the sources do not bear them out: 2 of the statements.",
        "Not in this wiki: The day of the opening is not given.",
    ]
    assert (answer.by, answer.rejected) == ("mock", 2)
    assert ["1920" in answer.warnings[0], "Queen Maud" in answer.warnings[1]] == [True, True]


def test_a_refused_sentence_is_repaired_once(valley, written, model):
    model.handlers["answer"] = says("Tarn Bridge was opened in 1920. {1902}")
    model.handlers["repair"] = lambda asked: cases.rewrites(asked, lambda s: s.text.replace("1920", "1902"))
    answer = written.query(OPENED)
    assert (answer.answer, answer.rejected) == ("Tarn Bridge was opened in 1902. [[tarn-bridge]] [1]", 0)


def test_lists_tables_and_code_keep_their_form(written, model, kept):
    kept({"raw/a.md": "# Pump\n\nThe pump is red. The pump weighs 40 kg.\n\n```sh\npump --prime\n```"}, "wiki")
    model.handlers["answer"] = says(
        "## The pump\n\n1. It is blue, 7 times. {red} The pump is painted red. {red}\n"
        "    - The pump weighs 40 kg. {40}\n\n"
        "| Thing | Weight |\n| --- | --- |\n| pump | 40 kg {40} |\n| pump | 41 kg {40} |\n\n"
        "{{prime}}\n\n```sh\npump --force\n```"
    )
    answer = written.query("What is the pump like?")
    assert answer.answer.startswith(
        "**The pump**\n\n1. The pump is painted red. [1]\n    - The pump weighs 40 kg. [1]\n\n"
        "| Thing | Weight |\n| --- | --- |\n| pump | 40 kg [1] |\n\n```sh\npump --prime\n```\n[2]\n\nLeft out"
    )
    quote = answer.citations[0].quote
    assert ("red" in quote, "40 kg" in quote, quote in (written.path / "raw/a.md").read_text()) == (True, True, True)
    assert answer.rejected == 3


@pytest.mark.parametrize(
    "handler", [says("It opened in 1920. {1902}"), lambda asked: "Sorry.", lambda asked: error(401, "no")]
)
def test_a_model_that_gives_nothing_usable_falls_back_to_the_best_passage(valley, written, model, handler):
    model.handlers["answer"] = handler
    answer = written.query(OPENED)
    assert (answer.answer, answer.by) == (valley.query(OPENED).answer, "built-in")
    assert "instead" in answer.warnings[0]


def test_a_verifier_that_passes_everything_does_not_count(valley, written, model):
    model.handlers["answer"] = says("Tarn Bridge was opened by Queen Maud. {1902}")
    model.handlers["verify"] = lambda asked: cases.verdicts(asked, lambda statement: True)
    answer = written.query(OPENED)
    assert (answer.by, "Maud" in answer.answer) == ("built-in", False)
    assert "failed its test" in answer.warnings[1]


def test_a_model_may_refuse_and_the_nearest_pages_are_named(valley, written, model):
    model.handlers["answer"] = says(missing="See https://example.org/paint.")
    answer = written.query("Who painted Tarn Bridge?")
    assert (answer.answered, answer.nearest[0]) == (False, "entities/tarn-bridge.md")
    assert "Nearest pages: [[tarn-bridge]]" in answer.answer
    assert "example.org" not in answer.answer


def test_a_model_may_search_and_read_within_the_budget(sluices, model):
    wishes = {"search": ["grease", "part"], "read": ["Keeper", "SCHEMA.md", "../x"]}
    model.handlers["answer"] = says("The key hangs in the shed. {shed} Grease is kept cold. {cold}", **wishes)
    answer = Wiki(sluices, model="mock").query("How is the sluice worked?", budget=2000)
    assert [cited.page for cited in answer.citations] == ["a/key.md", "a/oil.md"]
    assert ["shed" in asked.data for asked in model.calls] == [False, True]
    assert all(500 < read_tokens(asked) <= 2000 for asked in model.calls)
    assert "SCHEMA.md is not a page or a source" in model.calls[1].data


@pytest.mark.parametrize(("window", "least", "most"), [(None, 6000, 12_000), (4096, 600, 2000)])
def test_the_steps_are_bounded_and_a_small_window_lowers_the_budget(sluices, model, window, least, most):
    model.handlers["answer"] = lambda asked: says(search=[f"part {len(model.calls)}x5"])(asked)
    assert not Wiki(sluices, model="mock", context_window=window).query("What parts has the sluice?").answered
    assert len(model.calls) == 4
    assert all(least < read_tokens(asked) <= most for asked in model.calls)


def test_a_model_may_read_the_log_and_follow_a_link(valley, written, model):
    model.handlers["answer"] = says(read=["log", "entities/ilse-varga.md"])
    written.query("How long is Tarn Bridge?", budget=1000)
    assert "entities/ilse-varga.md: Ilse Varga" in model.calls[0].data
    assert ["Source added" in model.calls[1].data, "Kestrel Bay" in model.calls[1].data] == [True, True]


def test_a_conclusion_is_labelled_cites_its_premises_and_is_checked(valley, written, model):
    conclusion = "So Tarn Bridge was designed by an engineer. {designed}{engineer} So it is 129 years old. {1902}"
    model.handlers["answer"] = says("Tarn Bridge opened in 1902. {1902}", conclusion)
    answer = written.query("Was Tarn Bridge designed by an engineer?")
    said = answer.answer.split("\n\n")[1]
    assert said.startswith("Inference, which no source states:\n- So Tarn Bridge was designed by an engineer. ")
    premises = " ".join(answer.citations[int(number) - 1].quote for number in re.findall(r"\[(\d)\]", said))
    assert ("designed" in premises, "engineer" in premises, answer.rejected) == (True, True, 1)


def test_a_model_cannot_pass_over_a_correction_or_one_side_of_a_conflict(valley, written, model, note):
    valley.ingest(note("survey", "# Tarn Bridge\n\nTarn Bridge has five arches and is 150 m long."))
    edit(valley.path / "entities/tarn-bridge.md", "opened in 1902", "opened in 1903")
    model.handlers["answer"] = says("Tarn Bridge has five arches and is 140 m long. {140}")
    answer = written.query(OPENED)
    assert answer.answer.startswith("Tarn Bridge opened in 1903.")
    assert "1902" not in model.calls[0].data
    assert answer.contested
    assert "150 m" in answer.answer


def test_a_model_may_search_in_the_wikis_language_for_a_question_in_another(valley, written, model):
    model.handlers["answer"] = says("这座桥于1902年开通。{1902}", search=["bridge opened"])
    model.handlers["verify"] = lambda asked: cases.verdicts(asked, lambda s: "开通" in s.text or cases.is_supported(s))
    answer = written.query("这座桥是哪年开通的？")
    assert answer.answer.startswith("这座桥于1902年开通。")
    assert answer.citations[0].quote == "Tarn Bridge opened in 1902."
    assert "text in English" in model.calls[0].body["messages"][0]["content"]


def test_a_model_sees_the_conversation_and_saving_calls_it_no_more(valley, written, model):
    model.handlers["answer"] = says("Tarn Bridge was opened in 1902. {1902}")
    chat = written.chat()
    chat.ask(OPENED)
    chat.ask("And why then?")
    assert f"Earlier question: {OPENED}" in model.of_kind("answer")[1].data
    calls = len(model.calls)
    assert (chat.save().saved is not None, len(model.calls)) == (True, calls)


def test_a_models_words_link_only_to_a_page_that_they_or_the_question_name(valley, written, model):
    model.handlers["answer"] = says("In Kestrel Bay she was born, in 1861. {1861}")
    assert written.query("Where was Ilse Varga born?").answer.endswith("1861. [[ilse-varga]] [1]")
    answer = written.query("Was anyone born in Kestrel Bay?")
    assert answer.answer.endswith("1861. [1]")
    assert answer.citations[0].page.endswith("ilse-varga.md")
