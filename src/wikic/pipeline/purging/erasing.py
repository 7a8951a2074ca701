"""What a purge erases that the ordinary stages would keep: people's copies, saved answers, reviews and the log."""

import re
from dataclasses import replace
from itertools import count

from wikic.data import layout
from wikic.language.names import slug
from wikic.markdown import frontmatter
from wikic.markdown.edits import align
from wikic.markdown.inline import plain
from wikic.markdown.links import find_links, link_key
from wikic.markdown.merge import excerpt
from wikic.markdown.merge_frontmatter import with_typed_keys
from wikic.markdown.spans import spliced
from wikic.markdown.units import Unit
from wikic.pipeline.purging.traces import Traces
from wikic.stages.base import Inputs, Outcome
from wikic.stages.index import index
from wikic.stages.link.stage import link
from wikic.workspace.absorb import differences
from wikic.workspace.citations import record_of
from wikic.workspace.history import LoggedEntry, log_entries
from wikic.workspace.overlay import Changes, Diagnostic, Workspace
from wikic.workspace.pages import remove

_KEPT = "Kept notes"
_PATH = re.compile(r"`([^`\n]+/[^`\n]+)`")
_QUOTATION = re.compile(r"[^\"“”「」:：;；…]+")


def _is_in(path: str, folder: str) -> bool:
    return path.removeprefix(layout.ARCHIVE).startswith(folder)


def _documents(workspace: Workspace) -> list[str]:
    """The overview and the pages, in the archive too."""
    return [p for p in workspace.paths() if layout.is_page(p.removeprefix(layout.ARCHIVE)) or p == layout.OVERVIEW]


def _without_typed(workspace: Workspace, path: str, traces: Traces) -> str:
    text, record = workspace.read(path) or "", record_of(workspace, path)
    rendering = record.rendering(path) if record else ""
    if text == rendering:
        return text
    document = frontmatter.parse(text)
    edits = align(frontmatter.split(rendering)[1], document.body)
    notes = {unit.text.strip().partition(":")[0]: unit.text for unit in edits.page if unit.kind == "note"}

    def is_trace(unit: Unit) -> bool:
        with_notes = "\n".join([unit.text, *(notes.get(f"[^{note}]", "") for note in unit.notes)])
        cited = {raw for one in find_links(with_notes) if layout.is_raw(raw := workspace.resolve(one, path) or "")}
        copied = unit.kind != "heading" and traces.is_excerpt(unit.text if unit.kind == "code" else plain(unit.text))
        return copied or (bool(cited) and cited <= traces.files)

    theirs = {id(unit) for unit in (*edits.typed, *(unit for _, unit in edits.retouched))}
    kept = {at for at, unit in enumerate(edits.page) if not (id(unit) in theirs and is_trace(unit))}
    head, listed = document.head, document.items("sources")
    if not record and traces.files.intersection(listed):
        head = frontmatter.splice(head, "sources", [raw for raw in listed if raw not in traces.files])
    return head + (document.body if len(kept) == len(edits.page) else excerpt(edits.page, kept) + "\n")


def erase_typed(workspace: Workspace, traces: Traces) -> Changes:
    """Take out what people typed or reworded, if it is the source's own words or cites nothing else."""
    pages = (path for path in _documents(workspace) if not _is_in(path, layout.MEMORY))
    texts = ((path, _without_typed(workspace, path, traces)) for path in pages if not _is_answer(workspace, path))
    return {path: text for path, text in texts if text != workspace.read(path)}


def _is_answer(workspace: Workspace, path: str) -> bool:
    return layout.is_in_queries(path) and frontmatter.parse(workspace.read(path) or "").flag("derived")


def _saved_answers(workspace: Workspace, traces: Traces) -> Changes:
    """Those go that still tell of it, or that rested on nothing else."""
    changes: Changes = {}
    for path in (path for path in _documents(workspace) if _is_answer(workspace, path)):
        text, before = workspace.read(path) or "", workspace.stored.read(path) or ""
        if traces.is_in(text) or ("[^" not in text and traces.is_in(before)):
            changes[path] = None
    return changes


def _retitled(workspace: Workspace, traces: Traces, today: str) -> Changes:
    """A page that bears its name and stands only for what a person typed gives way to a page of that text alone."""
    changes: Changes = {}
    for page in filter(layout.is_page, map(layout.page_of_record, workspace.paths(layout.RECORDS))):
        record = workspace.record(page)
        if not record or record.lines or record.head.adopted or not traces.is_named_in(f"{page} {record.dump()}"):
            continue
        text = frontmatter.dump({"title": _KEPT, "type": "note", "created": today, "updated": today}) + f"# {_KEPT}\n"
        for rendering in record.renderings:
            edited = workspace.read(rendering.path) or rendering.text
            text = f"{with_typed_keys(text, edited, rendering.text)}\n{differences(rendering.text, edited)[1]}\n"
        paths = (f"{page.partition('/')[0]}/{slug(_KEPT)}-{number}.md" for number in count(1))
        free = next(path for path in paths if path not in changes and not workspace.lookup("file", link_key(path)))
        changes |= remove(page, record) | {free: text}
    return changes


def _records(workspace: Workspace, traces: Traces) -> Outcome:
    outcome = Outcome()
    for path in workspace.paths(layout.REVIEWS):
        if traces.is_in(workspace.read(path) or ""):
            outcome.changes[path] = None
            message = f"Review {layout.stem(path).removesuffix('.json')} held some of it, and is discarded."
            outcome.diagnostics.append(Diagnostic(path, message))
    for path in workspace.paths(layout.DECISIONS):
        decision = workspace.decision_at(path)
        if decision and decision.kind == "adopt":
            outcome.changes[path] = replace(decision, keys=tuple(k for k in decision.keys if k not in traces.files))
        elif decision and traces.is_named_in(decision.dump()):
            outcome.changes[path] = None
    return outcome


def _erased_entry(entry: LoggedEntry, traces: Traces) -> str:
    """An entry goes whole if it is about nothing else. Otherwise the lines that tell of it go, and its names."""
    about = {path for path in _PATH.findall(entry.text) if layout.is_raw(path) or _is_in(path, layout.MEMORY)}
    if (about and about <= traces.files) or traces.is_quoted_in(entry.subject) or traces.is_excerpt(entry.subject):
        return ""

    def tells(item: str) -> bool:
        quoted = traces.is_quoted_in(item) or any(map(traces.is_excerpt, _QUOTATION.findall(plain(item))))
        return quoted or any(path in item for path in traces.files)

    heading, *items = re.split(r"(?m)^(?=[-*+] )", entry.text)
    kept = "".join([heading, *(item for item in items if not tells(item))])
    return traces.without_names(kept.rstrip() + entry.text[len(entry.text.rstrip()) :])


def _logs(workspace: Workspace, traces: Traces) -> Changes:
    entries = list(log_entries(workspace.read, workspace.paths("log")))
    # A page that it gave and that is gone was named in its words.
    pages = {path for entry in entries if traces.is_named_in(entry.text) for path in _PATH.findall(entry.text)}
    pages.update(workspace.changes)
    gone = [path for path in pages if layout.is_page(path) and not workspace.exists(path)]
    traces.add_names(layout.stem(layout.whole_page(path)) for path in gone)
    changes: Changes = {}
    for path in {entry.path for entry in entries}:
        edits = ((e.start, e.start + len(e.text), _erased_entry(e, traces)) for e in entries if e.path == path)
        changes[path] = spliced(workspace.read(path) or "", edits)
    return changes


def erase_history(workspace: Workspace, inputs: Inputs, traces: Traces) -> Outcome:
    """The last stage of a purge. Links and the index follow the pages that it deletes."""
    outcome = Outcome(_saved_answers(workspace, traces) | _retitled(workspace, traces, inputs.today))
    for stage in (link, index) if outcome.changes else ():
        outcome.add(stage(workspace.apply(outcome.changes), inputs))
    workspace = workspace.apply(outcome.changes)
    outcome.changes |= _logs(workspace, traces)
    outcome.add(_records(workspace, traces))
    return outcome
