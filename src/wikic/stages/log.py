"""Log: one entry an operation, appended to log.md, which is rotated each year."""

import re
from collections.abc import Callable

from wikic.data import layout
from wikic.markdown.inline import escape, one_line, shorten
from wikic.markdown.templating import template
from wikic.stages.base import Inputs, LogEntry, Outcome
from wikic.workspace.overlay import Changes, Workspace

_ENTRY = re.compile(r"^## \[(\d{4})-\d\d-\d\d\]", re.M)
_TITLE = "# Log\n"


def code(text: str) -> str:
    """A path or hash as inline code, which no reader takes for a link."""
    return f"`{one_line(text).replace('`', chr(39))}`"


def log(workspace: Workspace, inputs: Inputs) -> Outcome:
    return Outcome(with_entry(workspace.read, inputs.today, inputs.entry) if inputs.entry else {})


def with_entry(read: Callable[[str], str | None], today: str, added: LogEntry) -> Changes:
    """The log files with one more entry. `read` gives a file of the wiki."""
    text, changes = read(layout.LOG) or _TITLE, Changes()
    entries = list(_ENTRY.finditer(text))
    if entries and entries[0][1] < today[:4]:
        kept = text[: entries[0].start()]
        years: dict[str, list[str]] = {}
        for entry, end in zip(entries, [*(later.start() for later in entries[1:]), len(text)], strict=True):
            years.setdefault(min(entry[1], today[:4]), []).append(text[entry.start() : end])
        text = kept + "".join(years.pop(today[:4], []))
        for year, moved in years.items():
            changes[f"log-{year}.md"] = _appended(read(f"log-{year}.md") or f"# Log {year}\n", "".join(moved))
    subject = escape(shorten(one_line(added.subject), 160)) or "wiki"
    entry_text = template("data/templates/log-entry.md.j2").render(
        date=today, action=added.action, subject=subject, lines=added.lines
    )
    return changes | {layout.LOG: _appended(text, entry_text)}


def _appended(text: str, entries: str) -> str:
    gap = "" if text.endswith(("\n\n", "\n\r\n")) else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{entries.rstrip()}\n"
