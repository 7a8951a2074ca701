"""Words that look like names because they head a section or open a sentence, and that name no subject."""

import re
from functools import lru_cache

from wikic.language import vocabulary
from wikic.language.names import fold, has_cjk
from wikic.language.words import STOPWORDS

OPENERS = STOPWORDS.union(vocabulary.words("OPENING_WORDS"))
"""Words that have a capital only at the start of a sentence, in lower case."""

_LISTED = (*vocabulary.words("DOCUMENT_NOUNS"), *vocabulary.words("GENERIC_WORDS"))
_CALENDAR = " ".join((*vocabulary.words("MONTHS", vocabulary.ENGLISH), *vocabulary.words("WEEKDAYS"))).replace("/", " ")
_SPACED = OPENERS.union(map(fold, (*_LISTED, *_CALENDAR.split())))
_UNSPACED = "|".join(sorted(filter(has_cjk, _LISTED), key=len, reverse=True))
_NUMBER = re.compile(r"v?[\d.]+|[ivx]+")


@lru_cache(maxsize=8192)
def is_generic(name: str) -> bool:
    """Whether a name is one such as "Introduction", "However", "Project Page" or "Stage 1"."""
    if has_cjk(name):
        rest = re.sub(rf"{_UNSPACED}|[\W\d]|(?<![A-Za-z])[A-Z]$", "", name)
        return len(name) < 2 or (all(map(is_generic, re.findall("[A-Za-z]+|.", rest))) and not has_cjk(rest))
    words = [word for word in fold(name).split() if not _NUMBER.fullmatch(word)]
    if len(words) > 1 and len(words[-1]) == 1:
        words.pop()
    acronym = re.fullmatch("[A-Z]{2,3}", name) and name.lower() in OPENERS  # US, IT and WHO
    return all(word in _SPACED for word in words) and not acronym
