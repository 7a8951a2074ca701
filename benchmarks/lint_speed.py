"""How long `wikic lint` takes and how much memory it needs, beside proofwright where that is installed.

    PYTHONPATH=src:tests python benchmarks/lint_speed.py [--proofwright PROGRAM] [--beside SRC] [--pages 10000 100000]

Pages are 2.4 KB with five links each. There are a tenth as many sources, and ten planted broken links.
Figures are medians of `--runs`. SRC is the src folder of another version of wikic.
Each tool gets the same text in its own conventions, and must find the ten.
"""

import argparse
import hashlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

BROKEN = 10
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvw" for vowel in "aeiou"]


def generate(root, count, peer=False):
    """Writes a wiki, and returns the path of one of its pages."""
    rng, today = random.Random(1), date.today().isoformat()
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(1, 4))) for _ in range(5000)]
    unique = {}
    while len(unique) < count:
        unique["-".join(sorted(rng.sample(words, 3)))] = None
    names = list(unique)
    sentences = [" ".join(rng.choices(words, k=12)).capitalize() + "." for _ in range(5000)]
    home, prefix = (root / "wiki", "concepts/") if peer else (root, "")
    for folder in (home / "concepts", root / "raw"):
        folder.mkdir(parents=True)
    for number in range(count // 10):
        body = " ".join(rng.choices(sentences, k=28)) + "\n"
        digest = hashlib.sha256(body.encode()).hexdigest()
        (root / f"raw/source-{number}.md").write_text(f"---\ningested: {today}\nsha256: {digest}\n---\n{body}")
    for number, name in enumerate(names):
        title, source = name.replace("-", " ").title(), f"raw/source-{number // 10}.md"
        targets = [names[(number + 1) % count], *rng.sample(names, 4)]
        if number < BROKEN:
            targets[-1] = f"planted-gap-{number}"
        cite = "[1]" if peer else "[^1]"
        body = "\n\n".join(
            f"{' '.join(rng.choices(sentences, k=5 + (t == targets[0]) * 2))} See [[{prefix}{t}]].{cite}"
            for t in targets
        )
        notes = f"## References\n\n[1]. {source}" if peer else f"[^1]: [[{source[:-3]}]], line 5"
        head = f"title: {title}\ntype: concept\ncreated: {today}\nupdated: {today}\ntags: [topic]\nsources: [{source}]"
        (home / f"concepts/{name}.md").write_text(f"---\n{head}\n---\n# {title}\n\n{body}\n\n{notes}\n")
    entries = "".join(f"- [[{prefix}{name}]] — {rng.choice(sentences)}\n" for name in names)
    (home / "index.md").write_text(f"# Index\n\n## Concepts\n\n{entries}")
    (home / "log.md").write_text(f"# Log\n\n## [{today}] create | wiki\n")
    (root / ("wiki.toml" if peer else "SCHEMA.md")).write_text("" if peer else "## Tag taxonomy\n\n- topic\n")
    return home / f"concepts/{names[-1]}.md"


def measure(command, folder, source=Path(__file__).parents[1] / "src"):
    """Wall seconds, CPU seconds and peak megabytes of one run."""
    environment = {**os.environ, "PYTHONPATH": str(source)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, env=environment)
        usage = os.wait4(process.pid, 0)[2]
        wall = time.perf_counter() - started
        output.seek(0)
        printed = output.read().decode()
    assert all(f"planted-gap-{number}" in printed for number in range(BROKEN)), printed[:2000]
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--proofwright", type=os.path.abspath, default=shutil.which("proofwright"))
    parser.add_argument("--beside", type=os.path.abspath)
    parser.add_argument("--pages", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    lint, first, seconds, walls = [sys.executable, "-m", "wikic", "lint"], arguments.pages[0], {}, {}
    for count in arguments.pages:
        with tempfile.TemporaryDirectory() as scratch:
            ours, theirs = Path(scratch, "wikic"), Path(scratch, "peer")
            page, runs = generate(ours, count), {}
            if beside := arguments.proofwright and count == first:
                generate(theirs, count, peer=True)
            for _ in range(arguments.runs):
                if beside:
                    peer = [arguments.proofwright, "check", "--config", "wiki.toml"]
                    runs.setdefault("proofwright", []).append(measure(peer, theirs))
                if arguments.beside:
                    shutil.rmtree(ours / ".wikic", ignore_errors=True)
                    runs.setdefault("other version, no cache", []).append(measure(lint, ours, arguments.beside))
                shutil.rmtree(ours / ".wikic", ignore_errors=True)
                runs.setdefault("wikic, no cache", []).append(measure(lint, ours))
                page.write_text(page.read_text().replace("\n\n", f"\n\nAlso see [[{page.stem}]].\n\n", 1))
                runs.setdefault("wikic, one page edited", []).append(measure(lint, ours))
            for name, figures in runs.items():
                wall, cpu, megabytes = (sorted(column)[len(column) // 2] for column in zip(*figures, strict=True))
                seconds[count, name], walls[name], ratio = cpu, wall, ""
                if count != first:
                    ratio = f"{cpu / seconds[first, name]:.1f} times the CPU of {first:,} pages"
                elif beside and name != "proofwright":
                    times = walls["proofwright"] / wall, seconds[first, "proofwright"] / cpu
                    ratio = "proofwright needs {:.1f} times as long and {:.1f} times the CPU".format(*times)
                print(f"{count:>7,} pages  {name:24}{wall:6.2f} s wall {cpu:6.2f} s CPU {megabytes:5.0f} MB  {ratio}")


if __name__ == "__main__":
    main()
