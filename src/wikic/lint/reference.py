"""The rules' explanations, for `--explain` and `--rules`."""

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
