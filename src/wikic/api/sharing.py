"""Exporting a wiki."""

import os
from typing import TYPE_CHECKING

from wikic import disk
from wikic.api.base import Base
from wikic.api.checking import Checking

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
        base_url: str = "",
    ) -> "Export":
        """Write the wiki as "html", "llms-txt" or "okf" into a folder, or as "json" or "graphml" into a file.

        With no destination, the last two come back in the result's `text`. `memory/` and the parts of sources
        that no page quotes are left out unless included. `base_url` is where llms.txt will be published.
        """
        from wikic.export.formats import Request, export

        place = None if destination is None else disk.user_path(destination).resolve()
        request = Request(format, place, include_raw, include_memory, base_url)
        return export(self.path, request, Checking(self.path, base=self.base).lint)
