"""Carrying out a plan: filing subjects on their pages, and passages under subjects that lead to the right ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wikic.data.passages import Extraction, Passage, Subject
from wikic.data.records import Record
from wikic.data.schema import COMPARISON
from wikic.language.names import fold, split_qualifier
from wikic.markdown.inline import plain, shorten
from wikic.stages.compile.agenda import earlier_parts
from wikic.stages.compile.filing import cited_numbers, refiled
from wikic.stages.compile.naming import name_fault
from wikic.stages.compile.topics import Mention
from wikic.workspace.overlay import Workspace

_LENT = 3


@dataclass
class PageOfPlan:
    """A page as a model gives it. `subjects` and `parts` are numbers of the request's subjects."""

    title: str
    type: str = ""
    tags: list[str] = field(default_factory=list)
    subjects: list[int] = field(default_factory=list)
    parts: list[int] = field(default_factory=list)
    compares: list[str] = field(default_factory=list)

    @property
    def is_drafted(self) -> bool:
        return False


class Placing:
    """The changes to sources' filings, by raw file. A page's `home` is what the subjects on it have in common."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._subjects: dict[str, dict[str, Subject]] = {}
        self._moved: dict[str, dict[Passage, str]] = {}
        self._lent: dict[str, list[tuple[Passage, str]]] = {}

    def place(
        self, pages: Sequence[PageOfPlan], themes: Mapping[str, str], mentions: list[Mention], near: Sequence[str]
    ) -> tuple[list[Subject | None], list[Mention]]:
        """File subjects as a plan says. Returns the home of each page that has a title, and the subjects left over.

        `themes` are by title, in lower case. The title of a drafted page may be in any words, since it is verified
        with its text.
        """
        existing = {self.workspace.title(page).casefold(): page for page in near}
        names = (f"{e.origin.title}\n{e.subject.name}\n{e.subject.about}" for e in mentions)
        known = "\n".join([*existing, *names])
        free, homes = dict(enumerate(mentions, 1)), list[Subject | None]()
        is_draft = any(page.is_drafted for page in pages)  # It moves earlier passages itself.
        for page in pages:
            members = [(free.pop(n), n not in page.subjects) for n in [*page.subjects, *page.parts] if n in free]
            title = plain(page.title)
            name = split_qualifier(title)[0]
            if title.casefold() not in existing and name_fault(name, name if page.is_drafted else known):
                title = members[0][0].subject.name if members else ""
            home = self._home(page, title, existing.get(title.casefold()), themes.get(plain(page.title).casefold(), ""))
            homes.append(home if title else None)
            for mention, is_part in members:
                self.file(mention.origin.raw, mention.subject, home, is_part)
                for part in () if is_part or is_draft else earlier_parts(self.workspace, mention.subject.name):
                    self.file(part.origin.raw, part.subject, home, False)
            if title and not members and not page.is_drafted and len(home.compares) > 1:
                compared = {fold(name) for name in home.compares}
                for number, mention in enumerate(mentions, 1):
                    titles = (fold(other.title) for other in pages if number in other.subjects)
                    if compared & {fold(mention.subject.name), *titles}:
                        self.file(mention.origin.raw, Subject(title, COMPARISON, central=True), home, False)
        return homes, list(free.values())

    def _home(self, page: PageOfPlan, title: str, existing: str | None, theme: str = "") -> Subject:
        """What the subjects on a page have in common. A namesake's page is known by its name and its qualifier."""
        record = self.workspace.record(existing) if existing else None
        name, qualifier = split_qualifier(record.head.title if record else title)
        if record and fold(name) != record.head.keys[0]:  # A person renamed it.
            name, qualifier = record.head.keys[0], ""
        qualifier = qualifier or (self._unshown_qualifier(record) if record else "")
        schema = self.workspace.schema
        kind = record.head.type if record else schema.page_type(page.type).name if page.type else ""
        return Subject(
            name=name,
            type=kind,
            qualifier=qualifier,
            tags=tuple(shorten(plain(tag), 40) for tag in page.tags[:3]),
            compares=tuple(split_qualifier(plain(other))[0] for other in page.compares if kind == COMPARISON),
            page=name,
            theme=(record and record.head.theme) or theme,
        )

    def home_of(self, page: str) -> Subject:
        return self._home(PageOfPlan(""), self.workspace.title(page), page)

    def _unshown_qualifier(self, record: Record) -> str:
        """The qualifier that a page was planned with. Its title lacks that until it has a namesake."""
        extractions = self.workspace.stored.extractions_of(record)
        planned = (s for e in extractions for s in e.subjects if s.page and s.key == record.head.keys[0])
        return next((subject.qualifier for subject in planned), "")

    def file(self, raw: str, subject: Subject, home: Subject, is_part: bool) -> None:
        same_name = fold(subject.name) == fold(home.page)
        self._subjects.setdefault(raw, {})[subject.name] = replace(
            subject,
            type=home.type or subject.type,
            kind="",
            qualifier=home.qualifier or (subject.qualifier if same_name else ""),
            tags=home.tags,
            compares=home.compares or (subject.compares if home.type in ("", COMPARISON) else ()),
            page=home.page,
            part=is_part and not same_name,
            theme=home.theme,
        )

    def give_own_page(self, mention: Mention) -> None:
        self.file(mention.origin.raw, mention.subject, replace(mention.subject, page=mention.subject.name), False)

    def _filed(self, raw: str) -> dict[str, Subject]:
        extraction = self.workspace.extraction(raw)
        return {s.name: s for s in (extraction.subjects if extraction else ())} | self._subjects.get(raw, {})

    def _leading_to(self, raw: str, passage: Passage, home: Subject) -> str:
        """The name of a source's subject that is on a page: the passage's own if it is, else one made if need be."""
        subjects = self._filed(raw)
        there = [name for name, s in subjects.items() if (s.key, s.qualifier) == (home.key, home.qualifier)]
        if name := next((name for name in (passage.subject, *passage.also, home.name) if name in there), ""):
            return name
        taken = any(fold(name) == fold(home.name) for name in subjects)
        name = f"{home.name} ({home.qualifier or home.name})" if taken else home.name
        self.file(raw, Subject(name, home.type or "concept"), home, is_part=taken)
        return name

    def move(self, raw: str, passage: Passage, home: Subject | None) -> None:
        """Have a passage told on a page, or on none."""
        self._moved.setdefault(raw, {})[passage] = self._leading_to(raw, passage, home) if home else ""

    def keep(self, raw: str, passage: Passage) -> None:
        """Lend a passage to the page that it leaves, since other lines there may rest on it."""
        self._lent.setdefault(raw, []).append((passage, passage.subject))

    def lend(self, raw: str, passage: Passage, home: Subject) -> None:
        """Let a page draw on a passage that is told on another."""
        self._lent.setdefault(raw, []).append((passage, self._leading_to(raw, passage, home)))

    def lend_key_passages(self, mention: Mention, home: Subject) -> None:
        extraction = mention.extraction
        numbers = cited_numbers(extraction.origin.summary)
        cited = {passage.id for number, passage in enumerate(extraction.claims, 1) if number in numbers}
        sentences = [p for p in mention.claims if not p.is_block and not p.procedure]
        for passage in sorted(sentences, key=lambda passage: passage.id not in cited)[:_LENT]:
            self.lend(mention.origin.raw, passage, home)

    def extractions(self) -> Iterator[Extraction]:
        """The filings that have changed."""
        for raw in dict.fromkeys([*self._subjects, *self._moved, *self._lent]):
            if old := self.workspace.extraction(raw):
                passages = refiled(old.claims, self._moved.get(raw, {}), self._lent.get(raw, ()))
                if (new := replace(old, subjects=(*self._filed(raw).values(),), claims=passages)) != old:
                    yield new
