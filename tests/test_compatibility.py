"""What a release promised: programs written against it keep working, and wikis stored by it open whole."""

import re
import shutil

import pytest
from support import surface
from support.tools import edit, files, lint_errors, pages, run_cli

from wikic import Wiki
from wikic.data.schema import parse_schema
from wikic.language.names import fold


def test_no_public_name_is_gone_and_new_ones_are_pinned():
    current, pinned = surface.public_names(), surface.pinned_names()
    assert pinned - current == set(), "Programs rely on these. Keep them working."
    assert current - pinned == set(), "If these are meant to last, run `make docs`."


def test_the_fingerprints_that_wikis_store_do_not_change():
    assert parse_schema((surface.FROZEN / "SCHEMA.md").read_text("utf-8")).fingerprint == "e3e841359260"
    assert parse_schema("").fingerprint == "6e96be860d5b"


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("The Tarn Bridges", "tarn bridge"),
        ("C++", "c++"),
        ("C#", "c#"),
        (".NET", ".net"),
        ("APIs", "api"),
        ("Movies", "movy"),
        ("Species", "species"),
        ("Analysis", "analysis"),
        ("Boxes", "box"),
        ("Straße", "strasse"),
        ("ＡＢＣ 3.10", "abc 3.10"),
        ("GPT-4o", "gpt 4o"),
        ("北港灯塔", "北 港 灯 塔"),
        ("北港燈塔", "北 港 燈 塔"),
    ],
)
def test_the_keys_that_wikis_store_do_not_change(name, key):
    assert fold(name) == key


@pytest.fixture
def frozen(tmp_path, model):
    return Wiki(shutil.copytree(surface.FROZEN, tmp_path / "wiki"), model="mock")


def test_a_wiki_of_format_1_compiles_unchanged(frozen, model):
    assert frozen.compile().ok
    assert files(frozen.path) == files(surface.FROZEN)
    assert (model.calls, lint_errors(frozen), frozen.status().pending) == ([], [], [])


def test_a_wiki_of_format_1_is_whole(frozen):
    assert [s.overrules for s in frozen.why("Orvik Mill").sentences if s.overrules] == ["Orvik Mill has 2 wheels."]
    assert frozen.why("北港灯塔").sentences[0].citations[0].quote == "北港灯塔是一座石塔。"
    frozen = Wiki(frozen.path)
    assert "Wednesday" in frozen.query("When is the sluice flushed?").answer
    assert frozen.query("How tall is Gull Tower?", save=True).reused
    assert frozen.approve(frozen.review()[0].id).ok
    assert frozen.rm("works.md").ok
    text = pages(frozen.path)["entities/orvik-mill.md"]
    assert re.findall(r"[24] wheels|slate roof|9 m wide|Ask the miller", text) == [
        "4 wheels",
        "Ask the miller",
        "slate roof",
    ]


def test_a_wiki_of_format_2_compiles_unchanged_and_is_whole(tmp_path, model):
    stored = surface.FROZEN.with_name("format-2")
    wiki = Wiki(shutil.copytree(stored, tmp_path / "wiki"), model="mock")
    assert (wiki.compile().ok, files(wiki.path)) == (True, files(stored))
    assert (model.calls, lint_errors(wiki), wiki.status().pending) == ([], [], [])
    said = wiki.why("Orvik Mill").sentences
    assert (said[0].checked, [s.overrules for s in said if s.overrules]) == ("verified", ["Orvik Mill has 2 wheels."])

    wiki = Wiki(wiki.path)
    assert "Wednesday" in wiki.query("When is the sluice flushed?").answer
    assert wiki.query("How tall is Gull Tower?", save=True).reused
    assert wiki.approve(wiki.review()[0].id).ok
    assert wiki.rm("works.md").ok
    text = pages(wiki.path)["entities/orvik-mill.md"]
    found = re.findall(
        r"Ask the miller|[24] wheels|188.|rising tide|pump --on|gate-02|slate roof|Welcome|30 sacks", text
    )
    assert found == ["Ask the miller", "4 wheels", "1887", "rising tide", "pump --on", "30 sacks"]


def sentences(wiki):
    return {path: [(s.text, s.overrules) for s in wiki.why(path).sentences] for path in pages(wiki.path)}


def test_the_first_change_migrates_format_1_undoably_and_asks_nothing_about_old_sources(frozen, model, note):
    before = sentences(frozen)
    frozen.ingest(note("new", "# Kelp Farm\n\nKelp Farm grows kelp. Kelp Farm has a pump."))
    assert "format: 2" in (frozen.path / "SCHEMA.md").read_text()
    after = sentences(frozen)
    assert all(sorted(after[path], key=str) == sorted(said, key=str) for path, said in before.items())
    assert all("Kelp Farm" in asked.data and "wheels" not in asked.data for asked in model.calls)
    assert len(list(frozen.path.glob("sources/*.md"))) == frozen.status().sources
    assert (lint_errors(frozen), "Further details" in "".join(pages(frozen.path).values())) == ([], False)
    frozen.undo()
    assert files(frozen.path, skip=("log.md",)) == files(surface.FROZEN, skip=("log.md",))


def test_an_upgrade_rewrites_format_1_and_keeps_its_corrections(frozen, model):
    assert frozen.compile(upgrade=True).ok
    text = pages(frozen.path)["entities/orvik-mill.md"]
    assert sorted(re.findall(r"[24] wheels|9 m|Ask the miller", text)) == ["4 wheels", "9 m", "Ask the miller"]
    assert {s.checked for s in frozen.why("Orvik Mill").sentences} == {"quoted", ""}
    assert (frozen.status().stale, frozen.compile(upgrade=True).usage.calls) == ([], 0)


@pytest.mark.parametrize(
    "arguments", [["compile"], ["lint"], ["query", "mill"], ["remember", "a: b"], ["export", "json"]]
)
def test_a_wiki_of_a_newer_format_is_refused(frozen, arguments):
    edit(frozen.path / "SCHEMA.md", "format: 1", "format: 3")
    before = files(frozen.path)
    done = run_cli(*arguments)
    assert (done.returncode, files(frozen.path)) == (2, before)
    assert "Upgrade wikic" in done.stderr
