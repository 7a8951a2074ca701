"""The tools that keep the wiki in order. Their docstrings are what an agent is shown."""

from typing import Annotated

from pydantic import Field

from wikic.data import layout
from wikic.errors import UsageError
from wikic.markdown import frontmatter
from wikic.mcp.jobs import Caller
from wikic.mcp.replies import changes, lines, outcome
from wikic.mcp.writing import Reason, Tools

Page = Annotated[str, Field(min_length=1, description="A path or title.")]


class CuratingTools(Tools):
    def _movable(self, page: str) -> str:
        """Out of memory/ or queries/, an agent's or a model's words would be taken for a person's."""
        file = self._wiki.read_file(page)
        if file.path.removeprefix(layout.ARCHIVE).startswith((layout.MEMORY, layout.QUERIES)):
            raise UsageError(f"{file.path} stays where it is. To change memory, use kb_remember and kb_forget.")
        if frontmatter.parse(file.text).meta.get("derived"):
            raise UsageError(f"{file.path} stays where it is: wikic makes it from the sources and the pages.")
        return file.path

    def kb_move(self, caller: Caller, page: Page, to: Page, reason: Reason) -> str:
        """Give a page a new title or path. Links follow."""
        return changes(self._as(caller, reason).mv(self._movable(page), to, review=self._review))

    def kb_merge(self, caller: Caller, page: Page, into: Page, reason: Reason) -> str:
        """Join two pages about one thing. No fact is lost, and links follow."""
        return changes(self._as(caller, reason).merge(self._movable(page), into, review=self._review))

    def kb_lint_fix(self, caller: Caller, reason: Reason) -> str:
        """Apply lint's safe fixes."""
        done = self._as(caller, reason).lint(fix=True, review=self._review)
        counts = f"Fixed: {done.fixed:,}. Left for kb_lint to show: {len(done.findings):,}."
        return outcome(lines(counts, *(f"updated: {path}" for path in done.changed[:15])), done.review, done.warnings)

    def kb_propose_tags(
        self,
        caller: Caller,
        tags: Annotated[dict[str, str], Field(description="Each tag, with a few words on what it covers.")],
        reason: Reason,
    ) -> str:
        """Propose tags for SCHEMA.md. They can be used once a person approves."""
        report = self._as(caller, reason).propose_tags(tags)
        return outcome("These tags can be used already.", report.review, report.warnings)
