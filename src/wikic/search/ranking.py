"""Ranking passages: by their words, by their meaning if that is on, then by how they connect to the best ones."""

from wikic.search.bm25 import Ranked, Scorer, prior
from wikic.search.expansion import spread
from wikic.search.index import Filter, any_of
from wikic.search.library import Library
from wikic.search.question import Question

POOL = 60
MEANING = 0.6
UNRELATED = 0.2


def _gather(scorer: Scorer, wanted: int) -> None:
    for index in scorer.library.indexes:
        for passage in index.matching(any_of(scorer.question.known), scorer.only, POOL + wanted, per_file=12):
            scorer.take(passage)
    for file in sorted(scorer.named, key=lambda file: -scorer.named[file].certainty)[:POOL]:
        scorer.within(file)


def _add_meaning(scorer: Scorer, model: str) -> None:
    """The nearest passage gains a share of the best score by words, and the others less the further they are."""
    from wikic.search.semantic import nearest

    near = nearest(scorer.library, model, scorer.question.text, scorer.only, POOL)
    top = max((ranked.own for ranked in scorer.found.values()), default=1.0)
    floor = max(UNRELATED, min(near.values()) if len(near) == POOL else 0)
    for passage, nearness in near.items():
        if nearness > floor:
            ranked = scorer.take(passage)
            ranked.nearness = nearness
            ranked.similarity = MEANING * top * (nearness - floor) / (max(near.values()) - floor)
            ranked.own = ranked.score = ranked.own + ranked.similarity * prior(passage.file)


def rank(library: Library, question: Question, only: Filter, wanted: int = 10) -> list[Ranked]:
    """Passages, best first, from at least `wanted` files if so many match."""
    scorer = Scorer(library, question, only)
    if question.known:
        _gather(scorer, wanted)
    if library.layers.embeddings and question.weights:
        _add_meaning(scorer, library.layers.embeddings)
    if question.known and scorer.best():
        spread(scorer)
    return scorer.best()
