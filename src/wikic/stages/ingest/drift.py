"""Telling a change in what a page says from a change in its clock, counters or adverts."""

import re

_MONTH_OR_DAY = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\b"
_MOMENT = (
    rf"(?:[\d\s:：.,，/+|·()TZ-]|{_MONTH_OR_DAY}|(?<=\d)(?:st|nd|rd|th)|[ap]\.?m\b|(?-i:[A-Z]{{1,3}}T|UTC)\b"
    r"|\b(?:at|on|in|an?|ago|today|yesterday|just now|ms|s|(?:sec|second|min|minute|hour|day|week|month|year)s?)\b"
    r"|[年月日时分秒钟小天前]|星期.|刚刚)"
)
# A bare year is not enough: "Modified in 1902." is a fact.
_PRECISE = rf"(?=.*(?:\d:\d\d|\d[-/.年]\d\d?[-/.月]\d|\d {_MONTH_OR_DAY}|{_MONTH_OR_DAY}\.? \d|ago|前|\d ?(?:ms|s)))"
_STAMP = re.compile(
    r"(?i)(?:^|(?<=[.。|·]))\W{0,3}(?:(?:this )?page (?:was )?)?(?:last )?"
    r"(?:updated?|modified|edited|generated|rendered|retrieved|accessed|served|cached|refreshed|loaded|timestamp"
    r"|(?:current|server|local) time|(?:本页面?|页面)?(?:最后|最近)?(?:更新|修改|修订|生成|访问|当前)(?:时间|日期|于)?)"
    rf"{_PRECISE}{_MOMENT}{{1,60}}+[\W_]{{0,3}}$"
)
_NOISE = re.compile(
    r"(?i)[\W_]{0,4}(?:(?:advertisement|advert|ad|sponsored(?: content| link)?|promoted|广告|廣告|推广|赞助)"
    r"[*_]{0,2}(?:\s*[:：|】\]–—].*|\s+-\s.*)?|sponsored by .{1,80}"
    r"|(?:views|(?:阅读|浏览|点击)(?:量|数|次数)?)[:： ]+[\d,]+"
    r"|[\d,.]+k? (?:views|comments|likes|shares)|(?:posted )?\d+ \w+ ago|\d+ ?(?:秒|分钟|小时|天)前"
    r"|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d[\d.:+Z]*(?: UTC)?)[\W_]{0,4}"
)


def substance(body: str) -> list[str]:
    """A page's lines without adverts, counters, and what only says when it was served.

    A date or time inside a sentence is substance.
    """
    kept = []
    for line in body.split("\n"):
        line = line.rstrip()
        stamp = _STAMP.search(line, max(0, len(line) - 120))
        line = line[: stamp.start()].rstrip() if stamp else line
        if line and not (len(line) < 300 and _NOISE.fullmatch(line)):
            kept.append(line)
    return kept
