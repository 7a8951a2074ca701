"""What stands around a number: its unit, and words such as "more than" that bound it."""

import re

# Each unit with what it measures, its size in the first unit of that kind, and its spellings.
_TABLE: dict[str, tuple[str, float, str]] = {
    "%": ("share", 1, "% percent per-cent"),
    "m": ("length", 1, "m metre meter 米 公尺"),
    "nm": ("length", 1e-9, "nm nanometre nanometer 纳米"),
    "mm": ("length", 0.001, "mm millimetre millimeter 毫米"),
    "cm": ("length", 0.01, "cm centimetre centimeter 厘米"),
    "km": ("length", 1000, "km kilometre kilometer 公里 千米"),
    "inch": ("length", 0.0254, "inch inches 英寸"),
    "ft": ("length", 0.3048, "ft foot feet 英尺"),
    "yd": ("length", 0.9144, "yd yard"),
    "mi": ("length", 1609.344, "mi mile 英里"),
    "m2": ("area", 1, "m2 square-metre square-meter 平方米"),
    "ft2": ("area", 0.092903, "sq-ft square-foot square-feet 平方英尺"),
    "acre": ("area", 4046.86, "acre 英亩"),
    "ha": ("area", 10**4, "ha hectare 公顷"),
    "km2": ("area", 10**6, "km2 sq-km square-kilometre square-kilometer 平方公里 平方千米"),
    "mi2": ("area", 2589988, "sq-mi square-mile 平方英里"),
    "l": ("volume", 1, "litre liter 公升"),
    "m3": ("volume", 1000, "m3 cubic-metre cubic-meter 立方米"),
    "g": ("mass", 1, "g gram 克"),
    "mg": ("mass", 0.001, "mg milligram 毫克"),
    "lb": ("mass", 453.592, "lb 磅"),
    "kg": ("mass", 1000, "kg kilogram 公斤 千克"),
    "t": ("mass", 10**6, "ton tonne 吨"),
    "kw": ("power", 1, "kw kilowatt 千瓦"),
    "mw": ("power", 1000, "mw megawatt 兆瓦"),
    "gw": ("power", 10**6, "gw gigawatt"),
    "kb": ("data", 1, "kb kilobyte"),
    "mb": ("data", 1000, "mb megabyte"),
    "gb": ("data", 10**6, "gb gigabyte"),
    "tb": ("data", 10**9, "tb terabyte"),
    "s": ("time", 1, "second 秒"),
    "ms": ("time", 0.001, "ms millisecond 毫秒"),
    "min": ("time", 60, "min minute 分钟"),
    "h": ("time", 3600, "hour 小时 个小时"),
    "day": ("time", 86400, "day 天"),
    "week": ("time", 604800, "week 周"),
    "month": ("time", 2629800, "month 个月"),
    "year": ("time", 31557600, "year"),
}
# These convert to nothing.
_TABLE |= {
    unit: (unit, 1, spellings)
    for unit, spellings in {
        "°C": "°c degrees-celsius 摄氏度",
        "°F": "°f degrees-fahrenheit 华氏度",
        "Hz": "hz hertz 赫兹",
        "rpm": "rpm",
        "V": "volt 伏特",
        "$": "dollar usd 美元",
        "€": "euro eur 欧元",
        "£": "gbp 英镑",
        "pound": "pound",
        "¥": "",
        "yuan": "yuan rmb cny 元",
        "yen": "yen jpy 日元",
        "crown": "crown krona kronor krone kroner 克朗",
        "franc": "franc 法郎",
        "rupee": "rupee 卢比",
        "rouble": "rouble ruble 卢布",
        "peso": "peso 比索",
        "cent": "cent 美分",
    }.items()
}
_AMBIGUOUS = ({"pound", "£"}, {"pound", "lb"}, {"¥", "yuan"}, {"¥", "yen"})
_UNITS = {spelling.replace("-", ""): unit for unit, row in _TABLE.items() for spelling in row[2].split()}
_SPELLINGS = sorted((spelling for row in _TABLE.values() for spelling in row[2].split()), key=len, reverse=True)
_UNIT = re.compile(rf"(?i)[ 多余-]?({'|'.join(_SPELLINGS).replace('-', '[- ]?')})(?:(?<![a-z])|s?(?![a-z]))")
_NATIONAL = re.compile(r" (?:US|[A-Z][a-z]+)(?= (?:dollar|crown|kron|franc|pound|rupee|peso|yuan|yen))")
_SIGN_AFTER = re.compile(r" ?([$€£¥])(?! ?\d)")
_SIGN = re.compile(r"(?:US ?)?([$€£¥]) ?$")

OVER, UNDER, ABOUT = "over", "under", "about"
_BEFORE = re.compile(
    r"(?i)(?:(?P<under_>\b(?:not? more than|not exceed\w*)|不超过|不多于|不高于)"
    r"|(?P<over_>\bnot? (?:less|fewer) than|不少于|不低于)"
    r"|(?P<over>\b(?:(?:more|greater|higher|longer|larger) than|over|above|at least|upwards of|in excess of|exceed\w*"
    r"|minimum of)|>=?|-g[te]|≥|超过了?|至少有?|多于|高于|大于|逾|超)"
    r"|(?P<under>\b(?:(?:less|fewer|lower|shorter|smaller) than|under|below|at most|up to|within|maximum of)"
    r"|<=?|-l[te]|≤|不到|不足|少于|低于|小于|至多|最多)"
    r"|(?P<about>\b(?:about|around|approximately|approx\.|roughly|nearly|almost|some|circa|c\.|close to|an estimated"
    r"|as \w+ as)|~|大?约[为有]?|[将接]?近|[高多长]达)) ?$"
)
_AFTER = re.compile(
    r"(?i)(?P<over>\+|-plus|[多余](?!个?[国数])| or more\b|[^\W\d]?以上)"
    r"|(?P<under> or (?:less|fewer)\b|[^\W\d]?以[下内])|(?P<about> or so\b|[^\W\d]?左右)"
)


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
        return str(before.lastgroup).rstrip("_"), before.start(), end
    if after := _AFTER.match(text, end):
        return str(after.lastgroup), start, after.end()
    return OVER if re.search("[多余]", text[start:end]) else "", start, end


def same_unit(one: str, other: str) -> bool:
    return one == other or {one, other} in _AMBIGUOUS


def dimension(unit: str) -> str:
    """What a unit measures. Units of one dimension convert into each other."""
    return _TABLE[unit][0] if unit else ""


def size(unit: str) -> float:
    return _TABLE[unit][1] if unit else 1
