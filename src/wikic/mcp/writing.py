"""The tools that change the wiki. Their docstrings are what an agent is shown."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from wikic.data import layout
from wikic.errors import SourceError, UsageError
from wikic.mcp import jobs
from wikic.mcp.jobs import Caller
from wikic.mcp.replies import CAP, changes, lines, outcome, web_label
from wikic.mcp.settings import Settings
from wikic.memory.remembering import refuse_secrets
from wikic.storage import disk
from wikic.wiki import Wiki

# No `pattern` keeps it from being blank, since llama.cpp fails a whole request over one that is not anchored.
Reason = Annotated[str, Field(description="Why, for the log.")]
Hash = Annotated[str | None, Field(description="From your last kb_read_file of it.")]
PagePath = Annotated[str, Field(description="Such as concepts/retry-policy.md.")]

_AGENT = "agent"
_SETTLE = "Call again with the same text: with `replaces` and words of the old fact if that is wrong now, else `keep`."
_TASKS_CAP = 3 * CAP
# Agents send back what kb_read_file gave them, the lines that it puts before the file included.
_READ_HEADER = re.compile(r"\Apath: .*\nhash: [0-9a-f]+\n(line: \d+\n)?(?:\[web: .*\n)?(\[More: .*\n)?\n")


class Tools:
    """A group of tools that can change the wiki."""

    def __init__(self, wiki: Wiki, settings: Settings) -> None:
        self._wiki, self._settings, self._review = wiki, settings, settings.confirm_writes

    def _as(self, caller: Caller, reason: str, wiki: Wiki | None = None) -> Wiki:
        """The wiki with the caller's name on its changes."""
        if not reason.strip():
            raise UsageError("The reason is empty. Say in a few words why you write.")
        client = caller.session.client_params
        owner = self._settings.owner or (client and client.client_info and client.client_info.name) or _AGENT
        return (wiki or self._wiki).acting_as(owner, reason)


class WritingTools(Tools):
    @property
    def _compiler(self) -> Wiki:
        return Wiki(self._wiki.path, model=_AGENT, progress=jobs.report)

    def kb_remember(
        self,
        caller: Caller,
        text: Annotated[str, Field(description='"Topic: fact". Reuse a topic that exists. No secrets.')],
        reason: Reason,
        keywords: Annotated[
            list[str] | None, Field(description="Other words that a request would use, in English and Chinese.")
        ] = None,
        category: Annotated[str | None, Field(description="convention, preference, lesson, decision or fact.")] = None,
        tags: list[str] | None = None,
        expires: Annotated[str | None, Field(description="For the whole topic: YYYY-MM-DD, 30d, or never.")] = None,
        replaces: Annotated[str | None, Field(description="Words of the older fact that is now wrong.")] = None,
        keep: Annotated[bool, Field(description="The older facts hold too.")] = False,
    ) -> str:
        """Keep a preference, rule, decision or lesson for later conversations. A fact that it plainly changes is
        retired, and one in doubt is returned for you to settle."""
        done = self._as(caller, reason).remember(
            text,
            category=category,
            tags=tags or (),
            expires=expires,
            replaces=replaces or False,
            keep=keep,
            keywords=keywords or (),
            review=self._review,
        )
        said = lines(
            f"{done.status}: {done.path}",
            *(f"- {fact[:300]}" for fact in done.facts[:10]),
            "[More: read the file with kb_read_file.]" if len(done.facts) > 10 else None,
            *(f"Replaced: {old[:300]}" for old in done.replaced[:5]),
            *(f"Unsettled: {old[:300]}" for old in done.unsettled[:3]),
            _SETTLE if done.unsettled else None,
        )
        return outcome(said, done.review, done.warnings)

    def kb_forget(
        self,
        caller: Caller,
        entry: Annotated[str, Field(description="A topic, path or id, or words of one fact.")],
        reason: Reason,
        fact: Annotated[str | None, Field(description="Words from one fact, to keep the entry's others.")] = None,
    ) -> str:
        """Archive a memory entry, or retire one fact."""
        done = self._as(caller, reason).forget(entry, fact=fact, review=self._review)
        said = lines(
            *(f"archived: {path}" for path in done.forgotten), *(f"forgotten: {f[:300]}" for f in done.facts[:10])
        )
        return outcome(said or "Memory has no such entry or fact.", done.review, done.warnings)

    def kb_write_file(
        self,
        caller: Caller,
        path: PagePath,
        content: Annotated[str, Field(description="The whole file. Frontmatter is optional.")],
        reason: Reason,
        expected_hash: Hash = None,
    ) -> str:
        """Create a page, or replace one whole with expected_hash. You may add to a compiled page; a change to its
        cited sentences waits for a person. Tags must be in SCHEMA.md."""
        if (header := _READ_HEADER.match(content)) and any(header.groups()):
            raise UsageError("This is only one part of the file, so nothing was written. Read the rest, and send all.")
        text = _READ_HEADER.sub("", content)
        done = self._as(caller, reason).write_file(path, text, expected_hash=expected_hash, review=self._review)
        return outcome(f"{done.status}: {done.path}\nhash: {done.hash}", done.review, done.warnings)

    def kb_update_index(
        self,
        caller: Caller,
        reason: Reason,
        path: str | None = None,
        summary: Annotated[str | None, Field(max_length=500)] = None,
        tags: list[str] | None = None,
        expected_hash: Hash = None,
    ) -> str:
        """Set the summary or tags of a page's index line, or with no path rebuild index.md."""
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
        source: Annotated[str, Field(min_length=1, description="A public URL, or a file or folder.")],
        reason: Reason,
    ) -> str:
        """Store a document and compile it into cited pages. What is from the web waits for a person's approval."""
        settings, wiki = self._settings, self._as(caller, reason)
        _refuse_private_file(source, settings.folders, wiki.path)
        review = self._review or (not settings.trust_web and wiki.reaches_web(source))
        report = wiki.ingest(source, review=review, within=settings.folders, allow_private=settings.allow_private)
        if all(result.raw is None for result in report.sources):
            raise SourceError(changes(report))
        return changes(report)

    def kb_ingest_text(
        self,
        caller: Caller,
        title: Annotated[str, Field(max_length=200)],
        text: str,
        reason: Reason,
        url: Annotated[str | None, Field(description="Required if the text is from the web.")] = None,
    ) -> str:
        """Like kb_ingest, for pasted text. Give it word for word, since pages will cite it."""
        refuse_secrets(f"{title}\n{text}")
        review = self._review or (bool(url) and not self._settings.trust_web)
        return changes(self._as(caller, reason).ingest_text(text, title=title, url=url, review=review))

    def kb_next_tasks(self, limit: Annotated[int, Field(ge=1, le=20)] = 3) -> str:
        """Be the compiler's model, so that pages are written in prose. Follow each task's messages, answer with
        kb_submit, and repeat until none is pending."""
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
        """Answer tasks from kb_next_tasks. With the last answer the pages are written."""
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
