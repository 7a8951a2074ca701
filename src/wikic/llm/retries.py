"""Getting one call answered: when it is tried again, when it is split, and when it is given up."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from wikic.errors import ModelError
from wikic.llm.answerer import (
    Answerer,
    Busy,
    Completion,
    Crowded,
    Disconnected,
    Refused,
    TooLarge,
    Transient,
    Unreachable,
)
from wikic.llm.cache import ReplyCache
from wikic.llm.calls import BadReply, Call, pack
from wikic.llm.meter import Meter, OutOfCalls
from wikic.llm.options import WAITING
from wikic.llm.requests import Request
from wikic.llm.responses import check_whole
from wikic.llm.throttle import Throttle

T = TypeVar("T")

REPLY_TRIES = 2
SERVER_TRIES = 3
BACKOFF = 0.5
"""The first wait in seconds, if the server states none. Each further wait is twice the last, up to a minute."""
LONGEST_WAIT = 300
NOTICEABLE = 0.5
"""A shorter wait is not worth a message."""
READING_TIME = 5
"""The seconds for which progress shows a notice that has no end of its own."""
FAILURES_IN_A_ROW = 10
SMALLEST_WINDOW = 2048
WASTE = 3
"""A source is no longer split once its oversized calls have cost this many times its estimate."""


class Unusable(ModelError):
    """The model answers, but gave nothing usable for this input."""


def _wait(error: Transient, earlier: int) -> float:
    """The seconds to wait after `earlier` waits that did not help."""
    first = BACKOFF if error.wait is None else max(error.wait, BACKOFF / 1000)
    if first > LONGEST_WAIT:
        raise Unreachable(f"{error} It asks for a wait of {first / 60:,.0f} minutes.")
    return max(first, min(first * 2.0**earlier, 120 * BACKOFF))


def _announce(throttle: Throttle, seconds: float, error: Transient) -> None:
    if seconds >= NOTICEABLE:
        throttle.announce(f"{WAITING} {math.ceil(seconds)} s: {error}", seconds)


def with_retries(
    throttle: Throttle, attempt: Callable[[], T], size: int = 0, work: Callable[[T], int] = lambda result: 1
) -> T:
    """What `attempt` returns, once it gets past rate limits, overload and passing faults.

    `size` is the tokens that the call will hold at the server, and `work` says how many it took to answer.
    """
    faults = 0
    while True:
        delay = 0.0
        with throttle.turn(size) as turn:
            try:
                result = attempt()
            except Busy as error:
                if throttle.pauses >= error.patience:
                    raise
                seconds = _wait(error, throttle.pauses if turn.epoch == throttle.epoch else 0)
                throttle.pause(turn, seconds)
                _announce(throttle, seconds, error)
            except Crowded as error:
                if throttle.was_alone(turn):
                    raise
                if throttle.slow_down(turn, 1):
                    throttle.announce(f"{WAITING} to make one call at a time: {error.cause}", READING_TIME)
            except Transient as error:
                faults += 1
                if faults == SERVER_TRIES:
                    raise
                delay = _wait(error, faults - 1)
                if not isinstance(error, Disconnected):  # Most often a wrong address, which one error line explains.
                    _announce(throttle, delay, error)
            else:
                throttle.answered(turn, work(result))
                return result
        time.sleep(delay)


def _prompt_was_cut(call: Call, completion: Completion) -> bool:
    """Ollama silently cuts a long prompt to its window or half of it. Only its count of tokens gives that away."""
    counted = completion.input_tokens
    if counted < 256 or call.images:
        return False
    at_a_window = abs(counted - 2 ** round(math.log2(counted))) <= 8
    return counted < call.input_tokens * (0.75 if at_a_window else 0.45)


def _work(completion: Completion) -> int:
    """Servers read a prompt about ten times as fast as they write a reply."""
    return completion.output_tokens + completion.input_tokens // 10


def _account(request: Request[Any]) -> tuple[str, str]:
    return request.about, request.kind.name


class Caller:
    """Makes the calls to one model. Each request ends with a reply in `cache` or a reason in `failures`."""

    def __init__(
        self, model: str, answerer: Answerer, cache: ReplyCache, meter: Meter, failures: dict[str, str]
    ) -> None:
        self.model, self.answerer = model, answerer
        self.throttle = Throttle(answerer.jobs, answerer.shared_tokens)
        self._cache, self._meter, self._failures = cache, meter, failures
        self.last_failure: ModelError | None = None
        self._failed_in_a_row = 0
        self._allowance: Counter[tuple[str, str]] = Counter()

    def plan(self, requests: Iterable[Request[Any]]) -> list[Call]:
        """The calls for some requests. The first for a source set what splitting it may cost."""
        calls, known = pack(requests, self.answerer.window), set(self._allowance)
        for call in calls:
            share = (call.input_tokens + call.output_tokens) // len(call.requests)
            for account in map(_account, call.requests):
                if account not in known:
                    self._allowance[account] += WASTE * share
        return calls

    def settle(self, call: Call) -> None:
        """Get a call answered, in parts if it must be."""
        if not call.fits(self.answerer.window):
            self._split(call)
            return
        spent: list[Completion] = []
        try:
            answers = self._ask(call, spent)
        except TooLarge as error:
            if self._may_split(call, spent):
                self._split(call)
            else:
                remedy = "Raise --max-output-tokens, or give the model's --context-window."
                self._fail(call, Unusable(f"{self.model} failed even on small parts ({error}). {remedy}"))
        except ModelError as error:
            has_parts = len(call.requests) > 1 or (call.kind.mixed and self._may_split(call, spent))
            if isinstance(error, Refused) and has_parts:
                self._split(call)  # Find the part that is refused, so that the others are answered.
            elif isinstance(error, Unusable) and call.kind.demanding:
                self._split(call)
            else:
                self._fail(call, error)
        else:
            self._failed_in_a_row = 0
            for request, content in answers.items():
                self._cache.put(request, content)
            if skipped := tuple(request for request in call.requests if request not in answers):
                self.settle(Call(skipped))

    def _ask(self, call: Call, spent: list[Completion]) -> dict[Request[Any], Any]:
        problem = ""
        for _ in range(REPLY_TRIES):
            completion = self._complete(call, problem)
            spent.append(completion)
            if _prompt_was_cut(call, completion):
                raise TooLarge("the server cut the prompt")
            check_whole(completion, self.model)
            try:
                return call.read(completion.text)
            except BadReply as error:
                problem = str(error)
        raise Unusable(f"{self.model} gave no usable reply in {REPLY_TRIES} tries: {problem}. Try another model.")

    def _complete(self, call: Call, problem: str) -> Completion:
        counted = False

        def attempt() -> Completion:
            nonlocal counted
            if not counted:
                self._meter.start_call()
                counted = True
            return self.answerer.complete(call, problem)

        completion = with_retries(self.throttle, attempt, call.input_tokens + call.output_tokens, _work)
        self._meter.add(completion)
        return completion

    def _may_split(self, call: Call, spent: list[Completion]) -> bool:
        """Charge an oversized call to its sources, and say whether they can afford its parts."""
        cost = sum(each.input_tokens + each.output_tokens for each in spent)
        if not cost and call.input_tokens > SMALLEST_WINDOW:
            return True  # The refusal was free, and size may well be its cause.
        cost = cost or call.input_tokens
        accounts = [_account(request) for request in call.requests]
        allowed = any(self._allowance[account] > 0 for account in accounts)
        for account in accounts:
            self._allowance[account] -= cost // len(accounts)
        return allowed

    def _split(self, call: Call) -> None:
        if len(call.requests) == 1:
            self._cache.mark_too_large(call.requests[0])
        else:
            for half in call.halves():
                self.settle(half)

    def _fail(self, call: Call, error: ModelError) -> None:
        self.last_failure = error
        self._failures.update({request.key: str(error) for request in call.requests})
        if not isinstance(error, Refused | Unusable | OutOfCalls):
            self._failed_in_a_row += 1
        if isinstance(error, Unreachable) or self._failed_in_a_row >= FAILURES_IN_A_ROW:
            self.throttle.stop(str(error))
