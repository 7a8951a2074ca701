"""Drafting memories from a conversation. Each topic waits in the review queue, with the words that it rests on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language.names import fold
from wikic.lint.secrets import find_secrets
from wikic.llm.batch import Task, answered, call_id, make_task
from wikic.llm.calls import BadReply, pack
from wikic.llm.options import Options
from wikic.llm.session import Round
from wikic.memory import changes, drafting, remembering
from wikic.memory.drafting import Candidate, Reading
from wikic.memory.entries import Entry, Fact, entry_paths, load
from wikic.memory.remembering import Note
from wikic.memory.transcripts import Utterance
from wikic.pipeline import driver, reviews
from wikic.pipeline.plan import Start
from wikic.pipeline.tasks import AGENT
from wikic.results import Usage
from wikic.stages.base import Inputs
from wikic.storage import disk, journal
from wikic.storage.replies import open_session
from wikic.workspace.overlay import Workspace, decode

_READ_TURNS = f"{layout.CACHE}/distilled-turns"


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
    """`known` counts drafts that memory or the queue had already, and `rejected` those that the checks refused.

    `tasks` are what an agent that is the model has yet to answer. Nothing is drafted until there are none.
    """

    drafts: list[Draft] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    known: int = 0
    rejected: int = 0
    usage: Usage = field(default_factory=Usage)
    errors: list[str] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    """With `only_new`, turns that an earlier such job read are passed over. With `answers`, the caller is the model."""

    name: str
    owner: str
    only_new: bool = False
    answers: Mapping[str, object] | None = None


def _ask_model(root: Path, said: list[Utterance], options: Options, result: Distilled) -> Reading:
    session = open_session(root, options)
    reading = session.run(lambda replies: drafting.by_model(said, replies))
    reason = next(iter(session.failures.values()), "It does not fit the model's window.")
    result.errors += [f"Lines {part[0].line}-{part[-1].line} were not read. {reason}" for part in reading.unread]
    result.usage = session.usage
    return reading


def _ask_caller(
    root: Path, said: list[Utterance], options: Options, answers: Mapping[str, object], result: Distilled
) -> Reading:
    """Answers go into the reply cache, so each call needs only those to the tasks of the last."""
    session = open_session(root, replace(options, model=AGENT, judge=None))
    left, problems = dict(answers), dict[str, str]()
    while True:
        replies = Round(session)
        reading = drafting.by_model(said, replies)
        calls = {call_id(call): call for call in pack(replies.open.values())}
        if not (given := calls.keys() & left.keys()):
            break
        for name in given:
            try:
                for request, content in calls[name].read(answered(name, left.pop(name)).text).items():
                    session.cache.put(request, content)
            except BadReply as error:
                problems[name] = str(error)
    result.tasks = [make_task(call, problems.get(name), AGENT) for name, call in calls.items()]
    return reading


def _known_facts(workspace: Workspace) -> list[Fact]:
    """What memory holds or is about to."""
    entries = [load(workspace, path) for path in entry_paths(workspace)]
    for review in reviews.waiting(workspace):
        entries += [Entry(p, decode(data)) for p, data in review.files.items() if data and p.startswith(layout.MEMORY)]
    return list({fact.key: fact for entry in entries for fact in entry.facts}.values())


def _is_storable(candidate: Candidate) -> bool:
    try:
        remembering.check(Note(candidate.topic, candidate.text, "", keywords=candidate.keywords))
    except UsageError:
        return False
    return bool(candidate.facts)


def _current(candidates: list[Candidate]) -> list[Candidate]:
    """Without those that the conversation itself went on to change."""
    kept: dict[Fact, Candidate] = {}
    for candidate in candidates:
        fact = candidate.facts[0]
        for old in changes.effect_of(fact, list(kept)).retired if changes.announces_change(fact.text) else ():
            del kept[old]
        kept.setdefault(fact, candidate)
    return list(kept.values())


def _draft(candidate: Candidate, review: str | None = None) -> Draft:
    first, quote = candidate.cited[0], " ".join(utterance.text for utterance in candidate.cited)
    return Draft(candidate.topic, candidate.text, candidate.category, first.turn.role, first.line, quote, review)


def _note(candidate: Candidate, job: Job) -> Note:
    draft, turn = _draft(candidate), candidate.cited[0].turn
    title = "" if find_secrets(turn.conversation) else turn.conversation
    place = f'"{title}"' if title else f"line {draft.line}"
    evidence = f'{job.name}, {place}, {draft.speaker}: "{draft.quote}"'
    category = None if draft.category == "fact" else draft.category
    return Note(
        draft.topic, draft.text, job.owner, category, evidence=evidence, keywords=candidate.keywords, said=turn.time
    )


def _hold(root: Path, candidates: list[Candidate], job: Job, options: Options, result: Distilled) -> None:
    """A review for each topic, all in one operation."""

    def step(workspace: Workspace, today: str) -> tuple[Start, list[Draft]]:
        known, topics = {fact.key for fact in _known_facts(workspace)}, dict[str, list[Candidate]]()
        for candidate in candidates:
            if known.isdisjoint(keys := {fact.key for fact in candidate.facts}):
                topics.setdefault(fold(candidate.topic), []).append(candidate)
                known |= keys
        # Agents read the log, so it does not repeat a topic that nobody has approved.
        start, drafts = Start(subject="distill"), []
        for group in topics.values():
            notes = [asdict(_note(candidate, job)) for candidate in group]
            files = remembering.replay(workspace, notes, today)
            review, held = reviews.hold(workspace, files, "distill", group[0].topic, Inputs(today), notes)
            start.changes |= held
            start.notes.append(f"Waiting as review {review}")
            drafts += [_draft(candidate, review) for candidate in group]
        return start, drafts

    result.drafts = remembering.perform(root, "hold", step, options, review=False)[0]
    result.known = len(candidates) - len(result.drafts)


def _read_turns(root: Path) -> set[str]:
    return set((disk.read_text(root, _READ_TURNS) or "").split())


def distill(root: Path, said: list[Utterance], job: Job, options: Options) -> Distilled:
    """Sentences with secrets are taken out first, so that no model sees them either."""
    result, safe = Distilled(), []
    ids = {turn: turn.id for turn in {utterance.turn for utterance in said}}
    read = _read_turns(root) if job.only_new else set()
    for utterance in (utterance for utterance in said if ids[utterance.turn] not in read):
        if secrets := find_secrets(utterance.text):
            reason = f"it looks like a secret ({secrets[0].kind})"
            result.withheld.append(Withheld(f"{job.name}:{utterance.line}", reason))
        else:
            safe.append(utterance)

    if job.answers is not None:
        reading = _ask_caller(root, safe, options, job.answers, result)
    elif options.model:
        reading = _ask_model(root, safe, options, result)
    else:
        with driver.viewing(root) as workspace:
            known = _known_facts(workspace)
        reading = Reading(drafting.by_cues(safe, known))
    if result.tasks:
        return result

    storable = list(filter(_is_storable, reading.candidates))
    result.rejected = reading.rejected + len(reading.candidates) - len(storable)
    if storable:
        _hold(root, _current(storable), job, options, result)
    if job.only_new:
        unread = {ids[utterance.turn] for part in reading.unread for utterance in part}
        with journal.locked(root):
            read = _read_turns(root) | (set(ids.values()) - unread)
            journal.write_atomically(root / _READ_TURNS, "\n".join(sorted(read)).encode())
    return result
