"""The rules' explanations, for `--explain`, `--rules` and the manual."""

from dataclasses import dataclass

from wikic.lint.rules import RULES
from wikic.lint.settings import rule_names


@dataclass(frozen=True)
class Explained:
    rule: str
    severity: str
    fixable: bool
    summary: str
    explanation: str


def explain(name: str = "") -> list[Explained]:
    """The rule with this name, or with none every rule."""
    names = rule_names(name, RULES) or RULES
    return [
        Explained(r.name, r.severity, bool(r.fix), r.summary, r.explanation) for r in RULES.values() if r.name in names
    ]


def markdown() -> str:
    """The end of docs/lint.md: a table of the rules, then each in full."""
    rules = explain()
    rows = (f"| [`{e.rule}`](#{e.rule}) | {e.severity} | {'yes' * e.fixable} | {e.summary} |\n" for e in rules)
    sections = (f"\n### {e.rule}\n\n{e.explanation}\n" for e in rules)
    return "".join(["| Rule | Severity | Fix | Finds |\n|---|---|---|---|\n", *rows, *sections])


if __name__ == "__main__":
    print(markdown(), end="")
