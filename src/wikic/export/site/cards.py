"""A citation on the site: its mark in the text, and the card of evidence that the mark shows."""

from dataclasses import dataclass
from html import escape

from wikic.export.site.excerpts import Row
from wikic.export.site.wording import Words

UNCHECKED = {
    "person": "Written by a person, and not checked.",
    "agent": "Written by an agent, and not checked.",
    "memory": "Something that wikic was asked to remember. No source backs it.",
    "log": "From the wiki's log.",
}
"""What a reader is told of text that has no source, by its author."""


@dataclass(frozen=True)
class Card:
    """`verdict` says how far the statement was checked. `more` counts the cited lines for which there was no room.

    `header` is that of the table whose rows are cited. `picture` is the address of the one that a machine read
    the lines from. A statement that `warns` must not be overlooked.
    """

    id: str
    title: str
    place: str
    href: str | None
    rows: list[Row]
    verdict: str
    checked: bool
    text: str = ""
    more: int = 0
    header: str = ""
    picture: str | None = None
    warns: bool = False

    def mark(self, number: int, fallback: str, words: Words) -> str:
        """The numbered link in the text. It leads to the evidence, or to `fallback` if that is not on the site."""
        label = f"{words('Citation')} {number}: {self.title} {self.place}".strip(": ")
        classes = "cite" + ("" if self.checked else " unchecked") + (" warns" if self.warns else "")
        return (
            f'<sup><a class="{classes}" data-card="{self.id}" '
            f'href="{escape(self.href or fallback)}" aria-label="{escape(label)}">{number}</a></sup>'
        )
