"""Fixed words in a page's or a reader's language. The code names them in English, and the locales translate."""

from functools import cache

from wikic.language import vocabulary

RELATED = "Related pages"
BACKLINKS = "Backlinks"
MORE = "More from the sources"
DISPUTED = "Where sources disagree"
CHANGES = "Changes over time"
PARTS = "More on this subject"
TERMS = "Key terms"
INFERENCE = "Inference"

_LABELS: dict[str, dict[str, str]] = vocabulary.by_language("LABELS")
_MESSAGES: dict[str, dict[str, str]] = vocabulary.by_language("MESSAGES")
_ENGLISH = {translated: english for table in _LABELS.values() for english, translated in table.items()}


def label(words: str, language: str) -> str:
    """A label of any language in a page's language, or in English if that language lacks it."""
    english = _ENGLISH.get(words, words)
    return _LABELS.get(language, {}).get(english, english)


@cache
def spellings(*labels: str) -> frozenset[str]:
    """The labels in every language, to recognise them on a page."""
    return frozenset(label(words, language) for words in labels for language in (vocabulary.ENGLISH, *_LABELS))


def message(words: str, language: str) -> str:
    """English words that are shown and never read back, translated if the language has them."""
    return _MESSAGES.get(language, {}).get(words, words)


def has_messages(language: str) -> bool:
    return language in _MESSAGES


LINK_SECTIONS = spellings(RELATED, BACKLINKS, PARTS)
