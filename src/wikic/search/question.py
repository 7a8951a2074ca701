"""What somebody typed, as weighted terms."""

import math
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from wikic.language import vocabulary
from wikic.language.periods import date_terms
from wikic.language.tokens import (
    CHINESE_NAMES,
    LATIN_LANGUAGES,
    joined,
    pairs,
    parts,
    search_words,
    sequence,
    stems_in,
    term,
    tokens,
)
from wikic.language.words import CHINESE_STOP_CHARACTERS, STOPWORDS, is_cjk, tagged
from wikic.search.library import Library

LONGEST = 4000
MOST_TERMS = 64
LATER = 4  # The days after a date on which a source may still tell of it.

# The share of its rarity that a term weighs, if it is not a plain word of the question.
FRAME = 0.25
EVERYDAY = 0.35
ACROSS = 0.4  # A pair of Chinese characters from two words.
CHARACTER = 0.5
INSIDE = 0.5  # Less again for a character that is only part of a word.
GUESS = 0.8
SYNONYM = 0.4

_ASKING = re.compile(vocabulary.pattern("ASKING"))
_ASKS = re.compile(f"[?？]|{vocabulary.pattern('QUESTION_WORD')}|{_ASKING.pattern}", re.I)
_REQUEST = re.compile(vocabulary.pattern("REQUEST"), re.I)
_FRAMING = re.compile(vocabulary.pattern("FRAMING"), re.I)
_ASKS_FOR = vocabulary.pattern_table("ASKS_FOR")
_EVERYDAY = frozenset(word if is_cjk(word) else term(word) for word in vocabulary.words("EVERYDAY_WORDS"))
_SMALL_WORDS = "ucprye"  # The parts of speech of particles, conjunctions, prepositions, pronouns and interjections.
_SMALL_IF_SHORT = "dfmq"  # Of adverbs, words of place, numerals and counters.
_ADVERB = "d"
_SYNONYMS = [frozenset(map(term, group.split("/"))) for group in vocabulary.words("SYNONYMS")]
_SYNONYMS += [frozenset([term(word), str(n)]) for word, n in vocabulary.merged("NUMBER_WORDS").items() if n > 2]
_REAL = frozenset[str]().union(*_SYNONYMS)  # Known words, which are no typos.


@dataclass
class Question:
    """`weights` has each term's rarity, less for a term that only frames the question or is a guess at a typo.

    `written` is each term as it was typed, `unknown` holds those that no file has, and `guessed` the corrections.
    `synonyms` are the terms that were added, each with the one that it stands for.
    `neighbours` are the pairs of terms that stood side by side.
    `languages` are those besides English under whose stems the wiki has some of its words.
    """

    text: str
    weights: dict[str, float] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)
    guessed: set[str] = field(default_factory=set)
    framing: set[str] = field(default_factory=set)
    everyday: set[str] = field(default_factory=set)
    synonyms: dict[str, str] = field(default_factory=dict)
    neighbours: list[tuple[str, str]] = field(default_factory=list)
    languages: set[str] = field(default_factory=set)

    def terms_in(self, text: str) -> set[str]:
        """Those of its terms that a text has."""
        return self.weights.keys() & tokens(text, self.languages)

    @property
    def asks(self) -> bool:
        """Whether it is a question or a long phrase, and not a word or two to look up."""
        return _asks(self.text)

    @cached_property
    def kinds(self) -> set[str]:
        """What it asks for: "date", "amount", "list", "steps", "reason", "comparison" or "definition"."""
        return {kind for kind, pattern in _ASKS_FOR.items() if re.search(pattern, self.text, re.I)}

    @property
    def is_slight(self) -> bool:
        """Whether it has only small words, as "what is it?" does. They bear on nothing, unless they are a title."""
        return not has_subject(self.text)

    def synonyms_of(self, one: str) -> frozenset[str]:
        return frozenset(other for other, meant in self.synonyms.items() if meant == one)

    @cached_property
    def total(self) -> float:
        """The weight of those of its own terms that the wiki has."""
        return sum(self.weights[one] for one in self.known if one not in self.synonyms) or 1.0

    @property
    def known(self) -> list[str]:
        return [found for found in self.weights if found not in self.unknown]


def rarity(count: int, total: int) -> float:
    """Inverse document frequency. A small wiki is taken as part of a larger one, since it says little of rarity."""
    return math.log(1 + (total + 20 - count) / (count + 0.5))


def without_asking(text: str) -> str:
    return _ASKING.sub(" ", _REQUEST.sub(" ", text))


def _share(word: str, tag: str) -> float:
    small = _SMALL_WORDS + _SMALL_IF_SHORT if len(word) == 1 else _SMALL_WORDS
    if tag[:1] in small or CHINESE_STOP_CHARACTERS.issuperset(word):
        return FRAME
    return EVERYDAY if word in _EVERYDAY or tag == _ADVERB else 1.0


def _unglued(word: str, tag: str) -> list[tuple[str, str]]:
    """The segmenter joins spoken Chinese into words that do not exist, such as 我想装. They open with a small word."""
    pieces = tagged(word, guess=False) if len(word) > 1 and not tag.startswith(CHINESE_NAMES) else []
    return pieces if len(pieces) > 1 and _share(*pieces[0]) < 1 else [(word, tag)]


def chinese_words(run: str) -> list[tuple[str, str, float]]:
    """The words of a run of characters, each with its part of speech and how much it counts."""
    return [(word, tag, _share(word, tag)) for guessed in tagged(run) for word, tag in _unglued(*guessed)]


def _chinese(run: str, asks: bool) -> Iterator[tuple[str, str, float]]:
    """Pairs and single characters. Only a question is cut into words, since the dictionary takes time to load."""
    cut = chinese_words(run) if asks else [(run, "", 1.0)]
    shares = [(number, share) for number, (word, _, share) in enumerate(cut) for _ in word]
    for pair, ((first, share), (second, other)) in zip(pairs(run), pairwise(shares), strict=False):
        if first != second:
            share = ACROSS * (share + other) / 2
        yield pair, pair, min(share, FRAME) if CHINESE_STOP_CHARACTERS.intersection(pair) else share
    for word, _, share in cut:
        share *= CHARACTER * (INSIDE if asks and len(word) > 1 else 1)
        yield from ((one, one, share) for one in word if one not in CHINESE_STOP_CHARACTERS)


def _asks(text: str) -> bool:
    return _ASKS.search(text) is not None or len(text.split()) > 4


def _candidates(text: str) -> Iterator[tuple[str, str, float]]:
    """Each term, the word that it came from, and how much it counts."""
    framing, asks = {word for match in _FRAMING.finditer(text) for word in match.groups() if word}, _asks(text)
    for at, word in enumerate(search_words(without_asking(text))):
        if is_cjk(word):
            yield from _chinese(word, asks)
        elif word.lower() not in STOPWORDS or (term(word).endswith(".") and not text.isupper()):
            is_everyday = asks and term(word) in _EVERYDAY and (word.islower() or not at)
            yield term(word), word, FRAME if word in framing else EVERYDAY if is_everyday else 1.0
        elif at and word == "May":
            yield term(word), word, 1.0


def has_subject(text: str) -> bool:
    """Whether a text has any word to search for."""
    return any(_candidates(text))


def telling_words(text: str) -> list[str]:
    """The terms of a question that are neither small nor everyday words."""
    return [one for one, _, share in _candidates(f"{text}?") if share > EVERYDAY]


def _edits(word: str) -> Iterator[str]:
    """The spellings that are one typo away from a word."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in string.ascii_lowercase if at else ():
            yield before + letter + after
            yield before + letter + after[1:]


def _guesses(library: Library, word: str, short: int) -> list[str]:
    """For a word that no file has: its parts, or else the commonest word that it could be a typo or the start of."""
    if pieces := [piece for piece in parts(word) if library.count(piece)]:
        return pieces if len(pieces) == len(parts(word)) else []
    if not (word.isalpha() and word.isascii() and 4 <= len(word) <= 24):
        return []
    word = word.lower()
    # Nearly every `short` word is one letter away from another, so in those only two swapped letters count.
    edits = (e for e in _edits(word) if e not in STOPWORDS and (len(word) > short or sorted(e) == sorted(word)))
    near = [
        term(e) for e in sorted(set(edits)) if library.count(term(e)) and (term(e) == e or library.has_word(term(e), e))
    ]
    near = near or (library.starting(word) if len(word) > short else [])
    return [max(near, key=library.count)] if near else []


def _add_synonyms(library: Library, question: Question) -> None:
    for one, weight in list(question.weights.items()):
        for other in sorted(other for group in _SYNONYMS if one in group for other in group):
            if other not in question.weights and (count := library.count(other)):
                share = 1 if one in question.framing else GUESS if one in question.unknown else SYNONYM
                question.weights[other] = share * min(weight, rarity(count, library.size))
                question.synonyms[other], question.written[other] = one, question.written[one]
                question.guessed.add(other)


def _forms(library: Library, question: Question, one: str, word: str) -> list[str]:
    """The terms under which the wiki has a word, the commonest first: `one`, and its stems in other languages."""
    found = [one] if library.count(one) else []
    for language in LATIN_LANGUAGES:
        for stemmed in filter(library.count, stems_in([language], word)):
            found.append(stemmed)
            question.languages.add(language)
    return sorted(found, key=library.count, reverse=True)


def parse(library: Library, text: str) -> Question:
    question = Question(text[:LONGEST])
    text = question.text
    found = list(_candidates(text)) or [(one, one, 1.0) for one in sequence(text)]
    found += [(name, name, 1.0) for name in joined(text) if library.count(name)]
    month_and_day = list(filter(library.count, date_terms(text, LATER)))[:2]
    found += [(one, one, 1.0) for one in month_and_day]
    tries = 5
    for one, word, share in found:
        one, *other_forms = _forms(library, question, one, word) or [one]
        is_odd = not library.count(one) and share == 1 and one not in _REAL and (tries := tries - 1) >= 0
        guesses = _guesses(library, word, 5 if question.asks else 4) if is_odd else []
        for each in guesses or [one]:
            count = library.count(each)
            weight = share * rarity(count, library.size) * (GUESS if guesses else 1)
            question.weights[each] = max(weight, question.weights.get(each, 0))
            question.written.setdefault(each, word)
            question.unknown.update(() if count else [each])
        for form in other_forms:
            question.weights[form] = SYNONYM * question.weights[one]
            question.synonyms[form], question.written[form] = one, word
        question.guessed.update(guesses)
        question.everyday.update([one] if share == EVERYDAY else ())
        question.framing.update([one] if share == FRAME and not is_cjk(one) else ())
    kept = sorted(question.weights, key=lambda one: (one in question.unknown, -question.weights[one]))[:MOST_TERMS]
    question.weights = {one: weight for one, weight in question.weights.items() if one in kept}
    ordered = [one for one in sequence(text) if not is_cjk(one)]
    question.neighbours = [(a, b) for a, b in dict.fromkeys(pairwise(ordered)) if a in kept and b in kept]
    if question.asks:
        _add_synonyms(library, question)
    return question
