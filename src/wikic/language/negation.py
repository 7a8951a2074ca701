"""Whether a statement denies something."""

import re

from wikic.language import vocabulary

_NEGATION = re.compile(vocabulary.pattern("NEGATION"), re.I)
_IN_ASCII = re.compile(vocabulary.latin_pattern("NEGATION"), re.I)


def is_negated(text: str) -> bool:
    return (_IN_ASCII if text.isascii() else _NEGATION).search(text) is not None


def without_negation(text: str) -> str:
    return (_IN_ASCII if text.isascii() else _NEGATION).sub(" ", text)
