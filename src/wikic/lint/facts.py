"""What the rules that span files need to know of each one. It is plain data, so that it can be cached."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from wikic.data import layout
from wikic.data.passages import Extraction
from wikic.lint.hashes import hash_verdict, stated_hash
from wikic.lint.markdown_file import MarkdownFile, iso_date
from wikic.lint.similar_names import title_words
from wikic.markdown.links import Link, find_links
from wikic.workspace.postings import backlinks_span, page_title

# What kind of link one is, and where it stands.
EMBED, MARKDOWN, BACKLINK, HEAD, CITATION, OURS = (1 << bit for bit in range(6))

Ref = tuple[str, str, int, int]
"""A link's target, anchor, line and flags."""

_MENTIONED = re.compile(r"raw/(?<!\[\[raw/)[^\s`*|()\[\]]{1,300}\.\w{2,8}", re.ASCII)
_NOTE = re.compile(r" {0,3}\[\^[^\]\s]+\]:")


class PageFacts(NamedTuple):
    """A page, or a file at the wiki's root.

    `kind` is "compiled", "memory", "derived", "written", or "summary" for a source's page and the overview.
    `mentioned` are raw files that its prose names.
    `outward` and `backward` are the targets of its links outside and under Backlinks.
    `anchored` means that some link names a heading or block.
    `cited` has a link's target, the first and last line that it cites, and the line that it is on.
    `backlinks` is None for a page with no such section, and else the targets that we rendered under it.
    `problems` are those of the rules that need only this file, each with its rule's name in front.
    """

    title: str
    words: str
    aliases: Sequence[str]
    kind: str
    updated: str
    until: str
    sources: Sequence[str]
    mentioned: Sequence[str]
    outward: Sequence[str]
    backward: Sequence[str]
    anchored: bool
    cited: Sequence[tuple[str, int, int, int]]
    backlinks: Sequence[str] | None
    ignored: Sequence[str]
    problems: Sequence[Any]


class RawFacts(NamedTuple):
    """`verdict` is on the hash in its frontmatter: "none", "match", "placeholder" or "mismatch".

    `moved` are the ranges of lines that no longer hold what a claim quotes from them.
    """

    digest: str
    verdict: str
    hash_line: int
    length: int
    ingested: str
    moved: Sequence[Sequence[int]]
    problems: Sequence[Any]


def _is_citation(text: str, link: Link) -> bool:
    """Whether a link to a raw file is in a footnote or a marker."""
    start = text.rfind("\n", 0, link.start) + 1
    return link.bare or text.endswith("^", 0, link.start) or _NOTE.match(text, start) is not None


def _links(file: MarkdownFile) -> list[Link]:
    """A file's links. A bare path that wikic rendered is a source's own words, and is no link."""
    links, text = find_links(file.text), file.text
    return [x for x in links if not (x.bare and text[x.start : x.end] in file.rendering)] if file.rendering else links


def page_refs(file: MarkdownFile) -> list[Ref]:
    text, body, (first, last) = file.text, len(file.document.head), backlinks_span(file.text)
    refs = []
    for link in _links(file):
        start = link.start
        flags = (EMBED if link.embed else 0) | (MARKDOWN if link.markdown else 0)
        if start < body:
            flags |= HEAD
        if first <= start < last:
            flags |= BACKLINK
        if layout.RAW in link.target and (file.is_summary or _is_citation(text, link)):
            flags |= CITATION
        if file.rendering and text[start : link.end] in file.rendering:
            flags |= OURS
        refs.append((link.target, link.anchor, file.line(start), flags))
    return refs


def _rendered_backlinks(file: MarkdownFile) -> list[str]:
    return [link.target for link in find_links(file.rendering[slice(*backlinks_span(file.rendering))])]


def _kind(file: MarkdownFile) -> str:
    if file.is_summary:
        return "summary"
    return (
        "memory" if file.is_memory else "derived" if file.is_derived else "compiled" if file.is_compiled else "written"
    )


def _sources(file: MarkdownFile) -> list[str]:
    """The `sources` of a page. One may have a comma in its name, or be a mapping."""
    value = file.document.meta.get("sources")
    if isinstance(value, str):
        return [item.strip() for item in re.split(r"(?<=\.md)\s*[,，]|[,，]\s*(?=raw/)", value) if item.strip()]
    items = [x.get("path") or x.get("resource") if isinstance(x, dict) else x for x in value or ()]
    names = [item.strip() for item in items if isinstance(item, str) and item.strip()]
    for at in range(len(names) - 1, 0, -1):  # YAML cuts `[raw/One, two.md]` at the comma.
        if (
            names[at - 1].startswith(layout.RAW)
            and "." not in names[at - 1]
            and "/" not in names[at]
            and "." in names[at]
        ):
            names[at - 1] += f", {names.pop(at)}"
    return names


def page_facts(file: MarkdownFile, problems: list[Any]) -> PageFacts:
    from wikic.workspace.citations import cited_lines  # A run that has every page cached need not load it.

    document, links, (first, last) = file.document, _links(file), backlinks_span(file.text)
    title = document.text("title") or page_title(file.path, document)
    cited = [(link, cited_lines(file.text, link.end)) for link in links if layout.RAW in link.target]
    return PageFacts(
        title=title,
        words=title_words(title),
        aliases=document.items("aliases"),
        kind=_kind(file),
        updated=iso_date(document.text("updated") or document.text("created")),
        until=iso_date(document.text("expires" if file.is_memory else "stale_after")),
        sources=_sources(file),
        mentioned=_MENTIONED.findall(document.body),
        outward=list({link.target: None for link in links if link.target and not first <= link.start < last}),
        backward=[link.target for link in links if first <= link.start < last] if last else [],
        anchored=any(link.anchor for link in links),
        cited=[(link.target, *lines, file.line(link.start)) for link, lines in cited if lines],
        backlinks=_rendered_backlinks(file) if file.is_compiled else [] if last else None,
        ignored=document.items("lint_ignore"),
        problems=problems,
    )


def _moved(text: str, extraction: Extraction | None) -> list[tuple[int, int]]:
    lines = text.replace("\r\n", "\n").split("\n") if extraction else []
    claims = extraction.claims if extraction else ()
    moved = (
        c for c in claims if c.quote.replace("\r\n", "\n").strip() not in "\n".join(lines[c.lines[0] - 1 : c.lines[1]])
    )
    return sorted({claim.lines for claim in moved})


def raw_facts(file: MarkdownFile, extraction: Extraction | None, problems: list[Any]) -> RawFacts:
    stated, offset = stated_hash(file.document)
    return RawFacts(
        digest=layout.digest(file.document.body),
        verdict=hash_verdict(stated, file.document.body),
        hash_line=file.line(offset),
        length=file.text.removesuffix("\n").count("\n") + 1,
        ingested=iso_date(file.document.text("ingested")),
        moved=_moved(file.text, extraction),
        problems=problems,
    )
