"""What a sentence's wording says about its role: that it leans on the sentence before, or that it warns."""

import re

from wikic.language import vocabulary

_POINTS_BACK = re.compile(rf"[\W_]*(?:{vocabulary.pattern('CONNECTIVE')}\W*)?{vocabulary.pattern('POINTS_BACK')}", re.I)
# A label opens a line, behind any callout marks, and is set off from what follows: "Warning:", "> [!CAUTION]".
_WARNING_LABEL = rf"^[^\w\n]*_*{vocabulary.pattern('WARNING_LABEL')}(?:[:：!！,，.*_\]】\[{{]| [-–—\"]|\s*$)"
_WARNING = re.compile(rf"[⚠⛔🚫☠🚨]|{_WARNING_LABEL}|{vocabulary.pattern('WARNING')}", re.I | re.M)


def points_back(text: str) -> bool:
    """Whether a sentence opens with words such as "It" or "This includes", which need the sentence before."""
    return _POINTS_BACK.match(text) is not None


def is_warning(text: str) -> bool:
    """Whether a sentence or callout, as Markdown or plain text, forbids something or tells of a danger."""
    return _WARNING.search(text.replace("’", "'")) is not None
