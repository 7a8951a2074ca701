"""A model behind an OpenAI-compatible endpoint. It learns from refusals which form of request the server takes."""

import base64
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from wikic.errors import ModelError
from wikic.llm import server
from wikic.llm.answerer import Busy, Completion, Rejected, TooLarge, Unreachable
from wikic.llm.calls import Call, response_format, with_problem
from wikic.llm.options import Options
from wikic.llm.requests import Message, Payload
from wikic.llm.responses import count, dig, read_completion
from wikic.llm.retries import with_retries
from wikic.llm.throttle import Throttle

SCHEMA, UNBOUNDED, JSON_MODE, TEXT = FORMATS = ("a schema", "a schema without bounds", "JSON mode", "plain text")
"""The ways to ask for JSON, best first."""
OLLAMA_WINDOW = 4096
REASONING_ROOM, SLACK = 16_384, 512
"""The tokens that wikic's own output limit adds for a model that may reason, and for one that does not."""
LLAMA_CPP_SLOTS = 4
"""The slots that llama.cpp has by default. Only then do they share one context, which it does not state."""

_ABOUT_FORMAT = re.compile(r"response_format|json_object|schema|structured|grammar", re.I)
_REASONS = re.compile(r"think|thought|reason|channel", re.I)
_BOUNDS = ("minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum", "pattern")
_FLAGS = {
    "temperature": "--temperature",
    "reasoning_effort": "--reasoning-effort",
    "max_tokens": "--max-output-tokens",
    "max_completion_tokens": "--max-output-tokens",
}


def _unbounded(schema: Payload) -> Payload:
    plain = {key: value for key, value in schema.items() if key not in _BOUNDS}
    if "items" in plain:
        plain["items"] = _unbounded(plain["items"])
    if "properties" in plain:
        plain["properties"] = {name: _unbounded(field) for name, field in plain["properties"].items()}
    return plain


def _with_images(message: Message, images: Sequence[bytes]) -> Payload:
    parts: list[Payload] = [{"type": "text", "text": message["content"]}]
    for image in images:
        kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
        url = f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
        parts.append({"type": "image_url", "image_url": {"url": url}})
    return {**message, "content": parts}


def _body(call: Call, problem: str, form: str) -> Payload:
    messages: list[Any] = list(with_problem(call.messages, problem))
    body: Payload = {"messages": messages}
    if form in (SCHEMA, UNBOUNDED):
        body["response_format"] = response_format(
            call.kind.name, call.schema if form == SCHEMA else _unbounded(call.schema)
        )
    else:
        shape = f"\n\nThe JSON must fit this schema: {json.dumps(call.schema, ensure_ascii=False)}"
        messages[0] = {**messages[0], "content": messages[0]["content"] + shape}
    if form == JSON_MODE:
        body["response_format"] = {"type": "json_object"}
    if call.images:
        messages[-1] = _with_images(messages[-1], call.images)
    return body


class Endpoint:
    """`format` is the best of FORMATS that the server is known to take."""

    def __init__(self, model: str, options: Options) -> None:
        self.model, self.jobs, self.format = model, options.jobs, SCHEMA
        self.server = server.Server.from_environment()
        self.place, self._progress = self.server.host, options.progress
        self._own_window = self._advertised_window() if self.server.is_self_hosted else None
        self.window = options.context_window or self._own_window
        stated = self._properties() if self.server.is_self_hosted else None
        is_shared = count(stated, "total_slots") == LLAMA_CPP_SLOTS
        self.shared_tokens = count(stated, "default_generation_settings", "n_ctx") if is_shared else None
        template = dig(stated, "chat_template")
        self._room = SLACK if template and not _REASONS.search(str(template)) else REASONING_ROOM
        self._settings = options.sampling("max_tokens")
        self._has_output_limit = options.max_output_tokens is not None
        # A server of one's own may take one call at a time, and keep all the others waiting.
        self._timeout = server.TIMEOUT * (self.jobs if self.server.is_self_hosted else 1)

    def _models(self) -> Any:
        list_models = partial(self.server.request, "/models", timeout=5)
        try:
            return list_models()
        except Busy:  # llama.cpp says nothing of its window until the model is loaded.
            return with_retries(Throttle(1, progress=self._progress), list_models)

    def _advertised_window(self) -> int | None:
        with suppress(ModelError, LookupError, TypeError):  # Most servers do not say, and each in its own way.
            listed = self._models()["data"]
            entry = next((each for each in listed if dig(each, "id") == self.model), listed[0])
            return count(entry, "max_model_len") or count(entry, "meta", "n_ctx") or self._ollama_window()
        return None

    def _properties(self) -> Any:
        """What llama.cpp says of its slots and its model's chat template."""
        with suppress(ModelError):
            return self.server.request(f"{self.server.origin}/props", timeout=5)
        return None

    def _ollama_window(self) -> int:
        """Ollama states a model's window only once it is loaded, which a request with no prompt does."""
        api = f"{self.server.origin}/api"
        self.server.request(f"{api}/ps", timeout=5)["models"]  # Any other server fails here.
        self.server.request(f"{api}/generate", {"model": self.model})
        loaded = self.server.request(f"{api}/ps", timeout=5)["models"]
        windows = {each["name"].removesuffix(":latest"): count(each, "context_length") for each in loaded}
        return windows.get(self.model.removesuffix(":latest")) or OLLAMA_WINDOW

    def _output_limit(self, call: Call) -> Payload:
        """A server of one's own lets a model that loops write until the window is full, which can take hours."""
        limit = 4 * call.output_tokens + self._room
        # vLLM refuses a limit that does not fit beside the prompt, whose size is only an estimate here.
        fits = self._own_window is not None and 2 * call.input_tokens + limit <= self._own_window
        return {"max_tokens": limit} if fits and not self._has_output_limit else {}

    def complete(self, call: Call, problem: str) -> Completion:
        form, settings = self.format, self._settings
        while True:
            try:
                body = {"model": self.model, **_body(call, problem, form), **self._output_limit(call), **settings}
                completion = read_completion(self.server.request("/chat/completions", body, self._timeout))
                break
            except Rejected as error:
                form, settings = self._adapted(error, form, settings)
            except TooLarge as error:
                self.window = error.window or self.window
                raise
        if completion is None:
            raise ModelError(f"{self.server.host} sent no completion. Check that OPENAI_BASE_URL ends in /v1.")
        self.format, self._settings = max(form, self.format, key=FORMATS.index), settings
        return completion

    def _adapted(self, error: Rejected, form: str, settings: Payload) -> tuple[str, Payload]:
        """What to send in place of a request that the server rejected. Raises if nothing is left to try."""
        if "max_completion_tokens" in error.body and "max_tokens" in settings:
            return form, {key.replace("max_tokens", "max_completion_tokens"): value for key, value in settings.items()}
        if "enable_thinking" in error.body and "enable_thinking" not in settings:
            return form, {**settings, "enable_thinking": False}
        if flag := next((flag for name, flag in _FLAGS.items() if name in settings and name in error.body), None):
            raise Unreachable(f"{error} Change {flag}, or leave it out.")
        # Gemini gives no reason when a schema's bounds are too large, so any rejection is worth one try without.
        if form == SCHEMA or (form != TEXT and _ABOUT_FORMAT.search(error.body)):
            return FORMATS[FORMATS.index(form) + 1], settings
        raise error
