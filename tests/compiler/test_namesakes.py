"""Names that look alike get one page only when they are one thing."""

import pytest
from support.model import subject
from support.tools import files, lint_errors, pages

from wikic.markdown import frontmatter


def titles(wiki):
    return {frontmatter.parse(text).text("title") for text in pages(wiki.path).values()}


def articles(note, *texts):
    return [note(f"n{n}", "# " + text.replace(": ", "\n\n", 1)) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Williams: Williams won the regatta.", "William: William built the mill.", {"Williams", "William"}),
        ("Rails: Rails is a web framework.", "Rail: A rail is a steel bar.", {"Rails", "Rail"}),
        ("SAP: SAP is a software company.", "Sap: Sap is a fluid in plants.", {"SAP (company)", "Sap (fluid)"}),
        ("The Times: The Times is a daily newspaper.", "Time: Time is a weekly magazine.", {"The Times", "Time"}),
        (
            "Jon Berg: Jon Berg is a Norwegian footballer.",
            "Jon Berg: Jon Berg was a Norwegian chemist.",
            {"Jon Berg (footballer)", "Jon Berg (chemist)"},
        ),
        (
            "Jon Berg: Jon Berg (1801–1870) was a painter.",
            "Jon Berg: Jon Berg (born 3 May 1960) is a painter.",
            {"Jon Berg (painter, 1801)", "Jon Berg (painter, 1960)"},
        ),
        ("王伟: 王伟是一名足球运动员。", "王伟: 王伟是一位化学家。", {"王伟 (运动员)", "王伟 (化学家)"}),
    ],
)
def test_different_things_get_a_page_each_and_keep_it(wiki, note, first, second, expected):
    wiki.ingest(*articles(note, first, second))
    assert titles(wiki) == expected
    assert all(len(frontmatter.parse(text).items("sources")) == 1 for text in pages(wiki.path).values())
    before = files(wiki.path)
    wiki.compile()
    assert files(wiki.path) == before
    assert not lint_errors(wiki)


@pytest.mark.parametrize(
    "texts",
    [
        ("Huguenots: Huguenots were French Protestants.", "Huguenot: The word Huguenot is of unclear origin."),
        ("Transformers: Transformers use attention.", "Transformer: A transformer is a neural network."),
        ("LLMs: LLMs predict text.", "LLM: LLM is short for a kind of model."),
        ("NATO: NATO is an alliance.", "Nato: Nato is a military alliance."),
        ("Jon Berg: Jon Berg is a painter.", "Jon Berg: Jon Berg is a poet."),
        ("Jon Berg: Jon Berg (born 1960) is a painter.", "Jon Berg: Jon Berg (born 1961) is a politician."),
    ],
)
def test_forms_of_one_name_share_a_page(wiki, note, texts):
    wiki.ingest(*articles(note, *texts))
    [page] = pages(wiki.path).values()
    assert len(frontmatter.parse(page).items("sources")) == 2


def test_a_mention_links_to_the_page_that_is_spelled_like_it(wiki, note):
    texts = ("Rails: Rails is a framework.", "Rail: Rail is a metal bar.", "Tide App: Tide App is written in Rails.")
    wiki.ingest(*articles(note, *texts))
    assert "[[rails|Rails]]" in pages(wiki.path)["entities/tide-app.md"]


def test_a_person_can_join_what_was_kept_apart(wiki, note):
    wiki.ingest(*articles(note, "Williams: Williams won the regatta.", "William: William built the mill."))
    wiki.merge("william", "williams")
    wiki.ingest(note("later", "# William\n\nWilliam sold the mill."))
    assert titles(wiki) == {"Williams"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Time: Time is the order in which events follow.", {"Time"}),
        ("时间: 时间是一种物理量。", {"时间"}),
        ("Installation: Installation is a short process.", set()),
    ],
)
def test_a_generic_word_gets_a_page_only_where_it_is_defined_as_a_thing(wiki, note, text, expected):
    wiki.ingest(*articles(note, text))
    assert titles(wiki) == expected


def test_a_model_may_name_such_a_subject_too(written, model, note):
    text = "The Times is a daily newspaper."
    model.read = lambda asked: {"subjects": [subject("The Times")]}
    written.ingest(*articles(note, f"The Times: {text}"))
    assert titles(written) == {"The Times"}
