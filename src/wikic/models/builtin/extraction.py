"""Filing a document's sentences under its subjects."""

import re
from collections import Counter
from collections.abc import Sequence

from wikic.claims import LEAD
from wikic.labels import label
from wikic.markdown.inline import width
from wikic.markdown.names import fold, has_cjk, mentions
from wikic.markdown.sentences import Sentence
from wikic.markdown.words import terms
from wikic.models.builtin import lexicon
from wikic.models.builtin.subjects import Candidate, Finder
from wikic.models.kinds import Extracted, NamedSubject, StatedClaim
from wikic.schema import COMPARISON, DEFAULT_TYPES, PageType, Schema

# Past this many sentences under one heading, only those that name the subject are quoted.
LONGEST_SECTION = 80

_KINDS_OF_STUFF = ("", "substance", "creature", "software")
_DATED = re.compile(
    r"\b(?:[Ii]n|[Oo]n|[Bb]y|[Ss]ince|[Uu]ntil|[Ff]rom) (?:\w+ ){0,2}(?:1\d|20)\d\d\b|(?:1\d|20)\d\d ?年"
)
_ENDS = re.compile(r"[.!?。！？；;:：][\"'”’)）\]]*(?:\[\d+\])*$")


def _is_statement(sentence: Sentence) -> bool:
    """Leaves out captions, buttons, questions and the debris of PDFs."""
    text = sentence.text
    if sentence.is_block:
        return True
    letters = sum(map(str.isalpha, text))
    if letters * 5 < len(text) * 2 or text.endswith(("?", "？")):
        return False
    return width(text) >= (8 if sentence.kind == "item" else 12 if _ENDS.search(text) else 24)


def _owners(finder: Finder, central: Candidate | None) -> list[tuple[Candidate | None, str]]:
    """For each sentence, the subject of the nearest heading that has one, and the heading below that."""
    sections: dict[tuple[str, ...], list[int]] = {}
    for at, sentence in enumerate(finder.sentences):
        for depth in range(len(sentence.headings)):
            sections.setdefault(sentence.headings[: depth + 1], []).append(at)
    subjects = {path: finder.of_heading(path[-1], members) for path, members in sections.items()}
    whole = {path for path, members in sections.items() if len(path) == 1 and len(members) == len(finder.sentences)}
    owners = []
    for sentence in finder.sentences:
        paths = [sentence.headings[:depth] for depth in range(len(sentence.headings), 0, -1)]
        path = next((path for path in paths if subjects[path]), None)
        heading = "" if not paths or paths[0] == path or paths[0] in whole else paths[0][-1]
        owners.append((subjects[path] if path and not (path in whole and central) else central, heading))
    return owners


def _is_worth_listing(candidate: Candidate) -> bool:
    """A name counts when the source says something about it, and not for a passing mention."""
    if candidate.heading or (
        candidate.defined is not None and (candidate.proper or candidate.aliases or candidate.named)
    ):
        return True
    full = width(candidate.name) > 7 if has_cjk(candidate.name) else not candidate.name.isalpha()
    return bool(candidate.leads) or (full and len(candidate.named) > 0) or len(candidate.named) > 2


def _about(candidate: Candidate, sentences: Sequence[Sentence]) -> set[int]:
    """The sentences that name a subject, with the neighbours that they need to be understood."""
    chosen = set()
    for at in candidate.named:
        pointing = lexicon.POINTING.match(sentences[at].text)
        if (
            not pointing
            or at in candidate.leads
            or (at - 1 in candidate.named and sentences[at - 1].passage == sentences[at].passage)
        ):
            chosen.add(at)
    for at in candidate.leads | ({candidate.defined} if candidate.defined is not None else set()):
        following = at + 1
        while following < len(sentences) and sentences[following].passage == sentences[at].passage:
            if not re.match(r"(?:He|She|It|They|His|Her|Its|Their)\b|[他她它其该]", sentences[following].text):
                break
            chosen.add(following)
            following += 1
    return chosen


def _page_type(candidate: Candidate, title: str, central: bool, schema: Schema) -> PageType:
    if candidate.compares:
        return schema.types[COMPARISON]
    for name, page_type in schema.types.items():
        if name not in DEFAULT_TYPES and (fold(name) == fold(candidate.kind) or (central and mentions(title, name))):
            return page_type
    if candidate.common:
        return schema.types["concept"]
    known = lexicon.class_of(candidate.kind)
    ends = has_cjk(candidate.name) and candidate.name.endswith(lexicon.NAME_ENDINGS)
    abstract = re.search(
        r"(?i)(?:ing|ism|tion|theory|method|law|effect)$|[论法学率性术化]$", candidate.kind or candidate.name
    )
    entity = (candidate.proper and not abstract) or (ends and candidate.defined is None) or known not in _KINDS_OF_STUFF
    return schema.types["entity" if entity else "concept"]


def _section(page_type: PageType, heading: str, passage: str) -> str:
    """The section that a heading names, else the one whose note has the passage's words, else the first."""
    if named := page_type.section(heading):
        return named
    words, titled = set(terms(passage)), set(terms(heading))
    scores = {}
    for name, note in page_type.sections.items():
        cues = set(terms(f"{name} {note}"))
        dated = label(name, "en") == "History" and len(_DATED.findall(passage)) * 300 >= width(passage) > 0
        scores[name] = 3 * len(cues & titled) + len(cues & words) + 2 * dated
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 2 else page_type.first_section


def _tags(texts: list[str], kind: str, schema: Schema) -> list[str]:
    """The tags whose names or descriptions the sentences echo."""
    counts = Counter(term for text in texts for term in set(terms(text)))
    counts.update(terms(kind) * 2)
    scores = {tag: sum(counts[term] for term in set(terms(f"{tag} {note}"))) for tag, note in schema.tags.items()}
    ranked = sorted(scores, key=lambda tag: -scores[tag])[:3]
    return [tag for tag in ranked if scores[tag] >= max(2, len(texts) / 6)]


def _lead(candidate: Candidate, filed: list[int], sentences: Sequence[Sentence], central: bool) -> int | None:
    """The sentence that defines a subject. A title's subject is often defined under a fuller name."""
    if candidate.defined is not None:
        return candidate.defined
    opening = sentences[filed[0]]
    defines = re.search(r" (?:is|was|are|were) (?:an?|the|one of) |[是为]", opening.text)
    shared = defines and set(terms(candidate.name)) & set(terms(opening.text[: defines.start()]))
    return filed[0] if central and filed[0] == 0 and shared and not opening.is_block else None


def extract(title: str, stated: bool, sentences: Sequence[Sentence], schema: Schema) -> tuple[Extracted, str]:
    """A document's subjects and claims, and the name of the subject that its title is about."""
    finder = Finder(sentences)
    central = finder.of_title(title, stated)
    owners = _owners(finder, central)
    owned: dict[int, set[int]] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    for at, (owner, _) in enumerate(owners):
        seen[sentences[at].headings] += 1
        if owner and seen[sentences[at].headings] <= LONGEST_SECTION:
            owned.setdefault(id(owner), set()).add(at)
    usable = [_is_statement(sentence) for sentence in sentences]
    reply = Extracted([], [])
    for candidate in {id(c): c for c in finder.found.values()}.values():
        own = owned.get(id(candidate), set())
        filed = sorted(at for at in own | _about(candidate, sentences) if usable[at])
        if not filed or not _is_worth_listing(candidate):
            continue
        page_type = _page_type(candidate, title, candidate is central, schema)
        lead = _lead(candidate, filed, sentences, candidate is central)
        passages: dict[int, list[int]] = {}
        for at in filed:
            passages.setdefault(sentences[at].passage, []).append(at)
        section = page_type.first_section
        for members in passages.values():
            heading = owners[members[0]][1] if members[0] in own else ""
            introduced = members[0] - 1 in own and (sentences[members[0]].kind != "prose" or heading)
            if not (introduced and owners[members[0] - 1][1] == heading):
                section = _section(page_type, heading, " ".join(sentences[at].text for at in members))
            reply.claims += [
                StatedClaim(candidate.name, "", [at + 1], LEAD if at == lead else section) for at in members
            ]
        tags = _tags([sentences[at].text for at in filed], candidate.kind, schema)
        aliases = list(dict.fromkeys(candidate.aliases))
        reply.subjects.append(
            NamedSubject(candidate.name, page_type.name, candidate.kind, aliases, tags, candidate.compares)
        )
    return reply, central.name if central else ""
