"""Telling a person's edits from our own text, by comparing a page with our last rendering of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from wikic.markdown.formatting import inline_form, marker_form
from wikic.markdown.inline import cells
from wikic.markdown.links import FOOTNOTE, differ_in_link_style
from wikic.markdown.units import Unit, heading_markdown, split_units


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

    @property
    def is_only_formatted(self) -> bool:
        """Whether the page is our rendering in another layout: no word, mark, place or kind of block changed."""
        if not len(self.kept) == len(self.base) == len(self.page) or self.retouched:
            return False
        return _outline(self.base) == _outline(self.page)


def _outline(units: list[Unit]) -> list[tuple[str, str, bool, str]]:
    """Each unit's kind and words, and whether and how it opens a block. Footnotes may stand anywhere."""
    text = [unit for unit in units if unit.kind != "note"]
    opens = (not at or unit.block != text[at - 1].block for at, unit in enumerate(text))
    return [(u.kind, u.key, first, marker_form(u.marker)) for u, first in zip(text, opens, strict=True)]


def _parsed(unit: Unit) -> object:
    text = unit.relabelled or unit.text
    if unit.kind in ("code", "formula", "comment", "rule"):
        return unit.key
    if unit.kind in ("header", "row"):
        return [inline_form(cell) for cell in cells(text.splitlines()[0])]
    return inline_form(heading_markdown(text) if unit.kind == "heading" else text)


def same_text(first: Unit, second: Unit) -> bool:
    """Whether two units parse alike, so that they differ in formatting or in the style of their links at most."""
    text = second.relabelled or second.text
    return first.text == text or _parsed(first) == _parsed(second) or differ_in_link_style(first.text, text)


def _our_labels(ours: list[Unit], theirs: list[Unit]) -> dict[str, str]:
    """Our label for each footnote that has another on the page. A footnote is known by its definition."""

    def definitions(units: list[Unit]) -> dict[str, str]:
        notes = ((FOOTNOTE.match(unit.key), unit.text) for unit in units if unit.kind == "note")
        return {label[1]: text.partition("]:")[2] for label, text in notes if label}

    given, found = definitions(ours), definitions(theirs)
    cited = {note for unit in theirs for note in unit.notes}
    changed = {label: text for label, text in found.items() if given.get(label) != text and label in cited}
    labels = {inline_form(text): label for label, text in given.items()} if changed else {}
    pairs = ((label, labels.get(inline_form(text), label)) for label, text in changed.items())
    return {label: our_label for label, our_label in pairs if label != our_label}


def _relabelled(unit: Unit, labels: dict[str, str]) -> Unit:
    if unit.kind == "code" or "[^" not in unit.text:
        return unit
    text = FOOTNOTE.sub(lambda mark: f"[^{labels.get(mark[1], mark[1])}]", unit.text)
    return replace(unit, relabelled=text, key=text.strip().partition(":")[0] if unit.kind == "note" else unit.key)


def with_our_labels(base: str, page: str) -> str:
    """A body in which the footnotes that were renumbered have the labels of our rendering again."""
    units = split_units(page)
    labels = _our_labels(split_units(base), units)
    if not labels:
        return page
    texts = (unit.gap + unit.marker + (_relabelled(unit, labels).relabelled or unit.text) for unit in units)
    return "".join(texts) + page[len(page.rstrip()) :]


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
    cited = bool(ours.our_notes & theirs.our_notes)
    return SequenceMatcher(None, ours.key[:400], theirs.key[:400], autojunk=False).ratio() + 0.5 * cited


def align(base: str, page: str, coming: Iterable[Unit] = ()) -> Alignment:
    """Compare two bodies, ignoring formatting, links and citations.

    `coming` are units of ours that the page may have though `base` does not, as after a git merge.
    """
    ours = split_units(base)
    early = {unit.key for unit in coming} - {unit.key for unit in ours}
    theirs = split_units(page, early | {unit.key for unit in ours})
    if labels := _our_labels(ours, theirs):
        theirs = [_relabelled(unit, labels) for unit in theirs]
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
        if not crowded or ours[old].our_notes & theirs[typed].our_notes
    )
    corrected: dict[int, int] = {}
    for score, typed, old in scored:
        if score <= -0.6 and typed not in corrected and old not in present:
            corrected[typed] = old
            present.add(old)
    return Alignment(ours, theirs, kept, corrected)
