"""The compiler that needs no model. Code picks a source's subjects, and their pages quote it word for word.

`titles` reads the names in titles and headings, and `statements` what a sentence is about. `text` is what of a source
is worth quoting. `headline` finds the subject of the whole, `subjects` finds the others and gives each its passages,
and `describing` adds types and tags.
"""

from wikic.stages.compile.builtin.describing import file
from wikic.stages.compile.builtin.titles import title_names

__all__ = ["file", "title_names"]
