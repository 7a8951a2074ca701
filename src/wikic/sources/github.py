"""GitHub links that take a second request: a file in Git LFS, and one file of a gist."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

from wikic.errors import SourceError
from wikic.sources import addresses
from wikic.sources.fetching import Download, Fetcher, Gone

_RAW = re.compile(r"https://raw\.githubusercontent\.com/([^/]+/[^/]+)/(.+)")
_GIST_FILE = re.compile(r"(https://gist\.githubusercontent\.com/[^/]+/(\w+)/raw[/\w]*)#file-(.+)")


def _gist_file(fetcher: Fetcher, gist: re.Match[str], via: str | None) -> Download | None:
    """A link spells the file's name with dashes for all its marks. Mostly only the last was a dot."""
    folder, number, dashed = gist.groups()
    with suppress(Gone):
        return fetcher.fetch(f"{folder}/{'.'.join(dashed.rsplit('-', 1))}", via=via or "")
    listing = fetcher.fetch(f"https://api.github.com/gists/{number}", via=via or "")
    with suppress(ValueError, KeyError, TypeError):
        for name in json.loads(listing.data if listing else b"")["files"]:
            if re.sub(r"\W+", "-", name.lower()).strip("-") == dashed:
                return fetcher.fetch(f"{folder}/{quote(name)}", via=via or "")
    raise SourceError("The gist has no such file. Ingest the address of the file's Raw button.")


def fetch(fetcher: Fetcher, url: str, validators: Sequence[str], via: str | None) -> Download | None:
    """Any URL. One that a feed lists is fetched as a crawler does it."""
    document = addresses.document(url)
    if gist := _GIST_FILE.fullmatch(document):
        return _gist_file(fetcher, gist, via)
    download = fetcher.fetch(url, validators, via or "", crawling=via is not None)
    raw = _RAW.fullmatch(document)
    if raw and download and download.data.startswith(b"version https://git-lfs."):
        content = fetcher.fetch(f"https://github.com/{raw[1]}/raw/{raw[2]}", via=document, as_it_is=True)
        return content and replace(
            content, url=download.url, file_name=download.file_name, validators=download.validators
        )
    return download
