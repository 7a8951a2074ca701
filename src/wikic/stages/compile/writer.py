"""Having a model write or revise a page, and weaving what it returns into the lines that the page has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from wikic.data.passages import LEAD, Rejection
from wikic.data.records import CONFLICT, HISTORY, Group, Line
from wikic.language.labels import INFERENCE, MORE, label
from wikic.language.negation import is_negated
from wikic.language.words import content, estimate_tokens, language_name, language_of
from wikic.llm.requests import Kind, Payload, Request
from wikic.markdown.inline import is_lead_in
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.conflicts import is_plausible
from wikic.stages.compile.draft import FILLER, REPEAT, Draft, claims_of
from wikic.stages.compile.prose import Prose, Text
from wikic.stages.compile.sheet import Sheet, sheets
from wikic.stages.compile.topics import Fact
from wikic.verify.cited import read_numbers
from wikic.verify.statements import Literals, numbers
from wikic.workspace.overlay import Diagnostic

T = TypeVar("T")

_PASSAGES_AN_ASIDE = 10
"""One passage in this many may be cited for what it adds to its neighbours, with none of its own words."""
_TICKET = re.compile(r"#\d+")
"""The number of an issue or pull request, which is no figure that a reader would miss."""


@dataclass
class WrittenPage:
    markdown: str
    filler: str = ""
    repeats: str = ""
    conflicts: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


def _size(payload: Payload) -> int:
    new, sources = estimate_tokens(payload["passages"]), int(payload["passages"].count("\n# "))
    return 100 + new * 2 // 3 + 15 * sources + estimate_tokens(payload["current"]) // 4


WRITE = Kind(
    "write",
    2,
    WrittenPage,
    _size,
    lambda payloads: {"conflicts": {"maxItems": 8}, "changes": {"maxItems": 8}},
    per_call=8,
)


@dataclass(frozen=True)
class Brief:
    """What the writer is told of a page besides its passages. `neighbours` describes other pages, by title.

    Sections in `revised` are shown whether or not they resemble the new passages.
    """

    page: str
    language: str
    guidance: str
    outline: Sequence[str] = ()
    neighbours: dict[str, str] = field(default_factory=dict)
    purpose: str = ""
    revised: Sequence[str] = ()
    check_title: bool = False


def _weave(new: list[T], old: Sequence[T], place_of: Callable[[T], int | None], restored: Callable[[T], bool]) -> None:
    """Put back into `new` the `restored` items of `old`, each after the item that it followed there."""
    at = 0
    for item in old:
        if restored(item):
            new.insert(at, item)
            at += 1
        elif (place := place_of(item)) is not None:
            at = place + 1


def _is_told(old: Line, sentences: Sequence[str], share: float) -> bool:
    """Whether some sentences have a line's figures, and that share of its words."""
    said, words = " ".join(sentences), content(old.text)
    alike = len(words & content(said)) >= share * len(words)
    return bool(sentences) and alike and set(numbers(old.text)) <= set(numbers(said))


def _is_retyped(old: Line, new: Line) -> bool:
    return old.form == new.form and _is_told(old, [new.text], 0.9) and is_negated(old.text) == is_negated(new.text)


class Writer:
    """One page's dealings with the model. `groups`, `rejected`, `by` and `title` collect what the replies bring."""

    def __init__(self, draft: Draft, brief: Brief, inputs: Inputs, outcome: Outcome) -> None:
        self.draft, self.brief, self.inputs, self.outcome = draft, brief, inputs, outcome
        self.groups: list[Group] = []
        self.rejected: list[Rejection] = []
        self.by, self.title = "", draft.names[0]

    def write(self, claims: Sequence[str]) -> bool:
        """Work the passages into the draft. Returns False, and leaves the draft alone, while a reply is awaited."""
        asked = len(self.outcome.requests)
        replies = [reply for sheet in sheets(self.draft, claims, self.brief.revised) for reply in self._ask(sheet)]
        if len(self.outcome.requests) > asked:
            return False
        for sheet, page, text in replies:
            self._merge(sheet, text, {id(sheet.line(n)) for listed in page.changes for n in read_numbers(listed)})
            self._note_groups(sheet, page)
            self.rejected += text.rejected
        for sheet, page, text in replies:
            self._account_for(sheet, page, text)
        if untested := next((text.untested for _, _, text in replies if text.untested), None):
            message = f"{self.brief.page} quotes its sources, because {untested}. Name a stronger model as --judge."
            self.outcome.diagnostics.append(Diagnostic(self.brief.page, message))
            self.draft.rough = True
        return True

    def _request(self, sheet: Sheet) -> Request[WrittenPage]:
        brief = self.brief
        continued = "" if sheet.leads else "Others write the lead and more of this page. Write sections only."
        payload = {
            "title": self.draft.names[0],
            "brief": f"{brief.purpose} {continued}".strip(),
            "outline": list(brief.outline),
            "neighbours": [f"{title} ({about})" if about else title for title, about in brief.neighbours.items()],
            "passages": sheet.passages(),
            "current": sheet.current(),
        }
        setting = {
            "language": language_name(brief.language),
            "guidance": brief.guidance,
            "inference": label(f"{INFERENCE}:", brief.language),
        }
        return Request(WRITE, payload, brief.page, setting)

    def _ask(self, sheet: Sheet) -> list[tuple[Sheet, WrittenPage, Text]]:
        reply = self.outcome.ask(self.inputs, self._request(sheet))
        if reply is None:
            return []
        self.by = reply.by
        if reply.content is None:
            return [answered for half in sheet.halves() for answered in self._ask(half)]
        brief = self.brief
        text = Prose(sheet, reply.by, list(brief.neighbours), brief.outline).check(
            reply.content.markdown,
            brief.page,
            brief.language,
            lambda request: self.outcome.ask(self.inputs, request),
            brief.check_title and sheet.leads,
        )
        if text and sheet.leads:
            self.title = text.title
        return [(sheet, reply.content, text)] if text else []

    def _merge(self, sheet: Sheet, text: Text, outdated: set[int]) -> None:
        """The reply's sections take the place of the page's. A line that it neither keeps nor rewords is put back.

        The `outdated` lines, by their ids, may be retold in wholly other words.
        """
        draft, new = self.draft, text.lines
        if not new:
            return
        shown, cited = set(map(id, sheet.shown)), claims_of(new)
        gone = {id(line) for line in sheet.shown if id(line) in text.kept}
        returned = {line.section for line in new}
        for line in sheet.shown:
            around = [other.text for other in new if other.paragraph in text.reworded.get(id(line), ())]
            alike = 0.25 if line.section in returned else 0.75  # The writer takes other sections to stay as they are.
            if line.section in returned and draft.borrowed >= set(line.claims):
                gone.add(id(line))  # Its facts are told on other pages.
            elif cited >= set(line.claims) and _is_told(line, around, 0 if id(line) in outdated else alike):
                gone.add(id(line))
            elif any(_is_retyped(line, other) for other in new):
                gone.add(id(line))  # The writer said it again without citing it.
                draft.skipped |= dict.fromkeys(set(line.claims) - cited - draft.borrowed, REPEAT)
        led = any(line.section == LEAD for line in new)
        if led:  # The old lead only summed up what the sections tell.
            body = [*new, *(line for line in draft.lines if line.section != LEAD and id(line) not in gone)]
            for line in (line for line in sheet.shown if line.section == LEAD):
                telling = [other for other in body if set(other.claims) & set(line.claims)]
                if claims_of(telling) >= set(line.claims) and _is_told(line, [x.text for x in (*telling, *new)], 0.5):
                    gone.add(id(line))
        old = [line for line in draft.lines if not (led and line.form == "summary")]
        if led:  # What the new lead leaves out of the old one opens the first section.
            first = next(
                (x.section for x in [*old, *new] if x.section not in (LEAD, MORE, "")), draft.page_type.first_section
            )
            old = [replace(x, section=first) if x.section == LEAD and id(x) in shown - gone else x for x in old]
        sections = list(dict.fromkeys(line.section for line in new))
        _weave(
            sections,
            list(dict.fromkeys([LEAD, *(line.section for line in old)])),
            lambda section: sections.index(section),
            lambda section: section not in sections,
        )
        draft.lines = [line for section in sections for line in self._section(section, new, old, gone)]
        draft.written = True

    @staticmethod
    def _section(section: str, new: Sequence[Line], old: Sequence[Line], gone: set[int]) -> list[Line]:
        lines = [line for line in new if line.section == section]

        def successor(line: Line) -> int | None:
            """Where a line that went is now told. What followed it does not split a table or list of another form."""
            own = set(line.claims)
            shares = [len(own & set(other.claims)) / len(own | set(other.claims)) for other in lines]
            at = shares.index(max(shares)) if any(shares) else None
            while (
                at is not None
                and at + 1 < len(lines)
                and lines[at + 1].form != line.form
                and lines[at + 1].form != "prose"
            ):
                at += 1
            return at

        _weave(lines, [line for line in old if line.section == section], successor, lambda line: id(line) not in gone)
        return lines

    def _account_for(self, sheet: Sheet, page: WrittenPage, text: Text) -> None:
        """Note what the writer left out on purpose. A passage that it cites and does not tell is quoted all the same.

        Neither a procedure nor a warning is ever left out, and no more than half of the passages are filler.
        """
        draft = self.draft
        said = Literals([*draft.names, *(t for x in draft.lines for t in (x.text, x.section, x.heading, x.header))])
        citing: dict[str, list[Line]] = {}
        for line in draft.lines:
            for claim in line.claims:
                citing.setdefault(claim, []).append(line)
        filler, repeats = (set(map(sheet.claim, read_numbers(listed))) for listed in (page.filler, page.repeats))
        asides = len(sheet.claims) // _PASSAGES_AN_ASIDE
        for claim in sheet.claims:
            fact = draft.facts[claim]
            if claim in draft.borrowed or fact.elsewhere or fact.claim.procedure:
                continue
            has_figures = not any(map(said.lacks, numbers(_TICKET.sub("", fact.claim.text))))
            introduces = is_lead_in(fact.claim.text)
            if claim in text.cited or (introduces and claim in citing):
                told = has_figures and (introduces or self._echoes(fact, citing.get(claim, ())))
                if has_figures and asides and not told and not fact.claim.warning and not fact.claim.is_block:
                    told, asides = True, asides - 1
            elif text.untested or not text.lines or fact.claim.warning:
                told = False
            elif told := claim in filler and len(filler) * 2 <= len(sheet.claims):
                draft.skipped[claim] = FILLER
            elif told := claim in repeats and has_figures and self._echoes(fact, draft.lines):
                draft.skipped[claim] = REPEAT
            if not told and claim in citing and all(line.by for line in citing[claim]):
                quoted = draft.own_words(claim)
                draft.lines.append(quoted if fact.claim.warning else replace(quoted, section=MORE, heading=""))

    def _echoes(self, fact: Fact, lines: Sequence[Line]) -> bool:
        """Whether some lines have any of a passage's words. A short or translated one is taken on trust."""
        words = content(fact.claim.text) - content(" ".join(self.draft.names))
        said = " ".join(f"{line.header} {line.text}" for line in lines)
        return len(words) < 2 or bool(words & content(said)) or language_of(said) != language_of(fact.claim.text)

    def _note_groups(self, sheet: Sheet, page: WrittenPage) -> None:
        for kind, groups in ((CONFLICT, page.conflicts), (HISTORY, page.changes)):
            for listed in groups:
                found = [
                    sheet.claim(n) or next(iter(getattr(sheet.line(n), "claims", ())), "") for n in read_numbers(listed)
                ]
                claims = sorted(set(found) - {""} - self.draft.borrowed)
                if is_plausible(kind, [self.draft.facts[claim] for claim in claims]):
                    self.groups.append(Group(kind, tuple(claims), self.by))
