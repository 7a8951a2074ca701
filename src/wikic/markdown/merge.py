"""The three-way merge of a page: our last rendering, the page as it stands, and our new rendering.

The page is edited in place with what changed between the two renderings. So a person's bytes stay,
and what they deleted or corrected does not come back.
"""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from wikic.markdown import frontmatter
from wikic.markdown.edits import Alignment, align, match, same_text, with_our_labels
from wikic.markdown.inline import cells, sentence_gap
from wikic.markdown.links import FOOTNOTE, Link, find_links, replace_links
from wikic.markdown.merge_frontmatter import merge_head
from wikic.markdown.units import Unit, split_units

_SCAFFOLD = ("heading", "header")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


@dataclass
class _Slot:
    """A unit of the result. `origin` is its index in the new rendering, if it has one."""

    unit: Unit
    origin: int | None
    inserted: bool = False
    spare: bool = False  # A heading that we no longer need, kept while a person's text is under it.
    position: int = -1


def merge_page(
    base: str, page: str, new: str, gone: frozenset[str] = frozenset(), edited: bool = False
) -> tuple[str, list[str]]:
    """The merged page, and the person's sentences that lost a citation.

    `gone` names link targets that no longer exist. Our links to them are undone in edited sentences.
    `edited` means that `new` may hold a person's text too.
    """
    if page == base:
        return new, []
    old, current, fresh = (frontmatter.parse(text) for text in (base, page, new))
    body, uncited = _merge_body(old.body, current.body, fresh.body, gone, edited)
    if "\r\n" in current.body:
        body = re.sub(r"(?<!\r)\n", "\r\n", body)
    return merge_head(old, current, fresh) + body, uncited


def common_part(page: str, other: str) -> str:
    """A page with only those of its units that the other has too, to stand in for an unknown ancestor."""
    head, body = frontmatter.split(page)
    edits = align(frontmatter.split(other)[1], body)
    return head + excerpt(edits.page, set(edits.kept)) + "\n"


def excerpt(units: list[Unit], chosen: set[int]) -> str:
    """Some of a body's units, as Markdown."""
    return _join([_Slot(units[at], None, position=at) for at in sorted(chosen)])


def with_units(page: str, units: list[Unit]) -> str:
    """A base for a merge that also has these units, so that they count as known."""
    return page + "".join(f"\n{unit.marker}{unit.text}\n" for unit in units)


def _target(link: Link) -> str:
    """What a link names, as a wikilink would."""
    return link.target.rpartition("/")[2].removesuffix(".md") if link.markdown else link.target


def _recite(unit: Unit, dropped: set[str], added: list[str], gone: frozenset[str]) -> Unit:
    """A person's unit with our citations and links brought up to date."""

    def unlink(link: Link) -> str | None:
        return link.shown if _target(link) in gone else None

    text = replace_links(unit.text, unlink) if gone else unit.text
    for note in dropped:
        text = text.replace(f"[^{note}]", "")
    if unit.kind != "row":
        text += "".join(f"[^{note}]" for note in added if note not in unit.notes)
    return replace(unit, text=text)


def _merge_row(ours: Unit, typed: Unit, fresh: Unit | None, lost: set[str]) -> Unit:
    """A row that the person edited, with each cell that they left alone brought up to date."""
    old, current, new = (_CELL_BORDER.split(unit.text) for unit in (ours, typed, fresh or ours))
    if not len(old) == len(current) == len(new):
        return typed
    merged = [mine if mine.strip() != was.strip() else now for was, mine, now in zip(old, current, new, strict=True)]
    dead = [
        cell.strip() == was.strip() and lost.intersection(FOOTNOTE.findall(cell))
        for was, cell in zip(old, merged, strict=True)
    ]
    return replace(typed, text="|".join(" — " if gone else cell for cell, gone in zip(merged, dead, strict=True)))


def _merge_body(base: str, page: str, new: str, gone: frozenset[str], edited: bool) -> tuple[str, list[str]]:
    if base in (page, new):
        return new if page == base else page, []
    if not base.strip() and not new.startswith("# "):  # Somebody else's page: ours is a section at its end.
        return (page.removesuffix("\n").removesuffix("\r") + "\n\n" + new if new else page), []
    fresh = split_units(new, {unit.key for unit in split_units(base)} if edited else None)
    page = with_our_labels(base, page)
    edits = align(base, page, fresh)
    if edits.is_only_formatted and not edited:
        return _formatted_alike(fresh, edits) + new[len(new.rstrip()) :], []
    successor = _successors(edits, fresh)
    slots, uncited = _revise(edits, fresh, successor, gone)
    _recognise(slots, fresh, set(successor.values()), edited)
    _insert(slots, fresh, successor)
    ending = page[len(page.rstrip()) :] if page.strip() else "\n"
    return _join(_prune(slots, edits, fresh)) + ending, uncited


def _formatted_alike(fresh: list[Unit], edits: Alignment) -> str:
    """The new rendering, in which each unit that has not changed keeps the layout that it has on the page."""
    on_page = {ours: edits.page[theirs] for theirs, ours in edits.kept.items()}
    earlier, parts = match(edits.base, fresh), []
    for index, unit in enumerate(fresh):
        gap, text = unit.gap, unit.text
        old = edits.base[earlier[index]] if index in earlier else None
        if old and (old.text, old.kind, old.opening) == (text, unit.kind, unit.opening):
            theirs = on_page[earlier[index]]
            moved_sideways = unit.kind == "code" and _indent(theirs.text) != _indent(text)
            text = text if moved_sideways else theirs.text
            gap = theirs.gap if old.gap == gap and (unit.kind != "item" or "\n" not in gap) else gap
        parts.append(gap + unit.marker + text)
    return "".join(parts)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _successors(edits: Alignment, fresh: list[Unit]) -> dict[int, int]:
    """Where each unit of the base is in the new rendering. A row that the person edited is known by its label."""

    def label(row: Unit) -> tuple[str, list[str]]:
        return row.section, cells(row.text)[:1]

    successor = {old: index for index, old in match(edits.base, fresh).items()}
    for old in edits.corrected.values():
        if edits.base[old].kind == "row" and old not in successor:
            free = (at for at, unit in enumerate(fresh) if unit.kind == "row" and at not in successor.values())
            if same := [at for at in free if label(fresh[at]) == label(edits.base[old])]:
                successor[old] = same[0]
    return successor


def _recognise(slots: list[_Slot], fresh: list[Unit], known: set[int], edited: bool) -> None:
    """A new unit that is on the page already, citation and all, was put there by git. It is not added again."""
    coming = {unit.key: index for index, unit in enumerate(fresh) if index not in known}
    for slot in (slot for slot in slots if slot.origin is None and slot.unit.key in coming):
        unit, new = slot.unit, fresh[coming[slot.unit.key]]
        if set(unit.notes) & set(new.notes) or (same_text(unit, new) and (edited or unit.section == new.section)):
            slot.origin, slot.spare = coming.pop(unit.key), False
            slot.unit = unit if edited else replace(unit, text=new.text)


def _revise(
    edits: Alignment, fresh: list[Unit], successor: dict[int, int], gone: frozenset[str]
) -> tuple[list[_Slot], list[str]]:
    """The page's units, with ours updated or taken out. A unit that we moved leaves `successor`."""
    lost = {n for unit in edits.base for n in unit.notes} - {n for unit in fresh for n in unit.notes}
    slots: list[_Slot] = []
    uncited: list[str] = []
    reordered = _reordered(edits.base, fresh, successor)
    for index, unit in enumerate(edits.page):
        old = edits.kept.get(index, edits.corrected.get(index))
        ours = edits.base[old] if old is not None else None
        origin = successor.get(old) if old is not None else None
        untouched = ours is not None and index in edits.kept and same_text(ours, unit)
        if ours is None or not untouched:
            if ours is not None and ours.kind == unit.kind == "row":
                unit = _merge_row(ours, unit, None if origin is None else fresh[origin], lost)
            dropped = lost & set(unit.notes)
            added: list[str] = []
            if ours is not None and origin is not None and index in edits.kept:
                added = [note for note in fresh[origin].notes if note not in ours.notes]
            if dropped and set(unit.notes) == dropped and not added:
                uncited.append(unit.text)
            linked = frozenset(map(_target, find_links(ours.text))) if ours else frozenset()
            slots.append(_Slot(_recite(unit, dropped, added, gone & linked), origin, position=index))
        elif origin is None:
            if unit.kind in _SCAFFOLD:
                slots.append(_Slot(_recite(unit, set(), [], gone), None, spare=True, position=index))
        elif old is not None and (old in reordered or _moved(ours, unit, fresh[origin])):
            del successor[old]
        else:
            slots.append(_Slot(_updated(ours, unit, fresh[origin]), origin, position=index))
    return slots, uncited


def _updated(ours: Unit, theirs: Unit, fresh: Unit) -> Unit:
    """A unit of the page with what we have changed in it: its text, or its number in a list."""
    unit = theirs if ours.text == fresh.text else replace(theirs, text=fresh.text)
    if ours.marker and fresh.marker and ours.marker != fresh.marker and ours.kind == theirs.kind == fresh.kind:
        return replace(unit, marker=fresh.marker, opening=fresh.opening)
    return unit


def _reordered(base: list[Unit], fresh: list[Unit], successor: dict[int, int]) -> set[int]:
    """The units of the base to which we have given another place among the rest, or another form."""
    before = sorted(old for old in successor if base[old].kind not in ("note", "heading"))
    after = sorted(before, key=successor.__getitem__)
    runs = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    in_order = {old for start, _, size in runs for old in before[start : start + size]}
    return {old for old in before if old not in in_order or base[old].kind != fresh[successor[old]].kind}


def _moved(ours: Unit, theirs: Unit, fresh: Unit) -> bool:
    """Whether we moved a unit to another section, and the person has not placed it themselves."""
    titled = re.match("#[^#]", ours.section) and re.match("#[^#]", fresh.section)
    return theirs.section == ours.section != fresh.section and not titled and ours.kind not in _SCAFFOLD


def _insert(slots: list[_Slot], fresh: list[Unit], successor: dict[int, int]) -> None:
    """Add what is new in our rendering, each unit after the one that it follows there."""
    known = set(successor.values())
    placed = {slot.origin: slot for slot in slots if slot.origin is not None}
    headings = {slot.unit.key: slot for slot in slots if slot.origin is None and slot.unit.kind == "heading"}
    titled = any(slot.unit.kind == "heading" and slot.unit.text.startswith("# ") for slot in slots)
    astray = _astray(slots, fresh, known)
    anchor: _Slot | None = None
    for index, unit in enumerate(fresh):
        if index in placed:
            anchor = anchor if index in astray else placed[index]
        elif unit.kind == "heading" and unit.key in headings:
            anchor = headings[unit.key]
        elif index == 0 and titled and unit.kind == "heading" and any(not s.spare for s in headings.values()):
            anchor = next(slot for slot in slots if slot.unit.kind == "heading")
        elif index not in known or unit.kind == "note":
            at = _place(slots, anchor, unit, fresh[index - 1] if index else None)
            anchor = _Slot(unit, index, inserted=True)
            slots.insert(at, anchor)


def _astray(slots: list[_Slot], fresh: list[Unit], known: set[int]) -> set[int]:
    """Our units that stand under another heading than we would give them. What follows them must not go there."""
    deleted = known - {slot.origin for slot in slots}
    wanted: list[int] = []
    for index, unit in enumerate(fresh):
        wanted.append(index if not index or (unit.kind == "heading" and index not in deleted) else wanted[-1])
    astray, heading = set(), 0
    for slot in slots:
        if slot.unit.kind == "heading" and (slot.origin is not None or slot.spare):
            heading = slot.origin if slot.origin is not None else 0 if slot.unit.text.startswith("# ") else -1
        elif slot.origin is not None and slot.unit.kind != "note" and wanted[slot.origin] != heading:
            astray.add(slot.origin)
    return astray


def _place(slots: list[_Slot], anchor: _Slot | None, unit: Unit, before: Unit | None) -> int:
    """Where a new unit goes: after its anchor, but never into the middle of a person's text."""
    if anchor is None:
        return 0
    at = next(index for index, slot in enumerate(slots) if slot is anchor) + 1
    if before and before.block == unit.block and anchor.unit.kind != "heading":
        return at
    for slot in slots[at:]:
        typed = slot.origin is None and slot.unit.kind != "note"
        same_block = not anchor.inserted and not slot.inserted and slot.unit.block == anchor.unit.block
        if unit.kind in ("heading", "note"):
            if not typed and not same_block:
                break
        elif not same_block and not (typed and slot.unit.kind != "heading" and anchor.unit.kind == "heading"):
            break
        at += 1
    return at


def _prune(slots: list[_Slot], edits: Alignment, fresh: list[Unit]) -> list[_Slot]:
    """Drop our headings that nothing is under, and our footnotes that nothing cites. The rest of those go last."""
    cited = {f"[^{note}]" for slot in slots for note in slot.unit.notes}
    ours = {unit.text for unit in (*edits.base, *fresh) if unit.kind == "note"}
    formatted = ((edits.base[old], edits.page[theirs]) for theirs, old in edits.kept.items())
    ours.update(unit.text for old, unit in formatted if unit.kind == "note" and same_text(old, unit))
    notes = {slot.unit.key: slot for slot in slots if slot.unit.text in ours and slot.unit.key in cited}
    kept: list[_Slot] = []
    for slot in reversed(slots):
        unit, following = slot.unit, kept[-1].unit.kind if kept else "note"
        if unit.text in ours:
            continue
        if slot.spare and unit.text.startswith("# "):
            if any(other.inserted and other.unit.text.startswith("# ") for other in slots):
                continue
        elif slot.spare and (following != "row" if unit.kind == "header" else following in ("heading", "note")):
            continue
        kept.append(slot)
    return kept[::-1] + list(notes.values())


def _join(slots: list[_Slot]) -> str:
    parts: list[str] = []
    previous: _Slot | None = None
    for slot in slots:
        unit = slot.unit
        if previous is None:
            lead = (unit.gap if slot.position == 0 else "") + unit.opening
        elif not slot.inserted and not previous.inserted and slot.position == previous.position + 1:
            lead = unit.gap + unit.marker
        else:
            lead = _separator(previous, slot)
        parts.append(lead + unit.text)
        previous = slot
    return "".join(parts)


def _separator(previous: _Slot, slot: _Slot) -> str:
    """What stands between two units that were not neighbours before."""
    before, unit = previous.unit, slot.unit
    if unit.kind == "row" or unit.kind == before.kind == "note":
        return "\n"
    continues = "\n\n" not in unit.gap.replace("\r", "") and not unit.marker
    if previous.inserted == slot.inserted:
        continues = continues and before.block == unit.block
    if continues and unit.kind == before.kind and unit.kind in ("sentence", "item", "quote"):
        return sentence_gap(before.text, unit.text)
    if unit.kind == before.kind == "quote" and unit.gap.lstrip().startswith(">"):  # A paragraph of one callout.
        return "\n>\n" + unit.opening
    return ("\n" if unit.kind == before.kind == "item" else "\n\n") + unit.opening
