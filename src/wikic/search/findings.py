"""A statement that bears on a question, and how two of them relate."""

from dataclasses import dataclass, field
from functools import cached_property

from wikic.markdown.inline import plain
from wikic.markdown.words import likeness
from wikic.search.entries import Overruled, Place, Statement
from wikic.search.hits import origin_of
from wikic.search.index import File, Passage
from wikic.search.scoring import Ranked

_DISTINCTIVE = 40
_REWORDED = 0.6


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
    def by(self) -> str:
        return "source" if self.statement.by == "page" else self.statement.by

    @property
    def origin(self) -> str | None:
        return origin_of(self.file, [self.statement])

    @cached_property
    def key(self) -> str:
        """Equal for a sentence on a page and in its source."""
        return "".join(plain(self.text).split())

    @property
    def places(self) -> tuple[Place, ...]:
        own = Place(self.file.path, self.statement.first, self.statement.last)
        return (own,) if self.file.kind == "raw" else self.statement.places

    def repeats(self, other: "Finding") -> bool:
        """Whether two say the same: in the same words, or as a page's rewording of its source.

        A short sentence such as "It opened in 1902." says something else in another file.
        """
        if self.key == other.key:
            return len(self.key) > _DISTINCTIVE or self.file.title == other.file.title or self._shares_lines(other)
        if self.statement.header or other.statement.header or self.file == other.file:
            return False
        return self._shares_lines(other) and likeness(self.text, other.text) > _REWORDED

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
