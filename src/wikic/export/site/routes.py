"""Every file of the site by its address."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.documents import Page, Raw, printable
from wikic.export.provenance import WikiProvenance
from wikic.export.site import addresses, derived, excerpts
from wikic.export.site.answers import Turn, TurnView
from wikic.export.site.article import Article
from wikic.export.site.health import Health, Lint
from wikic.export.site.home import Home
from wikic.export.site.indexes import Indexes
from wikic.export.site.linking import Linking, address_of, is_media
from wikic.export.site.neighbours import neighbourhood
from wikic.export.site.prose import Replacement
from wikic.export.site.wording import Words
from wikic.search.results import Hit

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'"
)
CONVERSATION = "ask.html"
_STATIC = ("site.css", "theme.js", "site.js", "search.js", "layout.js", "graph.js", "icon.svg")
_VIEWER_ONLY = ("ask.js",)
_FIRST_FOLDERS = ["entities", "concepts", "comparisons", "queries"]


@cache
def _environment() -> Environment:
    loader = PackageLoader("wikic.export.site")
    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "auto_reload": False}
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, **options)


def static_file(address: str) -> bytes | None:
    folder, _, name = address.partition("/")
    known = folder == "static" and name in _STATIC + _VIEWER_ONLY
    return (files("wikic.export.site") / folder / name).read_bytes() if known else None


class Site:
    """Renders a file when it is asked for. Pages given a `version` reload when the viewer has another."""

    def __init__(self, contents: Contents, lint: Lint, version: str = "") -> None:
        self.contents, self.version, self._lint = contents, version, lint
        self._evidence, self._words = WikiProvenance(contents), Words(contents.language)
        self._used: dict[str, None] = {}

    @cached_property
    def is_searchable(self) -> bool:
        """Whether the viewer can search and ask as the commands do. They read no plain folder of notes."""
        is_wiki = any(name in self.contents.documents for name in (layout.SCHEMA, layout.INDEX))
        return bool(self.version) and is_wiki and all(map(layout.is_page, self.contents.subjects))

    @cached_property
    def _indexes(self) -> Indexes:
        return Indexes(self.contents, self._words)

    @cached_property
    def _folders(self) -> dict[str, list[Page]]:
        rank = {folder: at for at, folder in enumerate(_FIRST_FOLDERS)}
        grouped = self._grouped(lambda page: [page.folder])
        return dict(sorted(grouped.items(), key=lambda item: (rank.get(item[0], len(rank)), item[0])))

    @cached_property
    def _tags(self) -> dict[str, list[Page]]:
        grouped = self._grouped(lambda page: page.items("tags"))
        return dict(sorted(grouped.items(), key=lambda item: (-len(item[1]), item[0])))

    def _grouped(self, keys: Callable[[Page], list[str]]) -> dict[str, list[Page]]:
        grouped: dict[str, list[Page]] = {}
        for page in sorted(self.contents.subjects.values(), key=lambda page: page.title.casefold()):
            for key in keys(page):
                grouped.setdefault(key, []).append(page)
        return grouped

    @cached_property
    def _routes(self) -> dict[str, Callable[[str], bytes]]:
        routes: dict[str, Callable[[str], bytes]] = {
            "index.html": self._home,
            "sources.html": self._sources,
            "health.html": self._health,
            **{f"{name}.html": partial(self._render, name) for name in ("graph", "search")},
        }
        for path in self.contents.documents:
            if (address := addresses.of_file(path)) == address_of(self.contents, path):
                routes[address] = partial(self._page, path)
        routes |= {addresses.of_file(path): partial(self._source, path) for path in self.contents.shown_raws}
        for kind, groups in (("folders", self._folders), ("tags", self._tags)):
            for name, pages in groups.items():
                routes[addresses.of_list(kind, name)] = partial(self._render, "list", kind=kind, name=name, pages=pages)
        return routes

    @cached_property
    def _media(self) -> dict[str, str]:
        return {addresses.of_media(path): path for path in self.contents.files.stamps if is_media(self.contents, path)}

    def get(self, address: str) -> bytes | None:
        """None for an address that the site does not have. No address is ever used as a path on disk."""
        if route := self._routes.get(address):
            return route(address)
        if address.startswith("data/") and address.endswith(".js"):
            return self._indexes.script(address.removeprefix("data/").removesuffix(".js"))
        if address in self._media:
            return self.contents.files.read(self._media[address])
        return static_file(address)

    def files(self) -> Iterator[tuple[str, bytes]]:
        """The whole site, with only those images and PDFs that its pages use."""
        scripts = [f"data/{name}.js" for name in self._indexes.names]
        for address in [*self._routes, *scripts, *(f"static/{name}" for name in _STATIC)]:
            yield address, self.get(address) or b""
        yield from ((addresses.of_media(path), self.contents.files.read(path) or b"") for path in self._used)
        yield ".nojekyll", b""

    def not_found(self, address: str) -> bytes:
        return self._render("missing", address)

    def unreadable(self, address: str, problem: str) -> bytes:
        """What stands in for every page while the wiki cannot be read. It reloads once the viewer has any version."""
        return self._render("unreadable", address, problem=problem, version="unreadable")

    def conversation(self, turns: Sequence[Turn], model: str | None, judge: str | None) -> bytes:
        linking = self._linking("", CONVERSATION)
        views = [TurnView(turn, at, self.contents, linking, self._words) for at, turn in enumerate(turns)]
        return self._render("ask", CONVERSATION, turns=views, model=model, judge=judge)

    def hits(self, found: list[Hit], text: str) -> list[dict[str, str]]:
        return self._indexes.hits(found, text)

    def _linking(self, path: str, address: str) -> Linking:
        return Linking(self.contents, self._words, path, addresses.root_from(address), self._used)

    def _render(self, template: str, address: str, version: str = "", **values: Any) -> bytes:
        root = addresses.root_from(address)
        text = (
            _environment()
            .get_template(f"{template}.html")
            .render(
                contents=self.contents,
                t=self._words,
                root=root,
                here=template,
                policy=POLICY,
                version=version or self.version,
                searchable=self.is_searchable,
                href=self._linking("", address).href,
                list_href=lambda kind, name: addresses.href(addresses.of_list(kind, name), root),
                of_lines=addresses.of_lines,
                folders=self._folders,
                tags=self._tags,
                **values,
            )
        )
        return printable(text).encode()

    def _article(self, page: Page, address: str, changes: Iterable[Replacement] = ()) -> Article:
        return Article(self._evidence, page.path, self._linking(page.path, address), self._words, changes)

    def _home(self, address: str) -> bytes:
        overview, linking = self.contents.overview, self._linking("", address)
        article = overview and self._article(overview, address, derived.for_home(self.contents, overview, linking))
        return self._render("home", address, home=Home(self.contents), article=article)

    def _health(self, address: str) -> bytes:
        return self._render("health", address, health=self._examined)

    @cached_property
    def _examined(self) -> Health:
        return Health(self._evidence, self._lint)

    def _page(self, path: str, address: str) -> bytes:
        article = self._article(self.contents.documents[path], address)
        drawing = neighbourhood(self.contents, path)
        archived = path.startswith(layout.ARCHIVE)
        return self._render("page", address, article=article, page=article.page, drawing=drawing, archived=archived)

    def _sources(self, address: str) -> bytes:
        def row(raw: Raw) -> dict[str, Any]:
            origin = extraction.origin if (extraction := self.contents.extraction(raw.path)) else None
            return {
                "path": raw.path,
                "title": raw.title,
                "published": raw.field("published")[:10],
                "pages": len(self.contents.fed_by(raw.path)),
                "summary": page.gist if (page := self.contents.summaries.get(raw.path)) else "",
                "covered": round(100 * origin.cited / origin.sentences) if origin and origin.sentences else None,
            }

        raws = sorted(map(self.contents.raw, self.contents.shown_raws), key=lambda raw: raw.title.casefold())
        raws.sort(key=lambda raw: raw.path in self.contents.retired)
        return self._render("sources", address, rows=list(map(row, raws)))

    def _source(self, path: str, address: str) -> bytes:
        contents, shown = self.contents, self._evidence.shown(path)
        raw, extraction = contents.raw(path), contents.extraction(path)
        intact = extraction is None or excerpts.is_intact(raw, extraction.claims)
        claims = [claim for claim in extraction.claims if claim.subject] if extraction and intact else None
        summary = contents.summaries.get(path)
        rows = excerpts.whole(raw, claims, shown) if contents.with_raw else excerpts.quoted(shown)
        return self._render(
            "source",
            address,
            raw=raw,
            article=summary and self._article(summary, address, derived.for_source(contents, summary, path)),
            rows=rows,
            origin=extraction and extraction.origin,
            intact=intact,
            kinds={piece.kind for row in rows for piece in row.pieces if piece.kind},
            unquote=unquote,
            claims_on=Counter(page for pages in shown.values() for page in pages),
            original=contents.resolve(raw.field("original"), "") if raw.field("original") else None,
        )
