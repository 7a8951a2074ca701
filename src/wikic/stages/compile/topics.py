"""A topic: everything that the sources say of one thing, gathered for one page."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from wikic.data.passages import Extraction, Origin, Passage, Subject
from wikic.data.schema import COMPARISON, Schema
from wikic.language.names import fold, mentions


@dataclass(frozen=True, slots=True)
class Fact:
    """A passage together with its source. `elsewhere` names the page that tells it, if this one only draws on it."""

    claim: Passage
    origin: Origin
    elsewhere: str = ""


@dataclass(frozen=True)
class Mention:
    """One source's account of one subject."""

    subject: Subject
    extraction: Extraction

    @property
    def origin(self) -> Origin:
        return self.extraction.origin

    @property
    def qualified_name(self) -> str:
        return f"{self.subject.name} ({self.subject.qualifier})" if self.subject.qualifier else self.subject.name

    @property
    def claims(self) -> list[Passage]:
        return self.extraction.passages_of(self.subject)

    @property
    def sample(self) -> str:
        return " ".join(claim.text for claim in self.claims[:3] if not claim.is_block)[:600]

    @property
    def order(self) -> tuple[bool, str, str, str]:
        """Sources that are about the subject come first, then older ones."""
        return not self.subject.central, self.origin.published or "~", self.origin.raw, self.subject.key


@dataclass
class Topic:
    """`pages` are the existing pages that it lands on, the one that stays first. `columns` are a comparison's."""

    key: str
    mentions: list[Mention]
    qualifier: str = ""
    pages: list[str] = field(default_factory=list)
    columns: list["Topic"] = field(default_factory=list)
    requested: bool = False

    @cached_property
    def facts(self) -> list[Fact]:
        """Source by source, each in its own order."""
        by_source: dict[str, list[Mention]] = {}
        for mention in sorted(self.mentions, key=lambda mention: mention.order):
            by_source.setdefault(mention.origin.raw, []).append(mention)
        found: list[Fact] = []
        for mentions_here in by_source.values():
            extraction, names = mentions_here[0].extraction, {mention.subject.name for mention in mentions_here}
            homes = {s.name: s.page or s.name for s in extraction.subjects if s.name not in names}
            filed = {id(claim) for mention in mentions_here for claim in mention.claims}
            passages = (claim for claim in extraction.claims if id(claim) in filed)
            found += [Fact(claim, extraction.origin, homes.get(claim.subject, "")) for claim in passages]
        return found

    @property
    def own(self) -> list[Mention]:
        """The mentions of the page's subject itself, and not of its parts. If there are none, all."""
        return [mention for mention in self.mentions if not mention.subject.part] or self.mentions

    @cached_property
    def nearby(self) -> list[Fact]:
        """Passages of the same sources that name the subject, though a model filed them under another."""
        return [
            Fact(claim, mention.origin)
            for mention in self.own[:50]
            for claim in mention.extraction.claims[:200]
            if claim.subject != mention.subject.name and (claim.checked != "verbatim" or mention.subject.page)
            if mentions(claim.text, mention.subject.name)
        ]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.key, *sorted(mention.subject.key for mention in self.mentions)]))

    @cached_property
    def names(self) -> list[str]:
        """Every spelling and alias, the best for a title first."""
        subjects = [mention.subject for mention in self.mentions if not mention.subject.part]
        planned = Counter(mention.subject.page for mention in self.mentions if mention.subject.page)
        counts = Counter(subject.name for subject in subjects) + planned
        central = {subject.name for subject in subjects if subject.central}

        def rank(name: str) -> tuple[object, ...]:
            return fold(name) != self.key, name not in planned, name not in central, -counts[name], len(name), name

        names = [*sorted(counts, key=rank), *sorted(alias for subject in subjects for alias in subject.aliases)]
        distinct: dict[str, str] = {}
        for name in names:
            distinct.setdefault(name.casefold(), name)
        return list(distinct.values())

    @property
    def title(self) -> str:
        name = self.names[0]
        is_phrase = self.type == "concept" or (" " in name and not any(m.subject.page for m in self.mentions))
        if is_phrase and name.split()[0].islower() and "." not in name.split()[0]:  # "go.mod" stays as it is.
            name = name[0].upper() + name[1:]
        return f"{name} ({self.qualifier})" if self.qualifier else name

    @property
    def type(self) -> str:
        types = Counter(mention.subject.type for mention in self.mentions)
        return min(types, key=lambda name: (-types[name], name == "concept", name), default=COMPARISON)

    @property
    def language(self) -> str:
        languages = Counter(fact.origin.language for topic in (self, *self.columns) for fact in topic.facts)
        return min(languages, key=lambda code: (-languages[code], code), default="en")

    def earns_a_page(self, schema: Schema) -> bool:
        """Enough sources mention it, or it is central to one. Mentions in passing are never enough by themselves."""
        described = [mention for mention in self.mentions if not mention.subject.passing]
        return (
            self.requested
            or (bool(described) and len({mention.origin.family for mention in self.mentions}) >= schema.min_sources)
            or any(m.subject.central or len(m.claims) >= schema.min_claims for m in described)
            or (len(self.facts) >= schema.min_claims and any(m.subject.page for m in described))
        )
