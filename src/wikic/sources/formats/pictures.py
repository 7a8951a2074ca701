"""Copying the pictures of a source to raw/assets/, so that it still shows them from its new place."""

import base64
import io
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from wikic.data import layout
from wikic.language.names import slug
from wikic.markdown.links import Link, replace_links
from wikic.markdown.spans import mask
from wikic.markdown.unmarked import EMBEDDED_FILE
from wikic.sources import markup
from wikic.sources.policy import Policy
from wikic.sources.text import Origin

_ELSEWHERE = re.compile(
    r"(?im)<img\b[^<>]{0,500}?\bsrc=[\"']([^\"'<>\n]{1,1000})[\"']|^ {0,3}\[[^\]^\n]{1,100}\]:[ \t]+<?([^\s<>]{1,1000})"
)
_SIGNATURE = re.compile(
    rb"(?s)(?P<png>\x89PNG)|(?P<jpg>\xff\xd8)|(?P<gif>GIF8)|(?P<webp>RIFF....WEBP)|(?P<bmp>BM)|(?P<avif>....ftyp)"
    rb"|(?P<svg>.{0,2000}?<svg\b)"
)
_SMALLEST_FIGURE = 100


def asset(name: str, data: bytes) -> str:
    """A picture's path in the wiki. The hash keeps two pictures of one name apart."""
    stem, _, suffix = name.rpartition(".")
    return f"{layout.ASSETS}{slug(stem)}-{layout.digest(data, 8)}.{suffix.lower()}"


def from_raw_file(path: str) -> str:
    return "../" + path.removeprefix(layout.RAW)


def decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(unquote(encoded) + "==", altchars="-_")
    except ValueError:
        return b""


def _is_icon(data: bytes) -> bool:
    from PIL import Image

    try:
        width, height = Image.open(io.BytesIO(data)).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    return max(width, height) < _SMALLEST_FIGURE or min(width, height) < _SMALLEST_FIGURE / 4


class Pictures:
    """The pictures of one source. `assets` gathers the files to store."""

    def __init__(self, origin: Origin, policy: Policy) -> None:
        self._note, self._related, self._policy = origin.path, origin.related, policy
        self._found: dict[str, str | None] = {}
        self.assets: dict[str, bytes] = {}

    def keep(self, data: bytes, name: str = "figure") -> str:
        """Store a picture, and give the link to it from a raw file. Empty if it is no picture that a browser shows."""
        kind = _SIGNATURE.match(data)
        if not kind:
            return ""
        path = asset(name if layout.is_image(name) else f"{name}.{kind.lastgroup}", data)
        self.assets[path] = data
        return from_raw_file(path)

    def figure(self, description: str, data: bytes) -> str:
        """The Markdown that shows a picture of a converted document. Empty for an icon or a rule."""
        link = "" if _is_icon(data) else self.keep(data)
        return link and markup.image(description, link)

    def find(self, target: str) -> bytes:
        """The picture that an address leads to. Empty if it cannot be had."""
        if embedded := EMBEDDED_FILE.match(target):
            return decoded(embedded[1])
        if self._related:
            return self._related(target) or b""
        if self._note is None or "//" in target or not layout.is_image(target):
            return b""
        spellings = dict.fromkeys([target.replace("\\", "/"), unquote(target)])
        places = (place for spelling in spellings for place in self._places(spelling))
        return next(filter(None, map(self._picture, places)), b"")

    def _unembedded(self, match: re.Match[str]) -> str:
        if len(match[1]) < 60:
            return match[0]
        return self.keep(decoded(match[1])) or "data:,omitted"

    def relocate(self, body: str) -> str:
        """The body with its embedded pictures, and its links to local ones, leading to the copies."""
        if ";base64," in body:
            body = EMBEDDED_FILE.sub(self._unembedded, body)
        if self._note is None and self._related is None:
            return body
        if "![" in body:
            body = replace_links(body, self._link)
        if not (("<" in body or "]:" in body) and _ELSEWHERE.search(body)):
            return body
        parts, position = [], 0
        for match in _ELSEWHERE.finditer(mask(body)):
            start, end = match.span(match.lastindex or 0)
            if "//" not in body[start:end] and (copy := self._copy(unquote(body[start:end]))):
                parts += [body[position:start], copy]
                position = end
        return "".join(parts) + body[position:]

    def warnings(self) -> list[str]:
        missing = [target for target, copy in self._found.items() if copy is None]
        listed = ", ".join(missing[:3]) + (f" and {len(missing) - 3} more" if len(missing) > 3 else "")
        return [f"these pictures were not found or may not be read, and will not show: {listed}."] if missing else []

    def _link(self, link: Link) -> str | None:
        copy = self._copy(link.target) if link.embed else None
        sized = not link.markdown and re.fullmatch(r"\d+(x\d+)?", link.label)
        return copy and f"![{'' if sized else link.label}]({copy})"

    def _copy(self, target: str) -> str | None:
        if not layout.is_image(target) or layout.RAW + target.removeprefix("../") in self.assets:
            return None
        if target not in self._found:
            self._found[target] = self.keep(self.find(target), re.split(r"[/\\]", target)[-1]) or None
        return self._found[target]

    def _picture(self, file: Path) -> bytes | None:
        try:
            real = file.resolve()
            if not (self._policy.allows(real) and real.is_file() and real.stat().st_size <= self._policy.max_bytes):
                return None
            data = real.read_bytes()
        except (OSError, ValueError, RuntimeError):
            return None
        return data if _SIGNATURE.match(data) else None

    @cached_property
    def _vault(self) -> Path | None:
        return next((f for f in (self._note or Path()).parents if os.path.isdir(f / ".obsidian")), None)  # noqa: PTH112

    def _places(self, target: str) -> Iterator[Path]:
        """Beside the note, and then as Obsidian looks: from the top of the vault, or by name anywhere in it."""
        folder = (self._note or Path()).parent
        yield folder / target
        yield from (folder / sub / target for sub in ("attachments", "Attachments", "assets", "images"))
        if self._vault:
            yield self._vault / target.lstrip("/")
            yield from self._by_name.get(target.rpartition("/")[2].casefold(), ())

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for folder, folders, names in os.walk(self._vault or ""):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in filter(layout.is_image, names):
                found.setdefault(name.casefold(), []).append(Path(folder, name))
        return found
