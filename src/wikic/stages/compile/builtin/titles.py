"""The names that a title or a heading may give."""

import re

from wikic.language import vocabulary
from wikic.language.generic import OPENERS, is_generic
from wikic.language.names import fold, has_cjk, split_qualifier
from wikic.language.scripts import width
from wikic.language.words import STOPWORDS, tagged

LONGEST_NAME = 6
"""In words. A name without spaces may be five times as many columns wide."""

_DOCUMENT_NOUNS = vocabulary.words("DOCUMENT_NOUNS")
_DOCUMENT_KEYS = frozenset(map(fold, _DOCUMENT_NOUNS))
_UNSPACED_DOCUMENT_NOUNS = tuple(noun for noun in _DOCUMENT_NOUNS if has_cjk(noun) and len(noun) > 1)
_JOINING_WORDS = frozenset(vocabulary.words("JOINING_WORDS"))
_VERSUS = re.compile(vocabulary.pattern("VERSUS"), re.I)
_FRAME = re.compile(vocabulary.pattern("TITLE_FRAME"), re.I)
_NUMBERING = re.compile(rf"[^\w.@]*(?:\d\d?(?:\.\d+)*(?:[.、)] *| +\| +)|{vocabulary.pattern('NUMBERING')})?")
_SEPARATOR = re.compile(r" [|–—·•-] |: |[：｜]|——|[|_](?=[^\x00-\x7f])")
_NOT_IN_A_NAME = re.compile(r"[^\w\s.&'’+#·/-]|#\d|\d{4}[- ]\d\d|[\w-]{30}|^(?:The |Top )?\d\d? \w+ \w|\.$")
# The segmenter's tags for pronouns, particles, prepositions, conjunctions, adverbs, interjections and times.
_CLAUSE_TAGS = tuple("rupcdyet")


def is_name(name: str) -> bool:
    """Whether some words could name a thing, as opposed to a document, a part of one or a headline."""
    words = name.split()
    if not words or len(words) > LONGEST_NAME or _NOT_IN_A_NAME.search(name) or is_generic(name):
        return False
    if has_cjk(name):
        document = any(noun in name for noun in _UNSPACED_DOCUMENT_NOUNS)
        return width(name) <= 5 * LONGEST_NAME and not document and _is_a_phrase(name)
    small = [word.lower() for word in words[1:] if word.lower() in STOPWORDS and not word.isupper()]
    first = re.split("['’]", words[0])[0].lower()
    opens = first in STOPWORDS and first not in _JOINING_WORDS and (len(first) == 1 or not words[0].isupper())
    document = fold(name).rstrip("0123456789. ").rpartition(" ")[2] in _DOCUMENT_KEYS
    return not opens and not document and _JOINING_WORDS.issuperset(small) and "I" not in words[:-1]


def _is_a_phrase(name: str) -> bool:
    """Whether words without spaces hold nothing that only a clause would. A lone character may be part of a name."""
    tags = (tag for word, tag in tagged(name) if tag != "eng" and (len(word) > 1 or tag[0] in "ru"))
    return not any(tag.startswith(_CLAUSE_TAGS) for tag in tags)


def is_coined(name: str) -> bool:
    """Whether a name is one word that no dictionary has, such as PgBouncer, Mem0 or llama.cpp."""
    return bool(re.fullmatch(r"[A-Za-z][!-~]*", name) and re.search(r"[a-z]-?[A-Z]|\d|[a-z]\.[a-z]", name))


def is_plain_term(name: str) -> bool:
    """Whether words with no capitals could be a term of art, such as "slow sand filter" but not "better approach"."""
    words = name.lower().split()
    return len(words) <= 4 and OPENERS.isdisjoint(words) and not is_generic(words[-1]) and is_name(name)


def _without_frame(title: str) -> str:
    """A title without words such as "Notes on" before its subject, and "handbook" after it."""
    words = _FRAME.sub("", title).split()
    while len(words) > 1 and (fold(words[-1]) in _DOCUMENT_KEYS or (has_cjk(words[-1]) and is_generic(words[-1]))):
        words.pop()
    bare = " ".join(words)
    ending = next((noun for noun in _UNSPACED_DOCUMENT_NOUNS if bare.endswith(noun)), "")
    return re.sub(f"{vocabulary.pattern('POSSESSIVE')}$", "", bare.removesuffix(ending)).strip()


def bare_title(title: str) -> str:
    """A title without its number, its ornaments and what it has in brackets."""
    numbering = _NUMBERING.match(title)
    return split_qualifier(title[numbering.end() if numbering else 0 :].strip(" :："))[0].strip("《》")


def title_names(title: str) -> list[str]:
    """What a title may name: each of its parts, with and without its frame, or the `name` of `owner/name`."""
    names = []
    repository = re.search(r"^(?:\w+ [–—-] )?[\w.-]{3,}/([\w.-]{3,})(?:: |$| README| [–—-] )", title[:200])
    for part in [repository[1]] if repository else map(bare_title, _SEPARATOR.split(bare_title(title[:200]))):
        bare = _without_frame(part)
        place = re.fullmatch(r"([A-Z][\w ]+), [A-Z][a-z]+(?: [A-Z][a-z]+)?", bare)
        names += [place[1] if place else bare, part]
    return [name for name in dict.fromkeys(names) if name and not is_generic(name)]


def compared_names(title: str) -> list[str]:
    """The things that a title such as "A vs B" sets side by side."""
    match = _VERSUS.fullmatch(_SEPARATOR.split(bare_title(title[:200]))[0]) or _VERSUS.fullmatch(title[:200])
    parts = [part for group in match.groups() if group for part in re.split(r", | vs\.? |、", group)] if match else []
    names = [re.sub(f"^{vocabulary.pattern('ARTICLE')}", "", part).strip() for part in parts]
    return names if all(map(is_name, names)) else []
