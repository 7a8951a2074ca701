"""Facts about writing systems: which characters stand without spaces, how wide they are, and their variants."""

import re
import unicodedata
from functools import cache
from typing import Any

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
"""Chinese characters and kana, for use inside a character class."""

_WIDE = CJK + "\u3000-\u303f\uff00-\uffef"
# These are slow to compile, and text in ASCII never needs them.
_WIDE_CHARACTER = f"[{_WIDE}\uac00-\ud7af]"
_NEEDLESS_SPACE = f" (?:(?<=[{_WIDE}] )(?=[{_WIDE}])|(?<=[，。；：、（）] )|(?=[，。；：、（）]))"
_CJK_RUN = f"[{CJK}]+"
_ACCENT = re.compile("[\u0300-\u036f]")


def width(text: str) -> int:
    """Columns on a terminal. A Chinese character takes two, which makes size limits fair."""
    return len(text) if text.isascii() else len(text) + len(re.findall(_WIDE_CHARACTER, text))


def without_needless_spaces(text: str) -> str:
    """Text without the spaces that a wrapped line leaves between Chinese characters or beside wide punctuation."""
    return text if text.isascii() else re.sub(_NEEDLESS_SPACE, "", text)


def unaccented(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word)))


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@cache
def _simplified_character(character: str) -> str:
    return str(_converter().convert(character))


def simplified(text: str) -> str:
    """Text with its traditional Chinese characters simplified, for comparing and not for showing.

    Characters are converted one by one, so a word comes out the same in any context and offsets stay.
    """
    if text.isascii():
        return text
    return re.sub(_CJK_RUN, lambda run: "".join(map(_simplified_character, run[0])), text)
