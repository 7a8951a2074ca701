"""Passages that one page borrows from another, through merges and removals."""

from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, Extraction
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.draft import claims_of
from wikic.stages.compile.placing import Placing
from wikic.workspace.overlay import Changes, Workspace


def restore_loans(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Lend a page the passages that it cites. Two clones may each refile one source, and git keeps only one file.

    A comparison and a conflict draw on passages that are not filed on their page.
    """
    placing = Placing(workspace)
    for page in map(layout.page_of_record, workspace.dirty_in(layout.RECORDS)):
        record = workspace.record(page)
        if record is None or not record.head.writer or record.head.summarises or record.head.compares:
            continue
        cited = claims_of(line for line in record.lines if line.verifier)
        cited -= {claim for group in record.groups for claim in group.claims}
        for extraction in workspace.extractions_of(record):
            here = {s.name for s in extraction.subjects if s.key in record.head.keys}
            cited -= {
                passage.id for passage in extraction.claims if here.intersection((passage.subject, *passage.also))
            }
        for extraction in workspace.extractions_of(record) if cited else ():
            for passage in extraction.claims:
                if passage.id in cited and extraction.origin.by != BUILTIN:
                    placing.lend(extraction.origin.raw, passage, placing.home_of(page))
    return Outcome({layout.claims_path(extraction.origin.raw): extraction for extraction in placing.extractions()})


def recall_loans(workspace: Workspace, inputs: Inputs) -> Outcome:
    """A page whose own passages have all gone with their sources does not live on what it borrowed."""
    outcome, gone = Outcome(), (path for path in workspace.dirty_in(layout.CLAIMS) if not workspace.exists(path))
    removed = filter(None, (workspace.stored.extraction(layout.raw_of_claims(path)) for path in gone))
    for key in sorted({s.key for e in removed for s in e.subjects if s.page and _is_home(e, s.key)}):
        lenders = list(filter(None, map(workspace.extraction, workspace.raws_with_subject(key))))
        for extraction in () if any(_is_home(lender, key) for lender in lenders) else lenders:
            names = {subject.name for subject in extraction.subjects if subject.key == key}
            passages = (replace(p, also=tuple(name for name in p.also if name not in names)) for p in extraction.claims)
            subjects = (subject for subject in extraction.subjects if subject.name not in names)
            changes: Changes = {
                layout.claims_path(extraction.origin.raw): replace(
                    extraction, subjects=(*subjects,), claims=(*passages,)
                )
            }
            workspace, outcome.changes = workspace.apply(changes), outcome.changes | changes
    return outcome


def _is_home(extraction: Extraction, key: str) -> bool:
    """Whether any of a source's passages is told on the page with a key. Code shares passages, and lends none."""
    names = {subject.name for subject in extraction.subjects if subject.key == key}
    return extraction.origin.by == BUILTIN or any(passage.subject in names for passage in extraction.claims)
