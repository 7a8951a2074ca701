"""The verifier with a real model, against people's labels of whether evidence supports a statement.

usage: verifier.py DATA_FOLDER FOLDER

The model answers in FOLDER. It sees shuffled statements with planted ones among them, as on a page.
"""

import json
import random
import sys
from pathlib import Path

from exchange import replies

from wikic.llm.batch import make_task
from wikic.llm.calls import pack
from wikic.llm.requests import Reply
from wikic.verify.statements import UNTESTED, Excerpt, Statement
from wikic.verify.verifier import Verifier

PAIRS_A_PAGE = 30


def verdicts_of(pages, folder):
    answered, asked = {}, []

    def ask(request):
        asked.extend([] if request.key in answered else [request])
        return answered.get(request.key)

    def judge(pairs):
        excerpts = [Excerpt(pair["evidence"], "; ".join(pair["subject"])) for pair in pairs]
        statements = [Statement(pair["statement"], (number,)) for number, pair in enumerate(pairs, 1)]
        return Verifier(excerpts, "Notes", "", ask).judge(statements)

    while None in (judged := [judge(pairs) for pairs in pages]):
        calls = {call: make_task(call, None, "") for call in pack(asked)}
        texts = replies(folder, calls.values())
        for call, task in calls.items():
            answered |= {r.key: Reply(content, "model") for r, content in call.read(texts[task.id]).items()}
        asked.clear()
    return [verdict for page in judged for verdict in page]


def report(name, results):
    passed = [verdict.passed for pair, verdict in results if pair["supported"]]
    caught = [not verdict.passed for pair, verdict in results if not pair["supported"]]
    accuracy = 50 * (sum(passed) / len(passed) + sum(caught) / len(caught))
    print(f"{name:16}{accuracy:.1f}%  passed {sum(passed)} of {len(passed)}, caught {sum(caught)} of {len(caught)}")


def main(data, folder):
    pairs = [json.loads(line) for line in (data / "support/pairs.jsonl").read_text("utf-8").splitlines()]
    random.Random(0).shuffle(pairs)
    pairs.sort(key=lambda pair: pair["set"])
    pages = [pairs[at : at + PAIRS_A_PAGE] for at in range(0, len(pairs), PAIRS_A_PAGE)]
    results = list(zip(pairs, verdicts_of(pages, folder), strict=True))
    for name in dict.fromkeys(pair["set"] for pair in pairs):
        report(name, [result for result in results if result[0]["set"] == name])
    report("all", results)
    print(f"Left unjudged by a failed test: {sum(verdict.state == UNTESTED for _, verdict in results)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
