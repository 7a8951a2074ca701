"""What a reader is told about some bytes, and what it makes of them."""

from dataclasses import dataclass, field
from pathlib import Path

from wikic.markdown.frontmatter import Value


@dataclass(frozen=True)
class Origin:
    """`media_type` and `charset` are what a server declared. `path` is a local file's, for finding its pictures."""

    file_name: str
    url: str = ""
    media_type: str = ""
    charset: str = ""
    path: Path | None = None

    @property
    def suffix(self) -> str:
        name = self.file_name.lower().removesuffix(".gz")
        return f".{name.rpartition('.')[2]}" if "." in name else ""


@dataclass(frozen=True)
class Text:
    """A source as Markdown. `suffix` is set when the original was converted, and should be kept.

    `assets` are the pictures that it shows, by their paths in the wiki.
    """

    body: str
    title: str = ""
    kind: str = "articles"
    suffix: str = ""
    meta: dict[str, Value] = field(default_factory=dict)
    assets: dict[str, bytes] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
