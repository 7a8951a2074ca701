"""Choosing a reader by what the bytes are. The name decides only between kinds of plain text."""

import re
from dataclasses import replace

from wikic.errors import SourceError
from wikic.markdown.inline import without_terminal_codes
from wikic.sources import feeds, streams, walls
from wikic.sources.decoding import decode
from wikic.sources.formats import chats, code, markups, mime, notes, tables, transcripts
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_PICTURE = re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0")
_UNREAD = (
    (rb"\0...ftyp(?:hei[cx]|mif1|avif)", "a picture in a format that is not read. Save it as JPEG or PNG"),
    (rb"ID3[\2-\4]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3", "sound or video. Ingest a transcript"),
    (rb"Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[ \0]", "an archive. Unpack it first"),
    (rb"version https://git-lfs\.", "a Git LFS pointer, not the file. Run `git lfs pull`"),
)
_PROLOGUE = r"(?is)\s*+(?:<\?xml[^>]*>\s*+|<!--.*?-->\s*+)*+"
_HTML_DOCUMENT = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html|head|body)[\s>]")
_HTML_FRAGMENT = re.compile(_PROLOGUE + r"<(?:meta|title|div|p|h[1-6]|article|main|section|table|script|link)[\s>]")


def _is_html(text: str, origin: Origin) -> bool:
    head = text[:20_000]
    if _HTML_DOCUMENT.match(head):
        return True
    if origin.suffix in notes.MARKDOWN:
        return False
    declared = origin.suffix in (".html", ".htm", ".xhtml") or "html" in origin.media_type
    if declared:
        return bool(re.search(r"(?i)</[a-z]\w*>|<(?:p|br|td|li|body|html|h[1-6])\b", text))
    return not origin.suffix and bool(_HTML_FRAGMENT.match(head))


def _read_text(text: str, origin: Origin, policy: Policy) -> Text:
    if _is_html(text, origin):
        from wikic.sources.formats import html

        return html.read(text, origin, policy)
    policy.check_length(len(text))
    if "\x1b" in text:
        text = without_terminal_codes(text)
    if origin.url and not policy.force:
        walls.refuse_wall("", text)
    if transcripts.is_transcript(text, origin):
        return transcripts.read(text)
    if origin.suffix in (".csv", ".tsv", ".tab") or origin.media_type in ("text/csv", "text/tab-separated-values"):
        return tables.read(text, origin)
    if origin.suffix == ".ipynb":
        return code.read_notebook(text, Pictures(origin, policy))
    if suffix := markups.suffix_of(text, origin, policy):
        return markups.read(text, suffix, origin, policy)
    language = code.language_of(origin)
    if language in ("json", "jsonl"):
        try:
            return chats.read(text, origin.suffix) or code.read(text, language)
        except ValueError:
            return replace(code.read(text, language), warnings=("it is not valid JSON, and is kept as code.",))
    return code.read(text, language) if language else notes.read(text, origin, policy)


def _read(data: bytes, origin: Origin, policy: Policy) -> Text:
    if re.search(rb"(?:\A(?:\xef\xbb\xbf)?\s*|[\r\n\0])%PDF-\d", data[:1024]) and (
        data.startswith(b"%PDF") or origin.suffix not in (*notes.MARKDOWN, ".txt")
    ):
        from wikic.sources.formats import pdf

        return pdf.read(data, origin, policy)
    if _PICTURE.match(data):
        from wikic.sources.formats import scan

        return scan.read(data, origin, policy)
    if feeds.kind_of(data):
        raise SourceError("It is a feed or sitemap. To take in its entries, name it alone to `wikic ingest`.")
    if data.startswith(_OFFICE):
        from wikic.sources.formats import office

        return office.read(data, origin, policy)
    if mime.is_mime(data, origin):
        return mime.read(data, origin, policy, _read)
    for signature, what in _UNREAD:
        if re.match(signature, data, re.S):
            raise SourceError(f"It is {what}.")
    if len(data) > 4 * policy.max_chars + 4 and b"<" not in data[:1024]:
        policy.check_length(len(data))  # No encoding takes more than four bytes a character.
    decoded = decode(data, origin.charset, forced=policy.encoding)
    text = _read_text(decoded.text, origin, policy)
    if not origin.url and origin.suffix in (".pdf", ".docx", ".pptx", ".xlsx", ".epub"):
        text = replace(text, warnings=(f"it is no {origin.suffix} file, and was read as text.", *text.warnings))
    return replace(text, warnings=(decoded.doubt, *text.warnings)) if decoded.doubt else text


def read(data: bytes, origin: Origin, policy: Policy = Policy()) -> Text:  # noqa: B008 - it is frozen
    """A source as Markdown, whole, or a SourceError that says why not."""
    packed = data.startswith(streams.GZIP)
    if packed:
        chunks = (data[at : at + streams.CHUNK] for at in range(0, len(data), streams.CHUNK))
        data = streams.collect(streams.inflated(chunks, policy))
    try:
        text = _read(data, origin, policy)
    except SourceError:
        raise
    except Exception as error:  # A parser that trips over one file must not stop the others.
        raise SourceError(
            f"Reading it failed with {type(error).__name__}. Save it again, or in another format."
        ) from error
    if not text.body or text.body.isspace():
        raise SourceError("It has no text. Check that it is the right file, and was saved whole.")
    policy.check_length(len(text.body))
    return replace(text, suffix=f"{text.suffix}.gz") if packed and text.suffix else text
