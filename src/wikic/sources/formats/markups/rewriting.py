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
