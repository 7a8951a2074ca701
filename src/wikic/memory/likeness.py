"""What a text has in common with each of some facts: the same words, and words on the same subject."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from wikic.language.glossary import Word, telling_words
from wikic.memory.entries import Fact

RELATED = 0.8  # What a word counts for if the fact has only another on its subject.
FRAGMENT = 0.45  # The same for two Chinese characters that are no known word, and for a number.
LONG = 25  # The number of words beyond which a fact shares some with anything.


def words_of(fact: Fact) -> tuple[Word, ...]:
    return telling_words(f"{fact.labels}\n{fact.text}")


def dilution(fact: Fact) -> float:
    """What to divide the weight of a fact's words by, so that a long one does not match everything."""
    return math.sqrt(max(1.0, len(words_of(fact)) / LONG))


def keys(words: Iterable[Word]) -> set[str | int]:
    """The terms and the subjects of some words."""
    found: set[str | int] = set()
    for word in words:
        found.add(word.term)
        found |= word.subjects
    return found


def occurs(word: Word, among: set[str | int]) -> bool:
    """Whether a word, or another on its subject, is among some `keys`."""
    return word.term in among or not among.isdisjoint(word.subjects)


class Likeness:
    """Weighs words by how rare they are among some facts."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self._counts = Counter(key for fact in facts for key in keys(words_of(fact)))
        self._size = len(facts) + 20  # A few facts say little of rarity, so they are taken as part of more.

    def _rarity(self, key: str | int) -> float:
        """1 for what only one fact has, and less the more have it."""
        return math.log(1 + self._size / max(1, self._counts[key])) / math.log(1 + self._size)

    def knows(self, word: Word) -> bool:
        return bool(word.subjects) or word.term in self._counts

    def weight(self, word: Word) -> float:
        return self._rarity(word.term) * (FRAGMENT if word.fragment or word.term.isdigit() else 1)

    def shared(self, words: Iterable[Word], others: Iterable[Word]) -> dict[Word, float]:
        """The weight of each word that `others` have, or have another word for. A subject counts once."""
        present = keys(others)
        found = {word: self.weight(word) for word in words if word.term in present}
        present -= keys(found)
        for word in words:
            if word not in found and (subjects := present & word.subjects):
                found[word] = RELATED * max(map(self._rarity, subjects))
                present -= subjects
        return found

    def similarity(self, words: Sequence[Word], others: Sequence[Word]) -> float:
        """The share of two texts that they have in common, from 0 to 1."""
        sizes = sum(map(self.weight, words)) * sum(map(self.weight, others))
        return sum(self.shared(words, others).values()) / math.sqrt(sizes) if sizes else 0.0
