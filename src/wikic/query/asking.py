"""Answering with a model: a bounded pack of evidence, one chance to ask for more, and every sentence checked."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from wikic.errors import ModelError, UsageError
from wikic.language import labels
from wikic.language.words import estimate_tokens, language_name, language_of, likeness
from wikic.llm.options import Options
from wikic.llm.requests import Kind, Request
from wikic.markdown.inline import one_line, plain, shorten
from wikic.query.citing import supports
from wikic.query.disputes import sides
from wikic.query.evidence import Evidence
from wikic.query.findings import Finding, corrections_first, distinct
from wikic.query.wording import INFERENCE, CitedSentence
from wikic.search.excerpts import split_address
from wikic.search.library import Layers, Library, consult
from wikic.storage.replies import open_session
from wikic.verify.check import fault, is_echo

# With the instructions and the question, both calls together stay under 6,000 tokens.
FIRST_PACK = 1500
FURTHER = 900
QUESTION_WIDTH = 600
MOST_FOLLOW_UPS = 3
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
        "search": {"maxItems": MOST_FOLLOW_UPS},
        "read": {"maxItems": MOST_FOLLOW_UPS},
    },
)


@dataclass(frozen=True)
class ShownStatement:
    """A statement as the model sees it. It holds all that is needed later, since no index stays open during a call."""

    about: str
    title: str
    around: str
    said: CitedSentence
    sides: tuple[CitedSentence, ...]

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


def _statements_to_show(evidence: Evidence, findings: list[Finding], budget: int) -> list[ShownStatement]:
    """The best statements that fit the budget, in the order of their passages.

    The two best of each passage are boosted, so that one long passage cannot fill the budget.
    """
    turn: dict[object, int] = {}
    scores = {}
    for finding in distinct(findings, 80):
        turn[finding.passage] = turn.get(finding.passage, 0) + 1
        scores[finding] = finding.score * (1.5 if turn[finding.passage] <= 2 else 1)
    chosen: dict[Finding, ShownStatement] = {}
    for finding in sorted(scores, key=lambda f: -scores[f]):
        text = "\n".join(filter(None, [finding.statement.header, finding.text]))
        first = not any(other.passage is finding.passage for other in chosen)
        cost = estimate_tokens(text) + 4 + first * (estimate_tokens(_about(finding)) + 2)
        if cost <= budget:
            budget -= cost
            said = CitedSentence(text, supports(finding))
            others = tuple(sides(evidence, finding))
            chosen[finding] = ShownStatement(_about(finding), finding.file.title, finding.passage.text, said, others)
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


def _further(
    library: Library, question: str, reply: Answered, shown: list[ShownStatement], budget: int
) -> list[ShownStatement]:
    evidence = Evidence(library, question)
    follow_ups = [_page(library, evidence, name[:200]) for name in reply.read[:MOST_FOLLOW_UPS]]
    follow_ups += [Evidence(library, text[:200]).findings for text in reply.search[:MOST_FOLLOW_UPS]]
    follow_ups = list(filter(None, follow_ups))[:MOST_FOLLOW_UPS]
    added: list[ShownStatement] = []
    for findings in follow_ups:
        seen = {statement.text.rpartition("\n")[2] for statement in shown + added}
        added += _statements_to_show(evidence, [f for f in findings if f.text not in seen], budget // len(follow_ups))
    return added


def _fault(text: str, cited: list[ShownStatement], question: str, inferred: bool) -> str | None:
    stated = "\n".join(statement.text for statement in cited)
    translated = language_of(text) == language_of(question) != language_of(" ".join(e.around for e in cited))
    if not (inferred or translated) and is_echo(text, stated, question):
        return "only the question says that"
    names = [statement.title for statement in cited]
    return fault(text, stated, names, "\n".join(statement.around for statement in cited), inferred or translated)


def _checked(
    sentence: AnswerSentence, shown: list[ShownStatement], question: str, inferred: bool
) -> list[CitedSentence]:
    """A sentence with its citations, or every side if what it cites is disputed. Empty if it fails its check."""
    text = plain(re.sub(r" ?\[\d+(?:, ?\d+)*\]", "", sentence.text))
    cited = [shown[number - 1] for number in dict.fromkeys(sentence.evidence) if 0 < number <= len(shown)]
    nearest = [] if inferred or not shown else [max(shown, key=lambda statement: likeness(text, statement.text))]
    for grounds in filter(None, (cited, nearest)):
        if _fault(text, grounds, question, inferred) is None:
            behind = tuple(dict.fromkeys(one for statement in grounds for one in statement.said.supports))
            disputed = [side for statement in grounds for side in statement.sides]
            settled = inferred or not all(statement.sides for statement in grounds)
            return [CitedSentence(text, behind, INFERENCE if inferred else "")] * settled + disputed
    return []


class Asker:
    def __init__(self, layers: Layers, question: str, options: Options, model: str, budget: int | None) -> None:
        self.layers, self.question = layers, question
        self.model = model
        self.session = open_session(layers.root, options)
        window = options.context_window
        self.budget = FIRST_PACK if window is None else max(150, min(FIRST_PACK, (window - _OVERHEAD) * 5 // 8))
        self.budget = budget or self.budget
        self.rejected = 0
        self._shown: list[ShownStatement] = []
        self._languages: list[str] = []

    def prepare(self, evidence: Evidence) -> None:
        """Take from the index what the first call needs."""
        self._shown = _statements_to_show(evidence, evidence.findings, self.budget)
        self._languages = sorted(map(language_name, evidence.library.languages() - {language_of(self.question)}))

    @property
    def has_leads(self) -> bool:
        """With no evidence, a call is worth making only for a search in another of the wiki's languages."""
        return bool(self._shown or self._languages)

    def _ask(self, shown: list[ShownStatement], more: bool) -> tuple[Answered, list[ShownStatement]]:
        """The reply, and what it was given. A pack that is too large for the model is halved."""
        items = [{"about": statement.about, "text": one_line(statement.text)} for statement in shown]
        question = shorten(one_line(self.question), QUESTION_WIDTH)
        request = Request(
            ANSWER, {"question": question, "evidence": items, "more": more, "languages": self._languages}, "query"
        )
        if content := self.session.ask(request).content:
            return content, shown
        if len(shown) > 1:
            return self._ask(shown[: len(shown) // 2], False)
        raise ModelError(f"The window of {self.model} is too small.")

    def answer(self) -> list[CitedSentence]:
        """The sentences that pass. `rejected` counts the others."""
        reply, shown = self._ask(self._shown, True)
        if reply.search or reply.read:
            room = self.budget * FURTHER // FIRST_PACK
            added = consult(self.layers, lambda library: _further(library, self.question, reply, shown, room))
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
