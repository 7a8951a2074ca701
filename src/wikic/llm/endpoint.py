"""One chat completion from an OpenAI-compatible server, whatever its habits."""

import base64
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from wikic.errors import ModelError

OVERFLOW = re.compile(
    r"context.(size|length|window|limit)|maximum context|too (long|large)|too many tokens|max_model_len|token limit",
    re.I,
)
_WINDOW = re.compile(r"(?:n_ctx\W+|(?:maximum context|context) (?:length|size|window)(?: is| of)?\W+)(\d{3,8})", re.I)
_FORMAT = re.compile(r"response_format|json_schema|json_object|schema|structured|grammar", re.I)


class Unreachable(ModelError):
    """No call can succeed until the user changes something."""


class TooLarge(ModelError):
    """The prompt or its reply does not fit the model's window."""


@dataclass(frozen=True)
class Completion:
    """`thought` says that the model reasoned. The reasoning itself is never kept."""

    text: str
    cut: bool
    thought: bool
    input_tokens: int
    output_tokens: int


def base_url() -> str:
    return os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"


def _host() -> str:
    return re.sub(r"^.*@", "", re.sub(r"^\w+://|[?#].*", "", base_url()))


def is_local() -> bool:
    return urlsplit(base_url()).hostname in ("localhost", "127.0.0.1", "::1")


def connect() -> Any:
    """An `openai` client for the server that the environment names."""
    if not os.environ.get("OPENAI_API_KEY") and not os.environ.get("OPENAI_BASE_URL"):
        raise Unreachable("A model is named, but no server. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local one.")
    import ssl

    import openai

    try:
        # A proxy from the environment would be used even for this machine. Plain HTTP needs no certificates loaded.
        trusted = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if base_url().startswith("http:") else True
        direct = openai.DefaultHttpxClient(trust_env=False, verify=trusted) if is_local() else None
        key = os.environ.get("OPENAI_API_KEY", "").strip() or "none"
        return openai.OpenAI(base_url=base_url(), api_key=key, http_client=direct)
    except Exception as error:  # The HTTP library raises several kinds for bad addresses and proxies.
        raise Unreachable(f"Cannot use {_host()}: {error}. Check OPENAI_BASE_URL and the proxy variables.") from None


def _brief(message: object) -> str:
    text = " ".join(str(message).split())
    if key := os.environ.get("OPENAI_API_KEY", "").strip():
        text = text.replace(key, "…") if len(key) > 7 else text
    return text[:200].rstrip(".")


def _with_images(messages: list[dict[str, str]], images: Sequence[bytes]) -> list[dict[str, Any]]:
    if not images:
        return messages
    *earlier, last = messages
    parts: list[dict[str, Any]] = [{"type": "text", "text": last["content"]}]
    for image in images:
        kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
        url = f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
        parts.append({"type": "image_url", "image_url": {"url": url}})
    return [*earlier, {**last, "content": parts}]


class Endpoint:
    """Learns from refusals what the server accepts. `window` is its context size, once that is known."""

    def __init__(self, model: str, window: int | None = None) -> None:
        self.model = model
        self.window = window
        self._client = connect()
        self._lock = threading.Lock()
        self._format = "json_schema"
        self._options: dict[str, Any] = {"temperature": 0}
        if window is None and is_local():
            self.window = self._advertised_window()

    def _advertised_window(self) -> int | None:
        try:
            listed = [m.model_dump() for m in self._client.with_options(max_retries=0, timeout=5).models.list().data]
            entry = next((m for m in listed if m.get("id") == self.model), listed[0])
            return int(entry.get("max_model_len") or entry["meta"]["n_ctx"])
        except Exception:  # Most servers do not say, and each in its own way.
            return None

    def complete(
        self, messages: list[dict[str, str]], response_format: dict[str, Any], images: Sequence[bytes] = ()
    ) -> Completion:
        import openai

        turns = _with_images(messages, images)
        while True:
            form, options = self._format, dict(self._options)
            if form != "text":
                options["response_format"] = response_format if form == "json_schema" else {"type": form}
            try:
                return self._read(self._client.chat.completions.create(model=self.model, messages=turns, **options))
            except openai.APITimeoutError:
                raise Unreachable(f"The model at {_host()} did not answer in time. Try a lower --jobs.") from None
            except openai.APIConnectionError:
                raise Unreachable(f"Cannot reach the model at {_host()}. Start it, or check OPENAI_BASE_URL.") from None
            except openai.APIStatusError as error:
                if not self._adapt(error.status_code, str(error.body or error.message), form, options):
                    raise self._refusal(error.status_code, error.body or error.message) from None
            except ValueError:
                raise ModelError(f"{_host()} sent something that is not JSON. Check OPENAI_BASE_URL.") from None

    def _adapt(self, status: int, message: str, form: str, options: dict[str, Any]) -> bool:
        """Stop sending what the server refused. Says whether another try is worthwhile."""
        if status not in (400, 422, 501) or OVERFLOW.search(message):
            return False
        with self._lock:
            if "temperature" in message and "temperature" in options:
                self._options.pop("temperature", None)
            elif "enable_thinking" in message and "extra_body" not in options:
                self._options["extra_body"] = {"enable_thinking": False}
            elif _FORMAT.search(message) and form != "text":
                if self._format == form:
                    self._format = "json_object" if form == "json_schema" else "text"
            else:
                return False
        return True

    def _refusal(self, status: int, body: object) -> ModelError:
        detail = body[0] if isinstance(body, list) and body else body
        detail = detail.get("error", detail) if isinstance(detail, dict) else detail
        said = _brief(detail.get("message", detail) if isinstance(detail, dict) else detail)
        if status == 413 or (status != 429 and OVERFLOW.search(str(body))):
            if window := _WINDOW.search(str(body)):
                self.window = int(window[1])
            return TooLarge(said)
        if status in (401, 403):
            return Unreachable(f"{_host()} refused the key (HTTP {status}). Check OPENAI_API_KEY.")
        if status == 404:
            return Unreachable(f"{_host()} has no model {self.model!r} ({said}). Check --model and OPENAI_BASE_URL.")
        if status == 402 or "insufficient_quota" in str(body):
            return Unreachable(f"The account at {_host()} is out of credit. Top it up.")
        if status == 429:
            return ModelError(f"{_host()} is rate-limiting (HTTP 429). Wait, or lower --jobs.")
        return ModelError(f"{_host()} failed with HTTP {status}: {said}.")

    def _read(self, response: Any) -> Completion:
        if not getattr(response, "choices", None):
            if error := getattr(response, "error", None):
                code = error.get("code") if isinstance(error, dict) else None
                raise self._refusal(code if isinstance(code, int) else 200, error)
            raise ModelError(f"{_host()} sent no completion. Check that OPENAI_BASE_URL ends in /v1.")
        choice, usage = response.choices[0], getattr(response, "usage", None)
        message = getattr(choice, "message", None)
        text = getattr(message, "content", None)
        text = text if isinstance(text, str) else ""
        thought = any(getattr(message, name, None) for name in ("reasoning", "reasoning_content")) or "<think" in text
        tokens = (int(getattr(usage, name, 0) or 0) for name in ("prompt_tokens", "completion_tokens"))
        return Completion(text, getattr(choice, "finish_reason", None) == "length", thought, *tokens)
