"""Index: one line a page in index.md. Whatever else people wrote there stays."""

import re

from wikic import labels, layout
from wikic.markdown.links import find_links, link_key
from wikic.stages.pages import link_target
from wikic.templating import template
from wikic.workspace import Changes, Workspace

_FOLDERS = ["entities", "concepts", "comparisons", "queries", "memory"]
_TOTAL = re.compile(r"((?:Total pages|页面总数|总页数)\**[:：]\** *)\d+", re.I)
_ENTRY = re.compile(r"\s*[-*+] +\**\[")


def empty_index(language: str) -> str:
    return template("layouts/index.md.j2").render(word=lambda words: labels.label(words, language))


def _entries(workspace: Workspace) -> dict[str, str]:
    entries = dict(workspace.lookup("entry"))
    seen: dict[str, str] = {}
    for page in list(entries):
        for twin in {page, seen.setdefault(layout.stem(page).casefold(), page)} - {page}:
            for path in (page, twin):
                entries[path] = entries[path].replace(f"[[{layout.stem(path)}", f"[[{link_target(workspace, path)}", 1)
    return entries


def _is_ours(workspace: Workspace, page: str) -> bool:
    owner = workspace.owner(page)
    record = workspace.record(owner) if owner else None
    return not record.head.adopted if record else page in workspace.changes or page.startswith(layout.MEMORY)


def _revised(workspace: Workspace, lines: list[str], entries: dict[str, str]) -> tuple[list[str], set[str]]:
    """The lines with our entries up to date, and the pages that they list."""
    by_line = {line: page for page, line in entries.items()}
    vanished = {link_key(path) for path in workspace.dirty if layout.is_page(path) and path not in entries}
    kept, listed = [], set()
    for line in lines:
        if page := by_line.get(line):
            kept += [] if page in listed else [line]
            listed.add(page)
            continue
        links = find_links(line)
        pages = [workspace.resolve(link, layout.INDEX) or "" for link in links]
        if links and _ENTRY.match(line) and not line[: links[0].start].strip(" -*+"):
            if pages[0] not in entries and link_key(links[0].target) in vanished:
                continue
            if (
                pages[0] in entries
                and len(links) == 1
                and _is_ours(workspace, pages[0])
                and re.search(r"\]\]( — | \(|$)", line)
            ):
                continue
        kept.append(line)
        listed.update(pages)
    return kept, listed


def _rank(heading: str) -> int:
    name = labels.label(heading.lstrip("# "), "en").lower()
    return _FOLDERS.index(name) if name in _FOLDERS else len(_FOLDERS)


def _is_heading_of(heading: str, folder: str) -> bool:
    names = labels.spellings(folder.capitalize())
    return any(re.match(rf"(?i)## \W*{re.escape(name)}(?![a-z])", heading) for name in names)


def _sort_key(line: str) -> str:
    return re.split(r"[|\]]", line, maxsplit=1)[0]


def index(workspace: Workspace) -> Changes:
    old, language = workspace.read(layout.INDEX), workspace.schema.language
    text = old if old and old.strip() else empty_index(language)
    newline = "\r\n" if "\r\n" in text else "\n"
    entries = _entries(workspace)
    lines, listed = _revised(workspace, text.removesuffix(newline).split(newline), entries)
    sections: list[list[str]] = [[]]
    for line in lines:
        sections += [[]] if line.startswith("## ") else []
        sections[-1].append(line)
    missing: dict[str, list[str]] = {}
    for page in entries.keys() - listed:
        missing.setdefault(page.partition("/")[0], []).append(entries[page])
    ours = set(entries.values())
    for folder, added in sorted(missing.items()):
        section = next((s for s in sections[1:] if _is_heading_of(s[0], folder)), None)
        if section is None:
            section = [f"## {labels.label(folder.capitalize(), language)}"]
            later = (
                at for at, s in enumerate(sections) if at and (_rank(s[0]), s[0]) > (_rank(section[0]), section[0])
            )
            sections.insert(next(later, len(sections)), section)
        body = [line for line in section[1:] if line]
        if ours.issuperset(body):
            section[1:] = ["", *sorted(body + added, key=_sort_key)]
        else:
            end = max(at for at, line in enumerate(section) if line.strip()) + 1
            section[end:end] = ([] if _ENTRY.match(section[end - 1]) else [""]) + sorted(added, key=_sort_key)
    if missing or len(lines) != text.removesuffix(newline).count(newline) + 1:
        folders = {path.partition("/")[0] for path in workspace.dirty if layout.is_page(path)}
        emptied = [s for s in sections[1:] if not any(s[1:]) and any(_is_heading_of(s[0], f) for f in folders)]
        sections = [section for section in sections if not any(section is empty for empty in emptied)]
        text = (newline * 2).join(newline.join(section).rstrip("\r\n") for section in sections if section) + newline
    text = _TOTAL.sub(rf"\g<1>{len(entries)}", text, count=1)
    return {} if text == old else {layout.INDEX: text}
