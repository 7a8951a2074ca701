"""The six core checks."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wikic import disk, layout
from wikic.markdown import frontmatter
from wikic.markdown.links import Resolver, find_links
from wikic.postings import split_backlinks
from wikic.schema import parse_schema
from wikic.stages.compile.document import body_hash
from wikic.workspace import decode


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    path: str
    line: int
    message: str


@dataclass(frozen=True)
class LintReport:
    findings: list[Finding]


def check(root: Path) -> Iterator[Finding]:
    paths = sorted(path for path, _ in disk.walk(root))
    texts = {path: decode(disk.read_file(root, path) or b"") for path in paths if path.endswith(".md")}
    schema, resolver = parse_schema(texts.get(layout.SCHEMA, "")), Resolver(paths)
    pages = list(filter(layout.is_page, paths))
    linked = {t for p in pages for x in split_backlinks(texts[p])[0] if (t := resolver.resolve(x, p)) != p}
    listed = {resolver.resolve(link, layout.INDEX) for link in find_links(texts.get(layout.INDEX, ""))}
    for path in [*pages, layout.INDEX]:
        for link in find_links(texts.get(path, "")):
            if resolver.resolve(link, path) is None:
                rule = "index-mismatch" if path == layout.INDEX else "broken-link"
                yield Finding(
                    rule,
                    "error",
                    path,
                    texts[path].count("\n", 0, link.start) + 1,
                    f"No page {link.target!r}.",
                )
    for page in pages:
        document = frontmatter.parse(texts[page])
        if document.error or not document.text("title"):
            yield Finding(
                "frontmatter",
                "error" if document.error else "warning",
                page,
                1,
                document.error or "No title.",
            )
        for tag in document.items("tags") if schema.tags else ():
            if tag not in schema.tags:
                yield Finding("unknown-tag", "warning", page, 1, f"{tag!r} is not in the taxonomy.")
        if document.flag("contested"):
            yield Finding("contested", "warning", page, 1, "Its sources disagree.")
        if page not in linked:
            yield Finding("orphan", "warning", page, 1, "No page links here.")
        if page not in listed:
            yield Finding("index-mismatch", "error", page, 1, "It is missing from index.md.")
    for raw in filter(layout.is_raw, texts):
        if frontmatter.parse(texts[raw]).text("sha256") not in ("", body_hash(texts[raw])):
            yield Finding("source-drift", "error", raw, 1, "It has changed since it was ingested.")
