"""Every rule, in the order of the reference."""

from wikic.lint.rule import Rule
from wikic.lint.rules import content, deep, head, index, links, sources, upkeep

RULES: dict[str, Rule] = {
    rule.name: rule
    for module in (links, index, head, sources, upkeep, content, deep)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
}
