"""Ranges of figures: those that leave a part unsaid, such as "1620-21", and one end given for the whole."""

import re
from itertools import pairwise

from wikic.language.figures import figures, normalise, values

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


def narrowed(statement: str, evidence: str) -> str | None:
    """Finds "3 m" where the evidence has "3 to 6 m". What went "from 3 to 6 m" did have each of them."""
    text, given, stated = normalise(evidence), figures(evidence), figures(statement)
    for low, high in pairwise(given):
        joint = "and" if text.endswith("between ", 0, low.start) else "to|[-–~至到]"
        if low.date or high.date or not re.fullmatch(f" ?(?:{joint}) ?", text[low.end : high.start]):
            continue
        ends = {low.value, high.value} - {other.value for other in given if other not in (low, high)}
        said = [figure for figure in stated if figure.value in (low.value, high.value)]
        changed = text.endswith(("from ", "从", "由"), 0, low.start)
        if len(said) == 1 and said[0].value in ends and not (said[0].bound or said[0].weak or changed):
            return f"the evidence gives {said[0].value} only as one end of a range"
    return None
