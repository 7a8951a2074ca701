"""The library's one entry point. Each method imports what it needs when it is called, so that start-up is quick."""

import copy
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from wikic.errors import UsageError
from wikic.llm.options import (
    JOBS,
    Options,
    Progress,
    number_from_environment,
    temperature_or_environment,
    text_or_environment,
)
from wikic.results import Explanation, Rejected, Report, Review, Status, Undone
from wikic.storage import clock, disk

if TYPE_CHECKING:
    from wikic.export.formats import Export
    from wikic.lint.findings import LintReport
    from wikic.lint.reference import Explained
    from wikic.memory.browsing import FileText, Listing, Matches
    from wikic.memory.clients import HookSettings
    from wikic.memory.conventions import AgentsFile
    from wikic.memory.distilling import Distilled
    from wikic.memory.importing import Imported
    from wikic.memory.orientation import Orientation
    from wikic.memory.remembering import Forgotten, Remembered
    from wikic.memory.standing import Memory
    from wikic.memory.writing import Written
    from wikic.pipeline.doctor import Diagnosis
    from wikic.pipeline.refreshing import Refreshed
    from wikic.pipeline.task_files import TaskFiles
    from wikic.pipeline.tasks import Submission, Tasks
    from wikic.query.chat import Chat
    from wikic.search.library import Layers
    from wikic.search.results import Answer, Context, Excerpt, Hit

Name = str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """How sources are read.

    `password` opens PDFs, and `encoding` overrides what is detected. `force` takes a page that looks like a
    login wall or an error. With `allow_private=False`, private addresses are refused even when they are named.
    The limits are for each source: 200 MB, 50 million characters, 10 redirects and 120 seconds unless given.

    `max_pages` new entries are taken from a feed or sitemap, 50 unless given. Tesseract reads up to `max_scans` pages
    of a source, 500 unless given, in the `ocr_language` that fits or is named. With `vision`, the model transcribes
    scans and describes figures: the first `max_pictures` of each source, 50 unless given.
    """

    password: str | None
    encoding: str | None
    force: bool
    allow_private: bool
    max_megabytes: float
    max_chars: int
    max_redirects: int
    timeout: float
    max_pages: int
    max_scans: int
    ocr_language: str | None
    vision: bool
    max_pictures: int


_SCOPES = {"all": ("page", "raw", "memory", "answer"), "pages": ("page", "memory", "answer"), "raw": ("raw",)}


def _text(text: str) -> str:
    """Without the bytes that a terminal passed on but could not decode."""
    return text.encode(errors="replace").decode()


def _refuse_held_purge(purge: bool, review: bool) -> None:
    if purge and review:
        raise UsageError("A purge cannot be held for review, since the review would keep the text. Choose one.")


class Wiki:
    """A wiki on disk, with a method for each command.

    >>> wiki = Wiki("notes")
    >>> wiki.ingest("paper.pdf", "https://example.org/post")
    >>> print(wiki.query("What did the paper measure?").answer)

    Results have the field names of `--json`. A source that fails is reported in the result; anything
    else that goes wrong raises `WikicError`.
    """

    _owner = "user"

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        model: str | None = None,
        judge: str | None = None,
        base: Sequence[str | os.PathLike[str]] | None = None,
        jobs: int | None = None,
        context_window: int | None = None,
        max_calls: int | None = None,
        temperature: float | None = None,
        reasoning_effort: str | None = None,
        max_output_tokens: int | None = None,
        verify: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Nothing is created yet. A wiki of a newer format is refused.

        `path` defaults to `WIKI_PATH`, then the nearest folder upward with a SCHEMA.md, then `./wiki`.
        `model` defaults to `WIKIC_MODEL`; with none, or with "", the built-in compiler runs.
        `judge` is another model that verifies what the first writes, and defaults to `WIKIC_JUDGE`.
        `base` lists read-only wikis that are searched under this one, and defaults to `WIKI_BASE`.
        `jobs` calls are made at once, and `max_calls` at most in one operation. `context_window` is the
        model's, in tokens. `temperature`, `reasoning_effort` and `max_output_tokens` are sent only if they are set.
        Every sentence that a model writes is verified, so `verify` only insists that a model is named.
        """
        if (jobs is not None and jobs < 1) or (max_calls is not None and max_calls < 0):
            raise UsageError("`jobs` must be 1 or more, and `max_calls` 0 or more.")
        self.path = disk.find_wiki(path)
        layers = os.environ.get("WIKI_BASE", "").split(os.pathsep) if base is None else base
        self.base = tuple(disk.user_path(layer).resolve() for layer in layers if layer)
        for root in (self.path, *self.base):
            disk.refuse_newer_format(root)
        self._options = Options(
            model=text_or_environment(model, "WIKIC_MODEL"),
            judge=text_or_environment(judge, "WIKIC_JUDGE"),
            jobs=jobs or number_from_environment("WIKIC_JOBS") or JOBS,
            context_window=context_window or number_from_environment("WIKIC_CONTEXT_WINDOW"),
            max_calls=max_calls,
            temperature=temperature_or_environment(temperature),
            reasoning_effort=text_or_environment(reasoning_effort, "WIKIC_REASONING_EFFORT"),
            max_output_tokens=max_output_tokens or number_from_environment("WIKIC_MAX_OUTPUT_TOKENS"),
            progress=progress,
        )
        self._needs_model = verify

    @property
    def model(self) -> str | None:
        return self._options.model

    @property
    def judge(self) -> str | None:
        """The verifier's name, or None if the model verifies what it wrote."""
        return self._options.judge

    def _compiling(self) -> Options:
        """The options of an operation that reads sources."""
        if self._needs_model and not self.model:
            raise UsageError("--verify needs a model. Name one with --model or WIKIC_MODEL.")
        return self._options

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    # Creating and compiling

    def init(self, *, domain: str = "", language: str = "", template: str = "general", git: bool = True) -> Report:
        """Create the wiki, or add only what an existing one lacks.

        With `git`, a new wiki that is in no repository becomes one, and each operation is a commit.
        """
        from wikic.pipeline.setup import initialise

        return initialise(self.path, template, domain, language, git)

    def compile(self, *, dry_run: bool = False, review: bool = False, upgrade: bool = False) -> Report:
        """Build whatever is pending or stale. `upgrade` also redoes what an older schema, prompt or model made."""
        from wikic.storage.catalog import is_settled

        disk.require_wiki(self.path)
        options = self._compiling()
        if not (upgrade or dry_run) and is_settled(self.path):
            return Report()
        from wikic.pipeline.driver import Mode, run
        from wikic.pipeline.plan import COMPILE

        mode = Mode(dry_run, review, "stale" if upgrade else "")
        return run(self.path, COMPILE, options, mode)

    def status(self) -> Status:
        """The wiki's size, and what is pending or stale and why. It never calls a model."""
        from wikic.pipeline import driver, inspect

        with driver.viewing(self.path) as workspace:
            return inspect.status(workspace, driver.inputs_for(self.path, Options(), driver.Mode()), self.model)

    def why(self, page: str) -> Explanation:
        """Each sentence of a page with the quoted lines that it rests on."""
        from wikic.pipeline import driver, inspect
        from wikic.workspace.finder import find_page

        with driver.viewing(self.path) as workspace:
            return inspect.explain(workspace, find_page(workspace, page, or_overview=True))

    def rejections(self) -> list[Rejected]:
        """What models wrote that the checks refused, and why."""
        from wikic.pipeline import driver, inspect

        with driver.viewing(self.path) as workspace:
            return inspect.rejections(workspace)

    def doctor(self) -> "Diagnosis":
        """Try the model with one small call, look for OCR, git and the extras, and say what to mend."""
        from wikic.pipeline.doctor import diagnose

        return diagnose(self._options)

    # Sources

    def ingest(
        self,
        *sources: Name,
        compile: bool = True,
        dry_run: bool = False,
        review: bool = False,
        within: Name | Sequence[Name] | None = None,
        **reading: Unpack[ReadOptions],
    ) -> Report:
        """Store URLs, files, folders, lists of URLs or `-` for stdin in `raw/`, and compile them.

        It creates the wiki if need be. A source that cannot be read is reported as failed, and the rest go on.
        With `within`, files are read only from those folders, links followed, and stdin not at all.
        """
        from wikic.pipeline.driver import Mode
        from wikic.pipeline.ingestion import ingest
        from wikic.sources import Policy

        named = [within] if isinstance(within, str | os.PathLike) else within
        folders = None if named is None else tuple(disk.user_path(folder).resolve() for folder in named)
        names = [os.fspath(source) for source in sources]
        return ingest(
            self.path, names, self._compiling(), Mode(dry_run, review), compile, Policy(within=folders, **reading)
        )

    def ingest_text(self, text: str, *, title: str, url: str | None = None, review: bool = False) -> Report:
        """Store some text as a source, and compile it. `url` says where it was copied from, and is not fetched."""
        from wikic.markdown.inline import one_line
        from wikic.pipeline.driver import Mode
        from wikic.pipeline.ingestion import ingest_text

        if not title.strip():
            raise UsageError("The title is empty. Say what the text is.")
        return ingest_text(self.path, one_line(_text(title)), text, url, self._compiling(), Mode(review=review))

    def refresh(
        self,
        *sources: str,
        compile: bool = True,
        dry_run: bool = False,
        review: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> "Refreshed":
        """Fetch again all sources that came from URLs, or those named, and compile the ones that changed."""
        from wikic.pipeline.driver import Mode
        from wikic.pipeline.refreshing import refresh
        from wikic.sources import Policy

        return refresh(self.path, list(sources), self._compiling(), Mode(dry_run, review), compile, Policy(**reading))

    def watch(self, *, interval: float = 1.0, stop: Event | None = None) -> Iterator[Report]:
        """Compile what is dropped into `raw/`, and yield a report each time, until `stop` is set."""
        from wikic.pipeline.watching import watch

        return watch(self.path, self._compiling(), interval, stop or Event())

    # Curation

    def rm(
        self, *sources: str | os.PathLike[str], dry_run: bool = False, review: bool = False, purge: bool = False
    ) -> Report:
        """Take out exactly the facts of some sources: URLs, files, folders or raw files. Their raw files stay.

        `purge` also erases every version's text and title from the wiki's folder, and cannot be undone.
        The result's warnings say what is left, in git and elsewhere.
        """
        from wikic.pipeline.curation import operations

        _refuse_held_purge(purge, review)
        names = [os.fspath(source) for source in sources]
        if purge:
            return operations.purge_sources(self.path, names, self._options, dry_run)
        return operations.remove(self.path, names, dry_run, review)

    def mv(self, page: str, destination: str, *, review: bool = False) -> Report:
        """Give a page a new title or path. The links that lead to it follow."""
        from wikic.pipeline.curation import operations

        return operations.move(self.path, page, destination, replace(self._options, review=review))

    def merge(self, page: str, into: str, *, review: bool = False) -> Report:
        """Join two pages that are about one thing. Later sources on either go to `into`."""
        from wikic.pipeline.curation import operations

        return operations.merge(self.path, page, into, replace(self._options, review=review))

    def archive(self, page: str) -> Report:
        """Retire a page to `_archive/`. `mv` brings it back."""
        from wikic.pipeline.curation import operations

        return operations.archive(self.path, page)

    def compare(self, *pages: str) -> Report:
        """Make a comparison page with a cited table, and keep it up to date."""
        from wikic.pipeline.curation import operations

        return operations.compare(self.path, list(pages), self._options)

    def review(self, id: str | None = None) -> list[Review]:
        """The operations that wait for approval, each with its diff."""
        from wikic.pipeline import driver, reviews

        with driver.viewing(self.path) as workspace:
            return [reviews.describe(workspace, waiting) for waiting in reviews.waiting(workspace, id)]

    def approve(self, id: str) -> Report:
        """Apply a held operation, around any edits made since. No model is called."""
        from wikic.pipeline.curation import operations

        return operations.approve(self.path, id)

    def reject(self, id: str) -> Report:
        """Discard a held operation."""
        from wikic.pipeline.curation import operations

        return operations.reject(self.path, id)

    def undo(self) -> Undone:
        """Reverse the last operation. Raises ConflictError if that would destroy a later edit."""
        from wikic.pipeline.undoing import undo

        return undo(self.path)

    # Searching and asking

    def _layers(self, embeddings: str | None = "") -> "Layers":
        from wikic.search.library import Layers

        model = os.environ.get("WIKIC_EMBEDDINGS", "") if embeddings is None else embeddings
        return Layers(self.path, self.base, model.strip() or None, self._options.progress)

    def search(
        self,
        text: str,
        k: int = 10,
        scope: str = "all",
        *,
        type: str | None = None,
        tag: str | Sequence[str] | None = None,
        status: str | None = None,
        archived: bool = False,
        explain: bool = False,
        embeddings: str | None = None,
    ) -> "list[Hit]":
        """The `k` best files, each with its best section. `scope` is "all", "pages" or "raw".

        `type`, `tag` and `status` filter by frontmatter; several tags must all be there. `archived` adds
        `_archive/`, removed sources, old versions and stale saved answers. `explain` fills each hit's `why`.
        `embeddings` names a model for semantic search, and defaults to `WIKIC_EMBEDDINGS`.
        """
        from wikic.search.hits import search
        from wikic.search.index import Filter
        from wikic.search.library import consult

        if scope not in _SCOPES or k < 1:
            raise UsageError('`scope` must be "all", "pages" or "raw", and `k` 1 or more.')
        tags = (tag,) if isinstance(tag, str) else tuple(tag or ())
        only = Filter(
            clock.today(), _SCOPES[scope], type, tuple(filter(None, tags)), status and status.casefold(), archived
        )
        return consult(self._layers(embeddings), lambda library: search(library, _text(text), k, only, explain))

    def context(
        self, text: str, *, max_items: int = 3, max_chars: int = 1200, embeddings: str | None = None
    ) -> "Context":
        """The sentences that bear on some text, labelled for a prompt. Empty when nothing is relevant."""
        from wikic.query.context import context
        from wikic.search.library import consult

        if max_items < 1 or max_chars < 1:
            raise UsageError("`max_items` and `max_chars` must be 1 or more.")
        return consult(self._layers(embeddings), lambda library: context(library, _text(text), max_items, max_chars))

    def read(self, page: str, *, offset: int = 0, limit: int | None = 8000) -> "Excerpt":
        """A page or raw file by path, file name, title or alias, or with `#Section` one section of it.

        It gives at most `limit` characters from `offset` on, and `next_offset` says where the rest begins.
        """
        from wikic.search.excerpts import read
        from wikic.search.library import consult

        if offset < 0 or (limit is not None and limit < 1):
            raise UsageError("`offset` must be 0 or more, and `limit` 1 or more.")
        return consult(self._layers(), lambda library: read(library, _text(page), offset, limit))

    def query(
        self,
        question: str,
        *,
        save: bool = False,
        budget: int | None = None,
        history: Sequence[tuple[str, str]] = (),
        embeddings: str | None = None,
        review: bool = False,
        log: bool = True,
    ) -> "Answer":
        """A cited answer, or one with `answered` false. `save` files it in `queries/`.

        `budget` is the most tokens of evidence that a model reads, 12,000 unless given.
        `history` has the earlier questions and answers, oldest first, that a follow-up may refer to.
        `review` holds the saved answer for approval. Without `log`, asking leaves no line in log.md.
        `编译：主题：内容` is no question: it is remembered, and the answer says where.
        """
        from wikic.language import labels
        from wikic.language.words import language_of
        from wikic.memory.phrasing import is_command
        from wikic.query.answering import query
        from wikic.search.results import Answer

        if is_command(question):
            done = self.remember(question)
            command = question.strip()[:2]  # The fact itself may be in any language.
            said = labels.message('Remembered "{title}": {path}', language_of(command))
            return Answer(
                True, said.format(title=done.title, path=done.path), [], saved=done.path, warnings=done.warnings
            )
        if not question.strip():
            raise UsageError("The question is empty. Say what you want to know.")
        if budget is not None and budget < 100:
            raise UsageError("`budget` must be 100 tokens or more.")
        earlier = [(_text(asked), _text(answer)) for asked, answer in history]
        options = replace(self._options, review=review, log_queries=log)
        return query(self._layers(embeddings), _text(question), earlier, options, budget, save)

    def chat(self, *, budget: int | None = None, embeddings: str | None = None) -> "Chat":
        """A conversation, whose `ask` is `query` with the history kept."""
        from wikic.query.chat import Chat

        return Chat(partial(self.query, budget=budget, embeddings=embeddings))

    # Lint

    def lint(
        self,
        *,
        fix: bool = False,
        diff: bool = False,
        strict: bool = False,
        deep: bool = False,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        baseline: str | os.PathLike[str] | bool = True,
        update_baseline: bool = False,
        cache: bool = True,
        review: bool = False,
    ) -> "LintReport":
        """Check any folder of Markdown pages. No file of it is written without `fix` or `update_baseline`.

        `fix` makes the safe edits first, and `diff` only shows them. `strict` fails on warnings too. `deep` asks
        the model for contradictions and gaps. `select` and `ignore` name rules. `baseline` is a file of findings
        to hide: by default the wiki's own, if it has one, and with False none. `review` holds the fixes for approval.
        """
        from wikic.lint.run import Job, lint

        known = baseline if isinstance(baseline, bool) else disk.user_path(baseline)
        job = Job(fix, diff, strict, deep, select, ignore, known, update_baseline, cache)
        return lint(self.path, job, replace(self._options, review=review))

    @staticmethod
    def lint_rules(name: str = "") -> "list[Explained]":
        """What each lint rule checks and why, or only the rule with this name."""
        from wikic.lint.reference import explain

        return explain(name)

    # Memory

    def acting_as(self, owner: str | None = None, reason: str | None = None) -> Self:
        """The same wiki, whose changes record who made them and why, in the log and in the commit."""
        from wikic.markdown.inline import one_line, shorten
        from wikic.memory.remembering import refuse_secrets

        refuse_secrets(f"{owner}\n{reason}")
        signed, why = copy.copy(self), shorten(one_line(reason or ""), 300)
        signed._owner = shorten(one_line(owner or ""), 60) or self._owner
        if owner or why:
            signed._options = replace(self._options, signature=f"By {signed._owner}" + (f": {why}" if why else ""))
        return signed

    def reporting_to(self, progress: Progress) -> Self:
        """The same wiki with another `progress` callback. What that raises ends the operation, as Ctrl-C would."""
        followed = copy.copy(self)
        followed._options = replace(self._options, progress=progress)
        return followed

    def remember(
        self,
        text: str,
        *,
        topic: str | None = None,
        category: str | None = None,
        tags: Sequence[str] = (),
        expires: str | None = None,
        replaces: bool | str = False,
        keep: bool = False,
        keywords: Sequence[str] = (),
        review: bool = False,
    ) -> "Remembered":
        """Keep `Topic: fact` or `编译：主题：内容` in `memory/`, with no model. It creates the wiki if need be.

        An older fact that this plainly changes is retired, and one that it may change is returned as `unsettled`.
        `replaces` names such facts by their words, or is True for all of the topic's. With `keep` they all hold.
        `keywords` are other words that the fact answers to. `expires` is a date, a span such as "30d", or
        "never", and holds for the whole topic.
        """
        from wikic.memory import phrasing, remembering
        from wikic.pipeline.setup import ensure_wiki

        topic, fact = phrasing.split_topic(text, topic)
        tags, keywords = ([given] if isinstance(given, str) else given for given in (tags, keywords))
        note = remembering.Note(topic, fact, self._owner, category, tags, expires, replaces, "", keywords, keep)
        remembering.check(note)
        phrasing.expiry(expires or "never", clock.today())  # A wrong date should leave no new wiki behind.
        ensure_wiki(self.path)
        return remembering.remember(self.path, note, self._options, review)

    def forget(
        self,
        entry: str | None = None,
        *,
        fact: str | None = None,
        all: bool = False,
        expired: bool = False,
        review: bool = False,
        purge: bool = False,
        dry_run: bool = False,
    ) -> "Forgotten":
        """Archive an entry, named by topic, path or id; or `all` of them; or the `expired` ones.

        With `fact`, only the facts that have those words go, and with no entry they are looked for in every topic.
        So is an `entry` that names none. Forgetting what is not there does nothing. `purge` erases it for good, as
        in `rm`, also if it was forgotten before. With that, `dry_run` only says what would go.
        """
        from wikic.memory import purging, remembering

        if [bool(f"{entry or ''}{fact or ''}".strip()), all, expired].count(True) != 1:
            raise UsageError("Say what to forget: one entry or fact, or all of them, or those that have expired.")
        _refuse_held_purge(purge, review)
        if purge:
            done = purging.forget(self.path, entry, fact, expired, self._options, dry_run)
        elif dry_run:
            raise UsageError("Only a purge has a dry run. To see a change before it is made, use `review`.")
        else:
            done = remembering.forget(self.path, entry, fact, expired, self._options, review)
        if self.base and (all or not (done.forgotten or done.facts or expired)):
            done.warnings.append("Base wikis are read-only, so what they hold is still found.")
        return done

    def _memory(self) -> "Memory":
        from wikic.memory.standing import read_memory

        return read_memory(self.path, self._layers().roots, clock.today())

    def briefing(self) -> str:
        """What the start hook tells an agent: rules and preferences in full, then all else that fits or its topics."""
        from wikic.data import layout
        from wikic.memory.briefing import briefing

        return briefing(self._memory(), len(list(disk.walk(self.path, None, layout.REVIEWS))))

    def install_hooks(self, client: str, *, project: bool = False, model: str | None = None) -> "HookSettings":
        """Add hooks for this wiki to the settings of "claude" or "codex". `model` distils at a conversation's end."""
        from wikic.memory import clients
        from wikic.pipeline.setup import ensure_wiki

        file = clients.settings_file(client, project)
        ensure_wiki(self.path)
        options = ["--wiki", str(self.path)]
        for layer in self._layers().roots[1:]:
            options += ["--base", str(layer)]
        return clients.install(file, [*options, "--model", model] if model else options)

    def uninstall_hooks(self, client: str, *, project: bool = False) -> "HookSettings":
        """Take wikic's hooks out of a client's settings, whichever wiki they are for."""
        from wikic.memory import clients

        return clients.uninstall(clients.settings_file(client, project))

    def orient(self, *, max_chars: int = 2000) -> "Orientation":
        """Standing facts, the schema's essentials, a map of the pages and the latest changes, within `max_chars`."""
        from wikic.memory import orientation
        from wikic.pipeline.driver import viewing

        if max_chars < orientation.FEWEST_CHARACTERS:
            raise UsageError(f"A map needs at least {orientation.FEWEST_CHARACTERS} characters. Allow more.")
        with viewing(self.path) as workspace:
            layers = [layer.name for layer in self.base]
            return orientation.orient(workspace, self._memory(), layers, clock.today(), max_chars)

    def export_agents(
        self, file: str | os.PathLike[str] | None = None, *, max_chars: int = 4000, check: bool = False
    ) -> "AgentsFile":
        """Write memory, with that of the layers, into a block of AGENTS.md or CLAUDE.md. `check` only compares."""
        from wikic.memory import conventions

        return conventions.export(self._memory(), os.fspath(file) if file else None, max_chars, check)

    def distill(
        self, transcript: str | os.PathLike[str], *, only_new: bool = False, answers: Mapping[str, object] | None = None
    ) -> "Distilled":
        """Draft what a conversation has worth remembering, for `review`. It is a chat log, plain text, or `-`.

        `only_new` passes over the turns that were read with it before. With `answers`, by task id and at first
        empty, the caller is the model: call again with answers to the result's `tasks` until it has none.
        """
        from wikic.memory import distilling, transcripts
        from wikic.pipeline.setup import ensure_wiki

        file, piped = disk.user_path(transcript), transcript == "-"
        try:
            data = sys.stdin.buffer.read() if piped else file.read_bytes()
        except OSError as error:
            raise UsageError(f"Cannot read {file}: {error.strerror}. Name a text or JSONL transcript.") from None
        job = distilling.Job("stdin" if piped else _text(file.name), self._owner, only_new, answers)
        said = transcripts.read_transcript(data, job.name)
        ensure_wiki(self.path)
        return distilling.distill(self.path, said, job, self._options)

    def import_notes(self, folder: str | os.PathLike[str], *, review: bool = False) -> "Imported":
        """Copy notes, an Obsidian vault or an INDEX.md with data/ into `memory/`. The originals are only read."""
        from wikic.memory import importing
        from wikic.pipeline.setup import ensure_wiki

        notes = importing.read_folder(disk.user_path(folder).resolve(), self.path)
        ensure_wiki(self.path)
        return importing.bring_in(self.path, notes, self._owner, self._options, review)

    # Guarded file access. Paths are relative to the wiki, or `kb://`.

    def _await_writers(self) -> None:
        from wikic.storage import journal

        disk.require_wiki(self.path)
        journal.wait_for_commit(self.path)

    def read_file(self, path: str, *, offset: int = 0, limit: int | None = None) -> "FileText":
        """Up to `limit` characters of a file as it is stored, with the hash that overwriting it takes."""
        from wikic.memory import browsing

        if self.path.is_file() and path == self.path.name:  # A layer such as AGENTS.md, which holds only itself.
            return browsing.read_file(self.path.parent, self.path.name, offset, limit)
        self._await_writers()
        return browsing.read_file(self.path, path, offset, limit)

    def list_dir(self, path: str = "", *, offset: int = 0, limit: int | None = None) -> "Listing":
        """The files and folders in one folder of the wiki."""
        from wikic.memory import browsing

        self._await_writers()
        return browsing.list_dir(self.path, path, offset, limit)

    def grep(
        self,
        pattern: str,
        path: str = "",
        *,
        literal: bool = False,
        ignore_case: bool = True,
        offset: int = 0,
        limit: int = 50,
    ) -> "Matches":
        """The lines that match a regular expression. One that takes over 5 s is stopped, and raises UsageError."""
        from wikic.memory import browsing

        self._await_writers()
        return browsing.grep(self.path, pattern, path, literal, ignore_case, offset, limit)

    def web_origins(self, path: str) -> list[str]:
        """The URLs that a source was fetched from, or that a page's sources were."""
        from wikic.memory import access

        return access.web_origins(self.path, path)

    def reaches_web(self, source: str) -> bool:
        """Whether `ingest` would fetch anything for this source: it is a URL, or a file that lists some."""
        from wikic.memory import access

        return access.reaches_web(source)

    def write_file(self, path: str, text: str, *, expected_hash: str | None = None, review: bool = False) -> "Written":
        """Create a page, or overwrite one. Raises ConflictError unless `expected_hash` is that of its last read.

        What it adds is labelled as an agent's. A change to what the compiler wrote is always held for review.
        """
        from wikic.memory import access, writing
        from wikic.pipeline.setup import ensure_wiki

        access.writable(self.path, path)
        writing.validate(text)
        ensure_wiki(self.path)
        return writing.write_file(self.path, path, text, expected_hash, self._owner, self._options, review)

    def describe(
        self,
        path: str,
        *,
        summary: str | None = None,
        tags: Sequence[str] | None = None,
        expected_hash: str | None = None,
        review: bool = False,
    ) -> "Written":
        """Set what index.md says of a page. Replacing a summary or tags takes the hash, as overwriting does."""
        from wikic.memory import writing

        return writing.describe(self.path, path, (summary, tags), expected_hash, self._owner, self._options, review)

    def propose_tags(self, tags: Mapping[str, str]) -> "Report":
        """Hold for review the addition of some tags, each with its description, to the taxonomy in SCHEMA.md."""
        from wikic.memory.tagging import propose_tags

        return propose_tags(self.path, tags, self._options)

    def update_index(self, *, review: bool = False) -> "Report":
        """Bring index.md and the links up to date with the pages. No source is read, and no model called."""
        from wikic.memory.remembering import perform
        from wikic.pipeline.plan import Start

        return perform(self.path, "index", lambda *_: (Start(), None), self._options, review)[1]

    # An agent or a batch service as the model

    def next_tasks(self, limit: int | None = None, *, upgrade: bool = False) -> "Tasks":
        """The compiler's open requests: all work that no model has done, and with `upgrade` all that is stale.

        Answers are credited to the wiki's `model`, or else to the one last named here, or else to "agent".
        """
        from wikic.pipeline import tasks

        if limit is not None and limit < 1:
            raise UsageError("`limit` must be 1 or more.")
        return tasks.hand_out(self.path, self._options, limit, upgrade)

    def submit(self, answers: Mapping[str, object], *, review: bool = False) -> "Submission":
        """Take answers by task id, as JSON data or text. The last one that is needed compiles the wiki."""
        from wikic.llm.batch import answered
        from wikic.pipeline import tasks

        return tasks.take_back(self.path, self._options, [answered(*item) for item in answers.items()], review)

    def export_tasks(
        self,
        file: str | os.PathLike[str] = "tasks.jsonl",
        *,
        limit: int | None = None,
        upgrade: bool = False,
        max_requests: int | None = None,
        max_bytes: int | None = None,
    ) -> "TaskFiles":
        """Write `next_tasks` in OpenAI's Batch format. Past its limits, `tasks-2.jsonl` and so on follow."""
        from wikic.llm import batch
        from wikic.pipeline import task_files

        tasks = self.next_tasks(limit, upgrade=upgrade)
        if tasks.ready:
            self.submit({})
        return task_files.write(
            tasks, self._options, os.fspath(file), max_requests or batch.MAX_REQUESTS, max_bytes or batch.MAX_BYTES
        )

    def import_tasks(self, *files: str | os.PathLike[str]) -> "Submission":
        """Take a batch's output and error files. They may be partial, in any order, and given twice."""
        from wikic.pipeline import task_files, tasks

        results, unreadable = task_files.read([os.fspath(file) for file in files])
        submission = tasks.take_back(self.path, self._options, results)
        submission.refused += unreadable
        return submission

    # Exports

    def export(
        self,
        format: str,
        destination: str | os.PathLike[str] | None = None,
        *,
        include_raw: bool = False,
        include_memory: bool = False,
        base_url: str = "",
    ) -> "Export":
        """Write the wiki as "html", "llms-txt" or "okf" into a folder, or as "json" or "graphml" into a file.

        With no destination, the last two come back in the result's `text`. `memory/` and the parts of sources
        that no page quotes are left out unless included. `base_url` is where llms.txt will be published.
        """
        from wikic.export.formats import Request, export

        place = None if destination is None else disk.user_path(destination).resolve()
        request = Request(format, place, include_raw, include_memory, base_url)
        return export(self.path, request, Wiki(self.path, base=self.base).lint)
