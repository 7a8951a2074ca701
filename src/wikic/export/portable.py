"""Pages as ordinary Markdown, for readers that know nothing of wikilinks."""

from collections.abc import Callable, Iterator

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.documents import INLINE_NOTE, Page, printable
from wikic.markdown.inline import escape, plain
from wikic.markdown.links import Link, relative, replace_links, wikilink
from wikic.markdown.spans import mask


def link_to(label: str, destination: str) -> str:
    """An ordinary link. Its label holds no bracket, since simple readers stop at the first."""
    return f"[{escape(label.translate(str.maketrans('[]', '()')))}]({destination})"


def _in_brackets(note: str) -> str:
    """A `^[raw/...]` marker, which ordinary Markdown does not have, as links in round brackets."""
    linked = replace_links(note, lambda link: wikilink(link.target) if link.bare else None)
    return note if linked == note else f" ({linked[2:-1]})"


class Portable:
    """`place` says where a page or source is in the export, or None if it is left out."""

    def __init__(self, contents: Contents, place: Callable[[str], str | None]) -> None:
        self._contents, self._place = contents, place
        self._images: dict[str, None] = {}

    def body(self, page: Page) -> str:
        body = page.tidy_body
        for note in reversed(list(INLINE_NOTE.finditer(mask(body))) if "^[raw/" in body else []):
            body = f"{body[: note.start()]}{_in_brackets(body[note.start() : note.end()])}{body[note.end() :]}"
        return printable(replace_links(body, lambda link: self._link(link, page, body))).strip("\r\n") + "\n"

    def _link(self, link: Link, page: Page, body: str) -> str:
        target = self._contents.resolve(link, page.path) or ""
        label = plain(link.shown) if link.markdown else link.shown
        if layout.is_image(target) and target not in self._contents.withheld:
            self._images[target] = None
            written = link_to(label, relative(target, page.path))
            return f"!{written}" if link.embed else written
        if target in self._contents.raw_paths and not link.label:
            label = self._contents.raw(target).title
        if place := self._place(target):
            written = link_to(label, relative(place, page.path, link.anchor))
        elif target in self._contents.raw_paths and (url := self._contents.raw(target).url):
            written = link_to(label, url.replace("(", "%28").replace(")", "%29"))
        else:
            written = escape(label)
        in_table = body[body.rfind("\n", 0, link.start) + 1 : link.start].lstrip().startswith("|")
        return written.replace("|", "\\|") if in_table else written

    def images(self) -> Iterator[tuple[str, bytes]]:
        """The images that the bodies made so far show."""
        return ((path, self._contents.files.read(path) or b"") for path in self._images)
