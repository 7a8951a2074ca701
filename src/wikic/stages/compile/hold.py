"""Hold: a subject that a person has a stake in keeps its passages and its page, whatever a reader or a plan now says.

Edits and decisions belong to pages. They would be lost if the passages moved on and left them behind.
"""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from wikic.data import layout
from wikic.data.passages import BUILTIN, LEAD, Extraction, Passage, Subject
from wikic.language.names import fold, mentions, split_qualifier
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.care import Care, Page, last_filing
from wikic.stages.compile.corrections import overruled_too
from wikic.stages.compile.document import read_document
from wikic.stages.compile.filing import renumbered
from wikic.stages.compile.topics import Fact
from wikic.workspace.overlay import Workspace


def hold(workspace: Workspace, inputs: Inputs) -> Outcome:
    """A part that is held also keeps other sources' subjects of its name, so that it is not told on two pages."""
    changed = (workspace.changes.get(path) for path in workspace.dirty_in(layout.CLAIMS))
    filed = {new.origin.raw: new for new in changed if isinstance(new, Extraction)}
    if inputs.manuscripts:  # A draft moves no old passage that a person has a stake in.
        filed = {raw: new for raw, new in filed.items() if not new.is_refiling_of(workspace.stored.extraction(raw))}
    care, outcome, parts = Care(workspace), Outcome(), dict[str, Subject]()
    for raw, new in filed.items():
        old = last_filing(workspace, raw) or new
        if old != new and (refiling := _Refiling(workspace, care, old, new)).held:
            filed[raw] = outcome.changes[layout.claims_path(raw)] = refiling.extraction()
            parts |= {fold(s.name): s for s in old.subjects if s.part and s.name in refiling.held}
    for raw, new in filed.items():
        named = (s for s in new.subjects if s.page and fold(s.name) in parts)
        promoted = {s.name: parts[fold(s.name)] for s in named if not care.is_touched(new, s)}
        if promoted:
            subjects = (replace(promoted.get(s.name, s), name=s.name, about=s.about) for s in new.subjects)
            outcome.changes[layout.claims_path(raw)] = replace(new, subjects=tuple(subjects))
    return outcome


def _overlap(one: Passage, other: Passage) -> bool:
    return one.start < other.end and other.start < one.end


class _Refiling:
    """One source's `new` filing, with the `held` subjects of its `old` one put back.

    `passages` are by their start. `replaced` are the starts of those that give way to the old ones `carried` over.
    """

    def __init__(self, workspace: Workspace, care: Care, old: Extraction, new: Extraction) -> None:
        self.workspace, self.care, self.old, self.new = workspace, care, old, new
        self.pages = {s.name: page for s in old.subjects if (page := care.page_of(old, s))}
        self.held = [s.name for s in old.subjects if s.name in self.pages and care.holds(self.pages[s.name], old, s)]
        self.passages = {passage.start: passage for passage in new.claims}
        self.carried: dict[int, Passage] = {}
        self.replaced: dict[int, Passage] = {}
        self.restored: set[str] = set()

    @cached_property
    def _text(self) -> str:
        return self.workspace.read(self.new.origin.raw) or ""

    @cached_property
    def _cut(self) -> list[Passage]:
        """All the source's passages, since the new reader may have passed over some."""
        return read_document(self.new.origin.raw, self._text).passages

    @cached_property
    def _by_id(self) -> dict[str, list[Passage]]:
        grouped: dict[str, list[Passage]] = {}
        for passage in self.new.claims:
            grouped.setdefault(passage.id, []).append(passage)
        return grouped

    def _successors(self, old: Passage) -> list[Passage]:
        """What an old passage now is: the same one, or those that have its words."""
        if same := self._by_id.get(old.id) or [passage for passage in self._cut if passage.id == old.id]:
            return [min(same, key=lambda passage: abs(passage.start - old.start))]
        if not self._text.startswith(old.quote, old.start):
            if self._text.count(old.quote) != 1:
                return []
            start = self._text.index(old.quote)
            old = replace(old, start=start, end=start + len(old.quote))
        return [passage for passage in self._cut if _overlap(passage, old)]

    def _file(self, passage: Passage, home: str, also: list[str], lead: bool = False) -> None:
        """A procedure moves as a whole."""
        steps = (
            [other for other in self.new.claims if other.procedure == passage.procedure] if passage.procedure else []
        )
        others = tuple(name for name in dict.fromkeys(also) if name != home)
        for one in steps or [passage]:
            self.passages[one.start] = replace(one, subject=home, also=others, section=LEAD if lead else "")

    def _put_back(self, old: Passage, holders: list[str]) -> None:
        """A hidden passage goes only where it was told before. Any other may also be drawn on."""
        names = [name for name in (old.subject, *old.also) if name in self.pages]
        hiding = [name for name in holders if old.id in self.pages[name].hidden]
        telling = [name for name in names if name not in hiding and old.id in self.pages[name].record.places]
        successors = self._successors(old)
        if hiding and self._is_cut_anew(old, successors, archived=self.pages[hiding[0]].archived):
            self._carry(successors)
        for passage in successors:
            now = self.passages.get(passage.start, replace(passage, subject=""))
            if hiding:
                home = (telling + hiding)[0]
                self._file(passage, home, telling + hiding, old.section == LEAD and home == old.subject)
                self.restored.update(telling + hiding)
            elif self.new.origin.by == BUILTIN and {now.subject, *now.also}.issuperset(holders):
                self.restored.update(holders)  # The built-in compiler tells it on every page that shares it.
            else:
                own = [name for name in holders if name == old.subject or not self.pages[name].stands_alone]
                home, sharing = (*own, now.subject or holders[0])[0], [name for name in holders if name in telling]
                lead = old.section if home == old.subject else now.section if home == now.subject else ""
                self._file(passage, home, [*now.also, *sharing], lead == LEAD)
                self.restored.update(name for name in (home, *sharing) if name in holders)

    def _is_cut_anew(self, old: Passage, successors: list[Passage], archived: bool) -> bool:
        """Whether the same text now gives other passages, as it may after format 1. A live procedure takes those."""
        unchanged = self.old.origin.sha256 == self.new.origin.sha256 and self._text.startswith(old.quote, old.start)
        renewed = any(passage.procedure for passage in successors) and not archived
        return unchanged and not renewed and [passage.id for passage in successors] != [old.id]

    def _carry(self, successors: list[Passage]) -> None:
        """A page knows what is hidden by its id, so the old passages of that place stand in for the new."""
        for at, old in enumerate(self.old.claims):
            for passage in (passage for passage in successors if _overlap(passage, old)):
                self.carried[at] = self.replaced[passage.start] = old
                self.restored.update((old.subject, *old.also))

    def _follow(self) -> None:
        """A new subject that is mostly one held subject's passages is that subject under another name."""
        earlier = {passage.id for passage in self.old.claims if passage.subject not in ("", *self.held)}
        for subject in self.new.subjects:
            own = [self.passages[p.start] for p in self.new.passages_of(subject) if p.subject == subject.name]
            rest = [passage for passage in own if passage.subject == subject.name]
            homes = Counter(passage.subject for passage in own if passage.subject in self.held)
            is_new = subject.name not in self.held and not self.care.pages("key", subject.key)
            for home, count in homes.most_common(1):
                if is_new and 2 * count >= len(own) and earlier.isdisjoint(passage.id for passage in rest):
                    for passage in rest:
                        self._file(passage, home, list(passage.also))

    def _catch_repeats(self, name: str, page: Page) -> None:
        """A new passage that names the subject and repeats what was overruled goes where it will be left out."""
        known, names = {passage.id for passage in self.old.claims}, [name, *page.record.head.aliases]
        new = (p for p in self.passages.values() if p.id not in known and p.subject not in ("", *self.held))
        fresh = [Fact(p, self.new.origin) for p in new if any(mentions(p.text, one) for one in names)]
        for line in page.edits.overruled:
            for facts in overruled_too(line, page.edits.corrections.get(line.text, ""), fresh, names, page.record):
                for fact in facts:
                    self._file(fact.claim, name, [])
                    self.restored.add(name)

    def _placed(self, old: Subject, new: Subject | None) -> Subject:
        """A subject that leads to its page. Once a model has read a source, its aliases lead nowhere."""
        if old.name in self.held and self.new.origin.by != BUILTIN:
            head = self.pages[old.name].record.head
            name, qualifier = split_qualifier(head.title)
            if old.key != head.keys[0]:
                name, qualifier = (name, qualifier) if fold(name) == head.keys[0] else (head.keys[0], "")
                old = replace(old, page=name, qualifier=qualifier)
        return (
            new if new and (old.name not in self.held or (new.key, new.qualifier) == (old.key, old.qualifier)) else old
        )

    def _subjects(self, passages: list[Passage]) -> dict[str, Subject]:
        """A new subject goes if all that was told under it is back with others."""
        emptied = {p.subject for p in self.new.claims} - {p.subject for p in passages} - self.restored
        subjects = {fold(subject.name): subject for subject in self.new.subjects if subject.name not in emptied}
        for old in self.old.subjects:
            key, held = fold(old.name), old.name in self.held
            if old.name in self.restored or (held and (key in subjects or old.compares)):
                subjects[key] = self._placed(old, subjects.get(key))
        return subjects

    def extraction(self) -> Extraction:
        for old in self.old.claims:
            if holders := [name for name in (old.subject, *old.also) if name in self.held]:
                self._put_back(old, holders)
        self._follow()
        for name in self.held:
            if self.pages[name].edits.overruled and self.new.origin.by != BUILTIN:
                self._catch_repeats(name, self.pages[name])
        kept = [passage for start, passage in self.passages.items() if start not in self.replaced]
        passages = sorted([*kept, *self.carried.values()], key=lambda passage: passage.start)
        subjects = self._subjects(passages)
        positions = {passage.start: number for number, passage in enumerate(passages, 1)}
        numbers = {n: positions[self.replaced.get(p.start, p).start] for n, p in enumerate(self.new.claims, 1)}

        def spelled(passage: Passage) -> Passage:
            home = subjects.get(fold(passage.subject))
            also = dict.fromkeys(subjects[key].name for key in map(fold, passage.also) if key in subjects)
            name = home.name if home else ""
            return replace(passage, subject=name, also=tuple(other for other in also if other != name))

        origin = replace(self.new.origin, summary=renumbered(self.new.origin.summary, numbers))
        return Extraction(origin, tuple(subjects.values()), tuple(map(spelled, passages)), self.new.rejected)
