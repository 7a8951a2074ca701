"""A model's Markdown as the parts of an answer, each verified against what it cites and repaired once."""

from dataclasses import dataclass, field, replace

from wikic.errors import ModelError
from wikic.language.words import language_name, language_of
from wikic.llm.session import Session
from wikic.markdown.inline import one_line, plain, shorten
from wikic.query.reading import Shown
from wikic.query.wording import INFERENCE, Part
from wikic.verify.cited import Element, parse, split_citations, statements_of
from wikic.verify.repair import check_and_repair
from wikic.verify.statements import REFUSED, VERIFIED, Literals, Statement, Verdict
from wikic.verify.verifier import Verifier

_CONCLUSION = "Conclusions, which need not be stated but must follow from the passages"


@dataclass
class Draft:
    """`dropped` has each statement that failed, with the reason. `missing` is what the wiki lacks.

    A `notice` stands before the parts.
    """

    parts: list[Part]
    dropped: list[str] = field(default_factory=list)
    missing: str = ""
    notice: str = ""


def _gap(element: Element, before: Element | None) -> str:
    opens = before is None or before.block != element.block
    if element.form == "item" and element.marker:
        return "\n" * (1 + opens) + "    " * element.depth + f"{element.marker} "
    return "\n\n" if opens else "\n" if element.form == "row" else " "


def _statements(elements: list[Element]) -> list[Statement]:
    """A heading rests on what stands under it."""
    statements = statements_of(elements)
    for at, statement in enumerate(statements):
        if statement.label and not statement.cites:
            below = (number for later in statements[at + 1 : at + 6] for number in later.cites)
            statements[at] = replace(statement, cites=tuple(dict.fromkeys(below)))
    return statements


def _verbatim(element: Element, shown: list[Shown]) -> Verdict:
    """Code passes only if a passage has it word for word."""
    code = "".join(
        "".join(
            element.text.strip("$").split("\n")[element.form == "code" : -1 if element.form == "code" else None]
        ).split()
    )
    holders = [number for number, one in enumerate(shown, 1) if code and code in "".join(one.excerpt.text.split())]
    statement = Statement(element.text, tuple(holders[:1]))
    return Verdict(statement, VERIFIED) if holders else Verdict(statement, REFUSED, "no passage has this code")


def _verdicts(session: Session, question: str, statements: list[Statement], shown: list[Shown]) -> list[Verdict]:
    subject = f'an answer to "{shorten(one_line(question), 300)}", which is itself no evidence'
    excerpts, language = [one.excerpt for one in shown], language_name(language_of(question))
    result = session.run(
        lambda replies: check_and_repair(Verifier(excerpts, subject, "query", replies.get), statements, language)
    )
    if result is None:
        raise ModelError(list(session.failures.values())[-1])
    return result.verdicts


def _with_header(parts: list[Part], part: Part, header: str) -> list[Part]:
    """A row, after its table's header unless it goes on from a row."""
    if (
        parts
        and parts[-1].form == "row"
        and part.gap == "\n"
        and next(p for p in parts[::-1] if p.form == "header").text == header
    ):
        return [part]
    return [Part(header, part.supports, form="header"), replace(part, gap="\n")]


def _written(elements: list[Element], verdicts: list[Verdict], shown: list[Shown]) -> list[Part]:
    """What passed. The next sentence of a paragraph or item takes the place of one that was dropped."""
    parts: list[Part] = []
    waiting = ""
    for before, element, verdict in zip([None, *elements], elements, verdicts, strict=False):
        gap = _gap(element, before)
        gap, waiting = (
            (waiting or gap) if gap == " " else "\n" * waiting.startswith("\n\n") * (gap[1:2] != "\n") + gap,
            "",
        )
        cited = [shown[number - 1] for number in verdict.statement.cites if 0 < number <= len(shown)]
        if element.form == "placed":
            for at, one in enumerate(cited):
                part = one.part if at or one.header else replace(one.part, gap="\n\n" + one.part.gap.lstrip("\n "))
                parts += _with_header(parts, part, one.header) if one.header else [part]
        elif verdict.passed:
            form = {"item": "prose", "formula": "code"}.get(element.form, element.form)
            part = Part(
                verdict.statement.text, tuple(dict.fromkeys(s for one in cited for s in one.part.supports)), gap, form
            )
            parts += _with_header(parts, part, element.header) if form == "row" else [part]
        else:
            waiting = gap
    following = [*parts[1:], None]
    return [
        p
        for p, after in zip(parts, following, strict=False)
        if p.form != "heading" or (after and after.form != "heading")
    ]


def _with_all_sides(parts: list[Part], shown: list[Shown]) -> list[Part]:
    """A model cannot give one side of a dispute alone: the sides follow, and stand in if nothing else was said."""
    cited = {one for part in parts for one in part.supports}
    disputed = [one for one in shown if one.sides and cited.intersection(one.part.supports)]
    sides = list(dict.fromkeys(side for one in disputed for side in one.sides))
    return sides if cited <= {cited for one in disputed for cited in one.part.supports} else parts + sides


def checked(session: Session, question: str, answer: str, conclusion: str, missing: str, shown: list[Shown]) -> Draft:
    """A conclusion counts only beside an answer. What is `missing` cites nothing, and may add no figure."""
    elements = parse(answer)
    concluded = [one for one in parse(conclusion) if one.form in ("prose", "item")] if elements else []
    statements = _statements(elements) + [Statement(one.text, one.cites, _CONCLUSION) for one in concluded]
    forms = [one.form for one in elements + concluded]
    judged = iter(
        _verdicts(
            session,
            question,
            [s for s, form in zip(statements, forms, strict=True) if form not in ("code", "formula", "placed")],
            shown,
        )
    )
    verdicts = [
        Verdict(statement, VERIFIED)
        if one.form == "placed"
        else _verbatim(one, shown)
        if one.form in ("code", "formula")
        else next(judged)
        for one, statement in zip(elements + concluded, statements, strict=True)
    ]
    parts = _written(elements, verdicts, shown)
    inferred = _written(concluded, verdicts[len(elements) :], shown) if parts else []
    parts += [replace(part, gap="\n- ", role=INFERENCE) for part in inferred]
    dropped = [
        f'"{shorten(v.statement.text, 200)}": {v.reason}' for v in verdicts if not v.passed and not v.statement.label
    ]
    missing = shorten(plain(split_citations(missing)[0]), 400)
    invented = Literals([question, *(f"{one.excerpt.context}\n{one.excerpt.text}" for one in shown)]).lacks(missing)
    return Draft(_with_all_sides(parts, shown), dropped, "" if invented else missing)
