import shutil

import pytest
from support.tools import FIXTURES, edit, files, pages

from wikic import Wiki

LOCK = "entities/fenwick-lock.md"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("compiled") / "wiki"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", "1930780800")
        Wiki(root, model="").ingest(*sorted(FIXTURES.glob("*.md")))
    return root


@pytest.fixture
def compiled(original, tmp_path):
    return Wiki(shutil.copytree(original, tmp_path / "wiki"))


def found(wiki, *ignored):
    findings = wiki.lint(ignore=["orphan", "contested", "few-links", *ignored]).findings
    return [(finding.rule, finding.severity, finding.path) for finding in findings]


def raw_of(wiki, name):
    return next(wiki.path.glob(f"raw/*/{name}-*.md"))


def test_a_wiki_stays_clean_through_what_wikic_does_to_it(compiled, note):
    assert found(compiled) == []
    edit(compiled.path / "SCHEMA.md", "max_lines: 200", "max_lines: 20")
    facts = "\n\n".join(f"Gull Pier had {n} lamps on stage {n + 100} of the long walk." for n in range(60))
    compiled.ingest(note("pier", "# Gull Pier\n\nGull Pier is a pier."))
    compiled.ingest(note("pier", f"# Gull Pier\n\nGull Pier is a pier at kb://docks/a in /home/ana/x.\n\n{facts}"))
    compiled.compare("Fenwick Lock", "Upper Weir")
    compiled.archive("Tarn Bridge")
    compiled.rm(FIXTURES / "slow-sand-filter.md")
    edit(compiled.path / LOCK, "\n## ", "\nAsk the keeper.\n\n## ")
    compiled.compile()
    compiled.remember("The sluice is shut on Fridays.")
    compiled.query("How long is Fenwick Lock?", save=True)
    assert {"memory", "queries"} <= {path.partition("/")[0] for path in pages(compiled.path)}
    assert any("--2.md" in path for path in pages(compiled.path))
    assert found(compiled) == []
    before = files(compiled.path)
    assert compiled.lint(fix=True).changed == []
    assert files(compiled.path) == before


def test_a_fresh_ingest_has_no_broken_link_whatever_the_model_links(written, model, note):
    text = "Kelp Farm is a farm with a [[Brine Pump]] and a [[Spore Rope]]."
    model.write = lambda page: f"{text} {{1}}"
    written.ingest(note("kelp", "# Kelp Farm\n\nKelp Farm is a farm with a Brine Pump and a Spore Rope. It is wet."))
    assert "Brine Pump" in pages(written.path)["entities/kelp-farm.md"]
    assert found(written) == []


def test_only_a_true_conflict_is_contested(wiki, note):
    wiki.ingest(
        note("a", "# Orvik Ferry\n\nOrvik Ferry is a ferry. The Orvik Ferry fare is 3 crowns.", "2029-01-01"),
        note("b", "# Orvik Ferry\n\nThe Orvik Ferry fare rose to 5 crowns.", "2032-01-01"),
    )
    assert wiki.lint(select="contested").findings == []
    wiki.ingest(*(note(f"n{year}", f"# Orvik Ferry\n\nOrvik Ferry was launched in {year}.") for year in (1988, 1991)))
    assert [finding.path for finding in wiki.lint(select="contested").findings] == ["entities/orvik-ferry.md"]


def test_one_byte_more_in_a_raw_file_is_drift(compiled):
    raw = raw_of(compiled, "fenwick-lock")
    raw.write_bytes(raw.read_bytes() + b"\n")
    assert found(compiled) == [("source-drift", "error", raw.relative_to(compiled.path).as_posix())]


def test_lines_that_moved_are_bad_citations_even_with_the_hash_intact(compiled):
    edit(raw_of(compiled, "fenwick-lock"), "\nsha256:", "\nnote: mine\nsha256:")
    assert ("bad-citation", "error", LOCK) in found(compiled)
    assert {rule for rule, _, _ in found(compiled)} == {"bad-citation"}


def test_a_deleted_raw_file_is_missing_and_its_citations_are_bad(compiled):
    raw_of(compiled, "fenwick-lock").unlink()
    assert {rule for rule, _, _ in found(compiled)} == {"bad-citation", "missing-source"}


def test_a_changed_footnote_is_an_error_and_a_changed_figure_a_warning(wiki, note):
    wiki.ingest(note("lock", "# Fenwick Lock\n\nFenwick Lock is a lock.\n\nFenwick Lock opened in 1902."))
    edit(wiki.path / LOCK, "opened in 1902", "opened in 1903")
    assert found(wiki) == [("bad-citation", "warning", LOCK)]
    edit(wiki.path / LOCK, "]], line ", "]], lines 1-")
    assert found(wiki)[0] == ("bad-citation", "error", LOCK)


def test_sources_that_wait_are_listed_and_fix_does_not_compile_them(compiled, note):
    compiled.ingest(note("pier", "# Gull Pier\n\nGull Pier is a pier."), compile=False)
    (compiled.path / "raw/mine.md").write_text("# Tern Jetty\n\nTern Jetty is a jetty.\n")
    (compiled.path / "index.md").unlink()
    before = pages(compiled.path)
    compiled.lint(fix=True)
    assert pages(compiled.path) == before
    assert [rule for rule, _, _ in found(compiled)] == ["uncompiled-source"] * 2
    assert len(compiled.compile().created) == 2
    assert found(compiled) == []


def test_a_compiled_page_is_fixed_by_rendering_and_not_taken_for_edited(compiled):
    (compiled.path / "entities/walk.md").write_text("# Walk\n\nStart at [[Fenwick Lock]].\n")
    compiled.lint(fix=True)
    assert "[[walk|Walk]]" in pages(compiled.path)[LOCK]
    assert "person" not in {sentence.by for sentence in compiled.why(LOCK).sentences}
    assert found(compiled, "frontmatter") == []
    before = files(compiled.path)
    compiled.compile()
    assert files(compiled.path) == before


def test_a_compiled_page_that_was_deleted_is_rendered_again(compiled):
    before = pages(compiled.path)
    (compiled.path / LOCK).unlink()
    assert not compiled.lint().ok
    assert compiled.lint(fix=True).ok
    assert pages(compiled.path) == before
