"""Finding claims that give different figures for one thing, and telling a conflict from history."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from wikic.markdown.words import content, likeness
from wikic.records import Group
from wikic.stages.compile.figures import figures, normalise, values, without_figures
from wikic.stages.compile.polarity import is_negated, without_negation
from wikic.stages.compile.topics import Fact

CONFLICT, HISTORY = "conflict", "history"

_CHANGE = re.compile(
    r"(?i)\b(?:rose|risen|fell|fallen|grew|grown|raised|lowered|cut|increased|decreased|reduced|dropped|changed)"
    r"(?= (?:to|from|by)\b)|\b(?:now|as of|currently|no longer|formerly|previously)\b"
    r"|上调|下调|[涨增降升减][加长少低]?[至到]|改为|调整为|现为|目前|截至"
)
# Things whose figures are expected to move. Sources of different dates do not disagree about them.
_MOVING = re.compile(
    r"(?i)\b(?:fares?|prices?|fees?|costs?|rates?|tolls?|population|employ\w*|staff|members|users|version|revenue)\b"
    r"|票价|价格|收费|人口|员工|用户|版本|收入"
)
_PAIRWISE_UP_TO = 150


def _frame(text: str, subject: frozenset[str]) -> frozenset[str]:
    """A statement without its figures, negation, words of change or subject. `Pier 14` keeps its number."""
    labelled = re.findall(r"(?<![\w])[A-Z][a-z]{2,} \d{1,3}\b(?![.,]\d)", normalise(text))
    names = {name for name in labelled if not any(figure.value.startswith("month") for figure in figures(name))}
    names = {name for name in names if content(name)}
    return (content(without_negation(without_figures(_CHANGE.sub(" ", text)))) - subject) | names


def _relation(first: Fact, second: Fact) -> str | None:
    """How two statements with the same frame stand to each other."""
    one, other = first.claim.text, second.claim.text
    if first.origin.family == second.origin.family:
        return None
    dated = first.origin.published != second.origin.published and first.origin.published and second.origin.published
    changed = _CHANGE.search(f"{one}\n{other}") or (dated and _MOVING.search(one))
    ours, theirs = (
        [f for f in figures(a) if not f.weak and f.value not in values(b)] for a, b in ((one, other), (other, one))
    )
    if not ours and not theirs:
        return (HISTORY if changed else CONFLICT) if is_negated(one) != is_negated(other) else None
    if not ours or not theirs:
        return None  # One only says more than the other.
    if any(figure.is_date for figure in ours + theirs) and not all(figure.is_date for figure in ours + theirs):
        amounts = [[figure for figure in side if not figure.is_date] for side in (ours, theirs)]
        return HISTORY if all(len(side) == 1 for side in amounts) else None
    if not ours[0].is_date and (len(ours) > 1 or len(theirs) > 1) and not changed:
        return None  # Several figures differ, as between two rows of one table.
    if ours[0].unit != theirs[0].unit and ours[0].unit and theirs[0].unit:
        return None
    return HISTORY if changed and not ours[0].is_date else CONFLICT


def _candidates(facts: Sequence[Fact], subject: frozenset[str]) -> Iterable[tuple[Fact, Fact]]:
    frames: dict[frozenset[str], list[Fact]] = {}
    for fact in facts:
        frame = _frame(fact.claim.text, subject)
        if frame or _CHANGE.search(fact.claim.text) or content(fact.claim.text) & subject:
            frames.setdefault(frame, []).append(fact)
    for alike in frames.values():
        # A source that gives several such statements is listing things, not taking a position.
        if len({fact.origin.family for fact in alike}) == len(alike) <= 12:
            yield from combinations(alike, 2)
    counted = [frame for frame, alike in frames.items() if len(alike) <= 12 and values(alike[0].claim.text)]
    for one, other in combinations(counted, 2) if len(counted) <= _PAIRWISE_UP_TO else ():
        first, second = frames[one][0], frames[other][0]
        loose = _CHANGE.search(f"{first.claim.text}\n{second.claim.text}")
        extra = one ^ other
        nested = (one < other or other < one) and not any(re.search(r"\d", word) for word in extra)
        if nested and one & other and len(extra) <= (len(one & other) if loose else len(one & other) // 3):
            yield first, second


def find_groups(facts: Sequence[Fact], names: Iterable[str]) -> list[Group]:
    """The same statement with a different number, date or negation, in different sources."""
    prose = list({fact.claim.id: fact for fact in reversed(facts) if not fact.claim.is_block}.values())[::-1]
    if len({fact.origin.family for fact in facts}) < 2:
        return []
    groups: list[tuple[set[str], set[str]]] = []
    for first, second in _candidates(prose, content(" ".join(names))):
        if kind := _relation(first, second):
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
    if len({fact.origin.family for fact in facts}) < 2 or any(fact.claim.is_block for fact in facts):
        return False
    if kind == HISTORY and len({fact.origin.published for fact in facts}) < 2 and not all(map(values, texts)):
        return False
    return all(
        likeness(one, other) >= 0.25
        and (values(one) != values(other) or is_negated(one) != is_negated(other) or content(one) != content(other))
        for one, other in pairwise(texts)
    )
