"""How the built-in compiler's time and memory grow with the wiki. Each figure is one `wikic` process.

usage: scale.py [SIZE...]     default: 100 1000 10000
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import write_surveys
from support.tools import command, environment


def timed(*arguments):
    """Wall seconds, and peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command(*arguments), env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main(sizes, scratch):
    print(f"{'sources':>8}{'pages':>8}{'compile, s':>12}{'peak, MB':>10}{'one more, s':>13}{'nothing to do, s':>18}")
    for size in sizes:
        wiki = ("--wiki", scratch / f"wiki{size}", "--model", "")
        seconds, memory = timed("ingest", write_surveys(scratch / f"sources{size}", size, defines=True), *wiki)
        pages = (wiki[1] / "index.md").read_text().partition("\n## Sources")[0].count("\n- [[")
        extras = [write_surveys(scratch / f"extra{size}-{n}", 1, first=size + n, pool=size) for n in range(3)]
        more = min(timed("ingest", extra, *wiki)[0] for extra in extras)
        idle = min(timed("compile", *wiki)[0] for _ in range(3))
        print(f"{size:8}{pages:8}{seconds:12.2f}{memory:10.0f}{more:13.2f}{idle:18.2f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main([int(size) for size in sys.argv[1:]] or [100, 1000, 10_000], Path(folder))
