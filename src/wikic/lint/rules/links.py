"""Rules about links between pages."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from wikic.data import layout
from wikic.language import labels
from wikic.language.words import language_of
from wikic.lint.facts import BACKLINK, CITATION, EMBED, HEAD, OURS, Ref
from wikic.lint.findings import ERROR, INFO, WARNING
from wikic.lint.rule import Edit, Fix, Problem, rule
from wikic.lint.similar_names import loose
from wikic.lint.survey import Survey
from wikic.markdown import frontmatter
from wikic.markdown.blocks import blocks, heading_text
from wikic.markdown.links import Link, find_links, link_key, markdown_link, wikilink
from wikic.workspace.postings import backlinks_span

_BLOCK_ID = re.compile(r"\^([A-Za-z0-9-]+)[ \t\r]*$", re.M)
_HTML_ID = re.compile(r"""\b(?:id|name)=["']([^"'\n]+)|\{#([\w-]+)""")


@lru_cache(maxsize=4)
def _links_by_line(text: str) -> dict[tuple[int, str], list[Link]]:
    found: dict[tuple[int, str], list[Link]] = {}
    line, counted = 1, 0
    for link in find_links(text):
        line, counted = line + text.count("\n", counted, link.start), link.start
        found.setdefault((line, link.target), []).append(link)
    return found


def located(survey: Survey, path: str, ref: Ref) -> Link | None:
    """A link with its offsets. Of several to one target on one line, the first: the next pass takes the rest."""
    return next(iter(_links_by_line(survey.text(path)).get((ref[2], ref[0]), ())), None)


def repointed(survey: Survey, path: str, ref: Ref) -> Fix | None:
    """The edit that makes a dead link lead to the file that it surely means, and show the same words."""
    meant = survey.meant(ref[0])
    link = located(survey, path, ref) if meant and meant != path and not ref[3] & (HEAD | OURS) else None
    if not meant or not link or re.search(r"[#|^\[\]]", meant):
        return None
    text, target = survey.text(path), meant if link.bare else survey.link_to(meant)
    written = text[link.start : link.end]
    if link.markdown:
        address = quote(posixpath.relpath(meant, posixpath.dirname(path) or "."))
        found = re.compile(r"\]\(\s*(?:<([^>#]*)|((?:[^\s()#]|\([^\s()]*\))*))").match(
            written, 1 + link.embed + len(link.label)
        )
        start, end = found.span(found.lastindex or 0) if found else (0, 0)
        return Edit(link.start + start, link.start + end, address) if found else None
    if link.target not in written or (link.bare and " " in meant):
        return None
    new = written.replace(link.target, target, 1)
    if not (link.label or link.embed or link.bare or "/" in link.target or "|" in written):
        row = text[text.rfind("\n", 0, link.start) + 1 : link.start] + text[link.end :].partition("\n")[0]
        new = new[:-2] + ("\\|" if "|" in re.sub(r"\[\[.*?\]\]", "", row) else "|") + f"{link.target}]]"
    return Edit(link.start, link.end, new)


def did_you_mean(survey: Survey, target: str) -> str:
    suggestion = survey.suggestion(target)
    return f" Did you mean [[{survey.link_to(suggestion)}]]?" if suggestion else ""


def _bare(heading: str) -> str:
    """What Obsidian's and GitHub's ways of writing a heading in a link have in common."""
    return re.sub(r"[\W_]+", "", loose(heading)) or heading.strip()


@lru_cache(maxsize=1024)
def _anchors(text: str) -> dict[str, str]:
    body = frontmatter.split(text)[1]
    headings = [heading_text(body, block) for block in blocks(body) if block.kind == "heading"]
    anchors = {f"^{name.lower()}": f"^{name}" for name in _BLOCK_ID.findall(body)}
    return anchors | {_bare(name): name for name in [*map("".join, _HTML_ID.findall(body)), *headings]}


def _missing_anchor(text: str, anchor: str) -> str | None:
    """What to say if a page lacks a heading or block."""
    from difflib import get_close_matches

    anchors = _anchors(text)
    if anchor.startswith("^"):
        return None if anchor.lower() in anchors else f"no block {anchor}."
    if re.fullmatch(r"L\d+(-L?\d+)?|top", anchor) or anchors.keys() & {
        _bare(anchor),
        _bare(re.sub(r"-\d+$", "", anchor)),
    }:
        return None
    for part in anchor.split("#"):
        if _bare(part) not in anchors:
            close = get_close_matches(_bare(part), list(anchors), 1, 0.7)
            return f'no heading "{part}".' + (f' Did you mean "{anchors[close[0]]}"?' if close else "")
    return None


@rule(
    "broken-link",
    ERROR,
    fix="A link is repointed when exactly one page has its text as a title or alias, or its file is in another "
    "folder. It shows the same words as before. No page is ever created.",
)
def broken_link(survey: Survey) -> Iterator[Problem]:
    """A link or embed leads to no file, or to a heading or block that the file lacks.

    Links resolve as in Obsidian: by file name or path, without regard to case or Unicode form, and never
    by title or alias. Code, formulas and comments hold no links. Mend the link, or ingest a source about
    the page that it asks for.
    """
    for path, ref in survey.dead:
        target, _, line, flags = ref
        if path != layout.INDEX and not flags & CITATION:
            what = "embedded file" if flags & EMBED else "page or file"
            fix = "render" if flags & OURS else repointed(survey, path, ref)
            yield Problem(path, line, f'There is no {what} "{target}".{did_you_mean(survey, target)}', target, fix=fix)
    for path in [path for path, page in survey.linking.items() if page.anchored]:
        for (target, anchor, line, _), found in survey.links(path):
            if (
                anchor
                and found
                and found[0].endswith(".md")
                and (lack := _missing_anchor(survey.text(found[0]), anchor))
            ):
                yield Problem(path, line, f"{found[0] if target else 'This page'} has {lack}", f"{target}#{anchor}")


@rule("ambiguous-link", WARNING)
def ambiguous_link(survey: Survey) -> Iterator[Problem]:
    """A link could mean several files.

    Readers differ in which one they open. Put the folder in the link, as in `[[entities/mercury]]`.
    A page wins over a raw or archived file of the same name, and that is not reported.
    """
    for path, (target, _, line, _), found in survey.ambiguous:
        yield Problem(path, line, f'"{target}" could be {" or ".join(found[:4])}. Add the folder.', target)


def _knowledge(survey: Survey) -> Iterator[str]:
    """The pages that should have links to and from others: not memory, saved answers or sub-pages."""
    return (p for p, page in survey.pages.items() if page.kind in ("written", "compiled") and p not in survey.parts)


@rule("orphan", WARNING)
def orphan(survey: Survey) -> Iterator[Problem]:
    """No other page links to a page.

    Links from the index, the log and Backlinks sections do not count. Memory entries, saved answers and
    sub-pages are exempt. Link to the page from a related one, or retire it with `wikic archive`.
    """
    linked = set(survey.graph.inbound)
    linked.update(whole for part, whole in survey.parts.items() if part in linked)
    return (Problem(path, 1, "No other page links here.") for path in _knowledge(survey) if path not in linked)


@rule("few-links", WARNING)
def few_links(survey: Survey) -> Iterator[Problem]:
    """A page links to fewer than `min_links` other pages.

    Backlinks and links to raw files do not count. A page and its sub-pages count together. On a page that
    wikic compiled this is only information, since it gains links as related sources arrive.
    """
    wanted, outbound = survey.settings.schema.min_links, dict(survey.graph.outbound)
    for part, whole in survey.parts.items():
        outbound[whole] = list({*outbound[whole], *outbound[part]})
    for path in _knowledge(survey):
        if (count := len(outbound[path])) < wanted and path not in survey.files.unreadable:
            message = f"It links to {count} other {'page' if count == 1 else 'pages'}, and should link to {wanted}."
            yield Problem(path, 1, message, severity=INFO if survey.pages[path].kind == "compiled" else "")


def _link(survey: Survey, path: str, target: str) -> str:
    """A link from one page to another, in the schema's style."""
    title = survey.pages[target].title
    if survey.settings.head.text("links").lower() == "markdown":
        return markdown_link(target, path, title)
    return wikilink(survey.link_to(target), title)


def _with_backlinks(survey: Survey, path: str, sources: list[str]) -> Edit:
    text = survey.text(path)
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [f"- {_link(survey, path, source)}" for source in sources]
    start, end = backlinks_span(text)
    section = text[start:end].strip()
    if not end:
        lines[:0] = ["", f"## {labels.label(labels.BACKLINKS, language_of(frontmatter.split(text)[1]))}", ""]
    elif not re.match(r"[-*+] ", section.rpartition("\n")[2]):
        lines.insert(0, "")
    at = len(text[: end or len(text)].rstrip())
    at += len(text[at:]) - len(text[at:].lstrip(" \t"))
    return Edit(at, at, "".join(newline + line for line in lines))


@rule("missing-backlink", WARNING, fix="The link is added under Backlinks. A compiled page is rendered again.")
def missing_backlink(survey: Survey) -> Iterator[Problem]:
    """A page does not link back to a page that links to it.

    Only pages that keep backlinks are checked: those that wikic compiled, and those with a `## Backlinks`
    section. With `lint_backlinks: true` every page is.
    """
    everywhere = survey.settings.head.flag("lint_backlinks")
    for path, page in survey.pages.items():
        if page.backlinks is None and not (everywhere and page.kind == "written"):
            continue
        linking = survey.graph.inbound.get(path, ())
        sources = [source for source in linking if source in survey.pages and survey.pages[source].kind != "memory"]
        listed = survey.reached[path] | {survey.resolve(to, path) for to in (*page.backward, *(page.backlinks or ()))}
        if missing := [source for source in sources if source not in listed]:
            fix: Fix = "render" if page.kind == "compiled" else _with_backlinks(survey, path, missing)
            line = next((ref[2] for ref, _ in survey.links(path) if ref[3] & BACKLINK), 1)
            yield from (Problem(path, line, f"{s} links here, and is not linked back.", s, fix=fix) for s in missing)


@rule("wanted-page", INFO)
def wanted_page(survey: Survey) -> Iterator[Problem]:
    """Several pages link to the same page, and it does not exist.

    These are the gaps most worth a source. Each link is a `broken-link` as well.
    """
    wanted: dict[str, dict[str, Ref]] = {}
    for path, ref in survey.dead:
        if path != layout.INDEX and not ref[3] & (EMBED | BACKLINK) and layout.RAW not in ref[0]:
            wanted.setdefault(loose(link_key(ref[0])), {}).setdefault(path, ref)
    for name, linking in wanted.items():
        path, (target, _, line, _) = next(iter(linking.items()))
        if len(linking) > 1 and not survey.meant(target):
            yield Problem(path, line, f'{len(linking)} pages link to "{target}". Ingest a source about it.', name)
