"""Setting phrases of a sentence in bold."""

import re
from collections.abc import Iterable

from wikic.markdown.inline import escape
from wikic.markdown.spans import INLINE

_LINK_OR_CHARACTER = re.compile(r"\[\[(?:[^\]|]*\|)?([^\]]+)\]\]|(.)", re.S)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:[.,]\d+)*")


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a part of a text cuts no word, number or code."""
    wholes = (*INLINE.finditer(text), *_ASCII_WORD.finditer(text))
    return not any(whole.start() < at < whole.end() for whole in wholes for at in (start, end))


def _takes_stars(markdown: str, start: int, end: int) -> bool:
    """Between punctuation and a letter, Markdown shows stars as they are."""
    opens = not start or not re.fullmatch(r"\w\W|[\\*].", markdown[start - 1 : start + 1])
    return opens and not re.fullmatch(r"\W\w|\\.", markdown[end - 1 : end + 1])


def with_bold(markdown: str, phrases: Iterable[str]) -> str:
    """Escaped text with some plain phrases in bold, in order. A wikilink that one reaches into is bold as a whole."""
    position = 0
    for phrase in filter(None, (escape(phrase).strip() for phrase in phrases)):
        shown = [(c, part.span()) for part in _LINK_OR_CHARACTER.finditer(markdown) for c in part[1] or part[2]]
        text = "".join(character for character, _ in shown)
        for found in re.finditer(re.escape(phrase), text):
            start, end = shown[found.start()][1][0], shown[found.end() - 1][1][1]
            if start >= position and _is_whole(text, *found.span()) and _takes_stars(markdown, start, end):
                markdown, position = f"{markdown[:start]}**{markdown[start:end]}**{markdown[end:]}", end + 4
                break
    return markdown
