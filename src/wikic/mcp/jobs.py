"""Running each tool in a thread of its own, so that a call reports progress, can be cancelled and returns in time."""

import itertools
import threading
import time
from collections.abc import Callable
from concurrent import futures
from contextvars import ContextVar
from typing import Annotated, Any

import anyio
from mcp.server.mcpserver import Context
from pydantic import Field

from wikic.errors import UsageError

Caller = Context[Any, Any]

PATIENCE = 45.0
"""The seconds after which a call returns while its work goes on. Clients give up after 60."""

_TICK = 0.5
_current: ContextVar["Job"] = ContextVar("job")


class Cancelled(BaseException):
    """Ends a job as Ctrl-C ends a command: nothing is half written, and the replies that arrived are kept."""


class Job:
    def __init__(self, name: str, work: Callable[[], str]) -> None:
        self.name, self.state, self.cancelled = name, "Starting", False
        self.result: futures.Future[str] = futures.Future()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[], str]) -> None:
        _current.set(self)
        try:
            self.result.set_result(work())
        except Cancelled:
            self.result.set_result("Cancelled. What was not yet saved is left as it was.")
        except BaseException as error:
            self.result.set_exception(error)

    async def is_done_within(self, seconds: float) -> bool:
        await anyio.to_thread.run_sync(futures.wait, [self.result], seconds, abandon_on_cancel=True)
        return self.result.done()


def report(doing: str, done: int, total: int) -> None:
    """The wiki's progress callback. It is also where a job that was cancelled stops."""
    if job := _current.get(None):
        job.state = f"{doing}: {done:,} of {total:,}" if total else doing
        if job.cancelled:
            raise Cancelled


class Jobs:
    """The calls that outlasted their reply, by number."""

    def __init__(self) -> None:
        self._running: dict[int, Job] = {}
        self._numbers = itertools.count(1)

    async def follow(self, job: Job, caller: Caller, number: int | None = None) -> str:
        """The job's result, or how to wait for it. A client that cancels the call cancels the job."""
        deadline, ticks = time.monotonic() + PATIENCE, itertools.count(1)
        try:
            while not await job.is_done_within(_TICK):
                await caller.report_progress(next(ticks), None, job.state)
                if time.monotonic() > deadline:
                    number = number or next(self._numbers)
                    self._running[number] = job
                    return f"{job.name} is still running ({job.state}). Call kb_wait with job={number} for its result."
        except anyio.get_cancelled_exc_class():
            job.cancelled = True
            raise
        return job.result.result()

    async def kb_wait(
        self,
        caller: Caller,
        job: int,
        cancel: Annotated[bool, Field(description="Stop it instead.")] = False,
    ) -> str:
        """Get the result of a call that said it is still running."""
        if job not in self._running:
            raise UsageError(f"There is no job {job}. If the server was restarted, make the first call again.")
        self._running[job].cancelled |= cancel
        return await self.follow(self._running[job], caller, job)
