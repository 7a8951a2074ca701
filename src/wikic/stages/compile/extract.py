"""Extract: each pending source becomes a file of checked claims."""

from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, Extraction, Origin, Passage, Rejection
from wikic.data.records import Source
from wikic.data.schema import Schema
from wikic.language.sentences import Sentence
from wikic.language.words import language_name
from wikic.llm.kinds import EXTRACT, VERIFY, Extracted
from wikic.llm.requests import Request
from wikic.markdown.inline import plain
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.accept import Accepted, ChunkChecker, accept_quoted
from wikic.stages.compile.builtin import extraction as builtin
from wikic.stages.compile.document import Document, body_hash, chunks, halves, read_document
from wikic.workspace.overlay import Diagnostic, Workspace

GUIDANCE_CHARACTERS = 4000


def staleness(origin: Origin, schema: Schema, model: str | None) -> str | None:
    """Why a source's claims are not what a compile would make of it today."""
    if model and origin.by != model:
        return f"compiled by {origin.by}, not {model}"
    if origin.schema != schema.fingerprint:
        return "SCHEMA.md has changed since it was compiled"
    if origin.by != BUILTIN and origin.prompt != str(EXTRACT.version):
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


def extract(workspace: Workspace, inputs: Inputs) -> Outcome:
    outcome = Outcome()
    for raw in _touched(workspace, inputs):
        sources, text = workspace.sources("current", raw), None
        if sources and (text := workspace.read(raw)) is None:
            message = f"{raw} is missing. Restore it, or take its facts out with `wikic rm {raw}`."
            outcome.diagnostics.append(Diagnostic(raw, message))
        elif text is not None:
            outcome.add(_extract_if_due(workspace, inputs, sources[0], text))
    return outcome


def retire(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Drop the claims of removed sources, and of old versions once the new one has its own."""
    outcome = Outcome()
    for raw in _touched(workspace, inputs):
        holders = [source for source in workspace.sources("version", raw) if not source.removed]
        needed = any(s.current == raw or not workspace.exists(layout.claims_path(s.current)) for s in holders)
        if not needed and workspace.exists(layout.claims_path(raw)):
            outcome.changes[layout.claims_path(raw)] = None
    return outcome


def _extract_if_due(workspace: Workspace, inputs: Inputs, source: Source, text: str) -> Outcome:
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
    outcome = inputs.memo.get(key) or _extract(source, read_document(raw, text), schema, replace(inputs, model=model))
    if model and not outcome.requests:
        inputs.memo[key] = outcome
    return outcome


def _extract(source: Source, document: Document, schema: Schema, inputs: Inputs) -> Outcome:
    outcome, raw, model = Outcome(), document.raw, inputs.model
    if model is None:
        reply = builtin.extract(document.title, document.stated, document.language, document.sentences, schema)
        accepted, by = accept_quoted(reply, document, schema), BUILTIN
    else:
        accepted, by = Accepted(), model
        for chunk in chunks(document.sentences):
            by = _ask(document, chunk, schema, inputs, accepted, outcome) or by
        if inputs.verify and not outcome.requests:
            _verify(accepted, raw, inputs, outcome)
    if outcome.requests or outcome.diagnostics:
        return outcome
    cited = {claim.start for claim in accepted.claims} | {claim.end for claim in accepted.claims}
    origin = Origin(
        raw=raw,
        sha256=body_hash(document.text),
        title=document.title,
        family=layout.digest(source.versions[0].raw, 8),
        language=schema.language if schema.language and model else document.language,
        by=by,
        schema=schema.fingerprint,
        prompt=str(EXTRACT.version) if model else "",
        published=document.published,
        ingested=document.ingested,
        sentences=len(document.sentences),
        cited=sum(sentence.start in cited or sentence.end in cited for sentence in document.sentences),
    )
    outcome.changes[layout.claims_path(raw)] = _assemble(origin, accepted)
    outcome.rejected = len(accepted.rejected)
    if model and document.sentences and not accepted.claims:
        message = (
            f"{raw} gave no claim that passed, so it is on no page. It is searchable. See `wikic status --rejected`."
        )
        outcome.diagnostics.append(Diagnostic(raw, message))
    return outcome


def _assemble(origin: Origin, accepted: Accepted) -> Extraction:
    claims: dict[tuple[str, str], Passage] = {}
    for claim in accepted.claims:
        claims.setdefault((claim.subject, claim.id), claim)
    ordered = sorted(claims.values(), key=lambda claim: claim.start)
    served = {claim.subject for claim in ordered}
    subjects = tuple(subject for subject in accepted.subjects.values() if subject.name in served or subject.passing)
    return Extraction(origin, subjects, tuple(ordered), tuple(dict.fromkeys(accepted.rejected)))


def extraction_request(document: Document, chunk: list[Sentence], schema: Schema) -> Request[Extracted]:
    setting = {
        "language": language_name(schema.language or document.language),
        "guidance": schema.guidance[:GUIDANCE_CHARACTERS],
        "types": [
            {
                "name": t.name,
                "description": t.description,
                "sections": [f"{s} ({note})" if note else s for s, note in t.sections.items()],
            }
            for t in schema.types.values()
        ],
        "first_section": schema.types["entity"].first_section,
        "tags": list(schema.tags),
    }
    sentences = [
        {"text": sentence.text, "heading": " > ".join(h for h in sentence.headings if h != document.title)}
        for sentence in chunk
    ]
    payload = {"title": document.title, "sentences": sentences, "has_blocks": any(s.is_block for s in chunk)}
    return Request(EXTRACT, payload, document.raw, setting)


def _ask(
    document: Document,
    chunk: list[Sentence],
    schema: Schema,
    inputs: Inputs,
    accepted: Accepted,
    outcome: Outcome,
) -> str | None:
    """Check the reply on a chunk, or on its halves if it was too large. Returns who answered."""
    reply = outcome.ask(inputs, extraction_request(document, chunk, schema))
    if reply is None:
        return None
    if reply.content is not None:
        ChunkChecker(document, chunk, schema, accepted).run(reply.content)
        return reply.by
    parts = halves(chunk, document.text)
    if not parts:
        message = (
            f"Line {chunk[0].lines[0]} alone does not fit the model's window or output limit. "
            "Raise those on the server, or name another model."
        )
        outcome.diagnostics.append(Diagnostic(document.raw, message, failure=True))
    return max((_ask(document, part, schema, inputs, accepted, outcome) or "" for part in parts), default="")


def _verify(accepted: Accepted, raw: str, inputs: Inputs, outcome: Outcome) -> None:
    """Where the model doubts a claim's wording, the source's own words take its place."""
    for at, claim in enumerate(accepted.claims):
        if claim.checked != "verbatim":
            quoted = plain(claim.quote)
            payload = {"subject": claim.subject, "evidence": quoted, "statement": claim.text}
            reply = outcome.ask(inputs, Request(VERIFY, payload, raw))
            if reply and reply.content and not reply.content.answer:
                accepted.rejected.append(Rejection(claim.text, "the model's second opinion was no", claim.subject))
                accepted.claims[at] = replace(
                    claim, wording="" if quoted == claim.quote else quoted, checked="verbatim"
                )
