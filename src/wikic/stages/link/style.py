"""Link style: put the links that wikic wrote into the style that SCHEMA.md asks for.

The other stages write wikilinks and read both styles. This one runs after them, over the files that they changed,
or over all when the schema has. A link that only a person wrote stays as it is.
"""

from dataclasses import replace

from wikic.data import layout
from wikic.markdown import frontmatter
from wikic.markdown.links import Link, find_links, fits_wikilink, is_link, markdown_link, replace_links, wikilink
from wikic.markdown.units import split_units
from wikic.stages.base import Inputs, Outcome
from wikic.workspace.overlay import Changes, Workspace
from wikic.workspace.pages import link_target


def _converted(workspace: Workspace, link: Link, path: str, text: str) -> str | None:
    """A link of the file `path` in the schema's style. None if it has that style, or cannot be given it."""
    if link.embed or link.bare or link.markdown == workspace.schema.markdown_links:
        return None
    target = workspace.resolve(link, path)
    if target is None:
        return None
    if not link.markdown:
        return markdown_link(target, path, link.shown, link.anchor)
    in_table = text.startswith("|", text.rfind("\n", 0, link.start) + 1)
    destination = link_target(workspace, target) + (f"#{link.anchor}" if link.anchor else "")
    return wikilink(destination, link.label, in_table) if fits_wikilink(target) else None


def _restyled(workspace: Workspace, path: str, text: str, ours: set[str]) -> str:
    """A file with those of its links converted that are written as one of `ours`."""

    def convert(link: Link) -> str | None:
        return _converted(workspace, link, path, body) if body[link.start : link.end] in ours else None

    head, body = frontmatter.split(text)
    return head + replace_links(body, convert)


def _written(*texts: str) -> set[str]:
    return {text[link.start : link.end] for text in texts for link in find_links(text)}


def _has_other_style(workspace: Workspace, text: str) -> bool:
    return ("[[" if workspace.schema.markdown_links else "](") in text


def _compiled(workspace: Workspace, page: str) -> Changes:
    """A record and its pages. Ours are the links of this rendering and of the last, which an edit may have kept."""
    record = workspace.record(page)
    texts = {rendering.path: workspace.read(rendering.path) or "" for rendering in record.renderings} if record else {}
    if record is None or not any(
        _has_other_style(workspace, text) for text in (*texts.values(), *(r.text for r in record.renderings))
    ):
        return {}
    stored = workspace.stored.record(page) or record
    ours = _written(*(rendering.text for rendering in (*record.renderings, *stored.renderings)))
    changes: Changes = {
        path: new for path, text in texts.items() if (new := _restyled(workspace, path, text, ours)) != text
    }
    renderings = tuple(replace(r, text=_restyled(workspace, r.path, r.text, ours)) for r in record.renderings)
    if renderings != record.renderings:
        changes[layout.record_path(page)] = replace(record, renderings=renderings)
    return changes


def _saved_answer(workspace: Workspace, path: str) -> Changes:
    """An answer has no record. Ours are the links of its footnotes and of its list of pages."""
    text = workspace.read(path) or ""
    document = frontmatter.parse(text)
    if not (document.flag("derived") and _has_other_style(workspace, text)):
        return {}
    ours = _written(*(unit.text for unit in split_units(document.body) if unit.kind == "note" or is_link(unit.text)))
    new = _restyled(workspace, path, text, ours)
    return {} if new == text else {path: new}


def style_links(workspace: Workspace, inputs: Inputs) -> Outcome:
    paths = workspace.paths() if layout.SCHEMA in workspace.dirty else sorted(workspace.dirty)
    pages = {layout.page_of_record(path) for path in paths if path.startswith(layout.RECORDS)}
    pages.update(filter(None, (workspace.owner(path) for path in paths if path in workspace.changes)))
    changes: Changes = {}
    for page in sorted(pages):
        changes |= _compiled(workspace, page)
    for path in filter(layout.is_in_queries, paths):
        changes |= _saved_answer(workspace, path)
    return Outcome(changes)
