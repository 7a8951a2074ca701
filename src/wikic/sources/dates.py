"""Dates as people write them in metadata."""

import re
from datetime import datetime

from wikic.language import vocabulary

_MONTHS = {
    name.lower(): number
    for listed in vocabulary.by_language("MONTHS").values()
    for number, names in enumerate(listed.split(), 1)
    for name in names.split("/")
}
_WRITTEN = re.compile(
    r"(?P<numbers>\d{4}[^\w\s]\d\d?[^\w\s]\d\d?|\d{4} ?\D ?\d\d? ?[^\W\d] ?\d\d?|\d\d?/\d\d?/\d{2,4})"
    r"|(?P<dotted>\d\d?\.\d\d?\.\d{4})"
    r"|(?:(?P<before>\d\d?)\w{0,2}\.? (?:de )?)?(?P<month>[^\W\d]{3,})\.?,? "
    r"(?:(?P<after>\d\d?)\w{0,2},? |de )?(?P<year>\d{4})"
)


def iso_date(text: str) -> str:
    """YYYY-MM-DD, or the text as it is if that is ISO already, is not a whole date, or is ambiguous like 01/02/2024."""
    if not text or re.match(r"\d{4}-\d\d-\d\d", text):
        return text
    from dateutil import parser

    # Dates that begin with the year go on with the month, whatever marks stand between the numbers.
    year_first = re.match(r"(\d{4})\D{1,3}(\d\d?)\D{1,3}(\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)$", text)
    written = "-".join(filter(None, year_first.groups())) if year_first else text[:100]
    try:  # A part that is missing or ambiguous makes the two readings differ.
        one = parser.parse(written, default=datetime(1, 1, 1), ignoretz=True)
        other = parser.parse(written, default=datetime(2, 3, 2), ignoretz=True, dayfirst=not year_first)
    except (ValueError, OverflowError):
        return text
    return one.date().isoformat() if one.date() == other.date() else text


def date_in(text: str) -> str:
    """The first whole date in a line, as YYYY-MM-DD. An ambiguous one is given as it is written."""
    for found in _WRITTEN.finditer(text[:300]):
        if found["numbers"]:
            return iso_date(found["numbers"])
        if found["dotted"]:
            return iso_date("/".join(reversed(found["dotted"].split("."))))
        day, month = found["after"] or found["before"], _MONTHS.get(found["month"].lower())
        if day and month:
            return iso_date(f"{found['year']}/{month}/{day}")
    return ""
