"""Running the chosen rules over a wiki as it is, or as it would be after some changes."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

from wikic.data import layout
from wikic.lint.rule import Edit, Problem
from wikic.lint.rules import RULES
from wikic.lint.scan import Reader, Scanner
from wikic.lint.settings import chosen_rules, read_settings
from wikic.lint.survey import Survey
from wikic.storage import clock, disk

Found = tuple[str, Problem]
"""A problem, with the name of its rule."""


class Checker:
    def __init__(self, root: Path, select: Iterable[str], ignore: Iterable[str], cache: bool) -> None:
        self.root, self.today = root, clock.today()
        schema = disk.read_file(root, layout.SCHEMA)
        self.settings = read_settings(None if schema is None else schema.decode(errors="replace"))
        self.chosen = chosen_rules(self.settings, RULES, select, ignore)
        self._scanner = Scanner(root, self.settings, RULES.values(), cache)

    def survey(self, changes: Mapping[str, bytes | None] | None = None) -> Survey:
        return Survey(Reader(self.root, changes), self._scanner, self.settings, self.today)

    def save(self, survey: Survey) -> None:
        """Keep what was learnt for the next run."""
        self._scanner.save(survey.files)

    def problems(self, survey: Survey) -> list[Found]:
        rules = (rule for rule in RULES.values() if rule.scope == "wiki" and rule.name in self.chosen)
        spanning = ((rule.name, problem) for rule in rules for problem in rule.check(survey))
        return self.kept(survey, chain(_within_files(survey), spanning))

    def kept(self, survey: Survey, found: Iterable[Found]) -> list[Found]:
        """Drop the problems that are turned off, and the fixes for files that are unreadable or in conflict."""
        unsound = {problem.path for name, problem in _within_files(survey) if name == "merge-conflict"}
        unsound.update(survey.files.unreadable)
        kept = []
        for name, problem in found:
            page = survey.pages.get(problem.path) or survey.root_files.get(problem.path)
            if name in self.chosen and not self.settings.excludes(problem.path) and not (page and name in page.ignored):
                barred = problem.fix and unsound and _is_barred(problem, unsound)
                kept.append((name, problem._replace(fix=None) if barred or self.settings.problem else problem))
        return kept


def _is_barred(problem: Problem, unsound: set[str]) -> bool:
    if isinstance(problem.fix, Edit):
        return problem.path in unsound
    return problem.fix == "render" or (layout.INDEX if problem.fix == "index" else layout.LOG) in unsound


def _within_files(survey: Survey) -> Iterator[Found]:
    pages = ((path, page.problems) for path, page in chain(survey.pages.items(), survey.root_files.items()))
    for path, problems in chain(pages, ((path, raw.problems) for path, raw in survey.raws.items())):
        for name, line, message, about, severity, fix in problems:
            yield name, Problem(path, line, message, about, severity, fix and Edit(*fix))
