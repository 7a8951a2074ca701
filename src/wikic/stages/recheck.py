"""Saved answers: reading one back, and checking it again when its evidence goes or changes.

The page is all that is stored of an answer. Each footnote quotes its evidence, and its id begins with a hash
of the sentence, which tells our sentences from those that a person has reworded.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from wikic.data import layout
from wikic.language import labels
from wikic.language.sentences import sentence_spans
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain
from wikic.markdown.links import FOOTNOTE, Link, find_links, is_link, link_key
from wikic.markdown.units import Unit, split_units, unit_key
from wikic.stages.base import Inputs, Outcome
from wikic.workspace.citations import claim_quote, quotes_of, text_at
from wikic.workspace.overlay import Changes, Workspace
from wikic.workspace.pages import read_edits

STALE = "stale"
CAPTION = "Source"
"""The line under a code block, which carries its footnote."""

_REPLACED = re.compile(r"^## +Replaced[ \t]*\r?$(?:\n(?!##? ).*)*", re.M | re.I)
_NOTE = re.compile(
    r"\[\^(?P<id>\w+)\]: (?:`(?P<base>[^`]+)`|(?P<link>\[\[.+?\]\]|\[.*?\]\(\S+\))), lines? (?P<first>\d+)"
    r"(?:-(?P<last>\d+))?(?:, machine-read from \[.+?(?:\]\]|\)))?"
    r"(?P<on>, on (?:\[\[.+?\]\]|\[.*?\]\(\S+\)))?: “(?P<quote>.*)”",
    re.S,
)


@dataclass(frozen=True)
class Note:
    """A footnote. `target` is a link to a raw file or page, or a path in a base wiki."""

    target: Link | str
    lines: tuple[int, int]
    page: Link | None
    quote: str


def seal(markdown: str) -> str:
    """How the ids of a sentence's footnotes begin."""
    return layout.digest(unit_key(markdown), 5)


def _unwrapped(note: Unit) -> str:
    return re.sub(r"\s*\n\s*", " ", note.text.strip())


def read_notes(units: list[Unit]) -> dict[str, Note]:
    notes = {}
    for unit in units:
        if unit.kind == "note" and (match := _NOTE.fullmatch(_unwrapped(unit))):
            link, page = (next(iter(find_links(match[part] or "")), None) for part in ("link", "on"))
            lines = (int(match["first"]), int(match["last"] or match["first"]))
            notes[match["id"]] = Note(link or match["base"] or "", lines, page, plain(match["quote"]))
    return notes


def own_start(unit: Unit) -> int | None:
    """Where our sentence begins in a unit, after any that a person put before it. None if they reworded it."""
    starts = [start for start, _ in sentence_spans(unit.text)] if unit.notes else []
    if starts and unit.notes[0].isdigit() and len(unit.notes[0]) < 5:  # Renumbered, so the hash is lost.
        return starts[-1]
    return next((at for at in starts if unit.notes[0].startswith(seal(unit.text[at:]))), None)


def is_caption(unit: Unit, before: Unit) -> bool:
    return before.kind in ("code", "formula") and bool(unit.notes) and unit.key in labels.spellings(CAPTION)


def quotes_code(note: Note | None, code: Unit) -> bool:
    """Whether a code block says only what its footnote quotes, and so is not a person's own."""
    return note is not None and _has(note.quote, " ".join(code.text.split("\n")[1:-1]))


def current_memory(text: str) -> str:
    """A memory file without its history. Line numbers stay."""
    return _REPLACED.sub(lambda match: "\n" * match[0].count("\n"), text)


def _bare(text: str) -> str:
    return re.sub(r"(?!(?<=\d)[.,]\d)[\W_]", "", text)


def same_words(first: str, second: str) -> bool:
    """Whether one plain text is the other or part of it, whatever the spacing and punctuation."""
    one, other = _bare(first), _bare(second)
    return bool(one and other) and (one in other or other in one)


def _has(text: str | None, quote: str) -> bool:
    return _bare(quote) in _bare(plain(text or ""))


def _is_overruled(workspace: Workspace, raw: str, note: Note) -> bool:
    for record in filter(None, map(workspace.record, workspace.pages_with("cites", raw))):
        for line in read_edits(workspace, record).overruled:
            if line.form == "table" and any(_has(workspace.read(r.path), note.quote) for r in record.renderings):
                continue  # Another row was changed.
            for evidence, quote in quotes_of(workspace, record, line):
                near = evidence.lines[0] <= note.lines[1] and note.lines[0] <= evidence.lines[1]
                if evidence.raw == raw and near and same_words(plain(quote), note.quote):
                    return True
    return False


def _has_new_rival(workspace: Workspace, path: str, note: Note, cited: set[str | None]) -> bool:
    """Whether its page now gives another figure for the same thing, from a source that the answer does not cite."""
    if isinstance(note.target, str) or note.page is None:
        return False
    raw, page = workspace.resolve(note.target, path), workspace.resolve(note.page, path)
    record = workspace.record(workspace.owner(page) or page) if page else None
    if record is None:
        return False
    overruled = {claim for line in read_edits(workspace, record).overruled for claim in line.claims}
    for group in record.groups:
        sides = [record.places.get(claim, []) for claim in group.claims if claim not in overruled]
        ours = (e for side in sides for e in side if e.raw == raw and e.lines == note.lines)
        if any(same_words(plain(claim_quote(workspace, e.raw, e.claim, e.lines)), note.quote) for e in ours):
            return any(side and cited.isdisjoint(e.raw for e in side) for side in sides)
    return False


def _verdict(workspace: Workspace, path: str, note: Note) -> str:
    """One of "holds", "moved" when the words are still there but in a new version, or "gone"."""
    if isinstance(note.target, str):
        return "holds"  # A base wiki is looked at when the question is asked again.
    target = workspace.resolve(note.target, path) or ""
    if not layout.is_raw(target):
        text = current_memory(workspace.read(target) or "") if layout.is_page(target) else ""
        return "holds" if _has(text, note.quote) else "gone"
    holders = workspace.sources("version", target)
    current = {source.current for source in holders if not source.removed} if holders else {target}
    if target in current and _has(text_at(workspace.read(target), note.lines), note.quote):
        return "gone" if _is_overruled(workspace, target, note) else "holds"
    return "moved" if any(_has(workspace.read(raw), note.quote) for raw in current) else "gone"


def _without(unit: Unit, gone: set[str], notes: dict[str, Note]) -> str:
    """A sentence without the citations that are gone. Ours goes too, unless the rest have its very words."""
    start = own_start(unit)
    left = " ".join(notes[name].quote for name in unit.notes if name in notes and name not in gone)
    if start is not None and not _has(left, plain(unit.text[start:])):
        gone.update(unit.notes)
        return unit.text[:start].rstrip()
    return FOOTNOTE.sub(lambda match: "" if match[1] in gone else match[0], unit.text)


def _unlinked(workspace: Workspace, path: str, unit: Unit) -> str:
    """A footnote or an entry of Related pages, without its link to a page that is no more."""
    match = _NOTE.fullmatch(_unwrapped(unit)) if unit.kind == "note" else None
    link = match["on"] if match else unit.text if is_link(unit.text) else None
    if link and not all(workspace.resolve(one, path) for one in find_links(link)):
        return _unwrapped(unit).replace(link, "", 1)
    return unit.text


def _joined(units: list[Unit]) -> str:
    """A body without its emptied units. The next unit takes the place of one that opened a block."""
    parts: list[str] = []
    gap, marker, block = "", "", -1
    for unit in units:
        gap = max(gap, unit.gap, key=lambda text: text.count("\n")) if gap else unit.gap
        marker = unit.marker or (marker if unit.block == block else "")
        block = unit.block
        if unit.text:
            parts.append(gap + marker + unit.text)
            gap = marker = ""
    return "".join(parts) + "\n"


def _rechecked(workspace: Workspace, path: str, text: str) -> str:
    document = frontmatter.parse(text)
    units = split_units(document.body) if document.flag("derived") else []
    notes = read_notes(units)
    verdicts = {name: _verdict(workspace, path, note) for name, note in notes.items()}
    gone = {name for name, verdict in verdicts.items() if verdict == "gone"}
    new = [replace(u, text=_without(u, gone, notes)) if gone.intersection(u.notes) else u for u in units]
    for at, (code, caption) in enumerate(pairwise(units)):
        if is_caption(caption, code) and not new[at + 1].text:
            new[at] = replace(code, text="")
    new = [
        replace(u, text="" if u.kind == "note" and u.key[2:-1] in gone else _unlinked(workspace, path, u)) for u in new
    ]
    head = document.head
    links = (note.target for name, note in notes.items() if name not in gone and not isinstance(note.target, str))
    cited = {workspace.resolve(link, path) for link in links}
    if set(verdicts.values()) - {"holds"} or any(_has_new_rival(workspace, path, n, cited) for n in notes.values()):
        head = frontmatter.splice(head, "sources", [raw for raw in document.items("sources") if raw in cited])
        head = frontmatter.splice(head, "status", STALE)
    return head + (document.body if new == units else _joined(new))


def _bearing(workspace: Workspace, path: str) -> set[str]:
    """The files on whose standing as evidence a changed file bears."""
    if path.startswith(layout.SOURCES):
        source = workspace.source(path)
        return {version.raw for version in source.versions} if source else set()
    if path.startswith(layout.RECORDS):
        return {layout.page_of_record(path)}
    owner = workspace.owner(path) if layout.is_page(path) else None
    record = workspace.record(owner) if owner else None
    edited = record and any(r.path == path and r.text != workspace.read(path) for r in record.renderings)
    return {path, *(cited.raw for cited in (record.sources if record and edited else ()))}


def recheck(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Mark as stale the saved answers whose evidence changed, and drop the sentences that have lost theirs."""
    if not workspace.paths(layout.QUERIES) and not workspace.paths(layout.ARCHIVE + layout.QUERIES):
        return Outcome()
    touched = {one for path in workspace.dirty for one in _bearing(workspace, path)}
    citing = {page for path in touched for page, _ in workspace.lookup("link", link_key(path))}
    changes: Changes = {}
    for path in sorted(citing | touched):
        text = workspace.read(path) if layout.is_in_queries(path) else None
        if text is not None and (new := _rechecked(workspace, path, text)) != text:
            changes[path] = new
    return Outcome(changes)
