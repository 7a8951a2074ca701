"""Judging how much of a question some terms cover, which tells an answer from the best of a bad lot."""

from dataclasses import dataclass

from wikic.markdown.words import CHINESE_STOP_CHARACTERS, is_cjk, tagged, words
from wikic.search.library import Library
from wikic.search.question import CHARACTER, Question, rarity, without_asking
from wikic.search.tokens import pairs, proper_names

SYNONYM = 0.7
SCATTERED = 0.4
VERB = 0.6
MASS = 0.1
MOST_MASS = 3

_SMALL_WORDS = "ucprdfy"
_NAMES = ("nr", "ns", "nt", "nz")


@dataclass(frozen=True)
class _Word:
    """A word of the question. It is there if its `terms` are, and partly if its characters or a synonym is."""

    terms: frozenset[str]
    weight: float
    characters: frozenset[str] = frozenset()
    synonyms: frozenset[str] = frozenset()
    is_topic: bool = True

    def share(self, found: set[str]) -> float:
        scattered = SCATTERED * len(self.characters & found) / max(1, len(self.characters))
        return max(len(self.terms & found) / len(self.terms), scattered, SYNONYM * bool(self.synonyms & found))


def _chinese(library: Library, text: str) -> list[_Word]:
    """Pairs of characters find things, but a pair across two words is missing from any answer. So words are judged."""
    found = []
    for run in filter(is_cjk, words(without_asking(text))):
        for word, tag in tagged(run):
            if tag[:1] not in _SMALL_WORDS and not CHINESE_STOP_CHARACTERS.issuperset(word):
                weight = rarity(min(map(library.count, pairs(word))), library.size)
                weight *= (CHARACTER if len(word) == 1 else 1) * (VERB if tag.startswith("v") else 1)
                is_topic = len(word) > 1 and not tag.startswith(_NAMES)
                found.append(_Word(frozenset(pairs(word)), weight, frozenset(word), is_topic=is_topic))
    return found


class Relevance:
    def __init__(self, library: Library, question: Question) -> None:
        self._names = [set(name.split()) for name in proper_names(question.text)]
        named = question.framing.union(*self._names)
        self._rarest = rarity(1, library.size)
        self._words = _chinese(library, question.text) + [
            _Word(frozenset([term]), weight, synonyms=question.synonyms_of(term), is_topic=term not in named)
            for term, weight in question.weights.items()
            if not is_cjk(term) and term not in question.synonyms
        ]

    def coverage(self, found: set[str]) -> float:
        """The share of the question, by rarity, that some terms make up."""
        return sum(w.weight * w.share(found) for w in self._words) / (sum(w.weight for w in self._words) or 1)

    def confidence(self, near: set[str], in_passage: set[str]) -> float:
        """Coverage, and a little for each rare word: three of six say more than one of two."""
        mass = sum(word.weight for word in self._words if word.terms <= in_passage) / self._rarest
        return self.coverage(near) + MASS * min(mass, MOST_MASS)

    def only_names(self, found: set[str], title: set[str]) -> bool:
        """Whether some terms are just the thing asked about, and nothing of what is asked of it.

        Two of its names in one place are more than that.
        """
        topics = [word for word in self._words if word.is_topic and not word.terms <= title]
        together = sum(name <= found for name in self._names) > 1
        return bool(topics) and not together and not any(word.share(found) for word in topics)

    def count(self, found: set[str]) -> int:
        """How many of the question's words some terms make up."""
        return sum(word.terms <= found for word in self._words)
