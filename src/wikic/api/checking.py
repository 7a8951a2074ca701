"""Checking a wiki's health."""

from typing import TYPE_CHECKING

from wikic import disk
from wikic.api.base import Base

if TYPE_CHECKING:
    from wikic.lint.core import LintReport


class Checking(Base):
    def lint(self) -> "LintReport":
        from wikic import storage
        from wikic.lint.core import LintReport, check

        disk.require_wiki(self.path)
        with storage.reading(self.path):
            return LintReport(list(check(self.path)))
