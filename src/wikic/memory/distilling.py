"""Drafting memories from a conversation. Each topic waits in the review queue, with the words that it rests on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from wikic.data import layout
from wikic.language import vocabulary
from wikic.language.names import fold
from wikic.language.words import estimate_tokens
from wikic.lint.secrets import find_secrets
from wikic.llm.options import Options
from wikic.llm.requests import Kind, Replies, Request
from wikic.markdown.inline import one_line, shorten, width
from wikic.memory import phrasing, remembering
from wikic.memory.entries import RULES, Entry, categories_of, entry_paths, fact_key, load, new_facts
from wikic.memory.remembering import Note
from wikic.memory.transcripts import USER, Utterance, read_transcript
from wikic.pipeline import driver, reviews
from wikic.pipeline.plan import Start
from wikic.results import Usage
from wikic.storage.replies import open_session
from wikic.verify.statements import UNTESTED, Excerpt, Statement, Verdict
from wikic.verify.verifier import Verifier
from wikic.workspace.overlay import Workspace, decode

CATEGORIES = (*RULES, "fact")

_CHUNK_TOKENS = 3000
_ASKED = re.compile(vocabulary.pattern("ASKS_TO_REMEMBER"), re.I)
_PASSING = re.compile(rf"[?？]\W*$|[:：]$|{vocabulary.pattern('PASSING_REMARK')}", re.I)


@dataclass
class _Drafted:
    topic: str
    text: str
    category: str = "fact"
    sentences: list[int] = field(default_factory=list)


@dataclass
class _Drafts:
    memories: list[_Drafted]


_DISTILL = Kind(
    "distill",
    1,
    _Drafts,
    lambda payload: 200 + 10 * len(payload["sentences"]),
    lambda _: {"memories": {"maxItems": 20}, "sentences": {"maxItems": 3}, "category": {"enum": list(CATEGORIES)}},
)


@dataclass(frozen=True)
class Draft:
    """A fact that waits under `review`. `quote` is what `speaker` said at `line` of the transcript."""

    topic: str
    text: str
    category: str
    speaker: str
    line: int
    quote: str
    review: str | None = None


@dataclass(frozen=True)
class Withheld:
    """Something that was left out, and why. It is named by its place, so that a secret is never repeated."""

    input: str
    reason: str


@dataclass
class Distilled:
    """`known` counts drafts that memory or the queue had already, and `rejected` those that the checks refused."""

    drafts: list[Draft] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    known: int = 0
    rejected: int = 0
    usage: Usage = field(default_factory=Usage)
    errors: list[str] = field(default_factory=list)


def _says_something(text: str) -> bool:
    """Not a question, a passing remark, or an order such as "Don't do that" that needs its conversation."""
    return width(text) >= 12 and not _PASSING.search(text)


def _by_cues(said: list[Utterance]) -> Iterator[Draft]:
    """With no model: the user's rules and wishes, and anybody's lessons, word for word."""
    for utterance in said:
        category = next(iter(categories_of(utterance.text)), None)
        category = category or ("fact" if _ASKED.match(utterance.text) else None)
        wanted = category == "lesson" or utterance.role == USER
        if category and wanted and _says_something(utterance.text):
            topic, text = phrasing.split_topic(utterance.text)
            yield Draft(topic, text, category, utterance.role, utterance.line, utterance.text)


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


def _verdicts(drafts: list[_Drafted], chunk: list[Utterance], replies: Replies) -> list[Verdict] | None:
    excerpts = [Excerpt(utterance.text, f"Said by the {utterance.role}") for utterance in chunk]
    statements = [Statement(one_line(draft.text), tuple(draft.sentences)) for draft in drafts]
    return Verifier(excerpts, "A conversation", "", replies.get).judge(statements)


def _accepted(drafted: _Drafted, verdict: Verdict, chunk: list[Utterance]) -> Draft | None:
    """A draft that no tested verifier has judged gives way to the words that it cites."""
    if not verdict.passed and verdict.state != UNTESTED:
        return None
    cited = [chunk[number - 1] for number in verdict.statement.cites]
    quote = " ".join(utterance.text for utterance in cited)
    text = verdict.statement.text if verdict.passed else quote
    topic = shorten(one_line(drafted.topic), phrasing.TOPIC_COLUMNS) or phrasing.split_topic(text)[0]
    category = drafted.category if drafted.category in CATEGORIES else "fact"
    return Draft(topic, text, category, cited[0].role, cited[0].line, quote)


def _request(chunk: list[Utterance]) -> Request[_Drafts]:
    return Request(_DISTILL, {"sentences": [{"role": u.role, "text": u.text} for u in chunk]}, "")


def _answers(chunks: list[list[Utterance]], replies: Replies) -> Iterator[tuple[list[Utterance], _Drafts | None]]:
    """Each chunk with the model's drafts, if it has any. One that is too large gives way to its halves."""
    for chunk in chunks:
        reply = replies.get(_request(chunk))
        if reply and reply.content is None and len(chunk) > 1:
            yield from _answers([chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]], replies)
        else:
            yield chunk, reply.content if reply else None


def _by_model(root: Path, said: list[Utterance], options: Options, result: Distilled) -> list[Draft]:
    def ask(replies: Replies) -> list[tuple[list[Utterance], _Drafts | None, list[Verdict] | None]]:
        answers = _answers(_chunks(said), replies)
        return [(chunk, got, _verdicts(got.memories, chunk, replies) if got else None) for chunk, got in answers]

    session, drafts = open_session(root, options), list[Draft]()
    for chunk, answer, verdicts in session.run(ask):
        if answer is None or verdicts is None:
            reason = next(iter(session.failures.values()), "It does not fit the model's window.")
            result.errors.append(f"Lines {chunk[0].line}-{chunk[-1].line} were not read. {reason}")
            continue
        checked = [_accepted(*pair, chunk) for pair in zip(answer.memories, verdicts, strict=True)]
        drafts += filter(None, checked)
        result.rejected += checked.count(None)
    result.usage = session.usage
    return sorted(drafts, key=lambda draft: draft.line)


def _known_facts(workspace: Workspace) -> set[str]:
    """What memory holds or is about to."""
    entries = [load(workspace, path) for path in entry_paths(workspace)]
    for review in reviews.waiting(workspace):
        entries += [Entry(p, decode(data)) for p, data in review.files.items() if data and p.startswith(layout.MEMORY)]
    return {fact.key for entry in entries for fact in entry.facts}


def _hold(root: Path, drafts: list[Draft], name: str, owner: str, options: Options) -> str | None:
    def step(workspace: Workspace, today: str) -> tuple[Start, None]:
        start = Start(subject=drafts[0].topic)
        for draft in drafts:
            evidence = f'{name}, line {draft.line}, {draft.speaker}: "{draft.quote}"'
            note = Note(draft.topic, draft.text, owner, drafts[0].category, evidence=evidence)
            start.changes |= remembering.add(workspace.apply(start.changes), note, today)[0]
        return start, None

    return remembering.perform(root, "distill", step, options, review=True)[1].review


def distill(root: Path, text: str, name: str, owner: str, options: Options) -> Distilled:
    """Sentences with secrets are taken out first, so that no model sees them either."""
    result, said = Distilled(), []
    for utterance in read_transcript(text):
        if secrets := find_secrets(utterance.text):
            result.withheld.append(Withheld(f"{name}:{utterance.line}", f"it looks like a secret ({secrets[0].kind})"))
        else:
            said.append(utterance)
    with driver.viewing(root) as workspace:
        known = _known_facts(workspace)
    topics: dict[str, list[Draft]] = {}
    for draft in _by_model(root, said, options, result) if options.model else _by_cues(said):
        keys = {fact.key for fact in new_facts(Entry("", ""), draft.text)} | {fact_key(draft.text)}
        if keys & known:
            result.known += 1
        else:
            topics.setdefault(fold(draft.topic), []).append(draft)
            known |= keys
    for drafts in topics.values():
        review = _hold(root, drafts, name, owner, options)
        result.drafts += [replace(draft, review=review) for draft in drafts]
    return result
