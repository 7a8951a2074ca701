"""The rules that need a model. It answers with numbers of sentences, so every quotation is the page's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wikic.language.names import mentions
from wikic.lint.findings import INFO, WARNING
from wikic.lint.rule import Problem, rule
from wikic.lint.similar_names import loose
from wikic.markdown.inline import one_line, shorten

if TYPE_CHECKING:
    from wikic.lint.survey import Survey


@dataclass(frozen=True, order=True)
class Statement:
    path: str
    line: int
    text: str


@dataclass
class Clash:
    """`first` and `second` are numbers of statements, counted from 1."""

    first: int
    second: int
    reason: str = ""


@dataclass
class Gap:
    sentence: int
    topic: str


@dataclass
class Audit:
    contradictions: list[Clash] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


def _numbered(statements: Sequence[Statement], number: int) -> Statement | None:
    return statements[number - 1] if 0 < number <= len(statements) else None


@rule("contradiction", WARNING, "model")
def contradiction(survey: "Survey", statements: Sequence[Statement], audit: Audit) -> Iterator[Problem]:
    """With `--deep`: the model thinks that two linked pages cannot both be right.

    Both sentences are quoted with their places. It is the model's opinion, so read them before acting.
    """
    for clash in audit.contradictions:
        sides = sorted(filter(None, (_numbered(statements, number) for number in (clash.first, clash.second))))
        if len(sides) == 2 and sides[0].path != sides[1].path:
            ours, theirs = sides
            message = f'"{ours.text}" But {theirs.path}:{theirs.line} says: "{theirs.text}"'
            reason = shorten(one_line(clash.reason), 200)
            yield Problem(
                ours.path, ours.line, message + (f" ({reason})" if reason else ""), f"{theirs.path} {theirs.text}"
            )


@rule("gap", INFO, "model")
def gap(survey: "Survey", statements: Sequence[Statement], audit: Audit) -> Iterator[Problem]:
    """With `--deep`: the model thinks that a page relies on a subject that the wiki does not explain.

    The sentence is quoted. It must name the subject, and no page may have that name.
    """
    for found in audit.gaps:
        statement, topic = _numbered(statements, found.sentence), one_line(found.topic)
        is_own = statement and statement.path == statements[0].path
        if statement and is_own and mentions(statement.text, topic) and loose(topic) not in survey.names:
            yield Problem(statement.path, statement.line, f'No page explains "{topic}": "{statement.text}"', topic)
