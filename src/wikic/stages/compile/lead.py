"""The lead of a page that no model has given one: the quoted sentences that best introduce its subject."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from wikic.data.passages import LEAD
from wikic.data.records import Line
from wikic.language import vocabulary
from wikic.language.cues import is_whole, points_back
from wikic.language.labels import MORE
from wikic.language.names import mentions
from wikic.stages.compile.draft import Draft

QUOTED_LEAD = 3
_NEAR_THE_TOP = 12
_CHATTY = re.compile(rf"{vocabulary.pattern('FIRST_OR_SECOND_PERSON')}|[?!？！]$")
_AFTER_THE_NAME = re.compile(
    rf"s?(?![-a-z]| [A-Z]|{vocabulary.pattern('POSSESSIVE')})(?: ?[(（][^()（）]*[)）])?"
    rf"(?P<defines>{vocabulary.pattern('IS_A')})?"
)


def _may_lead(line: Line, names: Sequence[str]) -> bool:
    """Half a sentence cannot, nor a step, a ticked item, or what introduces a list."""
    capital = not line.text.startswith(tuple(map(str.lower, names)))
    whole = is_whole(line.text, capital) and not line.text.startswith(("[ ]", "[x]"))
    return whole and line.is_sentence and not line.procedure and not line.depth and not line.joins


def _rank(draft: Draft, at: int, compared: Sequence[str], earliest: int) -> tuple[bool, ...]:
    """A definition, else an early sentence that opens a paragraph, so that none is torn from its context."""
    line, names = draft.lines[at], draft.names
    if compared:
        return points_back(line.text), *sorted(not mentions(line.text, name) for name in compared)
    passage = draft.facts[line.claims[0]].claim
    text = re.sub(r"^(?:The|An?) ", "", line.text)
    rests = (text[len(name) :] for name in names if text[: len(name)].casefold() == name.casefold())
    opening = next(filter(None, map(_AFTER_THE_NAME.match, rests)), None)
    states = opening and opening["defines"]
    if earliest <= _NEAR_THE_TOP < at and not states and passage.section != LEAD:
        return True, True, True  # The earliest line beats it, whatever else it has.
    first = at == 0 or draft.lines[at - 1].paragraph != line.paragraph
    named = any(mentions(line.text, name) for name in names)
    defines = passage.section == LEAD and any(mentions(passage.subject, name) for name in names)
    other_name = bool(defines or states) and not mentions(line.text, names[0])
    torn = line.form != "prose" or passage.warning, points_back(line.text), bool(_CHATTY.search(line.text)), not first
    return not defines, not states, other_name, at > _NEAR_THE_TOP, *torn, not opening, not named


def settle_lead(draft: Draft, disputed: Container[str], compared: Sequence[str]) -> None:
    """A written page keeps the lead that it has."""
    lines = draft.lines
    if draft.written and any(line.section == LEAD for line in lines):
        return
    fit = (at for at, line in enumerate(lines) if _may_lead(line, draft.names))
    free = [at for at in fit if not any(claim in disputed for claim in lines[at].claims)]
    best = min(free, key=lambda at: _rank(draft, at, compared, free[0]), default=None)
    opening = [] if best is None else [best]
    # A quoted lead keeps the sentences that follow it in its source, since they lean on it.
    while opening and (at := opening[-1] + 1) in free and not compared:
        line = lines[at]
        if len(opening) >= QUOTED_LEAD and not points_back(line.text):
            break
        if (
            (line.by and not points_back(line.text))
            or line.form != "prose"
            or line.paragraph != lines[at - 1].paragraph
            or line.section == MORE
        ):
            break
        opening.append(at)
    for at in opening:
        lines[at] = replace(
            lines[at], section=LEAD, heading="", form="prose", marker="", paragraph=lines[opening[0]].paragraph
        )
