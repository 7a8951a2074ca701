"""Reading the start of a period that ends today, such as "since Monday" or "in the last three weeks"."""

import re
from contextlib import suppress
from datetime import date, timedelta

from wikic.language import vocabulary
from wikic.language.figures import figures, without_figures

_UNITS: dict[str, int] = vocabulary.merged("TIME_UNITS")
_FEW = 3
_MOST_DAYS = 36_500


def date_parts(text: str) -> dict[str, int]:
    """The first "year", "month", "day" and "weekday" in a text, as far as it has them. Monday is 1."""
    dated = (figure for figure in reversed(figures(text)) if figure.date)
    return {one.date: int(number) for one in dated if (number := one.value.rpartition(" ")[2]).isdecimal()}


def _named_day(text: str, today: date) -> date | None:
    """A weekday, or a date without a year, is the latest such that has been."""
    parts = date_parts(text)
    with suppress(ValueError):
        if "year" in parts or "month" in parts:
            day = date(parts.get("year", today.year), parts.get("month", 1), parts.get("day", 1))
            return day if day <= today or "year" in parts else day.replace(year=day.year - 1)
    return today - timedelta((today.isoweekday() - parts["weekday"]) % 7 or 7) if "weekday" in parts else None


def _span(text: str) -> tuple[int, str] | None:
    """The days that a text goes back, and the words that say so."""
    if match := re.search(vocabulary.pattern("COUNTED_SPAN"), text, re.I):
        *count, unit = filter(None, match.groups())
        numbers = [int(figure.value) for word in count for figure in figures(word) if figure.value.isdecimal()]
        times = numbers[0] if numbers else _FEW if count else 1
        return min(_MOST_DAYS, times * _UNITS[unit.lower()]), match[0]
    spans = ((days, re.search(pattern, text, re.I)) for pattern, days in vocabulary.merged("SPANS").items())
    return next(((days, match[0]) for days, match in spans if match), None)


def period_start(text: str, today: date) -> tuple[date | None, str]:
    """The first day of the period that a text names, if it names one, and the text without those words."""
    if start := _named_day(text, today):
        text = without_figures(text)
    elif span := _span(text):
        start, text = today - timedelta(span[0]), text.replace(span[1], " ")
    return start, re.sub(vocabulary.pattern("SINCE"), " ", text, flags=re.I)


def date_terms(text: str, later: int = 0) -> list[str]:
    """Search terms for the first date in a text, by which a question finds the sources of that month or day.

    `later` adds so many of the next days of the month, whose sources may call it "yesterday".
    """
    parts = date_parts(text)
    if "month" not in parts:
        return []
    days = range(parts["day"], parts["day"] + later + 1) if "day" in parts else ()
    return [f"month.{parts['month']}", *(f"day.{parts['month']}.{day}" for day in days)]
