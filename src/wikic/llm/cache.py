"""Replies on disk, one file a request, so that none is paid for twice."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from wikic.data.layout import digest
from wikic.llm.calls import validate
from wikic.llm.requests import Reply, Request

T = TypeVar("T")


class ReplyCache:
    """One model's replies. `write` stores a file; without it, new replies are kept in memory only."""

    def __init__(self, folder: Path, model: str, write: Callable[[Path, bytes], None] | None) -> None:
        self.model = model
        self._folder = folder / digest(model, 12)
        self._write = write
        self._known: dict[str, Reply[Any]] = {}

    def _file(self, request: Request[Any]) -> Path:
        return self._folder / request.key[:2] / f"{request.key}.json"

    def get(self, request: Request[T]) -> Reply[T] | None:
        if request.key not in self._known:
            try:
                data = json.loads(self._file(request).read_bytes())
                self._known[request.key] = Reply(None if data is None else validate(request.kind, data), self.model)
            except (OSError, ValueError):
                return None
        return self._known[request.key]

    def put(self, request: Request[Any], content: Any, lasting: bool = True) -> None:
        """Keep a reply. None says that the request is too large. What is not `lasting` holds for this run."""
        if self._write and lasting:
            data = None if content is None else dataclasses.asdict(content)
            self._write(self._file(request), json.dumps(data, ensure_ascii=False).encode())
        self._known[request.key] = Reply(content, self.model)

    def forget(self, request: Request[Any]) -> None:
        self._known.pop(request.key, None)
        if self._write:
            self._file(request).unlink(missing_ok=True)
