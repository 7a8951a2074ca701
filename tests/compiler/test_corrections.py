"""A correction overrules its source, however it is typed and whatever is compiled after it."""

import re

import pytest
from support.model import error
from support.tools import assert_settled, edit, files, pages

from wikic import Wiki
from wikic.markdown import frontmatter

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels. Orvik Mill grinds rye."
WORKS = "# Tide Works\n\nTide Works is a wind mill. Tide Works has 6 wheels. Tide Works grinds oats."
PAGE = "entities/orvik-mill.md"


def body(wiki, path=PAGE):
    return frontmatter.split(pages(wiki.path)[path])[1]


@pytest.mark.parametrize("name", ["a", "b"])
def test_a_corrected_figure_stays_off_in_other_words_too(either, note, name):
    either.ingest(note("a", MILL))
    edit(either.path / PAGE, "has 2 wheels", "has 4 wheels")
    report = either.ingest(note(name, "# Orvik Mill\n\nOrvik Mill is driven by 2 oak wheels. Orvik Mill has 2 doors."))
    assert ("oak wheels" in body(either), "4 wheels" in body(either), "2 doors" in body(either)) == (False, True, True)
    assert any('leaves out "Orvik Mill is driven by 2 oak wheels."' in warning for warning in report.warnings)
    assert_settled(either)


def test_a_correction_outlasts_taking_its_source_out_and_in(either, note):
    either.ingest(source := note("a", MILL))
    edit(either.path / PAGE, "has 2 wheels", "has 4 wheels")
    either.rm(source)
    assert b"2 wheels" not in b"".join(files(either.path, skip=("raw/",)).values())
    either.ingest(source)
    assert ("2 wheels" in body(either), "4 wheels" in body(either), "rye" in body(either)) == (False, True, True)
    assert [s.overrules for s in either.why(PAGE).sentences if s.by == "person"] == ["Orvik Mill has 2 wheels."]
    assert_settled(either)


@pytest.mark.parametrize("form", ["~~{}~~{}", "~~{}{}~~", "<!-- {}{} -->", "%%{}{}%%"])
def test_striking_or_commenting_out_is_deleting(wiki, note, form):
    wiki.ingest(note("a", MILL))
    cited = re.search(r"(Orvik Mill has 2 wheels\.)(\[\^\w+\])", body(wiki))
    edit(wiki.path / PAGE, cited[0], struck := form.format(*cited.groups()))
    wiki.ingest(note("b", "Orvik Mill has a slate roof. Orvik Mill has 2 wheels."))
    assert (struck in body(wiki), body(wiki).count("wheels"), body(wiki).count("rye")) == (True, 1, 1)
    assert not any("wheels" in said.text or said.by == "person" for said in wiki.why(PAGE).sentences)
    assert_settled(wiki)


def test_a_figure_struck_beside_its_correction_is_not_read(wiki, note):
    wiki.ingest(note("a", MILL))
    edit(wiki.path / PAGE, "has 2 wheels", "has ~~2~~ 4 wheels")
    assert [s.text for s in wiki.why(PAGE).sentences if s.overrules] == ["Orvik Mill has 4 wheels."]


def test_a_later_source_that_disagrees_with_a_correction_is_attributed(wiki, note):
    wiki.ingest(note("a", MILL))
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels")
    wiki.ingest(note("b", "Orvik Mill has 3 wheels."))
    assert re.search(r"4 wheels.*## Where sources disagree\s+- Orvik Mill has 3 wheels", body(wiki), re.S)
    edit(wiki.path / PAGE, "has 4 wheels", "has 3 wheels")
    wiki.compile()
    assert "disagree" not in body(wiki)
    assert not frontmatter.parse(pages(wiki.path)[PAGE]).flag("contested")
    assert_settled(wiki)


def test_a_correction_survives_an_upgrade_that_is_cut_short(wiki, written, model, note):
    wiki.ingest(note("a", MILL))
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels")
    model.write = lambda page: " ".join(
        f"{p.text.replace(' has 2', ' has two').replace('s rye', 's the rye')} {{{p.number}}}" for p in page.passages
    )
    model.intercept = lambda asked: error(400, "no") if asked.kind == "write" else None
    assert not written.compile(upgrade=True).ok
    model.intercept = lambda asked: None
    assert written.compile(upgrade=True).ok
    assert ("4 wheels" in body(wiki), "two wheels" in body(wiki), "rye" in body(wiki)) == (True, False, True)


def test_an_emptied_page_is_rebuilt_like_a_deleted_one(wiki, note):
    wiki.ingest(note("a", MILL))
    before = pages(wiki.path)
    (wiki.path / PAGE).write_text("")
    wiki.compile()
    assert pages(wiki.path) == before
    assert_settled(wiki)


@pytest.fixture
def compared(wiki, note):
    wiki.ingest(note("a", MILL), note("b", WORKS))
    return wiki.compare("Orvik Mill", "Tide Works").created[0]


def test_a_comparison_drops_what_was_overruled_on_a_subjects_page(wiki, compared):
    assert "2 wheels" in body(wiki, compared)
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels")
    wiki.compile()
    assert "2 wheels" not in body(wiki, compared)
    assert frontmatter.parse(pages(wiki.path)[compared]).text("summary") == "Side by side: Orvik Mill, Tide Works"
    assert_settled(wiki)


def test_editing_one_cell_keeps_no_other_cell_of_a_removed_source(wiki, compared):
    edit(wiki.path / compared, "has 2 wheels", "has 4 wheels")
    wiki.rm("b.md")
    assert "4 wheels" in body(wiki, compared)
    assert "6 wheels" not in body(wiki, compared)
    assert_settled(wiki)


def test_the_other_cells_of_an_edited_row_follow_their_source(wiki, note, compared):
    edit(wiki.path / compared, "has 2 wheels", "has 4 wheels")
    wiki.ingest(note("b", WORKS.replace("6 wheels", "7 wheels")))
    [row] = [line for line in body(wiki, compared).splitlines() if "wheels" in line]
    assert re.search("4 wheels.*7 wheels", row)
    assert_settled(wiki)


@pytest.mark.parametrize("ending", [lambda w: w.merge("Tide Works", "Orvik Mill"), lambda w: w.rm("b.md")])
def test_a_comparison_goes_when_only_one_subject_is_left(wiki, compared, ending):
    ending(wiki)
    assert list(pages(wiki.path)) == [PAGE]
    assert_settled(wiki)


def test_merging_two_edited_pages_keeps_the_order_the_lead_and_both_footnotes(either, note):
    more = "\n\nTide Works faces Orvik Mill. Tide Works was built in 1850."
    either.ingest(
        note("z", MILL + "\n\nOrvik Mill was built of stone."),
        note("b", "# Anvil Works\n\n" + (WORKS + more).partition("\n\n")[2].replace("Tide Works", "Anvil Works")),
    )
    for path, word in ((PAGE, "first"), ("entities/anvil-works.md", "second")):
        edit(either.path / path, "\n\n## ", f"\n\nMy {word} note.[^1]\n\n## ")
        (either.path / path).write_text(pages(either.path)[path] + f"[^1]: The {word} book.\n")
    edit(either.path / "entities/anvil-works.md", "grinds oats", "grinds barley")
    either.merge("Anvil Works", "Orvik Mill")
    text = body(either)
    assert text.startswith("# Orvik Mill\n\nOrvik Mill is a tide mill."), text
    assert frontmatter.parse(pages(either.path)[PAGE]).text("summary") == "Orvik Mill is a tide mill."
    for word in ("first", "second"):
        label = re.search(rf"My {word} note\.(\[\^.+?\])", text)[1]
        assert re.findall(rf"(?m)^{re.escape(label)}: (.*)", text) == [f"The {word} book."]
    assert all(text.count(words) == 1 for words in ("barley", "wind mill", "1850", "## Overview")), text
    assert "oats" not in text
    assert_settled(either)


def test_new_facts_go_to_their_section_when_a_person_has_moved_their_neighbour(wiki, note):
    wiki.ingest(note("a", "# 北港灯塔\n\n北港灯塔是一座灯塔。\n\n北港灯塔高41米。"))
    page = "entities/北港灯塔.md"
    moved = re.search(r"北港灯塔高41米。\[\^\w+\]", body(wiki, page))[0]
    edit(wiki.path / page, moved, "待补充。")
    edit(wiki.path / page, "# 北港灯塔\n\n", f"# 北港灯塔\n\n{moved}\n\n")
    wiki.ingest(note("b", "北港灯塔的灯光是白色的。"))
    assert re.search(r"高41米.*是一座灯塔.*\n## .*待补充.*白色", body(wiki, page), re.S), body(wiki, page)


def test_the_same_words_under_two_headings_are_two_facts(wiki, note):
    parts = "\n\n## North wheel\n\nIt turns at low tide.\n\n## South wheel\n\nIt turns at low tide."
    wiki.ingest(note("a", MILL + parts), note("b", "Orvik Mill has a slate roof."))
    assert re.search(r"North wheel\s+It turns at low tide.*South wheel\s+It turns at low tide", body(wiki), re.S)


def test_a_useless_reply_is_reported_and_the_builtin_compiler_files_the_source(written, model, note):
    model.read = lambda asked: {"subjects": []}
    assert "found no subject" in written.ingest(note("a", MILL)).warnings[0]
    assert "rye" in body(written)
    assert Wiki(written.path).search("rye")


def test_a_sentence_that_loses_its_citation_is_quoted_in_whole_words_and_a_struck_one_not_at_all(wiki, note):
    wiki.ingest(note("a", MILL))
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels" + " and extraordinarily" * 6)
    edit(wiki.path / PAGE, "Orvik Mill grinds rye.", "~~Orvik Mill grinds rye.~~")
    [warning] = [warning for warning in wiki.rm("a.md").warnings if "keeps your sentence" in warning]
    assert re.search(r'"Orvik Mill has 4 wheels.* (and|extraordinarily)…"', warning)


def test_after_a_useless_reply_no_passage_is_left_to_a_subject_that_is_only_named(written, model, note):
    model.read = lambda asked: {"subjects": []}
    model.write = lambda page: f"{{{{{page.number('tide mill')}}}}}"
    written.ingest(note("a", MILL + " Orvik Mill powers a lamp near Tarn Bridge."))
    assert "powers a lamp" in body(written)
