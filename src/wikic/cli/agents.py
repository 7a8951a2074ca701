"""Memory, and letting an agent or a batch service be the model."""

import click

COMMANDS: list[click.Command] = []
