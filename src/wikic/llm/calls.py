"""Packing requests into chat calls, and reading what comes back."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeVar

from wikic.language.words import estimate_tokens
from wikic.llm.requests import Kind, Message, Payload, Request
from wikic.markdown.templating import template

T = TypeVar("T")

IMAGE_TOKENS = 1500
PACK_TOKENS = 4000
SMALL_WINDOW = 8192


class BadReply(ValueError):
    """A reply that cannot be used. The message says why, in words that a model can act on."""


@cache
def _adapter(shape: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(shape)


@cache
def _loose_schema(shape: type) -> Any:
    return _adapter(shape).json_schema()


def validate(kind: Kind[T], data: Any) -> T:
    """JSON data as the kind's dataclass. Nulls count as missing, and unknown keys are dropped."""
    from pydantic import ValidationError

    shape: type = kind.shape
    try:
        content: T = _adapter(shape).validate_python(_without_nulls(data))
    except ValidationError as error:
        first = error.errors()[0]
        raise BadReply(
            f"the reply does not fit the schema at {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from None
    return content


def _without_nulls(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_nulls(value) for key, value in data.items() if value is not None}
    if isinstance(data, str):
        return data.encode(errors="replace").decode()
    return [_without_nulls(item) for item in data if item is not None] if isinstance(data, list) else data


def _strict(node: Payload, definitions: Payload, refined: dict[str, Payload]) -> Payload:
    """A schema in the form that strict mode takes: inlined, every field required, nothing extra."""
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    if node.get("type") == "array":
        return {"type": "array", "items": _strict(node["items"], definitions, refined)}
    if node.get("type") != "object":
        return {key: value for key, value in node.items() if key in ("type", "enum")}
    fields = {name: _strict(f, definitions, refined) | refined.get(name, {}) for name, f in node["properties"].items()}
    return _object(fields)


def _object(fields: Payload) -> Payload:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def response_format(name: str, schema: Payload) -> Payload:
    return {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}


def parse_json(text: str) -> Any:
    """The JSON object in a reply, whatever thoughts, fences or chatter surround it."""
    if not text.lstrip().startswith("{"):
        text = re.sub(r"(?s)\A.*?</(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>.*", "", text)
    if not text.strip():
        raise BadReply("the reply was empty")
    opening = re.search(r'\{\s*"', text)
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, opening.start() if opening else 0)[0]
    except (ValueError, RecursionError):
        raise BadReply("the reply was not valid JSON") from None


def with_problem(messages: list[Message], problem: str | None) -> list[Message]:
    """A prompt that also says why the last reply to it failed, if one did."""
    if not problem:
        return messages
    *earlier, last = messages
    again = f"\n\nYour last try failed: {problem}. Reply with the JSON object only."
    return [*earlier, {**last, "content": last["content"] + again}]


@dataclass(frozen=True)
class Call:
    """Requests of one kind and setting that are asked together."""

    requests: tuple[Request[Any], ...]

    @property
    def kind(self) -> Kind[Any]:
        return self.requests[0].kind

    @cached_property
    def messages(self) -> list[Message]:
        """The prompt's blocks as chat turns: instructions, a worked example if it has one, then the data."""
        prompt = template(f"llm/prompts/{self.kind.name}.j2")
        payloads = self.kind.together([request.payload for request in self.requests])
        context = prompt.new_context({**self.requests[0].setting, **payloads[0], "items": payloads})
        turns = (("system", "system"), ("example", "user"), ("example_reply", "assistant"), ("data", "user"))
        return [
            {
                "role": role,
                "content": "".join(prompt.blocks[block](context)).strip().encode(errors="replace").decode(),
            }
            for block, role in turns
            if block in prompt.blocks
        ]

    @property
    def images(self) -> list[bytes]:
        return [image for request in self.requests for image in request.images]

    @cached_property
    def schema(self) -> Payload:
        shape: type = self.kind.shape
        loose = _loose_schema(shape)
        one = _strict(loose, loose.get("$defs", {}), self.kind.refine([r.payload for r in self.requests]))
        if self.kind.per_call == 1:
            return one
        item = _object({"id": {"type": "integer"}, **one["properties"]})
        count = len(self.requests)
        return _object({"items": {"type": "array", "items": item, "minItems": count, "maxItems": count}})

    @cached_property
    def input_tokens(self) -> int:
        text = sum(estimate_tokens(message["content"]) + 4 for message in self.messages)
        return text + IMAGE_TOKENS * len(self.images)

    @property
    def output_tokens(self) -> int:
        return sum(self.kind.reply_tokens(request.payload) for request in self.requests)

    def fits(self, window: int | None) -> bool:
        if window and window <= SMALL_WINDOW and self.kind.demanding:
            return False
        return window is None or self.input_tokens + self.output_tokens <= window

    def halves(self) -> list["Call"]:
        middle = len(self.requests) // 2
        return [Call(self.requests[:middle]), Call(self.requests[middle:])]

    def split(self, is_small_enough: Callable[["Call"], bool]) -> list["Call"]:
        """This call, halved until each part is small enough or is a single request."""
        if len(self.requests) == 1 or is_small_enough(self):
            return [self]
        return [part for half in self.halves() for part in half.split(is_small_enough)]

    def read(self, text: str) -> dict[Request[Any], Any]:
        """The content for each request that the reply answers. Raises BadReply if it answers none."""
        data = parse_json(text)
        items = data.get("items") if isinstance(data, dict) else None
        if self.kind.per_call == 1 or (items is None and len(self.requests) == 1):
            return {self.requests[0]: validate(self.kind, data)}
        numbered = {str(number): request for number, request in enumerate(self.requests, 1)}
        found: dict[Request[Any], Any] = {}
        problem = BadReply('the reply has no "items" with the ids that were asked for')
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and (request := numbered.get("1" if len(numbered) == 1 else str(item.get("id")))):
                try:
                    found.setdefault(request, validate(self.kind, item))
                except BadReply as error:
                    problem = error
        if not found:
            raise problem
        return found


def pack(requests: Iterable[Request[Any]], window: int | None = None) -> list[Call]:
    """As few calls as fit. The same requests always give the same calls."""
    # A small window goes with a small model, which mixes up the pages of one call.
    budget = PACK_TOKENS if window is None else min(PACK_TOKENS, (window - SMALL_WINDOW) // 2)
    groups: dict[str, list[list[Request[Any]]]] = {}
    sizes: dict[str, int] = {}
    for request in sorted({r.key: r for r in requests}.values(), key=lambda r: (r.about, r.key)):
        name = json.dumps([request.kind.name, request.setting], sort_keys=True)
        packs, size = groups.setdefault(name, []), (request.kind.weight or request.kind.reply_tokens)(request.payload)
        if not packs or len(packs[-1]) >= request.kind.per_call or sizes[name] + size > budget:
            packs.append([])
            sizes[name] = 0
        packs[-1].append(request)
        sizes[name] += size
    calls = (Call(tuple(members)) for packs in groups.values() for members in packs)
    return [part for call in calls for part in call.split(lambda part: part.fits(window))]
