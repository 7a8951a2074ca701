"""What the commands share: options, opening the wiki, and turning results and errors into output."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wikic.cli import completion
from wikic.errors import UsageError

if TYPE_CHECKING:
    from wikic.wiki import Wiki

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "wiki": {
        "metavar": "DIR",
        "shell_complete": completion.folders,
        "help": "The wiki. Default: WIKI_PATH, the nearest SCHEMA.md upward, or ./wiki.",
    },
    "base": {
        "metavar": "DIR",
        "multiple": True,
        "shell_complete": completion.folders,
        "help": "A read-only wiki, AGENTS.md or CLAUDE.md to search as well. Default: WIKI_BASE.",
    },
    "json": {"is_flag": True, "help": "Print the result as JSON."},
    "model": {
        "metavar": "NAME",
        "help": "A model at OPENAI_BASE_URL, cli:claude or cli:codex. Default: WIKIC_MODEL, or the built-in compiler.",
    },
    "judge": {"metavar": "NAME", "help": "Another model as the verifier. Default: WIKIC_JUDGE, or the model."},
    "jobs": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Calls to make at once. Default: WIKIC_JOBS, or 16.",
    },
    "context-window": {
        "type": click.IntRange(512),
        "metavar": "TOKENS",
        "help": "The model's window. Default: WIKIC_CONTEXT_WINDOW, or what the server says.",
    },
    "max-calls": {
        "type": click.IntRange(0),
        "metavar": "N",
        "help": "Stop after N calls. The next compile goes on.",
    },
    "temperature": {
        "type": click.FloatRange(0),
        "metavar": "T",
        "help": "Default: WIKIC_TEMPERATURE, or the model's own.",
    },
    "reasoning-effort": {
        "metavar": "LEVEL",
        "help": "Such as low or high. Default: WIKIC_REASONING_EFFORT, or the model's own.",
    },
    "max-output-tokens": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "The limit of a reply, with its reasoning. Default: WIKIC_MAX_OUTPUT_TOKENS, or the server's.",
    },
    "verify": {"is_flag": True, "help": "Changes nothing: what a model writes is always verified."},
}
SAMPLING = ("temperature", "reasoning-effort", "max-output-tokens")
MODEL = ("model", "judge", "jobs", "context-window", "max-calls", *SAMPLING)

dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change and cost, and write nothing.")
review_option = click.option("--review", is_flag=True, help="Hold the changes for `wikic review`.")
upgrade_option = click.option("--upgrade", is_flag=True, help="Also redo what another schema, prompt or model made.")


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator. They are listed in the order given."""
    return lambda function: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), function)


purge_options = stacked(
    click.option("--purge", is_flag=True, help="Erase its text from the wiki's folder for good. It asks first."),
    click.option("--yes", is_flag=True, help="Purge without asking."),
)


def confirm_purge(doomed: list[str]) -> None:
    """Ask before a purge that would erase anything."""
    if not doomed:
        return
    say("\n  ".join(["This erases, with every trace in pages, saved answers and the log:", *doomed]), err=True)
    say("It also deletes the undo history and the cached replies of models, and cannot be undone.", err=True)
    with suppress(click.Abort):
        if click.confirm("Erase?", err=True):
            return
    raise UsageError("Nothing was erased. To purge without being asked, add --yes.")


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is not None and value is not False and value != ():
        context.meta[f"wikic.{option.name}"] = value


def shared_options(*names: str) -> Callable[[F], F]:
    """Options that mean the same on every command. `setting` reads them; the command is not passed them."""
    return stacked(
        *(click.option(f"--{n}", expose_value=False, callback=_remember, **SHARED_OPTIONS[n]) for n in names)
    )


def command(*options: str, name: str | None = None) -> Callable[[Callable[..., Any]], click.Command]:
    """A command with --wiki, --json and the further shared options named."""
    return lambda function: click.command(name)(shared_options(*options, "wiki", "json")(function))


def setting(name: str) -> Any:
    return click.get_current_context().meta.get(f"wikic.{name}")


def open_wiki(path: str | None = None) -> "Wiki":
    from wikic.cli.progress import terminal_progress
    from wikic.wiki import Wiki

    names = (name.replace("-", "_") for name in ("base", *MODEL))
    given = {name: setting(name) for name in names}
    return Wiki(path or setting("wiki"), verify=bool(setting("verify")), progress=terminal_progress(), **given)


def say(text: str = "", err: bool = False) -> None:
    """Print a line. Text from a source cannot steer the terminal."""
    from wikic.cli.progress import stop_progress

    stop_progress()
    click.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), err=err)


def warn(text: str) -> None:
    say(f"warning: {text}", err=True)


def as_json(result: object, indent: int | None = 2) -> str:
    """A result's fields, with `ok` if it has that."""
    import dataclasses
    import json

    def plain(value: Any) -> Any:
        if not dataclasses.is_dataclass(value):
            return str(value)
        names = [field.name for field in dataclasses.fields(value)] + ["ok"] * hasattr(value, "ok")
        return {name: getattr(value, name) for name in names}

    text = json.dumps(result, default=plain, ensure_ascii=False, indent=indent)
    return re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text)


def show(result: T, describe: Callable[[T], None], key: str | None = None) -> None:
    """Print a result for a person, or with --json as it is. A list is put under `key`."""
    if setting("json"):
        say(as_json({key: result} if key else result))
    else:
        describe(result)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def place(path: str | None, lines: tuple[int, int]) -> str:
    """Some lines of a file, as editors and terminals name them."""
    first, last = lines
    return f"{path}:{first}" if first == last else f"{path}:{first}-{last}"
