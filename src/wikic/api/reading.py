"""Searching a wiki and asking it questions."""

from typing import TYPE_CHECKING

from wikic.api.base import Base

if TYPE_CHECKING:
    from wikic.search.query import Answer


class Reading(Base):
    def query(self, question: str) -> "Answer":
        """A cited answer, or one with `answered` false."""
        from wikic.pipeline.driver import append_log, viewing
        from wikic.search.query import answer

        with viewing(self.path) as workspace:
            result = answer(workspace, question)
        append_log(self.path, "query", question, ["Answered" if result.answered else "Not in this wiki"])
        return result
