"""The one loop that asks a model: run a function, answer the requests that it lacks, and run it again."""

import queue
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from wikic.errors import ModelError
from wikic.llm.answerer import Answerer, Unreachable
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import Call
from wikic.llm.meter import Meter
from wikic.llm.options import PROGRAM, Options
from wikic.llm.requests import Reply, Request
from wikic.llm.retries import Caller

T = TypeVar("T")

_REFRESH = 0.25


def open_answerer(model: str, options: Options) -> Answerer:
    """Raises Unreachable if nothing is set up to answer as this model."""
    if model.startswith(PROGRAM):
        from wikic.llm.programs import open_program

        return open_program(model, options)
    from wikic.llm.endpoint import Endpoint

    return Endpoint(model, options)


class Round:
    """The replies as one run of a function sees them. `open` collects the requests to answer before the next run."""

    def __init__(self, session: "Session") -> None:
        self.open: dict[str, Request[Any]] = {}
        self._session = session

    def get(self, request: Request[T]) -> Reply[T] | None:
        """The reply if it has arrived. If not, the request is noted, unless it has already failed."""
        reply = self._session.cache.get(request)
        if reply is None:
            self.note([request])
        return reply

    def note(self, requests: Iterable[Request[Any]]) -> None:
        self.open |= {request.key: request for request in requests if request.key not in self._session.failures}


class Session:
    """All that one operation asks of its model and its judge, under one cache and one set of limits.

    `failures` says, by request key, why a request has no reply. An `offline` session makes no call.
    """

    def __init__(self, cache: ReplyCache, options: Options, offline: bool = False) -> None:
        self.cache = cache
        self.failures: dict[str, str] = {}
        self._meter = Meter(options.max_calls)
        self.usage = self._meter.usage
        self._options, self._offline = options, offline
        self._callers: dict[str, Caller] = {}

    def run(self, function: Callable[[Round], T]) -> T:
        """What `function` returns once each request that it makes has a reply or has failed.

        It is called again after every round of answers, so it must leave no trace of an earlier call.
        """
        while True:
            replies = Round(self)
            result = function(replies)
            if not replies.open:
                return result
            self._answer(list(replies.open.values()))

    def ask(self, request: Request[T]) -> Reply[T]:
        """The reply to a single request. Raises ModelError if there is none."""
        reply = self.run(lambda replies: replies.get(request))
        if reply is None:
            raise ModelError(self.failures[request.key])
        return reply

    def caller(self, model: str) -> Caller:
        if self._offline:
            raise Unreachable("No reply has come yet.")
        if model not in self._callers:
            answerer = open_answerer(model, self._options)
            self._callers[model] = Caller(model, answerer, self.cache, self._meter, self.failures)
        return self._callers[model]

    def _answer(self, requests: list[Request[Any]]) -> None:
        calls: list[tuple[Caller, Call]] = []
        for model in dict.fromkeys(self.cache.model_for(request.kind) for request in requests):
            own = [request for request in requests if self.cache.model_for(request.kind) == model]
            try:
                caller = self.caller(model)
            except Unreachable as error:
                self.failures |= {request.key: str(error) for request in own}
            else:
                calls += [(caller, call) for call in caller.plan(own)]
        if calls:
            self._make(calls)

    def _make(self, calls: list[tuple[Caller, Call]]) -> None:
        """Make the calls, several at a time."""
        waiting: queue.SimpleQueue[tuple[Caller, Call] | None] = queue.SimpleQueue()
        finished: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
        workers = min(self._options.jobs, len(calls))
        for item in [*calls, *[None] * workers]:
            waiting.put(item)

        def work() -> None:
            for caller, call in iter(waiting.get, None):
                try:
                    caller.settle(call)
                    finished.put(None)
                except BaseException as error:
                    finished.put(error)

        # Daemon threads, since Ctrl-C must not wait for a slow server as an executor would.
        for _ in range(workers):
            threading.Thread(target=work, daemon=True).start()
        models = " and ".join(dict.fromkeys(caller.model for caller, _ in calls))
        kinds = ", ".join(dict.fromkeys(call.kind.name for _, call in calls))
        done = 0
        try:
            while done < len(calls):
                self._show(f"Asking {models} to {kinds}", done, len(calls))
                with suppress(queue.Empty):
                    if raised := finished.get(timeout=_REFRESH):
                        raise raised
                    done += 1
            self._show(f"Asking {models} to {kinds}", done, len(calls))
        except BaseException:
            for caller in self._callers.values():
                caller.throttle.stop("Interrupted.")
            raise

    def _show(self, doing: str, done: int, total: int) -> None:
        if self._options.progress:
            waits = [notice for caller in self._callers.values() if (notice := caller.throttle.notice)]
            spent = f"{self.usage.calls:,} calls, {self.usage.input_tokens + self.usage.output_tokens:,} tokens"
            self._options.progress(waits[0] if waits else f"{doing} ({spent})", done, total)
