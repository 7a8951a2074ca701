"""Checking the `sha256` in a raw file's frontmatter. Other tools hash the body in other ways, or invent the value."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from wikic.data import layout
from wikic.markdown.frontmatter import Document

_STATED = re.compile(r"^sha256[ \t]*:(.*)", re.M | re.I)
_HEADER_END = re.compile(r"^(?:---|#{1,2} .*)\n", re.M)
_COUNTED = re.compile(r"a1b2c3d4|0123456789|1234567890|(.{8}).*\1")
_OF_NOTHING = layout.digest("")


def stated_hash(document: Document) -> tuple[str | None, int]:
    """The value and its offset. It is read even where the rest of the frontmatter is not valid YAML."""
    found = _STATED.search(document.head)
    if not found:
        return None, 0
    value = document.text("sha256") or found[1].partition("#")[0]
    return value.strip("\"' \t\r").lower().removeprefix("sha256:"), found.start()


def _readings(body: str) -> Iterator[str]:
    """The body as it is, then as others hash it: trimmed, with Unix line ends, or without a header of its own."""
    yield body
    unix = body.replace("\r\n", "\n")
    headers = islice(_HEADER_END.finditer(unix, 0, 3000), 4)
    for text in dict.fromkeys([body, unix, *(unix[header.end() :] for header in headers)]):
        starts = dict.fromkeys([text, text.removeprefix("\n"), text.lstrip("\r\n"), text.lstrip(), f"\n{text}"])
        for start in starts:
            yield from {start, start.removesuffix("\n"), start.rstrip(), f"{start.rstrip()}\n"}


def _is_invented(stated: str) -> bool:
    """A made-up hash counts upward, or alternates letters and digits. A real one alternates half the time."""
    alternations = sum(first.isdigit() != second.isdigit() for first, second in pairwise(stated))
    return not re.fullmatch("[0-9a-f]{64}", stated) or alternations >= 50 or _COUNTED.search(stated) is not None


def hash_verdict(stated: str | None, body: str) -> str:
    if stated is None:
        return "none"
    if len(stated) >= 8 and any(layout.digest(text).startswith(stated) for text in _readings(body)):
        return "match"
    return "placeholder" if stated == _OF_NOTHING or _is_invented(stated) else "mismatch"
