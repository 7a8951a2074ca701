"""Names that are nearly the same, found by look-up and never by comparing every pair."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import chain

from wikic.language import vocabulary
from wikic.language.names import has_cjk, is_abbreviation, name_tokens, split_qualifier
from wikic.language.words import stem
from wikic.markdown.inline import CJK

_FILLERS = frozenset(vocabulary.words("TITLE_FILLERS"))
_PIECE = re.compile(rf"(?=([{CJK}]{{2}}))|([^\W_{CJK}]+)")
_CROWD = 300
Pair = tuple[str, str, str]
"""Two paths, and how their titles are alike."""


def title_words(title: str) -> str:
    """A title's folded words. What it has in brackets stays, unless it only abbreviates the rest."""
    name, qualifier = split_qualifier(title)
    tokens = name_tokens(name if qualifier and is_abbreviation(qualifier, name) else title)
    return " ".join([token for token in tokens[:-1] if token not in _FILLERS] + tokens[-1:])


def loose(name: str) -> str:
    """A name without its case, or its choice of spaces, dashes and underscores."""
    return "-".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").replace("-", " ").split())


def _groups(keyed: Iterable[tuple[str, str]]) -> Iterator[list[str]]:
    """The values that share a key with another."""
    first: dict[str, str] = {}
    shared: dict[str, list[str]] = {}
    for key, value in keyed:
        if (earlier := first.setdefault(key, value)) != value:
            shared.setdefault(key, [earlier]).append(value)
    return iter(shared.values())


def _is_slip(one: str, other: str) -> bool:
    """Whether two words that share a spelling with one letter left out differ by a letter, or by a swap."""
    if one[0] != other[0] or max(len(one), len(other)) < 6:
        return False
    differing = [at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b]
    swapped = len(differing) == 2 and differing[1] == differing[0] + 1 and sorted(one) == sorted(other)
    return len(one) != len(other) or len(differing) == 1 or swapped


def _slips(words: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs of words that are one slip apart. Words with several such neighbours are a series, not a slip."""
    shortened = ((word[:at] + word[at + 1 :], word) for word in words for at in range(1, len(word) + 1))
    groups = (sorted(set(group)) for group in _groups(shortened))
    pairs = {(one, other) for group in groups for at, one in enumerate(group[:9]) for other in group[at + 1 : 9]}
    pairs = {pair for pair in pairs if _is_slip(*pair)}
    uses = Counter(chain.from_iterable(pairs))
    return (pair for pair in sorted(pairs) if uses[pair[0]] == uses[pair[1]] == 1)


def _one_word_apart(by_words: Mapping[str, str]) -> Iterator[Pair]:
    """Titles that differ in the spelling or the ending of one word."""
    uses = Counter(" ".join(by_words).split())
    gapped = (
        (f" {words} ".replace(f" {word} ", " \0 ", 1), words)
        for words in by_words
        for word in words.split()
        if 4 < len(word) < 40 and word.isalpha()
    )
    for group in _groups(gapped):
        first, second = group[0].split(), group[1].split()
        at = next(at for at, word in enumerate(first) if word != second[at])
        titles = {words.split()[at]: words for words in group}
        endings = _groups((stem(word), word) for word in titles) if len(first) > 1 else ()
        for one, other, *_ in chain(_slips(list(titles)), endings):
            if min(uses[one], uses[other]) <= 2 or stem(one) == stem(other):  # Two common words are both meant.
                yield by_words[titles[one]], by_words[titles[other]], "nearly the same title"


def _joined(words: str) -> str:
    """Words without the spaces between them, except those that keep two numbers apart."""
    return bare if (bare := words.replace(" ", "")).isalpha() else re.sub(r"(?<!\d) | (?!\d)", "", words)


def alike(titles: Mapping[str, str]) -> Iterator[Pair]:
    """The pages whose titles, as `title_words` gives them, may name one thing."""
    joined = ((_joined(words), path) for path, words in titles.items() if words)
    for first, *others in _groups(joined):
        yield from ((first, other, "the same title") for other in others)
    by_words = {words: path for path, words in titles.items()}
    orderless = (words for words in by_words if words.replace(" ", "").isalpha() and not has_cjk(words))
    for first, *others in _groups(
        (" ".join(sorted(words.split())), words) for words in orderless if " to " not in words
    ):
        yield from ((by_words[first], by_words[other], "the same words in its title") for other in others)
    yield from _one_word_apart(by_words)


class Suggester:
    """Finds the name that a mistyped one may have been meant for. `names` maps `loose` names to paths."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._sharing: dict[str, list[str]] = {}
        for name in names:
            for piece in self._pieces(name):
                self._sharing.setdefault(piece, []).append(name)

    @staticmethod
    def _pieces(name: str) -> list[str]:
        words = name.split("-") if name.isascii() else [pair or word for pair, word in _PIECE.findall(name)]
        return [*words, f"{name[:3]}…", f"…{name[-3:]}"]

    def closest(self, name: str) -> str | None:
        name = loose(name)[:200]
        lists = sorted((self._sharing.get(piece, []) for piece in self._pieces(name)), key=len)
        shared = Counter(chain.from_iterable(names[:_CROWD] for names in lists))
        best, score, matcher, words = None, 0.0, SequenceMatcher(b=name), set(name.split("-"))
        for other in sorted(shared, key=lambda other: (-shared[other], abs(len(other) - len(name))))[:25]:
            matcher.set_seq1(other)
            nested = words <= set(other.split("-")) or words >= set(other.split("-"))
            least = max(score, 0.7 if nested or not name.isascii() else 0.84)
            if matcher.quick_ratio() > least and (ratio := matcher.ratio()) > least:
                best, score = other, ratio
        return self._names[best] if best else None
