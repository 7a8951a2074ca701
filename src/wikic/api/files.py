"""A wiki's files, with the guards that an agent needs. Paths are relative to the wiki, or `kb://`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikic import disk
from wikic.api.remembering import Signing

if TYPE_CHECKING:
    from wikic.memory.browsing import FileText, Listing, Matches
    from wikic.memory.writing import Written
    from wikic.results import Report


class Files(Signing):
    def _await_writers(self) -> None:
        from wikic import storage

        disk.require_wiki(self.path)
        storage.wait_for_commit(self.path)

    def read_file(self, path: str, *, offset: int = 0, limit: int | None = None) -> "FileText":
        """Up to `limit` characters of a file as it is stored, with the hash that overwriting it takes."""
        from wikic.memory import browsing

        self._await_writers()
        return browsing.read_file(self.path, path, offset, limit)

    def list_dir(self, path: str = "", *, offset: int = 0, limit: int | None = None) -> "Listing":
        """The files and folders in one folder of the wiki."""
        from wikic.memory import browsing

        self._await_writers()
        return browsing.list_dir(self.path, path, offset, limit)

    def grep(
        self,
        pattern: str,
        path: str = "",
        *,
        literal: bool = False,
        ignore_case: bool = True,
        offset: int = 0,
        limit: int = 50,
    ) -> "Matches":
        """The lines that match a regular expression. One that takes over 5 s is stopped, and raises UsageError."""
        from wikic.memory import browsing

        self._await_writers()
        return browsing.grep(self.path, pattern, path, literal, ignore_case, offset, limit)

    def web_origins(self, path: str) -> list[str]:
        """The URLs that a source was fetched from, or that a page's sources were."""
        from wikic.memory import access

        return access.web_origins(self.path, path)

    def reaches_web(self, source: str) -> bool:
        """Whether `ingest` would fetch anything for this source: it is a URL, or a file that lists some."""
        from wikic.memory import access

        return access.reaches_web(source)

    def write_file(self, path: str, text: str, *, expected_hash: str | None = None, review: bool = False) -> "Written":
        """Create a page, or overwrite one. Raises ConflictError unless `expected_hash` is that of its last read.

        What it adds is labelled as an agent's. A change to what the compiler wrote is always held for review.
        """
        from wikic.memory import access, writing
        from wikic.pipeline.setup import ensure_wiki

        access.writable(self.path, path)
        writing.validate(text)
        ensure_wiki(self.path)
        return writing.write_file(self.path, path, text, expected_hash, self._owner, self._options, review)

    def describe(
        self,
        path: str,
        *,
        summary: str | None = None,
        tags: Sequence[str] | None = None,
        expected_hash: str | None = None,
        review: bool = False,
    ) -> "Written":
        """Set what index.md says of a page. Replacing a summary or tags takes the hash, as overwriting does."""
        from wikic.memory import writing

        return writing.describe(self.path, path, (summary, tags), expected_hash, self._owner, self._options, review)

    def update_index(self, *, review: bool = False) -> "Report":
        """Bring index.md and the links up to date with the pages. No source is read, and no model called."""
        from wikic.memory.remembering import perform
        from wikic.pipeline.plan import Start

        return perform(self.path, "index", lambda *_: (Start(), None), self._options, review)[1]
