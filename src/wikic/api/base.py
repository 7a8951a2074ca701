"""What every method of `Wiki` starts from."""

import os
from collections.abc import Sequence

from wikic import disk
from wikic.errors import UsageError
from wikic.options import JOBS, Options, Progress, number_from_environment


class Base:
    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        model: str | None = None,
        base: Sequence[str | os.PathLike[str]] | None = None,
        jobs: int | None = None,
        context_window: int | None = None,
        max_calls: int | None = None,
        verify: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Nothing is created yet. A wiki of a newer format is refused.

        `path` defaults to `WIKI_PATH`, then the nearest folder upward with a SCHEMA.md, then `./wiki`.
        `model` defaults to `WIKIC_MODEL`; with none, or with "", the built-in compiler runs.
        `base` lists read-only wikis that are searched under this one, and defaults to `WIKI_BASE`.
        `jobs` calls are made at once, and `max_calls` at most in one operation. `context_window` is the
        model's, in tokens. `verify` asks the model for a second opinion on every sentence.
        """
        if (jobs is not None and jobs < 1) or (max_calls is not None and max_calls < 0):
            raise UsageError("`jobs` must be 1 or more, and `max_calls` 0 or more.")
        self.path = disk.find_wiki(path)
        layers = os.environ.get("WIKI_BASE", "").split(os.pathsep) if base is None else base
        self.base = tuple(disk.user_path(layer).resolve() for layer in layers if layer)
        for root in (self.path, *self.base):
            disk.refuse_newer_format(root)
        self._options = Options(
            model=(os.environ.get("WIKIC_MODEL", "") if model is None else model).strip() or None,
            jobs=jobs or number_from_environment("WIKIC_JOBS") or JOBS,
            context_window=context_window or number_from_environment("WIKIC_CONTEXT_WINDOW"),
            max_calls=max_calls,
            verify=verify,
            progress=progress,
        )

    @property
    def model(self) -> str | None:
        return self._options.model

    def _compiling(self) -> Options:
        """The options of an operation that reads sources."""
        if self._options.verify and not self.model:
            raise UsageError("--verify needs a model. Name one with --model or WIKIC_MODEL.")
        return self._options

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"
