"""From what the user typed to sources that have been read."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from wikic import git, layout
from wikic.errors import SourceError
from wikic.results import SourceResult
from wikic.sources.readers import read
from wikic.stages.ingest import Incoming, dropped_identity


@dataclass(frozen=True)
class InPlace:
    """A text file that is in the wiki's raw/ already."""

    raw: str


def _is_url(name: str) -> bool:
    return re.match(r"(?i)https?://", name) is not None


def identify(name: str, root: Path) -> tuple[str, str]:
    """A source's name as it may be shown, and its identity.

    A file in the wiki's own repository is known by its path from there, so that every clone agrees.
    """
    if _is_url(name):
        parts = urlsplit(name)
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2].lower(), fragment="").geturl()
        return url, url
    path, top = Path(name).expanduser().resolve(), git.work_tree(root)
    return name, f"repo:{path.relative_to(top).as_posix()}" if top and path.is_relative_to(top) else str(path)


def _incoming(shown: str, identity: str, data: bytes, file_name: str, url: str = "") -> Incoming:
    text = read(data, file_name, url)
    title = text.title or re.sub(r"[-_]+", " ", re.sub(r"\.\w+$", "", file_name))
    original = (text.suffix, data) if text.suffix and not identity.startswith(dropped_identity("")) else None
    fetched = layout.digest(data)
    return Incoming(shown, identity, title, text.body, text.kind, url, file_name, text.meta, original, fetched=fetched)


def read_dropped(path: str, data: bytes) -> Incoming:
    """A file in raw/ that has to be converted before it can be compiled."""
    return _incoming(path, dropped_identity(path), data, path.rpartition("/")[2])


def _fetch(url: str) -> bytes:
    import httpx

    try:
        return httpx.get(url, follow_redirects=True, timeout=30).raise_for_status().content
    except httpx.HTTPStatusError as error:
        raise SourceError(f"The server answered HTTP {error.response.status_code}. Check the address.") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise SourceError(f"It could not be fetched ({type(error).__name__}). Check the address.") from None


def _load_one(name: str, root: Path) -> Incoming | InPlace:
    shown, identity = identify(name, root)
    if _is_url(name):
        return _incoming(shown, identity, _fetch(name), urlsplit(shown).path.rpartition("/")[2], shown)
    if name == "-":
        data = sys.stdin.buffer.read()
        return _incoming(name, f"stdin:{layout.digest(data)}", data, "stdin")
    path = Path(name).expanduser()
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SourceError(f"{error.strerror}. Check the path.") from None
    if path.resolve().is_relative_to((root / "raw").resolve()):
        raw = layout.RAW + path.resolve().relative_to((root / "raw").resolve()).as_posix()
        return InPlace(raw) if raw.endswith(layout.TEXT_SUFFIXES) else read_dropped(raw, data)
    return _incoming(shown, identity, data, path.name)


def load(names: list[str], root: Path) -> Iterator[Incoming | InPlace | SourceResult]:
    """Each source in order. One that cannot be read gives its failure, and does not stop the others."""
    for name in names:
        folder = Path(name).expanduser()
        if not _is_url(name) and name and folder.is_dir():
            files = (f for f in sorted(folder.rglob("*")) if f.is_file() and not f.resolve().is_relative_to(root))
            yield from load(
                [str(f) for f in files if not any(p.startswith(".") for p in f.relative_to(folder).parts)],
                root,
            )
            continue
        try:
            yield _load_one(name, root)
        except SourceError as error:
            yield SourceResult(identify(name, root)[0], None, "failed", str(error))
