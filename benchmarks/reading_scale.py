"""What a source ten times the size costs, from 2 MB to 20 MB.

    PYTHONPATH=src:tests python benchmarks/reading_scale.py [read|store|compile] [SHAPE...]

`read` converts the bytes, `store` is `ingest --no-compile`, and `compile` is a whole ingest with the built-in
compiler. Each run is a process of its own. Its CPU time leaves out imports, and its memory is the peak of the
whole process, with the growth over an idle one in brackets.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORDS = "lock weir barge keeper toll gate river mill ferry stone oak grain carries crosses holds the a of near".split()
HANZI = "北港灯塔潮汐磨坊渡船石桥河谷水闸建于位是的有高长每年通过"


def words(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def sentence(chance, number):
    return f"In {1800 + number % 200} the {words(chance, 9)} for {number} crowns."


def clock(seconds):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"


SHAPES = {
    "prose.md": lambda c, n: f"## Ledger {n}\n\n" * (n % 50 == 0) + f"{sentence(c, n)} {sentence(c, n + 1)}\n\n",
    "one-line.txt": lambda c, n: words(c, 20) + " ",
    "chinese-gb18030.txt": lambda c, n: "".join(c.choices(HANZI, k=40)) + f"{n}。\n\n",
    "page.html": lambda c, n: f"<p>{sentence(c, n)} <b>{sentence(c, n + 1)}</b></p>\n",
    "one-line.html": lambda c, n: "<p>" * (n == 0) + words(c, 20) + " </i>" * (n == 0) + " ",
    "table.csv": lambda c, n: f"{n},{words(c, 3)},{c.random():.4f},{words(c, 5)}\n",
    "talk.srt": lambda c, n: f"{n + 1}\n{clock(n)} --> {clock(n + 1)}\n{sentence(c, n)}\n\n",
}


def generate(file, size):
    chance, number = random.Random(1), 0
    with file.open("wb") as output:
        while output.tell() < size:
            output.write(SHAPES[file.name](chance, number).encode("gb18030"))
            number += 1


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def child(step, file):
    from wikic import Wiki
    from wikic.sources.readers import read
    from wikic.sources.text import Origin

    def work(source):
        if step == "read":
            assert read(source.read_bytes(), Origin(source.name)).body
        else:
            assert Wiki(source.parent / "wiki", model="").ingest(source, compile=step == "compile").ok

    small = file.parent / "warm" / file.name
    small.parent.mkdir()
    generate(small, 2000)
    work(small)
    idle, start = peak(), time.process_time()
    work(file)
    print(json.dumps([time.process_time() - start, peak(), peak() - idle]))


def measure(step, shape, size):
    with tempfile.TemporaryDirectory() as folder:
        generate(file := Path(folder, shape), size)
        return json.loads(subprocess.check_output([sys.executable, __file__, "--child", step, file]))


def main(step="read", *shapes):
    for shape in shapes or SHAPES:
        small, large = (measure(step, shape, size) for size in (2_000_000, 20_000_000))
        print(
            f"{step:8}{shape:21}{small[0]:6.2f} s to {large[0]:6.2f} s, x{large[0] / small[0]:<6.1f}"
            f"{small[1]:4.0f} MB to {large[1]:4.0f} MB, x{large[1] / small[1]:.1f} "
            f"(+{small[2]:.0f} to +{large[2]:.0f})",
            flush=True,
        )


if __name__ == "__main__":
    child(sys.argv[2], Path(sys.argv[3])) if sys.argv[1:2] == ["--child"] else main(*sys.argv[1:])
