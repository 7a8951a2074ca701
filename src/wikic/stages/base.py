"""What every stage is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from wikic.data.manuscripts import Manuscript, Outline
from wikic.llm.requests import NoReplies, Replies, Reply, Request
from wikic.results import SourceResult
from wikic.stages.ingest.intake import Incoming
from wikic.workspace.overlay import Changes, Diagnostic, Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class LogEntry:
    """What the log says of an operation. `subject` is plain text and `lines` are Markdown."""

    action: str
    subject: str
    lines: Sequence[str] = ()


@dataclass(frozen=True)
class Inputs:
    """All that a stage knows of the world outside the wiki.

    With no `model`, the built-in compiler runs. `upgrade` says which finished work the model does again:
    what the built-in compiler made, or all that is stale.
    `memo` keeps parsed sources and finished extractions from one round of requests to the next.

    `git_versions` gives a conflicted page's ancestor, our version and theirs, where git still knows them.
    `convert` reads a file in raw/ that is not text. `entry` is what the log is to say.
    `manuscripts` are the pages that an earlier stage drafted. `outline` has their themes.
    `failed` are the requests without which the draft must wait.
    `in_parts` runs a function over parts of a list, on several cores if it can: see `wikic.storage.cores`.
    """

    today: str
    model: str | None = None
    replies: Replies = field(default_factory=NoReplies)
    upgrade: Literal["", "built-in", "stale"] = ""
    memo: dict[object, Any] = field(default_factory=dict)
    git_versions: Callable[[str], list[str]] = lambda page: []
    convert: Callable[[str, bytes], Incoming] | None = None
    entry: LogEntry | None = None
    manuscripts: Sequence[Manuscript] = ()
    outline: Outline = field(default_factory=dict)
    failed: Sequence[Request[Any]] = ()
    in_parts: Callable[..., list[Any]] = lambda function, items, fewest: [function(items)]


@dataclass
class Outcome:
    """`requests` are those still unanswered. Whatever waits for them is missing from `changes`.

    `waiting` lists, for each page that could not be written, the raw files whose claims it lacks.
    `sources` are those that the stage took in, and `unreadable` the files in raw/ that it could not, with why.
    `proposed` are changes that are to wait for a person's review.
    `manuscripts` and `outline` are for the later stages.
    """

    changes: Changes = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    requests: list[Request[Any]] = field(default_factory=list)
    rejected: int = 0
    waiting: dict[str, list[str]] = field(default_factory=dict)
    sources: list[SourceResult] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    proposed: Changes = field(default_factory=dict)
    manuscripts: list[Manuscript] = field(default_factory=list)
    outline: Outline = field(default_factory=dict)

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
        self.sources += other.sources
        self.unreadable |= other.unreadable
        self.proposed |= other.proposed
        self.manuscripts += other.manuscripts
        self.outline |= other.outline


Stage = Callable[[Workspace, Inputs], Outcome]
