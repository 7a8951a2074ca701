"""Taking in what happened to the files since the last compile: git merges, moves and new names."""

from dataclasses import replace

from wikic.data import layout
from wikic.data.codec import MARKERS
from wikic.data.passages import Extraction
from wikic.data.records import Record, Rendering
from wikic.errors import ConflictError
from wikic.markdown import frontmatter
from wikic.markdown.conflict_markers import has_conflict, sides
from wikic.markdown.edits import Alignment, align
from wikic.markdown.inline import plain
from wikic.markdown.merge import common_part, merge_page, with_units
from wikic.markdown.merge_frontmatter import with_typed_keys
from wikic.stages.base import Inputs, Outcome
from wikic.workspace import pages
from wikic.workspace.overlay import Changes, Workspace
from wikic.workspace.postings import is_source_page, parse_meta


def _twice_ingested(workspace: Workspace) -> Changes:
    """Both sides stored the same text under one name, but on different days. Ours stays."""
    changes: Changes = {}
    for path in workspace.dirty_in(layout.RAW):
        stored = path.endswith(".md") and workspace.lookup("version", path)
        text = (workspace.read(path) or "") if stored else ""
        if has_conflict(frontmatter.split(text)[0]):
            head, body = frontmatter.split(text)
            changes[path] = sides(head)[0] + body
    return changes


def settle_conflicts(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Resolve git's conflicts in our files, keeping both sides' claims and edits."""
    conflicted = [path for path, _ in workspace.lookup("conflict")]
    changes = _twice_ingested(workspace) if conflicted else {}
    for path in conflicted:
        text, owner = workspace.read(path) or "", workspace.owner(path)
        if path == layout.INDEX or layout.is_log(path):
            changes[path] = "".join(line for line in text.splitlines(keepends=True) if not line.startswith(MARKERS))
        elif path.startswith(layout.RECORDS):
            record = workspace.record(layout.page_of_record(path))
            changes[path] = record and _one_rendering_each(record)
        elif path.startswith(layout.CLAIMS):
            # Git may have taken two versions of a source for one renamed file. A mixture is extracted again.
            raws = {Extraction.load(side).origin.raw for side in sides(text)}
            changes[path] = sides(text)[0] if len(raws) == 1 else None
        elif path.startswith(layout.META) and (parsed := parse_meta(path, text)):
            changes[path] = parsed
        elif owner and (record := workspace.record(owner)):
            bases = [rendering.text for rendering in record.renderings if rendering.path == path]
            changes[path] = _both_sides(path, text, bases, inputs.git_versions(path) if layout.is_page(path) else [])
    return Outcome(changes)


def _one_rendering_each(record: Record) -> Record:
    """Both sides' renderings of a page count as ours."""
    texts: dict[str, str] = {}
    for rendering in record.renderings:
        known = texts.get(rendering.path)
        texts[rendering.path] = rendering.text if known is None else _union(known, rendering.text)
    return replace(record, renderings=tuple(Rendering(path, text) for path, text in texts.items()))


def _union(ours: str, theirs: str) -> str:
    head = frontmatter.split(ours)[0]
    shared = frontmatter.split(common_part(ours, theirs))[1]
    return merge_page(_shared_head(head, theirs) + shared, ours, theirs)[0]


def _shared_head(head: str, theirs: str) -> str:
    """Our frontmatter with only those items of its lists that the other side has too."""
    ours, other = frontmatter.parse(head), frontmatter.parse(theirs)
    for key, value in ours.meta.items():
        if isinstance(value, list):
            head = frontmatter.splice(head, key, [item for item in ours.items(key) if item in other.items(key)])
    return head


def _align(base: str, page: str) -> Alignment:
    return align(frontmatter.split(base)[1], frontmatter.split(page)[1])


def _versions(text: str, stages: list[str]) -> tuple[str, str]:
    """The two sides of a page. Git's own are the more exact, unless someone has begun to resolve it by hand."""
    marked = sides(text)
    if not stages:
        return marked
    old, ours, theirs = (set(stage.splitlines()) for stage in stages)
    present = set("".join(marked).splitlines())
    return (stages[1], stages[2]) if (ours | theirs) - old <= present <= ours | theirs else marked


def _both_sides(path: str, text: str, bases: list[str], stages: list[str]) -> str:
    """`bases` are the two sides' renderings, or the one rendering if at most one side compiled the page."""
    (ours, theirs), ancestor = _versions(text, stages), next(iter(stages), None)
    rendered = bases[0] if len(bases) == 1 else _union(bases[0], bases[-1])
    _refuse_double_edits(path, _align(bases[0], ours), _align(bases[-1], theirs), rendered)
    if ancestor is not None:
        _refuse_double_edits(path, _align(ancestor, ours), _align(ancestor, theirs), rendered)
    if len(bases) > 1:
        # Bring each side up to the same rendering. What then differs from it is a person's.
        ours, theirs = merge_page(bases[0], ours, rendered)[0], merge_page(bases[-1], theirs, rendered)[0]
        ancestor = rendered
    else:
        # The side that is nearer our rendering is the one that compiled. Its changes go onto the other.
        theirs, ours = sorted((ours, theirs), key=lambda side: len(set(rendered.split()) - set(side.split())))
    if ancestor is None:
        ancestor = with_units(common_part(ours, theirs), [old for old, _ in _align(theirs, ours).corrections])
    return with_typed_keys(merge_page(ancestor, ours, theirs, edited=True)[0], theirs, ancestor)


def _refuse_double_edits(path: str, ours: Alignment, theirs: Alignment, rendered: str) -> None:
    machine = {unit.key for unit in _align(rendered, "").base}
    corrected = {old.key for old, new in ours.corrections if new.key not in machine}
    for old, new in theirs.corrections:
        if old.key in corrected and new.key not in machine and all(unit.key != new.key for unit in ours.page):
            raise ConflictError(
                f'Both sides of the merge edited "{plain(old.text)[:80]}" in {path}. '
                "Keep one version there, remove git's markers, and compile again."
            )


def follow_people(workspace: Workspace, inputs: Inputs) -> Outcome:
    """Keep up with pages that a person renamed, moved or gave new names."""
    touched = sorted(path for path in workspace.dirty if layout.is_page(path) and path not in workspace.changes)
    changes: Changes = {}
    for page in touched:
        if workspace.exists(page) and not workspace.owner(page) and (old := _moved_from(workspace, page)):
            moved = _followed(workspace, old, page)
            workspace, changes = workspace.apply(moved), changes | moved
    for page in touched:
        record, text = workspace.record(page), workspace.read(page)
        if record and (base := record.rendering(page)) and text is not None:
            renamed = _with_typed_names(record, base, text)
            changes |= {layout.record_path(page): renamed} if renamed != record else {}
    return Outcome(changes)


def _followed(workspace: Workspace, old: str, new: str) -> Changes:
    """Move the record of a page that is at `new` already. Links follow, as an editor may have made them do."""
    if workspace.owner(old) != old:  # A sub-page's name follows from its page's, so it goes back.
        return {old: workspace.read(new), new: None}
    return pages.move(workspace.apply({old: workspace.read(new), new: None}), old, new)


def _with_typed_names(record: Record, base: str, text: str) -> Record:
    if text == base and not record.head.typed_names:
        return record
    ours, theirs = frontmatter.parse(base), frontmatter.parse(text)
    typed = tuple(alias for alias in theirs.items("aliases") if alias not in ours.items("aliases"))
    head = replace(record.head, typed_names=typed)
    if ours.text("title") and theirs.text("title") not in ("", ours.text("title")):
        head = replace(head, title=theirs.text("title"), named=True)
    return replace(record, head=head)


def _moved_from(workspace: Workspace, page: str) -> str | None:
    """The missing page that this one is: it has that page's title, most of its cited text, or sums up its source."""
    text = workspace.read(page) or ""
    document = frontmatter.parse(text)
    if not document.text("compiler"):
        return None
    kind = "summarises" if is_source_page(document) else "cites"
    owners = {owner for raw in document.items("sources")[:20] for owner in workspace.pages_with(kind, raw)}
    shares = {}
    for record in filter(None, map(workspace.record, sorted(owners))):
        for rendering in record.renderings:
            if not workspace.exists(rendering.path):
                aligned = _align(rendering.text, text)
                cited = [unit for unit in aligned.base if unit.notes]
                kept = len(cited) - sum(bool(unit.notes) for unit in aligned.missing)
                titled = frontmatter.parse(rendering.text).text("title") == document.text("title")
                shares[rendering.path] = kept / (len(cited) or 1) + (titled or kind == "summarises")
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] > 0.5 else None
