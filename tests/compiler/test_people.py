"""What a person types or decides outlasts every compile."""

import json
import re
import shutil

import pytest
from support.tools import edit, files, lint_errors, pages, run_cli

from wikic import ConflictError, UsageError, Wiki
from wikic.markdown import frontmatter

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels. Orvik Mill grinds rye."
PAGE = "entities/orvik-mill.md"


def text_of(wiki, path=PAGE):
    return (wiki.path / path).read_bytes().decode()


def test_edits_survive_while_the_page_grows(either, note):
    either.ingest(note("a", MILL))
    page = either.path / PAGE
    edit(page, "has 2 wheels", "has 4 wheels")
    edit(page, "Orvik Mill grinds", "Ask the miller about the sluice. Orvik Mill grinds")
    edit(page, "tags: [", "# checked by me\nrating: 5  # of 5\ntags: [mine, ")
    edit(page, "\n\n[^", "\n\n<!-- a comment -->\n\nMy own\nparagraph.\n\n[^")
    either.ingest(note("b", "Orvik Mill was restored in 2019. Orvik Mill has 2 wheels."))
    either.ingest(note("c", "Orvik Mill has a slate roof."))
    text = text_of(either)
    typed = ["has 4 wheels", "Ask the miller about the sluice.", "# checked by me\nrating: 5  # of 5\n", "mine"]
    for words in [*typed, "<!-- a comment -->\n\nMy own\nparagraph.", "restored in 2019", "slate roof"]:
        assert text.count(words) == 1, (words, text)
    assert "2 wheels" not in text
    assert len(frontmatter.parse(text).items("sources")) == 3
    assert not lint_errors(either)
    [correction] = [s for s in either.why(PAGE).sentences if s.overrules]
    assert (correction.by, correction.overrules) == ("person", "Orvik Mill has 2 wheels.")


def test_a_deleted_sentence_stays_deleted_through_a_new_version(either, note):
    either.ingest(note("a", MILL))
    (either.path / PAGE).write_text(re.sub(r"Orvik Mill has 2 wheels\.\[\^\w+\] ?", "", text_of(either)))
    either.ingest(note("a", MILL.replace("has 2 wheels", "still has 2 wheels") + " Orvik Mill is listed."))
    assert "wheels" not in text_of(either)
    assert "is listed" in text_of(either)


def test_a_corrected_lead_corrects_the_summary_and_the_index(wiki, note):
    wiki.ingest(note("a", MILL))
    edit(wiki.path / PAGE, "\nOrvik Mill is a tide mill.", "\nOrvik Mill is a wind mill.")
    wiki.compile()
    assert "tide mill" not in text_of(wiki) + text_of(wiki, "index.md")
    assert "wind mill" in text_of(wiki, "index.md")


def test_wrapping_and_windows_line_ends_are_no_edit(wiki, note):
    source = note("a", MILL)
    wiki.ingest(source, note("b", "Orvik Mill has a slate roof."))
    head, body = frontmatter.split(text_of(wiki))
    (wiki.path / PAGE).write_bytes(
        (head + body.replace("has 2 wheels", "has\n2 wheels")).replace("\n", "\r\n").encode()
    )
    assert not wiki.rm(source).warnings
    assert "wheels" not in text_of(wiki)
    assert "\n" not in text_of(wiki).replace("\r\n", "")


def test_rm_takes_out_exactly_one_sources_facts(either, model, note):
    first = note("a", "Fenwick Lock opened in 1902.")
    either.ingest(first, note("b", "Fenwick Lock is 60 m long."))
    calls = len(model.calls)
    assert either.rm(first).sources[0].status == "removed"
    remaining = b"".join(files(either.path, skip=("raw/", "log.md")).values()).decode()
    assert "in 1902" not in remaining
    assert "60 m" in text_of(either, "entities/fenwick-lock.md")
    assert first.read_text() == "Fenwick Lock opened in 1902.\n"
    (either.path / "entities/fenwick-lock.md").unlink()
    shutil.rmtree(either.path / ".wikic")
    either.compile()
    assert "60 m" in text_of(either, "entities/fenwick-lock.md")
    assert "1902" not in text_of(either, "entities/fenwick-lock.md")
    assert len(model.calls) == calls


def test_a_sentence_with_mixed_evidence_gives_way_to_what_survives(written, model, note):
    joined = "Fenwick Lock, 60 m long, opened in 1902."
    model.write = lambda page: f"{joined} {{1,2}}"
    first = note("a", "Fenwick Lock opened in 1902.")
    written.ingest(first, note("b", "Fenwick Lock is 60 m long."))
    assert text_of(written, "entities/fenwick-lock.md").count(joined) == 2
    written.rm(first)
    assert "1902" not in text_of(written, "entities/fenwick-lock.md") + text_of(written, "index.md")
    assert "Fenwick Lock is 60 m long.[^" in text_of(written, "entities/fenwick-lock.md")


def test_rm_keeps_an_edited_sentence_without_its_citation_and_says_so(wiki, note):
    source = note("a", MILL)
    wiki.ingest(source)
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels")
    report = wiki.rm(source)
    assert "Orvik Mill has 4 wheels." in report.warnings[0]
    assert frontmatter.split(text_of(wiki))[1] == "# Orvik Mill\n\nOrvik Mill has 4 wheels.\n"


def test_rm_of_the_last_source_removes_the_page_and_the_links_to_it(wiki, note):
    source = note("a", MILL)
    wiki.ingest(source, note("b", "# Gull Tower\n\nGull Tower is a tower. It overlooks Orvik Mill."))
    assert "[[orvik-mill|" in text_of(wiki, "entities/gull-tower.md")
    assert wiki.rm(source).removed == [PAGE]
    assert "orvik-mill" not in text_of(wiki, "entities/gull-tower.md") + text_of(wiki, "index.md")
    assert wiki.rm(source).sources[0].status == "unchanged"
    assert wiki.rm("never-ingested.md").sources[0].status == "failed"


def test_a_dropped_file_is_compiled_in_place_and_stays_removed(wiki):
    wiki.init(git=False)
    dropped = wiki.path / "raw/notes/my [mill] #1.md"
    dropped.write_text(MILL)
    assert wiki.status().pending == ["raw/notes/my [mill] #1.md"]
    assert wiki.compile().created == [PAGE]
    assert not lint_errors(wiki)
    dropped.write_text(MILL.replace("rye", "oats"))
    wiki.compile()
    assert "oats" in text_of(wiki)
    wiki.rm(dropped)
    shutil.rmtree(wiki.path / ".wikic")
    wiki.compile()
    assert pages(wiki.path) == {}
    assert dropped.read_text() == MILL.replace("rye", "oats")


def test_mv_repoints_only_the_links_that_lead_to_the_page(wiki, note):
    wiki.ingest(note("a", MILL), note("b", "# Gull Tower\n\nGull Tower is a tower. It overlooks Orvik Mill."))
    (wiki.path / "notes").mkdir()
    mine = "[[orvik-mill#Overview|it]] [md](../entities/orvik-mill.md) `[[orvik-mill]]` [[gull-tower]] orvik-mill\n"
    (wiki.path / "notes/mine.md").write_text(mine)
    wiki.mv("Orvik Mill", "Old Mill")
    wiki.ingest(note("c", "Orvik Mill has a slate roof."))
    assert text_of(wiki, "notes/mine.md") == mine.replace("orvik-mill", "old-mill", 2)
    assert PAGE not in pages(wiki.path)
    assert "# Old Mill" in text_of(wiki, "entities/old-mill.md")
    assert "slate roof" in text_of(wiki, "entities/old-mill.md")
    assert "[[old-mill|Orvik Mill]]" in text_of(wiki, "entities/gull-tower.md")
    assert not lint_errors(wiki)
    for destination in ("../out.md", "raw/a.md", "entities/gull-tower.md"):
        with pytest.raises(UsageError):
            wiki.mv("Old Mill", destination)


def test_a_page_that_was_moved_by_hand_is_followed(wiki, note):
    wiki.ingest(note("a", MILL))
    (wiki.path / PAGE).rename(wiki.path / "concepts/the-mill.md")
    wiki.ingest(note("c", "Orvik Mill has a slate roof."))
    assert list(pages(wiki.path)) == ["concepts/the-mill.md"]
    assert "slate roof" in text_of(wiki, "concepts/the-mill.md")
    assert not lint_errors(wiki)


def test_merge_keeps_both_pages_edits_and_holds(either, note):
    either.ingest(note("a", MILL), note("b", "# Tide Works\n\nTide Works is 9 m wide. Tide Works is haunted."))
    other = either.path / "entities/tide-works.md"
    edit(other, "\nTide Works is 9 m wide", "\nTide Works is 8 m wide")
    edit(other, "owner: wikic", "owner: wikic\nrating: 5")
    (either.path / "concepts/mine.md").write_text("See [[tide-works]].\n")
    either.merge("Tide Works", "Orvik Mill")
    either.ingest(note("c", "Tide Works has a slate roof."))
    text = text_of(either)
    assert set(pages(either.path)) == {PAGE, "concepts/mine.md"}
    assert all(text.count(words) == 1 for words in ("8 m wide", "haunted", "rye", "slate roof", "rating: 5")), text
    assert "9 m" not in text
    assert text.count("\n# ") == 1
    assert "Tide Works" in frontmatter.parse(text).items("aliases")
    assert text_of(either, "concepts/mine.md") == "See [[orvik-mill]].\n"
    assert not lint_errors(either)


def test_an_alias_that_a_person_adds_draws_in_later_sources(wiki, note):
    wiki.ingest(note("a", MILL))
    edit(wiki.path / PAGE, "aliases: []", "aliases: [Tide Works]")
    wiki.ingest(later := note("b", "Tide Works has a slate roof."))
    assert "slate roof" in text_of(wiki)
    wiki.rm(later)
    assert "aliases: [Tide Works]" in text_of(wiki)


def test_an_archived_page_stays_archived_and_still_loses_a_removed_source(wiki, note):
    roof = note("b", "Orvik Mill has a slate roof.")
    wiki.ingest(note("a", MILL), roof)
    (wiki.path / "concepts/mine.md").write_text("See [[orvik-mill]].\n")
    wiki.archive("Orvik Mill")
    wiki.ingest(note("c", "# Orvik Mill\n\nOrvik Mill burned down."))
    wiki.rm(roof)
    archived = text_of(wiki, f"_archive/{PAGE}")
    assert list(pages(wiki.path)) == ["concepts/mine.md"]
    assert ("status: archived" in archived, "burned" in archived, "slate" in archived) == (True, False, False)
    assert "[[orvik-mill" not in text_of(wiki, "index.md")
    assert not lint_errors(wiki)
    wiki.mv(f"_archive/{PAGE}", PAGE)
    assert "burned" in text_of(wiki)


def test_a_page_written_by_hand_gains_facts_and_keeps_every_line(wiki, note):
    wiki.init(git=False)
    mine = "---\ntitle: Orvik Mill   # mine\nsources: [my memory]\n---\n# The mill\n\nI like it.\n"
    (wiki.path / "concepts/mill.md").write_text(mine)
    wiki.ingest(source := note("a", "Orvik Mill has 2 wheels."))
    wiki.ingest(later := note("b", "Orvik Mill has a slate roof."))
    text = text_of(wiki, "concepts/mill.md")
    assert text.startswith(mine + "\n## From the sources\n\nOrvik Mill has")
    assert "2 wheels.[^" in text
    assert "slate roof.[^" in text
    wiki.rm(source, later)
    assert text_of(wiki, "concepts/mill.md") == mine


def test_review_holds_changes_until_they_are_approved(written, model, note):
    written.ingest(note("a", MILL))
    before = pages(written.path)
    held = written.ingest(note("b", "Orvik Mill has a slate roof."), review=True).review
    written.compile()
    assert pages(written.path) == before
    assert re.search(r"^\+.*slate roof", run_cli("review").stdout, re.M)
    edit(written.path / PAGE, "grinds rye", "grinds oats")
    calls = len(model.calls)
    assert written.approve(held).ok
    assert "slate roof" in text_of(written)
    assert "grinds oats" in text_of(written)
    assert (written.review(), len(model.calls), lint_errors(written)) == ([], calls, [])


def test_a_rejected_review_leaves_no_trace_but_the_log(wiki, note):
    wiki.ingest(note("a", MILL))
    before = files(wiki.path, skip=("log.md",))
    wiki.ingest(note("b", "Orvik Mill has a slate roof."), review=True)
    assert run_cli("review", "--reject").returncode == 0
    wiki.compile()
    assert files(wiki.path, skip=("log.md",)) == before


def test_a_dry_run_estimates_and_writes_nothing(written, model, note, tmp_path):
    text = "Orvik Mill, a tide mill with 2 wheels, grinds rye. {1-3}"
    model.draft = lambda asked: {"pages": [{"title": "Orvik Mill", "markdown": text}]}
    done = run_cli("ingest", note("a", MILL), "--dry-run", "--model", "mock", "--json")
    estimate = json.loads(done.stdout)["estimate"]
    assert (model.calls, (tmp_path / "wiki").exists()) == ([], False)
    usage = written.ingest(note("a", MILL)).usage
    assert estimate["calls"] == usage.calls
    assert 0.5 < estimate["input_tokens"] / usage.input_tokens < 2


def test_undo_goes_back_step_by_step_and_refuses_to_destroy_an_edit(wiki, note):
    wiki.init(git=False)
    states = [files(wiki.path, skip=("log.md",))]
    for step in (lambda: wiki.ingest(note("a", MILL)), lambda: wiki.mv(PAGE, "Old Mill")):
        step()
        states.append(files(wiki.path, skip=("log.md",)))
    edit(wiki.path / "entities/old-mill.md", "rye", "oats")
    with pytest.raises(ConflictError, match=r"old-mill\.md has changed"):
        wiki.undo()
    edit(wiki.path / "entities/old-mill.md", "oats", "rye")
    for state in states[1::-1]:
        wiki.undo()
        wiki.compile()
        assert files(wiki.path, skip=("log.md",)) == state
    assert text_of(wiki, "log.md").count("] undo | ") == 2
    with pytest.raises(ConflictError, match="nothing to undo"):
        wiki.undo()


def test_a_changed_schema_or_model_is_reported_and_costs_nothing_unasked(written, model, note):
    written.ingest(note("a", MILL), note("b", "Gull Tower is tall. Gull Tower is white."))
    calls = len(model.calls)
    edit(written.path / "SCHEMA.md", "General knowledge", "Mills")
    edit(written.path / "SCHEMA.md", "min_sources: 2", "min_sources: 1")
    assert written.compile().created == ["entities/gull-tower.md"]
    assert {stale.reason for stale in written.status().stale} == {"SCHEMA.md has changed since it was compiled"}
    other = Wiki(written.path, model="other")
    other.compile()
    assert "not other" in other.status().stale[0].reason
    assert len(model.calls) == calls
    assert other.compile(upgrade=True).usage.calls > 0
    assert other.status().stale == []
    assert other.compile(upgrade=True).usage.calls == 0


def test_the_builtin_compiler_never_replaces_what_a_model_wrote(wiki, written, model, note):
    wiki.ingest(note("a", MILL))
    assert written.compile().usage.calls == 0
    model.write = lambda page: "Orvik Mill, a tide mill, has 2 wheels. {1,2}"
    written.compile(upgrade=True)
    wiki.ingest(note("b", "Orvik Mill has a slate roof."))
    wiki.compile(upgrade=True)
    assert "Orvik Mill, a tide mill, has 2 wheels.[^" in text_of(wiki)
    assert "slate roof" in text_of(wiki)
