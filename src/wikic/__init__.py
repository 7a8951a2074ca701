"""wikic compiles sources into a linked Markdown wiki in which every sentence cites its lines."""

from typing import TYPE_CHECKING

from wikic.errors import ConflictError, ModelError, SourceError, UsageError, WikicError
from wikic.version import __version__

if TYPE_CHECKING:
    from wikic.wiki import Wiki

__all__ = ["ConflictError", "ModelError", "SourceError", "UsageError", "Wiki", "WikicError", "__version__"]


def __getattr__(name: str) -> object:
    if name == "Wiki":  # Imported on first use, so that `wikic --help` starts quickly.
        from wikic.wiki import Wiki

        return Wiki
    raise AttributeError(f"module 'wikic' has no attribute {name!r}")
