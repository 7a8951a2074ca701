"""Viewing and exporting a wiki."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from wikic.cli.common import command, open_wiki, plural, say, shared_options, show, stacked, warn
from wikic.cli.memory import export_agents

if TYPE_CHECKING:
    from wikic.export.formats import Export


def _open_browser(url: str) -> None:
    """Not on a machine without a screen, where a text browser would take over the terminal."""
    import os
    import sys
    import threading
    import webbrowser

    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


@command("base", "model", "judge", "context-window")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8642, or a free one if it is taken.")
@click.option("--no-open", is_flag=True, help="Print the address and open no browser.")
def view(port: int | None, no_open: bool) -> None:
    """Read and ask the wiki in a browser, with each sentence's evidence one click away.

    It is served on 127.0.0.1, and pages follow changes on disk. A model is called only to answer a question.

    \b
      wikic view
      wikic view --port 8000 --no-open
    """
    from wikic.view import Viewer

    wiki = open_wiki()
    with Viewer(wiki, port) as viewer, suppress(KeyboardInterrupt):
        show({"url": viewer.url}, lambda _: say(viewer.url))
        say(f"Showing {wiki.path}. Press Ctrl+C to stop.", err=True)
        if not no_open:
            _open_browser(viewer.url)
        viewer.wait()


@click.group()
@shared_options("wiki", "json")
def export() -> None:
    """Write the wiki in another format.

    memory/ and the full text of sources are left out unless you ask for them.

    \b
      wikic export html site
      wikic export json > wiki.json
    """


_private_parts = stacked(
    click.option("--include-raw", is_flag=True, help="Add every source in full, not only what pages quote."),
    click.option("--include-memory", is_flag=True, help="Add memory/ and the answers that draw on it."),
)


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


@command()
@click.argument("folder", metavar="DIR")
@_private_parts
def html(folder: str, **options: Any) -> None:
    """The viewer's site as static files, for file:// or GitHub Pages.

    \b
      wikic export html site
      wikic export html site --include-raw
    """
    _export("html", folder, **options)


@command(name="json")
@click.argument("file", required=False)
@_private_parts
def json_(file: str | None, **options: Any) -> None:
    """Pages, claims and evidence as JSON, in FILE or on stdout.

    \b
      wikic export json wiki.json
    """
    if file in (None, "-"):  # With --json too, stdout is the document itself and not a report that wraps it.
        _describe(open_wiki().export("json", **options))
    else:
        _export("json", file, **options)


@command(name="llms-txt")
@click.argument("folder", metavar="DIR")
@click.option("--base-url", default="", metavar="URL", help="Where DIR will be published. Default: relative links.")
@_private_parts
def llms_txt(folder: str, **options: Any) -> None:
    """llms.txt, llms-full.txt and the pages as ordinary Markdown.

    \b
      wikic export llms-txt public --base-url https://example.org/wiki
    """
    _export("llms-txt", folder, **options)


@command()
@click.argument("folder", metavar="DIR")
@_private_parts
def okf(folder: str, **options: Any) -> None:
    """A bundle in the Open Knowledge Format 0.2.

    \b
      wikic export okf bundle
    """
    _export("okf", folder, **options)


for _format in (html, json_, graphml, llms_txt, okf, export_agents):
    export.add_command(_format)

COMMANDS: list[click.Command] = [view, export]
