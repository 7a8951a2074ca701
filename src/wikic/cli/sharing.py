"""Viewing and exporting a wiki."""

from typing import TYPE_CHECKING, Any

import click

from wikic.cli.common import F, command, open_wiki, plural, say, shared_options, show, warn

if TYPE_CHECKING:
    from wikic.export.formats import Export


@click.group()
@shared_options("wiki", "json")
def export() -> None:
    """Write the wiki in another format.

    memory/ and the full text of sources are left out unless you ask for them.

    \b
      wikic export graphml wiki.graphml
    """


def _private_parts(function: F) -> F:
    raw = click.option("--include-raw", is_flag=True, help="Add every source in full, not only what pages quote.")
    memory = click.option("--include-memory", is_flag=True, help="Add memory/ and the answers that draw on it.")
    return raw(memory(function))


def _describe(result: "Export") -> None:
    for warning in result.warnings:
        warn(warning)
    if result.text is None:
        say(f"Wrote {plural(result.pages, 'page')} to {result.path} ({plural(result.files, 'file')}).")
    else:
        say(result.text.removesuffix("\n"))


def _export(format: str, destination: str | None, **options: Any) -> None:
    show(open_wiki().export(format, None if destination == "-" else destination, **options), _describe)


@command()
@click.argument("file", required=False)
@_private_parts
def graphml(file: str | None, **options: Any) -> None:
    """Pages, sources and their links as GraphML, in FILE or on stdout.

    \b
      wikic export graphml wiki.graphml
    """
    _export("graphml", file, **options)


for _format in (graphml,):
    export.add_command(_format)

COMMANDS: list[click.Command] = [export]
