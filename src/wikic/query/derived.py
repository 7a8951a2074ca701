"""Reading what wikic keeps about a wiki: the overview, the pages of sources, and the log."""

import json
import re
from dataclasses import dataclass, replace

from wikic.data import layout
from wikic.data.passages import BUILTIN
from wikic.language import labels
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain, shorten, width
from wikic.markdown.units import split_units, unit_key
from wikic.query.citing import as_part
from wikic.query.corrections import Corrections
from wikic.query.passages import Whole, findings_in
from wikic.query.wording import Part
from wikic.search.index import File, Passage, SearchIndex
from wikic.search.parsing import parse_file
from wikic.search.statements import Statement

LONGEST_PAGE = 8000  # Columns.
MOST_LINES = 20  # Of one entry of the log.

_ENTRY = re.compile(r"## \[(\d{4}-\d\d-\d\d)[^\]]*\] *(\w*)")
_PATH = re.compile(r"`([^`]+\.md)`")
_UNEVENTFUL = ("query", "lint", "hold", "reject", "init")
_NOT_SHOWN = set(map(unit_key, labels.LINK_SECTIONS))


@dataclass
class DerivedPage:
    """`parts` are the page as it stands, and `cited` its sentences that rest on sources."""

    path: str
    parts: list[Part]
    cited: Whole
    by_model: bool


def _findings(index: SearchIndex, path: str, date: str, number: int, statements: list[Statement]) -> Whole:
    """Statements of a file that the index does not hold. `number` gives the order of several calls."""
    file = File(index, 0, path, "", "derived", layout.stem(path), "", "", "", "", "", date, False)
    return findings_in([Passage(file, number, 0, "", "", "", "", json.dumps(statements))])


def read_page(index: SearchIndex, path: str, corrections: Corrections) -> DerivedPage | None:
    """A derived page with citations for its footnotes, and without what a person has overruled elsewhere."""
    parsed = parse_file(index.root, path)
    if not parsed or parsed.kind != "derived":
        return None
    document = frontmatter.parse(index.workspace.read(path) or "")
    cited = _findings(index, path, "", 0, [one for part in parsed.sections for one in part.statements if one.places])
    by_key, parts, room = {finding.key: finding for finding in cited}, [], LONGEST_PAGE
    for unit in split_units(document.body):
        gap = unit.gap + unit.marker or " "
        if unit.section.lstrip("#") in _NOT_SHOWN or unit.kind in ("note", "comment") or room < 0:
            continue
        if unit.kind == "heading":
            parts.append(Part(plain(unit.text.lstrip("#")), (), form="heading"))
        elif not unit.notes:
            parts.append(Part(unit.text, (), gap))
        elif unit.key in by_key:
            parts += [replace(as_part(one), gap=gap) for one in corrections.in_force([by_key[unit.key]])]
        room -= width(unit.text)
    return DerivedPage(path, parts, cited, document.text("compiler") != BUILTIN)


def read_log(index: SearchIndex, most: int) -> list[tuple[Whole, list[str]]]:
    """The log's latest changes, newest first, each with the paths that it names. Those are shown as titles."""

    def readable(line: str) -> str:
        named = _PATH.sub(lambda path: f"“{file.title}”" if (file := index.file(path[1])) else path[0], line[:2000])
        return shorten(plain(re.sub(r"^(?:[-*]|##) |, sha256 `\w+`", "", named)), 400)

    entries: list[tuple[str, list[tuple[int, str]]]] = []
    for number, line in enumerate((index.workspace.read(layout.LOG) or "").split("\n"), 1):
        if heading := _ENTRY.match(line):
            entries.append(("" if heading[2] in _UNEVENTFUL else heading[1], []))
        if entries and line.strip():
            entries[-1][1].append((number, line))
    changes = sorted((entry for entry in reversed(entries) if entry[0]), key=lambda entry: entry[0], reverse=True)
    found = []
    for at, (day, lines) in enumerate(changes[:most]):
        heading_line, *items = [Statement(readable(text), n, n, "log", gap="\n- ") for n, text in lines[:MOST_LINES]]
        if (further := len(lines) - MOST_LINES) > 0:
            items[-1] = items[-1]._replace(text=f"{items[-1].text} … (+{further})")
        said = _findings(index, layout.LOG, day, at, [heading_line._replace(gap="\n\n"), *items])
        found.append((said, [path for _, text in lines[: 10 * MOST_LINES] for path in _PATH.findall(text)]))
    return found
