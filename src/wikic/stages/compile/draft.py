"""The sentences of one page while it is being written, with the rules that keep every claim on it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from wikic.data.passages import LEAD
from wikic.data.records import Line
from wikic.data.schema import PageType
from wikic.language.figures import values, without_figures
from wikic.language.labels import DETAILS
from wikic.language.names import mentions
from wikic.language.words import content
from wikic.stages.compile.builtin.lexicon import POINTING
from wikic.stages.compile.topics import Fact
from wikic.verify.check import equivalent, gist

QUOTED_LEAD = 3
_AFTER_THE_NAME = re.compile(
    r"s?(?![-'’a-z的]| [A-Z])(?: ?[(（][^()（）]*[)）])?(?P<defines> (?:is|are|was|were) (?:an?|the|one)\b|是)?"
)


class Draft:
    """`facts` has each live claim by its id. `overruled` has what a person put in place of each text, if anything.

    `withheld` are new claims that say more than an overruled sentence, but repeat its figure.
    """

    def __init__(self, facts: Sequence[Fact], names: list[str], page_type: PageType, overruled: dict[str, str]) -> None:
        self.facts = {fact.claim.id: fact for fact in reversed(facts)}
        self.order = list(dict.fromkeys(fact.claim.id for fact in facts))
        self.names, self.page_type, self.overruled = names, page_type, overruled
        self.compared: tuple[str, ...] = ()
        self.lines: list[Line] = []
        self.summary: Line | None = None
        self.withheld: list[Fact] = []

    def text(self, claim: str) -> str:
        return self.facts[claim].claim.text

    def section(self, wanted: str) -> str:
        """The section of that name if the schema still has it."""
        return wanted if wanted in (LEAD, DETAILS) else self.page_type.section(wanted) or self.page_type.first_section

    def own_words(self, claim: str, section: str | None = None) -> Line:
        fact = self.facts[claim]
        paragraph = f"{fact.origin.family}#{fact.claim.passage}"
        placed = self.section(section or fact.claim.section)
        heading = fact.claim.heading if placed not in (LEAD, DETAILS) else ""
        return Line(fact.claim.text, (claim,), placed, form=fact.claim.form, heading=heading, paragraph=paragraph)

    def unplaced(self) -> list[str]:
        placed = {claim for line in self.lines for claim in line.claims}
        return [claim for claim in self.order if claim not in placed]

    def carry_over(self, old: Sequence[Line]) -> None:
        """Keep the sentences whose claims all live. One with mixed evidence gives way to those that survive."""
        known = {claim for line in old for claim in line.claims}
        fresh = [claim for claim in self.order if claim not in known]
        written = any(line.by and all(claim in self.facts for claim in line.claims) for line in old)
        for line in old:
            alive = tuple(claim for claim in line.claims if claim in self.facts)
            if line.form == "summary":
                self.summary = line if alive == line.claims else self.summary
            elif line.text in self.overruled:
                # A source that says the same again is overruled too.
                repeating = [c for c in fresh if self._restates(c, line.text) or self._revives(c, line.text)]
                self.withheld += [self.facts[claim] for claim in repeating if not self._restates(claim, line.text)]
                alive += tuple(repeating)
                if alive:
                    placed = line if written else self.own_words(alive[0])
                    self.lines.append(replace(placed, text=line.text, claims=alive, by=line.by))
            elif line.by and alive == line.claims:
                if not any(
                    other.by and set(line.claims) == set(other.claims) and other.text == line.text
                    for other in self.lines
                ):
                    self.lines.append(replace(line, section=self.section(line.section)))
            elif written or line.by or line.section == DETAILS:
                self.release(alive, line.section)
        self.place_equivalents()

    def place_struck(self, struck: Iterable[str]) -> None:
        """A claim that a person overruled before its source went is overruled when it comes back."""
        for claim in sorted(set(struck).intersection(self.unplaced())):
            self.lines.append(self.own_words(claim))
            self.overruled[self.text(claim)] = ""

    def release(self, claims: Iterable[str], section: str) -> None:
        """Add claims in their own words, unless they are on the page in their own words already."""
        for claim in claims:
            twin = next((at for at, line in enumerate(self.lines) if not line.by and self._says(line, claim)), None)
            if twin is None:
                self.lines.append(self.own_words(claim, section))
            elif claim not in self.lines[twin].claims:
                self.lines[twin] = replace(self.lines[twin], claims=(*self.lines[twin].claims, claim))

    def _says(self, line: Line, claim: str) -> bool:
        return claim in line.claims or (line.form == "prose" and equivalent(line.text, self.text(claim)))

    def _repeats(self, claim: str, other: str) -> bool:
        first, second = self.facts[claim], self.facts[other]
        apart = first.origin.family == second.origin.family and first.claim.heading != second.claim.heading
        return not apart and equivalent(first.claim.text, second.claim.text)

    def place_equivalents(self) -> None:
        """A new claim that only repeats one on the page becomes another footnote of its sentence."""
        by_gist = {
            gist(self.text(c)): (at, c)
            for at, line in enumerate(self.lines)
            if line.form == "prose"
            for c in line.claims
        }
        for claim in self.unplaced() if by_gist else ():
            at, twin = by_gist.get(gist(self.text(claim)), (0, ""))
            if twin and self._repeats(claim, twin):
                self.lines[at] = replace(self.lines[at], claims=(*self.lines[at].claims, claim))

    def place_rest(self, section: str | None = None) -> None:
        """Every claim that no sentence has, in its own words."""
        several = len({fact.origin.family for fact in self.facts.values()}) > 1
        by_gist: dict[object, int] = {}
        for claim in self.unplaced():
            block = self.facts[claim].claim.is_block
            key = gist(self.text(claim)) if several and not block else claim
            at = by_gist.setdefault(key, len(self.lines))
            if at < len(self.lines) and self._repeats(claim, self.lines[at].claims[0]):
                self.lines[at] = replace(self.lines[at], claims=(*self.lines[at].claims, claim))
            else:
                self.lines.append(self.own_words(claim, None if block else section))
        if not any(line.by for line in self.lines):
            rank = {claim: at for at, claim in enumerate(self.order)}
            self.lines.sort(key=lambda line: min(rank.get(claim, len(rank)) for claim in line.claims))

    def separate(self, claims: set[str]) -> None:
        """Disputed claims stand alone and in their own words, so that each can be attributed."""
        mixed = [
            line
            for line in self.lines
            if line.by and claims.intersection(line.claims) and line.text not in self.overruled
        ]
        self.lines = [line for line in self.lines if line not in mixed]
        for line in mixed:
            self.release(line.claims, line.section)
        if self.summary and claims.intersection(self.summary.claims):
            self.summary = None

    def settle_lead(self, disputed: set[str]) -> None:
        """A written lead stays. Otherwise the lead is the one sentence that best introduces the subject."""
        written = any(line.section == LEAD and line.by for line in self.lines)
        free = [
            at
            for at, line in enumerate(self.lines)
            if line.form in ("prose", "item") and not disputed.intersection(line.claims)
        ]
        best = None if written else min(free, key=self._lead_rank, default=None)
        opening = [] if best is None else [best]
        # A quoted lead keeps the sentences that follow it in its source, since they lean on it.
        while opening and (at := opening[-1] + 1) in free and not self.compared:
            line, before = self.lines[at], self.lines[at - 1]
            if len(opening) >= QUOTED_LEAD and not POINTING.match(line.text):
                break
            if line.by or line.form != "prose" or line.paragraph != before.paragraph or line.section == DETAILS:
                break
            opening.append(at)
        for at, line in enumerate(self.lines):
            if at in opening:
                self.lines[at] = replace(line, section=LEAD, heading="", form="prose")
            elif line.section == LEAD and not line.by:
                self.lines[at] = replace(line, section=self.page_type.first_section)

    def _lead_rank(self, at: int) -> tuple[bool, ...]:
        """A definition, else a sentence that opens a paragraph, so that none is torn from its context."""
        line = self.lines[at]
        if self.compared:
            return tuple(sorted(not mentions(line.text, name) for name in self.compared))
        claim = self.facts[line.claims[0]].claim
        text = re.sub(r"^(?:The|An?) ", "", line.text)
        rests = (text[len(name) :] for name in self.names if text[: len(name)].casefold() == name.casefold())
        opening = next(filter(None, map(_AFTER_THE_NAME.match, rests)), None)
        states = opening and opening["defines"]
        first = at == 0 or self.lines[at - 1].paragraph != line.paragraph
        named = any(mentions(line.text, name) for name in self.names)
        pointing = POINTING.match(line.text) is not None
        defines = LEAD == line.section == claim.section
        other_name = bool(defines or states) and not mentions(line.text, self.names[0])
        return not defines, not states, other_name, line.form != "prose", pointing, not first, not opening, not named

    def _restates(self, claim: str, sentence: str) -> bool:
        """Whether a claim has nothing that the sentence lacks."""
        words, numbers, negated = gist(self.text(claim))
        known = gist(f"{sentence} {' '.join(self.names)}")
        return words <= known[0] and numbers <= known[1] and negated == known[2]

    def _revives(self, claim: str, sentence: str) -> bool:
        """Whether a claim gives, of the same thing, a figure that the person took out of the sentence."""
        names = " ".join(self.names)
        struck = values(sentence) - values(f"{self.overruled[sentence]} {names}")
        if self.facts[claim].claim.is_block or not struck & values(self.text(claim)):
            return False
        ours, theirs = (content(without_figures(text)) - content(names) for text in (sentence, self.text(claim)))
        return 2 * len(ours & theirs) >= max(1, min(len(ours), len(theirs)))
