"""What the sources show about whether two things with one key are different things."""

import re
from collections.abc import Sequence

from wikic.language import vocabulary
from wikic.language.kinds import calling_of
from wikic.language.names import fold
from wikic.stages.compile.topics import Mention

# Sources that are further apart than this on a birth mean two people. Nearer, they disagree about one.
_BIRTHS_APART = 5
_SINGULAR_VERB = r"(?: \([^()]*\))? (?:is|was|has|does)\b"
_PLURAL_VERB = r"(?: \([^()]*\))? (?:are|were|have|do)\b"
_BIRTH = re.compile(vocabulary.pattern("BIRTH"))


def _spelling(mention: Mention) -> str:
    return re.sub(r"(?i)^the ", "", mention.subject.page or mention.subject.name)


def _writes(mention: Mention, pattern: str) -> bool:
    return any(re.search(rf"(?<!\w){pattern}(?!\w)", claim.text) for claim in mention.claims[:50])


def _is_a_plural(long: Mention, short: Mention) -> bool:
    """Filters is the plural of Filter, but Williams is not that of William."""
    plural, singular = (re.escape(_spelling(mention).split()[-1]) for mention in (long, short))
    if _writes(long, plural + _PLURAL_VERB) or _writes(long, plural.lower()) or _spelling(long).split()[-1].islower():
        return True
    if _writes(long, plural + _SINGULAR_VERB):
        return False
    counted = any(_writes(mention, f"(?i:an?|each|every) {re.escape(_spelling(short))}") for mention in (long, short))
    return counted or _writes(short, singular.lower()) or _spelling(short).isupper() or _writes(short, plural)


def _is_one_spelling(first: Mention, second: Mention) -> bool:
    short, long = sorted((first, second), key=lambda mention: (len(_spelling(mention)), _spelling(mention)))
    one, other = _spelling(short), _spelling(long)
    if one == other or fold(one) != fold(other):
        return True
    if other.endswith("s") and not one.casefold().endswith("s"):
        return _is_a_plural(long, short)
    # SAP is not Sap, if that is an ordinary word which a source is about. Nato is NATO.
    if one.isupper() and one.isalpha() and len(one) <= 5 and other in (one.title(), one.lower()):
        defined = long.subject.central or long.subject.kind
        alike = long.subject.kind and fold(long.subject.kind) == fold(short.subject.kind)
        return not defined or bool(alike) or _writes(long, one) or _writes(short, other)
    return True


def by_spelling(mentions: Sequence[Mention]) -> list[list[Mention]]:
    """Mentions in groups, where a final s or capitals make another name and not another form of one."""
    spellings: dict[str, list[Mention]] = {}
    for mention in mentions:
        spellings.setdefault(_spelling(mention), []).append(mention)
    groups: list[list[Mention]] = []
    for alike in spellings.values():
        fits = (group for group in groups if _is_one_spelling(group[0], alike[0]))
        if (group := next(fits, None)) is None:
            groups.append(group := [])
        group += alike
    return [sorted(group, key=lambda mention: mention.order) for group in groups]


def birth(mention: Mention) -> str:
    """The year in which a source that is about a person says that they were born."""
    found = _BIRTH.search(mention.sample[:200]) if mention.subject.central else None
    return next(filter(None, found.groups())) if found else ""


def born_apart(first: Mention, second: Mention) -> bool | None:
    """Whether their births make them two people. None unless both are given."""
    years = [int(year) for year in (birth(first), birth(second)) if year]
    return abs(years[0] - years[1]) > _BIRTHS_APART if len(years) == 2 else None


def callings_differ(first: Mention, second: Mention) -> bool:
    """Whether one is, say, a footballer and the other a chemist."""
    callings = {calling_of(m.subject.kind) or calling_of(m.subject.qualifier) for m in (first, second)}
    return len(callings - {""}) == 2
