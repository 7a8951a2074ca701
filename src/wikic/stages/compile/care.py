"""Which of a source's subjects a person has a stake in, by what they did to its page or around it."""

from dataclasses import dataclass
from functools import cached_property

from wikic.data import layout
from wikic.data.passages import Extraction, Subject
from wikic.data.records import Record
from wikic.language.names import slug
from wikic.markdown.links import find_links, link_key
from wikic.stages.compile.draft import claims_of
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import Edits, read_edits


@dataclass
class Page:
    """A compiled page as it is before its passages are filed again."""

    workspace: Workspace
    path: str
    record: Record

    @property
    def archived(self) -> bool:
        return not layout.is_page(self.path)

    @cached_property
    def edits(self) -> Edits:
        return read_edits(self.workspace, self.record)

    @cached_property
    def hidden(self) -> set[str]:
        """The passages that the person has put out of sight."""
        return set(self.record.places) if self.archived else claims_of(self.edits.overruled)

    @cached_property
    def touched(self) -> set[str]:
        return self.hidden | claims_of(line for line in self.record.lines if line.text in self.edits.pinned)

    def touches(self, extraction: Extraction, subject: Subject) -> bool:
        """Whether the person edited any of a subject's passages here."""
        return any(passage.id in self.touched for passage in extraction.passages_of(subject))

    @cached_property
    def is_linked(self) -> bool:
        """Whether a link leads here that wikic did not write."""
        workspace, key = self.workspace, link_key(self.path)

        def links(text: str) -> int:
            return sum(link_key(link.target) == key for link in find_links(text))

        for path in {path for kind in ("link", "headlink") for path, _ in workspace.lookup(kind, key)}:
            record = workspace.record(workspace.owner(path) or path)
            ours, theirs = record.rendering(path) if record else "", workspace.read(path) or ""
            if ours != theirs and links(theirs) > links(ours):
                return True
        return False

    @cached_property
    def is_chosen(self) -> bool:
        """Whether the person edited, named, moved, merged, asked for or linked to the page."""
        workspace, head = self.workspace, self.record.head
        moved = not self.path.startswith(f"{workspace.schema.page_type(head.type).folder}/{slug(head.title)}")
        requested = workspace.decision("compare", head.keys[0])
        return bool(head.named or moved or requested or self.edits.has_human_text or self.touched or self.is_linked)

    @cached_property
    def stands_alone(self) -> bool:
        """Whether it has a passage of its own, beside those of its parts and those that it shares."""
        return any(
            passage.subject == subject.name
            for extraction in self.workspace.stored.extractions_of(self.record)
            for subject in extraction.subjects
            if subject.key in self.record.head.keys and not subject.part
            for passage in extraction.passages_of(subject)
        )


def last_filing(workspace: Workspace, raw: str) -> Extraction | None:
    """How a raw file, or else an earlier version of its source, was filed before this operation."""
    versions = (version.raw for source in workspace.sources("current", raw) for version in source.versions)
    return next(filter(None, map(workspace.stored.extraction, (raw, *versions))), None)


class Care:
    """Looks at each page once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pages: dict[str, Page] = {}

    def pages(self, kind: str, key: str) -> list[Page]:
        """The pages whose records have a posting."""
        paths = self._workspace.pages_with(kind, key)
        for path in paths:
            if path not in self._pages and (record := self._workspace.record(path)):
                self._pages[path] = Page(self._workspace, path, record)
        return [self._pages[path] for path in paths if path in self._pages]

    def page_of(self, extraction: Extraction, subject: Subject) -> Page | None:
        """Of namesakes, it is the one with the subject's passages."""
        pages, ids = self.pages("key", subject.key), {passage.id for passage in extraction.passages_of(subject)}
        return next((page for page in pages if len(pages) == 1 or not ids.isdisjoint(page.record.places)), None)

    def is_touched(self, extraction: Extraction, subject: Subject) -> bool:
        """Whether a person edited a subject's passages on the page that it leads to."""
        page = self.page_of(extraction, subject)
        return page is not None and page.touches(extraction, subject)

    def holds(self, page: Page, extraction: Extraction, subject: Subject) -> bool:
        """A part is free to go, unless the person touched it or its page is nothing but parts."""
        if page.archived or page.touches(extraction, subject):
            return True
        return self.is_chosen(page) and not (subject.part and page.stands_alone)

    def is_chosen(self, page: Page) -> bool:
        """Whether a person has a stake in a page, or in a comparison that needs it."""
        comparisons = (other for key in page.record.head.keys for other in self.pages("uses", key))
        return page.is_chosen or any(other.is_chosen for other in comparisons)
