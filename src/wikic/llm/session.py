"""The one loop that asks a model: run a function, answer the requests that it lacks, and run it again."""

import queue
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from wikic.errors import ModelError
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import Call, pack
from wikic.llm.endpoint import Unreachable
from wikic.llm.options import Options
from wikic.llm.requests import Reply, Request
from wikic.llm.retries import Caller, Meter

T = TypeVar("T")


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

    def _caller(self, model: str) -> Caller:
        if self._offline:
            raise Unreachable("No reply has come yet.")
        if model not in self._callers:
            self._callers[model] = Caller(model, self._options, self.cache, self._meter, self.failures)
        return self._callers[model]

    def _answer(self, requests: list[Request[Any]]) -> None:
        calls: list[tuple[Caller, Call]] = []
        for model in dict.fromkeys(self.cache.model_for(request.kind) for request in requests):
            own = [request for request in requests if self.cache.model_for(request.kind) == model]
            try:
                caller = self._caller(model)
            except Unreachable as error:
                self.failures |= {request.key: str(error) for request in own}
            else:
                calls += [(caller, call) for call in pack(own, caller.window)]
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
        try:
            for done in range(len(calls) + 1):
                if self._options.progress:
                    self._options.progress(f"Asking {models} to {kinds}", done, len(calls))
                if done < len(calls) and (raised := finished.get()):
                    raise raised
        except BaseException:
            for caller in self._callers.values():
                caller.stop("Interrupted.")
            raise
