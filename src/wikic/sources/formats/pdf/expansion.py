"""Measuring what a PDF's streams unpack to before PDFium unpacks them, which it does without any limit."""

import base64
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

import pypdf

from wikic.sources.policy import Policy
from wikic.sources.streams import CHUNK

_STREAM = re.compile(rb"stream(?<!endstream)[ \t]*(?:\r\n|\r|\n)")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b")


def _stored(data: bytes) -> Iterator[tuple[bytes, bool]]:
    """Each stream as it is in the file, and whether it is a picture."""
    position = 0
    while found := _STREAM.search(data, position):
        dictionary = data[max(position, found.start() - 2000) : found.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", found.end())
        position = len(data) if end < 0 else end
        yield data[found.end() : position], bool(_IMAGE.search(dictionary))


def _decrypted(data: bytes, password: str) -> Iterator[tuple[bytes, bool]]:
    with suppress(Exception):  # What pypdf cannot decrypt is not measured.
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.decrypt("") or reader.decrypt(password):
            for number in list(reader.xref[0]):
                if isinstance(stream := reader.get_object(number), pypdf.generic.StreamObject):
                    yield stream._data, stream.get("/Subtype") == "/Image"


def _unpacked_size(stream: bytes, most: int, depth: int = 0) -> int:
    """It stops counting past `most`. Deflate may be wrapped in ASCII85, in hexadecimal or in itself."""
    size, inflater, first = 0, zlib.decompressobj(), b""
    with suppress(zlib.error, ValueError):
        if stream.rstrip().endswith(b"~>"):
            stream = base64.a85decode(stream.strip().removeprefix(b"<~")[:-2])
        elif stream.startswith(b"78"):
            stream = bytes.fromhex(stream.partition(b">")[0].decode())
        while stream and size <= most and not inflater.eof:
            piece = inflater.decompress(stream, 16 * CHUNK)
            first, size, stream = first or piece, size + len(piece), inflater.unconsumed_tail
    nested = _unpacked_size(first, most, depth + 1) if first.startswith(b"x") and depth < 5 else 0
    return max(size, nested)


def check(data: bytes, policy: Policy) -> None:
    """Pictures are unpacked one at a time, so each has the limit to itself. All other streams share it."""
    total = 0
    for stream, picture in _decrypted(data, policy.password or "") if b"/Encrypt" in data else _stored(data):
        size = _unpacked_size(stream, policy.max_bytes)
        total += 0 if picture else size
        policy.check_size(max(size, total), unpacked=True)
