"""Having a model write or revise a page, and weaving what it returns into the lines that the page has."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from wikic.data.manuscripts import Manuscript
from wikic.data.passages import LEAD, Rejection
from wikic.data.records import CONFLICT, HISTORY, Group, Line
from wikic.language.cues import points_back
from wikic.language.labels import INFERENCE, MORE, label
from wikic.language.negation import is_negated
from wikic.language.words import content, estimate_tokens, language_name, language_of
from wikic.llm.requests import Kind, Payload, Request
from wikic.markdown.inline import is_lead_in
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.conflicts import is_plausible
from wikic.stages.compile.draft import FILLER, REPEAT, Draft, claims_of, is_told, on_same_passages
from wikic.stages.compile.prose import Prose, Text
from wikic.stages.compile.sheet import Sheet, sheet_for, sheets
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

    Sections in `revised` are shown whether or not they resemble the new passages. A `new_theme` is to be verified.
    """

    page: str
    language: str
    guidance: str
    outline: Sequence[str] = ()
    neighbours: dict[str, str] = field(default_factory=dict)
    purpose: str = ""
    revised: Sequence[str] = ()
    check_title: bool = False
    new_theme: str = ""


def _weave(new: list[T], old: Sequence[T], place_of: Callable[[T], int | None], restored: Callable[[T], bool]) -> None:
    """Put back into `new` the `restored` items of `old`, each after the item that it followed there."""
    at = 0
    for item in old:
        if restored(item):
            new.insert(at, item)
            at += 1
        elif (place := place_of(item)) is not None:
            at = place + 1


def _into_new_sections(old: Sequence[Line], new: Sequence[Line], gone: set[int], unseen: set[int]) -> list[Line]:
    """The old lines. What is left of a section that was broken up goes where most of it went, not under a dead heading.

    `gone` has the ids of the lines that are told anew, and is kept up to date. `unseen` has those that were not shown.
    """
    standing = {LEAD, MORE, *(line.section for line in new), *(line.section for line in old if id(line) in unseen)}
    openings = {line.section: line for line in reversed(old)}.values()
    standing |= {x.section for x in openings if id(x) not in gone and points_back(x.text)}  # It leans on its heading.
    went: dict[str, Counter[str]] = {}
    for line in (line for line in old if id(line) in gone and line.section not in standing):
        sharing = (other.section for other in new if other.section != LEAD and set(other.claims) & set(line.claims))
        went.setdefault(line.section, Counter()).update(sharing)
    homes = {section: counts.most_common(1)[0][0] for section, counts in went.items() if counts}
    moved = [(line, replace(line, section=homes[line.section])) for line in old if line.section in homes]
    gone.update(id(there) for line, there in moved if id(line) in gone)  # They show where the others belong.
    return [*(line for line in old if line.section not in homes), *(there for _, there in moved)]


def _is_retyped(old: Line, new: Line) -> bool:
    return old.form == new.form and is_told(old, [new.text], 0.9) and is_negated(old.text) == is_negated(new.text)


class Writer:
    """One page's dealings with the model. Its attributes collect what the replies bring besides the lines."""

    def __init__(self, draft: Draft, brief: Brief, inputs: Inputs, outcome: Outcome) -> None:
        self.draft, self.brief, self.inputs, self.outcome = draft, brief, inputs, outcome
        self.groups: list[Group] = []
        self.rejected: list[Rejection] = []
        self.by, self.title, self.theme = "", draft.names[0], ""
        self.summary: Line | None = None

    def write(self, claims: Sequence[str], manuscript: Manuscript | None = None) -> bool:
        """Work the passages into the draft. Returns False, and leaves the draft alone, while a reply is awaited.

        With a manuscript, the model is only asked to verify and repair.
        """
        asked = len(self.outcome.requests)
        if manuscript:
            self.by = manuscript.by
            page = WrittenPage(manuscript.markdown, "", "", list(manuscript.conflicts), list(manuscript.changes))
            replies = self._checked(sheet_for(self.draft, claims, manuscript), page)
        else:
            replies = [reply for sheet in sheets(self.draft, claims, self.brief.revised) for reply in self._ask(sheet)]
        if len(self.outcome.requests) > asked:
            return False
        for sheet, page, text in replies:
            self._merge(
                sheet, text, {id(sheet.line(n)) for n in sheet.own_numbers(read_numbers(",".join(page.changes)))}
            )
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
        return self._checked(sheet, reply.content)

    def _checked(self, sheet: Sheet, page: WrittenPage) -> list[tuple[Sheet, WrittenPage, Text]]:
        brief, manuscript = self.brief, sheet.manuscript
        text = Prose(sheet, self.by, manuscript.titles if manuscript else list(brief.neighbours), brief.outline).check(
            page.markdown,
            brief.page,
            brief.language,
            lambda request: self.outcome.ask(self.inputs, request),
            brief.check_title and sheet.leads,
            manuscript.summary if manuscript else "",
            brief.new_theme,
        )
        if text and sheet.leads:
            self.title, self.summary, self.theme = text.title, text.summary, text.theme
        return [(sheet, page, text)] if text else []

    def _merge(self, sheet: Sheet, text: Text, outdated: set[int]) -> None:
        """The reply's sections take the place of the page's. A line that it neither keeps nor rewords is put back.

        The `outdated` lines, by their ids, may be retold in wholly other words.
        """
        draft, new = self.draft, text.lines
        if not new:
            return
        gone, old = self._superseded(sheet, text, outdated), draft.lines
        left = set(map(id, sheet.shown)) - gone
        if any(line.section == LEAD for line in new):  # What it leaves out of the old lead opens the first section.
            first = next(
                (x.section for x in [*old, *new] if x.section not in (LEAD, MORE, "")), draft.page_type.first_section
            )
            old = [replace(x, section=first) if x.section == LEAD and id(x) in left else x for x in old]
        if sheet.manuscript:
            old = _into_new_sections(old, new, gone, set(map(id, draft.lines)) - set(map(id, sheet.shown)))
        sections = list(dict.fromkeys(line.section for line in new))
        _weave(
            sections,
            list(dict.fromkeys([LEAD, *(line.section for line in old)])),
            lambda section: sections.index(section),
            lambda section: section not in sections,
        )
        draft.lines = list(dict.fromkeys(x for section in sections for x in self._section(section, new, old, gone)))
        draft.written = True

    def _superseded(self, sheet: Sheet, text: Text, outdated: set[int]) -> set[int]:
        """The ids of the shown lines that the reply keeps, tells anew or leaves to other pages."""
        draft, new, whole = self.draft, text.lines, sheet.manuscript
        cited, returned = claims_of(new), {line.section for line in new}
        gone = {id(line) for line in sheet.shown if id(line) in text.kept}
        for line in sheet.shown:
            revised = bool(whole) or line.section in returned  # A writer takes other sections to stay as they are.
            around = [other.text for other in new if other.paragraph in text.reworded.get(id(line), ())]
            alike = 0 if id(line) in outdated else 0.25 if revised else 0.75
            if (revised and draft.borrowed >= set(line.claims)) or (whole and line in whole.leaving):
                gone.add(id(line))  # Its facts are told on other pages.
            elif cited >= set(line.claims) and is_told(line, around, alike):
                gone.add(id(line))
            elif whole and cited >= set(line.claims) and is_told(line, on_same_passages(line, new), 0.5):
                gone.add(id(line))  # The page was written whole, and says it again from the same passages.
            elif any(_is_retyped(line, other) for other in new):
                gone.add(id(line))  # The writer said it again without citing it.
                draft.skipped |= dict.fromkeys(set(line.claims) - cited - draft.borrowed, REPEAT)
        if LEAD in returned:  # The old lead only summed up what the sections tell.
            body = [*new, *(line for line in draft.lines if line.section != LEAD and id(line) not in gone)]
            for line in (line for line in sheet.shown if line.section == LEAD):
                telling = [other for other in body if set(other.claims) & set(line.claims)]
                if claims_of(telling) >= set(line.claims) and is_told(line, [x.text for x in (*telling, *new)], 0.5):
                    gone.add(id(line))
        return gone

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
            if claim in draft.borrowed or fact.claim.procedure or (fact.elsewhere and claim not in draft.quoted_before):
                continue
            has_figures = not any(map(said.lacks, numbers(_TICKET.sub("", fact.claim.text))))
            introduces = is_lead_in(fact.claim.text)
            if told := bool(sheet.manuscript and claim in sheet.manuscript.spare):
                draft.skipped |= {} if claim in citing else {claim: FILLER}
            elif claim in text.cited or (introduces and claim in citing):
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
                named = sheet.own_numbers(read_numbers(listed))
                found = [sheet.claim(n) or next(iter(getattr(sheet.line(n), "claims", ())), "") for n in named]
                claims = sorted(set(found) - {""} - self.draft.borrowed)
                if is_plausible(kind, [self.draft.facts[claim] for claim in claims]):
                    self.groups.append(Group(kind, tuple(claims), self.by))
