"""Replies on disk, one file a request, so that none is paid for twice."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from wikic.data.layout import digest
from wikic.llm.calls import validate
from wikic.llm.requests import Kind, Reply, Request

T = TypeVar("T")


class ReplyCache:
    """The replies of a model and of its judge. `write` stores a file; without it, new replies stay in memory."""

    def __init__(
        self, folder: Path, model: str, judge: str | None, write: Callable[[Path, bytes], None] | None
    ) -> None:
        self._model = model
        self._judge = judge or model
        self._folder = folder
        self._write = write
        self._known: dict[str, Reply[Any]] = {}

    def model_for(self, kind: Kind[Any]) -> str:
        return self._judge if kind.judged else self._model

    def _file(self, request: Request[Any]) -> Path:
        return self._folder / digest(self.model_for(request.kind), 12) / request.key[:2] / f"{request.key}.json"

    def get(self, request: Request[T]) -> Reply[T] | None:
        if request.key not in self._known:
            try:
                content = validate(request.kind, json.loads(self._file(request).read_bytes()))
                self._known[request.key] = Reply(content, self.model_for(request.kind))
            except (OSError, ValueError):
                return None
        return self._known[request.key]

    def put(self, request: Request[Any], content: Any) -> None:
        if self._write:
            self._write(self._file(request), json.dumps(dataclasses.asdict(content), ensure_ascii=False).encode())
        self._known[request.key] = Reply(content, self.model_for(request.kind))

    def mark_too_large(self, request: Request[Any]) -> None:
        """Have a request asked in parts. This is never stored, since the server may be mended."""
        self._known[request.key] = Reply(None, self.model_for(request.kind))
