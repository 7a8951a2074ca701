"""Joining one page into another, with all that a person did to either."""

import re
from dataclasses import replace
from itertools import count

from wikic.data import layout
from wikic.data.passages import LEAD
from wikic.data.records import Record, Rendering
from wikic.language import labels
from wikic.markdown import frontmatter
from wikic.markdown.edits import align, with_our_labels
from wikic.markdown.merge import excerpt
from wikic.markdown.merge_frontmatter import with_typed_keys
from wikic.markdown.units import Unit
from wikic.workspace.overlay import Changes, Workspace
from wikic.workspace.pages import remove, repoint

_NOTE = re.compile(r"^\[\^([^\]\s]+)\]: ", re.M)
_TAIL = re.compile(rf"^## (?:{'|'.join(sorted(labels.LINK_SECTIONS))})\s*$|{_NOTE.pattern}", re.M)


def absorb(workspace: Workspace, page: str, other: str) -> Changes:
    """Join `other` into `page`: its sentences, all that a person did to it, and the links that lead to it."""
    theirs = workspace.record(other)
    parts = [rendering.path for rendering in theirs.renderings] if theirs else []
    changes = repoint(workspace, dict.fromkeys([other, *parts], page))
    workspace = workspace.apply(changes)
    ours, theirs = workspace.record(page), workspace.record(other)
    base = ours.rendering(page) if ours else ""
    text = workspace.read(page) or base
    for rendering in theirs.renderings if theirs else [Rendering(other, "")]:
        edited = workspace.read(rendering.path) or rendering.text
        overruled, typed = differences(rendering.text, edited)
        base = _appended(base, overruled)
        text = _appended(with_typed_keys(text, edited, rendering.text), _with_distinct_notes(typed, text))
    changes |= (remove(other, theirs) if theirs else {other: None}) | {page: text}
    if record := ours or theirs:
        if not ours:
            record = Record(replace(record.head, title=workspace.title(page), named=True, adopted=True))
        record = _joined(record, theirs) if theirs else record
        renderings = (Rendering(page, base), *(r for r in record.renderings if r.path != page))
        changes[layout.record_path(page)] = replace(record, renderings=renderings)
    return changes


def _joined(record: Record, other: Record) -> Record:
    """The page that stays keeps its own lead and summary."""
    led = any(line.section == LEAD for line in record.lines)
    lines = (
        replace(x, section=labels.label("Overview", "en")) if led and x.section == LEAD else x
        for x in other.lines
        if x.form != "summary"
    )
    keys = tuple(dict.fromkeys(record.head.keys + other.head.keys))
    return replace(
        record,
        head=replace(record.head, keys=keys, struck=record.head.struck + other.head.struck),
        lines=(*record.lines, *lines),
        groups=record.groups + other.groups,
        evidence=record.evidence + other.evidence,
    )


def differences(rendering: str, page: str) -> tuple[str, str]:
    """The text of ours that a person changed, and what they put on the page. The rest is rendered anew."""
    base = frontmatter.split(rendering)[1]
    edits = align(base, with_our_labels(base, frontmatter.split(page)[1]))
    retouched = {id(unit) for pair in edits.retouched for unit in pair}
    changed = retouched | {id(unit) for unit in edits.missing if unit.kind not in ("heading", "note")}
    typed = retouched | set(map(id, edits.typed))

    def chosen(units: list[Unit], wanted: set[int]) -> str:
        rows = {unit.block for unit in units if id(unit) in wanted and unit.kind == "row"}
        headed = {at for at, unit in enumerate(units) if unit.kind == "header" and unit.block in rows}
        return excerpt(units, headed | {at for at, unit in enumerate(units) if id(unit) in wanted}).strip("\r\n")

    return chosen(edits.base, changed), re.sub(r"\A# ", "## ", chosen(edits.page, typed))


def _with_distinct_notes(text: str, page: str) -> str:
    """A person's footnotes under new labels, where the page that they join has those labels."""
    for note in set(_NOTE.findall(text)) & set(_NOTE.findall(page)):
        free = next(f"{note}-{n}" for n in count(2) if f"[^{note}-{n}]" not in page + text)
        text = text.replace(f"[^{note}]", f"[^{free}]")
    return text


def _appended(page: str, text: str) -> str:
    """A page with more text after its prose, before its lists of links and its footnotes."""
    tail = _TAIL.search(page)
    at = tail.start() if tail else len(page)
    return f"{page[:at].rstrip()}\n\n{text}\n\n{page[at:]}".strip("\n") + "\n" if text else page
