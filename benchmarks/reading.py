"""How well real web pages and PDFs are read.

    PYTHONPATH=src:tests python benchmarks/reading.py DATA_FOLDER

DATA_FOLDER holds html/ and pdf/, each with a manifest.jsonl. docs/benchmarks.md says where the files come from.
"""

import gc
import io
import json
import logging
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import pypdf
from lxml.html import fromstring
from markdown_it import MarkdownIt

from wikic.errors import SourceError
from wikic.sources import Policy
from wikic.sources.readers import read
from wikic.sources.text import Origin

GARBLED = re.compile("\ufffd|Ã[\x80-\xbf]|â€|锟斤拷")


def manifest(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_text("utf-8").splitlines()]


def plain(markdown):
    rendered = MarkdownIt("commonmark").enable("table").render(markdown)
    return " ".join(fromstring(f"<div>{rendered}</div>").text_content().split())


def grams(text, n):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + n]) for at in range(max(1, len(words) - n + 1)))


def overlap(found, expected, n):
    found, expected = grams(found, n), grams(expected, n)
    shared = (found & expected).total()
    return shared / found.total(), shared / expected.total()


def f1(precision, recall):
    return 2 * precision * recall / (precision + recall)


def web_pages(folder):
    scores, snippets, garbled = [], Counter(), 0
    for page in manifest(folder):
        text = plain(read((folder / page["file"]).read_bytes(), Origin(page["file"], page["url"])).body)
        garbled += bool(GARBLED.search(text))
        if "must_contain" in page:
            wanted, unwanted = (
                [" ".join(s.split()) in text for s in page[k]] for k in ("must_contain", "must_not_contain")
            )
            snippets.update(found=sum(wanted), missed=wanted.count(False), extra=sum(unwanted))
            print(f"  {page['id']}  {sum(wanted)} of {len(wanted)} wanted, {sum(unwanted)} of {len(unwanted)} unwanted")
        else:
            scores.append(overlap(text, (folder / f"{page['id']}.txt").read_text("utf-8"), 4))
            print(f"  {page['id']}   precision {scores[-1][0]:.3f}, recall {scores[-1][1]:.3f}")
    print(f"Full-text pages: F1 {f1(*map(statistics.mean, zip(*scores, strict=True))):.3f} on word 4-grams")
    found = snippets["found"]
    print(f"Snippet pages: F1 {f1(found / (found + snippets['extra']), found / (found + snippets['missed'])):.3f}")
    print(f"Garbled pages: {garbled}")


def cpu_seconds(work):
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def race(data, expected):
    def ours():
        return read(data, Origin("book.pdf")).body

    def alone():
        return "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)

    rounds = [(cpu_seconds(ours), cpu_seconds(alone)) for _ in range(3)]
    fast, slow = map(statistics.median, zip(*rounds, strict=True))
    print(f"    {fast:.2f} s against {slow:.2f} s for pypdf alone: {slow / fast:.1f} times faster")
    print(f"    word F1 {f1(*overlap(plain(ours()), expected, 1)):.3f}, pypdf {f1(*overlap(alone(), expected, 1)):.3f}")


def pdfs(folder):
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    for entry in manifest(folder):
        data = (folder / entry["file"]).read_bytes()
        for password in dict.fromkeys([None, entry["password"]]):
            try:
                text = read(data, Origin(entry["file"]), Policy(password=password))
            except SourceError as error:
                print(f"  {entry['file']}: refused. {error}")
                continue
            letters = "".join(plain(text.body).split())
            cjk = len(re.findall("[\u3040-\u30ff\u4e00-\u9fff]", letters))
            print(f"  {entry['file']}: {len(letters):,} characters, {cjk:,} of them CJK.", *text.warnings)
        if "expected_text" in entry:
            race(data, (folder / entry["expected_text"]).read_text("utf-8"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    web_pages(Path(sys.argv[1]) / "html")
    pdfs(Path(sys.argv[1]) / "pdf")
