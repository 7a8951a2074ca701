"""Asking a model: requests, prompts, the shapes of replies, and those who answer."""
