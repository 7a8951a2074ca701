"""Vectors for texts, from an OpenAI-compatible embeddings endpoint."""

import math
import os
from array import array
from collections.abc import Sequence
from functools import cached_property

from wikic.errors import ModelError
from wikic.llm.answerer import Rejected, TooLarge
from wikic.llm.options import Progress
from wikic.llm.retries import with_retries
from wikic.llm.server import Server
from wikic.llm.throttle import Throttle

_REMEDY = "Check WIKIC_EMBEDDINGS_URL or OPENAI_BASE_URL and the model's name, or search without --embeddings."


class Embedder:
    def __init__(self, model: str, progress: Progress | None = None) -> None:
        self.model = model
        self._batch: int | None = None
        self._throttle = Throttle(1, progress=progress)

    @cached_property
    def _server(self) -> Server:
        """A server of its own gets a key of its own, never the one for OPENAI_BASE_URL."""
        if url := os.environ.get("WIKIC_EMBEDDINGS_URL", "").strip():
            return Server(url, os.environ.get("WIKIC_EMBEDDINGS_KEY", ""), "WIKIC_EMBEDDINGS_URL")
        return Server.from_environment()

    def embed(self, texts: Sequence[str]) -> "list[array[float]]":
        """A vector of length 1 for each text. A batch that the server refuses is halved, and stays that small."""
        vectors: list[array[float]] = []
        while len(vectors) < len(texts):
            batch = texts[len(vectors) :][: self._batch]
            try:
                vectors += self._request(batch)
            except ModelError as error:
                if len(batch) == 1 or not isinstance(error, Rejected | TooLarge):
                    cause = str(error).partition(" Check ")[0].rstrip(".")
                    raise ModelError(f"No embeddings: {cause}. {_REMEDY}") from None
                self._batch = len(batch) // 2
        return vectors

    def _request(self, texts: Sequence[str]) -> "list[array[float]]":
        body = {"model": self.model, "input": list(texts), "encoding_format": "float"}
        reply = with_retries(self._throttle, lambda: self._server.request("/embeddings", body))
        try:
            vectors = [
                array("f", item["embedding"]) for item in sorted(reply["data"], key=lambda i: i.get("index") or 0)
            ]
        except (AttributeError, LookupError, TypeError):
            vectors = []
        if len(vectors) != len(texts) or not all(vectors):
            raise ModelError("the server sent no vectors")
        lengths = (math.hypot(*vector) or 1 for vector in vectors)
        return [array("f", (x / length for x in vector)) for vector, length in zip(vectors, lengths, strict=True)]
