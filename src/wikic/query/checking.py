"""A model's Markdown as the parts of an answer, each verified against what it cites and repaired once."""

from dataclasses import replace

from wikic.errors import ModelError
from wikic.language.labels import INFERENCE
from wikic.language.words import language_name, language_of
from wikic.llm.session import Session
from wikic.markdown.inline import one_line, shorten
from wikic.query.reading import Shown
from wikic.query.wording import Draft, Part
from wikic.verify.cited import CONCLUSION, Element, parse, statements_of
from wikic.verify.repair import check_and_repair
from wikic.verify.statements import QUOTED, REFUSED, Statement, Verdict
from wikic.verify.verifier import Verifier

_FORMS = {"item": "prose", "formula": "code"}


def _statements(elements: list[Element]) -> list[Statement]:
    """A heading rests on what stands under it."""
    statements = statements_of(elements)
    for at, statement in enumerate(statements):
        if statement.label and not statement.cites:
            below = (number for later in statements[at + 1 : at + 6] for number in later.cites)
            statements[at] = replace(statement, cites=tuple(dict.fromkeys(below)))
    return statements


def _by_code(element: Element, shown: list[Shown]) -> Verdict | None:
    """Placed passages need no check, and code passes only if a passage has it word for word. None for the rest."""
    if element.form == "placed":
        return Verdict(Statement("", element.cites), QUOTED)
    if element.form not in ("code", "formula"):
        return None
    inside = element.text.strip("$") if element.form == "formula" else element.text.partition("\n")[2].rstrip("`~")
    code = "".join(inside.split())
    for number, one in enumerate(shown, 1):
        if code and code in "".join(one.excerpt.text.split()):
            return Verdict(Statement(element.text, (number,)), QUOTED)
    return Verdict(Statement(element.text, ()), REFUSED, "no passage has this code")


def _by_model(session: Session, question: str, statements: list[Statement], shown: list[Shown]) -> list[Verdict]:
    subject = f'an answer to "{shorten(one_line(question), 300)}", which is itself no evidence'
    excerpts, language = [one.excerpt for one in shown], language_name(language_of(question))
    result = session.run(
        lambda replies: check_and_repair(Verifier(excerpts, subject, "query", replies.get), statements, language)
    )
    if result is None:
        raise ModelError(list(session.failures.values())[-1])
    return result.verdicts


def _gap(element: Element, before: Element | None) -> str:
    """The layout between an element and the last one that was kept."""
    opens = before is None or before.block != element.block
    if element.marker:
        return ("\n\n" if opens else "\n") + "    " * element.depth + f"{element.marker} "
    return "\n\n" if opens else " "


def _append(parts: list[Part], part: Part, header: str) -> None:
    """Add a part. A row gets its table's header, unless it goes on from a row under the same one."""
    above = next((one for one in reversed(parts) if one.form != "row"), None)
    if header and not (above and above.text == header):
        parts.append(Part(header, part.supports, form="header"))
    parts.append(replace(part, gap="\n") if header else part)


def _passed(elements: list[Element], verdicts: list[Verdict], shown: list[Shown]) -> list[Part]:
    """What passed. If an item's first sentence did not, the next takes its marker."""
    parts: list[Part] = []
    before, marker = None, ""
    for element, verdict in zip(elements, verdicts, strict=True):
        marker = (element.marker or marker) if element.form == "item" else ""
        if not verdict.passed:
            continue
        cited = [shown[number - 1] for number in verdict.statement.cites if 0 < number <= len(shown)]
        if element.form == "placed":
            for one in cited:
                _append(parts, one.part.opening() if one is cited[0] else one.part, one.header)
        else:
            supports = tuple(dict.fromkeys(support for one in cited for support in one.part.supports))
            gap, form = _gap(replace(element, marker=marker), before), _FORMS.get(element.form, element.form)
            _append(parts, Part(verdict.statement.text, supports, gap, form), element.header)
        before, marker = element, ""
    while parts and parts[-1].form == "heading":
        parts.pop()
    return parts


def _with_all_sides(parts: list[Part], shown: list[Shown]) -> list[Part]:
    """A model cannot give one side of a dispute alone: the sides follow, and stand in if nothing else was said."""
    cited = {one for part in parts for one in part.supports}
    disputed = [one for one in shown if one.sides and cited.intersection(one.part.supports)]
    sides = list(dict.fromkeys(side for one in disputed for side in one.sides))
    return sides if cited <= {support for one in disputed for support in one.part.supports} else parts + sides


def checked(session: Session, question: str, answer: str, conclusion: str, shown: list[Shown]) -> Draft:
    """A conclusion counts only beside an answer. Raises ModelError if the verifier cannot be reached."""
    stated = parse(answer)
    concluded = [one for one in parse(conclusion) if one.form in ("prose", "item")] if stated else []
    statements = _statements(stated) + [Statement(one.text, one.cites, CONCLUSION) for one in concluded]
    certain = [_by_code(element, shown) for element in stated + concluded]
    doubtful = [statement for statement, verdict in zip(statements, certain, strict=True) if verdict is None]
    judged = iter(_by_model(session, question, doubtful, shown))
    verdicts = [verdict or next(judged) for verdict in certain]

    parts = _passed(stated, verdicts[: len(stated)], shown)
    inferred = _passed(concluded, verdicts[len(stated) :], shown) if parts else []
    parts += [replace(part, gap="\n- ", role=INFERENCE) for part in inferred]
    failed = (verdict for verdict in verdicts if not verdict.passed and not verdict.statement.label)
    dropped = [f'"{shorten(one_line(verdict.statement.text), 200)}": {verdict.reason}' for verdict in failed]
    return Draft(_with_all_sides(parts, shown), dropped)
