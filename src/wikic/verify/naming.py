"""Checking the names in a statement, and that no name or figure has taken another's place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from wikic.language.figures import normalise, with_figures_as
from wikic.language.names import TOKEN, fold, fold_word, has_cjk, name_tokens
from wikic.language.negation import without_negation
from wikic.language.words import CHINESE_STOP_CHARACTERS, STOPWORDS, is_cjk, stem, tagged
from wikic.verify.tokens import LISTING, Token, spell, tokenise

_FILLERS = CHINESE_STOP_CHARACTERS | {","}
_MARK = re.compile(r"[,\d]|month")
_ADJECTIVE = re.compile(r"(?:[^m]an|ish|ese|ic)$")
_DEMONYMS = dict(
    pair.split(":")
    for pair in """greek:greece polish:poland french:france spanish:spain dutch:netherland danish:denmark irish:ireland
    welsh:wale swiss:switzerland british:britain finnish:finland german:germany thai:thailand""".split()
)
POINTS_BACK = re.compile(
    r"(?i)\b(?:he|she|it|they|his|her|its|their|him|them|this|these|that|there)\b|[他她它其该这此]"
)


def _runs(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """The span of each figure, and of each name with all its words."""
    runs: list[tuple[int, int]] = []
    for at, token in enumerate(tokens):
        if token.role == "name" and runs and runs[-1][1] == at and tokens[at - 1].role == "name":
            runs[-1] = (runs[-1][0], at + 1)
        elif token.role in ("name", "figure"):
            runs.append((at, at + 1))
    return runs


@lru_cache(maxsize=256)
def vocabulary(text: str) -> frozenset[str]:
    """Every word of a text, its stem, and every pair of neighbouring Chinese characters."""
    text = normalise(text)
    folded = [fold_word(word) for word in TOKEN.findall(text)]
    pairs = (one + other for one, other in pairwise(folded) if is_cjk(one) and is_cjk(other))
    return frozenset([*folded, *(stem(word) for word in TOKEN.findall(text) if word.islower()), *pairs])


def names_missing(statement: str, text: str) -> list[str]:
    """The names in a statement that a text does not have."""
    tokens, known = tokenise(statement), vocabulary(text)
    missing = []
    for start, end in _runs(tokens):
        run = tokens[start:end]
        if run[0].role != "name":
            continue
        for token in (token for token in run if not is_cjk(token.text) and token.text not in known):
            ordinary = token.initial and (stem(token.text) in known or (len(run) == 1 and token.ordinary))
            if not ordinary and not any(_is_derived(token.text, word) for word in known):
                missing.append(token.text)
        strays = [
            at
            for at in range(start, end)
            if is_cjk(tokens[at].text)
            and not known.intersection(a.text + b.text for a, b in pairwise(tokens[max(0, at - 1) : at + 2]))
        ]
        # The segmenter often takes a neighbouring character for part of a name.
        if (
            len(strays) > 1
            or (strays and len(run) == 2 and all(is_cjk(t.text) for t in run))
            or (strays and start < strays[0] < end - 1)
        ):
            missing.append(spell(run))
    return missing


def _is_derived(first: str, second: str) -> bool:
    """Whether one is the adjective of the other, as Norwegian is of Norway."""
    short, long = sorted((first, second), key=len)
    if _DEMONYMS.get(first) == second or _DEMONYMS.get(second) == first or long in (f"{short}ese", f"{short}i"):
        return True
    if {first[-3:], second[-3:]} == {"ism", "ist"} and first[:-3] == second[:-3]:
        return True
    if first[:4] != second[:4] or bool(_ADJECTIVE.search(first)) == bool(_ADJECTIVE.search(second)):
        return False
    noun, adjective = sorted((first, second), key=lambda word: bool(_ADJECTIVE.search(word)))
    return len(noun) > 3 and adjective.startswith(noun[: max(4, len(noun) - 3)])


def _frames(tokens: Sequence[Token]) -> list[tuple[tuple[str, ...], tuple[str, ...], Sequence[Token]]]:
    """Each name and figure with what stands just before and after it."""
    frames = []
    for start, end in _runs(tokens):
        before, after = ([t.text for t in side] for side in (tokens[max(0, start - 2) : start], tokens[end : end + 2]))
        left = before[-2 if before and is_cjk(before[-1]) else -1 :]
        frames.append((tuple(left), tuple(after[: 2 if after and is_cjk(after[0]) else 1]), tokens[start:end]))
    return frames


def substitution(statement: str, evidence: str, names: Sequence[str]) -> str | None:
    """Finds a name or figure standing where the evidence has another, though both may occur in it."""
    ours, theirs = tokenise(statement), tokenise(evidence)
    subject = frozenset(name_tokens(" ".join(names)))
    said, given = ({token.text for token in side} for side in (ours, theirs))
    slots: dict[tuple[object, ...], list[set[str]]] = {}
    for left, right, run in _frames(theirs):
        slots.setdefault((left, right, run[0].role), []).append({token.text for token in run})
    for left, right, run in _frames(ours):
        words, others = {token.text for token in run}, slots.get((left, right, run[0].role), [])
        if not others or any(words <= other or other <= words or words | other <= subject for other in others):
            continue
        listed = LISTING.intersection(left[-1:] + right[:1])
        telling = not all(w in STOPWORDS or w in CHINESE_STOP_CHARACTERS or _MARK.match(w) for w in left + right)
        if len(run) == 1 and run[0].ordinary:
            continue
        displaced = not all(other <= said for other in others)
        if (telling and (displaced or not listed)) or (displaced and (run[0].role == "figure" or not words <= given)):
            joiner = "" if is_cjk(run[0].text) else " "
            return f'"{joiner.join(token.text for token in run)}" stands where the evidence has something else'
    return _replacement(ours, theirs, subject, {fold(name).replace(" ", "") for name in names})


def _local_edits(ours: Sequence[Token], theirs: Sequence[Token]) -> Iterator[tuple[Sequence[Token], Sequence[Token]]]:
    """What was put in and what was taken out, at each place where the text around is unchanged."""
    matcher = SequenceMatcher(None, [t.text for t in ours[:300]], [t.text for t in theirs[:300]], autojunk=False)
    anchors = [
        block
        for block in matcher.get_matching_blocks()
        if block.size >= (4 if block.size and is_cjk(ours[block.a].text) else 2)
        or (block.a, block.b) == (0, 0)
        or (block.a + block.size, block.b + block.size) == (len(ours), len(theirs))
    ]
    at, other = 0, 0
    for block in anchors:
        if 0 < block.a - at <= 12 and block.b - other <= 12:
            yield ours[at : block.a], theirs[other : block.b]
        at, other = block.a + block.size, block.b + block.size


def _only_edit(ours: Sequence[Token], theirs: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]] | None:
    """What was put in and taken out, if the two differ in one short stretch alone."""
    shortest, head, tail = min(len(ours), len(theirs)), 0, 0
    while head < shortest and ours[head].text == theirs[head].text:
        head += 1
    while head + tail < shortest and ours[-1 - tail].text == theirs[-1 - tail].text:
        tail += 1
    new, old = ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]
    if not (0 < len(new) <= 9 and 0 < len(old) <= 9) or head + tail < 3:
        return None
    if is_cjk(new[0].text) and min(len(new), len(old)) == 1:  # One character is no word: take its neighbours too.
        head, tail = max(0, head - 1), max(0, tail - 1)
    return ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]


def _replacement(
    ours: Sequence[Token], theirs: Sequence[Token], subject: frozenset[str], aliases: set[str]
) -> str | None:
    """Finds one thing named in place of another, where the words around it are unchanged."""
    lone = _only_edit(ours, theirs)
    listed = {t.text for left, right, run in _frames(ours) if LISTING.intersection(left[-1:] + right[:1]) for t in run}
    counts = [Counter(token.text for token in side) for side in (ours, theirs)]
    for new, old in [lone] if lone else _local_edits(ours, theirs):
        added, lost = (
            Counter(t.text for t in one) - Counter(t.text for t in two) for one, two in ((new, old), (old, new))
        )
        spelled = {spell(side).replace(" ", "").removeprefix("the") for side in (new, old)}
        renamed = spelled <= aliases if lone else {*added, *lost} <= subject
        if lone and not lost and has_cjk(spell(new)) and any(t.role == "figure" and t.text in added for t in new):
            return f'"{spell(new)}" puts a number into "{spell(old)}"'
        if not added or not lost or renamed or POINTS_BACK.match(spell(old)):
            continue
        if _shortens_the_subject(new, old, added, lost, subject):
            continue
        changed = [[t for t in side if t.text in words] for side, words in ((new, added), (old, lost))]
        if lone and has_cjk(spell(new)) and has_cjk(spell(old)):
            # Chinese names have no capitals and the segmenter misses many, so only a verb for a verb passes.
            swapped = any(_may_be_a_name(side) for side in (new, old))
        elif lone:
            moved = len(new) > 4 and all(counts[1][word] for word in added)
            displaced = any(token.role == "name" for token in old) or not added.keys() <= subject
            swapped = (
                displaced and any(token.role == "name" and not token.ordinary for token in changed[0]) and not moved
            )
        else:
            reordered = listed.issuperset(added) and all(counts[0][word] >= counts[1][word] for word in lost)
            swapped = all(map(_is_a_name, changed)) and not reordered
        if swapped:
            return f'"{spell(new)}" stands where the evidence has "{spell(old)}"'
    return None


def _shortens_the_subject(
    new: Sequence[Token], old: Sequence[Token], added: Counter[str], lost: Counter[str], subject: frozenset[str]
) -> bool:
    """Good prose says "it" or 该地区 for the subject, or leaves it out where sentences are joined."""
    if not all(token.text in subject or token.role == "filler" for token in old if token.text in lost):
        return False
    pointed = POINTS_BACK.match(spell(new)) or spell(new).startswith(("当地", "本", "and "))
    return bool(pointed) or added.keys() <= set("则还也又便亦即均")


def _is_a_name(tokens: Sequence[Token]) -> bool:
    named = any(t.role == "name" and not t.ordinary for t in tokens)
    return named and all(token.role != "word" for token in tokens)


def _may_be_a_name(tokens: Sequence[Token]) -> bool:
    rest = with_figures_as(spell(tokens), lambda figure: "" if figure.bound else None)
    tags = [tag for word, tag in tagged(without_negation(rest).strip()) if word not in _FILLERS]
    return any(token.role == "name" for token in tokens) or len(tags) > 1 or any(tag[0] in "nxi" for tag in tags)


def first_word(statement: str) -> str:
    return next((token.text for token in tokenise(statement)), "")
