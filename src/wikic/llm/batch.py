"""Calls and their results as lines of OpenAI's Batch JSONL format, which vLLM's batch runner reads too."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from wikic.data.layout import digest
from wikic.errors import ModelError
from wikic.llm.answerer import TooLarge
from wikic.llm.calls import Call, response_format, with_problem
from wikic.llm.options import Options
from wikic.llm.responses import check_whole, classify, count, dig, embedded_error, read_completion, reason

MAX_REQUESTS = 50_000
MAX_BYTES = 200_000_000
URL = "/v1/chat/completions"


@dataclass(frozen=True)
class Task:
    """One call for a model. `about` lists the files that wait for it, and `problem` is why its last answer failed.

    `model` is who should answer it: the judge for a task that verifies, if a judge is named.
    """

    id: str
    kind: str
    about: list[str]
    messages: list[dict[str, str]]
    schema: dict[str, Any]
    problem: str | None = None
    model: str = ""


@dataclass(frozen=True)
class Result:
    """What came back for a task: a reply's `text`, or an `error`. `mark` tells a repeat from a new attempt."""

    id: str
    text: str = ""
    error: str | None = None
    too_large: bool = False
    mark: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


def call_id(call: Call) -> str:
    return f"{call.kind.name}-{digest(' '.join(request.key for request in call.requests), 16)}"


def make_task(call: Call, problem: str | None, model: str) -> Task:
    about = sorted({request.about for request in call.requests})
    return Task(call_id(call), call.kind.name, about, with_problem(call.messages, problem), call.schema, problem, model)


def request_line(task: Task, options: Options) -> bytes:
    body: dict[str, object] = {
        "model": task.model,
        "messages": task.messages,
        "response_format": response_format(task.kind, task.schema),
    }
    body |= options.sampling("max_completion_tokens")
    line = json.dumps({"custom_id": task.id, "method": "POST", "url": URL, "body": body}, ensure_ascii=False)
    # Readers that split at Unicode's line ends would cut a line at these.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line).encode() + b"\n"


def split(lines: Iterable[bytes], max_requests: int, max_bytes: int) -> Iterator[list[bytes]]:
    """The lines of each file."""
    part: list[bytes] = []
    size = 0
    for line in lines:
        if part and (len(part) >= max_requests or size + len(line) > max_bytes):
            yield part
            part, size = [], 0
        part.append(line)
        size += len(line)
    yield part


def answered(task: str, answer: object, mark: str = "") -> Result:
    """An answer that is the reply itself, as JSON data or as text."""
    text = answer if isinstance(answer, str) else json.dumps(answer)
    return Result(task, text, mark=mark or digest(ascii(text), 12))


def read_line(line: bytes) -> Result:
    """A line of a batch's output or error file, or `{"custom_id", "answer"}`. Raises ValueError for anything else."""
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    task, mark = dig(data, "custom_id") or dig(data, "id"), digest(line.strip(), 12)
    if not isinstance(task, str):
        raise ValueError('it has no "custom_id"')
    if "answer" in data:
        return answered(task, data["answer"], mark)
    if "response" not in data and "error" not in data:
        raise ValueError("it is a request, not a result" if "body" in data else 'it has no "response" or "answer"')
    body = dig(data, "response", "body") or data.get("response")
    completion = read_completion(body)
    if completion is None or embedded_error(body):
        status, error = embedded_error(body) or (0, data.get("error"))
        status = count(data, "response", "status_code") or status
        too_large = isinstance(classify("", status, error, {}), TooLarge)
        return Result(task, error=reason(error or f"HTTP {status}"), too_large=too_large, mark=mark)
    result = Result(task, completion.text, None, False, mark, completion.input_tokens, completion.output_tokens)
    try:
        check_whole(completion, "the model")
    except ModelError as failure:
        return replace(result, error=str(failure).rstrip("."), too_large=isinstance(failure, TooLarge))
    return result
