"""Checking a statement against the passages that it cites."""
