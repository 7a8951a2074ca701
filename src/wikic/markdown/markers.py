"""Git's conflict markers."""

import re

from wikic.markdown.spans import blank, fences

_START = re.compile(r"^<{7,8}(?: .*)?\r?$", re.M)
_MARKER = re.compile(r"(<{7,8}|\|{7,8}|>{7,8})(?: .*)?\s*|(={7,8})\s*")


def has_conflict(text: str) -> bool:
    """Whether git left markers in a file. Markers shown inside a code block do not count."""
    return "<<<<<<<" in text and _START.search(blank(text, list(fences(text)))) is not None


def sides(text: str) -> tuple[str, str]:
    """Our version and theirs of a file with conflict markers."""
    ours: list[str] = []
    theirs: list[str] = []
    state = ">"
    for line in text.splitlines(keepends=True):
        marker = _MARKER.fullmatch(line)
        if marker and (line[0] == "<" or state != ">"):
            state = line[0]
            continue
        if state in "<>":
            ours.append(line)
        if state in "=>":
            theirs.append(line)
    return "".join(ours), "".join(theirs)
