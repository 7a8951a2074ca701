"""Home, a source's summary, and the cards of a page that a model wrote, in a browser."""

import pytest
from support.model import read_faithfully, subject, write_faithfully

from wikic import Wiki
from wikic.view import Viewer

TOWER = """# Gull Tower

Gull Tower is a stone tower. Gull Tower is 31 m tall. Gull Tower has a red door.

| Room | Windows |
|---|---|
| Lamp room | 8 |

Gull Tower was painted in spring.
"""
PAGE = """{{1}} It is 31 m tall. {2}

## Rooms

- It has a red door. {3}

| Room | Windows |
|---|---|
| Lamp room | 8 {4} |
"""


def test_home_says_what_the_wiki_holds_and_what_is_new(valley, note, publish, tab):
    valley.ingest(note("tower", "# Gull Tower\n\nGull Tower is a stone tower."))
    tab.goto(publish(valley) + "index.html")
    assert "General knowledge" not in tab.inner_text("main")
    assert set(tab.inner_text("h1").split(" · ")) < set(tab.locator(".prose li a").all_inner_texts())
    assert "stone road bridge" in tab.inner_text(".prose li:has(a:text-is('Tarn Bridge')) .gist")
    assert tab.inner_text(".new a") == tab.inner_text("aside .sources a") == "Gull Tower"
    assert tab.inner_text("h2:text('Where sources disagree') + ul") == "Fenwick Lock"


def test_home_is_named_for_the_domain(wiki, tab):
    wiki.init(domain="Lighthouses of the north.")
    with Viewer(wiki, port=0) as viewer:
        tab.goto(viewer.url)
        assert tab.inner_text("h1") == "Lighthouses of the north"
        assert "wikic ingest" in tab.inner_text("article")


def test_a_source_leads_with_its_summary_and_is_found_once(site, tab):
    tab.goto(site + "search.html?q=concrete weir")
    tab.wait_for_selector("form[data-ready]")
    tab.wait_for_selector(".hit")
    tab.locator(".hit:has(strong:has-text('Upper Weir')):has(small:text('Source'))").click()
    assert tab.inner_text(".prose p").startswith("The Upper Weir is a concrete weir")
    assert tab.locator(".prose").bounding_box()["y"] < tab.locator(".source").bounding_box()["y"]
    assert "Original" not in tab.inner_text(".prose")
    assert tab.locator(".fed a:text-is('Upper Weir')").count() == 1


@pytest.mark.parametrize("judge", ["", "judge"])
def test_a_card_says_who_wrote_and_who_verified(model, note, tmp_path, tab, judge):
    model.read = lambda asked: {"subjects": [subject("Gull Tower")]}
    model.write = lambda page: PAGE
    wiki = Wiki(tmp_path / "wiki", model="mock", judge=judge)
    wiki.ingest(note("tower", TOWER))

    def card(citation):
        tab.focus(citation)
        return tab.inner_text(".card:visible")

    with Viewer(wiki, port=0) as viewer:
        tab.goto(viewer.url + "wiki/entities/gull-tower.html")
        assert "Quoted word for word" in card(".prose p a.cite")
        assert f"Writer: mock. Verifier: {judge or 'mock'}." in card("li a.cite")
        assert tab.inner_text(".card:visible mark") == "Gull Tower has a red door."
        assert "Windows" in card("td a.cite")
        assert not tab.is_visible(".prose >> text=painted in spring")
        tab.keyboard.press("Escape")
        tab.click(".prose summary")
        assert "painted in spring" in card(".prose details a.cite")
        assert tab.locator(".cite.unchecked").count() == 0


def test_a_footnote_that_joins_lines_marks_only_the_cited_sentences(written, model, note, publish, tab):
    model.read = lambda asked: {"subjects": [subject("Gull Tower")]}
    model.write = lambda page: "Gull Tower is of stone, with a red door. {1,3}"
    cited = ["Gull Tower is a stone tower.", "Gull Tower has a red door."]
    written.ingest(note("tower", f"# Gull Tower\n\n{cited[0]} Gull Tower is 31 m tall.\n\n{cited[1]}"))
    tab.goto(publish(written) + "wiki/entities/gull-tower.html")
    [citation] = tab.locator(".prose > p a.cite").all()
    citation.focus()
    first, last = tab.locator(".card:visible .number").all_inner_texts()
    assert tab.inner_text(".card:visible .from .soft") == f"lines {first}–{last}"
    assert tab.locator(".card:visible mark").all_inner_texts() == cited
    assert "Verifier: mock" in tab.inner_text(".card:visible .verdict.good")
    citation.click()
    tab.wait_for_selector(".line.marked")
    assert tab.locator(".quoted").all_inner_texts() == cited


def test_the_overview_is_verified_like_any_page_and_is_no_saved_answer(written, model, note, tab):
    model.read = lambda asked: read_faithfully(asked) | {"summary": "{{1}}"}
    model.write = lambda page: "There is a tower of stone. {1}" if page.title == "Overview" else write_faithfully(page)
    written.ingest(note("tower", TOWER), note("quay", "# North Quay\n\nNorth Quay is a stone quay. North Quay is old."))
    [sentence] = written.why("overview").sentences
    assert (sentence.checked, sentence.verifier) == ("verified", "mock")
    with Viewer(written, port=0) as viewer:
        tab.goto(viewer.url)
        tab.focus("a.cite")
        assert "Verifier: mock" in tab.inner_text(".card:visible .verdict.good")


def test_a_wiki_with_an_overview_of_its_own_has_that_as_home(by_hand, tab):
    wiki = by_hand({"overview.md": "# Overview\n\nAll about [[tides]].\n", "notes/tides.md": "# Tides\n"})
    with Viewer(wiki, port=0) as viewer:
        tab.goto(viewer.url)
        assert tab.inner_text(".prose").strip() == "All about tides."
        assert "has not checked" in tab.inner_text(".notice")


def test_a_long_run_of_citations_is_folded_and_a_repeated_one_is_shown_once(by_hand, tab):
    notes = "".join(f"\n[^{n}]: Note {n}" for n in range(6))
    with Viewer(
        by_hand({"notes/a.md": f"# A\n\nSo.[^0][^1][^2][^3][^4] Mind.[^5] Also.[^5]\n{notes}"}), port=0
    ) as viewer:
        tab.goto(viewer.url + "wiki/notes/a.html")
        assert tab.inner_text(".prose p") == "So.12+3 Mind. Also.6"
        tab.click("button.cites")
        assert tab.inner_text(".prose p") == "So.12345 Mind. Also.6"
