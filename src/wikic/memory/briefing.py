"""Memory for an agent that has not asked: rules and preferences in full, then the rest as far as there is room."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from wikic.data import layout
from wikic.language.names import fold
from wikic.markdown.inline import one_line, shorten
from wikic.memory.entries import RULES, Fact
from wikic.memory.standing import Memory

T = TypeVar("T")

BYTES = 9500
"""Claude Code takes 10,000 characters from a hook, and Codex 2,500 tokens, which it counts as four bytes each."""

_OPENING = (
    "Your memory from earlier conversations with this user, kept by wikic. Follow its rules. Facts are dated, and "
    "the newer wins. Keep what should last with kb_remember or `wikic remember`.\n"
)
_INDEX = "\nMore topics, which kb_context or `wikic context` opens: "
_WAITING = "\nChanges that wait for the user's `wikic review`: {}\n"


def in_order(memory: Memory) -> list[Fact]:
    """The user's own before a layer's, rules first, then the newest.

    On a topic that two wikis have, the upper one alone speaks. A fact that a later one may replace is left to it.
    """
    speakers = {fold(entry.title): entry.layer for entry in reversed(memory.entries)}
    heard = [f for f in memory.facts if f.entry.is_instructions or speakers[fold(f.entry.title)] == f.entry.layer]
    ranks = {category: rank for rank, category in enumerate(RULES)}
    latest = dict.fromkeys(map(memory.latest, heard))
    return sorted(latest, key=lambda fact: (fact.entry.is_instructions, ranks.get(fact.category, len(ranks))))


def fitting(items: Iterable[T], size: Callable[[T], int], room: int) -> list[T]:
    """The items that fit whole, in order. One that does not leaves its room to later ones."""
    kept = []
    for item in items:
        if (needed := size(item)) <= room:
            kept.append(item)
            room -= needed
    return kept


def _bytes(text: str) -> int:
    return len(text.encode())


def _topics(facts: Iterable[Fact]) -> list[str]:
    return list(dict.fromkeys(shorten(one_line(fact.entry.title), 60) + "; " for fact in facts))


def briefing(memory: Memory, reviews: int) -> str:
    """What the start of a conversation is told. Empty if there is nothing to tell."""
    lines = {fact: f"- {memory.shown(fact)}\n" for fact in in_order(memory)}
    waiting = _WAITING.format(reviews) if reviews else ""
    room = BYTES - _bytes(_OPENING + waiting + _INDEX) - 20

    def size(fact: Fact) -> int:
        return _bytes(lines[fact])

    whole = fitting(lines, size, room)
    if len(whole) < len(lines):  # The index needs room too: at most a quarter, and never that of a rule.
        rules = sum(size(fact) for fact in whole if fact.category in RULES[:2] and not fact.entry.is_instructions)
        index = _bytes("".join(_topics(fact for fact in lines if fact not in whole)))
        whole = fitting(lines, size, max(rules, room - min(2 * index, room // 4)))
    topics = _topics(fact for fact in lines if fact not in whole)
    topics += [f"{shorten(layout.stem(note.path), 60)}; " for note in memory.notes]
    named = fitting(topics, _bytes, room - sum(map(size, whole)))
    text = "".join(lines[fact] for fact in whole)
    if topics:
        text += _INDEX + "".join(named) + f"{len(topics):,} in all.\n"
    return _OPENING + text + waiting if text else waiting.lstrip()
