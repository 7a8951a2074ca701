"""What the site's pages say, read as HTML with no browser."""

import re
from pathlib import Path

import pytest
from lxml import html
from support.model import subject
from support.tools import edit

import wikic.export.site
from wikic.export.contents import Contents
from wikic.export.site import addresses
from wikic.export.site.linking import address_of
from wikic.export.site.routes import Site
from wikic.export.site.wording import Words
from wikic.storage.snapshot import PublicSnapshot


def look(wiki, address):
    site = Site(Contents(PublicSnapshot(wiki.path), raw=True, memory=True, local=True), wiki.lint)
    return html.fromstring(site.get(address).decode())


def texts(node, name):
    """The text of each element with a class."""
    return [" ".join(found.text_content().split()) for found in node.find_class(name)]


def prose(wiki, address):
    [body] = look(wiki, address).find_class("prose")
    return html.tostring(body, encoding="unicode")


def source_address(wiki, name):
    [raw] = wiki.path.glob(f"raw/*/{name}-*.md")
    return f"wiki/{raw.relative_to(wiki.path).with_suffix('.html').as_posix()}"


@pytest.mark.parametrize(
    ("markdown", "wanted"),
    [
        ("[[b-page]]", ">The other</a>"),
        ("[[B-Page#Second part|there]]", 'href="../../wiki/notes/b-page.html#second-part"'),
        ("[there](b-page.md#second-part)", 'href="../../wiki/notes/b-page.html#second-part"'),
        ("[there][1]\n\n[1]: b-page.md", 'href="../../wiki/notes/b-page.html"'),
        ("See kb://notes/b-page.md.", ">The other</a>."),
        ("[there](kb://notes/b-page.md)", 'href="../../wiki/notes/b-page.html"'),
        ("So.^[raw/one.md, raw/two.md: L1]", 'href="../../wiki/raw/two.html#L1"'),
        ("## Second *part*", '<h2 id="second-part">'),
        ("[[nowhere]]", 'class="missing"'),
        ("`[[b-page]]` and `$x$`", "<code>[[b-page]]</code> and <code>$x$</code>"),
        ("- item\n\n      [[b-page]]", "[[b-page]]"),
        ("| a | b |\n|---|--:|\n| [[b-page|x]] | 2 |", 'x</a></td>\n<td class="right">2</td>'),
        ("$\\frac{a}{b} < c$", "</mfrac><mo>&lt;</mo>"),
        ("$$\n\\left(\\frac{\n$$", "<code>\\left(\\frac{</code>"),
        ("It costs $5 or $10.", "It costs $5 or $10."),
        ("```python\nreturn 1\n```", '<span class="k">return</span>'),
        ("List<String> and <kbd>K</kbd>", "List&lt;String&gt; and <kbd>K</kbd>"),
        ('<span class="cite" id="site_main">1</span>', "<span>1</span>"),
        ("**注意：**这是重点", "<strong>注意：</strong>这是重点"),
        ("一句话被\n折成两行。", "一句话被折成两行。"),
        ("**Made:** 1902\n**Length:** 140 m", "1902<br>"),
        ("before %% private\n\nremark %%after<!-- too -->", "<p>before after</p>"),
        ("> [!tip] Mind\n> the gap", '<strong class="callout">Mind</strong>'),
        ("See https://example.org/a_b_c.", ">https://example.org/a_b_c</a>."),
        ("![a [[b-page]]](missing.png)", "Missing image"),
        ("A loop.[^a]\n\n[^a]: Itself.[^a]", 'href="#note_1"'),
        ("Undefined[^x] ⸌\ue0009⸍ ⸌&#xE000;9⸍ \x00", "Undefined[^x]"),
    ],
)
def test_markdown_is_shown_as_its_writer_meant(by_hand, markdown, wanted):
    others = {"notes/b-page.md": "# The other\n\n## Second part\n", "raw/one.md": "One.", "raw/two.md": "Two."}
    wiki = by_hand({"notes/a.md": f"# A\n\n{markdown}\n", **others})
    assert wanted in prose(wiki, "wiki/notes/a.html")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_a_person_wrote_is_never_shown_as_checked(valley, newline):
    file = valley.path / "entities/fenwick-lock.md"
    edit(file, "by its length", "by its weight")
    edit(file, "| Fishing boat", "| Raft | any | 1 |\n| Fishing boat")
    edit(file, "## History", "## Visit\n\nI walked there in May.\n\n```\nmap()\n```\n\n## History")
    file.write_bytes(file.read_bytes().replace(b"\n", newline.encode()))
    page = look(valley, "wiki/entities/fenwick-lock.html")
    [body] = page.find_class("prose")
    typed = [re.sub(r"\d$", "", text) for text in texts(body, "typed")]
    assert sorted(text for text in typed if "not checked" not in text) == [
        "I walked there in May.",
        "The lock charges each boat by its weight.",
        "Visit",
    ]
    assert body.xpath("//tr[.//*[@class='typed']]/td[1]")[0].text_content() == "Raft"
    assert body.xpath("//pre")[0].text_content() == "map()\n"
    [unchecked] = body.find_class("unchecked")
    assert "not checked" in texts(page.get_element_by_id(unchecked.get("data-card")), "verdict")[0]
    assert "by its length" in unchecked.xpath("ancestor::span/@title")[0]


def test_every_citation_of_an_untouched_wiki_is_checked_and_quoted(valley):
    valley.compare("Tarn Bridge", "Orvik ferry")
    site = Site(Contents(PublicSnapshot(valley.path), raw=True, memory=True), valley.lint)
    for path in site.contents.pages:
        page = html.fromstring(site.get(address_of(site.contents, path)).decode())
        assert len(page.find_class("cite")) == len(re.findall(r"\[\^\w+\](?!:)", site.contents.pages[path].text))
        assert page.find_class("cite") or path == "overview.md"
        assert not page.find_class("unchecked") + page.find_class("typed"), path
        assert all(card.xpath(".//mark") for card in page.find_class("card")), path


def test_a_card_shows_prose_without_its_markup_and_code_as_it_is(by_hand):
    source = "See **the** [tides](https://example.org/t).\n```\n__init__(*a*)\n```\n"
    wiki = by_hand({"notes/a.md": "So.^[raw/one.md: L1-4]", "raw/one.md": source})
    assert texts(look(wiki, "wiki/notes/a.html"), "words") == ["See the tides.", "```", "__init__(*a*)", "```"]


def test_a_changed_source_is_not_passed_off_as_what_was_checked(valley):
    [raw] = valley.path.glob("raw/*/valley-crossings-*.md")
    edit(raw, "It opened in 1902.", "It opened in 1999.")
    [card] = [text for text in texts(look(valley, "wiki/entities/tarn-bridge.html"), "card") if "1902" in text]
    assert "has changed" in card
    assert "has changed" in texts(look(valley, source_address(valley, "valley-crossings")), "notice")[0]


def test_a_saved_answer_shows_its_quotes_as_derived(valley):
    valley.query("When was Tarn Bridge resurfaced?", save=True)
    [saved] = valley.path.glob("queries/*.md")
    card = look(valley, f"wiki/queries/{saved.stem}.html").find_class("card")[0]
    assert card.xpath(".//mark/text()") == ["Tarn Bridge was resurfaced in 2024."]
    assert "derived" in texts(card, "verdict")[0]


def test_a_source_shows_what_no_claim_covers(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Gull Tower", 1, 3)]}
    model.write = lambda page: {"markdown": "{{1}}", "filler": "2"}
    text = "# Gull Tower\n\nGull Tower is a stone tower.\n\n## Notes\n\nIt rained.\n\nNorth Quay has two cranes."
    written.ingest(note("tower", text))
    page = look(written, source_address(written, "gull-tower"))
    [source] = page.find_class("source")
    assert texts(source, "cited") == ["Gull Tower is a stone tower."]
    assert texts(source, "uncovered") == ["It rained."]
    assert texts(source, "waiting") == ["North Quay has two cranes."]
    assert texts(page, "fed") == ["Pages that it fed Gull Tower 1 passage"]


def test_a_web_clipping_has_its_own_title_and_its_frontmatter_is_no_gap(wiki, note):
    clipping = "---\ntitle: All about Gull Tower\nauthor: A keeper\n---\nGull Tower is a stone tower."
    raw = wiki.ingest(note("clip-1", f"---\ntags: [web]\n---\n{clipping}")).sources[0].raw
    page = look(wiki, addresses.of_file(raw))
    assert page.findtext(".//h1") == "All about Gull Tower"
    assert page.xpath("//span[@data-span]/text()") == ["Gull Tower is a stone tower."]
    assert any("author: A keeper" in line for line in texts(page, "head"))


def test_a_page_has_backlinks_and_a_local_graph(valley):
    page = look(valley, "wiki/entities/orvik-ferry.html")
    assert "Tarn Bridge" in texts(page, "backlinks")[0]
    assert "Backlinks" not in texts(page, "prose")[0]
    assert "../../wiki/entities/tarn-bridge.html" in page.xpath("//svg//a/@href")


def test_health_lists_what_needs_attention(valley, note):
    (valley.path / "concepts/tides.md").write_text(
        "---\ntitle: Tides\nstatus: stale\n---\n[[moon]]\n\n## Open questions\n\n- Why two a day?\n\n## Else\n\n- No."
    )
    review = valley.ingest(note("tower", "# Gull Tower\n\nGull Tower is a stone tower."), review=True).review
    page = look(valley, "health.html")
    section = {node.get("id"): " ".join(node.text_content().split()) for node in page.xpath("//main/section")}
    assert texts(page, "position") == ["Fenwick Lock opened in 1887.", "Fenwick Lock opened in 1889."]
    assert section["questions"] == "Open questions 1 TidesWhy two a day?"
    assert "Tides" in section["stale"]
    assert "Fenwick Lock" in section["confidence"]
    assert "broken-link" in section["lint"]
    assert review in section["reviews"]
    assert "+Gull Tower is a stone tower." in section["reviews"]
    assert section["activity"].index("ingest") < section["activity"].index("init")


def test_a_writers_account_of_a_dispute_is_no_side_of_it(written, model, note):
    model.write = lambda page: "Gull Tower is of stone. {1} Its height is given as 31 m and as 34 m. {2,4}"
    texts_of = {"a": "is a stone tower. Gull Tower is 31 m tall.", "b": "is old. Gull Tower is 34 m tall."}
    written.ingest(*(note(name, f"# Gull Tower\n\nGull Tower {text}") for name, text in texts_of.items()))
    assert "is given as" in prose(written, "wiki/entities/gull-tower.html")
    assert sorted(texts(look(written, "health.html"), "position")) == [f"Gull Tower is {n} m tall." for n in (31, 34)]


def test_health_says_that_all_is_well_when_a_list_is_empty(wiki):
    wiki.init()
    assert sum(text.startswith("All is well.") for text in texts(look(wiki, "health.html"), "well")) == 6


def test_a_wiki_kept_by_another_tool_is_shown_and_labelled(by_hand):
    wiki = by_hand({
        "概念/甲.md": "---\ncontradictions: [乙]\nsources: [raw/文章.md]\n---\n# 甲\n\n甲说桥很长。^[raw/文章.md]\n",
        "概念/乙.md": "乙说桥很短。",
        "概念/broken.md": b"---\ntitle: [oops\n---\n\xff\xfe",
        "raw/文章.md": "# 一篇文章\n\n桥长一百米。\n",
    })  # fmt: skip
    page = look(wiki, "wiki/概念/甲.html")
    assert page.get("lang") == "zh"
    assert "不是 wikic 编译的" in texts(page, "notice")[0]
    assert "桥长一百米" in texts(page, "card")[0]
    assert sorted(texts(look(wiki, "health.html"), "position")) == sorted(["甲说桥很长。", "乙说桥很短。"])
    assert texts(look(wiki, "wiki/raw/文章.html"), "fed") == ["用到它的页面 甲"]
    assert "\ufffd" in prose(wiki, "wiki/概念/broken.html")


def test_a_contested_page_that_names_no_other_side_is_still_listed(by_hand):
    health = look(by_hand({"concepts/a.md": "---\ncontested: true\n---\n# Tides\n\nThey are late."}), "health.html")
    assert texts(health.get_element_by_id("contradictions"), "pairs") == ["TidesThey are late."]
    assert texts(health, "tiles")[0].startswith("1 Contradictions")


def test_an_earlier_version_of_a_source_leads_to_the_current_one(wiki, note):
    old, new = (
        wiki.ingest(note("tower", f"# Gull Tower\n\nGull Tower is {height} m tall.")).sources[0].raw
        for height in (31, 32)
    )
    [notice] = look(wiki, addresses.of_file(old)).find_class("warning")
    assert notice.find("a").get("href").endswith(addresses.of_file(new))
    assert not look(wiki, addresses.of_file(new)).find_class("warning")
    assert texts(look(wiki, "sources.html"), "badge") == ["Earlier version"]


def test_an_agents_text_is_not_called_a_persons(valley):
    page = valley.read_file("entities/tarn-bridge.md")
    valley.write_file(page.path, page.text.replace("\n## ", "\nAsk the miller.\n\n## ", 1), expected_hash=page.hash)
    [typed] = look(valley, "wiki/entities/tarn-bridge.html").find_class("prose")[0].find_class("typed")
    assert (typed.text, typed.get("title")) == ("Ask the miller.", "Written by an agent, and not checked.")


def test_a_flat_folder_of_notes_is_a_wiki_too(by_hand):
    wiki = by_hand({"Tides.md": "See [[Moon]].", "Moon.md": "It pulls the sea.", "README.md": "About."})
    (wiki.path / "index.md").rename(wiki.path / "CHANGELOG.md")
    (wiki.path / "Claude.md").write_text("A ferryman.")
    (wiki.path / "LICENSE.md").write_text("Free.")
    assert wiki.lint().pages == 3
    assert texts(look(wiki, "index.html"), "facts") == ["3 pages 0 sources 1 link"]
    assert texts(look(wiki, "wiki/Moon.html"), "backlinks") == ["Linked from Tides"]


def test_every_phrase_of_the_site_has_its_chinese():
    folder = Path(wikic.export.site.__file__).parent
    code = "".join(file.read_text("utf-8") for file in [*folder.glob("templates/*"), *folder.glob("*.py")])
    phrases = re.findall(r'(?:\bt|_words)\("([^"]+)"[,)]', code) + re.findall(r'return "([A-Z][^"]+\.)"', code)
    assert len(phrases) > 50
    for phrase in phrases:
        assert not Words("zh")(
            phrase, n=1, date="", cited=1, text="", count=1, model="", writer="", verifier=""
        ).isascii()


def test_the_search_index_is_made_once(valley):
    site = Site(Contents(PublicSnapshot(valley.path), raw=True, memory=True), valley.lint)
    assert b"1902" in site.get("data/text-0.js")
    assert site.get("data/text-0.js") is site.get("data/text-0.js")
    assert site.get("data/text-1.js") is None
