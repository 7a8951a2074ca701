"""What a file's name says about its place in a wiki."""

import re

# Case counts: "Claude.md" and "agents.md" may well be notes.
_ABOUT_THE_FOLDER = frozenset(
    "AGENTS CHANGELOG CLAUDE CONTRIBUTING GEMINI LICENSE README Readme readme SCHEMA SKILL index log".split()
)


def is_note(root_file: str) -> bool:
    """Whether a Markdown file at the root is part of the knowledge, unlike README.md or log-2031.md."""
    return not re.match(r"log-\d", root_file) and re.split(r"[._]", root_file)[0] not in _ABOUT_THE_FOLDER
