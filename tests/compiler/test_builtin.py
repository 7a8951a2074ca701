"""The compiler that needs no model."""

import random

import pytest
from support.tools import edit, pages

from wikic.markdown import frontmatter

FILLER = " ".join(f"Nothing much happened on day {day}." for day in range(12))


def titles(wiki):
    return {frontmatter.parse(text).text("title") for text in pages(wiki.path).values()}


def lead(wiki, page):
    return wiki.why(page).sentences[0].text


def test_subjects_come_from_titles_headings_and_definitions(wiki, note):
    text = """# Notes on Orvik Mill

Visitors come in June. Orvik Mill is a tide mill. It grinds rye.

## Sluice gate

The sluice gate holds the pond. It is oak. It leaks.

## Introduction

A tidal pond is a basin that fills at high water. A tidal pond silts up. The tidal pond needs dredging.

Fenwick Lock is a sea lock. It opened in 1902. Fenwick Lock drains the pond.
"""
    wiki.ingest(note("a", text))
    assert titles(wiki) == {"Orvik Mill", "Sluice gate", "Tidal pond", "Fenwick Lock"}
    assert lead(wiki, "Orvik Mill") == "Orvik Mill is a tide mill."
    assert "concepts/tidal-pond.md" in pages(wiki.path)
    assert "It grinds rye." in pages(wiki.path)["entities/orvik-mill.md"]


def test_chinese_subjects(wiki, note):
    text = """# 运维笔记

## 简介

青岚水库（又名青岚湖）是一座山区水库。它于1958年建成。青岚水库不对游客开放。

## 步骤一

虹吸管是一种利用高差输水的管道。虹吸管不需要水泵。工人每年检查虹吸管。
"""
    wiki.ingest(note("a", text))
    assert titles(wiki) == {"青岚水库", "虹吸管"}
    assert lead(wiki, "青岚湖").startswith("青岚水库（又名青岚湖）是")
    assert "concepts/虹吸管.md" in pages(wiki.path)


@pytest.mark.parametrize("title", ["Introduction", "However", "步骤一", "README", "Meeting notes 2031-03-09", "Step 2"])
def test_a_generic_title_gets_no_page_but_is_stored(wiki, note, title):
    [source] = wiki.ingest(note("a", f"# {title}\n\nWe talked. We agreed on a plan. We went home.")).sources
    assert (source.status, pages(wiki.path)) == ("added", {})


def test_a_surname_or_fuller_name_is_the_same_subject(wiki, note):
    text = "# Orvik Rovers\n\nOrvik Harbour Rovers is a football club. The Rovers won a cup. Fans love the Rovers."
    wiki.ingest(note("a", text))
    assert titles(wiki) == {"Orvik Rovers"}


def test_pages_say_that_they_are_quoted(wiki, note):
    wiki.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill."))
    assert "word for word" in pages(wiki.path)["entities/orvik-mill.md"]


def test_the_schema_steers_types_sections_tags_and_thresholds(wiki, note):
    wiki.init(template="operations", git=False)
    runbook = (
        "# Runbook: Queue Backlog\n\nQueue Backlog is a pile-up of jobs.\n\n## Symptoms\n\nThe alert fires and the "
        "dashboard turns red.\n\n## Rollback\n\nLedger Service keeps its last release."
    )
    wiki.ingest(note("a", runbook))
    page = pages(wiki.path)["runbooks/queue-backlog.md"]
    assert "type: runbook" in page
    assert "monitoring" in frontmatter.parse(page).items("tags")
    assert page.index("\n## Symptoms") < page.index("\n## Rollback")
    edit(wiki.path / "SCHEMA.md", "- `monitoring`: alert, dashboard, metric\n", "")
    edit(wiki.path / "SCHEMA.md", "min_sources: 2", "min_sources: 1")
    assert wiki.compile().created == ["entities/ledger-service.md"]
    assert "monitoring" not in pages(wiki.path)["runbooks/queue-backlog.md"]


def test_a_sentence_that_opens_with_a_pronoun_stays_with_its_antecedent(wiki, note):
    text = (
        "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill grinds rye. Its last miller was Berit Lund. "
        "She retired in 1950. She left it to the town.\n\nThe town owns a dredger. Its crew, said Fenwick Lock, is new."
        "\n\nFenwick Lock is a sea lock. It has two gates. It leaks."
    )
    wiki.ingest(note("a", text))
    found = pages(wiki.path)
    [paragraph] = [line for line in found["entities/orvik-mill.md"].split("\n") if "She left it" in line]
    assert "Berit Lund" in paragraph
    assert "It has two gates." in found["entities/fenwick-lock.md"]
    assert "Its crew" not in found["entities/fenwick-lock.md"]


def test_a_chinese_name_that_the_segmenter_cuts_is_kept_whole(wiki, note):
    wiki.ingest(
        note("a", "胡格诺派是法国的新教徒。胡格诺派在南部人数最多。胡格诺派于1685年失去了地位。胡格诺派逃往各国。")
    )
    assert titles(wiki) == {"胡格诺派"}


def test_a_name_is_not_short_for_a_longer_one_that_comes_later(wiki, note):
    text = "# Orvik\n\nOrvik lies on a fjord. Ships call at Orvik. The club Viking Orvik won a cup. Orvik has a mill."
    wiki.ingest(note("a", text))
    assert titles(wiki) == {"Orvik"}


@pytest.mark.parametrize(
    "text",
    [
        "Ada: Hey Berit! Glad I caught you.\n\nBerit: Wow Ada, that is great. Thanks Ada!\n\nAda: Bye Berit!",
        f"# How I Doubled My Sales in 30 Days\n\nHow I Doubled My Sales in 30 Days\n\n{FILLER}",
        f"# Why pumps fail\n\n## Project Page\n\nThe Project Page is up.\n\n## Stage 1\n\nStage 1 ran. {FILLER}",
        f"# 破案了！水泵为什么总是坏\n\n## 核心问题\n\n核心问题是一个老问题。它很难。它很旧。\n\n{FILLER}",
        f"# Mill and Lock\n\nMill and Lock Apr 15, 2031 9 1 Share Welcome back. {FILLER}",
        f"# Why pumps fail\n\n{FILLER} Sam is a fitter who works for a firm in town. Sam has a van. Ask Sam. It pays.",
        "# Tide tables\n\nThis page is a placeholder.",
        "# v2.1.0\n\nv2.1.0 is a patch release.",
        f"# Why pumps fail\n\nGrease is the fix. Use Grease. Grease is the answer. Grease is the future. {FILLER}",
    ],
)
def test_greetings_headlines_stock_headings_and_remarks_get_no_page(wiki, note, text):
    wiki.ingest(note("a", text), note("b", f"{text}\n\nThat was all."))
    assert titles(wiki) == set()


def test_a_name_that_long_sources_only_speak_of_gets_a_page_once_one_describes_it(wiki, note):
    def report(n):
        return note(f"r{n}", f"{FILLER}\n\nTarn Bridge carried {n}0 carts on day {n}. Tarn Bridge lost slab S{n}.")

    wiki.ingest(*map(report, (1, 2, 3, 4)), note("aside", f"{FILLER}\n\nWe drove over Tarn Bridge."))
    assert titles(wiki) == set()
    wiki.ingest(note("bridge", "Tarn Bridge is a stone bridge."))
    assert len(frontmatter.parse(pages(wiki.path)["entities/tarn-bridge.md"]).items("sources")) == 5


@pytest.mark.parametrize(
    "title, opening, expected",
    [
        ("Weirs", "Weirs are the low dams that hold a river up.", {"Weirs"}),
        ("Weirs", "Weirs fix all three.", set()),
        ("Why pumps fail", "## Grease gun\n\nThe grease gun is a pump for one hand.", {"Grease gun"}),
        ("Why pumps fail", "## Grease gun\n\nThe grease gun jams. The grease gun leaks. It is old.", set()),
        ("网络分析工具tcpdump", "tcpdump是一个抓包工具。" + "tcpdump可以保存数据包。" * 3, {"Tcpdump"}),
        ("How I broke TideDB twice", "TideDB is a store. TideDB broke. TideDB lost a day. I mended TideDB.", set()),
    ],
)
def test_a_longer_source_must_say_what_its_subject_is(wiki, note, title, opening, expected):
    wiki.ingest(note("a", f"# {title}\n\n{opening}\n\n{FILLER}"))
    assert titles(wiki) == expected


def test_a_scrap_of_a_longer_source_and_a_remark_in_a_short_one_make_no_page(wiki, note):
    scrap = f"# Why pumps fail\n\n{FILLER}\n\n## Grease gun\n\nThe grease gun is a hand pump. It jams. It leaks."
    remark = "I think that TideDB is slow. TideDB lost my data. TideDB crashed. TideDB hung."
    wiki.ingest(note("a", scrap), note("b", remark))
    assert titles(wiki) == set()


@pytest.mark.parametrize(
    "title", ["TideDB: a store for gauges", "orvik/TideDB README", "Introducing TideDB", "TideDB | Orvik Blog"]
)
def test_a_title_gives_the_name_that_the_text_uses(wiki, note, title):
    wiki.ingest(note("a", f"# {title}\n\nGauges write often. TideDB keeps their readings.\n\n{FILLER}"))
    assert titles(wiki) == {"TideDB"}


def test_a_page_keeps_its_sources_headings_and_leaves_out_the_apparatus(wiki, note):
    text = f"""---
title: Orvik Mill
---
---
author: Ada Holm
tags: [clippings]
---
Source: https://example.org/mill

and was sold in 1950.

Orvik Mill grinds rye.

## Why Orvik Mill stopped

The pond silted up. {FILLER}

## References

Holm wrote a book on mills.
"""
    wiki.ingest(note("a", text))
    page = pages(wiki.path)["entities/orvik-mill.md"]
    assert lead(wiki, "Orvik Mill") == "Orvik Mill grinds rye."
    assert "## Why Orvik Mill stopped\n\nThe pond silted up." in page
    assert not [words for words in ("clippings", "Source: ", "wrote a book") if words in page]
    [source_page] = (wiki.path / "sources").iterdir()
    assert frontmatter.parse(source_page.read_text("utf-8")).text("summary") == "Orvik Mill grinds rye."


def test_chinese_with_no_punctuation_is_found_and_makes_no_page_of_every_run_of_nouns(wiki, note):
    words = ["北港灯塔", "水务合作社", "潮汐磨坊", "张伟", "上海", "建于", "位于", "大桥", "公司"]
    text = "".join(random.Random(1).choices(words, k=3000)) + "闸门钥匙挂在工棚里。"
    assert len(wiki.ingest(note("长文", f"# 长文\n\n{text}")).created) < 10
    assert "闸门钥匙挂在工棚里" in wiki.query("闸门钥匙在哪里？").answer


def test_a_section_too_long_for_a_page_gives_its_first_paragraphs_and_its_procedure(wiki, note):
    diary = "\n\n".join(f"Sack S{n} was filled. Sack S{n} was sold." for n in range(300))
    steps = "1. Close the sluice.\n2. Never oil the wheel while it turns."
    wiki.ingest(note("a", f"# Orvik Mill\n\nOrvik Mill is a tide mill.\n\n## Sacks\n\n{diary}\n\n{steps}"))
    [page] = pages(wiki.path).values()
    assert page.count("was filled") == page.count("was sold") in range(50, 200)
    assert "2. Never oil the wheel" in page
    assert "Sack S299 was sold." in wiki.query("Was sack S299 sold?").answer


def test_initials_are_another_name_of_the_titles_subject(wiki, note):
    wiki.ingest(note("a", "# Tidal Flow Theory\n\nWe offer Tidal Flow Theory. TFT has two laws. TFT explains bores."))
    assert titles(wiki) == {"Tidal Flow Theory"}
    assert "TFT explains bores." in wiki.read("TFT").text


def section(name, lines):
    return f"## {name}\n\n" + "".join(f"- {name} item N{n}x is red.\n" for n in range(lines))


def test_a_few_last_lines_get_no_page_of_their_own(wiki, note):
    parts = {"2030": section("Gears", 100), "2031": f"{section('Belts', 95)}\n{section('Hats', 5)}"}
    for year, part in parts.items():
        wiki.ingest(note(year, f"---\ndate: {year}\n---\n# Orvik Mill\n\nOrvik Mill is a mill.\n\n{part}"))
    assert titles(wiki) == {"Orvik Mill", "Orvik Mill: Belts"}


@pytest.mark.parametrize("title, whole", [("Orvik Mill", False), ("Orvik Mill runbook", True)])
def test_one_source_fills_one_page_unless_it_is_a_runbook(wiki, note, title, whole):
    steps = "## Stopping\n\n1. Close the sluice.\n2. Never oil the wheel while it turns."
    wiki.ingest(note("a", f"# {title}\n\nOrvik Mill is a mill.\n\n{section('Gears', 250)}\n{steps}"))
    text = "".join(pages(wiki.path).values())
    assert ("N249x" in text, "2. Never oil the wheel" in text, len(pages(wiki.path)) > 1) == (whole,) * 3
    [source_page] = (wiki.path / "sources").iterdir()
    assert "2. Never oil the wheel" in source_page.read_text("utf-8")


def clipping(title, body):
    return f"# {title}\n\n**Source**: https://example.org/post\n\n{body}\n\n*Saved by Clipper on the 3rd of May*"


@pytest.mark.parametrize(
    "text",
    [
        clipping(
            "Tide Mills", "Tide Mills\nMay 3, 2031\n4\n1\nShare\nAll that there is to know of tide mills is here."
        ),
        clipping("Tide Mills", "Why tide mills? Claim a free post or buy a subscription."),
        clipping("TideDB", "A paper that describes TideDB and what its makers did with it"),
        clipping("A talk on pumps", "Berit Lund runs four pumps. That is too many. Nobody sleeps."),
        clipping("TideDB", "TideDB is a store.\n\n" + "Open the menu https://example.org/menu and sign in.\n\n" * 9),
        clipping("TideDB", "TideDB is a store. ## Setup Run it. ## Use Ask it. ## Limits It is slow."),
        clipping("Ada Holm", "Ada Holm is here." + "".join(f" Um, so, yes. [00:0{n}:00]" for n in range(4))),
    ],
    ids=["buttons", "teaser", "stub", "aside", "menus", "flattened", "transcript"],
)
def test_a_clipping_that_says_nothing_of_a_subject_gets_only_its_source_page(wiki, note, text):
    wiki.ingest(note("a", text))
    assert (titles(wiki), len(list((wiki.path / "sources").iterdir()))) == (set(), 1)


def test_a_clippings_page_leaves_out_its_byline_excerpt_and_footer(wiki, note):
    body = f"""By Ada Holm, who writes on mills and locks

In brief: Orvik Mill is a tide mill. The wheel tur...

Orvik Mill is a tide mill. The wheel turns twice a day. {FILLER}

- [Our other posts](https://example.org/all)

Here is a picture of it:

![](https://example.org/wheel.png)"""
    wiki.ingest(note("a", clipping("Orvik Mill", body)))
    page = pages(wiki.path)["entities/orvik-mill.md"]
    assert "The wheel turns twice a day." in page
    assert not [words for words in ("Ada Holm", "In brief", "tur...", "posts", "a picture", "Clipper") if words in page]


def test_a_note_of_ones_own_keeps_its_fragments_and_addresses(wiki, note):
    wiki.ingest(note("a", "# TideDB\n\n> Owner: Ada Holm\n> Dashboard: https://example.org/tides"))
    [page] = pages(wiki.path).values()
    assert "\n> Owner: Ada Holm" in page
    assert "Dashboard: " in page
    assert "\\>" not in page


def test_a_name_in_lower_case_may_open_its_page(wiki, note):
    wiki.ingest(note("a", "# perf\n\nperf is a profiler.\n\nCycles are the default event."))
    assert lead(wiki, "perf") == "perf is a profiler."


def test_a_page_does_not_open_by_addressing_its_reader(wiki, note):
    wiki.ingest(note("a", "# Orvik Mill\n\nHave you seen Orvik Mill?\n\nMillers ran the wheel at Orvik Mill by night."))
    assert lead(wiki, "Orvik Mill") == "Millers ran the wheel at Orvik Mill by night."
