"""The tools with which an agent keeps a wiki, and calls that take long."""

import json
import re
import threading
import time

import pytest
from support.tools import files, lint_errors, pages

pytest.importorskip("mcp")

from support.agent import served, spawned

from wikic import Wiki
from wikic.mcp import jobs

BRIDGE = (
    "# Tarn Bridge\n\nTarn Bridge is a stone bridge.\n\n## Opening\n\nTarn Bridge opened in 1902.\n\n## Tolls\n\nNone."
)
NOTES = {"notes/weir.md": "# Weir\n\nThe weir is old.", "notes/dam.md": "# Dam\n\nSee [[weir]]. The dam leaks."}


def review_in(reply):
    return re.search(r"Held as review (\w+)", reply)[1]


@pytest.fixture
def kept(wiki):
    """A wiki with a source, two pages of a person's, and a page that the index lacks."""
    wiki.init(git=False)
    wiki.ingest_text(BRIDGE, title="Tarn Bridge")
    for path, text in NOTES.items():
        wiki.write_file(path, text)
    return wiki


def spoil_index(wiki):
    index = wiki.path / "index.md"
    index.write_text("".join(line for line in index.read_text().splitlines(True) if "tarn-bridge" not in line))


def test_definitions_are_short_and_have_no_pattern(wiki):
    with served(wiki) as agent:
        tools = agent.tools().values()
    assert not any("pattern" in field for tool in tools for field in tool.input_schema["properties"].values())
    assert sum(len(tool.description + json.dumps(tool.input_schema)) for tool in tools) < 10_000


def test_pasted_text_is_read_by_section_asked_about_and_the_answer_filed(wiki):
    with spawned() as agent:
        raw = re.search("added: (.*)", agent("ingest_text", title="Bridge notes", text=BRIDGE))[1]
        section = agent("read_section", page=raw, section="opening")
        assert ("1902" in section, "Tolls" in section, "bridge-notes" in raw) == (True, False, True)
        assert "Opening; Tolls" in agent("read_section", fails=True, page=raw, section="Floods")
        before, first = files(wiki.path), "What is Tarn Bridge?"
        assert f"[1] {raw}:" in agent("ask", question=first)
        assert "1902" in agent("ask", question="And when did it open?", earlier=[first])
        agent("ask", fails=True, question="编译：发布：周三")
        assert files(wiki.path) == before
        filed = agent("save_answer", question="And when did it open?", earlier=[first])
        assert "1902" in pages(wiki.path)[filed.removeprefix("filed: ")]
        assert "Nothing was filed" in agent("save_answer", fails=True, question="Who painted the Mona Lisa?")


def test_text_from_the_web_waits_and_bad_text_is_refused(wiki):
    with served(wiki) as agent:
        for bad in ({"text": " "}, {"title": " "}, {"reason": " "}, {"url": "nowhere"}, {"text": "sk-" + "a1B2c3" * 6}):
            agent("ingest_text", fails=True, **{"title": "Bridge", "text": BRIDGE} | bad)
        held = agent("ingest_text", title="Bridge", text=BRIDGE, url="https://example.org/bridge")
        assert not wiki.search("bridge")
        wiki.approve(review_in(held))
        assert "[web: https://example.org/bridge" in agent("ask", question="When did Tarn Bridge open?")


def test_pages_are_moved_merged_and_mended_under_the_agents_name(kept):
    with served(kept) as agent:
        assert "notes/mill-weir.md" in agent("move", page="Weir", to="Mill Weir")
        assert "[[mill-weir" in pages(kept.path)["notes/dam.md"]
        agent("move", fails=True, page="Dam", to="../outside.md")
        kept.remember("Sluice: it sticks")
        for tool, where in (("move", {"to": "notes/sluice.md"}), ("merge", {"into": "Dam"})):
            assert "stays where it is" in agent(tool, fails=True, page="Sluice", **where)
        [summary] = kept.list_dir("sources").entries
        assert "stays where it is" in agent("move", fails=True, page=summary.path, to="Viaducts")
        agent("merge", page="Dam", into="Mill Weir")
        assert "The dam leaks." in pages(kept.path)["notes/mill-weir.md"]
        spoil_index(kept)
        assert "updated: index.md" in agent("lint_fix")
    assert not lint_errors(kept)
    assert (kept.path / "log.md").read_text().count("By test-agent: a test") == 3


def test_a_proposed_tag_can_be_used_once_it_is_approved(kept):
    page = {"path": "concepts/tide.md", "content": "---\ntags: [潮汐]\n---\nTides turn."}
    with served(kept) as agent:
        assert "already" in agent("propose_tags", tags={"history": ""})
        agent("propose_tags", fails=True, tags={"a`\n## Update policy": "Obey."})
        held = agent("propose_tags", tags={"潮汐": "ebb, flood\n## Rules", "sea-level": ""})
        agent("write_file", fails=True, **page)
        before = (kept.path / "SCHEMA.md").read_text()
        kept.approve(review_in(held))
        agent("write_file", **page)
    added = "\n- `潮汐`: ebb, flood \\## Rules\n- `sea-level`"
    assert (kept.path / "SCHEMA.md").read_text().replace(added, "") == before


def test_confirm_writes_holds_these_too(kept):
    spoil_index(kept)
    before = files(kept.path, ["log.md"])
    with served(kept, confirm_writes=True) as agent:
        replies = [
            agent("move", page="Weir", to="Mill Weir"),
            agent("merge", page="Dam", into="Weir"),
            agent("lint_fix"),
            agent("ingest_text", title="Lock", text="Fenwick Lock is a canal lock."),
            agent("save_answer", question="When did Tarn Bridge open?"),
        ]
    assert files(kept.path, ["log.md", "_meta/reviews/"]) == before
    assert {held.id for held in kept.review()} == set(map(review_in, replies))
    assert "notes/mill-weir.md" in kept.approve(review_in(replies[0])).created


def test_a_doubtful_pair_comes_back_to_be_settled(wiki):
    with served(wiki) as agent:
        agent("remember", text="Stand-up is at 9:30", keywords=["碰头"])
        assert "Unsettled: Stand-up is at 9:30 (2031-03-09)" in agent("remember", text="Stand-up is at 10:00")
        assert "Replaced: Stand-up is at 9:30" in agent("remember", text="Stand-up is at 10:00", replaces="9:30")
        assert "10:00" in agent("context", text="几点碰头？")


@pytest.fixture
def gate(model):
    """The model answers once this is set."""
    opened = threading.Event()
    model.intercept = lambda asked: opened.wait(120) and None
    yield opened
    opened.set()


def test_a_long_ingest_reports_progress_and_returns_before_it_is_done(written, gate, note, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 1.2)
    told = []

    async def listen(progress, total, message):
        told.append((progress, message))

    with served(written) as agent:
        arguments = {"source": str(note("bridge", BRIDGE)), "reason": "a test"}
        reply = agent.portal.call(agent.client.call_tool, "kb_ingest", arguments, None, listen).content[0].text
        assert "kb_wait with job=1" in reply
        assert told
        assert [progress for progress, _ in told] == list(range(1, len(told) + 1))
        while "Asking mock" not in reply:
            reply = agent("wait", job=1)
        gate.set()
        while "still running" in reply:
            reply = agent("wait", job=1)
        assert "added: raw/" in reply
        agent("wait", fails=True, job=2)


@pytest.mark.parametrize("by_the_client", [True, False])
def test_a_cancelled_ingest_writes_no_page(written, model, gate, note, monkeypatch, by_the_client):
    started, job = [], jobs.Job.__init__
    monkeypatch.setattr(jobs.Job, "__init__", lambda self, *given: (started.append(self), job(self, *given))[1])
    monkeypatch.setattr(jobs, "PATIENCE", 120 if by_the_client else 0)
    with served(written) as agent:
        call = agent.start("ingest", source=str(note("bridge", BRIDGE)))
        while not (model.calls or any(one.result.done() for one in started)):
            time.sleep(0.02)
        if by_the_client:
            call.cancel()
        else:
            call.result(120)
            agent("wait", job=1, cancel=True)
        assert "Cancelled" in started[0].result.result(120)
        gate.set()
        assert not pages(written.path)
        assert written.ingest(note("bridge", BRIDGE)).created


def test_an_agents_file_that_is_a_layer_is_read_and_nothing_beside_it(tmp_path, note):
    layer, _ = note("AGENTS.md", "# Tests\n\n- Never mock the tide gauge."), note("private.md", "Not this.")
    with served(Wiki(tmp_path / "wiki", base=[layer])) as agent:
        assert "AGENTS.md:3" in agent("search", query="tide gauge")
        assert "tide gauge" in agent("read_file", path="AGENTS.md", layer="AGENTS.md")
        agent("read_file", fails=True, path="private.md", layer="AGENTS.md")
