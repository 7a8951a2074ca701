"""Compiling the Markdown fixtures with recorded replies. Run as a module, it regenerates fixtures/wiki."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from support.model import MockModel
from support.tools import FIXTURES, run_cli

EXAMPLE = FIXTURES.with_name("wiki")
EPOCH = "1782691200"  # 2026-06-29


def replay(model):
    """Answer from fixtures/replies.json, by the request's kind and its source's or page's title."""
    replies = json.loads(FIXTURES.with_name("replies.json").read_text("utf-8"))
    others = model.read, model.write

    def numbered(items, claims):
        return [{**item, "claims": [claims.index(c) + 1 for c in item["claims"] if c in claims]} for item in items]

    def write(page):
        reply = replies["write"].get(page.title)
        if reply is None:
            return others[1](page)
        groups = {
            kind: [[page.claims.index(c) + 1 for c in group if c in page.claims] for group in reply[kind]]
            for kind in ("conflicts", "changes")
        }
        return {**reply, **groups, "sentences": numbered(reply["sentences"], page.claims)}

    model.read = lambda asked: replies["extract"].get(asked.title) or others[0](asked)
    model.write = write
    model.handlers["table"] = lambda asked: {"cells": numbered(replies["table"][asked.title]["cells"], asked.sentences)}


def build(scratch):
    """In a repository of its own, so that the sources have the same identities on every machine."""
    (scratch / ".git").mkdir()
    sources = shutil.copytree(FIXTURES, scratch / "fixtures/raw")
    wiki = scratch / "fixtures/wiki"
    for arguments in (
        ("init", "--domain", "The waterways of the Orvik valley, an invented place."),
        ("ingest", *sorted(sources.glob("*.md")), "--model", "recorded"),
    ):
        done = run_cli(*arguments, "--wiki", wiki)
        assert done.returncode == 0, done.stderr
    return wiki


if __name__ == "__main__":
    mock = MockModel()
    replay(mock)
    os.environ.update(OPENAI_BASE_URL=mock.url, SOURCE_DATE_EPOCH=EPOCH)
    with tempfile.TemporaryDirectory() as folder:
        built = build(Path(folder))
        shutil.rmtree(EXAMPLE, ignore_errors=True)
        shutil.copytree(built, EXAMPLE, ignore=shutil.ignore_patterns(".wikic"))
