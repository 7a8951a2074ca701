"""Which page each passage is told on, worked out from what the drafted pages cite."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from wikic.data import layout
from wikic.data.passages import Passage, Subject
from wikic.data.records import Line
from wikic.language.words import content, language_of
from wikic.stages.compile.dossier import Dossier, ShownPage
from wikic.stages.compile.draft import is_told, on_same_passages
from wikic.verify.cited import parse
from wikic.verify.statements import Literals, numbers


@dataclass(eq=False)
class DraftedPage:
    """`home` is what its subjects have in common, and is None for the overview. `old` is the page that it revises.

    `central` means that a source is about its subject. `telling` has what it says on each number that it cites.
    """

    home: Subject | None
    markdown: str
    summary: str
    old: ShownPage | None
    replaces: Sequence[ShownPage] = ()
    central: bool = False
    telling: dict[int, list[str]] = field(default_factory=dict)

    @cached_property
    def literals(self) -> Literals:
        """The figures and code that it has."""
        return Literals(text for texts in self.telling.values() for text in texts)


class Homes:
    """`pages` are those that will be written, and `heirs` those of them that are subjects' pages.

    `citing` has the pages that cite each passage, by its id, each with what it says. `moves` are the old lines that
    leave their pages, each with the one that it goes to.
    """

    def __init__(self, dossier: Dossier, pages: Sequence[DraftedPage]) -> None:
        self._dossier = dossier
        texts = {n: passage.text for n, (_, passage) in dossier.passages.items()}
        texts |= {n: line.text for n, line in dossier.lines.items()}
        for page in pages:
            for number, text in self._cited(page, texts):
                page.telling.setdefault(number, []).append(text)
        self.pages = [page for page in pages if page.home is None or self._is_sure(page, page.home.key)]
        self.citing: dict[str, dict[DraftedPage, list[str]]] = {}
        for page in self.pages:
            for number, said in page.telling.items():
                for claim in self._dossier.claims(number):
                    self.citing.setdefault(claim, {}).setdefault(page, []).extend(said)
        self._twins: dict[str, dict[int, str]] = {}  # For each new passage's id, its numbers and their raw files.
        for number, (raw, passage) in dossier.passages.items():
            self._twins.setdefault(passage.id, {})[number] = raw
        self._moved: dict[str, DraftedPage] = {}
        self.moves: list[tuple[Line, DraftedPage]] = []
        self._repeats: set[int] = set()
        self.heirs = [page for page in self.pages if page.home]
        for page in self.heirs:
            if page.old and not page.old.fixed:
                self.release(page.old, page)

    @staticmethod
    def _cited(page: DraftedPage, texts: Mapping[int, str]) -> Iterator[tuple[int, str]]:
        """Code that was retyped cites the passages and lines that hold it."""
        for element in parse(page.markdown):
            if element.form in ("code", "formula"):
                for typed in filter(None, map(str.strip, element.text.split("\n")[1:-1])):
                    holders = (n for n, text in texts.items() if typed in text)
                    if number := min(holders, key=lambda n: len(texts[n]), default=0):
                        yield number, typed
            for number in filter(texts.__contains__, element.cites):
                yield number, texts[number] if element.form == "placed" else f"{element.header} {element.text}"

    def _is_sure(self, page: DraftedPage, key: str) -> bool:
        """Whether a page will be written: it is not archived, and it exists or meets the schema's thresholds."""
        workspace = self._dossier.workspace
        if workspace.decision("archive", key) or not all(map(layout.is_page, workspace.pages_with("key", key))):
            return False
        size = self._dossier.count_passages(page.telling)
        return page.old is not None or size >= (1 if page.central else workspace.schema.min_claims)

    def release(self, old: ShownPage, successor: DraftedPage) -> None:
        """Move the lines of an old page that its successor does not tell and another page does.

        If the successor replaces it, the other lines move there. Passages that the old page was home to move with them.
        """
        self.moves += [(line, successor) for line in old.folded if successor.old is not old]
        for line in old.shown:
            number = self._dossier.number_of(line)
            telling = (page for page in self.heirs if is_told(line, page.telling.get(number, ()), 0.25))
            kept = is_told(line, successor.telling.get(number, ()), 0.5)
            heir = successor if kept else next((page for page in telling if page is not successor), successor)
            if heir.old is not old:
                self.moves.append((line, heir))
                self._moved |= {claim: heir for claim in line.claims if self._dossier.is_told_on(claim, old)}
                for claim in line.claims:
                    self.citing.setdefault(claim, {}).setdefault(heir, [])
            elif not kept and self._is_a_repeat(line, old):
                self._repeats.add(id(line))

    def _is_a_repeat(self, line: Line, page: ShownPage) -> bool:
        """Whether a line only has borrowed passages, and lines that stay on other subjects' pages tell it."""
        others = (self._dossier.pages[path] for path in self._dossier.near if path != page.path)
        staying = (x for other in others for x in other.lines if id(x) not in self._repeats)
        telling = on_same_passages(line, staying)
        return is_told(line, telling, 0.25) and not any(self._dossier.is_told_on(claim, page) for claim in line.claims)

    def leaving(self, page: DraftedPage) -> set[Line]:
        """The lines that need not stay on a page that is revised."""
        moved = {id(line) for line, _ in self.moves} | self._repeats
        return {line for line in (page.old.shown if page.old else ()) if id(line) in moved}

    def drawing_on(self, passage: Passage, raw: str = "") -> list[DraftedPage]:
        """The pages that cite a passage. Of new sources with the same words, a page means the one that it cites."""
        citing, twins = self.citing.get(passage.id, {}), self._twins.get(passage.id, {})
        cited = {page: {twins[number] for number in twins.keys() & page.telling.keys()} for page in citing}
        meant = [page for page in citing if raw in cited[page] or not cited[page]]
        return meant if raw in twins.values() and meant else list(citing)

    def home(self, passage: Passage, is_new: bool, raw: str = "") -> DraftedPage | None:
        """The page that tells most of a new passage. An old one stays where it is, unless its line has moved."""
        if not is_new:
            return self._moved.get(passage.id)
        words, figures = content(passage.text), set(numbers(passage.text))
        heirs = (page for page in self.drawing_on(passage, raw) if page in self.heirs)
        said = {page: " ".join(self.citing[passage.id][page]) for page in heirs}

        def share(page: DraftedPage) -> tuple[int, int]:
            return len(figures.intersection(numbers(said[page]))), len(words & content(said[page]))

        return max(said, key=share, default=None)

    def echoes(self, passage: Passage, page: DraftedPage) -> bool:
        """Whether what a page says of a passage has any of its words. A translation is taken on trust."""
        said = " ".join(self.citing[passage.id][page])
        return bool(content(said) & content(passage.text)) or language_of(said) != language_of(passage.text)

    def commonest(self, passages: Sequence[Passage]) -> DraftedPage | None:
        """The page that tells most of some new passages."""
        counts = Counter(filter(None, (self.home(passage, True) for passage in passages)))
        return next((page for page, _ in counts.most_common(1)), None)
