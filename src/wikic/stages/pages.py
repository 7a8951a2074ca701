"""What a person did to a page, and the changes that remove, move or join pages."""

import posixpath
import re
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from wikic import labels, layout
from wikic.markdown import frontmatter
from wikic.markdown.edits import align, same_text
from wikic.markdown.inline import escape, escape_block, plain
from wikic.markdown.links import Link, link_key, replace_links
from wikic.markdown.units import Unit, split_units, unit_key
from wikic.records import Line, Record, Rendering
from wikic.workspace import Changes, Workspace

_TAIL = re.compile(rf"^(?:## (?:{'|'.join(sorted(labels.LINK_SECTIONS))})\s*$|\[\^\w+\]: )", re.M)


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
    def has_human_text(self) -> bool:
        return bool(self.inhabited)


def line_keys(line: Line) -> set[str]:
    """The keys of the units that a line is rendered as."""
    if line.form in ("table", "code", "formula"):
        return {unit.key for unit in split_units(escape_block(line.text))}
    return {unit_key(escape(line.text))} if line.form in ("prose", "item") else set()


def _head_is_edited(ours: frontmatter.Document, theirs: frontmatter.Document) -> bool:
    added = any(
        set(theirs.items(key)) - set(ours.items(key)) if isinstance(value, list) else value != ours.meta.get(key)
        for key, value in theirs.meta.items()
        if key not in ("updated", "sources")
    )
    return added or theirs.head.count("#") > ours.head.count("#") or theirs.error is not None


def read_edits(workspace: Workspace, record: Record) -> Edits:
    """Compare a record's pages with our last rendering of them."""
    edits = Edits()
    for rendering in record.renderings:
        text = workspace.read(rendering.path)
        if text is None or text == rendering.text:
            continue
        ours, theirs = frontmatter.parse(rendering.text), frontmatter.parse(text)
        aligned = align(ours.body, theirs.body)
        missing = {unit.key for unit in aligned.missing if unit.kind != "heading"}
        touched = {
            aligned.page[at].key
            for at, old in aligned.kept.items()
            if not same_text(aligned.base[old], aligned.page[at])
        }
        for line in record.lines if missing or touched else ():
            keys = line_keys(line)
            edits.overruled += [line] if keys & missing else []
            edits.pinned |= {line.text: rendering.path} if keys & (missing | touched) else {}
        replaced = {id(new): plain(old.text) for old, new in aligned.corrections}
        edits.typed += [Typed(rendering.path, unit, replaced.get(id(unit))) for unit in aligned.typed]
        if aligned.typed or touched or _head_is_edited(ours, theirs):
            edits.inhabited.add(rendering.path)
    return edits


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
    home = posixpath.dirname(moves.get(source, source))

    def repoint(link: Link) -> str | None:
        old = workspace.resolve(link, source) if link.target else None
        if old is None or not (old in moves or (link.markdown and source in moves)):
            return None
        new, written = moves.get(old, old), text[link.start : link.end]
        if link.markdown:
            anchor = f"#{quote(link.anchor)}" if link.anchor else ""
            return f"{'!' * link.embed}[{link.label}]({quote(posixpath.relpath(new, home or '.'))}{anchor})"
        others = [path for path, _ in workspace.lookup("file", link_key(new)) if path != new and path not in moves]
        short = "/" not in link.target and not others and layout.is_page(new)
        return written.replace(link.target, layout.stem(new) if short else new.removesuffix(".md"), 1)

    return replace_links(text, repoint)


def repoint(workspace: Workspace, moves: dict[str, str]) -> Changes:
    """Bring links up to date with some moves, in pages and in our renderings of them. Paths are the old ones."""
    kinds = ("link", "backlink", "headlink")
    linking = {path for old in moves for kind in kinds for path, _ in workspace.lookup(kind, link_key(old))}
    changes: Changes = {}
    for path in sorted(linking | moves.keys() | {layout.INDEX}):
        text = workspace.read(path)
        if text is not None and (new := _repointed(workspace, text, path, moves)) != text:
            changes[path] = new
    for page in {owner for path in changes if (owner := workspace.owner(path))}:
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


def _appended(text: str, other: str, title: str) -> str:
    """One page with another's body after its own prose. The other's `title` heading is left out."""
    body = frontmatter.split(other)[1].strip("\r\n").removeprefix(title).strip("\r\n")
    tail = _TAIL.search(text)
    at = tail.start() if tail else len(text)
    return f"{text[:at].rstrip()}\n\n{body}\n\n{text[at:]}".strip("\n") + "\n" if body else text


def absorb(workspace: Workspace, page: str, other: str) -> Changes:
    """Join `other` into `page`: its sentences, all that a person did to it, and the links that lead to it."""
    theirs = workspace.record(other)
    parts = [rendering.path for rendering in theirs.renderings] if theirs else []
    edited = not theirs or any(workspace.read(r.path) not in (None, r.text) for r in theirs.renderings)
    changes = repoint(workspace, dict.fromkeys([other, *parts], page))
    workspace = workspace.apply(changes)
    ours, theirs = workspace.record(page), workspace.record(other)
    base = next((r.text for r in ours.renderings if r.path == page), "") if ours else ""
    text = workspace.read(page) or base
    if edited:
        # With both pages and both renderings laid end to end, the next merge sorts out whose text is whose.
        for rendering in theirs.renderings if theirs else [Rendering(other, "")]:
            typed = workspace.read(rendering.path) or rendering.text
            title = "".join(re.findall(r"\A# .*", frontmatter.split(rendering.text)[1]))
            base = _appended(base, rendering.text, title)
            text = _appended(_with_keys(text, typed, rendering.text), typed, title)
    changes |= (remove(other, theirs) if theirs else {other: None}) | {page: text}
    if kept := ours or theirs:
        if not ours:
            kept = Record(replace(kept.head, title=workspace.title(page), named=True, adopted=True))
        lines = tuple(line for line in theirs.lines if line.form != "summary") if theirs else ()
        changes[layout.record_path(page)] = replace(
            kept,
            head=replace(kept.head, keys=tuple(dict.fromkeys(kept.head.keys + (theirs.head.keys if theirs else ())))),
            lines=kept.lines + lines,
            groups=kept.groups + (theirs.groups if theirs else ()),
            evidence=kept.evidence + (theirs.evidence if theirs else ()),
            renderings=(Rendering(page, base), *(r for r in kept.renderings if r.path != page)),
        )
    return changes


def _with_keys(text: str, other: str, rendering: str) -> str:
    """A page with what a person typed into another's frontmatter. What would clash is kept as a comment."""
    head, body = frontmatter.split(text)
    ours, theirs, current = frontmatter.parse(rendering), frontmatter.parse(other), frontmatter.parse(text)
    extra = [line for line in theirs.head.splitlines() if line.startswith("#")]
    for key, start, end in frontmatter.entries(theirs.head):
        if theirs.meta.get(key) in (ours.meta.get(key), current.meta.get(key)) and key in theirs.meta:
            continue
        if key in ("tags", "aliases"):
            typed = [item for item in theirs.items(key) if item not in ours.items(key)]
            head = frontmatter.splice(head, key, list(dict.fromkeys(current.items(key) + typed)))
        else:
            extra += [f"# {line}" if key in current.meta else line for line in theirs.head[start:end].splitlines()]
    opening, fence, ending = (head or "---\n---\n").rpartition("---")
    return (opening + "".join(f"{line}\n" for line in extra) + fence + ending if extra else head) + body
