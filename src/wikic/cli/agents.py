"""Memory, and letting an agent or a batch service be the model."""

import click

from wikic.cli.tasks import tasks

COMMANDS: list[click.Command] = [tasks]
