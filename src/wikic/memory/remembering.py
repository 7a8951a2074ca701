"""Adding facts to memory and taking them out. Neither needs a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import TypeVar

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language.names import fold, slug, slugs
from wikic.lint.secrets import find_secrets
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, inert, one_line, plain, shorten
from wikic.markdown.links import link_key
from wikic.memory import phrasing
from wikic.memory.entries import Entry, Fact, entry_paths, fact_key, load, new_facts
from wikic.pipeline.driver import Mode, run
from wikic.pipeline.plan import Operation, Start
from wikic.results import Report
from wikic.stages.base import Inputs
from wikic.workspace.finder import FileNames, bare_name, find_file
from wikic.workspace.overlay import Changes, Workspace

T = TypeVar("T")

LONGEST = 100_000


@dataclass(frozen=True)
class Note:
    """Something to remember. `replaces` is True for all of the topic's facts, or words from those that go."""

    topic: str
    text: str
    owner: str
    category: str | None = None
    tags: Sequence[str] = ()
    expires: str | None = None
    replaces: bool | str = False
    evidence: str = ""


@dataclass
class Remembered:
    """`status` is "added" for a new topic, "updated" or "unchanged". `facts` are all that now hold on it."""

    status: str
    id: str
    path: str
    title: str
    facts: list[str]
    replaced: list[str]
    expires: str | None
    review: str | None = None
    warnings: list[str] = field(default_factory=list)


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

    report = run(root, Operation(action, begin), replace(options, model=None, verify=False), Mode(review=review))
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
    refuse_secrets("\n".join([f"{note.topic}: {note.text}", *note.tags]))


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
        "category": phrasing.category_of(f"{note.topic}, {note.text}") or "fact",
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


def _outgoing(entry: Entry, note: Note, facts: list[Fact], today: str) -> list[Fact]:
    """The facts that a note pushes out. CitedSentence a second time, it finds them gone and pushes out no more."""
    keys = {fact.key for fact in facts}
    older = [fact for fact in entry.facts if fact.key not in keys]
    if note.replaces is True or entry.has_expired(today):
        return older
    fresh = [fact for fact in facts if fact.key not in {known.key for known in entry.facts}]
    if not note.replaces:
        return list(dict.fromkeys(old for fact in fresh for old in phrasing.said_to_replace(fact, older)))
    named = [fact for fact in _containing(entry, note.replaces) if fact in older]
    if fresh and not named:
        raise UsageError(f"No fact on {entry.title!r} has the words {note.replaces!r}. Quote one as it is stored.")
    return named


def _restamped(old: Entry, new: Entry, today: str) -> Entry:
    """A summary that a person wrote stays, unless a fact that it may repeat has gone."""
    gone = {fact.key for fact in old.facts} - {fact.key for fact in new.facts}
    ours = gone or old.document.text("summary") in ("", old.summary)
    summary = {"summary": new.summary} if ours else {}
    return new.with_meta({**summary, "updated": today, "fingerprint": new.fingerprint})


def add(workspace: Workspace, note: Note, today: str) -> tuple[Changes, Remembered]:
    known = _on_topic(workspace, note.topic)
    old = load(workspace, known[0]) if known else _new_entry(workspace, note, today)
    facts = list({fact.key: fact for fact in new_facts(note.text, note.evidence)}.values())
    outgoing = _outgoing(old, note, facts, today)
    added = [fact for fact in facts if fact.key not in {held.key for held in old.facts}]
    meta: dict[str, Value | None] = {"category": one_line(note.category).lower()} if note.category else {}
    if tags := [tag for tag in map(one_line, note.tags) if tag and tag not in old.document.items("tags")]:
        meta["tags"] = list(dict.fromkeys(old.document.items("tags") + tags))
    if note.expires or old.has_expired(today):
        meta["expires"] = phrasing.expiry(note.expires or "never", today)
    new = (old.revised(added, outgoing, today) if added or outgoing else old).with_meta(meta)
    new = new if new.text == old.text else _restamped(old, new, today)
    status = "added" if not known else "unchanged" if new.text == old.text else "updated"
    texts, replaced = ([fact.text for fact in group] for group in (new.facts, outgoing))
    expires = new.document.text("expires") or None
    result = Remembered(status, new.document.text("id"), new.path, new.title, texts, replaced, expires)
    if new.has_expired(today):
        result.warnings.append(f"{expires} is past, so no search will find this. Give a later date, or never.")
    elif expires and added and len(texts) > len(facts):
        result.warnings.append(f"All {len(texts)} facts on this topic expire together, after {expires}.")
    return {new.path: new.text}, result


def remember(root: Path, note: Note, options: Options, review: bool) -> Remembered:
    def step(workspace: Workspace, today: str) -> tuple[Start, Remembered]:
        changes, result = add(workspace, note, today)
        return Start(changes, result.title), result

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


def drop(workspace: Workspace, name: str, words: str | None, today: str) -> tuple[Start, Forgotten]:
    """An entry, or with `words` the facts of it that have them. `Topic: fact` names one fact too."""
    found = _named(workspace, name)
    if not found and not words:
        topic, words = phrasing.split_topic(name)
        found = _on_topic(workspace, topic)
    if not found or not words:
        return archive(workspace, found)
    entry = load(workspace, found[0])
    facts = _containing(entry, words) or _containing(entry, plain(words))
    if facts and len(facts) == len(entry.facts):
        return archive(workspace, found)
    changes: Changes = {entry.path: _restamped(entry, entry.revised([], facts, today), today).text} if facts else {}
    return Start(changes, shorten(entry.title, 80)), Forgotten(facts=[fact.text for fact in facts])


def forget(root: Path, name: str | None, words: str | None, expired: bool, options: Options, review: bool) -> Forgotten:
    """With no name, every entry goes, or every one that has expired."""

    def step(workspace: Workspace, today: str) -> tuple[Start, Forgotten]:
        if name:
            return drop(workspace, name, words, today)
        if expired:
            return archive(workspace, [p for p in entry_paths(workspace) if load(workspace, p).has_expired(today)])
        return archive(workspace, workspace.paths(layout.MEMORY))

    result, report = perform(root, "forget", step, options, review)
    return replace(result, review=report.review, warnings=report.warnings)
