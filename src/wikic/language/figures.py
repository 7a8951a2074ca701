"""The numbers and dates in a text, each in one form however it is written."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from wikic.language.measures import bound_at, dimension, unit_at
from wikic.language.scripts import CJK

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = (
    {word: value for series in (_SMALL, _ORDINALS) for value, word in enumerate(series)}
    | {word: 20 + 10 * at for at, ten in enumerate(_TENS) for word in (ten, ten[:-1] + "ieth")}
    | {"twice": 2, "thrice": 3}
)
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_SCALES |= {"bn": 10**9, "十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_FRACTIONS = {"¼": ".25", "½": ".5", "¾": ".75"}
_SHORT_SCALES = {"k": 10**3, "m": 10**6}
_DIGITS = dict(zip("零〇一二两兩三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_WORD = "|".join(sorted(_VALUES, key=len, reverse=True))
_SCALE = "dozen|hundred|thousand|million|billion|trillion"
_HAN = "".join(_DIGITS) + "十百千万萬亿億"
_FIGURE = re.compile(
    r"(?P<iso>(?<![\w.])\d{4}-(?:0\d|1[0-2])-[0-3]\d(?!\d))"
    rf"|(?P<month>\b(?:{'|'.join(m for m in _MONTHS if m != 'May')})\b|(?<=[\w,] )May\b|\bMay(?= \d)"
    rf"|\b(?:{'|'.join(m[:3] for m in _MONTHS)}|Sept)\b\.?(?= \d))"
    rf"|(?P<day>\b(?:{'|'.join(_DAYS)})(?=s?\b)|(?:星期|周)[一二三四五六日])"
    r"|(?P<money>(?<=[$€£]))?(?P<digits>(?:(?<![\w.)%-])[-−](?=\d))?(?<![A-Za-z\d])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,40})(?:\.\d{1,40})*)"
    rf"(?:st|nd|rd|th)?(?P<scale>(?i:[ -]?(?:{_SCALE}|bn)\b)| ?[百千万萬亿億]{{1,2}}(?![米克瓦]))?"
    r"(?(money)(?P<short>[mMkK]\b)?)"
    rf"|(?P<words>(?i:\b(?:{_WORD}|{_SCALE})(?:[ -](?:{_SCALE})|(?<=ty)[ -](?:{_WORD})"
    rf"|(?:(?<=red)|(?<=sand)|(?<=lion)) (?:and )?(?:{_WORD})){{0,8}}\b))"
    rf"|(?P<percent>百分之)?(?P<han>[{_HAN}]{{1,16}}?(?=千[米克瓦]|[^{_HAN}]|$)(?:点[零一二三四五六七八九]+)?)"
)
_START = re.compile(rf"[A-Za-z]+|[-−](?=\d)|\d+|(?!(?<=唯)一)[{_HAN}星周]")
_OPENING_WORDS = {*_VALUES, *_SCALES, "sept"} | {
    form.lower() for name in _MONTHS + _DAYS for form in (name, name[:3], f"{name}s")
}
_COUNTED = re.compile(
    f"[个個位名次年月日天岁歲座条條种種项項件只家所部本张張场場届屆倍分米人台辆艘层枚支世号元块吨公小]|$|[^{CJK}]"
)
_MONTH = rf"\b(?:{'|'.join(f'{month}|{month[:3]}' for month in _MONTHS)})\b"
_MONTH_BEFORE = re.compile(rf"(?:{_MONTH}\.?|月) ?$")
_MONTH_AFTER = re.compile(rf" (?:of )?{_MONTH}")
_DATING = re.compile(r"(?i)\b(?:in|since|until|before|after|during|year|as of) $")
_PLURAL = re.compile(r" (?:(?!was|has)[a-z]{2,}s|people|men|women|staff)\b|" + f" ?(?!年)[{CJK}]")


@dataclass(frozen=True, slots=True)
class Figure:
    """`value` is a plain decimal, a version, "month 3" or "day 1".

    A `weak` figure may be no number at all, like "one" in "one of them" or 三 in a place name.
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
    whole, _, fraction = numeral.partition("点")
    if all(character in _DIGITS for character in whole):
        whole = "".join(str(_DIGITS[character]) for character in whole)
    else:
        whole = str(_sum(list(whole), _DIGITS, 10**4))
    return _decimal(Decimal(f"{whole}.{''.join(str(_DIGITS[c]) for c in fraction) or 0}"))


def _value(match: re.Match[str], text: str) -> tuple[str, bool]:
    if match["month"]:
        return f"month {[month[:3] for month in _MONTHS].index(match['month'][:3]) + 1}", False
    if day := match["day"]:
        return f"day {(_DAYS.index(day) if day in _DAYS else '一二三四五六日'.index(day[-1])) + 1}", False
    if words := match["words"]:
        value = _sum(re.split("[ -]", words.lower()), _VALUES, 1000)
        return str(value), words.lower() in ("one", "first", "second")
    if han := match["han"]:
        counted = (
            match["percent"] or text[match.start() - 1 : match.start()] == "第" or _COUNTED.match(text, match.end())
        )
        return _han(han), han == "一" or (len(han) == 1 and not counted) or text[match.start() :][:2] == "十分"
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
        opens = start[0][0] > "z" or not start[0].isalpha() or start[0].lower() in _OPENING_WORDS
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
    if re.fullmatch(r"\d{3}", match[0]) and (_DATING.search(before) or after[:1] == "年") and not _PLURAL.match(after):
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
    if monthly := re.match(" ?月", text[end : end + 2]):
        return [_date(f"month {value}", start, end + monthly.end(), "month")]
    unit, first, last = ("%", start, end) if match["percent"] else unit_at(text, start, end)
    if not unit and (part := _part_of_date(match, value, text)):
        marked = re.match(" ?[年日号]", text[end : end + 2])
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
