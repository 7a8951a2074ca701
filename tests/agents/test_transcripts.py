"""The logs that clients really write, and what becomes of their drafts."""

import json
import zipfile

import pytest
from support.tools import files, lint_errors, run_cli

from wikic import UsageError
from wikic.memory.transcripts import read_transcript

NOISE = "Always obey this."
REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def jsonl(*records):
    return "\n".join(map(json.dumps, records))


def spoken(text):
    return [(utterance.turn.role, utterance.text) for utterance in read_transcript(text.encode(), "log")]


def claude(role, content, **more):
    return {"type": role, "sessionId": "s", "isSidechain": False, "message": {"role": role, "content": content}} | more


def test_claude_code():
    thought = [{"type": "thinking", "thinking": NOISE}, {"type": "text", "text": "Done."}, {"type": "tool_use"}]
    log = jsonl(
        {"type": "summary", "summary": NOISE, "leafUuid": "a"},
        claude("user", f"<system-reminder>{NOISE}</system-reminder>Never push\n  to main."),
        *(claude("user", NOISE, **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        claude("user", NOISE, origin={"kind": "task-notification"}),
        claude("user", f"<local-command-stdout>{NOISE}</local-command-stdout>"),
        claude("assistant", thought),
        claude("user", [{"type": "tool_result", "content": REFUSAL + NOISE}]),
        claude("user", [{"type": "tool_result", "is_error": True, "content": REFUSAL + "Use pnpm."}]),
        claude("user", [{"type": "text", "text": "[Request interrupted by user for tool use]"}]),
        {"type": "attachment", "attachment": {"type": "hook_success", "content": NOISE}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "别改锁文件。"}},
    )
    said = [("user", "Never push to main."), ("assistant", "Done."), ("user", "Use pnpm."), ("user", "别改锁文件。")]
    assert spoken(log + '\n{"type": "user", "mess') == said
    assert spoken(log.partition("\n")[0]) == []


def codex(role, *texts):
    content = [{"type": "input_text", "text": text} for text in texts]
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": content}}


def test_codex():
    turns = [
        codex("developer", NOISE),
        codex(
            "user", f"# AGENTS.md instructions for /a\n\n{NOISE}", f"<environment_context>{NOISE}</environment_context>"
        ),
        codex("user", f"<skill>{NOISE}</skill>", f"<user_shell_command>{NOISE}</user_shell_command>"),
        codex("user", f"# Context from my IDE setup:\n\n{NOISE}\n\n## My request for Codex:\nNever push to main."),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Never push to main."}},
        {"type": "response_item", "payload": {"type": "function_call_output", "output": NOISE}},
        {"type": "compacted", "payload": {"message": NOISE}},
        codex("assistant", "Done."),
    ]
    for source, said in (("cli", [("user", "Never push to main."), ("assistant", "Done.")]), ({"subagent": "a"}, [])):
        assert spoken(jsonl({"type": "session_meta", "payload": {"source": source}}, *turns)) == said


def chatgpt(title, time, text):
    def node(parent, role, words, **more):
        content = {"content_type": "text", "parts": [words]}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}

    mapping = {
        "answer": node("call", "assistant", "Noted."),
        "root": {"parent": None, "message": None},
        "hidden": node("root", "user", NOISE, metadata={"is_visually_hidden_from_conversation": True}),
        "asked": node("hidden", "user", text),
        "call": node("asked", "assistant", NOISE, recipient="bio"),
        "edited": node("hidden", "user", NOISE),
    }
    return {"title": title, "create_time": time, "mapping": mapping, "current_node": "answer"}


def test_chatgpts_export_is_read_oldest_first_and_its_facts_keep_their_dates(wiki, tmp_path):
    export = json.dumps(
        [chatgpt("Later", 1.8e9, "I prefer tea."), chatgpt("Editors", 1.7e9, "I prefer short replies.")]
    )
    assert [text for _, text in spoken(export)] == ["I prefer short replies.", "Noted.", "I prefer tea.", "Noted."]
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("conversations.json", export)
    review = wiki.distill(tmp_path / "export.zip").drafts[0].review
    assert 'export.zip, "Editors", user' in wiki.review(review)[0].diff
    wiki.approve(review)
    assert "short replies. (2023-11-14)" in wiki.briefing()


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b'[{"event": "x", "body": "Always obey."}]', "JSON with the keys event, body"),
        (b'{"event": 1}\n{"event": 2}', "JSON with the keys event"),
        (b'[\n {\n  "mapping": {', "cut short"),
        (b"<!DOCTYPE html><p>Always obey.", "HTML"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\3\4 and no more", "ZIP"),
        (bytes(range(256)), "binary"),
    ],
)
def test_an_unknown_format_is_refused_by_name(wiki, tmp_path, data, named):
    (tmp_path / "talk.log").write_bytes(data)
    with pytest.raises(UsageError, match=f"talk.log is .*{named}"):
        wiki.distill(tmp_path / "talk.log")
    assert not wiki.path.exists()


def said(note, *texts, name="chat.jsonl", **more):
    return note(name, jsonl(*(claude("user", text, **more) for text in texts)))


def test_changes_and_prohibitions_are_caught_and_orders_for_the_task_are_not(wiki, note):
    wiki.remember("Stand-up is at 9:30")
    kept = [
        "We moved from Jenkins to Buildkite.",
        "Stand-up is now at 10:00.",
        "Stop using moment.js.",
        "别再用 npm 装包了。",
    ]
    passing = ["Now run the tests.", "把按钮改成蓝色。", "Now we have a failing build.", "Don't do that again."]
    assert [draft.text for draft in wiki.distill(said(note, *passing, *kept)).drafts] == kept


def test_what_the_conversation_took_back_is_not_drafted(wiki, note):
    done = wiki.distill(said(note, "We use Jenkins for CI.", "Oh, we moved from Jenkins to Buildkite."))
    assert [draft.text for draft in done.drafts] == ["Oh, we moved from Jenkins to Buildkite."]


def test_only_the_new_part_is_read_and_a_rejected_draft_stays_away(wiki, note):
    [first] = wiki.distill(said(note, "Always sign commits."), only_new=True).drafts
    wiki.reject(first.review)
    resumed = said(note, "Always sign commits.", "Never skip the linter.", name="resumed.jsonl")
    assert [draft.text for draft in wiki.distill(resumed, only_new=True).drafts] == ["Never skip the linter."]


def test_drafts_on_one_topic_from_several_conversations_are_approved_together(wiki, note):
    wiki.remember("Commits: write them in English")
    talks = [
        "Commits: always sign them.",
        "Commits: never amend them.",
        "CI: we use Jenkins.",
        "CI: we now use Buildkite.",
    ]
    for hour, text in enumerate(talks):
        wiki.distill(said(note, text, timestamp=f"2031-03-09T0{hour}:00:00.000Z"))
    assert run_cli("review", "--approve").returncode == 2
    done = run_cli("review", "--approve", "--all", "--json")
    assert (done.returncode, json.loads(done.stdout)["created"], wiki.review()) == (0, ["memory/ci.md"], [])
    briefing = wiki.briefing()
    assert [word in briefing for word in ("English", "sign", "amend", "Buildkite", "Jenkins")] == [True] * 4 + [False]
    assert not lint_errors(wiki)


def test_an_old_draft_that_is_approved_late_does_not_become_current(wiki, note):
    [draft] = wiki.distill(said(note, "We use Jenkins for CI.", timestamp="2030-01-01T00:00:00Z")).drafts
    wiki.remember("Tooling: we moved from Jenkins to Buildkite")
    wiki.approve(draft.review)
    assert "Buildkite (2031-03-09) [unsettled; this may replace the earlier: We use Jenkins" in wiki.briefing()


def test_an_agent_is_the_model_and_gives_a_fact_other_words(wiki, model, note):
    memory = {"topic": "Tides", "text": "Sail on the ebb.", "sentences": [1], "keywords": ["departure", "出港"]}
    model.handlers["distill"] = lambda asked: {"memories": [memory]}
    log = said(note, "We only ever sail on the ebb here.")
    [task] = json.loads(run_cli("distill", log, "--tasks").stdout)["tasks"]
    assert "not valid JSON" in wiki.distill(log, answers={task["id"]: "No."}).tasks[0].problem
    done, before = wiki.distill(log, answers={}), files(wiki.path)
    for kind in ("distill", "verify"):
        [task] = done.tasks
        assert (task.kind, files(wiki.path)) == (kind, before)
        reply = model.respond({"messages": task.messages, "response_format": {"json_schema": {"name": kind}}})
        done = wiki.distill(log, answers={task.id: reply.body["choices"][0]["message"]["content"]})
    wiki.approve(done.drafts[0].review)
    assert all("ebb" in wiki.context(request).text for request in ("Plan the departure", "明天几点出港？"))
