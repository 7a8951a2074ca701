"""The text that a model drafted for a page, on its way from the plan to be verified. It is never stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from wikic.data.records import Line

Outline = dict[tuple[str, str], str]
"""The theme that a draft gave each page, by its subject's key and qualifier, in reading order."""


@dataclass(frozen=True)
class Manuscript:
    """`key` and `qualifier` are those of its subject. `page` is the page that it revises, if the model saw one.

    `markdown` cites by the numbers of the request. Each stands for the id of one of the new `passages`, or for one of
    the `lines` of the pages that were shown. `cited` are the numbers that it uses, and `conflicts` and `changes` list
    groups of them. `spare` passages are not quoted for being left out.

    `shown` are the lines of this page. Those `leaving` are told on another page, and those `arriving` come from one.
    `titles` are those of all the pages that were shown or drafted, and `raws` are their sources.
    """

    key: str
    qualifier: str
    page: str
    by: str
    summary: str
    markdown: str
    passages: Mapping[int, str]
    lines: Mapping[int, Line]
    cited: tuple[int, ...]
    shown: tuple[Line, ...]
    leaving: frozenset[Line]
    arriving: tuple[Line, ...]
    spare: frozenset[str]
    conflicts: tuple[str, ...]
    changes: tuple[str, ...]
    titles: tuple[str, ...]
    raws: tuple[str, ...]

    @property
    def claims(self) -> set[str]:
        """The passages that its author saw, or saw a sentence on."""
        return {*self.passages.values(), *(claim for line in self.lines.values() for claim in line.claims)}
