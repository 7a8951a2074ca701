"""Write: each topic's claims become the sentences of its page's record."""

from collections.abc import Container, Sequence
from dataclasses import replace

from wikic.data import layout
from wikic.data.passages import BUILTIN, Rejection
from wikic.data.records import Cited, Evidence, Group, Head, Line, Record
from wikic.language.labels import DETAILS
from wikic.language.names import slugs, split_qualifier
from wikic.language.words import language_name
from wikic.markdown import frontmatter
from wikic.markdown.links import link_key
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.accept import comparison_name
from wikic.stages.compile.conflicts import CONFLICT, HISTORY, find_groups
from wikic.stages.compile.draft import Draft
from wikic.stages.compile.extract import GUIDANCE_CHARACTERS
from wikic.stages.compile.prose import Prose
from wikic.stages.compile.resolve import resolve
from wikic.stages.compile.table import column_facts, quoted_table, written_table
from wikic.stages.compile.topics import Fact, Topic
from wikic.workspace import pages
from wikic.workspace.absorb import absorb
from wikic.workspace.overlay import Diagnostic, Workspace

ALIASES = 10
TAGS = 6


def write(workspace: Workspace, inputs: Inputs) -> Outcome:
    topics, outcome = resolve(workspace, inputs)
    workspace = workspace.apply(outcome.changes)
    for topic in topics:
        for other in topic.pages[1:]:
            absorbed = absorb(workspace, topic.pages[0], other)
            workspace, outcome.changes = workspace.apply(absorbed), outcome.changes | absorbed
    taken: set[str] = set()
    for topic in topics:
        if topic.pages or topic.facts or len(topic.columns) > 1:
            page = topic.pages[0] if topic.pages else _new_path(workspace, topic, taken)
            if page not in taken:
                taken.add(page)
                outcome.add(_PageWriter(workspace, inputs, topic, page).run())
    return outcome


def _title(topic: Topic) -> str:
    return comparison_name([column.title for column in topic.columns]) if len(topic.columns) > 1 else topic.title


def _new_path(workspace: Workspace, topic: Topic, taken: set[str]) -> str:
    """A path whose file name no other file in the wiki has, whatever its case."""
    folder = workspace.schema.page_type(topic.type).folder
    folders = {page_type.folder for page_type in workspace.schema.types.values()}
    for slug in slugs(_title(topic)):
        rivals = [f"{other}/{slug}.md" for other in folders]
        files = [path for path, _ in workspace.lookup("file", link_key(slug)) if not path.startswith(layout.RAW)]
        if not files and not any(path in taken or workspace.owner(path) for path in rivals):
            break
    return f"{folder}/{slug}.md"


class _PageWriter:
    def __init__(self, workspace: Workspace, inputs: Inputs, topic: Topic, page: str) -> None:
        self.workspace, self.inputs, self.topic, self.page = workspace, inputs, topic, page
        self.old = workspace.record(page)
        self.edits = pages.read_edits(workspace, self.old) if self.old else pages.Edits()
        self.outcome = Outcome()
        self.head = self._head()
        self.rejected: list[Rejection] = []
        guidance = workspace.schema.guidance[:GUIDANCE_CHARACTERS]
        self.setting = {"language": language_name(self.head.language), "guidance": guidance}

    def _head(self) -> Head:
        topic, schema, today = self.topic, self.workspace.schema, self.inputs.today
        if self.old and not topic.mentions and len(topic.columns) < 2:
            return replace(self.old.head, aliases=(), tags=(), compares=(), columns=())
        found = None if self.old else self.workspace.read(self.page)
        adopted = found is not None and not frontmatter.parse(found).text("compiler")
        title = self.workspace.title(self.page) if adopted else _title(topic)
        old = (
            self.old.head if self.old else Head(title, topic.type, (), "", today, today, named=adopted, adopted=adopted)
        )
        title = old.title if old.named else title
        names = [] if topic.columns else topic.names
        return replace(
            old,
            title=title,
            keys=topic.keys,
            language=topic.language,
            aliases=tuple(name for name in names if name.casefold() != title.casefold())[:ALIASES],
            tags=schema.allowed_tags(tag for mention in topic.mentions for tag in mention.subject.tags)[:TAGS],
            compares=tuple(column.key for column in topic.columns),
            columns=tuple(column.title for column in topic.columns),
        )

    def _may_ask(self, facts: list[Fact]) -> bool:
        """Only a new source or an upgrade may cost a call. A change of threshold or an `rm` never does."""
        fresh = (f.origin.by != BUILTIN and layout.claims_path(f.origin.raw) in self.workspace.dirty for f in facts)
        return bool(self.inputs.model and facts and (self.inputs.upgrade or any(fresh)))

    def run(self) -> Outcome:
        old = self.old or Record(self.head)
        names = [split_qualifier(self.head.title)[0], *self.head.aliases, *self.head.columns]
        facts = self.topic.facts
        if not layout.is_page(self.page):  # An archived page takes nothing new.
            facts = [fact for fact in facts if fact.claim.id in old.places]
        groups = find_groups(facts + self.topic.nearby, names)
        own = {fact.claim.id for fact in facts}
        groups = [group for group in groups if own.intersection(group.claims)]
        facts = facts + [f for f in self.topic.nearby if any(f.claim.id in g.claims for g in groups)]
        overruled = {line.text: self.edits.corrections.get(line.text, "") for line in self.edits.overruled}
        draft = Draft(facts, names, self.workspace.schema.page_type(self.head.type), overruled)
        draft.compared = self.head.columns
        draft.carry_over([line for line in old.lines if line.form != "cell" and not self._is_redone(line, overruled)])
        draft.place_struck(old.head.struck)
        for fact in draft.withheld:
            message = (
                f'{self.page} leaves out "{fact.claim.text[:200]}" from {fact.origin.raw}: you overruled that figure.'
            )
            self.outcome.diagnostics.append(Diagnostic(self.page, message))
        groups = _combine(groups, old.groups, draft)
        before = (list(draft.lines), draft.summary)
        groups = _combine(groups, self._write_prose(draft, groups, old), draft)
        cells = self._table(old)
        if self.outcome.requests:
            self.outcome.waiting[self.page] = sorted({f.origin.raw for f in facts if f.claim.id not in old.places})
            # The new claims wait for the model. What was removed must go all the same.
            if not self.old or old.places.keys() <= draft.facts.keys() | {c for x in cells for c in x.claims}:
                return self.outcome
            draft.lines, draft.summary = before
            draft.order = [claim for claim in draft.order if claim in old.places]
            groups, self.rejected = [g for g in groups if set(g.claims) <= set(draft.order)], []
        draft.place_rest()
        disputed = {claim for group in groups for claim in group.claims}
        draft.separate(disputed)
        draft.settle_lead(disputed)
        lines = [*([draft.summary] if draft.summary else []), *draft.lines, *cells]
        self._save(old, lines, groups, facts + [f for column in self.topic.columns for f in column.facts])
        return self.outcome

    def _is_redone(self, line: Line, overruled: Container[str]) -> bool:
        """Whether an upgrade has the model write a sentence again."""
        if not (self.inputs.model and self.inputs.upgrade) or line.text in overruled or line.section == DETAILS:
            return False
        return not line.by or (self.inputs.upgrade == "stale" and line.by != self.inputs.model)

    def _write_prose(self, draft: Draft, groups: list[Group], old: Record) -> list[Group]:
        disputed = {claim for group in groups for claim in group.claims}
        claims = [c for c in draft.unplaced() if c not in disputed and not draft.facts[c].claim.is_block]
        if not self.inputs.upgrade:
            draft.release([c for c in claims if c in old.places and any(x.by for x in draft.lines)], DETAILS)
            claims = [claim for claim in claims if claim not in old.places]
        new = [draft.facts[claim] for claim in claims]
        lone = len(draft.order) == 1 and bool(new) and new[0].origin.by != BUILTIN
        if lone or not self._may_ask(new):
            return []
        # Sentences that were only quoted so far are written along with the new ones.
        claims = [c for c in draft.unplaced() if c not in disputed and not draft.facts[c].claim.is_block]
        if not self.inputs.upgrade and len(claims) > len(new) + 12:
            claims = [fact.claim.id for fact in new]
        prose = Prose(draft, self.page, self.head.title, self.setting, self.inputs, self.outcome)
        prose.write(claims)
        self.rejected += prose.rejected
        return prose.groups

    def _as_corrected(self, column: Topic) -> Topic:
        """A compared subject without the claims that a person overruled on its own page."""
        records = (self.workspace.record(page) for page in self.workspace.pages_with("key", column.key))
        lines = (line for record in records if record for line in pages.read_edits(self.workspace, record).overruled)
        overruled = {claim for line in lines for claim in line.claims}
        corrected = replace(column)
        corrected.facts = [fact for fact in column.facts if fact.claim.id not in overruled]
        return corrected

    def _table(self, old: Record) -> list[Line]:
        columns = [column for column in map(self._as_corrected, self.topic.columns) if column_facts(column)]
        if len(columns) < 2:
            return []
        facts = [fact for column in columns for fact in column_facts(column)]
        live = {fact.claim.id for column in columns for fact in column.facts}
        cells = [
            x
            for x in old.lines
            if x.form == "cell" and x.by and live.issuperset(x.claims) and x.heading in self.head.columns
        ]
        basis = layout.digest(" ".join(fact.claim.id for fact in facts), 10)
        due = basis != self.head.basis or (self.inputs.upgrade and not cells)
        if due and (self._may_ask(facts) or (self.inputs.model and self.topic.requested and not self.old)):
            written, rejected = written_table(columns, self.page, self.setting, self.inputs, self.outcome)
            cells, self.rejected = written or cells, self.rejected + rejected
        self.head = self.head if self.outcome.requests else replace(self.head, basis=basis)
        return cells or quoted_table(columns)

    def _save(self, old: Record, lines: list[Line], groups: list[Group], facts: list[Fact]) -> None:
        if not lines and not self.edits.has_human_text:
            self.outcome.changes |= pages.remove(self.page, old) if self.old else {}
            return
        used = {claim for line in lines for claim in line.claims}
        facts = [fact for fact in facts if fact.claim.id in used]
        sources = (Cited(o.raw, o.title, o.family, o.published, o.ingested) for o in (fact.origin for fact in facts))
        evidence = (Evidence(f.claim.id, f.origin.raw, f.claim.lines, f.claim.passage, f.claim.page) for f in facts)
        # A refused sentence may quote a source, so it goes when any source does.
        kept = old.rejected if used >= old.places.keys() else ()
        makers = {fact.origin.by for fact in facts} | {line.by for line in lines if line.by}
        struck = {claim for line in self.edits.overruled for claim in line.claims} - used | set(old.head.struck)
        self.head = replace(self.head, compilers=tuple(sorted(makers)), struck=tuple(sorted(struck)))
        record = Record(
            self.head,
            tuple(lines),
            tuple(groups),
            tuple(dict.fromkeys(sources)),
            tuple(dict.fromkeys(evidence)),
            tuple(dict.fromkeys([*kept, *self.rejected]))[-20:],
            old.renderings,
        )
        if (record.lines, record.evidence) != (old.lines, old.evidence):
            record = replace(record, head=replace(self.head, updated=self.inputs.today))
        self.outcome.rejected = len(self.rejected)
        if record != self.old:
            self.outcome.changes[layout.record_path(self.page)] = record


def _combine(found: list[Group], reported: Sequence[Group], draft: Draft) -> list[Group]:
    """Code's groups, and the model's among other claims. Dates let the model call a conflict history."""
    groups = list(found)
    for group in (g for g in reported if g.by):
        group = replace(group, claims=tuple(claim for claim in group.claims if claim in draft.facts))
        if len({draft.facts[claim].origin.family for claim in group.claims}) < 2:
            continue
        dated = len({draft.facts[claim].origin.published for claim in group.claims} - {""}) > 1
        rivals = [other for other in groups if set(other.claims) & set(group.claims)]
        if group.kind == HISTORY and dated and [(r.kind, r.claims) for r in rivals] == [(CONFLICT, group.claims)]:
            groups[groups.index(rivals[0])] = group
        elif not rivals:
            groups.append(group)
        elif len(rivals) == 1 and not set(group.claims) <= set(rivals[0].claims):
            joined = tuple(sorted({*rivals[0].claims, *group.claims}))
            groups[groups.index(rivals[0])] = Group(rivals[0].kind, joined, group.by)
    return groups
