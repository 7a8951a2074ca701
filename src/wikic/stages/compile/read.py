"""Read: each pending source is cut into passages, and a model or the built-in compiler files them under subjects."""

from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, Origin
from wikic.data.records import Source
from wikic.data.schema import Schema
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile import builtin
from wikic.stages.compile.document import Document, body_hash, read_document
from wikic.stages.compile.filing import assemble
from wikic.stages.compile.reader import READ, Reader
from wikic.workspace.overlay import Diagnostic, Workspace


def staleness(origin: Origin, schema: Schema, model: str | None) -> str | None:
    """Why a source is not filed as a compile would file it today."""
    if model and origin.by != model:
        return f"compiled by {origin.by}, not {model}"
    if schema.fingerprint not in (origin.schema, origin.proposed):
        return "SCHEMA.md has changed since it was compiled"
    if origin.by != BUILTIN and origin.prompt != str(READ.version):
        return "wikic's prompt has changed since it was compiled"
    return None


def _touched(workspace: Workspace, inputs: Inputs) -> list[str]:
    """The raw files whose standing may have changed."""
    if inputs.upgrade or layout.SCHEMA in workspace.dirty:
        raws = {source.current for source in workspace.sources()}
    else:
        raws = set()
    raws.update(path for path in workspace.dirty_in(layout.RAW) if layout.is_raw(path))
    raws.update(map(layout.raw_of_claims, workspace.dirty_in(layout.CLAIMS)))
    for path in workspace.dirty_in(layout.SOURCES):
        source = workspace.source(path)
        if source is None:
            raws.update(map(layout.raw_of_claims, workspace.paths(layout.CLAIMS)))
        else:
            raws.update(version.raw for version in source.versions)
    return sorted(raws)


def read(workspace: Workspace, inputs: Inputs) -> Outcome:
    outcome = Outcome()
    for raw in _touched(workspace, inputs):
        sources, text = workspace.sources("current", raw), None
        if sources and (text := workspace.read(raw)) is None:
            message = f"{raw} is missing. Restore it, or take its facts out with `wikic rm {raw}`."
            outcome.diagnostics.append(Diagnostic(raw, message))
        elif text is not None:
            outcome.add(_read_if_due(workspace, inputs, sources[0], text))
    return outcome


def retire(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Drop the passages of removed sources, and of old versions once the new one has its own."""
    outcome = Outcome()
    for raw in _touched(workspace, inputs):
        holders = [source for source in workspace.sources("version", raw) if not source.removed]
        needed = any(s.current == raw or not workspace.exists(layout.claims_path(s.current)) for s in holders)
        if not needed and workspace.exists(layout.claims_path(raw)):
            outcome.changes[layout.claims_path(raw)] = None
    return outcome


def _read_if_due(workspace: Workspace, inputs: Inputs, source: Source, text: str) -> Outcome:
    raw, schema, sha256 = source.current, workspace.schema, body_hash(text)
    known = workspace.extraction(raw)
    if sha256 not in (version.sha256 for version in source.versions if version.raw == raw):
        message = f"{raw} was edited, so it is not compiled again. Restore it, and ingest the change as a new version."
        return Outcome(diagnostics=[Diagnostic(raw, message, failure=known is None)])
    model = inputs.model
    if known and known.origin.sha256 == sha256:
        origin = known.origin
        due = origin.by == BUILTIN if inputs.upgrade == "built-in" else staleness(origin, schema, model)
        if not (model and inputs.upgrade and due):
            if origin.by != BUILTIN or (origin.schema == schema.fingerprint and not inputs.upgrade):
                return Outcome()
            model = None  # The built-in compiler costs nothing, so it follows SCHEMA.md unasked.
    key = (raw, text, schema.fingerprint, source.versions[0], model)
    outcome = inputs.memo.get(key) or _read(source, read_document(raw, text), schema, replace(inputs, model=model))
    if model and not outcome.requests:
        inputs.memo[key] = outcome
    return outcome


def _read(source: Source, document: Document, schema: Schema, inputs: Inputs) -> Outcome:
    outcome, raw = Outcome(), document.raw
    reader = Reader(document, schema, inputs, outcome)
    filing = reader.read() if inputs.model else builtin.file(document, schema)
    if outcome.requests:
        return outcome
    if inputs.model and document.passages and not filing.subjects:
        filing = replace(builtin.file(document, schema), summary=filing.summary, rejected=filing.rejected)
        message = f"{inputs.model} found no subject in {raw}, so the built-in compiler filed it."
        outcome.diagnostics.append(Diagnostic(raw, message))
    origin = Origin(
        raw=raw,
        sha256=body_hash(document.text),
        title=document.title,
        family=layout.digest(source.versions[0].raw, 8),
        language=schema.language if schema.language and inputs.model else document.language,
        by=reader.by or inputs.model or BUILTIN,
        schema=schema.fingerprint,
        prompt=str(READ.version) if inputs.model else "",
        published=document.published,
        ingested=document.ingested,
    )
    outcome.changes[layout.claims_path(raw)] = assemble(origin, document, filing)
    outcome.rejected = len(filing.rejected)
    return outcome
