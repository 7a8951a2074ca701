"""Recover: files in `_meta/` that are missing or damaged never cost a fact. Only a tombstone removes a source."""

import re
from dataclasses import replace

from wikic.data import layout
from wikic.data.codec import has_end_mark
from wikic.data.passages import BUILTIN
from wikic.data.records import Head, Record, Rendering, Source, Version
from wikic.errors import ConflictError, WikicError
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Document
from wikic.markdown.merge import excerpt
from wikic.markdown.units import split_units
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.document import body_hash
from wikic.stages.compile.stage import write
from wikic.stages.ingest.intake import dropped_identity, rebuilt_identity, source_id
from wikic.stages.link.stage import link
from wikic.workspace.history import log_entries
from wikic.workspace.overlay import Changes, Diagnostic, Workspace


def _raws_in_doubt(workspace: Workspace) -> set[str]:
    """The raw files whose records changed outside wikic. Reading those records raises if one is damaged."""
    raws: set[str] = set()
    for path in workspace.stored.dirty_in(layout.META):
        if path.startswith(layout.CLAIMS) and path.endswith(".jsonl"):
            raws.add(layout.raw_of_claims(path))
            workspace.extraction(layout.raw_of_claims(path))
        elif path.startswith(layout.RECORDS) and (record := workspace.record(layout.page_of_record(path))):
            raws.update(cited.raw for cited in record.sources)
        elif path.startswith(layout.SOURCES) and (source := workspace.source(path)):
            raws.add(source.current)
    return raws


def _first_of(paths: list[str]) -> str:
    return paths[0] + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")


def _has_facts(workspace: Workspace, raw: str) -> bool:
    return workspace.exists(layout.claims_path(raw)) or bool(workspace.lookup("cites", raw))


def _removed(workspace: Workspace) -> set[str]:
    """The raw files that the log last speaks of in an `rm` that was not undone."""
    entries = []
    for entry in log_entries(workspace.read, workspace.paths("log")):
        if entry.action != "undo":
            entries.append(entry)
        elif entry.subject.startswith("rm ") and (removals := [one for one in entries if one.action == "rm"]):
            entries.remove(removals[-1])
    last_action = {raw: entry.action for entry in entries for raw in entry.raws}
    return {raw for raw, action in last_action.items() if action == "rm"}


def _version_chains(heads: dict[str, Document]) -> list[list[str]]:
    """Raw files grouped by source, oldest version first."""
    chains: dict[str, list[tuple[int, str]]] = {}
    for raw in heads:
        line = [raw]
        while (earlier := heads[line[-1]].text("supersedes")) in heads and earlier not in line:
            line.append(earlier)
        chains.setdefault(line[-1], []).append((len(line), raw))
    return [[raw for _, raw in sorted(chain)] for chain in chains.values()]


def _rebuilt(workspace: Workspace, chain: list[str], heads: dict[str, Document]) -> Source:
    current = next((raw for raw in reversed(chain) if _has_facts(workspace, raw)), chain[-1])
    head, text = heads[current], workspace.read(current)
    if text is not None and not re.search(rf"-{re.escape(head.text('sha256')[:8] or '/')}[0-9a-f]*\.md$", current):
        # Somebody put this file into raw/, so its path is its identity.
        version = Version(current, body_hash(text))
        return Source(source_id(dropped_identity(current)), current.rpartition("/")[2], current, versions=(version,))
    url, file_name = head.text("source_url"), head.text("source_file")
    identity = rebuilt_identity(url, file_name or current, head.text("title"))
    versions = tuple(Version(raw, heads[raw].text("sha256")) for raw in chain)
    return Source(source_id(identity), url or file_name or current, current, rebuilt=True, versions=versions)


def _superseded_stand_ins(workspace: Workspace) -> Changes:
    """A rebuilt record goes when the real one arrives."""
    arrived = filter(None, map(workspace.source, workspace.stored.dirty_in(layout.SOURCES)))
    raws = {version.raw for source in arrived if not source.rebuilt for version in source.versions}
    return {source.path: None for raw in raws for source in workspace.sources("version", raw) if source.rebuilt}


def rebuild_sources(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Rebuild missing source records from raw/, and missing tombstones from the log."""
    outcome = Outcome(_superseded_stand_ins(workspace))
    raws = _raws_in_doubt(workspace).union(workspace.dirty_in(layout.RAW))
    if not all(map(workspace.exists, workspace.dirty_in(layout.SOURCES))):
        raws.update(workspace.paths(layout.RAW), map(layout.raw_of_claims, workspace.paths(layout.CLAIMS)))
    orphans = sorted(raw for raw in raws if layout.is_raw(raw) and not workspace.lookup("version", raw))
    removed = {raw for raw in _removed(workspace).intersection(orphans) if workspace.exists(raw)} if orphans else set()
    if not removed and not any(_has_facts(workspace, raw) for raw in orphans):
        return outcome
    texts = (raw for raw in orphans if raw.lower().endswith(layout.TEXT_SUFFIXES))
    heads = {raw: frontmatter.parse(frontmatter.split(workspace.read(raw) or "")[0]) for raw in texts}
    rebuilt = []
    for chain in _version_chains(heads):
        live = any(_has_facts(workspace, raw) for raw in chain)
        if live or removed.intersection(chain):
            source = replace(_rebuilt(workspace, chain, heads), removed=not live)
            if source.path in outcome.changes or workspace.exists(source.path):  # Another has its name and title.
                source = replace(source, id=source_id(rebuilt_identity("", source.current, "")))
            outcome.changes[source.path] = source
            rebuilt.append(source.current)
    if rebuilt:
        message = f"{layout.SOURCES} had no record of {_first_of(rebuilt)}. wikic rebuilt what was missing from raw/."
        outcome.diagnostics.append(Diagnostic(layout.SOURCES, message))
    return outcome


def _is_cut_short(workspace: Workspace, raw: str) -> bool:
    """Whether a claims file of the first release, which has no end mark, stops before claims that pages cite."""
    path = layout.claims_path(raw)
    text = None if path in workspace.changes or path not in workspace.dirty else workspace.read(path)
    if text is None or has_end_mark(text) or not (extraction := workspace.extraction(raw)):
        return False
    if workspace.stored.lookup("conflict"):  # The other side of a merge may have read the source differently.
        return False
    ids, last_line = {claim.id for claim in extraction.claims}, max((c.lines[0] for c in extraction.claims), default=0)
    records = filter(None, map(workspace.record, workspace.pages_with("cites", raw)))
    lacking = [e for record in records for e in record.evidence if e.raw == raw and e.claim not in ids]
    return bool(lacking) and all(evidence.lines[0] >= last_line for evidence in lacking)


def require_claims(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Stop before pages are built without a live source that they rest on."""
    for raw in sorted(_raws_in_doubt(workspace)):
        claims = layout.claims_path(raw)
        if workspace.lookup("cites", raw) and workspace.lookup("current", raw) and not workspace.exists(claims):
            raise ConflictError(
                f"{claims} is missing, and pages rest on it. Wait for your sync tool, or restore it from git. "
                f"Or have `wikic compile` read {raw} again, or take that out with `wikic rm {raw}`."
            )
        if _is_cut_short(workspace, raw):
            raise WikicError(f"{claims} is damaged (it is cut short). Restore it from git. Or delete it and compile.")
    return Outcome()


def _stand_in(workspace: Workspace, page: str, document: Document, today: str) -> Record | None:
    """A record for a source's page or the overview, in which the headings and all that is cited count as ours."""
    subjects = [page] if page == layout.OVERVIEW else document.items("sources")
    subject = next((one for one in subjects if not workspace.lookup("summarises", one)), None)
    if subject is None or not document.flag("derived"):
        return None
    units = split_units(document.body)
    ours = {at for at, unit in enumerate(units) if unit.notes or unit.kind in ("heading", "header", "note")}
    created = document.text("created") or today
    head = Head(document.text("title"), document.text("type"), (subject,), "", created, today, summarises=subject)
    writer = next((name for name in document.items("compiler") if name != BUILTIN), "")
    return Record(
        replace(head, writer=writer), renderings=(Rendering(page, f"{document.head}{excerpt(units, ours)}\n"),)
    )


def rebuild_records(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Compile again the pages that lost their records, before an operation can take a source from under them.

    Their text would otherwise count as a person's, and outlive its source.
    """
    touched = {*map(layout.page_of_record, workspace.dirty_in(layout.RECORDS)), *workspace.dirty}
    pages = (page for page in sorted(touched) if layout.is_page(page) or page == layout.OVERVIEW)
    pages = (page for page in pages if not page.startswith((layout.QUERIES, layout.MEMORY)))
    unowned = {page: frontmatter.parse(workspace.read(page) or "") for page in pages if not workspace.owner(page)}
    lost = {page: document for page, document in unowned.items() if document.text("compiler")}
    raws = {raw for document in lost.values() for raw in document.items("sources")} | _raws_in_doubt(workspace)
    outcome = Outcome()
    if not lost or any(workspace.lookup("current", r) and not workspace.exists(layout.claims_path(r)) for r in raws):
        return outcome
    for page, document in lost.items():
        if page == layout.whole_page(page) and (record := _stand_in(workspace, page, document, inputs.today)):
            outcome.changes[layout.record_path(page)] = record
    for stage in (require_claims, write, link):
        outcome.add(stage(workspace.apply(outcome.changes), replace(inputs, model=None, upgrade="")))
    if rebuilt := [page for page in lost if outcome.changes.get(layout.record_path(page))]:
        message = (
            f"{layout.RECORDS} had no record of {_first_of(rebuilt)}. wikic rebuilt it from the sources. "
            "What a model worded on a subject's page now counts as yours: to undo that, restore the record from git."
        )
        outcome.diagnostics.append(Diagnostic(layout.RECORDS, message))
    return outcome
