"""Answers, context packs and saved answers, from what search finds."""
