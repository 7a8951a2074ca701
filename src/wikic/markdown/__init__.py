"""Markdown syntax and the three-way merge. Nothing here knows about wikis."""
