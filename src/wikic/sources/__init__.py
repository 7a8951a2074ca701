"""Fetching sources and reading them into Markdown."""

from wikic.sources.incoming import Stored
from wikic.sources.loading import InPlace, Loader, identify, read_dropped
from wikic.sources.policy import Policy

__all__ = ["InPlace", "Loader", "Policy", "Stored", "identify", "read_dropped"]
