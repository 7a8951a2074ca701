"""Bytes to characters. A declared encoding is evidence, and what the bytes themselves show outweighs it."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from wikic.errors import SourceError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
# As in browsers, a label stands for the superset that is really used under it.
_SUPERSETS = {
    "ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "tis-620": "cp874", "gb2312": "gb18030",
    "gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949",
}  # fmt: skip
_SIMPLIFIED = (
    "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于"
    "着下自之年过发后作里用道行所然家种事成方多经法学如都同现当没动面起看定天分还进好"
    "小部其些主样理心本前开但因只从想实日月水建长高北东西南海山公工名文"
)
_TRADITIONAL = _SIMPLIFIED + "這個們來為國說時會對於著過發後裡種經學現當沒動還進樣開從實長東"
_KANA = "".join(map(chr, range(0x3041, 0x30FD))) + "日本人年月大中一国出上生行会時"
_HANGUL = "이다는의에을하가고지한서로기은사도를리자어대시나들있그수인것아정해으니게적라일전부상보제주년만국과했었습"
# For each encoding: the character set that its everyday text keeps to, that set's common part, and frequent letters.
_EASTERN = {
    "gb18030": ("gb2312", ((0xA1A1, 0xA3FE), (0xB0A1, 0xD7FE)), _TRADITIONAL),
    "cp950": ("cp950", ((0xA140, 0xA343), (0xA440, 0xC67E)), _TRADITIONAL),
    "cp932": ("cp932", ((0x8140, 0x8396), (0x889F, 0x9872)), _KANA),
    "euc_jp": ("euc_jp", ((0xA1A1, 0xA5FE), (0xB0A1, 0xCFD3)), _KANA),
    "cp949": ("cp949", ((0xA1A1, 0xA3FE), (0xB0A1, 0xC8FE)), _HANGUL),
}
_SINGLE_BYTE = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r", "iso8859_2"]
_NOT_WESTERN = re.compile("[^\\W\\d][¡£¥¦§¨©¯±³¶¸¹¼½¾¿×÷ˆ˜‡†‰ƒðþýÐÞÝ][^\\W\\d]|[À-ÿ]{4}|[aeiouy]ø[íá]|ì[a-z]|[ŠŽšž]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BAD = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Decoded:
    """`doubt` is a warning for when characters were lost, or the encoding is no more than a guess."""

    text: str
    doubt: str = ""


def _codec(label: str) -> str:
    try:
        label = re.sub(r"^x-|^windows-(?=874|31j)", "", label.strip().lower())
        name = codecs.lookup({"31j": "cp932"}.get(label, label)).name
        b"text \xff".decode(name, "replace")
    except (LookupError, ValueError):
        return ""
    return "" if name.startswith("utf") or name.endswith(("escape", "punycode")) else _SUPERSETS.get(name, name)


def _wide(data: bytes) -> str:
    """UTF-16 or UTF-32 by its mark, or by the zero bytes of its spaces and line ends."""
    marked = next((name for bom, name in _BOMS if data.startswith(bom)), "")
    head = data[:4000]
    if marked or b"\0" not in head:
        return marked
    for name in ("utf-16-le", "utf-16-be"):
        text = head.decode(name, "replace")
        usual = len(re.findall("[\t\n\r -\u04ff\u2000-\u206f\u3000-\u30ff\uff00-\uff65]", text))
        everyday = usual + sum(_is_common(c, "gb18030") or _is_common(c, "cp950") for c in text if c >= "\u4e00")
        if everyday > 0.9 * len(text) and usual > 0.03 * len(text):
            return name
    return ""


@cache
def _is_common(character: str, encoding: str) -> bool:
    charset, ranges, _ = _EASTERN[encoding]
    code = int.from_bytes(character.encode(charset, "ignore"))
    return any(low <= code <= high for low, high in ranges)


def _eastern_score(sample: bytes, encoding: str) -> float:
    """About 1 for everyday text in this encoding, more with its frequent letters, and far less for other bytes."""
    text = sample.decode(encoding, "replace")
    letters = re.findall(r"[^\x00-\x7f]", text)
    frequent = sum(c in _EASTERN[encoding][2] for c in letters)
    common = sum(_is_common(c, encoding) or (encoding == "gb18030" and _is_common(c, "cp950")) * 0.8 for c in letters)
    # An accented letter and its neighbour may well spell one Chinese character, but inside a Latin word.
    stranded = len(re.findall(r"(?<=[A-Za-z])[^\x00-\x7f](?![^\x00-\x7f])|(?<![^\x00-\x7f])[^\x00-\x7f][a-z]", text))
    return (common + frequent - stranded - 4 * text.count("\ufffd")) / (len(letters) or 1)


def _sample(data: bytes) -> bytes:
    """The stretches that are not ASCII, each with a little around it, cut only where a character ends."""
    found, size = [], 0
    for match in re.finditer(rb"[\x80-\xff](?:[\x00-\x7f]{0,8}[\x80-\xff]){0,2000}[\x00-\x7f]{0,8}", data):
        found.append(data[max(0, match.start() - 8) : match.start()].decode("ascii", "ignore").encode() + match[0])
        if (size := size + len(match[0])) > 20_000 or match[0][-1] > 0x7F:
            break
    return b"\n".join(found)


def _legacy(sample: bytes, declared: list[str]) -> tuple[str, bool]:
    """The encoding of bytes that are not Unicode, and whether it is only a guess."""
    ranked = sorted((_eastern_score(sample, name) + 0.15 * (name in declared), name) for name in _EASTERN)
    (second, _), (best, eastern) = ranked[-2:]
    if best > 0.85:
        return eastern, eastern not in declared and best - second < 0.1
    for name in declared:
        if name != "cp1252" and "\ufffd" not in sample.decode(name, "replace"):
            return name, False
    western = sample.decode("cp1252", "replace")
    odd = len(_NOT_WESTERN.findall(western)) + western.count("\ufffd")
    if odd <= 0.03 * len(re.findall(r"[^\x00-\x7f]", western)):
        return "cp1252", False
    from charset_normalizer import from_bytes

    guess = from_bytes(sample, cp_isolation=["cp1252", "mac_roman", *_SINGLE_BYTE, *_EASTERN]).best()
    return (guess.encoding if guess else eastern if best > 0.5 else "cp1252"), True


def _western(match: re.Match[str]) -> str:
    return bytes([ord(match[0]) - 0xDC00]).decode("cp1252", "replace")


def _detected(data: bytes, labels: tuple[str, ...]) -> Decoded:
    declared = [name for name in map(_codec, labels) if name]
    if wide := _wide(data):
        return _as(data, wide)
    if data.isascii() and b"\x1b$B" in data:
        return _as(data, "iso2022_jp_ext")
    with suppress(UnicodeDecodeError):
        return Decoded(data.decode())
    sample = _sample(data)
    tried = sample.decode("utf-8", "surrogateescape")
    bad = len(_BAD.findall(tried))
    good = len(tried) - len(tried.encode("ascii", "ignore")) - bad
    encoding, guessed = _legacy(sample, declared)
    if good < bad * (1 if encoding in _EASTERN else 0.2) and not data.startswith(codecs.BOM_UTF8):
        decoded = _as(data, encoding)
        doubt = f"its encoding was guessed to be {encoding}. If it reads wrongly, ingest it again with --encoding."
        return Decoded(decoded.text, decoded.doubt or doubt * guessed)
    # UTF-8 into which something else was pasted. A stray byte next to ASCII is Western, and the rest is lost.
    text = data.decode("utf-8", "surrogateescape")
    bad = _BAD.subn("", text)[1]
    text = re.sub("(?<![^\x00-\x7f])[\udc80-\udcff]{1,2}(?![^\x00-\x7f])", lambda m: _BAD.sub(_western, m[0]), text)
    return Decoded(_BAD.sub("\ufffd", text), f"it is UTF-8 but for {bad:,} of its bytes, which may be read wrongly.")


def _as(data: bytes, encoding: str) -> Decoded:
    text = data.decode(encoding, "replace")
    lost = text.count("\ufffd")
    return Decoded(text, f"{lost:,} of its characters are not valid {encoding}, and are stored as \ufffd." * bool(lost))


def decode(data: bytes, *declared: str, forced: str | None = None) -> Decoded:
    """Text with Unix line ends and no byte order mark. Raises SourceError for what is not text."""
    if not forced and not _wide(data) and len(re.findall(rb"[\x00-\x08\x0e-\x19]", data[:4000])) > 40:
        raise _binary()
    decoded = _as(data, forced) if forced else _detected(data, declared)
    text = decoded.text.removeprefix("\ufeff").rstrip("\0\x1a")
    if len(_CONTROL.findall(head := text[:4000])) > 1 + 0.02 * len(head):
        raise _binary()
    if text.count("\ufffd") > 0.3 * len(text) and decoded.doubt:
        raise SourceError("Its text cannot be decoded. Name its encoding with --encoding, or save it as UTF-8.")
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", ""), decoded.doubt)


def _binary() -> SourceError:
    return SourceError("It is binary data in a format that wikic does not read. Export it as text, HTML or PDF.")
