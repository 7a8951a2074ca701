"""Filing a document's sentences under its subjects."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from wikic.data.passages import Passage, Subject
from wikic.data.schema import COMPARISON, DEFAULT_TYPES, PageType, Schema
from wikic.language.kinds import class_of
from wikic.language.names import fold, has_cjk, is_abbreviation, mentions, split_qualifier
from wikic.language.words import STOPWORDS, tagged, terms
from wikic.markdown.inline import width
from wikic.stages.compile.builtin import lexicon
from wikic.stages.compile.builtin.subjects import Candidate, Finder
from wikic.stages.compile.document import Document
from wikic.stages.compile.filing import Filed, Filing, comparison_name

# Past this many sentences under one heading, only those that name the subject are quoted.
LONGEST_SECTION = 80
# A note this short has no room for passing mentions: whatever it names in full matters.
SHORT_NOTE = 6

_KINDS_OF_STUFF = ("", "substance", "creature", "software")
_ABSTRACT = re.compile(
    r"(?i)(?:\w{3}ing|ism|(?<!organi.a)(?<!corpora)tion|ence|(?<!univers)(?<!\bc)ity|theory|method|law|effect)$"
    r"|(?<!大)[论法学率性术化]$"
)
_LIFE_OR_PLACE = re.compile(r"\(born |\d{3,4}年[\d月日]{0,6} ?[－—–-]|，字[^，]{1,3}，|出生|生于|[，）是]位于|成立于")
_PRONOUN = re.compile(r"(?:He|She|It|They|His|Her|Its|Their)\b|[他她它其该]")
_ENDS = re.compile(r"[.!?。！？；;:：][\"'”’)）\]]*(?:\[\d+\])*$")


def _is_statement(sentence: Passage) -> bool:
    """Leaves out captions, buttons, questions and the debris of PDFs."""
    text = sentence.text
    if sentence.is_block:
        return True
    letters = sum(map(str.isalpha, text))
    if letters * 5 < len(text) * 2 or text.endswith(("?", "？")):
        return False
    return width(text) >= (8 if sentence.form == "item" or _ENDS.search(text) else 24)


def _owners(finder: Finder, central: Candidate | None) -> list[tuple[Candidate | None, str]]:
    """For each sentence, the subject of the nearest heading that has one, and the heading below that."""
    sections: dict[tuple[str, ...], list[int]] = {}
    for at, sentence in enumerate(finder.sentences):
        for depth in range(len(sentence.headings)):
            sections.setdefault(tuple(sentence.headings[: depth + 1]), []).append(at)
    subjects = {path: finder.of_heading(path[-1], members) for path, members in sections.items()}
    whole = {path for path, members in sections.items() if len(path) == 1 and len(members) == len(finder.sentences)}
    owners = []
    for sentence in finder.sentences:
        paths = [tuple(sentence.headings[:depth]) for depth in range(len(sentence.headings), 0, -1)]
        path = next((path for path in paths if subjects[path]), None)
        heading = "" if not paths or paths[0] == path or paths[0] in whole else paths[0][-1]
        owners.append((subjects[path] if path and not (path in whole and central) else central, heading))
    return owners


def _has_full_name(candidate: Candidate) -> bool:
    return width(candidate.name) > 7 if has_cjk(candidate.name) else bool(re.search("[ +#]", candidate.name))


def _is_described(candidate: Candidate, sentences: int) -> bool:
    """Whether the source says something about a thing, as opposed to naming it on the way."""
    if candidate.heading or candidate.defined is not None or len(candidate.leads) > 1 or len(candidate.named) > 5:
        return True
    if sentences <= SHORT_NOTE:
        return bool(candidate.leads) or _has_full_name(candidate)
    return bool(candidate.leads) and (_has_full_name(candidate) or len(candidate.named) > 3)


def _about(candidate: Candidate, sentences: Sequence[Passage]) -> set[int]:
    """The sentences that name a subject, with the neighbours that they need to be understood."""
    chosen = set()
    for at in sorted(candidate.named):
        text = sentences[at].text
        named_next = mentions(text.partition(", ")[2][: len(candidate.name) + 5], candidate.name)
        pointing = _PRONOUN.match(text) or (lexicon.POINTING.match(text) and not named_next)
        follows = at - 1 in chosen and sentences[at - 1].paragraph == sentences[at].paragraph
        if not pointing or follows or (at in candidate.leads and not _PRONOUN.match(text)):
            chosen.add(at)
    for at in chosen & (candidate.leads | {candidate.defined}):
        following = at + 1
        while following < len(sentences) and sentences[following].paragraph == sentences[at].paragraph:
            if not _PRONOUN.match(sentences[following].text):
                break
            chosen.add(following)
            following += 1
    return chosen


def _page_type(candidate: Candidate, title: str, opening: str, schema: Schema) -> PageType:
    """`opening` is the first sentence of a source that is about the candidate, else empty."""
    if candidate.compares:
        return schema.types[COMPARISON]
    for name, page_type in schema.types.items():
        if name not in DEFAULT_TYPES and (fold(name) == fold(candidate.kind) or (opening and mentions(title, name))):
            return page_type
    if candidate.common:
        return schema.types["concept"]
    name = candidate.name
    solid = class_of(candidate.kind) not in _KINDS_OF_STUFF
    ends = has_cjk(name) and name.endswith(lexicon.NAME_ENDINGS)
    titled = " " in name and not any(word.islower() and word not in STOPWORDS for word in name.split())
    titled = titled or (
        has_cjk(name) and any(tag.startswith(("nr", "ns", "nt", "m", "eng")) for _, tag in tagged(name))
    )
    surname = titled and candidate.proper and not candidate.kind and name.endswith("ing")
    named = (candidate.proper or titled) and (surname or not _ABSTRACT.search(candidate.kind or name))
    return schema.types["entity" if solid or ends or named or _LIFE_OR_PLACE.search(opening) else "concept"]


@lru_cache(maxsize=1024)
def _cues(name: str, note: str) -> frozenset[str]:
    """The words by which the schema describes a tag or a section."""
    return frozenset(terms(f"{name} {note}"))


def _tags(texts: list[str], candidate: Candidate, schema: Schema) -> list[str]:
    """The tags that say what the subject is, or whose descriptions its sentences echo in several words."""
    counts = Counter(term for text in texts for term in set(terms(text)))
    nature = set(terms(candidate.kind) or terms(candidate.name)[-1:])
    scores = {}
    for tag, note in schema.tags.items():
        cues = _cues(tag, note)
        echoes = [counts[cue] for cue in cues if cue in counts]
        if cues & nature or ((len(echoes) > 1 or counts.keys() >= cues) and sum(echoes) >= len(texts) / 5):
            scores[tag] = sum(echoes) + 100 * bool(cues & nature)
    return sorted(scores, key=lambda tag: -scores[tag])[:3]


def _lead(candidate: Candidate, filed: list[int], sentences: Sequence[Passage], central: bool) -> int | None:
    """The sentence that defines a subject. A title's subject is often defined under a fuller name."""
    if candidate.defined is not None:
        return candidate.defined
    opening = sentences[filed[0]]
    defines = re.search(r" (?:is|was|are|were) (?:an?|the|one of) |[是为]", opening.text)
    shared = defines and set(terms(candidate.name)) & set(terms(opening.text[: defines.start()]))
    return filed[0] if central and filed[0] == 0 and shared and not opening.is_block else None


def file(document: Document, schema: Schema) -> Filing:
    """A document's subjects, each with its passages."""
    title, sentences = document.title, document.passages
    finder = Finder(sentences, document.language)
    central = finder.of_title(title, document.stated)
    if central is None and document.stated and any(passage.procedure for passage in sentences):
        central = finder.add(title)
        central.heading, central.named = True, {0}
    owned: dict[int, set[int]] = {}
    seen: Counter[str] = Counter()
    for at, (owner, _) in enumerate(_owners(finder, central)):
        seen[sentences[at].heading] += 1
        if owner and seen[sentences[at].heading] <= LONGEST_SECTION:
            owned.setdefault(id(owner), set()).add(at)
    filing = Filing()
    for candidate in finder.candidates():
        own, is_central = owned.get(id(candidate), set()), candidate is central
        unused = is_central and not candidate.named and not candidate.compares
        if unused and len(own) * 3 < min(len(sentences), LONGEST_SECTION):
            continue  # A title that the text never uses, over sections on other things, names the document.
        filed = sorted(at for at in own | _about(candidate, sentences) if _is_statement(sentences[at]))
        passing = not (filed and _is_described(candidate, len(sentences)))
        if passing and not (candidate.named and (_has_full_name(candidate) or candidate.leads)):
            continue
        qualifier = split_qualifier(title)[1] if is_central else ""
        subject = Subject(
            name=comparison_name(candidate.compares) if candidate.compares else candidate.name,
            type=_page_type(candidate, title, sentences[0].text if is_central and sentences else "", schema).name,
            kind=candidate.kind[:40],
            qualifier="" if is_abbreviation(qualifier, candidate.name) else qualifier,
            aliases=tuple(dict.fromkeys(candidate.aliases)),
            tags=() if passing else schema.allowed_tags(_tags([sentences[at].text for at in filed], candidate, schema)),
            compares=tuple(candidate.compares),
            central=is_central or bool(candidate.compares),
            passing=passing,
        )
        lead = _lead(candidate, filed, sentences, is_central) if filed else None
        filing.subjects[subject.key] = Filed(subject, set(filed), lead)
    return filing
