"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB files, through the `office` extra."""

import html
import io
import re
import zipfile
import zlib

from wikic.errors import SourceError
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import cells, one_line, plain
from wikic.sources import markup, streams
from wikic.sources.policy import Policy
from wikic.sources.text import Text

_MARKS = ("[Content_Types].xml", "mimetype", "META-INF/container.xml")
_PLACEHOLDERS = re.compile(r"(?i)(?:powerpoint presentation|word document|untitled|python-docx|openpyxl|unknown)")
_UNHEADED = re.compile(r"(?m)^\|[ |]*\n(\|[ |:-]*\n)((?:\|.*\n?){1,10})")
_DAMAGED = "It is damaged or cut short. Get a new copy, or open it and save it again."


def _properties(data: bytes, policy: Policy) -> str:
    """The XML that holds an archive's title and author, once it is known to unpack within the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            if not any(entry.filename in _MARKS for entry in entries):
                raise SourceError("It is a ZIP archive. Unpack it, and ingest the folder.")
            policy.check_size(sum(entry.file_size for entry in entries), unpacked=True)
            found = b""
            for entry in entries:  # Reading to the end checks each size that the archive claims.
                with archive.open(entry) as file:
                    start = file.read(streams.CHUNK)
                    while file.read(streams.CHUNK):
                        pass
                if entry.filename in ("docProps/core.xml", "meta.xml") or entry.filename.endswith(".opf"):
                    found = start
            return found.decode(errors="replace")
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise SourceError(_DAMAGED) from None
    except RuntimeError:
        raise SourceError("It is encrypted. Save a copy without the password.") from None


def _field(properties: str, name: str) -> str:
    found = re.search(rf"<dc:{name}\b[^<>]*>([^<]{{1,1000}})<", properties)
    value = one_line(html.unescape(found[1])) if found else ""
    return "" if _PLACEHOLDERS.fullmatch(value) else value


def _headed(table: re.Match[str]) -> str:
    """A sheet that marks no header gets its first well-filled row as one. A title above that becomes a line."""
    rows = table[2].splitlines(keepends=True)
    filled = [list(filter(None, cells(row))) for row in rows]
    most = max(map(len, filled))
    header = next((at for at, row in enumerate(filled) if len(row) > most / 2), 0)
    above = "".join(f"{markup.prose(plain(' '.join(row)))}\n\n" for row in filled[:header] if row)
    return above + rows[header].rstrip() + "\n" + table[1] + "".join(rows[header + 1 :])


def read(data: bytes, policy: Policy) -> Text:
    properties = _properties(data, policy) if data.startswith(b"PK") else ""
    try:
        import anydoc
    except ImportError:
        raise SourceError(
            "Office documents and EPUB need wikic's `office` extra. Add it with `pip install firecrawl-anydoc`."
        ) from None
    try:
        kind = anydoc.format_from_bytes(data)
        body = anydoc.to_markdown_bytes(data, kind)
    except anydoc.EncryptedError:
        raise SourceError("It is encrypted. Save a copy without the password or DRM.") from None
    except anydoc.ResourceLimitError as error:
        raise SourceError(f"It is too large or too deeply nested to convert ({error}). Split it.") from None
    except anydoc.UnsupportedError:
        raise SourceError("It is not a kind of document that wikic reads. Export it as DOCX, PDF or text.") from None
    except anydoc.ConvertError:
        raise SourceError(_DAMAGED) from None
    body = _UNHEADED.sub(_headed, body) if kind in ("xlsx", "ods") else body
    heading = re.match(r"\s*# +(.+)", body)
    meta: dict[str, Value] = {
        "author": _field(properties, "creator"),
        "published": _field(properties, "date")[:10] if kind == "epub" else "",
    }
    title = _field(properties, "title") or (plain(heading[1]) if heading else "")
    return Text(body, title, "notes" if kind in ("xlsx", "ods") else "articles", f".{kind or 'bin'}", meta)
