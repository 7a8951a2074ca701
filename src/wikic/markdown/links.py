"""The one parser and the one resolver for links."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from wikic.markdown.spans import blank, mask, spliced

WIKILINK = re.compile(r"(?<!\\)(!?)\[\[([^\[\]\n\0]+)\]\]")
MARKDOWN_LINK = re.compile(
    r"(?<!\\)(!?)\[((?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){0,500})\]"
    r"\(\s*+(<[^<>\n]{1,2000}>|(?:[^\s()]|\([^\s()]{0,200}\)){0,2000}+)"
    r"(?:\s++(?:\"[^\"\n]{0,500}\"|'[^'\n]{0,500}'))?\s*+\)"
)
FOOTNOTE = re.compile(r"\[(?<!\\\[)\^([^\[\]\s]{1,60})\]")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]^\n]{1,200})\]:[ \t]+\S+(?:[ \t]+[\"'(].*)?\s*?$", re.M)
_REFERENCE = re.compile(r"(?<![A-Za-z\d`])\[([^\[\]]{1,500})\](?:\[([^\[\]]{0,200})\])?")
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
# A label may hold code. `[[1]](#note)` is a Markdown link that shows "[1]".
_MASKED_WIKILINK = re.compile(r"\[\[([^\[\]\n\0|]*(?:\|[^\[\]\n]*)?)\]\](?!\((?:https?:|#))")
_HTML_CODE = re.compile(r"<(code|pre)(?: [^<>]{0,200})?>(?:[^<]++|<(?!/?\1\b))*+</\1>")
_relpath = lru_cache(maxsize=4096)(posixpath.relpath)
_KB = "kb://"
_KB_PATH = re.compile(r"kb://(?<![\w/-]kb://)([\w%./-]{0,300}\w)(?:#([\w%^-]{1,200}))?(?![\w%./-]{0,300}[\w/{<*])")
_MAY_BE_BARE = re.compile(r"/(?:(?<=kb:/)|(?<=\^\[raw/))")
SOURCE_MARKER = re.compile(r"\^\[(raw/[^\[\]\n\0]{1,2000})\]")
_MARKED_PATH = re.compile(r"raw/(?:(?![,;，；、] *raw/)[^#])*?\.\w{1,8}(?=$|[\s,;:#，；、])|raw/[^\s,;#，；、]+")


class Link(NamedTuple):
    """A link to something inside the wiki. `target` is "" for a heading on the same page.

    A `bare` link has no brackets of its own: a `kb://` path in prose, or a path in a `^[raw/...]` marker.
    """

    target: str
    anchor: str
    label: str
    start: int
    end: int
    embed: bool = False
    markdown: bool = False
    bare: bool = False

    @property
    def shown(self) -> str:
        return self.label or self.target or self.anchor


def _wikilink(inside: str, start: int, end: int, embed: bool) -> Link:
    if "|" not in inside and "#" not in inside:
        return Link(inside.strip().removeprefix(_KB), "", "", start, end, embed)
    destination, _, label = inside.replace("\\|", "|").partition("|")
    target, _, anchor = destination.partition("#")
    return Link(target.strip().removeprefix(_KB), anchor.strip(), label.strip(), start, end, embed)


def _wikilinks(text: str, prose: str) -> Iterator[Link]:
    for match in _MASKED_WIKILINK.finditer(prose):
        start, end = match.span()
        before = prose[start - 1 : start]
        if before != "\\" and match[1].strip():
            embed = before == "!" and prose[start - 2 : start - 1] != "\\"
            yield _wikilink(text[start + 2 : end - 2], start - embed, end, embed)


def _markdown_links(text: str, prose: str) -> Iterator[Link]:
    for match in MARKDOWN_LINK.finditer(prose):
        destination = match[3].strip("<>").removeprefix(_KB)
        if destination and not (_EXTERNAL.match(destination) or match[2].startswith("[") or "\0" in destination):
            target, _, anchor = destination.partition("#")
            label = text[match.start(2) : match.end(2)]
            yield Link(unquote(target), unquote(anchor), label, *match.span(), bool(match[1]), True)


def _bare_links(prose: str) -> Iterator[Link]:
    for match in _KB_PATH.finditer(prose):
        if not prose.endswith(("[[", "](", "](<"), 0, match.start()):
            yield Link(unquote(match[1]), unquote(match[2] or ""), "", *match.span(), bare=True)
    for marker in SOURCE_MARKER.finditer(prose):
        paths = _MARKED_PATH.finditer(prose, *marker.span(1))
        yield from (Link(path[0], "", "", *path.span(), bare=True) for path in paths)


def find_links(text: str) -> list[Link]:
    """Wikilinks, relative Markdown links and bare paths outside code, formulas and comments, in order."""
    if "[" not in text and _KB not in text:
        return []
    prose = mask(text)
    if "<" in prose:
        prose = blank(prose, [code.span() for code in _HTML_CODE.finditer(prose)])
    links = list(_wikilinks(text, prose))
    others = list(_markdown_links(text, prose)) if "(" in prose and "](" in prose else []
    others += _bare_links(prose) if _MAY_BE_BARE.search(prose) else ()
    return sorted(links + others, key=lambda link: link.start) if others else links


def replace_links(text: str, replacement: Callable[[Link], str | None]) -> str:
    """Splice in what `replacement` returns for each link. None keeps a link as it is."""
    news = ((link, replacement(link)) for link in find_links(text))
    return spliced(text, ((link.start, link.end, new) for link, new in news if new is not None))


def reference_names(text: str) -> set[str]:
    """The names that a document defines for links, as in `[book]: https://…`."""
    return {name.casefold() for name in _DEFINITION.findall(text)} if "]:" in text else set()


def without_references(text: str, names: set[str]) -> str:
    """Prose in which `[the book][book]` and `[book]` are only their words, if `book` is among the names.

    A bare `[1]` stays, since it is a mark and no word.
    """

    def words(link: re.Match[str]) -> str:
        return link[1] if (link[2] or link[1]).casefold() in names and not link[1].isdigit() else link[0]

    return _REFERENCE.sub(words, text) if names else text


def labels_only(text: str) -> str:
    """Prose with each link replaced by the words that it shows. Images and embeds go."""
    if "[" not in text:
        return text
    if "[[" in text:
        text = WIKILINK.sub(lambda match: "" if match[1] else _wikilink(match[2], 0, 0, False).shown, text)
    for _ in range(2):  # An image may sit inside a link.
        if "](" in text:
            text = MARKDOWN_LINK.sub(lambda match: "" if match[1] else match[2], text)
    return text


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    return " ".join(text.translate(str.maketrans("[]|<>`", "()/‹›'", "\\$")).replace("%%", "%").split())


def wikilink(target: str, label: str = "", in_table: bool = False) -> str:
    """Write a link. The label cannot break out of it."""
    label, target = _label(label), target.removesuffix(".md")
    if not label or label == target:
        return f"[[{target}]]"
    return f"[[{target}" + ("\\|" if in_table else "|") + f"{label}]]"


def fits_wikilink(path: str) -> bool:
    """Whether a wikilink can name a file. Only one that somebody dropped in has a name that it cannot."""
    return not re.search(r"[#|^\[\]`$%<]", path)


def address(path: str) -> str:
    """A path as a Markdown link's destination. Letters stay as they are, since not every reader decodes them."""
    return re.sub(r"[\x00-\x2c:-@\[-^`{-}\s]", lambda match: quote(match[0]), path)


def relative(target: str, source: str, heading: str = "") -> str:
    """The destination of a Markdown link in the file `source`. A heading is spelled as GitHub spells its anchor."""
    anchor = heading and re.sub(r"[^\w -]", "", heading.rpartition("#")[2].lower()).replace(" ", "-")
    path = address(_relpath(f"/{target}", "/" + source.rpartition("/")[0]))
    return f"{path}#{anchor}" if anchor else path


def markdown_link(target: str, source: str, label: str, heading: str = "") -> str:
    """Write a relative link in the file `source`. The label cannot break out of it, or make it a footnote."""
    return f"[{_label(label).lstrip('^')}]({relative(target, source, heading)})"


@lru_cache(maxsize=4096)
def is_link(text: str) -> bool:
    """Whether some text is one link of either style, and nothing else."""
    return text.startswith("[") and [(link.start, link.end) for link in find_links(text)] == [(0, len(text))]


def differ_in_link_style(first: str, second: str) -> bool:
    """Whether two texts would be the same if their links were in one style."""

    def styleless(text: str) -> list[str]:
        return replace_links(text, lambda link: wikilink(link_key(link.target), link.shown)).split()

    return first.count("[[") != second.count("[[") and styleless(first) == styleless(second)


def link_key(target: str) -> str:
    """What a link and the files that it may mean have in common: the folded file name."""
    return _fold(target).rpartition("/")[2]


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold().removesuffix(".md")


def choose(link: Link, source: str, candidates: Sequence[str]) -> list[str]:
    """The best of the files that share the link's key. More than one means that it is ambiguous."""
    if len(candidates) < 2 and ("/" not in link.target or f"{link.target.removesuffix('.md')}.md" in candidates):
        return list(candidates)
    wanted, folder = _fold(link.target), source.rpartition("/")[0]
    if "/" in wanted or link.markdown:
        rooted = posixpath.normpath(wanted).lstrip("/")
        relative = posixpath.normpath(posixpath.join(_fold(folder), wanted))
        for exact in (relative, rooted) if link.markdown else (rooted, relative):
            if found := [path for path in candidates if _fold(path) == exact]:
                return found
        candidates = [path for path in candidates if _fold(path).endswith("/" + rooted)]
    if len(candidates) > 1:
        candidates = [path for path in candidates if not path.startswith(("raw/", "_"))] or candidates
    name = link.target.rpartition("/")[2]  # Between names that differ in case, the one that was written wins.
    return sorted(
        candidates, key=lambda p: (name not in p.rpartition("/")[2], p.rpartition("/")[0] != folder, p.count("/"), p)
    )


class Resolver:
    """Turns links into paths, by file name or path and without regard to case."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_key: dict[str, list[str]] = {}
        for path in paths:
            self._by_key.setdefault(link_key(path), []).append(path)

    def candidates(self, link: Link, source: str) -> list[str]:
        if not link.target:
            return [source]
        return choose(link, source, self._by_key.get(link_key(link.target), ()))

    def resolve(self, link: Link, source: str) -> str | None:
        return next(iter(self.candidates(link, source)), None)

    def named(self, target: str) -> Sequence[str]:
        """Every file with the target's file name, in whatever folder."""
        return self._by_key.get(link_key(target), ())

    def unique(self) -> list[str]:
        """The files that share their name with no other."""
        return [paths[0] for paths in self._by_key.values() if len(paths) == 1]

    def is_unique(self, target: str) -> bool:
        return len(self.named(target)) == 1
