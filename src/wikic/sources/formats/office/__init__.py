"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB files, through the `office` extra."""

import re
from typing import TYPE_CHECKING

from wikic.errors import SourceError
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import plain
from wikic.sources.formats import turns
from wikic.sources.formats.office.document import Writer
from wikic.sources.formats.office.package import DAMAGED, unpack
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

if TYPE_CHECKING:
    from anydoc import Document

_SHEETS = ("xlsx", "ods")
_SLIDES = ("pptx", "ppt", "odp")


def _convert(data: bytes) -> tuple[str, "Document"]:
    try:
        import anydoc
    except ImportError:
        raise SourceError(
            "Office documents and EPUB need wikic's `office` extra. Add it with `pip install firecrawl-anydoc`."
        ) from None
    try:
        kind = anydoc.format_from_bytes(data)
        return kind or "bin", anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise SourceError("It is encrypted. Save a copy without the password or DRM.") from None
    except anydoc.ResourceLimitError as error:
        raise SourceError(f"It is too large or too deeply nested to convert ({error}). Split it.") from None
    except anydoc.UnsupportedError:
        raise SourceError("It is not a kind of file that wikic reads. Export it as DOCX, PDF, EML or text.") from None
    except anydoc.ConvertError:
        raise SourceError(DAMAGED) from None


def read(data: bytes, origin: Origin, policy: Policy) -> Text:
    package = unpack(data, policy)
    kind, document = _convert(package.data)
    pictures = Pictures(origin, policy)
    body = Writer(document, pictures, grid=kind in _SHEETS).markdown()
    if kind == "docx":  # As Teams and Otter save a meeting.
        body = turns.with_chat_turns(body)
    heading = re.match(r"\s*## +(.+)" if kind in _SLIDES else r"\s*# +(.+)", body)
    meta: dict[str, Value] = {
        "author": "; ".join(package.field("creator"))[:500],
        "published": "".join(package.field("date"))[:10] if kind == "epub" else "",
    }
    title = next(iter(package.field("title")), plain(heading[1]) if heading else "")
    folder = "notes" if kind in _SHEETS else "articles"
    return Text(body, title, folder, f".{kind}", meta, pictures.assets, package.warnings)
