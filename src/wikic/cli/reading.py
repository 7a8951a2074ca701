"""Commands that search a wiki and ask it questions."""

import sys

import click

from wikic.cli.common import MODEL, command, open_wiki, say, show


@command(*MODEL)
@click.argument("question")
def query(question: str) -> None:
    """Answer a question with citations, or say that the wiki does not know."""
    result = open_wiki().query(question)
    show(result, lambda r: say("\n".join([r.answer, *(f"  {c.raw}:{c.lines[0]}" for c in r.citations)])))
    sys.exit(0 if result.answered else 1)


COMMANDS = [query]
