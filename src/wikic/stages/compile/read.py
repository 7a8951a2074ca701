"""Read: each pending source is cut into passages, and a model or the built-in compiler files them under subjects."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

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

# In characters: the work that makes another process worth starting, and what a source costs beyond its length.
_WORKERS_SHARE, _SOURCE_COST = 900_000, 3500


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
    outcome, schema = Outcome(), workspace.schema
    quoted: list[tuple[Source, str]] = []  # The built-in compiler's work, which needs nothing but the text.
    for raw in _touched(workspace, inputs):
        sources, text = workspace.sources("current", raw), None
        if sources and (text := workspace.read(raw)) is None:
            message = f"{raw} is missing. Restore it, or take its facts out with `wikic rm {raw}`."
            outcome.diagnostics.append(Diagnostic(raw, message))
        elif text is not None and (reader := _due_reader(workspace, inputs, sources[0], text, outcome)) == BUILTIN:
            quoted.append((sources[0], text))
        elif text is not None and reader:
            key = (raw, text, schema.fingerprint, sources[0].versions[0], reader)
            known = inputs.memo.get(key) or read_document(raw, text)
            done = known if isinstance(known, Outcome) else _read(sources[0], known, schema, inputs)
            inputs.memo[key] = known if done.requests else done
            outcome.add(done)

    def quote(part: Sequence[tuple[Source, str]]) -> list[Outcome]:
        unaided = replace(inputs, model=None)
        return [_read(source, read_document(source.current, text), schema, unaided) for source, text in part]

    mean_length = sum(len(text) for _, text in quoted) // (len(quoted) or 1)
    for done in chain.from_iterable(inputs.in_parts(quote, quoted, _WORKERS_SHARE // (mean_length + _SOURCE_COST) + 1)):
        outcome.add(done)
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


def _due_reader(workspace: Workspace, inputs: Inputs, source: Source, text: str, outcome: Outcome) -> str | None:
    """Who is to read a source now: a model, BUILTIN, or nobody."""
    raw, schema, sha256 = source.current, workspace.schema, body_hash(text)
    known = workspace.extraction(raw)
    if sha256 not in (version.sha256 for version in source.versions if version.raw == raw):
        message = f"{raw} was edited, so it is not compiled again. Restore it, and ingest the change as a new version."
        outcome.diagnostics.append(Diagnostic(raw, message, failure=known is None))
        return None
    model = inputs.model
    if known and known.origin.sha256 == sha256:
        origin = known.origin
        due = origin.by == BUILTIN if inputs.upgrade == "built-in" else staleness(origin, schema, model)
        if not (model and inputs.upgrade and due):
            if origin.by != BUILTIN or (origin.schema == schema.fingerprint and not inputs.upgrade):
                return None
            return BUILTIN  # It costs nothing, so it follows SCHEMA.md unasked.
    return model or BUILTIN


def _read(source: Source, document: Document, schema: Schema, inputs: Inputs) -> Outcome:
    outcome, raw = Outcome(), document.raw
    reader = Reader(document, schema, inputs, outcome)
    filing = reader.read() if inputs.model else builtin.file(document, schema)
    if outcome.requests:
        return outcome
    if inputs.model and document.passages and not filing.subjects:
        # A subject that is only named gets no page from the plan, so no passage may be told under it.
        found = builtin.file(document, schema).subjects
        filing.subjects = {key: filed for key, filed in found.items() if not filed.subject.passing}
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
        author=document.author if inputs.model else "",
    )
    outcome.changes[layout.claims_path(raw)] = assemble(origin, document, filing)
    outcome.rejected = len(filing.rejected)
    return outcome
