"""What searching and asking return. Field names are the keys of `--json`.

`kind` says what a file is: "page", "raw", "memory", "answer" for a saved one, or "derived" for the overview
and the pages of sources.
`layer` is the folder of the base wiki that something is from, and None for the user's own.
`origin` is the URL of the web source that it rests on, if there is one. `date` is when a source was published.
"""

from dataclasses import dataclass, field

from wikic.results import Citation, Usage

AUTHORS = {"person": "hand-written", "agent": "written by an agent", "memory": "memory", "log": "log"}
"""The label for each value of `by` that is not a source."""


@dataclass(frozen=True)
class Hit:
    """The section of a file that fits best. `why` is filled only when an explanation is asked for."""

    path: str
    title: str
    score: float
    snippet: str
    section: str = ""
    line: int = 1
    kind: str = "page"
    status: str = ""
    layer: str | None = None
    origin: str | None = None
    why: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Item:
    """Sentences from one file, `by` "source", "person", "agent" or "memory". A correction `overrules` a sentence."""

    path: str
    text: str
    title: str = ""
    by: str = "source"
    overrules: str | None = None
    layer: str | None = None
    origin: str | None = None
    date: str | None = None


@dataclass(frozen=True)
class Context:
    """`text` is the items with their labels, ready for a prompt."""

    text: str
    items: list[Item]


@dataclass(frozen=True)
class Excerpt:
    """Part of a file or section that has `total` characters. `next_offset` is None once nothing is left."""

    path: str
    title: str
    section: str
    text: str
    offset: int
    total: int
    next_offset: int | None
    sections: list[str]
    layer: str | None = None


@dataclass(frozen=True)
class Support(Citation):
    """An answer's citation. Where `raw` is None, `lines` count in `page`, and `by` is a key of AUTHORS."""

    by: str = "source"
    overrules: str | None = None
    layer: str | None = None
    origin: str | None = None
    date: str | None = None


@dataclass(frozen=True)
class Answer:
    """`answer` is Markdown. Each sentence or passage ends with `[n]`, its place in `citations` from 1.

    `by` is the model that wrote it, or "built-in" for quoted passages. `saved` is its file in `queries/`,
    and `reused` says that it was read from there. `rejected` counts the sentences that failed their check, and
    `warnings` has each with the reason. `nearest` are the paths of the closest pages when the question is not answered.
    """

    answered: bool
    answer: str
    citations: list[Support]
    contested: bool = False
    by: str = "built-in"
    saved: str | None = None
    reused: bool = False
    rejected: int = 0
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    nearest: list[str] = field(default_factory=list)
    review: str | None = None
