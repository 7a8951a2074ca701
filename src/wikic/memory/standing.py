"""The facts that hold today in a wiki and its layers, read straight from the files, with no lock and no index."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from wikic.data import layout
from wikic.markdown.agents_block import without_block
from wikic.markdown.blocks import blocks
from wikic.memory.entries import MAY_REPLACE, Entry, Fact
from wikic.storage import disk

_IMPORTED = re.compile(r"^category: *[\"']?note\b", re.M)


class Memory:
    """Some entries and their facts. Imported notes are reference, not facts, until they get another category."""

    def __init__(self, entries: Iterable[Entry], today: str) -> None:
        self.entries: list[Entry] = []
        self.notes: list[Entry] = []
        for entry in entries:
            if _IMPORTED.search(entry.text, 0, 5000):
                self.notes.append(entry)
            elif not entry.has_expired(today):
                self.entries.append(entry)

    @cached_property
    def facts(self) -> list[Fact]:
        """The newest first. Those of one day keep their order."""
        facts = (fact for entry in self.entries for fact in entry.facts)
        return sorted(facts, key=lambda fact: fact.date, reverse=True)

    @cached_property
    def doubts(self) -> list[tuple[Fact, Fact]]:
        """The unsettled pairs: a fact, and an older one that it may replace."""
        noted = (entry for entry in self.entries if MAY_REPLACE in entry.text)
        doubting = [fact for entry in noted for fact in entry.facts if fact.may_replace]
        return [
            (newer, older)
            for newer in doubting
            for older in self.facts
            if older.id in newer.may_replace and older.entry.layer == newer.entry.layer
        ]

    def latest(self, fact: Fact) -> Fact:
        """The fact under which this one is shown: the last that may replace it, or else itself."""
        chain = [fact]
        while newer := next((new for new, old in self.doubts if old == chain[-1] and new not in chain), None):
            chain.append(newer)
        return chain[-1]

    def earlier(self, fact: Fact) -> list[Fact]:
        """The facts that one may replace, and those that they may."""
        chain = [fact]
        for known in chain:
            chain += [old for new, old in self.doubts if new == known and old not in chain]
        return chain[1:]

    def shown(self, fact: Fact, topic: bool = True) -> str:
        """A fact on one line with its date, followed by those that it may replace."""
        text = fact.dated(topic)
        if earlier := self.earlier(fact):
            text += f" [unsettled; this may replace the earlier: {'; '.join(old.dated() for old in earlier)}]"
        return text


def _instructions(file: Path) -> Iterator[Entry]:
    """A file such as AGENTS.md, with an entry for each heading."""
    text = without_block(disk.read_file(file, file.name) or b"")
    starts = [0, *(block.start for block in blocks(text) if block.kind == "heading")]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield Entry(file.name, re.sub(r"\A *#+", "#", text[start:end]), str(file))


def read_entries(root: Path, layer: str | None = None) -> Iterator[Entry]:
    if root.is_file():
        yield from _instructions(root)
        return
    for path in sorted(path for path, _ in disk.walk(root, None, layout.MEMORY) if path.endswith(".md")):
        yield Entry(path, (disk.read_file(root, path) or b"").decode(errors="replace"), layer)


def read_memory(own: Path, roots: Sequence[Path], today: str) -> Memory:
    """The memory of some layers, of which `own` is the user's."""
    return Memory((entry for root in roots for entry in read_entries(root, None if root == own else str(root))), today)
