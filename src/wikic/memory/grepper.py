"""The process that `browsing.grep` starts: a job on stdin, and its matches or an error on stdout, all as JSON.

It runs as a script with nothing but the standard library, so that it starts at once.
"""

import json
import re
import signal
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_BEFORE, _SHOWN = 80, 240


def _matches(
    root: Path, paths: list[str], hidden: dict[str, list[list[int]]], pattern: re.Pattern[str]
) -> Iterator[tuple[str, int, int, str]]:
    for path in paths:
        try:
            text = (root / path).read_bytes().decode(errors="replace")
        except OSError:
            continue
        offset = 0
        for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
            match = pattern.search(line.removesuffix("\r"))
            if match and not any(start <= offset < end for start, end in hidden.get(path, ())):
                start = max(0, match.start() - _BEFORE) if len(line) > _SHOWN else 0
                yield path, number, offset + start, line[start : start + _SHOWN].rstrip()
            offset += len(line) + 1


def main() -> None:
    job = json.load(sys.stdin)
    if hasattr(signal, "alarm"):  # In case the server is gone before it can stop us.
        signal.alarm(int(job["seconds"]) + 2)
    try:
        pattern = re.compile(re.escape(job["pattern"]) if job["literal"] else job["pattern"], re.I * job["ignore_case"])
    except (re.error, OverflowError, RecursionError) as error:
        return json.dump(str(error), sys.stdout)
    matches = _matches(Path(job["root"]), job["paths"], job["hidden"], pattern)
    return json.dump(list(islice(matches, job["wanted"])), sys.stdout)


if __name__ == "__main__":
    main()
