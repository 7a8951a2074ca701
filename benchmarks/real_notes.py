"""What ingesting real notes costs with no model, beside another version of wikic if one is given.

    PYTHONPATH=tests python benchmarks/real_notes.py NOTES... [--beside SRC] [--only cost memory growth extremes]

NOTES are folders of Markdown, such as the raw/ folders of public wikis. SRC is the other version's src folder.

cost    300 notes of at most 8 KB: CPU to ingest them and answer one search, and the size of _meta/.
memory  peak memory of the largest process, for 1,000 and 10,000 sources that are cut from the notes.
growth  CPU of one more source in wikis of 200 and 2,000 generated reports, each on 5 of 60 topics.
extremes  300 KB and 1.2 MB of Chinese with no punctuation, and a PDF of 0.5 MB that unpacks to 500 MB.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from corpus import survey, topic

from wikic.markdown import frontmatter


def measure(source, *arguments, may_fail=False):
    """CPU seconds and peak MiB of one command, with its workers."""
    environment = {**os.environ, "PYTHONPATH": str(source), "WIKIC_MODEL": ""}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
    command = [sys.executable, "-m", "wikic", *map(str, arguments)]
    with tempfile.TemporaryFile() as output:
        _, status, usage = os.wait4(subprocess.Popen(command, env=environment, stdout=output, stderr=output).pid, 0)
        output.seek(0)
        said = output.read().decode()
    assert status == 0 or may_fail or "created" in said, said[-2000:]  # Among real notes, a few have no text.
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def written(folder, texts):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"note{number:05}.md").write_text(text, "utf-8")
    return folder


def pieces(notes):
    """Each note cut at blank lines into pieces of 500 characters or more, under its title."""
    for note in notes:
        document, piece, number = frontmatter.parse(note), "", 0
        for paragraph in document.body.split("\n\n"):
            piece += f"{paragraph}\n\n"
            if len(piece) >= 500 and piece.count("```") % 2 == 0:
                number += 1
                yield frontmatter.dump({"title": f"{document.text('title') or 'Note'}, part {number}"}) + piece
                piece = ""


def cost(versions, notes, scratch, _):
    folder = written(scratch / "notes", [note for note in notes if 300 < len(note.encode()) <= 8000][:300])
    for name, source in versions.items():
        runs = []
        for run in range(3):
            wiki = scratch / f"{name}{run}"
            ingest, _ = measure(source, "ingest", folder, "--wiki", wiki)
            runs.append(ingest + measure(source, "search", "agent memory", "--wiki", wiki)[0])
        times = size(wiki / "_meta") / size(folder)
        print(f"{name:8}{size(folder) / 1e6:.2f} MB: {min(runs):.1f} s of CPU, _meta/ is {times:.1f} times", flush=True)


def memory(versions, notes, scratch, sizes):
    cut = list(dict.fromkeys(pieces(notes)))
    random.Random(1).shuffle(cut)
    for count in sizes or (1000, 10_000):
        assert len(cut) >= count, f"The notes give only {len(cut)} sources."
        folder = written(scratch / f"sources{count}", cut[:count])
        for name, source in versions.items():
            cpu, peak = measure(source, "ingest", folder, "--wiki", scratch / f"{name}{count}")
            print(f"{name:8}{count:,} sources, {size(folder) / 1e6:.1f} MB: {peak:.0f} MiB, {cpu:.0f} s", flush=True)


def report(number):
    return survey(number, [topic(n) for n in random.Random(number).sample(range(60), 5)], defines=number < 100)


def growth(versions, _, scratch, sizes):
    for count in sizes or (200, 2000):
        folder = written(scratch / f"reports{count}", map(report, range(count)))
        extras = sorted(written(scratch / f"extra{count}", map(report, range(90_000, 90_003))).iterdir())
        for name, source in versions.items():
            wiki = scratch / f"{name}{count}"
            cpu, peak = measure(source, "ingest", folder, "--wiki", wiki)
            more = min(measure(source, "ingest", extra, "--wiki", wiki)[0] for extra in extras)
            print(f"{name:8}{count:,} reports: {cpu:.0f} s, {peak:.0f} MiB; one more: {more:.2f} s", flush=True)


def expanding_pdf():
    packer = zlib.compressobj(9)
    stream = b"".join(packer.compress(b" " * 10**6) for _ in range(500)) + packer.flush()
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R >>",
        b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def extremes(versions, notes, scratch, _):
    hanzi = "".join(re.findall("[\u4e00-\u9fff]+", "".join(notes))) * 10
    files = {f"chinese{length}.md": hanzi[:length].encode() for length in (100_000, 400_000)}
    for file, data in (files | {"expanding.pdf": expanding_pdf()}).items():
        (scratch / file).write_bytes(data)
        for name, source in versions.items():
            wiki = scratch / f"{name}-{file}"
            cpu, peak = measure(source, "ingest", scratch / file, "--wiki", wiki, may_fail=file.endswith(".pdf"))
            print(f"{name:8}{file}, {len(data) / 1000:.0f} KB: {cpu:.1f} s, {peak:.0f} MiB", flush=True)


def main():
    parts = {part.__name__: part for part in (cost, memory, growth, extremes)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path, nargs="+")
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--sizes", type=int, nargs="+", help="other numbers of sources, for memory and growth")
    arguments = parser.parse_args()
    files = sorted(file for folder in arguments.notes for file in folder.rglob("*.md"))
    notes = [file.read_text("utf-8", "replace") for file in files]
    random.Random(1).shuffle(notes)
    versions = {"this": Path(__file__).parents[1] / "src"} | ({"beside": arguments.beside} if arguments.beside else {})
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](versions, notes, Path(scratch), arguments.sizes)


if __name__ == "__main__":
    main()
