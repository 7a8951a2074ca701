"""`context`: the sentences that bear on some text, within hard limits, for another program's prompt."""

from dataclasses import replace

from wikic.data import layout
from wikic.markdown import frontmatter
from wikic.markdown.inline import shorten
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding, corrections_first
from wikic.query.reminders import Reminders, is_fact
from wikic.search.hits import focus
from wikic.search.index import File
from wikic.search.library import Library
from wikic.search.results import AUTHORS, Context, Item
from wikic.search.statements import gap
from wikic.storage import disk

RELEVANT = 0.36  # The confidence that is needed where one place has more than SEVERAL of the words.
SEVERAL = 1.25
RELEVANT_ALONE = 0.6  # Where none has.
NAMED = 0.6  # A file that is named with this certainty is relevant in any case.
FLOOR = 0.33  # The share of the best score that a statement needs.
IMPORTANT = 1.3
MEMORY = 0.6  # The share of the characters that memory may take when pages and sources have something too.

Chosen = dict[Finding, str]
"""Statements, each with the warning for its label if it is one side of several."""


def _important(library: Library) -> set[str]:
    """The types, categories and tags that `important:` lists in a schema."""
    schemas = (disk.read_text(index.root, layout.SCHEMA) or "" for index in library.indexes)
    return {name.casefold() for text in schemas for name in frontmatter.parse(text).items("important")}


def _item(findings: list[Finding]) -> Item:
    """One file's sentences in their order, with a mark where some are left out."""
    ordered = corrections_first(sorted(findings, key=lambda f: f.position))
    text = ""
    previous: Finding | None = None
    for at, finding in enumerate(ordered):
        statement = finding.statement
        if statement.header and statement.header not in text:
            text += ("\n" if text else "") + statement.header
        if statement.header or "\n" in statement.text:
            text += "\n" if text else ""
        elif previous:
            text += gap(previous.statement, statement) if finding.follows(previous) else " … "
        text += statement.text if previous and finding.follows(previous) else finding.with_speaker
        previous = finding
        ends_date = [other.date for other in ordered[at + 1 : at + 2]] != [finding.date]
        text += f" ({finding.date})" if finding.date and ends_date and finding.file.kind != "raw" else ""
        text += f' (overrules "{shorten(statement.overrules, 160)}")' if statement.overrules else ""
    first = findings[0]
    overrules = next((f.statement.overrules for f in findings if f.statement.overrules), None)
    origin = next(filter(None, (finding.origin for finding in findings)), None)
    file = first.file
    return Item(file.path, text, file.title, first.by, overrules, file.index.layer, origin, file.date[:10] or None)


def _machine_read(findings: list[Finding]) -> set[str]:
    workspace = findings[0].file.index.workspace
    pictures = (workspace.picture_at(p.raw, (p.first, p.last)) for finding in findings for p in finding.places)
    return {f"machine-read from {picture}" for picture in pictures if picture}


def _label(item: Item, warnings: set[str]) -> str:
    author = "correction by a person" if item.overrules else AUTHORS.get(item.by)
    web = item.origin and f"web: {shorten(item.origin, 80)}"
    notes = [item.path, item.date, author, *sorted(warnings), item.layer and "base wiki", web]
    return f"[{'; '.join(filter(None, notes))}]"


def _packed(chosen: Chosen) -> Context:
    """What a person wrote is an item of its own, so that no label claims more than is so."""
    groups: dict[tuple[File, str], list[Finding]] = {}
    for finding in corrections_first(list(chosen)):
        groups.setdefault((finding.file, finding.by), []).append(finding)
    items = [_item(group) for group in groups.values()]
    labels = map(_label, items, ({chosen[f] for f in group} | _machine_read(group) for group in groups.values()))
    return Context("\n\n".join(f"{label} {item.text}" for label, item in zip(labels, items, strict=True)), items)


def _candidates(evidence: Evidence) -> list[Finding]:
    findings = evidence.findings
    named = any(finding.ranked and finding.ranked.named >= NAMED for finding in findings)
    several = any(evidence.relevance.count(finding.around) > SEVERAL for finding in findings[:20])
    if not (named or (several and evidence.is_on_subject)) and evidence.confidence() < (
        RELEVANT if several else RELEVANT_ALONE
    ):
        return []
    important = _important(evidence.library)

    def score(finding: Finding) -> float:
        file = finding.file
        favoured = finding.statement.overrules or important.intersection(
            [file.type, file.category, *file.tags.split("\n")]
        )
        return finding.score * (IMPORTANT if favoured and finding.found else 1)

    return sorted((f for f in findings if f.score >= FLOOR * findings[0].score), key=lambda f: -score(f))[:60]


def _cut(chosen: Chosen, evidence: Evidence, max_chars: int) -> Context:
    """The part that fits of a sentence that is too long alone."""
    whole = _packed(chosen)
    label = whole.text.removesuffix(whole.items[0].text)
    if max_chars - len(label) < 20:
        return Context("", [])
    text = focus(whole.items[0].text, evidence.question, max_chars - len(label))
    return Context(label + text, [replace(whole.items[0], text=text)])


def _passages(evidence: Evidence, candidates: list[Finding], max_items: int, max_chars: int) -> Context:
    """A disputed statement brings its other sides if they fit, and is labelled even if they do not."""
    from wikic.query.disputes import is_history, rivals

    chosen: Chosen = {}
    packed = Context("", [])
    for finding in candidates:
        if chosen and (len(finding.text) + len(packed.text) > max_chars or any(map(finding.repeats, chosen))):
            continue
        sides = rivals(evidence, finding)
        warning = "" if not sides else "changed over time" if is_history(sides[0]) else "sources disagree"
        for added in filter(None, ([side for side in sides if not any(map(side.repeats, chosen))], [finding])):
            tried = chosen | dict.fromkeys(added, warning)
            larger = _packed(tried)
            if len(larger.items) <= max_items and len(larger.text) <= max_chars:
                chosen, packed = tried, larger
                break
        if not chosen:
            return _cut({finding: warning}, evidence, max_chars)
    return packed


def context(library: Library, text: str, max_items: int, max_chars: int) -> Context:
    """Memory comes first. It leaves one item and some of the characters to pages and sources that are relevant."""
    evidence = Evidence(library, text)
    # Judging relevance loads a dictionary for Chinese, which is spared where the search found only facts.
    found = [] if all(map(is_fact, evidence.findings)) else _candidates(evidence)
    candidates = [finding for finding in found if not is_fact(finding)]
    reminders = Reminders(evidence, lambda: bool(found or _candidates(evidence)), _important(library))
    if not candidates or (max_items == 1 and is_fact(found[0])):
        return reminders.pack(max_items, max_chars)
    facts = reminders.pack(max_items - 1, int(MEMORY * max_chars))
    room = max_chars - len(facts.text) - len("\n\n") if facts.items else max_chars
    rest = _passages(evidence, candidates, max_items - len(facts.items), room)
    return Context("\n\n".join(filter(None, [facts.text, rest.text])), facts.items + rest.items)
