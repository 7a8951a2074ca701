"""The built-in answerer. Code picks the subjects, and every claim is a sentence of the source, word for word."""

from wikic.stages.compile.builtin.extraction import file
from wikic.stages.compile.builtin.subjects import title_names

__all__ = ["file", "title_names"]
