"""The lint command."""

import os
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wikic.cli.common import MODEL, command, open_wiki, plural, say, setting, show, warn
from wikic.cli.reports import print_usage
from wikic.data import layout
from wikic.errors import UsageError
from wikic.storage import disk

if TYPE_CHECKING:
    from wikic.lint.findings import Finding, LintReport
    from wikic.lint.reference import Explained
    from wikic.wiki import Wiki

_FEW = 60  # Up to this many findings are all listed.
_PER_RULE = 5
_HEADINGS = {"error": ("Errors", "red"), "warning": ("Warnings", "yellow"), "info": ("Information", "blue")}
_SIGNS_OF_A_WIKI = ("index.md", ".obsidian", "entities", "concepts")


def _list(findings: "list[Finding]", everything: bool) -> None:
    for severity, of_severity in groupby(findings, lambda finding: finding.severity):
        click.secho(_HEADINGS[severity][0], fg=_HEADINGS[severity][1], bold=True)
        for rule, of_rule in groupby(of_severity, lambda finding: finding.rule):
            group = list(of_rule)
            shown = group if everything or len(findings) <= _FEW or len(group) <= _PER_RULE + 1 else group[:_PER_RULE]
            say("\n".join(f"{f.path}:{f.line}: {rule}{' [*]' * f.fixable}: {f.message}" for f in shown))
            if len(shown) < len(group):
                say(f"  and {len(group) - len(shown):,} more: wikic lint --select {rule}")
        say()


def _table(findings: "list[Finding]") -> None:
    fixable = Counter((f.severity, f.rule) for f in findings if f.fixable)
    for (severity, rule), count in Counter((f.severity, f.rule) for f in findings).items():
        fixes = f"{fixable[severity, rule]:,} fixable" if fixable[severity, rule] else ""
        say(f"{count:7,}  {severity:9}{rule:20}{fixes}".rstrip())
    say()


def _fixes(report: "LintReport") -> str:
    return f"{plural(report.fixed, 'finding')} in {plural(len(report.changed), 'file')}"


def _summary(report: "LintReport") -> None:
    counts = Counter(finding.severity for finding in report.findings)
    found = f"{plural(counts['error'], 'error')}, {plural(counts['warning'], 'warning')}, {counts['info']:,} info"
    hidden = f" The baseline hides {report.baselined:,}." if report.baselined else ""
    if report.changed:
        say(f"Fixed {_fixes(report)}. `wikic undo` reverses it.")
    say(f"{found if report.findings else 'No findings'} in {plural(report.pages, 'page')}.{hidden}")
    if fixable := sum(finding.fixable for finding in report.findings):
        say(f"[*] {fixable:,} fixable with `wikic lint --fix`. Preview with --diff.")
    print_usage("Model:", report.usage)


def _print_text(report: "LintReport", everything: bool) -> None:
    if report.diff is not None:
        if report.diff:
            say(report.diff.removesuffix("\n"))
        say(f"Would fix {_fixes(report)}.", err=True)
        return
    _list(report.findings, everything)
    if len(report.findings) > _FEW:
        _table(report.findings)
    _summary(report)


def _print_annotations(report: "LintReport", root: Path) -> None:
    """GitHub's workflow commands, whose paths start at the repository."""
    repository = next((f for f in (root, *root.parents) if (f / ".git").exists()), Path.cwd())
    prefix = root.relative_to(repository) if root.is_relative_to(repository) else Path()
    for finding in report.findings:
        path, message = (
            text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
            for text in ((prefix / finding.path).as_posix(), finding.message)
        )
        level, path = finding.severity.replace("info", "notice"), path.replace(":", "%3A").replace(",", "%2C")
        say(f"::{level} file={path},line={finding.line},title={finding.rule}::{message}")


def _print_rules(rules: "list[Explained]") -> None:
    if len(rules) == 1:
        return say(f"{rules[0].rule} ({rules[0].severity})\n\n{rules[0].explanation}")
    say("\n".join(f"{r.rule + ' [*]' * r.fixable:22}{r.severity:9}{r.summary}" for r in rules))
    return say("\n[*] has a fix. `wikic lint --explain RULE` says more.")


def _root(folder: str) -> str:
    """The wiki that a folder is, or holds as `wiki/`. A part of one would show links that are not broken."""
    path = Path(folder).resolve()
    if not path.is_dir():
        raise UsageError(f"{folder} is not a folder. Lint checks a whole wiki, so name the folder that holds it.")
    if disk.is_wiki(path):
        return folder
    if disk.is_wiki(path / "wiki"):
        return str(path / "wiki")
    if whole := next((f for f in path.parents if (f / layout.SCHEMA).is_file() and (f / layout.INDEX).is_file()), None):
        raise UsageError(f"{folder} is only a part of a wiki. Lint checks a whole one: wikic lint {whole}")
    return folder


def _open(folder: str | None) -> "Wiki":
    """With nothing named and no SCHEMA.md to go by, the current folder serves if it looks like a wiki."""
    wiki = open_wiki(_root(folder) if folder else None)
    named = folder or setting("wiki") or os.environ.get("WIKI_PATH")
    if not named and not wiki.path.exists() and any(Path(sign).exists() for sign in _SIGNS_OF_A_WIKI):
        return open_wiki(".")
    return wiki


@command(*MODEL)
@click.argument("folder", required=False, metavar="[DIR]")
@click.option("--fix", is_flag=True, help="Make the safe edits. `wikic undo` reverses them.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@click.option("--deep", is_flag=True, help="Ask the model for contradictions and gaps.")
@click.option("--select", metavar="RULES", multiple=True, help="Run only these rules, and list all that they find.")
@click.option("--ignore", metavar="RULES", multiple=True, help="Skip these rules.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", help="Default: text.")
@click.option("--all", "everything", is_flag=True, help="List every finding, however many there are.")
@click.option("--baseline", metavar="FILE", help="Hide these findings. Default: the wiki's .wikic-baseline.jsonl.")
@click.option("--update-baseline", is_flag=True, help="Write today's findings to the baseline.")
@click.option("--no-baseline", is_flag=True, help="Show the findings in the baseline too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write lint's cache in .wikic/.")
@click.option("--explain", metavar="RULE", help="Say what a rule checks and why.")
@click.option("--rules", is_flag=True, help="List the rules.")
def lint(folder: str | None, form: str, everything: bool, explain: str | None, rules: bool, **given: Any) -> None:
    """Check a wiki's links, index, frontmatter, sources and more. It needs no set-up.

    Exits with 1 if there are errors.

    \b
      wikic lint ~/notes
      wikic lint --select broken-link,orphan
      wikic lint --fix
    """
    if form == "json":
        click.get_current_context().meta["wikic.json"] = True
    if explain or rules:
        return show(open_wiki().lint_rules(explain or ""), _print_rules, "rules")
    baseline, no_baseline, no_cache = given.pop("baseline"), given.pop("no_baseline"), given.pop("no_cache")
    wiki = _open(folder)
    report = wiki.lint(baseline=not no_baseline and (baseline or True), cache=not no_cache, **given)
    if form == "github":
        show(report, lambda _: _print_annotations(report, wiki.path))
    else:
        show(report, lambda _: _print_text(report, everything or bool(given["select"])))
    for warning in dict.fromkeys(report.warnings):
        warn(warning)
    for error in report.errors:
        say(f"error: {error}", err=True)
    sys.exit(0 if report.ok else 1)


COMMANDS = [lint]
