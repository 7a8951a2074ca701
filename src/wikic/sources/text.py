"""What a reader is told about some bytes, and what it makes of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from wikic.markdown.frontmatter import Value


@dataclass(frozen=True)
class Origin:
    """`media_type` and `charset` are what a server declared.

    Pictures are looked for beside a local file's `path`, or asked of `related` by their address.
    """

    file_name: str
    url: str = ""
    media_type: str = ""
    charset: str = ""
    path: Path | None = None
    related: Callable[[str], bytes | None] | None = None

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
