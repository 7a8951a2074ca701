"""What a page's writer is shown: new passages, and the part of the page that they bear on, all numbered."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import groupby

from wikic.data.manuscripts import Manuscript
from wikic.data.passages import LEAD
from wikic.data.records import Line
from wikic.language.labels import MORE
from wikic.language.words import content, estimate_tokens
from wikic.markdown.bold import with_bold
from wikic.stages.compile.document import tokens
from wikic.stages.compile.draft import Draft
from wikic.stages.compile.excerpts import excerpt, kind_of
from wikic.stages.compile.topics import Fact
from wikic.verify.cited import numbered

SHEET_TOKENS = 6000
SHEET_SOURCES = 40
SHOWN_TOKENS = 1000
"""How much of a page is shown for a revision, beyond its lead and the size of the new passages."""


@dataclass
class Sheet:
    """`claims` are numbered from 1, and the `shown` lines go on from there. Only the first sheet writes the lead.

    A sheet with a `manuscript` is not asked about, since that is its reply.
    """

    draft: Draft
    claims: list[str]
    shown: list[Line] = field(default_factory=list)
    leads: bool = True
    manuscript: Manuscript | None = None

    def claim(self, number: int) -> str | None:
        return self.claims[number - 1] if 1 <= number <= len(self.claims) else None

    def line(self, number: int) -> Line | None:
        at = number - len(self.claims) - 1
        return self.shown[at] if 0 <= at < len(self.shown) else None

    def halves(self) -> list["Sheet"]:
        """Smaller sheets: without the page's sections, then with half of the passages each."""
        if len(lead := [line for line in self.shown if line.section == LEAD]) < len(self.shown):
            return [replace(self, shown=lead)]
        middle = len(self.claims) // 2
        if not middle:
            return []
        return [replace(self, claims=self.claims[:middle]), Sheet(self.draft, self.claims[middle:], leads=False)]

    def passages(self) -> str:
        facts = [self.draft.facts[claim] for claim in self.claims]
        return numbered({n: excerpt(fact.claim, fact.origin, _note(fact)) for n, fact in enumerate(facts, 1)})

    def current(self) -> str:
        """The shown lines as Markdown with their numbers. Other sections are only named."""
        numbers = {id(line): number for number, line in enumerate(self.shown, len(self.claims) + 1)}
        return outline(self.draft.lines, numbers)

    def own_numbers(self, numbers: Iterable[int]) -> tuple[int, ...]:
        """The sheet's numbers for those that a reply cites."""
        if self.manuscript is None:
            return tuple(numbers)
        passages, lines = self.manuscript.passages, self.manuscript.lines
        own: dict[object, int] = {item: n for n, item in enumerate([*self.claims, *self.shown], 1)}
        return tuple(filter(None, (own.get(passages.get(number) or lines.get(number)) for number in numbers)))


def outline(lines: Sequence[Line], numbers: Mapping[int, int]) -> str:
    """Those lines that have `numbers`, by their ids, as Markdown. Other sections are only named."""
    parts = []
    for section, members in groupby(lines, key=lambda line: line.section):
        shown = [line for line in members if id(line) in numbers]
        if section not in (LEAD, MORE, ""):
            parts.append(f"## {section}{'' if shown else ' (not shown)'}")
        parts += _numbered_lines(shown, numbers)
    return "\n".join(parts)


def _note(fact: Fact) -> str:
    return f"on {fact.elsewhere}" if fact.elsewhere else kind_of(fact.claim)


def _numbered_lines(lines: Sequence[Line], numbers: Mapping[int, int]) -> Iterator[str]:
    heading = ""
    for (under, form, header, _), run in groupby(lines, key=lambda x: (x.heading, x.form, x.header, x.paragraph)):
        if under not in ("", heading):
            yield f"### {under}"
        heading = under
        if header:
            yield header
        texts = [
            (x, f"{{{numbers[id(x)]}}} {'(procedure) ' if x.procedure else ''}{with_bold(x.text, x.bold)}") for x in run
        ]
        if form == "prose":
            yield " ".join(text for _, text in texts)
        else:
            yield from (f"{'  ' * x.depth}{x.marker or '-'} {text}" if form == "item" else text for x, text in texts)


def size_of(lines: Sequence[Line]) -> int:
    return sum(estimate_tokens(line.text) + 3 for line in lines)


def bearing_on(lines: Sequence[Line], words: Set[str], room: int, wanted: Sequence[str] = ()) -> list[Line]:
    """The lead, the `wanted` sections, and those most like some words, while there is room.

    Of a section that is too long, the writer sees the lines that are most like them.
    """
    sections: dict[str, list[Line]] = {}
    for line in lines:
        sections.setdefault(line.section, []).append(line)

    def likeness(lines: Sequence[Line]) -> float:
        own = content(" ".join(f"{line.section} {line.text}" for line in lines))
        return float(len(own & words) / (len(own) + 1) ** 0.5)

    chosen = sections.pop(LEAD, [])
    for rank, section in enumerate(sorted(sections, key=lambda name: (name not in wanted, -likeness(sections[name])))):
        whole = size_of(sections[section]) <= room
        for line in sorted(sections[section], key=lambda line: -likeness([line])) if whole or not rank else ():
            if (room := room - size_of([line])) >= 0:
                chosen.append(line)
    shown = set(map(id, chosen))
    return [line for line in lines if id(line) in shown]


def sheets(draft: Draft, claims: Sequence[str], wanted: Sequence[str] = ()) -> list[Sheet]:
    """The passages in as few sheets as fit. They are written side by side, so only the first revises the page."""
    found, size, raws = [Sheet(draft, [])], 0, set[str]()
    for claim in claims:
        fact = draft.facts[claim]
        full = size + tokens(fact.claim) > SHEET_TOKENS or len(raws | {fact.origin.raw}) > SHEET_SOURCES
        if full and size and fact.claim.step < 2:
            found.append(Sheet(draft, [], leads=False))
            size, raws = 0, set()
        found[-1].claims.append(claim)
        size += tokens(fact.claim)
        raws.add(fact.origin.raw)
    first = found[0].claims
    lines = [
        x for x in draft.lines if x.section not in (MORE, "") and x.text not in draft.overruled and not x.procedure
    ]
    words = content(" ".join(map(draft.text, first))) - content(" ".join(draft.names))
    room = SHOWN_TOKENS + sum(tokens(draft.facts[claim].claim) for claim in first) // 2
    found[0].shown = bearing_on(lines, words, room, wanted)
    return found


def sheet_for(draft: Draft, claims: Sequence[str], manuscript: Manuscript) -> Sheet:
    """The passages to account for and those that a manuscript cites, with the lines that it saw here or draws on."""
    cited = (manuscript.passages[number] for number in manuscript.cited if number in manuscript.passages)
    own = {line: line for line in draft.lines}
    lines = [
        *manuscript.shown,
        *manuscript.arriving,
        *(manuscript.lines[n] for n in manuscript.cited if n in manuscript.lines),
    ]
    live = (own.get(x, x) for x in dict.fromkeys(lines) if draft.facts.keys() >= set(x.claims))
    claims = [claim for claim in dict.fromkeys([*claims, *cited]) if claim in draft.facts]
    return Sheet(draft, claims, [line for line in live if line.text not in draft.overruled], manuscript=manuscript)
