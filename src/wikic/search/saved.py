"""Filing an answer in `queries/`, and giving it again while its evidence is unchanged."""

import posixpath
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from wikic import labels, layout
from wikic.errors import ConflictError
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, one_line, plain, shorten
from wikic.markdown.links import Link, link_key, wikilink
from wikic.markdown.names import slug
from wikic.markdown.units import split_units, unit_key
from wikic.search.citing import supports
from wikic.search.entries import Place
from wikic.search.evidence import Evidence
from wikic.search.findings import Finding, overlap
from wikic.search.index import any_of
from wikic.search.parsing import Files
from wikic.search.results import Support
from wikic.search.tokens import name_key, sequence
from wikic.search.wording import DERIVED, ROLES, Said, word
from wikic.stages.answers import STALE, Note, own_start, read_notes, same_words, seal
from wikic.stages.pages import link_target
from wikic.stages.render import inert
from wikic.templating import template
from wikic.workspace import Workspace, decode

_TITLE_WIDTH = 200


@dataclass(frozen=True)
class Saved:
    """`sentences` is empty unless the answer can be given again. It is `outdated` if it should be marked stale."""

    path: str
    by: str
    sentences: list[Said]
    outdated: bool


def _asked(question: str) -> str:
    """The same for a question with other capitals, spacing or punctuation."""
    return layout.digest(" ".join(name_key(question)), 8)


def fingerprints(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys("e" + layout.digest(finding.key, 6) for finding in findings))


def _is_untouched(text: str, question: str) -> bool:
    """Whether the body of a saved answer holds nothing that a person typed."""
    document = frontmatter.parse(text)
    units = split_units(document.body)
    fixed = {unit_key(word(words, asked)) for words in (DERIVED, labels.RELATED, *ROLES) for asked in ("", "问")}
    fixed.add(unit_key(escape(document.text("title"))))
    notes = read_notes(units)
    return name_key(document.text("title")) == name_key(_title(question)) and all(
        unit.key.lstrip("#") in fixed
        or own_start(unit) == 0
        or (unit.kind == "note" and unit.key[2:-1] in notes)
        or re.fullmatch(r"\[\[[^\[\]]+\]\]", unit.text)
        for unit in units
    )


def _title(question: str) -> str:
    return inert(shorten(one_line(question), _TITLE_WIDTH))


def _paths(question: str) -> list[str]:
    """Where a question's answer may be. The later places serve when a person has edited the earlier ones."""
    name = f"{layout.QUERIES}{slug(question)[:60].strip('-')}-{_asked(question)}"
    return [f"{name}.md", *(f"{name}-{number}.md" for number in range(2, 10))]


def _confirmed(evidence: Evidence, path: str, note: Note, page: str | None) -> Support | None:
    """The citation of a footnote's words, if they are still in a file and in force."""
    terms = any_of(sequence(note.quote)[:30] or ["0"])
    for file in (f for index in evidence.library.indexes for f in index.files("f.path = ?", [path], evidence.only)):
        near = (Finding(p, s) for p in file.index.matching_in(file, terms, 50) for s in p.statements)
        there = (f for f in near if not f.places or overlap(Place(path, *note.lines), f.places[0]))
        same = [f for f in there if same_words(plain(f.text), note.quote)]
        if same and not any(map(evidence.corrections.overruling, same)):
            cited = supports(same[0])[0]
            whole = cited if len(same) == 1 else replace(cited, lines=note.lines, quote=note.quote)
            return replace(whole, page=page or cited.page)
    return None


def _support(evidence: Evidence, note: Note) -> Support | None:
    """A footnote as a citation, if its evidence still stands."""
    own = evidence.library.indexes[0]

    def paths(link: Link) -> list[str]:
        found = [file.path for file in own.files("f.key = ?", [link_key(link.target)], evidence.only)]
        return sorted(found, key=lambda path: not path.startswith(link.target))

    page = next(iter(paths(note.page)), None) if note.page else None
    targets = [note.target] if isinstance(note.target, str) else paths(note.target)
    return next(filter(None, (_confirmed(evidence, path, note, page) for path in targets)), None)


def _sentences(evidence: Evidence, body: str) -> list[Said] | None:
    """None if any evidence is gone."""
    units = split_units(body)
    standing = {name: _support(evidence, note) for name, note in read_notes(units).items()}
    roles = {unit_key(word(role, asked)): role for role in ROLES for asked in ("", "问")}
    found = []
    for unit in (unit for unit in units if unit.notes):
        cited = tuple(filter(None, map(standing.get, unit.notes)))
        if len(cited) < len(unit.notes):
            return None
        found.append(Said(plain(unit.text), cited, roles.get(unit.section.lstrip("#"), "")))
    return found


def find_saved(root: Path, evidence: Evidence, question: str, best: list[Finding]) -> Saved | None:
    """The saved answer to a question. It is out of date if it lost evidence, or the `best` now has something new."""
    files = Files(root)
    texts = {path: decode(data) for path in _paths(question) if (data := files.read(path)) is not None}
    if not texts:
        return None
    path = next((path for path, text in texts.items() if _is_untouched(text, question)), next(iter(texts)))
    document = frontmatter.parse(texts[path])
    sentences = _sentences(evidence, document.body)
    changed = not sentences or not set(fingerprints(best)) <= set(document.items("basis"))
    stale = document.text("status") == STALE
    usable = sentences if sentences and not (changed or stale) and _is_untouched(texts[path], question) else []
    return Saved(path, document.text("compiler"), usable, changed and not stale)


def _note(workspace: Workspace, cited: Support) -> str:
    path, (first, last) = cited.raw or cited.page or "", cited.lines
    if cited.layer:
        target = f"`{path.replace('`', '')}`"
    elif re.search(r"[#|^\[\]`$%<]", path):  # Only a file that somebody dropped in can be named so.
        target = f"[source]({quote(posixpath.relpath(path, layout.QUERIES))})"
    elif cited.raw:
        target = wikilink(path, frontmatter.parse(workspace.read(path) or "").text("title"))
    else:
        target = wikilink(link_target(workspace, path), workspace.title(path))
    place = f"line {first}" if first == last else f"lines {first}-{last}"
    on = f", on {wikilink(link_target(workspace, cited.page))}" if cited.raw and cited.page and not cited.layer else ""
    return f"{target}, {place}{on}: “{escape(plain(cited.quote))}”"


def _head(old: str, meta: dict[str, Value]) -> str:
    """New frontmatter, or the old brought up to date, with whatever a person added to it."""
    if not old:
        return frontmatter.dump(meta)
    for key in ("sources", "updated", "status", "compiler", "basis"):
        old = frontmatter.splice(old, key, meta[key])
    return old


def page(
    workspace: Workspace, question: str, sentences: list[Said], by: str, basis: list[str], today: str
) -> tuple[str, str]:
    """The path and text of a saved answer. It never takes the place of one that a person has edited."""
    texts = {path: workspace.read(path) for path in _paths(question)}
    free = [path for path, text in texts.items() if text is None or _is_untouched(text, question)]
    if not free:
        raise ConflictError(f"Every saved answer to this question was edited by hand. Move {min(texts)} elsewhere.")
    path = min(free, key=lambda path: texts[path] is None)
    notes: list[tuple[str, str]] = []
    parts: dict[str, list[str]] = {role: [] for role in ROLES}
    for said in sentences:
        text = escape(said.text)
        ids = [f"{seal(text)}{len(notes) + at}" for at in range(len(said.supports))]
        notes += [(name, _note(workspace, cited)) for name, cited in zip(ids, said.supports, strict=True)]
        parts[said.role].append(text + "".join(f"[^{name}]" for name in ids))
    own = [cited for said in sentences for cited in said.supports if not cited.layer]
    pages = dict.fromkeys(cited.page for cited in own if cited.page)
    parts[labels.RELATED] = [wikilink(link_target(workspace, one), workspace.title(one)) for one in pages]
    meta: dict[str, Value] = {
        "title": _title(question),
        "type": "query",
        "summary": word(DERIVED, question),
        "tags": [],
    }
    meta |= {"sources": sorted({cited.raw for cited in own if cited.raw}), "created": today, "updated": today}
    meta |= {"status": "active", "owner": "wikic", "compiler": by, "derived": True, "basis": basis}
    return path, template("layouts/answer.md.j2").render(
        head=(head := _head(frontmatter.split(texts[path] or "")[0], meta)),
        title=escape(frontmatter.parse(head).text("title")),
        notice=word(DERIVED, question),
        parts=[(word(role, question), lines) for role, lines in parts.items()],
        notes=notes,
    )
