"""What a sentence says, reduced far enough to tell that two sentences repeat each other."""

import re
from functools import lru_cache

from wikic.language.figures import Figure, figures, values, with_figures_as
from wikic.language.negation import is_negated, without_negation
from wikic.language.scripts import CJK
from wikic.language.words import content, turning_words

_PIECE = re.compile(rf"`[^`]*`|[{CJK}]|[^\W{CJK}]+|(?<![A-Za-z])-|[^\w\s,\"“”-]")
_FRONTED = re.compile(r"((?:In|On) (?:\w+ ){0,2}\d{4}),? ((?:[\w'’-]+ ?){2,8}+)")
_SECOND_VERB = re.compile(r"\b(?:that|to|and|but|who|which|when|would|will|had|said)\b")


def _one_way(figure: Figure) -> str | None:
    return None if figure.weak and figure.value != "1" else f"{figure.bound} {figure.value} {figure.unit}"


@lru_cache(maxsize=2048)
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
