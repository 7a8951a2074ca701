"""Judging statements: by code where that is certain, and otherwise by a model that is tested in the same request."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from wikic.language.words import estimate_tokens
from wikic.llm.requests import Kind, Payload, Reply, Request
from wikic.markdown.inline import one_line
from wikic.verify.cited import numbered, write_numbers
from wikic.verify.controls import with_controls
from wikic.verify.statements import (
    LONGEST_STATEMENT,
    QUOTED,
    REFUSED,
    UNTESTED,
    VERIFIED,
    Excerpt,
    Literals,
    Statement,
    Verdict,
    same_words,
)

Ask = Callable[[Request[Any]], Reply[Any] | None]
"""Gives a request's reply if it has arrived, and otherwise notes the request."""

STATEMENTS_A_REQUEST = 80
_LONG_PASSAGE = re.compile(r"(?m)^(\{\d+\}) (.{80,})$(?=\n[{#]|\Z)")


@dataclass
class Objection:
    statement: int
    reason: str = ""


@dataclass
class Objections:
    unsupported: list[Objection]


def _size(payload: Payload) -> int:
    return (estimate_tokens(payload["passages"]) + sum(estimate_tokens(s["text"]) for s in payload["statements"])) // 3


def _each_passage_once(payloads: list[Payload]) -> list[Payload]:
    """A long passage that an earlier case of the call shows is only referred to. Pages often share passages."""
    shown: dict[str, str] = {}

    def shortened(case: int, line: re.Match[str]) -> str:
        first = shown.setdefault(line[2], here := f"{line[1]} of case {case}")
        return line[0] if first == here else f"{line[1]} = {first}"

    return [
        payload | {"passages": _LONG_PASSAGE.sub(partial(shortened, case), payload["passages"])}
        for case, payload in enumerate(payloads, 1)
    ]


VERIFY = Kind(
    "verify",
    2,
    Objections,
    reply_tokens=lambda payload: 70 + 3 * len(payload["statements"]),
    refine=lambda payloads: {"unsupported": {"maxItems": max(len(p["statements"]) for p in payloads)}},
    per_call=12,
    judged=True,
    weight=_size,
    together=_each_passage_once,
)


class Verifier:
    """Judges statements about `subject` against `excerpts`, which are numbered from 1.

    `about` is the path that waits for the replies. `names` are titles that a statement may use though no excerpt has
    them.
    """

    def __init__(
        self, excerpts: Sequence[Excerpt], subject: str, about: str, ask: Ask, names: Iterable[str] = ()
    ) -> None:
        self.excerpts = dict(enumerate(excerpts, 1))
        self.subject, self.about, self.ask = subject, about, ask
        self._held = Literals([subject, *names, *(text for e in excerpts for text in (e.text, e.context))])

    def judge(self, statements: Sequence[Statement], tries: int = 2) -> list[Verdict] | None:
        """A verdict for each statement, or None while a reply is missing. The model may fail its test `tries` times."""
        verdicts = [self._by_code(statement) for statement in statements]
        doubtful = list(dict.fromkeys(verdict.statement for verdict in verdicts if verdict.state == UNTESTED))
        starts = range(0, len(doubtful), STATEMENTS_A_REQUEST)
        parts = [self._by_model(doubtful[at : at + STATEMENTS_A_REQUEST], tries) for at in starts]
        if None in parts:
            return None
        judged = {verdict.statement: verdict for part in parts for verdict in part or ()}
        return [judged.get(verdict.statement, verdict) for verdict in verdicts]

    def with_antecedents(self, cites: Iterable[int]) -> tuple[int, ...]:
        """Those of the numbers that exist, and the excerpts that they lean on."""
        found = {number for number in cites if number in self.excerpts}
        found |= {self.excerpts[number].leans_on for number in found}
        return tuple(sorted(found - {0}))

    def _by_code(self, statement: Statement) -> Verdict:
        """UNTESTED stands for what only a model can judge."""
        for number in (*statement.cites, *self.excerpts):
            if number in self.excerpts and same_words(statement.text, self.excerpts[number].text):
                if statement.under.startswith("|") and statement.under not in self.excerpts[number].context:
                    continue  # Under another header, a row says something else.
                cited = (
                    other for other in statement.cites if other in self.excerpts and not statement.under.startswith("|")
                )
                twins = (other for other in cited if same_words(statement.text, self.excerpts[other].text))
                return Verdict(replace(statement, cites=tuple(dict.fromkeys([number, *twins]))), QUOTED)
        statement = replace(statement, cites=self.with_antecedents(statement.cites))
        if not statement.cites:
            return Verdict(statement, REFUSED, "it cites no passage")
        if len(statement.text) > LONGEST_STATEMENT:
            return Verdict(statement, REFUSED, "it is too long for one statement")
        header = statement.under if statement.under.startswith("|") else ""
        problem = self._held.lacks(f"{header}\n{statement.text.replace(statement.ordinal, '', 1)}")
        return Verdict(statement, REFUSED, problem) if problem else Verdict(statement, UNTESTED)

    def _request(self, statements: Sequence[Statement], attempt: int) -> tuple[Request[Objections], list[bool | None]]:
        """The request, and what must be said of each statement in it, which is None for the real ones."""
        # Numbered anew, so that the request does not depend on excerpts that nothing cites.
        places = {old: new for new, old in enumerate(sorted({n for s in statements for n in s.cites}), 1)}
        shown = {
            new: replace(self.excerpts[old], leans_on=places.get(self.excerpts[old].leans_on, 0))
            for old, new in places.items()
        }
        renumbered = [replace(s, cites=tuple(places[number] for number in s.cites)) for s in statements]
        mixed = with_controls(renumbered, shown, "\n".join([str(attempt), *(s.text for s in statements)]))
        payload = {
            "subject": self.subject,
            "passages": numbered(shown),
            "statements": [
                {"text": one_line(s.text), "cites": write_numbers(s.cites), "under": s.under, "label": s.label}
                for s, _ in mixed
            ],
            "attempt": attempt,
        }
        return Request(VERIFY, payload, self.about), [expected for _, expected in mixed]

    def _by_model(self, statements: Sequence[Statement], tries: int) -> list[Verdict] | None:
        failure, by = "", ""
        for attempt in range(tries):
            request, expected = self._request(statements, attempt)
            reply = self.ask(request)
            if reply is None:
                return None
            if reply.content is None:
                return self._in_halves(statements, tries)
            reasons = {objection.statement: one_line(objection.reason)[:200] for objection in reply.content.unsupported}
            wrong = [true for at, true in enumerate(expected, 1) if true is not None and true == (at in reasons)]
            if not wrong:
                real = (reasons.get(at) for at, true in enumerate(expected, 1) if true is None)
                return [
                    Verdict(s, VERIFIED, by=reply.by) if why is None else Verdict(s, REFUSED, why or "no", reply.by)
                    for s, why in zip(statements, real, strict=True)
                ]
            by = reply.by
            failure = "refused a passage's own words" if all(wrong) else "passed a statement that was made to be false"
        return [Verdict(s, UNTESTED, f"the verifier failed its test: it {failure}", by) for s in statements]

    def _in_halves(self, statements: Sequence[Statement], tries: int) -> list[Verdict] | None:
        if len(statements) == 1:
            return [Verdict(statements[0], UNTESTED, "it does not fit the verifier's window with its passages")]
        middle = len(statements) // 2
        first, second = self._by_model(statements[:middle], tries), self._by_model(statements[middle:], tries)
        return None if first is None or second is None else first + second
