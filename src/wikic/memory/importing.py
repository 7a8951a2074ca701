"""Copying existing notes into memory/. Names and folders are kept, so their links still lead somewhere."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from wikic.data import layout
from wikic.errors import SourceError, UsageError
from wikic.language.names import slug
from wikic.lint.secrets import find_secrets
from wikic.llm.options import Options
from wikic.markdown import frontmatter
from wikic.markdown.active_content import find_scripts
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import cells, inert, plain
from wikic.markdown.links import Resolver, find_links
from wikic.memory import remembering
from wikic.memory.distilling import Withheld
from wikic.memory.entries import Entry, as_summary
from wikic.pipeline.plan import Start
from wikic.sources.decoding import decode
from wikic.storage import disk
from wikic.workspace.overlay import Workspace

_INDEXES = ("INDEX.md", "MEMORY.md")
_ATTACHMENTS = tuple(".png .jpg .jpeg .gif .webp .avif .bmp .pdf .mp3 .m4a .ogg .wav .flac .mp4 .mov .webm".split())
_TEXT_ATTACHMENTS = (".svg", ".canvas", ".base", ".csv")
_LARGEST = 20_000_000
_NAMED_FILE = re.compile(r"[^\s`|()\[\]]+\.(?:md|markdown|txt)\b")


@dataclass
class Imported:
    """Paths in the wiki, by what became of them. `withheld` names what was not brought in."""

    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    review: str | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass
class Folder:
    """What was read from a folder, by paths inside it. `prefix` is the part of them that is dropped."""

    home: str
    prefix: str = ""
    notes: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)
    summaries: dict[str, str] = field(default_factory=dict)
    withheld: list[Withheld] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def destination(self, path: str) -> str:
        safe = re.sub(r'[\x00-\x1f#|^\[\]:*?"<>\\]', "-", path.removeprefix(self.prefix))
        return self.home + re.sub(r"(?i)\.(md|markdown|txt)$", ".md", safe)


def _refuse_secrets(text: str) -> None:
    if secrets := find_secrets(text):
        line = text.count("\n", 0, secrets[0].start) + 1
        raise SourceError(f"line {line} looks like a secret ({secrets[0].kind}). Take it out and import again")


def _defused(text: str) -> str:
    """A note whose scripts and frames show as text."""
    for script in reversed(find_scripts(text)):
        mark = text[script.start]
        text = text[: script.start] + ("&lt;" if mark == "<" else f"{mark} \\") + text[script.start + 1 :]
    if left := find_scripts(text):
        raise SourceError(f"it has a script ({left[0].kind}). Put that in a code block and import again")
    return text


def _summaries(index: str, paths: list[str]) -> dict[str, str]:
    """What an index says of each file, in a list item or a table row."""
    resolver, found = Resolver(paths), {}
    for line in index.splitlines():
        links = find_links(line) or find_links(_NAMED_FILE.sub(r"[[\g<0>]]", line.replace("`", ""), count=1))
        if links and (path := resolver.resolve(links[0], _INDEXES[0])) and not find_secrets(line):
            if line.lstrip().startswith("|"):
                said = max((cell for cell in cells(line) if links[0].target not in cell), key=len, default="")
            else:
                said = line[links[0].end :] if find_links(line) else _NAMED_FILE.split(line, maxsplit=1)[-1]
            found[path] = plain(said.lstrip("`*")).lstrip(" -–—:：")
    return found


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > _LARGEST:
            raise SourceError("it is over 20 MB. Store it with `wikic ingest`")
        return file.read_bytes()
    except OSError as error:
        raise SourceError(f"it cannot be read: {error.strerror}") from None


def _add_note(folder: Folder, path: str, text: str) -> None:
    _refuse_secrets(text)
    if text.strip():
        folder.notes[path] = _defused(text)
        if folder.notes[path] != text:
            folder.warnings.append(f"{path} has a script or an embedded frame, which the copy shows as text.")


def _add_attachment(folder: Folder, path: str, data: bytes) -> None:
    if path.lower().endswith(_TEXT_ATTACHMENTS):
        _refuse_secrets(text := data.decode(errors="replace"))
        if scripts := find_scripts(" ".join(text.replace("`", "").replace("<!--", "").split())):
            raise SourceError(f"it has a script ({scripts[0].kind})")
    folder.attachments[path] = data


@contextmanager
def _withholding(folder: Folder, path: str) -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        folder.withheld.append(Withheld(path, str(error).rstrip(".")))


def _why_skipped(path: str) -> str:
    reason = disk.why_skipped(path).partition(". ")[0].rstrip(".").replace("the wiki", "the folder")
    return reason[0].lower() + reason[1:]


def read_folder(source: Path, root: Path) -> Folder:
    if not source.is_dir():
        raise UsageError(f"{source} is not a folder. Name a folder of notes, or store one file with `wikic ingest`.")
    if source.is_relative_to(root):
        raise UsageError(f"{source} is inside the wiki already. Name a folder outside it.")
    outside: list[str] = []
    paths = sorted(path for path, _ in disk.walk(source, outside) if not (source / path).is_relative_to(root))
    index = next((name for name in _INDEXES if name in paths), None)
    folder = Folder(f"{layout.MEMORY}{slug(source.name)}/")
    folder.prefix = "data/" if index and any(path.startswith("data/") for path in paths) else ""
    folder.withheld += [Withheld(path, _why_skipped(path)) for path in outside]
    for path in (path for path in paths if path.lower().endswith(layout.TEXT_SUFFIXES)):
        with _withholding(folder, path):
            decoded = decode(_read(source / path))
            text = decoded.text
            folder.warnings += [f"{path}: {decoded.doubt}"] if decoded.doubt else []
            folder.summaries |= _summaries(text, paths) if path == index else {}
            if not (path == index and folder.prefix):
                _add_note(folder, path, text)
    if not folder.notes and not folder.withheld:
        raise UsageError(f"{source} has no Markdown or text notes. Store other files with `wikic ingest`.")
    resolver = Resolver(paths)
    linked = {resolver.resolve(link, path) or "" for path, text in folder.notes.items() for link in find_links(text)}
    for path in sorted(path for path in linked if path.lower().endswith(_ATTACHMENTS + _TEXT_ATTACHMENTS)):
        with _withholding(folder, path):
            _add_attachment(folder, path, _read(source / path))
    return folder


def _entry(folder: Folder, path: str, owner: str, today: str) -> Entry:
    """The note with the keys that it lacks. Frontmatter that is not YAML is kept, in a code block."""
    text = folder.notes[path]
    document = frontmatter.parse(text)
    entry = Entry(
        folder.destination(path), f"````yaml\n{document.head}````\n{document.body}" if document.error else text
    )
    body = entry.document.body
    heading = re.match(r"\s*# +(.+)", body)
    summary = folder.summaries.get(path) or document.text("description") or entry.opening
    tags = re.findall(r"(?<!\S)#([^\W\d][\w/-]*)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", body))
    wanted: dict[str, Value] = {
        "id": remembering.entry_id(entry.path),
        "title": document.text("name") or inert(plain(heading[1]) if heading else layout.stem(entry.path)),
        "type": "memory",
        "category": "note",
        "tags": list(dict.fromkeys(tags))[:10],
        "summary": as_summary(summary),
        "owner": owner,
        "created": next(iter(re.findall(r"^\d{4}-\d\d-\d\d", document.text("date"))), today),
        "updated": today,
    }
    stamps = {"fingerprint": entry.fingerprint, "imported": f"{layout.digest(text, 12)}-{layout.digest(body, 12)}"}
    return entry.with_meta({key: value for key, value in wanted.items() if key not in entry.document.meta} | stamps)


def _take(workspace: Workspace, path: str, new: Entry, start: Start, result: Imported) -> None:
    """`imported` has the hash of the original and of the body that was stored, which tell who has changed what."""
    stored = workspace.read(new.path)
    old = frontmatter.parse(stored or workspace.read(layout.ARCHIVE + new.path) or "")
    original, _, body = old.text("imported").partition("-")
    if new.document.text("imported").startswith(f"{original}-"):
        result.unchanged.append(new.path if stored else layout.ARCHIVE + new.path)
    elif stored and body != layout.digest(old.body, 12):
        reason = f"{new.path} has text of its own that this would erase. Join the two by hand, or forget that one"
        result.withheld.append(Withheld(path, reason))
    else:
        kept = {key: old.text(key) for key in ("created", "category", "expires") if stored and old.text(key)}
        start.changes[new.path] = new.with_meta(kept).text
        (result.updated if stored else result.created).append(new.path)


def bring_in(root: Path, folder: Folder, owner: str, options: Options, review: bool) -> Imported:
    def step(workspace: Workspace, today: str) -> tuple[Start, Imported]:
        start, result = Start(subject=posixpath.basename(folder.home[:-1])), Imported(withheld=list(folder.withheld))
        taken: dict[str, str] = {}
        for path in folder.notes:
            entry = _entry(folder, path, owner, today)
            if (twin := taken.setdefault(entry.path.casefold(), path)) != path:
                result.withheld.append(Withheld(path, f"it would get the same name as {twin}. Rename one of them"))
            else:
                _take(workspace, path, entry, start, result)
        start.changes |= {folder.destination(path): data for path, data in folder.attachments.items()}
        return start, result

    result, report = remembering.perform(root, "import", step, options, review)
    return replace(result, review=report.review, warnings=folder.warnings + report.warnings)
