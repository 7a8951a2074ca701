"""What a person did to a page, and the changes that remove or move pages."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from wikic.data import layout
from wikic.data.records import Line, Record
from wikic.markdown import frontmatter
from wikic.markdown.edits import align
from wikic.markdown.inline import cells, escape, escape_block, escape_cell, plain
from wikic.markdown.links import Link, link_key, relative, replace_links
from wikic.markdown.units import Unit, split_units, unit_key
from wikic.workspace.overlay import Changes, Workspace


@dataclass(frozen=True)
class Typed:
    """Text that a person put on the page `path`. `overrules` is our sentence that it replaced."""

    path: str
    unit: Unit
    overrules: str | None = None


@dataclass
class Edits:
    """`overruled` are our lines that the person corrected or deleted.

    `pinned` says on which page or sub-page each line that they touched must stay, and
    `inhabited` lists those that hold anything of theirs.
    """

    overruled: list[Line] = field(default_factory=list)
    typed: list[Typed] = field(default_factory=list)
    pinned: dict[str, str] = field(default_factory=dict)
    inhabited: set[str] = field(default_factory=set)

    @property
    def corrections(self) -> dict[str, str]:
        """What the person wrote in place of each sentence that they corrected."""
        return {typed.overrules: plain(typed.unit.text) for typed in self.typed if typed.overrules}

    @property
    def has_human_text(self) -> bool:
        return bool(self.inhabited)


def line_keys(line: Line) -> set[str]:
    """The keys of the units that a line is rendered as."""
    if line.form in ("table", "code", "formula"):
        return {unit.key for unit in split_units(escape_block(line.text))}
    if line.form == "row":
        return {unit_key(escape_row(line.text))}
    if line.form == "figure":
        return {unit_key(line.text)}
    text = re.sub(r"^\[[ x]\] ", "", line.text) if line.form == "item" else line.text
    return {unit_key(escape(text))} if line.is_sentence or line.form == "notice" else set()


def escape_row(row: str, cell: Callable[[str], str] = str) -> str:
    """A table row of plain cells as Markdown. `cell` is applied to each."""
    return f"| {' | '.join(cell(escape_cell(text)) for text in cells(row))} |"


def returning(record: Record) -> list[Line]:
    """The lines that a person overruled before their source went, and that are back with it."""
    struck = set(record.head.struck)
    return [
        line for line in record.lines if (line.is_sentence or line.form == "row") and struck.intersection(line.claims)
    ]


def _head_is_edited(ours: frontmatter.Document, theirs: frontmatter.Document) -> bool:
    added = any(
        set(theirs.items(key)) - set(ours.items(key)) if isinstance(value, list) else value != ours.meta.get(key)
        for key, value in theirs.meta.items()
        if key not in ("updated", "sources")
    )
    return added or theirs.head.count("#") > ours.head.count("#") or theirs.error is not None


def read_edits(workspace: Workspace, record: Record) -> Edits:
    """Compare a record's pages with our last rendering of them."""
    edits = Edits(overruled=returning(record))
    for rendering in record.renderings:
        text = workspace.read(rendering.path)
        if not text or text.isspace() or text == rendering.text:  # An empty page is rebuilt, like a deleted one.
            continue
        ours, theirs = frontmatter.parse(rendering.text), frontmatter.parse(text)
        aligned = align(ours.body, theirs.body)
        missing = {unit.key for unit in aligned.missing if unit.kind != "heading"}
        touched = {unit.key for _, unit in aligned.retouched}
        for line in record.lines if missing or touched else ():
            keys = line_keys(line)
            edits.overruled += [line] if keys & missing else []
            edits.pinned |= {line.text: rendering.path} if keys & (missing | touched) else {}
        replaced = {id(new): plain(old.text) for old, new in aligned.corrections}
        edits.typed += [Typed(rendering.path, unit, replaced.get(id(unit))) for unit in aligned.typed]
        if aligned.typed or touched or _head_is_edited(ours, theirs):
            edits.inhabited.add(rendering.path)
    return edits


def is_derived(workspace: Workspace, path: str) -> bool:
    """Whether a page is the one that wikic keeps for a source."""
    return layout.is_page(path) and bool(workspace.lookup("summary-at", layout.whole_page(path)))


def remove(page: str, record: Record) -> Changes:
    return dict.fromkeys([layout.record_path(page), page, *(rendering.path for rendering in record.renderings)])


def link_target(workspace: Workspace, page: str) -> str:
    """The file's name if no other page has it, else its path."""
    rivals = [
        path for path, _ in workspace.lookup("file", link_key(page)) if path != page and not path.startswith(layout.RAW)
    ]
    return page.removesuffix(".md") if rivals or not layout.is_page(page) else layout.stem(page)


def _repointed(workspace: Workspace, text: str, source: str, moves: dict[str, str]) -> str:
    """A page's text with the links that lead to a moved page, and only those, following it."""
    home = moves.get(source, source)

    def repoint(link: Link) -> str | None:
        old = workspace.resolve(link, source) if link.target else None
        if old is None or not (old in moves or (link.markdown and source in moves)):
            return None
        new, written = moves.get(old, old), text[link.start : link.end]
        if link.markdown:
            anchor = f"#{quote(link.anchor)}" if link.anchor else ""
            return f"{'!' * link.embed}[{link.label}]({relative(new, home)}{anchor})"
        others = [path for path, _ in workspace.lookup("file", link_key(new)) if path != new and path not in moves]
        short = "/" not in link.target and not others and layout.is_page(new)
        return written.replace(link.target, layout.stem(new) if short else new.removesuffix(".md"), 1)

    return replace_links(text, repoint)


def repoint(workspace: Workspace, moves: dict[str, str]) -> Changes:
    """Bring links up to date with some moves, in pages and in our renderings of them. Paths are the old ones."""
    kinds = ("link", "backlink", "headlink")
    names = {link_key(path) for move in moves.items() for path in move}  # An editor may have mended a page's links.
    linking = {path for name in names for kind in kinds for path, _ in workspace.lookup(kind, name)}
    changes: Changes = {}
    for path in sorted(linking | moves.keys() | {layout.INDEX}):
        text = workspace.read(path)
        if text is not None and (new := _repointed(workspace, text, path, moves)) != text:
            changes[path] = new
    for page in {owner for path in linking | changes.keys() if (owner := workspace.owner(path))}:
        if record := workspace.record(page):
            renderings = (replace(r, text=_repointed(workspace, r.text, r.path, moves)) for r in record.renderings)
            changes[layout.record_path(page)] = replace(record, renderings=tuple(renderings))
    return changes


def part_path(page: str, number: int) -> str:
    """A page's first part is the page itself."""
    return page if number == 1 else f"{page.removesuffix('.md')}--{number}.md"


def move(workspace: Workspace, old: str, new: str) -> Changes:
    """Move a page with its record and sub-pages. The page itself may have been moved by hand already."""
    record = workspace.record(old)
    parts = [rendering.path for rendering in record.renderings] if record else []
    moves = {old: new} | {path: new.removesuffix(".md") + path[len(old) - 3 :] for path in parts}
    changes = repoint(workspace, moves)
    repointed = workspace.apply(changes)
    for path, destination in moves.items():
        if (text := repointed.read(path)) is not None:
            changes |= {path: None, destination: text}
    if record := repointed.record(old):
        moved = replace(record, renderings=tuple(replace(r, path=moves[r.path]) for r in record.renderings))
        changes |= {layout.record_path(old): None, layout.record_path(new): moved}
    return changes
