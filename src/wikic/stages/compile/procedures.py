"""Finding a source's procedures: numbered steps, with their commands and the warnings in and around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikic.data.layout import digest
from wikic.data.passages import Passage
from wikic.language import vocabulary

_ANNOUNCED = re.compile(vocabulary.pattern("PROCEDURE"), re.I)
_ENUMERATION = re.compile(vocabulary.pattern("ENUMERATION"), re.I)
_STEP_HEADING = re.compile(rf"\W*{vocabulary.pattern('STEP_HEADING')}", re.I)
_TERM = re.compile(r"\W*\*\*|[^:：.。]{1,60}[:：]")
_LONG_ITEM = 150
_LONGEST_INTERRUPTION = 12


def step_heading(passage: Passage) -> str:
    """The heading such as "Step 2: Promote" that a passage is under, if any."""
    return next(filter(_STEP_HEADING.match, passage.headings), "")


def _number(passage: Passage) -> int | None:
    return int(passage.marker[:-1]) if passage.marker and not passage.depth else None


def _list_end(passages: Sequence[Passage], first: int) -> int:
    """Where the numbered list ends that starts at `first`. Commands between its items and after the last are in it."""
    last, number = first, _number(passages[first]) or 0
    for at in range(first + 1, len(passages)):
        passage, following = passages[at], _number(passages[at])
        if passage.heading != passages[first].heading or at - last > _LONGEST_INTERRUPTION:
            break
        if following is not None:
            counts_on = following > number or following == number == _number(passages[first])
            if not counts_on:
                break
            last, number = at, following
        elif at == last + 1 and (passage.depth or passage.joins or passage.form == "code"):
            last = at
    return last + 1


def _is_to_be_followed(steps: Sequence[Passage], lead_in: str) -> bool:
    """A numbered list is a procedure, unless it plainly lists references, or things that it names or describes."""
    items = [passage for passage in steps if _number(passage) is not None]
    if len(items) < 2:
        return False
    if any(p.form == "code" or p.warning for p in steps) or _ANNOUNCED.search(f"{steps[0].heading} {lead_in}"):
        return True
    if _ENUMERATION.search(lead_in):
        return False
    described = [p for p in items if "://" in p.quote or (_TERM.match(p.quote) and "`" not in p.quote)]
    return 2 * len(described) <= len(items) and sum(len(p.text) for p in steps) <= 2 * _LONG_ITEM * len(items)


def _spans(passages: Sequence[Passage]) -> Iterator[range]:
    at = 0
    while at < len(passages):
        first, end = at, at + 1
        if step_heading(passages[at]):
            while end < len(passages) and step_heading(passages[end]):
                end += 1
            if step_heading(passages[end - 1]) != step_heading(passages[first]):
                yield range(first, end)
                at = end
                continue
            end = at + 1
        if _number(passages[at]) is not None:
            end = _list_end(passages, at)
            introduced = at > 0 and passages[at - 1].start == passages[at].start - passages[at].leans_on
            if _is_to_be_followed(passages[at:end], passages[at - 1].text if introduced else ""):
                yield range(first, end)
        at = end


def _guards(warning: Passage, first: Passage, last: Passage) -> bool:
    """Whether a warning is about a procedure: it is in the same section, or before it in one that encloses it."""
    section = first.headings[: first.headings.index(step_heading(first))] if step_heading(first) else first.headings
    encloses = warning.headings == section[: len(warning.headings)]
    return warning.headings == section or (encloses and warning.start < last.start)


def with_procedures(passages: list[Passage]) -> list[Passage]:
    """The passages, with those of each procedure marked and standing together.

    A warning around a procedure moves into it, and into each of them if there are several.
    """
    spans = list(_spans(passages))
    inside = {at for span in spans for at in span}
    warnings = [at for at, passage in enumerate(passages) if passage.warning and at not in inside]
    procedures: dict[int, list[Passage]] = {}
    for span in spans:
        first, last = passages[span[0]], passages[span[-1]]
        around = [at for at in warnings if _guards(passages[at], first, last)]
        lead_in = [span[0] - 1] if span[0] and passages[span[0] - 1].start == first.start - first.leans_on else []
        places = sorted({*around, *lead_in, *span})
        members = [replace(passages[at], form="quote", depth=0) if at in around else passages[at] for at in places]
        name = digest("\n".join(f"{p.marker} {p.text}" for p in members), 8)
        procedures[span[0]] = [replace(p, procedure=name, step=step) for step, p in enumerate(members, 1)]
        inside.update(places)
    return [p for at, passage in enumerate(passages) for p in (procedures.get(at, ()) if at in inside else [passage])]
