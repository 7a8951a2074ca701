"""Resolve: which names are one thing, and which page each thing has."""

from collections import Counter
from collections.abc import Iterable

from wikic.data import layout
from wikic.language.kinds import class_of
from wikic.language.names import fold, split_qualifier
from wikic.language.words import content, likeness
from wikic.stages.base import Inputs
from wikic.stages.compile.namesakes import birth, born_apart, by_spelling, callings_differ
from wikic.stages.compile.topics import Mention, Topic
from wikic.workspace.overlay import Workspace


def _affected_keys(workspace: Workspace, inputs: Inputs) -> set[str]:
    """The keys whose claims, records or decisions changed."""
    claims, pages = workspace.dirty_in(layout.CLAIMS), set[str]()
    decisions, records = workspace.dirty_in(layout.DECISIONS), workspace.dirty_in(layout.RECORDS)
    vanished = any(path not in workspace.changes and not workspace.exists(path) for path in records + decisions)
    if vanished or inputs.upgrade or layout.SCHEMA in workspace.dirty:
        claims, records = claims + workspace.paths(layout.CLAIMS), workspace.paths(layout.RECORDS)
        decisions = workspace.paths(layout.DECISIONS)
    keys = {manuscript.key for manuscript in inputs.manuscripts} - {layout.OVERVIEW}
    for raw in map(layout.raw_of_claims, set(claims)):
        for view in (workspace, workspace.stored):
            extraction = view.extraction(raw)
            keys.update(subject.key for subject in (extraction.subjects if extraction else ()))
            relying = (workspace.pages_with("relies", name) for name in (extraction.identifiers if extraction else ()))
            pages.update(page for found in relying for page in found)
        pages.update(workspace.pages_with("cites", raw))
    pages.update(map(layout.page_of_record, records))
    for page in filter(layout.is_page, workspace.dirty):
        if owner := workspace.owner(page):
            pages.add(owner)
        elif workspace.exists(page):
            keys.add(fold(split_qualifier(workspace.title(page))[0]))
    for decision in map(workspace.decision_at, decisions):
        keys.update(decision.keys if decision and decision.kind != "adopt" else ())
    heads = (record.head for page in pages if (record := workspace.record(page)))
    keys.update(key for head in heads if not head.summarises for key in head.keys)
    return keys


class Resolver:
    """Similarity never joins two names. Only folding, a declared alias or a decision does."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._topics: dict[str, list[Topic]] = {}

    def _values(self, kind: str, key: str) -> set[str]:
        return {value for _, value in self.workspace.lookup(kind, key)}

    def _family(self, key: str) -> set[str]:
        """The keys that aliases, decisions or a shared page connect to this one."""
        family, waiting = set(), [key]
        while waiting:
            if (current := waiting.pop()) not in family:
                family.add(current)
                waiting += [other for kind in ("alias", "aliased", "merged") for other in self._values(kind, current)]
                records = map(self.workspace.record, self.workspace.pages_with("key", current))
                waiting += [other for record in records if record for other in record.head.keys]
        return family

    def _canonical(self, key: str, path: tuple[str, ...] = ()) -> str:
        """The key that a key stands for. An alias that two subjects declare stands for neither."""
        if key in path:
            return max(path[path.index(key) :], key=lambda other: (len(other), other))
        owners = self._values("merged", key) or self._values("alias", key)
        targets = {self._canonical(owner, (*path, key)) for owner in owners} if len(path) < 6 else set()
        return targets.pop() if len(targets) == 1 else key

    def _mentions(self, key: str) -> Iterable[Mention]:
        for raw in self.workspace.raws_with_subject(key):
            if extraction := self.workspace.extraction(raw):
                yield from (Mention(subject, extraction) for subject in extraction.subjects if subject.key == key)

    def topics(self, key: str) -> list[Topic]:
        """The topics of a key's whole family, each with its existing pages."""
        if key not in self._topics:
            family = sorted(self._family(key))
            grouped: dict[str, list[Mention]] = {}
            for member in family:
                grouped.setdefault(self._canonical(member), []).extend(self._mentions(member))
            topics = [topic for canonical, found in grouped.items() for topic in self._senses(canonical, found)]
            topics = self._with_pages(topics, family)
            self._topics |= dict.fromkeys(family, topics)
            for topic in topics:
                self._add_columns(topic)
        return self._topics[key]

    def _senses(self, key: str, mentions: list[Mention]) -> list[Topic]:
        """One topic, or several where different things share the name."""
        if decision := self.workspace.decision("compare", key):
            return [Topic(key, mentions, requested=bool(decision))]
        mentions = sorted(mentions, key=lambda mention: mention.order)
        joined = bool(self._values("merged", key)) or any(
            self._values("merged", other) for other in self._values("aliased", key)
        )
        if joined:
            return [Topic(key, mentions)] if mentions else []
        topics = [topic for group in by_spelling(mentions) for topic in self._meanings(key, group)]
        titles = Counter(topic.title.casefold() for topic in topics)
        for topic in (topic for topic in topics if titles[topic.title.casefold()] > 1):
            first = topic.mentions[0]
            topic.qualifier = ", ".join(dict.fromkeys(filter(None, (_label(first), birth(first)))))
        return topics

    def _meanings(self, key: str, mentions: list[Mention]) -> list[Topic]:
        """The mentions of one spelling, by what they are said to be."""
        senses: list[list[Mention]] = []
        for mention in (m for m in mentions if _label(m)):
            sense = next((sense for sense in senses if self._same(key, sense[0], mention)), None)
            if sense is None:
                senses.append(sense := [])
            sense.append(mention)
        planned = [mention for mention in mentions if mention.subject.page and not _label(mention)]
        if planned and len(senses) == 1 and all(m.subject.page and not m.subject.central for m in senses[0]):
            return [
                Topic(key, [m for m in mentions if m not in senses[0]]),
                Topic(key, senses[0], _label(senses[0][0])),
            ]
        if len(senses) < 2:
            return [Topic(key, mentions)]
        words = [content(" ".join(f"{_label(m)} {m.sample}" for m in sense)) for sense in senses]
        for mention in (m for m in mentions if not _label(m)):
            senses[max(range(len(senses)), key=lambda at: len(words[at] & content(mention.sample)))].append(mention)
        return [Topic(key, sense, _label(sense[0])) for sense in senses]

    def _same(self, key: str, first: Mention, second: Mention) -> bool:
        one, other = first.subject, second.subject
        if one.qualifier and other.qualifier:
            return fold(one.qualifier) == fold(other.qualifier)
        classes = [class_of(subject.kind) or class_of(subject.qualifier) for subject in (one, other)]
        shared = content(f"{one.kind} {one.qualifier}") & content(f"{other.kind} {other.qualifier}")
        if first.origin.family == second.origin.family:
            return True
        if (apart := born_apart(first, second)) is not None:
            return not apart
        unlike = callings_differ(first, second)
        if classes[0] == classes[1] != "" and not unlike:
            return True
        guess = not all(classes)
        bare = (mention.sample.replace(mention.subject.name, "") for mention in (first, second))
        if (guess and (shared or likeness(first.sample, second.sample) > 0.3)) or (unlike and likeness(*bare) > 0.4):
            return True
        pair = (key, *sorted([fold(_label(first)), fold(_label(second))]))
        if decision := self.workspace.decision("same", *pair):
            return decision.value == "yes"
        return guess

    def _with_pages(self, topics: list[Topic], family: list[str]) -> list[Topic]:
        """Give each existing page to the topic that has most of its claims."""
        pages = sorted({page for key in family for page in self.workspace.pages_with("key", key)})
        records = [(page, record) for page in pages if (record := self.workspace.record(page))]
        claims = [{fact.claim.id for fact in topic.facts} for topic in topics] if records else []
        shares = {page: [len(ids & record.places.keys()) for ids in claims] for page, record in records}
        records.sort(key=lambda item: (not any(shares[item[0]]), not item[1].head.named, item[1].head.created))
        emptied = []
        for page, record in records:
            home = topics[shares[page].index(max(shares[page]))] if any(shares[page]) else None
            named = [topic for topic in topics if self._canonical(record.head.keys[0]) == topic.key]
            home = home or next((topic for topic in named if not topic.pages or len(named) == 1), None)
            if home:
                home.pages.append(page)
            else:
                emptied.append(Topic(record.head.keys[0], [], pages=[page]))
        for topic in topics:
            topic.pages.sort(key=lambda page: self._precedence(page, topic))
            if not topic.pages and len(topics) == 1:
                topic.pages = self._written_by_hand(topic)
        return topics + emptied

    def _precedence(self, page: str, topic: Topic) -> tuple[bool, ...]:
        record = self.workspace.record(page)
        assert record is not None
        return not layout.is_page(page), not record.head.named, record.head.keys[0] != topic.key

    def _written_by_hand(self, topic: Topic) -> list[str]:
        """The page that somebody else wrote on this subject."""
        for key in (*topic.keys, *map(fold, topic.names)):
            pages = [page for page, _ in self.workspace.lookup("titled", key) if not self.workspace.owner(page)]
            pages = [page for page in pages if not self.workspace.stored.owner(page)]
            exact = [page for page in pages if fold(self.workspace.title(page)) == key]
            if exact or len(pages) == 1:
                folder = f"{self.workspace.schema.page_type(topic.type).folder}/"
                return [min(exact or pages, key=lambda page: not page.startswith(folder))]
        return []

    def _add_columns(self, topic: Topic) -> None:
        """A source's comparison draws on that source. One that the user asked for draws on all."""
        decision = self.workspace.decision("compare", topic.key)
        compared = [fold(name) for mention in topic.mentions for name in mention.subject.compares]
        raws = {mention.origin.raw for mention in topic.mentions}
        for key in dict.fromkeys(decision.value.split("\n") if decision else compared):
            for other in self.topics(key):
                kept = [m for m in other.mentions if decision or m.origin.raw in raws]
                column = Topic(other.key, kept, other.qualifier)
                if kept and key in other.keys and other is not topic and column not in topic.columns:
                    topic.columns.append(column)


def _label(mention: Mention) -> str:
    """What tells a mention from a namesake. Where a model has planned its page, only the plan's qualifier does."""
    subject = mention.subject
    return subject.qualifier or ("" if subject.page else subject.kind or birth(mention))


def resolve(workspace: Workspace, inputs: Inputs) -> list[Topic]:
    """The topics that a change touches and that have a page, or have earned one."""
    resolver = Resolver(workspace)
    keys = _affected_keys(workspace, inputs)
    keys |= {key for found in [resolver.topics(k) for k in sorted(keys)] for topic in found for key in topic.keys}
    comparisons = (workspace.record(page) for key in keys for page in workspace.pages_with("uses", key))
    keys |= {record.head.keys[0] for record in comparisons if record}
    topics = {id(topic): topic for key in sorted(keys) for topic in resolver.topics(key)}.values()
    wanted = [
        topic
        for topic in topics
        if topic.pages or (topic.earns_a_page(workspace.schema) and not workspace.decision("archive", topic.key))
    ]
    return sorted(wanted, key=lambda topic: (topic.key, topic.qualifier))
