"""The command that serves a wiki to an agent."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from wikic.cli.common import MODEL, command, open_wiki
from wikic.errors import UsageError


@command("base", *MODEL)
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@click.option("--confirm-writes", is_flag=True, help="Hold every write for `wikic review`.")
@click.option(
    "--allow",
    metavar="DIR",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder that files may be ingested from. Default: the current one, unless it is your home or above it.",
)
@click.option("--trust-web", is_flag=True, help="Ingest web pages without waiting for your approval.")
@click.option("--allow-private", is_flag=True, help="Let agents ingest from private addresses, such as an intranet.")
@click.option("--owner", envvar="WIKIC_OWNER", metavar="NAME", help="Who writes. Default: WIKIC_OWNER, or the client.")
def mcp(allow: tuple[Path, ...], **allowed: Any) -> None:
    """Serve the wiki to an agent, over MCP on stdin and stdout.

    \b
      claude mcp add --scope user wikic -- wikic mcp --wiki ~/wiki
      codex mcp add wikic -- wikic mcp --wiki ~/wiki --confirm-writes
    """
    if find_spec("mcp") is None:
        raise UsageError(
            "The MCP server needs the `mcp` extra. In wikic's folder run `pip install '.[mcp]'`, "
            "or from its git URL `pip install 'wikic[mcp] @ git+URL'`."
        )
    from wikic.mcp.server import make_server
    from wikic.mcp.settings import Settings, default_folders
    from wikic.storage import disk

    wiki, settings = open_wiki(), Settings(folders=allow or default_folders(), **allowed)
    if settings.read_only:
        disk.require_wiki(wiki.path)
    elif not (wiki.path / "SCHEMA.md").is_file():
        wiki.init()
    make_server(wiki, settings).run()
