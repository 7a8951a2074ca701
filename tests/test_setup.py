"""Making and finding a wiki, its schema, and exit codes."""

import json

import pytest
from support.model import subject
from support.tools import edit, files, pages, run_cli

from wikic import UsageError, Wiki
from wikic.data.schema import parse_schema
from wikic.pipeline import starters


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("template", starters.template_names())
def test_every_template_has_a_domain_types_and_tags(tmp_path, template, language):
    Wiki(tmp_path / "w").init(template=template, language=language, domain="Harbours: 港口", git=False)
    schema = parse_schema((tmp_path / "w/SCHEMA.md").read_text("utf-8"))
    assert (schema.domain, schema.language, schema.autocommit) == ("Harbours: 港口", language, False)
    assert len(schema.tags) >= 7
    assert all(len(page_type.sections) > 1 and page_type.description for page_type in schema.types.values())
    assert all(name.isascii() == (language == "en") for name in schema.tags)


def test_the_schemas_prose_and_taxonomy_reach_the_model(written, model, note):
    written.init(domain="Harbour engineering", template="research", git=False)
    model.read = lambda asked: {"subjects": [subject("Orvik Mill", type="concept")]}
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a mill. Orvik Mill has 2 wheels."))
    prompt = "\n".join(message["content"] for call in model.calls for message in call.body["messages"])
    assert all(words in prompt for words in ("Harbour engineering", "Open questions", "benchmark", "hedges"))


def test_init_adds_only_what_is_lacking(wiki):
    wiki.init(git=False)
    edit(wiki.path / "SCHEMA.md", "General knowledge", "Mine")
    (wiki.path / "index.md").unlink()
    assert wiki.init(domain="Other").created == ["index.md"]
    before = files(wiki.path)
    assert b"Mine" in before["SCHEMA.md"]
    wiki.init()
    assert files(wiki.path) == before


def test_the_wiki_is_found_by_flag_then_variable_then_upward(tmp_path, monkeypatch):
    assert Wiki().path == tmp_path / "wiki"
    Wiki(tmp_path / "我的 wiki").init(git=False)
    monkeypatch.chdir(tmp_path / "我的 wiki/entities")
    assert Wiki().path == tmp_path / "我的 wiki"
    monkeypatch.setenv("WIKI_PATH", str(tmp_path / "named"))
    assert (Wiki().path, Wiki(tmp_path / "given").path) == (tmp_path / "named", tmp_path / "given")


def test_no_wiki_or_wrong_usage_exits_with_2():
    done = run_cli("status", "--json")
    assert done.returncode == 2
    assert "wikic init" in json.loads(done.stdout)["error"]
    assert run_cli("init", "--template", "nope").returncode == 2
    assert run_cli("ingest").returncode == 2


def test_stdin_is_a_source(tmp_path):
    assert run_cli("--wiki", "w", "ingest", "-", stdin="# 北港灯塔\n\n北港灯塔建于1931年。").returncode == 0
    assert list(pages(tmp_path / "w")) == ["entities/北港灯塔.md"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("format: 2", "format: 3", "Upgrade wikic"), ("min_sources: 2", "min_sources: many", "whole number")],
)
def test_a_schema_that_cannot_be_followed_is_refused(wiki, note, old, new, message):
    wiki.init(git=False)
    edit(wiki.path / "SCHEMA.md", old, new)
    before = files(wiki.path)
    with pytest.raises(UsageError, match=message):
        wiki.ingest(note("a", "Text."))
    assert files(wiki.path) == before


def test_a_key_alone_sends_nothing(model, wiki, note, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "set")
    assert Wiki(wiki.path).ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a mill.")).created
    assert model.calls == []
