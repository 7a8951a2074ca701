"""The broad class of the noun that defines a thing, by which two things of one name are told apart."""

from wikic.language import vocabulary
from wikic.language.names import fold, has_cjk


def _by_noun(name: str) -> dict[str, str]:
    return {fold(noun): group for group, nouns in vocabulary.word_table(name).items() for noun in nouns}


_CALLINGS = _by_noun("CALLINGS")
_CLASSES = dict.fromkeys(_CALLINGS, "person") | _by_noun("CLASSES")


def _look_up(kind: str, table: dict[str, str]) -> str:
    """The last word that the table has, or the longest ending of a noun that is written without spaces."""
    keys = [fold(kind[at:]) for at in range(len(kind))] if has_cjk(kind) else fold(kind).split()[::-1]
    return next((table[key] for key in keys if key in table), "")


def class_of(kind: str) -> str:
    """Such as "place" for "road bridge", or "" if the noun is not known."""
    return _look_up(kind, _CLASSES)


def calling_of(kind: str) -> str:
    """Such as "sport" for "footballer", or "" if the noun is not known."""
    return _look_up(kind, _CALLINGS)
