"""The commands for agents: memory, hooks, tasks and the MCP server."""

import click

from wikic.cli import memory, serving, sharing
from wikic.cli.hooks import hook
from wikic.cli.tasks import tasks

sharing.export.add_command(memory.export_agents)

COMMANDS: list[click.Command] = [
    memory.remember,
    memory.forget,
    memory.orient,
    hook,
    memory.distill,
    memory.import_notes,
    tasks,
    serving.mcp,
]
