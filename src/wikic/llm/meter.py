"""Counting an operation's calls and tokens."""

import threading

from wikic.errors import ModelError
from wikic.llm.answerer import Completion
from wikic.results import Usage


class OutOfCalls(ModelError):
    """`max_calls` is reached. Calls that have begun still finish."""


class Meter:
    """A call counts once, however often a busy server makes it wait."""

    def __init__(self, max_calls: int | None) -> None:
        self.usage = Usage()
        self._max_calls = max_calls
        self._lock = threading.Lock()

    def start_call(self) -> None:
        with self._lock:
            if self._max_calls is not None and self.usage.calls >= self._max_calls:
                raise OutOfCalls(f"Stopped at --max-calls {self._max_calls}.")
            self.usage.calls += 1

    def add(self, completion: Completion) -> None:
        with self._lock:
            self.usage.input_tokens += completion.input_tokens
            self.usage.output_tokens += completion.output_tokens
