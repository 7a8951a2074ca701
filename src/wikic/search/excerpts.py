"""`read`: a file or one of its sections, a part at a time."""

from dataclasses import replace
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language.tokens import name_key
from wikic.markdown import frontmatter
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.links import FOOTNOTE
from wikic.search.index import Filter, SearchIndex
from wikic.search.library import Library
from wikic.search.results import Excerpt
from wikic.storage import clock, disk
from wikic.workspace.finder import Candidate, bare_name, find, no_such_page, title_key
from wikic.workspace.postings import page_title


class _IndexedNames:
    """Implements `wikic.workspace.finder.Names` over a search index."""

    def __init__(self, index: SearchIndex) -> None:
        self._index, self._only = index, Filter(clock.today(), archived=True)

    def _where(self, condition: str, key: str) -> list[Candidate]:
        """A source's page has the title of its raw file, and is meant only if nothing else is."""
        files = self._index.files(condition, [key], self._only)
        files = files or self._index.files(condition, [key], replace(self._only, kinds=("derived",)))
        return [Candidate(file.path, file.title, file.retired) for file in files]

    def filed(self, key: str) -> list[Candidate]:
        return self._where("f.key = ?", key)

    def titled(self, name: str) -> list[Candidate]:
        return self._where("f.id IN (SELECT file FROM titles WHERE key = ?)", title_key(name))


def _on_disk(root: Path, name: str) -> str | None:
    """The text file with exactly this path. It need not be indexed, as index.md is not."""
    for path in (name, f"{name}.md"):
        hidden = any(part.startswith(".") for part in path.split("/"))
        readable = path.endswith(layout.TEXT_SUFFIXES) and not hidden and len(path.encode()) < 250
        if readable and disk.is_inside(root, path) and (root / path).is_file():
            return path
    return None


def locate(library: Library, name: str) -> tuple[SearchIndex, str] | None:
    """The layer and path that a name means. The user's own wiki comes first."""
    for index in library.indexes:
        if path := _on_disk(index.root, name) or find(_IndexedNames(index), name):
            return index, path
    return None


def split_address(library: Library, address: str) -> tuple[SearchIndex, str, str]:
    """The file and section of `PAGE#Section`. A name may have a `#` of its own, as `C#` does."""
    name = bare_name(address)
    cuts = [at for at in range(len(name)) if name[at] == "#"][:5]
    for cut in [len(name), *reversed(cuts)]:
        # Titles match without their marks, so that a whole address could be taken for a longer title.
        found = locate(library, name[:cut].strip())
        file = found and found[0].file(found[1])
        if found and ("#" not in name[:cut] or not file or "#" in file.title + file.path):
            section = name[cut + 1 :]  # Of `#History#Early` the last counts, but `#C#` is one heading.
            return *found, (section.rpartition("#")[2] if "#" in section[:-1] else section).strip()
    raise no_such_page(name)


def _headings(text: str) -> list[tuple[str, int, int]]:
    """Each heading with the span of its section."""
    found = [block for block in blocks(text, len(frontmatter.split(text)[0])) if block.kind == "heading"]
    ends = (next((b.start for b in found[at + 1 :] if b.level <= one.level), len(text)) for at, one in enumerate(found))
    return [(heading_text(text, block), block.start, end) for block, end in zip(found, ends, strict=True)]


def _with_notes(text: str, start: int, end: int) -> str:
    """A section with the footnotes that it refers to, and no others."""
    notes = [block for block in blocks(text) if block.kind == "note" and text.startswith("[^", block.start)]
    section = text[start:end]
    for note in (note for note in notes if start <= note.start < end):
        section = section.replace(text[note.start : note.end], "", 1)
    used = {f"[^{name}]" for name in FOOTNOTE.findall(section)}
    kept = [text[note.start : note.end] for note in notes if text[note.start : note.end].partition(":")[0] in used]
    return "\n\n".join(filter(None, [section.rstrip(), "\n".join(kept)])) + "\n"


def read(library: Library, address: str, offset: int, limit: int | None) -> Excerpt:
    index, path, section = split_address(library, address)
    text = (disk.read_file(index.root, path) or b"").decode(errors="replace")
    title, headings = page_title(path, frontmatter.parse(text)), _headings(text)
    names = [name for name, _, _ in headings if name != title]
    if section:
        heading = next((h for h in headings if h[0] == section), None)
        heading = heading or next((h for h in headings if name_key(h[0]) == name_key(section)), None)
        if heading is None:
            raise UsageError(f"{path} has no section {section!r}. It has: {'; '.join(names[:40]) or 'none'}.")
        section, text = heading[0], _with_notes(text, *heading[1:])
    if offset > len(text):
        raise UsageError(f"The text has {len(text)} characters. Give an offset below that.")
    end = len(text) if limit is None else min(len(text), offset + limit)
    if end < len(text):
        end = text.rfind("\n", (offset + end) // 2, end) + 1 or end
    following = end if end < len(text) else None
    return Excerpt(path, title, section, text[offset:end], offset, len(text), following, names[:200], index.layer)
