"""What searching and asking return. Field names are the keys of `--json`.

`kind` says what a file is: "page", "raw", "memory", or "answer" for a saved one, which is derived.
`layer` is the folder of the base wiki that something is from, and None for the user's own.
`origin` is the URL of the web source that it rests on, if there is one.
"""

from dataclasses import dataclass, field

from wikic.results import Citation, Usage

AUTHORS = {"person": "hand-written", "agent": "written by an agent", "memory": "memory"}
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
    """An answer's citation. Where `raw` is None, `lines` count in `page`, and `by` is "person", "agent" or "memory"."""

    by: str = "source"
    overrules: str | None = None
    layer: str | None = None
    origin: str | None = None


@dataclass(frozen=True)
class Answer:
    """`answer` marks each sentence with `[n]`, the place of a citation in `citations`, counted from 1.

    `by` is the model that wrote it, or "built-in" for quoted sentences. `saved` is its file in `queries/`,
    and `reused` says that it was read from there. `rejected` counts the sentences that failed their check.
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
