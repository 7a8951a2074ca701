"""`forget --purge`: a memory goes, and so do its history and its copies in the archive."""

import re
from dataclasses import replace
from pathlib import Path

from wikic.data import layout
from wikic.language.names import fold
from wikic.llm.options import Options
from wikic.markdown.inline import plain
from wikic.memory import remembering
from wikic.memory.entries import REPLACED, Entry, entry_paths, fact_key, load
from wikic.memory.remembering import Forgotten
from wikic.pipeline.plan import Start
from wikic.pipeline.purging.operation import purge
from wikic.pipeline.purging.traces import Traces
from wikic.stages.base import Inputs
from wikic.workspace.finder import bare_name
from wikic.workspace.overlay import Changes, Workspace

_ARCHIVED = layout.ARCHIVE + layout.MEMORY
_BULLET = re.compile(r"^[-*+] .*\n?(?:(?:[ \t\r]*\n)*[ \t]+\S.*\n?)*", re.M)


def _names(entry: Entry) -> set[str]:
    live_path = entry.path.removeprefix(layout.ARCHIVE).removesuffix(".md")
    return {fold(name) for name in (entry.title, live_path, layout.stem(live_path), entry.document.text("id")) if name}


def _without_facts(entry: Entry, words: list[str]) -> tuple[Entry, list[str]]:
    """An entry without the facts, standing or replaced, that have some words. Also returns those facts."""
    keys, body = [fact_key(plain(one)) for one in words], entry.document.body
    bullets = [bullet for bullet in _BULLET.findall(body) if any(key in fact_key(plain(bullet)) for key in keys if key)]
    if not bullets:
        return entry, []
    for bullet in bullets:
        body = body.replace(bullet, "")
    entry = Entry(entry.path, entry.document.head + re.sub(rf"\s*\n## {REPLACED}\s*\Z", "\n", body))
    facts = [re.sub(r"^[-*+] (?:Until [\d-]+: )?", "", plain(bullet)) for bullet in bullets]
    return entry.with_meta({"summary": entry.summary, "fingerprint": entry.fingerprint}), facts


def _erase(
    workspace: Workspace, name: str | None, words: str | None, expired: bool, today: str
) -> tuple[Changes, Forgotten, list[str]]:
    """The changes, what they forget, and the texts that go. What was forgotten before is found in the archive."""
    start, done = remembering.choose(workspace, name, words, expired, today)
    archived = [load(workspace, path) for path in workspace.paths(_ARCHIVED) if path.endswith(".md")]
    named = {fold(bare_name(name).removesuffix(".md").removeprefix(layout.ARCHIVE))} if name else set()
    topics = {fold(load(workspace, path).title) for path in done.forgotten if path.endswith(".md")}
    if name or words or expired:
        whole = [entry.path for entry in archived if (topics if words else topics | named) & _names(entry)]
    else:
        whole = workspace.paths(_ARCHIVED)
    if files := done.forgotten + whole:
        bodies = [load(workspace, path).document.body for path in files if path.endswith(".md")]
        return dict.fromkeys(files), Forgotten(files), bodies
    changes, facts = dict(start.changes), list(done.facts)
    retired, wanted = workspace.apply(changes), done.facts or [words or name or ""]
    for entry in (*(load(retired, path) for path in entry_paths(retired)), *archived):
        if done.facts or not (name and words) or named & _names(entry):
            erased, found = _without_facts(entry, wanted)
            changes |= {entry.path: erased.text} if found else {}
            facts += found
    return changes, Forgotten(facts=list(dict.fromkeys(facts))), facts


def forget(
    root: Path, name: str | None, words: str | None, expired: bool, options: Options, dry_run: bool
) -> Forgotten:
    results: list[Forgotten] = []

    def begin(workspace: Workspace, inputs: Inputs) -> tuple[Start, Traces | None]:
        changes, done, texts = _erase(workspace, name, words, expired, inputs.today)
        results.append(done)
        if not changes:
            return Start(), None
        after = workspace.apply(changes)
        remaining = [*entry_paths(after), *(source.current for source in after.sources())]
        titles = [load(workspace, path).title for path in done.forgotten if path.endswith(".md")]
        bare = [re.sub(r"(?m)^- (?:Until [\d-]+: )?", "", text) for text in texts]
        traces = Traces(done.forgotten, titles, bare, lambda: (after.read(path) or "" for path in remaining))
        return Start(changes, "memory"), traces

    report = purge(root, begin, options, dry_run)
    return replace(results[-1], warnings=report.warnings)
