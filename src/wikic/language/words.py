"""The words of a text that carry its meaning, and which language it is in."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from wikic.language import vocabulary
from wikic.language.scripts import CJK

STOPWORDS = frozenset(vocabulary.words("STOPWORDS", vocabulary.ENGLISH))
CHINESE_STOP_CHARACTERS = frozenset("".join(vocabulary.words("STOP_CHARACTERS")))
_TURNING = re.compile(vocabulary.pattern("TURNING_WORD"))

# A pattern with Chinese characters is slow to compile, so that waits until it is needed.
_WORD = rf"[{CJK}]+|[^\W_{CJK}]+(?:(?<=\d)[.,]\d+)*(?:\+\+|#(?!\w))?"
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?<=\d)[.,]\d+)*(?:\+\+|#(?!\w))?")
_CJK_RUN = f"[{CJK}]"
_LATIN_WORD = re.compile("[a-zà-ÿ]+")
_SAMPLE = 4000  # The characters by which a text's language is judged.
_NAMES: dict[str, list[str]] = {code: names.split() for code, names in vocabulary.by_language("NAMES").items()}
_COMMON = {code: frozenset(common.split()) for code, common in vocabulary.by_language("COMMON_WORDS").items()}
_SCRIPTS: dict[str, str] = vocabulary.by_language("SCRIPT")


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(vocabulary.by_language("STEMMER")[language])


@lru_cache(maxsize=200_000)
def stem(word: str, language: str = vocabulary.ENGLISH) -> str:
    """A word without its case or ending, by the Snowball stemmer of a language that names one."""
    return str(_stemmer(language).stemWord(word.casefold()))


def words(text: str) -> list[str]:
    """Words as written. A run of Chinese characters is one item."""
    return _ASCII_WORD.findall(text) if text.isascii() else re.findall(_WORD, unicodedata.normalize("NFKC", text))


def is_cjk(word: str) -> bool:
    return word >= "\u3040" and re.match(_CJK_RUN, word) is not None


@lru_cache(maxsize=8192)
def content(text: str) -> frozenset[str]:
    """Stems and Chinese characters, without function words or bare numbers."""
    found: set[str] = set()
    for word in words(text):
        if is_cjk(word):
            found.update(word)
        elif word.lower() not in STOPWORDS and not word[0].isdigit():
            found.add(stem(word))
    return frozenset(found - CHINESE_STOP_CHARACTERS)


def turning_words(text: str) -> frozenset[str]:
    """The function words on which a statement's sense turns, which `content` leaves out."""
    return frozenset(_TURNING.findall(text.lower()))


def terms(text: str) -> list[str]:
    """Search terms in order: stems, numbers and pairs of Chinese characters."""
    found: list[str] = []
    for word in words(text):
        if is_cjk(word):
            found += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        elif word.lower() not in STOPWORDS:
            found.append(stem(word))
    return found


def likeness(first: str, second: str) -> float:
    """The share of their content that two texts have in common, from 0 to 1."""
    one, other = content(first), content(second)
    return len(one & other) / len(one | other) if one or other else 0.0


def tagged(text: str, guess: bool = True) -> list[tuple[str, str]]:
    """Chinese words with their parts of speech. Joined, the words are the text.

    Without `guess`, there are only the words of the dictionary and single characters.
    """
    import rjieba

    return list(rjieba.tag(text.encode(errors="replace").decode(), guess))


def language_code(name: str) -> str:
    """`zh` for "Chinese", "zh-CN" or "中文". A name that is not known stays as it is."""
    name = name.strip().lower()
    known = (code for code, names in _NAMES.items() if name in names)
    return next(known, re.sub(r"^([a-z]{2})[-_].*", r"\1", name))


def language_name(code: str) -> str:
    return _NAMES.get(code, [code])[0].capitalize()


def _language_by_script(sample: str, latin_words: int) -> str | None:
    """The language whose own script outweighs the Latin words of a sample, if one does."""
    letters = {code: len(re.findall(f"[{script}]", sample)) for code, script in _SCRIPTS.items()}
    for code, lender in vocabulary.by_language("BORROWS_SCRIPT").items():
        if letters[code] * 2 > latin_words + len(sample) // 10:
            return code
        letters[lender] += letters.pop(code)
    best = max(letters, key=letters.__getitem__)
    return best if letters[best] > latin_words else None


def _common_word_counts(latin: list[str]) -> dict[str, int]:
    distinct = set(latin)
    return {code: len(common & distinct) for code, common in _COMMON.items()}


def language_of(text: str) -> str:
    """The code of a text's language. Latin script is English unless its small words say otherwise."""
    sample = text[:_SAMPLE]
    latin = _LATIN_WORD.findall(sample.lower())
    if not sample.isascii() and (code := _language_by_script(sample, len(latin))):
        return code
    counts = _common_word_counts(latin)
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= max(3, counts[vocabulary.ENGLISH] * 2) else vocabulary.ENGLISH


def likelier_than_english(text: str) -> list[str]:
    """The languages of Latin script that fit a text best, if better than English. One small word can be enough."""
    counts = _common_word_counts(_LATIN_WORD.findall(text[:_SAMPLE].lower()))
    most = max(counts.values())
    return [code for code, count in counts.items() if count == most > counts[vocabulary.ENGLISH]]


def estimate_tokens(text: str) -> int:
    """About how many tokens a model makes of a text."""
    wide = (len(text.encode("utf-8", "replace")) - len(text)) // 2
    return wide + (len(text) - wide) * 2 // 7 + 1
