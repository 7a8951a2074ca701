"""Knowing a file again after it, or its folder, was moved or renamed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from wikic.data import layout
from wikic.data.records import Source
from wikic.markdown import frontmatter
from wikic.workspace.overlay import Workspace


@dataclass(frozen=True)
class Moves:
    """`vanished` has, by source id, the paths that no longer exist. `located` says whether an id's path is known."""

    workspace: Workspace
    vanished: Mapping[str, str] = field(default_factory=dict)
    located: Callable[[str], bool] = lambda source: True

    @cached_property
    def missing(self) -> dict[str, list[Source]]:
        """The current sources whose file has vanished, by its name."""
        found: dict[str, list[Source]] = {}
        for source in (self.workspace.source(layout.source_path(key)) for key in self.vanished):
            if source and not source.removed:
                found.setdefault(source.label, []).append(source)
        return found

    def likeness(self, source: Source, body: str) -> float:
        """The share of their text that a source and a new text have in common."""
        texts = (frontmatter.split(self.workspace.read(source.current) or "")[1], body)
        old, new = ({text[at : at + 8] for at in range(min(len(text), 20_000))} for text in texts)
        return len(old & new) / (len(old | new) or 1)

    def earlier(self, name: str, body: str, fetched: str) -> list[Source]:
        """The sources that a file in a new place may be, the likeliest first.

        That is one with the same text whose file has vanished, or one of the same name and much the same text.
        Where the old path is not known, as in a clone, a file with the same name and bytes is taken to have moved.
        """
        same = [
            source
            for source in self.workspace.sources("sha", layout.digest(body))
            if not source.removed
            and (
                source.id in self.vanished
                or (not self.located(source.id) and (source.label, source.fetched) == (name, fetched))
            )
        ]
        alike = {source: self.likeness(source, body) for source in self.missing.get(name, [])[:50]}
        close = sorted((source for source in alike if alike[source] > 0.5), key=lambda source: -alike[source])
        return sorted(same, key=lambda source: source.label != name) + close
