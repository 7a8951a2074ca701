"""What a sentence's wording says about its role: that it is whole, leans on the one before, or warns."""

import re

from wikic.language import vocabulary

_POINTS_BACK = re.compile(rf"[\W_]*(?:{vocabulary.pattern('CONNECTIVE')}\W*)?{vocabulary.pattern('POINTS_BACK')}", re.I)
# A label opens a line, behind any callout marks, and is set off from what follows: "Warning:", "> [!CAUTION]".
_WARNING_LABEL = rf"^[^\w\n]*_*{vocabulary.pattern('WARNING_LABEL')}(?:[:：!！,，.*_\]】\[{{]| [-–—\"]|\s*$)"
_WARNING = re.compile(rf"[⚠⛔🚫☠🚨]|{_WARNING_LABEL}|{vocabulary.pattern('WARNING')}", re.M)
_WARNING_IN_ASCII = re.compile(f"{_WARNING_LABEL}|{vocabulary.latin_pattern('WARNING')}", re.M)
_STOP = re.compile(r"(?:(?<!\.)\.(?!\.)|[!?。！？؟।])(?:\[\d+\]|[^\w:：…])*$")
_MID_SENTENCE = re.compile(r"[a-zà-ÿа-я]+\b(?![-.]\w)|[,;:)\]，、；）…]|\.\.")
DATELINE = re.compile(rf"^[ \t*_>-]*{vocabulary.pattern('DATE_LABEL')}[*_]* ?[:：](.{{1,40}})$", re.I | re.M)
"""A line such as "Date: 2017-06-30", which tells of its document and not of the subject."""


def points_back(text: str) -> bool:
    """Whether a sentence opens with words such as "It" or "This includes", which need the sentence before."""
    return _POINTS_BACK.match(text) is not None


def is_whole(text: str, capital: bool = True) -> bool:
    """Whether a text is a sentence and no piece of one: it ends with a stop and, if so asked, begins with a capital.

    A name such as iPhone or llama.cpp needs none.
    """
    return _STOP.search(text, max(0, len(text) - 12)) is not None and not (capital and _MID_SENTENCE.match(text))


def is_warning(text: str) -> bool:
    """Whether a sentence or callout, as Markdown or plain text, forbids something or tells of a danger."""
    text = text.lower().replace("’", "'")  # Quicker than to ignore case.
    return (_WARNING_IN_ASCII if text.isascii() else _WARNING).search(text) is not None
