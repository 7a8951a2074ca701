"""What an agent waits for in a large wiki, and whether batch files give the wiki of a live endpoint.

    PYTHONPATH=src:tests python benchmarks/agents.py [DATA_FOLDER] [--pages 10000]

With a DATA_FOLDER, the documents of its qa/hotpotqa and qa/xquad-zh are compiled both ways, by the mock model.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from lint_speed import generate
from support.model import MockModel
from support.tools import files

from wikic import Wiki


def cpu(work):
    """Seconds of CPU that some work takes, in this process and its children, and its result."""
    before = time.process_time() + sum(os.times()[2:4])
    result = work()
    return time.process_time() + sum(os.times()[2:4]) - before, result


def memory(root, pages):
    wiki = Wiki(root, model="")
    if pages:
        generate(root, pages)
    wiki.init(git=False)
    wiki.remember("Warm-up: the first operation builds the caches")
    wiki.context("warm-up")
    works = {
        "remember": lambda n: wiki.remember(f"Berth {n}: the chain is {n + 10} metres long"),
        "context": lambda n: wiki.context(f"How long is the chain at berth {n}?"),
        "orient": lambda n: wiki.orient(),
        "grep": lambda n: wiki.grep(r"chain is \d+"),
        "forget": lambda n: wiki.forget(f"Berth {n}"),
    }
    medians = {
        name: statistics.median(cpu(lambda n=n, work=work: work(n))[0] for n in range(5))
        for name, work in works.items()
    }
    print(f"{pages:,} pages:", ", ".join(f"{name} {seconds * 1000:.0f} ms" for name, seconds in medians.items()))
    print("  orient:", ", ".join(f"{len(wiki.orient(max_chars=n).text)} of {n} characters" for n in (2000, 500)))


def write_documents(data, folder):
    folder.mkdir()
    for name in ("hotpotqa", "xquad-zh"):
        for number, line in enumerate((data / "qa" / name / "corpus.jsonl").read_bytes().splitlines()):
            document = json.loads(line)
            (folder / f"{name}-{number}.md").write_text(f"# {document['title']}\n\n{document['text']}\n", "utf-8")


def batch(data, scratch):
    """Each round's results are shuffled, a tenth are repeated, and in the first two rounds a fifth are lost."""
    model, chance = MockModel(), random.Random(1)
    os.environ |= {"OPENAI_BASE_URL": model.url, "SOURCE_DATE_EPOCH": "1800000000"}
    write_documents(data, scratch / "documents")
    live, filed = (Wiki(scratch / name, model="mock") for name in ("live", "filed"))
    for wiki in (live, filed):
        sources = wiki.ingest(scratch / "documents", compile=False).sources
    report, rounds, spent = live.compile(), 0, 0.0
    while (step := cpu(lambda: filed.export_tasks(scratch / "tasks.jsonl")))[1].pending:
        requests = map(json.loads, (scratch / "tasks.jsonl").read_bytes().splitlines())
        results = [{"custom_id": r["custom_id"], "response": {"body": model.respond(r["body"]).body}} for r in requests]
        chance.shuffle(results)
        kept = results[len(results) // 5 * (rounds < 2) :]
        (scratch / "results.jsonl").write_text("".join(json.dumps(r) + "\n" for r in kept + kept[: len(kept) // 10]))
        spent += step[0] + cpu(lambda: filed.import_tasks(scratch / "results.jsonl"))[0]
        rounds += 1
    ours, theirs = files(filed.path), files(live.path)
    differing = sum(ours.get(path) != theirs.get(path) for path in ours.keys() | theirs.keys())
    print(f"{len(sources):,} sources, {len(report.created):,} pages, {report.usage.calls:,} calls when live")
    print(f"  through files: {rounds} rounds, {spent:.0f} s of CPU, {differing} of {len(theirs):,} files differ")
    model.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--pages", type=int, nargs="*", default=[0, 10_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for pages in arguments.pages:
            memory(Path(scratch) / f"pages-{pages}", pages)
        if arguments.data:
            batch(arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
