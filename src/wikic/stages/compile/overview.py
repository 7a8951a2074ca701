"""The pages that are derived from the rest: overview.md, and with it a page for each source.

A model writes what the wiki covers and how its parts fit together, from the passages that sources' summaries rest
on. The lists of themes, disputes and thin pages are made by code when the page is rendered.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from wikic.data import layout
from wikic.data.manuscripts import Manuscript
from wikic.data.passages import Extraction, Rejection
from wikic.data.records import Head, Record
from wikic.data.schema import PageType
from wikic.language.labels import TERMS, label
from wikic.language.names import fold, mentions
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.document import tokens
from wikic.stages.compile.draft import Draft, claims_of
from wikic.stages.compile.excerpts import guidance
from wikic.stages.compile.filing import cited_numbers
from wikic.stages.compile.migrate import is_format_1
from wikic.stages.compile.recording import record_of
from wikic.stages.compile.source_pages import Overrulings, emptied, touched_sources, write_source_pages
from wikic.stages.compile.topics import Fact
from wikic.stages.compile.writer import Brief, Writer
from wikic.workspace import pages
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import listings

FIT = "How the parts fit together"
OVERVIEW = PageType("overview", "", "", {FIT: "", TERMS: ""})
_KEY_TOKENS = 4000
_NEIGHBOURS = 25
_LONGEST = 70
"""Past this many lines the overview is revised only for a new theme."""

_PURPOSE = (
    "The wiki's front page, in under 330 words, with exactly this outline. The lead says what the central subject is, "
    "why it matters, and whose accounts the sources are. Under the first heading, tell a newcomer how the main "
    "subjects build on or differ from each other, with a small table if they form kinds, layers or stages. Then list "
    "three or four conclusions from the sources together, each opening with a few bold words, and say how far the "
    "sources can be relied on. Under the second, give a table of any terms that have no page of their own: the term, "
    "its meaning in a few words, and its page. Do not list the pages. Give no filler or repeats. If the passages "
    "change nothing at this level, return no Markdown."
)


def _key_facts(extractions: Sequence[Extraction]) -> list[Fact]:
    """The passages that the sources' summaries rest on, the latest word on each page's subject, and the first on each
    subject that is only a part of a page.

    If they are too many, each source gives its first few.
    """
    cited = [
        [Fact(e.claims[n - 1], e.origin) for n in cited_numbers(e.origin.summary) if n <= len(e.claims)]
        for e in extractions
    ]
    latest = {
        subject.page: Fact(passages[0], e.origin)
        for e in sorted(extractions, key=lambda e: e.origin.published)
        for subject in e.subjects
        if e.origin.published and subject.page and not subject.part
        if (passages := [passage for passage in e.passages_of(subject) if not passage.is_block])
    }
    terms = {
        fold(subject.name): Fact(passage, e.origin, subject.page)
        for e in extractions
        for subject in e.subjects
        if subject.part
        for passage in [p for p in e.passages_of(subject) if not p.is_block and mentions(p.text, subject.name)][:1]
    }
    cited += [[fact] for fact in (*latest.values(), *terms.values())] if any(cited) else []
    chosen, room = [], _KEY_TOKENS
    for fact in (fact for turn in zip_longest(*cited) for fact in turn if fact and not fact.claim.procedure):
        if (room := room - tokens(fact.claim)) > 0:
            chosen.append(fact)
    return sorted(chosen, key=lambda fact: (fact.origin.raw, fact.claim.start))


def _cited_facts(workspace: Workspace, manuscript: Manuscript) -> list[Fact]:
    """The passages that a drafted overview rests on, directly or through the lines of other pages."""
    lines = [manuscript.lines[number] for number in manuscript.cited if number in manuscript.lines]
    claims = claims_of(lines).union(filter(None, map(manuscript.passages.get, manuscript.cited)))
    extractions = filter(None, map(workspace.extraction, manuscript.raws))
    facts = [Fact(passage, e.origin) for e in extractions for passage in e.claims]
    leaned_on = {(f.origin.raw, f.claim.start - f.claim.leans_on) for f in facts if f.claim.id in claims}
    return [fact for fact in facts if fact.claim.id in claims or (fact.origin.raw, fact.claim.start) in leaned_on]


def _brief(workspace: Workspace, head: Head, fresh: Sequence[Extraction]) -> Brief:
    subjects = [subject for extraction in fresh for subject in extraction.subjects if subject.page]
    titles = Counter(subject.page for subject in subjects).most_common(_NEIGHBOURS)
    sections = [label(heading, head.language) for heading in OVERVIEW.sections]
    neighbours = {title: "" for title, _ in titles}
    return Brief(layout.OVERVIEW, head.language, guidance(workspace.schema), sections, neighbours, _PURPOSE, sections)


def _overview(workspace: Workspace, inputs: Inputs, raws: set[str], overrulings: Overrulings) -> Outcome:
    outcome, stored, today = Outcome(), workspace.record(layout.OVERVIEW), inputs.today
    if stored is None and workspace.exists(layout.OVERVIEW):  # It is a person's own.
        return outcome
    touched = list(filter(None, map(workspace.extraction, sorted(raws))))
    languages = Counter(language for _, language in workspace.lookup("language"))
    language = workspace.schema.language or min(languages, key=lambda code: (-languages[code], code), default="en")
    old = stored or Record(Head("", OVERVIEW.name, (layout.OVERVIEW,), language, today, today))
    language = old.head.language if old.lines else language
    head = replace(old.head, title=label("Overview", language), language=language, summarises=layout.OVERVIEW)
    edits = pages.read_edits(workspace, old)
    if not languages and not edits.has_human_text:
        return Outcome(pages.remove(layout.OVERVIEW, old) if stored else {})
    summarised = {raw: workspace.record(p) for raw in raws for p in workspace.pages_with("summarises", raw)}
    fresh = [
        extraction
        for extraction in touched
        if inputs.model and layout.claims_path(extraction.origin.raw) in workspace.dirty
        if not (record := summarised.get(extraction.origin.raw)) or record.head.basis != extraction.basis
    ]
    cited = workspace.extractions_of(old)
    kept = [Fact(passage, e.origin) for e in cited for passage in e.claims if passage.id in old.places]
    manuscript = next((m for m in inputs.manuscripts if m.key == layout.OVERVIEW), None)
    new = _cited_facts(workspace, manuscript) if manuscript else _key_facts(fresh)
    citing = {page for raw in {fact.origin.raw for fact in new} for page in workspace.pages_with("cites", raw)}
    archived = filter(None, (workspace.record(page) for page in citing if not layout.is_page(page)))
    hidden = {claim for record in archived for claim in record.places}
    new = [fact for fact in new if fact.claim.id not in hidden]
    facts = [f for f in (*kept, *new) if f.claim.id not in overrulings.overruled(f.origin.raw)]
    raw_order = list(dict.fromkeys(fact.origin.raw for fact in facts))
    facts.sort(key=lambda fact: (raw_order.index(fact.origin.raw), fact.claim.start))
    overruled = {line.text: edits.corrections.get(line.text, "") for line in edits.overruled}
    draft = Draft([], [head.title], OVERVIEW, overruled, facts)
    draft.written = True
    draft.carry_over(old, old.lines)
    brief, rejected = _brief(workspace, head, fresh), list[Rejection]()
    offered = [claim for claim in dict.fromkeys(f.claim.id for f in facts) if claim not in claims_of(draft.lines)]
    themes = {page.theme for page in listings(workspace.stored.lookup("listing"))}
    new_theme = any(subject.theme not in themes for extraction in fresh for subject in extraction.subjects)
    several = len(brief.neighbours) + len(workspace.stored.lookup("listing")) > 1
    due = fresh and offered and several and (new_theme or len(draft.lines) < _LONGEST)
    if manuscript.cited if manuscript else due:
        writer = Writer(draft, brief, inputs, outcome)
        if writer.write(offered, manuscript):
            head, rejected = replace(head, writer=writer.by, drafted=bool(manuscript)), writer.rejected
        else:
            outcome.waiting[layout.OVERVIEW] = [extraction.origin.raw for extraction in fresh]
    draft.drop_emptied_lead_ins()
    draft.arrange()
    record = record_of(head, old, edits, today, draft.lines, facts, (), rejected)
    outcome.rejected = len(rejected)
    if record != stored:
        outcome.changes[layout.record_path(layout.OVERVIEW)] = record
    return outcome


def summarise(workspace: Workspace, inputs: Inputs, waiting: Sequence[str] = ()) -> Outcome:
    """The overview and the sources' pages. Those of the raw files that are `waiting` for other pages wait too.

    A source has no page until the overview has taken it in, which is how the overview knows what is new.
    """
    if is_format_1(workspace):
        return Outcome()
    raws, overrulings = touched_sources(workspace), Overrulings(workspace)
    outcome = _overview(workspace, inputs, raws, overrulings)
    held = {*waiting, *outcome.waiting.get(layout.OVERVIEW, ())}
    sources = write_source_pages(workspace, inputs, raws, overrulings)
    for path, record in list(sources.changes.items()):
        if isinstance(record, Record) and record.head.summarises in held:
            page = layout.page_of_record(path)
            old = workspace.record(page)
            del sources.changes[path]
            if old and not workspace.exists(layout.claims_path(old.head.summarises)):
                sources.add(emptied(workspace, page, inputs.today))
    outcome.add(sources)
    return outcome
