"""Answering with a model: a bounded pack of evidence, one chance to ask for more, and every sentence checked."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from wikic import labels, storage
from wikic.errors import ModelError, UsageError
from wikic.markdown.inline import one_line, plain, shorten
from wikic.markdown.words import estimate_tokens, language_name, language_of, likeness
from wikic.models.endpoint import Endpoint
from wikic.models.requests import Kind, Request
from wikic.options import Options
from wikic.pipeline.driver import reply_cache
from wikic.search.citing import supports
from wikic.search.disputes import sides
from wikic.search.evidence import Evidence
from wikic.search.excerpts import split_address
from wikic.search.findings import Finding, corrections_first, distinct
from wikic.search.library import Library, Shelf, consult
from wikic.search.wording import INFERENCE, Said
from wikic.stages.compile.check import fault, is_echo

# With the instructions and the question, both calls together stay under 6,000 tokens.
FIRST_PACK = 1500
FURTHER = 900
QUESTION_WIDTH = 600
MOST_WISHES = 3
_OVERHEAD = 1000


@dataclass
class AnswerSentence:
    text: str
    evidence: list[int] = field(default_factory=list)


@dataclass
class Answered:
    sentences: list[AnswerSentence]
    inference: list[AnswerSentence] = field(default_factory=list)
    disagree: bool = False
    search: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)


ANSWER = Kind(
    "answer",
    1,
    Answered,
    reply_tokens=lambda payload: 400,
    refine=lambda payloads: {
        "sentences": {"maxItems": 10},
        "inference": {"maxItems": 2},
        "evidence": {"maxItems": 6},
        "search": {"maxItems": MOST_WISHES},
        "read": {"maxItems": MOST_WISHES},
    },
)


@dataclass(frozen=True)
class Exhibit:
    """A statement as the model sees it. It holds all that is needed later, since no index stays open during a call."""

    about: str
    title: str
    around: str
    said: Said
    sides: tuple[Said, ...]

    @property
    def text(self) -> str:
        return self.said.text

    @property
    def cost(self) -> int:
        return estimate_tokens(self.text) + 4


def _about(finding: Finding) -> str:
    label = "a person's correction" if finding.statement.overrules else finding.by if finding.by != "source" else ""
    heading = " > ".join(filter(None, dict.fromkeys([finding.file.title, finding.passage.section])))
    return shorten(heading, 120) + "".join(f" ({note})" for note in (finding.file.date[:10], label) if note)


def _exhibits(evidence: Evidence, findings: list[Finding], budget: int) -> list[Exhibit]:
    """The best that fit, in the order of their passages. Each passage's best comes before any one's third."""
    turn: dict[object, int] = {}
    scores = {}
    for finding in distinct(findings, 80):
        turn[finding.passage] = turn.get(finding.passage, 0) + 1
        scores[finding] = finding.score * (1.5 if turn[finding.passage] <= 2 else 1)
    chosen: dict[Finding, Exhibit] = {}
    for finding in sorted(scores, key=lambda f: -scores[f]):
        text = "\n".join(filter(None, [finding.statement.header, finding.text]))
        first = not any(other.passage is finding.passage for other in chosen)
        cost = estimate_tokens(text) + 4 + first * (estimate_tokens(_about(finding)) + 2)
        if cost <= budget:
            budget -= cost
            said = Said(text, supports(finding))
            others = tuple(sides(evidence, finding))
            chosen[finding] = Exhibit(_about(finding), finding.file.title, finding.passage.text, said, others)
    passages = list(turn)
    ordered = sorted(chosen, key=lambda f: (passages.index(f.passage), f.position))
    return [chosen[finding] for finding in corrections_first(ordered)]


def _page(library: Library, evidence: Evidence, name: str) -> list[Finding]:
    """A page that the model names. It can name nothing but what search would show."""
    with suppress(UsageError):
        index, path, _ = split_address(library, name)
        for file in index.files("f.path = ?", [path], evidence.only):
            return evidence.in_file(file)
    return []


def _further(library: Library, question: str, reply: Answered, shown: list[Exhibit], budget: int) -> list[Exhibit]:
    evidence = Evidence(library, question)
    wishes = [_page(library, evidence, name[:200]) for name in reply.read[:MOST_WISHES]]
    wishes += [Evidence(library, text[:200]).findings for text in reply.search[:MOST_WISHES]]
    wishes = list(filter(None, wishes))[:MOST_WISHES]
    added: list[Exhibit] = []
    for findings in wishes:
        seen = {exhibit.text.rpartition("\n")[2] for exhibit in shown + added}
        added += _exhibits(evidence, [f for f in findings if f.text not in seen], budget // len(wishes))
    return added


def _fault(text: str, cited: list[Exhibit], question: str, inferred: bool) -> str | None:
    stated = "\n".join(exhibit.text for exhibit in cited)
    translated = language_of(text) == language_of(question) != language_of(" ".join(e.around for e in cited))
    if not (inferred or translated) and is_echo(text, stated, question):
        return "only the question says that"
    names = [exhibit.title for exhibit in cited]
    return fault(text, stated, names, "\n".join(exhibit.around for exhibit in cited), inferred or translated)


def _checked(sentence: AnswerSentence, shown: list[Exhibit], question: str, inferred: bool) -> list[Said]:
    """A sentence with its citations, or every side if what it cites is disputed. Empty if it fails its check."""
    text = plain(re.sub(r" ?\[\d+(?:, ?\d+)*\]", "", sentence.text))
    cited = [shown[number - 1] for number in dict.fromkeys(sentence.evidence) if 0 < number <= len(shown)]
    nearest = [] if inferred or not shown else [max(shown, key=lambda exhibit: likeness(text, exhibit.text))]
    for grounds in filter(None, (cited, nearest)):
        if _fault(text, grounds, question, inferred) is None:
            behind = tuple(dict.fromkeys(one for exhibit in grounds for one in exhibit.said.supports))
            disputed = [side for exhibit in grounds for side in exhibit.sides]
            settled = inferred or not all(exhibit.sides for exhibit in grounds)
            return [Said(text, behind, INFERENCE if inferred else "")] * settled + disputed
    return []


class Asker:
    def __init__(self, shelf: Shelf, question: str, options: Options, model: str) -> None:
        self.shelf, self.question = shelf, question
        self.cache = reply_cache(shelf.root, model)
        self.endpoint = Endpoint(self.cache, options)
        window = options.context_window
        self.budget = FIRST_PACK if window is None else max(150, min(FIRST_PACK, (window - _OVERHEAD) * 5 // 8))
        self.rejected = 0
        self._shown: list[Exhibit] = []
        self._languages: list[str] = []

    def prepare(self, evidence: Evidence) -> None:
        """Take from the index what the first call needs."""
        self._shown = _exhibits(evidence, evidence.findings, self.budget)
        self._languages = sorted(map(language_name, evidence.library.languages() - {language_of(self.question)}))

    @property
    def has_leads(self) -> bool:
        """With no evidence, a call is worth making only for a search in another of the wiki's languages."""
        return bool(self._shown or self._languages)

    def _ask(self, shown: list[Exhibit], more: bool) -> tuple[Answered, list[Exhibit]]:
        """The reply, and what it was given. A pack that is too large for the model is halved."""
        items = [{"about": exhibit.about, "text": one_line(exhibit.text)} for exhibit in shown]
        question = shorten(one_line(self.question), QUESTION_WIDTH)
        request = Request(
            ANSWER, {"question": question, "evidence": items, "more": more, "languages": self._languages}, "query"
        )
        if self.cache.get(request) is None:
            with storage.write_errors(self.shelf.root):
                self.endpoint.answer([request])
        reply = self.cache.get(request)
        if reply and reply.content:
            return reply.content, shown
        if reply and len(shown) > 1:
            return self._ask(shown[: len(shown) // 2], False)
        raise ModelError(self.endpoint.failures.get(request.key, f"The window of {self.cache.model} is too small."))

    def answer(self) -> list[Said]:
        """The sentences that pass. `rejected` counts the others."""
        reply, shown = self._ask(self._shown, True)
        if reply.search or reply.read:
            room = self.budget * FURTHER // FIRST_PACK
            added = consult(self.shelf, lambda library: _further(library, self.question, reply, shown, room))
            reply, shown = (
                self._ask(shown + added, False) if added or (shown and not reply.sentences) else (reply, shown)
            )
        stated = [_checked(sentence, shown, self.question, False) for sentence in reply.sentences]
        inferred = [_checked(sentence, shown, self.question, True) for sentence in reply.inference]
        self.rejected = sum(not sentences for sentences in stated + inferred)
        kept = [said for sentences in stated + inferred for said in sentences] if any(stated) else []
        plain_ones = [said for said in kept if not said.role]
        sources = {said.supports[0].raw for said in plain_ones}
        if reply.disagree and len(sources) > 1 and None not in sources:
            kept = [replace(said, role=said.role or labels.DISPUTED) for said in kept]
        return list(dict.fromkeys(kept))
