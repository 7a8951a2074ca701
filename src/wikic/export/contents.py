"""What a viewer or an export may show of a wiki, and how those things link to each other."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from wikic.data import layout, machine_read
from wikic.data.passages import Extraction
from wikic.data.records import Record, Source, retired_raws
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

    `local` is for the owner's own screen. It adds the archive, the log, any other Markdown file, and the raw files
    that are `retired`.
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
        self.retired = self._retired()
        raws = [path for path in paths if layout.is_raw(path) and path.lower().endswith(layout.TEXT_SUFFIXES)]
        self.raw_paths = dict.fromkeys(path for path in raws if local or path not in self.retired)
        self._pages = _pages_among(paths)
        self.documents: dict[str, Page] = {}
        for path in filter(self._is_shown, paths):
            known = earlier.documents.get(path) if earlier and path not in files.changed else None
            self.documents[path] = known or Page(path, self.workspace.read(path) or "")
        self.withheld: set[str] = set()
        if not memory:
            self._withhold({path for path in paths if path.startswith(layout.MEMORY)}, "memory/")
        if not raw and any(map(layout.is_image, files.paths(layout.ASSETS))):  # A scan is a source's full text.
            read = (part for path in raws for part in machine_read.parts(self.workspace.read(path) or ""))
            self.withheld |= {part.picture for part in read if part.is_scan}
        if not local and self.retired:
            emptied = (path for path, page in self.documents.items() if self._is_emptied_answer(page))
            self._withhold({*self.retired, *emptied}, "a source that was removed or replaced")
        if (overview := self.documents.get(layout.OVERVIEW)) and overview.document.flag("derived"):
            self._pages.add(layout.OVERVIEW)
        elif not (local or layout.OVERVIEW in self._pages):  # Like any other note at the root, it is a person's own.
            self.documents.pop(layout.OVERVIEW, None)
        self.pages = {path: page for path, page in self.documents.items() if path in self._pages}

    def _is_shown(self, path: str) -> bool:
        public = path in self._pages or path in (layout.INDEX, layout.SCHEMA, layout.OVERVIEW)
        return public or (self.local and path.endswith(".md") and not path.startswith(layout.RAW))

    def _retired(self) -> dict[str, str | None]:
        """The raw files of removed sources, and earlier versions of the others, each with its current one."""
        sources: list[Source] = []
        for path in self.files.paths(layout.SOURCES):
            with self._noting_damage():
                sources += filter(None, [self.workspace.source(path)])
        retired = retired_raws(sources)
        return {raw: None if source.current in retired else source.current for raw, source in retired.items()}

    def _is_emptied_answer(self, page: Page) -> bool:
        """Whether a saved answer has lost all its evidence, so that only its question is left."""
        is_stale = page.path.startswith(layout.QUERIES) and page.field("status") == "stale"
        return is_stale and page.document.flag("derived") and "[^" not in page.body

    def _withhold(self, files: set[str], name: str) -> None:
        """Leave out some files, the saved answers that draw on them, and their lines in the index."""
        for path, page in self.documents.items():
            if path.startswith(layout.QUERIES) and files.intersection([path, *self.targets(page)]):
                files.add(path)
                self.warnings[f"{path} is left out, since it draws on {name}."] = None
        for path in files:
            self.documents.pop(path, None)
        if files and (index := self.documents.get(layout.INDEX)):
            lines = (Page(index.path, line) for line in index.text.splitlines(keepends=True))
            kept = "".join(line.text for line in lines if not files.intersection(self.targets(line)))
            self.documents[index.path] = Page(index.path, kept)
        self.withheld |= files

    def citing_retired(self) -> list[str]:
        """The pages that still cite a removed source or an earlier version, as they do until the next compile."""
        return [path for path in self.pages if self.retired and not self.retired.keys().isdisjoint(self._targets[path])]

    @cached_property
    def stated_title(self) -> str:
        return self.documents[layout.SCHEMA].field("title") if layout.SCHEMA in self.documents else ""

    @cached_property
    def title(self) -> str:
        return self.stated_title or printable(self.files.root.name)

    @property
    def domain(self) -> str:
        """What the schema says that the wiki is about, unless that is still a template's placeholder."""
        return "" if self.workspace.schema.has_starter_domain else self.workspace.schema.domain

    @cached_property
    def overview(self) -> Page | None:
        """The one that wikic wrote, or on the owner's screen their own. In a flat folder of notes it is one of them."""
        page = self.documents.get(layout.OVERVIEW)
        return page if page and (page.document.flag("derived") or page.path not in self.pages) else None

    @cached_property
    def summarised(self) -> dict[str, str]:
        """For each page that wikic derived from one source, that source's raw file."""
        found: dict[str, str] = {}
        for path, page in self.pages.items():
            if page.type == "source" and page.document.flag("derived") and layout.whole_page(path) == path:
                raws = page.items("sources")
                if len(raws) != 1 and (record := self.record(path)):  # Most need no record to be read.
                    raws = [record.head.summarises]
                found |= {path: raws[0]} if raws and raws[0] in self.raw_paths else {}
        return found

    @cached_property
    def summaries(self) -> dict[str, Page]:
        """The page of each raw file that has one."""
        return {raw: self.pages[path] for path, raw in self.summarised.items()}

    @cached_property
    def subjects(self) -> dict[str, Page]:
        """The pages, without the overview and those of sources."""
        return {p: page for p, page in self.pages.items() if p not in self.summarised and page is not self.overview}

    def fed_by(self, raw: str) -> list[str]:
        return [path for path in self.sources.inbound.get(raw, ()) if path in self.subjects]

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
        """The links between subjects' pages. The overview and sources' pages link to all, which tells nothing."""
        return LinkGraph({path: self._targets[path] for path in self.subjects}, self.subjects)

    @cached_property
    def all_links(self) -> LinkGraph:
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
    def current_raws(self) -> list[str]:
        return [path for path in self.shown_raws if path not in self.retired]

    def raw(self, path: str) -> Raw:
        if path not in self._raws:
            raw = Raw(path, self.workspace.read(path) or "")
            if not self.local and (earlier := raw.field("supersedes")):
                # An earlier version's file is named for its title. Blanks keep the offsets of the quotations.
                raw = Raw(path, raw.text.replace(earlier, " " * len(earlier), 1))
            if path in self.summaries:  # The compiler finds a title where the frontmatter has only a file's name.
                raw.title = self.summaries[path].title
            self._raws[path] = raw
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
