"""Adding facts to memory and taking them out. Neither needs a model."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language.names import fold, slug, slugs
from wikic.language.words import terms
from wikic.lint.secrets import find_secrets
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, inert, one_line, plain, shorten
from wikic.markdown.links import link_key
from wikic.memory import changes, phrasing
from wikic.memory.entries import (
    KEYWORDS,
    MAY_REPLACE,
    RULES,
    SINCE,
    Entry,
    Fact,
    categories_of,
    entry_paths,
    fact_key,
    load,
    new_facts,
)
from wikic.memory.standing import Memory
from wikic.pipeline.driver import Mode, run
from wikic.pipeline.plan import Operation, Start
from wikic.results import Report
from wikic.stages.base import Inputs
from wikic.workspace.finder import FileNames, bare_name, find_file
from wikic.workspace.overlay import Changes, Workspace, encode

T = TypeVar("T")

LONGEST = 100_000


@dataclass(frozen=True)
class Note:
    """Something to remember. `replaces` is True for all of the topic's facts, or words from those that go.

    With `keep` it replaces nothing and puts nothing in doubt. `keywords` are other words that it answers to.
    A draft from a transcript has its `evidence`, and the time when it was `said` if that is known.
    """

    topic: str
    text: str
    owner: str
    category: str | None = None
    tags: Sequence[str] = ()
    expires: str | None = None
    replaces: bool | str = False
    evidence: str = ""
    keywords: Sequence[str] = ()
    keep: bool = False
    said: str = ""


@dataclass
class Remembered:
    """`status` is "added" for a new topic, "updated" or "unchanged". `facts` are all that now hold on it.

    `unsettled` are the older facts, with their dates, that the new one may replace. They stay until somebody says.
    """

    status: str
    id: str
    path: str
    title: str
    facts: list[str]
    replaced: list[str]
    expires: str | None
    review: str | None = None
    warnings: list[str] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)


@dataclass
class Forgotten:
    """`forgotten` has the entries' paths, and `archived` where they went. `facts` are those taken out singly."""

    forgotten: list[str] = field(default_factory=list)
    archived: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    review: str | None = None
    warnings: list[str] = field(default_factory=list)


def perform(
    root: Path, action: str, step: Callable[[Workspace, str], tuple[Start, T]], options: Options, review: bool
) -> tuple[T, Report]:
    """Run a step that is given the wiki and today's date as an operation, with no model. Returns what it said."""
    said: list[T] = []

    def begin(workspace: Workspace, inputs: Inputs) -> Start:
        start, result = step(workspace, inputs.today)
        said.append(result)
        return start

    report = run(root, Operation(action, begin), options.without_model(), Mode(review=review))
    return said[-1], report


def refuse_secrets(text: str) -> None:
    if found := find_secrets(text):
        raise UsageError(
            f"This looks like it holds a secret ({found[0].kind}), so nothing was stored: a wiki is plain text, "
            "and is often shared. Say where the secret is kept instead."
        )


def check(note: Note) -> None:
    if not note.topic or not any(character.isalnum() for character in note.text):
        raise UsageError('There is nothing to remember. Give a fact, such as "Release process: canary on Wednesday".')
    if len(note.text) > LONGEST or len(note.topic) > 200:
        raise UsageError("This is too long for a fact or its topic. Store a document with `wikic ingest`.")
    refuse_secrets("\n".join([f"{note.topic}: {note.text}", *note.tags, *note.keywords]))
    if note.keep and note.replaces:
        raise UsageError("Older facts can be kept or replaced. Ask for one of the two.")


def _topic_key(title: str) -> str:
    return fold(title) or title.casefold()


def entry_id(name: str) -> str:
    return f"mem-{layout.digest(name, 8)}"


def _on_topic(workspace: Workspace, topic: str) -> list[str]:
    key = _topic_key(topic)
    found = [path for path in entry_paths(workspace) if _topic_key(workspace.title(path)) == key]
    return sorted(found, key=lambda path: path.count("/"))


def _new_entry(workspace: Workspace, note: Note, today: str) -> Entry:
    def is_free(name: str) -> bool:  # A page of the same name would make links to either ambiguous.
        return not any(layout.is_page(path) for path, _ in workspace.lookup("file", link_key(name)))

    name = slug(note.topic) if is_free(slug(note.topic)) else next(filter(is_free, slugs(f"{note.topic} memory")))
    meta: dict[str, Value] = {
        "id": entry_id(_topic_key(note.topic)),
        "title": inert(note.topic),
        "type": "memory",
        "category": next(iter(categories_of(f"{note.topic}, {note.text}")), "fact"),
        "tags": [],
        "summary": "",
        "owner": note.owner,
        "created": today,
        "updated": today,
    }
    return Entry(f"{layout.MEMORY}{name}.md", f"{frontmatter.dump(meta)}# {escape(note.topic)}\n")


def _containing(entry: Entry, words: str) -> list[Fact]:
    key = fact_key(words)
    return [f for f in entry.facts if f.key == key] or [f for f in entry.facts if key and key in f.key]


def _memory(workspace: Workspace, today: str) -> Memory:
    return Memory((load(workspace, path) for path in entry_paths(workspace)), today)


def _with_words(facts: Sequence[Fact], words: str) -> list[Fact]:
    """The facts of any topic that have some words. Raises UsageError if several topics have such facts."""
    key, wanted = fact_key(words), set(terms(words))
    found = [fact for fact in facts if key in (fact.key, fact_key(fact.with_topic), fact_key(fact.dated()))]
    found = found or [fact for fact in facts if wanted and wanted <= set(terms(fact.with_topic))]
    if len({fact.entry.path for fact in found}) > 1:
        listed = "; ".join(repr(shorten(fact.with_topic, 100)) for fact in found[:5])
        raise UsageError(f"Facts on several topics have the words {words!r}: {listed}. Give more of one's words.")
    return found


def _effect(memory: Memory, entry: Entry, note: Note, fact: Fact, said: set[str], today: str) -> changes.Effect:
    """What a fact does to those from before its note. Said a second time, it finds them gone and does no more."""
    older = [old for old in memory.facts if old.key not in said and (not note.said or old.date <= note.said)]
    on_topic = [old for old in entry.facts if old.key not in said]
    is_new = fact.key not in {known.key for known in entry.facts}
    if note.replaces is True or entry.has_expired(today):
        return changes.Effect(on_topic)
    if not note.replaces:
        return changes.effect_of(fact, older) if is_new and not note.keep else changes.Effect()
    named = [old for old in _containing(entry, note.replaces) if old in on_topic]
    named = named or _with_words(older, note.replaces)
    if is_new and not named:
        raise UsageError(f"No fact has the words {note.replaces!r}. Quote one as it is stored.")
    return changes.Effect(named)


def _successors(memory: Memory, note: Note, fact: Fact, date: str) -> list[Fact]:
    """The facts that changed a draft's fact before the draft was approved."""
    if not note.evidence:
        return []
    is_change = changes.announces_change(fact.text)
    later = (
        f for f in memory.facts if f.date > date or (f.date == date and changes.announces_change(f.text) > is_change)
    )
    return [newer for newer in later if changes.effect_of(newer, [fact]) != changes.Effect()]


def _with_doubt(workspace: Workspace, newer: Fact, older: Fact) -> Changes:
    entry = load(workspace, newer.entry.path)
    fact = next(fact for fact in entry.facts if fact.key == newer.key)
    return {entry.path: entry.with_notes(fact.with_note(MAY_REPLACE, [*fact.may_replace, older.id])).text}


def _annotated(fact: Fact, note: Note, effect: changes.Effect) -> Fact:
    """With its keywords and doubts, and those of the facts whose place it takes."""
    keywords = fact.keywords + [word for given in note.keywords for word in re.split(r"\s*[,，、]\s*", given.strip())]
    doubts = [] if note.keep else fact.may_replace + [old.id for old in effect.doubted]
    for old in effect.retired:
        keywords += changes.inherited_keywords(fact, old)
        doubts = [doubt for doubt in doubts + old.may_replace if doubt not in (old.id, fact.id)]
    return fact.with_note(KEYWORDS, filter(None, keywords)).with_note(MAY_REPLACE, doubts)


def _restamped(old: Entry, new: Entry, today: str) -> Entry:
    """A summary that a person wrote stays, unless a fact that it may repeat has gone."""
    gone = {fact.key for fact in old.facts} - {fact.key for fact in new.facts}
    ours = gone or old.document.text("summary") in ("", old.summary)
    summary = {"summary": new.summary} if ours else {}
    return new.with_meta({**summary, "updated": today, "fingerprint": new.fingerprint})


def _retire(workspace: Workspace, facts: Sequence[Fact], today: str) -> Changes:
    """Move facts under their entries' Replaced headings. An entry with none left goes to the archive."""
    changed, emptied = Changes(), []
    for entry in dict.fromkeys(fact.entry for fact in facts):
        revised = entry.revised([], [fact for fact in facts if fact.entry == entry], today)
        changed[entry.path] = _restamped(entry, revised, today).text
        if not revised.facts:
            emptied.append(entry.path)
    return changed | archive(workspace.apply(changed), emptied)[0].changes


def _settle(workspace: Workspace, ids: set[str], today: str) -> Changes:
    """Take some facts out of the notes that put them in doubt."""
    changed = Changes()
    for entry in _memory(workspace, today).entries:
        for fact in reversed(entry.facts) if MAY_REPLACE in entry.text else ():
            if ids.intersection(fact.may_replace):
                entry = entry.with_notes(fact.with_note(MAY_REPLACE, (i for i in fact.may_replace if i not in ids)))
                changed[entry.path] = entry.text
    return changed


def _meta(entry: Entry, note: Note, retired: list[Fact], today: str) -> dict[str, Value | None]:
    """The frontmatter that a note changes. A fact that takes a rule's place is a rule."""
    meta: dict[str, Value | None] = {}
    rule = next((fact.category for fact in retired if fact.category in RULES), None)
    if note.category:
        meta["category"] = one_line(note.category).lower()
    elif rule and not entry.facts:
        meta["category"] = rule
    if tags := [tag for tag in map(one_line, note.tags) if tag and tag not in entry.document.items("tags")]:
        meta["tags"] = list(dict.fromkeys(entry.document.items("tags") + tags))
    if note.expires or entry.has_expired(today):
        meta["expires"] = phrasing.expiry(note.expires or "never", today)
    return meta


def add(workspace: Workspace, note: Note, today: str) -> tuple[Changes, Remembered]:
    known = _on_topic(workspace, note.topic)
    old = load(workspace, known[0]) if known else _new_entry(workspace, note, today)
    memory, held = _memory(workspace, today), {fact.key: fact for fact in old.facts}
    said = {fact.key: held.get(fact.key, fact) for fact in new_facts(old, note.text, note.evidence)}
    date = min(note.said[:10] or today, today)
    successors = {fact: _successors(memory, note, fact, date) for fact in said.values() if fact.key not in held}
    effects = {
        fact: changes.Effect() if successors.get(fact) else _effect(memory, old, note, fact, set(said), today)
        for fact in said.values()
    }
    retired = list(dict.fromkeys(fact for effect in effects.values() for fact in effect.retired))
    added = [_annotated(f.with_note(SINCE, [date]), note, effects[f]) for f in effects if f.key not in held]
    own = [fact for fact in retired if fact.entry.path == old.path]

    new = old.revised(added, own, today) if added or own else old
    for fact in reversed([fact for fact in new.facts if fact.key in said and fact.key in held]):
        new = new.with_notes(_annotated(fact, note, effects[held[fact.key]]))
    new = new.with_meta(_meta(old, note, retired, today))
    new = new if new.text == old.text else _restamped(old, new, today)
    changed = _retire(workspace, [fact for fact in retired if fact not in own], today) | {new.path: new.text}
    # A fact that comes back must not inherit the doubts of its earlier life.
    changed |= _settle(workspace.apply(changed), {f.id for f in (said.values() if note.keep else added)}, today)
    for fact, later in successors.items():
        for newer in later:
            changed |= _with_doubt(workspace.apply(changed), newer, fact)

    same = all(workspace.read(path) == text for path, text in changed.items())
    status = "added" if not known else "unchanged" if same else "updated"
    texts = [fact.text for fact in sorted(new.facts, key=lambda fact: fact.date, reverse=True)]
    expires = new.document.text("expires") or None
    result = Remembered(status, new.document.text("id"), new.path, new.title, texts, [f.text for f in retired], expires)
    after = _memory(workspace.apply(changed), today)
    result.unsettled = [older.dated() for newer, older in after.doubts if newer.key in said]
    if new.has_expired(today):
        result.warnings.append(f"{expires} is past, so no search will find this. Give a later date, or never.")
    elif expires and added and len(texts) > len(said):
        result.warnings.append(f"All {len(texts)} facts on this topic expire together, after {expires}.")
    return changed, result


def replay(workspace: Workspace, notes: Sequence[Mapping[str, Any]], today: str) -> dict[str, bytes | None]:
    """The files that the notes of a review change in the wiki as it is now."""
    changed = Changes()
    for fields in notes:
        check(note := Note(**fields))
        changed |= add(workspace.apply(changed), note, today)[0]
    return {path: encode(text) for path, text in changed.items()}


def remember(root: Path, note: Note, options: Options, review: bool) -> Remembered:
    def step(workspace: Workspace, today: str) -> tuple[Start, Remembered]:
        changed, result = add(workspace, note, today)
        return Start(changed, result.title), result

    result, report = perform(root, "remember", step, options, review)
    return replace(result, review=report.review, warnings=result.warnings + report.warnings)


def _named(workspace: Workspace, name: str) -> list[str]:
    """The entries with this path, topic, file name or id, or that were stored as exactly this text."""
    paths, wanted = entry_paths(workspace), bare_name(name).removesuffix(".md")
    found = [path for path in paths if path in (f"{wanted}.md", f"{layout.MEMORY}{wanted}.md")]
    found = found or _on_topic(workspace, wanted)
    found = found or [path for path in paths if load(workspace, path).document.text("id") == wanted]
    if len(found) > 1:
        raise UsageError(f"{name!r} could be {' or '.join(found[:5])}. Give the path.")
    return found or list(filter(None, [find_file(FileNames(paths, workspace.read), name)]))


def _archive_path(workspace: Workspace, path: str) -> str:
    first = PurePosixPath(layout.ARCHIVE + path)
    names = (str(first.with_stem(f"{first.stem}-{number}") if number > 1 else first) for number in count(1))
    return next(name for name in names if not workspace.exists(name))


def archive(workspace: Workspace, paths: list[str]) -> tuple[Start, Forgotten]:
    start, result = Start(), Forgotten(paths)
    for path in paths:
        taken = _archive_path(workspace, path)
        taken = _archive_path(workspace.apply(start.changes), path) if taken in start.changes else taken
        start.changes |= {path: None, taken: workspace.read_bytes(path)}
        result.archived.append(taken)
    start.subject = layout.stem(paths[0]) if len(paths) == 1 else f"{len(paths)} entries"
    return start, result


def drop(workspace: Workspace, name: str | None, words: str | None, today: str) -> tuple[Start, Forgotten]:
    """An entry, or with `words` the facts of it that have them. Words that name no entry find a fact of any topic."""
    found = _named(workspace, name) if name else []
    if name and not found and not words:
        topic, rest = phrasing.split_topic(name)
        found = _on_topic(workspace, topic)
        name, words = (name, rest) if found else (None, name)
    if not words or (name and not found):
        return archive(workspace, found)
    if found:
        entry = load(workspace, found[0])
        facts = _containing(entry, words) or _containing(entry, plain(words)) or _with_words(entry.facts, words)
    else:
        facts = _with_words(_memory(workspace, today).facts, words)
    if not facts or len(facts) == len(facts[0].entry.facts):
        return archive(workspace, [fact.entry.path for fact in facts[:1]])
    start = Start(_retire(workspace, facts, today), shorten(facts[0].entry.title, 80))
    return start, Forgotten(facts=[fact.text for fact in facts])


def choose(
    workspace: Workspace, name: str | None, words: str | None, expired: bool, today: str
) -> tuple[Start, Forgotten]:
    """With no name and no words, every entry goes, or every one that has expired."""
    if name or words:
        return drop(workspace, name, words, today)
    if expired:
        return archive(workspace, [p for p in entry_paths(workspace) if load(workspace, p).has_expired(today)])
    return archive(workspace, workspace.paths(layout.MEMORY))


def forget(root: Path, name: str | None, words: str | None, expired: bool, options: Options, review: bool) -> Forgotten:
    def step(workspace: Workspace, today: str) -> tuple[Start, Forgotten]:
        return choose(workspace, name, words, expired, today)

    result, report = perform(root, "forget", step, options, review)
    return replace(result, review=report.review, warnings=report.warnings)
