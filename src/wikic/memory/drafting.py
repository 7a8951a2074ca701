"""Picking from a conversation what is worth remembering: by cue words, or by a model whose drafts are verified."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wikic.language import vocabulary
from wikic.language.words import estimate_tokens
from wikic.llm.requests import Kind, Replies, Request
from wikic.markdown.inline import one_line, shorten, width
from wikic.memory import changes, phrasing
from wikic.memory.chat_logs import USER
from wikic.memory.entries import RULES, Entry, Fact, categories_of, new_facts
from wikic.memory.transcripts import Utterance
from wikic.verify.statements import UNTESTED, Excerpt, Statement, Verdict
from wikic.verify.verifier import Verifier

CATEGORIES = (*RULES, "fact")

_CHUNK_TOKENS = 3000
_KEYWORDS = 8
_SHORTEST, _LONGEST = 12, 400  # In columns. A longer sentence is something pasted.
_ASKED = re.compile(vocabulary.pattern("ASKS_TO_REMEMBER"), re.I)
_NOW = re.compile(vocabulary.pattern("NOW"), re.I)
_OURS = re.compile(vocabulary.pattern("WE"), re.I)
_PASSING = re.compile(rf"[?？]\W*$|[:：]$|{vocabulary.pattern('PASSING_REMARK')}", re.I)


@dataclass(frozen=True)
class Candidate:
    """Something to remember, with the sentences that it rests on."""

    topic: str
    text: str
    category: str
    cited: Sequence[Utterance]
    keywords: Sequence[str] = ()

    @property
    def facts(self) -> list[Fact]:
        return new_facts(Entry(f"memory/{self.topic}.md", f"# {self.topic}\n"), self.text)


@dataclass
class Reading:
    """What a model made of a conversation. `rejected` counts refused drafts, and `unread` parts have no reply."""

    candidates: list[Candidate] = field(default_factory=list)
    rejected: int = 0
    unread: list[list[Utterance]] = field(default_factory=list)


@dataclass
class _Drafted:
    topic: str
    text: str
    category: str = "fact"
    sentences: list[int] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)


@dataclass
class _Drafts:
    memories: list[_Drafted]


_DISTILL = Kind(
    "distill",
    2,
    _Drafts,
    lambda payload: 300 + 12 * len(payload["sentences"]),
    lambda _: {
        "memories": {"maxItems": 20},
        "sentences": {"maxItems": 3},
        "keywords": {"maxItems": _KEYWORDS},
        "category": {"enum": list(CATEGORIES)},
    },
)


def _quoted(utterance: Utterance, category: str) -> Candidate:
    return Candidate(*phrasing.split_topic(utterance.text), category, [utterance])


def _is_lasting_change(utterance: Utterance, known: Sequence[Fact]) -> bool:
    """Most changes in a conversation are orders for the task at hand. One that lasts is ours, or changes a fact."""
    if not changes.announces_change(utterance.text):
        return False
    if _OURS.search(utterance.text) and changes.announces_change(_NOW.sub("", utterance.text)):
        return True
    return any(changes.effect_of(fact, known).retired for fact in _quoted(utterance, "").facts)


def by_cues(said: list[Utterance], known: Sequence[Fact]) -> list[Candidate]:
    """With no model: the user's rules, wishes and changes, and anybody's lessons, word for word."""
    found: list[Candidate] = []
    known = list(known)
    for utterance in said:
        if not _SHORTEST <= width(utterance.text) <= _LONGEST or _PASSING.search(utterance.text):
            continue
        category = next(iter(categories_of(utterance.text)), None)
        if utterance.turn.role != USER and category != "lesson":
            continue
        if category or _ASKED.match(utterance.text) or _is_lasting_change(utterance, known):
            found.append(_quoted(utterance, category or "fact"))
            known += found[-1].facts
    return found


def _chunks(said: list[Utterance]) -> list[list[Utterance]]:
    chunks: list[list[Utterance]] = []
    size = _CHUNK_TOKENS
    for utterance in said:
        if size >= _CHUNK_TOKENS:
            chunks.append([])
            size = 0
        chunks[-1].append(utterance)
        size += estimate_tokens(utterance.text) + 6
    return chunks


def _answers(chunks: list[list[Utterance]], replies: Replies) -> Iterator[tuple[list[Utterance], _Drafts | None]]:
    """Each chunk with the model's drafts, if it has any. One that is too large gives way to its halves."""
    for chunk in chunks:
        reply = replies.get(
            Request(_DISTILL, {"sentences": [{"role": u.turn.role, "text": u.text} for u in chunk]}, "")
        )
        if reply and reply.content is None and len(chunk) > 1:
            yield from _answers([chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]], replies)
        else:
            yield chunk, reply.content if reply else None


def _verdicts(drafts: list[_Drafted], chunk: list[Utterance], replies: Replies) -> list[Verdict] | None:
    excerpts = [Excerpt(utterance.text, f"Said by the {utterance.turn.role}") for utterance in chunk]
    statements = [Statement(one_line(draft.text), tuple(draft.sentences)) for draft in drafts]
    return Verifier(excerpts, "A conversation", "", replies.get).judge(statements)


def _accepted(drafted: _Drafted, verdict: Verdict, chunk: list[Utterance]) -> Candidate | None:
    """A draft that no tested verifier has judged gives way to the words that it cites."""
    if not verdict.passed and verdict.state != UNTESTED:
        return None
    cited = [chunk[number - 1] for number in verdict.statement.cites]
    text = verdict.statement.text if verdict.passed else " ".join(utterance.text for utterance in cited)
    topic = shorten(one_line(drafted.topic), phrasing.TOPIC_COLUMNS) or phrasing.split_topic(text)[0]
    category = drafted.category if drafted.category in CATEGORIES else "fact"
    keywords = [one_line(word) for word in drafted.keywords if 0 < width(word) <= 40]
    return Candidate(topic, text, category, cited, keywords[:_KEYWORDS])


def by_model(said: list[Utterance], replies: Replies) -> Reading:
    """As far as the replies that have arrived go."""
    reading = Reading()
    for chunk, answer in _answers(_chunks(said), replies):
        verdicts = _verdicts(answer.memories, chunk, replies) if answer else None
        if answer is None or verdicts is None:
            reading.unread.append(chunk)
            continue
        checked = [_accepted(*pair, chunk) for pair in zip(answer.memories, verdicts, strict=True)]
        reading.candidates += sorted(filter(None, checked), key=lambda one: chunk.index(one.cited[-1]))
        reading.rejected += checked.count(None)
    return reading
