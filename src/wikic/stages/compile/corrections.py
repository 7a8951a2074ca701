"""Which new passages a person's correction also overrules."""

from collections.abc import Sequence

from wikic.data.records import Line, Record
from wikic.language.figures import values, without_figures
from wikic.language.gist import gist
from wikic.language.words import content, likeness
from wikic.stages.compile.topics import Fact


def _restates(text: str, sentence: str, names: str) -> bool:
    """Whether a text has nothing that the sentence lacks."""
    words, numbers, negated = gist(text)
    known = gist(f"{sentence} {names}")
    return words <= known[0] and numbers <= known[1] and negated == known[2]


def _revives(text: str, sentence: str, correction: str, names: str) -> bool:
    """Whether a text gives, of the same thing, a figure that the person took out of the sentence."""
    if not (values(sentence) - values(f"{correction} {names}")) & values(text):
        return False
    ours, theirs = (content(without_figures(one)) - content(names) for one in (sentence, text))
    return 2 * len(ours & theirs) >= max(1, min(len(ours), len(theirs)))


def overruled_too(
    line: Line, correction: str, fresh: Sequence[Fact], subject_names: Sequence[str], old: Record
) -> tuple[list[Fact], list[Fact]]:
    """The passages that say what an overruled line said, and those that say more but repeat what was corrected.

    When a source is read again, the line is also known by its place there.
    """
    names, places = " ".join(subject_names), old.evidence_of(line)
    restating, reviving = [], []
    for fact in fresh:
        passage = fact.claim
        if passage.procedure or (passage.is_block and passage.form != line.form):
            continue
        there = any(e.raw == fact.origin.raw and e.lines[0] <= passage.lines[0] <= e.lines[1] for e in places)
        bare = [one.replace(subject_names[0], "") for one in (passage.text, line.text)]
        if _restates(passage.text, line.text, names):
            restating.append(fact)
        elif _revives(passage.text, line.text, correction, names) or (there and likeness(*bare) >= 0.6):
            reviving.append(fact)
    return restating, reviving
