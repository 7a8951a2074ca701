"""The compiler that needs no model."""

import pytest
from support.tools import edit, pages

from wikic.markdown import frontmatter


def titles(wiki):
    return {frontmatter.parse(text).text("title") for text in pages(wiki.path).values()}


def lead(wiki, page):
    return wiki.why(page).sentences[0].text


def test_subjects_come_from_titles_headings_definitions_and_recurring_names(wiki, note):
    text = """# Notes on Orvik Mill

Visitors come in June. Orvik Mill is a tide mill. It grinds rye.

## Sluice gate

The sluice gate holds the pond. It is oak. It leaks.

## Introduction

A tidal pond is a basin that fills at high water. A tidal pond silts up. The tidal pond needs dredging.

However, Fenwick Lock drains it. Fenwick Lock opened in 1902. Boats wait for Fenwick Lock.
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
        "dashboard turns red.\n\n## Rollback\n\nRestore the last release of Ledger Service."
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
