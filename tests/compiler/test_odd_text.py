"""No text, however odd, makes the sentence splitter or the checks raise or lose a word."""

import random

from wikic.language.gist import equivalent
from wikic.language.names import fold, slug
from wikic.language.sentences import LONGEST_SENTENCE, read_sentences
from wikic.markdown.inline import escape, escape_block, plain
from wikic.stages.compile.document import read_document
from wikic.verify.cited import parse
from wikic.verify.statements import Literals

PIECES = [
    *"()[]<>*_`$|#\\“”《》。，.!-:&%\n \0ßİſ²½٣①😀\ud800一十万点不被月第号",
    *"Ab |a |1|1,|1.|1990 |May |one |hundred |not |may |over |m | was | by |百分之|[[|](|[^|<!--|```|Mr. ".split("|"),
    "9" * 50,
]


def test_random_marks_and_figures_are_read_and_checked():
    chance = random.Random(1)
    for _ in range(600):
        one, other = ("".join(chance.choices(PIECES, k=chance.randint(0, 14))) for _ in range(2))
        assert all(0 <= sentence.start < sentence.end <= len(one) for sentence in read_sentences(one))
        assert "\n" not in plain(one) + escape(one) + fold(one) + slug(one)
        assert isinstance(escape_block(one), str)
        assert Literals([other]).lacks(f"{one} 777")
        assert equivalent(one, one)
        assert all(one[p.start : p.end] == p.quote for p in read_document("raw/a.md", one).passages)
        assert all(element.form for element in parse(f"{one} {{{{1}}}} {other} {{2}}"))


def test_a_long_line_of_brackets_is_cut_into_sentences():
    for piece in ("(a", "[[a", "[a](", "*a ", "《中"):
        found = read_sentences(piece * 3000)
        assert all(len(sentence.text) <= LONGEST_SENTENCE for sentence in found)
        assert sum(sentence.text.count(piece.strip("([]*《 ")) for sentence in found) == 3000


def test_long_numbers_are_compared_to_the_last_digit():
    assert Literals([f"The key is {'7' * 35}2."]).lacks(f"The key is {'7' * 35}1.")
