"""A statement that bears on a question, and how two of them relate."""

from dataclasses import dataclass, field
from functools import cached_property

from wikic.language.cues import points_back
from wikic.language.words import terms
from wikic.markdown.inline import plain
from wikic.search.bm25 import Ranked
from wikic.search.index import File, Passage
from wikic.search.statements import Overruled, Place, Statement

_DISTINCTIVE = 40
_REWORDED = 0.7
_ALIKE = 0.85


@dataclass(eq=False)
class Finding:
    """`found` are the question's terms in the statement, `around` those near it, and `in_passage` all its passage's."""

    passage: Passage
    statement: Statement
    score: float = 0.0
    found: set[str] = field(default_factory=set)
    around: set[str] = field(default_factory=set)
    in_passage: set[str] = field(default_factory=set)
    ranked: Ranked | None = None

    @property
    def file(self) -> File:
        return self.passage.file

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def position(self) -> tuple[int, int]:
        """Sorts a file's statements into their order."""
        return self.passage.id, self.passage.statements.index(self.statement)

    @property
    def with_speaker(self) -> str:
        """Its text, which names its speaker even in the middle of a turn."""
        statement = self.statement
        return f"{statement.speaker}: {self.text}" if statement.speaker and statement.gap == " " else self.text

    @property
    def identity(self) -> tuple[Passage, int, str]:
        """Equal for two findings of the same statement."""
        return self.passage, self.statement.first, self.text

    def is_same(self, other: "Finding") -> bool:
        return self.identity == other.identity

    @property
    def date(self) -> str:
        """When its source was published, or the latest of its sources. Empty if none says."""
        files = (self.file.index.file(place.raw) for place in self.statement.places)
        return max([self.file.date, *(file.date for file in files if file)])[:10]

    @property
    def said(self) -> set[str]:
        """The question's terms that it states itself, under its heading, or by pointing back with a pronoun."""
        return self.around if points_back(self.text) else self.found | (self.around & self.passage.headed)

    @property
    def by(self) -> str:
        return "source" if self.statement.by == "page" else self.statement.by

    @property
    def origin(self) -> str | None:
        return self.file.origin_of([self.statement])

    @cached_property
    def key(self) -> str:
        """Equal for a sentence on a page and in its source."""
        return "".join(plain(self.text).split())

    @property
    def places(self) -> tuple[Place, ...]:
        own = Place(self.file.path, self.statement.first, self.statement.last)
        return (own,) if self.file.kind == "raw" else self.statement.places

    @cached_property
    def _terms(self) -> set[str]:
        return set(terms(self.text))

    def repeats(self, other: "Finding") -> bool:
        """Whether it says nothing more than another: in the same words, or as a page and its source differ.

        A short sentence such as "It opened in 1902." says something else in another file.
        """
        if self.key == other.key:
            return len(self.key) > _DISTINCTIVE or self.file.title == other.file.title or self._shares_lines(other)
        if self.file == other.file or (self.statement.header and other.statement.header):
            return False
        if not self._shares_lines(other):
            return False
        own = self._terms - {*terms(self.file.title), *terms(other.file.title)}
        extra = own - other._terms
        return bool(own) and len(extra) <= (1 - _REWORDED) * len(own) and not any(t[0].isdigit() for t in extra)

    def follows(self, other: "Finding") -> bool:
        """Whether it is the next statement of the same passage."""
        return self.passage is other.passage and self.position[1] == other.position[1] + 1

    def is_connected(self, other: "Finding") -> bool:
        """Whether two stand in one file, or the graph leads from one to the other."""
        leads = (one.ranked and two.file in one.ranked.reached for one, two in ((self, other), (other, self)))
        return self.file == other.file or any(leads)

    def _shares_lines(self, other: "Finding") -> bool:
        return any(overlap(one, two) for one in self.places for two in other.places)


def overlap(one: Place, other: Place | Overruled) -> bool:
    return one.raw == other.raw and one.first <= other.last and other.first <= one.last


def distinct(findings: list[Finding], limit: int) -> list[Finding]:
    kept: list[Finding] = []
    for finding in findings:
        if len(kept) < limit and not any(finding.repeats(other) for other in kept):
            kept.append(finding)
    return kept


def corrections_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: not finding.statement.overrules)


def newest_first(findings: list[Finding]) -> list[Finding]:
    """Findings by score, except that those which meet the question as the best one does trade scores by date."""
    leading = (one for one in findings[:10] if one.found == findings[0].found and one.date)
    alike = [one for one in leading if one.score >= _ALIKE * findings[0].score]
    scores = [one.score for one in alike]
    for one, score in zip(sorted(alike, key=lambda one: one.date, reverse=True), scores, strict=True):
        one.score = score
    return sorted(findings, key=lambda one: (one.score, one.date if one in alike else ""), reverse=True)
