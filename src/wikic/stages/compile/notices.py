"""Telling the reader of a procedure that a later source has changed something that it relies on."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from wikic.data import layout
from wikic.data.passages import Origin, Passage
from wikic.data.records import Line
from wikic.language import vocabulary
from wikic.language.identifiers import identifiers
from wikic.language.words import likeness
from wikic.stages.compile.draft import Draft
from wikic.stages.compile.topics import Fact
from wikic.verify.statements import numbers
from wikic.workspace.overlay import Workspace

_MOST = 5
_CHANGED = re.compile(f"{vocabulary.pattern('FIGURE_CHANGE')}|{vocabulary.pattern('WITHDRAWAL')}", re.I)


def _relied_on(workspace: Workspace, steps: Sequence[Fact]) -> tuple[set[str], list[Passage]]:
    """The hosts, settings and files that a procedure's source names, and what it says of them outside procedures."""
    extraction = workspace.extraction(steps[0].origin.raw)
    context = [p for p in (extraction.claims if extraction else ()) if not p.procedure and not p.is_block]
    return {
        name for text in (*(f.claim.text for f in steps), *(p.text for p in context)) for name in identifiers(text)
    }, context


def _changes(passage: Passage, context: Sequence[Passage]) -> bool:
    """Whether a passage says that something changed, or says what an earlier one did with other values."""
    text = passage.text
    alike = (p.text for p in context if identifiers(p.text) & identifiers(text) and likeness(p.text, text) >= 0.5)
    return bool(_CHANGED.search(text)) or any(numbers(earlier) != numbers(text) for earlier in alike)


def _later(workspace: Workspace, origin: Origin, names: set[str], context: Sequence[Passage]) -> Iterator[Fact]:
    paths = sorted({path for name in names for path, _ in workspace.lookup("identifier", name)})
    for extraction in filter(None, (workspace.extraction(layout.raw_of_claims(path)) for path in paths)):
        if extraction.origin.date > origin.date and extraction.origin.family != origin.family:
            for passage in extraction.claims:
                told = not passage.is_block and not passage.procedure
                if told and identifiers(passage.text) & names and _changes(passage, context):
                    yield Fact(passage, extraction.origin)


def with_notices(workspace: Workspace, draft: Draft) -> tuple[list[Line], list[Fact], tuple[str, ...]]:
    """The draft's lines with notices before its procedures, the passages that those quote, and what is relied on."""
    lines: list[Line] = []
    quoted: list[Fact] = []
    relied: set[str] = set()
    for procedure, run in groupby(draft.lines, key=lambda line: line.procedure):
        members = list(run)
        if procedure:
            steps = [draft.facts[line.claims[0]] for line in members]
            names, context = _relied_on(workspace, steps)
            later = _later(workspace, steps[0].origin, names, context)
            newest = sorted(later, key=lambda fact: fact.origin.date, reverse=True)[:_MOST]
            section, heading = members[0].section, members[0].heading
            lines += [Line(fact.claim.text, (fact.claim.id,), section, "", "notice", heading) for fact in newest]
            quoted += newest
            relied |= names
        lines += members
    return lines, quoted, tuple(sorted(relied))
