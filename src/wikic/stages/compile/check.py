"""Checking a statement against its evidence: numbers, names, negations and the rest of its words.

Passing means "says what its source says, as far as code can tell". It never means "true".
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from wikic.markdown.inline import CJK
from wikic.markdown.names import TOKEN, fold_word, has_cjk, name_tokens
from wikic.markdown.words import CHINESE_STOP_CHARACTERS, STOPWORDS, content, is_cjk, stem, tagged
from wikic.stages.compile.figures import figures, normalise, values, without_figures
from wikic.stages.compile.polarity import is_negated, polarity_fault, without_negation

OVERLAP = 0.6
COVERAGE = 0.66

_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>\"')\]，。]+|[\w.+-]{1,64}@[\w-]+\.[\w.]+")
_MARK = re.compile(r"[,\d]|month")
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_PIECE = re.compile(rf"{TOKEN.pattern}|[,;、]")
_POINTS_BACK = re.compile(
    r"(?i)\b(?:he|she|it|they|his|her|its|their|him|them|this|these|that|there)\b|[他她它其该这此]"
)
# A capital proves nothing at the start of a sentence. These are how words that are not names tend to look.
_ORDINARY = re.compile(
    r"(?i)\w{2,}(?:ly|ing|ed|tions?|sions?|ments?|ness|ity|ities|ous|ive|ful|able|ance|ence|ists|ers|ors|ical|ure)"
    r"|people|work|today|despite|unlike|like|later|earlier|next|last|part|half|built|born|known|made|given|due"
    r"|prior|apart|aside|besides|thanks|nobody|nothing|none|never|close|near|local|new|old|large|small|high|low"
)


@dataclass(frozen=True, slots=True)
class _Token:
    """A word, a Chinese character or a whole figure. `role` is "name", "figure", "word" or "filler"."""

    text: str
    role: str
    initial: bool = False


def _named_characters(text: str) -> set[int]:
    """The offsets of the characters that belong to Chinese names."""
    offsets: set[int] = set()
    position = 0
    for word, tag in tagged(text) if has_cjk(text) else ():
        if tag.startswith(_NAME_TAGS) and len(word) > 1 and is_cjk(word):
            offsets.update(range(position, position + len(word)))
        position += len(word)
    for title in re.finditer(f"《[^《》]{{1,40}}》|[{CJK}]·[{CJK}]", text):
        offsets.update(range(*title.span()))
    return offsets


@lru_cache(maxsize=4096)
def _tokens(raw: str) -> tuple[_Token, ...]:
    text = normalise(raw)
    numbers = {offset: figure for figure in figures(raw) for offset in range(figure.start, figure.end)}
    named = _named_characters(text)
    tokens: list[_Token] = []
    last = None
    for match in _PIECE.finditer(text):
        word, figure = match[0], numbers.get(match.start())
        if figure and not (figure.weak and is_cjk(word) and word != "一"):
            if figure is not last:
                tokens.append(_Token(figure.value, "figure"))
            last = figure
        elif is_cjk(word):
            filler = word in CHINESE_STOP_CHARACTERS
            tokens.append(_Token(word, "filler" if filler else "name" if match.start() in named else "word"))
        elif not word[-1].isalnum() and len(word) == 1:
            tokens.append(_Token(",", "filler"))
        else:
            before = text[max(0, match.start() - 4) : match.start()].rstrip(" \"'“‘(")
            initial = not before or before[-1] in ".!?:\n|"
            shaped = not word[1:].islower() and len(word) > 1 and (not word.islower() or not word.isalpha())
            if word.lower() in STOPWORDS and not shaped:
                tokens.append(_Token(word.lower(), "filler"))
            else:
                role = "name" if shaped or word[0].isupper() else "word"
                tokens.append(_Token(fold_word(word), role, initial and not shaped))
    return tuple(tokens)


def _runs(tokens: Sequence[_Token]) -> list[tuple[int, int]]:
    """The span of each figure, and of each name with all its words."""
    runs: list[tuple[int, int]] = []
    for at, token in enumerate(tokens):
        if token.role == "name" and runs and runs[-1][1] == at and tokens[at - 1].role == "name":
            runs[-1] = (runs[-1][0], at + 1)
        elif token.role in ("name", "figure"):
            runs.append((at, at + 1))
    return runs


@lru_cache(maxsize=256)
def _vocabulary(text: str) -> frozenset[str]:
    """Every word of a text, its stem, and every pair of neighbouring Chinese characters."""
    text = normalise(text)
    folded = [fold_word(word) for word in TOKEN.findall(text)]
    pairs = (one + other for one, other in itertools.pairwise(folded) if is_cjk(one) and is_cjk(other))
    return frozenset([*folded, *(stem(word) for word in TOKEN.findall(text) if word.islower()), *pairs])


def _names_missing(statement: str, text: str) -> list[str]:
    """The names in a statement that a text does not have."""
    tokens, known = _tokens(statement), _vocabulary(text)
    missing = []
    for start, end in _runs(tokens):
        run = tokens[start:end]
        for at, token in enumerate(run if run[0].role == "name" else ()):
            if is_cjk(token.text):
                near = tokens[max(0, start + at - 1) : start + at + 2]
                pairs = [one.text + other.text for one, other in itertools.pairwise(near)]
                if not known.intersection(pairs):
                    missing.append("".join(part.text for part in run))
            elif token.text not in known:
                alone = token.initial and len(run) == 1
                if not (token.initial and (stem(token.text) in known or (alone and _ORDINARY.fullmatch(token.text)))):
                    missing.append(token.text)
    return missing


def _figure_fault(statement: str, evidence: str, allowed: str) -> str | None:
    given = figures(evidence)
    known = {figure.value for figure in (*given, *figures(allowed))}
    if re.search(r"(?i)\b(?:both|pair|couple|doubl)|[双雙俩]", evidence):
        known.add("2")
    if re.search(r"(?i)\b(?:an?|single|once)\b|首", evidence):
        known.add("1")
    for figure in figures(statement):
        if figure.weak:
            continue
        if figure.value not in known:
            return f"the evidence does not have the figure {normalise(statement)[figure.start : figure.end]}"
        units = {other.unit for other in given if other.value == figure.value}
        if figure.unit and units and "" not in units and figure.unit not in units:
            return f"the evidence gives {figure.value} in another unit"
    return None


def _frames(tokens: Sequence[_Token]) -> list[tuple[tuple[str, ...], tuple[str, ...], Sequence[_Token]]]:
    """Each name and figure with what stands just before and after it."""
    frames = []
    for start, end in _runs(tokens):
        before, after = ([t.text for t in side] for side in (tokens[max(0, start - 2) : start], tokens[end : end + 2]))
        left = before[-2 if before and is_cjk(before[-1]) else -1 :]
        frames.append((tuple(left), tuple(after[: 2 if after and is_cjk(after[0]) else 1]), tokens[start:end]))
    return frames


def _substitution(statement: str, evidence: str, subject: frozenset[str]) -> str | None:
    """Finds a name or figure standing where the evidence has another, though both may occur in it."""
    ours, theirs = _tokens(statement), _tokens(evidence)
    said = {token.text for token in ours}
    slots: dict[tuple[object, ...], list[set[str]]] = {}
    for left, right, run in _frames(theirs):
        slots.setdefault((left, right, run[0].role), []).append({token.text for token in run})
    for left, right, run in _frames(ours):
        words, others = {token.text for token in run}, slots.get((left, right, run[0].role), [])
        if not others or any(words <= other or other <= words or words | other <= subject for other in others):
            continue
        listed = {",", "and", "or", "和", "与"}.intersection(left[-1:] + right[:1])
        telling = not all(w in STOPWORDS or w in CHINESE_STOP_CHARACTERS or _MARK.match(w) for w in left + right)
        if not all(other <= said for other in others) or (telling and not listed):
            joiner = "" if is_cjk(run[0].text) else " "
            return f'"{joiner.join(token.text for token in run)}" stands where the evidence has something else'
    return _replaced_chinese_name(ours, theirs, subject)


def _replaced_chinese_name(ours: Sequence[_Token], theirs: Sequence[_Token], subject: frozenset[str]) -> str | None:
    """A name that the segmenter does not know still shows by taking the place of one that it does."""
    text = "\0" + "".join(token.text for token in ours) + "\0"
    for start, end in _runs(theirs):
        name = "".join(token.text for token in theirs[start:end])
        if theirs[start].role != "name" or not is_cjk(name) or name in text:
            continue
        left = "".join(token.text for token in theirs[max(0, start - 3) : start]) or "\0"
        right = "".join(token.text for token in theirs[end : end + 3]) or "\0"
        gap = re.search(f"{re.escape(left)}([{CJK}]{{2,8}}?){re.escape(right)}", text)
        if gap and gap[1] not in name and not _POINTS_BACK.match(gap[1]) and not set(gap[1]) <= subject:
            return f'"{gap[1]}" stands where the evidence has "{name}"'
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
    names = "\n".join(subject)
    for address in _ADDRESS.findall(statement):
        if address.rstrip(".,;") not in evidence:
            return f"the evidence does not have the address {address}"
    if problem := _figure_fault(statement, evidence, names):
        return problem
    near = f"{evidence}\n{names}"
    if translated:
        return _translated_name_fault(statement, f"{near}\n{context}")
    if foreign := _names_missing(statement, near):
        if unknown := _names_missing(statement, f"{near}\n{context}"):
            return f'the source does not have the name "{unknown[0]}"'
        if not _POINTS_BACK.search(evidence) and _names_missing(evidence, f"{statement}\n{names}"):
            return f'the evidence does not have the name "{foreign[0]}"'
    problem = _substitution(statement, evidence, frozenset(name_tokens(names))) or polarity_fault(statement, evidence)
    if problem:
        return problem
    borrowed = content(names) | content(" ".join(foreign))
    if overlap(without_figures(statement), evidence, borrowed) < OVERLAP:
        return "too few of its words are in the evidence"
    return None


def _translated_name_fault(statement: str, source: str) -> str | None:
    """Names can be compared across languages only where they keep their script, and roughly their spelling."""
    if has_cjk(source) and not has_cjk(statement):
        return None
    starts = {word[:3] for word in _vocabulary(source)}
    opening = {token.text for token in _tokens(statement) if token.initial}
    for name in _names_missing(statement, source):
        if not is_cjk(name) and name not in opening and name[:3] not in starts:
            return f'the source does not have the name "{name}"'
    return None


def overlap(statement: str, evidence: str, free: frozenset[str] = frozenset()) -> float:
    """The share of a statement's content words that the evidence has, leaving out those that are `free`."""
    have = content(evidence)
    said = content(statement) - (free - have)
    return len(said & have) / len(said) if said else 1.0


def covers(text: str, claim: str, subject: Iterable[str], others: str = "") -> bool:
    """Whether a text states all of a claim: its figures, its names, its negation and most of its words.

    `others` are the other claims that the text states. What sets this claim apart from them must show too.
    """
    names = "\n".join(subject)
    stated = {figure.value for figure in figures(f"{text}\n{names}")}
    if not values(claim) <= stated or _names_missing(claim, f"{text}\n{names}"):
        return False
    wanted = content(without_figures(claim)) - content(names)
    parts = ((wanted, COVERAGE), (wanted - content(others), 0.5))
    enough = all(len(part & content(text)) >= share * len(part) for part, share in parts)
    return enough and (not is_negated(claim) or polarity_fault(claim, text) is None)


def gist(statement: str) -> tuple[frozenset[str], frozenset[str], bool]:
    """Equal for statements that differ only in small words and order."""
    return content(without_negation(without_figures(statement))), values(statement), is_negated(statement)


def equivalent(first: str, second: str) -> bool:
    return gist(first) == gist(second) and not fault(first, second) and not fault(second, first)
