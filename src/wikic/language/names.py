"""When two spellings are one name, where a name occurs, and what file it gets."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from wikic.language.scripts import CJK

TOKEN = re.compile(rf"[{CJK}]|(?:(?<!\S)\.(?=[A-Z]{{2}}))?[^\W_{CJK}]+(?:(?<=\d)\.\d+)*(?:\+\+?(?!\w)|#(?!\w))?")
_HAS_CJK = re.compile(f"[{CJK}]")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index|log(-\d{4})?|schema")
# These belong to `fold`, whose keys are on disk. They stand here so that no change to a locale can alter a key.
_NOT_PLURAL = frozenset("news series species mars paris lens bias atlas canvas alias texas windows aids".split())


def has_cjk(text: str) -> bool:
    return not text.isascii() and _HAS_CJK.search(text) is not None


@lru_cache(maxsize=200_000)
def fold_word(word: str) -> str:
    """A word without its case, Unicode form or plural. Digits and symbols stay."""
    if len(word) > 2 and word[-1] == "s" and word[:-1].isupper() and word.isalpha():
        word = word[:-1]
    word = unicodedata.normalize("NFKC", word).casefold()
    if len(word) < 4 or word[-1] != "s" or word in _NOT_PLURAL or not word.isalpha():
        return word[:-2] + "y" if len(word) > 4 and word.endswith("ie") else word
    if word.endswith(("ss", "us", "is", "os", "ics")) or not re.search("[aeiouy]", word):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


def name_tokens(name: str) -> list[str]:
    tokens = list(map(fold_word, TOKEN.findall(unicodedata.normalize("NFC", name))))
    return tokens[1:] if len(tokens) > 1 and tokens[0] == "the" else tokens


@lru_cache(maxsize=100_000)
def fold(name: str) -> str:
    """The key under which every spelling of a name is filed."""
    return " ".join(name_tokens(name))


@lru_cache(maxsize=4096)
def _folded_text(text: str) -> str:
    return f" {' '.join(map(fold_word, TOKEN.findall(unicodedata.normalize('NFC', text))))} "


def mentions(text: str, name: str) -> bool:
    """Whether a name occurs in a text, as whole words and in any spelling."""
    key = fold(name)
    return bool(key) and f" {key} " in _folded_text(text)


def split_qualifier(name: str) -> tuple[str, str]:
    """`Mercury (ferry)` as the name and what is in its brackets."""
    match = re.fullmatch(r"(.*\S)(?: +\(|（|(?<=[^\x00-\x7f])\()([^()（）]{1,60})[)）]", name)
    return (match[1], match[2].strip()) if match else (name, "")


def is_abbreviation(short: str, name: str) -> bool:
    """Whether `short` is capitals that could stand for `name`, as SSF does for slow sand filter."""
    if not re.fullmatch(r"[A-Z][A-Za-z&.]{0,8}[A-Z0-9]\.?s?", short):
        return False
    letters = re.sub(r"[^A-Za-z]|s$", "", short).lower()
    rest = iter(name.lower().removeprefix("the "))
    return has_cjk(name) or (next(rest, "") == letters[0] and all(letter in rest for letter in letters[1:]))


def slug(name: str) -> str:
    """A file name, without its ending, that is safe in links and on every system."""
    text = unicodedata.normalize("NFKC", name).casefold().replace("+", " plus ")
    text = re.sub(r"(?<=\w)#(?!\w)", " sharp", re.sub(r"['’]", "", text))
    kept = "".join(c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in text[:200])
    short = "-".join(kept.split()).encode()[:72].decode(errors="ignore").strip("-") or "untitled"
    return f"{short}-page" if _RESERVED.fullmatch(short) else short


def slugs(name: str) -> Iterator[str]:
    """A name's slug, then numbered ones for when it is taken."""
    base, number = slug(name), 1
    yield base
    while True:
        number += 1
        yield f"{base}-{number}"
