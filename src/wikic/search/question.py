"""What somebody typed, as weighted terms."""

import math
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from wikic.language.words import CHINESE_STOP_CHARACTERS, STOPWORDS, is_cjk, words
from wikic.search.library import Library
from wikic.search.tokens import joined, pairs, parts, sequence, term

LONGEST = 4000
MOST_TERMS = 64

# The share of its rarity that a term weighs, if it is not a plain word of the question.
FRAME = 0.25
CHARACTER = 0.5
GUESS = 0.8
SYNONYM = 0.4

MEASURES = "long|old|tall|high|big|large|far|wide|deep|heavy|fast"

_CHINESE_ASKING = re.compile(
    r"请问|告诉我|为什么|為什麼|什么时候|什麼時候|什么样|什么|什麼|怎么样|怎么|怎麼|怎样|如何|多少|多久"
    r"|哪一?[个個些里裡儿种位年]?|何时|是否|[谁誰吗嗎呢几幾]"
)
_ASKS = re.compile(rf"(?i)[?？]|\b(?:who|whose|what|which|when|where|why|how)\b|{_CHINESE_ASKING.pattern}")
_REQUEST = re.compile(
    r"(?i)\b(?:please|tell me|you know)\b|^\W*(?:explain|describe|summari[sz]e)\b|请?(?:介绍|解释|总结|说)一下"
)
# Words that shape a question. The sentence that answers it seldom has them.
_FRAMING = re.compile(
    rf"(?i)\bhow ({MEASURES})\b|\b(?:what|which) (year|date|day|time)\b"
    r"|\b(kind|type|sort|name|example)s? (?:of|for)\b|\b(called|named|happened|located)\b"
)

# What is asked with one of these words is often stated with another.
_SYNONYMS = [
    frozenset(map(term, group.split()))
    for group in """cost price fare fee tariff|tall high height|long length|wide width|deep depth|heavy weigh weight
    |far distance|fast speed|old age|build construct erect|begin start|spouse wife husband married|buy purchase
    |big large size area|inhabitants population|prefer favourite favorite""".split("|")
]


@dataclass
class Question:
    """`weights` has each term's rarity, less for a term that only frames the question or is a guess at a typo.

    `written` is each term as it was typed, `unknown` holds those that no file has, and `guessed` the corrections.
    `synonyms` are the terms that were added, each with the one that it stands for.
    `neighbours` are the pairs of terms that stood side by side.
    """

    text: str
    weights: dict[str, float] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)
    guessed: set[str] = field(default_factory=set)
    framing: set[str] = field(default_factory=set)
    synonyms: dict[str, str] = field(default_factory=dict)
    neighbours: list[tuple[str, str]] = field(default_factory=list)

    @property
    def asks(self) -> bool:
        """Whether it is a question or a long phrase, and not a word or two to look up."""
        return _ASKS.search(self.text) is not None or len(self.text.split()) > 4

    @property
    def is_slight(self) -> bool:
        """Whether it has only small words, as "what is it?" does. They bear on nothing, unless they are a title."""
        return not any(_candidates(self.text))

    def synonyms_of(self, one: str) -> frozenset[str]:
        return frozenset(other for other, meant in self.synonyms.items() if meant == one)

    @property
    def known(self) -> list[str]:
        return [found for found in self.weights if found not in self.unknown]


def rarity(count: int, total: int) -> float:
    """Inverse document frequency. A small wiki is taken as part of a larger one, since it says little of rarity."""
    return math.log(1 + (total + 20 - count) / (count + 0.5))


def without_asking(text: str) -> str:
    return _CHINESE_ASKING.sub(" ", _REQUEST.sub(" ", text))


def _chinese(run: str) -> Iterator[tuple[str, str, float]]:
    for pair in pairs(run) if len(run) > 1 else ():
        yield pair, pair, FRAME if CHINESE_STOP_CHARACTERS.intersection(pair) else 1.0
    yield from ((one, one, CHARACTER) for one in run if one not in CHINESE_STOP_CHARACTERS)


def _candidates(text: str) -> Iterator[tuple[str, str, float]]:
    """Each term, the word that it came from, and how much it counts."""
    framing = {word for match in _FRAMING.finditer(text) for word in match.groups() if word}
    for at, word in enumerate(words(without_asking(text))):
        if is_cjk(word):
            yield from _chinese(word)
        elif word.lower() not in STOPWORDS or (term(word).endswith(".") and not text.isupper()):
            yield term(word), word, FRAME if word in framing else 1.0
        elif at and word == "May":
            yield term(word), word, 1.0


def _edits(word: str) -> Iterator[str]:
    """The words that are one slip of the fingers away."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in string.ascii_lowercase if at else ():
            yield before + letter + after
            yield before + letter + after[1:]


def _guesses(library: Library, word: str) -> list[str]:
    """For a word that no file has: its parts, or else the commonest word that it could be a typo or the start of."""
    if pieces := [piece for piece in parts(word) if library.count(piece)]:
        return pieces if len(pieces) == len(parts(word)) else []
    if not (word.isalpha() and word.isascii() and 4 <= len(word) <= 24):
        return []
    word = word.lower()
    # Nearly every short word is one letter away from another, so in those only two swapped letters count.
    edits = (edit for edit in _edits(word) if edit not in STOPWORDS and (len(word) > 4 or sorted(edit) == sorted(word)))
    near = [
        term(e) for e in sorted(set(edits)) if library.count(term(e)) and (term(e) == e or library.has_word(term(e), e))
    ]
    near = near or (library.starting(word) if len(word) > 4 else [])
    return [max(near, key=library.count)] if near else []


def _add_synonyms(library: Library, question: Question) -> None:
    for one, weight in list(question.weights.items()):
        for other in sorted(other for group in _SYNONYMS if one in group for other in group):
            if other not in question.weights and (count := library.count(other)):
                share = 1 if one in question.framing else SYNONYM
                question.weights[other] = share * min(weight, rarity(count, library.size))
                question.synonyms[other], question.written[other] = one, question.written[one]
                question.guessed.add(other)


def parse(library: Library, text: str) -> Question:
    question = Question(text[:LONGEST])
    text = question.text
    found = list(_candidates(text)) or [(one, one, 1.0) for one in sequence(text)]
    found += [(name, name, 1.0) for name in joined(text) if library.count(name)]
    tries = 5
    for one, word, share in found:
        guesses = _guesses(library, word) if not library.count(one) and (tries := tries - 1) >= 0 else []
        for each in guesses or [one]:
            count = library.count(each)
            weight = share * rarity(count, library.size) * (GUESS if guesses else 1)
            question.weights[each] = max(weight, question.weights.get(each, 0))
            question.written.setdefault(each, word)
            question.unknown.update(() if count else [each])
        question.guessed.update(guesses)
        question.framing.update([one] if share == FRAME and not is_cjk(one) else ())
    kept = sorted(question.weights, key=lambda one: (one in question.unknown, -question.weights[one]))[:MOST_TERMS]
    question.weights = {one: weight for one, weight in question.weights.items() if one in kept}
    ordered = [one for one in sequence(text) if not is_cjk(one)]
    question.neighbours = [(a, b) for a, b in dict.fromkeys(pairwise(ordered)) if a in kept and b in kept]
    if question.asks:
        _add_synonyms(library, question)
    return question
