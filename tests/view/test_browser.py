"""The site in headless Chromium, served and from file://."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.tools import edit

from wikic.view import Viewer

PIXEL = bytes.fromhex("47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b")


@pytest.fixture
def other_host():
    """A second server on loopback, which notes what it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_citation_shows_its_quote_and_leads_to_its_marked_lines(site, tab, valley):
    tab.goto(site + "wiki/entities/tarn-bridge.html")
    after = "xpath=//p/text()[contains(., '{}')]/following-sibling::sup[1]/a"
    first, second = (tab.locator(after.format(words)) for words in ("opened in 1902.", "140 m long."))
    first.hover()
    assert tab.locator(".card:visible mark").all_inner_texts() == ["It opened in 1902."]
    second.focus()  # The same footnote, for another sentence of the line.
    assert tab.locator(".card:visible mark").all_inner_texts() == ["The bridge has five arches and is 140 m long."]
    tab.keyboard.press("Escape")
    assert tab.locator(".card:visible").count() == 0

    first.click()
    tab.wait_for_selector(".line.marked")
    [raw] = valley.path.glob("raw/*/valley-crossings-*.md")
    number = int(tab.inner_text(".line.marked .number"))
    assert "It opened in 1902." in raw.read_text("utf-8").split("\n")[number - 1]
    assert tab.locator(".quoted").all_inner_texts() == ["It opened in 1902."]
    assert "Tarn Bridge" in tab.inner_text(".fed")


def test_a_first_tap_shows_the_quote_and_a_second_opens_the_source(viewer, new_tab):
    tab = new_tab(has_touch=True, viewport={"width": 390, "height": 800})
    tab.goto(viewer.url + "wiki/entities/tarn-bridge.html")
    citation = tab.locator("a.cite").first
    citation.tap()
    assert "stone road bridge" in tab.inner_text(".card:visible mark")
    tab.tap("h1")
    assert tab.locator(".card:visible").count() == 0
    citation.tap()
    citation.tap()
    assert "stone road bridge" in tab.inner_text(".line.marked")


def test_a_cited_block_is_marked_on_all_its_lines(viewer, tab):
    tab.goto(viewer.url + "wiki/entities/upper-weir.html")
    tab.click("pre + p a.cite")
    tab.wait_for_selector(".line.marked")
    lines = tab.locator(".line.marked .words").all_inner_texts()
    assert len(lines) == 6
    assert lines[1].startswith("level=")


def test_search_answers_while_typing_in_both_languages(site, tab):
    tab.goto(site + "index.html")
    tab.keyboard.press("/")
    tab.wait_for_selector("form[data-ready]")
    wanted = {
        "tarn bri": "Tarn Bridge",
        "fen": "Fenwick Lock",
        "lock fees": "Fenwick Lock",
        "how many arches does the bridge have": "Tarn Bridge",
        "Old Crossing": "Tarn Bridge",
        "花岗岩": "北港灯塔",
        "灯塔是哪一年建的": "北港灯塔",
        "磨": "潮汐磨坊",
        "penicillin": None,
    }
    for query, title in wanted.items():
        tab.fill("input[name=q]", query)
        tab.wait_for_selector(f".hits[data-query='{query}']")
        assert tab.locator(".hit strong").all_inner_texts()[:1] == [title] * bool(title), query
    assert tab.inner_text(".hits") == "Nothing matches."
    tab.fill("input[name=q]", "花岗岩")
    tab.wait_for_selector(".hit")
    assert tab.locator(".hit mark").first.inner_text() == "花岗岩"
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("h1:text('北港灯塔')")

    tab.goto(site + "search.html?q=resurfaced")
    tab.wait_for_selector(".results .hit:has-text('Tarn Bridge') mark")


def test_a_hit_names_its_kind_in_the_sites_language_and_begins_at_a_word(by_hand, tab, tmp_path):
    text = "# Weir\n\nIt stands in the lower valley: a bridge is near.\n\n## History\n\nOtters came."
    wiki = by_hand({"SCHEMA.md": "---\nlanguage: zh\n---\n", "entities/weir.md": text})
    wiki.export("html", tmp_path / "site")
    tab.goto((tmp_path / "site/search.html").as_uri() + "?q=otters")
    tab.wait_for_selector("form[data-ready]")
    assert tab.inner_text(".hit small") == "实体"
    assert tab.inner_text(".hit span") == "…a bridge is near. History: Otters came."


def test_a_page_that_holds_scripts_runs_and_loads_nothing(by_hand, new_tab, other_host, tmp_path):
    host, asked = other_host
    run = "window.ran=1"
    text = f"""---
title: "<img src=x onerror={run}> Trap"
tags: ["<script>{run}</script>"]
---
<script>{run}</script>

<img src="{host}/tag.png" onerror="{run}"> ![remote]({host}/markdown.png) <svg onload="{run}"></svg>
<iframe src="{host}/frame"></iframe> <link rel="stylesheet" href="{host}/a.css"> <meta http-equiv="refresh" content="0;{host}">
<p style="background:url({host}/style.png)">styled</p> <a href="javascript:{run}">first trap</a>
$\\href{{javascript:{run}}}{{x}} \\text{{<script>{run}</script>}}$ ![[dot.gif]] ![[drawing.svg]] [[evil]][^1]

[^1]: [[evil]], line 1
"""  # noqa: E501
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"><script>{run}</script></svg>'
    wiki = by_hand({
        "notes/trap.md": text, "raw/evil.md": f"<script>{run}</script>\n",
        "raw/assets/dot.gif": PIXEL, "raw/assets/drawing.svg": svg,
    })  # fmt: skip
    wiki.export("html", tmp_path / "site", include_raw=True)
    # With the policy switched off, so that the sanitiser is seen to be enough.
    tab = new_tab(bypass_csp=True)
    tab.goto((tmp_path / "site/wiki/notes/trap.html").as_uri())
    assert f"<script>{run}</script>" in tab.inner_text(".prose")
    tab.click("text=first trap")
    tab.hover("a.cite")
    tab.fill("input[name=q]", "trap")
    tab.wait_for_selector(".hit")
    tab.wait_for_function("[...document.querySelectorAll('.prose img')].map(i => i.naturalWidth).join() == '1,5'")
    assert tab.evaluate("window.ran") is None
    for address in ("wiki/raw/evil.html", "index.html", "health.html"):
        tab.goto((tmp_path / "site" / address).as_uri())
        assert tab.evaluate("window.ran") is None
    assert asked == []


def test_the_policy_would_stop_a_script_or_image_that_got_through(site, tab, other_host):
    host, asked = other_host
    tab.goto(site + "index.html")
    slip = """host => new Promise(done => {
        document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"}));
        Object.assign(new Image(), {onerror: () => done(window.ran), src: host + "/a.png"});
    })"""
    assert tab.evaluate(slip, host) is None
    assert asked == []


def test_an_open_page_follows_an_edit_and_sets_it_apart(viewer, tab, valley):
    tab.goto(viewer.url + "wiki/entities/tarn-bridge.html")
    edit(valley.path / "entities/tarn-bridge.md", "It opened in 1902.", "It opened in 1903.")
    typed = tab.wait_for_selector(".prose .typed")
    assert typed.inner_text().startswith("It opened in 1903.")
    background = "element => getComputedStyle(element).backgroundColor"
    assert typed.evaluate(background) != tab.locator(".prose p").first.evaluate(background)


def test_the_graph_finds_a_page_and_opens_it(viewer, tab):
    tab.goto(viewer.url + "wiki/entities/北港灯塔.html")
    tab.click("text=Show in the whole graph")
    tab.wait_for_selector("canvas[data-settled=true]")
    assert tab.inner_text(".chosen h2") == "北港灯塔"
    canvas = "document.querySelector('canvas').toDataURL()"
    picture = tab.evaluate(canvas)
    tab.locator("canvas").press("+")
    tab.evaluate("new Promise(requestAnimationFrame)")
    assert tab.evaluate(canvas) != picture
    tab.fill(".find", "tarn")
    tab.keyboard.press("Enter")
    assert "Orvik ferry" in tab.locator(".chosen li").all_inner_texts()
    tab.click(".chosen h2 a")
    tab.wait_for_selector("h1:text('Tarn Bridge')")


def test_nothing_is_wider_than_a_phone(by_hand, new_tab):
    long = "x" * 200
    text = (
        f"# {long}\n\n{long} [[raw/{long}]]\n\n| a | b |\n|---|---|\n| {long} | c |\n\n```\n{long}\n```\n\n$${long}$$\n"
    )
    tab = new_tab(viewport={"width": 360, "height": 640})
    with Viewer(by_hand({"notes/wide.md": text, f"raw/{long}.md": long}), port=0) as viewer:
        for address in (
            "",
            "wiki/notes/wide.html",
            f"wiki/raw/{long}.html",
            "sources.html",
            "health.html",
            "graph.html",
        ):
            tab.goto(viewer.url + address)
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_the_theme_follows_the_system_until_one_is_chosen(viewer, new_tab):
    def is_dark():
        return tab.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 100")

    tab = new_tab(color_scheme="dark")
    tab.goto(viewer.url)
    assert is_dark()
    tab.click("button.theme")
    tab.click("nav >> text=Health")
    tab.wait_for_selector("h1:text('Health')")
    assert not is_dark()
