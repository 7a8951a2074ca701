"""The command line. Each command parses, calls a method of `Wiki`, and prints."""

import gc
import io
import os
import sys
from typing import Any

import click

from wikic.cli import checking, compiling, curating, doctor, hooks, ingesting, memory, reading, serving, sharing, tasks
from wikic.cli.common import as_json, say, shared_options
from wikic.errors import WikicError
from wikic.version import __version__

FAMILIES = {
    "Building": [*ingesting.COMMANDS, *compiling.COMMANDS, doctor.doctor],
    "Asking and checking": [*reading.COMMANDS, *checking.COMMANDS],
    "Curating": curating.COMMANDS,
    "Memory and agents": [*memory.COMMANDS, hooks.hook, tasks.tasks, serving.mcp],
    "Viewing and sharing": sharing.COMMANDS,
}
_EPILOG = """`wikic COMMAND --help` has examples. For completion in bash, or with zsh_source in zsh:

\b
  eval "$(_WIKIC_COMPLETE=bash_source wikic)"
"""


class Root(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in FAMILIES.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:8}", each.get_short_help_str(200)) for each in commands])

    def invoke(self, ctx: click.Context) -> Any:
        """Report an error as one line with its exit code, and never as a traceback."""
        # Wrong usage is found before the command's options are read.
        wants_json = "--json" in ctx.args or ctx.meta.get("wikic.json")
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if wants_json:
                say(as_json({"error": error.format_message()}))
            raise
        except WikicError as error:
            if wants_json or ctx.meta.get("wikic.json"):
                say(as_json({"error": str(error)}))
            say(f"error: {error}", err=True)
            sys.exit(error.exit_code)
        except KeyboardInterrupt:
            say("Interrupted. The wiki is whole, and replies that arrived are kept: run it again to go on.", err=True)
            sys.exit(130)


@click.group(
    cls=Root, epilog=_EPILOG, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="wikic")
@shared_options("wiki", "base", "model", "json")
def cli() -> None:
    """Compile sources into a linked Markdown wiki in which every sentence cites its lines.

    \b
      wikic ingest notes/ paper.pdf https://example.org/post
      wikic query "What did the paper measure?"
      wikic lint
    """


for family in FAMILIES.values():
    for command in family:
        cli.add_command(command)


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # Under such a locale, Python could not name a Chinese page's file.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A compile makes many objects and few cycles. Looking for those less often, and not at exit, saves time.
    gc.set_threshold(50_000, 20, 100)
    try:
        cli(prog_name="wikic")
    finally:
        gc.freeze()
