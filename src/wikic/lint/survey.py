"""The whole wiki at a glance: each file's facts, and where every link leads."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from urllib.parse import unquote

from wikic import layout
from wikic.lint.facts import BACKLINK, MARKDOWN, Page, Raw, Ref
from wikic.lint.likeness import Suggester, loose
from wikic.lint.scan import Files, Scanner
from wikic.lint.settings import Settings
from wikic.lint.text import whole_page
from wikic.markdown.links import Link, Resolver, link_key


class Survey:
    """`pages` are those in folders. `root_files` are the Markdown files beside index.md, itself included."""

    def __init__(self, files: Files, scanner: Scanner, settings: Settings, today: str) -> None:
        self.files, self.settings, self.today = files, settings, today
        self.paths = sorted(path for path in files.stamps if not path.startswith(layout.META))
        self.pages: dict[str, Page] = {p: scanner.page(files, p) for p in self.paths if layout.is_page(p)}
        self.root_files = {p: scanner.page(files, p) for p in self.paths if "/" not in p and p.endswith(".md")}
        texts = (path for path in self.paths if layout.is_raw(path) and path.lower().endswith(layout.TEXT_SUFFIXES))
        self.raws: dict[str, Raw] = {path: scanner.raw(files, path) for path in texts}
        sources = (scanner.source(files, path) for path in sorted(files.stamps) if path.startswith(layout.SOURCES))
        self.sources = [source for source in sources if source]
        self._resolver = Resolver(self.paths)
        self._resolved: dict[str, list[str]] = {}
        self._texts: dict[str, str] = {}

    def text(self, path: str) -> str:
        """For the few files that a rule must look at again."""
        if path not in self._texts:
            self._texts[path] = self.files.text(path)
        return self._texts[path]

    def candidates(self, target: str, source: str, flags: int = 0) -> list[str]:
        """The files that a link may mean, the likeliest first."""
        if not target:
            return [source]
        plain = "/" not in target
        if plain and (known := self._resolved.get(target)):
            return known
        key = f"{source.rpartition('/')[0]}\0{flags & MARKDOWN}\0{target}"
        if key not in self._resolved:
            link = Link(target, "", "", 0, 0, markdown=bool(flags & MARKDOWN))
            self._resolved[key] = self._resolver.candidates(link, source)
            if plain and self._resolver.is_unique(target):
                self._resolved[target] = self._resolved[key]
        return self._resolved[key]

    def resolve(self, target: str, source: str, flags: int = 0) -> str | None:
        found = self.candidates(target, source, flags)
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
    def linking(self) -> dict[str, Page]:
        """The files whose links are part of the wiki: pages, and notes at the root that are not about the wiki."""
        notes = {
            path: page
            for path, page in self.root_files.items()
            if path != layout.INDEX
            and not path.startswith(("log.", "log-"))
            and not layout.stem(path).partition(".")[0].isupper()
        }
        return self.pages | notes

    @cached_property
    def resolved(self) -> dict[str, list[list[str]]]:
        """For each file that links, and for the index, the candidates of each link in order."""
        files = self.linking | {path: page for path, page in self.root_files.items() if path == layout.INDEX}
        known, candidates = self._resolved.get, self.candidates
        return {
            path: [known(target) or candidates(target, path, flags) for target, _, _, flags in page.links]
            for path, page in files.items()
        }

    def links(self, path: str) -> Iterator[tuple[Ref, list[str]]]:
        return zip((self.pages.get(path) or self.root_files[path]).links, self.resolved[path], strict=True)

    @cached_property
    def dead(self) -> list[tuple[str, Ref]]:
        """The links that lead nowhere, each with its file."""
        return [
            (path, ref)
            for path, resolved in self.resolved.items()
            if not all(resolved)
            for ref, found in self.links(path)
            if not found
            and not ((ref[3] & MARKDOWN or ref[0].startswith(layout.RAW)) and self.is_on_disk(ref[0], path))
        ]

    @cached_property
    def parts(self) -> dict[str, str]:
        """Each sub-page, with the page that it is part of."""
        named = ((path, whole_page(path)) for path in self.pages if "--" in path)
        return {path: whole for path, whole in named if whole != path and whole in self.pages}

    @cached_property
    def outbound(self) -> dict[str, set[str]]:
        """The other pages that each file links to, outside its Backlinks. Its own parts are not others."""
        pages, parts, found = self.pages, self.parts, {}
        for path in self.linking:
            targets = {to[0] for ref, to in self.links(path) if to and not ref[3] & BACKLINK and to[0] in pages}
            whole = parts.get(path, path)
            found[path] = {t for t in targets if parts.get(t, t) != whole} if parts else targets - {path}
        return found

    @cached_property
    def cited(self) -> dict[str, list[str | None]]:
        """For each page, the file that each of its `sources` is, if it is one."""
        return {path: [self._source_file(name, path) for name in page.sources] for path, page in self.pages.items()}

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
            for name in {loose(layout.stem(path)), loose(page.title), *map(loose, page.aliases)}:
                names[name] = (*names.get(name, ())[:1], path)
        return dict(names)

    def meant(self, target: str) -> str | None:
        """The one file that a dead link surely means: it has that title or alias, or is in another folder."""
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
        is_file = layout.RAW in target or layout.is_image(target) or target.endswith(".pdf")
        return self.meant(target) or (self._file_suggester if is_file else self._suggester).closest(link_key(target))

    def link_to(self, path: str) -> str:
        """The shortest target that leads to a file and to no other."""
        short = self._resolver.is_unique(path) and not path.startswith(layout.RAW)
        return layout.stem(path) if short else path.removesuffix(".md")
