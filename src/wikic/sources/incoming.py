"""From a source's bytes to what ingest stores, unless the wiki has that already."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout, machine_read
from wikic.data.records import Source
from wikic.markdown import frontmatter
from wikic.results import SourceResult
from wikic.sources.policy import Policy
from wikic.sources.readers import read
from wikic.sources.text import Origin
from wikic.stages.ingest.intake import Incoming, dropped_identity, source_id
from wikic.storage import disk


def converted(shown: str, identity: str, data: bytes, origin: Origin, policy: Policy) -> Incoming:
    text = read(data, origin, policy)
    keep = text.suffix and not identity.startswith(dropped_identity(""))
    readers = dict.fromkeys(part.by for part in machine_read.parts(text.body) if part.text)
    return Incoming(
        input=shown,
        identity=identity,
        title=text.title or re.sub(r"[-_]+", " ", re.sub(r"\.\w+$", "", origin.file_name)),
        body=text.body,
        kind=text.kind,
        url=origin.url,
        file_name=origin.file_name,
        meta=text.meta | {"machine_read": ", ".join(readers)},
        original=(text.suffix, data) if keep else None,
        assets=text.assets,
        fetched=layout.digest(data),
        warnings=tuple(f"{shown}: {warning}" for warning in text.warnings),
        place=str(origin.path or ""),
    )


@dataclass(frozen=True)
class Stored:
    """What the wiki at `root` holds. `sources` lists all its records, removed ones too, and is slow."""

    root: Path
    sources: Callable[[], list[Source]] = list

    def source(self, identity: str) -> Source | None:
        with suppress(ValueError):  # A damaged record is reported when the source is stored.
            text = disk.read_text(self.root, layout.source_path(source_id(identity)))
            return Source.load(text) if text else None
        return None

    def _settled(self, identity: str, data: bytes, policy: Policy) -> str:
        """The raw file of a source whose pictures were read before, as well as they would be now."""
        source = None if policy.force or policy.ocr_language else self.source(identity)
        if source is None or source.removed or source.fetched != layout.digest(data):
            return ""
        head = frontmatter.parse(disk.read_text(self.root, source.current) or "")
        if head.text("machine_read") in ("", machine_read.TESSERACT):
            done = bool(head.text("machine_read")) and not (policy.vision or head.text("unread_pages"))
        else:
            done = not (policy.vision and head.text("unread_pictures"))
        return source.current if done else ""

    def read(self, shown: str, identity: str, data: bytes, origin: Origin, policy: Policy) -> Incoming | SourceResult:
        """Reading pictures is slow or costs money, and may not give the same words twice, so it is done once."""
        if raw := self._settled(identity, data, policy):
            return SourceResult(shown, raw, "unchanged")
        return converted(shown, identity, data, origin, policy)
