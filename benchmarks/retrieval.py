"""Retrieval quality on public question sets, through the public API and the built-in compiler.

    PYTHONPATH=src:tests python benchmarks/retrieval.py QA_FOLDER [--sets ...] [--keep DIR] [--embeddings MODEL]

QA_FOLDER has a folder for each set, with `corpus.jsonl` ({id, title, text}) and `questions.jsonl`
({id, question, answers, gold}). Each figure is given for all questions, for the half that the settings
were chosen on, and for the half that was held out.
"""

import argparse
import json
import tempfile
import zlib
from pathlib import Path
from statistics import mean

from wikic import Wiki

RECALL = ("hotpotqa", "2wiki", "musique", "cmrc2018")
READING = ("xquad-en", "xquad-zh")


def rows(file):
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line]


def is_held_out(question):
    return zlib.crc32(question["id"].encode()) % 2 == 1


def build(folder, documents):
    """A wiki of some documents, and the raw file of each by its id. One that is there already is used again."""
    (folder / "documents").mkdir(parents=True, exist_ok=True)
    wiki, raws = Wiki(folder / "wiki", model="", base=()), folder / "raws.json"
    if not raws.exists():
        for document in documents:
            text = f"# {document['title']}\n\n{document['text']}\n"
            (folder / "documents" / f"{document['id']}.md").write_text(text, "utf-8")
        wiki.init(git=False)
        sources = wiki.ingest(folder / "documents").sources
        raws.write_text(json.dumps({Path(source.input).stem: source.raw for source in sources}))
    return wiki, json.loads(raws.read_text())


def report(label, scored):
    halves = [[score for question, score in scored if is_held_out(question) == held] for held in (False, True)]
    figures = "".join(f"{100 * mean(scores):10.1f}" for scores in (halves[0] + halves[1], *halves))
    print(f"{label:<52}{figures}{len(scored):11}", flush=True)


def recall(name, folder, corpus, questions, embeddings):
    wiki, raws = build(folder / name, corpus)

    def found(question):
        hits = {hit.path for hit in wiki.search(question["question"], 5, "raw", embeddings=embeddings)}
        return mean(raws[gold] in hits for gold in question["gold"])

    report(f"{name}: recall@5", [(question, found(question)) for question in questions])


def has_answer(question, text):
    return any(answer in text for answer in question["answers"])


def packs(name, folder, corpus, questions, embeddings):
    wiki, _ = build(folder / name, corpus)
    texts = [(question, wiki.context(question["question"], embeddings=embeddings).text) for question in questions]
    assert all(len(text) <= 1200 for _, text in texts)
    report(f"{name}: answer in the context pack", [(question, has_answer(question, text)) for question, text in texts])


def refusals(name, folder, corpus, questions, embeddings):
    """Each half of the articles is left out in turn."""
    absent, present, empty = [], [], []
    for half in (0, 1):
        wiki, raws = build(folder / f"{name}-{half}", corpus[half::2])
        for question in questions:
            answer = wiki.query(question["question"], embeddings=embeddings)
            (present if question["gold"][0] in raws else absent).append((question, answer))
            if question["gold"][0] not in raws:
                empty.append((question, not wiki.context(question["question"], embeddings=embeddings).items))
    report(f"{name}: refused, article left out", [(question, not a.answered) for question, a in absent])
    report(f"{name}: refused, article there", [(question, not a.answered) for question, a in present])
    report(f"{name}: answer in the quoted passages", [(q, has_answer(q, a.answer)) for q, a in present])
    report(f"{name}: empty context pack, article left out", empty)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=RECALL + READING, choices=RECALL + READING)
    parser.add_argument("--keep", type=Path, help="build the wikis here, and use them again next time")
    parser.add_argument("--embeddings", default="", help="an embedding model at WIKIC_EMBEDDINGS_URL")
    arguments = parser.parse_args()
    data = arguments.data / "qa" if (arguments.data / "qa").is_dir() else arguments.data
    print(f"{'Per cent':<52}{'all':>10}{'tuned':>10}{'held out':>10}{'questions':>11}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.sets:
            corpus, questions = (rows(data / name / f"{part}.jsonl") for part in ("corpus", "questions"))
            for measure in (recall,) if name in RECALL else (packs, refusals):
                measure(name, arguments.keep or Path(scratch), corpus, questions, arguments.embeddings)


if __name__ == "__main__":
    main()
