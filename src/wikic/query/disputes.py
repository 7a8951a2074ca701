"""Finding the other sides of a statement, where sources disagree or a figure has changed."""

from dataclasses import replace

from wikic.language import labels
from wikic.language.gist import gist
from wikic.query.citing import on_page, supports
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding, distinct
from wikic.query.namesakes import numbered_names
from wikic.query.wording import Part

_ON_TOPIC = 0.5


def _recorded(evidence: Evidence, finding: Finding) -> list[Finding]:
    """The sides that the compiler has brought together on a page."""
    stated = on_page(finding)
    group = stated.statement.group
    found = [
        replace(stated, passage=passage, statement=statement)
        for passage in (stated.file.index.passages_of(stated.file) if group else [])
        for statement in passage.statements
        if statement.group == group
    ]
    found = [side for side in found if not evidence.corrections.overruling(side)]
    return found if len(found) > 1 else []


def _unrecorded(evidence: Evidence, finding: Finding) -> list[Finding]:
    """The same statement with other figures in another source, where no page has both."""
    if finding.file.kind != "raw" or finding.statement.header or evidence.relevance.coverage(finding.found) < _ON_TOPIC:
        return []
    words, stated, negated = gist(finding.text)
    others = [finding]
    for other in distinct(evidence.findings, 10):
        if other.file.kind == "raw" and other.file != finding.file and other.found == finding.found:
            theirs = gist(other.text)
            alike = theirs[0] == words and len(theirs[1]) == len(stated) <= 2
            if alike and theirs[1:] != (stated, negated) and numbered_names(other.text) == numbered_names(finding.text):
                others.append(other)
    return others if 1 < len(others) < 4 else []


def rivals(evidence: Evidence, finding: Finding) -> list[Finding]:
    """Every side of the disagreement or change that a statement is part of, newest first. Empty if there is none."""
    found = _recorded(evidence, finding) or _unrecorded(evidence, finding)
    return sorted(found, key=lambda side: side.date, reverse=True)


def is_history(finding: Finding) -> bool:
    return finding.statement.group.startswith("history")


def sides(evidence: Evidence, finding: Finding) -> list[Part]:
    """Each of the rivals as a sentence of an answer, with its source and date."""
    found = []
    for side in rivals(evidence, finding):
        cited = supports(side)
        files = (side.file.index.file(one.raw or "") for one in cited)
        named = "; ".join(dict.fromkeys(", ".join(filter(None, [file.title, file.date])) for file in files if file))
        role = labels.CHANGES if is_history(side) else labels.DISPUTED
        found.append(Part(f"{side.text} ({named})" if named else side.text, cited, "\n- ", role=role))
    return found
