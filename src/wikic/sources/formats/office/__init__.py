"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB files, through the `office` extra."""

import re

from wikic.errors import SourceError
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import cells, plain
from wikic.sources import markup
from wikic.sources.formats.office.package import DAMAGED, Package, unpack
from wikic.sources.policy import Policy
from wikic.sources.text import Text

_SHEETS = ("xlsx", "ods")
_SLIDES = ("pptx", "ppt", "odp")
_UNHEADED = re.compile(r"(?m)^\|[ |]*\n(\|[ |:-]*\n)((?:\|.*\n?){1,10})")
_EMPTY_ROW = re.compile(r"(?m)^\|[ |]*(?:\n|\Z)")
# Link targets, and the file names that stand in for pictures with no description.
_LEFTOVERS = re.compile(r'(?m)(?<!\\)<a id="[^"<>]*"></a>|^[\w.-]{1,100}\.(?:png|jpe?g|gif|[ew]mf)$')
_JUMP = re.compile(r"(?<!\\)\[([^\[\]\n]{1,300})\]\(#[^()\s]{0,300}\)")


def _headed(table: re.Match[str]) -> str:
    """A sheet that marks no header gets its first well-filled row as one. A title above that becomes a line."""
    rows = table[2].splitlines(keepends=True)
    filled = [list(filter(None, cells(row))) for row in rows]
    most = max(map(len, filled))
    header = next((at for at, row in enumerate(filled) if len(row) > most / 2), 0)
    above = "".join(f"{markup.prose(plain(' '.join(row)))}\n\n" for row in filled[:header] if row)
    return above + rows[header].rstrip() + "\n" + table[1] + "".join(rows[header + 1 :])


def _convert(data: bytes) -> tuple[str, str]:
    try:
        import anydoc
    except ImportError:
        raise SourceError(
            "Office documents and EPUB need wikic's `office` extra. Add it with `pip install firecrawl-anydoc`."
        ) from None
    try:
        kind = anydoc.format_from_bytes(data)
        return kind or "bin", anydoc.to_markdown_bytes(data, kind)
    except anydoc.EncryptedError:
        raise SourceError("It is encrypted. Save a copy without the password or DRM.") from None
    except anydoc.ResourceLimitError as error:
        raise SourceError(f"It is too large or too deeply nested to convert ({error}). Split it.") from None
    except anydoc.UnsupportedError:
        raise SourceError("It is not a kind of document that wikic reads. Export it as DOCX, PDF or text.") from None
    except anydoc.ConvertError:
        raise SourceError(DAMAGED) from None


def read(data: bytes, policy: Policy) -> Text:
    package = unpack(data, policy) if data.startswith(b"PK") else Package(data)
    kind, body = _convert(package.data)
    body = _JUMP.sub(lambda link: f"[{link[1]}]" if link[1].isdecimal() else link[1], _LEFTOVERS.sub("", body))
    if kind in _SHEETS:
        body = _EMPTY_ROW.sub("", _UNHEADED.sub(_headed, body))
    if not body.strip():
        raise SourceError("It is empty, or has only pictures. If those show text, run OCR on them and ingest that.")
    heading = re.match(r"\s*## +(.+)" if kind in _SLIDES else r"\s*# +(.+)", body)
    meta: dict[str, Value] = {
        "author": "; ".join(package.field("creator"))[:500],
        "published": "".join(package.field("date"))[:10] if kind == "epub" else "",
    }
    title = next(iter(package.field("title")), plain(heading[1]) if heading else "")
    return Text(body, title, "notes" if kind in _SHEETS else "articles", f".{kind}", meta, warnings=package.warnings)
