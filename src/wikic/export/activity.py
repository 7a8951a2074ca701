"""The entries of the log that may be shown."""

import re
from dataclasses import dataclass

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.markdown.inline import plain

_ENTRY = re.compile(r"^## \[(\d{4}-\d\d-\d\d)[^\]\n]*\] *([^|\n]*)\|?(.*)((?:\n(?!## ).*)*)", re.M)
_PERSONAL = ("remember", "forget", "distill", "import", "query")


@dataclass(frozen=True)
class Activity:
    date: str
    action: str
    subject: str


def is_private(contents: Contents, action: str, text: str) -> bool:
    """Whether an operation would give away a memory that is left out, or what somebody asked."""
    if contents.with_memory:
        return False
    answers = (path for path in contents.withheld if not path.startswith(layout.MEMORY))
    return action in _PERSONAL or layout.MEMORY in text or any(path in text for path in answers)


def activity(contents: Contents) -> list[Activity]:
    """Newest first."""
    logs = sorted(filter(layout.is_log, contents.files.paths("log")))
    entries = [
        Activity(match[1], plain(match[2]), plain(match[3]))
        for path in logs
        for match in _ENTRY.finditer(contents.workspace.read(path) or "")
        if not is_private(contents, match[2].strip(), match[0])
    ]
    return sorted(entries, key=lambda entry: entry.date)[::-1]
