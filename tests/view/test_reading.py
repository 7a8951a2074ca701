"""What a reader is told in a browser when a wiki is edited, foreign, broken or out of reach."""

from urllib.parse import urlsplit

import pytest
from support.tools import edit

from wikic.view import Viewer


@pytest.mark.parametrize("compiled_again", [False, True])
def test_a_contradiction_keeps_both_sides_when_one_is_reworded(viewer, valley, tab, compiled_again):
    edit(valley.path / "entities/fenwick-lock.md", "Lock opened in 1889.", "Lock was first opened in 1889.")
    if compiled_again:
        valley.compile()
    tab.goto(viewer.url + "health.html")
    kept, edited = tab.locator(".position").all_inner_texts()
    assert kept == "Fenwick Lock opened in 1887."
    assert edited.startswith("Fenwick Lock was first opened in 1889.")
    assert tab.locator(".side:has(.badge:text('edited')) blockquote").all_inner_texts() == [
        "Fenwick Lock opened in 1889."
    ]


def test_a_wiki_that_wikic_did_not_compile_says_what_is_not_known(by_hand, tab, tmp_path):
    wiki = by_hand({"notes/a.md": "# A\n\nIt is long.^[raw/one.md]\n", "raw/one.md": "# One\n\nIt is 40 m long.\n"})
    wiki.export("html", tmp_path / "site")
    tab.goto((tmp_path / "site/health.html").as_uri())
    assert tab.inner_text("#contradictions p").startswith("Not checked.")
    assert tab.inner_text(".tiles strong") == "?"
    tab.goto((tmp_path / "site/wiki/raw/one.html").as_uri())
    assert "did not compile" in tab.inner_text(".notice")
    assert tab.inner_text(".notice code") == "--include-raw"


def test_dollar_signs_in_two_cells_are_not_a_formula(by_hand, tab):
    text = "| Boat | Due ($) | Fine ($) |\n|---|---|---|\n| Canoe | $|x|$ | 2 |\n\nDue ($) | Fine ($)\n--|--\n1 | 2\n"
    with Viewer(by_hand({"notes/a.md": text}), port=0) as viewer:
        tab.goto(viewer.url + "wiki/notes/a.html")
        assert tab.locator("th").all_inner_texts() == ["Boat", "Due ($)", "Fine ($)", "Due ($)", "Fine ($)"]
        assert tab.locator("td math").count() == 1


def test_the_citation_of_a_long_table_says_that_there_is_more(by_hand, tab):
    rows = "".join(f"| Room {n} | {n * 3} |\n" for n in range(30))
    page = "# Tower\n\nIt has many rooms.[^a]\n\n[^a]: [[raw/tower]], lines 1-32\n"
    with Viewer(by_hand({"notes/a.md": page, "raw/tower.md": f"| Room | Windows |\n|---|---|\n{rows}"}), 0) as viewer:
        tab.goto(viewer.url + "wiki/notes/a.html")
        tab.focus("a.cite")
        assert tab.locator(".card:visible .line").count() == 12
        assert tab.inner_text(".card:visible .rest") == "20 more lines →"


def test_a_tall_card_stays_in_the_window(by_hand, new_tab):
    tab = new_tab(viewport={"width": 390, "height": 600})
    page = "# Tower\n\nFirst.\n\nSecond.\n\nIt is long.^[raw/tower.md: L1-9]\n"
    with Viewer(
        by_hand({"notes/a.md": page, "raw/tower.md": "It has a room with a view of the sea.\n" * 9}), 0
    ) as viewer:
        tab.goto(viewer.url + "wiki/notes/a.html")
        tab.focus("a.cite")
        box = tab.locator(".card:visible").bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] < 600


def test_a_procedures_warning_stands_out(wiki, note, tab):
    steps = "> Warning: this cannot be undone.\n\n1. Close the gate.\n2. Drain the lock.\n\n> It takes an hour."
    wiki.ingest(note("lock", f"# Gull Lock\n\nGull Lock is a canal lock.\n\n## Draining\n\n{steps}"))
    with Viewer(wiki, port=0) as viewer:
        tab.goto(viewer.url + "wiki/entities/gull-lock.html")
        background = "element => getComputedStyle(element).backgroundColor"
        warning, remark = (tab.locator(f".prose blockquote:has-text('{words}')") for words in ("undone", "an hour"))
        assert warning.evaluate(background) != remark.evaluate(background)


def test_an_edited_row_is_marked_and_no_longer_checked(viewer, valley, tab):
    edit(valley.path / "entities/fenwick-lock.md", "| up to 6 m | 2", "| up to 6 m | 3")
    tab.goto(viewer.url + "wiki/entities/fenwick-lock.html")
    label = tab.locator("tr:has-text('Canoe') .typed")
    label.hover()
    assert label.inner_text() == "corrected, not checked"
    assert "up to 6 m | 2" in label.get_attribute("title")
    assert tab.locator("td a.cite.unchecked").count() == 1
    tab.hover("tr:has-text('Canoe') a.cite.unchecked")
    assert "not checked" in tab.inner_text(".card:visible .verdict")


def test_a_block_that_was_edited_is_no_longer_checked(viewer, valley, tab):
    edit(valley.path / "entities/upper-weir.md", "-gt 340", "-gt 350")
    tab.goto(viewer.url + "wiki/entities/upper-weir.html")
    tab.focus("pre + p a.cite.unchecked")
    assert "was corrected" in tab.inner_text(".card:visible .verdict")


def test_an_open_page_says_that_the_schema_is_broken_and_recovers(viewer, valley, tab):
    tab.goto(viewer.url + "wiki/entities/tarn-bridge.html")
    edit(valley.path / "SCHEMA.md", "---\n", "---\nmax_lines: [\n")
    assert "SCHEMA.md" in tab.wait_for_selector(".trouble").inner_text()
    tab.reload()
    assert "SCHEMA.md" in tab.inner_text("main")
    edit(valley.path / "SCHEMA.md", "max_lines: [\n", "")
    tab.wait_for_selector("h1:text('Tarn Bridge')")


def test_an_open_page_says_that_the_viewer_stopped_and_its_search_recovers(valley, tab):
    with Viewer(valley, port=0) as first:
        tab.goto(first.url)
    tab.fill("input[name=q]", "arches")
    assert "has stopped" in tab.wait_for_selector(".trouble").inner_text()
    assert "has stopped" in tab.inner_text(".hits")
    with Viewer(valley, port=urlsplit(first.url).port):
        tab.wait_for_selector(".hit:has-text('Tarn Bridge')")
        assert tab.is_hidden(".trouble")


def test_going_back_from_a_citation_lands_in_the_same_place(tall, publish, tab):
    tab.goto(publish(tall) + "wiki/entities/gull-tower.html")
    citation = tab.locator("a.cite").last
    citation.focus()
    top = tab.evaluate("scrollY")
    assert top > 500
    tab.keyboard.press("Enter")
    tab.wait_for_selector(".line.marked")
    tab.go_back()
    tab.wait_for_selector("a.cite:focus")
    assert citation.evaluate("link => [link === document.activeElement, scrollY]") == [True, top]


def test_large_text_fits_a_phone(viewer, new_tab):
    tab = new_tab(viewport={"width": 360, "height": 640})
    tab.context.new_cdp_session(tab).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    for address in ("", "wiki/entities/fenwick-lock.html", "sources.html", "health.html", "graph.html"):
        tab.goto(viewer.url + address)
        assert tab.evaluate("getComputedStyle(document.body).fontSize") == "32px"
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, address
