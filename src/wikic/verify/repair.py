"""Sending refused statements back to their writer, once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikic.language.words import content, estimate_tokens
from wikic.llm.requests import Kind, Request
from wikic.markdown.inline import plain
from wikic.verify.cited import numbered, row_text, split_citations, write_numbers
from wikic.verify.statements import REFUSED, Statement, Verdict
from wikic.verify.verifier import Verifier

DROPPED = "its writer withdrew it"
_NEAREST = 2


@dataclass
class Rewrite:
    statement: int
    text: str = ""


@dataclass
class Rewrites:
    rewrites: list[Rewrite]


REPAIR = Kind(
    "repair",
    1,
    Rewrites,
    reply_tokens=lambda payload: sum(estimate_tokens(s["text"]) + 20 for s in payload["statements"]),
    refine=lambda payloads: {"rewrites": {"maxItems": max(len(p["statements"]) for p in payloads)}},
    per_call=12,
    weight=lambda payload: estimate_tokens(payload["passages"]) // 3 + 50,
)


@dataclass
class Checked:
    """`verdicts` has the last verdict on each statement, as repaired. `refusals` has every one that went against."""

    verdicts: list[Verdict]
    refusals: list[Verdict] = field(default_factory=list)


def _request(verifier: Verifier, refused: Sequence[Verdict], language: str) -> Request[Rewrites]:
    """The writer also sees the passages most like each statement, since a wrong number is a common slip."""
    wanted: set[int] = set()
    for verdict in refused:
        words = content(verdict.statement.text)
        ranked = sorted(verifier.excerpts, key=lambda number: -len(words & content(verifier.excerpts[number].text)))
        wanted.update(verifier.with_antecedents([*verdict.statement.cites, *ranked[:_NEAREST]]))
    payload = {
        "subject": verifier.subject,
        "language": language,
        "passages": numbered({number: verifier.excerpts[number] for number in sorted(wanted)}),
        "statements": [
            {"text": v.statement.text, "cites": write_numbers(v.statement.cites), "under": v.statement.under}
            | {"reason": v.reason}
            for v in refused
        ],
    }
    return Request(REPAIR, payload, verifier.about)


def _rewritten(old: Statement, markdown: str) -> Statement:
    text, cites = split_citations(markdown)
    text = row_text(text, like=old.under) if old.under.startswith("|") and text.strip() else plain(text)
    return replace(old, text=text, cites=cites or old.cites)


def check_and_repair(verifier: Verifier, statements: Sequence[Statement], language: str) -> Checked | None:
    """Judge the statements, have the refused ones rewritten in `language`, and judge those. None while waiting."""
    verdicts = verifier.judge(statements)
    if verdicts is None:
        return None
    checked = Checked(verdicts, [verdict for verdict in verdicts if not verdict.passed])
    places = [at for at, verdict in enumerate(verdicts) if verdict.state == REFUSED]
    if not places:
        return checked
    reply = verifier.ask(_request(verifier, [verdicts[at] for at in places], language))
    if reply is None:
        return None

    texts = {rewrite.statement: rewrite.text for rewrite in reply.content.rewrites} if reply.content else {}
    repaired: dict[int, Statement] = {}
    for number, at in enumerate(places, 1):
        old = verdicts[at].statement
        new = _rewritten(old, texts[number]) if number in texts else old
        if not new.text:
            verdicts[at] = replace(verdicts[at], reason=DROPPED)
        elif new != old:  # Asking again about the same statement would only give an error a second chance.
            repaired[at] = new
    again = verifier.judge(list(repaired.values()), tries=1)
    if again is None:
        return None
    for at, verdict in zip(repaired, again, strict=True):
        verdicts[at] = verdict
    checked.refusals += [verdict for verdict in again if not verdict.passed]
    return checked
