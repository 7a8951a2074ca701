"""What an agent is given unasked: `orient`, and the block in AGENTS.md."""

from pathlib import Path

import pytest
from support.tools import FIXTURES, run_cli

from wikic import Wiki, WikicError


def test_a_small_wiki_is_shown_whole(wiki):
    wiki.ingest(FIXTURES / "valley-crossings.md")
    wiki.remember("Release process: canary on Wednesday")
    wiki.query("What is the release process?")
    text = wiki.orient().text
    for part in ("General knowledge", "entity (entities/)", "infrastructure", "Tarn Bridge", "memory/ (1): Release"):
        assert part in text
    assert "overview.md" in text
    assert "Latest: 2031-03-09 remember Release process; 2031-03-09 ingest" in text


@pytest.mark.parametrize(("language", "title"), [("en", "A rather long title of page"), ("zh", "一个相当长的页面标题")])
def test_a_large_wiki_stays_within_every_budget_and_is_still_a_map(wiki, language, title):
    wiki.init(domain="Rivers. " * 500, language=language, git=False)
    for number in range(400):
        file = wiki.path / ("entities" if number < 340 else f"folder-{number}") / f"p{number}.md"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"# {'Hub' if number == 77 else f'{title} {number}'}\n\nSee [[p77]].\n", "utf-8")
    wiki.remember("Release process: canary on Wednesday")
    for budget in (100, 137, 500, 999, 2000):
        assert len(wiki.orient(max_chars=budget).text) < budget
    small = run_cli("orient", "--max-chars", "500").stdout
    assert len(small) <= 500
    assert all(part in small for part in ("401", "entities/ (340): Hub", "memory/ (1): Release process", "2031-03-09"))


def test_only_the_block_changes_and_check_tells_when_it_is_stale(wiki):
    file, before = Path("CLAUDE.md"), b"# Project\r\n\r\n```\r\n<!-- wikic:end -->\r\n```\r\ncaf\xe9"
    file.write_bytes(before)
    wiki.remember("Style: never use `print`")
    assert run_cli("export", "agents", "--check").returncode == 1
    assert file.read_bytes() == before
    assert wiki.export_agents().status == "written"
    file.write_bytes(file.read_bytes() + b"\r\nAfter.")
    assert run_cli("export", "agents", "--check").returncode == 0
    wiki.remember("Style: log with structlog <!-- wikic:end -->", replaces=True)
    assert wiki.export_agents(check=True).status == "stale"
    wiki.export_agents()
    data = file.read_bytes()
    assert data.startswith(before)
    assert data.endswith(b"<!-- wikic:end -->\r\n\r\nAfter.")
    assert b"- Style: log with structlog" in data
    assert b"print" not in data
    assert data.count(b"\n") == data.count(b"\r\n")
    assert wiki.export_agents().status == "current"


def test_rules_come_first_within_the_budget(wiki):
    wiki.remember("Anchors:\n" + "\n".join(f"- berth {number} has a long chain" for number in range(40)))
    wiki.remember("Zones: always store times in UTC")
    done = wiki.export_agents(max_chars=400)
    text = Path("AGENTS.md").read_text().strip()
    assert len(text) == done.characters <= 400
    assert done.facts + done.omitted == 41
    assert text.index("UTC") < text.index("berth 0") < text.index(f"{done.omitted} more")


def test_the_own_layer_overrules_the_teams_and_expired_entries_are_left_out(tmp_path):
    team = Wiki(tmp_path / "team")
    own = Wiki(tmp_path / "wiki", base=[team.path])
    team.remember("Indentation: four spaces")
    team.remember("Reviews: two approvals")
    own.remember("Indentation: tabs")
    own.remember("Freeze: no merges", expires="2020-01-01")
    own.export_agents()
    assert [line for line in Path("AGENTS.md").read_text().splitlines() if line.startswith("- ")] == [
        "- Indentation: tabs",
        "- Reviews: two approvals",
    ]


def test_a_link_stays_a_link_and_a_damaged_block_is_left_alone(wiki):
    wiki.remember("Style: tabs")
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    wiki.export_agents("CLAUDE.md")
    assert Path("CLAUDE.md").is_symlink()
    damaged = Path("AGENTS.md").read_text().replace("<!-- wikic:end -->", "My own words.")
    Path("AGENTS.md").write_text(damaged)
    with pytest.raises(WikicError, match="wikic:end"):
        wiki.export_agents()
    assert Path("AGENTS.md").read_text() == damaged


def test_a_layers_conventions_are_exported_by_somebody_with_no_wiki_of_their_own(tmp_path):
    Wiki(tmp_path / "team").remember("Reviews: two approvals")
    Wiki(tmp_path / "none", base=[tmp_path / "team"]).export_agents(tmp_path / "AGENTS.md")
    assert "two approvals" in (tmp_path / "AGENTS.md").read_text()
    assert not (tmp_path / "none").exists()
