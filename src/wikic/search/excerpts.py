"""`read`: a file or one of its sections, a part at a time."""

from wikic.data import layout
from wikic.errors import UsageError
from wikic.markdown import frontmatter
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.inline import one_line
from wikic.markdown.links import FOOTNOTE, link_key
from wikic.search.index import Filter, SearchIndex
from wikic.search.library import Library
from wikic.search.results import Excerpt
from wikic.search.tokens import name_key
from wikic.storage import clock, disk
from wikic.workspace.postings import page_title


def _paths(index: SearchIndex, name: str) -> list[str]:
    """The files that a path, file name, title or alias may mean. Only the best kind of match counts."""
    for path in (name, f"{name}.md"):
        hidden = any(part.startswith(".") for part in path.split("/"))
        readable = path.endswith(layout.TEXT_SUFFIXES) and not hidden and len(path.encode()) < 250
        if readable and disk.is_inside(index.root, path) and (index.root / path).is_file():
            return [path]
    only, key = Filter(clock.today(), archived=True), name_key(name)
    ending = f"/{name.casefold().removesuffix('.md')}.md"
    filed = [f for f in index.files("f.key = ?", [link_key(name)], only) if f"/{f.path.casefold()}".endswith(ending)]
    titled = [file for known, file in index.named(key, only) if known == " ".join(key)]
    ranks = {
        file.path: (
            file.retired,
            file.kind == "raw",
            file not in filed,
            file not in filed and name_key(file.title) != key,
        )
        for file in filed + titled
    }
    return [path for path, rank in ranks.items() if rank == min(ranks.values())]


def locate(library: Library, name: str) -> tuple[SearchIndex, str] | None:
    """The user's own wiki comes first."""
    for index in library.indexes:
        paths = _paths(index, name) if name else []
        if len(paths) > 1:
            raise UsageError(f"{name!r} could be {' or '.join(paths[:5])}. Give the path.")
        if paths:
            return index, paths[0]
    return None


def split_address(library: Library, address: str) -> tuple[SearchIndex, str, str]:
    """The file and section of `PAGE#Section`. A name may have a `#` of its own, as `C#` does."""
    name = one_line(address).removeprefix("kb://").removeprefix("./")
    name = name[2:-2].partition("|")[0] if name.startswith("[[") and name.endswith("]]") else name
    cuts = [at for at in range(len(name)) if name[at] == "#"][:5]
    for cut in [len(name), *reversed(cuts)]:
        # Titles match without their marks, so that a whole address could be taken for a longer title.
        found = locate(library, name[:cut].strip())
        file = found and found[0].file(found[1])
        if found and ("#" not in name[:cut] or not file or "#" in file.title + file.path):
            section = name[cut + 1 :]  # Of `#History#Early` the last counts, but `#C#` is one heading.
            return *found, (section.rpartition("#")[2] if "#" in section[:-1] else section).strip()
    raise UsageError(f"There is no page {name!r}. Look for it with `wikic search`.")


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
