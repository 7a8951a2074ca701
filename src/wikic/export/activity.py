"""The entries of the log that may be shown."""

import re
from dataclasses import dataclass, replace

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.markdown.inline import plain
from wikic.workspace.history import log_entries

_COUNT = re.compile(r"\d+ sources")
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
    answers = (path for path in contents.withheld if path.startswith(layout.QUERIES))
    return action in _PERSONAL or layout.MEMORY in text or any(path in text for path in answers)


def _is_public(subject: str, names: set[str]) -> bool:
    return subject in names or _COUNT.fullmatch(subject) is not None


def activity(contents: Contents) -> list[Activity]:
    """Newest first. Outside the viewer an entry names only what is exported, since the log remembers what is gone."""
    entries = [
        Activity(entry.date, plain(entry.action), plain(entry.subject))
        for entry in log_entries(contents.workspace.read, contents.files.paths("log"))
        if not is_private(contents, entry.action, entry.text)
    ]
    if not contents.local:
        paths = [*contents.pages, *contents.shown_raws]
        names = {*paths, *map(contents.title_of, paths)}
        entries = [entry if _is_public(entry.subject, names) else replace(entry, subject="") for entry in entries]
    return sorted(entries, key=lambda entry: entry.date)[::-1]
