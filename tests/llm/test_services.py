"""What each service is documented or reported to do, played by a server on loopback."""

import asyncio
import json
import threading
import time
from email.utils import formatdate

import pytest
from click.testing import CliRunner
from support.model import Raw, completion, error, subject
from support.tools import pages

from wikic import ModelError, UsageError, Wiki
from wikic.cli import cli
from wikic.llm import retries, server, throttle
from wikic.llm.responses import stated_wait

LONG = "# Orvik Mill\n\n" + "\n\n".join(f"Orvik Mill ground {n} sacks in week {n + 100}." for n in range(41))


def failed(report):
    return [source for source in report.sources if source.status == "failed"]


class Gauge:
    """Counts the calls that are open at the server. `seen` has the count that each call met."""

    def __init__(self):
        self.open, self.seen, self._lock = 0, [], threading.Lock()

    def __enter__(self):
        with self._lock:
            self.open += 1
            self.seen.append(self.open)
            return self.open

    def __exit__(self, *details):
        with self._lock:
            self.open -= 1


def test_llama_cpp_a_full_shared_cache_lowers_the_load_and_splits_nothing(model, lights):
    gauge, answered = Gauge(), []

    def slots(asked):
        with gauge as others:
            time.sleep(0.02)
            if max(others, gauge.open) > 1:
                return error(500, "Context size has been exceeded.", type="server_error")
        return answered.append(asked)

    model.intercept, progress = slots, []
    report = Wiki("wiki", model="mock", progress=lambda *told: progress.append(told[0])).ingest(*lights(6))
    assert report.ok
    assert any("one call at a time: the calls together filled" in doing for doing in progress)
    assert len(answered) == report.usage.calls < len(model.calls)
    model.intercept = lambda asked: None
    assert Wiki("calm", model="mock").ingest(*lights(6)).usage.calls == report.usage.calls


@pytest.mark.parametrize(("slots", "is_shared"), [(4, True), (8, False)])
def test_llama_cpp_calls_at_once_fit_the_context_that_default_slots_share(model, front, lights, slots, is_shared):
    gauge, sizes = Gauge(), []
    model.intercept = lambda asked: sizes.append(asked.characters // 4)
    Wiki("measured", model="mock").ingest(*lights(1))
    settings = {"n_ctx": 3 * sizes[0]}
    front.routes["/props"] = lambda body: Raw({"total_slots": slots, "default_generation_settings": settings})
    company = threading.Event()

    def wait_for_company(asked):
        with gauge as calls:
            if calls < 4:
                company.wait(0.1 if is_shared else 10)
            else:
                company.set()

    model.intercept = lambda asked: wait_for_company(asked) if asked.kind == model.calls[0].kind else None
    assert Wiki("wiki", model="mock").ingest(*lights(6)).ok
    assert (max(gauge.seen) < 4) == is_shared


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "Context size has been exceeded."),
        error(504, "The upstream server took too long"),
        error(400, "the request exceeds the available context size"),
        completion('{"a": [', "length", {"prompt_tokens": 0, "completion_tokens": 4096}),
    ],
)
def test_no_failure_is_cached_so_compile_finishes_once_the_server_is_mended(written, model, note, fault):
    model.intercept = lambda asked: fault
    assert not written.ingest(note("a", LONG)).ok
    assert len(model.calls) < 40
    assert not list((written.path / ".wikic").glob("replies/*/*/*"))
    model.intercept = lambda asked: None
    report = written.compile()
    assert report.ok
    assert report.usage.calls == Wiki("fresh", model="mock").ingest(note("a", LONG)).usage.calls


def test_a_failure_that_an_older_release_cached_is_asked_again(written, model, lights):
    first = written.ingest(*lights(1))
    for file in (written.path / ".wikic").glob("replies/*/*/*"):
        file.write_text("null")
    written.undo()
    again = written.ingest(*lights(1))
    assert (again.ok, again.usage.calls) == (True, first.usage.calls)


@pytest.mark.parametrize("text", ["", '{"subjects": [{"na'])
def test_hidden_reasoning_that_eats_the_output_is_named_and_not_split(written, model, note, text):
    usage = {"completion_tokens": 8192, "completion_tokens_details": {"reasoning_tokens": 8180}}
    model.intercept = lambda asked: completion(text, "length", usage)
    report = written.ingest(note("a", LONG))
    assert "--reasoning-effort" in failed(report)[0].error
    assert (len(model.calls), report.usage.output_tokens) == (1, 8192)


def test_a_model_that_always_runs_to_the_limit_costs_a_few_calls(written, model, note):
    model.intercept = lambda asked: completion('{"a": [1, 1, 1', "length", {"completion_tokens": 8192})
    assert "--max-output-tokens" in failed(written.ingest(note("a", LONG)))[0].error
    assert len(model.calls) <= 5


@pytest.mark.parametrize(
    ("window", "given", "most"), [(262_144, None, 30_000), (262_144, 500, 500), (8192, None, None)]
)
def test_a_loop_cannot_fill_a_large_window_of_ones_own(model, front, lights, window, given, most):
    front.routes["/v1/models"] = lambda body: Raw({"data": [{"id": "mock", "meta": {"n_ctx": window}}]})
    assert Wiki("wiki", model="mock", max_output_tokens=given).ingest(*lights(1)).ok
    limits = {asked.body.get("max_tokens") for asked in model.calls}
    assert all(most / 2 < limit <= most for limit in limits) if most else limits == {None}


@pytest.mark.parametrize(("template", "is_limited"), [("{{ message.content }}", True), ("{{ '<think>' }}", False)])
def test_llama_cpp_a_model_that_does_not_reason_cannot_fill_a_small_window(model, front, lights, template, is_limited):
    front.routes["/v1/models"] = lambda body: Raw({"data": [{"id": "mock", "meta": {"n_ctx": 8192}}]})
    front.routes["/props"] = lambda body: Raw({"chat_template": template})
    assert Wiki("wiki", model="mock").ingest(*lights(1)).ok
    assert {asked.body.get("max_tokens", 8192) < 3000 for asked in model.calls} == {is_limited}


@pytest.mark.parametrize(
    "refusal",
    [
        Raw([{"error": {"code": 400, "message": "Request contains an invalid argument."}}], 400),
        error(400, "response_format.json_schema.schema: For 'array' type, property 'maxItems' is not supported"),
    ],
    ids=["gemini", "anthropic"],
)
def test_a_refused_schema_is_sent_without_its_bounds(model, lights, refusal):
    refused = []
    model.intercept = lambda asked: (refused.append(1) or refusal) if "maxItems" in json.dumps(asked.body) else None
    assert Wiki("wiki", model="mock", jobs=1).ingest(*lights(3)).ok
    assert len(refused) == 1
    assert {asked.body["response_format"]["type"] for asked in model.calls} == {"json_schema"}


def test_one_bad_request_does_not_cost_the_others_their_bounds(model, lights):
    model.intercept = lambda asked: error(400, "Invalid input") if "Barana" in asked.data else None
    report = Wiki("wiki", model="mock", jobs=1).ingest(*lights(3))
    assert ["Invalid input" in source.error for source in failed(report)] == [True]
    assert all("maxItems" in json.dumps(asked.body) for asked in model.calls if "Barana" not in asked.data)


def test_gemini_at_ten_requests_a_minute_sixty_sources_land_in_one_run(model, lights):
    minute, lock, admitted, refused, progress = 0.25, threading.Lock(), [], [], []

    def quota(asked):
        with lock:
            now = time.monotonic()
            recent = [at for at in admitted if at > now - minute]
            if len(recent) < 10:
                return admitted.append(now)
            refused.append(now)
        said = f"You exceeded your current quota. Please retry in {recent[0] + minute - now:.4f}s."
        return Raw([{"error": {"code": 429, "message": said, "status": "RESOURCE_EXHAUSTED"}}], 429)

    model.intercept = quota
    report = Wiki("wiki", model="mock", progress=lambda *told: progress.append(told[0])).ingest(*lights(60))
    assert report.ok
    assert len(pages("wiki")) >= 60
    assert len(refused) < len(admitted)
    assert any(" calls, " in doing and "tokens" in doing and "Asking mock to" in doing for doing in progress)


def test_a_rate_limit_pauses_every_call_and_says_why(model, lights):
    times = []

    def once(asked):
        times.append(time.monotonic())
        return error(429, "Too many requests", {"retry-after-ms": "700"}) if len(times) == 1 else time.sleep(0.2)

    model.intercept = once
    done = CliRunner().invoke(cli, ["ingest", *map(str, lights(3)), "--model", "mock", "--jobs", "2"])
    assert done.exit_code == 0
    assert times[2] - times[0] >= 0.7
    assert done.stderr.count("Waiting 1 s: ") == done.stderr.count("Too many requests") == 1


def test_the_wait_after_a_fault_says_why(model, lights):
    fault = error(502, "Bad gateway", {"retry-after-ms": "700"})
    model.intercept = lambda asked: fault if len(model.calls) == 1 else None
    done = CliRunner().invoke(cli, ["ingest", str(lights(1)[0]), "--model", "mock"])
    assert done.exit_code == 0
    assert done.stderr.count("Waiting 1 s: ") == done.stderr.count("Bad gateway") == 1


def test_a_wait_for_embeddings_says_why(wiki, model, lights):
    wiki.ingest(*lights(1))
    replies = iter([error(429, "Too many requests", {"retry-after-ms": "500"})])
    model.respond = lambda body: next(replies, Raw({"data": [{"embedding": [1, len(t)]} for t in body["input"]]}))
    done = CliRunner().invoke(cli, ["search", "Barana", "--embeddings", "mock"])
    assert done.exit_code == 0
    assert "Too many requests" in done.stderr


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after": "7"}, "Please retry in 1s", 7),
        ({}, "Please retry in 30.6s.", 30.6),
        ({}, '"retryDelay": "41s"', 41),
        ({}, "Please try again in 1m12.5s. Visit the docs", 72.5),
        ({}, "Please try again in 20ms.", 0.02),
        ({}, "Please retry after 6 seconds.", 6),
        ({"retry-after": "soon"}, "Try again in a moment", None),
    ],
)
def test_the_wait_comes_from_the_header_or_the_body(headers, body, seconds):
    assert stated_wait(headers, body) == seconds


def test_retry_after_may_be_a_date():
    assert 80 < stated_wait({"retry-after": formatdate(time.time() + 90, usegmt=True)}, "") <= 90


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw({"error": {"message": "Daily limit"}}, 429, {"retry-after": "7200"}), "120 minutes"),
        (Raw({"error": {"message": "Slow down"}}, 429), "Slow down"),
        (error(429, "You exceeded your current quota", code="insufficient_quota"), "out of credit"),
        (error(400, "Your credit balance is too low to access the API"), "out of credit"),
        (Raw([{"error": {"code": 400, "message": "Please pass a valid API key"}}], 400), "Check OPENAI_API_KEY"),
        (error(403, "This key may not use the model"), "may not use"),
    ],
)
def test_a_limit_that_does_not_lift_ends_the_run(model, lights, reply, cause):
    model.intercept = lambda asked: reply
    report = Wiki("wiki", model="mock", jobs=2).ingest(*lights(40))
    assert [cause in source.error for source in failed(report)] == [True] * 40
    assert len(model.calls) < 30


def test_dashscope_its_throttle_is_not_an_empty_account(written, model, lights):
    said = "You exceeded your current quota. For details, see: https://help.example.org/error-code#token-limit"
    throttled = Raw({"error": {"message": said, "code": "insufficient_quota"}}, 429)
    model.intercept = lambda asked: throttled if len(model.calls) <= 3 else None
    assert written.ingest(*lights(1)).ok


def test_dashscope_embeddings_come_ten_at_a_time_and_errors_have_their_reason(wiki, model, lights):
    sizes = []

    def embed(body):
        sizes.append(len(body["input"]))
        if sizes[-1] > 10:
            return error(400, "batch size is invalid, it should not be larger than 10.")
        return Raw({"data": [{"index": at, "embedding": [1, len(text)]} for at, text in enumerate(body["input"])]})

    wiki.ingest(*lights(24))
    model.respond = embed
    assert wiki.search("Barana", embeddings="mock")
    assert sum(size for size in sizes if size <= 10) > 24
    assert 1 <= sum(size > 10 for size in sizes) <= 2
    model.respond = lambda body: error(400, "This model is not enabled for your workspace")
    with pytest.raises(ModelError, match="not enabled for your workspace"):
        wiki.search("Barana", embeddings="other")


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (error(403, 'Your input was flagged for "violence"', metadata={"flagged_input": "a rate limit"}), "violence"),
        (Raw({"choices": [{"finish_reason": "error", "error": {"code": 403, "message": "Flagged: x"}}]}), "Flagged: x"),
        (completion(None, refusal="I cannot help with that."), "I cannot help with that"),
        (completion("", "content_filter"), "content filter"),
        (error(400, "The prompt triggered the content management policy", code="content_filter"), "management policy"),
    ],
    ids=["openrouter", "openrouter-in-a-choice", "openai", "openai-filter", "azure"],
)
def test_a_refused_source_fails_alone_for_its_real_reason(written, model, lights, refusal, cause):
    model.intercept = lambda asked: refusal if "Barana" in asked.data else None
    report = written.ingest(*lights(4))
    [source] = failed(report)
    assert cause in source.error
    assert "key" not in source.error
    assert sum("Barana" in asked.data for asked in model.calls) == 1
    assert {"entities/barebe-light.md", "entities/barici-light.md", "entities/barodo-light.md"} <= set(report.created)


def test_ollama_calls_that_queue_are_all_answered_and_fewer_are_sent(written, model, lights, monkeypatch):
    monkeypatch.setattr(server, "TIMEOUT", 0.3)  # Six calls' time, as 600 s is at 100 s a call.
    monkeypatch.setattr(throttle, "SLOW", 0.03)
    gauge, slot = Gauge(), threading.Lock()

    def one_at_a_time(asked):
        with gauge, slot:
            time.sleep(0.05)

    model.intercept = one_at_a_time
    report = written.ingest(*lights(32))
    assert (report.ok, report.usage.calls) == (True, len(model.calls))
    assert max(gauge.seen[:16]) > 6 >= max(gauge.seen[26:32])


def test_a_call_that_times_out_in_a_queue_is_sent_again_alone(model, lights, monkeypatch):
    monkeypatch.setattr(server, "TIMEOUT", 0.5)
    both_open, finished = threading.Barrier(2), threading.Event()

    def lose_one(asked):
        if asked in model.calls[:2] and not finished.is_set() and both_open.wait(10) == 0:
            finished.set()
            time.sleep(5)

    model.intercept = lose_one
    report = Wiki("wiki", model="mock", jobs=2).ingest(*lights(2))
    assert (report.ok, report.usage.calls) == (True, len(model.calls) - 1)


@pytest.mark.parametrize("stated", [True, False])
def test_ollama_nothing_is_lost_to_a_window_of_4096(written, model, front, note, stated):
    loaded, whole = [], []
    front.routes["/v1/models"] = lambda body: Raw({"data": [{"id": "mock:latest", "owned_by": "library"}]})
    if stated:
        front.routes["/api/ps"] = lambda body: Raw({"models": loaded})
        front.routes["/api/generate"] = lambda body: (
            loaded.append({"name": "mock:latest", "context_length": 4096}) or Raw({})
        )

    def cut_to_half(asked):
        if asked.characters / 3.2 < 4096:
            return whole.append(asked.data)
        return completion("{}", usage={"prompt_tokens": 2050, "completion_tokens": 2})

    model.intercept = cut_to_half
    text = "\n\n".join(f"Paragraph {n} holds nothing but some filler and the marker MARK{n}x." for n in range(220))
    assert written.ingest(note("a", text)).ok
    assert all(f"MARK{n}x" in "".join(whole) for n in range(220))
    assert not stated or len(whole) == len(model.calls)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda reply: completion("", reasoning_content=reply),
        lambda reply: completion([{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": reply}]),
    ],
    ids=["lm-studio", "mistral"],
)
def test_a_reply_is_found_where_the_server_puts_it(written, model, lights, wrap):
    assert Wiki("plain", model="mock").ingest(*lights(1)).ok
    model.intercept = lambda asked: wrap(json.dumps(model.handlers[asked.kind](asked)))
    assert written.ingest(*lights(1)).ok
    assert pages(written.path) == pages("plain")


def test_llama_cpp_no_tool_schema_has_a_pattern():
    from wikic.mcp.server import make_server
    from wikic.mcp.settings import Settings

    tools = asyncio.run(make_server(Wiki("unused"), Settings()).list_tools())
    fields = [field for tool in tools for field in tool.input_schema["properties"].values()]
    assert fields
    assert not [field for field in fields if '"pattern":' in json.dumps(field)]


def test_settings_are_sent_only_when_they_are_set(model, lights, monkeypatch):
    assert Wiki("plain", model="mock").ingest(*lights(1)).ok
    assert {key for asked in model.calls for key in asked.body} == {"model", "messages", "response_format"}
    model.calls.clear()
    monkeypatch.setenv("WIKIC_REASONING_EFFORT", "low")
    flags = ["--model", "mock", "--temperature", "0", "--max-output-tokens", "9000"]
    assert CliRunner().invoke(cli, ["ingest", str(lights(1)[0]), *flags]).exit_code == 0
    wanted = {"temperature": 0, "reasoning_effort": "low", "max_tokens": 9000}
    assert {wanted.items() <= asked.body.items() for asked in model.calls} == {True}
    monkeypatch.setenv("WIKIC_TEMPERATURE", "warm")
    with pytest.raises(UsageError, match="WIKIC_TEMPERATURE"):
        Wiki("wiki")


def test_openai_the_output_limit_is_renamed_and_a_refused_setting_is_named(model, lights):
    def reasoning_model(asked):
        if "max_tokens" in asked.body:
            return error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        return error(400, "'temperature' does not support 0.2") if "temperature" in asked.body else None

    model.intercept = reasoning_model
    assert Wiki("a", model="mock", max_output_tokens=9000).ingest(*lights(1)).ok
    assert [asked.body.get("max_completion_tokens") for asked in model.calls[:3]] == [None, 9000, 9000]
    assert "--temperature" in failed(Wiki("b", model="mock", temperature=0.2).ingest(*lights(1)))[0].error


@pytest.mark.parametrize(
    ("given", "called"),
    [
        ("/openai/v1/", "/openai/v1/chat/completions"),
        (
            "/openai/deployments/d?api-version=2025-04-01",
            "/openai/deployments/d/chat/completions?api-version=2025-04-01",
        ),
        (
            "/openai/deployments/d/chat/completions?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
        ),
    ],
)
def test_azures_addresses(written, front, lights, monkeypatch, given, called):
    monkeypatch.setenv("OPENAI_BASE_URL", front.origin + given)
    monkeypatch.setenv("OPENAI_API_KEY", "azure-test-key")
    assert written.ingest(*lights(1)).ok
    path, headers = front.seen[-1]
    assert (path, headers["Authorization"]) == (called, "Bearer azure-test-key")
    assert headers["api-key"] == ("azure-test-key" if "api-version" in given else None)


def test_openai_the_organisation_project_and_custom_headers_are_sent(written, front, lights, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Title: wiki: one\nX-Team:ops")
    assert written.ingest(*lights(1)).ok
    names = ("OpenAI-Organization", "OpenAI-Project", "X-Title", "X-Team")
    assert [front.seen[-1][1][name] for name in names] == ["org-1", None, "wiki: one", "ops"]


@pytest.mark.parametrize("key", ["“key-of-the-test”", "key-of\nthe-test"])
def test_a_key_that_was_pasted_wrongly_is_named_and_not_shown(written, lights, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    [source] = failed(written.ingest(*lights(1)))
    assert "Copy it again" in source.error
    assert "the-test" not in source.error


def test_a_dropped_connection_is_tried_again(written, model, front, lights):
    drops = iter(range(retries.SERVER_TRIES - 1))
    front.routes["/v1/chat/completions"] = lambda body: model.respond(body) if next(drops, None) is None else None
    assert written.ingest(*lights(1)).ok


def test_an_error_never_repeats_the_key(written, model, lights, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-the-test")
    model.intercept = lambda asked: error(403, "key-of-the-test is suspended")
    assert "… is suspended" in failed(written.ingest(*lights(1)))[0].error


@pytest.mark.parametrize("kinds", ["plan write verify", "write verify", "verify"])
def test_a_text_that_is_flagged_only_after_reading_holds_up_no_other_page(written, model, lights, kinds):
    def flag(asked):
        return error(403, "Your input was flagged") if asked.kind in kinds and "Barana Light is" in asked.data else None

    model.read = lambda asked: {"subjects": [subject(asked.title, about=f"{asked.title} is a light")]}
    model.write = lambda page: f"A lighthouse that is lit is {page.title}. {{1,2}}"
    model.intercept = flag
    [refused] = failed(written.ingest(*lights(6)))
    assert ("flagged" in refused.error, len(pages(written.path))) == (True, 5)
