"""Checking that things keep their parts: who did what to whom, and which figure belongs to what."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from wikic.language.figures import Figure, figures, with_figures_as
from wikic.language.names import has_cjk
from wikic.language.words import content, is_cjk, stem, tagged, words
from wikic.markdown.inline import CJK
from wikic.verify.tokens import LISTING, Token, spell, tokenise

_LONGEST_PART = 12
_LONGEST_TEXT = 400
_SILENT = frozenset(["the", "a", "an", "了"])
# What holds of two things either way round.
_MUTUAL = re.compile(
    r"(?:, )?(?:(?:is|was|are|were|also) ?)*(?:married(?: to)?|met|borders?|near|next to|(?:merged |along )?with|versus"
    r"|vs?|known as|called|as well as|equal|plus)?|,?(?:[是为即跟同]|就是|以及|或者|又称|又名|毗邻)"
)
_PASSIVE = re.compile(r"\b(\w+) (?:was|were|is|are|been) (?:\w+ly )?(\w+) by (\w+)")
_CHINESE_PASSIVE = re.compile(f"([{CJK}]{{2}})被([{CJK}]{{4,12}})")
_CLAUSE_END = re.compile(r"[,;:，；。.]|\b(?:and|but|while|whereas|before|after|then|which)\b|并|而")


def _exchanges(ours: list[str], theirs: list[str]) -> Iterator[tuple[slice, slice, slice]]:
    """Each place where `theirs` has "A middle B" and `ours` has "B middle A", as the three parts of `theirs`."""
    places: dict[str, list[int]] = {}
    for at, word in enumerate(theirs[1:], 1):
        places.setdefault(word, []).append(at)
    for here, word in enumerate(ours[1:], 1):
        for there in (at for at in places.get(word, ()) if ours[here - 1] != theirs[at - 1]):
            pairs = zip(ours[here:], theirs[there:], strict=False)
            length = next((n for n, (one, other) in enumerate(pairs) if one != other), 0)
            sizes = range(1, _LONGEST_PART + 1) if length else ()
            first = [n for n in sizes if n <= there and ours[here + length :][:n] == theirs[there - n : there]]
            second = [n for n in sizes if n <= here and theirs[there + length :][:n] == ours[here - n : here]]
            if first and second:
                end = there + length
                yield slice(there - first[-1], there), slice(there, end), slice(end, end + second[-1])


def _is_mutual(tokens: Sequence[Token], first: slice, middle: slice, second: slice) -> bool:
    """Whether two things may change places, as in a list. What both their names share is no part of the middle."""
    between = list(tokens[middle])
    for token in tokens[second.stop :]:
        if len(between) < 2 or between[0].text != token.text or token.text in LISTING:
            break
        del between[0]
    for token in reversed(tokens[: first.start]):
        if len(between) < 2 or between[-1].text != token.text or token.text in LISTING:
            break
        del between[-1]
    items = groupby(between, key=lambda token: token.text in LISTING)
    short = all(sum(1 if is_cjk(t.text) else 3 * (t.role != "name") for t in item) < 10 for _, item in items)
    return (short and {between[0].text, between[-1].text} <= LISTING) or _MUTUAL.fullmatch(spell(between)) is not None


def _is_a_thing(tokens: Sequence[Token], distance: int) -> bool:
    """One Chinese character may move by chance, but not to the far side of a long stretch."""
    long_enough = len(tokens) > 1 or not is_cjk(tokens[0].text) or distance > 4
    return long_enough and any(token.role != "filler" for token in tokens)


def _turned_round(passive: Sequence[Token], active: Sequence[Token]) -> bool:
    """Whether one says "A was beaten by B" and the other "A beat B"."""
    one, other = spell(passive), spell(active)
    stems = f" {' '.join(stem(token.text) for token in active)} "
    if any(f" {' '.join(map(stem, parts))} " in stems for parts in _PASSIVE.findall(one)):
        return True
    return any(
        patient + rest[cut : cut + 2] + rest[:cut] in other
        for patient, rest in _CHINESE_PASSIVE.findall(one)
        for cut in range(2, len(rest) - 1)
    )


def _strayed(ours: Sequence[Token], theirs: Sequence[Token]) -> str | None:
    """A name that has left its own verb for another: "born in Rome" for "born in Paris and died in Rome"."""
    said = {token.text for token in ours}
    given = {(verb, link): name for _, verb, link, name in _ties(theirs)}
    opener = "," if has_cjk(spell(theirs)) else "and"
    unsaid = {name for before, verb, _, name in _ties(theirs) if before == opener and verb not in said}
    return next(
        (name for _, verb, link, name in _ties(ours) if name in unsaid and given.get((verb, link), name) != name), None
    )


def _ties(tokens: Sequence[Token]) -> Iterator[list[str]]:
    """Each word that a small word ties to a name, and what stands before it: "and died in Rome"."""
    for at in range(len(tokens) - 3):
        run = tokens[at : at + 4]
        if [token.role for token in run[1:]] == ["word", "filler", "name"] and run[2].text not in LISTING:
            yield [token.text for token in run]


def exchanged(statement: str, evidence: str) -> str | None:
    """Finds two things that have changed places around the same words."""
    ours, theirs = (
        [t for t in tokenise(text)[:_LONGEST_TEXT] if t.text not in _SILENT] for text in (statement, evidence)
    )
    given = spell(theirs)
    for first, middle, second in _exchanges([t.text for t in ours], [t.text for t in theirs]):
        dated = all(token.role == "figure" for token in theirs[first.start : second.stop])
        things = not dated and all(_is_a_thing(theirs[part], len(theirs[middle])) for part in (first, second))
        stated = spell(theirs[second] + theirs[middle] + theirs[first]) in given
        if things and not stated and not _is_mutual(theirs, first, middle, second):
            return f'"{spell(theirs[first])}" and "{spell(theirs[second])}" have changed places'
    if name := _strayed(ours, theirs):
        return f'the evidence says something else of "{name}"'
    if _turned_round(ours, theirs) or _turned_round(theirs, ours):
        return "it turns round who did what to whom"
    return None


@dataclass(frozen=True)
class _Setting:
    """A figure with the words of its `clause`, and those of them that stand `beside` it."""

    figure: Figure
    clause: frozenset[str]
    beside: frozenset[str]


def _meanings(text: str, free: frozenset[str]) -> list[frozenset[str]]:
    pieces = [word for word, _ in tagged(text)] if has_cjk(text) else words(text)
    return [meaning for piece in pieces if (meaning := content(piece) - free)]


def _settings(text: str, free: frozenset[str]) -> Iterator[_Setting]:
    found = (figure for figure in figures(text) if not figure.weak)
    marked = with_figures_as(text.replace("\0", " "), lambda figure: None if figure.weak else "\0")
    for clause in _CLAUSE_END.split(marked):
        parts = [_meanings(part, free) for part in clause.split("\0")] if "\0" in clause else []
        whole = frozenset[str]().union(*(meaning for part in parts for meaning in part))
        for at, figure in zip(range(1, len(parts)), found, strict=False):
            before, after = ([meaning for part in side for meaning in part] for side in (parts[:at], parts[at:]))
            yield _Setting(figure, whole, frozenset[str]().union(*before[-1:], *after[:1]))


def misplaced(statement: str, evidence: str, free: frozenset[str]) -> str | None:
    """Finds a figure that has left its own words for another's: "built in 1990" for "repaired in 1990".

    The `free` words, which name the subject, belong to every figure.
    """
    if not 1 < len(figures(evidence)) <= _LONGEST_TEXT or not figures(statement):
        return None
    given = list(_settings(evidence, free))
    for ours in _settings(statement, free):
        homes = [other for other in given if other.figure.value == ours.figure.value]
        own = frozenset[str]().union(*(home.clause for home in homes))
        for rival in given if homes and all(home.clause for home in homes) else ():
            taken = (ours.clause & rival.beside) - own
            left = own - rival.clause
            if rival.figure.kind == ours.figure.kind and taken and left and not left & ours.clause:
                return f"the evidence says that of {rival.figure.value}, not of {ours.figure.value}"
    return None
