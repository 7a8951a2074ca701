"""Finding a page in a browser, by search and in the graph."""

from wikic.view import Viewer

NOTE_NAMES = """
window.drawn = {};
const write = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    drawn[text] = [x, y, this.measureText(text).width];
    write.call(this, text, x, y);
};
"""


def results(tab, url, query):
    tab.goto(f"{url}search.html?q={query}")
    tab.wait_for_selector("form[data-ready]")
    tab.wait_for_selector(f".results[data-query='{query}']")
    return tab.locator(".hit strong").all_inner_texts()


def test_a_question_that_names_a_page_lists_it_first(by_hand, publish, tab):
    others = {f"concepts/{n}.md": f"# 什么是第{n}层\n\n什么是分层？这里讲第{n}层。\n" for n in range(3)}
    wiki = by_hand({"concepts/mcp.md": "# MCP (Model Context Protocol)\n\nMCP 让模型调用工具。\n", **others})
    assert results(tab, publish(wiki), "什么是MCP")[0] == "MCP (Model Context Protocol)"


def test_the_viewer_lists_what_the_search_command_finds(viewer, valley, tab):
    for query in ("lock fees", "lorry"):
        assert results(tab, viewer.url, query) == [hit.title for hit in valley.search(query, 100)] != []


def test_results_are_counted_and_go_past_a_hundred(by_hand, publish, tab):
    url = publish(by_hand({f"notes/{n}.md": f"# Note {n}\n\nOtters came.\n" for n in range(120)}))
    assert len(results(tab, url, "otters")) == 120
    assert tab.inner_text(".results p") == "120 results"


def test_a_flat_folder_of_notes_is_searched_too(by_hand, tab):
    wiki = by_hand({"Tides.md": "See [[Moon]].", "Moon.md": "It pulls the sea."})
    with Viewer(wiki, port=0) as viewer:
        assert results(tab, viewer.url, "pulls") == ["Moon"]


def test_a_removed_source_is_marked_and_no_longer_found(viewer, valley, tab):
    assert "Valley crossings" in results(tab, viewer.url, "valley crossings")
    valley.rm("Valley crossings")
    assert "Valley crossings" not in results(tab, viewer.url, "valley crossings")
    tab.goto(viewer.url + "sources.html")
    assert tab.inner_text("tr:has-text('Valley crossings') .badge") == "Removed"
    tab.click("td >> text=Valley crossings")
    assert "was removed" in tab.inner_text(".notice")


def test_a_double_click_on_either_end_of_a_name_opens_that_page(viewer, new_tab):
    tab = new_tab()
    tab.add_init_script(NOTE_NAMES)
    for title, side in (("Tarn Bridge", -1), ("Fenwick Lock", 1)):
        tab.goto(viewer.url + "graph.html")
        box = tab.wait_for_selector("canvas[data-settled=true]").bounding_box()
        x, y, width = tab.evaluate("drawn")[title]
        x, y = box["x"] + x + side * (width / 2 - 2), box["y"] + y - 2
        tab.mouse.move(x, y, steps=10)
        tab.mouse.dblclick(x, y, delay=40)
        assert tab.inner_text("article h1") == title


def test_the_graphs_finder_takes_file_names_and_says_when_nothing_matches(viewer, tab):
    tab.goto(viewer.url + "graph.html")
    tab.wait_for_selector("canvas[data-settled]")
    for name in ("tarn-bridge", "entities/tarn-bridge.md"):
        tab.fill(".find", name)
        assert tab.inner_text(".chosen") == "Tarn Bridge"
    tab.fill(".find", "penicillin")
    assert tab.inner_text(".chosen") == "Nothing matches."
