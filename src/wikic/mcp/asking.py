"""The tools that answer a question and file the answer. Their docstrings are what an agent is shown."""

from typing import Annotated

from pydantic import Field

from wikic.errors import UsageError
from wikic.markdown.inline import shorten
from wikic.mcp.jobs import Caller
from wikic.mcp.reading import Words
from wikic.mcp.replies import ROOM, lines, outcome, web_label
from wikic.mcp.settings import Settings
from wikic.mcp.writing import Reason, Tools
from wikic.memory.phrasing import is_command
from wikic.search.results import AUTHORS, Support
from wikic.wiki import Wiki

Earlier = Annotated[list[str] | None, Field(description="For a follow-up: the earlier questions, oldest first.")]

_CITATIONS = 20


def _citation(number: int, cited: Support) -> str:
    scan = cited.picture and f"machine-read from {cited.picture}"
    notes = "; ".join(filter(None, [AUTHORS.get(cited.by), cited.layer and f"layer {cited.layer}", scan]))
    return shorten(f"[{number}] {cited.raw or cited.page}:{cited.lines[0]}" + (f" ({notes})" if notes else ""), 200)


class AskingTools(Tools):
    def __init__(self, wiki: Wiki, settings: Settings) -> None:
        super().__init__(wiki, settings)
        self._answers: dict[str, str] = {}

    def _history(self, question: str, earlier: list[str] | None) -> list[tuple[str, str]]:
        """The agent repeats only its questions. The answers are those that this server gave."""
        if is_command(question):
            raise UsageError("This is something to remember, not a question. Use kb_remember.")
        return [(asked, self._answers.get(asked, "")) for asked in earlier or ()]

    def kb_ask(self, question: Words, earlier: Earlier = None) -> str:
        """Answer a question from the wiki, with citations, or say that it does not know."""
        answer = self._wiki.query(question, history=self._history(question, earlier), log=False)
        self._answers[question] = answer.answer
        origins = list(dict.fromkeys(cited.origin for cited in answer.citations if cited.origin))
        cited = lines(*(_citation(*pair) for pair in enumerate(answer.citations[:_CITATIONS], 1)))
        notes = outcome(cited, None, answer.warnings[:2])
        room = ROOM - len(notes)
        cut = "[Cut short. Ask a narrower question, or read the cited files.]" if len(answer.answer) > room else None
        return lines(web_label(origins), answer.answer[:room], cut, notes)

    def kb_save_answer(self, caller: Caller, question: Words, reason: Reason, earlier: Earlier = None) -> str:
        """File kb_ask's answer to this question in queries/, where searches find it."""
        wiki, history = self._as(caller, reason), self._history(question, earlier)
        answer = wiki.query(question, save=True, history=history, review=self._review)
        if not answer.saved:
            raise UsageError(lines("Nothing was filed.", *answer.warnings, None if answer.answered else answer.answer))
        return outcome(
            f"{'filed already' if answer.reused else 'filed'}: {answer.saved}", answer.review, answer.warnings
        )
