"""What `_meta/` records about sources, pages and decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from wikic.data import layout
from wikic.data.codec import dump_lines, load_lines
from wikic.data.passages import Rejection

CONFLICT, HISTORY = "conflict", "history"


@dataclass(frozen=True)
class Version:
    raw: str
    sha256: str


@dataclass(frozen=True)
class Source:
    """A URL or file, with every version of it that was ingested.

    `id` is a hash of the canonical URL or resolved path, and `label` is the URL or the file's name.
    `removed` is the tombstone. `fetched` is the hash of the bytes that the current version was read
    from, and `validators` are the HTTP headers, as "Name: value", that can tell whether they changed.
    A `rebuilt` record stands in for a lost one, whose id cannot be known until the source is ingested again.
    `feed` is the URL of the feed or sitemap that listed it, which `refresh` asks for new entries.
    """

    id: str
    label: str
    current: str
    removed: bool = False
    fetched: str = ""
    validators: tuple[str, ...] = ()
    versions: tuple[Version, ...] = ()
    rebuilt: bool = False
    feed: str = ""

    @property
    def path(self) -> str:
        return layout.source_path(self.id)

    def dump(self) -> str:
        return dump_lines(source=[replace(self, versions=())], version=self.versions)

    @classmethod
    def load(cls, text: str) -> "Source":
        parts = load_lines(text, source=Source, version=Version)
        source: Source = parts["source"][0]
        if not parts["version"]:
            raise ValueError("it has no version line")
        return replace(source, versions=parts["version"])


def retired_raws(sources: Sequence[Source]) -> dict[str, Source]:
    """The raw files of removed sources and the earlier versions of the others, each with its source."""
    current = {source.current for source in sources if not source.removed}
    return {version.raw: source for source in sources for version in source.versions if version.raw not in current}


@dataclass(frozen=True)
class Decision:
    """A choice about subjects that later compiles keep to.

    `merge`: the first key is the second. `same`: whether a key's two kinds are one thing, "yes" or "no".
    `archive`: the key gets no new page. `compare`: the key is a comparison of the keys in `value`.
    `adopt`: these raw files were there before wikic, and are compiled only when asked.
    """

    kind: str
    keys: tuple[str, ...]
    value: str = ""

    @property
    def path(self) -> str:
        name = "" if self.kind == "adopt" else "\n".join(self.keys[:1] if self.kind == "merge" else self.keys)
        return f"{layout.DECISIONS}{self.kind}-{layout.digest(name, 12)}.json"

    def dump(self) -> str:
        return dump_lines(decision=[self])

    @classmethod
    def load(cls, text: str) -> "Decision":
        decision: Decision = load_lines(text, decision=Decision)["decision"][0]
        return decision


@dataclass(frozen=True)
class Head:
    """What a page is about. `keys` are the folded names filed under it, its own first.

    `typed_names` are the title and aliases that a person gave it. `named` means that they chose the title.
    An `adopted` page was there before its record, and we only add a section to it.
    `compares` holds the keys of a comparison's subjects, `columns` their titles, and `basis` a hash of
    the claims that its table was made from. `struck` are the ids of claims that a person overruled and
    that no rendering holds at present, so that they stay overruled if their source comes back.

    `ordered` means that the lines are stored in reading order, which they were not in format 1. `writer` is the
    model that gave the page its outline, under the schema with the fingerprint `schema`. `rough` says that
    quotations have since stood in for its prose. `drafted` means that it was written together with its neighbours.
    A page that is derived from others and is never evidence has `summarises`: a raw file, or OVERVIEW.
    `relies` are the hosts, settings and files that its procedures depend on. `refused` is the title that it was planned
    with, if the verifier refused that.
    """

    title: str
    type: str
    keys: tuple[str, ...]
    language: str
    created: str
    updated: str
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    typed_names: tuple[str, ...] = ()
    named: bool = False
    adopted: bool = False
    compares: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    basis: str = ""
    compilers: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()
    ordered: bool = False
    writer: str = ""
    schema: str = ""
    rough: bool = False
    theme: str = ""
    drafted: bool = False
    summarises: str = ""
    relies: tuple[str, ...] = ()
    refused: str = ""


@dataclass(frozen=True)
class Cited:
    """A raw file that a page rests on."""

    raw: str
    title: str
    family: str
    published: str = ""
    ingested: str = ""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One place that makes a claim. `picture` is the file that a machine read it from, if one did."""

    RUN: ClassVar = ("raw",)
    claim: str
    raw: str
    lines: tuple[int, int]
    passage: int
    page: int = 0
    picture: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence, list item, table row or block of a page, with the ids of the passages that it rests on.

    `by` names the model that wrote it and `verifier` the one that found it supported. Both are empty when it is a
    passage in its own words. It stands under the heading `section`, and below that under `heading`.
    Neighbours with the same `paragraph` stand together. `strong` counts the characters that open it in bold, and
    `stress` is a later phrase in bold.

    `form` is a passage's form, or "notice" for a later source's word on a procedure, or "cell" in a table that code
    made, where the row is `section` and the column `heading`, or "summary" for the page's line in the index.
    The other fields are those of a passage.
    """

    RUN: ClassVar = ("section", "heading")
    text: str
    claims: tuple[str, ...]
    section: str
    by: str = ""
    form: str = "prose"
    heading: str = ""
    paragraph: str = ""
    verifier: str = ""
    marker: str = ""
    depth: int = 0
    joins: bool = False
    header: str = ""
    strong: int = 0
    procedure: str = ""
    stress: str = ""

    @property
    def bold(self) -> list[str]:
        return list(filter(None, (self.text[: self.strong], self.stress)))

    @property
    def is_sentence(self) -> bool:
        return self.form in ("prose", "item", "quote")

    @property
    def checked(self) -> str:
        """ "quoted" or "verified". A sentence from format 1 was only "compared" with its source's words."""
        return "verified" if self.verifier else "compared" if self.by else "quoted"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A passage that the page's writer left out, as "filler", as a "repeat", or because it is told "elsewhere"."""

    RUN: ClassVar = ("why",)
    claim: str
    why: str


@dataclass(frozen=True)
class Group:
    """Claims that give different figures for one thing: a "conflict", or its "history"."""

    kind: str
    claims: tuple[str, ...]
    by: str = ""


@dataclass(frozen=True)
class Rendering:
    """A page or sub-page as we last wrote it, without anything that a person typed."""

    path: str
    text: str


@dataclass(frozen=True)
class Record:
    """The contents of a file in `_meta/pages/`."""

    head: Head
    lines: tuple[Line, ...] = ()
    groups: tuple[Group, ...] = ()
    sources: tuple[Cited, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    rejected: tuple[Rejection, ...] = ()
    renderings: tuple[Rendering, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @cached_property
    def places(self) -> dict[str, list[Evidence]]:
        """Evidence by claim id."""
        grouped: dict[str, list[Evidence]] = {}
        for evidence in self.evidence:
            grouped.setdefault(evidence.claim, []).append(evidence)
        return grouped

    def rendering(self, path: str) -> str:
        """Our last text of the page or of one of its sub-pages. It is empty for any other path."""
        return next((rendering.text for rendering in self.renderings if rendering.path == path), "")

    def evidence_of(self, line: Line) -> list[Evidence]:
        return [evidence for claim in line.claims for evidence in self.places.get(claim, ())]

    def dump(self) -> str:
        return dump_lines(
            page=[self.head],
            sentence=self.lines,
            group=self.groups,
            source=self.sources,
            evidence=self.evidence,
            rejected=self.rejected,
            rendering=self.renderings,
            skipped=self.skipped,
        )

    @classmethod
    def load(cls, text: str) -> "Record":
        heads, *rest = load_lines(
            text,
            page=Head,
            sentence=Line,
            group=Group,
            source=Cited,
            evidence=Evidence,
            rejected=Rejection,
            rendering=Rendering,
            skipped=Skipped,
        ).values()
        return cls(heads[0], *rest)
