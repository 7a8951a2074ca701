"""A draft's outline: the themes of the index, and the order in which it lists pages."""

import re

import pytest
from support import cases
from support.drafts import MILL, POND, POND_PAGE, assert_settled, drafts, mill
from support.model import subject
from support.tools import edit


def listed(wiki):
    """The index's headings and subjects' pages, in order."""
    text = (wiki.path / "index.md").read_text()
    return [heading or page for heading, page in re.findall(r"(?m)^## (.*)|^- \[\[([\w-]+)[|\]]", text)]


def test_a_later_draft_reorders_the_index_and_moves_pages_between_themes(written, model, note, tmp_path):
    mill(written, model, note)
    drafts(model, POND_PAGE, outline={"Pond": ["Mill Pond", "Orvik Mill"]})
    written.ingest(note("b", POND))
    assert listed(written) == ["Pond", "mill-pond", "orvik-mill", "Sources"]
    assert "theme: Pond" in (written.path / "entities/orvik-mill.md").read_text()
    assert_settled(written, tmp_path)
    written.undo()
    assert listed(written) == ["Mills", "orvik-mill", "Sources"]


def test_no_page_moves_to_a_theme_that_was_not_verified(written, model, note):
    mill(written, model, note)
    drafts(model, POND_PAGE, outline={"Duke of Varna": ["Orvik Mill"], "Pond": ["Mill Pond"]})
    written.ingest(note("b", POND))
    assert listed(written) == ["Mills", "orvik-mill", "Pond", "mill-pond", "Sources"]


def test_an_entry_that_a_person_added_to_stays_where_it_is(written, model, note):
    mill(written, model, note)
    edit(written.path / "index.md", "What is the mill?", "What is the mill? Ask Ada.")
    drafts(model, POND_PAGE, outline={"Pond": ["Mill Pond", "Orvik Mill"]})
    written.ingest(note("b", POND))
    assert listed(written) == ["Pond", "mill-pond", "Mills", "orvik-mill", "Sources"]
    assert "What is the mill? Ask Ada." in (written.path / "index.md").read_text()


def test_a_theme_that_begins_like_a_folder_is_not_that_folder(written, model, note):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(model, {"title": "Orvik Mill", "theme": "Entities of Orvik", "markdown": "{{1-6}}"})
    model.handlers["verify"] = lambda asked: cases.verdicts(
        asked, lambda s: s.text == "Entities of Orvik" or cases.is_supported(s)
    )
    written.ingest(note("a", MILL))
    drafts(model, POND_PAGE, outline={"Entities of Orvik": ["Orvik Mill"], "Pond": ["Mill Pond"]})
    written.ingest(note("b", POND))
    assert listed(written) == ["Entities of Orvik", "orvik-mill", "Pond", "mill-pond", "Sources"]


def test_the_index_of_a_drafted_wiki_is_in_its_language(written, model, note, tmp_path):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(model, {"title": "北港灯塔", "theme": "灯塔", "markdown": "{{1-3}}"}, overview="{{1}}")
    written.ingest(note("a", "# 北港灯塔\n\n北港灯塔是一座石塔。北港灯塔建于1931年。北港灯塔高24米。"))
    assert not re.search("Index|Total|Sources", (written.path / "index.md").read_text())
    assert_settled(written, tmp_path)


@pytest.mark.parametrize("typed", ["{}\n  - Closed: do not visit.", "### Open\n\n{}", "{0}\n\n<!--\n{0}\n-->"])
def test_a_section_that_a_person_wrote_in_is_not_reordered(written, model, note, typed):
    mill(written, model, note)
    entry = "- [[orvik-mill|Orvik Mill]] — What is the mill?"
    edit(written.path / "index.md", entry, typed.format(entry))
    drafts(model, POND_PAGE, outline={"Mills": ["Mill Pond", "Orvik Mill"]})
    written.ingest(note("b", POND))
    assert f"## Mills\n\n{typed.format(entry)}" in (written.path / "index.md").read_text()


def test_an_approved_draft_moves_pages_between_themes_too(written, model, note):
    mill(written, model, note)
    drafts(model, POND_PAGE, outline={"Pond": ["Mill Pond", "Orvik Mill"]})
    written.approve(written.ingest(note("b", POND), review=True).review)
    assert listed(written) == ["Pond", "mill-pond", "orvik-mill", "Sources"]


def test_a_page_with_no_text_vouches_for_no_theme(written, model, note):
    mill(written, model, note)
    textless = {"title": "Gull Pond", "subjects": [2], "markdown": ""}
    drafts(model, POND_PAGE, textless, outline={"Duke of Varna": ["Orvik Mill", "Gull Pond"], "Mills": ["Mill Pond"]})
    written.ingest(note("b", POND), note("c", POND.replace("Mill Pond", "Gull Pond").replace("3 m", "4 m")))
    assert "theme: Mills" in (written.path / "entities/orvik-mill.md").read_text()


def test_namesakes_have_their_own_themes(written, model, note):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(
        model,
        {"title": "Mercury (planet)", "theme": "Planets", "subjects": [1], "markdown": "{{1-3}}"},
        {"title": "Mercury (metal)", "theme": "Metals", "subjects": [2], "markdown": "{{4-6}}"},
    )
    planet = note("a", "# Mercury\n\nMercury is a planet. Mercury orbits the sun. Mercury has no moon.")
    written.ingest(planet, note("b", "# Mercury\n\nMercury is a metal. Mercury is liquid. Mercury is toxic."))
    assert listed(written) == ["Planets", "mercury-planet", "Metals", "mercury-metal", "Sources"]
