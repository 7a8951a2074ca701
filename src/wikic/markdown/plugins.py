"""Keeping code from running in Obsidian, whose plugins claim fence labels, `$=` spans and `<% %>` tags."""

import re
from functools import cache

_SHOWN = "csv env jsonc log math mermaid output plain plaintext tsv txt yml".split()


@cache
def _languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset([*_SHOWN, *(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)])


def fence_label(label: str) -> str:
    """The label if it only names a language to highlight. Any plugin may claim another, as Dataview does."""
    return label if not label or label.lower() in _languages() else "text"


def defuse_code(code: str) -> str:
    """A span or the lines of a block, with a space inside the marks that Dataview and Templater look for."""
    return re.sub(r"\A([`\s]*\$)(?==)", r"\1 ", code).replace("<%", "< %")
