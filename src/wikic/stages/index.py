"""Index: one line a page in index.md, by theme in reading order, or else by folder. What people wrote there stays."""

import re
from collections.abc import Collection, Set
from functools import cache
from urllib.parse import unquote

from wikic.data import layout
from wikic.data.index_lines import ENTRY, TOTAL, is_entry
from wikic.language import labels
from wikic.markdown import frontmatter
from wikic.markdown.inline import escape, one_line
from wikic.markdown.links import find_links, link_key, markdown_link
from wikic.markdown.spans import mask
from wikic.markdown.templating import template
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.themes import outlined_pages
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import link_target
from wikic.workspace.postings import listings

_LINK = re.compile(r"- (?:\[\[[^\]]*\]\]|\[[^\[\]]*\]\(([^()\s]*)\))")
_MAY_HIDE = re.compile(r"^[^\[]*(?:```|~~~)|<!--|%%")
_FOLDERS = ["entities", "concepts", "comparisons", "queries", "memory", "sources"]
_WRAPPED_LINE = r"\r?\n {2,4}(?![-*+] |\d+[.)] )\S[^\r\n]*"
_FORMATTED_ENTRY = re.compile(rf"^(?:[*+] |- (?=[^\r\n]*+{_WRAPPED_LINE}))(\[[^\r\n]*(?:{_WRAPPED_LINE})*)", re.M)


def empty_index(language: str) -> str:
    return template("data/templates/index.md.j2").render(word=lambda words: labels.label(words, language))


def _as_posted(workspace: Workspace) -> dict[str, str]:
    return dict(workspace.lookup("entry") + workspace.lookup("source-entry"))


def _entries(workspace: Workspace, markdown: bool) -> dict[str, str]:
    """Each page's line, in one style of link."""
    entries = _as_posted(workspace)
    if markdown:
        return {page: _with_markdown_link(entry, page) for page, entry in entries.items()}
    seen: dict[str, str] = {}
    for page in list(entries):
        for twin in {page, seen.setdefault(layout.stem(page).casefold(), page)} - {page}:
            for path in (page, twin):
                entries[path] = entries[path].replace(f"[[{layout.stem(path)}", f"[[{link_target(workspace, path)}", 1)
    return entries


def _with_markdown_link(entry: str, page: str) -> str:
    target, _, label = entry.removeprefix("- [[").partition("]]")[0].partition("|")
    return f"- {markdown_link(page, layout.INDEX, label or target)}{_after_link(entry)}"


def _restyled(workspace: Workspace, lines: list[str], entries: dict[str, str]) -> list[str]:
    """The lines with our entries in the schema's style of link.

    Another tool may write entries as we would in Markdown, so those change only if a compiled page's is among them.
    """
    markdown = workspace.schema.markdown_links
    if all(line.startswith("- [[") != markdown for line in lines if line.startswith("- [")):
        return lines
    others = {_link_of(entry): (page, entry) for page, entry in _entries(workspace, not markdown).items()}
    found = {at: others[_link_of(line)] for at, line in enumerate(lines) if _link_of(line) in others}
    ours = {at: page for at, (page, entry) in found.items() if lines[at].startswith(entry)}
    if not (markdown or any(_is_compiled(workspace, page) for page in ours.values())):
        return lines
    ours |= {at: page for at, (page, _) in found.items() if _is_compiled(workspace, page)}  # Their summary has changed.
    return [_link_of(entries[ours[at]]) + _after_link(line) if at in ours else line for at, line in enumerate(lines)]


def _is_compiled(workspace: Workspace, page: str) -> bool:
    owner = workspace.owner(page)
    record = workspace.record(owner) if owner else None
    return not record.head.adopted if record else page.startswith(layout.MEMORY)


def _link_of(entry: str) -> str:
    """The bullet and the link that an entry begins with."""
    found = _LINK.match(entry)
    return found[0] if found else ""


def _target_of(entry: str) -> str:
    """The same without a wikilink's label."""
    return _link_of(entry).partition("|")[0].rstrip("]")


def _after_link(entry: str) -> str:
    return entry[len(_link_of(entry)) :]


def _updated(workspace: Workspace, line: str, page: str, entry: str, stored: str) -> str | None:
    """A page's line as it should now be. None means that it is ours and out of date, and is to be made anew."""
    old, known = _after_link(line), _after_link(stored)
    if known and old.startswith(known) and not re.fullmatch(r"| \(.*\)", remark := old[len(known) :]):
        return line if entry == stored else entry + remark
    in_our_style = line.startswith("- [[") or workspace.schema.markdown_links
    if len(find_links(line)) > 1 or not (in_our_style and _link_of(line) and re.match(r" — | \(|$", old)):
        return line
    rewritten = page in workspace.changes and (not stored or old == known or _is_derived(workspace, page))
    return None if rewritten or _is_compiled(workspace, page) else line


def _is_derived(workspace: Workspace, page: str) -> bool:
    return frontmatter.parse(workspace.read(page) or "").text("owner") == "wikic"


def _untouched(workspace: Workspace, entries: dict[str, str]) -> dict[str, str]:
    """By the link of their entries, the pages whose lines stand as the last compile left them."""
    if layout.INDEX in workspace.dirty:
        return {}
    return {_target_of(entry): page for page, entry in entries.items() if page not in workspace.dirty}


def _revised(workspace: Workspace, lines: list[str], entries: dict[str, str]) -> tuple[list[str], set[str]]:
    """The lines with our entries up to date, and the pages that they list."""
    by_line = {line: page for page, line in entries.items()}
    stored = _as_posted(workspace.stored)
    if workspace.schema.markdown_links:
        stored = {page: _with_markdown_link(entry, page) for page, entry in stored.items()}
    vanished = {link_key(path) for path in workspace.dirty if layout.is_page(path) and path not in entries}
    hidden, untouched = _hidden_lines(lines), _untouched(workspace, entries)
    kept, listed, heading = [], set(), ""
    themes = cache(lambda: {_heading(listing.theme) for listing in listings(workspace.lookup("listing"))})
    for number, whole in enumerate(lines):
        line = whole.rstrip("\r")
        heading = line if line.startswith("## ") else heading
        if number not in hidden and (page := by_line.get(line)):
            kept += [] if page in listed else [whole]
            listed.add(page)
            continue
        if number not in hidden and line.count("[") <= 2 and (page := untouched.get(_target_of(line))):
            kept.append(whole)
            listed.add(page)
            continue
        links = [] if number in hidden else find_links(line)
        pages = [workspace.resolve(link, layout.INDEX) or "" for link in links]
        if links and is_entry(line, links[0]):
            if pages[0] in entries:
                new = _updated(workspace, line, pages[0], entries[pages[0]], stored.get(pages[0], ""))
                if new is None and (pages[0] in listed or heading not in themes()):
                    continue
                whole = (new or entries[pages[0]]) + whole[len(line) :]
            elif link_key(links[0].target) in vanished:
                continue
        kept.append(whole)
        listed.update(pages)
    return kept, listed


def _hidden_lines(lines: list[str]) -> set[int]:
    """The lines that are wholly inside code or a comment."""
    if not any(map(_MAY_HIDE.search, lines)):
        return set()
    masked = mask("\n".join(lines)).split("\n")
    return {number for number, line in enumerate(masked) if line and not line.strip("\0\r")}


def _heading(theme: str) -> str:
    return f"## {escape(theme)}"


def _rank(heading: str) -> int:
    name = labels.label(heading.lstrip("# "), "en").lower()
    return _FOLDERS.index(name) if name in _FOLDERS else len(_FOLDERS)


def _is_heading_of(heading: str, folder: str) -> bool:
    names = labels.spellings(folder.capitalize())
    return any(re.match(rf"(?i)## \W*{re.escape(name)}(?![a-z])", heading) for name in names)


def _sort_key(line: str) -> str:
    """The name that an entry links to, so that both styles of link give one order."""
    found = _LINK.match(line)
    if found and found[1]:
        return f"- [[{layout.stem(unquote(found[1]))}"
    return re.split(r"[|\]]", line, maxsplit=1)[0]


def _section_for(sections: list[list[str]], group: str, language: str, blank: str, themes: Set[str]) -> list[str]:
    """The section for a `group`: a folder, or the heading of one of the `themes`. It is made if there is none."""
    heading = group if group in themes else f"## {labels.label(group.capitalize(), language)}"
    for section in sections[1:]:
        if (line := section[0].rstrip()) == heading or (line not in themes and _is_heading_of(line, group)):
            return section

    def place(line: str) -> tuple[int, str]:
        """Themes come first, in the order in which they were made."""
        return (-1, "") if line.rstrip() in themes else (_rank(line), line)

    later = (at for at, section in enumerate(sections) if at and place(section[0]) > place(heading))
    at = next(later, len(sections))
    if sections[at - 1] and sections[at - 1][-1].strip():
        sections[at - 1].append(blank)
    sections.insert(at, [heading + blank, blank] if at < len(sections) else [heading + blank])
    return sections[at]


def _themes(workspace: Workspace, lines: list[str]) -> dict[str, str]:
    """The heading of each page that a model gave a theme. An index that lists a page's folder keeps to that."""
    themed = [listing for listing in listings(workspace.lookup("listing")) if listing.theme]
    if not themed:
        return {}
    stored = {_heading(listing.theme) for listing in listings(workspace.stored.lookup("listing"))}
    headings = [line for line in lines if line.startswith("## ") and line.rstrip() not in stored]
    is_listed = cache(lambda folder: any(_is_heading_of(heading, folder) for heading in headings))
    return {page.page: _heading(page.theme) for page in themed if not is_listed(page.page.partition("/")[0])}


def _add(section: list[str], added: list[str], ours: set[str], blank: str, last: bool, by_name: bool) -> None:
    """Entries go `by_name` among ours, or else after them, and after anything that a person wrote."""
    added = [line + blank for line in (sorted(added, key=_sort_key) if by_name else added)]
    filled = [at for at, line in enumerate(section) if at and line.strip()]
    if not filled:
        section[1:] = [blank, *added] if last else [blank, *added, blank]
    elif by_name and ours.issuperset(line.rstrip("\r") for line in section[filled[0] : filled[-1] + 1]):
        section[filled[0] : filled[-1] + 1] = sorted(section[filled[0] : filled[-1] + 1] + added, key=_sort_key)
    else:
        end = filled[-1] + 1
        section[end:end] = ([] if ENTRY.match(section[end - 1]) else [blank]) + added


def _without_emptied(sections: list[list[str]], before: list[list[str]]) -> list[list[str]]:
    """Without the headings whose last entry has just gone."""
    filled = {section[0] for section in before[1:] if "".join(section[1:]).strip()}
    kept = [s for at, s in enumerate(sections) if not at or "".join(s[1:]).strip() or s[0] not in filled]
    while kept[-1] is not sections[-1] and kept[-1] and not kept[-1][-1].strip():
        kept[-1].pop()
    return kept


def _unformatted(stored: Workspace, text: str) -> str:
    """The index with our entries each on one line again, where a formatter wrapped them or changed their bullets."""

    def restored(entry: re.Match[str]) -> str:
        page = stored.resolve(find_links(entry[1])[0], layout.INDEX) if find_links(entry[1]) else None
        ours = page and (_is_compiled(stored, page) or _is_derived(stored, page))
        return f"- {one_line(entry[1])}" if ours else entry[0]

    return _FORMATTED_ENTRY.sub(restored, text)


def _sections(lines: list[str]) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    hidden = _hidden_lines(lines)
    for number, line in enumerate(lines):
        sections += [[]] if line.startswith("## ") and number not in hidden else []
        sections[-1].append(line)
    return sections


def _refiled(workspace: Workspace, outlined: Collection[str]) -> dict[str, str]:
    """The heading so far of each page that has changed its theme, or is `outlined` anew."""
    changed = map(layout.page_of_record, filter(workspace.changes.__contains__, workspace.dirty_in(layout.RECORDS)))
    pairs = {page: (workspace.stored.record(page), workspace.record(page)) for page in {*changed, *outlined}}
    return {
        page: _heading(old.head.theme)
        for page, (old, new) in pairs.items()
        if old and new and old.head.theme and (page in outlined or old.head.theme != new.head.theme)
    }


def _unplaced(lines: list[str], entries: dict[str, str], refiled: dict[str, str]) -> list[str]:
    """The lines without the entries of `refiled` pages, unless a person moved them or wrote in their section."""
    sections, pages = _sections(lines), {entry: page for page, entry in entries.items()}
    kept = [list(section) for section in sections]
    for section in kept[1:]:
        heading, *rest = (line.rstrip() for line in section)
        if all(line in pages for line in rest if line):
            section[1:] = [line for line in section[1:] if refiled.get(pages.get(line.rstrip(), "")) != heading]
    return [line for section in _without_emptied(kept, sections) for line in section]


def _with_pointer(workspace: Workspace, text: str, blank: str) -> str:
    """When a model first writes the overview, a line below the total points to it. It goes when that text does."""
    records = [view.record(layout.OVERVIEW) for view in (workspace, workspace.stored)]
    now, before = (bool(record and record.lines) for record in records)
    head = next((record.head for record in records if record), None)
    if head is None or before == now:
        return text
    links = (f"[[overview|{head.title}]]", markdown_link(layout.OVERVIEW, layout.INDEX, head.title))
    words = labels.label("Start with the {overview}.", head.language)
    lines = [f"\n>{blank}\n> {words.format(overview=link)}{blank}" for link in links]
    text = text.replace(lines[0], "").replace(lines[1], "")
    line = lines[workspace.schema.markdown_links] if now else ""
    return re.sub(rf"(?im)^> {TOTAL.pattern}\r?$", lambda total: total[0] + line, text, count=1)


def _language(workspace: Workspace) -> str:
    """The schema's language, or else the one that a model drafted the overview in."""
    overview = None if workspace.schema.language else workspace.record(layout.OVERVIEW)
    return overview.head.language if overview and overview.head.drafted else workspace.schema.language


def index(workspace: Workspace, inputs: Inputs) -> Outcome:
    old, language = workspace.read(layout.INDEX), _language(workspace)
    untranslated = bool(language) and old == empty_index("")
    text = old if old and old.strip() and not untranslated else empty_index(language)
    text = unformatted = _unformatted(workspace.stored, text)
    blank = "\r" if "\r\n" in text else ""
    entries, before = _entries(workspace, workspace.schema.markdown_links), text.removesuffix("\n").split("\n")
    lines = _restyled(workspace, before, entries) if workspace.dirty & {layout.SCHEMA, layout.INDEX} else before
    lines, listed = _revised(workspace, lines, entries)
    if refiled := _refiled(workspace, outlined := outlined_pages(workspace, inputs)):
        lines, listed = _revised(workspace, _unplaced(lines, entries, refiled), entries)
    missing: dict[str, list[str]] = {}
    unlisted = sorted(entries.keys() - listed)
    themes = _themes(workspace, before) if unlisted else {}
    for page in dict.fromkeys([*(page for page in outlined if page in themes and page in unlisted), *unlisted]):
        missing.setdefault(themes.get(page) or page.partition("/")[0], []).append(entries[page])
    if missing or lines != before:
        if lines and not text.endswith("\n"):
            lines[-1] = lines[-1].removesuffix("\r") + blank
        sections, ours, headings = _sections(lines), set(entries.values()), set(themes.values())
        for group, added in missing.items():
            section = _section_for(sections, group, language, blank, headings)
            _add(section, added, ours, blank, section is sections[-1], by_name=group not in headings)
        text = "".join(f"{line}\n" for section in _without_emptied(sections, _sections(before)) for line in section)
    text = _with_pointer(workspace, text, blank)
    text = TOTAL.sub(rf"\g<1>{len(workspace.lookup('entry'))}", text, count=1)
    return Outcome({} if text == unformatted and old and old.strip() else {layout.INDEX: text})
