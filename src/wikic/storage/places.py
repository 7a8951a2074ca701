"""Where on this machine each file was when it was ingested, so that a file that has moved can be told from a copy.

The wiki's own records keep only a hash of the path, since they are shared.
"""

import json
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from wikic.data import layout
from wikic.storage import journal


class Places:
    """Paths by the id of their source."""

    def __init__(self, root: Path) -> None:
        self._root, self._file = root, root / layout.CACHE / "places.json"
        self._seen: dict[str, str] = {}

    @cached_property
    def _saved(self) -> dict[str, str]:
        with suppress(OSError, ValueError, AttributeError):
            return {key: str(path) for key, path in json.loads(self._file.read_bytes()).items()}
        return {}

    def note(self, source: str, path: str) -> None:
        self._seen[source] = path

    def knows(self, source: str) -> bool:
        return source in self._seen or source in self._saved

    @cached_property
    def vanished(self) -> dict[str, str]:
        return {source: path for source, path in self._saved.items() if not os.path.exists(path)}  # noqa: PTH110

    def save(self) -> None:
        """A source whose record is gone, as it is after a move or a purge, is forgotten."""
        gone = {source for source in self.vanished if not (self._root / layout.source_path(source)).exists()}
        places = {source: path for source, path in (self._saved | self._seen).items() if source not in gone}
        if places != self._saved:
            with suppress(OSError):  # It is only a cache.
                journal.cache_folder(self._root)
                journal.write_atomically(self._file, json.dumps(places).encode())
