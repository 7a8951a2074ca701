"""Answering with a model, which reads within a budget and may look further a few times."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from wikic.errors import ModelError
from wikic.language.words import estimate_tokens, language_name, language_of
from wikic.llm.options import Options
from wikic.llm.requests import Kind, Request
from wikic.markdown.inline import one_line, plain, shorten
from wikic.query.chat import History
from wikic.query.checking import checked
from wikic.query.reading import Pack, Wish, pack
from wikic.query.wording import Draft
from wikic.search.library import Layers, consult
from wikic.storage import clock
from wikic.storage.replies import open_session
from wikic.verify.cited import numbered, split_citations
from wikic.verify.statements import Literals

BUDGET = 12_000
STEPS = 3  # How often a model may look further.
WISHES = 3  # The searches, and the readings, of one step.
TURNS = 4  # The earlier questions that it sees.
_OVERHEAD = 1200  # The tokens of the instructions and the shortest useful reply.


@dataclass(kw_only=True)
class Answered:
    search: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    answer: str
    conclusion: str = ""
    missing: str = ""


ANSWER = Kind(
    "answer",
    3,
    Answered,
    reply_tokens=lambda payload: min(1500, 200 + estimate_tokens(payload["passages"]) // 4),
    refine=lambda payloads: {name: {"maxItems": WISHES} for name in ("search", "read")},
)


class Asker:
    """`searched` is the question with what it borrows from the `history`."""

    def __init__(self, layers: Layers, question: str, searched: str, history: History, options: Options) -> None:
        self.layers, self.question, self.searched, self.history = layers, question, searched, history[-TURNS:]
        self.model = options.model or ""
        self.session = open_session(layers.root, options)

    def _request(self, read: Pack, wishes: list[Wish], budget: int, more: bool) -> Request[Answered]:
        payload = {
            "question": shorten(one_line(self.question), max(400, budget // 6)),
            "history": [[shorten(one_line(text), budget // 16) for text in turn] for turn in self.history],
            "language": language_name(language_of(self.searched)),
            "today": clock.today() if read.is_dated else "",  # Without it, yesterday's reply serves again.
            "guide": read.guide,
            "passages": numbered(dict(enumerate((shown.excerpt for shown in read.shown), 1))),
            "pages": read.pages if more else [],
            "done": [f"{action}: {text}" for action, text in wishes] + read.notes,
            "more": more,
            "languages": sorted(map(language_name, read.languages - {language_of(self.searched)})),
        }
        return Request(ANSWER, payload, "query")

    def _fitting(self, budget: int) -> int:
        """The budget, or what the model's window leaves for evidence beside a reply."""
        with suppress(ModelError):  # The request itself will fail, unless its reply is cached.
            if window := self.session.caller(self.model).answerer.window:
                return max(100, min(budget, (window - _OVERHEAD) * 3 // 5))
        return budget

    def _missing(self, reply: Answered, read: Pack) -> str:
        """What the model found the wiki to lack. That cites nothing, so it may bring no new figure or address."""
        missing = shorten(plain(split_citations(reply.missing)[0]), 400)
        held = Literals([self.searched, *(f"{one.excerpt.context}\n{one.excerpt.text}" for one in read.shown)])
        return "" if held.lacks(missing) else missing

    def answer(self, budget: int | None) -> Draft:
        """Raises ModelError if the model gives no usable reply."""
        budget, wishes, steps = self._fitting(budget or BUDGET), list[Wish](), STEPS
        while True:
            read = consult(self.layers, partial(pack, text=self.searched, wishes=wishes, budget=budget))
            if not (read.shown or read.pages):
                return Draft([])
            reply = self.session.ask(self._request(read, wishes, budget, steps > 0)).content
            if reply is None and budget < 200:
                raise ModelError(f"The window of {self.model} is too small.")
            if reply is None:
                budget //= 2
                continue
            asked = [("search", one) for one in reply.search[:WISHES]] + [("read", one) for one in reply.read[:WISHES]]
            new = [wish for action, text in asked if (wish := (action, one_line(text)[:200])) not in wishes]
            if not steps or not (new or (asked and not reply.answer)):
                draft = checked(self.session, self.searched, reply.answer, reply.conclusion, read.shown)
                return replace(draft, missing=self._missing(reply, read))
            wishes, steps = wishes + new, steps - 1 if new else 0
