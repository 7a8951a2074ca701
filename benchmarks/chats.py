"""How many of the turns that answer a question about a long conversation are in the default context pack.

    PYTHONPATH=src:tests python benchmarks/chats.py DATA_FOLDER [--keep DIR]

`chats/locomo.jsonl` has a conversation on each line: dated `chats` of `turns`, and `questions` with their `gold` turns.
A turn is in a pack when one of its sentences of over 25 characters is.
"""

import argparse
import re
import tempfile
from pathlib import Path
from statistics import mean

from retrieval import report, rows

from wikic import Wiki


def build(folder, conversation):
    wiki = Wiki(folder / "wiki", model="", base=())
    if not wiki.path.exists():
        (folder / "chats").mkdir(parents=True)
        for number, chat in enumerate(conversation["chats"], 1):
            turns = "\n\n".join(f"{turn['speaker']}: {turn['text']}" for turn in chat["turns"])
            (folder / "chats" / f"chat-{number}.md").write_text(f"---\ndate: {chat['date']}\n---\n{turns}\n", "utf-8")
        wiki.init(git=False)
        wiki.ingest(folder / "chats")
    return wiki


def is_in(pack, turn):
    return any(len(sentence) > 25 and sentence in pack for sentence in re.split(r"(?<=[.!?])\s+", turn))


def scores(folder, conversation):
    """Each question, with whether each of its gold turns is in its pack."""
    wiki = build(folder, conversation)
    turns = {turn["id"]: turn["text"] for chat in conversation["chats"] for turn in chat["turns"]}
    for question in conversation["questions"]:
        pack = wiki.context(question["question"]).text
        if found := [is_in(pack, turns[gold]) for gold in question["gold"] if gold in turns]:
            yield {"id": question["question"]}, found


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="build the wikis here, and use them again next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, conversations = arguments.keep or Path(scratch), rows(arguments.data / "chats/locomo.jsonl")
        scored = [score for one in conversations for score in scores(folder / one["id"], one)]
    print(f"{'Per cent':<52}{'all':>10}{'tuned':>10}{'held out':>10}{'count':>11}")
    report("gold turns in the pack, mean over questions", [(question, mean(found)) for question, found in scored])
    report("gold turns in the pack, over all turns", [(question, one) for question, found in scored for one in found])


if __name__ == "__main__":
    main()
