"""Real servers' habits: wikic adapts, or fails clearly and loses nothing."""

import json
import socket

import pytest
from support.model import Raw, completion, error, read_faithfully
from support.tools import files, pages, run_cli

from wikic import Wiki

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels."
NAMES = [
    f"{a}{b} Light" for a in ("Bar", "Cor", "Dun", "Fal", "Gan") for b in "ana ebe ici odo umu ara ele ini".split()
]


def as_json(asked, model):
    return json.dumps(model.handlers[asked.kind](asked))


def test_a_server_without_json_schema_or_temperature(written, model, note):
    def picky(asked):
        if "temperature" in asked.body:
            return error(400, "Unsupported parameter: 'temperature'")
        return error(400, "This response_format type is unavailable") if "response_format" in asked.body else None

    model.intercept = picky
    assert written.ingest(note("a", MILL)).ok
    assert [asked.kind for asked in model.calls] == [*["read"] * 4, "draft", "write"]  # Refusals are learnt once.


def test_thoughts_before_the_reply_are_skipped_and_never_stored(written, model, note):
    model.intercept = lambda asked: completion(f'<think>PONDER {{"x": 1}}</think>\n{as_json(asked, model)}')
    assert written.ingest(note("a", MILL)).created
    assert not any(b"PONDER" in file.read_bytes() for file in written.path.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("", "length", reasoning="PONDER " * 500), "reasoning"),
        (completion("   "), "empty"),
        (completion("Sure! Here you go."), "not valid JSON"),
        (completion('{"subjects": 7}'), "schema"),
        (Raw({"error": {"message": "Provider fell over", "code": 502}}), "Provider fell over"),
        (Raw("<html>Welcome</html>"), "/v1"),
        (error(401, "Incorrect API key"), "OPENAI_API_KEY"),
        (error(404, "No such model"), "--model"),
        (error(500, "Oops"), "HTTP 500"),
    ],
)
def test_a_bad_reply_leaves_the_source_pending(written, model, note, reply, cause):
    model.intercept = lambda asked: reply
    [source] = written.ingest(note("a", MILL)).sources
    assert source.status == "failed"
    assert cause in source.error
    assert len(model.calls) <= 3
    assert written.status().pending == [source.raw]
    model.intercept = lambda asked: None
    assert written.compile().created == ["entities/orvik-mill.md"]


def test_an_unreachable_endpoint_or_missing_file_gives_one_line(note, monkeypatch, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        done = run_cli("ingest", note("a", MILL), note("b", "More."), "--model", "mock")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Cannot reach the model" in done.stderr
    assert len(Wiki(tmp_path / "wiki").status().pending) == 2
    done = run_cli("ingest", "missing.md")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "missing.md" in done.stderr


def test_retry_after_is_obeyed(written, model, note):
    model.intercept = lambda asked: error(429, "Slow down") if len(model.calls) == 1 else None
    assert written.ingest(note("a", MILL)).ok


def test_a_page_that_cannot_be_written_is_finished_later(model, note, tmp_path):
    wiki = Wiki(tmp_path / "wiki", model="mock", context_window=4096)
    source = note("a", " ".join(f"{name} is {word}." for name in NAMES[:5] for word in ("tall", "white", "old")))
    model.intercept = lambda asked: error(429, "Busy") if asked.kind == "write" and asked.title == NAMES[2] else None
    report = wiki.ingest(source)
    assert not report.ok
    assert "Its pages are not all written yet" in report.sources[0].error
    assert len(pages(wiki.path)) == 4
    assert wiki.status().pending == [report.sources[0].raw]
    model.intercept = lambda asked: None
    again = wiki.compile()
    assert (again.ok, again.usage.calls, len(pages(wiki.path))) == (True, 1, 5)


def test_a_cut_reply_splits_the_chunk(written, model, note):
    def stop_after_twelve(asked):
        if asked.kind == "read" and len(asked.passages) > 12:
            return completion(json.dumps(read_faithfully(asked))[:900], "length")
        return None

    model.intercept = stop_after_twelve
    assert written.ingest(note("a", " ".join(f"{name} is lit." for name in NAMES))).ok
    assert written.status().claims == 40


@pytest.mark.parametrize("habit", ["refuses", "truncates"])
def test_every_part_reaches_a_model_with_a_small_window(written, model, note, habit):
    seen = []

    def small(asked):
        if asked.characters < 4500:
            seen.append(asked.data)
        elif habit == "refuses":
            return error(400, "the request exceeds the available context size", n_ctx=2048)
        else:
            return completion('{"subjects": []}', usage={"prompt_tokens": 512, "completion_tokens": 9})
        return None

    model.intercept = small
    model.read = lambda asked: {"subjects": []}
    text = "\n\n".join(f"Paragraph {n} holds nothing but filler and the marker MARK{n}x." for n in range(300))
    assert written.ingest(note("a", text)).ok
    assert all(f"MARK{n}x" in "".join(seen) for n in range(300))


def test_max_calls_stops_cleanly_and_the_next_compile_pays_only_for_the_rest(model, note, tmp_path):
    sources = [note(f"n{n}", f"# {name}\n\n{name} is lit.") for n, name in enumerate(NAMES[:10])]
    report = Wiki(tmp_path / "wiki", model="mock", max_calls=6).ingest(*sources)
    assert (len(model.calls), {"--max-calls 6" in source.error for source in report.sources}) == (6, {True})
    wiki = Wiki(tmp_path / "wiki", model="mock")
    assert wiki.compile().ok
    assert (len(model.of_kind("read")), len(pages(wiki.path))) == (10, 10)


def test_the_wiki_does_not_depend_on_the_order_of_replies(model, note, tmp_path):
    sources = [note(f"n{n}", f"{name} faces Orvik Mill. Orvik Mill sees {name}.") for n, name in enumerate(NAMES[:8])]
    for jobs in (1, 8):
        Wiki(tmp_path / str(jobs), model="mock", jobs=jobs).ingest(*sources)
    assert files(tmp_path / "1") == files(tmp_path / "8")
