"""What compiling real documents costs with a real model, beside what --dry-run foretold.

usage: real_cost.py FOLDER STEP...

Each STEP is a folder of sources, ingested in turn into FOLDER/wiki. The model answers in FOLDER/requests.
"""

import os
import shutil
import sys
from collections import Counter
from pathlib import Path

from exchange import replies
from support.model import MockModel

from wikic import Wiki
from wikic.language.words import estimate_tokens


def compile_step(wiki, step, folder, sent, returned):
    foretold, tokens = wiki.ingest(step, dry_run=True).estimate, Counter()
    wiki.ingest(step, compile=False)
    rounds = 0
    while tasks := wiki.next_tasks().tasks:
        answers, rounds = replies(folder, tasks), rounds + 1
        for task in tasks:
            prompt = "".join(message["content"] for message in task.messages)
            sent[task.kind] += len(prompt)
            returned[task.kind] += len(answers[task.id])
            tokens.update(calls=1, sent=estimate_tokens(prompt), returned=estimate_tokens(answers[task.id]))
        if refused := wiki.submit(answers).refused:
            sys.exit("\n".join(f"{refusal.id}: {refusal.reason}" for refusal in refused))
    return (
        f"{step.name}: {rounds} rounds, {tokens['calls']} calls, {tokens['sent']} tokens in, {tokens['returned']} out. "
        f"Foretold: {foretold.calls}, {foretold.input_tokens}, {foretold.output_tokens}."
    )


def main(folder, steps):
    os.environ["OPENAI_BASE_URL"] = MockModel().url  # A dry run may ask a server for its window.
    shutil.rmtree(folder / "wiki", ignore_errors=True)
    wiki, sent, returned = Wiki(folder / "wiki", model="strong"), Counter(), Counter()
    wiki.init()
    print(*[compile_step(wiki, step, folder / "requests", sent, returned) for step in steps], sep="\n")
    size = sum(len(path.read_text("utf-8")) for step in steps for path in step.iterdir())
    print(f"Characters per source character, of {size}:")
    for kind in (*sent, "all"):
        into, out = (count.total() if kind == "all" else count[kind] for count in (sent, returned))
        print(f"{kind:8}in {into / size:.2f}  out {out / size:.2f}  in + 5 out {(into + 5 * out) / size:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(step) for step in sys.argv[2:]])
