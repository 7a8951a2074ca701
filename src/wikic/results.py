"""What the operations that change a wiki return. Field names are the keys of `--json`."""

from dataclasses import dataclass, field


@dataclass
class Usage:
    """Calls to a model, and the tokens that they took."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass
class SourceResult:
    """What became of one source.

    `status` is "added", "updated", "unchanged", "removed" or "failed". A failed source that has a `raw`
    file is stored and pending. `coverage` is the share of its passages that are filed under a subject.
    `page` is its page in `sources/`.
    """

    input: str
    raw: str | None
    status: str
    error: str | None = None
    coverage: float | None = None
    page: str | None = None


@dataclass
class Report:
    """What an operation did, or with `dry_run` what it would do.

    `review` is the id under which the changes are held, if they are. `estimate` is what a dry run
    expects the model to cost.
    """

    sources: list[SourceResult] = field(default_factory=list)
    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    rejected: int = 0
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    review: str | None = None
    estimate: Usage | None = None

    @property
    def ok(self) -> bool:
        return not self.errors and all(source.status != "failed" for source in self.sources)

    def add(self, later: "Report") -> None:
        """Take in the report of a later operation that called no model."""
        self.sources += later.sources
        self.created += later.created
        self.updated += [page for page in later.updated if page not in self.created + self.updated]
        self.removed += later.removed
        self.rejected += later.rejected
        self.warnings += later.warnings
        self.errors += later.errors


@dataclass
class Undone(Report):
    """`operation` is the one that was reversed, as the log names it."""

    operation: str = ""


@dataclass(frozen=True)
class Citation:
    """Lines of a raw file that a statement rests on. `raw` is None for what a person wrote.

    `picture` is the file that a machine read those lines from, if one did.
    """

    page: str | None
    raw: str | None
    lines: tuple[int, int]
    quote: str
    picture: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Stale:
    """Something that is out of date, why, and the command that brings it up to date."""

    path: str
    reason: str
    remedy: str


@dataclass
class Status:
    """The size of a wiki and what is left to do.

    `pending` lists the raw files that the next compile will read. `waiting` counts the claims whose
    subjects are below the threshold for a page.
    """

    sources: int
    pages: int
    claims: int
    waiting: int
    rejected: int
    pending: list[str]
    stale: list[Stale]
    reviews: list[str]


@dataclass(frozen=True)
class Reason:
    """A sentence of a page and what it rests on.

    `by` is a model's name, "source" for a claim in its own words, or for unchecked text "person" or "agent".
    `overrules` is our sentence that a person's correction replaced. `checked` is "quoted", or "verified" by the
    model `verifier`, or "compared" with its source's words in a wiki of format 1. It is empty for unchecked text.
    """

    text: str
    by: str
    citations: list[Citation]
    overrules: str | None = None
    checked: str = ""
    verifier: str | None = None


@dataclass(frozen=True)
class Explanation:
    page: str
    sentences: list[Reason]


@dataclass(frozen=True)
class Rejected:
    """Something that a model wrote for a source or page and that was refused: by the model `verifier`, or by code."""

    path: str
    text: str
    reason: str
    verifier: str | None = None


@dataclass(frozen=True)
class Review:
    """An operation that waits for a person's approval."""

    id: str
    action: str
    subject: str
    date: str
    diff: str
