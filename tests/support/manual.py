"""The parts of the manual that come from the code. Run as a module, it writes them."""

import inspect
import re

import click

from support.tools import ROOT
from wikic import Wiki
from wikic.cli import cli
from wikic.cli.common import SHARED_OPTIONS

COMMANDS = ROOT / "docs/commands.md"
LINT = ROOT / "docs/lint.md"
MARK = "<!-- `make docs` writes the rest of this page from the commands' help. -->\n"
RULES = "| Rule | Severity | Fix | Finds |\n|---|---|---|---|\n"


def commands(group=cli, path="wikic"):
    """Each command that does something, with its whole name."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def _table(options):
    rows = (option.get_help_record(click.Context(cli)) for option in options)
    escaped = ([re.sub(r" +\[\S*x[<>]\S*\]", "", cell).replace("|", "\\|") for cell in row] for row in rows)
    return "| Option | Does |\n|---|---|\n" + "".join(f"| `{flag}` | {text} |\n" for flag, text in escaped)


def _section(path, command):
    prose, _, examples = inspect.cleandoc(command.help).partition("\b\n")
    options = [p for p in command.params if isinstance(p, click.Option)]
    shared = [p.opts[0] for p in options if not p.expose_value and p.name not in ("wiki", "json")]
    own = [p for p in options if p.expose_value]
    usage = " ".join([path, *command.collect_usage_pieces(click.Context(command))[1:]])
    parts = [f"### `{usage}`", prose.strip(), f"```sh\n{inspect.cleandoc(chr(10) + examples)}\n```"]
    parts += [_table(own).rstrip()] if own else []
    parts += [f"Also {', '.join(f'`{flag}`' for flag in shared)}."] if shared else []
    return "\n\n".join(parts) + "\n"


def command_reference():
    shared = [click.Option([f"--{name}"], **settings) for name, settings in SHARED_OPTIONS.items()]
    sections = [_section(path, command) for path, command in commands()]
    head = COMMANDS.read_text("utf-8").partition(MARK)[0] + MARK
    return "\n".join([head, "## Shared options\n", _table(shared), "## Commands\n", *sections])


def lint_reference():
    rules = Wiki.lint_rules()
    cells = ([f"[`{r.rule}`](#{r.rule})", r.severity, "yes" * r.fixable, r.summary.replace("|", "\\|")] for r in rules)
    rows = (f"| {' | '.join(row)} |\n" for row in cells)
    sections = (f"\n### {r.rule}\n\n{r.explanation}\n" for r in rules)
    return "".join([LINT.read_text("utf-8").partition(RULES)[0], RULES, *rows, *sections])


if __name__ == "__main__":
    COMMANDS.write_text(command_reference(), "utf-8")
    LINT.write_text(lint_reference(), "utf-8")
