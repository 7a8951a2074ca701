"""The facts that apply to a request. A request's words are mostly its own, so one telling word can be enough."""

import re
from collections.abc import Collection

from wikic.language import vocabulary
from wikic.language.glossary import Word, telling_words
from wikic.language.names import has_cjk
from wikic.memory.entries import RULES, Fact
from wikic.memory.likeness import Likeness, dilution, words_of
from wikic.memory.standing import Memory

ENOUGH = 0.6  # The score that a fact needs. A word that no other fact has is worth 1.
FLOOR = 0.45  # The share of the best score that a fact needs.
LABEL = 0.5  # The share of its weight that a word gains in a topic, tag or keyword.
ELSEWHERE = 0.85  # How much more a question needs if neither memory nor the glossary knows any other word of it.
IMPORTANT = 1.3
BASE_LAYER = 0.9

_LISTS = {category: re.compile(pattern, re.I) for category, pattern in vocabulary.pattern_table("ASKS_FOR_ALL").items()}
_QUESTION = re.compile("[?？]")
_DAY = re.compile(vocabulary.pattern_table("VALUES")["day"], re.I)


def listed(memory: Memory, request: str) -> list[Fact]:
    """The facts of a category that is asked for as a whole, as in "What are my preferences?"."""
    for category, asks in _LISTS.items():
        if asks.search(request) and not telling_words(asks.sub(" ", request)):
            return [fact for fact in memory.facts if category in fact.categories]
    return []


def _asked(request: str) -> tuple[Word, ...]:
    """A day says when a task is due, and seldom what it is about."""
    return telling_words(_DAY.sub(" ", request)) or telling_words(request)


def shares_a_word(fact: Fact, request: str) -> bool:
    return not set(words_of(fact)).isdisjoint(_asked(request))


def recall(memory: Memory, request: str, important: Collection[str] = ()) -> list[Fact]:
    """The best first, and among equals the newest. `important` are the categories and tags to favour."""
    weights, asked = Likeness(memory.facts), _asked(request)
    with_days = telling_words(request)  # A rule may well be about a day.
    shared = {f: weights.shared(with_days if f.category in RULES else asked, words_of(f)) for f in memory.facts}

    def score(fact: Fact) -> float:
        total = sum(shared[fact].values()) + LABEL * sum(weights.shared(asked, telling_words(fact.labels)).values())
        total /= dilution(fact)
        if any(name.casefold() in important for name in fact.categories + fact.entry.document.items("tags")):
            total *= IMPORTANT
        return total * BASE_LAYER if fact.entry.layer else total

    scores = {fact: score(fact) for fact in memory.facts if shared[fact]}
    floor = FLOOR * max(scores.values(), default=0)
    unknown = sum(weights.weight(word) for word in asked if not weights.knows(word))
    more = ELSEWHERE * unknown / max(sum(map(weights.weight, asked)), 1) * min(unknown / 3, 1)
    if not _QUESTION.search(request):
        more = 0.0

    def is_enough(fact: Fact) -> bool:
        topic = telling_words(fact.entry.title)
        is_named = bool(topic) and set(asked).issuperset(topic)
        return is_named or scores[fact] >= ENOUGH + more

    found = [fact for fact in scores if scores[fact] >= floor and is_enough(fact)]
    found.sort(key=lambda fact: -scores[fact])

    def only_translates(fact: Fact) -> bool:
        """Whether it has, in the other language, no more of the request than the best one has."""
        foreign = has_cjk(fact.text) != has_cjk(request) == has_cjk(found[0].text)
        return foreign and not shares_a_word(fact, request) and shared[fact].keys() <= shared[found[0]].keys()

    return [fact for fact in found if not only_translates(fact)]
