"""Which of a wiki's files an agent may read and write, and where their words came from."""

import os
import re
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError
from wikic.markdown import frontmatter
from wikic.markdown.inline import one_line
from wikic.sources import addresses, loading
from wikic.storage import disk
from wikic.workspace.overlay import decode

_UNPORTABLE = re.compile(r'[<>:"|?*#^\[\]]|[ .](?:/|$)|/ |~\d|(?:^|/)(?:node_modules|__pycache__|site-packages)/')


def _spellings(root: Path, path: str) -> list[str]:
    """A path as it was given, and as it is once links are followed."""
    real = disk.path_in_wiki(root, Path(os.path.realpath(root / path)))
    return [path] if real is None else [path, real]


def is_private(path: str) -> bool:
    """`_meta/` holds what nobody has approved yet, and dot-folders such as `.git/` can hold credentials."""
    return f"{path.casefold()}/".startswith(layout.META) or "/." in f"/{path}"


def is_readable(root: Path, path: str) -> bool:
    return not any(map(is_private, _spellings(root, path)))


def readable(root: Path, given: str) -> str:
    """A wiki-relative or `kb://` path in its plain form. The root is "". Raises UsageError if it is out of bounds."""
    text = given.strip().replace("\\", "/").removeprefix("kb://")
    if text.startswith(("/", "~")) or re.match(r"\w+:/|[A-Za-z]:", text) or ".." in text.split("/"):
        raise UsageError(f"{given!r} is outside the wiki. Give a path such as concepts/name.md, with no `..`.")
    if len(text) > 1000 or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise UsageError("The path is too long, or has control characters. Give a path such as concepts/name.md.")
    path = "/".join(part for part in text.split("/") if part not in ("", "."))
    if any(len(part.encode()) > 200 for part in path.split("/")):
        raise UsageError("A name in the path is too long. Keep each under 200 bytes.")
    if path and not disk.is_inside(root, path):
        raise UsageError(f"{path} is a link that leads out of the wiki, so it is not followed.")
    if not is_readable(root, path):
        raise UsageError(f"{path} is not open to agents: _meta/ and dot-folders are wikic's and git's own.")
    return path


def writable(root: Path, given: str) -> str:
    """The path of a page. Case is ignored, since many disks ignore it."""
    path = readable(root, given)
    if any(not layout.is_page(spelling.casefold()) for spelling in _spellings(root, path)) or path[-3:] != ".md":
        raise UsageError(
            f"{path or 'The root'} cannot be written. Write a .md page in a folder such as concepts/ or memory/: "
            "raw/, _archive/ and the files at the root are kept by wikic or by a person."
        )
    if _UNPORTABLE.search(path):
        raise UsageError(f"{path} would not work in a link or on every disk. Use letters, digits and hyphens.")
    if _spellings(root, path)[-1] != path:
        raise UsageError(f"{path} is reached through a link. Write {_spellings(root, path)[-1]} instead.")
    if (root / path).is_dir() or any((root / folder).is_file() for folder in Path(path).parents):
        raise UsageError(f"{path} is a folder, or lies under a file. Choose another path.")
    return path


def reaches_web(source: str) -> bool:
    """Whether ingesting this would fetch anything: it is a URL, or a file that lists some."""
    try:
        file = disk.user_path(source)
        listed = loading.listed_urls(file.read_bytes()) if file.is_file() and file.stat().st_size < 10**8 else []
    except (OSError, ValueError, RuntimeError):
        listed = []
    return bool(listed) or addresses.is_url(source.strip())


def _head(root: Path, path: str) -> frontmatter.Document:
    inside = disk.is_inside(root, path) and (root / path).is_file()
    return frontmatter.parse((inside and disk.read_text(root, path)) or "")


def web_origins(root: Path, path: str) -> list[str]:
    """The addresses of the web pages that a source is, or that a page was compiled from."""
    if path in (layout.INDEX, layout.OVERVIEW) or layout.is_log(path):  # They repeat titles from everywhere.
        records = (disk.read_file(root, record) or b"" for record, _ in disk.walk(root, None, layout.SOURCES))
        sites = (re.search(rb'"label": ?"(https?://[^/"]+)', record) for record in records)
        return sorted({decode(site[1]) for site in sites if site})
    if path.startswith(layout.ASSETS):
        name = Path(path).stem
        raws = [raw for raw, _ in disk.walk(root, None, layout.RAW) if layout.is_raw(raw) and layout.stem(raw) == name]
    else:
        raws = [path] if layout.is_raw(path) else _head(root, path).items("sources")
    urls = (_head(root, raw).text("source_url") if layout.is_raw(raw) else raw for raw in raws)
    return list(dict.fromkeys(one_line(url) for url in urls if url.startswith(("http://", "https://"))))
