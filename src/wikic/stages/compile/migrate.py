"""Migrate: bring a wiki of format 1 to format 2, in the first operation that changes what its pages are made from.

Format 2 only adds to format 1. Old sources keep their claims, so no model is asked, and pages keep every sentence.
"""

from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import LEAD
from wikic.data.records import Record
from wikic.data.schema import Schema
from wikic.language.labels import MORE
from wikic.markdown import frontmatter
from wikic.stages.base import Inputs, Outcome
from wikic.workspace.overlay import Changes, Diagnostic, Workspace

DETAILS = "Further details"
"""Format 1's section for what the model did not write."""


def sorted_by_section(record: Record, schema: Schema) -> Record:
    """A record of format 1 with its lines in the order of the schema's sections, which is how they were shown."""
    order = [LEAD, *schema.page_type(record.head.type).sections, DETAILS]
    rank = {section: at for at, section in enumerate(order)}
    lines = sorted(record.lines, key=lambda line: (rank.get(line.section, len(rank)), bool(line.heading)))
    return replace(record, lines=tuple(lines))


def in_reading_order(record: Record, schema: Schema) -> Record:
    """Any record as one of format 2."""
    if record.head.ordered:
        return record
    lines = (replace(x, section=MORE) if x.section == DETAILS else x for x in sorted_by_section(record, schema).lines)
    return replace(record, head=replace(record.head, ordered=True), lines=tuple(lines))


def is_format_1(workspace: Workspace) -> bool:
    stated = workspace.schema.settings.get("format")
    return int(stated) < layout.FORMAT if stated else bool(workspace.lookup("format-1"))


def migrate(workspace: Workspace, inputs: Inputs) -> Outcome:
    """A wiki of format 2 may also get records of format 1, in a merge with an older clone."""
    outcome, stored = Outcome(), workspace.stored
    if is_format_1(workspace) or is_format_1(stored):
        made_from = (path for path in workspace.changes if path.startswith((layout.CLAIMS, layout.RECORDS)))
        if all(workspace.read_bytes(path) == stored.read_bytes(path) for path in made_from):
            return outcome
        head, body = frontmatter.split(workspace.read(layout.SCHEMA) or "")
        outcome.changes[layout.SCHEMA] = frontmatter.splice(head, "format", layout.FORMAT) + body
        if stored.paths(layout.CLAIMS):
            message = "This moves the wiki to format 2, which wikic 0.1 cannot open."
            if inputs.upgrade != "stale":
                message += " `wikic compile --upgrade --model MODEL` rewrites its older pages."
            outcome.diagnostics.append(Diagnostic(layout.SCHEMA, message))
    changes: Changes = {}
    for page in workspace.pages_with("format-1", ""):
        if record := workspace.record(page):
            changes[layout.record_path(page)] = in_reading_order(record, workspace.schema)
    outcome.changes |= changes
    return outcome
