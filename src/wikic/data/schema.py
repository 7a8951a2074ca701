"""SCHEMA.md, the wiki's only configuration."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wikic.data import layout
from wikic.data.taxonomy import read_taxonomy
from wikic.errors import UsageError
from wikic.language import vocabulary
from wikic.language.labels import spellings
from wikic.language.names import fold, slug
from wikic.language.words import language_code
from wikic.markdown import frontmatter
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.inline import plain

COMPARISON = "comparison"

_TYPES_HEADING = re.compile(vocabulary.pattern("TYPES_HEADING"), re.I)
_DOMAIN_HEADING = re.compile(vocabulary.pattern("DOMAIN_HEADING"), re.I)
_TRANSLATED_TYPES = {name: kind for kind, names in vocabulary.word_table("PAGE_TYPES").items() for name in names}
_LINK_STYLES = ("wikilinks", "markdown")
_THRESHOLDS = {"min_sources": 1, "min_claims": 1, "min_links": 0, "max_lines": 20}


@dataclass(frozen=True)
class PageType:
    """A kind of page. `sections` maps each heading to any note after its colon, which only the fingerprint reads."""

    name: str
    folder: str
    description: str
    sections: dict[str, str]

    def section(self, wanted: str) -> str | None:
        """The section of that name, in either language."""
        return next((name for name in self.sections if fold(wanted) in map(fold, spellings(name))), None)

    @property
    def has_starter_sections(self) -> bool:
        """Whether its outline is one of the general template's, which nobody chose for this wiki."""
        return all(re.fullmatch(vocabulary.pattern("STARTER_SECTIONS"), name) for name in self.sections)

    @property
    def first_section(self) -> str:
        return next(iter(self.sections))


DEFAULT_TYPES = {
    "entity": PageType(
        "entity",
        "entities",
        "A person, organisation, place, product or work.",
        {"Overview": "", "History": ""},
    ),
    "concept": PageType("concept", "concepts", "An idea, method or phenomenon.", {"Overview": "", "History": ""}),
    COMPARISON: PageType(COMPARISON, "comparisons", "Two or more subjects side by side.", {"Overview": ""}),
}


@dataclass(frozen=True)
class Schema:
    """`language` is "" when pages follow their sources. `settings` is the whole frontmatter."""

    domain: str = ""
    guidance: str = ""
    language: str = ""
    types: dict[str, PageType] = field(default_factory=lambda: dict(DEFAULT_TYPES))
    tags: dict[str, str] = field(default_factory=dict)
    min_sources: int = 2
    min_claims: int = 3
    min_links: int = 2
    max_lines: int = 200
    autocommit: bool = False
    markdown_links: bool = False
    settings: dict[str, Any] = field(default_factory=dict)

    def page_type(self, name: str) -> PageType:
        """The type of that name. One that the schema does not have is a concept."""
        return self.types.get(_TRANSLATED_TYPES.get(name, name.strip().lower()), self.types["concept"])

    def allowed_tags(self, tags: Iterable[str]) -> tuple[str, ...]:
        """Those of the tags that the taxonomy has, as it spells them and in its order."""
        wanted = {fold(tag) for tag in tags}
        return tuple(tag for tag in self.tags if fold(tag) in wanted)

    @property
    def has_starter_domain(self) -> bool:
        return self.domain in vocabulary.by_language("STARTER_DOMAIN").values()

    @property
    def has_starter_tags(self) -> bool:
        """Whether the tags are those of the general template."""
        return " ".join(self.tags) in vocabulary.by_language("STARTER_TAGS").values()

    @cached_property
    def fingerprint(self) -> str:
        """Changes when anything that steers the reading of sources does.

        Wikis store it, so the text that is hashed is spelled out here and does not follow the names in the code.
        """
        types = ", ".join(
            f"{key!r}: PageType(name={t.name!r}, folder={t.folder!r}, "
            f"description={t.description!r}, sections={t.sections!r})"
            for key, t in self.types.items()
        )
        return layout.digest(f"({self.guidance!r}, {self.language!r}, {{{types}}}, {self.tags!r})", 12)


def parse_schema(text: str) -> Schema:
    document = frontmatter.parse(re.sub(r"\r\n?", "\n", text))
    if document.error:
        raise UsageError(f"The frontmatter of SCHEMA.md is not valid YAML: {document.error}. Mend it and retry.")
    layout.require_known_format(_number(document, "format", 1))
    thresholds: dict[str, Any] = {
        key: _number(document, key, least) for key, least in _THRESHOLDS.items() if document.text(key)
    }
    language = language_code(document.text("language"))
    body = document.body
    parts = _parts(body)
    prose = [
        f"{title}: {words}" if title else words
        for title, part in parts
        if not _TYPES_HEADING.search(title) and not read_taxonomy(f"## {title}\n{part}")
        if (words := plain(re.sub(r"(?s)<!--.*?-->|```.*?```", "", part)))
    ]
    return Schema(
        domain=next((plain(part) for title, part in parts if _DOMAIN_HEADING.search(title)), ""),
        guidance="\n".join(prose),
        language="" if language == "auto" else language,
        types=_page_types("\n".join(part for title, part in parts if _TYPES_HEADING.search(title))),
        tags=read_taxonomy(body),
        autocommit=document.flag("autocommit"),
        markdown_links=_link_style(document) == "markdown",
        settings=document.meta,
        **thresholds,
    )


def with_domain_and_tags(text: str, domain: str | None, tags: dict[str, str]) -> str:
    """The text of SCHEMA.md with another taxonomy, and another domain if one is given. Both are Markdown."""
    for title, part in _parts(frontmatter.split(text)[1]):
        if domain and _DOMAIN_HEADING.search(title):
            text = text.replace(part, f"\n\n{domain}\n\n", 1)
        elif read_taxonomy(f"## {title}\n{part}"):
            listed = "".join(f"- `{tag}`: {note}\n" if note else f"- `{tag}`\n" for tag, note in tags.items())
            text = text.replace(part, f"\n\n{listed}\n", 1)
    return text


def _number(document: frontmatter.Document, key: str, least: int) -> int:
    value = document.text(key) or str(least)
    if not re.fullmatch(r"\d{1,9}", value) or int(value) < least:
        raise UsageError(f"SCHEMA.md has `{key}: {value}`. Make it a whole number, {least} or more.")
    return int(value)


def _link_style(document: frontmatter.Document) -> str:
    style = document.text("links") or "wikilinks"
    if style.lower() not in _LINK_STYLES:
        raise UsageError(f"SCHEMA.md has `links: {style}`. Make it {' or '.join(_LINK_STYLES)}.")
    return style.lower()


def _parts(body: str, level: int = 2) -> list[tuple[str, str]]:
    """The text under each heading of a level. The first part, before any, has no title."""
    headings = [block for block in blocks(body) if block.kind == "heading" and block.level <= level]
    ends = [*(block.start for block in headings), len(body)]
    return [("", body[: ends[0]])] + [
        (heading_text(body, block) if block.level == level else "", body[block.end : end])
        for block, end in zip(headings, ends[1:], strict=True)
    ]


def _page_types(text: str) -> dict[str, PageType]:
    """The three standard types, as changed or added to by `### name (folder/)` and its bullets."""
    types = dict(DEFAULT_TYPES)
    for title, part in _parts(text, 3):
        named = re.match(r"`?([\w -]*\w)`?\s*(?:[(（]`?([^()（）`/]+)/`?[)）])?", title)
        if not named:
            continue
        name = _TRANSLATED_TYPES.get(named[1], slug(re.sub(r"(?i) pages?$", "", named[1])))
        standard = DEFAULT_TYPES.get(name)
        sections: dict[str, str] = {}
        description = []
        for block in blocks(part):
            words = plain(part[block.content : block.end])
            if block.kind == "item":
                heading, *note = re.split("[:：]", words, maxsplit=1)
                sections[heading.strip()] = "".join(note).strip()
            elif block.kind == "paragraph":
                description.append(words)
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", name) + "s" if name.isascii() else name
        folder = slug(named[2]) if named[2] else standard.folder if standard else plural
        if f"{folder}/" in (layout.RAW, layout.QUERIES, layout.MEMORY):
            if name in ("query", "memory"):
                continue
            raise UsageError(f"SCHEMA.md puts {name} pages in {folder}/, which is reserved. Name another folder.")
        default = (standard or DEFAULT_TYPES[COMPARISON]).sections
        types[name] = PageType(name, folder, " ".join(description), sections or default)
    return types
