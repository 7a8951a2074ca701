"""A conversation with a wiki, and reading a follow-up question in the light of the ones before."""

import re
from collections.abc import Callable, Sequence
from functools import reduce

from wikic.errors import UsageError
from wikic.language import vocabulary
from wikic.language.tokens import written_names
from wikic.search.question import has_subject
from wikic.search.results import Answer, Support

History = Sequence[tuple[str, str]]
"""Earlier questions with the texts of their answers, oldest first."""

_REFERS_BACK = re.compile(vocabulary.pattern("REFERS_BACK"), re.I)


def _with_subject(earlier: str, question: str) -> str:
    """A follow-up borrows what it lacks: the names of the question before, what that asked of them, or both."""
    names, earlier_names = written_names(question), written_names(earlier)
    has_topic = not asks_for_more(reduce(lambda text, name: text.replace(name, " "), names, question))
    if has_topic and (names or not _REFERS_BACK.search(question)):
        return question
    if names and not _REFERS_BACK.match(question):
        return question
    if names:
        borrowed = earlier.replace(earlier_names[0], names[0]) if earlier_names else earlier
    else:
        borrowed = ", ".join(earlier_names) if has_topic and earlier_names else earlier
    return f"{question} ({borrowed})"


def asks_for_more(question: str) -> bool:
    """Whether it has no words of its own, as "and why does it do that?" has none."""
    return not has_subject(_REFERS_BACK.sub(" ", question))


def standalone(question: str, history: History) -> str:
    """The question with enough of the earlier ones to be searched for and filed alone."""
    return reduce(_with_subject, [*(asked for asked, _ in history[-8:]), question])


class Chat:
    """Questions that may refer to earlier ones. `Wiki.chat` makes one.

    >>> chat = wiki.chat()
    >>> chat.ask("What does the sluice do?").answer
    >>> chat.ask("And why does it do that?").answer
    >>> chat.save().saved
    """

    def __init__(self, query: Callable[..., Answer]) -> None:
        self.history: list[tuple[str, str]] = []
        self._query = query
        self._last: Answer | None = None

    @property
    def sources(self) -> list[Support]:
        """The citations of the last answer."""
        return self._last.citations if self._last else []

    def ask(self, question: str) -> Answer:
        self._last = self._query(question, history=self.history)
        self.history.append((question, self._last.answer))
        return self._last

    def save(self) -> Answer:
        """File the last answer in `queries/`. The model's replies are cached, so it is not called again."""
        if not (self._last and self._last.answered):
            raise UsageError("There is no answer to save. Ask a question first.")
        if not self._last.saved:
            self._last = self._query(self.history[-1][0], history=self.history[:-1], save=True)
        return self._last
