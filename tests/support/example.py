"""Compiling the example's sources with a strong model's recorded replies. As a module, it regenerates fixtures/wiki."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from support import cases
from support.model import MockModel
from support.tools import FIXTURES, run_cli

EXAMPLE = FIXTURES.with_name("wiki")
EPOCH = "1782691200"  # 2026-06-29


def draft_key(asked):
    return f"{len(asked.dossier.passages)} passages on {', '.join(asked.subjects.values())}"


def replay(model):
    """Answer from fixtures/replies.json, by what a request is about, so that rewording a prompt breaks nothing.

    The verifier passes the statements that it passed when the replies were recorded, and a passage's own words.
    """
    replies = json.loads(FIXTURES.with_name("replies.json").read_text("utf-8"))
    model.read = lambda asked: replies["read"][asked.title]
    model.draft = lambda asked: replies["draft"][draft_key(asked)]
    model.handlers["repair"] = lambda asked: cases.rewrites(asked, lambda s: replies["repair"][s.text])
    model.handlers["verify"] = lambda asked: cases.verdicts(
        asked, lambda s: s.text in replies["supported"] or s.text in " ".join(s.evidence.split())
    )


def build(scratch):
    """In a repository of its own, so that the sources have the same identities on every machine."""
    (scratch / ".git").mkdir()
    first, later = (shutil.copytree(FIXTURES.with_name(name), scratch / "fixtures" / name) for name in ("raw", "later"))
    wiki = scratch / "fixtures/wiki"
    for arguments in (
        ("ingest", *sorted(first.glob("*.md")), "--model", "recorded"),
        ("review", "--approve"),
        ("ingest", later, "--model", "recorded"),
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
