"""Watch: compile whenever raw/ has changed and come to rest."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event

from wikic.data import layout
from wikic.errors import UsageError, WikicError
from wikic.llm.options import Options
from wikic.pipeline.driver import run
from wikic.pipeline.plan import COMPILE
from wikic.results import Report
from wikic.storage import disk

Listing = dict[str, tuple[int, int]]


def _listing(root: Path) -> Listing:
    found = {}
    for path, entry in disk.walk(root, folder=layout.RAW):
        if layout.is_raw(path):
            with suppress(OSError):
                status = entry.stat()
                found[path] = (status.st_size, status.st_mtime_ns)
    return found


def _compile(root: Path, options: Options) -> Report:
    try:
        return run(root, COMPILE, options)
    except WikicError as error:
        disk.require_wiki(root)
        return Report(errors=[str(error)])


def watch(root: Path, options: Options, interval: float, stop: Event) -> Iterator[Report]:
    """It polls, which needs no service of the system and works on network and synced disks too.

    A compile starts when two looks agree, so that a file is not read while it is being copied.
    """
    if not 0 < interval <= 86_400:
        raise UsageError("The interval must be above 0 seconds, and a day at most.")
    disk.require_wiki(root)
    compiled: Listing | None = None
    before, last = _listing(root), None
    while not stop.wait(interval):
        now = _listing(root)
        if now == before and now != compiled:
            compiled, report = now, _compile(root, options)
            news = report.sources or report.created or report.updated or report.removed or report.errors
            # The raw files that a compile writes cause one more, which finds nothing, or the same failures again.
            problems = [source for source in report.sources if source.status == "failed"], report.errors
            repeated = problems == last and report.sources == problems[0] and not report.created + report.updated
            last = problems
            if news and not (repeated and not report.removed):
                yield report
        before = now
