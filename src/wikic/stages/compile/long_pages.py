"""On a long page, a few new passages are compared only with those that could repeat or contradict them."""

from collections.abc import Sequence

from wikic.data.records import Record
from wikic.stages.compile.conflicts import LONG_PAGE, frame_words
from wikic.stages.compile.topics import Fact

_FEW = 400  # With more new passages, looking for their words takes longer than comparing all.


def worth_comparing(facts: Sequence[Fact], old: Record, names: Sequence[str]) -> set[str] | None:
    """The ids of the new passages, of those with all their words, and of those already found to repeat or disagree.

    None means all: the page is short, much of it is new, or it has lost a passage.
    """
    if len({fact.claim.id for fact in facts if not fact.claim.is_block and not fact.claim.procedure}) <= LONG_PAGE:
        return None
    known = {*old.places, *(skipped.claim for skipped in old.skipped)}
    new = [fact for fact in facts if fact.claim.id not in known]
    held = {(fact.claim.id, fact.origin.raw) for fact in facts}
    if len(new) > _FEW or any((evidence.claim, evidence.raw) not in held for evidence in old.evidence):
        return None
    found = {fact.claim.id for fact in new}
    found.update(claim for group in old.groups for claim in group.claims)
    found.update(claim for line in old.lines if len(line.claims) > 1 for claim in line.claims)
    texts = {fact.claim.id: fact.claim.text.casefold() for fact in facts}
    for fact in new:
        # A stem's last letter may not be in its word, as in "ferri".
        stems = [word[:-1] if len(word) > 3 else word for word in frame_words(fact, names)]
        stems = [stem for stem in stems if stem in texts[fact.claim.id]]
        found.update(claim for claim, text in texts.items() if all(map(text.__contains__, stems)))
    return found
