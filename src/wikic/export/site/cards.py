"""A citation on the site: its mark in the text, and the card of evidence that the mark shows."""

from dataclasses import dataclass
from html import escape

from wikic.export.site.excerpts import Row
from wikic.export.site.wording import Words


@dataclass(frozen=True)
class Card:
    """`verdict` says how far the statement was checked. `more` counts the cited lines for which there was no room.

    `header` is that of the table whose rows are cited. `picture` is the address of the one that a machine read
    the lines from.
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

    def mark(self, number: int, fallback: str, words: Words) -> str:
        """The numbered link in the text. It leads to the evidence, or to `fallback` if that is not on the site."""
        label = f"{words('Citation')} {number}: {self.title} {self.place}".strip(": ")
        return (
            f'<sup><a class="cite{"" if self.checked else " unchecked"}" data-card="{self.id}" '
            f'href="{escape(self.href or fallback)}" aria-label="{escape(label)}">{number}</a></sup>'
        )
