"""Commands that give an agent its memory without being asked."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from wikic.cli.common import command, open_wiki, say, setting, shared_options, show

if TYPE_CHECKING:
    from wikic.memory.clients import HookSettings

_client = click.argument("client", type=click.Choice(["claude", "codex"]))
_project = click.option("--project", is_flag=True, help="This project's settings, in place of your own.")


@click.group()
@shared_options("wiki", "json")
def hook() -> None:
    """Give Claude Code or Codex its memory without being asked.

    \b
      wikic hook install claude --wiki ~/wiki
    """


@command("base", "model")
@_client
@_project
def install(client: str, project: bool) -> None:
    """Add three hooks: memory at the start, context for each prompt, and drafts at the end.

    The hooks keep the wiki, layers and --model that are named now. All other settings stay.

    \b
      wikic hook install claude --wiki ~/wiki
      wikic hook install codex --project
    """
    from wikic.memory.clients import CLIENTS

    def describe(done: "HookSettings") -> None:
        state = "now has" if done.status == "installed" else "already has"
        say(f"{done.path} {state} the hooks for {wiki.path}. {CLIENTS[client].advice}")

    wiki = open_wiki()
    show(wiki.install_hooks(client, project=project, model=setting("model")), describe)


@command()
@_client
@_project
def uninstall(client: str, project: bool) -> None:
    """Take wikic's hooks out again. All other settings stay.

    \b
      wikic hook uninstall claude
    """
    done = open_wiki().uninstall_hooks(client, project=project)
    state = "no longer has" if done.status == "removed" else "has none of"
    show(done, lambda _: say(f"{done.path} {state} wikic's hooks."))


class _NeverFailing(click.Command):
    """Wrong usage exits with 2, which a client takes as an order to block the user's prompt."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            ctx.exit(0)

    def invoke(self, ctx: click.Context) -> Any:
        with suppress(Exception, KeyboardInterrupt):
            super().invoke(ctx)


@click.command(cls=_NeverFailing)
@shared_options("base", "model", "wiki")
@click.option("--distill", metavar="FILE", help="Distil what is new in a transcript, as the end hook does.")
def run(distill: str | None) -> None:
    """Answer the hook whose JSON is on stdin. The clients call this.

    It always exits with 0, and is silent when something is wrong. `wikic doctor` says what.

    \b
      echo '{"hook_event_name": "SessionStart"}' | wikic hook run
    """
    from wikic.cli import hook_events

    if distill:
        hook_events.distill(open_wiki(), distill)
    elif said := hook_events.answer(open_wiki(), sys.stdin.buffer.read()):
        say(said.rstrip())


for each in (install, uninstall, run):
    hook.add_command(each)
