"""The lines of one page while it is being written, with the rules that keep every passage on it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from wikic.data.passages import BUILTIN, LEAD, Origin
from wikic.data.records import HISTORY, Group, Line, Record
from wikic.data.schema import COMPARISON, PageType
from wikic.language.cues import is_whole, points_back
from wikic.language.figures import values
from wikic.language.gist import equivalent, gist
from wikic.language.labels import MORE
from wikic.language.names import fold
from wikic.language.words import content
from wikic.markdown.inline import is_lead_in, width
from wikic.stages.compile.builtin import title_names
from wikic.stages.compile.corrections import overruled_too
from wikic.stages.compile.gaps import Fate, close_gaps
from wikic.stages.compile.procedures import step_heading
from wikic.stages.compile.topics import Fact
from wikic.verify.cited import bold_opening
from wikic.verify.statements import numbers

FILLER, REPEAT, ELSEWHERE = "filler", "repeat", "elsewhere"
_STOP = re.compile(r"[.!?:。！？：]\W*$")
_WORDS_OF_A_FACT = 3
_WIDEST_SCRAP = 40


def claims_of(lines: Iterable[Line]) -> set[str]:
    return {claim for line in lines for claim in line.claims}


def on_same_passages(old: Line, lines: Iterable[Line]) -> list[str]:
    """The texts of the lines that share a passage with one."""
    return [line.text for line in lines if set(line.claims) & set(old.claims)]


def is_told(old: Line, sentences: Sequence[str], share: float) -> bool:
    """Whether some sentences have a line's figures, and that share of its words."""
    said, words = " ".join(sentences), content(old.text)
    alike = len(words & content(said)) >= share * len(words)
    return bool(sentences) and alike and set(numbers(old.text)) <= set(numbers(said))


def _folded_if_scrap(quoted: Line) -> Line:
    """A few words that are no sentence, such as "Accepted", say nothing in the midst of prose. Only sentences lead."""
    scrap = quoted.form == "prose" and width(quoted.text) <= _WIDEST_SCRAP
    scrap = (scrap or (quoted.section == LEAD and quoted.form == "item")) and not _STOP.search(quoted.text)
    return replace(quoted, section=MORE, heading="") if scrap and not quoted.procedure else quoted


@lru_cache(maxsize=1024)
def _keys_of(heading: str) -> frozenset[str]:
    return frozenset(map(fold, (heading, *title_names(heading))))


class Draft:
    """`facts` has each live passage by its id, and `order` lists those that the page must account for.

    `borrowed` are passages that the writer may use, and that code never quotes. `overruled` has what a person put
    in place of each text, if anything. `withheld` are new passages that say more than an overruled sentence, but
    repeat its figure. `skipped` says why a passage is on no line. A `written` page has a model's outline.
    """

    def __init__(
        self,
        facts: Sequence[Fact],
        names: list[str],
        page_type: PageType,
        overruled: Mapping[str, str],
        borrowed: Sequence[Fact] = (),
    ) -> None:
        self.facts = {fact.claim.id: fact for fact in reversed([*facts, *borrowed])}
        self._origins: dict[str, list[Origin]] = {}
        for fact in (*facts, *borrowed):
            self._origins.setdefault(fact.claim.id, []).append(fact.origin)
        self.order = list(dict.fromkeys(fact.claim.id for fact in facts))
        self.borrowed = self.facts.keys() - set(self.order)
        self.names, self.page_type, self.overruled = names, page_type, dict(overruled)
        self._keys = set(map(fold, names[:1] if page_type.name == COMPARISON else names))
        self.lines: list[Line] = []
        self.skipped: dict[str, str] = {}
        self.withheld: list[Fact] = []
        self.written = self.rough = False
        self.quoted_before: set[str] = set()  # What the page quoted before it was written, and so must still tell.
        self.compared: set[str] | None = None  # The only passages that may be repeats, if that is known.

    def text(self, claim: str) -> str:
        return self.facts[claim].claim.text

    def _headings(self, claim: str) -> tuple[str, str]:
        """A passage's section and heading: its source's, below the last one that is the subject's name."""
        passage = self.facts[claim].claim
        path = passage.headings
        named = [at for at, heading in enumerate(path) if not self._keys.isdisjoint(_keys_of(heading))]
        shown = path[named[-1] + 1 :] if named and not (passage.procedure and named[-1] == len(path) - 1) else path
        step = step_heading(passage) if passage.procedure else ""
        shown = [heading for heading in shown if heading != step]
        section = self.page_type.section(shown[0] if shown else passage.section)
        return section or (shown[0] if shown else self.page_type.first_section), step or "".join(shown[1:][-1:])

    def own_words(self, claim: str, place: Line | None = None) -> Line:
        """A passage as a line: under its own headings, or under those of the line whose `place` it takes."""
        fact = self.facts[claim]
        passage = fact.claim
        section, heading = (place.section, place.heading) if place else self._headings(claim)
        return Line(
            passage.text,
            (claim,),
            section,
            form=passage.form,
            heading=(step_heading(passage) if passage.procedure else "") or heading,
            paragraph=f"{fact.origin.family}#{passage.paragraph}",
            marker=passage.marker,
            depth=passage.depth,
            joins=passage.joins,
            header=passage.header,
            procedure=passage.procedure,
            strong=bold_opening(passage.quote, passage.text) if passage.form == "item" else 0,
        )

    def quoted_for(self, line: Line, told: set[str]) -> list[Line]:
        """The live passages of a line that must go, quoted where it stood. They are added to those `told`.

        A lead-in always leaves something, or its list would seem to go on with the one before.
        """
        live = [c for c in line.claims if c in self.facts and c not in self.borrowed]
        alive = [c for c in live if c not in told]
        if not alive and line.by and is_lead_in(line.text):
            again = (self.own_words(claim, line) for claim in live)
            return [replace(q, form="quote", depth=0) for q in again if q.is_sentence and not q.procedure][:1]
        told.update(alive)
        quotes = [self.own_words(claim, line) for claim in alive]
        if line.form == "item":  # Whole sentences make one item, so that a list keeps its numbers.
            joins = [line.joins, *(q.is_sentence and not q.procedure and is_whole(q.text, False) for q in quotes)]
            return [
                replace(q, form="item", depth=line.depth, marker=line.marker, joins=after_stop)
                if q.is_sentence and not q.procedure
                else q
                for q, after_stop in zip(quotes, joins, strict=False)
            ]
        whole = (q.form == line.form == "prose" and bool(_STOP.search(q.text)) for q in quotes)
        return [replace(q, paragraph=line.paragraph) if joins else q for q, joins in zip(quotes, whole, strict=True)]

    def unplaced(self) -> list[str]:
        placed = claims_of(self.lines)
        return [claim for claim in self.order if claim not in placed and claim not in self.skipped]

    def carry_over(self, old: Record, lines: Sequence[Line]) -> None:
        """Keep those of a record's lines whose passages all live. One with mixed evidence gives way to its survivors.

        A page that is only quotations is made anew, but for what a person overruled.
        """
        lines = list(dict.fromkeys(lines))
        self.written = self.written or any(line.by and self.facts.keys() >= set(line.claims) for line in lines)
        known = claims_of(old.lines)
        fresh = [self.facts[claim] for claim in self.order if claim not in known]
        fallen = self._fallen(old, lines) if self.written else set(lines)
        standing = [line for line in lines if line not in fallen or line.text in self.overruled]
        told = claims_of(standing)
        fates: list[Fate] = []
        for line in lines:
            if line.text in self.overruled and not line.procedure:
                fates.append((line, self._kept_overruled(line, fresh, old)))
            elif line not in fallen:
                fates.append((line, [line]))
            elif self.written:
                self.rough = self.rough or bool(line.by)
                told -= self._told_only_by(line, standing)
                fates.append((line, list(map(_folded_if_scrap, self.quoted_for(line, told)))))
                standing += fates[-1][1]
        self.lines += close_gaps(fates) if self.written else [line for _, left in fates for line in left]
        lost = not self.facts.keys() >= known
        kept = (s for s in old.skipped if s.claim in self.facts and not (lost and s.why == REPEAT))
        kept = (s for s in kept if s.why != ELSEWHERE or self.facts[s.claim].elsewhere)  # This may now be its home.
        self.skipped = {skipped.claim: skipped.why for skipped in kept} if self.written else {}
        self._place_struck(old.head.struck)
        self._place_equivalents()

    def take_in(self, lines: Iterable[Line]) -> None:
        """Lines from other pages. From now on they stay on this one like its own, unless it tells them anew."""
        own = set(self.lines)
        live = (line for line in dict.fromkeys(lines) if self.facts.keys() >= set(line.claims))
        self.lines += [line for line in live if line not in own and line.text not in self.overruled]

    def _fallen(self, old: Record, lines: Sequence[Line]) -> set[Line]:
        """The lines that lost a passage or the source of a date, and written ones that point back at those."""
        fallen: set[Line] = set()
        for at, line in enumerate(lines):
            before = lines[at - 1]
            gone = before in fallen and before.section == line.section and before.text not in self.overruled
            if not self.facts.keys() >= set(line.claims) or (
                line.by and ((gone and points_back(line.text)) or self._lost_its_date(old, line))
            ):
                fallen.add(line)
        return fallen

    def _lost_its_date(self, old: Record, line: Line) -> bool:
        """Whether a line has a figure from the title or date of a source that went, while others have its passages."""
        origins = [origin for claim in line.claims for origin in self._origins[claim]]
        raws = {place.raw for place in old.evidence_of(line)} - {origin.raw for origin in origins}
        if not raws:
            return False
        lost = " ".join(f"{source.title} ({source.published})" for source in old.sources if source.raw in raws)
        left = (f"{o.title} ({o.published})" for o in origins)
        passages = (f"{self.facts[claim].claim.heading} ({self.text(claim)})" for claim in line.claims)
        return bool(values(line.text) & values(lost) - values(" ".join([*self.names, *left, *passages])))

    def _told_only_by(self, line: Line, standing: Sequence[Line]) -> set[str]:
        """The passages of which a line tells a figure, or several words, that the others which cite them do not."""
        found = set()
        for claim in self.facts.keys() & set(line.claims):
            others = [other for other in standing if claim in other.claims]
            if all(other.by and other.text not in self.overruled for other in others):
                said = " ".join([*self.names, *(other.text for other in others)])
                words, figures = (read(line.text) & read(self.text(claim)) - read(said) for read in (content, values))
                found |= {claim} if figures or len(words) >= _WORDS_OF_A_FACT else set()
        return found

    def _kept_overruled(self, line: Line, fresh: Sequence[Fact], old: Record) -> list[Line]:
        """An overruled line stays in the record, so that it stays off the page. So does a source that repeats it."""
        restating, reviving = overruled_too(line, self.overruled[line.text], fresh, self.names, old)
        self.withheld += reviving
        alive = (*(c for c in line.claims if c in self.facts), *(fact.claim.id for fact in restating + reviving))
        if not alive:
            return []
        placed = line if self.written else self.own_words(alive[0])
        return [replace(placed, text=line.text, claims=alive, by=line.by, form=line.form)]

    def _place_struck(self, struck: Iterable[str]) -> None:
        """A passage that a person overruled before its source went is overruled when it comes back."""
        for claim in sorted(set(struck).intersection(self.unplaced())):
            self.lines.append(self.own_words(claim))
            self.overruled[self.text(claim)] = ""

    def _repeats(self, claim: str, other: str) -> bool:
        first, second = self.facts[claim], self.facts[other]
        apart = first.origin.family == second.origin.family and first.claim.heading != second.claim.heading
        return not apart and equivalent(first.claim.text, second.claim.text)

    def _may_repeat(self, claim: str) -> bool:
        passage = self.facts[claim].claim
        return passage.form == "prose" and not passage.procedure and (self.compared is None or claim in self.compared)

    def _place_equivalents(self) -> None:
        """A new passage that only repeats one on the page becomes another footnote of its sentence."""
        unplaced = list(filter(self._may_repeat, self.unplaced()))
        prose = [(at, line) for at, line in enumerate(self.lines) if unplaced and line.form == "prose"]
        told = ((at, claim) for at, line in prose for claim in line.claims if self._may_repeat(claim))
        by_gist = {gist(self.text(claim)): (at, claim) for at, claim in told}
        for claim in unplaced if by_gist else ():
            at, twin = by_gist.get(gist(self.text(claim)), (0, ""))
            if twin and self._repeats(claim, twin):
                self.lines[at] = replace(self.lines[at], claims=(*self.lines[at].claims, claim))

    def _is_told_elsewhere(self, claim: str) -> bool:
        """Only a model's plan gives every subject a page."""
        fact = self.facts[claim]
        return self.written and bool(fact.elsewhere) and fact.origin.by != BUILTIN and claim not in self.quoted_before

    def place_rest(self) -> None:
        """Quote every passage that is not accounted for.

        On a written page they go into the folded block, but for procedures and warnings, which are never hidden.
        """
        if self.written:
            self._place_equivalents()
        several = len({fact.origin.family for fact in self.facts.values()}) > 1
        by_gist: dict[object, int] = {}
        for claim in self.unplaced():
            fact = self.facts[claim]
            at = by_gist.setdefault(
                gist(self.text(claim)) if several and self._may_repeat(claim) else claim, len(self.lines)
            )
            if self._is_told_elsewhere(claim):
                self.skipped[claim] = ELSEWHERE
                by_gist = {key: place for key, place in by_gist.items() if place < len(self.lines)}
            elif at < len(self.lines) and self._repeats(claim, self.lines[at].claims[0]):
                self.lines[at] = replace(self.lines[at], claims=(*self.lines[at].claims, claim))
            elif self.written and not (fact.claim.procedure or fact.claim.warning):
                self.lines.append(replace(self.own_words(claim), section=MORE, heading=""))
            else:
                self.lines.append(self.own_words(claim))
        if not self.written:
            rank = {claim: at for at, claim in enumerate(self.order)}
            self.lines.sort(key=lambda line: min(rank.get(claim, len(rank)) for claim in line.claims))

    def complete_procedures(self) -> None:
        """Each procedure stands once, whole and in order, where the first of its lines stood."""
        steps: dict[str, list[str]] = {}
        for claim in self.order:
            if procedure := self.facts[claim].claim.procedure:
                steps.setdefault(procedure, []).append(claim)
        lines: list[Line] = []
        for line in self.lines:
            if not line.procedure:
                lines.append(line)
            elif claims := steps.pop(line.procedure, None):
                # A warning from above the procedure's heading goes under that heading.
                first = next((c for c in claims if self.facts[c].claim.form != "quote"), claims[0])
                place = line if self.written and line.section not in (LEAD, MORE) else self.own_words(first)
                place = replace(place, heading="") if step_heading(self.facts[first].claim) else place
                lines += [self.own_words(claim, place) for claim in claims]
        for claims in steps.values():  # Only sentences about it were written.
            if all(map(self._is_told_elsewhere, claims)):
                continue
            place = self.own_words(next((c for c in claims if self.facts[c].claim.form != "quote"), claims[0]))
            lines += [self.own_words(claim, place) for claim in claims]
        self.lines, placed = lines, claims_of(lines)
        self.skipped = {claim: why for claim, why in self.skipped.items() if claim not in placed}

    def separate(self, groups: Iterable[Group]) -> None:
        """Passages that disagree also stand alone and in their own words, so that each can be attributed.

        A written sentence stays if it rests on all of them, or on the present state of what changed. So does any
        that gives none of their figures, or that tells a history which its writer knew of. A history that
        is written in full needs no quotations.
        """
        for group in groups:
            claims, known = group.claims, group.kind == HISTORY and bool(group.by)
            current = max(claims, key=lambda claim: self.facts[claim].origin.date) if group.kind == HISTORY else ""
            if known and claims_of(line for line in self.lines if line.by) >= set(claims):
                continue
            told = claims_of(line for line in self.lines if not line.by or line.text in self.overruled)
            lines: list[Line] = []
            for line in self.lines:
                cited = set(claims).intersection(line.claims)
                fair = not line.by or line.text in self.overruled or cited in (set(), {current}, set(claims))
                figures = [values(self.text(claim)) for claim in cited]
                fair = fair or (all(figures) and not any(values(line.text) & stated for stated in figures))
                lines += [line] if fair or known else self.quoted_for(line, told)
            # Should the group end, a quotation of what the prose tells is left in the folded block.
            written = claims_of(line for line in lines if line.by)
            quotes = (self.own_words(claim) for claim in claims if claim not in told)
            self.lines = lines + [replace(q, section=MORE, heading="") if q.claims[0] in written else q for q in quotes]
            self.skipped = {claim: why for claim, why in self.skipped.items() if claim not in claims}

    def drop_emptied_lead_ins(self) -> None:
        """A written sentence that introduces a list goes when nothing but written prose follows in its section."""
        following = [*self.lines[1:], None]
        emptied = [
            line
            for line, after in zip(self.lines, following, strict=False)
            if line.by and is_lead_in(line.text) and line.text not in self.overruled
            if after is None
            or after.section != line.section
            or (after.by and after.form == "prose" and after.paragraph != line.paragraph)
        ]
        self.lines = [line for line in self.lines if line not in emptied]

    def arrange(self) -> None:
        """Bring the lines of each section together, the lead first and the folded block last.

        Text with no heading of its own comes first in its section, or it would seem to belong under another's.
        """
        first = [LEAD] if self.written else [LEAD, self.page_type.first_section]
        sections = dict.fromkeys([*first, *(line.section for line in self.lines if line.section != MORE), MORE])
        rank = {section: at for at, section in enumerate(sections)}
        headings: dict[tuple[str, str], int] = {}
        keyed = []
        for procedure, run in groupby(self.lines, key=lambda line: line.procedure):
            lines = list(run)
            for line in lines:
                opening = lines[0] if procedure else line
                order = (
                    headings.setdefault((opening.section, opening.heading), len(headings)) if opening.heading else -1
                )
                keyed.append(((rank[opening.section], order), line))
        self.lines = [line for _, line in sorted(keyed, key=lambda item: item[0])]
