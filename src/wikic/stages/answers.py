"""Saved answers: their form on disk, and checking them again when their evidence goes or changes."""

import re
from collections.abc import Iterator
from contextlib import suppress

from wikic.errors import WikicError
from wikic.markdown.inline import plain
from wikic.records import Evidence, Line, Record
from wikic.workspace import Workspace

_REPLACED = re.compile(r"^## +Replaced[ \t]*\r?$(?:\n(?!##? ).*)*", re.M | re.I)


def current_memory(text: str) -> str:
    """A memory file without its history. Line numbers stay."""
    return _REPLACED.sub(lambda match: "\n" * match[0].count("\n"), text)


def claim_quote(workspace: Workspace, raw: str, claim: str, lines: tuple[int, int]) -> str:
    """The words that a claim rests on, or its whole lines if the claim is no longer stored."""
    with suppress(WikicError):
        extraction = workspace.extraction(raw)
        for known in extraction.claims if extraction else ():
            if known.lines == lines and known.id == claim:
                return known.quote
    return "\n".join((workspace.read(raw) or "").split("\n")[lines[0] - 1 : lines[1]])


def quotes_of(workspace: Workspace, record: Record, line: Line) -> Iterator[tuple[Evidence, str]]:
    return ((e, plain(claim_quote(workspace, e.raw, e.claim, e.lines))) for e in record.evidence_of(line))


def same_words(first: str, second: str) -> bool:
    """Whether one plain text is the other or part of it, whatever the spacing."""
    one, other = ("".join(text.split()).strip("|") for text in (first, second))
    return bool(one and other) and (one in other or other in one)
