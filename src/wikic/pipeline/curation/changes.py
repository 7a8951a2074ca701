"""The first step of each curation command. The stages that follow it do the rest."""

from dataclasses import replace

from wikic.data import layout
from wikic.data.records import Decision, Source, Version
from wikic.data.schema import COMPARISON
from wikic.errors import UsageError
from wikic.language.names import fold, slug, split_qualifier
from wikic.markdown import frontmatter
from wikic.markdown.links import link_key
from wikic.stages.compile.document import body_hash
from wikic.stages.compile.filing import comparison_name
from wikic.stages.ingest.intake import dropped_identity, source_id
from wikic.workspace import pages
from wikic.workspace.absorb import absorb
from wikic.workspace.finder import find_page
from wikic.workspace.overlay import Changes, Workspace

_NOT_COMPILED = (layout.QUERIES, layout.MEMORY)


def _title(workspace: Workspace, raw: str) -> str:
    extraction = workspace.extraction(raw)
    return extraction.origin.title if extraction else frontmatter.parse(workspace.read(raw) or "").text("title")


def find_sources(workspace: Workspace, name: str, identity: str, removed: bool = False) -> list[Source]:
    """The source with this identity, raw file, URL, file name or title, together with its copies.

    One that was removed is found by its file name or title only with `removed`.
    """
    known = workspace.source(layout.source_path(source_id(identity)))
    raw = name if layout.is_raw(name) else workspace.resolve(name) or ""
    known = known or workspace.source(layout.source_path(source_id(dropped_identity(raw))))
    found = [known] if known else workspace.sources("version", raw)
    if not found and layout.is_raw(raw) and (text := workspace.read(raw)) is not None:
        version = Version(raw, body_hash(text))
        return [Source(source_id(dropped_identity(raw)), layout.stem(raw), raw, versions=(version,))]
    if not found:
        live = workspace.sources() + (workspace.sources("source", "removed") if removed else [])
        found = [source for source in live if source.label == name]
        found = found or [s for s in live if s.rebuilt and s.label == name.replace("\\", "/").rpartition("/")[2]]
        found = found or [source for source in live if _title(workspace, source.current) == name]
        if len(raws := sorted({source.current for source in found})) > 1:
            raise UsageError(f"{name!r} could be {' or '.join(raws[:5])}. Give the raw file's path.")
    copies = [copy for source in found for copy in workspace.sources("current", source.current)]
    return list(dict.fromkeys(found + copies))


def remove_sources(sources: list[Source]) -> Changes:
    """Tombstones. The raw files stay, as the user's own originals do."""
    return {source.path: replace(source, removed=True) for source in sources}


def cited_by_hand(workspace: Workspace, sources: list[Source]) -> list[str]:
    """The pages that link to these sources and that no stage rewrites: people's own, and copies of ours."""
    raws = {version.raw for source in sources for version in source.versions}
    links = (hit for raw in raws for hit in workspace.lookup("link", link_key(raw)))
    citing = {page for page, target in links if workspace.resolve(target, page) in raws}
    others = (page for page in citing if not workspace.owner(page))
    return sorted(page for page in others if not frontmatter.parse(workspace.read(page) or "").flag("derived"))


def _whole(workspace: Workspace, page: str) -> str:
    owner = workspace.owner(page)
    if owner not in (None, page):
        raise UsageError(f"{page} is a part of {owner}. Name that page instead.")
    return page


def _key(workspace: Workspace, page: str) -> str:
    record = workspace.record(page)
    return record.head.keys[0] if record else fold(split_qualifier(workspace.title(page))[0])


def move(workspace: Workspace, page: str, destination: str) -> tuple[Changes, str]:
    """To a path, or to a new title and the file name that goes with it. Also returns the new path."""
    page, title = _whole(workspace, page), None
    folder, _, name = destination.replace("\\", "/").rpartition("/")
    if not folder and not name.endswith(".md"):
        title = " ".join(name.split())
    folder = folder or page.removeprefix(layout.ARCHIVE).rpartition("/")[0]
    new = f"{'/'.join(map(slug, folder.split('/')))}/{slug(name.removesuffix('.md') or layout.stem(page))}.md"
    if (
        not layout.is_page(new)
        or destination.startswith(("/", ".", "_"))
        or "/.." in destination
        or not destination.strip()
    ):
        raise UsageError(f"A page cannot go to {destination!r}. Give a title, or a path such as concepts/name.md.")
    if workspace.record(page) and new.startswith(_NOT_COMPILED):
        raise UsageError(f"{new.partition('/')[0]}/ is not for compiled pages. Name another folder.")
    taken = [path for path, _ in workspace.lookup("file", link_key(new)) if path != page and layout.is_page(path)]
    if taken:
        raise UsageError(f"{taken[0]} exists already. Choose another name, or join the two with `wikic merge`.")
    changes = pages.move(workspace, page, new) if new != page else {}
    if page.startswith(layout.ARCHIVE):
        changes[Decision("archive", (_key(workspace, page),)).path] = None
    moved = workspace.apply(changes)
    record, text = moved.record(new), moved.read(new) or ""
    if record:
        types = {page_type.folder: page_type.name for page_type in workspace.schema.types.values()}
        kind = types.get(new.partition("/")[0], record.head.type)
        named = bool(title) or record.head.named or kind != record.head.type  # Its path alone would not show the move.
        head = replace(record.head, title=title or record.head.title, named=named, type=kind)
        changes[layout.record_path(new)] = replace(record, head=head)
    if title and (not record or record.head.adopted):
        front, body = frontmatter.split(text)
        changes[new] = frontmatter.splice(front, "title", title) + body
    return changes, new


def archive(workspace: Workspace, page: str) -> Changes:
    """An archived page leaves the index and takes no new claims. It still loses those of a removed source."""
    if page.startswith(layout.ARCHIVE):
        return {}
    if workspace.exists(layout.ARCHIVE + page):
        raise UsageError(f"{layout.ARCHIVE}{page} exists already. Rename one of the two with `wikic mv`.")
    decision = Decision("archive", (_key(workspace, _whole(workspace, page)),))
    return pages.move(workspace, page, layout.ARCHIVE + page) | {decision.path: decision}


def merge(workspace: Workspace, page: str, into: str) -> Changes:
    if _whole(workspace, page) == _whole(workspace, into):
        raise UsageError(f"Both names are {page}. Name two different pages.")
    records = [record for record in map(workspace.record, (page, into)) if record]
    if any(record.head.compares or record.head.summarises for record in records) or (
        records and into.startswith(_NOT_COMPILED)
    ):
        raise UsageError(
            f"{page} cannot be joined into {into}: only pages about one subject can. "
            "To retire a page, use `wikic archive`."
        )
    decision = Decision("merge", (_key(workspace, page), _key(workspace, into)))
    changes = absorb(workspace, into, page) | {decision.path: decision}
    if record := workspace.apply(changes).record(into):
        changes[layout.record_path(into)] = replace(record, head=replace(record.head, named=True))
    return changes


def compare(workspace: Workspace, names: list[str]) -> Changes:
    found = list(dict.fromkeys(_whole(workspace, find_page(workspace, name)) for name in names))
    for page in found:
        record = workspace.record(page)
        if not record or not record.lines or record.head.type == COMPARISON or record.head.summarises:
            raise UsageError(f"{page} has no cited claims of its own to compare. Ingest a source about it first.")
    if len(found) < 2:
        raise UsageError("Name at least two different pages to compare.")
    key = fold(comparison_name([workspace.title(page) for page in found]))
    decision = Decision("compare", (key,), "\n".join(dict.fromkeys(_key(workspace, page) for page in found)))
    return {decision.path: decision}
