"""What may be read, how much of it, and what is said when a source goes past that."""

import math
from dataclasses import dataclass
from pathlib import Path

from wikic.errors import SourceError, UsageError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Policy:
    """The keywords of `Wiki.ingest`, which explains them."""

    max_megabytes: float = 200
    max_chars: int = 50_000_000
    max_redirects: int = 10
    timeout: float = 120
    max_pages: int = 50
    max_pictures: int = 50
    max_scans: int = 500
    vision: bool = False
    ocr_language: str | None = None
    password: str | None = None
    encoding: str | None = None
    force: bool = False
    allow_private: bool = True
    within: tuple[Path, ...] | None = None

    def __post_init__(self) -> None:
        amounts = (self.max_megabytes, self.max_chars, self.timeout, self.max_pages, self.max_pictures, self.max_scans)
        if not all(0 < amount < math.inf for amount in amounts) or self.max_redirects < 0:
            raise UsageError(
                "The limits on size, characters, time, pages and pictures must be above 0, and on redirects 0 or more."
            )
        try:
            b"text \xff".decode(self.encoding or "ascii", "replace")
        except (LookupError, ValueError):
            raise UsageError(f"{self.encoding!r} is no encoding. Name one such as gb18030, big5 or cp1252.") from None

    @property
    def max_bytes(self) -> int:
        return int(self.max_megabytes * MEGABYTE)

    def check_size(self, size: int, unpacked: bool = False) -> None:
        if size > self.max_bytes:
            raise SourceError(
                f"It {'unpacks to more' if unpacked else 'is larger'} than the limit of {self.max_megabytes:g} MB. "
                "Raise it with --max-megabytes."
            )

    def check_length(self, characters: int) -> None:
        if characters > self.max_chars:
            raise SourceError(
                f"Its text is longer than the limit of {self.max_chars:,} characters. "
                "Raise it with --max-chars, or split the source."
            )

    def allows(self, resolved: Path) -> bool:
        return self.within is None or any(resolved.is_relative_to(folder) for folder in self.within)

    def check_place(self, resolved: Path) -> None:
        if not self.allows(resolved):
            folders = ", ".join(map(str, self.within or ())) or "none"
            raise SourceError(f"It is outside the folders that may be read ({folders}). Move it, or allow its folder.")
