"""What the commands share: options, opening the wiki, and turning results and errors into output."""

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wikic.errors import WikicError

if TYPE_CHECKING:
    from wikic.wiki import Wiki

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "wiki": {
        "metavar": "DIR",
        "help": "The wiki. Default: WIKI_PATH, the nearest SCHEMA.md upward, or ./wiki.",
    },
    "base": {"metavar": "DIR", "multiple": True, "help": "A read-only wiki to search as well. Default: WIKI_BASE."},
    "json": {"is_flag": True, "help": "Print the result as JSON."},
    "model": {
        "metavar": "NAME",
        "help": "A model at OPENAI_BASE_URL. Default: WIKIC_MODEL, or the built-in compiler.",
    },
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
    "verify": {"is_flag": True, "help": "Ask the model for a second opinion on every sentence."},
}
MODEL = ("model", "jobs", "context-window", "max-calls")


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value is not None and value is not False and value != ():
        context.meta[f"wikic.{option.name}"] = value


def shared_options(*names: str) -> Callable[[F], F]:
    """Options that mean the same on every command. `setting` reads them; the command is not passed them."""

    def decorate(function: F) -> F:
        for name in reversed(names):
            function = click.option(f"--{name}", expose_value=False, callback=_remember, **SHARED_OPTIONS[name])(
                function
            )
        return function

    return decorate


def command(*options: str, name: str | None = None) -> Callable[[Callable[..., Any]], click.Command]:
    """A command with --wiki, --json and the further shared options named."""
    return lambda function: click.command(name)(shared_options(*options, "wiki", "json")(function))


def setting(name: str) -> Any:
    return click.get_current_context().meta.get(f"wikic.{name}")


def open_wiki(path: str | None = None, **more: Any) -> "Wiki":
    from wikic.cli.progress import terminal_progress
    from wikic.wiki import Wiki

    return Wiki(
        path or setting("wiki"),
        model=setting("model"),
        base=setting("base"),
        jobs=setting("jobs"),
        context_window=setting("context_window"),
        max_calls=setting("max_calls"),
        verify=bool(setting("verify")),
        progress=terminal_progress(),
        **more,
    )


def say(text: str = "", err: bool = False) -> None:
    """Print a line. Text from a source cannot steer the terminal."""
    from wikic.cli.progress import stop_progress

    stop_progress()
    click.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), err=err)


def warn(text: str) -> None:
    say(f"warning: {text}", err=True)


def show(result: T, describe: Callable[[T], None], key: str | None = None) -> None:
    """Print a result for a person, or with --json as it is. A list is put under `key`."""
    if not setting("json"):
        return describe(result)
    import dataclasses
    import json

    def plain(value: Any) -> Any:
        return (
            dataclasses.asdict(value) if dataclasses.is_dataclass(value) and not isinstance(value, type) else str(value)
        )

    text = json.dumps({key: result} if key else result, default=plain, ensure_ascii=False, indent=2)
    return say(re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Root(click.Group):
    """Reports an error as one line with its exit code, and never as a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WikicError as error:
            if setting("json"):
                show({"error": str(error)}, print)
            say(f"error: {error}", err=True)
            sys.exit(error.exit_code)
        except KeyboardInterrupt:
            say("Interrupted. The wiki is whole, and the replies that arrived are kept.", err=True)
            sys.exit(130)
