"""A wiki's files at one moment, read without leaving a trace in it. `catalog` adds a cache on disk."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wikic.data import layout
from wikic.errors import WikicError
from wikic.storage import changes, disk

if TYPE_CHECKING:
    from wikic.workspace.overlay import Hit


class DiskSnapshot:
    """Implements `wikic.workspace.overlay.Snapshot`. Files are listed, read and parsed only when that is needed.

    `skipped` are the paths that the listing passed over, such as links that `may_follow` refused.
    """

    def __init__(self, root: Path, may_follow: disk.LinkTest = disk.is_inside) -> None:
        self.root, self._may_follow = root, may_follow
        self.skipped: list[str] = []
        self._held: dict[str, bytes | None] = {}

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Every file, with its stamp."""
        return changes.stamps(self.root, self.skipped, self._may_follow)

    @cached_property
    def dirty(self) -> frozenset[str]:
        return frozenset()

    def read(self, path: str) -> bytes | None:
        if path in self._held:
            return self._held[path]
        return disk.read_file(self.root, path) if path in self.stamps else None

    def paths(self, prefix: str) -> list[str]:
        return [path for path in self.stamps if path.startswith(prefix)]

    @cached_property
    def _postings(self) -> "dict[tuple[str, str], list[Hit]]":
        from wikic.workspace.overlay import decode
        from wikic.workspace.postings import postings

        table: dict[tuple[str, str], list[Hit]] = {}
        for path in sorted(self.stamps):
            data = self.read(path) if _is_mutable_text(path) else None
            for kind, key, value in postings(path, None if data is None else decode(data)):
                table.setdefault((kind, key), []).append((path, value))
        return table

    def lookup(self, kind: str, key: str) -> "list[Hit]":
        return self._postings.get((kind, key), [])

    def mentioning(self, tokens: list[str]) -> list[str]:
        return [path for path, words in self.lookup("text", "") if set(tokens) <= set(words.split())]


class UnlistedSnapshot(DiskSnapshot):
    """For reading a few known files without listing the wiki. One that cannot be read counts as missing."""

    def read(self, path: str) -> bytes | None:
        with suppress(WikicError):
            return disk.read_file(self.root, path)
        return None


class PublicSnapshot(DiskSnapshot):
    """What may be shown to others. Pages and `_meta/` are read at once, between commits, so that they agree.

    `changed` are the paths that differ from an `earlier` snapshot. The other files are not read again.
    """

    def __init__(self, root: Path, earlier: "PublicSnapshot | None" = None) -> None:
        from wikic.storage import journal

        super().__init__(root, _leads_to_public_file)
        with journal.reading(root):
            if not any(path.endswith(".md") for path in self.stamps):
                disk.require_wiki(root)
            self.changed = changes.changed(earlier.stamps if earlier else {}, self.stamps)
            for path in filter(_is_mutable_text, self.stamps):
                self._held[path] = earlier.read(path) if earlier and path not in self.changed else self.read(path)

    def is_current(self) -> bool:
        return not changes.changed(self.stamps, changes.stamps(self.root, may_follow=self._may_follow))


def _is_mutable_text(path: str) -> bool:
    return path.startswith(layout.META) or (path.endswith(".md") and not path.startswith(layout.RAW))


def _leads_to_public_file(root: Path, path: str) -> bool:
    """A link may stay inside the wiki and still lead into a dot-folder, such as `.git/`."""
    return disk.is_inside(root, path) and "/." not in f"/{disk.path_in_wiki(root, (root / path).resolve())}"
