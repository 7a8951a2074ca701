"""The library's one entry point. Its methods are in `wikic.api`, a module for each family of commands."""

from wikic.api.agents import Agents
from wikic.api.checking import Checking
from wikic.api.compiling import Compiling
from wikic.api.curating import Curating
from wikic.api.ingesting import Ingesting
from wikic.api.reading import Reading
from wikic.api.sharing import Sharing


class Wiki(Agents, Ingesting, Compiling, Curating, Reading, Checking, Sharing):
    """A wiki on disk, with a method for each command.

    >>> wiki = Wiki("notes")
    >>> wiki.ingest("paper.pdf", "https://example.org/post")
    >>> print(wiki.query("What did the paper measure?").answer)

    Results have the field names of `--json`. A source that fails is reported in the result; anything
    else that goes wrong raises `WikicError`.
    """
