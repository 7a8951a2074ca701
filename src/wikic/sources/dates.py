"""Dates as people write them in metadata."""

import re
from datetime import datetime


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
