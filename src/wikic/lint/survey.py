"""What the rules that span files see: each file's facts, and where every link leads."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar
from urllib.parse import unquote

from wikic.data import layout
from wikic.lint.facts import BACKLINK, MARKDOWN, PageFacts, RawFacts, Ref
from wikic.lint.markdown_file import key_line
from wikic.lint.root_files import is_note
from wikic.lint.scan import Reader, Scanner
from wikic.lint.settings import Settings
from wikic.lint.similar_names import Suggester, loose
from wikic.markdown import frontmatter
from wikic.markdown.links import Link, Resolver, link_key
from wikic.storage import disk
from wikic.workspace.link_graph import LinkGraph

T = TypeVar("T")


class Survey:
    """`pages` are those in folders. `root_files` are the other Markdown files beside index.md, itself included.

    A wiki `is_flat` when it has more notes at its root than in folders. Those are then pages too.
    """

    def __init__(self, files: Reader, scanner: Scanner, settings: Settings, today: str) -> None:
        self.files, self.settings, self.today = files, settings, today
        self.paths = sorted(path for path in files.stamps if not path.startswith(layout.META))
        filed = [path for path in self.paths if layout.is_page(path)]
        at_root = [path for path in self.paths if "/" not in path and path.endswith(".md")]
        notes = [path for path in at_root if is_note(path)]
        self.is_flat = len(notes) > len(filed)
        pages = sorted(filed + notes) if self.is_flat else filed
        self.pages: dict[str, PageFacts] = scanner.pages(files, pages, True)
        self.root_files = scanner.pages(files, [path for path in at_root if path not in self.pages], False)
        texts = (path for path in self.paths if layout.is_raw(path) and path.lower().endswith(layout.TEXT_SUFFIXES))
        self.raws: dict[str, RawFacts] = {path: scanner.raw(files, path) for path in texts}
        sources = (scanner.source(files, path) for path in sorted(files.stamps) if path.startswith(layout.SOURCES))
        self.sources = [source for source in sources if source]
        self._scanner, self._resolver = scanner, Resolver(self.paths)
        # Most links give a name that only one file has, and need no more than a look-up.
        self._certain = {
            name: path
            for path in self._resolver.unique()
            for name in (path, path.removesuffix(".md"), layout.stem(path))
        }
        self._candidates: dict[tuple[str, str, int], list[str]] = {}
        self._texts: dict[str, str] = {}

    def text(self, path: str) -> str:
        """A file's text, for the few rules that need more than its facts."""
        if path not in self._texts:
            self._texts[path] = self.files.text(path)
        return self._texts[path]

    def key_line(self, path: str, key: str) -> int:
        return key_line(frontmatter.split(self.text(path))[0], key)

    def candidates(self, target: str, source: str, flags: int = 0) -> list[str]:
        """The files that a link may mean, the likeliest first."""
        if not target or target in self._certain:
            return [self._certain[target] if target else source]
        key = target, source.rpartition("/")[0], flags & MARKDOWN
        if key not in self._candidates:
            link = Link(target, "", "", 0, 0, markdown=bool(flags & MARKDOWN))
            found = self._candidates[key] = self._resolver.candidates(link, source)
            if found and "/" not in target and self._resolver.is_unique(target):
                self._certain[target] = found[0]
        return self._candidates[key]

    def resolve(self, target: str, source: str) -> str | None:
        found = self.candidates(target, source)
        return found[0] if found else None

    def is_on_disk(self, target: str, source: str) -> bool:
        """Whether a path names something that is no file of the wiki: a folder, a dot-file, or a neighbour."""
        root = self.files.root
        homes = [(root / source).parent, root, *([root.parent] if target.startswith(layout.RAW) else [])]
        names = (target, f"{target}.md", unquote(target), target.partition("?")[0])
        try:
            return not target.startswith("/") and any((home / name).exists() for home in homes for name in names)
        except OSError:
            return False

    @cached_property
    def linking(self) -> dict[str, PageFacts]:
        """The files whose links are checked: pages, the index, and the root's notes but for README and its like."""
        return self.pages | {p: page for p, page in self.root_files.items() if p == layout.INDEX or is_note(p)}

    def links(self, path: str) -> list[tuple[Ref, list[str]]]:
        """Each link of a file, with the files that it may mean."""
        return [(ref, self.candidates(ref[0], path, ref[3])) for ref in self._scanner.refs(self.files, path)]

    @cached_property
    def _followed(self) -> tuple[dict[str, set[str]], list[tuple[str, Ref, list[str]]]]:
        reached: dict[str, set[str]] = {}
        doubtful, certain = [], self._certain.__getitem__
        for path, page in self.linking.items():
            try:
                reached[path] = set(map(certain, page.outward))
                for target in page.backward:
                    certain(target)
            except KeyError:
                links = self.links(path)
                reached[path] = {found[0] for ref, found in links if found and not ref[3] & BACKLINK}
                doubtful += [(path, ref, found) for ref, found in links if len(found) != 1]
        return reached, doubtful

    @property
    def reached(self) -> dict[str, set[str]]:
        """The files that each one links to, outside its Backlinks."""
        return self._followed[0]

    @property
    def ambiguous(self) -> list[tuple[str, Ref, list[str]]]:
        return [link for link in self._followed[1] if link[2]]

    @cached_property
    def _raw_beside(self) -> set[str]:
        """The link keys of the sources, where `raw/` is the wiki's neighbour and both are in one vault."""
        root = self.files.root
        return set() if (root / "raw").exists() else {link_key(p) for p, _ in disk.walk(root.parent, None, layout.RAW)}

    @cached_property
    def dead(self) -> list[tuple[str, Ref]]:
        """The links that lead nowhere, each with its file."""
        return [
            (path, ref)
            for path, ref, found in self._followed[1]
            if not found
            and ref[0].casefold().removesuffix(".md") not in self._raw_beside
            and not ((ref[3] & MARKDOWN or ref[0].startswith(layout.RAW)) and self.is_on_disk(ref[0], path))
        ]

    @cached_property
    def parts(self) -> dict[str, str]:
        """Each sub-page, with the page that it is part of."""
        named = ((path, layout.whole_page(path)) for path in self.pages if "--" in path)
        return {path: whole for path, whole in named if whole != path and whole in self.pages}

    @cached_property
    def deleted(self) -> set[str]:
        """The link keys of compiled pages that are gone while their records are not."""
        pages = (layout.page_of_record(path) for path in self.files.stamps if path.startswith(layout.RECORDS))
        return {link_key(page) for page in pages if page not in self.files.stamps}

    @cached_property
    def graph(self) -> LinkGraph:
        """The links to pages, but for those in lists that wikic keeps, under Backlinks, and among one page's parts."""
        listing = {layout.INDEX, *(path for path, page in self.linking.items() if page.kind == "summary")}
        reached = {path: set() if path in listing else targets for path, targets in self.reached.items()}
        return LinkGraph(reached, self.pages).without_parts(self.parts)

    @cached_property
    def cited(self) -> dict[str, Sequence[str]]:
        """For each page, the file that each of its `sources` is, or "" for one that is none."""
        is_file = set(self.paths).issuperset
        return {
            path: page.sources if is_file(page.sources) else [self._source_file(n, path) or "" for n in page.sources]
            for path, page in self.pages.items()
        }

    @cached_property
    def _names_digest(self) -> str:
        names = [f"{path}\0{page.kind}\0{page.title}\0{page.aliases or ''}" for path, page in self.pages.items()]
        return layout.digest("\n".join(self.paths + names), 32)

    def by_names(self, question: str, answer: Callable[[], T]) -> T:
        """An answer that rests only on the files' names, titles and aliases, and is cached until one changes."""
        known: T = self._scanner.answer(self._names_digest, question, answer)
        return known

    def _source_file(self, name: str, page: str) -> str | None:
        if name in self.files.stamps:
            return name
        name = name.removeprefix("[[").removesuffix("]]").partition("|")[0].removeprefix("kb://").replace("\\", "/")
        raws = (path for path in self._resolver.named(name) if "/" not in name and path.startswith(layout.RAW))
        return next(raws, None) or self.resolve(name, page) or self.resolve(name.partition("#")[0], page)

    @cached_property
    def names(self) -> dict[str, Sequence[str]]:
        """The pages that have each file name, title or alias, in its `loose` form."""
        names: dict[str, tuple[str, ...]] = {}
        for path, page in self.pages.items():
            titles = () if page.kind == "summary" else (page.title, *page.aliases)
            for name in {loose(layout.stem(path)), *map(loose, titles)}:
                names[name] = (*names.get(name, ())[:1], path)
        return dict(names)

    def meant(self, target: str) -> str | None:
        """The one file that a dead link surely means: it has that title or alias, or is in another folder."""
        return self.by_names(f"meant {target}", lambda: self._meant(target))

    def _meant(self, target: str) -> str | None:
        found = self._resolver.named(target)
        if target.startswith(layout.RAW) or layout.is_image(target):
            found = [path for path in found if not layout.is_page(path)]
        else:
            found = [path for path in found if not path.startswith(layout.RAW)]
            found = found or list(self.names.get(loose(target.removesuffix(".md")), ()))
        return found[0] if len(found) == 1 else None

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester({name: paths[0] for name, paths in self.names.items()})

    @cached_property
    def _file_suggester(self) -> Suggester:
        return Suggester({loose(layout.stem(path)): path for path in self.paths if not layout.is_page(path)})

    def suggestion(self, target: str) -> str | None:
        """The file that a dead link may have been meant for."""
        return self.by_names(f"suggestion {target}", lambda: self._suggestion(target))

    def _suggestion(self, target: str) -> str | None:
        is_file = layout.RAW in target or layout.is_image(target) or target.endswith(".pdf")
        name = link_key(target).strip("[]")  # Agents write `[label]([[page]])`.
        return self.meant(target) or (self._file_suggester if is_file else self._suggester).closest(name)

    def link_to(self, path: str) -> str:
        """The shortest target that leads to a file and to no other."""
        short = self._resolver.is_unique(path) and not path.startswith(layout.RAW)
        return layout.stem(path) if short else path.removesuffix(".md")
