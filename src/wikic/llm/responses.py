"""Reading what OpenAI-compatible services send back: a completion, or an error and what it means."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from wikic.errors import ModelError
from wikic.llm.answerer import (
    Busy,
    Completion,
    ContextFull,
    Denied,
    RateLimited,
    Refused,
    Rejected,
    TooLarge,
    Transient,
    Unreachable,
)

OVERFLOW = re.compile(
    r"context.(size|length|window|limit)|maximum context|too (long|large)|too many tokens|max_model_len|token limit"
    r"|exceeds the maximum number of tokens|range of input length",
    re.I,
)
FLAGGED = re.compile(
    r"flagged|content.?(filter|management|policy|exists risk)|usage policy|data_?inspection|prohibited.content", re.I
)
_WINDOW = re.compile(r"(?:n_ctx|context (?:length|size|window)(?: is| of)?(?: only)?)\W+(\d{3,8})", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|Arrearage")
_THROTTLED = re.compile(r"rate.limit|enqueued|token_limit_exceeded|per min", re.I)
_WAIT = re.compile(r"(?:retry|try again) (?:in|after) ((?:[\d.]+ ?[a-z]+ ?)+)|retryDelay\W+([\d.]+s)", re.I)
_ECHOES = ("flagged_input", "failed_generation", "input")
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}


def dig(data: Any, *steps: str | int) -> Any:
    """The value at a path in JSON data, or None."""
    for step in steps:
        try:
            data = data[step]
        except (LookupError, TypeError):
            return None
    return data


def count(data: Any, *steps: str) -> int:
    value = dig(data, *steps)
    return value if isinstance(value, int) else 0


def brief(message: object) -> str:
    return " ".join(str(message).split())[:200].rstrip(".")


def reason(error: Any) -> str:
    """A service's own words for an error, however deeply it wrapped them."""
    if isinstance(error, list) and error:
        return reason(error[0])
    inner = dig(error, "error") or dig(error, "message") or dig(error, "detail")
    return reason(inner) if inner else brief(error or "no reason given")


def stated_wait(headers: Mapping[str, str], body: str) -> float | None:
    """The seconds to wait, from Retry-After as a number or a date, or else from the error's text."""
    from email.utils import parsedate_to_datetime

    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    stated = _WAIT.search(body)
    parts = re.findall(r"(\d+(?:\.\d+)?) ?(ms|milli|[smh])", stated[stated.lastindex or 0].lower()) if stated else []
    return sum(float(number) * _SECONDS[unit] for number, unit in parts) if parts else None


def _without_echoes(error: Any) -> Any:
    """An error without the fields that repeat the user's text, whose words say nothing about the failure."""
    if isinstance(error, dict):
        return {key: _without_echoes(value) for key, value in error.items() if key not in _ECHOES}
    return [_without_echoes(item) for item in error] if isinstance(error, list) else error


def classify(host: str, status: int, error: Any, headers: Mapping[str, str]) -> ModelError:
    """The failure that an error from `host` stands for."""
    body, said = json.dumps(_without_echoes(error), ensure_ascii=False), reason(error)
    wait = stated_wait(headers, body)
    failure: ModelError
    if status == 401 or "valid API key" in body:  # Gemini answers a wrong key with 400.
        return Denied(f"{host} refused the key ({said}). Check OPENAI_API_KEY.")
    # DashScope gives its per-minute limit the code that OpenAI gives an empty account.
    if status == 402 or (_NO_CREDIT.search(body) and "#token-limit" not in body):
        return Denied(f"The account at {host} is out of credit ({said}). Top it up.")
    if (status == 429 or _THROTTLED.search(body)) and "request too large" not in body.lower():
        failure = RateLimited(f"{host} is limiting the rate of calls ({said}).")
    elif status >= 500 and re.search(r"context.(size|length|window)", body, re.I):
        failure = ContextFull(said)
    elif status in (503, 529):
        failure = Busy(f"{host} is overloaded (HTTP {status}: {said}).")
    elif status >= 500 or status in (408, 409):
        failure = Transient(f"{host} failed with HTTP {status}: {said}.")
    elif FLAGGED.search(body):
        failure = Refused(f"{host} flagged the text ({said}). Name another model for it, or remove the source.")
    elif status == 413 or OVERFLOW.search(body):
        failure = TooLarge(said)
    elif status == 403:
        failure = ModelError(f"{host} forbade the call (HTTP 403: {said}). Check that OPENAI_API_KEY may make it.")
    elif status == 404:
        failure = Unreachable(f"{host} has no such model ({said}). Check --model and OPENAI_BASE_URL.")
    else:
        failure = Rejected(f"{host} failed with HTTP {status}: {said}.")
        failure.body = body
    if isinstance(failure, Transient):
        failure.wait = wait
    if isinstance(failure, TooLarge) and (window := _WINDOW.search(body)):
        failure.window = int(window[1])
    return failure


def embedded_error(body: Any) -> tuple[int, Any] | None:
    """The status and the error inside an HTTP 200, where OpenRouter puts those of its providers."""
    error = dig(body, "error") or dig(body, "choices", 0, "error")
    return (count(error, "code") or 200, error) if error else None


def _text(message: Any) -> str:
    """A message's text, without its reasoning."""
    content = dig(message, "content")
    if isinstance(content, list):  # Mistral sends its thinking and its text as parts.
        content = "".join(part["text"] for part in content if isinstance(dig(part, "text"), str))
    if isinstance(content, str) and content.strip():
        return content
    # LM Studio holds a thinking model to the schema from its first token, and takes that JSON for reasoning.
    reasoning = dig(message, "reasoning_content")
    return reasoning if isinstance(reasoning, str) and reasoning.lstrip().startswith("{") else ""


def read_completion(body: Any) -> Completion | None:
    """None if the body is no chat completion. A model's reasoning is never kept."""
    choice = dig(body, "choices", 0)
    if not isinstance(choice, dict):
        return None
    finish = str(choice.get("finish_reason"))
    refusal = dig(choice, "message", "refusal") or ("a content filter stopped it" if FLAGGED.search(finish) else "")
    return Completion(
        _text(choice.get("message")),
        count(body, "usage", "prompt_tokens"),
        count(body, "usage", "completion_tokens"),
        count(body, "usage", "completion_tokens_details", "reasoning_tokens"),
        cut=finish == "length",
        refusal=brief(refusal),
    )


def check_whole(completion: Completion, model: str) -> None:
    """Raise the failure that a refused or unfinished reply stands for."""
    if completion.refusal:
        raise Refused(f"{model} refused ({completion.refusal}). Name another model for it, or remove the source.")
    if not completion.cut:
        return
    thoughts, _, answer = completion.text.rpartition("</think>")
    still_thinking = "<think" in answer and not thoughts
    # A smaller request would not help: the model would reason to the limit again.
    if still_thinking or "{" not in answer or completion.reasoning_tokens > 0.8 * completion.output_tokens:
        raise ModelError(
            f"{model} spent its output on reasoning. "
            "Lower --reasoning-effort, or raise --max-output-tokens or a local server's window."
        )
    raise TooLarge("the reply was cut at the output limit")
