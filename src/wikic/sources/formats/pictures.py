"""Copying the local pictures of a note to raw/assets/, so that it still shows them from its new place."""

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
from wikic.sources.policy import Policy
from wikic.sources.text import Origin

_ELSEWHERE = re.compile(
    r"(?im)<img\b[^<>]{0,500}?\bsrc=[\"']([^\"'<>\n]{1,1000})[\"']|^ {0,3}\[[^\]^\n]{1,100}\]:[ \t]+<?([^\s<>]{1,1000})"
)
_SIGNATURE = re.compile(rb"(?s)\x89PNG|\xff\xd8|GIF8|RIFF....WEBP|BM|....ftyp|.{0,2000}?<svg\b")


def asset(name: str, data: bytes) -> str:
    """A picture's path in the wiki. The hash keeps two pictures of one name apart."""
    stem, _, suffix = name.rpartition(".")
    return f"{layout.ASSETS}{slug(stem)}-{layout.digest(data, 8)}.{suffix.lower()}"


def from_raw_file(path: str) -> str:
    return "../" + path.removeprefix(layout.RAW)


class Pictures:
    def __init__(self, origin: Origin, policy: Policy) -> None:
        self._note, self._policy = origin.path, policy
        self._found: dict[str, str | None] = {}
        self.assets: dict[str, bytes] = {}

    def relocate(self, body: str) -> str:
        """The body with its links to local pictures leading to the copies."""
        if self._note is None:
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
        listed = ", ".join(missing[:3]) + f" and {len(missing) - 3} more" * (len(missing) > 3)
        return [f"these pictures were not found or may not be read, and will not show: {listed}."] * bool(missing)

    def _link(self, link: Link) -> str | None:
        copy = self._copy(link.target) if link.embed else None
        sized = not link.markdown and re.fullmatch(r"\d+(x\d+)?", link.label)
        return copy and f"![{'' if sized else link.label}]({copy})"

    def _copy(self, target: str) -> str | None:
        if not layout.is_image(target):
            return None
        if target not in self._found:
            data = next(filter(None, map(self._picture, self._places(target.replace("\\", "/")))), None)
            path = data and asset(re.split(r"[/\\]", target)[-1], data)
            self._found[target] = from_raw_file(path) if path else None
            self.assets |= {path: data} if path and data else {}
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
