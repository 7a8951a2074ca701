"""What a model is shown to draft pages: the new sources whole, and the nearest pages, under one run of numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from wikic.data import layout
from wikic.data.passages import BUILTIN, Extraction, Passage
from wikic.data.records import Line
from wikic.language.labels import MORE
from wikic.language.names import fold, split_qualifier
from wikic.language.words import content, estimate_tokens, language_of
from wikic.llm.requests import Payload
from wikic.markdown.inline import plain
from wikic.stages.compile.agenda import SUBJECTS_A_REQUEST, described, near_pages
from wikic.stages.compile.care import Care, Page, last_filing
from wikic.stages.compile.document import tokens
from wikic.stages.compile.excerpts import excerpt, kind_of, titled
from wikic.stages.compile.sheet import bearing_on, outline, size_of
from wikic.stages.compile.source_pages import Overrulings
from wikic.stages.compile.themes import themes
from wikic.stages.compile.topics import Mention
from wikic.verify.cited import numbered
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import listings

DRAFTED_TOKENS = 14_000
"""The most passages that one request drafts pages from. A longer reply would be slow, and is often cut short."""
_LENGTH = 0.58
"""How long pages should be against their passages, code aside."""
_LETTERS_A_WORD = 6.2
_NO_SPACES = ("zh", "ja")


def shown_tokens(new: int) -> int:
    """How much of the existing pages is shown beside so many tokens of new passages."""
    return 2500 + new * 5 // 2


def reply_tokens(new: int, old: int) -> int:
    """The likely size of a draft from so many tokens of `new` passages and `old` pages."""
    return 500 + new * 4 // 5 + old // 4


def payload_tokens(payload: Payload) -> tuple[int, int]:
    """The tokens of the new passages and of the existing pages that a request for a draft shows."""
    new = sum(estimate_tokens(source["passages"]) for source in payload["sources"])
    return new, sum(estimate_tokens(page["text"]) for page in payload["pages"])


def filed(extraction: Extraction) -> list[Passage]:
    """The passages that are under some subject."""
    return [passage for passage in extraction.claims if passage.subject or passage.also]


def is_small(mentions: Sequence[Mention]) -> bool:
    """Whether some subjects' sources are few enough to be drafted."""
    extractions = {mention.origin.raw: mention.extraction for mention in mentions}.values()
    size = sum(tokens(passage) for extraction in extractions for passage in filed(extraction))
    return size <= DRAFTED_TOKENS and len(mentions) <= SUBJECTS_A_REQUEST


@dataclass
class ShownPage:
    """`lines` are all that a model may revise, and `shown` those that it sees. Nothing may leave a `fixed` page."""

    path: str
    lines: list[Line]
    shown: list[Line]
    fixed: bool
    folded: Sequence[Line] = ()


class Dossier:
    """`passages` and `lines` are by their numbers. `holders` has each passage that is shown or that a line rests on,
    by its id, with every current source that has it. `told` are those that the pages already tell. `earlier` has the
    filing of the last version of each new source that had one.

    Pages that are to be written `anew` are only described.
    """

    def __init__(self, workspace: Workspace, mentions: list[Mention], anew: bool) -> None:
        self.workspace, self.mentions = workspace, mentions
        self.extractions = {mention.origin.raw: mention.extraction for mention in mentions}
        new = [(raw, passage) for raw, extraction in self.extractions.items() for passage in filed(extraction)]
        self.passages = dict(enumerate(new, 1))
        earlier = {} if anew else {raw: last_filing(workspace, raw) for raw in self.extractions}
        self.earlier = {raw: old for raw, old in earlier.items() if old}
        citing = (page for old in self.earlier.values() for page in workspace.pages_with("cites", old.origin.raw))
        self.near = list(
            dict.fromkeys([*near_pages(workspace, mentions, all_if_few=True), *filter(layout.is_page, citing)])
        )
        listed = workspace.lookup("listing")
        self.is_whole = len(listed) <= len(self.near) and all(page.page in self.near for page in listings(listed))
        self._care = Care(workspace)
        self._overruled = cache(Overrulings(workspace).overruled)
        self.holders: dict[str, list[tuple[str, Passage]]] = {}
        for extraction in self.extractions.values():
            self._hold(extraction)
        self.pages = {path: self._page(path, anew) for path in [layout.OVERVIEW, *self.near]}
        self._choose_lines([passage for _, passage in new])
        self.told = {claim for record in map(workspace.record, self.near) if record for claim in record.places}
        shown = (line for page in self.pages.values() for line in page.shown)
        self.lines = dict(enumerate(shown, len(self.passages) + 1))
        self._numbers = {id(line): number for number, line in self.lines.items()}

    def number_of(self, line: Line) -> int:
        return self._numbers[id(line)]

    def claims(self, number: int) -> tuple[str, ...]:
        """The ids of the passages that a number of the request stands for."""
        if number in self.passages:
            return (self.passages[number][1].id,)
        return self.lines[number].claims if number in self.lines else ()

    def count_passages(self, numbers: Iterable[int]) -> int:
        return len({claim for number in numbers for claim in self.claims(number)})

    def is_central(self, title: str, subjects: Sequence[int]) -> bool:
        """Whether a new source is about a page's subject, which is known by its title or by some subjects' numbers."""
        central = ((n, m.subject.name) for n, m in enumerate(self.mentions, 1) if m.subject.central)
        return any(n in subjects or fold(name) == fold(split_qualifier(plain(title))[0]) for n, name in central)

    def _choose_lines(self, new: Sequence[Passage]) -> None:
        """If the pages do not all fit, each in turn has up to a third of the room that is left."""
        words = content(" ".join(passage.text for passage in new))
        room = shown_tokens(sum(map(tokens, new)))
        all_fit = sum(size_of(page.lines) for page in self.pages.values()) <= room
        for page in self.pages.values():
            page.shown = page.lines if all_fit else bearing_on(page.lines, words, room // 3)
            room -= size_of(page.shown)

    def _hold(self, extraction: Extraction) -> None:
        self.extractions[extraction.origin.raw] = extraction
        for passage in extraction.claims:
            self.holders.setdefault(passage.id, []).append((extraction.origin.raw, passage))

    def _page(self, path: str, anew: bool) -> ShownPage:
        workspace, record = self.workspace, self.workspace.record(path)
        if record is None or anew:
            return ShownPage(path, [], [], True)
        for raw in (source.raw for source in record.sources if source.raw not in self.extractions):
            if workspace.sources("current", raw) and (extraction := workspace.extraction(raw)):
                self._hold(extraction)
        overruled = {claim for source in record.sources for claim in self._overruled(source.raw)}
        page = Page(workspace, path, record)
        own = [x for x in record.lines if x.section not in (MORE, "") and x.form not in ("cell", "notice", "summary")]
        lines = [
            line
            for line in own
            if line not in page.edits.overruled and overruled.isdisjoint(line.claims)
            if self.holders.keys() >= set(line.claims)
        ]
        folded = [line for line in record.lines if line.section == MORE]
        whole = len(lines) == len(own) and BUILTIN not in record.head.compilers  # Code refiles what it filed.
        return ShownPage(path, lines, [], self._care.is_chosen(page) or record.head.adopted or not whole, folded)

    def is_told_on(self, claim: str, page: ShownPage) -> bool:
        """Whether a passage is filed on a page, and not only lent to it."""
        record = self.workspace.record(page.path)
        keys = record.head.keys if record else ()
        filings = ((self.extractions[raw].subjects, passage) for raw, passage in self.holders[claim])
        return any(s.name == passage.subject and s.key in keys for subjects, passage in filings for s in subjects)

    def _source(self, raw: str) -> Payload:
        own = {number: passage for number, (holder, passage) in self.passages.items() if holder == raw}
        excerpts = {number: excerpt(passage, note=kind_of(passage)) for number, passage in own.items()}
        return {
            "title": titled(self.extractions[raw].origin),
            "passages": numbered(excerpts),
            "subjects": [
                f"{at}: {mention.qualified_name}"
                for at, mention in enumerate(self.mentions, 1)
                if mention.origin.raw == raw
            ],
        }

    def _outline(self, page: ShownPage) -> str:
        return outline(page.lines, {id(line): self.number_of(line) for line in page.shown})

    def _shown(self, page: ShownPage) -> Payload:
        return described(self.workspace, page.path) | {"text": self._outline(page), "fixed": page.fixed}

    def _length(self) -> str:
        text = " ".join(passage.text for _, passage in self.passages.values() if passage.form != "code")
        size, unit = (
            (len(text) / _LETTERS_A_WORD, "words") if language_of(text) not in _NO_SPACES else (len(text), "characters")
        )
        return f"{max(100, round(size * _LENGTH, -2)):.0f} {unit}"

    def payload(self) -> Payload:
        return {
            "sources": [self._source(raw) for raw in dict.fromkeys(mention.origin.raw for mention in self.mentions)],
            "count": len(self.mentions),
            "pages": [self._shown(self.pages[path]) for path in self.near],
            "overview": self._outline(self.pages[layout.OVERVIEW]),
            "themes": themes(self.workspace),
            "length": self._length(),
        }
