"""Scoring a passage by its own words: BM25 over weighted fields, with phrases and the name of its file."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from wikic.language.tokens import name_key, sequence
from wikic.language.words import STOPWORDS, is_cjk, words
from wikic.search.index import File, Filter, Passage, any_of
from wikic.search.library import Library
from wikic.search.question import Question, rarity

SATURATION = 1.0  # BM25's k1.
LENGTH = 0.5  # BM25's b.
TITLE = 2.5  # The occurrences that a term in the title or an alias counts for.
ABOUT = 1.5  # The same for the summary, a tag or a heading.
PHRASE = 0.25  # Added to two terms that stand together as in the question.
NAMED = 1.4  # For a file that the question names, in units of the rarest word.

# How certain it is that some words name a file.
LONG_NAME = 0.7  # At least, for a name of several words, however common.
LOWER_CASE = 0.3  # One word in lower case.
PARTIAL = 0.5  # Several in lower case, or part of a longer name.
VARIANT = 0.7  # An alias or a shortened title, where another file has just that title.

_PRIORS = {"page": 1.0, "memory": 1.0, "raw": 0.9, "answer": 0.6, "derived": 0.6}
_BASE_LAYER = 0.85
_RETIRED = 0.7


@dataclass(eq=False)
class Ranked:
    """`terms` is what each word of the question adds to `own`, the score without the graph.

    `named` is the certainty that the question names its file. `reached` holds the files that it leads to.
    `nearness` is that in meaning, from 0 to 1, and `similarity` what it adds to `own`.
    `via` is the passage that lifted it, and `note` says how.
    """

    passage: Passage
    terms: dict[str, float]
    own: float
    score: float
    named: float = 0.0
    similarity: float = 0.0
    nearness: float = 0.0
    reached: set[File] = field(default_factory=set)
    via: "Ranked | None" = None
    note: str = ""

    @property
    def file(self) -> File:
        return self.passage.file


@dataclass(frozen=True)
class Mention:
    """A file's name in a text, from the word `at` on. `certainty` is 1 for a rare name that is written as one."""

    file: File
    name: str
    at: int
    certainty: float


def prior(file: File) -> float:
    """The factor on a file's score that puts a page before its source, and the user's wiki before a base."""
    return _PRIORS[file.kind] * (_BASE_LAYER if file.index.layer else 1) * (_RETIRED if file.retired else 1)


def best_of_each(ranked: Iterable[Ranked]) -> list[Ranked]:
    """The first passage of each file."""
    first: dict[File, Ranked] = {}
    for one in ranked:
        first.setdefault(one.file, one)
    return list(first.values())


def _as_name(text: str, written: list[str], start: int, end: int) -> float:
    """How much some words look like a whole name: not in lower case, and not part of a longer one."""
    if is_cjk(written[start]):
        return min(1.0, (end - start) / 5)
    if all(word.islower() for word in written[start:end]):
        return LOWER_CASE if end - start == 1 else PARTIAL
    pairs = (written[max(0, start - 1) : start + 1], written[end - 1 : end + 1])
    for pair, other in zip(pairs, (0, -1), strict=True):
        beside = pair[other]
        if len(pair) == 2 and beside[0].isupper() and beside.lower() not in STOPWORDS and " ".join(pair) in text:
            return PARTIAL
    return 1.0


class Scorer:
    """Scores passages for one question, and keeps them in `found`."""

    def __init__(self, library: Library, question: Question, only: Filter) -> None:
        self.library, self.question, self.only = library, question, only
        self.found: dict[Passage, Ranked] = {}
        self.rarest = rarity(1, library.size)
        self.named: dict[File, Mention] = {}
        for mention in sorted(self.mentions(question.text), key=lambda mention: mention.certainty):
            self.named[mention.file] = mention

    def rareness(self, phrase: str) -> float:
        """Inverse document frequency, scaled from 0 for a phrase in every passage to 1 for a phrase in one."""
        return min(1.0, rarity(self.library.count(phrase), self.library.size) / self.rarest)

    def mentions(self, text: str) -> list[Mention]:
        """The files that a text names. A name inside a longer one does not count, nor do small words alone."""
        written = [part for word in words(text) for part in (word if is_cjk(word) else [word])]
        key = name_key(text)
        files: dict[str, list[File]] = {}
        for name, file in (pair for index in self.library.indexes for pair in index.named(key, self.only)):
            files.setdefault(name, []).append(file)
        found, free = [], list(key)
        for name in sorted(files, key=lambda name: (-len(name), name)):
            parts, certainty, first = name.split(), 0.0, 0
            for at in [at for at, word in enumerate(free) if word == parts[0] and free[at : at + len(parts)] == parts]:
                free[at : at + len(parts)] = [""] * len(parts)
                first = first if certainty else at
                certainty = max(certainty, _as_name(text, written, at, at + len(parts)))
            if certainty and (parts == key or not STOPWORDS.issuperset(parts)):
                phrase = sequence(name)
                certainty *= max(self.rareness(" ".join(phrase)), LONG_NAME if len(phrase) > 1 else 0)
                exact = [file for file in files[name] if name_key(file.title) == parts]
                shares = ((file, VARIANT if exact and file not in exact else 1) for file in files[name])
                found += [Mention(file, name, first, certainty * share) for file, share in shares]
        return found

    def take(self, passage: Passage) -> Ranked:
        if passage not in self.found:
            title, about, body = passage.counts
            length = 1 - LENGTH + LENGTH * passage.length / self.library.mean_length
            terms = {}
            for term, weight in self.question.weights.items():
                in_fields = (TITLE if term in title else 0) + (ABOUT if term in about else 0)
                if count := in_fields + body.get(term, 0) / length:
                    terms[term] = weight * count * (SATURATION + 1) / (count + SATURATION)
            for one, other in self.question.neighbours:
                if one in terms and other in terms and f" {one} {other} " in passage.padded:
                    for term in (one, other):
                        terms[term] += PHRASE * self.question.weights[term] / 2
            mention = self.named.get(passage.file)
            named = mention.certainty if mention else 0.0
            own = (sum(terms.values()) + NAMED * self.rarest * named) * prior(passage.file)
            self.found[passage] = Ranked(passage, terms, own, own, named)
        return self.found[passage]

    def within(self, file: File) -> list[Ranked]:
        """The passages of one file that fit best."""
        return [self.take(passage) for passage in file.index.matching_in(file, any_of(self.question.known), 4)]

    def best(self) -> list[Ranked]:
        return sorted(
            (r for r in self.found.values() if r.score > 0), key=lambda r: (-r.score, -r.own, r.file.path, r.passage.id)
        )
