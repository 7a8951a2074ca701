"""Web pages that a browser saved as one file (MHTML), and e-mail messages."""

import re
from dataclasses import dataclass
from typing import cast

from wikic.errors import SourceError
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.sources import addresses
from wikic.sources.dates import iso_date
from wikic.sources.text import Origin

_SAVED_PAGE = re.compile(rb"(?i)From: [^\n]{0,5}Saved by[^\n]*\n(?:[^\r\n]+\r?\n){0,20}?MIME-Version:")


@dataclass(frozen=True)
class Envelope:
    """The page or message in a file, and what its headers say."""

    data: bytes
    origin: Origin
    title: str
    meta: dict[str, Value]
    warnings: tuple[str, ...]


def is_mime(data: bytes, origin: Origin) -> bool:
    return origin.suffix in (".mhtml", ".mht", ".eml") or _SAVED_PAGE.match(data[:4000]) is not None


def unwrap(data: bytes, origin: Origin) -> Envelope:
    from email import headerregistry, message_from_bytes, policy

    headers = headerregistry.HeaderRegistry()
    del headers.registry["from"]  # Read as plain words, since the parser of addresses trips over a broken one.
    message = message_from_bytes(data, policy=policy.default.clone(header_factory=headers))
    part = message.get_body(("plain", "html"))
    if part is None:
        raise SourceError("It holds no page or message text. Save its attachments as files, and ingest those.")
    address = str(message.get("Snapshot-Content-Location") or part.get("Content-Location", ""))
    meta: dict[str, Value] = (
        {"source_url": addresses.shown(address)}
        if addresses.is_web(address)
        else {"author": one_line(str(message.get("From", "")))[:500], "published": iso_date(message.get("Date", ""))}
    )
    attached = ", ".join(one_line(name) for other in message.iter_attachments() if (name := other.get_filename()))
    name = "body.html" if part.get_content_subtype() == "html" else "body.txt"
    return Envelope(
        cast(bytes, part.get_payload(decode=True)),
        Origin(name, charset=part.get_content_charset("")),
        one_line(str(message.get("Subject", ""))),
        meta,
        (f"its attachments are not read: {attached[:300]}. Save them as files, and ingest those.",) * bool(attached),
    )
