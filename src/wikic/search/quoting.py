"""Answering with no model: the best sentences as they stand, or nothing when the wiki does not know."""

import re

from wikic import labels
from wikic.search.evidence import Evidence, Finding, corrections_first, distinct
from wikic.search.wording import Said
from wikic.stages.compile.check import gist

MOST = 3
ENOUGH = 0.64
NEAR = 0.9
NEW = 0.15
CORRECTION = 0.7


def is_known(evidence: Evidence) -> bool:
    """Whether one place, or two that are connected, have enough of the question's rarer words."""
    return evidence.confidence(strict=True) >= ENOUGH


def best(evidence: Evidence) -> list[Finding]:
    """The best statement, then those that are nearly as good or that have the words that it lacks."""
    if not is_known(evidence):
        return []
    first, *others = distinct(evidence.findings, 30)
    chosen = [first, *(f for f in others if f.statement.overrules and f.score >= CORRECTION * first.score)][:MOST]
    for finding in others:
        lacking = finding.found - set().union(*(one.around for one in chosen))
        connected = any(finding.is_connected(one) for one in chosen)
        near = (
            finding.score >= NEAR * first.score
            and evidence.coverage(first.found - finding.found - finding.headed) < NEW / 3
        )
        if len(chosen) < MOST and finding not in chosen and (near or (connected and evidence.coverage(lacking) >= NEW)):
            chosen.append(finding)
    return corrections_first(chosen)


def _unrecorded_rivals(evidence: Evidence, finding: Finding) -> list[Finding]:
    """The same statement with other figures in another source, where no page has brought the two together."""
    if finding.file.kind != "raw" or finding.statement.header or evidence.coverage(finding.found) < 0.5:
        return []
    words, figures, negated = gist(finding.text)
    others = [
        other
        for other in distinct(evidence.findings, 10)
        if other.file.kind == "raw" and other.file != finding.file and other.found == finding.found
        if (theirs := gist(other.text))[0] == words and len(theirs[1]) == len(figures) <= 2
        if theirs[1:] != (figures, negated) and _labels(other.text) == _labels(finding.text)
    ]
    return [finding, *others] if 0 < len(others) < 3 else []


def _labels(text: str) -> set[str]:
    """`Pier 14` and `Pier 15` are two things, not two figures for one."""
    return set(re.findall(r"[A-Z]\w*[ -]?\d+|\d+ ?[号號]", text))


def sides(evidence: Evidence, finding: Finding) -> list[Said]:
    """Each position on a statement with its source and date. Empty if there is only one."""
    found = []
    for side in evidence.rivals(finding) or _unrecorded_rivals(evidence, finding):
        supports = evidence.supports(side)
        files = (side.file.index.file(cited.raw or "") for cited in supports)
        named = "; ".join(dict.fromkeys(", ".join(filter(None, [file.title, file.date])) for file in files if file))
        role = labels.CHANGES if side.statement.group.startswith("history") else labels.DISPUTED
        found.append(Said(f"{side.text} ({named})" if named else side.text, tuple(supports), role))
    return found


def quoted(evidence: Evidence, findings: list[Finding]) -> list[Said]:
    sentences: list[Said] = []
    headers = {""}
    for finding in findings:
        header = finding.statement.header
        shown = finding.text if header in (*headers, finding.text) else f"{header}\n{finding.text}"
        headers.add(header)
        sentences += sides(evidence, finding) or [Said(shown, tuple(evidence.supports(finding)))]
    disputed = {(cited.raw, cited.quote) for said in sentences if said.role for cited in said.supports}
    kept = [s for s in sentences if s.role or not disputed.intersection((c.raw, c.quote) for c in s.supports)]
    return list({(said.text, said.role): said for said in kept}.values())
