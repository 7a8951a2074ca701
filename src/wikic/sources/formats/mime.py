"""Web pages that a browser saved as one file (MHTML), e-mail messages and mailboxes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from wikic.errors import SourceError
from wikic.language import vocabulary
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line, without_terminal_codes
from wikic.sources import addresses, markup
from wikic.sources.dates import date_in
from wikic.sources.decoding import decode
from wikic.sources.formats import plain_text, turns
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

if TYPE_CHECKING:
    from email.message import EmailMessage, MIMEPart

_SAVED_PAGE = re.compile(rb"(?i)From: [^\n]{0,5}Saved by[^\n]*\n(?:[^\r\n]+\r?\n){0,20}?MIME-Version:")
_MESSAGE = re.compile(rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version|Message-ID): ")
_FIRST_PERSON = re.compile(vocabulary.pattern("FIRST_PERSON"))
_MAILBOX = re.compile(rb"(?m)^From \S+ .*\d\d:\d\d.*\n(?=[\w-]+:)")


def is_mime(data: bytes, origin: Origin) -> bool:
    head = data[:8000]
    named = origin.suffix in (".mhtml", ".mht", ".eml", ".mbox")
    return named or any(pattern.match(head) for pattern in (_SAVED_PAGE, _MESSAGE, _MAILBOX))


def _parse(data: bytes) -> "EmailMessage":
    from email import headerregistry, message_from_bytes, policy

    headers = headerregistry.HeaderRegistry()
    del headers.registry["from"], headers.registry["date"]  # Read as plain words: their parsers trip over a flaw.
    return message_from_bytes(data, policy=policy.default.clone(header_factory=headers))


def _payload(part: "MIMEPart") -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _related(message: "EmailMessage") -> dict[str, bytes]:
    """The pictures in a message, by the addresses that its HTML has for them."""
    pictures = (part for part in message.walk() if part.get_content_maintype() == "image")
    return {
        str(name): _payload(part)
        for part in pictures
        for name in (part.get("Content-Location", ""), "cid:" + str(part.get("Content-ID", "")).strip("<>"))
    }


def _with_enclosed(message: "EmailMessage") -> Iterator["EmailMessage"]:
    """A message, and those that were forwarded as its attachments."""
    yield message
    for part in message.walk():
        if part.get_content_type() == "message/rfc822" and part.is_multipart():
            yield cast("EmailMessage", part.get_payload(0))


def _said(message: "EmailMessage", pictures: Pictures, policy: Policy, warnings: list[str]) -> str:
    if (part := message.get_body(("plain", "html"))) is None:
        return ""
    decoded = decode(_payload(part), part.get_content_charset(""), policy.encoding)
    warnings += filter(None, [decoded.doubt])
    if part.get_content_subtype() == "html":
        from wikic.sources.formats import html

        return html.convert(decoded.text, pictures)
    return pictures.relocate(plain_text.with_blocks(without_terminal_codes(decoded.text)))


def _mail(messages: list["EmailMessage"], origin: Origin, policy: Policy) -> Text:
    related = {name: data for message in messages for name, data in _related(message).items()}
    pictures, warnings = Pictures(Origin(origin.file_name, related=related.get), policy), list[str]()
    subjects = [one_line(str(message.get("Subject", ""))) for message in messages]
    parts = []
    for message, subject in zip(messages, subjects, strict=True):
        name, day = turns.name_in(str(message.get("From", ""))), date_in(str(message.get("Date", "")))
        said = _said(message, pictures, policy, warnings)
        attributed = turns.with_quotes_attributed(said, name or "Sender", day)
        if len(messages) > 1 and said.strip():
            parts.append(markup.heading(subject or "No subject", 2))
        if attributed == said and (len(messages) > 1 or (name and _FIRST_PERSON.search(said))):
            attributed = turns.turn(name or "Sender", day, said)
        parts.append(attributed)
    if not "".join(parts).strip():
        raise SourceError("It holds no page or message text. Save its attachments as files, and ingest those.")
    files = (one_line(file) for message in messages for part in message.walk() if (file := part.get_filename()))
    if attached := ", ".join(dict.fromkeys(files))[:300]:
        warnings.append(f"its attachments are not read: {attached}. Save them as files, and ingest those.")
    body = "\n\n".join(parts)
    if origin.suffix == ".mbox":
        return Text(body, suffix=".mbox", assets=pictures.assets, warnings=tuple(warnings))
    meta: dict[str, Value] = {
        "author": one_line(str(messages[0].get("From", "")))[:500],
        "published": date_in(str(messages[0].get("Date", ""))),
    }
    return Text(body, subjects[0], suffix=".eml", meta=meta, assets=pictures.assets, warnings=tuple(warnings))


def read(data: bytes, origin: Origin, policy: Policy, read_page: Callable[[bytes, Origin, Policy], Text]) -> Text:
    if b"\0" in data[:100]:  # Saved again as UTF-16, by an editor or a shell.
        data, policy = decode(data).text.encode(), replace(policy, encoding="utf-8")
    data = data if b"\n" in data[:1000] else data.replace(b"\r", b"\n")
    pieces = _MAILBOX.split(data)[1:] if _MAILBOX.match(data) else [data]
    first = _parse(pieces[0])
    part = first.get_body(("html", "plain"))
    address = str(first.get("Snapshot-Content-Location") or (part.get("Content-Location", "") if part else ""))
    if part is None or not (address or origin.suffix in (".mhtml", ".mht")):
        messages = [first, *map(_parse, pieces[1:])]
        return _mail([one for message in messages for one in _with_enclosed(message)], origin, policy)
    inner = Origin("body.html", charset=part.get_content_charset(""), related=_related(first).get)
    text = read_page(_payload(part), inner, policy)
    meta = text.meta | ({"source_url": addresses.shown(address)} if addresses.is_web(address) else {})
    return replace(text, title=text.title or one_line(str(first.get("Subject", ""))), suffix=".mhtml", meta=meta)
