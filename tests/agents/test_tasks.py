"""Compiling through batch files, with the mock model as the batch service."""

import json
import random
from pathlib import Path

import pytest
from support.model import completion, subject
from support.tools import FIXTURES, files, pages, run_cli

from wikic import UsageError, Wiki

SOURCES = sorted(FIXTURES.glob("*.md"))
BRIDGE = "# Tarn Bridge\n\nTarn Bridge is a stone bridge. Tarn Bridge opened in 1902. Tarn Bridge has five arches."


def requests_in(exported):
    return [json.loads(line) for name in exported.files for line in Path(name).read_bytes().splitlines()]


def output(request, raw):
    response = {"status_code": raw.status, "body": raw.body}
    return {
        "id": f"batch_req_{random.random()}",
        "custom_id": request["custom_id"],
        "response": response,
        "error": None,
    }


def run_batch(model, exported):
    return [output(request, model.respond(request["body"])) for request in requests_in(exported)]


def save(lines, name="results.jsonl"):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def finish(wiki, model, disturb=lambda lines: lines):
    for _ in range(40):
        if not (exported := wiki.export_tasks()).pending:
            return
        wiki.import_tasks(save(disturb(run_batch(model, exported))))
    pytest.fail("The tasks never ran out.")


def test_partial_shuffled_repeated_and_failed_results_give_the_wiki_of_a_live_endpoint(model, tmp_path):
    live, batch = (Wiki(tmp_path / name, model="mock") for name in ("live", "batch"))
    chance, failed = random.Random(1), set()

    def disturb(lines):
        chance.shuffle(lines)
        kept, lost = lines[: len(lines) // 2 + 1], [x["custom_id"] for x in lines[len(lines) // 2 + 1 :]]
        errors = [{"custom_id": x, "response": None, "error": {"message": "expired"}} for x in set(lost) - failed]
        failed.update(lost)
        return [*errors, *kept, *kept[:2]]

    for sources in (SOURCES[:5], SOURCES[5:]):
        for wiki in (live, batch):
            wiki.ingest(*sources, compile=False)
        assert live.compile().ok
        finish(batch, model, disturb)
        assert files(batch.path) == files(live.path)
    assert len(pages(batch.path)) > 5
    assert failed


def test_built_in_pages_are_offered_and_come_out_as_an_upgrade_makes_them(model, tmp_path):
    for name in ("live", "batch"):
        Wiki(tmp_path / name).ingest(*SOURCES)
    Wiki(tmp_path / "live", model="mock").compile(upgrade=True)
    finish(Wiki(tmp_path / "batch", model="mock"), model)
    assert files(tmp_path / "batch") == files(tmp_path / "live")


def test_a_bad_answer_comes_back_with_its_reason_and_stays_pending(wiki, note):
    wiki.ingest(note("bridge", BRIDGE))
    before, [task] = files(wiki.path), wiki.next_tasks().tasks
    done = wiki.submit({task.id: {"subjects": "none"}})
    assert (done.accepted, done.pending, done.ok) == (0, 1, False)
    assert "schema at subjects" in done.refused[0].reason
    [again] = wiki.next_tasks().tasks
    assert (again.id, again.problem) == (task.id, done.refused[0].reason)
    assert again.problem in again.messages[-1]["content"]
    assert files(wiki.path) == before


def test_an_invented_number_does_not_reach_the_page(wiki, note):
    wiki.ingest(note("bridge", BRIDGE), compile=False)
    replies = {
        "read": {"subjects": [subject("Tarn Bridge")]},
        "draft": {"pages": []},
        "write": {"markdown": "Tarn Bridge opened in 1777. {2}"},
        "repair": {"rewrites": []},
    }
    while tasks := wiki.next_tasks().tasks:
        wiki.submit({task.id: replies[task.kind] for task in tasks})
    page = pages(wiki.path)["entities/tarn-bridge.md"]
    assert "1902" in page
    assert "1777" not in page


def test_a_task_that_keeps_failing_stops_holding_up_the_rest(model, written, note):
    written.ingest(note("bridge", BRIDGE), note("lock", BRIDGE.replace("Tarn Bridge", "Fenwick Lock")), compile=False)
    model.intercept = lambda asked: "No." if asked.title == "Fenwick Lock" else None
    for _ in range(5):
        done = written.import_tasks(save(run_batch(model, written.export_tasks())))
    assert list(pages(written.path)) == ["entities/tarn-bridge.md"]
    assert done.pending == 1
    model.intercept = lambda asked: None
    finish(written, model)
    assert len(pages(written.path)) == 2


def test_a_cut_reply_is_asked_again_in_parts(model, written, note):
    written.ingest(note("bridge", BRIDGE), compile=False)
    too_long = lambda asked: asked.kind == "read" and len(asked.passages) > 2  # noqa: E731
    model.intercept = lambda asked: completion('{"subjects": [', "length") if too_long(asked) else None
    finish(written, model)
    assert all(fact in pages(written.path)["entities/tarn-bridge.md"] for fact in ("stone", "1902", "five arches"))


def test_files_are_split_at_the_limits_and_old_parts_go(written):
    written.ingest(*SOURCES, compile=False)
    by_count = written.export_tasks("out/t.jsonl", max_requests=3)
    assert [len(Path(name).read_bytes().splitlines()) for name in by_count.files] == [3, 3, 2]
    by_size = written.export_tasks("sized/t.jsonl", max_bytes=15_000)
    assert len(by_size.files) > 1
    assert all(Path(name).stat().st_size <= 15_000 for name in by_size.files)
    lines = requests_in(by_size)
    assert lines == requests_in(by_count)
    assert {(x["method"], x["url"], x["body"]["model"]) for x in lines} == {("POST", "/v1/chat/completions", "mock")}
    assert len({line["custom_id"] for line in lines}) == 8
    written.export_tasks("out/t.jsonl")
    assert [file.name for file in Path("out").iterdir()] == ["t.jsonl"]


def test_export_does_not_overwrite_results(written, note):
    written.ingest(note("bridge", BRIDGE), compile=False)
    with pytest.raises(UsageError, match="not a file of tasks"):
        written.export_tasks(save([{"custom_id": "read-1", "answer": {}}]))


def test_the_results_of_every_round_replay_into_a_fresh_copy_at_once(model, tmp_path):
    first, second = (Wiki(tmp_path / name, model="mock") for name in ("first", "second"))
    for wiki in (first, second):
        wiki.ingest(*SOURCES[:3], compile=False)
    kept = []
    finish(first, model, lambda lines: kept.extend(lines) or lines)
    assert second.import_tasks(save(reversed(kept))).ok
    assert files(second.path) == files(first.path)


def test_the_command_names_unreadable_lines_and_takes_the_rest(model, wiki, note):
    wiki.ingest(note("bridge", BRIDGE), compile=False)
    request = json.loads(run_cli("tasks", "export", "-", "--model", "mock").stdout)
    lines = ['{"custom_id": "cut off', json.dumps(request), '{"custom_id": "extract-0", "answer": {}}']
    lines.append(json.dumps(output(request, model.respond(request["body"]))))
    done = run_cli("tasks", "import", "-", "--json", stdin="\n".join(lines))
    assert (done.returncode, json.loads(done.stdout)["accepted"]) == (1, 1)
    for reason in ("stdin:1: it is not JSON", "stdin:2: it is a request", "extract-0: no open task"):
        assert reason in done.stderr
    assert wiki.next_tasks().model == "mock"
