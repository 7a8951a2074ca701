"""Write: each topic's passages become the lines of its page's record."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from wikic.data import layout
from wikic.data.manuscripts import Manuscript
from wikic.data.passages import BUILTIN, Rejection
from wikic.data.records import Group, Head, Line, Record, Skipped
from wikic.data.schema import COMPARISON
from wikic.language.figures import values
from wikic.language.names import fold, slugs, split_qualifier
from wikic.markdown import frontmatter
from wikic.markdown.inline import shorten
from wikic.markdown.links import link_key
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.conflicts import combine, find_groups
from wikic.stages.compile.draft import Draft, claims_of
from wikic.stages.compile.excerpts import guidance
from wikic.stages.compile.filing import comparison_name
from wikic.stages.compile.lead import settle_lead
from wikic.stages.compile.long_pages import worth_comparing
from wikic.stages.compile.migrate import in_reading_order
from wikic.stages.compile.notices import with_notices
from wikic.stages.compile.recording import record_of
from wikic.stages.compile.resolve import resolve
from wikic.stages.compile.table import column_facts, quoted_table
from wikic.stages.compile.themes import themes
from wikic.stages.compile.topics import Fact, Topic
from wikic.stages.compile.writer import Brief, Writer
from wikic.workspace import pages
from wikic.workspace.absorb import absorb
from wikic.workspace.overlay import Diagnostic, Workspace

ALIASES = 10
TAGS = 6
NEIGHBOURS = 8
_COMPARING = (
    "A comparison. The lead gives the main difference, or when to choose which, in place of a definition. "
    "Give a table whose rows are real points of difference."
)
_SURVEYING = (
    "This page sets side by side what several sources say on one question, which its lead answers in short. Show how "
    "the answers agree, differ or build on each other, in a table where they can be compared."
)
QUOTED_REWRITTEN = 40
"""A page of up to this many quotations is written whole when a model first adds to it."""


def write_subjects(workspace: Workspace, inputs: Inputs) -> Outcome:
    topics, outcome = resolve(workspace, inputs), Outcome()
    for topic in topics:
        for other in topic.pages[1:]:
            absorbed = absorb(workspace, topic.pages[0], other)
            workspace, outcome.changes = workspace.apply(absorbed), outcome.changes | absorbed
    taken: set[str] = set()
    for topic in topics:
        if topic.pages or topic.facts or len(topic.columns) > 1:

            def new_path(title: str, topic: Topic = topic) -> str:
                taken.add(path := _new_path(workspace, topic.type, title, taken))
                return path

            if taken.isdisjoint(topic.pages[:1]):
                taken.update(topic.pages[:1])
                page = topic.pages[0] if topic.pages else new_path(_title(topic))
                outcome.add(_Page(workspace, inputs, topic, page).write(new_path))
    return outcome


def _title(topic: Topic) -> str:
    planned = any(mention.subject.page for mention in topic.mentions)
    return (
        comparison_name([column.title for column in topic.columns])
        if len(topic.columns) > 1 and not planned
        else topic.title
    )


def _new_path(workspace: Workspace, kind: str, title: str, taken: set[str]) -> str:
    """A path whose file name no other file in the wiki has, whatever its case."""
    folder = workspace.schema.page_type(kind).folder
    folders = {page_type.folder for page_type in workspace.schema.types.values()}
    for slug in slugs(title):
        rivals = [f"{other}/{slug}.md" for other in folders]
        files = [path for path, _ in workspace.lookup("file", link_key(slug)) if not path.startswith(layout.RAW)]
        if not files and f"{slug}.md" != layout.OVERVIEW and not any(p in taken or workspace.owner(p) for p in rivals):
            break
    return f"{folder}/{slug}.md"


class _Page:
    """The writing of one page. `stored` is its record, and `old` is that with its lines in reading order."""

    def __init__(self, workspace: Workspace, inputs: Inputs, topic: Topic, page: str) -> None:
        self.workspace, self.inputs, self.topic, self.page = workspace, inputs, topic, page
        self.stored = workspace.record(page)
        ordered = self.stored and in_reading_order(self.stored, workspace.schema)
        self.edits = pages.read_edits(workspace, ordered) if ordered else pages.Edits()
        self.outcome = Outcome()
        self.head = self._head(ordered.head if ordered else None)
        self.old = ordered or Record(self.head)
        self.summary = next((line for line in self.old.lines if line.form == "summary"), None)
        self.names = [split_qualifier(self.head.title)[0], *self.head.aliases, *self.head.columns]
        self.facts = topic.facts
        if not layout.is_page(page):  # An archived page takes nothing new.
            self.facts = [fact for fact in self.facts if fact.claim.id in self.old.places]
        self.compared = worth_comparing(self.facts + topic.nearby, self.old, self.names)
        self.groups = self._code_groups()
        self.columns = [column for column in map(self._as_corrected, topic.columns) if column_facts(column)]
        self.columns = self.columns if len(self.columns) > 1 else []

    def _head(self, old: Head | None) -> Head:
        topic, schema, today = self.topic, self.workspace.schema, self.inputs.today
        if old and not topic.mentions and len(topic.columns) < 2:
            return replace(old, aliases=(), tags=(), compares=(), columns=(), theme="")
        found = None if old else self.workspace.read(self.page)
        adopted = found is not None and not frontmatter.parse(found).text("compiler")
        title = self.workspace.title(self.page) if adopted else _title(topic)
        old = old or Head(title, topic.type, (), "", today, today, named=adopted, adopted=adopted)
        title = old.title if old.named else title
        names = [] if topic.columns or old.type == COMPARISON else topic.names
        names = [name for name in names if name.casefold() != old.refused.casefold()]
        return replace(
            old,
            title=title,
            keys=topic.keys,
            language=topic.language,
            aliases=tuple(name for name in names if name.casefold() != title.casefold())[:ALIASES],
            tags=schema.allowed_tags(tag for mention in topic.own for tag in mention.subject.tags)[:TAGS],
            compares=tuple(column.key for column in topic.columns),
            columns=tuple(column.title for column in topic.columns),
            theme=old.theme
            if old.writer
            else old.theme or next((m.subject.theme for m in topic.mentions if m.subject.theme), ""),
        )

    def _code_groups(self) -> list[Group]:
        """The conflicts that code finds. A passage filed elsewhere comes onto the page if it is in one."""
        own, nearby = {fact.claim.id for fact in self.facts}, self.topic.nearby
        found = find_groups(self.facts + nearby, self.names, self.compared)
        groups = [group for group in found if own.intersection(group.claims)]
        self.facts = self.facts + [f for f in nearby if any(f.claim.id in group.claims for group in groups)]
        return groups

    def _as_corrected(self, column: Topic) -> Topic:
        """A compared subject without the passages that a person overruled on its own page."""
        records = (self.workspace.record(page) for page in self.workspace.pages_with("key", column.key))
        overruled = claims_of(
            x for record in records if record for x in pages.read_edits(self.workspace, record).overruled
        )
        corrected = replace(column)
        corrected.facts = [replace(f, elsewhere=column.title) for f in column.facts if f.claim.id not in overruled]
        return corrected

    def _is_fresh(self, fact: Fact) -> bool:
        """Only what a model has just read may cost a call. A change of threshold or an `rm` never does."""
        return fact.origin.by != BUILTIN and layout.claims_path(fact.origin.raw) in self.workspace.dirty

    def _is_redone(self, new: Sequence[Fact]) -> bool:
        """Whether the model writes the page anew, and not as a revision."""
        head, inputs = self.old.head, self.inputs
        if not inputs.model or not layout.is_page(self.page):
            return False
        if inputs.upgrade == "stale":
            schemas = {self.workspace.schema.fingerprint, *(fact.origin.schema for fact in self.facts)}
            return head.rough or head.writer != inputs.model or head.schema not in schemas
        reread = BUILTIN in head.compilers and all(fact.origin.by != BUILTIN for fact in self.facts)
        if reread and any(map(self._is_fresh, self.facts)):
            return True
        small = len(self.facts) <= len(new) + QUOTED_REWRITTEN
        unwritten = not head.writer and not any(line.by for line in self.old.lines)
        return unwritten and bool(inputs.upgrade or (small and any(map(self._is_fresh, new))))

    def _draft(self, anew: bool = False) -> Draft:
        """Written `anew`, it keeps only the lines that a person touched, and those that share their passages."""
        overruled = {line.text: self.edits.corrections.get(line.text, "") for line in self.edits.overruled}
        borrowed = [fact for column in self.columns for fact in column.facts]
        draft = Draft(self.facts, self.names, self.workspace.schema.page_type(self.head.type), overruled, borrowed)
        lines = [line for line in self.old.lines if line.form not in ("cell", "notice", "summary")]
        if anew:
            touched = claims_of(line for line in lines if line.text in overruled or line.text in self.edits.pinned)
            lines = [line for line in lines if touched.intersection(line.claims) and not line.procedure]
        draft.written = bool(self.head.writer or (anew and lines))
        draft.rough, draft.compared = self.head.rough and not anew, None if anew else self.compared
        draft.quoted_before = set() if self.old.head.writer or self.inputs.upgrade else claims_of(self.old.lines)
        draft.carry_over(replace(self.old, skipped=()) if anew else self.old, lines)
        return draft

    def _purpose(self) -> str:
        """What the writer is told of a page that draws on other pages."""
        if self.head.type == COMPARISON:
            return f"{_COMPARING} {' | '.join(column.title for column in self.columns)}".strip()
        lent = [fact for fact in self.facts if fact.elsewhere]
        surveys = 2 * len(lent) > len(self.facts) and len({fact.elsewhere for fact in lent}) > 1
        return _SURVEYING if surveys and self.head.type != "entity" else ""

    def _brief(self, manuscript: Manuscript | None) -> Brief:
        schema, topic = self.workspace.schema, self.topic
        page_type = schema.page_type(self.head.type)
        fresh = [m.extraction for m in topic.mentions if m.origin.raw not in {s.raw for s in self.old.sources}]
        others = [
            s for e in (fresh or [m.extraction for m in topic.mentions]) for s in e.subjects if s.key not in topic.keys
        ]
        counts = Counter(subject.page for subject in others if subject.page)
        about = {s.page: shorten(s.about, 60) for s in reversed(others) if not s.part}
        theme = self.inputs.outline.get((manuscript.key, manuscript.qualifier), "") if manuscript else ""
        return Brief(
            self.page,
            self.head.language,
            guidance(schema),
            outline=[] if self.old.head.writer else list(page_type.sections),
            neighbours={title: about.get(title, "") for title, _ in counts.most_common(NEIGHBOURS)},
            purpose=self._purpose(),
            new_theme="" if not theme or theme in themes(self.workspace) else theme,
            check_title=not self.stored and not self.head.named and self.head.type != COMPARISON,
        )

    def _offered(self, draft: Draft, anew: bool) -> list[str]:
        """The passages that the model is to write, if it is to be asked. A lone passage is only quoted."""
        claims = draft.unplaced()
        columns = [fact for column in self.columns for fact in column_facts(column)]
        basis = layout.digest(" ".join(fact.claim.id for fact in columns), 10) if columns else ""
        moved = basis != self.head.basis and (
            any(map(self._is_fresh, columns)) or (self.topic.requested and not self.stored)
        )
        self.head = replace(self.head, basis=basis)
        # A comparison that its sources make at length needs nothing from its subjects' pages.
        lent = [fact.claim.id for fact in columns] if (moved or anew) and len(draft.order) < len(columns) / 2 else []
        lent = [claim for claim in lent if claim in draft.borrowed - claims_of(draft.lines)]
        due = (
            anew or lent or any(self._is_fresh(draft.facts[claim]) for claim in claims if claim not in self.old.places)
        )
        offered = list(dict.fromkeys(claims + lent))
        return offered if self.inputs.model and due and len(draft.order) + len(lent) > 1 else []

    def _manuscript(self, draft: Draft, anew: bool) -> Manuscript | None:
        """The text that the plan drafted, if its author saw the page as it is and all that is to go on it."""
        qualifier = fold(self.topic.qualifier)
        found = [
            m for m in self.inputs.manuscripts if m.key in self.topic.keys and qualifier in ("", fold(m.qualifier))
        ]
        if (
            len(found) != 1
            or not layout.is_page(self.page)
            or not (anew or not self.old.lines or found[0].page == self.page)
        ):
            return None
        seen = found[0].claims
        unseen = (claim for claim in draft.unplaced() if claim not in seen and not draft.facts[claim].elsewhere)
        return None if any(unseen) else found[0]

    def write(self, new_path: Callable[[str], str]) -> Outcome:
        known = {*self.old.places, *(skipped.claim for skipped in self.old.skipped)}
        new = [fact for fact in self.facts if fact.claim.id not in known]
        anew = self._is_redone(new)
        draft = self._draft(anew)
        groups, rejected = combine(self.groups, self.old.groups, draft.facts), list[Rejection]()
        offered, manuscript = self._offered(draft, anew), self._manuscript(draft, anew)
        if offered or manuscript:
            if not draft.written and not manuscript:
                draft.order, order = [claim for claim in draft.order if claim not in offered], draft.order
                draft.place_rest()
                settle_lead(draft, (), self.head.columns)
                draft.order = order
            if manuscript:
                draft.take_in(manuscript.arriving)
                offered = draft.unplaced()
            draft.arrange()
            writer = Writer(draft, self._brief(manuscript), self.inputs, self.outcome)
            if not writer.write(offered, manuscript):
                return self._while_waiting(new)
            groups, rejected = combine(groups, writer.groups, draft.facts), writer.rejected
            schema = self.workspace.schema.fingerprint if anew or not self.head.writer else self.head.schema
            self.head = replace(
                self.head,
                writer=writer.by or self.head.writer,
                schema=schema,
                drafted=self.head.drafted or bool(manuscript),
                theme=writer.theme or self.head.theme,
            )
            if writer.summary or anew or (self.summary and not self.summary.verifier):
                self.summary = writer.summary
            draft.written = draft.written and any(line.text not in draft.overruled for line in draft.lines)
            if fold(writer.title) != fold(self.names[0]):
                self.head = self._head(replace(self.head, title=writer.title, named=True, refused=self.names[0]))
                self.page = new_path(writer.title)
        elif anew:
            draft = self._draft()
        elif draft.written and any(not draft.facts[claim].elsewhere for claim in draft.unplaced()):
            draft.rough = True
        self._finish(draft, groups, rejected)
        return self.outcome

    def _while_waiting(self, new: Sequence[Fact]) -> Outcome:
        """The new passages wait for the model. What rests on a source that has gone must go all the same."""
        self.outcome.waiting[self.page] = sorted({fact.origin.raw for fact in new or self.facts})
        if any(not self.workspace.exists(layout.claims_path(source.raw)) for source in self.old.sources):
            self.head = replace(self.head, basis=self.old.head.basis)
            draft = self._draft()
            waiting = {fact.claim.id for fact in new} - claims_of(draft.lines)
            draft.order = [claim for claim in draft.order if claim not in waiting]
            groups = combine(self.groups, self.old.groups, draft.facts)
            self._finish(draft, [group for group in groups if waiting.isdisjoint(group.claims)], [])
        return self.outcome

    def _table(self, draft: Draft) -> list[Line]:
        """A table that code makes, for a comparison with no written text. Cells written in format 1 stay."""
        cells = [x for x in self.old.lines if x.form == "cell" and x.by and x.heading in self.head.columns]
        cells = [cell for cell in cells if draft.facts.keys() >= set(cell.claims)]
        if not self.columns or any(line.by and line.form == "row" for line in draft.lines):
            return []
        return cells or ([] if draft.written and any(line.by for line in draft.lines) else quoted_table(self.columns))

    def _standing_summary(self, draft: Draft, groups: Sequence[Group]) -> list[Line]:
        """The summary, while all its passages live and none of its figures is in doubt."""
        if self.summary is None:
            return []
        doubted = {claim for group in groups for claim in group.claims} if values(self.summary.text) else set()
        return [self.summary] if draft.facts.keys() - doubted >= set(self.summary.claims) else []

    def _finish(self, draft: Draft, groups: list[Group], rejected: list[Rejection]) -> None:
        for fact in draft.withheld:
            message = (
                f'{self.page} leaves out "{fact.claim.text[:200]}" from {fact.origin.raw}: you overruled that figure.'
            )
            self.outcome.diagnostics.append(Diagnostic(self.page, message))
        draft.drop_emptied_lead_ins()
        if not draft.lines:  # A topic that has passages has a page, or the next compile would make one.
            draft.written, draft.skipped = False, {}
        draft.place_rest()
        draft.separate(groups)
        draft.complete_procedures()
        settle_lead(draft, {claim for group in groups for claim in group.claims}, self.head.columns)
        draft.arrange()
        lines, noticed, relies = with_notices(self.workspace, draft)
        lines += self._table(draft)
        lines = [*self._standing_summary(draft, groups), *lines] if lines else []
        self.outcome.rejected = len(rejected)
        if not lines and not self.edits.has_human_text:
            self.outcome.changes |= pages.remove(self.page, self.old) if self.stored else {}
            return
        facts = [*self.facts, *(fact for column in self.columns for fact in column.facts), *noticed]
        skipped = [Skipped(*item) for item in draft.skipped.items()]
        head = replace(self.head, rough=draft.rough and draft.written, relies=relies)
        record = record_of(head, self.old, self.edits, self.inputs.today, lines, facts, groups, rejected, skipped)
        if record != self.stored and not self._is_untouched_format_1(record):
            self.outcome.changes[layout.record_path(self.page)] = record

    def _is_untouched_format_1(self, record: Record) -> bool:
        """A record of format 1 is left as it is until its evidence or its names change."""

        def substance(one: Record) -> tuple[object, ...]:
            head = one.head
            return set(one.evidence), head.title, head.keys, head.aliases, head.tags, head.writer, set(head.compilers)

        return self.stored is not None and not self.stored.head.ordered and substance(record) == substance(self.stored)
