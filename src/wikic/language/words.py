"""The words of a text that carry its meaning, in English and Chinese."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from wikic.markdown.inline import CJK

STOPWORDS = frozenset(
    """a about above across after again against all almost along also although am among an and another any
    are around as at be became because become becomes been before being below between both but by can
    could did do does doing done down during each either else even ever every few for from further had
    has have having he hence her here hers herself him himself his how however i if in indeed instead into is
    it its itself just many may me meanwhile might more moreover most much must my neither nevertheless no nor
    not now of off often on once one only onto or other others our out over own per rather s same several
    shall she should since so some still such t than that the their them themselves then there therefore
    these they this those though through throughout thus to too under until up upon us very via was we well
    were what when where whereas whether which while who whom whose why will with within would yet you
    your""".split()
)
CHINESE_STOP_CHARACTERS = frozenset("的了是在和与及或也都而并且被把对于为以之其该这那有个等中就又所着过由从到将")
_TURNING = re.compile(
    r"\b(?:above|after|against|all|before|below|between|can|could|few|from|if|may|might|most|must|only|or|over|should"
    r"|since|some|under|until|will|would)\b|[从被或将]"
)

_WORD = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+(?:(?<=\d)[.,]\d+)*(?:\+\+|#(?!\w))?")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?<=\d)[.,]\d+)*(?:\+\+|#(?!\w))?")
_CJK_RUN = re.compile(f"[{CJK}]")
_LANGUAGES = {
    "en": "english eng",
    "zh": "chinese 中文 汉语 简体中文 繁體中文 cn",
    "es": "spanish español",
    "fr": "french français",
    "de": "german deutsch",
    "pt": "portuguese português",
    "it": "italian italiano",
    "ja": "japanese 日本語",
    "ko": "korean 한국어",
    "ru": "russian русский",
}
_COMMON = {
    "en": "the of and to is was that with for are has have it by from at this an its were which on",
    "es": "el la los las de del que y en una es por con para fue su al se",
    "fr": "le la les des de du et est une que dans pour qui sur au pas",
    "de": "der die das und ist ein eine mit von den zu nicht im auf für dem",
    "pt": "o os de do da que e em uma um para com não dos foi ao",
    "it": "il lo di che è una per con del della gli non nel sono",
}


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    return str(_stemmer().stemWord(word.casefold()))


def words(text: str) -> list[str]:
    """Words as written. A run of Chinese characters is one item."""
    return _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(unicodedata.normalize("NFKC", text))


def is_cjk(word: str) -> bool:
    return word >= "\u3040" and _CJK_RUN.match(word) is not None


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


def tagged(text: str) -> list[tuple[str, str]]:
    """Chinese words with their parts of speech. Joined, the words are the text."""
    import rjieba

    return list(rjieba.tag(text.encode(errors="replace").decode()))


def language_code(name: str) -> str:
    """`zh` for "Chinese", "zh-CN" or "中文". A name that is not known stays as it is."""
    name = name.strip().lower()
    known = (code for code, names in _LANGUAGES.items() if name in names.split())
    return next(known, re.sub(r"^([a-z]{2})[-_].*", r"\1", name))


def language_name(code: str) -> str:
    return _LANGUAGES.get(code, code).split()[0].capitalize()


def language_of(text: str) -> str:
    """The code of a text's language. Latin script is English unless its small words say otherwise."""
    sample = text[:4000]
    latin = re.findall(r"[a-zà-ÿ]+", sample.lower())
    if not sample.isascii():
        if len(re.findall("[\u3040-\u30ff]", sample)) * 2 > len(latin) + len(sample) // 10:
            return "ja"
        for code, script in (("zh", CJK), ("ko", "\uac00-\ud7af"), ("ru", "\u0400-\u04ff")):
            if len(re.findall(f"[{script}]", sample)) > len(latin):
                return code
    counts = {code: len(set(common.split()).intersection(latin)) for code, common in _COMMON.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= max(3, counts["en"] * 2) else "en"


def estimate_tokens(text: str) -> int:
    """About how many tokens a model makes of a text."""
    wide = (len(text.encode("utf-8", "replace")) - len(text)) // 2
    return wide + (len(text) - wide) * 2 // 7 + 1
