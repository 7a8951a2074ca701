"""Telling South Harbour from North Harbour, and Pier 15 from Pier 14, whose words are mostly the same."""

import re
from functools import lru_cache
from itertools import pairwise

from wikic.language import vocabulary
from wikic.language.scripts import simplified
from wikic.language.tokens import CHINESE_NAMES, proper_names, search_words, sequence, term
from wikic.language.words import STOPWORDS, is_cjk, tagged
from wikic.search.index import Passage
from wikic.search.question import Question
from wikic.search.statements import Statement

_NUMBERED = re.compile(
    rf"(?<![A-Za-z])([A-Z][A-Za-z]*)[ -]?(\d+(?:\.\d+)*)|(\d+) ?({vocabulary.pattern('NUMBER_SIGN')})"
)
_HONORIFICS = frozenset(map(term, vocabulary.words("HONORIFICS")))

Name = tuple[str, ...]


def numbered_names(text: str) -> set[Name]:
    found = (tuple(filter(None, parts)) for parts in _NUMBERED.findall(text))
    return {(term(first), simplified(second)) for first, second in found if first.lower() not in STOPWORDS}


def _chinese_names(text: str) -> set[Name]:
    """A name and the noun after it, such as those for "North Harbour" and "lighthouse"."""
    pairs = (pair for run in filter(is_cjk, search_words(text)) for pair in pairwise(tagged(run)))
    return {
        (name, noun) for (name, first), (noun, second) in pairs if first.startswith(CHINESE_NAMES) and second == "n"
    }


@lru_cache(maxsize=16)  # The question's are asked for again with each statement.
def _names(text: str, chinese: bool) -> set[Name]:
    found = {tuple(name.split()) for name in proper_names(text) if " " in name} | numbered_names(text)
    return found | _chinese_names(text) if chinese else found


def _has_other(question: Question, text: str, terms: str, chinese: bool) -> bool:
    """Whether a text lacks one part of a name in the question, and has that name with another part instead."""

    def lacks(part: str) -> bool:
        asked = sequence(part) if is_cjk(part) else [part]
        return part not in _HONORIFICS and any(one in question.weights and f" {one} " not in terms for one in asked)

    gaps = [(name, at) for name in _names(question.text, chinese) for at, part in enumerate(name) if lacks(part)]
    others = _names(text, chinese) if gaps else ()
    return any(
        len(other) == len(name) and other[:at] + other[at + 1 :] == name[:at] + name[at + 1 :]
        for name, at in gaps
        for other in others
    )


def is_about_namesake(question: Question, passage: Passage) -> bool:
    text = f"{passage.file.title}. {passage.section}. {passage.text}"
    return _has_other(question, text, passage.padded, not question.text.isascii())


def speaks_of_namesake(question: Question, statement: Statement, terms: set[str]) -> bool:
    """The same for one statement and the `terms` in and above it. Chinese names are too uncertain for so little."""
    return not statement.points_back and _has_other(question, statement.text, f" {' '.join(terms)} ", False)
