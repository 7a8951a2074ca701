"""Questions about a whole source, the whole wiki or its history, which start from the pages on those and the log."""

import json
import re
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain, zip_longest

from wikic.data import layout
from wikic.data.passages import BUILTIN
from wikic.language import labels, vocabulary
from wikic.language.periods import period_start
from wikic.language.tokens import tokens, written_names
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain, shorten, width
from wikic.markdown.links import wikilink
from wikic.markdown.units import split_units, unit_key
from wikic.query.citing import as_part
from wikic.query.evidence import Evidence
from wikic.query.passages import Whole, blocks, findings_in, in_source, outline, size, window
from wikic.query.wording import Part, word
from wikic.search.index import File, Filter, Passage, SearchIndex
from wikic.search.question import has_subject
from wikic.search.statements import Statement

MOST_SOURCES = 12
MOST_ENTRIES = 20
SUMMARY = 3000  # Columns.
OPENING = 500
PAGE = 8000

_BROAD = {kind: re.compile(pattern, re.I) for kind, pattern in vocabulary.pattern_table("BROAD").items()}
_FILLER = re.compile("|".join([vocabulary.pattern("DOCUMENT_WORDS"), *(one.pattern for one in _BROAD.values())]), re.I)
_ENTRY = re.compile(r"## \[(\d{4}-\d\d-\d\d)[^\]]*\] *(\w*)")
_PATH = re.compile(r"`([^`]+\.md)`")
_NOT_SHOWN = set(map(unit_key, labels.LINK_SECTIONS))
_UNEVENTFUL = ("query", "lint", "hold", "reject", "init")


@dataclass
class Broad:
    """With no model, the answer is the `notice`, the derived `page` if there is one, and what is `shown`.

    A model reads `passages` as far as it can, with the page as a guide that it cannot cite.
    """

    shown: list[Whole]
    passages: list[Whole]
    page: list[Part] = field(default_factory=list)
    notice: str = ""


def _derived(index: SearchIndex, condition: str, value: str) -> File | None:
    return next(iter(index.files(condition, [value], Filter("", ("derived",)))), None)


def _page(evidence: Evidence, file: File) -> list[Part]:
    """A derived page as it stands, with citations for its footnotes and without what a person has overruled."""
    cited = {finding.key: finding for finding in findings_in(file.index.passages_of(file))}
    parts, room = [], PAGE
    for unit in split_units(frontmatter.parse(file.index.workspace.read(file.path) or "").body):
        gap, finding = unit.gap + unit.marker or " ", cited.get(unit.key) if unit.notes else None
        if unit.section.lstrip("#") in _NOT_SHOWN or unit.kind in ("note", "comment") or room < 0:
            continue
        if finding:
            parts += [replace(as_part(one), gap=gap) for one in evidence.corrections.in_force([finding])]
        elif unit.kind == "heading":
            parts.append(Part(plain(unit.text.lstrip("#")), (), form="heading"))
        elif not unit.notes:
            parts.append(Part(unit.text, (), gap))
        room -= width(unit.text)
    return parts


def _from(evidence: Evidence, page: File) -> str:
    return word("From the page {}:", evidence.question.text).format(wikilink(page.path.removesuffix(".md")))


def _opening(passage: Whole) -> Whole:
    return window(blocks(passage)[0], passage[0], OPENING)


def _openings(files: list[File]) -> list[Whole]:
    return [_opening(passages[0]) for passages in map(outline, files[:MOST_SOURCES]) if passages]


def in_turns(files: list[File]) -> list[Whole]:
    """The passages of some files, in an order that covers them all evenly."""
    return list(filter(None, chain.from_iterable(zip_longest(*map(outline, files[: 3 * MOST_SOURCES])))))


def summary(evidence: Evidence, file: File) -> Broad:
    """A source's own page, and unless a model wrote that, the opening of each of the source's sections."""
    passages = outline(file)
    firsts = {passage[0].passage.headings: _opening(passage) for passage in reversed(passages)}
    openings = sorted(firsts.values(), key=lambda passage: passage[0].position)
    while len(openings) > 1 and size(chain(*openings)) > SUMMARY:
        openings = [one[:1] for one in openings] if max(map(len, openings)) > 1 else openings[::2]
    links = "f.type = 'source' AND f.id IN (SELECT file FROM links WHERE key = ?)"
    if not (page := _derived(file.index, links, file.key)):
        return Broad(openings, passages)
    parts = _page(evidence, page)
    is_written = frontmatter.parse(file.index.workspace.read(page.path) or "").text("compiler") != BUILTIN
    further = [one for one in openings if not is_written and all(one[0].text != part.text for part in parts)]
    return Broad(further, passages, parts, _from(evidence, page))


def newest_sources(evidence: Evidence) -> list[File]:
    only = Filter(evidence.only.today, ("raw",))
    newest = "f.id IN (SELECT id FROM files WHERE kind = 'raw' AND NOT retired ORDER BY id DESC LIMIT ?)"
    found = (index.files(newest, [3 * MOST_SOURCES], only) for index in evidence.library.indexes)
    return [file for files in found for file in sorted(files, key=lambda file: -file.id)]


def overview(evidence: Evidence) -> Broad:
    """The wiki's overview with the passages that it cites, or else the openings of its newest sources."""
    page, files = _derived(evidence.library.indexes[0], "f.path = ?", "overview.md"), newest_sources(evidence)
    if not page:
        return Broad(_openings(files), in_turns(files))
    behind = map(in_source, findings_in(page.index.passages_of(page))[:80])
    passages = [[source] for source in behind if source and source.file.kind == "raw"] + in_turns(files)
    return Broad([], passages, _page(evidence, page), _from(evidence, page))


def _log(index: SearchIndex) -> list[tuple[Whole, list[str]]]:
    """The log's changes, newest first, as findings with the paths that each names. Paths give way to titles."""

    def titled(path: re.Match[str]) -> str:
        file = index.file(path[1])
        return f"“{file.title}”" if file else path[0]

    entries: list[tuple[str, list[tuple[int, str]]]] = []
    for number, line in enumerate((index.workspace.read(layout.LOG) or "").split("\n"), 1):
        if heading := _ENTRY.match(line):
            entries.append(("" if heading[2] in _UNEVENTFUL else heading[1], [(number, line[3:])]))
        elif entries and line.strip():
            entries[-1][1].append((number, re.sub(r"^[-*] |, sha256 `\w+`", "", line)))
    found: list[tuple[Whole, list[str]]] = []
    for day, lines in sorted((entry for entry in entries[::-1] if entry[0]), key=lambda e: e[0], reverse=True)[:200]:
        said = [
            Statement(shorten(plain(_PATH.sub(titled, text[:2000])), 400), n, n, "log", gap="\n- " if at else "\n\n")
            for at, (n, text) in enumerate(lines[:MOST_ENTRIES])
        ]
        file = File(index, 0, layout.LOG, "log", "log", "Log", "", "", "", "", "", day, False)
        passage = Passage(file, -len(found) - 1, 0, "", "", "", "", json.dumps(said))
        found.append((findings_in([passage]), [path for _, text in lines[:200] for path in _PATH.findall(text)]))
    return found


def changes(evidence: Evidence, since: date | None, most: int) -> Broad:
    """The log's entries from a day on, or its latest, and how the sources that they brought open."""
    index = evidence.library.indexes[0]
    log = _log(index)
    recent = [(entry, paths) for entry, paths in log if not since or entry[0].file.date >= since.isoformat()]
    if not recent:
        notice = word("The log has no change since {}. Its latest is:", evidence.question.text).format(since)
        return Broad([entry for entry, _ in log[:1]], [], notice=notice if log else "")
    entries = [entry for entry, _ in recent[:most]]
    paths = dict.fromkeys(path for _, paths in recent[: len(entries)] for path in paths if layout.is_raw(path))
    files = [file for file in map(index.file, paths) if file and not file.retired]
    return Broad(entries + _openings(files), entries + in_turns(files))


def _source_named(evidence: Evidence, words: str) -> File | None:
    """The source, or else the page, whose title best fits some words. The search settles ties."""
    asked = Evidence(evidence.library, words)
    files = list(dict.fromkeys(one.file for one in asked.ranked))

    def fit(file: File) -> float:
        title = set(tokens(file.title))
        shared = title & asked.question.weights.keys()
        return asked.relevance.coverage(shared) + 0.2 * len(shared) / max(1, len(title))

    sources = [file for file in files if file.kind == "raw" and fit(file) >= 0.5]
    return max(sources or [file for file in files if fit(file) >= 0.9 and outline(file)], key=fit, default=None)


def broad(evidence: Evidence) -> Broad | None:
    """None for a question that is about something in the sources, as "What changed at the lock?" is."""
    text = evidence.question.text
    kinds = {kind for kind, pattern in _BROAD.items() if pattern.search(text)}
    since, rest = period_start(text, date.fromisoformat(evidence.only.today)) if "changes" in kinds else (None, text)
    rest = _FILLER.sub(" ", rest)
    if "changes" in kinds and not (written_names(rest) if since else has_subject(rest)):
        return changes(evidence, since, MOST_ENTRIES if since else 5)
    if not kinds & {"summary", "overview"}:
        return None
    if file := has_subject(rest) and _source_named(evidence, rest):
        return summary(evidence, file)
    if "overview" in kinds and not written_names(rest):
        return overview(evidence)
    if has_subject(rest):
        return None
    newest = newest_sources(evidence)
    return (
        summary(evidence, newest[0])
        if newest and re.search(vocabulary.pattern("ONE_SOURCE"), text, re.I)
        else overview(evidence)
    )
