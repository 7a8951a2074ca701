"""A statement as a row of names, figures, words and fillers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from wikic.language.figures import figures, normalise
from wikic.language.names import TOKEN, fold_word, has_cjk
from wikic.language.proper import is_proper
from wikic.language.words import CHINESE_STOP_CHARACTERS, STOPWORDS, is_cjk, tagged
from wikic.markdown.inline import CJK

LISTING = frozenset([",", "and", "or", "和", "与", "及", "或"])

_PIECE = re.compile(rf"{TOKEN.pattern}|[,;、]")
# A capital proves nothing at the start of a sentence. These are how words that are not names tend to look.
_ORDINARY = re.compile(
    r"(?i)\w{2,}(?:ly|ing|ed|tions?|sions?|ments?|ness|ity|ities|ous|ive|ful|able|ance|ence|ists|ers|ors|als|ents|ants|ical|ure)"
    r"|people|work|today|despite|unlike|like|later|earlier|next|last|part|half|built|born|known|made|given|due"
    r"|prior|apart|aside|besides|thanks|nobody|nothing|none|never|close|near|local|new|old|large|small|high|low"
    r"|together|alongside|overall|otherwise|altogether|afterwards?|nowadays|beyond|outside|inside|towards?|amid|upon"
    r"|thereafter|whenever|wherever|whilst|unless|except|sometimes|always|less|fewer|various|certain|multiple|numerous"
)


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a Chinese character or a whole figure. `role` is "name", "figure", "word" or "filler".

    A word that opens a sentence is `initial`, and also `ordinary` if only that explains its capital.
    """

    text: str
    role: str
    initial: bool = False
    ordinary: bool = False


def _named_characters(text: str) -> set[int]:
    """The offsets of the characters that belong to Chinese names."""
    offsets: set[int] = set()
    position = 0
    for word, tag in tagged(text) if has_cjk(text) else ():
        if is_proper(word, tag) and is_cjk(word):
            offsets.update(range(position, position + len(word.removesuffix("地区"))))
        position += len(word)
    for title in re.finditer(f"《[^《》]{{1,40}}》|[{CJK}]·[{CJK}]", text):
        offsets.update(range(*title.span()))
    return offsets


@lru_cache(maxsize=4096)
def tokenise(raw: str) -> tuple[Token, ...]:
    text = normalise(raw)
    numbers = {offset: figure for figure in figures(raw) for offset in range(figure.start, figure.end)}
    named = _named_characters(text)
    tokens: list[Token] = []
    last = None
    for match in _PIECE.finditer(text):
        word, figure = match[0], numbers.get(match.start())
        if figure and not (figure.weak and is_cjk(word) and word != "一"):
            if figure is not last:
                tokens.append(Token(figure.value, "figure"))
            last = figure
        elif is_cjk(word):
            filler = word in CHINESE_STOP_CHARACTERS
            tokens.append(Token(word, "filler" if filler else "name" if match.start() in named else "word"))
        elif not word[-1].isalnum() and len(word) == 1:
            tokens.append(Token(",", "filler"))
        else:
            before = text[max(0, match.start() - 4) : match.start()].rstrip(" \"'“‘(")
            initial = not before or before[-1] in ".!?:\n|"
            shaped = not word[1:].islower() and len(word) > 1 and (not word.islower() or not word.isalpha())
            if word.lower() in STOPWORDS and not shaped:
                tokens.append(Token(word.lower(), "filler"))
            else:
                role = "name" if shaped or word[0].isupper() else "word"
                opens = initial and not shaped
                tokens.append(Token(fold_word(word), role, opens, opens and bool(_ORDINARY.fullmatch(word))))
    return tuple(tokens)


def spell(tokens: Sequence[Token]) -> str:
    return ("" if any(is_cjk(token.text) for token in tokens) else " ").join(token.text for token in tokens)
