"""What a rule is: a named check with a severity, whose docstring is its explanation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Scope = Literal["page", "text", "wiki", "model"]
Check = Callable[..., Iterable["Problem"]]


class Edit(NamedTuple):
    """Put `text` in place of the characters from `start` to `end`. `note` goes into the log."""

    start: int
    end: int
    text: str
    note: str = ""


Fix = Edit | Literal["render", "index", "rotate"]
"""A splice in the file that has the problem, or the name of the stage that mends it."""


class Problem(NamedTuple):
    """`about` tells it from others of its rule in its file, and stays the same when lines move."""

    path: str
    line: int
    message: str
    about: str = ""
    severity: str = ""
    fix: Fix | None = None


@dataclass(frozen=True)
class Rule:
    """The scope says what `check` is given, and so when it must run again.

    "page": each page that changed. "text": each Markdown file that changed, in `raw/` too.
    "wiki": the survey of all files, on every run. "model": a reply, with `--deep`.
    `on_page` is the part of a "wiki" rule that needs only one page.
    """

    name: str
    severity: str
    scope: Scope
    check: Check
    fix: str = ""
    on_page: Check | None = None

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]

    @property
    def explanation(self) -> str:
        text = "\n".join(line.strip() for line in (self.check.__doc__ or self.name).strip().split("\n"))
        return f"{text}\n\nFix: {self.fix}" if self.fix else text


def rule(
    name: str, severity: str, scope: Scope = "wiki", fix: str = "", on_page: Check | None = None
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, scope, check, fix, on_page)
