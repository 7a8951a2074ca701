"""The three-way merge of a page: our last rendering, the page as it stands, and our new rendering.

The page is edited in place with what changed between the two renderings. So a person's bytes stay,
and what they deleted or corrected does not come back.
"""

import re
from dataclasses import dataclass, replace

from wikic.markdown import frontmatter
from wikic.markdown.edits import Alignment, align, match, same_text
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import sentence_gap
from wikic.markdown.links import Link, find_links, replace_links
from wikic.markdown.units import Unit, split_units

_SCAFFOLD = ("heading", "header")
_LISTS = ("aliases", "tags", "sources", "contradictions")


@dataclass
class _Slot:
    """A unit of the result. `origin` is its index in the new rendering, if it has one."""

    unit: Unit
    origin: int | None
    inserted: bool = False
    spare: bool = False  # A heading that we no longer need, kept while a person's text is under it.
    position: int = -1


def merge_page(base: str, page: str, new: str, gone: frozenset[str] = frozenset()) -> tuple[str, list[str]]:
    """The merged page, and the person's sentences that lost a citation.

    `gone` names link targets that no longer exist. Our links to them are undone in edited sentences.
    """
    if page == base:
        return new, []
    old, current, fresh = (frontmatter.parse(text) for text in (base, page, new))
    body, uncited = _merge_body(old.body, current.body, fresh.body, gone)
    if "\r\n" in current.body:
        body = re.sub(r"(?<!\r)\n", "\r\n", body)
    return _merge_head(old, current, fresh) + body, uncited


def common_part(page: str, other: str) -> str:
    """A page with only those of its units that the other has too, to stand in for an unknown ancestor."""
    head, body = frontmatter.split(page)
    edits = align(frontmatter.split(other)[1], body)
    return head + _join([_Slot(edits.page[at], None, position=at) for at in sorted(edits.kept)]) + "\n"


def _merge_head(old: frontmatter.Document, current: frontmatter.Document, fresh: frontmatter.Document) -> str:
    if not current.head:
        return "" if old.head else fresh.head
    head = current.head
    for key in dict.fromkeys([*fresh.meta, *old.meta]):
        if old.meta.get(key) == fresh.meta.get(key):
            continue
        value: Value | None
        if key in _LISTS:
            if key in current.meta and not current.items(key) and current.meta[key]:
                continue  # The person's list is of a kind that we cannot read.
            before, after, theirs = old.items(key), fresh.items(key), current.items(key)
            ours = [item for item in after if item in theirs or item not in before]
            value = ours + [item for item in theirs if item not in before and item not in after]
            if value == theirs and key in current.meta:
                continue
            value = value if value or key in fresh.meta else None
        elif current.meta.get(key) == old.meta.get(key) and (key in old.meta or not _has_entry(head, key)):
            value = True if fresh.meta.get(key) == "true" else fresh.meta.get(key)
        else:
            continue
        head = frontmatter.splice(head, key, value)
    return head


def _has_entry(head: str, key: str) -> bool:
    return any(name == key for name, _, _ in frontmatter.entries(head))


def _recite(unit: Unit, dropped: set[str], added: list[str], gone: frozenset[str]) -> Unit:
    """A person's unit with our citations and links brought up to date."""

    def unlink(link: Link) -> str | None:
        return link.shown if link.target in gone else None

    text = replace_links(unit.text, unlink) if gone else unit.text
    for note in dropped:
        text = text.replace(f"[^{note}]", "")
    if unit.kind != "row":
        text += "".join(f"[^{note}]" for note in added if note not in unit.notes)
    return replace(unit, text=text)


def _merge_body(base: str, page: str, new: str, gone: frozenset[str]) -> tuple[str, list[str]]:
    if base in (page, new):
        return new if page == base else page, []
    if not base.strip() and not new.startswith("# "):  # Somebody else's page: ours is a section at its end.
        return (page.removesuffix("\n").removesuffix("\r") + "\n\n" + new if new else page), []
    edits, fresh = align(base, page), split_units(new)
    successor = {old: index for index, old in match(edits.base, fresh).items()}
    slots, uncited = _revise(edits, fresh, successor, gone)
    _insert(slots, fresh, successor)
    ending = page[len(page.rstrip()) :] if page.strip() else "\n"
    return _join(_prune(slots, edits, fresh)) + ending, uncited


def _revise(
    edits: Alignment, fresh: list[Unit], successor: dict[int, int], gone: frozenset[str]
) -> tuple[list[_Slot], list[str]]:
    """The page's units, with ours updated or taken out. A unit that we moved leaves `successor`."""
    lost = {n for unit in edits.base for n in unit.notes} - {n for unit in fresh for n in unit.notes}
    slots: list[_Slot] = []
    uncited: list[str] = []
    for index, unit in enumerate(edits.page):
        old = edits.kept.get(index, edits.corrected.get(index))
        ours = edits.base[old] if old is not None else None
        origin = successor.get(old) if old is not None else None
        untouched = ours is not None and index in edits.kept and same_text(ours, unit)
        if ours is None or not untouched:
            dropped = lost & set(unit.notes)
            added: list[str] = []
            if ours is not None and origin is not None and index in edits.kept:
                added = [note for note in fresh[origin].notes if note not in ours.notes]
            if dropped and set(unit.notes) == dropped and not added:
                uncited.append(unit.text)
            linked = frozenset(link.target for link in find_links(ours.text)) if ours else frozenset()
            slots.append(_Slot(_recite(unit, dropped, added, gone & linked), origin, position=index))
        elif origin is None:
            if unit.kind in _SCAFFOLD:
                slots.append(_Slot(unit, None, spare=True, position=index))
        elif _moved(ours, unit, fresh[origin]) and old is not None:
            del successor[old]
        else:
            text = unit.text if same_text(ours, fresh[origin]) else fresh[origin].text
            slots.append(_Slot(replace(unit, text=text), origin, position=index))
    return slots, uncited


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
    anchor: _Slot | None = None
    for index, unit in enumerate(fresh):
        if index in placed:
            anchor = placed[index]
        elif unit.kind == "heading" and unit.key in headings:
            anchor = headings[unit.key]
        elif index == 0 and titled and unit.kind == "heading" and any(not s.spare for s in headings.values()):
            anchor = next(slot for slot in slots if slot.unit.kind == "heading")
        elif index not in known or unit.kind == "note":
            at = _place(slots, anchor, unit, fresh[index - 1] if index else None)
            anchor = _Slot(unit, index, inserted=True)
            slots.insert(at, anchor)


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
            lead = (unit.gap if slot.position == 0 else "") + unit.marker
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
    marker = unit.marker or {"item": "- ", "quote": "> "}.get(unit.kind, "")
    return ("\n" if unit.kind == before.kind == "item" else "\n\n") + marker
