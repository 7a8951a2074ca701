"""Spreading work that only reads and computes over the machine's cores."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8
_inherited: list[Callable[[Any], Any]] = []


def usable_cores() -> int:
    """Workers are forked, so that they start at once. That is safe on Linux, when no other thread is at work."""
    main = threading.main_thread()
    alone = threading.current_thread() is main and all(one is main or one.daemon for one in threading.enumerate())
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" and alone else 1


def _start_worker(function: Callable[[Any], Any], parent: int) -> None:
    import signal
    import time

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    _inherited.append(function)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()  # It has the parent's locks open.


def _work(part: Sequence[Any]) -> Any:
    return _inherited[0](part)


def in_parts(function: Callable[[Sequence[T]], R], items: Sequence[T], fewest: int) -> list[R]:
    """The results of a function on parts of a list, in order. A worker is started for every `fewest` items.

    The function may run in another process, so it must change nothing and its result must pickle.
    """
    workers = min(usable_cores(), len(items) // fewest)
    if workers < 2:
        return [function(items)]
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    size = -(-len(items) // (8 * workers))
    parts = [items[at : at + size] for at in range(0, len(items), size)]
    pool = ProcessPoolExecutor(workers - 1, multiprocessing.get_context("fork"), _start_worker, (function, os.getpid()))
    try:
        futures = [pool.submit(_work, part) for part in parts]
        # This process is a worker too. It takes parts from the end, until it meets one that another has begun.
        own = {at: function(parts[at]) for at in reversed(range(len(parts))) if futures[at].cancel()}
        return [own[at] if at in own else future.result() for at, future in enumerate(futures)]
    finally:
        pool.shutdown(cancel_futures=True)
