"""The compiler's open requests as tasks for an agent or a batch service, and taking their answers back.

Answers only fill the reply cache. The wiki is compiled once, when the last is in, so that it comes out
as it would from a live endpoint, however the answers were cut up and ordered.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wikic.data import layout
from wikic.data.passages import BUILTIN
from wikic.llm.batch import Result, Task, call_id, make_task
from wikic.llm.calls import BadReply, Call, pack
from wikic.llm.options import Options
from wikic.llm.requests import Request
from wikic.pipeline import driver
from wikic.pipeline.plan import COMPILE, make_plan
from wikic.results import Report, Usage
from wikic.storage import disk, journal
from wikic.storage.catalog import open_catalog
from wikic.storage.replies import reply_cache
from wikic.workspace.overlay import Workspace

AGENT = "agent"
"""Who answers are credited to when no model is named."""
PATIENCE = 3
"""After this many failures a task is still offered, but the others no longer wait for it."""

_LEDGERS = f"{layout.CACHE}/tasks.json"


@dataclass(frozen=True)
class Tasks:
    """`pending` counts the tasks that are open now. Their answers may open more.

    `ready` says that none is, but that cached replies still await the compile that any submission runs.
    """

    model: str
    pending: int
    tasks: list[Task]
    ready: bool = False


@dataclass(frozen=True)
class Refusal:
    id: str
    reason: str


@dataclass
class Submission:
    """What became of some answers.

    `ignored` counts repeats and answers that the wiki no longer needs. `report` is that of the compile,
    which runs once no task is left to wait for.
    """

    accepted: int = 0
    ignored: int = 0
    refused: list[Refusal] = field(default_factory=list)
    pending: int = 0
    usage: Usage = field(default_factory=Usage)
    report: Report | None = None

    @property
    def ok(self) -> bool:
        return not self.refused and (self.report is None or self.report.ok)


@dataclass
class _Ledger:
    """What a model's tasks were handed out with. Without it, results still match as long as they are packed alike.

    `calls` has the request keys of each task, `failures` each request's bad results with their reasons,
    and `cut` the tasks that must be asked in halves.
    """

    model: str = AGENT
    judge: str | None = None
    window: int | None = None
    upgrade: bool = False
    calls: dict[str, list[str]] = field(default_factory=dict)
    failures: dict[str, dict[str, str]] = field(default_factory=dict)
    cut: list[str] = field(default_factory=list)


def _load(root: Path) -> list[_Ledger]:
    """A ledger for each model, the latest first."""
    try:
        return [_Ledger(**ledger) for ledger in json.loads(disk.read_file(root, _LEDGERS) or b"")]
    except (ValueError, TypeError):
        return []


def _has_builtin_work(workspace: Workspace) -> bool:
    extractions = (workspace.extraction(source.current) for source in workspace.sources())
    return any(extraction and extraction.origin.by == BUILTIN for extraction in extractions)


class _OpenTasks:
    """The open tasks of one model, with the wiki's lock held."""

    def __init__(self, root: Path, workspace: Workspace, ledger: _Ledger, options: Options) -> None:
        self.root, self.workspace, self.ledger = root, workspace, ledger
        self.options = replace(options, model=ledger.model, judge=ledger.judge)
        self.mode = driver.Mode(
            upgrade="stale" if ledger.upgrade else "built-in" if _has_builtin_work(workspace) else ""
        )
        self.cache = reply_cache(root, self.options)
        self.inputs = replace(driver.inputs_for(root, self.options, self.mode), replies=self.cache)
        self.requests: dict[str, Request[Any]] = {}
        self.calls: dict[str, Call] = {}
        self.plan()

    def _hopeless(self) -> set[str]:
        return {key for key, failures in self.ledger.failures.items() if len(failures) >= PATIENCE}

    def plan(self) -> None:
        while True:
            plan = make_plan(self.workspace, COMPILE, self.inputs, self._hopeless())
            requests = plan.outcome.requests
            calls = [part for call in pack(requests, self.ledger.window) for part in call.split(self._is_uncut)]
            too_large = [
                call.requests[0] for call in calls if not (call.fits(self.ledger.window) and self._is_uncut(call))
            ]
            too_large += [request for request in requests if request.kind.demanding and request.key in self._hopeless()]
            if not too_large:
                break
            for request in too_large:
                self.cache.mark_too_large(request)
        self.is_ready = not requests and bool(plan.workspace.effective())
        self.requests = {request.key: request for request in requests}
        self.calls = {call_id(call): call for call in sorted(calls, key=lambda call: len(self._failures(call)))}

    def _is_uncut(self, call: Call) -> bool:
        return call_id(call) not in self.ledger.cut

    def _failures(self, call: Call) -> list[str]:
        return max((list(self.ledger.failures.get(r.key, {}).values()) for r in call.requests), key=len)

    @property
    def is_waiting(self) -> bool:
        return not self._hopeless().issuperset(self.requests)

    def hand_out(self, limit: int | None) -> list[Task]:
        self.ledger.calls |= {name: [r.key for r in call.requests] for name, call in self.calls.items()}
        return [
            make_task(call, next(reversed(self._failures(call)), None), self.cache.model_for(call.kind))
            for call in list(self.calls.values())[:limit]
        ]

    def find(self, task: str) -> Call | None:
        """The call that a task was, if any of it is still open. Placeholders keep the numbering of the rest."""
        keys = self.ledger.calls.get(task, ())
        first = next((self.requests[key] for key in keys if key in self.requests), None)
        if first is None:
            return self.calls.get(task)
        return Call(tuple(self.requests.get(key) or Request(first.kind, {}, "") for key in keys))

    def take(self, call: Call, result: Result) -> str | None:
        """Keep what a result answers. Returns why the task, or part of it, is still open."""
        wanted = [r for r in call.requests if r.key in self.requests and self.cache.get(r) is None]
        if result.too_large:
            self.ledger.cut.append(result.id)
            return "the prompt or the reply did not fit, so it will be asked in parts" if wanted else None
        try:
            answers = {} if result.error else call.read(result.text)
            missing = [str(n) for n, r in enumerate(call.requests, 1) if r in wanted and r not in answers]
            problem = result.error or f"the reply has no usable item with id {', '.join(missing)}"
        except BadReply as error:
            answers, problem = {}, str(error)
        for request in wanted:
            if request in answers:
                self.cache.put(request, answers[request])
            elif not answers:
                self.ledger.failures.setdefault(request.key, {})[result.mark] = problem
        return problem if any(request not in answers for request in wanted) else None

    def is_open(self, call: Call) -> bool:
        return any(r.key in self.requests and self.cache.get(r) is None for r in call.requests)


@contextmanager
def _opened(root: Path, options: Options, choose: Callable[[list[_Ledger]], _Ledger]) -> Iterator[_OpenTasks]:
    disk.require_wiki(root)
    with journal.locked(root), open_catalog(root) as catalog:
        ledgers = _load(root)
        ledger = choose(ledgers)
        yield _OpenTasks(root, Workspace(catalog), ledger, options)
        kept = [ledger, *(other for other in ledgers if other.model != ledger.model)]
        journal.write_atomically(root / _LEDGERS, json.dumps([vars(each) for each in kept]).encode())


def _of_model(ledgers: list[_Ledger], options: Options) -> _Ledger:
    fresh = _Ledger(options.model or AGENT, options.judge, options.context_window)
    return next((ledger for ledger in ledgers if options.model in (None, ledger.model)), fresh)


def hand_out(root: Path, options: Options, limit: int | None = None, upgrade: bool = False) -> Tasks:
    def choose(ledgers: list[_Ledger]) -> _Ledger:
        ledger = _of_model(ledgers, options)
        return replace(ledger, judge=options.judge, window=options.context_window, upgrade=upgrade)

    with _opened(root, options, choose) as tasks:
        return Tasks(tasks.ledger.model, len(tasks.calls), tasks.hand_out(limit), tasks.is_ready)


def _take_round(tasks: _OpenTasks, results: list[Result], submission: Submission) -> list[Result]:
    """Take the results for the tasks that are open. Returns the rest, which a later round may need."""
    later, refused = [], {}
    for result in results:
        if (call := tasks.find(result.id)) is None:
            later.append(result)
        elif not tasks.is_open(call):
            submission.ignored += 1
        elif problem := tasks.take(call, result):
            refused[result.id] = (call, problem, result.too_large)
        else:
            submission.accepted += 1
            refused.pop(result.id, None)
    submission.refused += [
        Refusal(name, why) for name, (call, why, cut) in refused.items() if cut or tasks.is_open(call)
    ]
    return later


def take_back(root: Path, options: Options, results: Iterable[Result], review: bool = False) -> Submission:
    left = list(dict.fromkeys(given := list(results)))
    usage = Usage(len(left), sum(r.input_tokens for r in left), sum(r.output_tokens for r in left))
    submission = Submission(ignored=len(given) - len(left), usage=usage)

    def choose(ledgers: list[_Ledger]) -> _Ledger:
        """The model that these tasks were handed out for, whichever is named now."""
        named = _of_model(ledgers, options)
        return next((each for each in (named, *ledgers) if any(result.id in each.calls for result in left)), named)

    with _opened(root, options, choose) as tasks:
        while len(later := _take_round(tasks, left, submission)) < len(left):
            left = later
            tasks.plan()
        unknown = [result.id for result in left if result.id not in tasks.ledger.calls]
        submission.ignored += len(left) - len(unknown)
        reason = "no open task has this id. It is for another wiki, or its source has changed"
        submission.refused += [Refusal(name, reason) for name in dict.fromkeys(unknown)]
        submission.pending = len(tasks.calls)
        if not tasks.calls:
            tasks.ledger.cut.clear()  # The next batch may go to a larger model.
    if not tasks.is_waiting:
        mode = replace(tasks.mode, review=review, ask=False, cache=tasks.cache)
        submission.report = driver.run(root, COMPILE, tasks.options, mode)
    return submission
