"""What the index holds of a file: passages, made of statements."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from wikic.language import vocabulary
from wikic.language.words import is_cjk
from wikic.markdown.inline import is_lead_in, sentence_gap

_PRONOUN = re.compile(vocabulary.pattern("PRONOUN"))


class Place(NamedTuple):
    """Lines of a raw file, and the id of the claim that they make."""

    raw: str
    first: int
    last: int
    claim: str = ""


class Statement(NamedTuple):
    """A sentence, a table's row or some lines of code, at the lines `first` to `last` of its own file.

    `by` is "source" for a raw file's words, "page" for a compiled sentence, "person", "agent" or "memory".
    `header` is a row's header. `keywords` also find a remembered fact. `overrules` is the sentence that
    a correction replaced. Statements that give different figures for one thing share a `group`, which begins
    with "conflict" or "history". `gap` is the layout before it: a space, a line break or a blank line, then any list
    marker. `speaker` names whose turn it is part of.
    """

    text: str
    first: int
    last: int
    by: str
    places: tuple[Place, ...] = ()
    header: str = ""
    keywords: str = ""
    overrules: str = ""
    group: str = ""
    gap: str = "\n\n"
    is_code: bool = False
    speaker: str = ""

    @property
    def leads_in(self) -> bool:
        return is_lead_in(self.text)

    @property
    def asks(self) -> bool:
        return self.text.endswith(("?", "？"))

    @property
    def points_back(self) -> bool:
        """Whether it opens with a pronoun."""
        return _PRONOUN.match(self.text) is not None


def gap(before: Statement, after: Statement) -> str:
    """What goes between two statements on one line. Bullets that end with no stop would run together."""
    if before.last < after.first and before.text[-1:].isalnum():
        return "；" if is_cjk(before.text[-1]) else "; "
    return sentence_gap(before.text, after.text)


class Overruled(NamedTuple):
    """Words of a raw file that a person corrected or deleted on a page, where they read `sentence`."""

    raw: str
    first: int
    last: int
    quote: str
    sentence: str


@dataclass
class Section:
    headings: tuple[str, ...]
    statements: list[Statement]


def meaning(title: str, section: str, statements: list[Statement]) -> str:
    """A passage as it is sent to be embedded."""
    return "\n".join(filter(None, [title, section, " ".join(statement.text for statement in statements)]))[:2000]


@dataclass
class ParsedFile:
    """One file. `links` are link keys. A long section comes as several."""

    kind: str
    title: str
    aliases: list[str] = field(default_factory=list)
    summary: str = ""
    author: str = ""
    type: str = ""
    category: str = ""
    tags: list[str] = field(default_factory=list)
    status: str = ""
    origin: str = ""
    date: str = ""
    expires: str = ""
    sections: list[Section] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    overruled: list[Overruled] = field(default_factory=list)
