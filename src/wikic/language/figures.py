"""The numbers and dates in a text, each in one form however it is written."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from wikic.language import vocabulary
from wikic.language.measures import bound_at, dimension, unit_at
from wikic.language.scripts import CJK
from wikic.language.words import is_cjk

_VALUES: dict[str, int] = vocabulary.merged("NUMBER_WORDS")
_SCALE_WORDS: dict[str, int] = vocabulary.merged("SCALE_WORDS")
_SHORT_SCALES: dict[str, int] = vocabulary.merged("SHORT_SCALES")
_DIGITS: dict[str, int] = vocabulary.merged("DIGIT_CHARACTERS")
_SCALE_CHARACTERS: dict[str, int] = vocabulary.merged("SCALE_CHARACTERS")
_SCALES = _SCALE_WORDS | _SCALE_CHARACTERS | {"bn": 10**9}
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}
_WEAK_WORDS = frozenset(vocabulary.words("WEAK_NUMBERS"))


def _numbered(name: str) -> dict[str, int]:
    """Each name of a month or weekday, with its number. A slash stands between the names of one."""
    lists = (listed.split() for listed in vocabulary.by_language(name).values())
    return {form: number for names in lists for number, forms in enumerate(names, 1) for form in forms.split("/")}


_MONTHS, _DAYS = _numbered("MONTHS"), _numbered("WEEKDAYS")
_MONTH = rf"\b(?:{'|'.join(_MONTHS)})\b"
_WEEKDAY = "|".join(day if is_cjk(day) else rf"\b{day}(?=s?\b)" for day in _DAYS)
_YEAR_SIGN, _MONTH_SIGN, _DAY_SIGN = (vocabulary.pattern(f"{part}_SIGN") for part in ("YEAR", "MONTH", "DAY"))
_DAY_TO_MONTH = vocabulary.pattern("DAY_TO_MONTH")
_POINT = "".join(vocabulary.words("DECIMAL_POINT"))
_UNIT_PREFIX = vocabulary.pattern("UNIT_PREFIX")
_WORD = "|".join(sorted(_VALUES, key=len, reverse=True))
_SCALE = "|".join(_SCALE_WORDS)
_HAN = "".join([*_DIGITS, *_SCALE_CHARACTERS])
_LARGE = "".join(character for character, scale in _SCALE_CHARACTERS.items() if scale >= 100)
_FIGURE = re.compile(
    r"(?P<iso>(?<![\w.])\d{4}-(?:0\d|1[0-2])-[0-3]\d(?!\d))"
    rf"|(?P<month>(?={_MONTH})(?:{vocabulary.pattern('CERTAIN_MONTH')}|\w+(?= \d{{4}}\b)"
    rf"|{vocabulary.pattern('AFTER_DAY')}\w+))"
    rf"|(?P<day>{_WEEKDAY})"
    r"|(?P<money>(?<=[$€£]))?"
    r"(?P<digits>(?:(?<![\w.)%-])[-−](?=\d))?(?<![A-Za-z\d])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,40})(?:\.\d{1,40})*)"
    rf"{vocabulary.pattern('ORDINAL_ENDING')}?"
    rf"(?P<scale>(?i:[ -]?(?:{_SCALE}|bn)\b)| ?(?:(?!{_UNIT_PREFIX})[{_LARGE}]){{1,2}})?"
    rf"(?(money)(?P<short>(?i:{'|'.join(_SHORT_SCALES)})\b)?)"
    rf"|(?P<words>(?i:\b(?:{_WORD}|{_SCALE})"
    rf"(?:[ -](?:{_SCALE})|{vocabulary.pattern('NUMBER_JOINT')}(?:{_WORD})){{0,8}}\b))"
    rf"|(?P<percent>{vocabulary.pattern('PERCENT_BEFORE')})?"
    rf"(?P<han>[{_HAN}]{{1,16}}?(?={_UNIT_PREFIX}|[^{_HAN}]|$)(?:[{_POINT}][{''.join(_DIGITS)}]+)?)"
)
_CJK_OPENINGS = _HAN + "".join(day[0] for day in _DAYS if is_cjk(day))
_START = re.compile(rf"(?P<word>[^\W\d_{CJK}]+)|[-−](?=\d)|\d+|(?!{vocabulary.pattern('NO_NUMBER')})[{_CJK_OPENINGS}]")
_OPENING_WORDS = {*_VALUES, *_SCALES} | {form.lower() for name in (*_MONTHS, *_DAYS) for form in (name, f"{name}s")}
_COUNTED = re.compile(f"{vocabulary.pattern('COUNTER')}|$|[^{CJK}]")
_ORDINAL_PREFIXES = vocabulary.words("ORDINAL_PREFIX")
_IDIOMS = vocabulary.words("NUMBER_IDIOMS")
_MONTH_BEFORE = re.compile(rf"(?:{_MONTH}\.?|{_MONTH_SIGN}) ?$")
_MONTH_AFTER = re.compile(rf"{_DAY_TO_MONTH}{_MONTH}")
_DATING = re.compile(rf"{vocabulary.pattern('BEFORE_YEAR')}$", re.I)
_PLURAL = re.compile(rf"{vocabulary.pattern('COUNTED_NOUN')}| ?(?!{_YEAR_SIGN})[{CJK}]")


@dataclass(frozen=True, slots=True)
class Figure:
    """`value` is a plain decimal, a version, "month 3" or "day 1".

    A `weak` figure may be no number at all, like "one" in "one of them" or a numeral in a Chinese place name.
    `date` is "year", "month", "day" or "weekday" for a part of a date. `phrase` spans it with its unit and bound.
    """

    value: str
    start: int
    end: int
    phrase: tuple[int, int]
    unit: str = ""
    bound: str = ""
    date: str = ""
    weak: bool = False

    @property
    def kind(self) -> str:
        """Figures of one kind can be compared: two years, two lengths or two bare counts."""
        return self.date or dimension(self.unit)


def _decimal(number: Decimal | int) -> str:
    text = f"{Decimal(number):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _sum(parts: list[str], digits: dict[str, int], group: int) -> int:
    """Number words added up. A scale of `group` or more multiplies all that is smaller before it."""
    total = current = last = 0
    for part in parts:
        scale = _SCALES.get(part)
        if scale is None:
            last += digits.get(part, 0)
        elif scale < group:
            current, last = current + (last or 1) * scale, 0
        elif total < scale:
            total, current, last = (total + current + last or 1) * scale, 0, 0
        else:
            total, current, last = total + (current + last) * scale, 0, 0
    return total + current + last


def _han(numeral: str) -> str:
    whole, _, fraction = numeral.partition(_POINT)
    if all(character in _DIGITS for character in whole):
        whole = "".join(str(_DIGITS[character]) for character in whole)
    else:
        whole = str(_sum(list(whole), _DIGITS, 10**4))
    return _decimal(Decimal(f"{whole}.{''.join(str(_DIGITS[c]) for c in fraction) or 0}"))


def _value(match: re.Match[str], text: str) -> tuple[str, bool]:
    if month := match["month"]:
        return f"month {_MONTHS[month.rstrip('.')]}", False
    if day := match["day"]:
        return f"day {_DAYS[day]}", False
    if words := match["words"]:
        value = _sum(re.split("[ -]", words.lower()), _VALUES, 1000)
        return str(value), words.lower() in _WEAK_WORDS
    if han := match["han"]:
        start, end = match.span()
        counted = match["percent"] or text.endswith(_ORDINAL_PREFIXES, 0, start) or _COUNTED.match(text, end)
        return _han(han), han in _WEAK_WORDS or (len(han) == 1 and not counted) or text.startswith(_IDIOMS, start)
    digits = match["digits"].replace(",", "").replace("−", "-")
    if digits.count(".") > 1:
        return digits, False
    number = Decimal(digits)
    scale = (match["scale"] or match["short"] or "").strip(" -").lower()
    for part in scale.split() if scale.isascii() else scale:
        number *= _SHORT_SCALES.get(part) or _SCALES[part]
    # 3.10 is not 3.1 where it is a version, so a trailing zero is kept unless it is all that there is.
    return digits if re.search(r"\.\d*[1-9]0+$", digits) and not scale else _decimal(number), False


def normalise(text: str) -> str:
    """The text that a figure's offsets refer to."""
    if text.isascii():
        return text
    spaced = re.sub(r"(?<=\d)[¼½¾²³]", lambda mark: _FRACTIONS.get(mark[0], f" {mark[0]}"), text)
    return unicodedata.normalize("NFKC", spaced)


def _matches(text: str) -> Iterator[re.Match[str]]:
    """The matches of `_FIGURE`, which is too slow to try at every character."""
    end = 0
    for start in _START.finditer(text):
        opens = not start["word"] or start["word"].lower() in _OPENING_WORDS
        if opens and start.start() >= end and (match := _FIGURE.match(text, start.start())):
            end = match.end()
            yield match


def _date(value: str, start: int, end: int, part: str) -> Figure:
    return Figure(value, start, end, (start, end), date=part)


def _part_of_date(match: re.Match[str], value: str, text: str) -> str:
    """Which part of a date a number with no unit is, if any."""
    if match["month"] or match["day"]:
        return "month" if match["month"] else "weekday"
    before, after = text[max(0, match.start() - 12) : match.start()], text[match.end() : match.end() + 20]
    if re.fullmatch(r"1\d{3}|2[01]\d\d", value) and len(match[0]) == 4 and not match["scale"]:
        return "year" if _DATING.search(before) or _MONTH_BEFORE.search(before) or not _PLURAL.match(after) else ""
    dated = _DATING.search(before) or re.match(_YEAR_SIGN, after)
    if re.fullmatch(r"\d{3}", match[0]) and dated and not _PLURAL.match(after):
        return "year"
    beside = _MONTH_BEFORE.search(before) or _MONTH_AFTER.match(after)
    return "day" if beside and re.fullmatch(r"[12]?\d|3[01]", value) else ""


def _read(match: re.Match[str], text: str) -> list[Figure]:
    start, end = match.span()
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return [
            _date(str(year), start, start + 4, "year"),
            _date(f"month {month}", start + 5, start + 7, "month"),
            _date(str(day), start + 8, end, "day"),
        ]
    value, weak = _value(match, text)
    if monthly := re.match(f" ?{_MONTH_SIGN}", text[end : end + 2]):
        return [_date(f"month {value}", start, end + monthly.end(), "month")]
    unit, first, last = ("%", start, end) if match["percent"] else unit_at(text, start, end)
    if not unit and (part := _part_of_date(match, value, text)):
        marked = re.match(f" ?(?:{_YEAR_SIGN}|{_DAY_SIGN})", text[end : end + 2])
        return [Figure(value, start, end, (start, end + (marked.end() if marked else 0)), date=part)]
    bound, first, last = bound_at(text, first, last)
    return [Figure(value, start, end, (first, last), unit, bound, weak=weak and not unit)]


@lru_cache(maxsize=8192)
def figures(text: str) -> tuple[Figure, ...]:
    text = normalise(text)
    return tuple(figure for match in _matches(text) for figure in _read(match, text))


@lru_cache(maxsize=8192)
def values(text: str) -> frozenset[str]:
    """The figures that a text surely states."""
    return frozenset(figure.value for figure in figures(text) if not figure.weak)


@lru_cache(maxsize=8192)
def without_figures(text: str) -> str:
    whole = normalise(text)
    edges = [0, *(edge for f in figures(text) if not f.weak for edge in (f.start, f.end)), len(whole)]
    return " ".join(whole[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def with_figures_as(text: str, spell: Callable[[Figure], str | None]) -> str:
    """A text with each figure, its unit and its bound spelled anew. Where `spell` gives None, they stay."""
    whole, parts, position = normalise(text), [], 0
    for figure in figures(text):
        if (spelled := spell(figure)) is not None:
            parts += [whole[position : figure.phrase[0]], f" {spelled} "]
            position = max(position, figure.phrase[1])
    return "".join(parts) + whole[position:]
