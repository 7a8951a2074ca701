"""One page for one subject, and no fact lost on the way there."""

import re

from support.model import subject
from support.tools import files, lint_errors, pages

from wikic.language.labels import LINK_SECTIONS
from wikic.markdown import frontmatter
from wikic.markdown.blocks import prose_lines

FACTS = [
    "Tarn Bridge is a stone road bridge.",
    "Tarn Bridge has five arches.",
    "Tarn Bridge carries a water main.",
    "Tarn Bridge stands on oak piles.",
    "Tarn Bridge appears on a postage stamp.",
    "Tarn Bridge shelters a colony of bats.",
]


def test_facts_survive_a_model_that_returns_only_some(written, model, note):
    written.ingest(*(note(f"n{n}", fact) for n, fact in enumerate(FACTS)))
    model.write = lambda page: f"{FACTS[0]} {{2}} {page.passages[0].text} {{1}}"
    written.ingest(note("n7", "Tarn Bridge was repainted in 2031."))
    page = pages(written.path)["entities/tarn-bridge.md"]
    for fact in [*FACTS, "Tarn Bridge was repainted in 2031."]:
        assert re.search(re.escape(fact) + r"\[\^\w+\]", page), fact
    assert len(frontmatter.parse(page).items("sources")) == 7


def test_a_claim_that_the_model_leaves_out_goes_into_the_folded_block(written, model, note):
    model.write = lambda page: "Tarn Bridge is a road bridge of stone. {1-3}"
    written.ingest(note("a", "# Tarn Bridge\n\n" + " ".join(FACTS[:3])))
    details = pages(written.path)["entities/tarn-bridge.md"].partition("<details>")[2]
    assert FACTS[1] in details
    assert FACTS[2] in details


def test_disagreeing_figures_are_attributed_and_inventions_stay_out(written, model, note):
    model.write = lambda page: (
        "The draft on disk says 2, the fresh draft says 3. {1,3} Orvik Mill grinds rye, see https://made.up/mill. {1}"
    )
    report = written.ingest(
        note("survey", "# Survey\n\nOrvik Mill has 2 wheels. Orvik Mill grinds rye.", "2029-05-01"),
        note("guide", "# Guide\n\nOrvik Mill has 3 wheels. Orvik Mill stands by a pond.", "2030-06-02"),
    )
    page = pages(written.path)["entities/orvik-mill.md"]
    assert re.search(r"- Orvik Mill has 2 wheels\.\[\^\w+\] \(Survey, published 2029-05-01\)", page)
    assert re.search(r"- Orvik Mill has 3 wheels\.\[\^\w+\] \(Guide, published 2030-06-02\)", page)
    assert "contested: true" in page
    assert "draft" not in page
    assert "made.up" not in page
    assert report.rejected == 2 == len(written.rejections())


def test_a_change_over_time_is_history_and_a_clash_is_a_conflict(wiki, note):
    wiki.ingest(
        note("a", "The Orvik ferry fare is 3 crowns.", "2029-01-01"),
        note("b", "The Orvik ferry fare rose to 5 crowns.", "2032-01-01"),
    )
    assert "contested" not in pages(wiki.path)["entities/orvik-ferry.md"]
    wiki.ingest(note("c", "The Orvik ferry was launched in 1988."), note("d", "The Orvik ferry was launched in 1991."))
    history, _, dispute = pages(wiki.path)["entities/orvik-ferry.md"].partition("## Where sources disagree")
    assert re.search(r"(?s)## Changes over time.*5 crowns.*2032.*3 crowns.*2029", history)
    assert "contested: true" in history
    assert "1988" in dispute
    assert "1991" in dispute
    assert "crowns" not in dispute


def test_a_conflict_in_chinese(wiki, note):
    wiki.ingest(note("a", "北港灯塔建于1931年。"), note("b", "北港灯塔建于1935年。"))
    assert "## 来源分歧" in pages(wiki.path)["entities/北港灯塔.md"]


def test_a_conflict_that_involves_another_page_names_it(wiki, note):
    wiki.ingest(
        note("a", "Fenwick Lock lies 5 km from Tarn Bridge."), note("b", "Fenwick Lock lies 7 km from Tarn Bridge.")
    )
    assert "contradictions: [tarn-bridge]" in pages(wiki.path)["entities/fenwick-lock.md"]


def test_one_page_across_types(written, model, note):
    first, second = "Tidal Ledger is a record of tides.", "Tidal Ledger helps pilots."
    model.read = lambda asked: {
        "subjects": [subject("Tidal Ledger", type="entity" if first in asked.data else "concept")]
    }
    written.ingest(note("a", first), note("b", second))
    [page] = pages(written.path).values()
    assert len(frontmatter.parse(page).items("sources")) == 2


def test_one_page_across_spellings_whatever_comes_first(wiki, note):
    wiki.ingest(note("c", "# SSF\n\nSSF needs no chemicals."))
    wiki.ingest(note("b", "# slow-sand filters\n\nSlow-sand filters are cleaned by scraping."))
    assert len(pages(wiki.path)) == 2
    wiki.ingest(note("a", "# Slow Sand Filter (SSF)\n\nA Slow Sand Filter (SSF) is a bed of sand."))
    [page] = pages(wiki.path).values()
    assert "SSF" in frontmatter.parse(page).items("aliases")
    assert all(words in page for words in ("no chemicals", "by scraping", "bed of sand"))
    assert not lint_errors(wiki)


def test_different_things_keep_their_own_pages(wiki, note):
    texts = {
        "Pier 14": "Pier 14 is a timber pier.",
        "Pier 15": "Pier 15 is a steel pier.",
        "Upper Weir": "Upper Weir is a concrete weir.",
        "Lower Weir": "Lower Weir is a stone weir.",
        "C": "C is a programming language.",
        "C++": "C++ is a programming language with classes.",
        "C#": "C# is a programming language that runs on a virtual machine.",
    }
    sources = [note(f"n{n}", f"# {title}\n\n{text}") for n, (title, text) in enumerate(texts.items())]
    sources += [note(kind, f"# Mercury\n\nMercury is a {kind} of some renown.") for kind in ("ferry", "metal")]
    wiki.ingest(*sources)
    titles = {frontmatter.parse(text).text("title") for text in pages(wiki.path).values()}
    assert titles == {*texts, "Mercury (ferry)", "Mercury (metal)"}
    assert "contested" not in "".join(pages(wiki.path).values())


def test_the_model_decides_a_doubtful_pair_once(written, model, note, tmp_path):
    boat, drink = "Kestrel carries walkers upriver.", "Kestrel tastes of apples."
    model.plan = lambda asked: {
        "pages": [{"title": f"Kestrel ({kind})", "subjects": [n]} for n, kind in enumerate(("launch", "cider"), 1)]
    }
    written.ingest(note("a", f"# Kestrel\n\n{boat}"), note("b", f"# Kestrel\n\n{drink}"))
    assert len(pages(written.path)) == 2
    written.compile(upgrade=True)
    assert len(model.of_kind("draft")) == 1


def test_a_second_source_promotes_a_subject_but_a_copy_or_version_does_not(wiki, note):
    wiki.ingest(note("a", "Fenwick Lock opened in 1902."), note("copy", "Fenwick Lock opened in 1902."))
    wiki.ingest(note("a", "Fenwick Lock opened in May 1902."))
    assert pages(wiki.path) == {}
    assert wiki.status().waiting == 2
    assert wiki.ingest(note("b", "Fenwick Lock is 60 m long.")).created == ["entities/fenwick-lock.md"]


def test_a_new_version_replaces_the_old_claims_and_the_old_file_stays(wiki, note):
    first = wiki.ingest(note("a", "# Fenwick Lock\n\nFenwick Lock is 60 m long.")).sources[0]
    second = wiki.ingest(note("a", "# Fenwick Lock\n\nFenwick Lock is 65 m long.")).sources[0]
    page = pages(wiki.path)["entities/fenwick-lock.md"]
    assert (second.status, "65 m" in page, "60 m" in page, "contested" in page) == ("updated", True, False, False)
    assert f"supersedes: {first.raw}" in (wiki.path / second.raw).read_text()
    back = wiki.ingest(note("a", "# Fenwick Lock\n\nFenwick Lock is 60 m long.")).sources[0]
    assert (back.status, back.raw) == ("updated", first.raw)
    assert "65 m" not in pages(wiki.path)["entities/fenwick-lock.md"]


def test_the_same_fact_from_two_sources_is_one_sentence_with_two_footnotes(wiki, note):
    wiki.ingest(note("a", "Fenwick Lock opened in 1902."), note("b", "In 1902, Fenwick Lock opened."))
    body = frontmatter.split(pages(wiki.path)["entities/fenwick-lock.md"])[1]
    assert body.count("1902") - body.count("-1902") == 1
    assert re.search(r"\.\[\^\w+\]\[\^\w+\]", body)


def test_a_subject_of_200_sources_fits_every_request_and_is_split(written, model, note):
    levy = "Harbour Tax paid for the dredging of berth B{0}x and for new lamps, fenders and ladders along quay Q{0}y."
    written.ingest(*(note(f"n{n}", levy.format(n)) for n in range(200)))
    found = pages(written.path)
    assert max(asked.characters for asked in model.calls) < 16_000
    assert len(found) > 1
    assert all(prose_lines(frontmatter.split(text)[1], LINK_SECTIONS) <= 200 for text in found.values())
    assert all(f"B{n}x" in "".join(found.values()) for n in range(200))
    assert len(frontmatter.parse(found["entities/harbour-tax.md"]).items("sources")) == 200
    assert "[[harbour-tax--2|" in found["entities/harbour-tax.md"]
    assert not lint_errors(written)


def test_a_prompt_does_not_grow_with_the_wiki(written, model, note, wiki):
    wiki.init(git=False)
    for n in range(3000):
        (wiki.path / "concepts" / f"topic-{n}.md").write_text(f"---\ntitle: Topic {n}\n---\nOne line.\n")
    written.ingest(note("a", "# Kelp Farm\n\nKelp Farm grows kelp. Kelp Farm has a pump."))
    assert max(len(asked.data) for asked in model.calls) < 1000
    index = (wiki.path / "index.md").read_text()
    assert index.partition("## Sources")[0].count("\n- [[") == 3001
    assert "Total pages: 3001" in index


def test_a_source_that_compares_gets_a_cited_table(wiki, note):
    wiki.ingest(
        note(
            "a",
            "# Upper Weir vs Lower Weir\n\nUpper Weir is a concrete weir. Upper Weir is 4 m high.\n\n"
            "Lower Weir is a stone weir. Lower Weir is 2 m high.",
        )
    )
    page = pages(wiki.path)["comparisons/lower-weir-vs-upper-weir.md"]
    assert re.search(r"\| High \| Upper Weir is 4 m high\.\[\^\w+\] \| Lower Weir is 2 m high\.\[\^\w+\] \|", page)


def test_compare_checks_each_cell_and_follows_its_sources(written, model, note):
    upper = note("a", "# Upper Weir\n\nUpper Weir is 4 m high.")
    written.ingest(upper, note("b", "# Lower Weir\n\nLower Weir is 2 m high."))
    rows = ["Height | 4 m high | 2 m high", "Height in spate | 4 m high | 9 m high", "Builder | by Orvik Works | none"]
    table = "| Point | Upper Weir | Lower Weir |\n|---|---|---|\n" + "\n".join(f"| {row} {{1,2}} |" for row in rows)
    model.write = lambda page: table
    report = written.compare("Upper Weir", "lower-weir")
    assert report.rejected == 2
    page = pages(written.path)[report.created[0]]
    assert re.search(r"\| Height \| 4 m high \| 2 m high(\[\^\w+\]){2} \|", page)
    assert ("9 m" in page, "Orvik" in page) == (False, False)
    before = files(written.path)
    written.compile()
    assert files(written.path) == before
    written.rm(upper)
    assert "4 m" not in "".join(pages(written.path).values())
    assert not lint_errors(written)
