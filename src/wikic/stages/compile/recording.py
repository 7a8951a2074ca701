"""A finished draft as the record of its page."""

from collections.abc import Sequence
from dataclasses import replace

from wikic.data.passages import Rejection
from wikic.data.records import Cited, Evidence, Group, Head, Line, Record, Skipped
from wikic.stages.compile.draft import claims_of
from wikic.stages.compile.topics import Fact
from wikic.workspace.pages import Edits

_REJECTIONS = 50


def record_of(
    head: Head,
    old: Record,
    edits: Edits,
    today: str,
    lines: Sequence[Line],
    facts: Sequence[Fact],
    groups: Sequence[Group] = (),
    rejected: Sequence[Rejection] = (),
    skipped: Sequence[Skipped] = (),
) -> Record:
    """`facts` has at least the passages that the lines cite. New lines or evidence count as an update."""
    used = claims_of(lines)
    facts = [fact for fact in facts if fact.claim.id in used]
    sources = (Cited(o.raw, o.title, o.family, o.published, o.ingested) for o in (fact.origin for fact in facts))
    places = ((fact.origin.raw, fact.claim) for fact in facts)
    evidence = (Evidence(p.id, raw, p.lines, p.paragraph, p.page, p.picture) for raw, p in places)
    # A refused sentence may quote a source, so it goes when any source does.
    kept = old.rejected if used >= old.places.keys() else ()
    makers = {fact.origin.by for fact in facts} | {line.by for line in lines if line.by}
    struck = claims_of(line for line in edits.overruled if not line.procedure) - used | set(old.head.struck)
    record = Record(
        replace(head, compilers=tuple(sorted(makers)), struck=tuple(sorted(struck)), ordered=True),
        tuple(lines),
        tuple(groups),
        tuple(dict.fromkeys(sources)),
        tuple(dict.fromkeys(evidence)),
        tuple(dict.fromkeys([*kept, *rejected]))[-_REJECTIONS:],
        old.renderings,
        tuple(skip for skip in skipped if skip.claim not in used),
    )
    changed = (record.lines, set(record.evidence)) != (old.lines, set(old.evidence))
    return replace(record, head=replace(record.head, updated=today)) if changed else record
