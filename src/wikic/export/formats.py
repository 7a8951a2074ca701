"""Choosing a format's writer, and saying what it wrote."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wikic.errors import UsageError
from wikic.export.contents import Contents
from wikic.export.destination import write_file, write_folder
from wikic.export.documents import web_address
from wikic.export.graphml import graphml
from wikic.export.json_export import as_json
from wikic.export.llms import llms_txt
from wikic.export.okf import okf
from wikic.storage.snapshot import PublicSnapshot

if TYPE_CHECKING:
    from wikic.export.site.health import Lint

_FILES: dict[str, Callable[[Contents], str]] = {"json": as_json, "graphml": graphml}
_FOLDERS = ("html", "llms-txt", "okf")


@dataclass(frozen=True)
class Export:
    """What an export wrote at `path`. Given no destination, a format of one file is in `text` instead."""

    format: str
    path: str | None
    pages: int
    files: int
    warnings: list[str]
    text: str | None = None


@dataclass(frozen=True)
class Request:
    format: str
    destination: Path | None
    raw: bool
    memory: bool
    base_url: str

    def check(self) -> None:
        if self.format not in (*_FILES, *_FOLDERS):
            raise UsageError(f"There is no format {self.format!r}. Choose one of {', '.join((*_FOLDERS, *_FILES))}.")
        if self.format in _FOLDERS and self.destination is None:
            raise UsageError(f"The {self.format} format is a folder of files. Name the folder.")
        if self.base_url and not (self.format == "llms-txt" and web_address(self.base_url)):
            raise UsageError("A base URL is for llms-txt only, and starts with https:// or http://.")


def _folder(contents: Contents, request: Request, lint: "Lint") -> Iterable[tuple[str, bytes]]:
    if request.format == "llms-txt":
        return llms_txt(contents, request.base_url and request.base_url.rstrip("/") + "/")
    if request.format == "okf":
        return okf(contents)
    from wikic.export.site.routes import Site

    return Site(contents, lint).files()


def export(root: Path, request: Request, lint: "Lint") -> Export:
    request.check()
    contents = Contents(PublicSnapshot(root), raw=request.raw, memory=request.memory)
    for page in contents.citing_retired():
        warning = f"{page} still cites a source that was removed or replaced. Run `wikic compile` first."
        contents.warnings[warning] = None
    place, text, count = request.destination, None, 0
    if place is None:
        text = _FILES[request.format](contents)
    elif request.format in _FILES:
        write_file(root, place, _FILES[request.format](contents))
        count = 1
    else:
        count = write_folder(root, place, _folder(contents, request, lint), is_markdown=request.format != "html")
    return Export(request.format, str(place) if place else None, len(contents.pages), count, [*contents.warnings], text)
