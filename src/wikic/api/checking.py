"""Checking a wiki's health."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wikic import disk
from wikic.api.base import Base

if TYPE_CHECKING:
    from wikic.lint.findings import LintReport
    from wikic.lint.reference import Explained


class Checking(Base):
    def lint(
        self,
        *,
        fix: bool = False,
        diff: bool = False,
        strict: bool = False,
        deep: bool = False,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        baseline: str | os.PathLike[str] | bool = True,
        update_baseline: bool = False,
        cache: bool = True,
    ) -> "LintReport":
        """Check any folder of Markdown pages. No file of it is written without `fix` or `update_baseline`.

        `fix` makes the safe edits first, and `diff` only shows them. `strict` fails on warnings too. `deep` asks
        the model for contradictions and gaps. `select` and `ignore` name rules. `baseline` is a file of findings
        to hide: by default the wiki's own, if it has one, and with False none.
        """
        from wikic.lint.run import Job, lint

        known = baseline if isinstance(baseline, bool) else disk.user_path(baseline)
        job = Job(fix, diff, strict, deep, select, ignore, known, update_baseline, cache)
        return lint(self.path, job, self._options)

    @staticmethod
    def lint_rules(name: str = "") -> "list[Explained]":
        """What each lint rule checks and why, or only the rule with this name."""
        from wikic.lint.reference import explain

        return explain(name)
