"""The statements that bear on a question, best first, and how sure it is that they answer it."""

from collections.abc import Iterable
from functools import cached_property

from wikic.language.tokens import sequence, written_names
from wikic.query.corrections import Corrections
from wikic.query.findings import Finding, newest_first
from wikic.query.namesakes import is_about_namesake, speaks_of_namesake
from wikic.query.relevance import Relevance
from wikic.query.weighing import Weigher
from wikic.search.bm25 import Ranked, best_of_each
from wikic.search.index import File, Filter
from wikic.search.library import Library
from wikic.search.question import parse
from wikic.search.ranking import rank
from wikic.storage import clock

PASSAGES = 24
ENOUGH = 0.62  # The confidence below which the wiki does not know.
ENOUGH_ON_SUBJECT = 0.3  # The same for a question on one of the wiki's own subjects.
ENOUGH_IF_NARROW = 0.38  # The same in a wiki on one subject, which people then leave out of their questions.
JOINED = 0.7  # What two connected places count for, against one that has the same words.
MEANING = 0.1  # Added to nearness in meaning, to put it on the scale of coverage.


class Evidence:
    """All that a library has on one question. Saved answers are derived, and no part of it."""

    def __init__(self, library: Library, text: str, kinds: tuple[str, ...] = ("page", "raw", "memory")) -> None:
        self.library, self.question = library, parse(library, text)
        self.only = Filter(clock.today(), kinds)
        self.corrections = Corrections(library)
        self._weigher = Weigher(self.question, self.corrections)

    def _best_first(self, findings: Iterable[Finding]) -> list[Finding]:
        return newest_first(sorted(self.corrections.in_force(list(findings)), key=lambda finding: -finding.score))

    @cached_property
    def ranked(self) -> list[Ranked]:
        is_slight = self.question.is_slight
        return [one for one in rank(self.library, self.question, self.only) if one.named or not is_slight]

    @cached_property
    def findings(self) -> list[Finding]:
        ranked = self.ranked[:PASSAGES]
        files = {one.file: one.score for one in best_of_each(ranked)}
        fits = ((one, (one.score + files[one.file]) / 2 / ranked[0].score) for one in ranked)
        return self._best_first(found for one, fit in fits for found in self._weigher.weigh(one.passage, fit, one))

    @cached_property
    def relevance(self) -> Relevance:
        return Relevance(self.library, self.question)

    @cached_property
    def on_subject(self) -> list[Finding]:
        """The findings, without those about something that only has a similar name."""
        others = {p for p in {finding.passage for finding in self.findings} if is_about_namesake(self.question, p)}
        kept = (finding for finding in self.findings if finding.passage not in others)
        return [f for f in kept if not speaks_of_namesake(self.question, f.statement, f.found | f.passage.headed)]

    def unknown_names(self) -> list[str]:
        """The names in the question of which no file has any word."""
        names = written_names(self.question.text)
        return [name for name in names if self.question.unknown.issuperset(sequence(name))]

    def lacking(self) -> list[str]:
        """The question's unknown names, or where a match is doubtful, the words in it that the wiki does not have."""
        is_doubtful = self.confidence(strict=True) < ENOUGH
        return self.unknown_names() or [f"“{one}”" for one in self.relevance.unknown_topics() if is_doubtful]

    @property
    def is_on_subject(self) -> bool:
        """Whether the question is on one of the wiki's own subjects, and names nothing that the wiki lacks."""
        return self.relevance.is_on_subject(self._titles) and not self.unknown_names()

    @property
    def _titles(self) -> set[str]:
        return {term for one in self.ranked[:3] for term in one.passage.counts[0]}

    def is_known(self) -> bool:
        """Whether the wiki covers the question. On its own subjects, people ask in other words than the sources'."""
        if self.is_on_subject:
            return self.confidence(strict=True) >= ENOUGH_ON_SUBJECT
        is_implied = self.relevance.is_narrow(self._titles) and not self.unknown_names()
        return self.confidence(strict=True) >= (ENOUGH_IF_NARROW if is_implied else ENOUGH)

    def confidence(self, strict: bool = False) -> float:
        """How much of the question one place has, or with less weight two that the graph connects.

        If `strict`, a place that only names the subject counts for nothing, and nor does one about a namesake,
        and a question about one thing must be met by one statement. The few places that have a rare name are spared.
        """
        top = (self.on_subject if strict else self.findings)[:20]
        for_answer, strict = strict, strict and not self.relevance.has_rare_name
        named = {term for one in top if one.ranked and one.ranked.named for term in one.passage.counts[0]}
        steps = self.relevance.has_steps(named)
        in_file: dict[File, set[str]] = {}
        for one in self.findings:
            in_file.setdefault(one.file, set()).update(one.in_passage)

        def judge(terms: set[str], one: Finding, two: Finding) -> float:
            if strict and self.relevance.only_names(terms, named | one.passage.headed):
                return 0.0
            in_files = in_file[one.file] | in_file[two.file]
            return self.relevance.confidence(terms, terms | one.in_passage, in_files, for_answer)

        scores = [judge(one.said if strict and not steps else one.around, one, one) for one in top]
        scores += [
            JOINED * judge(one.around | two.around, one, two)
            for one in (top[:3] if steps else ())
            for two in top
            if one.file != two.file and one.is_connected(two)
        ]
        # A passage that merely names the subject is near in meaning to every question about it.
        meant = (one for one in top[:3] if not (strict and one.in_passage and not judge(one.in_passage, one, one)))
        scores += [MEANING + one.ranked.nearness for one in meant if one.ranked and one.ranked.nearness]
        return max(scores, default=0.0)
