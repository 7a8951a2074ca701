"""A random sample of the subject pages that the built-in compiler makes from real notes, for a reader to judge.

    PYTHONPATH=src:tests python benchmarks/quoted_pages.py DATA_FOLDER NOTES... [--also FOLDER] [--count N] [--seed N]

The notes are drawn in equal shares from the folders NOTES, such as the raw/ folders of public wikis. A folder with less
than its share gives all that it has. They go into one wiki with a conversation of `chats/locomo.jsonl` and all of
FOLDER. 30 of its subject pages are printed.
"""

import argparse
import random
import tempfile
from pathlib import Path

from chats import build
from retrieval import rows

SAMPLE = 30


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("notes", type=Path, nargs="+")
    parser.add_argument("--also", type=Path, nargs="*", default=[])
    parser.add_argument("--count", type=int, default=100, help="how many notes to draw")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance, share = random.Random(arguments.seed), arguments.count // len(arguments.notes)
    folders = [sorted(folder.rglob("*.md")) for folder in arguments.notes]
    notes = [note for folder in folders for note in chance.sample(folder, min(share, len(folder)))]
    with tempfile.TemporaryDirectory() as scratch:
        wiki = build(Path(scratch), chance.choice(rows(arguments.data / "chats/locomo.jsonl")))
        wiki.ingest(*notes, *arguments.also)
        pages = sorted(page for name in ("entities", "concepts", "comparisons") for page in wiki.path.glob(f"{name}/*"))
        print(f"{len(notes)} notes, {len(pages)} subject pages")
        for page in chance.sample(pages, min(SAMPLE, len(pages))):
            print(f"\n======== {page.relative_to(wiki.path)}\n{page.read_text('utf-8')}")


if __name__ == "__main__":
    main()
