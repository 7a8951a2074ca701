"""What pypdf reads: a PDF's metadata, and text for the pages where PDFium finds none."""

import io
import logging
import re
from contextlib import suppress

import pypdf

from wikic.markdown.inline import one_line

logging.getLogger("pypdf").addHandler(logging.NullHandler())
_PLACEHOLDER = re.compile(
    r"(?i)untitled.*|unknown|anonymous|unspecified|(?:microsoft \w+|powerpoint)(?: - .*| presentation)?"
    r"|.*\.(?:docx?|pdf|dvi|tex|indd|qxd|pptx?|odt|rtf|txt)|slide \d+|title|admin(?:istrator)?|user|about:blank|\W*"
)


class Properties:
    """PDFium has opened the file already. Whatever pypdf makes of a flaw in it, the text does not depend on that.

    Unless it is `strict`, pypdf looks at every object first, to mend what it can.
    """

    def __init__(self, data: bytes, password: str, strict: bool) -> None:
        self._reader: pypdf.PdfReader | None = None
        with suppress(Exception):
            reader = pypdf.PdfReader(io.BytesIO(data), strict=strict)
            self._reader = reader if not reader.is_encrypted or reader.decrypt(password) else None

    def metadata(self) -> dict[str, str]:
        with suppress(Exception):
            stated = self._reader.metadata if self._reader else None
            return {
                key[1:]: str(stated[key]) for key in ("/Title", "/Author", "/CreationDate") if stated and key in stated
            }
        return {}

    def text(self, number: int) -> str:
        with suppress(Exception):
            return self._reader.pages[number - 1].extract_text() if self._reader else ""
        return ""


def meant(value: str) -> str:
    """A title or author, unless it is what a program fills in."""
    value = one_line(value)[:500]
    return "" if _PLACEHOLDER.fullmatch(value.strip("()")) else value
