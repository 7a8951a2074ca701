"""Viewing and exporting a wiki."""

import click

COMMANDS: list[click.Command] = []
