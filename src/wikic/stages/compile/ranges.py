"""Ranges that leave part of a figure unsaid, such as "30 to 50 thousand" and "1620-21"."""

import re

from wikic.stages.compile.figures import values

_SCALED = re.compile(
    r"(?<![\d.,])([\d.]{1,6})( ?(?:to|and|[-–~至到]) ?[\d.]{1,6})( (?:thousand|million|billion)| ?[万萬亿億])"
)
_YEARS = re.compile(r"(?<!\d)(\d\d)(\d\d[-–/])(\d\d)(?![-/\d])")


def with_ranges_in_full(text: str, like: str) -> str:
    """A text with each such range spelled out, if that gives a figure which the other text has."""

    def spelled(short: str, full: str) -> str:
        return full if (values(full) - values(short)) & values(like) else short

    text = _SCALED.sub(lambda found: spelled(found[0], found.expand(r"\1\3\2\3")), text)
    return _YEARS.sub(lambda found: spelled(found[0], found.expand(r"\1\2\1\3")), text)
