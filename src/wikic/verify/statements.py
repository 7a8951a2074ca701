"""Statements, their evidence and verdicts, and the checks that need no model."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from wikic.language.figures import figures

QUOTED, VERIFIED, REFUSED, UNTESTED = "quoted", "verified", "refused", "untested"
LONGEST_STATEMENT = 1500

_NUMBER = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*")
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|[\w.+-]{1,64}@[A-Za-z0-9-]+\.[A-Za-z0-9.-]+", re.A)
_THOUSANDS = re.compile(r"(?<![\d.,])(\d{1,9}(?:\.\d{1,3})?)[kK]\b", re.A)
_YEARS = re.compile(r"\b(19|20)(\d\d)–(\d\d)\b(?![–.,]\d)", re.A)
_CODE = re.compile(r"(`+)(.+?)\1")


@dataclass(frozen=True)
class Excerpt:
    """A passage as a model sees it.

    `context` gives its source's title and date, its headings and any table header. `leans_on` is the number of the
    excerpt that it cannot be understood without, or 0.
    """

    text: str
    context: str = ""
    leans_on: int = 0


@dataclass(frozen=True)
class Statement:
    """Plain text, with the numbers of the excerpts that it rests on.

    `under` is the table header or lead-in that it is read with. A `label` is a heading, lead-in or pointer,
    which need state nothing but may add no fact. `ordinal` is the number that opens a row, if it only counts the rows.
    """

    text: str
    cites: tuple[int, ...]
    under: str = ""
    label: bool = False
    ordinal: str = ""


@dataclass(frozen=True)
class Verdict:
    """`state` is QUOTED, VERIFIED, REFUSED or UNTESTED. `by` names the verifier, and is empty where code decided."""

    statement: Statement
    state: str
    reason: str = ""
    by: str = ""

    @property
    def passed(self) -> bool:
        return self.state in (QUOTED, VERIFIED)


def numbers(text: str) -> list[str]:
    """The numbers that a text writes in digits, without separators or leading zeros."""
    found = _NUMBER.findall(unicodedata.normalize("NFKC", text))
    return [re.sub(r"^0+(?=\d)", "", number.replace(",", "")) for number in found]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def same_words(first: str, second: str) -> bool:
    """Whether two texts differ at most in spacing and in the stop at their end."""
    return _squeezed(first).rstrip(".。;；") == _squeezed(second).rstrip(".。;；")


class Literals:
    """The figures, addresses and code that some texts hold."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(dict.fromkeys(texts))
        self._whole = _squeezed("\n".join(self._texts)).replace("\\|", "|")
        self._numbers = {number for text in self._texts for number in numbers(text)}

    def _has_value(self, number: str, statement: str) -> bool:
        """Whether a number is held in another spelling: "twelve" for 12, or 2,500 for "2.5 thousand" or "2.5k"."""
        held = {figure.value.rpartition(" ")[2] for text in self._texts for figure in figures(text)}
        held |= {f"{float(short) * 1000:.0f}" for text in self._texts for short in _THOUSANDS.findall(text)}
        normal = unicodedata.normalize("NFKC", statement)
        meant = {f.value for f in figures(statement) if number in numbers(normal[f.start : f.end])}
        return not held.isdisjoint({number, *meant})

    def _has_number(self, number: str, statement: str) -> bool:
        """The 17 of "2016–17" stands for 2017."""
        years = (century + last for century, _, last in _YEARS.findall(statement) if number in numbers(last))
        return not self._numbers.isdisjoint({number, *years}) or self._has_value(number, statement)

    def has_code(self, code: str) -> bool:
        return _squeezed(code).replace("\\|", "|") in self._whole  # In a table a pipe is escaped.

    def lacks(self, statement: str) -> str | None:
        """Why a statement is certainly not from these texts, or None."""
        for address in _ADDRESS.findall(statement):
            if (address := address.rstrip(".,;:)`")) not in self._whole:
                return f"no passage has the address {address}"
        for _, code in _CODE.findall(statement):
            if not self.has_code(code):
                return f"no passage has the code `{code}`"
        for number in numbers(statement):
            if not self._has_number(number, statement):
                return f"no passage has the figure {number}"
        return None
