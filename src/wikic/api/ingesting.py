"""Bringing sources in, and keeping them current."""

import os
from collections.abc import Iterator, Sequence
from threading import Event
from typing import TYPE_CHECKING, TypedDict, Unpack

from wikic import disk
from wikic.api.base import Base
from wikic.results import Report

if TYPE_CHECKING:
    from wikic.pipeline.refreshing import Refreshed

Name = str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """How sources are read.

    `password` opens PDFs, and `encoding` overrides what is detected. `force` takes a page that looks like a
    login wall or an error. With `allow_private=False`, private addresses are refused even when they are named.
    The limits are for each source: 200 MB, 50 million characters, 10 redirects and 120 seconds unless given.
    """

    password: str | None
    encoding: str | None
    force: bool
    allow_private: bool
    max_megabytes: float
    max_chars: int
    max_redirects: int
    timeout: float


class Ingesting(Base):
    def ingest(
        self,
        *sources: Name,
        compile: bool = True,
        dry_run: bool = False,
        review: bool = False,
        within: Name | Sequence[Name] | None = None,
        **reading: Unpack[ReadOptions],
    ) -> Report:
        """Store URLs, files, folders, lists of URLs or `-` for stdin in `raw/`, and compile them.

        It creates the wiki if need be. A source that cannot be read is reported as failed, and the rest go on.
        With `within`, files are read only from those folders, links followed, and stdin not at all.
        """
        from wikic.pipeline.driver import Mode
        from wikic.pipeline.ingestion import ingest
        from wikic.sources import Policy

        named = [within] if isinstance(within, str | os.PathLike) else within
        folders = None if named is None else tuple(disk.user_path(folder).resolve() for folder in named)
        names = [os.fspath(source) for source in sources]
        return ingest(
            self.path, names, self._compiling(), Mode(dry_run, review), compile, Policy(within=folders, **reading)
        )

    def refresh(
        self,
        *sources: str,
        compile: bool = True,
        dry_run: bool = False,
        review: bool = False,
        **reading: Unpack[ReadOptions],
    ) -> "Refreshed":
        """Fetch again all sources that came from URLs, or those named, and compile the ones that changed."""
        from wikic.pipeline.driver import Mode
        from wikic.pipeline.refreshing import refresh
        from wikic.sources import Policy

        return refresh(self.path, list(sources), self._compiling(), Mode(dry_run, review), compile, Policy(**reading))

    def watch(self, *, interval: float = 1.0, stop: Event | None = None) -> Iterator[Report]:
        """Compile what is dropped into `raw/`, and yield a report each time, until `stop` is set."""
        from wikic.pipeline.watching import watch

        return watch(self.path, self._compiling(), interval, stop or Event())
