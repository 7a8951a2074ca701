"""`cli:claude` and `cli:codex`: the user's own agent program as the model, on the user's own login.

The program gets the prompt on stdin, an empty working folder, and no tools, MCP servers or hooks.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from wikic.errors import ModelError
from wikic.llm.answerer import Busy, Completion, Denied, Refused, TooLarge, Transient, Unreachable
from wikic.llm.calls import Call, with_problem
from wikic.llm.options import NO_HOOKS, PROGRAM, Options
from wikic.llm.requests import Message
from wikic.llm.responses import FLAGGED, OVERFLOW, brief, count, dig

JOBS = 4
TIMEOUT = 900

_FAILURES: tuple[tuple[str, type[ModelError], str], ...] = (
    ("unknown option|unexpected argument", Unreachable, "{name} is too old ({said}). Update it."),
    (
        "issue with the selected model|not a recognized model|model is not supported|not available with .* plan",
        Unreachable,
        "{name} cannot use that model ({said}). Name another after the slash.",
    ),
    (
        "(invalid|incorrect) api key|credit balance|organization has been disabled",
        Denied,
        "{name} has an API key that does not work ({said}). Unset {key} to use your login.",
    ),
    (
        r"not (logged|signed) in|/login|(log|sign) ?in again|unauthorized|\b401\b|oauth|authenticat",
        Denied,
        "{name} is not logged in ({said}). Run `{login}`.",
    ),
    (
        "hit your .{0,20}limit|(usage|spend) limit reached|usage credits|out of credits|quota",
        Denied,
        "{name} has reached its usage limit ({said}). Wait until it resets.",
    ),
    (
        r"\b(429|503|529)\b|overloaded|temporarily limiting|at capacity|rate limit",
        Busy,
        "The service behind {name} is busy ({said}).",
    ),
    (
        f"{FLAGGED.pattern}|can't help with this",
        Refused,
        "{name} refused ({said}). Name another model for it, or remove the source.",
    ),
    (f"{OVERFLOW.pattern}|output token maximum", TooLarge, "{said}"),
    ("unable to connect|can't reach|ssl certificate", Unreachable, "{name} is offline ({said}). Check the network."),
    (r"\b50[024]\b|timed out|mid-response|stream disconnected", Transient, "{name} failed: {said}."),
)
"""What a program says when it fails, what that means, and how wikic words it. The first match counts."""


def _prompt(messages: list[Message]) -> str:
    """Chat turns as one text: the instructions, a worked example if there is one, and the input."""
    *earlier, last = messages
    tags = {"system": "instructions", "user": "example_input", "assistant": "example_reply"}
    parts = [*((tags[message["role"]], message["content"]) for message in earlier), ("input", last["content"])]
    return "\n\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in parts)


def _json_lines(output: str) -> Iterator[Any]:
    for line in output.split("\n"):
        with suppress(ValueError):
            yield json.loads(line)


class Program(ABC):
    """`model` is the program's own name for a model, or empty for its default.

    `login` is its command for logging in, and `key` the variable whose API key it prefers to a login.
    """

    name: str
    login: str
    key: str
    shared_tokens: int | None = None

    def __init__(self, model: str, options: Options) -> None:
        found = shutil.which(self.name)
        if not found:
            raise Unreachable(f"There is no `{self.name}` on PATH. Install it, or name another model.")
        self.place = str(Path(found).absolute())
        self.window, self.jobs = options.context_window, min(options.jobs, JOBS)
        self._model, self._options = model, options

    @abstractmethod
    def _arguments(self, schema: str, scratch: Path) -> list[str]: ...

    @abstractmethod
    def _environment(self) -> dict[str, str]: ...

    @abstractmethod
    def _read(self, output: str, scratch: Path) -> Completion | str:
        """The reply, or what the program said went wrong."""

    def complete(self, call: Call, problem: str) -> Completion:
        if call.images:
            raise Unreachable(f"{PROGRAM}{self.name} is not shown images. Name a model at an endpoint.")
        with tempfile.TemporaryDirectory(prefix="wikic-", ignore_cleanup_errors=True) as temporary:
            scratch = Path(temporary)
            (scratch / "empty").mkdir()
            command = [self.place, *self._arguments(json.dumps({"title": call.kind.name, **call.schema}), scratch)]
            try:
                done = subprocess.run(
                    [*command, "--model", self._model] if self._model else command,
                    input=_prompt(with_problem(call.messages, problem)).encode(),
                    capture_output=True,
                    cwd=scratch / "empty",
                    env={**self._environment(), NO_HOOKS: "1"},
                    timeout=TIMEOUT,
                )
            except subprocess.TimeoutExpired:
                raise Unreachable(f"`{self.name}` did not answer in {TIMEOUT // 60} minutes. Try it by hand.") from None
            except OSError as error:
                raise Unreachable(f"Cannot run {self.place}: {error.strerror}. Install it again.") from None
            reply = self._read(done.stdout.decode(errors="replace"), scratch)
        if isinstance(reply, Completion):
            return reply
        printed = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        errors = [line for line in printed if "error" in line.lower()] or printed
        raise self._failure(reply or (errors[-1] if errors else f"exit code {done.returncode}"))

    def _failure(self, message: str) -> ModelError:
        said = brief(message)
        for pattern, failure, wording in _FAILURES:
            if re.search(pattern, message, re.I):
                return failure(wording.format(name=f"`{self.name}`", said=said, login=self.login, key=self.key))
        return ModelError(f"`{self.name}` failed: {said}.")


class Claude(Program):
    name, login, key = "claude", "claude auth login", "ANTHROPIC_API_KEY"

    def _arguments(self, schema: str, scratch: Path) -> list[str]:
        effort = ["--effort", self._options.reasoning_effort] if self._options.reasoning_effort else []
        return [
            *("-p", "--output-format", "json", "--json-schema", schema),
            # --safe-mode turns off hooks, plugins and CLAUDE.md and keeps the login, which --bare does not.
            *("--tools", "", "--strict-mcp-config", "--safe-mode", "--no-session-persistence"),
            # The program's own system prompt is long, and about writing code.
            *("--system-prompt", "Follow the instructions that open the message."),
            *effort,
        ]

    def _environment(self) -> dict[str, str]:
        limit = self._options.max_output_tokens
        return dict(os.environ) | ({"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(limit)} if limit else {})

    def _read(self, output: str, scratch: Path) -> Completion | str:
        try:
            printed = json.loads(output)
        except ValueError:
            return ""
        result = dig(printed, -1) or printed  # With the user's verbose setting, it prints a list of all messages.
        if not isinstance(result, dict):
            return ""
        if result.get("is_error") or result.get("subtype", "success") != "success":
            return str(result.get("result") or dig(result, "errors", 0) or result.get("subtype"))
        answer = result.get("structured_output")
        inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        return Completion(
            str(result.get("result", "")) if answer is None else json.dumps(answer),
            sum(count(result, "usage", name) for name in inputs),
            count(result, "usage", "output_tokens"),
        )


class Codex(Program):
    name, login, key = "codex", "codex login", "CODEX_API_KEY"
    # Codex has no one switch for its tools. MCP servers come from the user's configuration, which is not read.
    _FEATURES = (
        *("shell_tool", "unified_exec", "view_image", "hooks", "apps", "plugins", "multi_agent"),
        *("browser_use", "computer_use", "image_generation"),
    )

    def _arguments(self, schema: str, scratch: Path) -> list[str]:
        (scratch / "schema.json").write_text(schema, "utf-8")
        settings = ['web_search="disabled"', *(f"features.{feature}=false" for feature in self._FEATURES)]
        if self._options.reasoning_effort:
            settings.append(f"model_reasoning_effort={json.dumps(self._options.reasoning_effort)}")
        return [
            *("exec", "-", "--json", "--output-schema", str(scratch / "schema.json"), "-o", str(scratch / "reply")),
            *("--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only"),
            *(word for setting in settings for word in ("-c", setting)),
        ]

    def _environment(self) -> dict[str, str]:
        """Without wikic's own endpoint, to which Codex would otherwise send its login."""
        return {name: value for name, value in os.environ.items() if name not in ("OPENAI_BASE_URL", "OPENAI_API_KEY")}

    def _read(self, output: str, scratch: Path) -> Completion | str:
        events = {dig(event, "type"): event for event in _json_lines(output)}
        file = scratch / "reply"
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if "turn.failed" in events or not (text or "turn.completed" in events):
            return str(dig(events, "turn.failed", "error", "message") or dig(events, "error", "message") or "")
        usage = dig(events, "turn.completed", "usage")
        return Completion(text, count(usage, "input_tokens"), count(usage, "output_tokens"))


PROGRAMS: dict[str, type[Claude | Codex]] = {"claude": Claude, "codex": Codex}


def open_program(model: str, options: Options) -> Program:
    """The program that a name such as `cli:claude` or `cli:claude/opus` stands for."""
    name, _, own_model = model.removeprefix(PROGRAM).partition("/")
    if name not in PROGRAMS:
        raise Unreachable(f"wikic cannot run {model}. Name {' or '.join(PROGRAM + each for each in PROGRAMS)}.")
    return PROGRAMS[name](own_model, options)


def installed() -> list[str]:
    """The names, for `--model`, of the programs on PATH. None of them is run."""
    return [PROGRAM + name for name in PROGRAMS if shutil.which(name)]
