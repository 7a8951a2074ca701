"""Text as the terms of the search index. SQLite only ever sees these, so no input is a syntax error.

A word has one `term` in any text. Where its script tells its language, that language's ending is taken off.
Latin script does not tell, so the term is the English stem, and a text in another language is also indexed
under that language's stems (`stems_in`), which a question tries as well.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import dropwhile

from wikic.language import vocabulary
from wikic.language.scripts import CJK, simplified, unaccented
from wikic.language.words import STOPWORDS, is_cjk, stem, tagged, words

CHINESE_NAMES = ("nr", "ns", "nt", "nz")  # The parts of speech of people, places, bodies and other names.

_JOINED = re.compile(rf"(?<![^\W_{CJK}])[^\W_{CJK}]{{1,30}}(?:[-_./][^\W_{CJK}]{{1,30}}){{1,5}}")
_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+(?:\.\d+)*")
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-Ž][\w’'.-]*(?<![.'’-])"
_CLITIC = re.compile(r"['’](?:s|d|m|ll|re|ve)\b")
_NAME = re.compile(rf"(?<!\w){_CAPITALISED}(?:(?: {vocabulary.pattern('NAME_PARTICLE')}){{0,2}} {_CAPITALISED})*")
_IRREGULAR = {form: forms.split("/")[0] for forms in vocabulary.words("IRREGULAR_FORMS") for form in forms.split("/")}
_PARTICLE = re.compile(f"{vocabulary.pattern('PARTICLE')}$")
_STEMMERS = vocabulary.by_language("STEMMER")
_SCRIPTS = {
    code: re.compile(f"[{script}]") for code, script in vocabulary.by_language("SCRIPT").items() if code in _STEMMERS
}
_LONGEST_TERM = 60
_LAST_LATIN_LETTER = "\u024f"

LATIN_LANGUAGES = tuple(code for code in _STEMMERS if code not in _SCRIPTS and code != vocabulary.ENGLISH)
"""The languages besides English whose stems the script does not give away."""


def _without_particles(word: str) -> str:
    """A word without the particles that are written onto its end, as in Korean."""
    while not word.isascii() and (particle := _PARTICLE.search(word, max(1, len(word) - 6))):
        word = word[: particle.start()]
    return word


@lru_cache(maxsize=200_000)
def term(word: str) -> str:
    """One word that is not Chinese, without its case, accents, ending or thousands marks."""
    word = _without_particles(word.replace(",", "")[:_LONGEST_TERM])
    for language, script in _SCRIPTS.items():
        if script.match(word):
            return unaccented(stem(word, language)) or word
    folded = unaccented(word.casefold())
    if word.isupper() and len(word) > 1 and folded in STOPWORDS and folded != "a":
        return f"{folded}."  # US and IT are names, and must not be as common as the words.
    return stem(_IRREGULAR.get(folded, folded)) if folded.isalpha() else folded


def stems_in(languages: Iterable[str], word: str) -> list[str]:
    """A word's stem in each of some LATIN_LANGUAGES, marked with the language: `de.haus` for Häuser."""
    if not word.isalpha() or word[0] > _LAST_LATIN_LETTER:
        return []
    stemmed = (language for language in languages if language in LATIN_LANGUAGES)
    return [f"{language}.{unaccented(stem(word[:_LONGEST_TERM], language))}" for language in stemmed]


def search_words(text: str) -> list[str]:
    """The words of a text, with Chinese in simplified characters."""
    return words(text) if text.isascii() else [simplified(word) for word in words(text)]


def pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]


def sequence(text: str) -> list[str]:
    """The terms of a text in order. Chinese is cut into overlapping pairs of characters."""
    found: list[str] = []
    for word in search_words(text):
        if is_cjk(word):
            found += pairs(word)
        else:
            found.append(term(word))
    return found


def joined(text: str) -> list[str]:
    """Identifiers without their marks, so that `KX-204` is one term as well as two, and equals `KX204`."""
    marked = (word for word in unicodedata.normalize("NFKC", text).split() if not word[:-1].isalnum())
    found = (match[0] for word in marked for match in _JOINED.finditer(word))
    return [term(re.sub(r"[-_./]", "", name)) for name in found if re.search(r"[^\d./-]", name)]


@lru_cache(maxsize=200_000)
def parts(word: str) -> tuple[str, ...]:
    """The pieces of `v3.11.2` or `readFile`."""
    pieces = _PARTS.findall(word) if word.isascii() else []
    return tuple(term(piece) for piece in pieces if len(piece) > 1) if len(pieces) > 1 else ()


def tokens(text: str, languages: Collection[str] = ()) -> list[str]:
    """The sequence, then the further ways to find it.

    Those are identifiers, their parts, single Chinese characters, and the words' stems in `languages`.
    """
    found: list[str] = []
    further = joined(text)
    for word in search_words(text):
        if is_cjk(word):
            found += pairs(word)
            further += word if len(word) > 1 else ""
        else:
            found.append(term(word))
            further += parts(word)
            if languages:
                further += stems_in(languages, word)
    return found + further


def spelling_key(name: str) -> list[str]:
    """A name's words without case or accents, and Chinese character by character. Saved answers store its hash."""
    found: list[str] = []
    for word in words(name):
        found += word if is_cjk(word) else [unaccented(word.casefold())]
    return found


def name_key(name: str) -> list[str]:
    """A name as it is looked up: its `spelling_key` in simplified Chinese and without particles."""
    key = spelling_key(name)
    return key if name.isascii() else [_without_particles(simplified(word)) for word in key]


def proper_names(text: str) -> list[str]:
    """Runs of capitalised words, each as its terms joined by spaces."""
    found = []
    for name in _NAME.findall(text):
        named = words(_CLITIC.sub("", name))
        while named and named[0].lower() in STOPWORDS:
            del named[0]
        found += [" ".join(map(term, named))] if named else []
    return list(dict.fromkeys(found))


def written_names(question: str) -> list[str]:
    """The names in a question as it spells them. Its first word alone is capitalised anyway, and is no name."""
    found = []
    for match in _NAME.finditer(re.sub(f"[{CJK}]", "，", question)):
        named = list(dropwhile(lambda word: word.lower() in STOPWORDS, _CLITIC.sub("", match[0]).split()))
        opens = match.start() == 0 and match[0].istitle() and match[0].isalpha() and question.isascii()
        found += [" ".join(named)] if named and not opens else []
    chinese = (pair for run in words(question) if is_cjk(run) for pair in tagged(run))
    named_words = (word for word, tag in chinese if len(word) > 1 and tag.startswith(CHINESE_NAMES[:3]))
    return found + [word for word in named_words if word not in vocabulary.words("EVERYDAY_WORDS")]
