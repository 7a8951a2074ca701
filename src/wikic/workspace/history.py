"""Reading the log back, entry by entry."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from wikic.data import layout

_ENTRY = re.compile(r"^## \[(\d{4}-\d\d-\d\d)[^\]\n]*\] *([^|\n]*)\|?(.*)(?:\n(?!## ).*)*\n?", re.M)


@dataclass(frozen=True)
class LoggedEntry:
    """`text` is the whole entry, which begins at the offset `start` of the file `path`. `subject` is Markdown."""

    path: str
    start: int
    text: str
    date: str
    action: str
    subject: str

    @property
    def raws(self) -> list[str]:
        """The raw files that it names."""
        return re.findall(rf"`({layout.RAW}[^`]+)`", re.sub(r"\s*\n\s*", " ", self.text))


def log_entries(read: Callable[[str], str | None], paths: Iterable[str]) -> Iterator[LoggedEntry]:
    """The entries of the logs among `paths`, oldest first."""
    for path in sorted(filter(layout.is_log, paths)):
        for match in _ENTRY.finditer(read(path) or ""):
            yield LoggedEntry(path, match.start(), match[0], match[1], match[2].strip(), match[3].strip())
