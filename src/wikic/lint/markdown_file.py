"""One Markdown file, as the rules that look at a single file see it."""

import re
from datetime import date
from functools import lru_cache

from wikic.data import layout
from wikic.data.records import Record
from wikic.language import vocabulary
from wikic.lint.settings import Settings
from wikic.markdown import frontmatter

_YEAR, _MONTH = vocabulary.pattern("YEAR_SIGN"), vocabulary.pattern("MONTH_SIGN")
_DATE = re.compile(rf"(\d{{4}})(?:[-/.]|{_YEAR})(\d\d?)(?:[-/.]|{_MONTH})(\d\d?)(?!\d)")


@lru_cache(maxsize=4096)
def iso_date(text: str) -> str:
    """The date that a value begins with, as YYYY-MM-DD. Empty if there is none, or if its order is in doubt."""
    found = _DATE.match(text)
    try:
        return date(*map(int, found.groups())).isoformat() if found else ""
    except ValueError:
        return ""


def key_line(head: str, key: str) -> int:
    """The line of a key in some frontmatter, or 1."""
    return head.count("\n", 0, head.find(f"\n{key}:") + 1) + 1


class MarkdownFile:
    """`record` is that of a page that wikic compiled or added to, and `rendering` is what it last wrote there."""

    def __init__(self, path: str, text: str, settings: Settings, record: Record | None = None) -> None:
        self.path, self.text, self.settings, self.record = path, text, settings, record
        self.document = frontmatter.parse(text)
        self.rendering = record.rendering(path) if record else ""
        self.is_compiled = bool(self.rendering and record and not record.head.adopted)
        self.is_summary = bool(record and record.head.summarises)
        self.is_memory = path.startswith(layout.MEMORY)
        self.is_derived = path.startswith(layout.QUERIES) and (
            self.document.text("owner") == "wikic" or self.document.flag("derived")
        )
        self._offset, self._line = 0, 1

    def line(self, offset: int) -> int:
        """The line that an offset is on. Asking in rising order costs one pass over the text."""
        if offset < self._offset:
            self._offset, self._line = 0, 1
        self._line += self.text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line

    def key_line(self, key: str) -> int:
        return key_line(self.document.head, key)
