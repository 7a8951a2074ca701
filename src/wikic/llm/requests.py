"""A question for a model, as data. Caching, resuming, estimates and batch files all follow from that."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from wikic.data.layout import digest

T = TypeVar("T")
Payload = dict[str, Any]
Message = dict[str, str]


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A kind of request. Its prompt is `prompts/<name>.j2`, and a reply is an instance of the dataclass `shape`.

    Raise `version` when the prompt changes enough for old replies to be stale. Up to `per_call` requests
    share one call. `reply_tokens` is the size to expect of a reply, and `refine` gives JSON Schema
    keywords by field name, such as `maxItems`, without which a weak model loops. A `judged` kind
    goes to the judge, when one is named. `weight` is how much of a call a request takes up, where that is not
    the size of its reply. A `mixed` request has the text of several sources, so a refused one is asked in parts.
    So is a `demanding` one that a model fails at. It never fits a small window, which goes with a small model.
    `together` gives the payloads of one call as its prompt shows them.
    """

    name: str
    version: int
    shape: type[T]
    reply_tokens: Callable[[Payload], int]
    refine: Callable[[list[Payload]], dict[str, Payload]] = lambda payloads: {}
    per_call: int = 1
    judged: bool = False
    weight: Callable[[Payload], int] | None = None
    mixed: bool = False
    demanding: bool = False
    together: Callable[[list[Payload]], list[Payload]] = list


@dataclass(frozen=True, eq=False)
class Request(Generic[T]):
    """`about` is the path that waits for the reply. Requests share a call only if their `setting` is equal.

    `images` are PNG or JPEG files, shown after the prompt's data. Only an endpoint takes them.
    """

    kind: Kind[T]
    payload: Payload
    about: str
    setting: Payload = field(default_factory=dict)
    images: Sequence[bytes] = ()

    @cached_property
    def key(self) -> str:
        parts = [self.kind.name, self.kind.version, self.setting, self.payload]
        return digest(json.dumps(parts + [digest(image, 32) for image in self.images], sort_keys=True), 32)


@dataclass(frozen=True)
class Reply(Generic[T]):
    """`content` is None when the request was too large for the model, and must be asked in parts."""

    content: T | None
    by: str


class Replies(Protocol):
    """The replies that have arrived."""

    def get(self, request: Request[T]) -> Reply[T] | None: ...


class NoReplies:
    def get(self, request: Request[T]) -> Reply[T] | None:
        return None
