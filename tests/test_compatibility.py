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


@pytest.mark.parametrize(
    "arguments", [["compile"], ["lint"], ["query", "mill"], ["remember", "a: b"], ["export", "json"]]
)
def test_a_wiki_of_a_newer_format_is_refused(frozen, arguments):
    edit(frozen.path / "SCHEMA.md", "format: 1", "format: 2")
    before = files(frozen.path)
    done = run_cli(*arguments)
    assert (done.returncode, files(frozen.path)) == (2, before)
    assert "Upgrade wikic" in done.stderr
