"""Raised and lowered text as plain characters, so that ten to the sixth does not become 106."""

import re

_RAISED = dict(zip("0123456789+-−–n(), ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ⁽⁾, ", strict=True))
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def superscript(text: str) -> str:
    """The text in raised characters, if it has them all."""
    return "".join(_RAISED[c] for c in text) if all(c in _RAISED for c in text) else text


def exponent(text: str) -> str:
    """Raised text. What has no raised form gets a caret, unless it is a word, as in 3rd, or a mark such as [2]."""
    raised = superscript(text)
    if raised == text and re.fullmatch(r"[A-Za-z]|[-−+]\w|(?=.*\d)[\w.,+−–/ -]+", text):
        return f"^{text}" if len(text) == 1 else f"^({text})"
    return raised


def subscript(text: str) -> str:
    """Lowered text. Only digits change, since only they can run into a number."""
    return text.translate(_LOWERED)
