"""Finding claims that give different figures for one thing, and telling a conflict from history."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, pairwise
from math import inf

from wikic.data.records import CONFLICT, HISTORY, Group
from wikic.language import vocabulary
from wikic.language.cues import DATELINE
from wikic.language.figures import Figure, figures, normalise, values, with_figures_as
from wikic.language.identifiers import identifiers
from wikic.language.kinds import class_of
from wikic.language.measures import ABOUT, OVER, UNDER, size
from wikic.language.names import fold, mentions
from wikic.language.negation import is_negated, without_negation
from wikic.language.words import STOPWORDS, content, likeness, stem, turning_words, words
from wikic.markdown.inline import CJK
from wikic.stages.compile.topics import Fact

_CHANGE = re.compile(vocabulary.pattern("FIGURE_CHANGE"), re.I)
_ROLE = re.compile(rf"(.*{vocabulary.pattern('ROLE_HOLDER')})(?:now )?([^,，;；]{{2,40}}?)[.。]?", re.I)
_MOVING = re.compile(vocabulary.pattern("MOVING_FIGURE"), re.I)
_ONCE = re.compile(vocabulary.pattern("HAPPENS_ONCE"), re.I)
_AGAIN = re.compile(vocabulary.pattern("HAPPENS_AGAIN"), re.I)
_CONVERSION = re.compile(r" ?\([\d.,]+ ?[^\d()]{1,12}\d?\)")
_LETTER = re.compile(rf"(?:(?<=\w )|(?<=[{CJK}]))[A-Z](?![A-Za-z\d'’.])|^[A-Z](?=[{CJK}])|(?<=\w )[A-Z](?=\.$)")
_NO_NOUN = re.compile(
    r"\w+(?:[^su]s|ed|ing|ly)|built|cost|won|lost|sold|took|held|ran|paid|made|spent|drew|got|bought|sent|left|version"
)
_RANKED = re.compile(vocabulary.pattern("RANKED"))
_ORDINAL_PREFIXES = vocabulary.words("ORDINAL_PREFIX")
_ORDINAL_ENDING = re.compile(f"{vocabulary.pattern('ORDINAL_ENDING')}$", re.I)
_AFTER_LABEL = re.compile(vocabulary.pattern("AFTER_LABEL"))
_UNNAMED_SUBJECT = re.compile(vocabulary.pattern("UNNAMED_SUBJECT"))
_PAIRWISE_UP_TO = 150
LONG_PAGE = 400
"""Among more sentences than this, only statements with the very same frame are compared."""


def _is_label(figure: Figure, text: str, title: str) -> bool:
    """Whether a figure says which thing is meant: "turbine 2", "the second lock", or the title's "1.2.0"."""
    before, after = text[max(0, figure.start - 40) : figure.start], text[figure.end : figure.end + 20]
    if re.search(r"(?:\b[A-Z]{2,}-(?:\d+-)?|[a-z]/\S*)$", before):  # It is part of an id or an address.
        return True
    if figure.date or figure.bound:
        return figure.date == "year" and before.lower().endswith("the ") and bool(re.match(" [A-Za-z]", after))
    if before.endswith(_ORDINAL_PREFIXES) or _ORDINAL_ENDING.search(text[figure.start : figure.end]):
        following = words(after)[:1]
        return bool(following) and following[0] not in STOPWORDS and not _RANKED.match(after)
    if figure.unit:
        return False
    if _AFTER_LABEL.match(after) or re.search(r"(?:#|\bNo\. ?|[A-Z]\w*/)$", before):
        return True
    if not (written := text[figure.start : figure.end]).isdigit():
        return "." in written and written in title
    noun = re.search(r"(?:([A-Za-z]+) )?([A-Za-z]+)[ -]$", before)
    if not noun or noun[2].lower() in STOPWORDS:
        return False
    verb = _NO_NOUN.fullmatch(noun[2]) or re.fullmatch(r"to|can|will|may|must|they|(?!its)\w{2,}[^a]s", noun[1] or "")
    return noun[2][0].isupper() or not (verb or re.match(r" [a-z]{3,}s(?:[.,;]| and | an? (?:day|year)|$)", after))


@dataclass(frozen=True)
class _Reading:
    """A statement taken apart. Its `frame` is what it speaks of: no figure, negation, word of change or subject.

    `marks` are the parts of the frame that no looser match may overlook, and `order` is its words as they stand.
    """

    fact: Fact
    figures: tuple[Figure, ...]
    frame: frozenset[str]
    marks: frozenset[str]
    order: tuple[str, ...]

    @property
    def text(self) -> str:
        return self.fact.claim.text


def _is_about_its_source(text: str, names: Sequence[str]) -> bool:
    """On the page of a record label, "The album was released by it in 2013" means each source's own album."""
    opening = _UNNAMED_SUBJECT.match(text)
    noun = next(filter(None, opening.groups()), "") if opening else ""
    named = any(mentions(text, name) for name in names) and not any(mentions(name, noun) for name in names)
    return opening is not None and named and (not noun or bool(class_of(noun)))


@lru_cache(maxsize=1024)
def _read(fact: Fact, names: tuple[str, ...]) -> _Reading:
    subject = content(" ".join(names))
    text = _CONVERSION.sub("", normalise(fact.claim.text))
    labels = {figure for figure in figures(text) if _is_label(figure, text, fact.origin.title)}
    stated = [f for f in figures(text) if f not in labels and (not f.weak or f.value == "1")]
    spans = {*stated, *labels}
    bare = without_negation(_CHANGE.sub(" ", with_figures_as(text, lambda figure: "" if figure in spans else None)))
    marks = turning_words(bare) | {f"#{name}" for name in (*(f.value for f in labels), *_LETTER.findall(text))}
    if _is_about_its_source(text, names):
        marks |= {f"#{fact.origin.title}"}
    passage = fact.claim
    if passage.checked == "verbatim" and passage.subject and not any(mentions(text, name) for name in names):
        # "It has 2 wheels" speaks of whatever it was filed under, or stands under.
        own = any(fold(passage.subject) == fold(name) for name in names)
        marks |= set() if own else {f"#{fold(passage.subject)}"}
        marks |= {f"#{passage.heading}"} if passage.leans_on else set()
    return _Reading(fact, tuple(stated), (content(bare) - subject) | marks, marks, tuple(map(stem, words(bare))))


def frame_words(fact: Fact, names: Sequence[str]) -> frozenset[str]:
    """The stems that any statement of the same thing has too."""
    reading = _read(fact, tuple(names))
    return reading.frame - reading.marks


def _agree(one: Figure, other: Figure) -> bool:
    """Whether both can be right: 60 m and 197 ft, or "more than 80" and 84."""
    loose = one.bound or other.bound or (one.unit != other.unit)
    if not loose or not all(re.fullmatch(r"-?\d+(?:\.\d+)?", figure.value) for figure in (one, other)):
        return one.value == other.value
    ranges = []
    for figure in (one, other):
        amount = float(figure.value) * size(figure.unit)
        slack = abs(amount) * (0.1 if figure.bound == ABOUT else 0.015 if one.unit != other.unit else 0)
        ranges.append(
            (-inf if figure.bound == UNDER else amount - slack, inf if figure.bound == OVER else amount + slack)
        )
    (low, high), (other_low, other_high) = ranges
    opposed = {one.bound, other.bound} == {OVER, UNDER} and one.value == other.value
    return low <= other_high and other_low <= high and not opposed


def _differences(first: _Reading, second: _Reading) -> set[str]:
    """The kinds of figure on which two statements differ. One that only says more does not differ."""
    kinds = set()
    for kind in {figure.kind for figure in first.figures}:
        ours, theirs = ([f for f in reading.figures if f.kind == kind] for reading in (first, second))
        if first.order == second.order and len(ours) == len(theirs):
            differ = not all(map(_agree, ours, theirs))
        else:
            sides = ((ours, theirs), (theirs, ours))
            differ = all(any(not any(_agree(a, b) for b in rest) for a in side if not a.weak) for side, rest in sides)
        if differ:
            kinds.add(kind)
    return kinds


def _relation(first: _Reading, second: _Reading) -> str | None:
    """How two statements with the same frame stand to each other."""
    origins, both = (first.fact.origin, second.fact.origin), f"{first.text}\n{second.text}"
    if origins[0].family == origins[1].family:
        return None
    differences = _differences(first, second)
    dates = differences & {figure.date for figure in first.figures if figure.date}
    negated = is_negated(first.text) != is_negated(second.text)
    if negated and differences:
        return None  # "It has 2 wheels" and "it does not have 3".
    if dates:
        return _relation_in_time(first, second, amounts_differ=differences != dates)
    if not differences and not (negated and len(first.figures) == len(second.figures)):
        return None
    dated = len({origin.published for origin in origins} - {""}) == 2
    same_time = all(any(figure.date == "year" for figure in side.figures) for side in (first, second))
    changed = _CHANGE.search(both) or (dated and (_MOVING.search(both) or identifiers(both)) and not _ONCE.search(both))
    return HISTORY if changed and not same_time else CONFLICT


def _relation_in_time(first: _Reading, second: _Reading, amounts_differ: bool) -> str | None:
    """Two dates clash unless they date two measurements, or something that may well have happened twice."""
    numbers = [sorted(f.value.removeprefix("month ") for f in side.figures) for side in (first, second)]
    if _ONCE.search(first.text) or numbers[0] == numbers[1]:
        return CONFLICT
    if amounts_differ:
        return HISTORY
    measured = any(not figure.date and not figure.weak for figure in first.figures)
    return None if measured or _AGAIN.search(first.text) or _CHANGE.search(first.text) else CONFLICT


def _candidates(facts: Sequence[Fact], names: tuple[str, ...], loosely: bool) -> Iterable[tuple[_Reading, _Reading]]:
    frames: dict[frozenset[str], list[_Reading]] = {}
    for reading in (_read(fact, names) for fact in facts):
        if reading.frame or _CHANGE.search(reading.text) or content(reading.text) & content(" ".join(names)):
            frames.setdefault(reading.frame, []).append(reading)
    for alike in frames.values():
        # A source that gives several such statements is listing things, not taking a position.
        if len({reading.fact.origin.family for reading in alike}) == len(alike) <= 12:
            yield from combinations(alike, 2)
    counted = [alike[0] for alike in frames.values() if loosely and len(alike) <= 12 and values(alike[0].text)]
    for first, second in combinations(counted, 2) if len(counted) <= _PAIRWISE_UP_TO else ():
        shared, extra = first.frame & second.frame, first.frame ^ second.frame
        if shared and shared in (first.frame, second.frame) and first.marks == second.marks:
            loose = _CHANGE.search(f"{first.text}\n{second.text}")
            if len(extra) <= (len(shared) if loose else len(shared) // 3) and not re.search(r"\d", "".join(extra)):
                yield first, second


def _successions(facts: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """Pairs of statements from sources of different dates that name different holders of one role."""
    roles: dict[str, list[tuple[str, Fact]]] = {}
    for fact in facts:
        if fact.origin.published and len(fact.claim.text) < 200 and (role := _ROLE.fullmatch(fact.claim.text)):
            roles.setdefault(fold(role[1]), []).append((fold(role[2]), fact))
    for held in roles.values():
        for (one, first), (other, second) in combinations(held[:12], 2):
            if one != other and first.origin.published != second.origin.published:
                yield first, second


def _namesakes(facts: Sequence[Fact], names: Sequence[str]) -> set[frozenset[str]]:
    """Pairs of sources that define the subject alike but for a name, as two people with one job at two firms."""
    defined: dict[str, list[tuple[str, str]]] = {}
    for fact in facts:
        found = re.fullmatch(r"(.+ (?:is|was) (?:an?|the) .+ (?:of|at) )([A-Z][^,;]{1,60})", fact.claim.text[:200])
        if found and any(found[1].startswith(name) for name in names):
            defined.setdefault(found[1], []).append((found[2], fact.origin.family))
    pairs = (pair for alike in defined.values() for pair in combinations(alike[:12], 2))
    return {frozenset((first[1], second[1])) for first, second in pairs if first[0] != second[0]}


def _related(
    facts: Sequence[Fact], names: tuple[str, ...], among: Container[str] | None
) -> Iterator[tuple[Fact, Fact, str]]:
    apart = _namesakes(facts, names)
    compared = facts if among is None else [fact for fact in facts if fact.claim.id in among]
    for first, second in _candidates(compared, names, loosely=len(facts) <= LONG_PAGE):
        families = frozenset((first.fact.origin.family, second.fact.origin.family))
        if families not in apart and (kind := _relation(first, second)):
            yield first.fact, second.fact, kind
    yield from ((first, second, HISTORY) for first, second in _successions(facts))


def find_groups(facts: Sequence[Fact], names: Iterable[str], among: Container[str] | None = None) -> list[Group]:
    """The same statement with a different number, date, negation or holder of a role, in different sources."""
    if len({fact.origin.family for fact in facts}) < 2:
        return []
    sentences = (fact for fact in reversed(facts) if not fact.claim.is_block and not fact.claim.procedure)
    prose = list({fact.claim.id: fact for fact in sentences if not DATELINE.match(fact.claim.text)}.values())[::-1]
    groups: list[tuple[set[str], set[str]]] = []
    for first, second, kind in _related(prose, tuple(names), among):
        ids, kinds = {first.claim.id, second.claim.id}, {kind}
        for joined in [group for group in groups if group[0] & ids]:
            groups.remove(joined)
            ids, kinds = ids | joined[0], kinds | joined[1]
        groups.append((ids, kinds))
    found = [Group(HISTORY if HISTORY in kinds else CONFLICT, tuple(sorted(ids))) for ids, kinds in groups]
    return sorted(found, key=lambda group: group.claims)


def is_plausible(kind: str, facts: Sequence[Fact]) -> bool:
    """Whether a group that a model reports could be one: from several sources, alike, and not the same."""
    texts = [fact.claim.text for fact in facts]
    if len({fact.origin.family for fact in facts}) < 2 or any(f.claim.is_block or f.claim.procedure for f in facts):
        return False
    if kind == HISTORY and len({fact.origin.published for fact in facts}) < 2 and not all(map(values, texts)):
        return False
    return all(
        likeness(one, other) >= 0.25
        and (values(one) != values(other) or is_negated(one) != is_negated(other) or content(one) != content(other))
        for one, other in pairwise(texts)
    )


def combine(found: list[Group], reported: Sequence[Group], facts: Mapping[str, Fact]) -> list[Group]:
    """Code's groups, and the model's among other claims. Dates let the model call a conflict history."""
    groups = list(found)
    for group in (g for g in reported if g.by):
        group = replace(group, claims=tuple(claim for claim in group.claims if claim in facts))
        if len({facts[claim].origin.family for claim in group.claims}) < 2:
            continue
        dated = len({facts[claim].origin.published for claim in group.claims} - {""}) > 1
        said = {facts[claim].claim.text for claim in group.claims}
        rivals = [other for other in groups if any(c in facts and facts[c].claim.text in said for c in other.claims)]
        if group.kind == HISTORY and dated and [(r.kind, r.claims) for r in rivals] == [(CONFLICT, group.claims)]:
            groups[groups.index(rivals[0])] = group
        elif not rivals:
            groups.append(group)
        elif len(rivals) == 1 and not set(group.claims) <= set(rivals[0].claims):
            joined = tuple(sorted({*rivals[0].claims, *group.claims}))
            groups[groups.index(rivals[0])] = Group(rivals[0].kind, joined, group.by)
    return groups
