"""Link: render the pages that a change touches, with links in both directions, around what people typed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from wikic.data import layout
from wikic.data.records import Record, Rendering
from wikic.language.names import name_tokens, split_qualifier
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain, shorten
from wikic.markdown.links import link_key, wikilink
from wikic.markdown.merge import common_part, merge_page, with_units
from wikic.markdown.units import split_units
from wikic.stages.base import Inputs, Outcome
from wikic.stages.link.mentions import Linker
from wikic.stages.link.render import Renderer
from wikic.workspace.link_graph import linked_from, linking_to
from wikic.workspace.overlay import Diagnostic, Workspace
from wikic.workspace.pages import is_derived, line_keys, link_target, read_edits, returning


def _names(workspace: Workspace, page: str) -> set[str]:
    """What other pages' links and lists depend on. Empty if there is no such page."""
    if record := workspace.record(page):
        return {record.head.title, *record.head.aliases, *record.head.typed_names}
    text = workspace.read(page) if layout.is_page(page) else None
    if text is None:
        return set()
    return {workspace.title(page), *frontmatter.parse(text).items("aliases")}


def _passages(record: Record | None) -> set[tuple[str, int]]:
    return {(evidence.raw, evidence.passage) for evidence in record.evidence} if record else set()


def _linking_to(workspace: Workspace, page: str) -> set[str]:
    return {path for kind in ("link", "backlink") for path, _ in workspace.lookup(kind, link_key(page))}


def _affected(workspace: Workspace) -> set[str]:
    """The pages whose text, links or related pages may have changed."""
    if layout.SCHEMA in workspace.dirty:
        return set(map(layout.page_of_record, workspace.paths(layout.RECORDS)))
    changed = set(map(layout.page_of_record, workspace.dirty_in(layout.RECORDS)))
    changed |= {p for p in workspace.dirty if layout.is_page(p) or p.startswith(layout.ARCHIVE)}
    found, raws, stored = set(changed), set(), workspace.stored
    for page in changed:
        old, new = stored.record(page), workspace.record(page)
        if (record := new or old) and record.head.summarises:  # No page links to these, or relates to them.
            continue
        names = _names(workspace, page)
        unknown = layout.record_path(page) in stored.dirty or (page in stored.dirty and not new)
        retitled = unknown or not (old and new) or old.head.title != new.head.title
        if retitled and (unknown or names != _names(stored, page)):
            found |= _linking_to(workspace, page)
            raws |= {raw for raw, _ in _passages(old) | _passages(new)}
        for name in names if unknown else names ^ _names(stored, page):
            found.update(workspace.pages_mentioning(name_tokens(split_qualifier(name)[0])))
        raws |= {raw for raw, _ in _passages(old) ^ _passages(new)}
    found.update(page for raw in raws for page in workspace.pages_with("cites", raw))
    found.update(page for raw in raws for page in workspace.pages_with("summarises", raw))
    found.update([layout.OVERVIEW] if changed or layout.OVERVIEW in workspace.dirty else [])
    return {owner for page in found if (owner := workspace.owner(page))}


def _backlinks(workspace: Workspace, path: str, family: set[str]) -> list[str]:
    """Links to the pages that link here, other than its own parts."""
    if not layout.is_page(path):
        return []
    linking = linking_to(workspace, path)
    pages = [page for page in linking - family if layout.is_page(page) and not page.startswith(layout.MEMORY)]
    pages = [page for page in pages if not is_derived(workspace, page)]
    pages.sort(key=lambda page: (layout.stem(page), page))
    return [wikilink(link_target(workspace, page), workspace.title(page)) for page in pages]


def _with_new_backlinks(workspace: Workspace, path: str) -> set[str]:
    """The pages whose Backlinks are out of step with a changed page."""
    linked = linked_from(workspace, path)
    listing = {page for page, _ in workspace.lookup("backlink", link_key(path))}
    retitled = path in workspace.stored.dirty or workspace.stored.lookup("title", path) != workspace.lookup(
        "title", path
    )
    return linked | listing if retitled else linked ^ listing


def _merge(workspace: Workspace, renderer: Renderer, backlinks: dict[str, list[str]], gone: frozenset[str]) -> Outcome:
    """Merge a record's new renderings into its pages, and keep them for the next time."""
    outcome, record = Outcome(), renderer.record
    bases = {rendering.path: rendering.text for rendering in record.renderings}
    renderings = tuple(Rendering(path, renderer.text(path, backlinks.get(path, []))) for path in renderer.parts)
    outcome.changes = dict.fromkeys(bases.keys() - renderer.parts.keys())
    struck = {key for line in returning(record) for key in line_keys(line)}
    for rendering in renderings:
        path, text, current = rendering.path, rendering.text, workspace.read(rendering.path)
        if current is not None and current.strip():
            base = bases.get(path, "" if record.head.adopted else None)
            base = common_part(current, text) if base is None else base
            if struck:
                base = with_units(base, [unit for unit in split_units(text) if unit.key in struck])
            text, uncited = merge_page(base, current, text, gone)
            said = (shorten(words, 100) for words in map(plain, uncited) if words)  # A struck sentence says nothing.
            kept = (f'{path} keeps your sentence "{words}", which now has no citation.' for words in said)
            outcome.diagnostics += [Diagnostic(path, message) for message in kept]
        if text != current:
            outcome.changes[path] = text
    if renderings != record.renderings:
        head = replace(record.head, struck=tuple(c for c in record.head.struck if c not in record.places))
        outcome.changes[layout.record_path(renderer.page)] = replace(record, head=head, renderings=renderings)
    return outcome


def _store(workspace: Workspace, renderer: Renderer, backlinks: dict[str, list[str]], gone: frozenset[str]) -> Outcome:
    """Render once more if a person's sentence turns out to correct another of ours than it did before."""
    outcome = _merge(workspace, renderer, backlinks, gone)
    if renderer.edits.typed and outcome.changes:
        merged = workspace.apply(outcome.changes)
        record = merged.record(renderer.page)
        if record and read_edits(merged, record).corrections != renderer.edits.corrections:
            outcome.add(_merge(merged, Renderer(merged, renderer.linker, renderer.page, record), backlinks, gone))
    return outcome


def _render(workspace: Workspace, affected: set[str], gone: frozenset[str]) -> Outcome:
    """Text and outbound links first. Backlinks can only be known once those are."""
    linker = Linker(workspace)

    def renderers(pages: set[str]) -> Iterator[Renderer]:
        records = ((page, workspace.record(page)) for page in sorted(pages))
        return (Renderer(workspace, linker, page, record) for page, record in records if record)

    def backlinks(view: Workspace, renderer: Renderer) -> dict[str, list[str]]:
        return {path: _backlinks(view, path, set(renderer.parts)) for path in renderer.parts}

    results: dict[str, Outcome] = {}
    guesses: dict[Renderer, dict[str, list[str]]] = {}
    for renderer in renderers(affected):
        if not renderer.head.summarises:  # A source's page lists no backlinks, so its first rendering is final.
            guesses[renderer] = backlinks(workspace, renderer)
        results[renderer.page] = _store(workspace, renderer, guesses.get(renderer, {}), gone)
    drafted = workspace.apply(
        {p: c for r in results.values() for p, c in r.changes.items() if not p.startswith(layout.META)}
    )
    behind = {
        page
        for path in drafted.dirty
        if layout.is_page(path) and not is_derived(workspace, path)
        for page in _with_new_backlinks(drafted, path)
    }
    second = renderers({owner for page in behind if (owner := workspace.owner(page))} - results.keys())
    for renderer in chain(guesses, second):
        if (final := backlinks(drafted, renderer)) != guesses.get(renderer):
            results[renderer.page] = _store(workspace, renderer, final, gone)
    outcome = Outcome()
    for result in results.values():
        outcome.add(result)
    return outcome


def link(workspace: Workspace, inputs: Inputs) -> Outcome:
    """The overview comes last, since it repeats the other pages' summaries."""
    vanished = [p for p in workspace.dirty if layout.is_page(p) and not workspace.exists(p) and not workspace.owner(p)]
    gone = frozenset(target for page in vanished for target in (layout.stem(page), page.removesuffix(".md")))
    affected = _affected(workspace)
    outcome = _render(workspace, affected - {layout.OVERVIEW}, gone)
    if layout.OVERVIEW in affected and (record := workspace.record(layout.OVERVIEW)):
        done = workspace.apply(outcome.changes)
        outcome.add(_store(done, Renderer(done, Linker(workspace), layout.OVERVIEW, record), {}, gone))
    return outcome
