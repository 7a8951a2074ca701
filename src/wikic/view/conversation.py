"""The viewer's one conversation. It lasts as long as the viewer, so a page that reloads loses none of it."""

import threading

from wikic.errors import UsageError
from wikic.export.site.answers import Turn
from wikic.search.results import Answer
from wikic.wiki import Wiki


class Conversation:
    """`turns` is replaced and never changed, so it can be read while a model is answering."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._lock = threading.Lock()
        self.turns: tuple[Turn, ...] = ()

    def ask(self, question: str) -> int:
        """Returns the number of the new turn, from 0."""
        with self._lock:
            self.turns += (Turn(question, self._answer(question, len(self.turns), save=False)),)
            return len(self.turns) - 1

    def save(self, number: int, question: str) -> None:
        """File a turn's answer in `queries/`. `question` guards against a page that shows an earlier conversation."""
        with self._lock:
            if number >= len(self.turns) or self.turns[number].question.split() != question.split():
                raise UsageError("That answer is from an earlier conversation. Ask the question again.")
            saved = Turn(question, self._answer(question, number, save=True))
            self.turns = (*self.turns[:number], saved, *self.turns[number + 1 :])

    def clear(self) -> None:
        with self._lock:
            self.turns = ()

    def _answer(self, question: str, number: int, save: bool) -> Answer:
        history = [(turn.question, turn.answer.answer) for turn in self.turns[:number]]
        return self._wiki.query(question, history=history, save=save)
