"""What memory gives for a request in other words, and where an agent's standing instructions come from and go."""

from pathlib import Path

import pytest

from wikic import Wiki


@pytest.fixture
def known(wiki):
    wiki.init(git=False)
    wiki.remember("包管理：一律用 pnpm，不要用 npm")
    wiki.remember("Replies: I prefer them short")
    wiki.remember("Editor: I like Helix")
    wiki.remember("Gate: ask the warden for the code", keywords=["harbour entrance", "港口"])
    wiki.remember("Breakfast: coffee comes first")
    return wiki


def test_a_request_finds_a_fact_by_its_subject_or_its_keywords_in_either_language(known):
    for request, title in (
        ("给前端加一个 lodash 依赖", "包管理"),
        ("Install a library for parsing CSV", "包管理"),
        ("How do I get into the harbour?", "Gate"),
        ("港口怎么进？", "Gate"),
        ("Get me a drink", "Breakfast"),
    ):
        assert [item.title for item in known.context(request).items] == [title]
    assert known.search("harbour entrance")[0].path == "memory/gate.md"
    assert not known.context("What did emperor Hadrian drink in Anatolia?").items


def test_the_searchs_first_hit_is_given_though_it_took_a_guess_at_a_typo(known):
    assert known.search("wardden")[0].path == "memory/gate.md"
    assert "ask the warden" in known.context("wardden").text


@pytest.mark.parametrize("request_", ["What are my preferences?", "我有哪些偏好？"])
def test_preferences_are_listed(known, request_):
    text = known.context(request_).text
    assert ("short" in text, "Helix" in text, "warden" in text) == (True, True, False)


def test_orient_carries_the_rules_and_the_briefing_names_imported_notes(known, note):
    known.import_notes(note("Tide tables", "Spring tides follow the new moon.").parent)
    assert "一律用 pnpm，不要用 npm" in known.orient(max_chars=500).text
    assert ("Tide tables" in known.briefing(), "new moon" in known.briefing()) == (True, False)


def test_a_repositorys_instructions_are_a_layer_whose_code_keeps_its_lines(tmp_path):
    file = Path("AGENTS.md")
    file.write_text("# Demo\n\nA demo.\n\n## Tests\n\nNever skip this:\n\n```sh\n# all of them\nmake check\n```\n")
    wiki = Wiki(tmp_path / "wiki", base=[file])
    wiki.remember("Editor: vim")
    wiki.export_agents(file)
    wiki.forget("Editor")
    assert "# all of them\nmake check\n" in wiki.context("run the tests").text
    assert "Never skip this" in wiki.orient().text
    assert (wiki.search("skip")[0].layer, wiki.search("vim")) == (str(file.resolve()), [])
    assert "vim" not in wiki.briefing()


@pytest.mark.parametrize(
    ("present", "with_block", "claude"),
    [
        ({}, ["AGENTS.md"], "@AGENTS.md\n"),
        ({"AGENTS.md": "A.\n", "CLAUDE.md": "See @AGENTS.md\n"}, ["AGENTS.md"], "See @AGENTS.md\n"),
        ({"AGENTS.md": "A.\n", "CLAUDE.md": "C.\n"}, ["AGENTS.md", "CLAUDE.md"], "C.\n"),
        ({"CLAUDE.md": "C.\n"}, ["CLAUDE.md"], "C.\n"),
    ],
)
def test_the_block_goes_where_each_client_reads(wiki, present, with_block, claude):
    wiki.remember("Style: tabs")
    for name, text in present.items():
        Path(name).write_text(text)
    wiki.export_agents()
    assert sorted(file.name for file in Path().glob("*.md") if "Style: tabs" in file.read_text()) == with_block
    assert Path("CLAUDE.md").read_text().startswith(claude)
    assert wiki.export_agents(check=True).status == "current"
