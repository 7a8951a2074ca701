"""The server, through the SDK's own client: as a subprocess, and in this process where that is all a test needs."""

import json
import re
import subprocess
import sys

import pytest
from support.tools import FIXTURES, command, environment, files, git, pages, serve

from wikic import Wiki

pytest.importorskip("mcp")

from support.agent import READERS, WRITERS, connected, served, spawned

from wikic.mcp.server import make_server
from wikic.mcp.settings import Settings

BRIDGE = "# Tarn Bridge\n\nTarn Bridge is a stone bridge. Tarn Bridge opened in 1902."


def test_a_conversation_with_the_server_as_a_subprocess(wiki, note):
    sources = [note("bridge", BRIDGE), note("lock", BRIDGE.replace("Tarn Bridge", "Fenwick Lock"))]
    with spawned() as agent:
        tools = agent.tools()
        assert tools.keys() == READERS | WRITERS | {"kb_next_tasks"}
        assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == WRITERS
        assert [name for name, tool in tools.items() if tool.annotations.open_world_hint] == ["kb_ingest"]

        together = [agent.start("ingest", source=str(source)) for source in sources]
        together += [agent.start("search", query="stone bridge") for _ in range(8)]
        assert not any(call.result(120).is_error for call in together)
        for name in ("index.md", "log.md"):
            assert all(page in agent("read_file", path=name) for page in ("tarn-bridge", "fenwick-lock"))

        for fact in ("valve A shut", "valve B open"):
            agent("remember", text=f"Shift log: {fact}")
        assert re.search("(?s)valve A shut.*valve B open", agent("context", text="what is in the shift log?"))
        assert "Shift log" in agent("orient")
        assert "archived" in agent("forget", entry="Shift log")

        page = "notes/handover.md"
        agent("write_file", path=page, content="valve A shut")
        assert "Conflict" in agent("write_file", fails=True, path=page, content="valve B open")
        read = re.search(r"hash: (\w+)", agent("read_file", path=f"kb://{page}"))[1]
        written = agent("write_file", path=page, content="valve A shut, valve B open", expected_hash=read)
        agent("update_index", path=page, summary="State of the valves", expected_hash=written.split()[-1])
        assert "State of the valves" in agent("list_dir", path="notes")
        assert f"{page}:" in agent("grep_search", pattern=r"valve [AB]")
        assert "error: 0" in agent("lint")
        assert "outside the wiki" in agent("read_file", fails=True, path="../notes/bridge.md")
    signature = "By test-agent: a test"
    assert (wiki.path / "log.md").read_text().count(signature) == git(wiki.path, "log").count(signature) == 8
    assert not git(wiki.path, "status", "--porcelain")


def test_stdout_is_only_json_rpc_and_a_large_source_gives_small_replies(note):
    paragraph = "the harbour was dredged again and the silt was carried away by barge, " * 14
    source = note("large", "# Dredging\n\n" + "\n\n".join(f"In year {n} {paragraph}slowly." for n in range(2000)))
    assert source.stat().st_size > 2_000_000
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "pipe", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command("mcp"), env=environment(), **pipes) as server:

        def send(method, **more):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, **more}).encode() + b"\n")
            server.stdin.flush()
            reply = json.loads(server.stdout.readline()) if "id" in more else {"jsonrpc": "2.0"}
            assert (reply["jsonrpc"], reply.get("id")) == ("2.0", more.get("id"))
            return reply.get("result")

        def call(name, **arguments):
            return send("tools/call", id=name, params={"name": name, "arguments": arguments})["content"][0]["text"]

        send("initialize", id=0, params=hello)
        send("notifications/initialized")
        assert "added: raw/" in call("kb_ingest", source=str(source), reason="a test")
        for reply in (call("kb_search", query="silt", k=50), call("kb_grep_search", pattern="silt")):
            assert "silt" in reply
            assert len(reply) <= 8000
            assert re.search("kb_read_file|offset=", reply.splitlines()[-1])
        assert server.communicate()[0] == b""


def test_a_read_only_server_offers_no_write(wiki):
    wiki.remember("Style: tabs")
    before = files(wiki.path)
    with spawned("--read-only") as agent:
        assert agent.tools().keys() == READERS
        agent("remember", fails=True, text="Style: spaces")
        assert "tabs" in agent("search", query="style")
    assert files(wiki.path) == before


def test_following_the_offsets_gives_everything_once(wiki):
    wiki.write_file("notes/long.md", "# Long\n\n" + "".join(f"第{n}行 {'word ' * 30}\n" for n in range(200)))
    with served(wiki) as agent:

        def follow(name, **arguments):
            replies = [agent(name, **arguments)]
            while more := re.search(r"\[More: .*offset=(\d+)", replies[-1]):
                replies.append(agent(name, offset=int(more[1]), **arguments))
            assert len(replies) > 2
            return replies

        parts = follow("read_file", path="notes/long.md")
        assert "".join(part.partition("\n\n")[2] for part in parts) == pages(wiki.path)["notes/long.md"]
        found = re.findall(r"第(\d+)行", "".join(follow("grep_search", pattern="^第", path="notes")))
        assert found == [str(n) for n in range(200)]


def answer_all(agent, model):
    while tasks := json.loads(agent("next_tasks"))["tasks"]:
        replies = {task["id"]: model.respond({"messages": task["messages"]}).body for task in tasks}
        said = agent("submit", answers={name: r["choices"][0]["message"]["content"] for name, r in replies.items()})
    return said


def test_the_agent_can_be_the_model(wiki, model, note):
    with served(wiki) as agent:
        agent("ingest", source=str(note("bridge", BRIDGE)))
        [task] = json.loads(agent("next_tasks"))["tasks"]
        assert "not valid JSON" in agent("submit", answers={task["id"]: "I cannot."})
        assert "not valid JSON" in json.loads(agent("next_tasks"))["tasks"][0]["problem"]
        assert "updated: entities/tarn-bridge.md" in answer_all(agent, model)
    assert "compiler: agent" in pages(wiki.path)["entities/tarn-bridge.md"]


def test_confirm_writes_sends_every_write_to_review(wiki, model, note):
    wiki.remember("Style: tabs")
    wiki.ingest(note("bridge", BRIDGE))
    before = files(wiki.path, ["log.md"])
    with served(wiki, confirm_writes=True) as agent:
        replies = [
            agent("remember", text="Editor: vim"),
            agent("forget", entry="Style"),
            agent("write_file", path="notes/a.md", content="Words."),
            agent("update_index", path="memory/style.md", tags=["code"]),
            agent("ingest", source=str(note("lock", BRIDGE.replace("Tarn Bridge", "Fenwick Lock")))),
            answer_all(agent, model),
        ]
    assert files(wiki.path, ["log.md", "_meta/reviews/"]) == before
    reviews = [re.search(r"Held as review (\w+)", reply)[1] for reply in replies]
    wiki.approve(reviews[0])
    assert wiki.search("vim")


@pytest.mark.parametrize("listed", [False, True])
def test_web_content_waits_and_is_then_labelled_wherever_it_is_returned(wiki, note, listed):
    with serve(FIXTURES) as site, served(wiki, allow_private=True) as agent:
        url = f"{site}/cooperative.html"
        held = agent("ingest", source=str(note("urls.txt", url)) if listed else url)
        assert "Nothing" in agent("search", query="members")
        assert "No line" in agent("grep_search", pattern="4,200|Water Cooperative")
        report = wiki.approve(re.search(r"Held as review (\w+)", held)[1])
        page = next(path for path in report.created if "4,200" in pages(wiki.path)[path])
        [raw] = files(wiki.path / "raw/articles")
        for reply in (
            agent("search", query="members"),
            agent("context", text="How many members does the cooperative have?"),
            agent("read_file", path=page),
            agent("read_file", path=f"raw/articles/{raw}"),
            agent("grep_search", pattern="4,200"),
            agent("list_dir", path=page.partition("/")[0]),
            agent("next_tasks"),
        ):
            assert f"[web: {url}" in reply
        assert f"[web: {url}" in agent("list_dir", path="sources")
        for path in ("index.md", "overview.md"):
            assert f"[web: {site}" in agent("read_file", path=path)


def test_private_addresses_and_files_that_were_not_allowed_are_refused(wiki, note, tmp_path):
    outside = note("../elsewhere.md", BRIDGE)
    (tmp_path / "notes/link.md").symlink_to(outside)
    with serve(FIXTURES) as site, served(wiki) as agent:
        before = files(wiki.path)
        assert "private" in agent("ingest", fails=True, source=f"{site}/cooperative.html")
        for source in (outside, tmp_path / "notes/link.md", note(".env", "A=1"), "-", outside.as_uri()):
            agent("ingest", fails=True, source=str(source))
    assert files(wiki.path) == before


def test_what_awaits_approval_cannot_be_ingested_as_a_file(wiki, tmp_path):
    review = wiki.remember("Rumour: the bridge is closed", review=True).review
    with connected(make_server(wiki, Settings(folders=(tmp_path,)))) as agent:
        assert "_meta/" in agent("ingest", fails=True, source=f"wiki/_meta/reviews/{review}.json")
        for folder in ("wiki", "."):
            agent("ingest", fails=True, source=folder)
    assert not wiki.search("closed")


def test_a_hit_in_a_layer_can_be_read_but_no_other_folder_can(tmp_path):
    for name in ("team", "other"):
        Wiki(tmp_path / name).remember("Reviews: two approvals")
    with served(Wiki(tmp_path / "wiki", base=[tmp_path / "team"])) as agent:
        layer = re.search(r"layer (.*)\)", agent("search", query="approvals"))[1]
        assert "two approvals" in agent("read_file", path="memory/reviews.md", layer=layer)
        agent("read_file", fails=True, path="memory/reviews.md", layer=str(tmp_path / "other"))


def test_a_missing_extra_says_how_to_install_it():
    script = "import sys; sys.modules['mcp'] = None; from wikic.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "mcp"], capture_output=True, text=True, env=environment())
    assert done.returncode == 2
    assert "pip install '.[mcp]'" in done.stderr


def test_an_agent_follows_a_link_and_writes_back_what_it_read(wiki, note):
    wiki.ingest(note("bridge", BRIDGE))
    with served(wiki) as agent:
        read = agent("read_file", path="tarn-bridge")
        path, known = re.match(r"path: (.*)\nhash: (\w+)", read).groups()
        assert "updated" in agent("write_file", path=path, content=f"{read}\nAsk the miller.\n", expected_hash=known)
        assert "folder" in agent("read_file", fails=True, path="entities")
    assert pages(wiki.path)[path].startswith("---\ntitle: Tarn Bridge")


def test_a_page_is_read_by_the_names_that_other_replies_give_it(wiki, note):
    wiki.ingest(note("bridge", BRIDGE))
    with served(wiki) as agent:
        for name in ("Tarn Bridge", "[[tarn-bridge|the bridge]]", "tarn-bridge#History", "entities/tarn-bridge.md:17"):
            assert agent("read_file", path=name).startswith("path: entities/tarn-bridge.md\n")


@pytest.mark.parametrize("part", [{"max_chars": 40}, {"offset": 40}])
def test_writing_back_one_part_of_a_page_is_refused(wiki, part):
    written = wiki.write_file("concepts/shift.md", "# Shift\n\nValve A is shut.")
    before = pages(wiki.path)
    with served(wiki) as agent:
        read = agent("read_file", path=written.path, **part)
        agent("write_file", fails=True, path=written.path, content=read, expected_hash=written.hash)
    assert pages(wiki.path) == before
