"""What an agent waits for in a large wiki, and whether batch files give the wiki of a live endpoint.

    PYTHONPATH=src:tests python benchmarks/agents.py [DATA_FOLDER] [--pages 10000] [--facts 50] [--no-hooks]

With a DATA_FOLDER, the documents of its qa/hotpotqa and qa/xquad-zh are compiled both ways, by the mock model.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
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


def write_facts(root, count):
    """Topics of five facts each, in English and Chinese by turns."""
    (root / "memory").mkdir(exist_ok=True)
    for topic in range(count // 5):
        wording = (
            "服务 {} 的第 {} 条约定：发布前先跑测试。"
            if topic % 2
            else "Service {} must pass check {} before a release."
        )
        facts = "".join(f"- {wording.format(topic, number)}\n" for number in range(5))
        (root / f"memory/service-{topic}.md").write_text(f"# Service {topic}\n\n{facts}", "utf-8")


def hooks(root):
    """Whole processes by turns, as a client starts them. The end hook is timed by the clock."""

    # An installed wikic has its bytecode cached.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(root.parent / "bytecode")}

    def run(*arguments, **event):
        command = [sys.executable, "-m", "wikic", *arguments, "--wiki", str(root)]
        return subprocess.run(
            command, input=json.dumps(event).encode(), capture_output=True, check=True, env=env
        ).stdout

    word = next(root.glob("concepts/*.md"), Path("berth")).stem.replace("-", " ")
    for prompt in (f"What must {word} pass before a release?", f"{word} 发布前要做什么？"):
        works = {
            "search": lambda prompt=prompt: run("search", prompt),
            "prompt hook": lambda prompt=prompt: run("hook", "run", hook_event_name="UserPromptSubmit", prompt=prompt),
            "start hook": lambda: run("hook", "run", hook_event_name="SessionStart"),
        }
        assert all(work() for work in works.values())
        rounds = [[cpu(work)[0] for work in works.values()] for _ in range(7)]
        medians = dict(zip(works, map(statistics.median, zip(*rounds, strict=True)), strict=True))
        ratio = medians["prompt hook"] / medians["search"]
        print(f"  {prompt}", ", ".join(f"{name} {s * 1000:.0f} ms" for name, s in medians.items()), f"({ratio:.2f}x)")
    transcript = root.with_suffix(".jsonl")
    transcript.write_text((json.dumps({"role": "user", "content": "Always sign commits."}) + "\n") * 20_000)
    start = time.perf_counter()
    run("hook", "run", hook_event_name="SessionEnd", transcript_path=str(transcript))
    returned = time.perf_counter() - start
    while not (root / ".wikic/distilled-turns").exists() and time.perf_counter() < start + 120:
        time.sleep(0.1)
    print(f"  end hook: returned after {returned * 1000:.0f} ms, distilled after {time.perf_counter() - start:.1f} s")


def memory(root, pages, facts):
    wiki = Wiki(root, model="")
    if pages:
        generate(root, pages)
    wiki.init(git=False)
    write_facts(root, facts)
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
    parser.add_argument("--facts", type=int, default=50)
    parser.add_argument("--no-hooks", action="store_true", help="For a version that has none.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for pages in arguments.pages:
            memory(Path(scratch) / f"pages-{pages}", pages, arguments.facts)
            if not arguments.no_hooks:
                hooks(Path(scratch) / f"pages-{pages}")
        if arguments.data:
            batch(arguments.data, Path(scratch))


if __name__ == "__main__":
    main()
