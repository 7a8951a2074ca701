"""The test of a verifier: statements whose verdicts are known, mixed in among the real ones.

They are chosen by a hash of the request, so that the same request is always the same, and are never stored.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from wikic.data.layout import digest
from wikic.language.words import content
from wikic.verify.statements import Excerpt, Literals, Statement

_FIGURE = re.compile(r"(?<![\w.,-])\d{1,9}(?![\w-]|[.,]\d)", re.A)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_OTHER_NAMES = ("Lisbon", "Siemens", "Nairobi", "Toyota", "Baltic", "Quebec", "Nokia", "Andes")
_SHORT = 220


class Dice:
    """Choices that follow from a seed alone."""

    def __init__(self, seed: str) -> None:
        self._seed, self._throws = seed, count()

    def below(self, limit: int) -> int:
        return int(digest(f"{self._seed} {next(self._throws)}", 12), 16) % limit


def _with_other_figure(text: str, held: Literals, dice: Dice) -> str | None:
    found = [match for match in _FIGURE.finditer(text) if match.start()]  # One at the start may number a list.
    if not found:
        return None
    match = found[dice.below(len(found))]
    others = (str(value) for value in count(int(match[0]) + max(3, int(match[0]) // 20) + dice.below(20)))
    return text[: match.start()] + next(filter(held.lacks, others)) + text[match.end() :]


def _with_other_name(text: str, everything: str, dice: Dice) -> str | None:
    found = list(_NAME.finditer(text))
    others = [name for name in _OTHER_NAMES if name not in everything]
    if not found or not others:
        return None
    match = found[dice.below(len(found))]
    return text[: match.start()] + others[dice.below(len(others))] + text[match.end() :]


def _unrelated(number: int, excerpts: Mapping[int, Excerpt]) -> int | None:
    """An excerpt that shares almost none of another's words."""
    words = content(excerpts[number].text)
    for other, excerpt in excerpts.items():
        shared = words & content(f"{excerpt.context} {excerpt.text}")
        if len(words) >= 5 and len(shared) * 5 <= len(words) and abs(other - number) > 1 and not excerpt.leans_on:
            return other
    return None


def _falsehoods(order: Sequence[int], excerpts: Mapping[int, Excerpt], dice: Dice) -> Iterator[Statement]:
    """A passage with a figure or name changed, or cited to an unrelated one. Failing those, with a fact added."""
    everything = "\n".join(f"{excerpt.context}\n{excerpt.text}" for excerpt in excerpts.values())
    held = Literals([everything])
    for number in order:
        text = excerpts[number].text
        changed = (_with_other_figure(text, held, dice), _with_other_name(text, everything, dice))
        options = [Statement(wrong, (number,)) for wrong in changed if wrong]
        if other := _unrelated(number, excerpts):
            options.append(Statement(text, (other,)))
        if options:
            yield options[dice.below(len(options))]
    for turn in count():
        number, name = order[turn % len(order)], _OTHER_NAMES[dice.below(len(_OTHER_NAMES))]
        year = next(filter(held.lacks, map(str, count(1900 + dice.below(100)))))
        yield Statement(f"{excerpts[number].text} {name} banned it in {year}.", (number,))


def with_controls(
    statements: Sequence[Statement], excerpts: Mapping[int, Excerpt], seed: str
) -> list[tuple[Statement, bool | None]]:
    """The statements with controls among them. Each has what a verifier must say of it, or None if it is real.

    Most controls are false. One is a passage word for word, so that refusing at random does not pass the test.
    """
    dice = Dice(seed)
    order = sorted(excerpts, key=lambda n: (len(excerpts[n].text) > _SHORT, "\n" in excerpts[n].text, dice.below(999)))
    falsehoods = _falsehoods(order, excerpts, dice)
    controls = [(next(falsehoods), False) for _ in range(min(4, 2 + len(statements) // 12))]
    true = order[min(len(controls), len(order) - 1)]
    controls.append((Statement(excerpts[true].text, (true,)), True))

    mixed: list[tuple[Statement, bool | None]] = [(statement, None) for statement in statements]
    for control in controls:
        # Not inside a list or table, whose items are read together.
        places = [at for at, (statement, _) in enumerate(mixed) if not statement.under] + [len(mixed)]
        mixed.insert(places[dice.below(len(places))], control)
    return mixed
