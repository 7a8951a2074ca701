"""Git's conflict markers."""

import re

from wikic.markdown.spans import blank, fences

_START = re.compile(r"^<{7,8}(?: .*)?\r?$", re.M)
_MARKER = re.compile(r"(<{7,8}|\|{7,8}|>{7,8})(?: .*)?\s*|(={7,8})\s*")


def conflicts(text: str) -> list[int]:
    """Where each conflict that git left begins. Markers shown inside a code block do not count."""
    if "<" not in text or "<<<<<<<" not in text:  # One character is the quicker search.
        return []
    return [marker.start() for marker in _START.finditer(blank(text, list(fences(text))))]


def has_conflict(text: str) -> bool:
    return bool(conflicts(text))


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
