"""The telling words of a short text, each with the subjects that `locales/glossary.txt` files it under.

A subject brings together words that share no letter: "dependency", "pnpm" and their Chinese counterparts.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from wikic.language import locales, vocabulary
from wikic.language.words import CHINESE_STOP_CHARACTERS, STOPWORDS, is_cjk, stem, words

_LONGEST_CHINESE = 5
_OBJECTS = frozenset(map(stem, ("it", "this", "that", "them")))  # They can split a phrase, as in "check this in".


class Word(NamedTuple):
    """`term` is a stem, a phrase or some Chinese characters. `subjects` are line numbers of the glossary.

    `choices` are the subjects in which it is one of several alternatives, as "pnpm" is among package managers.
    A `fragment` is a pair of Chinese characters that may or may not be a word.
    """

    term: str
    subjects: frozenset[int] = frozenset()
    choices: frozenset[int] = frozenset()
    fragment: bool = False


def _term(written: str) -> str:
    return written if is_cjk(written) else " ".join(map(stem, written.split("-")))


@cache
def _glossary() -> dict[str, Word]:
    found: dict[str, Word] = {}
    for number, line in enumerate(files(locales).joinpath("glossary.txt").read_text("utf-8").splitlines()):
        general, _, alternatives = line.partition("#")[0].partition(">")
        for written in f"{general} {alternatives}".split():
            word = found.get(term := _term(written), Word(term))
            choices = word.choices | {number} if written in alternatives.split() else word.choices
            found[term] = Word(term, word.subjects | {number}, choices)
    return found


@cache
def _vague() -> frozenset[str]:
    return frozenset(map(_term, vocabulary.words("VAGUE_WORDS")))


def _chinese(run: str) -> Iterator[Word]:
    """The known words, longest first, and the pairs of characters in what lies between them."""
    at, previous = 0, ""
    while at < len(run):
        pieces = (run[at : at + length] for length in range(_LONGEST_CHINESE, 0, -1))
        piece = next((one for one in pieces if one in _glossary() or one in _vague()), "")
        if piece in _glossary():
            yield _glossary()[piece]
        character = "" if piece or run[at] in CHINESE_STOP_CHARACTERS else run[at]
        if previous and character:
            yield Word(previous + character, fragment=True)
        at, previous = at + (len(piece) or 1), character


@lru_cache(maxsize=8192)
def telling_words(text: str) -> tuple[Word, ...]:
    """In order and once each, without function words, single letters and words as vague as "use"."""
    found: list[Word] = []
    previous = ""
    for written in words(text):
        term = "" if is_cjk(written) else stem(written)
        if phrase := _glossary().get(f"{previous} {term}"):
            found.append(phrase)
        if not term:
            found += _chinese(written)
        elif term in _glossary() and written.lower() not in STOPWORDS:
            found.append(_glossary()[term])
        elif written.lower() not in STOPWORDS and term not in _vague() and (len(term) > 1 or term.isdigit()):
            found.append(Word(term))
        previous = previous if term in _OBJECTS else term
    return tuple(dict.fromkeys(found))
