"""The hooks, installed in a scratch home and run as a client runs them."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from support.tools import environment, pages, run_cli

from wikic import Wiki, WikicError
from wikic.cli import hook_events

FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}
THEIRS = {"model": "大", "hooks": {"SessionStart": [{"matcher": "resume", "hooks": [{"command": "echo wikic"}]}]}}


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    monkeypatch.delenv("CODEX_HOME")
    return tmp_path / "home"


def fire(settings, event, **more):
    """What a client does: the installed command goes to a shell, with the event on stdin."""
    command = json.loads(Path(settings).read_bytes())["hooks"][event][-1]["hooks"][0]["command"]
    message = json.dumps({"hook_event_name": event, **more})
    done = subprocess.run(command, shell=True, input=message, capture_output=True, encoding="utf-8", env=environment())
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def answer(wiki, event, **more):
    return hook_events.answer(wiki, json.dumps({"hook_event_name": event, **more}).encode())


def told_by_doctor():
    return [(check.status, check.detail) for check in Wiki().doctor().checks if check.name == "hooks"]


@pytest.mark.parametrize("client", FILES)
def test_installing_twice_and_undoing_keeps_all_other_settings(wiki, home, client):
    file = home / FILES[client]
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(THEIRS))
    file.chmod(0o600)
    assert [wiki.install_hooks(client).status for _ in range(2)] == ["installed", "unchanged"]
    Wiki("other").install_hooks(client)
    groups = json.loads(file.read_bytes())["hooks"]
    assert {event: len(groups[event]) for event in groups} == {
        "SessionStart": 2,
        "UserPromptSubmit": 1,
        "SessionEnd": 1,
    }
    assert [wiki.uninstall_hooks(client).status for _ in range(2)] == ["removed", "unchanged"]
    assert (json.loads(file.read_bytes()), file.stat().st_mode & 0o777) == (THEIRS, 0o600)


def test_a_projects_hooks_go_to_the_root_of_its_repository(wiki, home, tmp_path, monkeypatch):
    for folder in ("project/.git", "project/src"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir("project/src")
    assert run_cli("hook", "install", "codex", "--project", "--wiki", wiki.path).returncode == 0
    assert (tmp_path / "project/.codex/hooks.json").exists()
    assert not home.exists()


@pytest.mark.parametrize("text", ['{"hooks": ', "[]", '{"hooks": {"SessionEnd": {}}}'])
def test_settings_that_cannot_be_read_are_left_alone(wiki, home, text):
    file = home / FILES["claude"]
    file.parent.mkdir(parents=True)
    file.write_text(text)
    with pytest.raises(WikicError, match="left as it is"):
        wiki.install_hooks("claude")
    assert file.read_text() == text


def test_a_conversation_from_start_to_end(tmp_path, note):
    wiki = Wiki(tmp_path / "my $wiki's")
    wiki.remember("包管理：一律用 pnpm")
    note("../json.py", "raise SystemExit(2)")  # A module of the project that the hook runs in.
    settings = wiki.install_hooks("claude").path
    assert "一律用 pnpm (2031-03-09)" in fire(settings, "SessionStart")
    assert "pnpm" in fire(settings, "UserPromptSubmit", prompt="给前端加一个 lodash 依赖")
    transcript = note("chat.jsonl", json.dumps({"role": "user", "content": "Never push to main on a Friday."}))
    assert fire(settings, "SessionEnd", transcript_path=str(transcript)) == ""
    deadline = time.monotonic() + 120
    while not wiki.review() and time.monotonic() < deadline:
        time.sleep(0.2)
    assert "Never push to main" in wiki.review()[0].diff
    assert list(pages(wiki.path)) == ["memory/包管理.md"]
    assert "Friday" not in wiki.briefing()


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [((), "not JSON"), (("--unknown",), "{}"), (("--wiki", "nowhere"), '{"hook_event_name": "SessionStart"}')],
)
def test_whatever_is_wrong_it_is_silent_and_exits_with_0(wiki, arguments, stdin):
    wiki.remember("Style: tabs")
    done = run_cli("hook", "run", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_it_is_silent_with_nothing_to_say_or_when_switched_off(wiki, monkeypatch):
    wiki.init(git=False)
    assert answer(wiki, "SessionStart") == answer(wiki, "SessionEnd", transcript_path=None) == ""
    wiki.remember("Style: tabs")
    assert answer(wiki, "UserPromptSubmit", prompt="How far away is the moon?") == ""
    monkeypatch.setenv("WIKIC_NO_HOOKS", "1")
    assert answer(wiki, "SessionStart") == ""


def test_doctor_tells_what_the_hooks_do_not(wiki):
    assert told_by_doctor() == []
    wiki.install_hooks("codex")
    assert answer(Wiki(wiki.path, base=["gone"]), "SessionStart") == ""
    [(status, detail)] = told_by_doctor()
    assert (status, "The start hook failed on 2031-03-09: There is no wiki at" in detail) == ("warning", True)
    answer(wiki, "SessionStart")
    assert told_by_doctor()[0][0] == "ok"
    shutil.rmtree(wiki.path)
    assert f"no wiki at {wiki.path}" in told_by_doctor()[0][1]


def test_a_large_memory_gives_its_rules_whole_and_an_index_within_the_limits(wiki):
    wiki.remember("Zones: always store times in UTC")
    for number in range(150):
        text = f"# 泊位 {number}\n\n- 泊位 {number} 的锚链很长，{'需要定期检查，' * 8}\n"
        (wiki.path / f"memory/b{number}.md").write_text(text, "utf-8")
    start = answer(wiki, "SessionStart")
    assert len(start.encode()) < 10_000
    assert start.index("always store times in UTC") < start.index("锚链") < start.index("More topics")
    assert all(f"泊位 {number} " in start or f"泊位 {number};" in start for number in range(150))
    pack = answer(wiki, "UserPromptSubmit", prompt="log line\n" * 5000 + "泊位 11、12、13、14 的锚链要检查吗？")
    assert (len(pack) < 1200, pack.count("[memory/"), pack[0].isalpha()) == (True, 3, True)
