"""`cli:claude` and `cli:codex`, with stand-ins on a PATH that holds nothing else."""

import os
import sys
import time

import pytest
from click.testing import CliRunner
from support.tools import FIXTURES, ROOT, lint_errors, pages

from wikic import Wiki
from wikic.cli import cli

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")


@pytest.fixture(autouse=True)
def programs(tmp_path, model, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    for name in ("claude", "codex"):
        script = f'#!/bin/sh\nexec "{sys.executable}" -IS "{ROOT}/tests/support/agent_program.py" {name} "$@"\n'
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("STAND_IN_URL", model.url)
    return folder


@pytest.mark.parametrize(("name", "own_model"), [("cli:claude", None), ("cli:codex/gpt-6-luna", "gpt-6-luna")])
def test_a_program_compiles_the_fixtures_as_an_endpoint_does(model, name, own_model):
    sources = sorted(FIXTURES.glob("*.md"))
    wiki = Wiki("wiki", model=name, reasoning_effort="low")
    report = wiki.ingest(*sources)
    assert report.ok, report.sources
    assert not lint_errors(wiki)
    assert (report.usage.calls, report.usage.input_tokens) == (len(model.calls), 10 * len(model.calls))
    assert {asked.body["model"] for asked in model.calls} == {own_model}
    Wiki("served", model="mock").ingest(*sources)
    assert {path: text.replace(f'"{name}"', "mock") for path, text in pages("wiki").items()} == pages("served")


def test_a_program_answers_questions_and_distills(model, wiki, lights, note):
    wiki.ingest(*lights(1))
    model.handlers["distill"] = lambda asked: {"memories": []}
    asking = Wiki(wiki.path, model="cli:claude")
    assert asking.query("Is Barana Light lit?").usage.calls == 1
    assert asking.distill(note("talk.txt", "User: Always deploy on a Tuesday morning.")).usage.calls == 1
    assert [asked.kind for asked in model.calls] == ["answer", "distill"]


def test_a_few_run_at_once(model, lights):
    running, counts = [], []

    def slowly(asked):
        running.append(asked)
        time.sleep(0.3 if len(counts) < 6 else 0)
        counts.append(len(running))
        running.pop()

    model.intercept = slowly
    assert Wiki("wiki", model="cli:claude").ingest(*lights(6)).ok
    assert 1 < max(counts) <= 4


@pytest.mark.parametrize(
    ("name", "failure", "cause"),
    [
        ("claude", "Not logged in · Please run /login", "Run `claude auth login`"),
        (
            "claude",
            "You've hit your session limit · resets 3:45pm",
            "usage limit (You've hit your session limit · resets",
        ),
        ("codex", "unexpected status 401 Unauthorized: Missing bearer", "Run `codex login`"),
        ("codex", "You've hit your usage limit. Try again at 9:00 PM.", "has reached its usage limit"),
    ],
)
def test_a_login_or_a_limit_is_one_line_and_the_run_resumes(lights, monkeypatch, name, failure, cause):
    monkeypatch.setenv("STAND_IN_FAILURE", failure)
    done = CliRunner().invoke(cli, ["ingest", *map(str, lights(2)), "--model", f"cli:{name}"])
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
    monkeypatch.delenv("STAND_IN_FAILURE")
    assert "entities/barana-light.md" in Wiki("wiki", model=f"cli:{name}").compile().created


@pytest.mark.parametrize(
    ("failure", "remedy", "runs"),
    [
        ("Credit balance is too low", "Unset ANTHROPIC_API_KEY", 1),
        ("Invalid API key · Fix external API key", "Unset ANTHROPIC_API_KEY", 1),
        ("Failed to authenticate: OAuth session expired and could not be refreshed", "claude auth login", 1),
        ("There's an issue with the selected model (opsu). Run /model to pick another.", "after the slash", 1),
        ("Unable to connect to API", "Check the network", 1),
        ("error: unknown option '--safe-mode'", "Update it", 1),
        ("Opus can't help with this. Start a new session to continue", "remove the source", 2),
        ("API Error: 500 Internal server error", "Internal server error", 6),
    ],
)
def test_other_failures_have_their_own_remedy(programs, lights, monkeypatch, failure, remedy, runs):
    monkeypatch.setenv("FAILURE", failure)
    (programs / "claude").write_text(f'#!/bin/sh\necho >> "{programs}/runs"\necho "$FAILURE" >&2\nexit 1\n')
    report = Wiki("wiki", model="cli:claude", jobs=1).ingest(*lights(2))
    assert [remedy in source.error for source in report.sources] == [True, True]
    assert len((programs / "runs").read_text()) == runs


@pytest.mark.parametrize(
    ("name", "cause"), [("cli:codex", "no `codex` on PATH"), ("cli:sh", "cli:claude or cli:codex")]
)
def test_a_missing_or_unknown_program(programs, lights, name, cause):
    (programs / "codex").unlink()
    assert cause in Wiki("wiki", model=name).ingest(*lights(1)).sources[0].error


def test_a_program_on_path_is_suggested_and_never_run_unasked(programs, lights):
    (programs / "codex").unlink()
    (programs / "claude").write_text(f'#!/bin/sh\n: > "{programs}/ran"\n')
    for arguments in (["ingest", str(lights(1)[0])], ["doctor"]):
        done = CliRunner().invoke(cli, arguments)
        assert done.exit_code == 0
        assert "--model cli:claude" in done.output
        assert "cli:codex" not in done.output
    assert not (programs / "ran").exists()
