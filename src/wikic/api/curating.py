"""Changing a wiki by decision. Only `compare` ever calls a model."""

import os

from wikic.api.base import Base
from wikic.results import Report, Review, Undone


class Curating(Base):
    def rm(self, *sources: str | os.PathLike[str], dry_run: bool = False, review: bool = False) -> Report:
        """Take out exactly the facts of some sources: URLs, files, folders or raw files. No file is deleted."""
        from wikic.pipeline import curation

        return curation.remove(self.path, [os.fspath(s) for s in sources], dry_run, review)

    def mv(self, page: str, destination: str) -> Report:
        """Give a page a new title or path. The links that lead to it follow."""
        from wikic.pipeline import curation

        return curation.move(self.path, page, destination)

    def merge(self, page: str, into: str) -> Report:
        """Join two pages that are about one thing. Later sources on either go to `into`."""
        from wikic.pipeline import curation

        return curation.merge(self.path, page, into)

    def archive(self, page: str) -> Report:
        """Retire a page to `_archive/`. `mv` brings it back."""
        from wikic.pipeline import curation

        return curation.archive(self.path, page)

    def compare(self, *pages: str) -> Report:
        """Make a comparison page with a cited table, and keep it up to date."""
        from wikic.pipeline import curation

        return curation.compare(self.path, list(pages), self._options)

    def review(self, id: str | None = None) -> list[Review]:
        """The operations that wait for approval, each with its diff."""
        from wikic.pipeline import driver, held

        with driver.viewing(self.path) as workspace:
            return [held.describe(workspace, waiting) for waiting in held.waiting(workspace, id)]

    def approve(self, id: str) -> Report:
        """Apply a held operation, around any edits made since. No model is called."""
        from wikic.pipeline import curation

        return curation.approve(self.path, id)

    def reject(self, id: str) -> Report:
        """Discard a held operation."""
        from wikic.pipeline import curation

        return curation.reject(self.path, id)

    def undo(self) -> Undone:
        """Reverse the last operation. Raises ConflictError if that would destroy a later edit."""
        from wikic.pipeline.driver import undo

        return undo(self.path)
