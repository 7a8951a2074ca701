"""Whether an agent is given the current fact for a reworded request, with no model.

    PYTHONPATH=src python benchmarks/recall.py [SET.json] [--misses] [--no-topics]

The set has `facts` and later `changes` (id, topic, text, and for a change the id that it `replaces`), and
`requests` (text, and the id of the current fact that it `needs`). The default, recall.json, was written by a model that
had not seen the code, and nothing was tuned on it.
"""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path

from wikic import Wiki
from wikic.cli import hook_events

DAY = 86_400


def said(text):
    return re.sub(r"\W", "", text)


def as_current(output):
    """Without the facts that are shown as possibly replaced."""
    return said(re.sub(r"\[unsettled;.*", "", output))


def hook(wiki, **event):
    return hook_events.answer(wiki, json.dumps(event).encode())


def remember_all(wiki, data, misses):
    texts = {fact["id"]: said(fact["text"]) for fact in data["facts"]}
    counts = dict.fromkeys(["retired", "unsettled", "missed", "wrongly retired", "wrongly doubted"], 0)
    for day, fact in enumerate(data["facts"] + data["changes"]):
        os.environ["SOURCE_DATE_EPOCH"] = str(1_800_000_000 + day * DAY)
        done, old = wiki.remember(fact["text"], topic=fact["topic"]), texts.get(fact.get("replaces"))
        retired = [bool(old) and old in said(text) for text in done.replaced]
        doubted = [bool(old) and old in said(text) for text in done.unsettled]
        if old:
            counts["retired" if any(retired) else "unsettled" if any(doubted) else "missed"] += 1
        counts["wrongly retired"] += retired.count(False)
        counts["wrongly doubted"] += doubted.count(False)
        if misses and (False in retired + doubted or (old and not any(retired))):
            print(f"{fact['id']} {fact['text']}\n    retired {done.replaced}, unsettled {done.unsettled}")
    return counts


def measure(wiki, data, misses):
    print("changes:", remember_all(wiki, data, misses))
    texts = {fact["id"]: said(fact["text"]) for fact in data["facts"] + data["changes"]}
    stale = [texts[change["replaces"]] for change in data["changes"]]
    start = hook(wiki, hook_event_name="SessionStart")
    counts = dict.fromkeys(["hooks: current", "hooks: stale as current", "context: current", "context: stale"], 0)
    for request in data["requests"]:
        both = start + "\n" + hook(wiki, hook_event_name="UserPromptSubmit", prompt=request["text"])
        context = wiki.context(request["text"]).text
        current = texts[request["needs"]]
        counts["hooks: current"] += current in as_current(both)
        counts["context: current"] += current in as_current(context)
        counts["hooks: stale as current"] += any(text in as_current(both) for text in stale)
        counts["context: stale"] += any(text in as_current(context) for text in stale)
        if misses and current not in as_current(context):
            print(f"{request['needs']} {request['text']}\n    {re.findall(r'memory/(.*?).md', context)}")
    print(f"of {len(data['requests'])} requests:", counts, f"(start hook: {len(start.encode()):,} bytes)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", type=Path, default=Path(__file__).with_name("recall.json"))
    parser.add_argument("--misses", action="store_true", help="Print what went wrong.")
    parser.add_argument("--no-topics", action="store_true", help="Remember the changes without their topics.")
    arguments = parser.parse_args()
    data = json.loads(arguments.set.read_bytes())
    for change in data["changes"] if arguments.no_topics else ():
        change["topic"] = None
    with tempfile.TemporaryDirectory() as scratch:
        measure(Wiki(scratch, model="", base=()), data, arguments.misses)


if __name__ == "__main__":
    main()
