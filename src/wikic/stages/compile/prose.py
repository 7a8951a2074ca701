"""Having a model write a page's new claims, and checking each sentence that it returns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from wikic.data.passages import LEAD, Rejection
from wikic.data.records import Group, Line
from wikic.language.figures import values, without_figures
from wikic.language.labels import DETAILS
from wikic.language.names import fold, split_qualifier
from wikic.language.words import content, estimate_tokens, likeness
from wikic.llm.kinds import VERIFY, WRITE, Written, WrittenSentence
from wikic.llm.requests import Payload, Request
from wikic.markdown.inline import plain, width
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.conflicts import CONFLICT, HISTORY, is_plausible
from wikic.stages.compile.draft import Draft
from wikic.verify.check import covers, fault, is_near_copy

BATCH_TOKENS = 1800
NEAREST = 8
_ABOUT_THE_PIPELINE = content("draft claim disk page wiki sentence source fresh 草稿 页面")


def _unnumbered(text: str) -> str:
    """A weak model copies the number that a claim has in its prompt."""
    return re.sub(r"^\d\d?\.(?: |$)", "", plain(text))


@dataclass
class Prose:
    """One page's dealings with the model. `groups` and `rejected` collect what its replies bring."""

    draft: Draft
    page: str
    title: str
    setting: Payload
    inputs: Inputs
    outcome: Outcome
    groups: list[Group] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)

    def write(self, claims: list[str]) -> None:
        """Add sentences for the claims. What no sentence covers goes under "Further details"."""
        existing = [line for line in self.draft.lines if line.form == "prose" and line.text not in self.draft.overruled]
        led = any(line.section == LEAD and line.by for line in self.draft.lines)
        claims = sorted(claims, key=lambda claim: self.draft.facts[claim].claim.section != LEAD)
        for number, batch in enumerate(self._batches(claims)):
            self._write_batch(batch, existing, lead=not led and not number)
        self.draft.lines = self._without_partial(claims)
        placed = {claim for line in self.draft.lines for claim in line.claims}
        self.draft.release([claim for claim in claims if claim not in placed], DETAILS)

    def _batches(self, claims: list[str]) -> Iterator[list[str]]:
        batch: list[str] = []
        size = 0
        for claim in claims:
            size += estimate_tokens(self.draft.text(claim)) + 25
            if batch and size > BATCH_TOKENS:
                yield batch
                batch, size = [], estimate_tokens(self.draft.text(claim))
            batch.append(claim)
        yield batch

    def _nearest(self, batch: list[str], existing: list[Line], lead: bool) -> list[str]:
        """The claims of the few sentences that the new ones may repeat, extend or contradict."""
        subject = content(" ".join(self.draft.names))
        wanted = [content(self.draft.text(claim)) - subject for claim in batch]

        def closeness(line: Line) -> float:
            words = content(line.text) - subject
            shares = (len(words & other) / (len(words | other) or 1) for other in wanted)
            return 2.0 if lead and line.section == LEAD else max(shares, default=0.0)

        near: list[str] = []
        most = min(NEAREST, len(batch) + 1)
        for line in sorted(existing, key=closeness, reverse=True)[:most]:
            if closeness(line) >= 0.2 and len(near) + len(line.claims) <= most + (not near):
                near += [claim for claim in line.claims if claim not in near]
        return near

    def _write_batch(self, batch: list[str], existing: list[Line], lead: bool) -> None:
        draft = self.draft
        offered = batch + self._nearest(batch, existing, lead)
        claims = [
            {"text": draft.text(c), "date": draft.facts[c].origin.published, "old": c not in batch} for c in offered
        ]
        payload = {
            "title": self.title,
            "sections": [LEAD] * lead + list(draft.page_type.sections),
            "claims": claims,
        }
        reply = self.outcome.ask(self.inputs, Request(WRITE, payload, self.page, self.setting))
        if reply and reply.content:
            self._take(reply.content, reply.by, offered, set(batch), lead)
        elif reply and len(batch) > 1:
            self._write_batch(batch[: len(batch) // 2], existing, lead)
            self._write_batch(batch[len(batch) // 2 :], existing, lead=False)

    def _take(self, written: Written, by: str, offered: list[str], new: set[str], lead: bool) -> None:
        draft = self.draft
        accepted: list[Line] = []
        for sentence in written.sentences:
            line = self._checked(sentence, offered, by, lead)
            if line and any(c in new or line.section == LEAD for c in line.claims if not self._covered(c, accepted)):
                twin = next((at for at, other in enumerate(accepted) if other.text == line.text), None)
                if twin is None:
                    accepted.append(line)
                else:
                    claims = tuple(dict.fromkeys(accepted[twin].claims + line.claims))
                    accepted[twin] = replace(accepted[twin], claims=claims)
        whole = {claim for claim in offered if self._covered(claim, accepted)}
        for line in accepted:
            replaced = [
                at
                for at, old in enumerate(draft.lines)
                if old not in accepted and old.text not in draft.overruled and old.form == "prose"
                if whole.issuperset(old.claims) and set(old.claims) & set(line.claims)
            ]
            if replaced and line.section != LEAD and draft.lines[replaced[0]].by:
                line = replace(line, section=draft.lines[replaced[0]].section)
            draft.lines = [old for at, old in enumerate(draft.lines) if at not in replaced]
            draft.lines.insert(replaced[0] if replaced else len(draft.lines), line)
        if lead and (summary := _unnumbered(written.summary)):
            self._take_summary(
                summary, by, [c for line in accepted if line.section == LEAD for c in line.claims], offered
            )
        for kind, groups in ((CONFLICT, written.conflicts), (HISTORY, written.changes)):
            for numbers in groups:
                members = sorted({offered[n - 1] for n in numbers if 1 <= n <= len(offered)})
                if is_plausible(kind, [draft.facts[claim] for claim in members]):
                    self.groups.append(Group(kind, tuple(members), by))

    def _covered(self, claim: str, lines: list[Line]) -> bool:
        citing = [line for line in lines if claim in line.claims]
        others = " ".join(self.draft.text(other) for line in citing for other in line.claims if other != claim)
        said = " ".join(line.text for line in citing)
        before = [line for line, following in pairwise(lines) if following in citing]
        lead = " ".join(line.text for line in lines if line.section == LEAD or line in before)
        return bool(citing) and covers(said, self.draft.text(claim), self.draft.names, others, lead)

    def _without_partial(self, claims: list[str]) -> list[Line]:
        """A claim that its sentences state only in part is also given whole, in its own words."""
        lines = self.draft.lines
        cited = {claim for line in lines for claim in line.claims}
        return lines + [self.draft.own_words(c, DETAILS) for c in claims if c in cited and not self._covered(c, lines)]

    def _fault(self, text: str, claims: list[str]) -> str | None:
        evidence = " ".join(map(self.draft.text, claims))
        if len((content(text) - content(evidence)) & _ABOUT_THE_PIPELINE) > (1 if not text.isascii() else 0):
            return "it speaks of the wiki, not of the subject"
        return fault(text, evidence, self.draft.names) if claims else "it names no claim"

    def _substance(self, claims: list[str]) -> frozenset[str]:
        text = " ".join(map(self.draft.text, claims))
        return content(text) | values(text)

    def _checked(self, sentence: WrittenSentence, offered: list[str], by: str, lead: bool) -> Line | None:
        text, subject = _unnumbered(sentence.text), content(" ".join(self.draft.names))
        named = dict.fromkeys(offered[n - 1] for n in sentence.claims if 1 <= n <= len(offered))
        said = (content(text) - subject) | values(text)
        claims = list(named)
        # A claim that the sentence neither states nor draws on is not cited by it.
        for claim in named:
            rest = [other for other in claims if other != claim]
            drawn = said & self._substance([claim]) - self._substance(rest)
            others = " ".join(map(self.draft.text, rest))
            if rest and not drawn and not covers(text, self.draft.text(claim), self.draft.names, others):
                claims = rest
        problem = self._fault(text, claims)
        best = [max(offered, key=lambda claim: likeness(text, self.draft.text(claim)))]
        if problem and not self._fault(text, best):
            claims, problem = best, None
        if not problem and len(claims) == 1 and is_near_copy(text, self.draft.text(claims[0]), self.draft.names):
            text = self.draft.text(claims[0])
        if not problem and self.inputs.verify and text not in map(self.draft.text, claims):
            payload = {
                "subject": self.title,
                "evidence": " ".join(map(self.draft.text, claims)),
                "statement": text,
            }
            reply = self.outcome.ask(self.inputs, Request(VERIFY, payload, self.page))
            problem = (
                "the model's second opinion was no" if reply and reply.content and not reply.content.answer else None
            )
        if problem:
            self.rejected.append(Rejection(text[:500], problem, split_qualifier(self.title)[0]))
            return None
        leads = lead and fold(sentence.section) == fold(LEAD)
        fallback = self.draft.facts[claims[0]].claim.section
        section = self.draft.page_type.section(sentence.section) or self.draft.page_type.section(fallback)
        return Line(text, tuple(claims), LEAD if leads else section or self.draft.page_type.first_section, by)

    def _take_summary(self, text: str, by: str, leading: list[str], offered: list[str]) -> None:
        """A summary rests on the lead's claims and one more at most. Against many, any mix of their words passes."""
        # A claim that would lend only a figure would have it said of something else.
        wanted = content(without_figures(text)) - self._substance(leading) - content(" ".join(self.draft.names))
        options = [leading, *([*leading, claim] for claim in offered if wanted & self._substance([claim]))]
        options = [list(dict.fromkeys(option)) for option in options]
        options.sort(key=lambda option: len(content(text) - self._substance(option)))
        claims = next((option for option in options if not self._fault(text, option)), leading)
        problem = "it is too long" if width(text) > 240 else self._fault(text, claims)
        if problem:
            self.rejected.append(Rejection(text[:500], problem, self.title))
        else:
            self.draft.summary = Line(text, tuple(claims), "", by, "summary")
