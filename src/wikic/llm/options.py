"""How a `Wiki` reaches a model. None of it ever comes from the wiki's own files."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from wikic.errors import UsageError

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is finished, and how much there is."""

JOBS = 16


@dataclass(frozen=True)
class Options:
    model: str | None = None
    judge: str | None = None
    jobs: int = JOBS
    context_window: int | None = None
    max_calls: int | None = None
    verify: bool = False
    progress: Progress | None = None
    signature: str = ""  # Who is acting and why, for the log.


def number_from_environment(name: str) -> int | None:
    value = os.environ.get(name, "").strip()
    if value and not (value.isdecimal() and int(value) > 0):
        raise UsageError(f"{name} is {value!r}. Set it to a whole number above 0, or unset it.")
    return int(value) if value else None
