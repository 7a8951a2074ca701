"""Where each thing is on the site. Links are relative, so that it works from any folder or from `file://`."""

import posixpath
from urllib.parse import quote

from wikic.data import layout
from wikic.language.names import slug


def of_file(path: str) -> str:
    return f"wiki/{path.removesuffix('.md')}.html"


def of_media(path: str) -> str:
    """The address of an image or PDF. It is renamed, so that a site inside the wiki leaves `![[name]]` unique."""
    return f"media/{layout.digest(path, 16)}{posixpath.splitext(path)[1].lower()}"


def of_list(kind: str, name: str) -> str:
    """A folder's or a tag's list. Names that differ only in case or punctuation get different files."""
    return f"{kind}/{name if name == slug(name) else f'{slug(name)}--{layout.digest(name, 6)}'}.html"


def root_from(address: str) -> str:
    return "../" * address.count("/")


def href(address: str, root: str) -> str:
    return root + quote(address)


def heading_id(heading: str) -> str:
    """The HTML id of a heading or block. It has no underscore, so it cannot clash with the site's own ids."""
    return slug(heading)


def anchor_id(anchor: str) -> str:
    """What follows `#` in a link: a heading, `Heading#Subheading`, or `^block`."""
    last = anchor.rpartition("#")[2]
    return f"block_{slug(last)}" if last.startswith("^") else heading_id(last)


def of_lines(lines: tuple[int, int]) -> str:
    return f"#L{lines[0]}" if lines[0] == lines[1] else f"#L{lines[0]}-L{lines[1]}"


def of_quote(spans: list[tuple[int, int]], lines: tuple[int, int] | None) -> str:
    """What follows a source's address to have some lines marked, and within them some spans of the file."""
    query = "?quote=" + ",".join(f"{start}-{end}" for start, end in spans) if spans else ""
    return query + (of_lines(lines) if lines else "")
