"""Recognising the lines of an index, whoever wrote it."""

import re

from wikic.language import vocabulary
from wikic.markdown.links import Link

TOTAL = re.compile(rf"({vocabulary.pattern('TOTAL_PAGES')}\**[:：]\** *)\d+(?:,\d{{3}})*", re.I)
ENTRY = re.compile(r"[\s|]*(?:[-*+] +|\d+[.)] +)?\**\[")


def is_entry(line: str, link: Link) -> bool:
    """Whether a line is the entry of the page that a link in it leads to, as opposed to prose."""
    opening = ENTRY.match(line)
    if not opening or link.start != opening.end() - 1:
        return False
    return bool(line[: link.start].strip(" |*") or re.match(r"\**\s*(?:[-—–:：|]|$)", line[link.end :]))
