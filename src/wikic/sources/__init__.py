"""Fetching sources and reading them into Markdown."""

from wikic.sources.loading import InPlace, identify, load, read_dropped

__all__ = ["InPlace", "identify", "load", "read_dropped"]
