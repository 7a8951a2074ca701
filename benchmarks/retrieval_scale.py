"""What a search and a query cost on 100 pages and on 10,000.

    PYTHONPATH=src:tests python benchmarks/retrieval_scale.py [--keep DIR]

Each page is compiled from a generated source of its own. Times are for a whole `wikic search` process, and
the two sizes take turns. The mock model asks for all that it may, so the tokens are those of the worst case.
"""

import argparse
import os
import random
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from support.answers import reply
from support.model import MockModel
from support.tools import command, environment

from wikic import Wiki
from wikic.language.words import estimate_tokens

SIZES = (100, 10_000)
SYLLABLES = "ba cor del fen gar hol kir lam mor nes ol pen quin ros sel tor ul ven wick yar zen".split()
KINDS = "Bridge Mill Harbour Tower Canal School Market Quarry".split()


def name(number):
    letters = "".join(SYLLABLES[number // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(4))
    return f"{letters.capitalize()} {KINDS[number % len(KINDS)]}"


def source(number, size):
    chance = random.Random(number)

    def words(count):
        return " ".join(name(int(chance.paretovariate(0.4))).split()[0].lower()[::-1] for _ in range(count))

    return (
        f"# {name(number)}\n\n{name(number)} is a landmark near {name(chance.randrange(size))}. "
        f"{name(number)} opened in {1700 + number % 300}. It is known for its {words(12)}. It also has {words(12)}.\n"
    )


def build(folder, size):
    wiki = Wiki(folder / "wiki", model="", base=())
    if not (wiki.path / "entities").exists():
        (folder / "sources").mkdir(parents=True, exist_ok=True)
        for number in range(size):
            (folder / "sources" / f"{number}.md").write_text(source(number, size))
        wiki.init(git=False)
        wiki.ingest(folder / "sources")
    return wiki


def timed(wiki, text):
    """The wall and CPU seconds of one process."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall, cpu = time.perf_counter(), used()
    subprocess.run(command("search", text, "--wiki", wiki.path), env=environment(), check=True, capture_output=True)
    return time.perf_counter() - wall, used() - cpu


def tokens_sent(wiki, question):
    model = MockModel()

    def look_further(asked):
        numbers = range(10 * len(model.calls), 10 * len(model.calls) + 3)
        return reply(search=[f"landmark {name(n)}" for n in numbers], read=["overview", "log", name(numbers[0] + 4)])

    model.handlers["answer"] = look_further
    os.environ["OPENAI_BASE_URL"] = model.url
    Wiki(wiki.path, model=f"mock-{time.time_ns()}", base=()).query(question)
    model.close()
    return [sum(estimate_tokens(message["content"]) for message in asked.body["messages"]) for asked in model.calls]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", nargs="?", help="not used")
    parser.add_argument("--keep", type=Path, help="build the wikis here, and use them again next time")
    parser.add_argument("--sizes", type=int, nargs=2, default=SIZES, help="the numbers of pages")
    arguments = parser.parse_args()
    keep, sizes = arguments.keep, arguments.sizes
    with tempfile.TemporaryDirectory() as scratch:
        # An installed package has its bytecode. Without it, compiling would hide the difference between the sizes.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = scratch
        wikis = [build((keep or Path(scratch)) / str(size), size) for size in sizes]
        for size, wiki in zip(sizes, wikis, strict=True):
            for index in (wiki.path / ".wikic").glob("search-*"):
                index.unlink()
            print(f"{size:>6} pages: the first search builds the index in {timed(wiki, 'mill')[1]:.1f} s of CPU")
        for text in (name(57), f"When did the landmark near {name(57)} open?"):
            runs = [[timed(wiki, text) for wiki in wikis] for _ in range(9)]
            for label, part in (("wall", 0), ("CPU", 1)):
                small, large = (median(run[at][part] for run in runs) for at in (0, 1))
                print(f"{text!r}, {label}: {small * 1000:.0f} ms and {large * 1000:.0f} ms, {large / small:.2f} times")
        for size, wiki in zip(sizes, wikis, strict=True):
            sent = tokens_sent(wiki, f"Which landmark opened near {name(57)}, and what is it known for?")
            print(f"{size:>6} pages: a query sends {sum(sent)} tokens in {len(sent)} calls, at most {max(sent)} in one")


if __name__ == "__main__":
    main()
