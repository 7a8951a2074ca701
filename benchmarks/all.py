"""Runs each benchmark in turn. Those that read public data are skipped without its folder.

usage: all.py [DATA_FOLDER]
"""

import subprocess
import sys
from pathlib import Path

from peers import pip_install


def benchmarks(data):
    yield from (["cost"], ["peers"], ["scale"], ["retrieval_scale"], ["export_scale"], ["recall"])
    yield from (["reading_scale", "store"], ["reading_scale", "compile", "one-line.txt", "prose.md"])
    yield ["lint_speed", "--proofwright", pip_install("proofwright", "proofwright==0.3.0")[0]]
    if data:
        yield from (["chats", data], ["reading", data], ["ocr", data])
    else:
        yield ["agents"]


if __name__ == "__main__":
    failed = []
    for name, *arguments in benchmarks(Path(sys.argv[1]) if sys.argv[1:] else None):
        print(f"\n== {name}", *arguments, flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
