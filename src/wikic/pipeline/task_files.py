"""Tasks and results as batch files, which are no part of the wiki."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from wikic.errors import UsageError
from wikic.llm import batch
from wikic.llm.options import Options
from wikic.pipeline.tasks import Refusal, Tasks
from wikic.storage import disk, journal


@dataclass(frozen=True)
class TaskFiles:
    """`exported` tasks are in `files`, out of the `pending` ones that are open now."""

    model: str
    pending: int
    exported: int
    files: list[str]


def _names(first: Path) -> Iterator[Path]:
    yield first
    yield from (first.with_name(f"{first.stem}-{number}{first.suffix}") for number in count(2))


def _is_ours(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(200)
    return not start or (start.startswith(b'{"custom_id": ') and batch.URL.encode() in start)


def _parts(tasks: Tasks, options: Options, max_requests: int, max_bytes: int) -> Iterator[list[bytes]]:
    """The lines of each file. A batch may name only one model. There is always one file, if only an empty one."""
    for model in dict.fromkeys(task.model for task in tasks.tasks) or [tasks.model]:
        lines = (batch.request_line(task, options) for task in tasks.tasks if task.model == model)
        yield from batch.split(lines, max_requests, max_bytes)


def write(tasks: Tasks, options: Options, out: str, max_requests: int, max_bytes: int) -> TaskFiles:
    """`out` is a file, a folder to put `tasks.jsonl` in, or `-`. The parts of an earlier export go."""
    if out == "-":
        sys.stdout.buffer.writelines(batch.request_line(task, options) for task in tasks.tasks)
        return TaskFiles(tasks.model, tasks.pending, len(tasks.tasks), [])
    first = disk.user_path(out)
    names = _names(first / "tasks.jsonl" if first.is_dir() or not (first.suffix or first.exists()) else first)
    written = []
    with journal.write_errors(first):
        for part, file in zip(_parts(tasks, options, max_requests, max_bytes), names, strict=False):
            if file.exists() and not (file.is_file() and _is_ours(file)):
                raise UsageError(f"{file} exists, and is not a file of tasks. Name another file.")
            journal.write_atomically(file, b"".join(part))
            written.append(str(file))
        while (stale := next(names)).is_file() and _is_ours(stale):
            stale.unlink()
    return TaskFiles(tasks.model, tasks.pending, len(tasks.tasks), written)


def _lines(name: str) -> Iterator[tuple[str, bytes]]:
    if name == "-":
        yield from ((f"stdin:{number}", line) for number, line in enumerate(sys.stdin.buffer, 1))
        return
    path = disk.user_path(name)
    try:
        for file in [f for f in sorted(path.glob("*.jsonl")) if not _is_ours(f)] if path.is_dir() else [path]:
            with file.open("rb") as stream:
                yield from ((f"{file}:{number}", line) for number, line in enumerate(stream, 1))
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}. Name a batch's output file.") from None


def read(names: Sequence[str]) -> tuple[list[batch.Result], list[Refusal]]:
    """The results in some files or folders, and the lines that hold none."""
    results, unreadable = [], []
    for place, line in (found for name in names for found in _lines(name) if found[1].strip()):
        try:
            results.append(batch.read_line(line))
        except ValueError as error:
            unreadable.append(Refusal(place, str(error)))
    return results, unreadable
