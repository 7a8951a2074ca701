"""What each file contributes to the look-up tables that keep work in proportion to a change.

A posting is `(kind, key, value)`. The kinds, with their keys:

    file      a link key; every file has one          conflict  ""; git left markers in the file
    source    "live" or "removed"                     current   a live source's raw file
    version   any raw file of a source                sha       a version's hash; the value is its raw file
    subject   a subject's key, in a claims file       alias     a key; the value is the key that it stands for
    aliased   the reverse of `alias`                  merged    a key that a decision joins to another
    key       a key filed under a record              uses      a key that a comparison draws on
    owns      a page that a record renders            cites     a raw file that a record rests on
    passage   "raw#n", a paragraph that it rests on   name      a name's first token; the value is the name
    titled    the key of a page's title or alias      entry     ""; the value is the page's line in the index
    link      the link key of an outbound link        backlink  the link key of a link under Backlinks
    headlink  the link key of a link in frontmatter     title     a page's path; the value is its title
    text      ""; the value is a record's tokens, for finding mentions
    part      the name of a subject on a larger page  language  ""; the value is a claims file's language
    identifier  a host or setting in a claims file    relies    one that a record's procedures depend on
    listing   ""; the value is a record's `Listing`   format-1  ""; the record is of that format
    summarises  what a derived page is of             derived   ""; the value is the same
    summary-at  the path of a derived page
    source-entry  ""; the value is a source page's line in the index
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wikic.data import layout
from wikic.data.passages import Extraction
from wikic.data.records import CONFLICT, Decision, Record, Source
from wikic.language import labels
from wikic.language.names import fold, name_tokens, split_qualifier
from wikic.language.sentences import lead_sentence
from wikic.markdown import frontmatter
from wikic.markdown.conflict_markers import has_conflict
from wikic.markdown.inline import escape, plain, shorten
from wikic.markdown.links import Link, find_links, link_key, wikilink

Posting = tuple[str, str, str]
Parsed = Source | Extraction | Record | Decision

_BACKLINKS = re.compile(rf"\n## (?:{'|'.join(labels.spellings(labels.BACKLINKS))})[ \t]*\r?$(?:\n(?!#|\[\^).*)*", re.M)


@dataclass(frozen=True)
class Listing:
    """What the overview needs of a compiled page, without reading its record."""

    page: str
    sources: int
    lines: int
    disputed: bool
    theme: str


def listings(hits: Iterable[tuple[str, str]]) -> Iterator[Listing]:
    for path, value in hits:
        sources, lines, disputed, theme = value.split(" ", 3)
        yield Listing(layout.page_of_record(path), int(sources), int(lines), disputed == "1", theme)


def is_source_page(document: frontmatter.Document) -> bool:
    """Whether a page is the one that wikic keeps for a source."""
    return document.text("type") == "source" and document.flag("derived")


def parse_meta(path: str, text: str) -> Parsed | None:
    """The object that a file in `_meta/` holds. Raises ValueError if it is damaged."""
    if path.endswith((".json", ".jsonl")):
        kinds: dict[str, type[Parsed]] = {
            layout.SOURCES: Source,
            layout.CLAIMS: Extraction,
            layout.RECORDS: Record,
            layout.DECISIONS: Decision,
        }
        return next((cls.load(text) for folder, cls in kinds.items() if path.startswith(folder)), None)
    return None


def backlinks_span(text: str) -> tuple[int, int]:
    """Where a page's Backlinks section is, or (0, 0)."""
    section = _BACKLINKS.search(text)
    return section.span() if section else (0, 0)


def split_backlinks(text: str) -> tuple[list[Link], list[Link]]:
    """A page's outbound links, and those under its Backlinks heading."""
    start, end = backlinks_span(text)
    links = [link for link in find_links(text) if link.target]
    return [x for x in links if not start <= x.start < end], [x for x in links if start <= x.start < end]


def page_title(path: str, document: frontmatter.Document) -> str:
    heading = re.search(r"^# +(.+)", document.body[:2000], re.M)
    return document.text("title") or (plain(heading[1]) if heading else layout.stem(path))


def index_entry(path: str, document: frontmatter.Document) -> str:
    """A page's line in index.md: link, summary, and keywords unless it is listed under a theme."""
    summary = document.text("summary") or document.text("description") or lead_sentence(document.body)
    themed = document.text("theme") and document.text("compiler")
    keywords = "" if themed else ", ".join(dict.fromkeys(document.items("aliases") + document.items("tags")))
    target = path.removesuffix(".md") if is_source_page(document) else layout.stem(path)
    line = f"- {wikilink(target, page_title(path, document))}"
    return (
        line
        + (f" — {escape(shorten(summary, 200))}" if summary else "")
        + (f" ({escape(keywords)})" if keywords else "")
    )


def postings(path: str, text: str | None, parsed: Parsed | None = None) -> list[Posting]:
    """The postings of one file. `text` is None for a file whose contents do not matter."""
    found: list[Posting] = [] if path.startswith(layout.META) else [("file", link_key(path), "")]
    if text is None or path.startswith(layout.RAW):
        return found
    if has_conflict(text):
        found.append(("conflict", "", ""))
    try:
        parsed = parsed or parse_meta(path, text)
    except ValueError:
        return found
    if isinstance(parsed, Source):
        found += _source(parsed)
    elif isinstance(parsed, Extraction):
        found += _extraction(parsed)
    elif isinstance(parsed, Record):
        found += _record(path, parsed)
    elif isinstance(parsed, Decision) and parsed.kind == "merge":
        found += [("merged", parsed.keys[0], parsed.keys[1]), ("aliased", parsed.keys[1], parsed.keys[0])]
    elif layout.is_page(path) or (path.startswith(layout.ARCHIVE) and path.endswith(".md")):
        found += _page(path, text)
    return list(dict.fromkeys(found))


def _source(source: Source) -> Iterator[Posting]:
    yield "source", "removed" if source.removed else "live", ""
    if not source.removed:
        yield "current", source.current, ""
    for version in source.versions:
        yield "version", version.raw, ""
        yield "sha", version.sha256, version.raw


def _extraction(extraction: Extraction) -> Iterator[Posting]:
    """The aliases of a planned subject join nothing, since the plan has already said what is one thing."""
    yield "language", "", extraction.origin.language
    yield from (("identifier", name, "") for name in sorted(extraction.identifiers))
    for subject in extraction.subjects:
        yield "subject", subject.key, ""
        if subject.part:
            yield "part", fold(subject.name), ""
        elif not subject.page:
            yield from _aliases(subject.key, subject.aliases)


def _aliases(key: str, aliases: Iterable[str]) -> Iterator[Posting]:
    for alias in map(fold, aliases):
        if alias and alias != key:
            yield "alias", alias, key
            yield "aliased", key, alias


def _names(names: Iterable[str]) -> Iterator[Posting]:
    for name in names:
        if tokens := name_tokens(name):
            yield "name", tokens[0], name


def _record(path: str, record: Record) -> Iterator[Posting]:
    head, page = record.head, layout.page_of_record(path)
    yield from (("owns", owned, "") for owned in (page, *(r.path for r in record.renderings)))
    yield from (("relies", name, "") for name in head.relies)
    spellings = dict.fromkeys(" ".join(line.text for line in record.lines).split())
    yield "text", "", " ".join(dict.fromkeys(name_tokens(" ".join(spellings))))
    if head.summarises:
        yield from (("summarises", head.summarises, ""), ("derived", "", head.summarises), ("summary-at", page, ""))
        return
    yield from (("key", key, "") for key in head.keys)
    yield from (("uses", key, "") for key in head.compares)
    yield from (("cites", source.raw, "") for source in record.sources)
    if not head.ordered:
        yield "format-1", "", ""
    if layout.is_page(page):
        families = len({source.family for source in record.sources})
        disputed = any(group.kind == CONFLICT for group in record.groups)
        yield "listing", "", f"{families} {len(record.lines)} {disputed:d} {head.theme}"
        yield from _aliases(head.keys[0], head.typed_names)
        yield from _names((split_qualifier(head.title)[0], *head.aliases, *head.typed_names))
        yield from (("passage", f"{e.raw}#{e.passage}", "") for e in record.evidence)


def _page(path: str, text: str) -> Iterator[Posting]:
    document = frontmatter.parse(text)
    outbound, backlinks = split_backlinks(document.body)
    yield from (("link", link_key(link.target), link.target) for link in outbound)
    yield from (("backlink", link_key(link.target), "") for link in backlinks)
    yield from (("headlink", link_key(link.target), "") for link in find_links(document.head))
    if path.startswith(layout.ARCHIVE):
        return
    yield "source-entry" if is_source_page(document) else "entry", "", index_entry(path, document)
    yield "title", path, page_title(path, document)
    if not path.startswith((layout.QUERIES, layout.MEMORY)) and not is_source_page(document):
        names = [split_qualifier(page_title(path, document))[0], *document.items("aliases")]
        yield from _names(names)
        yield from (("titled", fold(name), "") for name in (*names, layout.stem(path)))
