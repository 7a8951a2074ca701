"""The Jinja environment for prompts and page layouts."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment, Template


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("wikic", ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


@cache
def template(path: str) -> "Template":
    """A template by its path inside the package. The output is Markdown or a prompt, so nothing is escaped."""
    return _environment().get_template(path)
