"""Questions about a whole source, the whole wiki or its history, which start from the pages on those and the log."""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, zip_longest

from wikic.data import layout
from wikic.language import vocabulary
from wikic.language.periods import period_start
from wikic.language.tokens import search_words, tokens, written_names
from wikic.language.words import is_cjk, tagged
from wikic.query.derived import DerivedPage, read_log, read_page
from wikic.query.evidence import Evidence
from wikic.query.passages import SCRAP, Whole, blocks, in_source, outline, size, window
from wikic.search.index import File, Filter
from wikic.search.question import telling_words

MOST_SOURCES = 36
MOST_OPENINGS = 12
MOST_ENTRIES = 20
LATEST_ENTRIES = 5  # Where no period is named.
SUMMARY = 4000  # Columns.
OPENING = 500
FEW_SECTIONS = 3
BYLINE = 3  # A source names its author or its subject within so many statements.

_BROAD = {kind: re.compile(pattern, re.I) for kind, pattern in vocabulary.pattern_table("BROAD").items()}
_FILLER = re.compile("|".join([vocabulary.pattern("DOCUMENT_WORDS"), *(one.pattern for one in _BROAD.values())]), re.I)
_ONE_SOURCE = re.compile(vocabulary.pattern("ONE_SOURCE"), re.I)
_SOURCES = re.compile(vocabulary.pattern("SEVERAL_SOURCES"), re.I)


@dataclass
class Broad:
    """With no model, the answer is the `page` if there is one, then what is `shown`, then the `openings` of sources.

    A model reads `passages` as far as it can, with the page as a guide that it cannot cite.
    `quiet_since` is the first day of a period in which nothing changed.
    """

    shown: list[Whole]
    passages: list[Whole]
    page: DerivedPage | None = None
    quiet_since: date | None = None
    openings: list[Whole] = field(default_factory=list)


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


def _digest(passages: list[Whole]) -> list[Whole]:
    """The opening of each section, or of each paragraph and item where there are few sections."""
    firsts = list({passage[0].passage.headings: passage for passage in reversed(passages)}.values())
    if len(firsts) < FEW_SECTIONS:
        firsts = [block for passage in passages for block in blocks(passage) if size(block) > SCRAP] or firsts
    most = min(OPENING, SUMMARY // max(1, len(firsts)))
    openings = sorted((_opening(passage, most) for passage in firsts), key=lambda one: one[0].position)
    return openings[:: size(chain(*openings)) // (2 * SUMMARY) + 1]


def summary(evidence: Evidence, file: File) -> Broad:
    """A source's own page, and unless a model wrote that, a digest in the source's words."""
    passages = outline(file)
    openings = _digest(passages)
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
    return Broad([], behind + in_turns(files), page, openings=[] if page and page.by_model else _openings(files))


def changes(evidence: Evidence, since: date | None, most: int = MOST_ENTRIES) -> Broad:
    """The log's entries from a day on, or its latest, and how the sources that they brought open."""
    index = evidence.library.indexes[0]
    log = read_log(index, most)
    recent = [(entry, paths) for entry, paths in log if not since or entry[0].file.date >= since.isoformat()]
    if log and not recent:
        return Broad([log[0][0]], [], quiet_since=since)
    entries, paths = [entry for entry, _ in recent], dict.fromkeys(path for _, paths in recent for path in paths)
    files = [file for file in map(index.file, filter(layout.is_raw, paths)) if file and not file.retired]
    return Broad(entries, entries + in_turns(files), openings=_openings(files))


def _nouns(text: str) -> list[str]:
    """The telling terms of a text, but of Chinese only its nouns: people add many verbs to a request."""
    runs = filter(is_cjk, search_words(text))
    nouns = tokens(" ".join(word for run in runs for word, tag in tagged(run) if "n" in tag and len(word) > 1))
    return [one for one in telling_words(text) if not is_cjk(one) or (len(one) > 1 and one in nouns)]


def _byline(file: File) -> set[str]:
    """The terms of a file's title, author, description and first lines."""
    first = file.index.passages_of(file, 1)[0]
    return set(tokens("\n".join(one.text for one in first.statements[:BYLINE]))).union(*first.counts[:2])


def _source_named(evidence: Evidence, words: str) -> File | None:
    """The source, or else the hand-written page, whose title best fits some words. The search settles ties.

    Where one document is plainly meant, as in "Ana's article, it is too long", a word of its byline is enough.
    """
    asked = Evidence(evidence.library, words)
    files, coverage = list(dict.fromkeys(one.file for one in asked.ranked)), asked.relevance.coverage
    sources = [file for file in files if file.kind == "raw"]

    def fit(file: File) -> float:
        title = set(tokens(file.title))
        shared = title & asked.question.weights.keys()
        return coverage(shared) + 0.2 * len(shared) / max(1, len(title))

    if titled := [file for file in sources if fit(file) >= 0.5]:
        return max(titled, key=fit)
    if _ONE_SOURCE.search(evidence.question.text):
        names, nouns = set(tokens(" ".join(written_names(words)))), set(_nouns(words))
        bylines = {file: byline for file in sources if names <= (byline := _byline(file)) and nouns & byline}
        if bylines:
            return max(bylines, key=lambda file: fit(file) + coverage(bylines[file]))
    return max((file for file in files if fit(file) >= 0.9 and outline(file)), key=fit, default=None)


def _sources_on(evidence: Evidence, words: str) -> Broad | None:
    """The sources on one subject, as in "What are the themes of these articles on locks?"."""
    asked = Evidence(evidence.library, words, ("raw",))
    files = list(dict.fromkeys(one.file for one in asked.ranked))
    return Broad([], in_turns(files), openings=_openings(files)) if files and not asked.unknown_names() else None


def _is_about_the_wiki(evidence: Evidence, rest: str, since: date | None) -> bool:
    """Whether a question on changes has no other subject. Beside a period, only a name or a known noun is one."""
    is_chatter = since and not written_names(rest) and not any(map(evidence.library.count, _nouns(rest)))
    return bool(is_chatter) or not telling_words(rest)


def broad(evidence: Evidence) -> Broad | None:
    """None for a question that is about something in the sources, as "What changed at the lock?" is."""
    text = evidence.question.text
    kinds = {kind for kind, pattern in _BROAD.items() if pattern.search(text)}
    since, rest = period_start(text, date.fromisoformat(evidence.only.today)) if "changes" in kinds else (None, text)
    rest = _FILLER.sub(" ", rest)
    if "changes" in kinds and _is_about_the_wiki(evidence, rest, since):
        return changes(evidence, since, MOST_ENTRIES if since else LATEST_ENTRIES)
    if not kinds & {"summary", "overview"}:
        return None
    if not telling_words(rest):
        newest = newest_sources(evidence) if _ONE_SOURCE.search(text) else []
        return summary(evidence, newest[0]) if newest else overview(evidence)
    is_several = "overview" in kinds and _SOURCES.search(text) and not _ONE_SOURCE.search(text)
    if not is_several and (file := _source_named(evidence, rest)):
        return summary(evidence, file)
    if "overview" in kinds and not written_names(rest):
        return overview(evidence)
    return _sources_on(evidence, rest) if is_several else None
