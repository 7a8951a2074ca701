"""What a release promised: programs written against it keep working, and wikis stored by it open whole."""

import re
import shutil

import pytest
from support import surface
from support.tools import edit, files, lint_errors, pages, run_cli

from wikic import Wiki


def test_no_public_name_is_gone_and_new_ones_are_pinned():
    current, pinned = surface.public_names(), surface.pinned_names()
    assert pinned - current == set(), "Programs rely on these. Keep them working."
    assert current - pinned == set(), "If these are meant to last, run `make docs`."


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
