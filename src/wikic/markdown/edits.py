"""Telling a person's edits from our own text, by comparing a page with our last rendering of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from wikic.markdown.units import Unit, split_units


@dataclass(frozen=True)
class Alignment:
    """The units of our rendering and of the page, and which of ours each of the page's came from.

    `kept` and `corrected` map an index in `page` to one in `base`.
    """

    base: list[Unit]
    page: list[Unit]
    kept: dict[int, int]
    corrected: dict[int, int]

    @property
    def missing(self) -> list[Unit]:
        """Our units that the person deleted or corrected."""
        present = set(self.kept.values())
        return [unit for index, unit in enumerate(self.base) if index not in present]

    @property
    def typed(self) -> list[Unit]:
        """The units that the person added or corrected."""
        return [unit for index, unit in enumerate(self.page) if index not in self.kept]

    @property
    def retouched(self) -> list[tuple[Unit, Unit]]:
        """Each unit whose words stand, but whose links, emphasis or citations the person changed."""
        pairs = ((self.base[ours], self.page[theirs]) for theirs, ours in sorted(self.kept.items()))
        return [pair for pair in pairs if not same_text(*pair)]

    @property
    def corrections(self) -> list[tuple[Unit, Unit]]:
        """Each corrected unit as we wrote it and as it stands."""
        return [(self.base[ours], self.page[theirs]) for theirs, ours in sorted(self.corrected.items())]


def same_text(first: Unit, second: Unit) -> bool:
    """Whether two units differ in wrapping at most."""
    return first.text == second.text or re.sub(r"\s+", "", first.text) == re.sub(r"\s+", "", second.text)


def match(base: list[Unit], other: list[Unit]) -> dict[int, int]:
    """Pair the units of `other` with those of `base` that say the same, wherever they stand."""
    free: dict[str, list[int]] = {}
    for index, unit in enumerate(base):
        free.setdefault(unit.key, []).append(index)
    pairs: dict[int, int] = {}
    for strictness in (2, 1, 0):
        for index, unit in enumerate(other):
            if index in pairs:
                continue
            for candidate in free.get(unit.key, ()):
                alike = [base[candidate].section == unit.section, same_text(base[candidate], unit)]
                if sum(alike) >= strictness:
                    pairs[index] = candidate
                    free[unit.key].remove(candidate)
                    break
    return pairs


def _resemblance(ours: Unit, theirs: Unit) -> float:
    if (ours.kind == "heading") != (theirs.kind == "heading") or {ours.kind, theirs.kind} & {"note", "comment"}:
        return 0.0
    cited = bool(set(ours.notes) & set(theirs.notes))
    return SequenceMatcher(None, ours.key[:400], theirs.key[:400], autojunk=False).ratio() + 0.5 * cited


def align(base: str, page: str, coming: Iterable[Unit] = ()) -> Alignment:
    """Compare two bodies, ignoring wrapping, links and citations.

    `coming` are units of ours that the page may have though `base` does not, as after a git merge.
    """
    ours = split_units(base)
    early = {unit.key for unit in coming} - {unit.key for unit in ours}
    theirs = split_units(page, early | {unit.key for unit in ours})
    kept = match(ours, theirs)
    present = set(kept.values())
    gone = [index for index in range(len(ours)) if index not in present]
    new = [
        index
        for index in range(len(theirs))
        if index not in kept and not (theirs[index].key in early and theirs[index].notes)
    ]
    crowded = len(gone) * len(new) > 2500
    scored = sorted(
        (-_resemblance(ours[old], theirs[typed]), typed, old)
        for old in gone
        for typed in new
        if not crowded or set(ours[old].notes) & set(theirs[typed].notes)
    )
    corrected: dict[int, int] = {}
    for score, typed, old in scored:
        if score <= -0.6 and typed not in corrected and old not in present:
            corrected[typed] = old
            present.add(old)
    return Alignment(ours, theirs, kept, corrected)
