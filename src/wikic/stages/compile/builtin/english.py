"""Finding names and definitions in English sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wikic.language.kinds import class_of
from wikic.language.names import fold, has_cjk, is_abbreviation
from wikic.language.words import STOPWORDS
from wikic.markdown.spans import mask
from wikic.stages.compile.builtin import lexicon


@dataclass(frozen=True)
class Mention:
    """A name in the sentence numbered `at`. It `leads` when the sentence is about it."""

    name: str
    at: int
    leads: bool = False
    alias: str = ""


@dataclass(frozen=True)
class Definition:
    """What a sentence defines, the noun that it defines it by, and the other names that it gives."""

    name: str
    kind: str
    aliases: tuple[str, ...] = ()


_LETTER = "A-Za-zÀ-ÖØ-öø-ſ"
_CAPITAL = (
    r"(?:(?:[A-Z]\.){1,3}(?= [A-Z])|St\."
    rf"|[A-ZÀ-ÖØ-ÞŁŚŻ][{_LETTER}\d]*(?:[&'’-](?!s\b)[A-Z\d][{_LETTER}\d]*)*(?:\+\+|#)?)"
)
_PARTICLE = r"(?:of the|of|de la|de|du|von|van|der|den|al|bin|la|le|upon|&)"
_NAME = re.compile(
    rf"(?<![{_LETTER}\d./_-]){_CAPITAL}(?: (?:{_PARTICLE} )?{_CAPITAL}){{0,7}}(?![{_LETTER}\d_])"
    r"(?: \d{1,3}(?![\d%]|[.,:–-]\d| (?:[a-z]+s|percent|million|[A-Z][a-z]+ \d{4})\b(?<! is)(?<! was)(?<! has)))?"
)
_VERB = re.compile(
    r"(?:['’]s \w+| \([^()]{1,80}\)|, [^,]{1,80},)? (?:\w+ly |also |later |then |now |still )?"
    r"(?:is|was|are|were|has|have|had|will|can|may|does|did|became|began|won|led|took|made|wrote|built|ran|gave"
    r"|said|lies|sold|left|held|rose|fell|\w{2,}ed|\w{2,}s (?:an?|the|to|from|in|on|at|\d+))\b"
)
_DEFINITION = re.compile(
    r"(?:In [\w -]{3,40}, )?(?P<article>(?:[Tt]he|[Aa]n?) )?(?P<name>[^\s,(][^,(;:]{0,70}?)"
    r"(?P<aside>(?: ?\([^()]{0,300}\))?(?:,? (?:or|(?:\w+ )?(?:known as|called|abbreviated)) [^,;]{1,100},?)?)"
    r" (?:(?:is|was|are|were) (?:an?|the|one of the) "
    r"|(?P<sure>refers? to|(?:is|are) defined as|denotes) (?:an? |the )?)"
    r"(?P<rest>[^,;.(]{2,120})"
)
_ALIAS = re.compile(
    r"(?:known as|called|abbreviated(?: as)?|\bor) (?:the |an? )?[\"“]?([\w+#][\w +#'’-]{1,50}?)[\"”]?(?=[,;)]| or |$)"
)


def _trim(name: str, opens: bool, lowercase: set[str]) -> str:
    """A run of capitalised words without those that are no part of the name."""
    words = name.split()
    while words:
        first = words[0].lower()
        ordinary = first in lexicon.OPENERS or (len(words) > 1 and re.fullmatch(r"[a-z]{3,}(?:ing|ly)", first))
        titled = len(words) > 1 and fold(first) in lexicon.HONORIFICS and words[1][0].isupper()
        joined = len(words) > 1 and words[1].islower() and first in lowercase
        if not ((opens and (ordinary or joined)) or titled or words[0].islower() or words[0] == "The"):
            break
        del words[0]
        opens = opens and first in lexicon.OPENERS and first != "the"
    return "" if not words or fold(words[0]) in lexicon.CALENDAR or words[0][0].isdigit() else " ".join(words)


def find_mentions(sentences: Sequence[str]) -> list[Mention]:
    """The proper names in a document. A surname alone counts for the full name that the document gives."""
    texts = [mask(sentence) for sentence in sentences]
    lowercase = {word for text in texts for word in re.findall(r"\b[a-z]{2,}\b", text)}
    found: list[tuple[Mention, bool]] = []
    for at, text in enumerate(texts):
        for match in _NAME.finditer(text):
            opens = not text[: match.start()].strip(" \"“'(") or text[: match.start()].endswith((": ", '"', "“"))
            name = _trim(match[0], opens, lowercase)
            before, after = text[: match.end() - len(name)], text[match.end() : match.end() + 120]
            if not name or after.startswith("-") or (len(name) == 1 and not _VERB.match(after)):
                continue
            if " " not in name and (head := re.match(r" ([a-z]+)\b", after)) and not _VERB.match(after):
                if before.lower().endswith("the ") and class_of(head[1]) and not lexicon.ADJECTIVE.fullmatch(name):
                    name, after = f"{name} {head[1]}", after[head.end() :]
                elif head[1] not in STOPWORDS and not head[1].endswith("s"):
                    continue  # It only describes the noun that follows.
            short = re.match(r" \(([^()\s]{2,10})\)", after)
            alias = short[1] if short and is_abbreviation(short[1], name) else ""
            starts = re.fullmatch(r"(?:[^,]{1,60}, )?(?:[Tt]he )?", before) is not None
            mention = Mention(name, at, starts and _VERB.match(after) is not None, alias)
            found.append((mention, opens and name == match[0]))
    return list(_settle(found, lowercase))


def _settle(found: list[tuple[Mention, bool]], lowercase: set[str]) -> Iterator[Mention]:
    """Decide about the single words, with the whole document in view."""
    certain = {mention.name for mention, opens in found if not opens}
    fuller: dict[str, Counter[str]] = {}
    for mention, _ in found:
        words = mention.name.split()
        if mention.alias:
            fuller.setdefault(mention.alias, Counter())[mention.name] += 100
        elif 1 < len(words) < 4 and words[-1].istitle() and not {"of", "the"} & set(words):
            fuller.setdefault(words[-1], Counter())[mention.name] += 1
    counts = Counter(mention.name for mention, _ in found)
    first = {mention.name: mention.at for mention, _ in reversed(found)}
    for mention, opens in found:
        name = mention.name
        if lexicon.is_generic(name) or re.fullmatch(r"[A-Z]\d+|[A-Z](?: [A-Z\d]+\.?)+", name):
            continue
        if " " in name:
            if not all(lexicon.ADJECTIVE.fullmatch(word) for word in name.split()[-1:]):
                yield mention
        elif (name.lower() in lowercase and not name.isupper()) or (
            class_of(name) or fold(name) in lexicon.HONORIFICS or lexicon.ADJECTIVE.fullmatch(name.removesuffix("s"))
        ):
            continue
        elif (
            len(full := fuller.get(name, ())) == 1
            and (name.isupper() or (counts[name] <= 12 and first[next(iter(full))] <= first[name]))
            and not _is_prefixed(*full)
        ):
            yield Mention(next(iter(full)), mention.at, mention.leads)
        elif not opens or name in certain or not name.istitle() or not name.isalpha() or len(name) == 1:
            yield mention


def _is_prefixed(name: str) -> bool:
    """Whether a name is another with a word before it, as South Africa is, and so no fuller form of it."""
    first = name.split()[0]
    places = ("North", "South", "East", "West", "New", "Old", "Upper", "Lower", "Central", "Great", "Greater")
    return first in places or lexicon.ADJECTIVE.fullmatch(first) is not None


def find_definition(sentence: str) -> Definition | None:
    """What a sentence such as "A slow sand filter (SSF) is a bed of sand that ..." defines."""
    match = _DEFINITION.match(sentence)
    if not match or has_cjk(match["name"]):
        return None
    name = match["name"].strip(' "“”')
    words = name.split()
    if not words or len(words) > 7 or lexicon.is_generic(name) or re.search(r"['’]s\b|[`$]", name):
        return None
    inner = [word for word in words if word.lower() in lexicon.OPENERS]
    proper = words[0][0].isupper() and not words[-1].islower() and (len(words) > 1 or bool(match["article"]))
    if words[0].lower() in lexicon.OPENERS or (inner and not proper) or (not proper and len(words) > 4):
        return None
    short = re.match(r" ?\(([^()\s]{2,10})\)", match["aside"])
    aliases = [short[1]] if short and is_abbreviation(short[1], name) else []
    aliases += _ALIAS.findall(match["aside"])
    plain_noun = not proper and not any(word[0].isupper() for word in words[0 if match["article"] else 1 :])
    if plain_noun and not aliases and not match["sure"]:
        # "The result is a ..." and "Another reason was the ..." define nothing.
        statement = re.search(
            r" (?:was|were|(?:is|are) (?:the|one)) $",
            sentence[: match.start("rest")].replace(" a ", " ").replace(" an ", " "),
        )
        if (
            (match["article"] or "").lower() == "the "
            or fold(words[-1]) in lexicon.GENERIC
            or (statement and len(words) > 1)
        ):
            return None
    phrase = re.split(r" (?:that|which|who|of|in|on|at|for|from|with|by|over|to|and|where|\w{3,}ed)\b", match["rest"])[
        0
    ]
    return Definition(name, phrase.split()[-1].lower() if phrase.split() else "", tuple(aliases))
