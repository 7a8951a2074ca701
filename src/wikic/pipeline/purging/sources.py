"""What a source is to a purge: every version, copy, original and picture of it, and its records."""

from collections.abc import Iterator
from dataclasses import replace

from wikic.data import layout
from wikic.data.records import Source
from wikic.markdown import frontmatter
from wikic.pipeline.purging.erasing import erase_typed
from wikic.pipeline.purging.traces import Traces
from wikic.stages.ingest.intake import dropped_identity, source_id
from wikic.workspace.overlay import Changes, Workspace


def _with_copies(workspace: Workspace, sources: list[Source]) -> list[Source]:
    """The sources, and any other whose current text is a version of one of them."""
    found = list(dict.fromkeys(sources))
    for source in found:  # The list grows.
        holders = (other for version in source.versions for other in workspace.sources("version", version.raw))
        raws = {version.raw for version in source.versions}
        found += dict.fromkeys(other for other in holders if other.current in raws and other not in found)
    return found


def _texts(workspace: Workspace, paths: list[str]) -> Iterator[str]:
    return (workspace.read(path) or "" for path in paths if path.lower().endswith(layout.TEXT_SUFFIXES))


def _assets(workspace: Workspace, raws: set[str]) -> set[str]:
    """The originals and pictures that these raw files name and no other raw file does."""
    text = "\n".join(_texts(workspace, sorted(raws)))
    assets = {path for path in workspace.paths(layout.ASSETS) if path.rpartition("/")[2] in text}
    others = [path for path in workspace.paths(layout.RAW) if layout.is_raw(path) and path not in raws]
    for other in _texts(workspace, others) if assets else ():
        assets = {path for path in assets if path.rpartition("/")[2] not in other}
    return assets


def erase_sources(workspace: Workspace, sources: list[Source]) -> tuple[Changes, Traces]:
    sources = _with_copies(workspace, sources)
    ids, raws = {source.id for source in sources}, {version.raw for source in sources for version in source.versions}
    raws.update(path for path in workspace.paths(layout.RAW) if source_id(dropped_identity(path)) in ids)
    documents = [frontmatter.parse(text) for text in _texts(workspace, sorted(raws))]
    names = [source.label for source in sources] + [layout.stem(raw) for raw in raws]
    names += [document.text(key) for document in documents for key in ("title", "source_url")]
    names += [extraction.origin.title for raw in raws if (extraction := workspace.extraction(raw))]
    files = raws | _assets(workspace, raws)
    current = [source.current for source in workspace.sources() if source.current not in raws]
    bodies = [document.body for document in documents]
    traces = Traces(files, names, bodies, lambda: _texts(workspace, current))
    changes = erase_typed(workspace, traces)
    for other in {other for raw in raws for other in workspace.sources("version", raw)}:
        changes[other.path] = replace(other, versions=tuple(v for v in other.versions if v.raw not in raws))
    gone = [*files, *map(layout.claims_path, raws), *(source.path for source in sources)]
    return changes | dict.fromkeys(gone), traces
