"""A stand-in for `claude` and `codex`. It takes only documented flags, and relays the prompt to the mock model.

The first argument says which it is. STAND_IN_URL is the mock's address, and STAND_IN_FAILURE an error to report.
"""

import argparse
import json
import os
import re
import sys
from http.client import HTTPConnection
from pathlib import Path

CODEX_FEATURES = (
    "shell_tool unified_exec view_image hooks apps plugins multi_agent browser_use computer_use image_generation"
)


def relay(schema, flags):
    assert not list(Path.cwd().iterdir())
    roles = {"instructions": "system", "example_input": "user", "example_reply": "assistant", "input": "user"}
    turns = re.findall(r"(?s)<(\w+)>\n(.*?)\n</\1>", sys.stdin.buffer.read().decode())
    messages = [{"role": roles[tag], "content": text} for tag, text in turns]
    form = {"json_schema": {"name": schema["title"], "schema": schema}}
    connection = HTTPConnection(os.environ["STAND_IN_URL"].split("/")[2])
    body = {"model": flags.model, "messages": messages, "response_format": form}
    connection.request("POST", "/v1/chat/completions", json.dumps(body))
    return json.load(connection.getresponse())["choices"][0]["message"]["content"]


def claude(parser, failure):
    for switch in ("-p", "--strict-mcp-config", "--safe-mode", "--no-session-persistence"):
        parser.add_argument(switch, action="store_true", required=True)
    parser.add_argument("--output-format", choices=["json"], required=True)
    parser.add_argument("--tools", choices=[""], required=True)
    parser.add_argument("--json-schema", type=json.loads, required=True)
    parser.add_argument("--effort", choices=["low", "medium", "high", "xhigh", "max"])
    parser.add_argument("--system-prompt")
    flags = parser.parse_args(sys.argv[2:])
    result = {"type": "result", "subtype": "success", "is_error": bool(failure), "result": failure or ""}
    if not failure:
        result["structured_output"] = json.loads(relay(flags.json_schema, flags))
        result["usage"] = {"input_tokens": 3, "cache_read_input_tokens": 7, "output_tokens": 5}
    print(json.dumps(result))


def codex(parser, failure):
    parser.add_argument("command", choices=["exec"])
    parser.add_argument("prompt", choices=["-"])
    for switch in ("--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config"):
        parser.add_argument(switch, action="store_true", required=True)
    parser.add_argument("--sandbox", choices=["read-only"], required=True)
    parser.add_argument("--output-schema", type=Path, required=True)
    parser.add_argument("-o", type=Path, required=True)
    parser.add_argument("-c", action="append")
    flags = parser.parse_args(sys.argv[2:])
    no_tools = {'web_search="disabled"', *(f"features.{name}=false" for name in CODEX_FEATURES.split())}
    assert set(flags.c) - {'model_reasoning_effort="low"'} == no_tools
    assert "OPENAI_BASE_URL" not in os.environ
    print(json.dumps({"type": "turn.started"}))
    if failure:
        print(json.dumps({"type": "turn.failed", "error": {"message": failure}}))
    else:
        flags.o.write_text(relay(json.loads(flags.output_schema.read_text("utf-8")), flags), "utf-8")
        print(json.dumps({"type": "turn.completed", "usage": {"input_tokens": 10, "output_tokens": 5}}))


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(allow_abbrev=False)
    arguments.add_argument("--model")
    assert os.environ["WIKIC_NO_HOOKS"]
    failure = os.environ.get("STAND_IN_FAILURE")
    {"claude": claude, "codex": codex}[sys.argv[1]](arguments, failure)
    sys.exit(1 if failure else 0)
