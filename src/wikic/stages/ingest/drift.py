"""Telling a change in what a page says from a change in its clock, counters or adverts."""

import re

from wikic.language import vocabulary

_MOMENT = rf"(?:[\d\s:：.,，/+|·()TZ-]|{vocabulary.pattern('MOMENT')}|(?-i:[A-Z]{{1,3}}T|UTC)\b)"
# A bare year is not enough: "Modified in 1902." is a fact.
_PRECISE = rf"(?=.*(?:\d:\d\d|\d[-/.]\d\d?[-/.]\d|\d ?(?:ms|s)|{vocabulary.pattern('PRECISE_MOMENT')}))"
_STAMP = re.compile(
    rf"(?i)(?:^|(?<=[.。|·]))\W{{0,3}}{vocabulary.pattern('STAMP_LABEL')}{_PRECISE}{_MOMENT}{{1,60}}+[\W_]{{0,3}}$"
)
_NOISE = re.compile(
    rf"(?i)[\W_]{{0,4}}(?:{vocabulary.pattern('ADVERT_LABEL')}[*_]{{0,2}}(?:\s*[:：|】\]–—].*|\s+-\s.*)?"
    rf"|{vocabulary.pattern('PAGE_NOISE')}"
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
