"""A progress bar on stderr when that is a terminal, and otherwise a line for each wait."""

import sys
from typing import TYPE_CHECKING

import click

from wikic.cli.common import say

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from wikic.llm.options import Progress

_bars: "list[Bar]" = []


def _update(doing: str, done: int, total: int) -> None:
    if not _bars:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
        from rich.table import Column

        columns = (
            TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=False)),
            BarColumn(bar_width=12),
            TextColumn("{task.fields[count]}"),
        )
        _bars.append(
            Progress(SpinnerColumn(), *columns, TimeElapsedColumn(), console=Console(stderr=True), transient=True)
        )
        _bars[0].add_task("", total=None, count="")
        _bars[0].start()
    count = f"{done}/{total}" if total else ""
    bar = _bars[0]
    bar.update(bar.task_ids[0], description=doing, completed=done, total=total + 0.01 if total else 1, count=count)


def stop_progress() -> None:
    while _bars:
        _bars.pop().stop()


def _waits_only() -> "Progress":
    from wikic.llm.options import WAITING

    last = ""

    def tell(doing: str, done: int, total: int) -> None:
        nonlocal last
        if doing.startswith(WAITING) and doing != last:
            say(doing, err=True)
        last = doing

    return tell


def terminal_progress() -> "Progress":
    if not sys.stderr.isatty():
        return _waits_only()
    click.get_current_context().call_on_close(stop_progress)
    return _update
