"""Choosing a document's subjects: from its title, headings, definitions and recurring names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikic.data.passages import Passage
from wikic.language.kinds import class_of
from wikic.language.names import fold, has_cjk, is_abbreviation, mentions, split_qualifier
from wikic.language.words import STOPWORDS
from wikic.stages.compile.builtin import chinese, english, lexicon

_VERSUS = re.compile(
    r"(?i)(?:comparing |(?:a )?comparison of )(.+?),? (?:and|with|to) (.+)"
    r"|(.+?) (?:vs\.?|versus|compared (?:with|to)) (.+)"
    r"|(.+?) (?:and|or) (.+?)(?: compared|: a comparison)"
    r"|(?:对比|比较)?(.+?)[与和及](.+?)(?:的|之)?(?:对比|比较|区别|异同)"
)
_FRAME = re.compile(
    r"(?i)^(?:(?:an? |the )?(?:\w+ )?(?:notes?|introduction|guide|history|overview|report|primer) (?:on|to|of|about) "
    r"|about |what (?:is|are) |\w+: )(?:the |an? )?|^(?:关于|什么是|浅谈)|[?？]$"
)
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d+)*[.、)]? +|\d+[.、]|[一二三四五六七八九十]+、|第.{1,3}[章节] ?"
    r"|(?:Step|Chapter|Part) \w+[:.] )"
)


@dataclass
class Candidate:
    """A possible subject, with the numbers of the sentences that name it, are about it and define it.

    It is `common` when it is defined as a kind of thing, and not as one thing.
    """

    name: str
    kind: str = ""
    proper: bool = False
    common: bool = False
    aliases: list[str] = field(default_factory=list)
    named: set[int] = field(default_factory=set)
    leads: set[int] = field(default_factory=set)
    defined: int | None = None
    heading: bool = False
    compares: list[str] = field(default_factory=list)


def compared_names(title: str) -> list[str]:
    """The things that a title such as "A vs B" or "A与B的对比" sets side by side."""
    match = _VERSUS.fullmatch(title[:200])
    parts = (
        [part for group in match.groups() if group for part in re.split(r"(?i), | vs\.? |、", group)] if match else []
    )
    return [re.sub(r"(?i)^the |[:：].*", "", part).strip() for part in parts]


def title_names(title: str) -> list[str]:
    """What a title or heading may name, best first: itself, then itself without words such as "Notes on"."""
    title = _NUMBERING.sub("", re.split(r" [|–—·] | - |[|｜_](?=[^\x00-\x7f])", title)[0]).strip(" :：《》")
    title = split_qualifier(title)[0]
    words = _FRAME.sub("", title).split()
    while len(words) > 1 and (fold(words[-1]) in lexicon.DOCUMENT_WORDS or words[-1].lower() == "history"):
        words.pop()
    bare = lexicon.CHINESE_DOCUMENT.sub("", " ".join(words)).removesuffix("的")
    place = re.fullmatch(r"([A-Z][\w ]+), [A-Z][a-z]+(?: [A-Z][a-z]+)?", title)
    parts = (place[1] if place else "", title if bare == title else "", bare, re.split("[:：]", title)[0], title)
    return [name for name in dict.fromkeys(parts) if name and not lexicon.is_generic(name)]


def defined_title(title: str, sentences: Sequence[Passage]) -> english.Definition | None:
    """A title that looks generic, like "The Times" or "Time", if the first sentence defines it as a real thing."""
    name = split_qualifier(title)[0]
    opening = sentences[0].text if sentences and lexicon.is_generic(name) else ""
    match = re.match(rf"[\"“《]?{re.escape(name)}[\"”》]?(?= ?[(（]| is | was |是)", opening)
    # Under a name that is not generic, the sentence is read like any other.
    renamed = f"Xx Yy{opening[match.end() :]}" if match else ""
    found = chinese.find_definition(renamed) if has_cjk(name) else english.find_definition(renamed)
    if found and (class_of(found.kind) or fold(name) in lexicon.DEFINABLE):
        return replace(found, name=name)
    return None


def _could_be_a_name(name: str) -> bool:
    """Rules out headlines, and the titles of documents such as "Field report 12"."""
    if has_cjk(name):
        return (
            len(name) <= 16
            and not lexicon.CHINESE_DOCUMENT.search(name)
            and not re.search("[，。？！：“ ]|如何|怎么|为什么", name)
        )
    words = fold(name).split()
    if len(words) > 7 or re.search(r"[?!:;]|\d{4}-\d\d", name) or lexicon.DOCUMENT_WORDS.intersection(words):
        return False
    small = {word for word in name.split()[1:] if word in STOPWORDS} - {
        "of",
        "and",
        "the",
        "in",
        "for",
        "to",
        "on",
    }
    return (
        not small
        and words[0] not in ("how", "why", "what", "when", "my", "our")
        and len([w for w in name.split() if w.islower() and w not in STOPWORDS]) <= 3
    )


class Finder:
    """The candidates of one document."""

    def __init__(self, sentences: Sequence[Passage], language: str) -> None:
        self.sentences = sentences
        self.found: dict[str, Candidate] = {}
        self._texts = ["" if sentence.is_block else sentence.text for sentence in sentences]
        self._folded = [f" {fold('. x ' + text)} " for text in self._texts]
        self._by_token: dict[str, list[int]] = {}
        for at, folded in enumerate(self._folded):
            for token in set(folded.split()):
                self._by_token.setdefault(token, []).append(at)
        self._find_definitions()
        # German capitalises every noun, and the segmenter knows no Japanese.
        latin = english.find_mentions(self._texts) if language != "de" else ()
        for mention in (*latin, *(chinese.find_mentions(self._texts) if language != "ja" else ())):
            candidate = self.add(mention.name)
            candidate.proper = True
            candidate.named.add(mention.at)
            candidate.leads.update([mention.at] if mention.leads else [])
            candidate.aliases += [mention.alias] if mention.alias else []

    def add(self, name: str) -> Candidate:
        """The candidate of that name or alias, made if it is new."""
        key = fold(name)
        return self.found.get(key) or self.found.setdefault(key, Candidate(name))

    def candidates(self) -> list[Candidate]:
        """Each once, with initials such as EU counted for the one full name that they fit."""
        distinct = {id(candidate): candidate for candidate in self.found.values()}.values()
        by_initials: dict[str, list[Candidate]] = {}
        for candidate in distinct:
            if " " in candidate.name and not candidate.compares:
                initials = "".join(word[0] for word in candidate.name.split() if word[0].isupper())
                by_initials.setdefault(initials, []).append(candidate)
        for short in list(distinct):
            if len(short.name) > 1 and len(full := by_initials.get(short.name, [])) == 1:
                self._fold_into(full[0], short)
                full[0].aliases.append(short.name)
        return list({id(candidate): candidate for candidate in self.found.values()}.values())

    def _fold_into(self, full: Candidate, short: Candidate) -> None:
        full.named |= short.named
        full.leads |= short.leads
        full.proper, full.heading = full.proper or short.proper, full.heading or short.heading
        if full.defined is None:
            full.defined, full.kind = short.defined, short.kind
        self.found |= {key: full for key, candidate in self.found.items() if candidate is short}

    def naming(self, name: str) -> list[int]:
        """The sentences in which a name occurs."""
        key = fold(name)
        rarest = min((self._by_token.get(token, []) for token in key.split()), key=len, default=[])
        return [at for at in rarest if f" {key} " in self._folded[at]]

    def _find_definitions(self) -> None:
        for at, text in enumerate(self._texts):
            language = chinese if has_cjk(text[:200]) else english
            if definition := language.find_definition(text):
                candidate = self.add(definition.name)
                if candidate.defined is None:
                    candidate.defined, candidate.kind = at, definition.kind
                    candidate.aliases += definition.aliases
                    candidate.common = re.match(r"An? [a-z]|[^，。]{1,40}是(?:一种|一类|指)", text) is not None
                    for alias in definition.aliases:
                        self.found.setdefault(fold(alias), candidate)
                    candidate.named.update(
                        at for name in (definition.name, *definition.aliases) for at in self.naming(name)
                    )

    def _comparison(self, title: str) -> Candidate | None:
        names = compared_names(title)
        if len(names) < 2 or not all(self.naming(name) and not lexicon.is_generic(name) for name in names):
            return None
        for name in names:
            self.add(name).named.update(self.naming(name))
            self.add(name).heading = True
        comparison = self.add(" vs ".join(names))
        comparison.compares, comparison.heading = [self.add(name).name for name in names], True
        return comparison

    def _take(self, name: str, title: str) -> Candidate:
        candidate = self.add(name)
        candidate.heading = True
        candidate.named.update(self.naming(name))
        if not candidate.proper or candidate.name.islower() or name.endswith("s"):
            candidate.name = name if fold(name) == fold(candidate.name) else candidate.name
        if title:
            self._gather_variants(candidate)
        if is_abbreviation(short := split_qualifier(title)[1], name):
            candidate.aliases.append(short)
        return candidate

    def _gather_variants(self, titled: Candidate) -> None:
        """In a text on Keith Moon, "Moon" and "Keith John Moon" are he, and a piece of the title is no subject."""
        words = fold(titled.name).split()
        for other in list(self.found.values()):
            theirs = fold(other.name).split()
            if other is titled or other.heading or not theirs:
                continue
            piece = f" {fold(other.name)} " in f" {fold(titled.name)} "
            short = piece and other.proper and theirs in (words[:1], words[-1:], words[:-1]) and not has_cjk(other.name)
            fuller = other.defined == 0 and len(words) > 1 and theirs[-1] == words[-1] and not titled.named & {0}
            if fuller:
                titled.aliases.append(other.name)
            if fuller or (short and words[-1].isalpha()) or (piece and other.named <= titled.named):
                other.defined = other.defined if fuller or other.defined == 0 else None
                self._fold_into(titled, other)

    def of_title(self, title: str, stated: bool) -> Candidate | None:
        """The subject of the title. One that is not `stated`, but only a file's name, must occur in the text."""
        if comparison := self._comparison(title):
            return comparison
        if definition := defined_title(title, self.sentences):
            candidate = self._take(definition.name, title)
            candidate.defined, candidate.kind = 0, definition.kind
            return candidate
        names = title_names(title)
        for name in names:
            known = self.found.get(fold(name))
            sure = known and (known.proper or known.defined is not None)
            opens = self._texts and mentions(self._texts[0][: len(name) + 10], name)
            if sure or (
                self.naming(name)
                and (_could_be_a_name(name) or (opens and len(name.split()) > 1 and name[-1].isalpha()))
            ):
                return self._take(name, title)
        named = [c for c in self.found.values() if (c.proper or c.defined is not None) and mentions(title, c.name)]
        best = max(named, key=lambda c: (len(c.named), len(c.name)), default=None)
        plain = (
            stated and names and _could_be_a_name(names[0]) and split_qualifier(title)[0].partition(", ")[0] == names[0]
        )
        if (
            plain
            and not (best and len(best.named) * 2 >= len(self.sentences))
            and (not has_cjk(title) or chinese.is_noun_phrase(names[0]))
        ):
            return self._take(names[0], title)
        return self._take(best.name, title) if best and (len(best.named) > 1 or best.leads) else None

    def of_heading(self, heading: str, section: Sequence[int]) -> Candidate | None:
        """The subject of a heading, which its own section must name."""
        if comparison := self._comparison(heading):
            return comparison
        for name in title_names(heading):
            known = self.found.get(fold(name))
            if not set(self.naming(name)).intersection(section):
                continue
            phrase = (len(name) > 2 and chinese.is_noun_phrase(name)) if has_cjk(name) else " " in name
            doing = re.match(r"(?i)\w+ing (?:the|an?|your) |(?:the )?\w+ (?:the|an?|your) ", name)
            if (known and (known.proper or known.defined is not None)) or (
                phrase and not doing and _could_be_a_name(name)
            ):
                return self._take(name, heading)
        return None
