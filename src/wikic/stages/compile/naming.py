"""Whether a name that a model gives is one that its source bears out."""

import re

from wikic.language import vocabulary
from wikic.language.names import is_abbreviation, mentions
from wikic.language.words import content
from wikic.markdown.inline import width
from wikic.verify.statements import Literals

_ALSO_CALLED = re.compile(rf"[(（]|{vocabulary.pattern('ALSO_CALLED')}", re.I)
_LONGEST_NAME = 80


def name_fault(name: str, text: str, translated: bool = False) -> str | None:
    """Why something is no name for a subject of `text`. It need not stand there letter for letter."""
    if not re.search(r"[^\W\d_]", name) or width(name) > _LONGEST_NAME or len(name.split()) > 10:
        return "it is no name, but a figure or a phrase"
    if mentions(text, name):
        return None
    words = content(name)
    known = translated or 2 * len(words & content(text)) >= len(words) > 0
    return Literals([text]).lacks(name) if known else "the source does not have this name"


def is_alias(alias: str, name: str, text: str) -> bool:
    """Whether a text itself uses two names for one thing: one is short for the other, or it gives them together."""
    if not mentions(text, alias):
        return False
    for first, second in ((name, alias), (alias, name)):
        if is_abbreviation(first, second):
            return True
        for between in re.findall(f"(?i){re.escape(first)}(.{{1,50}}?){re.escape(second)}", text):
            if _ALSO_CALLED.search(between) and not re.search(r"[。)）]|\. ", between):
                return True
    return mentions(name, alias) and not alias.islower()
