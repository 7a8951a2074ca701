"""The command line. Each command parses, calls a method of `Wiki`, and prints."""

import gc
import io
import os
import sys

import click

from wikic.cli import agents, checking, compiling, curating, ingesting, reading, sharing
from wikic.cli.common import Root, shared_options
from wikic.version import __version__


@click.group(cls=Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="wikic")
@shared_options("wiki", "base", "model", "json")
def cli() -> None:
    """Compile sources into a linked Markdown wiki in which every sentence cites its lines.

    \b
      wikic ingest notes/ paper.pdf https://example.org/post
      wikic query "What did the paper measure?"
      wikic lint
    """


for family in (ingesting, compiling, reading, checking, curating, agents, sharing):
    for command in family.COMMANDS:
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
