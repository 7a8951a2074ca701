"""Plan: a model decides which page each newly read subject belongs on. Its decisions are stored with the subjects."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, LEAD, Extraction, Subject
from wikic.data.records import Head, Record
from wikic.data.schema import COMPARISON, parse_schema
from wikic.language.names import fold, name_tokens, split_qualifier
from wikic.language.words import content, language_name
from wikic.llm.requests import Kind, Payload, Request
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain, shorten
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.excerpts import guidance
from wikic.stages.compile.filing import cited_numbers
from wikic.stages.compile.naming import name_fault
from wikic.stages.compile.proposal import may_propose, pending_proposal, proposed_schema
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import listings

SUBJECTS_A_REQUEST = 75
_NEAR_A_SUBJECT = 3
_NEAR_PAGES = 30
_THEMES = 20
_LENT = 3


@dataclass
class PlannedPage:
    title: str
    type: str = ""
    theme: str = ""
    tags: list[str] = field(default_factory=list)
    subjects: list[int] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)
    compares: list[str] = field(default_factory=list)
    sums_up: list[int] = field(default_factory=list)


@dataclass
class Planned:
    domain: str = ""
    taxonomy: list[str] = field(default_factory=list)
    pages: list[PlannedPage] = field(default_factory=list)


def _bounds(payloads: list[Payload]) -> dict[str, Payload]:
    most = {"maxItems": len(payloads[0]["subjects"]) + 2}
    few = {"tags": {"maxItems": 3}, "compares": {"maxItems": 6}, "taxonomy": {"maxItems": 12}}
    return {"pages": most, "subjects": most, "parts": most, "sums_up": most} | few


PLAN = Kind("plan", 1, Planned, lambda payload: 100 + 25 * len(payload["subjects"]), _bounds, mixed=True)


@dataclass(frozen=True)
class _Entry:
    """One source's subject, waiting for its page."""

    extraction: Extraction
    subject: Subject

    @property
    def raw(self) -> str:
        return self.extraction.origin.raw


def _groups(extractions: Sequence[Extraction]) -> Iterator[list[_Entry]]:
    """The subjects of whole sources, as many as one request takes."""
    group: list[_Entry] = []
    for extraction in sorted(extractions, key=lambda extraction: extraction.origin.language):
        entries = [_Entry(extraction, subject) for subject in extraction.subjects if not subject.passing]
        other_language = group and group[0].extraction.origin.language != extraction.origin.language
        if group and (other_language or len(group) + len(entries) > SUBJECTS_A_REQUEST):
            yield group
            group = []
        group += entries
    if group:
        yield group


class _Planner:
    def __init__(self, workspace: Workspace, inputs: Inputs) -> None:
        self.workspace, self.inputs, self.outcome = workspace, inputs, Outcome()
        self.decided: dict[str, dict[str, Subject]] = {}
        """The planned subjects of each raw file, by name."""
        self.lent: dict[tuple[str, str], list[str]] = {}
        """The further subjects that may draw on a passage, by its raw file and id."""
        self.unanswered: set[str] = set()
        self.pending = pending_proposal(workspace)

    def _earlier_parts(self, name: str) -> list[tuple[Extraction, Subject]]:
        """Where earlier sources' subjects of this name were made part of a larger page."""
        stored = self.workspace.stored
        paths = (path for path, _ in stored.lookup("part", fold(name)) if path not in self.workspace.changes)
        extractions = filter(None, (stored.extraction(layout.raw_of_claims(path)) for path in paths))
        return [(e, s) for e in extractions for s in e.subjects if s.part and fold(s.name) == fold(name)]

    def _near(self, entry: _Entry) -> Counter[str]:
        """The existing pages that a subject may belong on: by its names, by like names, and by mentions either way."""
        workspace, subject, scores = self.workspace, entry.subject, Counter[str]()
        for key in map(fold, (subject.name, *subject.aliases, *subject.compares)):
            scores.update(dict.fromkeys(workspace.pages_with("key", key), 20))
            scores.update({page: 20 for page, _ in workspace.lookup("titled", key)})
        for _, part in self._earlier_parts(subject.name)[:1]:
            scores.update(dict.fromkeys(workspace.pages_with("key", part.key), 15))
        opening = " ".join([subject.about, *(p.text[:200] for p in entry.extraction.passages_of(subject)[:2])])
        named, described = content(subject.name), content(opening)
        for token in dict.fromkeys(name_tokens(f"{subject.name} {opening}")):
            for path, name in workspace.lookup("name", token)[:200]:
                words = content(name)
                if layout.is_page(path) and words and (words & named or words <= described):
                    scores[path] = max(scores[path], 2 + 8 * len(words & named) // len(words | named))
        scores.update(workspace.pages_mentioning(name_tokens(subject.name))[:50])
        for page in list(scores):
            record = workspace.record(page)
            if (
                not layout.is_page(page)
                or workspace.owner(page) not in (page, None)
                or (record and record.head.summarises)
            ):
                del scores[page]
        return Counter(dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:_NEAR_A_SUBJECT]))

    def _described(self, page: str) -> Payload:
        document = frontmatter.parse(self.workspace.read(page) or "")
        record = self.workspace.record(page) or Record(Head("", document.text("type") or "page", (), "", "", ""))
        sections = dict.fromkeys(line.section for line in record.lines if line.section not in ("", LEAD))
        return {
            "title": self.workspace.title(page),
            "type": record.head.type,
            "theme": record.head.theme,
            "summary": shorten(document.text("summary"), 200),
            "headings": list(sections)[:10],
        }

    def _entry(self, entry: _Entry) -> Payload:
        subject, earlier = entry.subject, self._earlier_parts(entry.subject.name)
        passages = entry.extraction.passages_of(subject)
        size = sum(len(extraction.passages_of(part)) for extraction, part in earlier)
        return {
            "source": entry.extraction.origin.title,
            "name": f"{subject.name} ({subject.qualifier})" if subject.qualifier else subject.name,
            "type": subject.type,
            "about": subject.about or shorten(passages[0].text if passages else "", 120),
            "size": len(passages),
            "earlier": f"and {size} earlier ones on the page {earlier[0][1].page}" if earlier else "",
        }

    def plan(self, entries: list[_Entry], propose: bool) -> None:
        schema = self.workspace.schema
        scores = sum((self._near(entry) for entry in entries), Counter[str]())
        near = sorted(scores, key=lambda page: (-scores[page], page))[:_NEAR_PAGES]
        themes = Counter(listing.theme for listing in listings(self.workspace.lookup("listing")) if listing.theme)
        setting = {
            "language": language_name(entries[0].extraction.origin.language),
            "guidance": guidance(schema),
            "types": list(schema.types),
            "tags": [] if propose else self.pending.tags or list(schema.tags),
            "substance": 2 * schema.min_claims,
            "propose": propose,
        }
        payload = {
            "subjects": [self._entry(entry) for entry in entries],
            "pages": [self._described(page) for page in near],
            "themes": [theme for theme, _ in themes.most_common(_THEMES)],
        }
        reply = self.outcome.ask(self.inputs, Request(PLAN, payload, entries[0].raw, setting))
        if reply is None:
            self.unanswered.update(entry.raw for entry in entries)
            self.outcome.waiting[entries[0].raw] = sorted({entry.raw for entry in entries})
        elif reply.content:
            self._take(reply.content, entries, near)
            if propose and (text := proposed_schema(self.workspace, reply.content.domain, reply.content.taxonomy)):
                self.outcome.proposed = {layout.SCHEMA: text}
        elif len(entries) > 1:
            self.plan(entries[: len(entries) // 2], propose)
            self.plan(entries[len(entries) // 2 :], False)

    def _take(self, planned: Planned, entries: list[_Entry], near: list[str]) -> None:
        existing = {self.workspace.title(page).casefold(): page for page in near}
        known = "\n".join(
            [*existing, *(f"{e.extraction.origin.title}\n{e.subject.name}\n{e.subject.about}" for e in entries)]
        )
        free = dict(enumerate(entries, 1))
        for page in planned.pages:
            members = [(free.pop(n), n not in page.subjects) for n in [*page.subjects, *page.parts] if n in free]
            title = plain(page.title)
            if title.casefold() not in existing and name_fault(split_qualifier(title)[0], known):
                title = members[0][0].subject.name if members else ""
            home = self._home(page, title, existing.get(title.casefold()))
            for entry, is_part in members:
                self._file(entry.raw, entry.subject, home, is_part)
                if not is_part:
                    for extraction, part in self._earlier_parts(entry.subject.name):
                        self._file(extraction.origin.raw, part, home, False)
            for entry in (entries[n - 1] for n in page.sums_up if 1 <= n <= len(entries)):
                if title:
                    self._lend(entry, home)
            if title and not members and len(home.compares) > 1:
                compared = {fold(name) for name in home.compares}
                for entry in entries:
                    if compared & {fold(entry.subject.name), *self._pages_of(entry, entries, planned)}:
                        self._file(entry.raw, Subject(title, COMPARISON, central=True), home, False)
        for entry in free.values():
            self._file(entry.raw, entry.subject, replace(entry.subject, page=entry.subject.name), False)

    def _lend(self, entry: _Entry, home: Subject) -> None:
        """Show a page's writer the key passages of a subject that is told on another page."""
        extraction = entry.extraction
        numbers = cited_numbers(extraction.origin.summary)
        cited = {passage.id for number, passage in enumerate(extraction.claims, 1) if number in numbers}
        sentences = [p for p in extraction.passages_of(entry.subject) if not p.is_block and not p.procedure]
        for passage in sorted(sentences, key=lambda passage: passage.id not in cited)[:_LENT]:
            self.lent.setdefault((entry.raw, passage.id), []).append(home.name)
            self.decided.setdefault(entry.raw, {}).setdefault(home.name, home)

    @staticmethod
    def _pages_of(entry: _Entry, entries: list[_Entry], planned: Planned) -> set[str]:
        return {fold(page.title) for page in planned.pages if entries.index(entry) + 1 in page.subjects}

    def _home(self, page: PlannedPage, title: str, existing: str | None) -> Subject:
        """What the subjects on a page have in common. A namesake's page is known by its name and its qualifier."""
        record = self.workspace.record(existing) if existing else None
        name, qualifier = split_qualifier(record.head.title if record else title)
        if record and fold(name) != record.head.keys[0]:  # A person renamed it.
            name, qualifier = record.head.keys[0], ""
        qualifier = qualifier or (self._unshown_qualifier(record) if record else "")
        schema = self.workspace.schema
        kind = record.head.type if record else schema.page_type(page.type).name if page.type else ""
        return Subject(
            name=name,
            type=kind,
            qualifier=qualifier,
            tags=tuple(shorten(plain(tag), 40) for tag in page.tags[:3]),
            compares=tuple(split_qualifier(plain(other))[0] for other in page.compares if kind == COMPARISON),
            page=name,
            theme=(record and record.head.theme) or shorten(plain(page.theme), 60),
        )

    def _unshown_qualifier(self, record: Record) -> str:
        """The qualifier that a page was planned with. Its title lacks that until it has a namesake."""
        extractions = self.workspace.stored.extractions_of(record)
        planned = (s for e in extractions for s in e.subjects if s.page and s.key == record.head.keys[0])
        return next((subject.qualifier for subject in planned), "")

    def _file(self, raw: str, subject: Subject, home: Subject, is_part: bool) -> None:
        same_name = fold(subject.name) == fold(home.page)
        self.decided.setdefault(raw, {})[subject.name] = replace(
            subject,
            type=home.type or subject.type,
            kind="",
            qualifier=home.qualifier or (subject.qualifier if same_name else ""),
            tags=home.tags,
            compares=home.compares or (subject.compares if home.type in ("", COMPARISON) else ()),
            page=home.page,
            part=is_part and not same_name,
            theme=home.theme,
        )


def plan(workspace: Workspace, inputs: Inputs) -> Outcome:
    """A source whose plan has not come is left pending, so that no page is written from half a decision."""
    changed = (workspace.changes.get(path) for path in workspace.dirty_in(layout.CLAIMS))
    fresh = [e for e in changed if isinstance(e, Extraction) and e.origin.by != BUILTIN and inputs.model]
    if not fresh:
        return Outcome()
    planner = _Planner(workspace, inputs)
    for number, entries in enumerate(_groups(fresh)):
        planner.plan(entries, propose=not number and may_propose(workspace))
    outcome = planner.outcome
    proposal = outcome.proposed.get(layout.SCHEMA)
    proposed = parse_schema(proposal).fingerprint if isinstance(proposal, str) else planner.pending.fingerprint
    for raw, decided in planner.decided.items():
        if extraction := workspace.extraction(raw):
            subjects = {subject.name: subject for subject in extraction.subjects} | decided
            origin = replace(extraction.origin, proposed=proposed or extraction.origin.proposed)
            passages = (
                replace(p, also=tuple(sorted({*p.also, *lent} - {p.subject})))
                if (lent := planner.lent.get((raw, p.id)))
                else p
                for p in extraction.claims
            )
            outcome.changes[layout.claims_path(raw)] = replace(
                extraction, origin=origin, subjects=(*subjects.values(),), claims=(*passages,)
            )
    for raw in planner.unanswered:
        outcome.changes[layout.claims_path(raw)] = workspace.stored.extraction(raw)
    return outcome
