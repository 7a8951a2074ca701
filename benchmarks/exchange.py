"""A folder through which any model answers a benchmark's requests: each `ID.txt` gets an `ID.json` beside it."""

import json
import sys


def reply(folder, task):
    """The text of the reply to a task, or None after writing the request."""
    request = folder / f"{task.id}.txt"
    turns = "".join(f"[{message['role']}]\n{message['content']}\n\n" for message in task.messages)
    folder.mkdir(parents=True, exist_ok=True)
    request.write_text(f"{turns}[reply schema]\n{compact(task.schema)}\n", "utf-8")
    answer = request.with_suffix(".json")
    return compact(json.loads(answer.read_text("utf-8"))) if answer.exists() else None


def replies(folder, tasks):
    """The reply to each task, by its id. While one is missing, the benchmark ends and names the requests."""
    found = {task.id: reply(folder, task) for task in tasks}
    if missing := [f"{folder / name}.txt" for name, text in found.items() if text is None]:
        sys.exit("\n".join(["Answer these, and run this again:", *missing]))
    return found


def compact(data):
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
