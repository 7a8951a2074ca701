"""Where a page's links and images lead on the site."""

import base64
import re
from html import escape
from urllib.parse import unquote, urlsplit

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.site import addresses
from wikic.export.site.wording import Words
from wikic.markdown.links import Link

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2}")


def is_media(contents: Contents, path: str) -> bool:
    """Whether a file may be served as it is. HTML and SVG may not, since they can hold scripts."""
    if path in contents.withheld or path.lower().endswith(".svg"):
        return False
    whole_source = path.startswith(layout.RAW) and not contents.with_raw
    return layout.is_image(path) or (path.lower().endswith(".pdf") and not whole_source)


def address_of(contents: Contents, path: str) -> str:
    """Where a page or source is shown. The overview is Home, and a source's page is the head of its source."""
    if contents.overview and path == contents.overview.path:
        return "index.html"
    return addresses.of_file(contents.summarised.get(path, path))


class Linking:
    """For the links of the page `path`, written at `root`. `used` gathers the media that they need."""

    def __init__(self, contents: Contents, words: Words, path: str, root: str, used: dict[str, None]) -> None:
        self._contents, self._words, self._path, self._root, self._used = contents, words, path, root, used

    def href(self, target: str | None) -> str | None:
        """A file's address relative to this page, or None if it is not on the site."""
        if target is None:
            return None
        if target in self._contents.documents or target in self._contents.shown_raws:
            return addresses.href(address_of(self._contents, target), self._root)
        if is_media(self._contents, target):
            self._used[target] = None
            return addresses.href(addresses.of_media(target), self._root)
        return None

    def _opening(self, link: Link) -> str:
        target = self._contents.resolve(link, self._path)
        href = self.href(target)
        if target is None:
            return f'<a class="missing" title="{escape(self._words("There is no such page."))}">'
        if href is None:
            return "<a>"
        anchor = addresses.anchor_id(link.anchor) if target in self._contents.documents else link.anchor
        return f'<a href="{escape(f"{href}#{anchor}" if link.anchor else href)}">'

    def wikilink(self, link: Link) -> str:
        target = self._contents.resolve(link, self._path)
        if link.embed and layout.is_image(link.target):
            size = re.fullmatch(r"(\d{1,4})(?:x\d+)?", link.label)
            return self._local_image(target, link.target if size else link.shown, size[1] if size else "")
        shown = target in self._contents.shown_raws or target in self._contents.pages
        title = self._contents.title_of(target) if target and shown and not link.label else ""
        # A bare file name reads better as the page's title, unless that would not fit into a sentence.
        named = 0 < len(title) < 70 and re.search("[-_/]", link.target)
        return f"{self._opening(link)}{escape(title if named else link.shown)}</a>"

    def opening(self, destination: str) -> str:
        destination = destination.removeprefix("kb://")
        if _EXTERNAL.match(destination.strip()):
            return f'<a class="external" href="{escape(destination)}">'
        return self._opening(_relative(destination)) if destination else "<a>"

    def image(self, source: str, alt: str, width: str) -> str:
        if source.startswith("data:image/"):
            return _image(source, alt, width)
        if not _EXTERNAL.match(source.strip()):
            target = self._contents.resolve(_relative(source), self._path)
            return self._local_image(target, alt or unquote(source), width)
        try:
            host = urlsplit(source).hostname or ""
        except ValueError:
            host = ""
        label = escape(" · ".join(filter(None, (self._words("Remote image"), alt, host))))
        return f'<a class="unloaded" href="{escape(source)}">{label}</a>'

    def _local_image(self, target: str | None, alt: str, width: str) -> str:
        if target and target.lower().endswith(".svg") and target not in self._contents.withheld:
            # Inside <img> an SVG runs nothing. As a file of its own on the site, it could.
            data = base64.b64encode(self._contents.files.read(target) or b"").decode()
            return _image(f"data:image/svg+xml;base64,{data}", alt, width)
        if target and layout.is_image(target) and (href := self.href(target)):
            return _image(href, alt, width)
        return f'<span class="unloaded">{escape(self._words("Missing image"))} · {escape(alt)}</span>'


def _relative(destination: str) -> Link:
    target, _, anchor = destination.partition("#")
    return Link(unquote(target), unquote(anchor), "", 0, 0, markdown=True)


def _image(source: str, alt: str, width: str) -> str:
    size = f' width="{width}"' if width.isdecimal() else ""
    return f'<img src="{escape(source)}" alt="{escape(alt)}"{size} loading="lazy">'
