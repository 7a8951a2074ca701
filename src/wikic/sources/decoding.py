"""Bytes to text: UTF-8, the encoding that the user names, or charset-normalizer's guess."""

import re
from dataclasses import dataclass

from wikic.errors import SourceError

# With every code page to choose from, short English and Chinese texts are often taken for a rare one.
_LIKELY = "utf_16 utf_16_le utf_16_be utf_32 gb18030 cp950 cp932 cp1252 cp1251".split()
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_REMEDY = "Name its encoding with --encoding, or export it as UTF-8 text, HTML or PDF."


@dataclass(frozen=True)
class Decoded:
    """`doubt` is a warning for when characters were lost, or the encoding is a guess."""

    text: str
    doubt: str = ""


def decode(data: bytes, declared: str = "", forced: str | None = None) -> Decoded:
    """Text with Unix line ends and no byte order mark. `declared` is the encoding that a server names."""
    encoding = forced or "utf-8"
    text = data.decode(encoding, "replace")
    lost = text.count("\ufffd") - data.count("\ufffd".encode())
    doubt = f"{lost:,} of its characters are not valid {encoding}. Name another with --encoding." if lost > 0 else ""
    # A few damaged characters do not make UTF-8 another encoding, though charset-normalizer would say so.
    if not forced and 4 * lost > len(text) - len(text.encode("ascii", "ignore")):
        from charset_normalizer import from_bytes, utils

        named = [utils.iana_name(name, False) for name in (declared, utils.any_specified_encoding(data)) if name]
        guess = from_bytes(data, cp_isolation=[*_LIKELY, *named]).best()
        if guess is None:
            raise SourceError(f"It is binary data, or text in an unknown encoding. {_REMEDY}")
        text, doubt = str(guess), f"it was read as {guess.encoding}. If that is wrong, ingest it again with --encoding."
        if guess.bom or guess.encoding in named:
            doubt = ""
    if len(_CONTROL.findall(head := text[:4000])) > 1 + 0.02 * len(head):
        raise SourceError(f"It is binary data. {_REMEDY}")
    text = text.removeprefix("\ufeff").replace("\0", "").rstrip("\x1a")
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), doubt)
