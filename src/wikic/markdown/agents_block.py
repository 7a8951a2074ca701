"""The block that `wikic export agents` keeps in AGENTS.md or CLAUDE.md."""

import re

BEGIN, END = "<!-- wikic:begin -->", "<!-- wikic:end -->"

_BLOCK = re.compile(rf"^{BEGIN}.*?^{END}", re.S | re.M)


def without_block(data: bytes) -> str:
    """What people wrote in such a file, on the same lines. The block is a copy of memory, and may be out of date."""
    return _BLOCK.sub(lambda block: "\n" * block[0].count("\n"), data.decode("utf-8-sig", "replace"))
