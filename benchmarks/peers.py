"""wikic beside two other wiki compilers, each freshly installed and on its defaults.

usage: peers.py [REPORTS_FOLDER]

All three compile the same 30 reports against one loopback mock, which answers after 200 ms, names each
source's topics and keeps their first three sentences. For wikic it rewords each one, so that all are verified.
They get an empty home folder. Neither peer has telemetry to turn off. The installs stay in build/peers. It needs npm.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

from corpus import FACT, first_three, reworded, write_reports
from support.model import MockModel, Raw, completion
from support.tools import ROOT

INSTALLS = ROOT / "build" / "peers"
RUNS = 5
SYNTO_SETTINGS = """\
[providers.default]
name = "custom"
url = "{url}"
[models.fast]
provider = "default"
model = "mock"
ctx = 16384
[models.heavy]
provider = "default"
model = "mock"
ctx = 32768
"""

Run = namedtuple("Run", "folder command wall cpu calls facts")


def pip_install(name, requirement):
    home = INSTALLS / name
    if not home.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin/pip", "install", "--quiet", requirement], check=True, capture_output=True)
    return home / "bin" / name, next(home.glob("lib/*/site-packages"))


def npm_install(name, requirement):
    subprocess.run(["npm", "install", "--silent", "--prefix", INSTALLS / name, requirement], check=True)
    return INSTALLS / name / "node_modules/.bin" / name, INSTALLS / name / "node_modules"


def megabytes(folder):
    """Without bytecode, or the installer's own packages."""
    tops = (top for top in folder.iterdir() if not re.match(r"(pip|setuptools|pkg_resources)\b", top.name))
    files = (file for top in tops for file in (top, *top.rglob("*")) if file.is_file() and not file.is_symlink())
    return sum(file.stat().st_size for file in files if file.suffix != ".pyc") / 1e6


def answer_peers(asked):
    """The same topics and facts as wikic's mock gives, in each peer's own protocol."""
    if "messages" not in asked.body:
        texts = asked.body["input"] if isinstance(asked.body["input"], list) else [asked.body["input"]]
        return Raw({"data": [{"index": n, "embedding": [0.5] * 8} for n in range(len(texts))]})
    prompt = "\n".join(message["content"] for message in asked.body["messages"])
    topics = list(dict.fromkeys(re.findall(r"Regarding (\w+ \w+),", prompt)))
    if asked.body.get("tools"):
        concepts = [{"concept": topic, "summary": f"About {topic}.", "is_new": True} for topic in topics]
        call = {"name": "extract_concepts", "arguments": json.dumps({"concepts": concepts})}
        return completion(None, "tool_calls", tool_calls=[{"id": "1", "type": "function", "function": call}])
    if title := re.search(r'(?:page about|wiki article:?) "(.+?)"', prompt):
        facts = " ".join(dict.fromkeys(re.findall(rf"Regarding {title[1]}, trial {FACT}[^.]*\.", prompt)))
        return {"title": title[1], "content": facts, "tags": []} if "wiki editor" in prompt else facts
    concepts = [{"name": topic, "aliases": []} for topic in topics]
    return {"summary": "A report.", "concepts": concepts, "suggested_topics": topics, "quality": "high"}


def seconds(command, folder, model):
    settings = {"HOME": str(folder.parent), "PATH": os.environ["PATH"], "DO_NOT_TRACK": "1"}
    settings |= {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none", "WIKIC_MODEL": "mock"}
    settings |= {"LLMWIKI_PROVIDER": "openai", "LLMWIKI_MODEL": "mock"}
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - started


def prepare(name, program, folder, sources, model):
    """Lay out a project with the sources in place. Returns the command that compiles it."""
    if name == "synto":
        seconds([program, "init", ".", "--non-interactive"], folder, model)
        (folder / "synto.toml").write_text(SYNTO_SETTINGS.format(url=model.url))
    inbox = folder / {"wikic": "notes", "synto": "raw", "llmwiki": "sources"}[name]
    inbox.mkdir(exist_ok=True)
    for source in sources:
        shutil.copy(source, inbox)
    arguments = {"wikic": ["ingest", "notes"], "synto": ["run", "--vault", ".", "--auto-approve"]}
    return [program, *arguments.get(name, ["compile"])]


def cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def compile_once(name, program, folder, sources, model):
    folder.mkdir(parents=True)
    model.intercept = (lambda asked: None) if name == "wikic" else answer_peers
    command = prepare(name, program, folder, sources, model)
    model.calls.clear()
    before = cpu_of_children()
    wall = seconds(command, folder, model)
    calls = sum("messages" in asked.body for asked in model.calls)
    pages = [*folder.glob("wiki/*.md"), *folder.glob("wiki/concepts/*.md")]
    facts = set(re.findall(FACT, "".join(page.read_text() for page in pages)))
    return Run(folder, command, wall, cpu_of_children() - before, calls, len(facts))


def main(reports, scratch):
    sources = sorted(reports.glob("src*.md"))[:30]
    tools = {
        "wikic": pip_install("wikic", ROOT),
        "synto": pip_install("synto", "synto==0.8.0"),
        "llmwiki": npm_install("llmwiki", "llm-wiki-compiler@1.3.0"),
    }
    model = MockModel(delay=0.2)
    model.read, model.write = first_three, reworded
    runs = {name: [] for name in tools}
    for number in range(RUNS):  # The tools take turns, so that a change in the machine's load meets them all.
        for name, (program, _) in tools.items():
            runs[name].append(compile_once(name, program, scratch / f"{name}{number}" / "project", sources, model))
    columns = ["MB", "--help, s", "30 sources, s", "of it CPU, s", "calls", "facts", "nothing to do, s"]
    print(f"{'':10}" + "".join(f"{column:>18}" for column in columns))
    for name, (program, packages) in tools.items():
        last = runs[name][-1]
        again = [program, "compile"] if name == "wikic" else last.command
        idle, helping = (
            statistics.median(seconds(arguments, last.folder, model) for _ in range(RUNS))
            for arguments in (again, [program, "--help"])
        )
        wall = statistics.median(run.wall for run in runs[name])
        cpu = statistics.median(run.cpu for run in runs[name])
        figures = [round(megabytes(packages)), helping, wall, cpu, last.calls, last.facts, idle]
        print(f"{name:10}" + "".join(f"{figure:18.3g}" for figure in figures), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        given = Path(sys.argv[1]) if sys.argv[1:] else write_reports(Path(temporary, "reports"))
        main(given, Path(temporary))
