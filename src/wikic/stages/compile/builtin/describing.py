"""A document's subjects as they are filed: each with its type, its tags and its passages."""

import re
from collections import Counter

from wikic.data.passages import Subject
from wikic.data.schema import COMPARISON, DEFAULT_TYPES, Schema
from wikic.language import vocabulary
from wikic.language.kinds import class_of
from wikic.language.names import fold, has_cjk, is_abbreviation, mentions, split_qualifier
from wikic.language.words import terms
from wikic.stages.compile.builtin.statements import SOLID, is_unspaced_name
from wikic.stages.compile.builtin.subjects import Candidate, Subjects
from wikic.stages.compile.builtin.titles import compared_names
from wikic.stages.compile.document import Document
from wikic.stages.compile.filing import Filed, Filing, comparison_name

_ABSTRACT = re.compile(f"{vocabulary.pattern('ABSTRACT_ENDING')}$", re.I)
_BIRTH = re.compile(vocabulary.pattern("BIRTH"))
_DEFINES_A_KIND = re.compile(vocabulary.pattern("DEFINES_A_KIND"))
_KINDS_OF_STUFF = ("", "substance", "creature", "software")
_TAGGED_BY = 20
"""How many of a subject's first passages decide its tags."""


def _page_type(candidate: Candidate, title: str, definition: str, schema: Schema) -> str:
    """`title` is that of a source that is about the candidate, else empty. `definition` may be empty too."""
    if candidate.compares or compared_names(candidate.name):
        return COMPARISON
    for name in schema.types:
        if name not in DEFAULT_TYPES and (fold(name) == fold(candidate.kind) or mentions(title, name)):
            return name
    name, kind = candidate.name, candidate.kind
    proper = is_unspaced_name(name) if has_cjk(name) else candidate.proper
    solid = class_of(kind) not in _KINDS_OF_STUFF or (has_cjk(name) and class_of(name) in SOLID)
    one_thing = solid or _BIRTH.search(definition[:200]) or (proper and not _ABSTRACT.search(kind or name))
    return "entity" if one_thing and not _DEFINES_A_KIND.match(definition) else "concept"


def _tags(texts: list[str], candidate: Candidate, schema: Schema) -> list[str]:
    """The tags that say what the subject is, or whose descriptions its sentences echo in several words."""
    counts = Counter(term for text in texts for term in set(terms(text)))
    nature = set(terms(candidate.kind) or terms(candidate.name)[-1:])
    scores = {}
    for tag, note in schema.tags.items():
        cues = set(terms(f"{tag} {note}"))
        echoes = [counts[cue] for cue in cues if cue in counts]
        if cues & nature or ((len(echoes) > 1 or counts.keys() >= cues) and sum(echoes) >= len(texts) / 5):
            scores[tag] = (bool(cues & nature), sum(echoes))
    return sorted(scores, key=scores.__getitem__, reverse=True)[:3]


def file(document: Document, schema: Schema) -> Filing:
    """A document's subjects, each with its passages."""
    subjects, filing = Subjects(document), Filing()
    for candidate in subjects.candidates:
        if not (places := subjects.places(candidate)):
            continue
        title = document.title if candidate is subjects.central else ""
        qualifier, described = split_qualifier(title)[1], subjects.is_described(candidate, places)
        abbreviates = is_abbreviation(qualifier, candidate.name)
        passages = [document.passages[at] for at in sorted(places)[:_TAGGED_BY]]
        texts = [passage.text for passage in passages if not passage.is_block]
        definition = "" if candidate.defined is None else document.passages[candidate.defined].text
        subject = Subject(
            name=comparison_name(candidate.compares) if candidate.compares else candidate.name,
            type=_page_type(candidate, title, definition, schema),
            kind=candidate.kind[:40],
            qualifier="" if abbreviates else qualifier,
            aliases=tuple(dict.fromkeys([*candidate.aliases, qualifier] if abbreviates else candidate.aliases)),
            tags=schema.allowed_tags(_tags(texts, candidate, schema)) if described else (),
            compares=tuple(candidate.compares),
            central=bool(title or candidate.compares),
            passing=not described,
        )
        filing.subjects[subject.key] = Filed(subject, places, candidate.defined)
    return filing
