"""The statements that bear on a question, best first, and how sure it is that they answer it."""

from collections.abc import Iterable
from functools import cached_property

from wikic import clock
from wikic.search.corrections import Corrections
from wikic.search.findings import Finding
from wikic.search.index import File, Filter
from wikic.search.library import Library
from wikic.search.question import parse
from wikic.search.ranking import rank
from wikic.search.relevance import Relevance
from wikic.search.scoring import best_of_each
from wikic.search.weighing import Weigher

PASSAGES = 12
PASSAGES_OF_FILE = 40
JOINED = 0.7  # What two connected places count for, against one that has the same words.
MEANING = 0.1  # Added to a cosine, to put it on the scale of coverage.


class Evidence:
    """All that a library has on one question. Saved answers are derived, and no part of it."""

    def __init__(self, library: Library, text: str, kinds: tuple[str, ...] = ("page", "raw", "memory")) -> None:
        self.library, self.question = library, parse(library, text)
        self.only = Filter(clock.today(), kinds)
        self.corrections = Corrections(library)
        self._weigher = Weigher(self.question, self.corrections)

    def _best_first(self, findings: Iterable[Finding]) -> list[Finding]:
        return sorted(self.corrections.in_force(list(findings)), key=lambda finding: -finding.score)

    @cached_property
    def findings(self) -> list[Finding]:
        ranked = rank(self.library, self.question, self.only)[:PASSAGES]
        files = {one.file: one.score for one in best_of_each(ranked)}
        fits = ((one, (one.score + files[one.file]) / 2 / ranked[0].score) for one in ranked)
        return self._best_first(found for one, fit in fits for found in self._weigher.weigh(one.passage, fit, one))

    def in_file(self, file: File) -> list[Finding]:
        passages = file.index.passages_of(file, PASSAGES_OF_FILE)
        return self._best_first(found for passage in passages for found in self._weigher.weigh(passage))

    @cached_property
    def relevance(self) -> Relevance:
        return Relevance(self.library, self.question)

    def confidence(self, strict: bool = False) -> float:
        """How much of the question one place has, or with less weight two that the graph connects.

        If `strict`, a place that only names the subject counts for nothing.
        """
        top = self.findings[:20]
        named = {term for one in top if one.ranked and one.ranked.named for term in one.passage.counts[0]}
        places = [(1.0, one, one.around) for one in top]
        places += [
            (JOINED, one, one.around | two.around)
            for one in top[:3]
            for two in top
            if one.file != two.file and one.is_connected(two)
        ]
        scores = [
            share * self.relevance.confidence(terms, terms | one.in_passage)
            for share, one, terms in places
            if not (strict and self.relevance.only_names(terms | one.in_passage, named | one.passage.headed))
        ]
        return max(
            [0.0, *scores, *(MEANING + one.ranked.cosine for one in top[:3] if one.ranked and one.ranked.cosine)]
        )
