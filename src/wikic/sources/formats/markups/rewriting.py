"""Turning a markup into Markdown by a list of substitutions, with its code held out of their reach."""

import re
from collections.abc import Callable, Sequence

Rule = tuple[str, str | Callable[[re.Match[str]], str]]


class Held:
    """Finished pieces of Markdown, each replaced by a number until the rest is done."""

    def __init__(self) -> None:
        self._pieces: list[str] = []

    def span(self, markdown: str) -> str:
        self._pieces.append(markdown)
        return f"\x01{len(self._pieces) - 1}\x01"

    def block(self, markdown: str) -> str:
        return f"\n\n{self.span(markdown)}\n\n"

    def restore(self, text: str) -> str:
        return re.sub(r"\x01(\d+)\x01", lambda mark: self.restore(self._pieces[int(mark[1])]), text)


def rewrite(text: str, rules: Sequence[Rule], held: Held) -> str:
    text = text.replace("\x01", "") + "\n"
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.M)
    return held.restore(re.sub(r"\n\s*\n", "\n\n", text))


def between(mark: str) -> str:
    """A pattern for words between two of a mark, as in *bold*, where the marks stand outside any word."""
    mark = re.escape(mark)
    before, after = r"(?<![^\s(\[{'\"，。：（])", r"(?![^\s.,;:!?)\]}'\"，。：；）-])"
    return rf"{before}{mark}(?![\s{mark}])([^\n]{{1,500}}?)(?<!\s){mark}{after}"


def callout(label: str, text: str) -> str:
    lead = f"{label.capitalize()}: " if label else ""
    return "\n" + re.sub(r"(?m)^", "> ", lead + text.strip()) + "\n\n"
