"""The answerer that sends requests to a server, several at a time, and caches each reply as it arrives."""

import queue
import threading
from collections.abc import Sequence
from typing import Any

from wikic.errors import ModelError
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import BadReply, Call, pack
from wikic.llm.chat import Chat, Completion, TooLarge, Unreachable
from wikic.llm.options import Options
from wikic.llm.requests import Request
from wikic.results import Usage

TRIES = 2


class Endpoint:
    """After `answer`, each request has a reply in the cache or a reason in `failures`, by its key."""

    def __init__(self, cache: ReplyCache, options: Options) -> None:
        self.cache = cache
        self.usage = Usage()
        self.failures: dict[str, str] = {}
        self._options = options
        self._chat: Chat | None = None
        self._lock = threading.Lock()
        self._stopped: str | None = None

    def answer(self, requests: Sequence[Request[Any]]) -> None:
        try:
            chat = self._chat = self._chat or Chat(self.cache.model, self._options.context_window)
        except Unreachable as error:
            self.failures |= {request.key: str(error) for request in requests}
            return
        calls = pack(requests, chat.window)
        waiting: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        finished: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
        workers = min(self._options.jobs, len(calls))
        for call in [*calls, *[None] * workers]:
            waiting.put(call)

        def work() -> None:
            while call := waiting.get():
                try:
                    self._settle(chat, call)
                    finished.put(None)
                except BaseException as error:
                    finished.put(error)

        # Daemon threads, since Ctrl-C must not wait for a slow server as an executor would.
        for _ in range(workers):
            threading.Thread(target=work, daemon=True).start()
        try:
            for done in range(len(calls) + 1):
                if self._options.progress:
                    self._options.progress(f"Asking {self.cache.model} to {calls[0].kind.name}", done, len(calls))
                if done < len(calls) and (raised := finished.get()):
                    raise raised
        except BaseException:
            self._stopped = "Interrupted."
            raise

    def _settle(self, chat: Chat, call: Call) -> None:
        """Get a call answered, in parts if it must be."""
        try:
            if not call.fits(chat.window):
                return self._split(chat, call, lasting=False)
            answers = self._ask(chat, call)
        except TooLarge:
            return self._split(chat, call, lasting=True)
        except ModelError as error:
            self._stopped = str(error) if isinstance(error, Unreachable) else self._stopped
            self.failures |= {request.key: str(error) for request in call.requests}
            return None
        for request, content in answers.items():
            self.cache.put(request, content)
        skipped = tuple(request for request in call.requests if request not in answers)
        return self._settle(chat, Call(skipped)) if skipped else None

    def _split(self, chat: Chat, call: Call, lasting: bool) -> None:
        if len(call.requests) == 1:
            self.cache.put(call.requests[0], None, lasting)
        else:
            for half in call.halves():
                self._settle(chat, half)

    def _ask(self, chat: Chat, call: Call) -> dict[Request[Any], Any]:
        messages, problem = call.messages, ""
        for _ in range(TRIES):
            completion = self._complete(chat, call, messages)
            only_thought = completion.thought and "{" not in completion.text.rpartition("</think>")[2]
            # Ollama drops what does not fit without a word. Only its count of tokens gives that away.
            truncated = 0 < completion.input_tokens < call.input_tokens * 0.45 and completion.input_tokens >= 256
            if truncated or (completion.cut and not only_thought):
                raise TooLarge("the prompt or the reply was cut")
            try:
                return call.read(completion.text)
            except BadReply as error:
                problem = str(error)
            if only_thought:
                problem = "it spent its reply on reasoning. Raise the server's output limit or turn thinking off"
            *earlier, last = call.messages
            again = f"\n\nYour last try failed: {problem.partition('. ')[0]}. Reply with the JSON object only."
            messages = [*earlier, {**last, "content": last["content"] + again}]
        raise ModelError(f"{self.cache.model} gave no usable reply in {TRIES} tries: {problem}, or name another model.")

    def _complete(self, chat: Chat, call: Call, messages: list[dict[str, str]]) -> Completion:
        with self._lock:
            if self._stopped:
                raise Unreachable(self._stopped)
            if self._options.max_calls is not None and self.usage.calls >= self._options.max_calls:
                raise Unreachable(f"Stopped at --max-calls {self._options.max_calls}.")
            self.usage.calls += 1
        completion = chat.complete(messages, call.response_format)
        with self._lock:
            self.usage.input_tokens += completion.input_tokens
            self.usage.output_tokens += completion.output_tokens
        return completion
