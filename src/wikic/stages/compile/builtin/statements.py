"""What a sentence is about: the name that stands before its verb, and whether the sentence defines it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wikic.language import vocabulary
from wikic.language.generic import OPENERS, is_generic
from wikic.language.kinds import class_of
from wikic.language.names import has_cjk, is_abbreviation
from wikic.language.scripts import width
from wikic.language.tokens import CHINESE_NAMES
from wikic.language.words import tagged
from wikic.stages.compile.builtin.titles import is_name, is_plain_term

SOLID = ("place", "organisation", "vessel")
"""The classes of noun that may end a name, as in "the Orvik ferry"."""

_REACH = 300  # How far into a sentence its verb is looked for.
_FULL_DEFINITION = 30  # In columns, after "is a". "Is the" says less, and needs three times as many.
_LETTER = "A-Za-zÀ-ÖØ-öø-ſ"
_WORD = rf"(?:(?:[A-Z]\.){{1,3}}|St\.|[A-ZÀ-ÖØ-ÞŁŚŻ][{_LETTER}\d]*(?:[&'’.-](?!s\b)[{_LETTER}\d]+)*(?:\+\+|#)?)"
_CAPITALISED = rf"{_WORD}(?:(?: {vocabulary.pattern('NAME_PARTICLE')}| &){{0,2}} {_WORD}){{0,5}}"
_NAME = re.compile(rf"(?P<name>{_CAPITALISED}(?: \d[\w.]*)?)(?P<nouns>(?: [a-z]+){{0,2}})")
_NAME_IN_TEXT = re.compile(rf"(?<![\w./-]){_CAPITALISED}(?![\w-])")
_ARTICLE = re.compile(rf"[\"“《]?(?P<article>{vocabulary.pattern('ARTICLE')})?[\"“]?")
_OFFICES = frozenset(vocabulary.words("OFFICES"))
_NATIONALITY = re.compile(vocabulary.pattern("NATIONALITY"))
_ALIAS = re.compile(vocabulary.pattern("ALIAS"))
_AFTER_KIND = re.compile(vocabulary.pattern("AFTER_KIND"))
_PERSONAL = re.compile(vocabulary.pattern("FIRST_OR_SECOND_PERSON"))
_PREDICATE = re.compile(
    rf"(?P<aside>[\"”》]?(?: ?[(（][^()（）]*[)）])?{vocabulary.pattern('ASIDE')}?)"
    rf"(?:(?P<defines>{vocabulary.pattern('DEFINES')})|(?P<is>{vocabulary.pattern('IS_A')})"
    rf"|{vocabulary.pattern('PREDICATE')})"
)
# The segmenter's tags for common nouns, adjectives, verbs, numerals and the like, with which no proper name begins.
_COMMON_TAGS = ("n", "a", "v", "m", "vn", "b", "f", "s", "l")


@dataclass(frozen=True)
class Statement:
    """A sentence about `name`. If it defines it, `kind` is the noun that it does so by.

    The name is `proper` if it is written as that of one thing. It is `doubtful` if it may be an ordinary word that
    has its capital from opening the sentence, or if the sentence is about something that belongs to it.
    A definition `explains` if it is too full to be a mere remark such as "Caching is the fix".
    """

    name: str
    kind: str = ""
    aliases: tuple[str, ...] = ()
    proper: bool = True
    doubtful: bool = False
    explains: bool = False


def _kind(rest: str) -> str:
    """The noun that a definition's words lead up to: "bridge" in "stone bridge over the river"."""
    phrase = re.split("[,;(，。；（]|\\.(?!\\w)", rest[:120])[0].strip()
    if has_cjk(phrase):
        return tagged(phrase)[-1][0]
    return _AFTER_KIND.split(phrase)[0].rpartition(" ")[2].lower()


def _said_of(name: str, predicate: re.Match[str]) -> Statement:
    aside = predicate["aside"]
    short = re.search(r"[(（]([A-Za-z][A-Za-z\d -]{1,40})[)）]", aside)
    aliases = [short[1]] if short and (has_cjk(name) or is_abbreviation(short[1], name)) else []
    aliases += [next(filter(None, alias.groups())) for alias in _ALIAS.finditer(aside)]
    if not (predicate["defines"] or predicate["is"]):
        return Statement(name, aliases=tuple(aliases))
    rest = predicate.string[predicate.end() :]
    explains = bool(aliases) or width(rest) >= (_FULL_DEFINITION if predicate["defines"] else 3 * _FULL_DEFINITION)
    kind = _kind(rest)
    return Statement(name, kind, tuple(aliases), explains=explains or class_of(kind) in SOLID)


def statement_about(name: str, text: str) -> Statement | None:
    """What a sentence says of a name that is known, if it opens with that name and a verb."""
    article = _ARTICLE.match(text)
    for start in (0, article.end() if article else 0):
        end = start + len(name)
        if text[start:end].casefold() == name.casefold() and (predicate := _PREDICATE.match(text, end)):
            return replace(_said_of(name, predicate), proper=not text[start:end].islower())
    return None


def defined_words(text: str) -> str:
    """The words that a sentence opens with and says what they are, whatever their shape, or ""."""
    predicate, article = _PREDICATE.search(text, 1, _REACH), _ARTICLE.match(text)
    is_definition = predicate and (predicate["defines"] or predicate["is"])
    return text[article.end() : predicate.start()].strip() if predicate and article and is_definition else ""


def is_personal(text: str) -> bool:
    """Whether a sentence speaks of its writer or to its reader."""
    return _PERSONAL.search(text) is not None


def _own_name(capitalised: str) -> str:
    """Capitalised words without an office before them, or "" if they are no name."""
    first, _, rest = capitalised.partition(" ")
    name = rest if rest and first.lower().rstrip(".") in _OFFICES else capitalised
    opener = first.lower() in OPENERS and not (len(first) > 1 and first.isupper())
    return name if not opener and len(name) > 1 and is_name(name) else ""


def _named_statement(found: re.Match[str], predicate: re.Match[str], has_article: bool) -> Statement | None:
    name, nouns = _own_name(found["name"]), found["nouns"].split()
    if not name or (_NATIONALITY.fullmatch(name) and (nouns or has_article)):
        return None
    if " " not in name and has_article and nouns and class_of(nouns[0]) in SOLID:
        name = f"{name} {nouns.pop(0)}"
    if nouns:
        return Statement(name, doubtful=True) if " " in name and OPENERS.isdisjoint(nouns) else None
    return replace(_said_of(name, predicate), doubtful=name.istitle() and name.isalpha())


def is_unspaced_name(name: str) -> bool:
    """Whether words in a script without capitals are a proper name, as far as the segmenter and their ending show."""
    tags = [tag for _, tag in tagged(name)]
    solid = len(tags) > 1 and class_of(name) in SOLID and tags[0] not in _COMMON_TAGS
    return len(name) > 2 and (solid or "·" in name or all(tag.startswith(CHINESE_NAMES) for tag in tags[:-1] or tags))


def _unspaced_statement(name: str, predicate: re.Match[str]) -> Statement | None:
    if not 2 <= len(name) <= 16:
        return None
    proper = is_unspaced_name(name)
    defined = predicate["defines"] and tagged(name)[0][1] != "m" and tagged(name)[-1][1] != "d"
    return replace(_said_of(name, predicate), proper=proper) if (proper or defined) and is_name(name) else None


def read_statement(text: str) -> Statement | None:
    """What a sentence says of a proper name that opens it, or of a term that it defines."""
    predicate = _PREDICATE.search(text, 1, _REACH)
    if not predicate:
        return None
    *introduction, phrase = re.split("[,:] |[，：] ?", text[: predicate.start()])
    if len(introduction) > 1 and not has_cjk(text):  # The last of several names, or a place's region.
        return None
    article = _ARTICLE.match(phrase)
    assert article is not None
    name = phrase[article.end() :].strip()
    if has_cjk(name):
        return _unspaced_statement(name, predicate)
    found = _NAME.fullmatch(name)
    if found and (statement := _named_statement(found, predicate, bool(article["article"]))):
        return statement
    term = predicate["defines"] and name and is_plain_term(name) and not introduction and text[0].isupper()
    if term and not re.match(vocabulary.pattern("DEFINITE_ARTICLE"), phrase):
        statement = _said_of(name, predicate)
        return replace(statement, proper=False) if " " in name or article["article"] or statement.aliases else None
    return None


def _unspaced_names(text: str) -> Iterator[str]:
    """A word that the segmenter takes for a name, with the nouns after it up to one such as "bridge"."""
    run = ""
    for word, tag in tagged(text):
        if run and class_of(word) in SOLID and is_name(run + word):
            yield run + word
        run = run + word if tag.startswith(CHINESE_NAMES) or (run and tag.startswith(("n", "j"))) else ""


def full_names(text: str) -> list[str]:
    """The names of several words anywhere in a sentence."""
    if has_cjk(text):
        return list(_unspaced_names(text))
    runs = (re.sub(f"^{vocabulary.pattern('ARTICLE')}", "", run) for run in _NAME_IN_TEXT.findall(text))
    return [name for run in runs if " " in run and " " in (name := _own_name(run)) and not is_generic(name)]
