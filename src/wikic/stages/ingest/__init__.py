"""Ingest: text that has been read becomes an immutable file in raw/."""
