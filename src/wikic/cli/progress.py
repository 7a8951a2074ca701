"""A progress bar on stderr, when that is a terminal."""

import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from wikic.llm.options import Progress

_bars: "list[Bar]" = []


def _update(doing: str, done: int, total: int) -> None:
    if not _bars:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[count]}"),
        )
        _bars.append(
            Progress(SpinnerColumn(), *columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True)
        )
        _bars[0].add_task("", total=None, count="")
        _bars[0].start()
    count = f"{done}/{total}" if total else ""
    _bars[0].update(
        _bars[0].task_ids[0],
        description=doing,
        completed=done,
        total=total + 0.01 if total else 1,
        count=count,
    )


def stop_progress() -> None:
    while _bars:
        _bars.pop().stop()


def terminal_progress() -> "Progress | None":
    if not sys.stderr.isatty():
        return None
    click.get_current_context().call_on_close(stop_progress)
    return _update
