"""How the time of `wikic export` grows from 500 pages to 5,000, and how the site behaves at 5,000.

    PYTHONPATH=src:tests python benchmarks/export_scale.py [FOLDER] [--pages 500 5000] [--browser]

Each page is compiled by the built-in compiler from a generated source of its own. It has eight cited sentences
and names three other pages, the early ones most often, so that there are hubs. FOLDER keeps the wikis for the
next run. With --browser, search and the graph are timed in headless Chromium instead, at 5,000 pages.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from wikic import Wiki

FORMATS = ["html", "json", "graphml", "llms-txt", "okf"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aeiou"]
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
FRAMES = """async () => {
    const canvas = document.querySelector("canvas"), times = [];
    for (let n = 0; n < 40; n++) {
        const start = performance.now();
        canvas.dispatchEvent(new WheelEvent("wheel", {deltaY: n < 20 ? -40 : 40, clientX: 700, clientY: 400}));
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
    }
    return times;
}"""
KEYSTROKES = """async query => {
    const input = document.querySelector("input[name=q]"), hits = document.querySelector(".hits"), times = [];
    for (let length = 1; length <= query.length; length++) {
        const start = performance.now();
        input.value = query.slice(0, length);
        input.dispatchEvent(new Event("input"));
        while (hits.dataset.query !== input.value) await new Promise(done => setTimeout(done, 1));
        times.push(performance.now() - start);
    }
    return times;
}"""


def write_sources(folder, count):
    rng, unique = random.Random(count), {}
    while len(unique) < count:
        unique[" ".join("".join(rng.choices(SYLLABLES, k=3)).capitalize() for _ in range(2))] = None
    names = list(unique)
    folder.mkdir(parents=True)
    for name in names:
        others = [names[int(count * rng.random() ** 3)] for _ in range(3)]
        lead = (
            f"{name} is a stone mill on the river. {name} opened in {rng.randint(1700, 1950)}. "
            f"It has {rng.randint(2, 9)} wheels of oak and iron."
        )
        trade = " ".join(
            f"{name} {verb} {other} every spring."
            for verb, other in zip(("sends flour to", "buys grain from", "shares a boat with"), others, strict=True)
        )
        people = f"{name} employs {rng.randint(3, 90)} people. Visitors may see the mill on market days."
        (folder / f"{name}.md").write_text(f"# {name}\n\n{lead}\n\n{trade}\n\n{people}\n")


def compiled(folder, count):
    wiki = Wiki(folder / f"wiki-{count}", model="", base=[])
    if not (wiki.path / "entities").exists():
        write_sources(folder / f"sources-{count}", count)
        assert wiki.ingest(folder / f"sources-{count}").ok
    return wiki


def timed_export(root, format):
    """Pages, CPU seconds and wall seconds, without imports and with no cache."""
    import wikic.export.formats
    import wikic.export.site.routes
    import wikic.lint.run  # noqa: F401

    shutil.rmtree(root / ".wikic", ignore_errors=True)
    with tempfile.TemporaryDirectory() as out:
        cpu, wall = time.process_time(), time.perf_counter()
        pages = Wiki(root).export(format, Path(out) / "export").pages
        return pages, time.process_time() - cpu, time.perf_counter() - wall


def exports(folder, sizes, formats, repeats):
    roots = [compiled(folder, size).path for size in sizes]
    print("| Format |", " | ".join(f"{size:,} pages, CPU (wall)" for size in sizes), "| CPU ratio |")
    print("|---" * (len(sizes) + 2) + "|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for format in formats:
            turns = [[fresh.submit(timed_export, root, format).result() for root in roots] for _ in range(repeats)]
            runs = [statistics.median_low(of_one_size) for of_one_size in zip(*turns, strict=True)]
            assert all(pages >= size for (pages, _, _), size in zip(runs, sizes, strict=True))
            times = " | ".join(f"{cpu:.1f} s ({wall:.1f} s)" for _, cpu, wall in runs)
            print(f"| {format} | {times} | {runs[-1][1] / runs[0][1]:.1f} |", flush=True)


def browse(wiki):
    from playwright.sync_api import sync_playwright

    from wikic.view import Viewer

    start = time.perf_counter()
    with Viewer(wiki, port=0) as viewer, sync_playwright() as playwright:
        ready = time.perf_counter() - start
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.set_default_timeout(300_000)
        start = time.perf_counter()
        tab.goto(viewer.url)
        print(f"viewer: first page after {ready + time.perf_counter() - start:.1f} s")
        print(" ".join(tab.inner_text(".facts").split()))
        tab.focus("input[name=q]")
        tab.wait_for_selector("form[data-ready]")
        times = tab.evaluate(KEYSTROKES, "stone mill opened 1850")
        print(f"search: {times[0] / 1000:.1f} s for the first hits, then {statistics.median(times):.0f} ms a keystroke")
        start = time.perf_counter()
        tab.goto(viewer.url + "graph.html")
        tab.wait_for_selector("canvas[data-settled]")
        drawn = time.perf_counter() - start
        tab.wait_for_selector("canvas[data-settled=true]")
        print(f"graph: first drawn after {drawn:.1f} s, settled after {time.perf_counter() - start:.1f} s")
        print(f"graph: {statistics.median(tab.evaluate(FRAMES)):.0f} ms a frame while zooming (median)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--pages", nargs="+", type=int)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    parser.add_argument("--runs", type=int, default=1, help="give the median of so many, the sizes taking turns")
    parser.add_argument("--browser", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        if arguments.browser:
            browse(compiled(folder, (arguments.pages or [5000])[0]))
        else:
            exports(folder, arguments.pages or [500, 5000], arguments.formats, arguments.runs)


if __name__ == "__main__":
    main()
