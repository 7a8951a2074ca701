"""Searching a wiki and asking it questions."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikic import clock
from wikic.api.base import Base
from wikic.errors import UsageError

if TYPE_CHECKING:
    from wikic.search.library import Shelf
    from wikic.search.results import Answer, Context, Excerpt, Hit

_SCOPES = {"all": ("page", "raw", "memory", "answer"), "pages": ("page", "memory", "answer"), "raw": ("raw",)}


def _text(text: str) -> str:
    """Without the bytes that a terminal passed on but could not decode."""
    return text.encode(errors="replace").decode()


class Reading(Base):
    def _shelf(self, embeddings: str | None = "") -> "Shelf":
        from wikic.search.library import Shelf

        model = os.environ.get("WIKIC_EMBEDDINGS", "") if embeddings is None else embeddings
        return Shelf(self.path, self.base, model.strip() or None, self._options.progress)

    def search(
        self,
        text: str,
        k: int = 10,
        scope: str = "all",
        *,
        type: str | None = None,
        tag: str | Sequence[str] | None = None,
        status: str | None = None,
        archived: bool = False,
        explain: bool = False,
        embeddings: str | None = None,
    ) -> "list[Hit]":
        """The `k` best files, each with its best section. `scope` is "all", "pages" or "raw".

        `type`, `tag` and `status` filter by frontmatter; several tags must all be there. `archived` adds
        `_archive/`, removed sources, old versions and stale saved answers. `explain` fills each hit's `why`.
        `embeddings` names a model for semantic search, and defaults to `WIKIC_EMBEDDINGS`.
        """
        from wikic.search.hits import search
        from wikic.search.index import Filter
        from wikic.search.library import consult

        if scope not in _SCOPES or k < 1:
            raise UsageError('`scope` must be "all", "pages" or "raw", and `k` 1 or more.')
        tags = (tag,) if isinstance(tag, str) else tuple(tag or ())
        only = Filter(
            clock.today(), _SCOPES[scope], type, tuple(filter(None, tags)), status and status.casefold(), archived
        )
        return consult(self._shelf(embeddings), lambda library: search(library, _text(text), k, only, explain))

    def context(
        self, text: str, *, max_items: int = 3, max_chars: int = 1200, embeddings: str | None = None
    ) -> "Context":
        """The sentences that bear on some text, labelled for a prompt. Empty when nothing is relevant."""
        from wikic.search.context import context
        from wikic.search.library import consult

        if max_items < 1 or max_chars < 1:
            raise UsageError("`max_items` and `max_chars` must be 1 or more.")
        return consult(self._shelf(embeddings), lambda library: context(library, _text(text), max_items, max_chars))

    def read(self, page: str, *, offset: int = 0, limit: int | None = 8000) -> "Excerpt":
        """A page or raw file by path, file name, title or alias, or with `#Section` one section of it.

        It gives at most `limit` characters from `offset` on, and `next_offset` says where the rest begins.
        """
        from wikic.search.excerpts import read
        from wikic.search.library import consult

        if offset < 0 or (limit is not None and limit < 1):
            raise UsageError("`offset` must be 0 or more, and `limit` 1 or more.")
        return consult(self._shelf(), lambda library: read(library, _text(page), offset, limit))

    def query(self, question: str, *, save: bool = False, embeddings: str | None = None) -> "Answer":
        """A cited answer, or one with `answered` false. `save` files it in `queries/`."""
        from wikic.search.query import query

        if not question.strip():
            raise UsageError("The question is empty. Say what you want to know.")
        return query(self._shelf(embeddings), _text(question), self._options, save)
