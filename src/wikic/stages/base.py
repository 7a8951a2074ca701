"""What every stage is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from wikic.models.requests import NoReplies, Replies, Reply, Request
from wikic.workspace import Changes, Diagnostic

T = TypeVar("T")


@dataclass(frozen=True)
class Inputs:
    """All that a stage knows of the world outside the wiki.

    With no `model`, the built-in compiler runs. `upgrade` says which finished work the model does again:
    what the built-in compiler made, or all that is stale. `verify` asks the model for a second opinion.
    `memo` keeps finished extractions from one round of requests to the next.
    """

    today: str
    model: str | None = None
    replies: Replies = field(default_factory=NoReplies)
    upgrade: Literal["", "built-in", "stale"] = ""
    verify: bool = False
    memo: dict[object, "Outcome"] = field(default_factory=dict)


@dataclass
class Outcome:
    """`requests` are those still unanswered. Whatever waits for them is missing from `changes`.

    `waiting` lists, for each page that could not be written, the raw files whose claims it lacks.
    """

    changes: Changes = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    requests: list[Request[Any]] = field(default_factory=list)
    rejected: int = 0
    waiting: dict[str, list[str]] = field(default_factory=dict)

    def ask(self, inputs: Inputs, request: Request[T]) -> Reply[T] | None:
        """The reply if it has arrived. If not, the request is noted."""
        reply = inputs.replies.get(request)
        if reply is None:
            self.requests.append(request)
        return reply

    def add(self, other: "Outcome") -> None:
        self.changes |= other.changes
        self.diagnostics += other.diagnostics
        self.requests += other.requests
        self.rejected += other.rejected
        self.waiting |= other.waiting
