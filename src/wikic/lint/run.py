"""One run of lint: fix if asked, check, ask the model if asked, and take away the baseline."""

import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError
from wikic.lint import baseline
from wikic.lint.checker import Checker, Found
from wikic.lint.findings import ERROR, SEVERITIES, WARNING, Finding, LintReport
from wikic.lint.rules import RULES
from wikic.lint.settings import rule_names
from wikic.lint.survey import Survey
from wikic.llm.options import Options
from wikic.markdown.inline import one_line
from wikic.storage import disk, journal


@dataclass(frozen=True)
class Job:
    """`baseline` is a file, True for the wiki's own if it has one, or False for none."""

    fix: bool = False
    diff: bool = False
    strict: bool = False
    deep: bool = False
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    baseline: Path | bool = True
    update_baseline: bool = False
    cache: bool = True


@contextmanager
def _without_collection() -> Iterator[None]:
    """A survey is millions of small objects with no cycles. Searching them for garbage would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _fix(checker: Checker, job: Job, options: Options, report: LintReport) -> None:
    from wikic.lint import fixes

    repairs, report.diff = fixes.preview(checker) if job.diff else (fixes.fix(checker, options), None)
    report.fixed, report.warnings, report.review = repairs.counts.total(), repairs.warnings, repairs.review
    report.changed = [path for path in repairs.changes if not path.startswith(layout.META)]


def _key(found: Found) -> baseline.Key:
    return found[1].path, found[0], one_line(found[1].about)


def _new(root: Path, found: list[Found], job: Job, ran: set[str]) -> list[Found]:
    """The problems that the baseline does not have. Updating it keeps what it has of rules that did not run."""
    file = job.baseline if isinstance(job.baseline, Path) else root / baseline.NAME
    if job.update_baseline:
        kept = baseline.read_baseline(file).elements() if file.exists() else ()
        baseline.write_baseline(file, [*(key for key in kept if key[1] not in ran), *map(_key, found)])
    named = isinstance(job.baseline, Path)
    known = baseline.read_baseline(file) if named or (job.baseline and file.exists()) else Counter()
    new = []
    for item in found:
        if known and known[key := _key(item)]:
            known[key] -= 1
        else:
            new.append(item)
    return new


def _finding(found: Found) -> Finding:
    name, problem = found
    message = problem.message if problem.message.isprintable() else one_line(problem.message)
    return Finding(
        name, problem.severity or RULES[name].severity, problem.path, problem.line, message, bool(problem.fix)
    )


def _look(checker: Checker) -> tuple[Survey, list[Found]]:
    # A folder that holds only lint's own cache has never had a writer to wait for.
    with journal.reading(checker.root) if (checker.root / layout.CACHE / "lock").exists() else nullcontext():
        survey = checker.survey()
        found = checker.problems(survey)
    checker.save(survey)
    return survey, found


def _check(root: Path, job: Job, options: Options) -> LintReport:
    report, checker = LintReport(diff="" if job.diff else None), Checker(root, job.select, job.ignore, job.cache)
    survey, found = _look(checker)
    if (job.fix or job.diff) and any(problem.fix for _, problem in found):
        _fix(checker, job, options, report)
        survey, found = (survey, found) if job.diff else _look(checker)
    ran = {name for name in checker.chosen if job.deep or RULES[name].scope != "model"}
    if asking := [rule for rule in RULES.values() if rule.scope == "model" and rule.name in ran]:
        from wikic.lint.audit import audit

        found += checker.kept(survey, audit(root, survey, asking, options, report))
    new = _new(root, sorted(found, key=lambda item: (item[1].path, item[1].line)), job, ran)
    report.pages, report.baselined = len(survey.pages), len(found) - len(new)
    report.findings = sorted(
        map(_finding, new), key=lambda f: (SEVERITIES.index(f.severity), f.rule, f.path, f.line, f.message)
    )
    failing = (ERROR, WARNING) if job.strict or checker.settings.head.flag("lint_strict") else (ERROR,)
    report.ok = not report.errors and not any(finding.severity in failing for finding in report.findings)
    return report


def lint(root: Path, job: Job, options: Options) -> LintReport:
    if not (root / layout.INDEX).is_file() and not any(path.endswith(".md") for path, _ in disk.walk(root)):
        disk.require_wiki(root)
    if job.deep and not options.model:
        raise UsageError("--deep needs a model. Name one with --model or WIKIC_MODEL.")
    if not job.deep and (asking := [name for name in rule_names(job.select, RULES) if RULES[name].scope == "model"]):
        raise UsageError(f"The rule {min(asking)} asks the model. Add --deep.")
    if job.diff and job.update_baseline:
        raise UsageError("--diff writes nothing, so it cannot update the baseline. Run them one after the other.")
    with nullcontext() if job.deep else _without_collection():
        return _check(root, job, options)
