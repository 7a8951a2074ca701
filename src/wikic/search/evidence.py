"""The statements that bear on a question, best first, with people's corrections in force."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from wikic import clock
from wikic.markdown.inline import plain
from wikic.markdown.words import likeness
from wikic.search.entries import Overruled, Place, Statement
from wikic.search.hits import origin_of
from wikic.search.index import File, Filter, Index, Passage, any_of
from wikic.search.library import Library
from wikic.search.parsing import Files
from wikic.search.question import parse
from wikic.search.ranking import rank
from wikic.search.relevance import Relevance
from wikic.search.results import Support
from wikic.search.scoring import Ranked, best_of_each
from wikic.search.tokens import sequence, tokens
from wikic.stages.answers import claim_quote, same_words
from wikic.workspace import Workspace

PASSAGES = 12
HEADING = 0.9
LOCAL = 0.5
BEFORE = 0.45
AFTER = 0.25
PASSAGE = 0.35
FRAMING = 2.5
PHRASE = 0.1
EXPECTED = 0.15
MEANING = 0.1
JOINED = 0.7

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_EXPECTS = (
    (
        r"(?i)^\W*when\b|\b(what|which) (year|date|century|decade)|哪一?年|何时|什么时候",
        rf"\d{{3}}|{_MONTHS}|centur|世纪|\d ?[年月]",
    ),
    (
        r"(?i)\bhow (many|much|long|old|tall|high|big|large|far|wide|deep)|percent|多少|多[长高大久远宽深]|几",
        r"(?i)(?<!\d)(?!(?:1[5-9]|20)\d\d(?!\d))\d|\b(two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|thousand)\b|[两二三四五六七八九十百千万]",
    ),
)


@dataclass(eq=False)
class Finding:
    """A statement and how well it fits. `found` are the question's terms in it, and `around` those near it."""

    passage: Passage
    statement: Statement
    score: float = 0.0
    found: set[str] = field(default_factory=set)
    around: set[str] = field(default_factory=set)
    ranked: Ranked | None = None

    @property
    def file(self) -> File:
        return self.passage.file

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def in_passage(self) -> set[str]:
        return set(self.ranked.terms) if self.ranked else set()

    @property
    def headed(self) -> set[str]:
        return _headed(self.passage)

    @property
    def by(self) -> str:
        return "source" if self.statement.by == "page" else self.statement.by

    @property
    def origin(self) -> str | None:
        return origin_of(self.file, [self.statement])

    @cached_property
    def key(self) -> str:
        """Equal for a sentence on a page and in its source."""
        return "".join(plain(self.text).split())

    @property
    def places(self) -> tuple[Place, ...]:
        own = Place(self.file.path, self.statement.first, self.statement.last)
        return (own,) if self.file.kind == "raw" else self.statement.places

    def repeats(self, other: "Finding") -> bool:
        """Whether two say the same: in the same words, or as a page's rewording of its source."""
        if self.key == other.key:
            return len(self.key) > 40 or self.file.title == other.file.title or self._shares_lines(other)
        rows = self.statement.header or other.statement.header
        return (
            not rows and self.file != other.file and self._shares_lines(other) and likeness(self.text, other.text) > 0.6
        )

    def is_connected(self, other: "Finding") -> bool:
        """Whether two stand in one file, or the graph leads from one to the other."""
        leads = (one.ranked and two.file in one.ranked.reached for one, two in ((self, other), (other, self)))
        return self.file == other.file or any(leads)

    def _shares_lines(self, other: "Finding") -> bool:
        return any(overlap(one, two) for one in self.places for two in other.places)


def _headed(passage: Passage) -> set[str]:
    """The terms of a passage's title, aliases and heading."""
    return passage.counts[0].union(tokens(passage.section))


def overlap(one: Place, other: Place | Overruled) -> bool:
    return one.raw == other.raw and one.first <= other.last and other.first <= one.last


class Evidence:
    """All that a library has on one question. Saved answers are derived, and no part of it."""

    def __init__(self, library: Library, text: str) -> None:
        self.library, self.question = library, parse(library, text)
        self.only = Filter(clock.today(), ("page", "raw", "memory"))
        self._workspaces = {index: Workspace(Files(index.root)) for index in library.indexes}
        self._overruled: dict[str, list[tuple[File, Overruled]]] = {}
        self._expected = next((re.compile(answer) for asks, answer in _EXPECTS if re.search(asks, text)), None)

    @cached_property
    def findings(self) -> list[Finding]:
        ranked = rank(self.library, self.question, self.only)[:PASSAGES]
        files = {one.file: one.score for one in best_of_each(ranked)}
        fits = ((one, (one.score + files[one.file]) / 2 / (ranked[0].score or 1)) for one in ranked)
        found = [finding for one, fit in fits for finding in self.weigh(one.passage, fit, one)]
        return sorted(self.in_force(found), key=lambda finding: -finding.score)

    def weigh(self, passage: Passage, fit: float = 1.0, ranked: Ranked | None = None) -> Iterator[Finding]:
        """A statement scores by the words in it, less by those in its headings and neighbours, and by its passage."""
        weights, statements = dict(self.question.weights), passage.statements
        weights |= {t: weights[t] * FRAMING for t in self.question.framing & weights.keys()}
        total = sum(weights[term] for term in self.question.known) or 1
        texts = [f"{s.text}\n{s.header}\n{s.wording}\n{s.overrules}" for s in statements]
        terms = [weights.keys() & tokens(text) for text in texts]
        headed = weights.keys() & _headed(passage)
        # A word that the whole passage repeats does little to tell its statements apart.
        spread = Counter(term for found in terms for term in found)
        sway = {term: count**-LOCAL for term, count in spread.items()}
        for at, statement in enumerate(statements):
            alone = statement.header or statement.by == "memory"
            before, after = (terms[n] if 0 <= n < len(terms) and not alone else set() for n in (at - 1, at + 1))
            shares = dict.fromkeys(after, AFTER) | dict.fromkeys(before, BEFORE) | dict.fromkeys(headed, HEADING)
            shares |= dict.fromkeys(terms[at], 1.0)
            words = sum(weights[t] * (1 - sway.get(t, 1) * (1 - shares.get(t, 0))) for t in weights)
            order = f" {' '.join(sequence(statement.text))} " if len(terms[at]) > 1 else ""
            words += PHRASE * sum(
                weights[a] + weights[b]
                for a, b in self.question.neighbours
                if {a, b} <= headed or f" {a} {b} " in order
            )
            expected = EXPECTED if self._expected and self._expected.search(statement.text) else 0
            score = (words / total + expected + PASSAGE * fit) * (0.95 if passage.file.index.layer else 1)
            yield Finding(passage, statement, score, terms[at], set(shares), ranked)

    @cached_property
    def relevance(self) -> Relevance:
        return Relevance(self.library, self.question)

    def coverage(self, terms: set[str]) -> float:
        return self.relevance.coverage(terms)

    def confidence(self, strict: bool = False) -> float:
        """How much of the question one place has, or with less weight two that the graph connects.

        If `strict`, a place that only names the subject counts for nothing.
        """
        top = self.findings[:20]
        named = {term for one in top if one.ranked and one.ranked.named for term in one.passage.counts[0]}
        places = [(1.0, one, one.around) for one in top]
        places += [
            (JOINED, one, one.around | two.around)
            for one in top[:3]
            for two in top
            if one.file != two.file and one.is_connected(two)
        ]
        scores = [
            share * self.relevance.confidence(terms, terms | one.in_passage)
            for share, one, terms in places
            if not (strict and self.relevance.only_names(terms | one.in_passage, named | one.headed))
        ]
        return max(
            [0.0, *scores, *(MEANING + one.ranked.cosine for one in top[:3] if one.ranked and one.ranked.cosine)]
        )

    def confirm(self, path: str, lines: tuple[int, int], quote: str, page: str | None) -> Support | None:
        """The citation of some words in a file, if they are still there and in force."""
        terms = any_of(sequence(quote)[:30] or ["0"])
        for file in (f for index in self.library.indexes for f in index.files("f.path = ?", [path], self.only)):
            near = (Finding(p, s) for p in file.index.matching_in(file, terms, 50) for s in p.statements)
            there = (f for f in near if not f.places or overlap(Place(path, *lines), f.places[0]))
            same = [f for f in there if same_words(plain(f.text), quote)]
            if same and not any(map(self._overruling, same)):
                [cited, *_] = self.supports(same[0])
                whole = cited if len(same) == 1 else replace(cited, lines=lines, quote=quote)
                return replace(whole, page=page or cited.page)
        return None

    def quote(self, index: Index, place: Place) -> str:
        return claim_quote(self._workspaces[index], place.raw, place.claim, (place.first, place.last))

    def _overruling(self, finding: Finding) -> tuple[File, Overruled] | None:
        for place in finding.places:
            if place.raw not in self._overruled:
                self._overruled[place.raw] = [o for index in self.library.indexes for o in index.overruled(place.raw)]
            for page, overruled in self._overruled[place.raw]:
                if overlap(place, overruled) and (page.index.layer is None or page.index is finding.file.index):
                    quoted = place.claim and not finding.statement.header and page != finding.file
                    said = plain(self.quote(finding.file.index, place)) if quoted else ""
                    if same_words(said or plain(finding.text), overruled.quote):
                        return page, overruled
        return None

    def in_force(self, findings: list[Finding]) -> list[Finding]:
        """What a person corrected gives way to the correction, and what they deleted is left out."""
        kept = []
        for finding in findings:
            if not (overruling := self._overruling(finding)):
                kept.append(finding)
                continue
            page, overruled = overruling
            kept += [
                replace(finding, passage=passage, statement=statement)
                for passage in page.index.passages_of(page)
                for statement in passage.statements
                if statement.overrules and not page.retired and same_words(statement.overrules, overruled.sentence)
            ]
        return kept

    def on_page(self, finding: Finding) -> Finding:
        """A raw sentence as a page has it, if one does."""
        if finding.file.kind != "raw":
            return finding
        stated = (
            replace(finding, passage=passage, statement=statement)
            for passage in finding.file.index.citing(finding.file.path)
            for statement in passage.statements
            if any(overlap(finding.places[0], place) for place in statement.places)
        )
        twins = [twin for twin in stated if twin.repeats(finding)]
        return min(
            twins,
            key=lambda t: (not t.statement.group, t.key != finding.key, t.file.type == "comparison"),
            default=finding,
        )

    def rivals(self, finding: Finding) -> list[Finding]:
        """Every side of the disagreement or change that a statement is part of. Empty if there is none."""
        stated = self.on_page(finding)
        group = stated.statement.group
        passages = stated.file.index.passages_of(stated.file) if group else []
        sides = [
            replace(stated, passage=passage, statement=statement)
            for passage in passages
            for statement in passage.statements
            if statement.group == group
        ]
        sides = [side for side in sides if not self._overruling(side)]
        return sides if len(sides) > 1 else []

    def supports(self, finding: Finding) -> list[Support]:
        """The citations of a statement."""
        file, statement = finding.file, finding.statement
        index, lines = file.index, (statement.first, statement.last)
        if file.kind == "raw":
            page = self.on_page(finding).file
            quote = self._verbatim(file, statement)
            return [
                Support(
                    None if page == file else page.path,
                    file.path,
                    lines,
                    quote,
                    "source",
                    None,
                    index.layer,
                    finding.origin,
                )
            ]
        if not statement.places:
            return [
                Support(file.path, None, lines, statement.text, finding.by, statement.overrules or None, index.layer)
            ]
        found = []
        for place in statement.places[:4]:
            raw = index.file(place.raw)
            lines, quote = (place.first, place.last), self.quote(index, place)
            rows = [(n, row) for n, row in enumerate(quote.split("\n"), place.first) if statement.header]
            for number, row in [
                (n, row) for n, row in rows if "".join(plain(row).split()).strip("|") == finding.key.strip("|")
            ][:1]:
                lines, quote = (number, number) if len(rows) == place.last - place.first + 1 else lines, row
            found.append(
                Support(file.path, place.raw, lines, quote, "source", None, index.layer, (raw and raw.origin) or None)
            )
        return found

    def _verbatim(self, file: File, statement: Statement) -> str:
        """A raw sentence as the file has it, with its markup and line breaks."""
        from wikic.markdown.sentences import read_sentences

        text = self._workspaces[file.index].read(file.path) or ""
        lines = "\n".join(text.split("\n", statement.last)[statement.first - 1 : statement.last])
        if statement.text in lines:
            return statement.text
        return next((lines[s.start : s.end] for s in read_sentences(lines) if s.text == statement.text), lines.strip())


def distinct(findings: list[Finding], limit: int) -> list[Finding]:
    kept: list[Finding] = []
    for finding in findings:
        if len(kept) < limit and not any(finding.repeats(other) for other in kept):
            kept.append(finding)
    return kept


def corrections_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: not finding.statement.overrules)
