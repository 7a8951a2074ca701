"""Choosing a format's writer, and saying what it wrote."""

from dataclasses import dataclass
from pathlib import Path

from wikic.errors import UsageError
from wikic.export.contents import Contents
from wikic.export.destination import write_file
from wikic.export.files import Files


@dataclass(frozen=True)
class Export:
    """What an export wrote at `path`. Given no destination, a format of one file is in `text` instead."""

    format: str
    path: str | None
    pages: int
    files: int
    warnings: list[str]
    text: str | None = None


def export(root: Path, format: str, destination: Path | None, raw: bool, memory: bool) -> Export:
    from wikic.export.graphml import graphml

    if format != "graphml":
        raise UsageError(f"There is no export format {format!r}. Choose graphml.")
    contents = Contents(Files(root), raw=raw, memory=memory)
    text = graphml(contents)
    if destination is None:
        return Export(format, None, len(contents.pages), 0, list(contents.warnings), text)
    write_file(root, destination, text)
    return Export(format, str(destination), len(contents.pages), 1, list(contents.warnings))
