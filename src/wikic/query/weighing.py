"""Scoring each statement of a passage against a question."""

import re
from collections import Counter
from collections.abc import Iterator

from wikic.language import vocabulary
from wikic.language.tokens import sequence
from wikic.query.corrections import Corrections
from wikic.query.findings import Finding
from wikic.query.namesakes import speaks_of_namesake
from wikic.search.bm25 import Ranked
from wikic.search.index import Passage
from wikic.search.question import Question
from wikic.search.statements import Statement

# What a word counts for outside the statement itself: in a heading, the statement before, or the one after.
HEADING = 0.9
BEFORE = 0.45
AFTER = 0.25
ANTECEDENT = 0.7  # In the statement before one that opens with a pronoun, or in the question that it answers.
LOCAL = 0.5  # How much less a missing word costs, the more of the passage's statements have it.
FRAMING = 2.5  # Gives back some weight to words like "long" in "how long", which do tell statements apart.
PHRASE = 0.1  # For two words that stand together as in the question.
EXPECTED = 0.15  # For a date, a figure, a reason, a definition or the lead-in of a list, where one is asked for.
PASSAGE = 0.5  # For standing in the best passage.
BASE_LAYER = 0.95
ASKS = 0.75  # The factor for a speaker's own question, which tells less than its answer.

_MONTHS = [names.split("/")[0] for names in vocabulary.words("MONTHS", vocabulary.ENGLISH)]
_STATES = vocabulary.pattern_table("STATES")
_EXPECTED = {
    "date": rf"\d{{3}}|\b(?:{'|'.join(_MONTHS)})\b|{_STATES['date']}",
    "amount": rf"(?<!\d)(?!(?:1[5-9]|20)\d\d(?!\d))\d|{_STATES['amount']}",
    "reason": _STATES["reason"],
    "definition": _STATES["definition"],
    "list": "[:：]$",
}


def _borrowed(statements: list[Statement], terms: list[set[str]], at: int) -> dict[str, float]:
    """What the terms of a statement's neighbours count for in it. A turn has those of the question that it answers."""
    statement = statements[at]
    if statement.header or statement.by == "memory":
        return {}
    shares = dict.fromkeys(terms[at + 1] if at + 1 < len(terms) else (), AFTER)
    opening = next((n for n in range(at, 0, -1) if statements[n].gap != " "), 0) if statement.speaker else at
    shares |= dict.fromkeys(set[str]().union(*terms[max(0, opening - 1) : at]), BEFORE)
    if at and statement.points_back:
        shares |= dict.fromkeys(terms[at - 1], ANTECEDENT)
    if opening and statements[opening - 1].asks:
        shares |= dict.fromkeys(terms[opening - 1], ANTECEDENT)
    return shares


class Weigher:
    def __init__(self, question: Question, corrections: Corrections) -> None:
        self._question, self._corrections = question, corrections
        self._weights = {t: w * (FRAMING if t in question.framing else 1) for t, w in question.weights.items()}
        self._total = sum(self._weights[term] for term in question.known) or 1
        self._expected = next((re.compile(_EXPECTED[kind]) for kind in _EXPECTED if kind in question.kinds), None)

    def _terms(self, *texts: str) -> set[str]:
        return self._question.terms_in("\n".join(texts))

    def _bonus(self, statement: Statement, headed: set[str]) -> float:
        order = f" {' '.join(sequence(statement.text))} "
        together = [(a, b) for a, b in self._question.neighbours if {a, b} <= headed or f" {a} {b} " in order]
        phrases = sum(self._weights[a] + self._weights[b] for a, b in together) / self._total
        return PHRASE * phrases + EXPECTED * bool(self._expected and self._expected.search(statement.text))

    def _lent(self, passage: Passage, statement: Statement, found: set[str]) -> set[str]:
        """A statement's neighbours share in its words, unless it is overruled or speaks of a namesake."""
        foreign = found and speaks_of_namesake(self._question, statement, found | passage.headed)
        return set() if foreign or self._corrections.overruling(Finding(passage, statement)) else found

    def _own(self, statement: Statement, speakers: set[str]) -> set[str]:
        """In a conversation, a speaker's name belongs to all that they say, and not to those who address them."""
        found = self._terms(statement.text, statement.header, statement.keywords, statement.overrules)
        return found - speakers | self._terms(statement.speaker) if statement.speaker else found

    def weigh(self, passage: Passage, fit: float = 1.0, ranked: Ranked | None = None) -> Iterator[Finding]:
        """`fit` is the passage's own, from 0 to 1."""
        statements, file = passage.statements, passage.file
        speakers = self._terms(*(statement.speaker for statement in statements))
        terms = [self._own(statement, speakers) for statement in statements]
        lent = [self._lent(passage, statement, found) for statement, found in zip(statements, terms, strict=True)]
        headed = self._weights.keys() & passage.headed
        in_passage = headed.union(*lent, self._terms(file.category, file.tags))
        sway = {term: count**-LOCAL for term, count in Counter(term for found in terms for term in found).items()}
        for at, statement in enumerate(statements):
            shares = _borrowed(statements, lent, at)
            shares = {term: share for term, share in shares.items() if term not in speakers or not statement.speaker}
            shares |= dict.fromkeys(headed, HEADING) | dict.fromkeys(terms[at], 1.0)
            words = sum(weight * (1 - sway.get(t, 1) * (1 - shares.get(t, 0))) for t, weight in self._weights.items())
            score = words / self._total + self._bonus(statement, headed) + PASSAGE * fit
            score *= BASE_LAYER if file.index.layer else 1
            score *= ASKS if statement.speaker and statement.asks else 1
            yield Finding(passage, statement, score, terms[at], set(shares), in_passage, ranked)
