"""A page for each source: its summary and key points, and whatever of it is on no other page.

It is derived, so it is never evidence. What a person overruled on a subject's page is left off it.
"""

from collections.abc import Iterator
from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, LEAD, Extraction, Rejection
from wikic.data.records import Head, Line, Record
from wikic.data.schema import PageType
from wikic.language.labels import MORE
from wikic.language.names import slug
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.draft import Draft, claims_of
from wikic.stages.compile.filing import opening
from wikic.stages.compile.notices import with_notices
from wikic.stages.compile.prose import Prose
from wikic.stages.compile.recording import record_of
from wikic.stages.compile.sheet import Sheet
from wikic.stages.compile.topics import Fact
from wikic.workspace import pages
from wikic.workspace.overlay import Workspace

KEY_POINTS = "Key points"
SOURCE = PageType("source", layout.SOURCE_PAGES.rstrip("/"), "", {KEY_POINTS: ""})
_SUMMARY = (LEAD, KEY_POINTS)


class Overrulings:
    """The passages that people overruled on subjects' pages, and those that such pages account for, by raw file."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_page: dict[str, set[str]] = {}

    def _records(self, raw: str) -> Iterator[tuple[str, Record]]:
        citing = self._workspace.pages_with("cites", raw)
        return ((page, record) for page in citing if (record := self._workspace.record(page)))

    def on_page(self, page: str, record: Record) -> set[str]:
        if page not in self._by_page:
            overruled = pages.read_edits(self._workspace, record).overruled
            self._by_page[page] = claims_of(overruled) | set(record.head.struck)
        return self._by_page[page]

    def overruled(self, raw: str) -> set[str]:
        return {claim for page, record in self._records(raw) for claim in self.on_page(page, record)}

    def placed(self, raw: str, claims: list[str]) -> set[str]:
        records = [record for _, record in self._records(raw)]
        placed = {claim for record in records for claim in record.places.keys() & claims}
        return placed.union(skipped.claim for record in records for skipped in record.skipped)


def touched_sources(workspace: Workspace) -> set[str]:
    """The raw files whose own page may have to change."""
    if layout.SCHEMA in workspace.dirty:
        return {
            *map(layout.raw_of_claims, workspace.paths(layout.CLAIMS)),
            *(r for _, r in workspace.lookup("derived")),
        }
    raws = set(map(layout.raw_of_claims, workspace.dirty_in(layout.CLAIMS)))
    stored = workspace.stored
    changed = set(map(layout.page_of_record, workspace.dirty_in(layout.RECORDS)))
    edited = {owner for path in stored.dirty if path.endswith(".md") and (owner := workspace.owner(path))}
    for page in changed | edited:
        old, new = stored.record(page), workspace.record(page)
        before, after = (set(record.evidence) if record else set() for record in (old, new))
        differing = before | after if page in edited or layout.record_path(page) in stored.dirty else before ^ after
        raws |= {evidence.raw for evidence in differing}
        raws |= {record.head.summarises for record in (old, new) if record and record.head.summarises}
    for raw in list(raws):
        extraction = workspace.extraction(raw) or stored.extraction(raw)
        for name in extraction.identifiers if extraction else ():
            raws |= {r.head.summarises for r in map(workspace.record, workspace.pages_with("relies", name)) if r}
    return raws - {""}


class _SourcePage:
    def __init__(self, workspace: Workspace, inputs: Inputs, extraction: Extraction, page: str) -> None:
        self.workspace, self.inputs, self.extraction, self.page = workspace, inputs, extraction, page
        origin, today = extraction.origin, inputs.today
        self.stored = workspace.record(page)
        self.old = self.stored or Record(Head(origin.title, SOURCE.name, (), origin.language, today, today))
        self.edits = pages.read_edits(workspace, self.old)
        self.head = replace(
            self.old.head,
            title=self.old.head.title if self.old.head.named else origin.title,
            keys=(origin.raw,),
            language=origin.language,
            summarises=origin.raw,
        )
        self.outcome = Outcome()
        self.rejected: list[Rejection] = []

    def _summary(self, draft: Draft) -> list[Line] | None:
        """The reader's summary, verified once. None while the verifier is awaited."""
        origin = self.extraction.origin
        basis = self.extraction.basis
        if basis == self.head.basis or not origin.summary:
            kept = [line for line in self.old.lines if line.section in _SUMMARY and basis and line.form != "notice"]
            self.head = replace(self.head, basis=basis)
            return [line for line in kept if draft.facts.keys() >= set(line.claims) and not line.procedure]
        if not self.inputs.model or layout.claims_path(origin.raw) not in self.workspace.dirty:
            self.head = replace(self.head, basis=basis)
            return []
        sheet = Sheet(draft, [passage.id for passage in self.extraction.claims])
        text = Prose(sheet, origin.by).check(
            origin.summary, self.page, origin.language, lambda request: self.outcome.ask(self.inputs, request)
        )
        if text is None:
            return None
        self.head, self.rejected = replace(self.head, basis=basis), text.rejected
        lines = [line for line in text.lines if line.is_sentence and not line.procedure]
        opens = [line.form == "prose" and line.paragraph == lines[0].paragraph for line in lines]
        return [
            replace(x, section=LEAD if first else KEY_POINTS, heading="") for x, first in zip(lines, opens, strict=True)
        ]

    def _quoted(self, draft: Draft, told: set[str], placed: set[str], overruled: set[str]) -> list[Line]:
        """Procedures and their warnings, and what a model filed under a subject that has no page."""
        passages, by_model = self.extraction.claims, self.extraction.origin.by != BUILTIN
        broken = {passage.procedure for passage in passages if passage.id in overruled}
        has_procedure = any(passage.procedure for passage in passages)
        lines = []
        for passage in passages:
            unplaced = passage.id not in placed and passage.id not in told
            if passage.procedure:
                shown = passage.procedure not in broken and (passage.id not in placed or not by_model)
            elif passage.warning and has_procedure:
                shown = passage.id not in told and (unplaced or not by_model)
            else:
                lines += (
                    [replace(draft.own_words(passage.id), section=MORE, heading="")]
                    if by_model and passage.subject and unplaced
                    else []
                )
                continue
            lines += [draft.own_words(passage.id)] if shown else []
        return lines

    def write(self, overrulings: Overrulings) -> Outcome:
        origin = self.extraction.origin
        facts = [Fact(passage, origin) for passage in self.extraction.claims]
        draft = Draft(facts, [origin.title], replace(SOURCE, sections={"Overview": ""}), {})
        summary = self._summary(draft)
        if summary is None:
            self.outcome.waiting[self.page] = [origin.raw]
            return self.outcome
        overruled = overrulings.overruled(origin.raw)
        summary = [line for line in summary if overruled.isdisjoint(line.claims)]
        if not any(line.section == LEAD for line in summary):
            first = [self.extraction.claims[at].id for at in opening(self.extraction.claims)]
            lead = [replace(draft.own_words(claim), section=LEAD, heading="") for claim in first]
            summary = [line for line in lead if line.claims[0] not in claims_of(summary)] + summary
        placed = overrulings.placed(origin.raw, [passage.id for passage in self.extraction.claims])
        quoted = self._quoted(draft, claims_of(x for x in summary if not x.by), placed, overruled)
        draft.lines = [line for line in summary + quoted if overruled.isdisjoint(line.claims)]
        draft.order = [line.claims[0] for line in quoted]
        draft.complete_procedures()
        draft.written = True
        draft.arrange()
        lines, noticed, relies = with_notices(self.workspace, draft)
        head = replace(self.head, relies=relies)
        record = record_of(head, self.old, self.edits, self.inputs.today, lines, facts + noticed, (), self.rejected)
        self.outcome.rejected = len(self.rejected)
        if record != self.stored:
            self.outcome.changes[layout.record_path(self.page)] = record
        return self.outcome


def emptied(workspace: Workspace, page: str, today: str) -> Outcome:
    """The page of a source that has gone goes too, but for what a person wrote on it."""
    record = workspace.record(page)
    if record is None:
        return Outcome()
    edits = pages.read_edits(workspace, record)
    if not edits.has_human_text:
        return Outcome(pages.remove(page, record))
    return Outcome({layout.record_path(page): record_of(replace(record.head, basis=""), record, edits, today, [], [])})


def _free_path(workspace: Workspace, extraction: Extraction, taken: set[str]) -> str:
    """The same in every clone, and never the name of another page."""
    origin = extraction.origin
    paths = (f"{layout.SOURCE_PAGES}{slug(origin.title)}-{layout.digest(origin.raw, size)}.md" for size in range(4, 64))
    return next(
        path for path in paths if path not in taken and not workspace.exists(path) and not workspace.record(path)
    )


def _is_kept(workspace: Workspace, page: str, extraction: Extraction) -> bool:
    """Whether a page serves a version of its source. One with an earlier title does if a person wrote on it."""
    record = workspace.record(page)
    if record is None or record.head.named or record.head.title == extraction.origin.title:
        return True
    return record.head.summarises == extraction.origin.raw or pages.read_edits(workspace, record).has_human_text


def write_source_pages(workspace: Workspace, inputs: Inputs, raws: set[str], overrulings: Overrulings) -> Outcome:
    """A new version of a source takes over the page of the old one."""
    outcome, taken = Outcome(), set[str]()
    for raw in sorted(raws):
        if extraction := workspace.extraction(raw):
            versions = [v.raw for source in workspace.sources("current", raw) for v in reversed(source.versions)]
            earlier = [raw, *(v for v in versions if not workspace.exists(layout.claims_path(v)))]
            found = (page for one in earlier for page in workspace.pages_with("summarises", one) if page not in taken)
            page = next((p for p in found if _is_kept(workspace, p, extraction)), None) or _free_path(
                workspace, extraction, taken
            )
            taken.add(page)
            outcome.add(_SourcePage(workspace, inputs, extraction, page).write(overrulings))
    for raw in sorted(raws - {layout.OVERVIEW}):
        for page in workspace.pages_with("summarises", raw):
            if page not in taken or (page in outcome.waiting and not workspace.exists(layout.claims_path(raw))):
                outcome.add(emptied(workspace, page, inputs.today))
    return outcome
