"""On a long page, new passages are compared only with those that could repeat or contradict them."""

from collections.abc import Sequence
from functools import cache

from wikic.data.records import Record
from wikic.stages.compile.conflicts import LONG_PAGE, frame_words
from wikic.stages.compile.topics import Fact


def worth_comparing(facts: Sequence[Fact], old: Record, names: Sequence[str]) -> set[str] | None:
    """The ids of the new passages, of those with all their words, and of those already found to repeat or disagree.

    None means all: the page is short, or it has lost a passage.
    """
    if len({fact.claim.id for fact in facts if not fact.claim.is_block and not fact.claim.procedure}) <= LONG_PAGE:
        return None
    known = {*old.places, *(skipped.claim for skipped in old.skipped)}
    new = [fact for fact in facts if fact.claim.id not in known]
    held = {(fact.claim.id, fact.origin.raw) for fact in facts}
    if any((evidence.claim, evidence.raw) not in held for evidence in old.evidence):
        return None
    found = {fact.claim.id for fact in new}
    found.update(claim for group in old.groups for claim in group.claims)
    found.update(claim for line in old.lines if len(line.claims) > 1 for claim in line.claims)
    texts = {fact.claim.id: fact.claim.text.casefold() for fact in facts if fact.claim.id not in found}
    vocabulary = " ".join(set(" ".join(texts.values()).split()))
    holding = cache(lambda stem: {claim for claim, text in texts.items() if stem in text})
    for fact in new if texts else ():
        # A stem's last letter may not be in its word, as in "ferri".
        stems = [word[:-1] if len(word) > 3 else word for word in frame_words(fact, names)]
        stems = list(filter(fact.claim.text.casefold().__contains__, stems))
        if all(stem in vocabulary for stem in stems):
            found.update(set.intersection(*map(holding, stems)) if stems else texts)
    return found
