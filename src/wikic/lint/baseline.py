"""The findings that a wiki had when its baseline was written. They are known by what they are about, not by line."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from wikic.errors import UsageError
from wikic.storage import journal

NAME = ".wikic-baseline.jsonl"
Key = tuple[str, str, str]
"""A path, a rule, and what the finding is about."""


def read_baseline(file: Path) -> Counter[Key]:
    try:
        rows = [json.loads(line) for line in file.read_text("utf-8-sig").split("\n") if line.strip()]
        return Counter((str(row["path"]), str(row["rule"]), str(row["about"])) for row in rows)
    except OSError as error:
        cause = error.strerror
    except (ValueError, KeyError, TypeError):
        cause = "it is not a baseline"
    raise UsageError(f"Cannot read {file}: {cause}. Write one with `wikic lint --update-baseline`.")


def write_baseline(file: Path, keys: Iterable[Key]) -> None:
    """One finding a line, in order, so that a diff shows what was mended."""
    rows = (dict(zip(("path", "rule", "about"), key, strict=True)) for key in sorted(keys))
    with journal.write_errors(file):
        journal.write_atomically(file, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode())
