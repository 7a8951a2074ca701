"""The one parser and the one resolver for links."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from wikic.markdown.spans import mask

WIKILINK = re.compile(r"(?<!\\)(!?)\[\[([^\[\]\n\0]+)\]\]")
MARKDOWN_LINK = re.compile(
    r"(?<!\\)(!?)\[((?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){0,500})\]"
    r"\(\s*(<[^<>\n]{1,2000}>|(?:[^\s()]|\([^\s()]{0,200}\)){0,2000})(?:\s+\"[^\"\n]{0,500}\")?\s*\)"
)
FOOTNOTE = re.compile(r"(?<!\\)\[\^([^\[\]\s]{1,60})\]")
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


@dataclass(frozen=True, slots=True)
class Link:
    """A link to something inside the wiki. `target` is "" for a heading on the same page."""

    target: str
    anchor: str
    label: str
    start: int
    end: int
    embed: bool = False
    markdown: bool = False

    @property
    def shown(self) -> str:
        return self.label or self.target or self.anchor


def _wikilink(match: re.Match[str]) -> Link:
    destination, _, label = match[2].replace("\\|", "|").partition("|")
    target, _, anchor = destination.partition("#")
    return Link(target.strip(), anchor.strip(), label.strip(), *match.span(), embed=bool(match[1]))


def find_links(text: str) -> list[Link]:
    """Wikilinks and relative Markdown links outside code, formulas and comments, in order."""
    if "[" not in text:
        return []
    prose = mask(text)
    links = [_wikilink(match) for match in WIKILINK.finditer(prose)]
    if "](" in prose:
        for match in MARKDOWN_LINK.finditer(prose):
            destination = match[3].strip("<>")
            if destination and not _EXTERNAL.match(destination) and not match[2].startswith("["):
                target, _, anchor = destination.partition("#")
                label = text[match.start(2) : match.end(2)]
                links.append(Link(unquote(target), unquote(anchor), label, *match.span(), bool(match[1]), True))
        links.sort(key=lambda link: link.start)
    return links


def replace_links(text: str, replacement: Callable[[Link], str | None]) -> str:
    """Splice in what `replacement` returns for each link. None keeps a link as it is."""
    parts, position = [], 0
    for link in find_links(text):
        new = replacement(link)
        if new is not None and link.start >= position:
            parts += [text[position : link.start], new]
            position = link.end
    return "".join(parts) + text[position:]


def labels_only(text: str) -> str:
    """Prose with each link replaced by the words that it shows. Images and embeds go."""
    if "[" not in text:
        return text
    text = WIKILINK.sub(lambda match: "" if match[1] else _wikilink(match).shown, text)
    for _ in range(2):  # An image may sit inside a link.
        text = MARKDOWN_LINK.sub(lambda match: "" if match[1] else match[2], text)
    return text


def wikilink(target: str, label: str = "", in_table: bool = False) -> str:
    """Write a link. The label cannot break out of it."""
    label = " ".join(label.translate(str.maketrans("[]|<>`", "()/‹›'", "\\$")).replace("%%", "%").split())
    target = target.removesuffix(".md")
    if not label or label == target:
        return f"[[{target}]]"
    return f"[[{target}" + ("\\|" if in_table else "|") + f"{label}]]"


def link_key(target: str) -> str:
    """What a link and the files that it may mean have in common: the folded file name."""
    return _fold(target).rpartition("/")[2]


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold().removesuffix(".md")


def choose(link: Link, source: str, candidates: Sequence[str]) -> list[str]:
    """The best of the files that share the link's key. More than one means that it is ambiguous."""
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
    return sorted(candidates, key=lambda path: (path.rpartition("/")[0] != folder, path.count("/"), path))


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
