"""Filing a source's passages under subjects, whether a model or the built-in compiler chose them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wikic.data.passages import LEAD, Extraction, Origin, Passage, Rejection, Subject
from wikic.language import vocabulary
from wikic.language.cues import is_whole
from wikic.language.identifiers import identifiers
from wikic.language.names import fold
from wikic.language.words import language_of
from wikic.stages.compile.document import Document
from wikic.verify.cited import read_numbers, write_numbers

OPENING = 3
"""How many of a source's first passages are kept for its own page."""

_CITATION = re.compile(r"\{([\d,，\s–-]+)\}")


@dataclass
class Filed:
    """A subject with the positions of its passages in the document. `lead` is the one that defines it."""

    subject: Subject
    places: set[int]
    lead: int | None = None


@dataclass
class Filing:
    """What a reader made of a document. `summary` is Markdown that cites its passages, counted from 1."""

    subjects: dict[str, Filed] = field(default_factory=dict)
    summary: str = ""
    rejected: list[Rejection] = field(default_factory=list)

    def add(self, filed: Filed) -> None:
        """Add a subject, or what is new about one. A name that is another's alias is that other."""
        key = fold(filed.subject.name)
        aliased = (other for other in self.subjects.values() if key in map(fold, other.subject.aliases))
        known = self.subjects.get(key) or next(aliased, None)
        if known is None:
            self.subjects[key] = filed
            return
        aliases = (alias for alias in known.subject.aliases + filed.subject.aliases if fold(alias) != known.subject.key)
        known.subject = replace(known.subject, aliases=tuple(dict.fromkeys(aliases)))
        known.places |= filed.places


def comparison_name(names: Sequence[str]) -> str:
    """The same whichever subject a source puts first."""
    ordered = sorted(names, key=fold)
    languages = set(map(language_of, ordered))
    forms = vocabulary.by_language("COMPARISON_TITLE")
    joint, ending = forms.get(languages.pop() if len(languages) == 1 else "", forms[vocabulary.ENGLISH])
    return str(joint.join(ordered) + ending)


class _Needs:
    """What passages cannot do without: what they lean on, the rest of their item, the rest of their procedure."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._by_start = {passage.start: at for at, passage in enumerate(passages)}
        self.procedures: dict[str, set[int]] = {}
        for at, passage in enumerate(passages):
            if passage.procedure:
                self.procedures.setdefault(passage.procedure, set()).add(at)

    def whole(self, places: Iterable[int]) -> set[int]:
        """The passages with the rest of their procedures."""
        return {other for at in places for other in self.procedures.get(self._passages[at].procedure, [at])}

    def antecedents(self, places: Iterable[int]) -> set[int]:
        """The passages, and all that they lean on outside procedures."""
        found, waiting = set(), list(places)
        while waiting:
            if (at := waiting.pop()) not in found:
                found.add(at)
                passage = self._passages[at]
                before = self._by_start.get(passage.start - passage.leans_on, at)
                waiting += [] if self._passages[before].procedure else [before]
        return found


def opening(passages: Sequence[Passage]) -> list[int]:
    """The first sentences of the first paragraph that has a whole one."""
    prose = [at for at, passage in enumerate(passages[:40]) if not passage.is_block and not passage.procedure]
    whole = (at for capital in (True, False) for at in prose if is_whole(passages[at].text, capital))
    first = next(whole, min(prose, default=0))
    near = [at for at in prose if first <= at < first + OPENING and passages[at].heading == passages[first].heading]
    while len(near) > 1 and not is_whole(passages[near[-1]].text, capital=False):
        near.pop()
    return near


def assemble(origin: Origin, document: Document, filing: Filing) -> Extraction:
    """What is stored of a source. A passage that several subjects share is told under the most specific of them."""
    passages, needs = document.passages, _Needs(document.passages)
    subjects = [filed for filed in filing.subjects.values() if filed.places or filed.subject.passing]
    homes: dict[int, Filed] = {}
    sharers: dict[int, list[Filed]] = {}
    for filed in sorted(subjects, key=lambda filed: len(filed.places)):
        own = needs.whole(filed.places)
        homes = dict.fromkeys(own, filed) | homes
        for at in needs.antecedents(own):
            sharers.setdefault(at, []).append(filed)
    summarised = {n - 1 for found in _CITATION.findall(filing.summary) for n in read_numbers(found)}
    # A later source's word on what a procedure relies on is found by such names as `pg-01`.
    unfiled = (
        at for at, p in enumerate(passages) if p.procedure or p.warning or (identifiers(p.text) and not p.is_block)
    )
    wanted = {*sharers, *opening(passages), *unfiled, *(at for at in summarised if 0 <= at < len(passages))}
    kept: dict[str, Passage] = {}
    positions: dict[int, str] = {}
    for at in sorted(needs.antecedents(wanted)):
        home, passage = homes.get(at), passages[at]
        also = tuple(filed.subject.name for filed in sharers.get(at, ()) if filed is not home)
        section = LEAD if home and home.lead == at else ""
        passage = replace(passage, subject=home.subject.name if home else "", also=also, section=section)
        positions[at + 1] = f"{passage.id} {passage.subject}"
        kept.setdefault(positions[at + 1], passage)
    numbers = {name: number for number, name in enumerate(kept, 1)}
    summary = renumbered(filing.summary, {n: numbers[name] for n, name in positions.items()})
    origin = replace(origin, sentences=len(passages), cited=len(sharers), outline=document.outline, summary=summary)
    rejected = tuple(dict.fromkeys(filing.rejected))
    return Extraction(origin, tuple(filed.subject for filed in subjects), tuple(kept.values()), rejected)


def refiled(
    passages: Sequence[Passage], moved: Mapping[Passage, str], lent: Iterable[tuple[Passage, str]]
) -> tuple[Passage, ...]:
    """The passages, with some `moved` to other subjects and some `lent` to further ones. What they need goes along."""
    needs, positions = _Needs(passages), {passage: at for at, passage in enumerate(passages)}
    homes = {at: name for passage, name in moved.items() for at in needs.whole([positions[passage]])}
    sharers: dict[int, list[str]] = {}
    for passage, name in (*moved.items(), *lent):
        for at in needs.antecedents(needs.whole([positions[passage]])):
            sharers.setdefault(at, []).append(name)

    def filed(at: int, passage: Passage) -> Passage:
        home = homes.get(at, passage.subject)
        also = tuple(name for name in dict.fromkeys([*passage.also, *sharers.get(at, ())]) if name not in ("", home))
        return replace(passage, subject=home, also=also)

    return tuple(filed(at, passage) for at, passage in enumerate(passages))


def renumbered(markdown: str, numbers: Mapping[int, int]) -> str:
    """Markdown with new numbers in its citations. One that has no new number goes."""

    def citation(found: re.Match[str]) -> str:
        return f"{{{write_numbers(numbers[n] for n in read_numbers(found[1]) if n in numbers)}}}"

    return _CITATION.sub(citation, markdown).replace("{}", "")


def shifted(markdown: str, offset: int) -> str:
    """Markdown about a piece of a document, with its citations counted from the document's start."""
    return _CITATION.sub(lambda found: f"{{{write_numbers(n + offset for n in read_numbers(found[1]))}}}", markdown)


def cited_numbers(markdown: str) -> list[int]:
    return list(dict.fromkeys(n for found in _CITATION.findall(markdown) for n in read_numbers(found)))
