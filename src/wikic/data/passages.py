"""The intermediate form: one version of a source, cut into passages that are filed under subjects."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

from wikic.data.codec import dump_lines, load_lines
from wikic.data.layout import digest
from wikic.language.identifiers import identifiers
from wikic.language.names import fold

BUILTIN = "built-in"
LEAD = "Lead"
HEADING_SEPARATOR = " > "


@dataclass(frozen=True)
class Subject:
    """Something that a source speaks of.

    `kind` is the noun that the source defines it by and `qualifier` what its title has in brackets.
    They tell two things of one name apart. `central` means that the source's title is about it,
    and `passing` that the source names it without saying anything about it. `about` describes it in a line.

    A model's plan fills in the rest. `page` is the title of the page that the subject is on, and `theme` that
    page's theme. `part` means that the page is about something larger.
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
    about: str = ""
    page: str = ""
    part: bool = False
    theme: str = ""

    @property
    def key(self) -> str:
        """What it is filed under: the same for every subject of one page."""
        return fold(self.page or self.name)


@dataclass(frozen=True)
class Passage:
    """A piece of a source. `quote` is the raw file from `start` to `end`, and `wording` is that without markup.

    It is told on the page of `subject`, and the subjects in `also` may draw on it. `section` is LEAD if it defines
    `subject`. `page` is the page of a PDF, or 0. `picture` is the file that a machine read it from, if one did.

    Its place in the source's structure:
        form       "prose", "item", "quote", "row", "code", "formula" or "figure"
        heading    the headings above it, without the title
        paragraph  the number of its paragraph, list or table
        marker     a numbered item's "3."
        depth      how many list items enclose it
        joins      it goes on with the item before it
        header     a row's table header
        leans_on   how many characters earlier the passage starts that it cannot be understood without
        under      a hash of the lead-in, or of the enclosing items, that a list item stands under
        procedure  a hash of the procedure that it is in, and `step` its position there
        warning    it tells of a danger

    In format 1 a model could reword a passage. `checked` is then "paraphrase" or "translation", `section` is a
    section of the schema, and a whole table has the form "table".
    """

    RUN: ClassVar = ("heading",)
    subject: str
    section: str
    quote: str
    lines: tuple[int, int]
    start: int
    end: int
    paragraph: int = field(metadata={"stored_as": "passage"})
    wording: str = ""
    checked: str = "verbatim"
    form: str = "prose"
    heading: str = ""
    page: int = 0
    also: tuple[str, ...] = ()
    marker: str = ""
    depth: int = 0
    joins: bool = False
    header: str = ""
    leans_on: int = 0
    under: str = ""
    procedure: str = ""
    step: int = 0
    warning: bool = False
    picture: str = ""

    @property
    def text(self) -> str:
        return self.wording or self.quote

    @property
    def headings(self) -> list[str]:
        return self.heading.split(HEADING_SEPARATOR) if self.heading else []

    @property
    def is_block(self) -> bool:
        """Whether it is something other than sentences."""
        return self.form not in ("prose", "item", "quote")

    @cached_property
    def id(self) -> str:
        """The same for the same words in the same setting, in any source or version, so that sentences outlive both.

        "It weighs 3 kg" under two headings is two facts, and so is "Backups" in two lists. A procedure's passages all
        change when one of them does.
        """
        setting = (self.heading, self.header, self.under, f"{self.procedure}#{self.step}" if self.procedure else "")
        return digest("\n".join([self.text, *filter(None, setting)]), 10)


@dataclass(frozen=True)
class Rejection:
    """Something that a model wrote and that was refused: `by` a verifier, or by code if that is empty."""

    text: str
    reason: str
    subject: str = ""
    by: str = ""


@dataclass(frozen=True)
class Origin:
    """The raw file that passages came from, and how they were filed.

    Versions and copies of one source share a `family`. `language` is that of its pages.
    `by` is a model's name or BUILTIN; `schema` and `prompt` are the fingerprints that it worked under, and
    `proposed` is that of the schema that the model proposed. `cited` counts those of the source's `sentences` that
    are filed. `outline` lists its main headings.

    `summary` is the model's Markdown, not yet verified. It cites the stored passages by position, from 1.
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
    proposed: str = ""
    outline: tuple[str, ...] = ()
    summary: str = ""
    author: str = ""

    @property
    def date(self) -> str:
        return self.published or self.ingested


@dataclass(frozen=True)
class Extraction:
    """The contents of a file in `_meta/claims/`. Only current versions of sources have one."""

    origin: Origin
    subjects: tuple[Subject, ...]
    claims: tuple[Passage, ...]
    rejected: tuple[Rejection, ...] = ()

    @cached_property
    def by_subject(self) -> dict[str, list[Passage]]:
        """Passages by the folded name of each subject that they are filed under."""
        grouped: dict[str, list[Passage]] = {}
        for claim in self.claims:
            for name in filter(None, (claim.subject, *claim.also)):
                grouped.setdefault(fold(name), []).append(claim)
        return grouped

    @cached_property
    def identifiers(self) -> set[str]:
        """The hosts, settings and files that its sentences name."""
        return {name for claim in self.claims if not claim.is_block for name in identifiers(claim.text)}

    @property
    def basis(self) -> str:
        """A hash of the summary, by which the source's page knows whether it has verified this one."""
        return digest(self.origin.summary + self.origin.sha256, 10) if self.origin.summary else ""

    def is_refiling_of(self, other: "Extraction | None") -> bool:
        """Whether both come from one reading, and differ at most in where the passages are filed."""
        return other is not None and replace(self.origin, proposed=other.origin.proposed) == other.origin

    def passages_of(self, subject: Subject) -> list[Passage]:
        return self.by_subject.get(fold(subject.name), [])

    def dump(self) -> str:
        return dump_lines(origin=[self.origin], subject=self.subjects, claim=self.claims, rejected=self.rejected)

    @classmethod
    def load(cls, text: str) -> "Extraction":
        parts = load_lines(text, origin=Origin, subject=Subject, claim=Passage, rejected=Rejection)
        return cls(parts["origin"][0], parts["subject"], parts["claim"], parts["rejected"])
