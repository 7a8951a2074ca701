"""What a viewer or an export may show of a wiki, and how those things link to each other."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from wikic.data import layout
from wikic.data.passages import Extraction
from wikic.data.records import Record, Source
from wikic.errors import WikicError
from wikic.export.documents import Page, Raw, printable
from wikic.lint.root_files import is_note
from wikic.markdown.links import Link, Resolver
from wikic.storage.snapshot import PublicSnapshot
from wikic.workspace.citations import record_of
from wikic.workspace.link_graph import LinkGraph
from wikic.workspace.overlay import Workspace


class Contents:
    """With `raw` off, only the quoted parts of sources are shown. With `memory` off, nothing of `memory/` is.

    `local` is for the owner's own screen, and adds the archive, the log and any other Markdown file.
    `earlier` saves parsing the files that have not changed.
    """

    def __init__(
        self, files: PublicSnapshot, *, raw: bool, memory: bool, local: bool = False, earlier: "Contents | None" = None
    ) -> None:
        self.files, self.with_raw, self.with_memory, self.local = files, raw, memory, local
        self.workspace = Workspace(files)
        self.warnings: dict[str, None] = {}
        paths = sorted(files.stamps)
        self._resolver = Resolver(path for path in paths if not path.startswith((layout.RECORDS, layout.CLAIMS)))
        self._raws: dict[str, Raw] = {}
        self.raw_paths = dict.fromkeys(
            p for p in paths if layout.is_raw(p) and p.lower().endswith(layout.TEXT_SUFFIXES)
        )
        self._pages = _pages_among(paths)
        self.documents: dict[str, Page] = {}
        for path in filter(self._is_shown, paths):
            known = earlier.documents.get(path) if earlier and path not in files.changed else None
            self.documents[path] = known or Page(path, self.workspace.read(path) or "")
        self.withheld = set() if memory else self._withhold(paths)
        self.pages = {path: page for path, page in self.documents.items() if path in self._pages}

    def _is_shown(self, path: str) -> bool:
        public = path in self._pages or path in (layout.INDEX, layout.SCHEMA)
        return public or (self.local and path.endswith(".md") and not path.startswith(layout.RAW))

    def _withhold(self, paths: list[str]) -> set[str]:
        """Leave out `memory/`, the saved answers that draw on it, and their lines in the index."""
        withheld = {path for path in paths if path.startswith(layout.MEMORY)}
        for path, page in self.documents.items():
            if path.startswith(layout.QUERIES) and withheld.intersection(self.targets(page)):
                withheld.add(path)
                self.warnings[f"{path} is left out, since it draws on memory/."] = None
        for path in withheld:
            self.documents.pop(path, None)
        if withheld and (index := self.documents.get(layout.INDEX)):
            lines = (Page(index.path, line) for line in index.text.splitlines(keepends=True))
            kept = "".join(line.text for line in lines if not withheld.intersection(self.targets(line)))
            self.documents[index.path] = Page(index.path, kept)
        return withheld

    @cached_property
    def title(self) -> str:
        stated = self.documents[layout.SCHEMA].field("title") if layout.SCHEMA in self.documents else ""
        return stated or printable(self.files.root.name)

    @cached_property
    def language(self) -> str:
        """The schema's, or else that of most pages."""
        sample = list(self.pages.values())[:: max(1, len(self.pages) // 60)]
        return (
            self.workspace.schema.language or next(iter(Counter(p.language for p in sample).most_common()), ("en",))[0]
        )

    def resolve(self, link: Link | str, source: str) -> str | None:
        """The file that a link leads to, whether or not it is shown."""
        return self._resolver.resolve(Link(link, "", "", 0, 0) if isinstance(link, str) else link, source)

    def targets(self, page: Page) -> list[str]:
        """The files that a page links to or lists as its sources."""
        named: list[Link | str] = [*page.links, *(item for item in page.items("sources") if "[[" not in item)]
        return [path for path in dict.fromkeys(self.resolve(link, page.path) for link in named) if path]

    @cached_property
    def _targets(self) -> dict[str, list[str]]:
        return {path: self.targets(page) for path, page in self.pages.items()}

    @cached_property
    def links(self) -> LinkGraph:
        """The links between pages."""
        return LinkGraph(self._targets, self.pages)

    @cached_property
    def sources(self) -> LinkGraph:
        """The links from pages to the raw files that they name."""
        return LinkGraph(self._targets, self.raw_paths)

    @cached_property
    def shown_raws(self) -> dict[str, None]:
        """Without `raw`, a source that fed no page is not even named."""
        return self.raw_paths if self.with_raw else dict.fromkeys(sorted(self.sources.inbound))

    @cached_property
    def successors(self) -> dict[str, str]:
        """For each raw file that is an earlier version of a source, the current one."""
        sources: list[Source] = []
        for path in self.files.paths(layout.SOURCES):
            with self._noting_damage():
                sources += filter(None, [self.workspace.source(path)])
        current = {source.current for source in sources if not source.removed}
        pairs = ((version.raw, source.current) for source in sources for version in source.versions)
        return {raw: successor for raw, successor in pairs if raw not in current and successor in current}

    def raw(self, path: str) -> Raw:
        if path not in self._raws:
            self._raws[path] = Raw(path, self.workspace.read(path) or "")
        return self._raws[path]

    def title_of(self, path: str) -> str:
        page = self.raw(path) if path in self.raw_paths else self.documents.get(path)
        return page.title if page else printable(path)

    def record(self, path: str) -> Record | None:
        with self._noting_damage():
            return record_of(self.workspace, path)
        return None

    def extraction(self, raw: str) -> Extraction | None:
        with self._noting_damage():
            return self.workspace.extraction(raw)
        return None

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        """Turn the error of a damaged file in `_meta/` into a warning."""
        try:
            yield
        except WikicError as error:
            self.warnings[str(error)] = None


def _pages_among(paths: list[str]) -> set[str]:
    """The pages in folders, and also the notes at the root if another tool kept most of its pages there."""
    filed = set(filter(layout.is_page, paths))
    loose = {path for path in paths if "/" not in path and path.endswith(".md") and is_note(path)}
    return filed | loose if len(loose) > len(filed) and not any(p.startswith(layout.SOURCES) for p in paths) else filed
