"""What a model reads: whole passages for a question and for each thing that it asked to see, within one budget."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language.cues import points_back
from wikic.language.tokens import name_key
from wikic.language.words import estimate_tokens
from wikic.markdown.inline import shorten
from wikic.query import broad
from wikic.query.citing import as_part, merged_code
from wikic.query.disputes import rivals, sides
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding
from wikic.query.passages import Neighbourhood, Whole, blocks, findings_in, in_source, is_item, outline, window
from wikic.query.wording import Part
from wikic.search.excerpts import split_address
from wikic.search.index import File, Filter
from wikic.search.library import Library
from wikic.search.results import AUTHORS
from wikic.verify.cited import row_text
from wikic.verify.statements import Excerpt

Wish = tuple[str, str]
""""search" with some words, or "read" with a name."""

HITS = 60
FLOOR = 0.15  # The share of the best score that a passage needs.
SOURCES = 4
PAGES = 20
READING = 3  # The room of something that the model asked to read, against that of a search.


@dataclass(frozen=True)
class Shown:
    """A numbered statement with all that is needed later, since no index stays open during a call."""

    excerpt: Excerpt
    part: Part
    header: str
    sides: tuple[Part, ...]


@dataclass
class Pack:
    """`pages` can be read next, and `notes` say what could not be."""

    shown: list[Shown] = field(default_factory=list)
    guide: str = ""
    pages: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    languages: set[str] = field(default_factory=set)

    @property
    def is_dated(self) -> bool:
        return any(cited.date or cited.by == "log" for shown in self.shown for cited in shown.part.supports)


def _around(findings: Iterable[Finding], most: int) -> Iterator[Whole]:
    """The passage of each finding, or of the source's sentence behind it."""
    seen: set[object] = set()
    for finding in filter(None, map(in_source, findings)):
        if finding.identity not in seen:
            passage = window(Neighbourhood(finding).with_context(), finding, most)
            seen.update(one.identity for one in passage)
            yield passage


def _found(evidence: Evidence, most: int) -> Iterator[Whole]:
    """Passages in the order of the search. The best sentences lead, each with the other sides of any dispute.

    The rest of the best sources comes last, since they may answer in other words than the question's.
    """
    leading = [one for finding in evidence.findings[:8] for one in (finding, *rivals(evidence, finding))]
    hits = [one for one in evidence.ranked[:HITS] if one.score >= FLOOR * evidence.ranked[0].score]
    yield from _around([*leading, *findings_in(one.passage for one in hits)], most)
    sources = list(dict.fromkeys(one.file for one in hits if one.file.kind == "raw"))
    yield from broad.in_turns(sources[:SOURCES])


def _read(evidence: Evidence, name: str, most: int) -> Iterable[Whole]:
    """A source, a page's passages, or one section of either. A model can name only these, the overview and the log."""
    if name.removesuffix(".md").lower() == "log":
        return broad.changes(evidence, None).passages
    if name.removesuffix(".md").lower() in ("overview", "index"):
        return broad.overview(evidence).passages
    index, path, section = split_address(evidence.library, name)
    for file in index.files("f.path = ?", [path], Filter(evidence.only.today, (*evidence.only.kinds, "derived"))):
        if file.kind == "raw" and not section:
            return outline(file)
        wanted = (
            p
            for p in index.passages_of(file)
            if not section or name_key(section) in map(name_key, p.headings.split("\n"))
        )
        return _around(findings_in(wanted), most)
    raise UsageError(f"{name} is not a page or a source.")


def _cost(passage: Whole) -> int:
    return sum(estimate_tokens(finding.text) + 3 for finding in passage) + estimate_tokens(_context(passage[0]))


def _fill(queues: list[tuple[Iterator[Whole], int]], budget: int) -> tuple[list[Finding], bool]:
    """Passages from each queue in proportion to its weight, and whether one with more weight was cut short."""
    chosen: dict[object, Finding] = {}
    spent, misses = dict.fromkeys(range(len(queues)), 0.0), [0] * len(queues)
    while spent:
        at = min(spent, key=spent.__getitem__)
        passage = next(queues[at][0], None)
        if passage is None or misses[at] > 3:
            del spent[at]
        elif new := [finding for finding in passage if finding.identity not in chosen]:
            if _cost(new) > budget:
                misses[at] += 1
                new = window(new, new[0], budget) if not spent[at] else []
            if new and _cost(new) <= budget:
                chosen |= {finding.identity: finding for finding in new}
                budget, spent[at] = budget - _cost(new), spent[at] + _cost(new) / queues[at][1]
    return list(chosen.values()), any(missed and weight > 1 for missed, (_, weight) in zip(misses, queues, strict=True))


def _context(finding: Finding) -> str:
    file, statement = finding.file, finding.statement
    author = "a person's correction" if statement.overrules else AUTHORS.get(finding.by)
    notes = "".join(f" ({note})" for note in (file.date[:10], author, file.index.layer and "base wiki") if note)
    headings = (shorten(heading, 100) for heading in finding.passage.headings.split("\n") if heading)
    return " > ".join(
        [shorten(file.title, 120) + notes, *headings, *filter(None, [statement.header and row_text(statement.header)])]
    )


def _shown(evidence: Evidence, findings: list[Finding]) -> Iterator[Shown]:
    """Numbered from 1. A sentence leans on its item's or turn's first, or on the one that it points back to."""
    number = 0
    for block in blocks(merged_code(findings)):
        first = number + 1
        for finding in block:
            statement = finding.statement
            marker = statement.gap.lstrip("\n") if is_item(finding) else ""
            leans_on = number if points_back(finding.text) else first if is_item(block[0]) and first <= number else 0
            excerpt = Excerpt(marker + finding.with_speaker, _context(finding), leans_on)
            yield Shown(
                excerpt,
                as_part(finding),
                statement.header and row_text(statement.header),
                tuple(sides(evidence, finding)),
            )
            number += 1


def _readable(evidence: Evidence, files: list[File]) -> list[str]:
    """The files that were found and those that they link to, or with nothing found the newest sources."""
    hits = [*files, *(one.file for one in evidence.ranked[:HITS])]
    linked = [
        other
        for file in dict.fromkeys(hits[:40])
        if file.kind == "page"
        for other in file.index.linked(file, evidence.only, 10)
    ]
    found = dict.fromkeys(file for file in hits + linked or broad.newest_sources(evidence) if file.path != layout.LOG)
    return [f"{file.path}: {shorten(file.title, 80)}" for file in list(found)[:PAGES]]


def pack(library: Library, text: str, wishes: list[Wish], budget: int) -> Pack:
    """What the model asked for takes its room from the least relevant of what it had."""
    evidence, read, most = Evidence(library, text), Pack(languages=library.languages()), budget * 2
    start = broad.broad(evidence)
    queues = [(iter(start.passages), READING) if start else (_found(evidence, most), 1)]
    for action, words in wishes:
        try:
            found = _read(evidence, words, most) if action == "read" else _found(Evidence(library, words), most)
            queues.append((iter(found), READING if action == "read" else 1))
        except UsageError as error:
            read.notes.append(shorten(str(error), 200))
    if start and start.page:
        read.guide = shorten("".join(part.gap + part.text for part in start.page.parts).strip(), budget // 3)
    findings, cut = _fill(queues, budget - estimate_tokens(read.guide))
    read.notes += ["Not all of it fitted: say so if it matters, or read one section as NAME#Heading."] if cut else []
    files = list(dict.fromkeys(finding.file for finding in findings))
    findings.sort(key=lambda finding: (files.index(finding.file), finding.position))
    read.shown = list(_shown(evidence, evidence.corrections.in_force(findings)))
    read.pages = _readable(evidence, files)[: budget // 100]
    return read
