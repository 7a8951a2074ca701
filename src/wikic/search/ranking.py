"""Ranking passages: by their words first, then by how they connect to the best ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wikic.markdown.words import STOPWORDS
from wikic.search.index import File, Filter, Passage, any_of
from wikic.search.library import Library
from wikic.search.question import Question, rarity
from wikic.search.tokens import name_key, proper_names, sequence

POOL = 60
SATURATION = 1.0
LENGTH = 0.5
TITLE = 3.0
ABOUT = 1.5
PHRASE = 0.25
NAMED = 0.8
SEEDS = 4
CARRIED = 0.5
REMAINDER = 0.8
REPEATED = 0.2
MENTION = 1.0
SHARED = 0.5
CITED = 0.2
CEILING = 0.98
DEPTH = 2
MEANING = 0.6
UNRELATED = 0.2

_STANDING = {"page": 1.0, "memory": 1.0, "raw": 0.9, "answer": 0.6}
_BASE_LAYER = 0.85


@dataclass(eq=False)
class Ranked:
    """`terms` is what each word of the question adds to `own`, the score without the graph. `via` lifted it."""

    passage: Passage
    terms: dict[str, float]
    own: float
    score: float
    named: float = 0.0
    similarity: float = 0.0
    cosine: float = 0.0
    via: "Ranked | None" = None
    reached: set[File] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @property
    def file(self) -> File:
        return self.passage.file


def standing(file: File) -> float:
    """Among equals a page comes before its source, and the user's wiki before a base."""
    return _STANDING[file.kind] * (_BASE_LAYER if file.index.layer else 1) * (0.7 if file.retired else 1)


def _longest(named: list[tuple[str, File]], text: str) -> list[tuple[str, File]]:
    """Without the names that occur only inside longer ones, or are only small words."""
    names = sorted({name for name, _ in named}, key=lambda name: (-len(name), name))
    kept, rest = set(), f" {text} "
    for name in names:
        if f" {name} " in rest and (name == text or not STOPWORDS.issuperset(name.split())):
            kept.add(name)
            rest = rest.replace(f" {name} ", " | ")
    return [(name, file) for name, file in named if name in kept]


class Ranking:
    def __init__(self, library: Library, question: Question, only: Filter) -> None:
        self.library, self.question, self.only = library, question, only
        self.found: dict[Passage, Ranked] = {}
        self._any = any_of(question.known)
        self._named = {file: self._worth(name) for name, file in sorted(self._names_in(question.text), key=_length)}

    def _names_in(self, text: str) -> list[tuple[str, File]]:
        key = name_key(text)
        return _longest([pair for index in self.library.indexes for pair in index.named(key, self.only)], " ".join(key))

    def _rarity(self, name: str) -> float:
        phrase = " ".join(sequence(name if name.isascii() else _unspaced(name)))
        return rarity(self.library.count(phrase), self.library.size)

    def _worth(self, name: str) -> float:
        """What it means that the question names a file. A common word in lower case means little."""
        capital = any(
            word[:1].isupper() and name_key(word)[:1] == name.split()[:1] for word in self.question.text.split()
        )
        return NAMED * self._rarity(name) * (1 if capital or " " in name else 0.4)

    def take(self, passage: Passage) -> Ranked:
        """Score a passage by its own words: BM25 over weighted fields, with phrases and its name."""
        if passage not in self.found:
            title, about, body = passage.counts
            length = 1 - LENGTH + LENGTH * passage.length / self.library.mean_length
            terms = {}
            for term, weight in self.question.weights.items():
                if count := TITLE * (term in title) + ABOUT * (term in about) + body.get(term, 0) / length:
                    terms[term] = weight * count * (SATURATION + 1) / (count + SATURATION)
            for one, other in self.question.neighbours:
                if one in terms and other in terms and f" {one} {other} " in passage.padded:
                    for term in (one, other):
                        terms[term] += PHRASE * self.question.weights[term] / 2
            named = self._named.get(passage.file, 0.0)
            own = (sum(terms.values()) + named) * standing(passage.file)
            self.found[passage] = Ranked(passage, terms, own, own, named)
        return self.found[passage]

    def _within(self, file: File) -> list[Passage]:
        return file.index.matching_in(file, self._any, 4)

    def gather(self, wanted: int) -> None:
        for index in self.library.indexes:
            for passage in index.matching(self._any, self.only, POOL + 3 * wanted, per_file=8):
                self.take(passage)
        for file in sorted(self._named, key=lambda file: -self._named[file])[:POOL]:
            for passage in self._within(file):
                self.take(passage)

    def add_meaning(self, model: str) -> None:
        """The nearest passage gains a share of the best score by words, and the others less the further they are."""
        from wikic.search.semantic import nearest

        near = nearest(self.library, model, self.question.text, self.only, POOL)
        top = max((ranked.own for ranked in self.found.values()), default=1.0)
        best = max(near.values(), default=0.0)
        floor = min(near.values()) if len(near) == POOL else min(UNRELATED, best / 2)
        for passage, cosine in near.items():
            if cosine > max(floor, UNRELATED):
                ranked = self.take(passage)
                ranked.cosine, ranked.similarity = cosine, MEANING * top * (cosine - floor) / (best - floor)
                ranked.own = ranked.score = ranked.own + ranked.similarity * standing(passage.file)

    def best(self) -> list[Ranked]:
        return sorted(self.found.values(), key=lambda r: (-r.score, r.file.path, r.passage.id))

    def _linked(self, seed: Ranked) -> Iterator[tuple[File, float, str]]:
        """The files that a passage leads to, how strongly, and why."""
        file, own = seed.file, " ".join(name_key(seed.file.title))
        for name, other in self._names_in(seed.passage.text):
            if f" {name} " not in f" {own} " and other not in self._named:
                yield other, MENTION * self._rarity(name) * (1 if " " in name else 0.6), "is named in"
        for others, why in (
            (file.index.linked(file, self.only), "is linked from"),
            (file.index.linking(file, self.only), "links to"),
            (file.index.cited_with(file, self.only), "shares a page with"),
        ):
            strength = CITED * rarity(len(others), self.library.size)
            yield from ((other, strength, why) for other in others if len(others) <= 20 or other in self._files)

    def _sharing(self, seed: Ranked, rest: list[str]) -> Iterator[tuple[Passage, float, str]]:
        """Passages that have a name in common with the seed, and words of the question that it lacks."""
        names = proper_names(f"{seed.file.title}. {seed.passage.text}")
        names = [name for name in names if not all(term in self.question.weights for term in name.split())][:40]
        for index in self.library.indexes if names and rest else ():
            for passage in index.matching(f"{any_of(names)} AND {any_of(rest)}", self.only, 20):
                counts = [self.library.count(name) for name in names if f" {name} " in passage.padded]
                if counts:
                    yield passage, SHARED * rarity(min(counts), self.library.size), "shares a name with"

    def _follow(self, seed: Ranked) -> None:
        """A connected passage takes on part of the seed's score, and gains most from the words that the seed lacks."""
        covered = dict(seed.via.terms) if seed.via else {}
        covered |= {term: max(value, covered.get(term, 0)) for term, value in seed.terms.items()}
        rest = [term for term in self.question.known if term not in covered]
        linked = ((p, strength, why) for file, strength, why in self._linked(seed) for p in self._within(file))
        for passage, strength, why in [*linked, *self._sharing(seed, rest)]:
            if passage.file == seed.file or (seed.via and passage.file == seed.via.file):
                continue
            ranked = self.take(passage)
            seed.reached.add(passage.file)
            new = sum(max(0.0, value - covered.get(term, 0)) for term, value in ranked.terms.items())
            gain = strength + REMAINDER * new + REPEATED * (sum(ranked.terms.values()) - new)
            score = min(CARRIED * seed.score + gain * standing(passage.file), CEILING * seed.score - 1 / (1 + gain))
            if score > ranked.score:
                ranked.score, ranked.via, ranked.notes = score, seed, [f"{why} {seed.file.path}"]

    def spread(self) -> None:
        followed: set[File] = set()
        for _ in range(DEPTH):
            self._files = {ranked.file for ranked in self.found.values()}
            for seed in best_of_each(self.best())[:SEEDS]:
                if seed.file not in followed:
                    followed.add(seed.file)
                    self._follow(seed)


def _length(pair: tuple[str, File]) -> int:
    return len(pair[0])


def _unspaced(name: str) -> str:
    from wikic.markdown.inline import one_line

    return one_line(name)


def best_of_each(ranked: Iterable[Ranked]) -> list[Ranked]:
    """The first passage of each file."""
    first: dict[File, Ranked] = {}
    for one in ranked:
        first.setdefault(one.file, one)
    return list(first.values())


def rank(library: Library, question: Question, only: Filter, wanted: int = 10) -> list[Ranked]:
    """Passages, best first."""
    ranking = Ranking(library, question, only)
    if question.known:
        ranking.gather(wanted)
    if library.shelf.embeddings and question.weights:
        ranking.add_meaning(library.shelf.embeddings)
    if question.known:
        ranking.spread()
    return ranking.best()
