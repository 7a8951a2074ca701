"""Bringing sources in."""

import os

from wikic.api.base import Base
from wikic.results import Report


class Ingesting(Base):
    def ingest(
        self,
        *sources: str | os.PathLike[str],
        compile: bool = True,
        dry_run: bool = False,
        review: bool = False,
    ) -> Report:
        """Store URLs, files, folders or `-` for stdin in `raw/`, and compile them. It creates the wiki if need be."""
        from wikic.pipeline.driver import Mode
        from wikic.pipeline.ingestion import ingest

        return ingest(self.path, [os.fspath(s) for s in sources], self._options, Mode(dry_run, review), compile)
