"""Judging how much of a question some terms cover, which tells an answer from the best of a bad lot."""

from dataclasses import dataclass

from wikic.language import vocabulary
from wikic.language.tokens import CHINESE_NAMES, pairs, proper_names, search_words, term
from wikic.language.words import STOPWORDS, is_cjk
from wikic.search.library import Library
from wikic.search.question import CHARACTER, FRAME, Question, chinese_words, rarity, without_asking

SYNONYM = 0.7  # What a word counts for if only a synonym is there.
SCATTERED = 0.4  # The same if only its Chinese characters are.
VERB = 0.6  # The weight of a Chinese verb, which an answer often puts otherwise.
MASS = 0.1  # Added for each rare word found, up to MOST_MASS of them.
MOST_MASS = 3
STRANGER = 0.15  # Taken off for a missing name that is at least RARE, and twice that from an answer.
RARE = 0.5
SELDOM = 0.03  # The share of the passages up to which a name is seldom mentioned.
OFTEN = 0.3  # The share from which a word is a subject of the whole wiki, if those are at least MANY.
MANY = 10

_SMALL = frozenset(map(term, STOPWORDS))


@dataclass(frozen=True)
class _Word:
    """A word of the question. It is there if its `terms` are, and partly if its characters or a synonym is."""

    written: str
    terms: frozenset[str]
    weight: float
    characters: frozenset[str] = frozenset()
    synonyms: frozenset[str] = frozenset()
    is_name: bool = False
    is_topic: bool = True

    def share(self, found: set[str]) -> float:
        scattered = SCATTERED * len(self.characters & found) / max(1, len(self.characters))
        return max(len(self.terms & found) / len(self.terms), scattered, SYNONYM * bool(self.synonyms & found))


def _chinese(library: Library, question: Question) -> list[_Word]:
    """Pairs of characters find things, but a pair across two words is missing from any answer. So words are judged."""
    found = []
    for run in filter(is_cjk, search_words(without_asking(question.text))):
        for word, tag, share in chinese_words(run):
            if share > FRAME:
                weight = share * rarity(min(map(library.count, pairs(word))), library.size)
                weight *= (CHARACTER if len(word) == 1 else 1) * (VERB if tag.startswith("v") else 1)
                is_name = len(word) > 1 and share == 1 and tag.startswith(CHINESE_NAMES)
                is_topic = len(word) > 1 and not is_name and share == 1
                synonyms = frozenset[str]().union(*map(question.synonyms_of, pairs(word)))
                found.append(_Word(word, frozenset(pairs(word)), weight, frozenset(word), synonyms, is_name, is_topic))
    return found


class Relevance:
    def __init__(self, library: Library, question: Question) -> None:
        self._names = [set(name.split()) for name in proper_names(question.text)]
        named = set[str]().union(*self._names)
        self._measures = question.framing.intersection(map(term, vocabulary.words("MEASURES")))
        self._rarest = rarity(1, library.size)
        self._words = _chinese(library, question) + [
            _Word(
                question.written[one],
                frozenset([one]),
                weight,
                synonyms=question.synonyms_of(one),
                is_name=one in named,
                is_topic=one not in named and one not in question.framing | question.everyday,
            )
            for one, weight in question.weights.items()
            if not is_cjk(one) and one not in question.synonyms
        ]
        self._counts = {word: min(map(library.count, word.terms)) for word in self._words}
        self._library, self._often = library, max(MANY, OFTEN * library.size)

    @property
    def chance(self) -> set[str]:
        """The single characters of its Chinese words, which any long passage has somewhere."""
        return {one for word in self._words for one in word.characters} - {t for w in self._words for t in w.terms}

    @property
    def has_rare_name(self) -> bool:
        counts = [count for word, count in self._counts.items() if word.is_name]
        return 0 < min(counts, default=0) <= SELDOM * self._library.size

    def unknown_topics(self) -> list[str]:
        """The telling words of the question that the wiki has in no form, not even as a synonym."""
        topics = (word for word in self._words if word.is_topic and not word.synonyms)
        return [word.written for word in topics if not any(map(self._library.count, word.terms))]

    def is_on_subject(self, titles: set[str]) -> bool:
        """Whether the question has a name from some titles, or a word that much of the wiki has."""
        telling = (word for word in self._words if word.is_name or word.is_topic)
        return any(self._counts[word] >= self._often or (word.is_name and word.terms <= titles) for word in telling)

    def is_narrow(self, titles: set[str]) -> bool:
        """Whether much of the wiki has one word of some titles, so that its subject goes without saying."""
        named = (one for one in titles if len(one) > 1 and one not in _SMALL)
        return any(self._library.count(one) >= self._often for one in named)

    def coverage(self, found: set[str]) -> float:
        """The share of the question, by rarity, that some terms make up."""
        return sum(w.weight * w.share(found) for w in self._words) / (sum(w.weight for w in self._words) or 1)

    def confidence(self, near: set[str], in_passage: set[str], in_file: set[str], for_answer: bool) -> float:
        """Coverage, and a little for each rare word: three of six say more than one of two.

        It is less if the whole file lacks a rare name that the question has.
        """
        mass = sum(word.weight for word in self._words if word.terms <= in_passage) / self._rarest
        names = (word for word in self._words if word.is_name and word.weight > RARE * self._rarest)
        stranger = any(name.share(in_file) < SCATTERED for name in names)
        return self.coverage(near) + MASS * min(mass, MOST_MASS) - STRANGER * stranger * (2 if for_answer else 1)

    def _topics(self, title: set[str]) -> list[_Word]:
        """What is asked about the subject. In "How deep is Fenwick Lock?" the frame is all there is."""
        beyond = [word for word in self._words if not word.terms <= title]
        return [word for word in beyond if word.is_topic] or [word for word in beyond if word.terms <= self._measures]

    def only_names(self, found: set[str], title: set[str]) -> bool:
        """Whether some terms are just the thing asked about, and nothing of what is asked of it.

        Two of its names in one place are more than that.
        """
        topics = self._topics(title)
        together = sum(name <= found for name in self._names) > 1
        return bool(topics) and not together and not any(word.share(found) for word in topics)

    def has_steps(self, title: set[str]) -> bool:
        """Whether the question could need two places: it has two names, or asks two things beyond the `title`."""
        return len(self._names) > 1 or len(self._topics(title)) > 1

    def count(self, found: set[str]) -> float:
        """How many of the question's words some terms make up, with fractions for those partly there."""
        return sum(word.share(found) for word in self._words)
