"""Getting one call answered: when it is tried again, when it is split, and when it is given up."""

import threading
from typing import Any

from wikic.errors import ModelError
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import BadReply, Call, with_problem
from wikic.llm.endpoint import Completion, Endpoint, TooLarge, Unreachable
from wikic.llm.options import Options
from wikic.llm.requests import Message, Request
from wikic.results import Usage

TRIES = 2


class Meter:
    """Counts an operation's calls and tokens, and holds it to `max_calls`."""

    def __init__(self, max_calls: int | None) -> None:
        self.usage = Usage()
        self._max_calls = max_calls
        self._lock = threading.Lock()

    def start_call(self) -> None:
        with self._lock:
            if self._max_calls is not None and self.usage.calls >= self._max_calls:
                raise Unreachable(f"Stopped at --max-calls {self._max_calls}.")
            self.usage.calls += 1

    def add(self, completion: Completion) -> None:
        with self._lock:
            self.usage.input_tokens += completion.input_tokens
            self.usage.output_tokens += completion.output_tokens


class Caller:
    """Makes the calls to one model. Each request ends with a reply in `cache` or a reason in `failures`."""

    def __init__(self, model: str, options: Options, cache: ReplyCache, meter: Meter, failures: dict[str, str]) -> None:
        self.model = model
        self._answerer = Endpoint(model, options.context_window)
        self._cache, self._meter, self._failures = cache, meter, failures
        self._stopped: str | None = None

    @property
    def window(self) -> int | None:
        return self._answerer.window

    def stop(self, reason: str) -> None:
        self._stopped = reason

    def settle(self, call: Call) -> None:
        """Get a call answered, in parts if it must be."""
        try:
            if not call.fits(self.window):
                return self._split(call, lasting=False)
            answers = self._ask(call)
        except TooLarge:
            return self._split(call, lasting=True)
        except ModelError as error:
            if isinstance(error, Unreachable):
                self.stop(str(error))
            self._failures.update({request.key: str(error) for request in call.requests})
            return None
        for request, content in answers.items():
            self._cache.put(request, content)
        skipped = tuple(request for request in call.requests if request not in answers)
        return self.settle(Call(skipped)) if skipped else None

    def _split(self, call: Call, lasting: bool) -> None:
        if len(call.requests) == 1:
            self._cache.put(call.requests[0], None, lasting)
        else:
            for half in call.halves():
                self.settle(half)

    def _ask(self, call: Call) -> dict[Request[Any], Any]:
        problem = ""
        for _ in range(TRIES):
            completion = self._complete(call, with_problem(call.messages, problem.partition(". ")[0]))
            only_thought = completion.thought and "{" not in completion.text.rpartition("</think>")[2]
            # Ollama drops what does not fit without a word. Only its count of tokens gives that away.
            truncated = 0 < completion.input_tokens < call.input_tokens * 0.45 and completion.input_tokens >= 256
            if (truncated and not call.images) or (completion.cut and not only_thought):
                raise TooLarge("the prompt or the reply was cut")
            try:
                return call.read(completion.text)
            except BadReply as error:
                problem = str(error)
            if only_thought:
                problem = "it spent its reply on reasoning. Raise the server's output limit or turn thinking off"
        raise ModelError(f"{self.model} gave no usable reply in {TRIES} tries: {problem}, or name another model.")

    def _complete(self, call: Call, messages: list[Message]) -> Completion:
        if self._stopped:
            raise Unreachable(self._stopped)
        self._meter.start_call()
        completion = self._answerer.complete(messages, call.response_format, call.images)
        self._meter.add(completion)
        return completion
