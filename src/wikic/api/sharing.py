"""Exporting a wiki."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from wikic.api.base import Base

if TYPE_CHECKING:
    from wikic.export.formats import Export


class Sharing(Base):
    def export(
        self,
        format: str,
        destination: str | os.PathLike[str] | None = None,
        *,
        include_raw: bool = False,
        include_memory: bool = False,
    ) -> "Export":
        """Write the wiki in another format."""
        from wikic.export.formats import export

        place = None if destination is None else Path(destination).expanduser().resolve()
        return export(self.path, format, place, include_raw, include_memory)
