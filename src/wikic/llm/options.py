"""How a `Wiki` reaches a model. None of it ever comes from the wiki's own files."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from wikic.errors import UsageError

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is finished, and how much there is."""

WAITING = "Waiting"
"""How a report of progress begins while a server has asked for a pause."""

JOBS = 16
PROGRAM = "cli:"
"""A model whose name begins so is a program on this machine."""
NO_HOOKS = "WIKIC_NO_HOOKS"
"""A variable that silences wikic's hooks. It is set for the programs that wikic itself starts."""


@dataclass(frozen=True)
class Options:
    model: str | None = None
    judge: str | None = None
    jobs: int = JOBS
    context_window: int | None = None
    max_calls: int | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    max_output_tokens: int | None = None
    progress: Progress | None = None
    signature: str = ""  # Who is acting and why, for the log.
    review: bool = False  # Whether the operation's changes wait for approval.
    log_queries: bool = True

    def without_model(self) -> "Options":
        """For an operation that asks no model, and is still signed, followed and held as this one."""
        return Options(progress=self.progress, signature=self.signature, review=self.review)

    def sampling(self, limit_name: str) -> dict[str, object]:
        """The settings that the user made, as fields of a chat request. Services differ on the limit's name."""
        fields = {
            "temperature": self.temperature,
            "reasoning_effort": self.reasoning_effort,
            limit_name: self.max_output_tokens,
        }
        return {name: value for name, value in fields.items() if value is not None}


def text_or_environment(given: str | None, name: str) -> str | None:
    """An empty `given` turns off what the environment names."""
    return (os.environ.get(name, "") if given is None else given).strip() or None


def temperature_or_environment(given: float | None) -> float | None:
    value = os.environ.get("WIKIC_TEMPERATURE", "").strip() if given is None else str(given)
    if value and not re.fullmatch(r"\d+\.?\d*|\.\d+", value):
        raise UsageError(f"The temperature is {value!r}. Give --temperature or WIKIC_TEMPERATURE a number from 0 up.")
    return float(value) if value else None


def number_from_environment(name: str) -> int | None:
    value = os.environ.get(name, "").strip()
    if value and not (value.isdecimal() and int(value) > 0):
        raise UsageError(f"{name} is {value!r}. Set it to a whole number above 0, or unset it.")
    return int(value) if value else None
