"""`--deep`: each page is shown to the model beside the sentences of linked pages that bear on it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wikic.language import labels
from wikic.language.sentences import read_sentences
from wikic.language.words import estimate_tokens, terms
from wikic.lint.findings import LintReport
from wikic.lint.rule import Problem, Rule
from wikic.lint.rules.deep import Audit, Statement
from wikic.lint.survey import Survey
from wikic.llm.options import Options
from wikic.llm.requests import Kind, Replies, Request
from wikic.storage.replies import open_session

AUDIT = Kind("audit", 1, Audit, lambda _: 400, lambda _: {"contradictions": {"maxItems": 8}, "gaps": {"maxItems": 3}})
SIDE_TOKENS = 1200
NEIGHBOURS = 20


@dataclass(frozen=True)
class Question:
    """Some sentences of one page, and those of its neighbours that share most words with them."""

    survey: Survey
    own: list[Statement]
    others: list[Statement]

    @cached_property
    def request(self) -> Request[Audit]:
        shown = [{"page": self.survey.pages[s.path].title, "text": s.text} for s in self.own + self.others]
        return Request(AUDIT, {"own": len(self.own), "sentences": shown}, self.own[0].path)

    def halves(self) -> list["Question"]:
        """The same question in two parts, for a model with a small window. Nothing, if it cannot be smaller."""
        own, others = self.own, self.others
        if len(others) > max(len(own), 1):
            return [
                Question(self.survey, own, part) for part in (others[: len(others) // 2], others[len(others) // 2 :])
            ]
        parts = (own[: len(own) // 2], own[len(own) // 2 :]) if len(own) > 1 else ()
        return [Question(self.survey, part, others) for part in parts]


def _statements(survey: Survey, path: str) -> list[Statement]:
    skipped = labels.LINK_SECTIONS | labels.spellings(labels.DISPUTED)
    notice = labels.spellings("Quoted word for word from the sources, with no model.")
    text = survey.files.text(path)
    lines, found = text.split("\n"), []
    for sentence in read_sentences(text):
        first, last = sentence.lines
        if skipped.intersection(sentence.headings) or sentence.text in notice or lines[first - 1].startswith("[^"):
            continue
        if sentence.kind == "table":
            found += [
                Statement(path, n, lines[n - 1].strip()) for n in range(first, last + 1) if lines[n - 1].strip("|-: \r")
            ]
        elif not sentence.is_block:
            found.append(Statement(path, first, sentence.text))
    return found


def _runs(statements: list[Statement]) -> Iterator[list[Statement]]:
    run: list[Statement] = []
    size = 0
    for statement in statements:
        if run and size + estimate_tokens(statement.text) > SIDE_TOKENS:
            yield run
            run, size = [], 0
        run.append(statement)
        size += estimate_tokens(statement.text) + 4
    yield from [run] if run else []


def _closest(title: str, own: list[Statement], others: list[Statement]) -> list[Statement]:
    """Sentences that name the page come first, then those that share the most words with one of its own."""
    said, named = {statement.text for statement in own}, set(terms(title))
    holding: dict[str, list[int]] = {}
    for number, statement in enumerate(own):
        for term in set(terms(statement.text)):
            holding.setdefault(term, []).append(number)
    scores = {}
    for other in (other for other in others if other.text not in said):
        words = set(terms(other.text))
        shared = max(Counter(n for term in words for n in holding.get(term, ())).values(), default=0)
        scores[other] = shared + 5 if named and named <= words else shared
    ranked = sorted((other for other, score in scores.items() if score > 1), key=lambda other: -scores[other])
    return sorted(next(_runs(ranked), []))


def _questions(survey: Survey) -> Iterator[Question]:
    pages = [path for path, page in survey.pages.items() if page.kind in ("written", "compiled")]
    statements = {path: _statements(survey, path) for path in pages}
    linked: dict[str, Counter[str]] = {path: Counter() for path in pages}
    for path in pages:
        for other in linked.keys() & survey.graph.outbound[path]:
            linked[path][other] += 1
            linked[other][path] += 1
    for path in (path for path in pages if not survey.settings.excludes(path)):
        nearest = sorted(linked[path], key=lambda other: (-linked[path][other], other))[:NEIGHBOURS]
        others = [statement for other in nearest for statement in statements[other]]
        for own in _runs(statements[path]):
            yield Question(survey, own, _closest(survey.pages[path].title, own, others))


def _answers(questions: list[Question], replies: Replies) -> Iterator[tuple[Question, Audit | None]]:
    """Each question with the model's answer, if it has one. One that is too large gives way to its parts."""
    for question in questions:
        reply = replies.get(question.request)
        if reply and reply.content is None and (parts := question.halves()):
            yield from _answers(parts, replies)
        else:
            yield question, reply.content if reply else None


def audit(
    root: Path, survey: Survey, rules: list[Rule], options: Options, report: LintReport
) -> list[tuple[str, Problem]]:
    """What the model finds. Its usage, and the pages that it could not be asked about, go into the report."""
    session, questions = open_session(root, options), list(_questions(survey))
    found: dict[tuple[str, str, int, str], tuple[str, Problem]] = {}
    failed: dict[str, set[str]] = {}
    for question, answer in session.run(lambda replies: list(_answers(questions, replies))):
        if answer is None:
            reason = session.failures.get(question.request.key, "Even one sentence is too much for the model.")
            failed.setdefault(reason, set()).add(question.request.about)
            continue
        for rule in rules:
            for problem in rule.check(survey, question.own + question.others, answer):
                found.setdefault((rule.name, problem.path, problem.line, problem.about), (rule.name, problem))
    report.usage = session.usage
    report.errors += [f"--deep did not check {len(paths):,} of the pages: {why}" for why, paths in failed.items()]
    return list(found.values())
