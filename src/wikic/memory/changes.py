"""Which older facts a new one changes. One is retired only on plain evidence, and is otherwise left in doubt.

No list holds all the ways to word a change. So the older fact is found by what the two have in common, and the new
one's wording only sets how much they need: little if it says "now" or "moved", more if it tells of some event, and
much if it does neither.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from wikic.language import vocabulary
from wikic.language.glossary import Word, telling_words
from wikic.language.names import has_cjk
from wikic.language.tokens import CHINESE_NAMES
from wikic.language.words import likeness, stem, tagged, terms, words
from wikic.markdown.inline import CJK
from wikic.memory.entries import Fact, categories_of
from wikic.memory.likeness import FRAGMENT, Likeness, dilution, keys, occurs, words_of

# An older fact's score counts the words that it shares with the new one. A word that no other fact has is worth 1.
NAME = 2.0  # What such a word is worth if it is a name.
LEFT_BEHIND = 1.3  # It has a figure that the new one gives beside another.
SAME_TOPIC = 1.0
CLASH = 0.8  # The two can hardly both hold, if they are about one thing.
DIFFERENCE = 0.3  # They only differ in some name or figure.
SAME_SUBJECT, OTHER_SUBJECT = 0.4, -0.5
# The score that puts it in doubt, by how the new fact is worded.
AFTER_A_CHANGE, AFTER_AN_EVENT, AFTER_A_STATEMENT = 1.05, 1.5, 2.2
PLAIN, CERTAIN = 1.65, 3.0  # The score at which a change retires it if the two clash, and if they only differ.
CLEAR = 1.3  # How many times better than the next the best must be.
RESTATED = 0.45  # The similarity at which a change says an older fact again with something else in it.
SAME_BUT_A_VALUE = 0.6  # The same for a fact that announces no change.
CANDIDATES = 10

_LOOSE_KINDS = {"name", "figure", "word"}  # Any two facts may differ in these.
_CLAUSE = r"[^,.;:，。；：()（）]"
_CHANGE = re.compile(vocabulary.pattern("CHANGE"), re.I)
_HENCEFORTH = re.compile(vocabulary.pattern("HENCEFORTH"), re.I)
_EVENT = re.compile(vocabulary.pattern("EVENT"), re.I)
_ADDITION = re.compile(vocabulary.pattern("ADDITION"), re.I)
_WE = re.compile(vocabulary.pattern("WE"), re.I)
_OVER = re.compile(vocabulary.pattern("WHAT_IS_OVER"), re.I)
_DENIED = re.compile(rf"{vocabulary.pattern('PROHIBITION')}({_CLAUSE}*)", re.I)
_REPLACES = re.compile(rf"{vocabulary.pattern('REPLACES')}([^;；。)）]*)", re.I)
_THE_OLD_ONE = re.compile(rf"\W*{vocabulary.pattern('THE_OLD_ONE')}\W*", re.I)
_VALUES = {kind: re.compile(pattern, re.I) for kind, pattern in vocabulary.pattern_table("VALUES").items()}
_UNIT = re.compile(rf" ?(%|[{CJK}]|[A-Za-z]+)")
# A capital inside a sentence, Latin letters inside Chinese, or code.
_NAME = re.compile(rf"(?<=[\w,] )[A-Z][\w-]+|(?:(?<=[{CJK}])|(?<=[{CJK}] ))[A-Za-z][A-Za-z0-9-]+|`[^`]+`")


@dataclass
class Effect:
    """What a new fact does to older ones."""

    retired: list[Fact] = field(default_factory=list)
    doubted: list[Fact] = field(default_factory=list)


def announces_change(text: str) -> bool:
    return _CHANGE.search(text.replace("’", "'")) is not None


class _Wording:
    """The parts of a fact that tell whether it is a change, and of what."""

    def __init__(self, fact: Fact) -> None:
        self.fact, self.text = fact, fact.text.replace("’", "'")
        self.topic = () if fact.opens_with_topic else telling_words(fact.entry.title)
        self.keys = keys(words_of(fact))

    @cached_property
    def own(self) -> list[Word]:
        """Its words other than those of its topic."""
        return [word for word in telling_words(self.text) if word not in self.topic]

    @cached_property
    def phrases_over(self) -> list[set[Word]]:
        """What it says is over: X in "moved from X" or "no longer X"."""
        return [set(found) for match in _OVER.finditer(self.text) if (found := telling_words(match[0]))]

    @cached_property
    def over(self) -> set[Word]:
        return set[Word]().union(*self.phrases_over)

    @cached_property
    def forbidden(self) -> list[set[Word]]:
        """The first words of each thing that it forbids."""
        return [set(found[:2]) for match in _DENIED.finditer(self.text) if (found := telling_words(match[1]))]

    @cached_property
    def denied(self) -> set[Word]:
        return self.over.union(*self.forbidden)

    @cached_property
    def asserted(self) -> set[Word]:
        return set(telling_words(self.text)) - self.denied

    @cached_property
    def subject(self) -> list[Word]:
        """The few words that lead up to its change: "Staging" in "Staging now runs Postgres 16"."""
        cue = _CHANGE.search(self.text)
        lead = re.search(rf"{_CLAUSE}*$", self.text[: cue.start()][-200:]) if cue else None
        is_first = lead and not telling_words(self.text[: lead.start()])  # A later clause is often an aside.
        named = telling_words(_WE.sub(" ", lead[0])) if lead and is_first else ()
        found = [word for word in named if word not in self.over]
        return found if len(found) <= 3 else []

    @cached_property
    def names(self) -> set[str]:
        """The terms of its names, and of the products that the glossary knows."""
        found = {word.term for name in _NAME.findall(self.text) for word in telling_words(name)}
        return found | {word.term for word in telling_words(self.text) if word.choices}

    @cached_property
    def chinese_words(self) -> dict[str, str]:
        """Each with its part of speech."""
        return dict(tagged(self.text[:2000]))

    @cached_property
    def values(self) -> dict[str | int, set[str]]:
        """Its days, times, figures, names and choices, by kind. The one word of "we use ruff" is a value too."""
        found: dict[str | int, set[str]] = {}
        rest = self.text
        for kind, pattern in _VALUES.items():
            found[kind] = {value.casefold() for value in pattern.findall(rest)}
            rest = pattern.sub(" ", rest)
        for figure in _VALUES["figure"].finditer(self.text[:2000]):
            if unit := _UNIT.match(self.text, figure.end()):
                found.setdefault(f"figure in {stem(unit[1])}", set()).add(figure[0].casefold())
        for dotted in re.findall(r"\d+(?:\.\d+)+", self.text):  # Versions and addresses.
            found.setdefault(f"{dotted.partition('.')[0]} with {dotted.count('.')} dots", set()).add(dotted)
        found["name"] = {word.term for name in _NAME.findall(rest) for word in telling_words(name)}
        if len(self.own) == 1 and self.own[0] == telling_words(self.text)[-1]:
            found["word"] = {self.own[0].term}
        for word in self.asserted:
            for subject in word.choices:
                found.setdefault(subject, set()).add(word.term)
        return {kind: values for kind, values in found.items() if values}


class _Pair:
    """The evidence that a new fact changes an older one."""

    def __init__(self, new: _Wording, old: _Wording, weights: Likeness) -> None:
        self.new, self.old = new, old
        self.same_topic = new.fact.entry.path == old.fact.entry.path
        if self.same_topic:
            self._sides: tuple[Sequence[Word], Sequence[Word]] = (new.own, old.own)
        else:
            self._sides = (words_of(new.fact), words_of(old.fact))
        self.shared = weights.shared(*self._sides)
        self.similarity = weights.similarity(*self._sides)
        self.ended = (new.over & old.asserted) - set(old.topic)

    def _worth(self, word: Word) -> float:
        """By how much to multiply the weight of a shared word. Two Chinese characters may or may not be a word."""
        if not word.fragment:
            return NAME if word.term in self.new.names & self.old.names else 1.0
        tags = {wording.chinese_words.get(word.term) for wording in (self.new, self.old)} - {None}
        return 1.0 if not tags else (NAME if tags & {*CHINESE_NAMES, "x"} else 1.0) / FRAGMENT

    @cached_property
    def common(self) -> float:
        """The worth of the words that they share. A day or figure counts only as the one that is left behind."""
        values = telling_words(" ".join(value for kind in _VALUES for value in self.old.values.get(kind, ())))
        total = sum(weight * self._worth(word) for word, weight in self.shared.items() if word not in values)
        ours, theirs = (wording.values.get("figure", set()) for wording in (self.new, self.old))
        if ours & theirs and ours - theirs and not self.has_other_subject:
            total += LEFT_BEHIND
        return total / dilution(self.new.fact) / dilution(self.old.fact)

    @cached_property
    def score(self) -> float:
        score = self.common + SAME_TOPIC if self.same_topic else self.common
        if not score and not self.conflicts:
            return 0.0
        if self.clashes:
            score += CLASH
        elif self.differing:
            score += DIFFERENCE
        if self._subject:
            score += OTHER_SUBJECT if self.has_other_subject else SAME_SUBJECT
        return score

    @cached_property
    def differing(self) -> list[str | int]:
        """The kinds of which each has a value that the other lacks."""
        ours, theirs = self.new.values, self.old.values
        kinds = [kind for kind in ours if kind in theirs]
        return [kind for kind in kinds if ours[kind] - theirs[kind] and (self.ended or theirs[kind] - ours[kind])]

    @property
    def opposed(self) -> bool:
        """Whether one forbids what the other asks for. Under another topic, one word of a prohibition is too little."""
        for one, other in ((self.new, self.old), (self.old, self.new)):
            phrases = (phrase for phrase in one.forbidden if self.same_topic or phrase <= other.asserted)
            if one.over.union(*phrases) & other.asserted - set(self.old.topic):
                return True
        return False

    @property
    def agrees(self) -> bool:
        """Whether the older one already says so, as "never npm" does to "we no longer use npm"."""
        return bool(self.new.over & self.old.denied) and not self.opposed

    @property
    def rests_on_what_is_over(self) -> bool:
        return any(phrase <= self.old.asserted for phrase in self.new.phrases_over)

    @property
    def _subject(self) -> list[Word]:
        """The new one's subject, without stray pairs of characters if it has whole words."""
        return [word for word in self.new.subject if not word.fragment] or self.new.subject

    @property
    def has_other_subject(self) -> bool:
        return bool(self.new.subject) and not any(occurs(word, self.old.keys) for word in self.new.subject)

    @property
    def restates(self) -> bool:
        """Whether the new one has most of the old one's words, and none of its values."""
        kept = any(values & self.new.values.get(kind, set()) for kind, values in self.old.values.items())
        return self.similarity >= RESTATED and not kept

    @property
    def conflicts(self) -> bool:
        """Whether they differ in sense, or in a value of which there is usually one, such as a day."""
        return bool(self.ended or self.opposed or set(self.differing) - _LOOSE_KINDS)

    @property
    def clashes(self) -> bool:
        return self.conflicts or self.restates

    @property
    def is_sibling(self) -> bool:
        """Whether they are filed as two of a kind, such as "Berth 1" and "Berth 2"."""
        ours, theirs = set(self.new.topic), set(self.old.topic)
        return bool(ours & theirs) and not keys(theirs) <= self.new.keys

    def is_plain(self) -> bool:
        """A word that is only related to the subject will not do: the weekly meeting is not the stand-up."""
        in_one_language = has_cjk(self.new.text) == has_cjk(self.old.text)
        if not all(occurs(word, self.old.keys) for word in self._subject) or (
            in_one_language and any(w.term not in self.old.keys for w in self._subject)
        ):
            return False
        if self.clashes:
            return self.score >= PLAIN
        return bool(self.differing) and (self.score >= CERTAIN or self.same_topic)

    def contradicts(self) -> bool:
        """Whether two facts that announce no change say one thing with another value, or with the opposite sense."""
        if self.same_topic:
            return self.opposed or any(self.shared or kind == "word" for kind in self.differing)
        ours, theirs = self._sides
        alike = self.similarity >= SAME_BUT_A_VALUE and occurs(ours[0], self.old.keys) and theirs[0] in ours
        return alike and bool(self.differing or self.opposed)

    def is_doubtful(self) -> bool:
        """On one topic little evidence is needed, since a doubt costs less than a stale fact."""
        is_only_fact = self.same_topic and len(self.old.fact.entry.facts) == 1
        if announces_change(self.new.text):
            return self.score >= AFTER_A_CHANGE or is_only_fact or (self.same_topic and not self.has_other_subject)
        is_event, is_henceforth = _EVENT.search(self.new.text), _HENCEFORTH.search(self.new.text)
        if self.same_topic and (is_event or is_henceforth) and "lesson" not in categories_of(self.new.text):
            return is_only_fact or self.conflicts or bool(self.differing or self.shared)
        differs = self.conflicts or bool(self.differing and self.common >= NAME)
        if is_event or (differs and is_henceforth):
            return self.score >= AFTER_AN_EVENT or self.contradicts()
        if self.is_sibling:
            return False
        opens_alike = any(occurs(word, self.old.keys) for word in telling_words(self.new.text)[:1])
        return (self.score >= AFTER_A_STATEMENT and differs and opens_alike) or self.contradicts()


def _named_as_replaced(fact: Fact, older: Sequence[Fact]) -> list[Fact]:
    """The facts that a new one says it replaces: by at least half their words, or as "the old one" of its topic."""
    found = []
    on_topic = [old for old in reversed(older) if old.entry.path == fact.entry.path]
    for match in _REPLACES.finditer(fact.text):
        if _THE_OLD_ONE.fullmatch(match[1]):
            found += sorted(on_topic, key=lambda old: -likeness(old.text, fact.text))[:1]
        elif named := set(terms(match[1])):
            found += [old for old in on_topic if named <= (has := set(terms(old.text))) and len(has) <= 2 * len(named)]
    return list(dict.fromkeys(found))


def effect_of(fact: Fact, older: Sequence[Fact]) -> Effect:
    if named := _named_as_replaced(fact, older):
        return Effect(retired=named)
    new, weights = _Wording(fact), Likeness(older)
    if _ADDITION.search(new.text) and not new.over:
        return Effect()

    def nearness(old: Fact) -> float:
        return sum(weights.shared(words_of(fact), words_of(old)).values()) + (old.entry.path == fact.entry.path)

    pairs = [_Pair(new, _Wording(old), weights) for old in sorted(older, key=nearness, reverse=True)[:CANDIDATES]]
    likely = sorted((pair for pair in pairs if not pair.agrees and pair.is_doubtful()), key=lambda pair: -pair.score)
    close = [pair for pair in likely if pair.score * CLEAR >= likely[0].score]
    if announces_change(new.text):
        plain = [pair for pair in close if pair.is_plain()]
    else:  # "From now on" opens a new rule as often as it changes one, so it needs a conflict to show for it.
        plain = [pair for pair in close if _HENCEFORTH.search(new.text) and pair.conflicts and pair.is_plain()]
    retired = plain if plain == close[:1] else []
    doubted = [] if retired else ([pair for pair in close if pair.same_topic] or close)[:2]
    doubted += [pair for pair in likely if pair.rests_on_what_is_over and pair not in retired + doubted]
    return Effect([pair.old.fact for pair in retired], [pair.old.fact for pair in doubted[:3]])


def inherited_keywords(new: Fact, old: Fact) -> list[str]:
    """What the old fact was about, for a successor that says only "we moved from Jenkins to Buildkite"."""
    known = set(words_of(new))
    topic = [word for word in words(old.entry.title) if not any(kind.search(word) for kind in _VALUES.values())]
    return [word for word in topic if not known.issuperset(telling_words(word))][:4] + old.keywords
