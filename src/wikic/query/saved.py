"""Giving a saved answer again while its evidence is unchanged."""

from dataclasses import dataclass, replace
from pathlib import Path

from wikic.data import layout
from wikic.language import labels
from wikic.language.tokens import sequence
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain
from wikic.markdown.links import Link, link_key
from wikic.markdown.units import Unit, split_units, unit_key
from wikic.query.citing import supports
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding, overlap
from wikic.query.saving import is_untouched, paths_for
from wikic.query.wording import ROLES, Part
from wikic.search.index import File, any_of
from wikic.search.library import Library
from wikic.search.results import Support
from wikic.search.statements import Place
from wikic.stages.recheck import STALE, Note, is_caption, read_notes, same_words
from wikic.storage.snapshot import UnlistedSnapshot
from wikic.verify.cited import row_text
from wikic.workspace.overlay import decode


@dataclass(frozen=True)
class Saved:
    """`parts` is empty unless the answer can be given again. It is `outdated` if it should be marked stale."""

    path: str
    by: str
    parts: list[Part]
    outdated: bool


def fingerprints(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys("e" + layout.digest(finding.key, 6) for finding in findings))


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


def _part(unit: Unit, before: Unit) -> Part:
    """A cited unit as it was saved. The one after a code block only carries that block's footnote."""
    if is_caption(unit, before):
        return Part(before.text, (), form="code")
    if unit.kind in ("header", "row"):
        return Part(row_text(unit.text.partition("\n")[0]), (), unit.gap, unit.kind)
    form = "heading" if unit.text.startswith("**") else "prose"
    return Part(plain(unit.text), (), unit.gap + unit.marker or " ", form)


def _parts(evidence: Evidence, body: str) -> list[Part] | None:
    """None if any evidence is gone."""
    units = split_units(body)
    standing = {name: _support(evidence, note) for name, note in read_notes(units).items()}
    roles = {unit_key(spelling): role for role in ROLES for spelling in labels.spellings(role)}
    found = []
    for at, unit in ((at, unit) for at, unit in enumerate(units) if unit.notes):
        cited = tuple(filter(None, map(standing.get, unit.notes)))
        if len(cited) < len(unit.notes):
            return None
        part, role = _part(unit, units[at - 1]), roles.get(unit.section.lstrip("#"), "")
        found.append(replace(part, supports=cited, gap="\n- " if role else part.gap, role=role))
    return found


def find_saved(root: Path, evidence: Evidence, question: str, best: list[Finding]) -> Saved | None:
    """The saved answer to a question. It is out of date if it lost evidence, or the `best` now has something new."""
    files = UnlistedSnapshot(root)
    texts = {path: decode(data) for path in paths_for(question) if (data := files.read(path)) is not None}
    if not texts:
        return None
    path = next((path for path, text in texts.items() if is_untouched(text, question)), next(iter(texts)))
    document = frontmatter.parse(texts[path])
    parts = _parts(evidence, document.body)
    changed = not parts or not set(fingerprints(best)) <= set(document.items("basis"))
    stale = document.text("status") == STALE
    usable = parts if parts and not (changed or stale) and is_untouched(texts[path], question) else []
    return Saved(path, document.text("compiler"), usable, changed and not stale)


def status_of(library: Library, file: File) -> str:
    """The status of a file in `queries/`, which is stale as soon as something that it cites no longer stands."""
    document = frontmatter.parse(file.index.workspace.read(file.path) or "")
    lost = document.flag("derived") and _parts(Evidence(library, ""), document.body) is None
    return STALE if lost else file.status
