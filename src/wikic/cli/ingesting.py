"""Commands that bring sources in."""

import click

from wikic.cli.common import MODEL, command, open_wiki
from wikic.cli.reports import finish


@command(*MODEL, "verify")
@click.argument(
    "sources", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False)
)
@click.option("--no-compile", is_flag=True, help="Only store the sources. `wikic compile` does the rest.")
@click.option("--dry-run", is_flag=True, help="Estimate calls and tokens, and write nothing.")
@click.option("--review", is_flag=True, help="Hold the changes for `wikic review`.")
def ingest(sources: tuple[str, ...], no_compile: bool, dry_run: bool, review: bool) -> None:
    """Store sources in raw/ and compile them into pages.

    A SOURCE is a URL, a file, a folder, or - for stdin.

    \b
      wikic ingest notes/ paper.pdf https://example.org/post
    """
    wiki = open_wiki()
    finish(wiki.ingest(*sources, compile=not no_compile, dry_run=dry_run, review=review), builtin=not wiki.model)


COMMANDS = [ingest]
