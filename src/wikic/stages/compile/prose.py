"""Turning a model's Markdown into lines of a page. Each is a passage word for word, or has been verified."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from wikic.data.layout import digest
from wikic.data.passages import LEAD, Rejection
from wikic.data.records import Line
from wikic.language import labels, vocabulary
from wikic.language.names import fold, mentions
from wikic.language.words import content, language_name
from wikic.markdown.inline import cells, escape_block, is_lead_in, width
from wikic.stages.compile.draft import Draft, claims_of
from wikic.stages.compile.excerpts import excerpt, source_words
from wikic.stages.compile.naming import name_fault
from wikic.stages.compile.sheet import Sheet
from wikic.verify.cited import Element, parse, statements_of
from wikic.verify.repair import check_and_repair
from wikic.verify.statements import QUOTED, UNTESTED, Excerpt, Literals, Statement, Verdict
from wikic.verify.verifier import Ask, Verifier

_POINTER = re.compile(vocabulary.pattern("POINTER"), re.I)
_RESERVED = labels.LINK_SECTIONS | labels.spellings(labels.MORE, labels.DISPUTED, labels.CHANGES, LEAD)
_WIDEST_HEADING = 100
_WIDEST_UNTESTED_HEADING = 40
_LABEL_EVIDENCE = 12
"""A heading or title is checked against this many of the passages below it."""
_TITLE, _SUMMARY, _THEME = -1, -2, -3
_UNTRACED = "untraced"
"""The form of retyped code with a line that no passage holds."""

Judged = tuple[Line, bool]
"""A line, and whether it stands. One that does not only marks the place for its passages."""


@dataclass
class Text:
    """A reply as lines. `kept` has the ids of the shown lines among them, and `reworded` the paragraphs that others
    went into.

    `cited` are the passages that it tells, as opposed to those that only came along as antecedents.
    `untested` says why the verifier's verdicts did not count, if they did not. `title`, `summary` and `theme` are the
    page's, as checked.
    """

    lines: list[Line] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)
    kept: set[int] = field(default_factory=set)
    reworded: dict[int, list[str]] = field(default_factory=dict)
    rejected: list[Rejection] = field(default_factory=list)
    untested: str = ""
    title: str = ""
    summary: Line | None = None
    theme: str = ""


def _code_lines(block: str) -> list[str]:
    return [line for line in escape_block(block).split("\n")[1:-1] if line.strip()]


def _below(elements: Sequence[Element], heading: int) -> Iterable[Element]:
    level = elements[heading].depth
    return takewhile(lambda element: element.form != "heading" or element.depth > level, elements[heading + 1 :])


def _covering(text: str, numbers: Sequence[int], excerpts: Sequence[Excerpt]) -> tuple[int, ...]:
    """The first of some excerpts, and as few of the others as hold the rest of a text's words."""
    held = {number: content(excerpts[number - 1].text) for number in numbers}
    chosen, left = [numbers[0]], content(text) - held[numbers[0]]
    while left & held[best := max(numbers, key=lambda number: len(left & held[number]))]:
        chosen.append(best)
        left = left - held[best]
    return tuple(chosen)


def _once_each(lines: Iterable[Line]) -> list[Line]:
    """A sentence that is written twice stands once, with the citations of both."""
    found: dict[object, Line] = {}
    for line in lines:
        written = "" if line.form == "prose" else (line.section, line.paragraph)
        setting = written if line.by else (line.claims[0], line.form == "quote")
        first = found.setdefault((line.text, setting), line)
        found[line.text, setting] = replace(first, claims=tuple(dict.fromkeys(first.claims + line.claims)))
    return list(found.values())


class Prose:
    """One reply about one sheet. `names` are titles of other pages, and `headings` need no checking."""

    def __init__(self, sheet: Sheet, by: str, names: Sequence[str] = (), headings: Iterable[str] = ()) -> None:
        self.sheet, self.by, self.names = sheet, by, names
        self.draft: Draft = sheet.draft
        self._claims = list(dict.fromkeys([*sheet.claims, *(claim for line in sheet.shown for claim in line.claims)]))
        self._numbers = {claim: number for number, claim in enumerate(self._claims, 1)}
        self._facts = [self.draft.facts[claim] for claim in self._claims]
        self._places = {(fact.origin.raw, fact.claim.start): fact.claim.id for fact in self._facts}
        self._known_headings = {
            *headings,
            *labels.spellings(*self.draft.page_type.sections),
            *(heading for line in self.draft.lines for heading in (line.section, line.heading)),
        }
        self._text = Text(title=self.draft.names[0])

    def check(
        self,
        markdown: str,
        about: str,
        language: str,
        ask: Ask,
        check_title: bool = False,
        summary: str = "",
        theme: str = "",
    ) -> Text | None:
        """The reply's lines, or None while the verifier or the repair is awaited."""
        elements, title, excerpts = self._elements(markdown), self._text.title, self._excerpts()
        statements = dict(self._statements(elements))
        if check_title and statements and not any(mentions(f"{e.context}\n{e.text}", title) for e in excerpts):
            statements[_TITLE] = Statement(title, tuple(self._numbers.values())[:_LABEL_EVIDENCE], label=True)
        cited = self._passages(number for element in elements for number in element.cites)
        if summary and cited:
            statements[_SUMMARY] = Statement(summary, _covering(summary, cited, excerpts), label=True)
        if theme and cited:
            statements[_THEME] = Statement(theme, _covering(theme, cited, excerpts), label=True)
        verifier = Verifier(excerpts, title, about, ask, [*self.draft.names, *self.names])
        checked = check_and_repair(verifier, list(statements.values()), language_name(language))
        if checked is None:
            return None
        for verdict in checked.refusals:
            self._text.untested = verdict.reason if verdict.state == UNTESTED else self._text.untested
            self._text.rejected.append(Rejection(verdict.statement.text[:500], verdict.reason, title, verdict.by))
        verdicts = dict(zip(statements, checked.verdicts, strict=True))
        named = verdicts.get(_TITLE)
        if named and (
            named.state != UNTESTED or name_fault(title, " ".join(f"{e.context} {e.text}" for e in excerpts))
        ):
            self._text.title = named.statement.text if named.passed else self._facts[0].origin.title
        self._text.theme = (
            theme if (filed := verdicts.get(_THEME)) and filed.passed and filed.statement.text == theme else ""
        )
        if (summed := verdicts.get(_SUMMARY)) and summed.passed:
            claims = tuple(self._claims[number - 1] for number in summed.statement.cites)
            self._text.summary = Line(summed.statement.text, claims, "", self.by, "summary", verifier=summed.by)
        lines = self._with_quotations(list(self._judged(elements, verdicts, digest(markdown, 4))))
        self._text.lines = _once_each(x for x in lines if x.procedure or x.text not in self.draft.overruled)
        kept = (line for line in self.sheet.shown if id(line) in self._text.kept)
        self._text.cited |= claims_of(line for line in self._text.lines if not line.by) | claims_of(kept)
        return self._text

    def _leans_on(self, claim: str) -> str | None:
        passage, raw = self.draft.facts[claim].claim, self.draft.facts[claim].origin.raw
        return self._places.get((raw, passage.start - passage.leans_on)) if passage.leans_on else None

    def _excerpts(self) -> list[Excerpt]:
        return [
            Excerpt(
                source_words(fact.claim),
                excerpt(fact.claim, fact.origin).context,
                self._numbers.get(self._leans_on(fact.claim.id) or "", 0),
            )
            for fact in self._facts
        ]

    def _passages(self, numbers: Iterable[int]) -> tuple[int, ...]:
        """The passages behind some numbers of the sheet. A sentence of the page stands for those that it rests on."""
        found: list[int] = []
        for number in numbers:
            line = self.sheet.line(number)
            found += [self._numbers[c] for c in line.claims] if line else [number] if self.sheet.claim(number) else []
        return tuple(dict.fromkeys(found))

    def _elements(self, markdown: str) -> list[Element]:
        """The reply without a title of its own, and with what may only be quoted turned into placements."""
        elements = [replace(element, cites=self.sheet.own_numbers(element.cites)) for element in parse(markdown)]
        own = map(fold, (*self.draft.names, LEAD))
        if elements and elements[0].form == "heading" and (elements[0].depth == 1 or fold(elements[0].text) in own):
            del elements[0]
        elements = [part for element in elements for part in self._under_new_header(element)]
        return [self._traced(e) if e.form in ("code", "formula") else self._unless_a_step(e) for e in elements]

    def _under_new_header(self, element: Element) -> Iterator[Element]:
        """Rows that are kept in a table whose columns were renamed are verified again, as if they had been retyped."""
        if element.within != "row":
            yield element
            return
        for number in element.cites:
            old, one = self.sheet.line(number), replace(element, cites=(number,))
            if old and old.header not in ("", one.header) and len(cells(old.header)) == len(cells(one.header)):
                one = replace(one, form="row", text=old.text, stress=old.stress, within="")
            yield one

    def _unless_a_step(self, element: Element) -> Element:
        """A list item that retypes part of a procedure places the procedure. A bullet may draw on another page's."""
        facts = [self._facts[n - 1] if self.sheet.claim(n) else None for n in element.cites]
        steps = [
            fact and fact.claim.procedure and (element.marker[:1].isdigit() or not fact.elsewhere) for fact in facts
        ]
        return replace(element, form="placed") if element.form == "item" and steps and all(steps) else element

    def _traced(self, element: Element) -> Element:
        """Retyped code, citing the passages that hold its lines. A whole passage, or a step, is placed instead.

        A comment that no passage holds is left out: a broken fence turns comments into headings.
        """
        held = {n: Literals([fact.claim.quote, fact.claim.text]) for n, fact in enumerate(self._facts, 1)}

        def home(line: str) -> int:
            """Of the passages that hold a line, the shortest, in which it is least likely to be part of another."""
            holders = (number for number in held if held[number].has_code(line))
            return min(holders, key=lambda number: len(self._facts[number - 1].claim.text), default=0)

        lines = element.text.split("\n")
        element = replace(element, text="\n".join(x for x in lines if not x.startswith("# ") or home(x)))
        code = _code_lines(element.text)
        homes = [whole] if (whole := home("".join(code))) else list(map(home, code))
        if not code or 0 in homes:
            return replace(element, form=_UNTRACED, cites=tuple(filter(None, dict.fromkeys(homes))))
        passage = self._facts[homes[0] - 1].claim
        copied = passage.procedure or (passage.is_block and Literals(code).has_code("".join(_code_lines(passage.text))))
        placed = copied and homes[0] <= len(self.sheet.claims)
        return replace(element, form="placed" if placed else element.form, cites=tuple(dict.fromkeys(homes)))

    def _statements(self, elements: Sequence[Element]) -> Iterator[tuple[int, Statement]]:
        """What is to be verified, by the element's position. A heading is a label for all that stands under it."""
        previous: tuple[int, ...] = ()
        for at, (element, statement) in enumerate(zip(elements, statements_of(elements), strict=True)):
            if element.form == "heading" and element.text not in self._known_headings:
                if passages := self._passages(number for other in _below(elements, at) for number in other.cites):
                    yield at, replace(statement, cites=passages[:_LABEL_EVIDENCE])
            elif element.form in ("code", "formula"):
                yield at, replace(statement, text="\n".join(_code_lines(element.text)))
            elif element.form in ("prose", "item", "row"):
                cites = self._passages(element.cites)
                points = not cites and self._is_pointer(element.text)
                yield at, replace(statement, cites=previous if points else cites, label=points)
                previous = cites or previous

    def _is_pointer(self, text: str) -> bool:
        return bool(_POINTER.search(text)) and any(mentions(text, name) for name in self.names)

    def _heading(self, element: Element, verdict: Verdict | None) -> str:
        """A heading as checked, or "" if it cannot stand. A short one outlasts a verifier that failed its test."""
        text = verdict.statement.text if verdict else element.text
        if verdict is None:
            stands = text in self._known_headings
        else:
            stands = verdict.passed or (verdict.state == UNTESTED and width(text) <= _WIDEST_UNTESTED_HEADING)
        return text if stands and width(text) <= _WIDEST_HEADING and text not in _RESERVED else ""

    def _judged(self, elements: Sequence[Element], verdicts: dict[int, Verdict], salt: str) -> Iterator[Judged]:
        first = self.draft.page_type.first_section
        section, heading = LEAD if self.sheet.leads else first, ""
        top = min((element.depth for element in elements if element.form == "heading"), default=2)
        for at, element in enumerate(elements):
            place = Line("", (), section, self.by, element.form, heading, f"{salt}#{element.block}")
            if element.form == "heading" and element.depth == top:
                section, heading = self._heading(element, verdicts.get(at)) or first, ""
            elif element.form == "heading":
                section, heading = first if section == LEAD else section, self._heading(element, verdicts.get(at))
            elif element.form == "placed":
                yield from ((line, True) for line in self._placed(element, place))
            elif element.form == _UNTRACED:
                self._text.rejected.append(Rejection(element.text[:500], "no passage has this code", self._text.title))
                yield replace(place, claims=tuple(self._claims[number - 1] for number in element.cites)), False
            else:
                yield self._written(element, verdicts[at], place)

    def _with_quotations(self, judged: Sequence[Judged]) -> Iterator[Line]:
        """A line that does not stand gives way to those of its passages that nothing else tells.

        A sentence about a command does not tell it, so refused code gives way to all that are not quoted.
        """
        code = claims_of(line for line, stands in judged if not stands and line.form in ("code", _UNTRACED))
        told = self._text.cited - code | claims_of(line for line, stands in judged if stands and not line.by)
        standing = claims_of(line for line, stands in judged if stands)
        told.update(claim for claim in standing if is_lead_in(self.draft.text(claim)))  # Alone, it would dangle.
        told.update(self._claims[len(self.sheet.claims) :], (fact.claim.id for fact in self._facts if fact.elsewhere))
        for _, run in groupby(judged, key=lambda item: item[0].header and item[0].paragraph):
            # What stands in for a row goes below its table.
            for line, stands in sorted(run, key=lambda item: bool(item[0].header) and not item[1]):
                yield from [line] if stands else self.draft.quoted_for(line, told)

    def _placed(self, element: Element, place: Line) -> list[Line]:
        """Passages word for word, and sentences of the page that are kept."""
        lines: list[Line] = []
        for number in element.cites:
            if claim := self.sheet.claim(number):
                line = self.draft.own_words(claim, place)
            elif old := self.sheet.line(number):
                self._text.kept.add(id(old))
                line = replace(old, section=place.section, heading=place.heading)
            else:
                continue
            if element.within == "item" and line.is_sentence and not line.procedure and not lines:
                marker = element.marker.strip("-")
                line = replace(line, form="item", marker=marker, depth=element.depth, joins=not element.marker)
            # The writer's paragraph takes in what is placed within it. What is placed alone keeps its own paragraphs.
            alone = line.form != "prose" or (line.by and len(element.cites) > 3)
            lines.append(line if alone else replace(line, paragraph=place.paragraph))
        return lines

    def _written(self, element: Element, verdict: Verdict, place: Line) -> Judged:
        statement = verdict.statement
        claims = tuple(self._claims[number - 1] for number in statement.cites if 1 <= number <= len(self._claims))
        leaned_on = {self._leans_on(claim) for claim in claims} - set(map(self.sheet.claim, element.cites))
        self._text.cited.update(set(claims) - leaned_on if verdict.passed else ())
        if element.form in ("code", "formula"):
            unchanged = statement.text == "\n".join(_code_lines(element.text))
            by = self.by if verdict.by else ""
            return replace(
                place, text=element.text, claims=claims, by=by, verifier=verdict.by
            ), verdict.passed and unchanged
        line = replace(
            place,
            text=statement.text,
            claims=claims if verdict.passed or not statement.label else (),
            verifier=verdict.by,
            marker=element.marker.strip("-"),
            depth=element.depth,
            joins=element.form == "item" and not element.marker,
            header=element.header,
            strong=element.strong if statement.text.startswith(element.text[: element.strong]) else 0,
            stress=element.stress if statement.text.count(element.stress) == 1 else "",
        )
        if verdict.state == QUOTED:
            quoted = self.draft.own_words(claims[0], place)
            same_form = quoted.is_sentence == line.is_sentence and not quoted.procedure
            line = replace(line, by="") if same_form else quoted
        for old in filter(None, map(self.sheet.line, element.cites if verdict.passed else ())):
            self._text.reworded.setdefault(id(old), []).append(line.paragraph)
        return line, verdict.passed
