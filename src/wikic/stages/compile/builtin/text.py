"""The part of a document that is worth quoting, and where it uses a name."""

import re
from collections.abc import Iterable
from functools import cached_property

from wikic.data.passages import Passage
from wikic.language import vocabulary
from wikic.language.cues import is_whole
from wikic.language.names import fold, mentions
from wikic.language.scripts import width
from wikic.stages.compile.builtin.statements import Statement, statement_about
from wikic.stages.compile.document import Document

SHORT_NOTE = 8
"""A note of so few sentences has no room for asides: whatever it says something of is a subject."""

_BYLINES = 12  # How many of a document's first passages may say where it came from.
_LONGEST_PROSE = 900
_APPARATUS = re.compile(rf"[\W\d]*{vocabulary.pattern('APPARATUS')}\W*", re.I)
_METADATA = re.compile(rf"\W*{vocabulary.pattern('METADATA_LABEL')} ?[:：]", re.I)
_DATE_STAMP = re.compile(r"[^.。]{0,120}[:：] ?20\d\d-\d\d-\d\d[^.。]*$")
_MARKUP = re.compile(r"\W*https?://\S+$|</?[a-z]+\b|!\[|\[[A-Z][^\]]{15,}\]")  # Also a converter's note in brackets.
_PROMOTION = re.compile(vocabulary.pattern("PROMOTION"), re.I)
_COUNTERS = re.compile(r" \d+ \d+ (?:\d|[A-Z])| ∙ ")  # A post's likes and replies, run into its first sentence.
_INNER_CAPITAL = re.compile(r"(?:[a-z,] |[^\x00-\x7f] ?)(?=([A-Z]\w+))")


def _is_debris(text: str) -> bool:
    """Whether a paragraph is markup, promotion, or what was once a menu, a picture or a table."""
    if len(text) > _LONGEST_PROSE or text.count("://") > 2 or "%3C" in text or "(data:" in text:
        return True
    marks = "`" not in text and (text.count("|") > 1 or text.count('="') > 1)
    return marks or bool(_MARKUP.match(text) or _PROMOTION.search(text))


def _is_byline(passage: Passage, title: str) -> bool:
    """Whether one of a document's first passages only repeats its title, or says where and when it appeared."""
    text = passage.text
    if title.rstrip(".") in (text.rstrip("."), text.rstrip(".").partition(": ")[2]):
        return True
    stamped = passage.form != "item" and (_DATE_STAMP.match(text) or _COUNTERS.search(text))
    return bool(stamped or _METADATA.match(text) or (len(title) > 50 and title in text))


def _is_content(at: int, passage: Passage, title: str, headings: set[str]) -> bool:
    """Leaves out bylines, lists of contents and references, buttons and the debris of conversion."""
    text = passage.text
    if passage.form == "item" and text in headings and text not in passage.headings:
        return False
    if passage.procedure or passage.warning:
        return True
    if any(map(_APPARATUS.fullmatch, passage.headings)):
        return False
    if passage.is_block:
        return True
    if _is_debris(text) or (at < _BYLINES and _is_byline(passage, title)):
        return False
    return width(text) >= 24 or passage.form == "item" or ":" in text or "：" in text or is_whole(text, capital=False)


class Text:
    """Passages are given by their positions in the document.

    `content` are those worth quoting, and `prose` has the words of all that are no code, table or picture.
    `sentences` are the whole sentences among those that can be quoted apart from their section.
    """

    def __init__(self, document: Document) -> None:
        passages = document.passages
        headings = {heading for passage in passages for heading in passage.headings}
        self.content = [at for at, p in enumerate(passages) if _is_content(at, p, document.title, headings)]
        self.prose = {at: passages[at].text for at in self.content if not passages[at].is_block}
        told = [at for at in self.prose if not passages[at].procedure]
        whole = (at for at in told if not passages[at].depth and is_whole(self.prose[at], capital=False))
        self.sentences = {at: self.prose[at] for at in whole}
        self.is_short = len(self.sentences) <= SHORT_NOTE and len(told) <= 2 * SHORT_NOTE

    @cached_property
    def _lowered(self) -> dict[int, str]:
        return {at: text.casefold() for at, text in self.prose.items()}

    @cached_property
    def _joined(self) -> str:
        return "\n".join(self.sentences.values())

    @cached_property
    def _proper_words(self) -> set[str]:
        ordinary = set(self._joined.split())
        return {word for word in _INNER_CAPITAL.findall(self._joined) if word.lower() not in ordinary}

    def is_proper_word(self, word: str) -> bool:
        """Whether a word has its capital inside a sentence too, and is never written without it."""
        return word in self._proper_words

    def has_in_lower_case(self, name: str) -> bool:
        return f" {name.lower()}" in self._joined

    def naming(self, name: str, places: Iterable[int] | None = None) -> list[int]:
        """The prose passages, or those of `places`, in which a name occurs."""
        stem, lowered = max(fold(name).split(), key=len, default="").removesuffix("y"), self._lowered
        likely = (at for at in (lowered if places is None else places) if at in lowered and stem in lowered[at])
        return [at for at in likely if mentions(self.prose[at], name)]

    def about(self, name: str, places: Iterable[int] | None = None) -> dict[int, Statement]:
        """The sentences, or those of `places`, that open with a name and say something of it."""
        naming = (at for at in self.naming(name, places) if at in self.sentences)
        return {at: statement for at in naming if (statement := statement_about(name, self.sentences[at]))}
