"""What stands around a number: its unit, and words such as "more than" that bound it."""

import re

from wikic.language import vocabulary

# The units of each dimension, with their sizes in one of them. Any other unit converts to nothing.
_SIZES: dict[str, dict[str, float]] = {
    "share": {"%": 1},
    "length": {
        "m": 1,
        "nm": 1e-09,
        "mm": 0.001,
        "cm": 0.01,
        "km": 1000,
        "inch": 0.0254,
        "ft": 0.3048,
        "yd": 0.9144,
        "mi": 1609.344,
    },
    "area": {"m2": 1, "ft2": 0.092903, "acre": 4046.86, "ha": 10000, "km2": 10**6, "mi2": 2589988},
    "volume": {"l": 1, "m3": 1000},
    "mass": {"g": 1, "mg": 0.001, "lb": 453.592, "kg": 1000, "t": 10**6},
    "power": {"kw": 1, "mw": 1000, "gw": 10**6},
    "data": {"kb": 1, "mb": 1000, "gb": 10**6, "tb": 10**9},
    "time": {
        "s": 1,
        "ms": 0.001,
        "min": 60,
        "h": 3600,
        "day": 86400,
        "week": 604800,
        "month": 2629800,
        "year": 31557600,
    },
}
_DIMENSIONS = {unit: dimension for dimension, sizes in _SIZES.items() for unit in sizes}
_SPELLED = {spelling: unit for unit, spellings in vocabulary.word_table("UNITS").items() for spelling in spellings}
_UNITS = {spelling.replace("-", ""): unit for spelling, unit in _SPELLED.items()}
_SPELLINGS = "|".join(sorted(_SPELLED, key=len, reverse=True)).replace("-", "[- ]?")
_SURPLUS = vocabulary.pattern("SURPLUS")
_UNIT = re.compile(rf"(?i)(?:[ -]|{_SURPLUS})?({_SPELLINGS})(?:(?<![a-z])|s?(?![a-z]))")
_NATIONAL = re.compile(vocabulary.pattern("NATION_OF_CURRENCY"))
_SIGN_AFTER = re.compile(r" ?([$€£¥])(?! ?\d)")
_SIGN = re.compile(r"(?:US ?)?([$€£¥]) ?$")

OVER, UNDER, ABOUT = "over", "under", "about"


def _bounds(name: str) -> str:
    """A pattern for any bound, in which the name of the group that matched says which."""
    return "|".join(f"(?P<{bound}>{pattern})" for bound, pattern in vocabulary.pattern_table(name).items())


_BEFORE = re.compile(rf"(?i)(?:{_bounds('BOUND_BEFORE')}) ?$")
_AFTER = re.compile(rf"(?i){_bounds('BOUND_AFTER')}")


def unit_at(text: str, start: int, end: int) -> tuple[str, int, int]:
    """The unit of the number at a span, or "", and the span that the two take together."""
    if sign := _SIGN.search(text, max(0, start - 5), start):
        return sign[1], sign.start(), end
    if sign := _SIGN_AFTER.match(text, end):
        return sign[1], start, sign.end()
    national = _NATIONAL.match(text, end)
    if unit := _UNIT.match(text, national.end() if national else end):
        return _UNITS.get(re.sub("[- ]", "", unit[1].lower()), ""), start, unit.end()
    return "", start, end


def bound_at(text: str, start: int, end: int) -> tuple[str, int, int]:
    """OVER, UNDER, ABOUT or "" for the amount at a span, and the span that the two take together."""
    if before := _BEFORE.search(text, max(0, start - 16), start):
        return str(before.lastgroup), before.start(), end
    if after := _AFTER.match(text, end):
        return str(after.lastgroup), start, after.end()
    return OVER if re.search(_SURPLUS, text[start:end]) else "", start, end


def dimension(unit: str) -> str:
    """What a unit measures. Units of one dimension convert into each other."""
    return _DIMENSIONS.get(unit, unit)


def size(unit: str) -> float:
    return _SIZES.get(dimension(unit), {}).get(unit, 1)
