"""Text as index terms. SQLite only ever sees these, so no input is a syntax error."""

import re
import unicodedata
from functools import lru_cache

from wikic.language.names import unaccented
from wikic.language.words import STOPWORDS, is_cjk, stem, words
from wikic.markdown.inline import CJK

CHINESE_NAMES = ("nr", "ns", "nt", "nz")  # The parts of speech of people, places, bodies and other names.

_JOINED = re.compile(rf"(?<![^\W_{CJK}])[^\W_{CJK}]{{1,30}}(?:[-_./][^\W_{CJK}]{{1,30}}){{1,5}}")
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+(?:\.\d+)*")
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-Ž][\w’'.-]*(?<![.'’-])"
_NAME = re.compile(rf"(?<!\w){_CAPITALISED}(?:(?: (?:of|the|de|von|van|la|al)){{0,2}} {_CAPITALISED})*")
# Forms that a stemmer does not bring together, each after the one that stands for them all.
_IRREGULAR = {
    form: forms.split()[0]
    for forms in """born birth|begin began begun|bring brought|build built|buy bought|catch caught
    |child children|choose chose chosen|come came|die death|draw drew drawn|drive drove driven|fall fell fallen
    |fight fought|fly flew flown|get got|give gave given|go went gone|grow grew grown|hold held|keep kept
    |know knew known|lead led|lose lost|make made|man men|meet met|pay paid|rise risen|run ran|say said
    |see seen|sell sold|send sent|sing sang sung|sink sank sunk|speak spoke spoken|spend spent|stand stood
    |take took taken|teach taught|tell told|think thought|throw threw thrown|win won|woman women
    |write wrote written""".split("|")
    for form in forms.split()
}


@lru_cache(maxsize=200_000)
def term(word: str) -> str:
    """One word that is not Chinese, without its case, accents, ending or thousands marks."""
    folded = unaccented(word.casefold()).replace(",", "")[:60]
    if word.isupper() and len(word) > 1 and folded in STOPWORDS and folded != "a":
        return f"{folded}."  # US and IT are names, and must not be as common as the words.
    return stem(_IRREGULAR.get(folded, folded)) if folded.isalpha() else folded


def pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]


def sequence(text: str) -> list[str]:
    """The terms of a text in order. Chinese is cut into overlapping pairs of characters."""
    found: list[str] = []
    for word in words(text):
        if is_cjk(word):
            found += pairs(word)
        else:
            found.append(term(word))
    return found


def joined(text: str) -> list[str]:
    """Identifiers without their marks, so that `KX-204` is one term as well as two, and equals `KX204`."""
    found = (match[0] for match in _JOINED.finditer(unicodedata.normalize("NFKC", text)))
    return [term(re.sub(r"[-_./]", "", name)) for name in found if re.search(r"[^\d./-]", name)]


@lru_cache(maxsize=200_000)
def parts(word: str) -> tuple[str, ...]:
    """The pieces of `v3.11.2` or `readFile`."""
    pieces = _PARTS.findall(word) if word.isascii() else []
    return tuple(term(piece) for piece in pieces if len(piece) > 1) if len(pieces) > 1 else ()


def tokens(text: str) -> list[str]:
    """The sequence, then the further ways to find it: identifiers, their parts and single Chinese characters."""
    found: list[str] = []
    further = joined(text)
    for word in words(text):
        if is_cjk(word):
            found += pairs(word)
            further += word if len(word) > 1 else ""
        else:
            found.append(term(word))
            further += parts(word)
    return found + further


def name_key(name: str) -> list[str]:
    """A name as it is looked up: its words, and Chinese character by character."""
    found: list[str] = []
    for word in words(name):
        found += word if is_cjk(word) else [unaccented(word.casefold())]
    return found


def proper_names(text: str) -> list[str]:
    """Runs of capitalised words, each as its terms joined by spaces."""
    found = []
    for name in _NAME.findall(text):
        named = words(re.sub(r"['’]s\b", "", name))
        while named and named[0].lower() in STOPWORDS:
            del named[0]
        found += [" ".join(map(term, named))] if named else []
    return list(dict.fromkeys(found))
