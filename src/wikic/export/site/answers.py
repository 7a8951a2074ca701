"""An answer of the viewer's conversation as HTML, with a card of evidence for each citation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from wikic.export.contents import Contents
from wikic.export.site import addresses, excerpts, prose
from wikic.export.site.cards import UNCHECKED, Card
from wikic.export.site.linking import Linking
from wikic.export.site.prose import Replacement
from wikic.export.site.wording import Words
from wikic.language.words import language_of
from wikic.markdown.links import find_links
from wikic.markdown.spans import mask
from wikic.search.results import Answer, Support

# The last run of numbers counts. One before it is the source's own reference.
_MARKS = re.compile(r"(?: |^)((?:\[\d{1,4}\])+)(?![\[(]| \[)", re.M)


@dataclass(frozen=True)
class Turn:
    """A question of a conversation, with its answer."""

    question: str
    answer: Answer


class TurnView:
    """Implements `prose.Context`. `number` is the turn's place in its conversation."""

    def __init__(self, turn: Turn, number: int, contents: Contents, linking: Linking, words: Words) -> None:
        self.question, self.answer, self.number = turn.question, turn.answer, number
        self._contents, self._linking, self._words = contents, linking, words
        self.wikilink, self.opening, self.image = linking.wikilink, linking.opening, linking.image
        self.cards = [self._card(cited, f"card_{number}_{at}") for at, cited in enumerate(self.answer.citations)]
        self.pages = list(dict.fromkeys(c.page for c in self.answer.citations if c.page and not c.layer))
        self.language = language_of(turn.question)
        self.body = Markup(prose.render(self.answer.answer, self, list(self._citations()))[0])

    def footnote(self, label: str, at: int) -> None:
        """An answer has no footnotes."""

    def inline_note(self, text: str) -> str:
        return escape(text)

    def _citations(self) -> Iterator[Replacement]:
        """Marks with cards. The date and link that follow a sentence in a terminal go to its card and to a list."""
        text = self.answer.answer
        for run in _MARKS.finditer(mask(text)):
            numbers = [int(number) for number in re.findall(r"\d+", run[1])]
            if all(1 <= number <= len(self.cards) for number in numbers):
                marks = (self.cards[number - 1].mark(number, f"#turn_{self.number}", self._words) for number in numbers)
                yield Replacement(*run.span(), "".join(marks))
        for date in {cited.date for cited in self.answer.citations if cited.date}:
            yield from (Replacement(*m.span()) for m in re.finditer(rf" ?\({re.escape(date)}\)(?= \[)", text))
        for link in find_links(text) if self.answer.citations else ():
            if not link.markdown and text[link.start - 1 : link.start] in (" ", "\n"):
                yield Replacement(link.start - (text[link.start - 1] == " "), link.end)

    def _card(self, cited: Support, name: str) -> Card:
        path = cited.raw or cited.page or ""
        place = " · ".join(filter(None, (self._words.lines(cited.lines), cited.date)))
        href = None if cited.layer else self._linking.href(path)
        if href is None:
            return Card(name, "", "", None, [], "", False, f"{path}, {place}: {cited.quote}")
        title = self._contents.title_of(path)
        if cited.raw is None:
            return Card(name, title, "", href, [], self._words(UNCHECKED[cited.by]), False, cited.quote)
        raw = self._contents.raw(path)
        spans = excerpts.find(raw, cited.lines, cited.quote)
        rows, more = excerpts.around(raw, cited.lines, spans)
        href += addresses.of_quote(spans, cited.lines)
        verdict = self._words("The answer rests on these lines.")
        return Card(name, title, place, href, rows, verdict, True, more=more, picture=self._linking.href(cited.picture))
