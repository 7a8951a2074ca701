"""A wiki's files at one moment, read without leaving a trace in it."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from wikic.data import layout
from wikic.storage import disk, journal
from wikic.workspace.overlay import Hit, decode
from wikic.workspace.postings import postings


def stamps(root: Path) -> dict[str, str]:
    """Every file of the wiki, with what tells whether it has changed."""
    found = {}
    for path, entry in disk.walk(root):
        with suppress(OSError):
            # A link may stay inside the wiki and still lead into a dot-folder.
            if not (entry.is_symlink() and _leads_to_hidden(root, path)):
                found[path] = disk.stamp(entry.stat())
    return found


def _leads_to_hidden(root: Path, path: str) -> bool:
    real = (root / path).resolve()
    homes = [home for home in ((root / layout.RAW).resolve(), root.resolve()) if real.is_relative_to(home)]
    return not homes or any(part.startswith(".") for part in real.relative_to(homes[0]).parts)


def _is_mutable_text(path: str) -> bool:
    return path.startswith(layout.META) or (path.endswith(".md") and not path.startswith(layout.RAW))


class Files:
    """Implements `wikic.workspace.overlay.Snapshot`. Pages and `_meta/` are read at once, and `raw/` when asked for."""

    dirty: frozenset[str] = frozenset()

    def __init__(self, root: Path, earlier: "Files | None" = None) -> None:
        self.root = root
        with journal.reading(root):
            self.stamps = stamps(root)
            if not any(path.endswith(".md") for path in self.stamps):
                disk.require_wiki(root)
            self._held: dict[str, bytes | None] = {
                path: earlier._held[path] if earlier and self.is_as_in(earlier, path) else disk.read_file(root, path)
                for path in filter(_is_mutable_text, self.stamps)
            }

    def is_as_in(self, earlier: "Files", path: str) -> bool:
        return bool(self.stamps[path]) and self.stamps[path] == earlier.stamps.get(path)

    def read(self, path: str) -> bytes | None:
        if path in self._held:
            return self._held[path]
        return disk.read_file(self.root, path) if path in self.stamps else None

    def paths(self, prefix: str) -> list[str]:
        return [path for path in self.stamps if path.startswith(prefix)]

    @cached_property
    def _postings(self) -> dict[tuple[str, str], list[Hit]]:
        table: dict[tuple[str, str], list[Hit]] = {}
        for path in sorted(self.stamps):
            data = self._held.get(path)
            for kind, key, value in postings(path, None if data is None else decode(data)):
                table.setdefault((kind, key), []).append((path, value))
        return table

    def lookup(self, kind: str, key: str) -> list[Hit]:
        return self._postings.get((kind, key), [])

    def mentioning(self, tokens: list[str]) -> list[str]:
        return [path for path, words in self.lookup("text", "") if set(tokens) <= set(words.split())]
