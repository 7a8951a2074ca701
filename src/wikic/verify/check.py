"""Checking a statement against its evidence: numbers, names, negations and the rest of its words.

Passing means "says what its source says, as far as code can tell". It never means "true".
"""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from wikic.language.figures import Figure, figures, normalise, values, with_figures_as, without_figures
from wikic.language.measures import ABOUT, OVER, UNDER, dimension, same_unit
from wikic.language.names import has_cjk, name_tokens
from wikic.language.negation import is_negated, polarity_fault, without_negation
from wikic.language.words import content, is_cjk, turning_words
from wikic.markdown.inline import CJK
from wikic.verify.hedges import overstated
from wikic.verify.naming import POINTS_BACK, first_word, names_missing, substitution, vocabulary
from wikic.verify.opposites import opposite
from wikic.verify.ranges import narrowed, with_ranges_in_full
from wikic.verify.roles import exchanged, misplaced
from wikic.verify.synonyms import reworded
from wikic.verify.tokens import tokenise

OVERLAP = 0.5
COVERAGE = 0.66
NEAR_COPY = 0.8
LONGEST = 3000

_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>\"')\]，。]+|[\w.+-]{1,64}@[\w-]+\.[\w.]+")
_PIECE = re.compile(rf"`[^`]*`|[{CJK}]|[^\W{CJK}]+|(?<![A-Za-z])-|[^\w\s,\"“”-]")
_FRONTED = re.compile(r"((?:In|On) (?:\w+ ){0,2}\d{4}),? ((?:[\w'’-]+ ?){2,8}+)")
_PAUSE = re.compile(r"[，；;]|, | and ")
_SECOND_VERB = re.compile(r"\b(?:that|to|and|but|who|which|when|would|will|had|said)\b")


def _bound_fault(figure: Figure, bounds: set[str]) -> bool:
    """Whether "over 40" stands for "under 40" or for "40". But "over two years" may only mean "during"."""
    if figure.bound in bounds or not bounds:
        return False
    bounds = bounds | {figure.bound}
    return bounds >= {OVER, UNDER} or (ABOUT not in bounds and dimension(figure.unit) != "time")


def _figure_fault(statement: str, evidence: str, allowed: str, bounded: bool) -> str | None:
    given: dict[str, set[tuple[str, str]]] = {}
    for figure in figures(evidence):
        given.setdefault(figure.value, set()).add((figure.unit, figure.bound))
    known = {*given, *(figure.value for figure in figures(allowed))}
    known.update(re.findall(r"(?<=[A-Z])\d+(?![A-Za-z\d])", evidence))
    if re.search(r"(?i)\b(?:both|pair|couple|doubl)|[双雙俩]", evidence):
        known.add("2")
    if re.search(r"(?i)\b(?:an?|single|once)\b|首", evidence):
        known.add("1")
    for figure in figures(statement):
        if figure.weak:
            continue
        if figure.value not in known:
            return f"the evidence does not have the figure {normalise(statement)[figure.start : figure.end]}"
        alike = given.get(figure.value, set())
        if figure.unit and alike and all(unit and not same_unit(figure.unit, unit) for unit, _ in alike):
            return f"the evidence gives {figure.value} in another unit"
        if bounded and _bound_fault(figure, {bound for _, bound in alike}):
            return f"the evidence has another bound on {figure.value}"
    return None


def fault(
    statement: str, evidence: str, subject: Iterable[str] = (), context: str = "", translated: bool = False
) -> str | None:
    """Why a statement does not pass against its evidence, or None if it does.

    `subject` holds names that it may use freely, and `context` the text around the evidence, from which
    it may take a name for a pronoun. Of a `translated` statement, only figures and names are checked.
    """
    if not re.search(r"\w", statement):
        return "it is empty"
    if statement == evidence:
        return None
    if all(token.role == "filler" for token in tokenise(statement[:200])) and not is_negated(statement):
        return "it says nothing"
    if len(statement) > LONGEST:
        return "it is too long for one statement"
    names = "\n".join(subject)
    for address in _ADDRESS.findall(statement):
        if address.rstrip(".,;") not in evidence:
            return f"the evidence does not have the address {address}"
    evidence = with_ranges_in_full(evidence, like=statement)
    if problem := _figure_fault(statement, evidence, names, bounded=not translated):
        return problem
    near = f"{evidence}\n{names}"
    if translated:
        return _translated_name_fault(statement, f"{near}\n{context}")
    if foreign := names_missing(statement, near):
        if unknown := names_missing(statement, f"{near}\n{context}"):
            return f'the source does not have the name "{unknown[0]}"'
        if not POINTS_BACK.search(evidence) and names_missing(evidence, f"{statement}\n{names}"):
            return f'the evidence does not have the name "{foreign[0]}"'
    free = content(names) | content(" ".join(foreign))
    return (
        substitution(statement, evidence, names.split("\n"))
        or polarity_fault(statement, evidence)
        or (opposite(statement, evidence) if is_negated(statement) == is_negated(evidence) else None)
        or narrowed(statement, evidence)
        or overstated(statement, evidence)
        or exchanged(statement, evidence)
        or misplaced(statement, evidence, free)
        or _wording_fault(statement, evidence, free)
    )


def _wording_fault(statement: str, evidence: str, free: frozenset[str]) -> str | None:
    """The subject's own name proves nothing, and a new word must stand in for one that is gone."""
    measured = {other.value for other in figures(evidence) if other.unit}
    statement = without_figures(with_figures_as(statement, lambda figure: "" if figure.value in measured else None))
    said, have = content(without_negation(statement)) - free, content(without_figures(evidence)) - free
    new = said - content(evidence)
    if len(new - reworded(statement, evidence)) > (1 - OVERLAP) * len(said):
        return "too few of its words are in the evidence"
    if len(new) - len(have - said) > (7 if has_cjk(statement) else 3) or (new and _extends(statement, evidence)):
        return "it adds something that the evidence does not say"
    return None


def _extends(statement: str, evidence: str) -> bool:
    """Whether a statement is its evidence, word for word, with more put in."""
    rest = iter(name_tokens(statement))
    return all(token in rest for token in name_tokens(without_figures(evidence)))


def _translated_name_fault(statement: str, source: str) -> str | None:
    """Names can be compared across languages only where they keep their script, and roughly their spelling."""
    if has_cjk(source) and not has_cjk(statement):
        return None
    starts = {word[:3] for word in vocabulary(source)}
    for name in names_missing(statement, source):
        if not is_cjk(name) and name != first_word(statement) and name[:3] not in starts:
            return f'the source does not have the name "{name}"'
    return None


def is_echo(statement: str, evidence: str, question: str) -> bool:
    """Whether an answer only puts names from its evidence into the question's words, which the evidence lacks."""
    named = " ".join(token.text for token in tokenise(statement) if token.role == "name")
    said = content(without_figures(statement)) - content(named)
    return bool(said) and said <= content(question) - content(evidence) - reworded(statement, evidence)


def is_near_copy(statement: str, original: str, subject: Iterable[str]) -> bool:
    """Whether a statement copies each clause of a text but for a few words. Those are likelier slips than style."""
    changed = content(statement) ^ content(original)
    if not changed or changed & content(" ".join(subject)):
        return False
    ours, theirs = name_tokens(statement), name_tokens(original)
    frames = [(words[:2], words[-2:], len(_PAUSE.findall(x))) for words, x in ((ours, statement), (theirs, original))]
    return frames[0] == frames[1] and SequenceMatcher(None, ours, theirs, autojunk=False).ratio() >= NEAR_COPY


def covers(text: str, claim: str, subject: Iterable[str], others: str = "", page: str = "") -> bool:
    """Whether a text states all of a claim: its figures, its names, its negation and most of its words.

    `others` are the other claims that the text states. What sets this claim apart from them must show too.
    What the `page` has just said need not be said again: "the Orvik estuary" may be "the estuary".
    """
    if claim in text:
        return True
    names = "\n".join(subject)
    stated = {figure.value for figure in figures(f"{text}\n{names}\n{page}")}
    if not values(claim) <= stated or names_missing(claim, f"{text}\n{names}\n{page}"):
        return False
    wanted = content(without_figures(claim)) - content(names) - (content(page) - content(text))
    if content(claim) <= content(others) and not turning_words(claim) - turning_words(others) <= turning_words(text):
        return False  # Only a word such as "under" sets it apart.
    parts = ((wanted, COVERAGE), (wanted - content(others), 0.5))
    enough = all(len(part & content(text)) >= share * len(part) for part, share in parts)
    return enough and bool(wanted or not page) and (not is_negated(claim) or polarity_fault(claim, text) is None)


def _one_way(figure: Figure) -> str | None:
    return None if figure.weak and figure.value != "1" else f"{figure.bound} {figure.value} {figure.unit}"


@lru_cache(maxsize=8192)
def gist(statement: str) -> tuple[frozenset[str], frozenset[str], bool]:
    """A statement's words, figures and negation. Equal for equivalent statements, and for some that are not."""
    bare = without_negation(with_figures_as(statement, lambda figure: None if figure.weak else ""))
    measures = {f"({mark})" for figure in figures(statement) for mark in (figure.unit, figure.bound) if mark}
    return content(bare) | turning_words(bare) | measures, values(statement), is_negated(statement)


def _wording(statement: str) -> list[str]:
    """Every word and sign in order, but for how figures are written and where a short statement has its date."""
    text = statement.strip().rstrip(".。")
    if fronted := _FRONTED.fullmatch(text):
        text = text if _SECOND_VERB.search(fronted[2]) else f"{fronted[2]} {fronted[1]}"
    pieces = _PIECE.findall(re.sub(r"n['’]t\b", " not", with_figures_as(text, _one_way)))
    return [piece.lower() if piece[1:].islower() else piece for piece in pieces if piece not in ("the", "The")]


def equivalent(first: str, second: str) -> bool:
    """Whether one sentence can stand for both. In doubt it cannot: a repetition costs less than a lost fact."""
    return gist(first) == gist(second) and _wording(first) == _wording(second)
