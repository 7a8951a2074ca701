"""The intermediate form: what one version of a source says, claim by claim."""

from dataclasses import dataclass
from functools import cached_property

from wikic.data.codec import dump_lines, load_lines
from wikic.data.layout import digest
from wikic.language.names import fold

BUILTIN = "built-in"
LEAD = "Lead"


@dataclass(frozen=True)
class Subject:
    """Something that a source speaks of.

    `kind` is the noun that the source defines it by and `qualifier` what its title has in brackets.
    They tell two things of one name apart. `central` means that the source's title is about it,
    and `passing` that the source names it without saying anything about it.
    """

    name: str
    type: str
    kind: str = ""
    qualifier: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    compares: tuple[str, ...] = ()
    central: bool = False
    passing: bool = False

    @property
    def key(self) -> str:
        return fold(self.name)


@dataclass(frozen=True)
class Passage:
    """One statement with the exact place that it rests on. `quote` is the raw file from `start` to `end`.

    `wording` is the statement where it differs from the quote. `checked` is "verbatim", "paraphrase",
    or "translation" when only numbers and names could be compared. `form` is "prose", "item", "table",
    "code" or "formula". `page` is the page of a PDF, or 0.
    """

    subject: str
    section: str
    quote: str
    lines: tuple[int, int]
    start: int
    end: int
    passage: int
    wording: str = ""
    checked: str = "verbatim"
    form: str = "prose"
    heading: str = ""
    page: int = 0

    @property
    def text(self) -> str:
        return self.wording or self.quote

    @property
    def is_block(self) -> bool:
        return self.form not in ("prose", "item")

    @cached_property
    def id(self) -> str:
        """The same for the same statement in any source or version, so that sentences outlive both.

        A quoted sentence leans on its heading: "It weighs 3 kg" under two headings is two facts.
        """
        return digest(f"{self.text}\n{self.heading}" if self.heading else self.text, 10)


@dataclass(frozen=True)
class Rejection:
    """Something that a model wrote and the checks refused."""

    text: str
    reason: str
    subject: str = ""


@dataclass(frozen=True)
class Origin:
    """The raw file that claims came from, and how they were made.

    Versions and copies of one source share a `family`. `language` is that of the claims.
    `by` is a model's name or BUILTIN; `schema` and `prompt` are the fingerprints that it worked under.
    `cited` counts those of the source's `sentences` that a claim rests on.
    """

    raw: str
    sha256: str
    title: str
    family: str
    language: str
    by: str
    schema: str
    prompt: str = ""
    published: str = ""
    ingested: str = ""
    sentences: int = 0
    cited: int = 0


@dataclass(frozen=True)
class Extraction:
    """The contents of a file in `_meta/claims/`. Only current versions of sources have one."""

    origin: Origin
    subjects: tuple[Subject, ...]
    claims: tuple[Passage, ...]
    rejected: tuple[Rejection, ...] = ()

    @cached_property
    def by_subject(self) -> dict[str, list[Passage]]:
        """Claims by their subject's key."""
        grouped: dict[str, list[Passage]] = {}
        for claim in self.claims:
            grouped.setdefault(fold(claim.subject), []).append(claim)
        return grouped

    def dump(self) -> str:
        return dump_lines(origin=[self.origin], subject=self.subjects, claim=self.claims, rejected=self.rejected)

    @classmethod
    def load(cls, text: str) -> "Extraction":
        parts = load_lines(text, origin=Origin, subject=Subject, claim=Passage, rejected=Rejection)
        return cls(parts["origin"][0], parts["subject"], parts["claim"], parts["rejected"])
