"""The ZIP archive of an Office document or EPUB, and what the converter would lose of it without a word."""

import html
import io
import re
import zipfile
import zlib
from dataclasses import dataclass

from wikic.errors import SourceError
from wikic.markdown.inline import one_line
from wikic.sources import streams
from wikic.sources.formats.office import shown
from wikic.sources.policy import Policy

DAMAGED = "It is damaged or cut short. Get a new copy, or open it and save it again."
_HIDDEN_TEXT = "its hidden text is not read. To include it, unhide it."
_MARKS = ("[Content_Types].xml", "mimetype", "META-INF/container.xml")
_PLACEHOLDERS = re.compile(
    r"(?i)(?:powerpoint presentation|word document|untitled|python-docx|openpyxl|unknown|slide \d+)"
)
_MARKUP = (".xml", ".opf", ".xhtml", ".html", ".htm", ".rels")
_NO_CONTENT = re.compile(r"^ppt/(?:slideLayouts|slideMasters|notesMasters|theme)/|(?:styles|numbering)\w*\.xml$")
_HIDDEN = rb'[^<>]{0,500}\b(?:hidden="(?:1|true)"|state="(?:hidden|veryHidden)")'
# The parts to look in, what shows the omission there, and what to say.
_OMISSIONS = (
    (
        r"xl/(?:workbook|worksheets/[^/]+)\.xml",
        re.compile(rb"<(?:sheet|row|col) " + _HIDDEN),
        "its hidden sheets and its hidden or filtered rows and columns are not read. To include them, unhide them.",
    ),
    (
        r"xl/worksheets/[^/]+\.xml",
        re.compile(rb"</f>(?:</c>|<v ?/>|<v></v>)"),
        "some of its formulas have no stored result, and are read as empty. Open it and save it again.",
    ),
    (
        r"(?:word|xl|ppt)/comments[^.]*\.xml",
        re.compile(rb"<(?:\w+:)?(?:comment|cm) "),
        "its review comments are not read. To include them, put them in the text.",
    ),
)


@dataclass(frozen=True)
class Package:
    """`data` is what to convert, and `properties` the XML that holds the title and author."""

    data: bytes
    properties: str = ""
    warnings: tuple[str, ...] = ()

    def field(self, name: str) -> list[str]:
        found = re.findall(rf"<dc:{name}\b[^<>]*>([^<]{{1,1000}})<", self.properties)
        values = (one_line(html.unescape(value)) for value in found[:20])
        return [value for value in values if value and not _PLACEHOLDERS.fullmatch(value)]


def _repacked(archive: zipfile.ZipFile, mended: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, mended.get(name) or archive.read(name))
    return packed.getvalue()


def _inspect(data: bytes, archive: zipfile.ZipFile) -> Package:
    parts = {}
    for entry in archive.infolist():
        with archive.open(entry) as file:  # Reading to the end, a piece at a time, checks the size that it claims.
            part = b"".join(iter(lambda: file.read(streams.CHUNK), b""))
        if entry.filename.endswith(_MARKUP):
            parts[entry.filename] = part
    properties, warnings, mended = b"", [], {}
    styles, ticks = shown.styles(parts), shown.boxed_lists(parts)
    for name, part in parts.items():
        if name in ("docProps/core.xml", "meta.xml") or name.endswith(".opf"):
            properties = part[: streams.CHUNK]
        warnings += [said for names, sign, said in _OMISSIONS if re.fullmatch(names, name) and sign.search(part)]
        if not _NO_CONTENT.search(name):
            better, hidden = shown.mended(part, styles, ticks)
            if better != part:
                mended[name] = better
            if hidden:
                warnings.append(_HIDDEN_TEXT)
    if slides := shown.without_hidden_slides(parts):
        mended["ppt/presentation.xml"] = slides
        warnings.append("its hidden slides are not read. To include them, unhide them.")
    data = _repacked(archive, mended) if mended else data
    return Package(data, properties.decode(errors="replace"), tuple(dict.fromkeys(warnings)))


def unpack(data: bytes, policy: Policy) -> Package:
    """Nothing is unpacked until the whole is known to be within the limit."""
    if data.startswith(b"{\\rtf"):
        data, hidden = shown.mended_rtf(data)
        return Package(data, warnings=(_HIDDEN_TEXT,) if hidden else ())
    if not data.startswith(b"PK"):
        return Package(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not any(name in _MARKS for name in archive.namelist()):
                raise SourceError("It is a ZIP archive. Unpack it, and ingest the folder.")
            policy.check_size(sum(entry.file_size for entry in archive.infolist()), unpacked=True)
            return _inspect(data, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise SourceError(DAMAGED) from None
    except RuntimeError:
        raise SourceError("It is encrypted. Save a copy without the password.") from None
