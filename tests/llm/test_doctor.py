import json
import re
import socket

import pytest
from click.testing import CliRunner
from support.model import Raw, completion, error

from wikic import Wiki
from wikic.cli import cli


def attentive(asked):
    """Objects to all but the doctor's true statements, each beside its own passage."""
    statements = re.findall(r"(?m)^(\d+)\. (.*) \{(.*)\}$", asked.data)
    passages = asked.data.partition("Statements:")[0]
    wrong = [
        int(number)
        for number, text, cites in statements
        if not text.startswith(("Orvik's mill dates", "Up to 40")) and f"{{{cites}}} {text}" not in passages
    ]
    return completion(json.dumps({"unsupported": [{"statement": number, "reason": "no"} for number in wrong]}))


def diagnosed(**options):
    return {check.name: check for check in Wiki("wiki", **options).doctor().checks}


def test_one_call_says_what_works_and_makes_no_wiki(model, front, tmp_path):
    front.routes["/v1/models"] = lambda body: Raw({"data": [{"id": "any", "meta": {"n_ctx": 4096}}]})
    model.intercept = attentive
    done = CliRunner().invoke(cli, ["doctor", "--model", "mock", "--json"])
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    assert (done.exit_code, len(model.calls), list(tmp_path.iterdir())) == (0, 1, [])
    assert {checks[name]["status"] for name in ("reach", "key", "schema", "verifier", "git", "mcp")} == {"ok"}
    assert "4,096" in checks["window"]["detail"]
    assert "OLLAMA_CONTEXT_LENGTH" in checks["window"]["remedy"]


def test_the_window_is_read_once_the_server_has_loaded_its_model(model, front):
    loading = iter([error(503, "Loading model")] * 3)
    front.routes["/v1/models"] = lambda body: next(loading, Raw({"data": [{"id": "any", "meta": {"n_ctx": 4096}}]}))
    model.intercept = attentive
    assert "4,096" in diagnosed(model="mock")["window"].detail


def test_a_model_that_agrees_with_everything_and_takes_no_schema(model):
    refusal, agreement = error(400, "json_schema is unavailable"), completion('{"unsupported": []}')
    model.intercept = lambda asked: refusal if asked.body["response_format"]["type"] == "json_schema" else agreement
    checks = diagnosed(model="mock")
    assert (checks["schema"].status, checks["verifier"].status) == ("warning", "warning")
    assert "JSON mode" in checks["schema"].detail
    assert "--judge" in checks["verifier"].remedy


@pytest.mark.parametrize(
    ("reply", "name", "remedy"), [(error(401, "No"), "key", "OPENAI_API_KEY"), (error(404, "No"), "call", "--model")]
)
def test_a_failed_call_has_its_remedy(model, reply, name, remedy):
    model.intercept = lambda asked: reply
    checks = diagnosed(model="mock")
    assert (checks["reach"].status, checks[name].status) == ("ok", "failed")
    assert remedy in checks[name].remedy


def test_no_server_and_no_tools(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        done = CliRunner().invoke(cli, ["doctor", "--model", "mock"])
    assert done.exit_code == 1
    for line in ("failed   reach     Cannot reach", "Install Tesseract", "Install git"):
        assert line in done.stdout
