"""Reading, listing and grepping a wiki's files, a bounded piece at a time."""

import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout
from wikic.data.records import Source, retired_raws
from wikic.errors import UsageError
from wikic.markdown import frontmatter
from wikic.markdown.inline import one_line, shorten
from wikic.memory import access
from wikic.storage import disk
from wikic.workspace.finder import FileNames, find_file
from wikic.workspace.history import log_entries

GREP_SECONDS = 5.0


@dataclass(frozen=True)
class FileText:
    """A file from character `offset`, which is on `line`. `hash` is that of the whole file."""

    path: str
    text: str
    hash: str
    offset: int
    line: int
    next_offset: int | None
    characters: int


@dataclass(frozen=True)
class Listed:
    """A file with its summary, or a folder, which ends in a slash, with the number of files in it."""

    path: str
    summary: str = ""
    files: int | None = None


@dataclass(frozen=True)
class Listing:
    entries: list[Listed]
    total: int


@dataclass(frozen=True)
class Match:
    """`offset` is where `text` starts in the file, for reading on from there."""

    path: str
    line: int
    offset: int
    text: str


@dataclass(frozen=True)
class Matches:
    matches: list[Match]
    more: bool


def file_hash(data: bytes) -> str:
    return layout.digest(data, 16)


def _meant(root: Path, path: str) -> str:
    """A file's path, from that, a hit's `path:line`, a [[wikilink]] or a title or alias."""
    if (root / path).is_dir():
        raise UsageError(f"{path or 'The root'} is a folder. List it, and read one of its files.")
    if (root / path).is_file():
        return path
    names = FileNames(_files(root, ""), lambda file: disk.read_text(root, file))
    name = re.sub(r":\d+$", "", path)
    return find_file(names, name) or find_file(names, name.partition("#")[0]) or path


def read_file(root: Path, given: str, offset: int, limit: int | None) -> FileText:
    path = _meant(root, access.readable(root, given))
    data = disk.read_file(root, path) if (root / path).is_file() else None
    if data is None:
        raise UsageError(f"There is no file {path!r}. Find its path by searching, or by listing its folder.")
    if (b"\0" in data[:8000] and not path.endswith(".md")) or data.startswith(b"%PDF"):
        raise UsageError(f"{path} is not text. If it was ingested, its text is in another folder of raw/.")
    text = data.decode(errors="replace")
    if not 0 <= offset <= len(text):
        raise UsageError(f"{path} has {len(text):,} characters. Give an offset within them.")
    end = len(text) if limit is None else offset + limit
    if end < len(text):
        end = text.rfind("\n", (offset + end) // 2, end) + 1 or end
    following = end if end < len(text) else None
    line = text.count("\n", 0, offset) + 1
    return FileText(path, text[offset:end], file_hash(data), offset, line, following, len(text))


def _files(root: Path, path: str) -> list[str]:
    if (root / path).is_file():
        return [path]
    if not (root / path).is_dir():
        raise UsageError(f"There is no folder {path!r}. List the root to see those that there are.")
    found = []
    for name, entry in disk.walk(root, None, f"{path}/" if path else ""):
        if not access.is_private(name) and (not entry.is_symlink() or access.is_readable(root, name)):
            found.append(name)
    return sorted(found)


def list_dir(root: Path, given: str, offset: int, limit: int | None) -> Listing:
    path = access.readable(root, given)
    depth = path.count("/") + 1 if path else 0
    counts = Counter(
        "/".join(parts[: depth + 1]) + "/" * (len(parts) > depth + 1)
        for parts in (file.split("/") for file in _files(root, path))
    )

    def listed(name: str) -> Listed:
        if name.endswith("/"):
            return Listed(name, files=counts[name])
        head = frontmatter.parse((disk.read_text(root, name) or "") if name.endswith(".md") else "")
        return Listed(name, shorten(one_line(head.text("summary") or head.text("title")), 120))

    names = sorted(counts, key=lambda name: (not name.endswith("/"), name))
    return Listing([listed(name) for name in names[offset:][:limit]], len(names))


def _retired(root: Path) -> set[str]:
    """The raw files of removed sources and earlier versions, with the originals that they were made from."""
    sources = []
    for path, _ in disk.walk(root, None, layout.SOURCES):
        with suppress(ValueError):
            sources.append(Source.load(disk.read_text(root, path) or ""))
    raws = set(retired_raws(sources))
    heads = (frontmatter.parse(disk.read_text(root, raw) or "") for raw in raws)
    return raws | {original for head in heads if (original := head.text("original"))}


def _entries_about(root: Path, paths: list[str], retired: set[str]) -> dict[str, list[tuple[int, int]]]:
    """The spans of the log's entries that name a retired source, and so may give its title or what it said."""
    spans: dict[str, list[tuple[int, int]]] = {}
    for entry in log_entries(lambda path: disk.read_text(root, path), paths) if retired else ():
        if retired.intersection(entry.raws):
            spans.setdefault(entry.path, []).append((entry.start, entry.start + len(entry.text)))
    return spans


def grep(root: Path, pattern: str, given: str, literal: bool, ignore_case: bool, offset: int, limit: int) -> Matches:
    """The pattern runs in a process of its own, since nothing else can stop `re` once it backtracks."""
    if not 0 < len(pattern) <= 1000:
        raise UsageError("Give a pattern of 1 to 1,000 characters.")
    top = access.readable(root, given)
    skipped = () if f"{top}/".startswith(layout.ARCHIVE) else (layout.ARCHIVE,)
    paths = [path for path in _files(root, top) if path.lower().endswith(layout.TEXT_SUFFIXES)]
    retired = _retired(root) if not top or top.startswith(("raw", "log")) else set()
    job = {
        "root": str(root),
        "paths": [path for path in paths if not path.startswith(skipped) and path not in retired],
        "hidden": _entries_about(root, paths, retired),
        "pattern": pattern,
        "literal": literal,
        "ignore_case": ignore_case,
        "wanted": offset + limit + 1,
        "seconds": GREP_SECONDS,
    }
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("grepper.py"))]
    try:
        done = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, timeout=GREP_SECONDS)
        found = json.loads(done.stdout)
    except (subprocess.TimeoutExpired, ValueError):
        raise UsageError(
            f"The search was stopped after {GREP_SECONDS:g} s. Simplify the pattern, without a repeat inside a "
            "repeat, or name a smaller folder."
        ) from None
    if isinstance(found, str):
        raise UsageError(f"The pattern is not a regular expression: {found}. Mend it, or search for it literally.")
    return Matches([Match(*match) for match in found[offset : offset + limit]], len(found) > offset + limit)
