"""Answering with no model: the best passages as they are written, or nothing when the wiki does not know."""

from dataclasses import dataclass, replace

from wikic.language.tokens import tokens
from wikic.query.citing import as_parts
from wikic.query.disputes import sides
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding
from wikic.query.passages import (
    Neighbourhood,
    Whole,
    blocks,
    in_source,
    is_procedure,
    is_structured,
    same_section,
    size,
    window,
)
from wikic.query.wording import Part

MOST = 3
CANDIDATES = 16
NEAR = 0.75  # The share of the best score at which another passage is given too.
COMPLETE = 0.85  # The share of the question from which a passage leaves no doubt.
NEW = 0.15  # Or the share of the question that it adds.
SHAPE = 0.2  # Added to the score of a list or steps, where those are asked for.
HEADING = 0.3  # Added for the share of the question that a passage's own heading has.
OPENING = 0.5  # Added for the opening of the page or source that the question names.

# Sizes, in columns.
SMALL_SECTION = 1200  # Such a section is given whole.
LONG = 1500  # Of a longer list or paragraph, the part that answers is given.
ROOM = 4000  # No further passage is added beyond this.
LONGEST = 12_000  # The most of a section, list or procedure that is asked for as a whole.


@dataclass
class Quotation:
    """A passage, the `finding` that led to it, and the question's `terms` that it has."""

    finding: Finding
    passage: Whole
    terms: set[str]
    score: float


def _terms(evidence: Evidence, passage: Whole) -> set[str]:
    text = "\n".join(dict.fromkeys(text for one in passage for text in (one.statement.header, one.text)))
    return evidence.question.terms_in(text)


def _entries(evidence: Evidence, passage: Whole, finding: Finding) -> Whole:
    """Of a table or long list, the lead-in and the entries that the question picks out, if it picks any."""
    parts = blocks(passage)
    lead = parts[0] if not is_structured(passage[0]) else []
    known = _terms(evidence, lead) | evidence.question.terms_in(finding.statement.header) | finding.passage.headed
    own = next(part for part in parts if any(map(finding.is_same, part)))
    picked = _terms(evidence, own) - known
    entries = [part for part in parts if is_structured(part[0]) and picked <= _terms(evidence, part)]
    if own is lead or not is_structured(own[0]) or evidence.relevance.coverage(picked) < NEW:
        return passage if size(passage) <= LONG or own is lead else own
    return [one for one in lead[-1:] if one.statement.leads_in] + [one for part in entries for one in part]


def _passage(evidence: Evidence, finding: Finding, near: Neighbourhood) -> Whole:
    """What has to be read with a finding: more where the question asks for a list or names the heading."""
    if finding.statement.overrules or finding.statement.by == "memory":
        return next(part for part in blocks(near.own) if any(map(finding.is_same, part)))
    kinds, section, coverage = evidence.question.kinds, near.section(), evidence.relevance.coverage
    heading = evidence.question.terms_in(finding.passage.section) - finding.passage.counts[0]
    if heading and coverage(heading) >= coverage(finding.found - finding.passage.headed):
        most = LONGEST if kinds & {"list", "steps"} else ROOM
    else:
        most = SMALL_SECTION if finding.passage.section and not finding.statement.header else 0
    if size(section) <= most and not (is_procedure(near.own) and size(near.own) > size(section)):
        return section
    if is_procedure(near.own) or ("list" in kinds and any(map(is_structured, near.own))):
        return window(near.own, finding, LONGEST)
    if finding.statement.header or (size(near.own) > LONG and len(blocks(near.own)) > 1):
        chosen = _entries(evidence, near.own, finding)
        return window(chosen, finding, LONGEST if chosen is near.own else ROOM)
    return window(near.with_context(), finding, LONG)


def _opens_the_subject(evidence: Evidence, finding: Finding) -> bool:
    """Whether a finding leads a page, or is in the opening of a source, whose title is all that the question names."""
    leads = finding.file.kind == "raw" or finding.statement == finding.passage.statements[0]
    return leads and not finding.passage.section and set(tokens(finding.file.title)) == evidence.question.weights.keys()


def _quotation(evidence: Evidence, stated: Finding, finding: Finding) -> Quotation:
    """`stated` is what the search found, and `finding` the same in its source.

    The score is that of the sentence, plus the share of the question that the whole passage has.
    """
    near, coverage = Neighbourhood(finding), evidence.relevance.coverage
    passage = evidence.corrections.in_force(_passage(evidence, finding, near))
    heading = evidence.question.terms_in(finding.passage.section)
    nearby = _terms(evidence, window(passage, finding, LONG)) - evidence.relevance.chance
    terms = nearby | stated.found | (stated.around & stated.passage.headed) | heading
    fits = bool(evidence.question.kinds & {"list", "steps"}) and any(map(is_structured, passage))
    score = coverage(terms - evidence.question.everyday) + stated.score + SHAPE * fits
    score += HEADING * coverage(heading - finding.passage.counts[0])
    score += OPENING * (_opens_the_subject(evidence, stated) or _opens_the_subject(evidence, finding))
    return Quotation(replace(finding, found=stated.found), passage, terms, score)


def _quotations(evidence: Evidence) -> list[Quotation]:
    """A passage for each of the best findings that no earlier passage holds, best first."""
    found: list[Quotation] = []
    for stated in evidence.on_subject[: 6 * CANDIDATES]:
        finding = in_source(stated) if len(found) < CANDIDATES else None
        if finding and not any(finding.repeats(one) for other in found for one in other.passage):
            quotation = _quotation(evidence, stated, finding)
            found += [quotation] if quotation.passage else []
    correction = found[0] if found and found[0].finding.statement.overrules else None
    return sorted(found, key=lambda one: (one is not correction, -one.score))


def _is_worth_adding(evidence: Evidence, one: Quotation, chosen: list[Quotation]) -> bool:
    """Whether a passage has words that the chosen ones lack, or is nearly as good where the best leaves doubt."""
    first, coverage = chosen[0], evidence.relevance.coverage
    taken = [said for other in chosen for said in other.passage]
    if size(taken + one.passage) > ROOM or any(said.is_same(other) for said in one.passage for other in taken):
        return False
    if one.finding.found and coverage(one.terms.difference(*(other.terms for other in chosen))) >= NEW:
        return True
    is_fact = not evidence.question.kinds & {"list", "steps", "reason", "comparison"}
    is_settled = (
        is_fact and coverage(first.terms) >= COMPLETE > coverage(one.terms)
    ) or first.finding.statement.overrules
    return bool(one.terms) and one.score >= NEAR * first.score and not is_settled


def best(evidence: Evidence, shown: str = "") -> list[Quotation]:
    """The best passages. One that an earlier answer has `shown` gives way to a new one that is nearly as good."""
    found = _quotations(evidence) if evidence.is_known() else []
    new = [one for one in found if not all(said.text in shown for said in one.passage)]
    found = new if new and new[0].score >= (1 + NEAR) / 2 * found[0].score else found
    chosen = found[:1]
    for one in found[1:]:
        if len(chosen) < MOST and _is_worth_adding(evidence, one, chosen):
            chosen.append(one)
    return chosen


def quoted(evidence: Evidence, quotations: list[Quotation]) -> list[Part]:
    """Where the sentence that answers is disputed, its sides stand in for the passage. Others come after it."""
    parts: list[Part] = []
    for before, one in zip([None, *quotations], quotations, strict=False):
        if disputed := sides(evidence, one.finding):
            return list(dict.fromkeys(parts + disputed))
        first, *rest = as_parts(one.passage, titled=bool(parts) and not one.finding.passage.section)
        goes_on = before and before.finding.file == one.finding.file and same_section(before.passage[-1:], one.passage)
        parts += rest if goes_on and first.form == "heading" else [first, *rest]
        parts += [side for said in one.passage for side in sides(evidence, said)]
    return list(dict.fromkeys(parts))
