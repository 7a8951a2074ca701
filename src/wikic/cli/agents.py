"""The commands for agents: memory, tasks and the MCP server."""

import click

from wikic.cli import memory, serving, sharing
from wikic.cli.tasks import tasks

sharing.export.add_command(memory.export_agents)

COMMANDS: list[click.Command] = [
    memory.remember,
    memory.forget,
    memory.orient,
    memory.distill,
    memory.import_notes,
    tasks,
    serving.mcp,
]
