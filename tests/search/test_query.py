import re
import shutil

import pytest
from support.example import EXAMPLE
from support.model import subject
from support.tools import edit, git

from wikic import Wiki

BRIDGE = (
    "# Tarn Bridge\n\nTarn Bridge is a stone road bridge over the Orvik estuary. Tarn Bridge opened in 1902. "
    "Tarn Bridge was designed by Ilse Varga."
)
OPENED = "When did Tarn Bridge open?"


def lines_of(wiki, cited):
    return "\n".join(
        (wiki.path / (cited.raw or cited.page)).read_text().split("\n")[cited.lines[0] - 1 : cited.lines[1]]
    )


def test_with_no_model_the_best_passage_is_cited_to_its_page_and_lines(valley):
    answer = valley.query(OPENED)
    paragraph = BRIDGE.split("\n\n")[1]
    assert answer.answer == f"{paragraph} [[tarn-bridge]] [1]"
    [cited] = answer.citations
    assert (cited.page, cited.quote) == ("entities/tarn-bridge.md", paragraph)
    assert cited.quote == lines_of(valley, cited)
    assert valley.query("How long is Tarn Bridge?").answer.startswith(
        "**Size**\n\nTarn Bridge has five arches and is 140 m"
    )
    assert f"query | {OPENED}" in (valley.path / "log.md").read_text()


@pytest.mark.parametrize("question", ["Who discovered penicillin?", "Who painted Tarn Bridge?", "谁发现了青霉素？"])
def test_what_the_wiki_does_not_know_is_refused_and_not_saved(valley, question):
    answer = valley.query(question, save=True)
    assert (answer.answered, answer.citations, answer.saved) == (False, [], None)
    assert "Not in this wiki" in (valley.path / "log.md").read_text()


@pytest.mark.parametrize(("title", "answered"), [("Fenwick", True), ("{}", False)])
def test_in_a_wiki_on_one_subject_a_question_need_not_name_it(kept, title, answered):
    files = {f"raw/{n}.md": f"# {title.format(n)}\n\nRemark {n} is about the weather." for n in range(12)}
    wiki = kept(files | {"raw/weir.md": f"# {title.format(12)}\n\nIt is not a tidal weir, as the sea is far."})
    assert wiki.query("Why do those grumpy folks stubbornly insist it isn't a tidal weir?").answered == answered
    assert not wiki.query("Why do they insist on baking sourdough?").answered


def test_the_last_line_of_a_very_long_source_is_found(wiki, note):
    filler = "\n\n".join(
        f"Paragraph {n} is filler. " + "It says nothing of note at some length. " * 25 for n in range(3000)
    )
    wiki.ingest(note("long.txt", f"{filler}\n\nThe vault code word is juniper"), compile=False)
    answer = wiki.query("What is the vault code word?")
    assert len(filler) > 3_000_000
    assert answer.answer.startswith("The vault code word is juniper")
    assert lines_of(wiki, answer.citations[0]) == "The vault code word is juniper"


@pytest.mark.parametrize("on_page", [True, False])
def test_a_table_row_is_given_word_for_word_with_its_line(wiki, note, on_page):
    rows = [f"| ware{n} | {n}.10 crowns |" for n in range(1, 31)]
    rows[26] = "| zinc | 4.35 crowns |"
    table = "\n".join(["| Ware | Tariff |", "| --- | --- |", *rows])
    wiki.ingest(note("tariff", f"# Harbour Office\n\nHarbour Office is a customs house.\n\n{table}"), compile=on_page)
    answer = wiki.query("What is the zinc tariff?")
    assert "4.35" in answer.answer
    assert "26.10" not in answer.answer
    assert answer.citations[0].quote == lines_of(wiki, answer.citations[0]) == rows[26]


@pytest.mark.parametrize("compiled", [True, False])
def test_sources_that_disagree_are_both_given(wiki, note, compiled):
    sources = [note(str(year), f"# Fenwick Lock\n\nFenwick Lock opened in {year}.") for year in (1887, 1889)]
    wiki.ingest(*sources, compile=compiled)
    answer = wiki.query("When did Fenwick Lock open?")
    assert answer.contested
    assert answer.answer.startswith("Sources disagree:")
    assert answer.answer.count("1887") == answer.answer.count("1889") == 1
    assert len({cited.raw for cited in answer.citations}) == 2


def test_a_correction_comes_first_and_names_what_it_overrules(valley):
    edit(valley.path / "entities/tarn-bridge.md", "opened in 1902", "opened in 1903")
    answer = valley.query(OPENED)
    assert answer.answer.startswith("Tarn Bridge opened in 1903. (a person's correction; it overrules")
    [cited] = answer.citations
    assert (cited.raw, cited.by, cited.overrules) == (None, "person", "Tarn Bridge opened in 1902.")
    assert "1903" in lines_of(valley, cited)
    pack = valley.context("Tarn Bridge in 1902")
    assert pack.items[0].overrules == "Tarn Bridge opened in 1902."
    assert pack.text.count("1902") == 1


def test_a_deleted_sentence_comes_neither_from_its_source_nor_from_another_page(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Tarn Bridge", 1, 2), subject("Ilse Varga", 1, 3, 4)]}
    stated = "Ilse Varga demolished Tarn Bridge."
    written.ingest(note("a", f"# Tarn Bridge\n\n{stated} Tarn Bridge has arches. Ilse Varga drew. Ilse Varga sang."))
    assert "demolished" in (written.path / "entities/ilse-varga.md").read_text()
    wiki = Wiki(written.path)
    assert wiki.query("Who demolished Tarn Bridge?").answered
    page = wiki.path / "entities/tarn-bridge.md"
    page.write_text(re.sub(r"\[\[ilse-varga\|Ilse Varga]] demolished Tarn Bridge\.\[\^\w+]", "", page.read_text()))
    assert not wiki.query("Who demolished Tarn Bridge?").answered
    assert "demolished" not in wiki.context("Who demolished Tarn Bridge?").text
    assert wiki.query("Does Tarn Bridge have arches?").answered


def test_a_corrected_table_row_overrules_that_row_alone(wiki, note):
    table = "| Ware | Tariff |\n| --- | --- |\n| zinc | 4.35 crowns |\n| tin | 2.10 crowns |"
    wiki.ingest(note("tariff", f"# Harbour Office\n\nHarbour Office is a customs house.\n\n{table}"))
    edit(wiki.path / "entities/harbour-office.md", "4.35", "4.85")
    assert [(c.raw, c.quote) for c in wiki.query("What is the zinc tariff?").citations] == [
        (None, "| zinc | 4.85 crowns |")
    ]
    assert wiki.query("What is the tin tariff?").citations[0].raw


def test_hand_written_text_is_cited_and_labelled(valley):
    edit(valley.path / "entities/tarn-bridge.md", "# Tarn Bridge\n", "# Tarn Bridge\n\nSwallows nest under it.\n")
    answer = valley.query("Where do swallows nest?")
    assert answer.answer == "Swallows nest under it. (hand-written) [[tarn-bridge]] [1]"
    assert answer.citations[0].raw is None


@pytest.mark.parametrize(
    ("text", "known", "unknown"),
    [
        ("North Harbour has 60 berths for boats.", "How many berths has {} Harbour for boats?", ("North", "South")),
        ("Pier 14 opened to cargo ships in 1902.", "When did Pier {} open to cargo ships?", ("14", "15")),
        ("北港灯塔建于1931年。", "{}灯塔建于哪一年？", ("北港", "南港")),
        ("Fenwick Lock is 60 m long.", "How {} is Fenwick Lock?", ("long", "deep")),
        ("Tarn Bridge is closed. The ferry fare is 3 crowns.", "What did {} cost?", ("the ferry", "Tarn Bridge")),
    ],
)
def test_a_question_that_differs_in_one_word_is_not_given_the_same_answer(kept, text, known, unknown):
    wiki = kept({"raw/notes.md": f"# Notes\n\n{text}"})
    assert [wiki.query(known.format(word)).answered for word in unknown] == [True, False]


def test_a_sentence_that_a_page_joins_to_another_is_given_once_and_found_by_its_own_words(written, model, note):
    first, second = "Signal Tower was automated in 1988.", "Since then the council has maintained it."
    joined = "Signal Tower, automated in 1988, has been maintained by the council since then."
    model.write = lambda page: f"{joined} {{1,2}}"
    written.ingest(note("tower", f"# Signal Tower\n\n{first} {second}"))
    wiki = Wiki(written.path)
    assert joined in wiki.read("signal-tower").text
    assert wiki.query("When was Signal Tower automated?").answer.count("1988") == 1
    assert wiki.search("council", scope="raw")[0].snippet == second


def test_a_request_in_chinese_is_answered_with_the_lead(wiki, note):
    wiki.ingest(note("塔", "# 北港灯塔\n\n北港灯塔是一座花岗岩灯塔。北港灯塔建于1931年。"))
    assert wiki.query("请介绍一下北港灯塔").answer.startswith("北港灯塔是一座花岗岩灯塔。")


def test_a_pronoun_comes_with_the_sentence_that_it_points_to(kept):
    wiki = kept({"raw/notes.md": "# Notes\n\nRain fell. Tarn Bridge is made of stone. It opened in 1902."})
    assert wiki.query(OPENED).citations[0].quote.endswith("Tarn Bridge is made of stone. It opened in 1902.")


def test_a_query_does_not_stand_in_the_way_of_a_pull_whose_news_is_then_found(wiki, note, tmp_path):
    wiki.init(git=True)
    wiki.ingest(note("weir", "# Upper Weir\n\nThe Upper Weir is a dam."))
    git(tmp_path, "clone", wiki.path, "clone")
    clone = Wiki(tmp_path / "clone")
    assert not clone.query(OPENED).answered
    wiki.ingest(note("bridge", "# Tarn Bridge\n\nTarn Bridge opened in 1902."))
    git(clone.path, "pull", "--no-rebase", "--no-edit")
    assert clone.query(OPENED).citations[0].page == "entities/tarn-bridge.md"
    assert git(clone.path, "status", "--short") == ""


def test_a_passage_that_speaks_of_two_namesakes_does_not_answer_for_the_wrong_one(kept):
    text = "The Upper Weir is concrete. It stands above the Lower Weir. Ilse Varga built the Upper Weir in 1964."
    wiki = kept({"raw/notes.md": f"# Notes\n\n{text}"})
    assert [wiki.query(f"Who built the {name} Weir?").answered for name in ("Upper", "Lower")] == [True, False]


def test_asking_who_gives_the_name_behind_a_pronoun(kept):
    wiki = kept({"raw/notes.md": "# Notes\n\nIlse Varga came in 1890. She was the first keeper of the lock."})
    assert wiki.query("Who was the first keeper?").answer.startswith("Ilse Varga came in 1890.")


def test_small_words_alone_bear_on_nothing_unless_they_are_a_title(kept):
    wiki = kept({"raw/a.md": "# Notes\n\nIt is wet, and what it is for is unknown.", "a/b.md": "# The Who\n\nA band."})
    assert not wiki.query("What is it?").answered
    assert wiki.context("is it?").items == []
    assert wiki.query("The Who").answer.startswith("A band.")


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("What is Fenwick Lock?", "Fenwick Lock is a tidal lock"),
        ("What is a slow sand filter?", "is a bed of fine sand"),
    ],
)
def test_a_question_that_only_names_a_page_gets_its_opening(tmp_path, question, opening):
    wiki = Wiki(shutil.copytree(EXAMPLE, tmp_path / "example"))
    assert opening in wiki.query(question).answer.partition("\n\n[")[0][:200]
