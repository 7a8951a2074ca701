"""The main job, run as processes against a mock model that is reached through the real client."""

import json
import shutil

from support import example
from support.tools import FIXTURES, files, run_cli, serve


def test_the_committed_example_is_what_the_fixtures_compile_to(model, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", example.EPOCH)
    example.replay(model)
    built, committed = files(example.build(tmp_path)), files(example.EXAMPLE)
    differing = [path for path in built.keys() | committed.keys() if built.get(path) != committed.get(path)]
    assert not differing, "If the change is meant, run `make example`."


def test_ingest_a_url_then_query_and_lint(model, tmp_path):
    wiki = shutil.copytree(example.EXAMPLE, tmp_path / "wiki")
    with serve(FIXTURES) as site:
        done = run_cli("ingest", f"{site}/cooperative.html", f"{site}/waterworks.pdf", "--model", "mock", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert [source["status"] for source in report["sources"]] == ["added", "added"]
    assert "entities/orvik-waterworks.md" in report["created"]
    assert "entities/orvik-water-cooperative.md" in report["updated"]
    assert report["usage"]["calls"] == len(model.calls) > 0
    assert report["usage"]["input_tokens"] > 0
    page, paper = ((wiki / source["raw"]).read_text("utf-8") for source in report["sources"])
    assert "It has 4,200 members" in page
    assert "Cookie settings" not in page
    assert "treats 3,500 cubic metres of water a day" in paper

    asked = run_cli("query", "When did the Orvik Waterworks open?", "--json")
    answer = json.loads(asked.stdout)
    assert asked.returncode == 0
    assert "1966" in answer["answer"]
    first, last = answer["citations"][0]["lines"]
    assert "1966" in "".join(paper.split("\n")[first - 1 : last])

    assert run_cli("query", "Who discovered penicillin?").returncode == 1
    linted = run_cli("lint", "--json")
    assert linted.returncode == 0
    assert ("contested", "entities/fenwick-lock.md") in [
        (f["rule"], f["path"]) for f in json.loads(linted.stdout)["findings"]
    ]


def test_the_fixtures_compile_with_no_model_and_then_stay_as_they_are(tmp_path):
    done = run_cli("ingest", FIXTURES)
    assert done.returncode == 0, done.stderr
    assert "WIKIC_MODEL" in done.stderr
    before = files(tmp_path / "wiki")
    assert {"entities/tarn-bridge.md", "entities/北港灯塔.md", "concepts/slow-sand-filter.md"} <= before.keys()
    assert run_cli("compile").returncode == 0
    assert files(tmp_path / "wiki") == before
    assert run_cli("lint").returncode == 0
