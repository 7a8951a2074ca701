"""Answering with no model: the best sentences as they stand, or nothing when the wiki does not know."""

import re

from wikic.language import vocabulary
from wikic.query.citing import supports
from wikic.query.disputes import sides
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding, corrections_first, distinct
from wikic.query.wording import CitedSentence

MOST = 3
ENOUGH = 0.63  # The confidence below which the wiki does not know.
NEAR = 0.9  # The share of the best score at which another statement is as good.
NEW = 0.15  # The share of the question that a further statement must add.
CORRECTION = 0.7  # The share of the best score at which a correction is given too.

_WHO = re.compile(vocabulary.pattern_table("ASKS_FOR")["person"], re.I)


def is_known(evidence: Evidence) -> bool:
    """Whether one place, or two that are connected, have enough of the question's rarer words."""
    return evidence.confidence(strict=True) >= ENOUGH


def _antecedent(evidence: Evidence, finding: Finding, chosen: list[Finding]) -> list[Finding]:
    """The statement before one like "It opened in 1902.", if nothing else says what or who it is about."""
    unnamed, asks_who = finding.around - finding.found - finding.passage.headed, _WHO.search(evidence.question.text)
    return [
        other
        for other in (evidence.findings if finding.statement.points_back else ())
        if finding.follows(other) and not any(map(other.repeats, chosen))
        if (unnamed and other.found) or (asks_who and not other.statement.points_back)
    ]


def best(evidence: Evidence) -> list[Finding]:
    """The best statement, then those that are nearly as good or that have the words that it lacks."""
    if not is_known(evidence):
        return []
    first, *others = distinct(evidence.on_subject, 30)
    chosen = [first, *(f for f in others if f.statement.overrules and f.score >= CORRECTION * first.score)][:MOST]
    coverage = evidence.relevance.coverage
    for finding in others:
        lacking = finding.found - set().union(*(one.said for one in chosen))
        adds = coverage(lacking) >= NEW and any(map(finding.is_connected, chosen))
        near = (
            finding.score >= NEAR * first.score
            and coverage(first.found - finding.found - finding.passage.headed) < NEW / 3
        )
        told = finding in chosen or any(one.repeats(finding) for one in chosen)
        if len(chosen) < MOST and (adds or (near and not told)):
            chosen.append(finding)
    return corrections_first([*_antecedent(evidence, first, chosen), *chosen])


def quoted(evidence: Evidence, findings: list[Finding]) -> list[CitedSentence]:
    sentences: list[CitedSentence] = []
    headers = {""}
    for finding in findings:
        header = finding.statement.header
        shown = finding.text if header in (*headers, finding.text) else f"{header}\n{finding.text}"
        headers.add(header)
        sentences += sides(evidence, finding) or [CitedSentence(shown, supports(finding))]
    disputed = {(cited.raw, cited.quote) for said in sentences if said.role for cited in said.supports}
    kept = [s for s in sentences if s.role or not disputed.intersection((c.raw, c.quote) for c in s.supports)]
    return list({(said.text, said.role): said for said in kept}.values())
