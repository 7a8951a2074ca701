"""Memory's part of a context pack: whole facts with their dates, which pages and sources cannot crowd out."""

from collections.abc import Callable
from itertools import groupby

from wikic.data import layout
from wikic.memory import recall
from wikic.memory.briefing import fitting
from wikic.memory.entries import Entry, Fact, joined
from wikic.memory.standing import read_memory
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding
from wikic.search.hits import focus
from wikic.search.results import AUTHORS, Context, Item

_MOST_FACTS = 12


def is_fact(finding: Finding) -> bool:
    """Imported notes lie in `memory/` too, but are read like pages."""
    return finding.file.kind == "memory" and finding.file.category != "note"


def _item(entry: Entry, text: str) -> Item:
    return Item(entry.path, text, entry.title, "memory", layer=entry.layer)


def _label(item: Item) -> str:
    return f"[{item.path}; {AUTHORS[item.by]}{'; base wiki' if item.layer else ''}] "


def _pack(items: list[Item]) -> Context:
    return Context("\n\n".join(_label(item) + item.text for item in items), items)


class Reminders:
    """`relevant` tells whether the search is confident of its findings. `important` names categories and tags."""

    def __init__(self, evidence: Evidence, relevant: Callable[[], bool], important: set[str]) -> None:
        layers, self._question = evidence.library.layers, evidence.question
        self._memory = read_memory(layers.root, layers.roots, evidence.only.today)
        self._listed = recall.listed(self._memory, self._question.text)
        found = self._listed or recall.recall(self._memory, self._question.text, important)
        first = max(evidence.findings, key=lambda one: one.ranked.score if one.ranked else 0, default=None)
        if first and is_fact(first) and not self._listed:
            by_meaning = bool(first.ranked and first.ranked.nearness)
            hit = self._first_hit(first, relevant if by_meaning or not found else lambda: False)
            found = hit + found if by_meaning else found + hit
        self._facts = list(dict.fromkeys(map(self._memory.latest, found)))

    def _first_hit(self, first: Finding, relevant: Callable[[], bool]) -> list[Fact]:
        """The search also knows typos and, with embeddings, meaning. A hit on vague words alone is not a clear one."""
        place = (first.file.path, first.file.index.layer)
        in_file = [fact for fact in self._memory.facts if (fact.entry.path, fact.entry.layer) == place]
        sharing = [fact for fact in in_file if recall.shares_a_word(fact, self._question.text)]
        return sharing or [fact for fact in in_file if first.text in fact.text and relevant()]

    def _text(self, facts: list[Fact]) -> str:
        """Facts of one entry, newest first, with a line for each date."""
        lines = []
        for date, group in groupby(sorted(facts, key=lambda fact: fact.date, reverse=True), lambda fact: fact.date):
            of_day = list(group)
            lines += [self._memory.shown(fact, topic=False) for fact in of_day if self._memory.earlier(fact)]
            if settled := joined([fact.in_lines for fact in of_day if not self._memory.earlier(fact)]):
                lines.append(f"{settled} ({date})" if date else settled)
        return "\n".join(lines).rstrip()

    def _items(self, facts: list[Fact]) -> list[Item]:
        return [
            _item(entry, self._text([fact for fact in entry.facts if fact in facts]))
            for entry in dict.fromkeys(fact.entry for fact in facts)
        ]

    def _list(self, max_chars: int) -> Context:
        """A whole category is one item, however many topics it has."""
        lines = [f"\n- {self._memory.shown(fact)}" for fact in self._facts]
        more = f"\n… {len(lines):,} in all"
        shown = fitting(lines, len, max_chars - len(_label(Item(layout.MEMORY, "", by="memory")) + more))
        text = "".join(shown) + (more if len(shown) < len(lines) else "")
        return _pack([Item(layout.MEMORY, text, by="memory")] if shown else [])

    def pack(self, max_items: int, max_chars: int) -> Context:
        if self._listed:
            return self._list(max_chars)
        chosen: list[Fact] = []
        for fact in self._facts[:_MOST_FACTS]:
            larger = _pack(self._items([*chosen, fact]))
            if len(larger.items) <= max_items and len(larger.text) <= max_chars:
                chosen.append(fact)
            elif not chosen and max_items:
                return self._cut(fact, max_chars)
        return _pack(self._items(chosen))

    def _cut(self, fact: Fact, max_chars: int) -> Context:
        """The part that fits of a fact that is too long alone, without any that it may replace."""
        room = max_chars - len(_label(_item(fact.entry, "")))
        return _pack([_item(fact.entry, focus(fact.dated(False), self._question, room))] if room >= 20 else [])
