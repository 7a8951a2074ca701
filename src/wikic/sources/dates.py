"""Dates as people write them in metadata."""

import re
from datetime import date

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()


def iso_date(text: str) -> str:
    """YYYY-MM-DD, or the text as it is if that is ISO already or could be read in two ways, as 01/02/2024 can."""
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return text
    numbers = [int(number) for number in re.findall(r"\d+", text[:60])]
    month = re.search(rf"(?i)\b({'|'.join(_MONTHS)})[a-z]*\b", text)
    if month and len(numbers) >= 2:
        parts = max(numbers[:2]), _MONTHS.index(month[1].lower()) + 1, min(numbers[:2])
    elif len(numbers) >= 3 and numbers[0] > 999:
        parts = numbers[0], numbers[1], numbers[2]
    elif len(numbers) >= 3 and (max(numbers[:2]) > 12 or numbers[0] == numbers[1]):
        parts = numbers[2], min(numbers[:2]), max(numbers[:2])
    else:
        return text
    try:
        return date(*parts).isoformat() if parts[0] > 999 else text
    except (ValueError, OverflowError):
        return text
