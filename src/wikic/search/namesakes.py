"""Telling South Harbour from North Harbour, and Pier 15 from Pier 14, whose words are mostly the same."""

import re
from itertools import pairwise

from wikic.markdown.words import STOPWORDS, is_cjk, tagged, words
from wikic.search.index import Passage
from wikic.search.question import Question
from wikic.search.tokens import CHINESE_NAMES, proper_names, sequence, term

_NUMBERED = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z]*)[ -]?(\d+(?:\.\d+)*)|(\d+) ?([号號])")
_HONORIFICS = frozenset(
    map(term, "mr mrs ms miss dr doctor prof professor sir lord lady king queen emperor president saint st".split())
)

Name = tuple[str, ...]


def numbered_names(text: str) -> set[Name]:
    found = (tuple(filter(None, parts)) for parts in _NUMBERED.findall(text))
    return {(term(first), second) for first, second in found if first.lower() not in STOPWORDS}


def _chinese_names(text: str) -> set[Name]:
    """A name and the noun after it, as in 北港灯塔."""
    pairs = (pair for run in filter(is_cjk, words(text)) for pair in pairwise(tagged(run)))
    return {
        (name, noun) for (name, first), (noun, second) in pairs if first.startswith(CHINESE_NAMES) and second == "n"
    }


def _names(text: str, chinese: bool) -> set[Name]:
    found = {tuple(name.split()) for name in proper_names(text) if " " in name} | numbered_names(text)
    return found | _chinese_names(text) if chinese else found


def is_about_namesake(question: Question, passage: Passage) -> bool:
    """Whether a passage lacks one part of a name in the question, and has that name with another part instead."""

    def lacks(part: str) -> bool:
        asked = [one for one in sequence(part) if one in question.weights] if is_cjk(part) else [part]
        return part not in _HONORIFICS and any(
            one in question.weights and f" {one} " not in passage.padded for one in asked
        )

    chinese = not question.text.isascii()
    gaps = [(name, at) for name in _names(question.text, chinese) for at, part in enumerate(name) if lacks(part)]
    others = _names(f"{passage.file.title}. {passage.section}. {passage.text}", chinese) if gaps else ()
    return any(
        len(other) == len(name) and other[:at] + other[at + 1 :] == name[:at] + name[at + 1 :]
        for name, at in gaps
        for other in others
    )
