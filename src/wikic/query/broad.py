"""Questions about a whole source, the whole wiki or its history, which start from the pages on those and the log."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import chain, zip_longest

from wikic.data import layout
from wikic.language import vocabulary
from wikic.language.periods import period_start
from wikic.language.tokens import tokens, written_names
from wikic.query.derived import DerivedPage, read_log, read_page
from wikic.query.evidence import Evidence
from wikic.query.passages import Whole, in_source, outline, size, window
from wikic.search.index import File, Filter
from wikic.search.question import has_subject

MOST_SOURCES = 36
MOST_OPENINGS = 12
MOST_ENTRIES = 20
LATEST_ENTRIES = 5  # Where no period is named.
SUMMARY = 4000  # Columns.
OPENING = 500

_BROAD = {kind: re.compile(pattern, re.I) for kind, pattern in vocabulary.pattern_table("BROAD").items()}
_FILLER = re.compile("|".join([vocabulary.pattern("DOCUMENT_WORDS"), *(one.pattern for one in _BROAD.values())]), re.I)
_ONE_SOURCE = re.compile(vocabulary.pattern("ONE_SOURCE"), re.I)


@dataclass
class Broad:
    """With no model, the answer is the `page` if there is one, then what is `shown`.

    A model reads `passages` as far as it can, with the page as a guide that it cannot cite.
    `quiet_since` is the first day of a period in which nothing changed.
    """

    shown: list[Whole]
    passages: list[Whole]
    page: DerivedPage | None = None
    quiet_since: date | None = None


def _opening(passage: Whole, most: int) -> Whole:
    """The start of a passage, which does not end on a lead-in unless that is all."""
    opening = window(passage, passage[0], most)
    return opening[:-1] if len(opening) > 1 and opening[-1].statement.leads_in else opening


def _openings(files: list[File]) -> list[Whole]:
    return [_opening(passages[0], OPENING) for passages in map(outline, files[:MOST_OPENINGS]) if passages]


def in_turns(files: list[File]) -> list[Whole]:
    """The passages of some files, in an order that covers them all evenly."""
    return list(filter(None, chain.from_iterable(zip_longest(*map(outline, files[:MOST_SOURCES])))))


def newest_sources(evidence: Evidence) -> list[File]:
    only = Filter(evidence.only.today, ("raw",))
    newest = "f.id IN (SELECT id FROM files WHERE kind = 'raw' AND NOT retired ORDER BY id DESC LIMIT ?)"
    found = (index.files(newest, [MOST_SOURCES], only) for index in evidence.library.indexes)
    return [file for files in found for file in sorted(files, key=lambda file: -file.id)]


def summary(evidence: Evidence, file: File) -> Broad:
    """A source's own page, and unless a model wrote that, the opening of each of the source's sections."""
    passages = outline(file)
    firsts = {passage[0].passage.headings: passage for passage in reversed(passages)}
    most = min(OPENING, SUMMARY // max(1, len(firsts)))
    openings = sorted((_opening(passage, most) for passage in firsts.values()), key=lambda one: one[0].position)
    openings = openings[:: size(chain(*openings)) // (2 * SUMMARY) + 1]
    links = "f.type = 'source' AND f.id IN (SELECT file FROM links WHERE key = ?)"
    for own in file.index.files(links, [file.key], Filter("", ("derived",))):
        if page := read_page(file.index, own.path, evidence.corrections):
            said = {part.text for part in page.parts}
            return Broad([] if page.by_model else [one for one in openings if one[0].text not in said], passages, page)
    return Broad(openings, passages)


def overview(evidence: Evidence) -> Broad:
    """The wiki's overview with the passages that it cites, or else the openings of its newest sources."""
    files = newest_sources(evidence)
    page = read_page(evidence.library.indexes[0], layout.OVERVIEW, evidence.corrections)
    behind = [[source] for source in map(in_source, page.cited[:80] if page else ()) if source]
    return Broad([] if page and page.by_model else _openings(files), behind + in_turns(files), page)


def changes(evidence: Evidence, since: date | None, most: int = MOST_ENTRIES) -> Broad:
    """The log's entries from a day on, or its latest, and how the sources that they brought open."""
    index = evidence.library.indexes[0]
    log = read_log(index, most)
    recent = [(entry, paths) for entry, paths in log if not since or entry[0].file.date >= since.isoformat()]
    if log and not recent:
        return Broad([log[0][0]], [], quiet_since=since)
    entries, paths = [entry for entry, _ in recent], dict.fromkeys(path for _, paths in recent for path in paths)
    files = [file for file in map(index.file, filter(layout.is_raw, paths)) if file and not file.retired]
    return Broad(entries + _openings(files), entries + in_turns(files))


def _source_named(evidence: Evidence, words: str) -> File | None:
    """The source, or else the hand-written page, whose title best fits some words. The search settles ties."""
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
    if "changes" in kinds and not has_subject(rest, telling=True):
        return changes(evidence, since, MOST_ENTRIES if since else LATEST_ENTRIES)
    if not kinds & {"summary", "overview"}:
        return None
    if file := has_subject(rest, telling=True) and _source_named(evidence, rest):
        return summary(evidence, file)
    if "overview" in kinds and not written_names(rest):
        return overview(evidence)
    if has_subject(rest, telling=True):
        return None
    newest = newest_sources(evidence) if _ONE_SOURCE.search(text) else []
    return summary(evidence, newest[0]) if newest else overview(evidence)
