"""Sentences, names and the three-way merge."""

import random

import pytest

from wikic.language.names import fold, slug
from wikic.language.sentences import lead_sentence, read_sentences
from wikic.markdown.inline import escape, plain
from wikic.markdown.merge import merge_page


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Who met J. R. Hartley in the U.S. in 1902.", "It cost $3.50.", "See fig. 2 for more."],
        ['He said "Stop."', "Nobody did!", "Why?"],
        ["Run `a. B` first.", "Then $x. Y$ holds."],
        ["The lamp is lit.", "Boats see it."],
        ["灯塔高28.5米。", "他说：“别去。危险！”", "真的吗？"],
    ],
)
def test_sentence_boundaries(sentences):
    text = ("" if not sentences[0].isascii() else " ").join(sentences)
    found = read_sentences(text)
    assert [sentence.text for sentence in found] == sentences == [text[s.start : s.end] for s in found]


def test_wrapped_lines_are_one_sentence_and_keep_their_numbers():
    [first, second] = read_sentences("---\na: b\n---\n# T\r\n\r\nOne long\r\nsentence. 北港\r\n灯塔。\r\n")
    assert (first.text, first.lines, second.text, second.lines) == ("One long sentence.", (6, 7), "北港灯塔。", (7, 8))


def test_text_with_no_punctuation_is_cut_into_pieces_and_none_is_lost():
    text = "word " * 5000
    assert sum(len(sentence.text.split()) for sentence in read_sentences(text)) == 5000


def test_names_fold_by_spelling_and_never_by_digits_or_symbols():
    assert len({fold(name) for name in ("Slow Sand Filter", "slow-sand filters", "the ＳＬＯＷ sand filter")}) == 1
    distinct = [
        "C",
        "C++",
        "C#",
        "Pier 14",
        "Pier 15",
        "HTTP",
        "HTTPS",
        "Python 3.1",
        "Python 3.11",
        "Windows",
        "window",
    ]
    assert len(set(map(fold, distinct))) == len(set(map(slug, distinct))) == len(distinct)


@pytest.mark.parametrize("name", ["CON", "nul", "index", "a:b*c?", "..", "长" * 200, "trailing. "])
def test_file_names_are_valid_everywhere(name):
    made = slug(name)
    assert made not in ("", "con", "nul", "index")
    assert len(made.encode()) <= 80
    assert all(character.isalnum() or character == "-" for character in made)


@pytest.mark.parametrize(
    "text", ["# not a heading", "1. not a list", "a*b*c __x__ [[y]] [^z] <b>", "5 % %% 6 &amp; \\"]
)
def test_escaped_text_reads_back_as_it_was(text):
    assert plain(escape(text)) == text


BASE = "# T\n\nOne.[^a] Two.[^a]\n\n## H\n\nThree.[^b]\n\n[^a]: A\n[^b]: B\n"


@pytest.mark.parametrize(
    ("page", "new", "merged"),
    [
        (
            BASE.replace("Two.", "Mine. Deux."),
            BASE.replace("Three.[^b]", "Three.[^b] Four.[^b]"),
            BASE.replace("Two.", "Mine. Deux.").replace("Three.[^b]", "Three.[^b] Four.[^b]"),
        ),
        (
            BASE.replace("Three.[^b]\n", "Three.[^b]\n\n-   mine\n"),
            "# T\n\nOne.[^a] Two.[^a]\n\n[^a]: A\n",
            "# T\n\nOne.[^a] Two.[^a]\n\n## H\n\n-   mine\n\n[^a]: A\n",
        ),
        (
            BASE.replace("One.[^a] Two.[^a]", "Two.[^a] One.[^a]"),
            BASE.replace("One.", "[[o|One]]."),
            BASE.replace("One.[^a] Two.[^a]", "Two.[^a] [[o|One]].[^a]"),
        ),
    ],
)
def test_merging_keeps_the_persons_side(page, new, merged):
    assert merge_page(BASE, page, new)[0] == merged


def test_whatever_is_typed_anywhere_survives_a_merge():
    chance = random.Random(1)
    pieces = ["\n", "\n\n", " ", "- ", "> ", "## ", "|", "```", "[^q]", ". ", "。", "$$", "<!--", "1. ", "\t", "---"]
    new = BASE.replace("Three.[^b]", "Four.[^c]").replace("[^b]: B", "[^c]: C")
    for _ in range(1500):
        at = chance.randrange(len(BASE))
        typed = "".join(chance.choices(pieces, k=2)) + "MINE" + "".join(chance.choices(pieces, k=2))
        assert "MINE" in merge_page(BASE, BASE[:at] + typed + BASE[at:], new)[0], (at, typed)


@pytest.mark.parametrize(
    ("body", "lead"),
    [
        ("# Weir\n\nIt is low.^[raw/notes/weir.md] It leaks.", "It is low."),
        ("> 来源：河谷日报\n> 日期：2031-03-09\n\n灯塔建于1931年。它很高。", "灯塔建于1931年。"),
        ("\n---\ntitle: Clipped\ntags:\n  - a\n---\nThe weir leaks", "The weir leaks"),
        ("Warning: the weir leaks.\n\nIt is low.", "Warning: the weir leaks."),
        ("**Author:** Ana\n\n```\ncode\n```", "Author: Ana"),
        ("# Empty", ""),
    ],
)
def test_the_lead_sentence_is_prose_without_markers(body, lead):
    assert lead_sentence(body) == lead
