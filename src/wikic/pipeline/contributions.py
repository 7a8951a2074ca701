"""What a source added to the wiki, and what it contradicted, as the log says it.

The log is never rewritten, so it names pages and sections and repeats none of a source's facts.
"""

from collections.abc import Iterator, Sequence

from wikic.data import layout
from wikic.data.passages import LEAD
from wikic.data.records import CONFLICT, HISTORY, Record
from wikic.language.labels import MORE
from wikic.markdown.inline import escape
from wikic.stages.log import code
from wikic.workspace.overlay import Workspace

_SOURCES = 20
_PAGES = 5
_SECTIONS = 3
_VERBS = {CONFLICT: "Contradicts another source on", HISTORY: "Changes what was known of"}


def _addition(record: Record, claims: set[str]) -> str:
    sections = dict.fromkeys(line.section for line in record.lines if claims.intersection(line.claims))
    named = ["lead" if section == LEAD else section for section in sections if section not in ("", MORE)]
    return f"{len(claims)} to {record.head.title}" + (f" ({', '.join(named[:_SECTIONS])})" if named else "")


def _lines(workspace: Workspace, raw: str, additions: bool) -> Iterator[str]:
    records = filter(None, map(workspace.record, filter(layout.is_page, workspace.pages_with("cites", raw))))
    added = [(r, {e.claim for e in r.evidence if e.raw == raw}) for r in records if additions or r.groups]
    added.sort(key=lambda item: -len(item[1]))
    if added and additions:
        others = f"; and to {len(added) - _PAGES} more pages" if len(added) > _PAGES else ""
        yield f"Adds passages: {'; '.join(_addition(*item) for item in added[:_PAGES])}{others}"
    for kind, verb in _VERBS.items():
        titles = [r.head.title for r, own in added if any(g.kind == kind and own & set(g.claims) for g in r.groups)]
        if titles:
            yield f"{verb} {', '.join(titles)}"


def contributions(workspace: Workspace, raws: Sequence[str]) -> list[str]:
    """A line or two for each newly compiled source. A large ingest only says what was contradicted."""
    found = []
    for raw in raws:
        lines = _lines(workspace, raw, additions=len(raws) <= _SOURCES)
        found += [escape(line) if len(raws) == 1 else f"{code(raw)}: {escape(line)}" for line in lines]
    return found
