"""What a model is asked through, what comes back, and the ways in which a call can fail."""

from dataclasses import dataclass
from typing import Protocol

from wikic.errors import ModelError
from wikic.llm.calls import Call


@dataclass(frozen=True)
class Completion:
    """A model's reply. `cut` says that it ended at the output limit, and `refusal` why the model declined."""

    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    cut: bool = False
    refusal: str = ""


class Answerer(Protocol):
    """A server or a program that makes one attempt at a call.

    `place` is its address or path, `window` its context size once that is known, and `jobs` the most calls at once.
    `shared_tokens` is the context that those calls have between them, if they share one.
    """

    place: str
    window: int | None
    jobs: int
    shared_tokens: int | None

    def complete(self, call: Call, problem: str) -> Completion:
        """`problem` is why the last reply to this call was useless, if one was."""


class Unreachable(ModelError):
    """No call can succeed until the user changes something."""


class Denied(Unreachable):
    """The key, the login or the account does not allow calls."""


class TooLarge(ModelError):
    """The prompt or its reply does not fit. `window` is the context size, if the server stated it."""

    window: int | None = None


class Refused(ModelError):
    """The model or a content filter declined this input. Other inputs are not affected."""


class Rejected(ModelError):
    """The server found fault with the form of the request. `body` is all that it said."""

    body = ""


class Transient(ModelError):
    """The same call may succeed later. `wait` is the time in seconds that the server asked for."""

    wait: float | None = None


class Busy(Transient):
    """The server wants fewer calls. It is given up after `patience` pauses in a row with no reply."""

    patience = 7


class RateLimited(Busy):
    patience = 9


class Disconnected(Transient, Unreachable):
    """The connection failed."""


class Crowded(ModelError):
    """A failure that other calls may have caused. Only if the call ran alone is it the call's own."""

    cause: str


class TimedOut(Crowded, Unreachable):
    """The server did not answer, perhaps because the call stood in its queue."""

    cause = "a call timed out, perhaps in the server's queue."


class ContextFull(Crowded, TooLarge):
    """The server ran out of context. llama.cpp's slots share theirs."""

    cause = "the calls together filled the server's context."
