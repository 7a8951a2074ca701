"""Taking in bytes of unknown length, compressed or not, in bounded memory."""

import zlib
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile

from wikic.errors import SourceError
from wikic.sources.policy import Policy

CHUNK = 1 << 18
GZIP = b"\x1f\x8b"


def bounded(chunks: Iterable[bytes], policy: Policy, unpacked: bool = False) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        policy.check_size(size, unpacked)
        yield chunk


def collect(chunks: Iterable[bytes]) -> bytes:
    """A long stream waits on disk until it is known to end, so refusing one takes little memory."""
    with SpooledTemporaryFile(8 << 20) as spool:
        for chunk in chunks:
            spool.write(chunk)
        spool.seek(0)
        return spool.read()


def inflated(chunks: Iterable[bytes], policy: Policy) -> Iterator[bytes]:
    return bounded(_inflate(chunks), policy, unpacked=True)


def _inflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Gzip of any number of members, zlib, or the bare deflate that some servers send."""
    inflater = None
    try:
        for chunk in chunks:
            while chunk:
                if inflater and inflater.eof and not GZIP.startswith(chunk[:2]):
                    return  # Padding after the last member.
                if inflater is None or inflater.eof:
                    inflater = zlib.decompressobj(47 if chunk[0] == GZIP[0] or chunk[0] & 15 == 8 else -15)
                yield inflater.decompress(chunk, CHUNK)
                chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
        if inflater:
            yield inflater.flush()
    except zlib.error:
        raise SourceError("Its compressed data is damaged. Get a new copy.") from None
    if inflater and not inflater.eof:
        raise SourceError("Its compressed data is cut short. Get a new copy.")
