"""The tools that change the wiki. Their docstrings are what an agent is shown."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field, StringConstraints

from wikic.data import layout
from wikic.errors import SourceError, UsageError
from wikic.mcp.replies import CAP, changes, lines, outcome, web_label
from wikic.mcp.settings import Settings
from wikic.storage import disk
from wikic.wiki import Wiki

# No `pattern` keeps it from being blank, since llama.cpp fails a whole request over one that is not anchored.
Reason = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1),
    Field(description="Why, in a few words. It goes into the log and the commit."),
]
Hash = Annotated[str | None, Field(description="The hash from your last kb_read_file of this file.")]
PagePath = Annotated[str, Field(description="A .md file in a folder, such as concepts/retry-policy.md.")]
Caller = Context[Any, Any]

_AGENT = "agent"
_TASKS_CAP = 3 * CAP
# Agents send back what kb_read_file gave them, the lines that it puts before the file included.
_READ_HEADER = re.compile(r"\Apath: .*\nhash: [0-9a-f]+\n(line: \d+\n)?(?:\[web: .*\n)?(\[More: .*\n)?\n")


class WritingTools:
    def __init__(self, wiki: Wiki, settings: Settings) -> None:
        self._wiki, self._settings, self._review = wiki, settings, settings.confirm_writes
        self._compiler = Wiki(wiki.path, model=_AGENT)

    def _as(self, caller: Caller, reason: str, wiki: Wiki | None = None) -> Wiki:
        """The wiki with the caller's name on its changes."""
        client = caller.session.client_params
        owner = self._settings.owner or (client and client.client_info and client.client_info.name) or _AGENT
        return (wiki or self._wiki).acting_as(owner, reason)

    def kb_remember(
        self,
        caller: Caller,
        text: Annotated[str, Field(description='"Topic: fact". Reuse a topic that exists. No secrets.')],
        reason: Reason,
        category: Annotated[str | None, Field(description="convention, preference, lesson, decision or fact.")] = None,
        tags: list[str] | None = None,
        expires: Annotated[str | None, Field(description="For the whole topic: YYYY-MM-DD, 30d, or never.")] = None,
        replaces: Annotated[
            str | None, Field(description="Words from the topic's older fact that is now wrong.")
        ] = None,
    ) -> str:
        """Keep a preference, convention, decision or lesson for later conversations. It is added to its topic's file
        in memory/. Older facts stay unless you say which it replaces, and the same fact twice is stored once."""
        done = self._as(caller, reason).remember(
            text, category=category, tags=tags or (), expires=expires, replaces=replaces or False, review=self._review
        )
        facts = [f"- {fact[:300]}" for fact in done.facts[-10:]] + [
            f"Replaced: {old[:300]}" for old in done.replaced[:5]
        ]
        more = "[More: read the file with kb_read_file.]" * (len(done.facts) > 10)
        return outcome(lines(f"{done.status}: {done.path}", *facts, more), done.review, done.warnings)

    def kb_forget(
        self,
        caller: Caller,
        entry: Annotated[str, Field(description="The memory's topic, path or id.")],
        reason: Reason,
        fact: Annotated[str | None, Field(description="Words from one fact, to keep the entry's others.")] = None,
    ) -> str:
        """Move one memory entry to the archive, or retire one fact of it, so that searches no longer find it. It does
        not touch pages or sources."""
        done = self._as(caller, reason).forget(entry, fact=fact, review=self._review)
        said = lines(
            *(f"archived: {path}" for path in done.forgotten), *(f"forgotten: {f[:300]}" for f in done.facts[:10])
        )
        return outcome(said or "Memory has no such entry or fact.", done.review, done.warnings)

    def kb_write_file(
        self,
        caller: Caller,
        path: PagePath,
        content: Annotated[str, Field(description="The whole file, as Markdown. Missing frontmatter is added.")],
        reason: Reason,
        expected_hash: Hash = None,
    ) -> str:
        """Create a Markdown page, or replace one whole. Replacing needs expected_hash; on a conflict, read the file
        again and join your change to it. The page is indexed for you. Scripts, secrets and tags outside SCHEMA.md are
        refused, as are raw/, SCHEMA.md, index.md, log.md, and folders that begin with _ or a dot. You may add to a
        compiled page; changing or deleting its cited sentences waits for a person's approval."""
        if (header := _READ_HEADER.match(content)) and any(header.groups()):
            raise UsageError("This is only one part of the file, so nothing was written. Read the rest, and send all.")
        text = _READ_HEADER.sub("", content)
        done = self._as(caller, reason).write_file(path, text, expected_hash=expected_hash, review=self._review)
        return outcome(f"{done.status}: {done.path}\nhash: {done.hash}", done.review, done.warnings)

    def kb_update_index(
        self,
        caller: Caller,
        reason: Reason,
        path: Annotated[str | None, Field(description="The page whose line is to change.")] = None,
        summary: Annotated[str | None, Field(max_length=500, description="One line on what the page holds.")] = None,
        tags: list[str] | None = None,
        expected_hash: Hash = None,
    ) -> str:
        """Bring index.md up to date with the pages. With a path, first set the summary or tags that the page's line
        shows; replacing those that it has needs expected_hash. Other writes update the index by themselves."""
        wiki = self._as(caller, reason)
        if path and (summary or tags is not None):
            done = wiki.describe(path, summary=summary, tags=tags, expected_hash=expected_hash, review=self._review)
            return outcome(f"{done.status}: {done.path}\nhash: {done.hash}", done.review, done.warnings)
        if summary or tags:
            raise UsageError("A summary or tags need the path of their page.")
        report = wiki.update_index(review=self._review)
        return outcome("index.md is up to date.", report.review, report.warnings)

    def kb_ingest(
        self,
        caller: Caller,
        source: Annotated[str, Field(min_length=1, description="A public URL, or a file or folder on this machine.")],
        reason: Reason,
    ) -> str:
        """Store a document in raw/ and compile it into cited pages. What comes from the web normally waits for a
        person's approval, and cannot be searched until then. Private addresses, and files outside the folders that the
        user allowed, are refused."""
        settings, wiki = self._settings, self._as(caller, reason)
        _refuse_private_file(source, settings.folders, wiki.path)
        review = self._review or (not settings.trust_web and wiki.reaches_web(source))
        report = wiki.ingest(source, review=review, within=settings.folders, allow_private=settings.allow_private)
        if all(result.raw is None for result in report.sources):
            raise SourceError(changes(report))
        return changes(report)

    def kb_next_tasks(self, limit: Annotated[int, Field(ge=1, le=20, description="The most to return.")] = 3) -> str:
        """Be the compiler's model, with no API key. Returns JSON with open tasks: follow each one's messages, and give
        kb_submit an answer that fits its schema. Repeat until none is pending; pages are then written in prose, where
        they only quoted their sources. Tasks are not reserved, so they come again until they are answered."""
        found = self._compiler.next_tasks(limit)
        shown: list[dict[str, Any]] = []
        for task in found.tasks:
            origins = [url for path in task.about for url in self._wiki.web_origins(path)]
            described = {key: value for key, value in (asdict(task) | {"origin": web_label(origins)}).items() if value}
            if shown and len(json.dumps([*shown, described], ensure_ascii=False)) > _TASKS_CAP:
                break
            shown.append(described)
        after = "Answer with kb_submit, then call kb_next_tasks for more." if shown else "No task is open."
        after += " Call kb_submit with no answers to write the pages." * (found.ready and not self._wiki.review())
        return json.dumps({"pending": found.pending, "next": after, "tasks": shown}, ensure_ascii=False)

    def kb_submit(
        self,
        caller: Caller,
        answers: Annotated[dict[str, Any], Field(description="Each task's id, with the JSON object that answers it.")],
        reason: Reason = "answered the compiler's tasks",
    ) -> str:
        """Give the answers to tasks from kb_next_tasks. One that does not fit its schema is refused with the reason,
        and stays open. With the last answer the pages are written, and each statement is checked against its source."""
        done = self._as(caller, reason, self._compiler).submit(answers, review=self._review)
        return lines(
            f"Accepted {done.accepted}, refused {len(done.refused)}, not needed {done.ignored}.",
            *(f"Refused {refusal.id[:60]}: {refusal.reason[:200]}." for refusal in done.refused[:10]),
            changes(done.report) if done.report else None,
            f"{done.pending} open: call kb_next_tasks." if done.pending else "No task is open.",
        )


def _refuse_private_file(source: str, folders: tuple[Path, ...], root: Path) -> None:
    """Even in an allowed folder, dot-files hold keys, and the wiki's own files hold what awaits approval."""
    try:
        real = disk.user_path(source).resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        return
    inside = [real.relative_to(folder) for folder in folders if real.is_relative_to(folder)]
    if inside and all(any(part.startswith(".") for part in path.parts) for path in inside):
        raise UsageError("Hidden files and folders, such as .env and .git, are not open to agents.")
    if real.is_relative_to(root / layout.META):
        raise UsageError("_meta/ is wikic's own, and is not open to agents.")
