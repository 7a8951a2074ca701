"""Planning pages, and writing and revising them."""

import re

import pytest
from support.model import subject, too_long, write_faithfully
from support.tools import edit, files, lint_errors, pages

from wikic.markdown import frontmatter

MILL = """# Orvik Mill

Orvik Mill is a tide mill. It has 2 wheels. Welcome, dear visitor!

The mill grinds these grains:

- rye, in spring
- oats, in autumn

| Wheel | Width |
|---|---|
| North | 4 m |
| South | 3 m |
"""
WRITTEN = """Orvik Mill is a tide mill with 2 wheels. {1,2}

## Grains

It grinds two grains:

- **Rye** in spring {5}
- **Oats** in autumn {6}

## Wheels

| Wheel | Its width |
|---|---|
| North | 4 m wide {7} |
| South | 3 m wide {8} |
"""
GOODS = "rye oats salt coal wool tar rope hemp lime clay iron tin wax honey cider flax oak elm peat hay".split()
PAGE = "entities/orvik-mill.md"


def shown(wiki, path=PAGE):
    """A page's text without its frontmatter, citations or lists of links."""
    body = frontmatter.split((wiki.path / path).read_text())[1]
    return re.sub(r"\[\^\w+\](:.*\n)?", "", body).partition("\n## Backlinks")[0].strip()


def mill(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: {"markdown": WRITTEN, "filler": "3", "repeats": "4"}
    written.ingest(note("a", MILL))


def test_a_page_has_its_own_lead_headings_lists_and_tables(written, model, note):
    mill(written, model, note)
    assert shown(written) == (
        "# Orvik Mill\n\nOrvik Mill is a tide mill with 2 wheels.\n\n## Grains\n\nIt grinds two grains:\n\n"
        "- **Rye** in spring\n- **Oats** in autumn\n\n## Wheels\n\n"
        "| Wheel | Its width |\n| --- | --- |\n| North | 4 m wide |\n| South | 3 m wide |"
    )
    assert all(reason.citations for reason in written.why(PAGE).sentences)
    assert (lint_errors(written), written.status().waiting, written.status().stale) == ([], 0, [])
    assert [asked.kind for asked in model.calls] == ["read", "draft", "write", "verify"]


def test_a_later_source_changes_the_lead_and_what_the_writer_leaves_out_stays(written, model, note):
    mill(written, model, note)

    def revise(page):
        lead, rye = page.number("tide mill"), page.number("Rye")
        return (
            f"Orvik Mill is a tide mill with 2 wheels, restored in 2019. {{{lead},1}}\n\n"
            f"## Grains\n\n{{{{{rye - 1}}}}}\n\n- {{{{{rye}}}}}\n- Barley in winter {{2}}"
        )

    model.write = revise
    written.ingest(note("b", "Orvik Mill was restored in 2019. Orvik Mill grinds barley in winter."))
    text = shown(written)
    assert text.startswith("# Orvik Mill\n\nOrvik Mill is a tide mill with 2 wheels, restored in 2019.\n\n## Grains")
    assert "- **Rye** in spring\n- **Oats** in autumn\n- Barley in winter\n\n## Wheels" in text
    assert (text.count("tide mill"), "| South | 3 m wide |" in text, "<details>" in text) == (1, True, False)

    calls = len(model.calls)
    written.rm("b.md")
    assert shown(written).startswith("# Orvik Mill\n\nOrvik Mill is a tide mill. It has 2 wheels.\n\n## Grains")
    assert ("2019" in shown(written), "Barley" in shown(written), len(model.calls)) == (False, False, calls)
    [stale] = written.status().stale
    assert (stale.path, "worth rewriting" in stale.reason) == (PAGE, True)
    model.write = lambda page: {"markdown": WRITTEN, "filler": "3"}
    written.compile(upgrade=True)
    assert ("tide mill with 2 wheels." in shown(written), written.status().stale) == (True, [])


def test_an_older_page_sums_up_what_a_later_source_tells_on_another(written, model, note):
    model.draft = too_long
    mill(written, model, note)
    model.read = lambda asked: {"subjects": [subject("Mill Pond")]}
    model.plan = lambda asked: {
        "pages": [{"title": "Orvik Mill", "sums_up": [1]}, {"title": "Mill Pond", "subjects": [1]}]
    }
    model.write = lambda page: (
        "## Water\n\nThe wheels are driven by Mill Pond. {1}" if page.title == "Orvik Mill" else "{{1-2}}"
    )
    written.ingest(note("b", "# Mill Pond\n\nMill Pond drives the wheels of Orvik Mill. It is 3 m deep."))
    assert ("driven by [[mill-pond|Mill Pond]]" in shown(written), "3 m deep" in shown(written)) == (True, False)
    assert "3 m deep" in shown(written, "entities/mill-pond.md")
    written.rm("b.md")
    assert "Pond" not in pages(written.path)[PAGE]


def test_a_bold_term_is_no_sentence_and_a_passage_that_two_sources_have_is_told_once(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: "Orvik Mill is a tide mill. {1,3}\n\n- **Wheels**. It has 2 wheels. {2}"
    first = note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill. It has 2 wheels.")
    written.ingest(first, note("b", "# Walks\n\n## By the river\n\nOrvik Mill is a tide mill."))
    text = pages(written.path)[PAGE]
    assert ("- **Wheels**. It has 2 wheels.[^" in text, "<details>" in text) == (True, False)
    assert len(written.why(PAGE).sentences[0].citations) == 2


def test_release_notes_neither_dispute_their_own_versions_nor_fold_a_line_for_its_ticket(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: " ".join(f"{p.text.replace(' (pr#41)', '')} {{{p.number}}}" for p in page.passages)
    text = "# Announcing Millwheel 1.{0}.0\n\nOrvik Mill can install version 1.{0}.0 today. It runs faster (pr#41)."
    written.ingest(note("a", text.format(2), "2030-01-01"), note("b", text.format(3), "2030-06-01"))
    assert re.findall(r"1\.\d\.0|faster|##|<details>", shown(written)) == ["1.2.0", "faster", "1.3.0"]


@pytest.mark.parametrize(("told", "folded"), [(9, 0), (7, 2)])
def test_one_passage_in_ten_may_be_cited_as_an_aside(written, model, note, told, folded):
    said = [f"Orvik Mill stores {a} and {b}." for a, b in zip(GOODS[::2], GOODS[1::2], strict=True)]
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: " ".join(f"Notably, {text} {{1-10}}" for text in said[:told]).replace("stores", "has")
    written.ingest(note("a", " ".join(said)))
    assert shown(written).partition("<details>")[2].count("stores") == folded


@pytest.mark.parametrize("history", [" In 2029 the loft shut.", "\n\nIn 2029 it did not."])
def test_a_sentence_that_is_retold_as_history_does_not_come_back(written, model, note, history):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: "{{1}}\n\n## Visits\n\nSince 2029 the loft does not open to visitors. {2}"
    first = "# Orvik Mill\n\nOrvik Mill is a mill. Since 2029 its loft does not open to visitors."
    written.ingest(note("a", first, "2029-01-01"))

    def revise(page):
        new, old = page.number("again"), page.number("the loft does not")
        retold = f"The loft opens to visitors again. {{{new}}}{history} {{{old}}}"
        return {"markdown": f"## Visits\n\n{retold}", "changes": [f"{new},{old}"]}

    model.write = revise
    written.ingest(note("b", "Orvik Mill opens its loft to visitors again.", "2030-01-01"))
    visits = shown(written).partition("## Visits")[2]
    assert visits.strip() == f"The loft opens to visitors again.{history}"


def test_a_refused_lead_in_still_parts_two_lists_and_a_row_may_hold_a_pipe(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: (
        "Orvik Mill is a tide mill. {1}\n\n## Grains\n\nIt grinds: {2}\n\n- Rye {2}"
        "\n\nSince 1066 it bans: {1}\n\n- Oats {3}\n\n| Task | Command |\n|---|---|\n| Grinding | `rye\\|sift` {4} |"
    )
    written.ingest(note("a", "Orvik Mill is a tide mill. It grinds rye. It bans oats. Grinding is `rye|sift`."))
    assert re.search(r"- Rye\n\n> .*\n\n- Oats\n\n\| Task", shown(written))


def test_a_dateline_dates_its_source_and_disputes_nothing(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    text = "# Orvik Mill\n\n**Date:** {}\n\nOrvik Mill is a mill."
    sources = written.ingest(note("a", text.format("2017-06-30")), note("b", text.format("26 September 2018"))).sources
    dates = [frontmatter.parse((written.path / source.raw).read_text()).text("published") for source in sources]
    assert (dates, "disagree" in shown(written)) == (["2017-06-30", "2018-09-26"], False)


def test_a_sentence_that_takes_no_side_outlasts_a_conflict(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: "Orvik Mill has wheels. {1}\n\n## Wheels\n\nNotably, Orvik Mill has 3 wheels. {2}"
    written.ingest(*(note(f"n{n}", f"# Orvik Mill\n\nOrvik Mill has {n} wheels.") for n in (2, 3)))
    assert ("Orvik Mill has wheels." in shown(written), "Notably" in shown(written)) == (True, False)
    assert "Where sources disagree" in shown(written)


def test_an_old_lead_goes_if_a_section_tells_it(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: "Orvik Mill is a working mill. {1,2}\n\n## Use\n\nThe mill is working in spring. {1,2}"
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a mill. It is working this spring."))
    model.write = lambda page: "Orvik Mill is a shut mill. {1}"
    written.ingest(note("b", "Orvik Mill is shut."))
    assert shown(written).endswith("Orvik Mill is a shut mill.\n\n## Use\n\nThe mill is working in spring.")


def test_a_passage_that_is_called_a_repeat_of_nothing_is_quoted(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: {"markdown": "Orvik Mill is a tide mill with a pond. {1}", "repeats": "2-3"}
    written.ingest(note("a", "Orvik Mill is a tide mill and has a pond. Tides fill its pond. Its roof is slate."))
    assert re.findall("fill its pond|slate", shown(written)) == ["slate"]


def test_a_correction_outlasts_a_rewrite(written, model, note):
    mill(written, model, note)
    edit(written.path / PAGE, "3 m wide", "5 m wide")
    edit(written.path / PAGE, "## Wheels\n", "## Wheels\n\nAsk the miller.\n")
    model.write = lambda page: " ".join(f"{{{{{p.number}}}}}" for p in page.passages)
    type(written)(written.path, model="other").compile(upgrade=True)
    text = shown(written)
    assert (text.count("5 m wide"), text.count("Ask the miller."), "3 m" in text, "4 m" in text) == (1, 1, False, True)


def test_a_passage_whose_figure_the_writer_drops_is_quoted(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: {"markdown": "Orvik Mill is a tide mill with wheels. {1,2}", "filler": "3-8"}
    written.ingest(note("a", MILL))
    prose, _, folded = shown(written).partition("<details>")
    assert "2 wheels" not in prose
    assert all(words in folded for words in ("It has 2 wheels.", "rye, in spring", "| North | 4 m |"))


def test_a_small_subject_is_part_of_a_page_until_it_has_grown(written, model, note):
    model.draft = too_long
    model.read = lambda asked: {"subjects": [subject("Orvik Mill", 1), subject("North Wheel", 2)]}
    model.plan = lambda asked: {"pages": [{"title": "Orvik Mill", "subjects": [1], "parts": [2], "theme": "Mills"}]}
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill. North Wheel is oak."))
    assert (list(pages(written.path)), "is oak" in shown(written)) == ([PAGE], True)
    assert frontmatter.parse(pages(written.path)[PAGE]).items("aliases") == []

    model.read = lambda asked: {"subjects": [subject("North Wheel")]}
    model.plan = lambda asked: {"pages": [{"title": "North Wheel", "subjects": [1]}]}
    written.ingest(note("b", "North Wheel turns at low tide. North Wheel has 24 paddles."))
    asked = model.of_kind("plan")[-1].data
    assert "1 earlier ones on the page Orvik Mill" in asked
    assert "- Orvik Mill (entity; Mills): Orvik Mill is a tide mill." in asked
    assert ("is oak" in shown(written), "is oak" in shown(written, "entities/north-wheel.md")) == (False, True)


def test_the_plan_joins_two_names_and_keeps_to_a_page_that_a_person_renamed(written, model, note):
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill."))
    written.mv("Orvik Mill", "Old Mill")
    model.read = lambda asked: {"subjects": [subject("Tide Works", about="The mill at Orvik, or Orvik Mill")]}
    model.plan = lambda asked: {"pages": [{"title": "Old Mill", "subjects": [1]}]}
    written.ingest(note("b", "Tide Works has a slate roof."))
    [page] = pages(written.path).values()
    assert ("slate roof" in page, "Tide Works" in frontmatter.parse(page).items("aliases")) == (True, True)


def test_a_shared_passage_is_told_once(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill"), subject("Mill Pond", "3-5")]}
    model.write = lambda page: " ".join(f"{{{{{p.number}}}}}" for p in page.passages if "(on " not in p.text)
    facts = "Orvik Mill is a mill. Orvik Mill is old. Mill Pond feeds Orvik Mill. Mill Pond is deep. Mill Pond is salt."
    written.ingest(note("a", f"# Orvik Mill\n\n{facts}"))
    assert ["feeds" in text for text in pages(written.path).values()] == [True, False]
    before = files(written.path)
    written.compile(upgrade=True)
    assert files(written.path) == before


def test_the_writer_sees_dates_and_can_call_a_change_history(written, model, note):
    model.write = lambda page: {"markdown": "The keeper of Orvik Mill is now Bo Lind. {2}", "changes": ["1,2"]}
    written.ingest(
        note("a", "Orvik Mill has Ada Holm as its keeper.", "2029-03-01"),
        note("b", "Orvik Mill has Bo Lind as its keeper.", "2030-06-01"),
    )
    assert "(2029-03-01)" in model.of_kind("write")[0].data
    assert re.search(
        r"(?s)now Bo Lind.*## Changes over time.*Bo Lind.*2030-06-01.*Ada Holm.*2029-03-01", shown(written)
    )
    assert "contested" not in pages(written.path)[PAGE]


def test_a_daily_note_is_dated_by_its_name(wiki, note):
    wiki.ingest(
        *(
            note(day, f"Orvik Kiln is managed by {name}.")
            for day, name in [("2031-03-09", "Ada Holm"), ("2032_06_02", "Bo Lind")]
        )
    )
    assert re.search(r"(?s)Bo Lind.*2032-06-02.*Ada Holm.*2031-03-09", shown(wiki, "entities/orvik-kiln.md"))


def test_two_people_of_one_name_are_no_conflict(wiki, note):
    text = "# Li Wei\n\nLi Wei is the finance chief of {}. Li Wei joined in {}."
    wiki.ingest(note("a", text.format("Orvik Shipping", 2019)), note("b", text.format("Tarn Steel", 2024)))
    assert "contested" not in "".join(pages(wiki.path).values())


def test_a_second_frontmatter_block_is_never_prose(wiki):
    wiki.init(git=False)
    heads = "---\ntitle: Gull Tower\n---\n\n---\nauthor: The Orvik Post\ndate: 2030-01-02\n---\n"
    (wiki.path / "raw/notes/clip.md").write_text(f"{heads}# Gull Tower\n\nGull Tower is a tower.\n")
    wiki.compile()
    everything = b"".join(files(wiki.path, skip=("raw/", "_meta/")).values()).decode()
    assert ("Gull Tower is a tower." in everything, "author:" in everything, "2030-01-02" in everything) == (
        True,
        False,
        True,
    )


def test_a_long_page_is_split_under_real_titles(written, model, note):
    written.init(git=False)
    edit(written.path / "SCHEMA.md", "max_lines: 200", "max_lines: 20")
    model.write = lambda page: "{{1}}\n\n## Quays\n\n{{2-13}}\n\n## Cranes\n\n{{14-25}}"
    written.ingest(
        note(
            "a",
            "\n\n".join(
                f"Orvik Port has item N{n}x, which is tall and is painted in the red of the harbour board."
                for n in range(25)
            ),
        )
    )
    titles = [frontmatter.parse(text).text("title") for text in pages(written.path).values()]
    assert sorted(titles) == ["Orvik Port", "Orvik Port: Cranes"]


def two_sources(written, model, note, first, second, markdown):
    """A page on the mill, whose writer cites passages by a word of theirs: `{rye,oats}`."""
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    second = second if "Orvik Mill" in second else f"# Orvik Mill\n\n{second}"
    model.write = lambda page: re.sub(
        r"\{([a-z,]+)\}", lambda m: "{" + ",".join(str(page.number(w)) for w in m[1].split(",")) + "}", markdown
    )
    written.ingest(note("a", first), note("b", second))


def without_b(written, model, note, first, second, markdown):
    """What follows the lead of that page once the second source has gone."""
    lead = "Orvik Mill is a tide mill."
    two_sources(written, model, note, f"{lead} {first}", second, f"{lead} {{tide}}\n\n## Work\n\n{markdown}")
    assert written.rejections() == []
    written.rm("b.md")
    return shown(written).partition(f"{lead}\n\n")[2].removeprefix("## Work\n\n")


def test_a_sentence_does_not_outlast_the_one_that_it_points_back_at(written, model, note):
    first = "The wheels are made of oak. The stones need dressing every winter."
    markdown = "Its wheels are oak. {oak} The stones are granite. {granite} They need dressing every winter. {dressing}"
    assert without_b(written, model, note, first, "The stones are made of granite.", markdown) == (
        "Its wheels are oak. The stones need dressing every winter."
    )


def test_what_is_left_of_an_item_joins_no_other(written, model, note):
    first = "The miller grinds rye. Barley comes by boat. The old loft holds sacks."
    markdown = (
        "- Rye is ground. {rye}\n- Some barley is malted. {malts} Barley arrives by boat. {boat}\n"
        "- A barn stands nearby. {barn}\n  - Sacks are in the old loft. {loft}"
    )
    assert without_b(written, model, note, first, "The miller malts barley. A barn is nearby.", markdown) == (
        "- Rye is ground.\n- Barley arrives by boat.\n- Sacks are in the old loft."
    )


def test_a_list_that_lost_its_lead_in_does_not_go_on_with_the_one_before(written, model, note):
    first = "The mill grinds rye. The mill turns away wet maize."
    markdown = "It grinds: {rye}\n\n- Rye {rye}\n\nIt refuses: {refuses}\n\n- Wet maize is turned away. {maize}"
    assert without_b(written, model, note, first, "The mill refuses some grains.", markdown) == (
        "It grinds:\n\n- Rye\n\nWet maize is turned away."
    )


def test_what_stands_in_for_a_row_does_not_split_its_table(written, model, note):
    first = "The north wheel is oak. The south wheel is elm."
    markdown = "| Wheel | Wood |\n|---|---|\n| North | oak, tarred {oak,tarred} |\n| South | elm {elm} |"
    assert without_b(written, model, note, first, "The north wheel is tarred.", markdown) == (
        "| Wheel | Wood |\n| --- | --- |\n| South | elm |\n\nThe north wheel is oak."
    )


def test_a_fact_is_not_lost_because_another_sentence_cites_its_passage(written, model, note):
    first = "The wheel is oak and was rebuilt in 1911."
    markdown = "An oak wheel turns. {oak} Repairs were made in 1911 and 1950. {oak,repaired}"
    assert "1911" in without_b(written, model, note, first, "The wheel was repaired in 1950.", markdown)


def test_a_scrap_that_is_left_of_a_sentence_is_folded(written, model, note):
    markdown = "The accepted plan adds a sluice. {ccepted,sluice}"
    left = without_b(written, model, note, "\n\nAccepted", "The plan adds a sluice.", markdown)
    assert (left.startswith("## More from the sources"), "Accepted" in left) == (True, True)


def test_a_date_goes_with_its_source_though_another_has_the_same_passage(written, model, note):
    march, june = (f"---\npublished: 2031-{day}\n---\nOrvik Mill needs a new sluice." for day in ("03-09", "06-20"))
    markdown = "Orvik Mill is a tide mill. {tide}\n\n## Repairs\n\nOn 2031-03-09 it needed a new sluice. {sluice}"
    two_sources(written, model, note, f"{june} Orvik Mill is a tide mill.", march, markdown)
    assert "On 2031-03-09 it" in shown(written)
    written.rm("b.md")
    assert shown(written).endswith("## Repairs\n\nOrvik Mill needs a new sluice.")


def test_an_item_of_two_lists_is_told_in_both(wiki, note):
    lists = "Orvik Mill takes:\n\n- Rye\n- Oats\n\nOrvik Mill sells:\n\n- Rye\n- Bran"
    wiki.ingest(note("a", f"# Orvik Mill\n\nOrvik Mill is a tide mill.\n\n{lists}"))
    assert shown(wiki).count("- Rye") == 2


def test_a_lead_stays_when_another_section_only_draws_on_it(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is an old tide mill on the estuary. It grinds rye."))
    new = "The mill on the estuary gained a loft."
    model.write = lambda page: f"## Loft\n\n{new} {{{page.number('loft')},{page.number('old tide')}}}"
    written.ingest(note("b", "Orvik Mill gained a loft."))
    assert ("is an old tide mill" in shown(written), new in shown(written)) == (True, True)


def test_an_inference_is_marked_and_judged_as_one(written, model, note):
    inference = "Inference: the mill grinds only on some tides."
    first, second = "Orvik Mill is a tide mill. The mill grinds rye.", "The mill stops on neap tides."
    two_sources(written, model, note, first, second, f"Orvik Mill is a tide mill. {{tide}} {inference} {{rye,neap}}")
    assert inference in shown(written)
    assert re.search(f'must follow from the passages"\n +\\d+. {inference}', model.of_kind("verify")[0].data)


def test_a_page_on_a_shared_question_draws_on_subjects_that_are_told_elsewhere(written, model, note):
    model.draft = too_long
    model.read = lambda asked: {"subjects": [subject(asked.title, about="its flood defence")]}
    own = [{"title": name, "subjects": [n]} for n, name in enumerate(("Gull Tower", "Orvik Mill"), 1)]
    model.plan = lambda asked: {"pages": [*own, {"title": "Flood defence", "type": "concept", "sums_up": [1, 2]}]}
    written.ingest(
        note("a", "# Gull Tower\n\nGull Tower is a lighthouse. Its flood defence is a wall."),
        note("b", "# Orvik Mill\n\nOrvik Mill is a tide mill. Its flood defence is a sluice."),
    )
    asked = next(page for call in model.of_kind("write") for page in call.pages if page.title == "Flood defence")
    assert ("side by side" in asked.text, "(on Gull Tower)" in asked.text) == (True, True)
    assert re.findall("wall|sluice", pages(written.path)["concepts/flood-defence.md"].partition("# ")[2]) == [
        "wall",
        "sluice",
    ]
    assert written.rm("a.md", "b.md").ok
    assert pages(written.path) == {}


def test_a_passage_that_was_told_elsewhere_is_told_once_this_page_is_its_home(written, model, note):
    text = "# Orvik Mill\n\nOrvik Mill is a tide mill. It grinds rye. Gull Tower has a red lamp."
    model.read = lambda asked: {"subjects": [subject("Orvik Mill", "1-3"), subject("Gull Tower", 3)]}
    model.write = lambda page: "{{1}} {{2}}" if page.title == "Orvik Mill" else "{{1}}"
    written.ingest(note("a", text))
    assert "red lamp" not in shown(written)

    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = write_faithfully
    written.ingest(note("a", f"{text} The loft is new."))
    assert "red lamp" in shown(written)


def test_a_page_that_was_planned_with_a_needless_qualifier_takes_later_sources(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.plan = lambda asked: {"pages": [{"title": "Orvik Mill (building)", "subjects": [1]}]}
    written.ingest(note("a", "# Buildings\n\nOrvik Mill is a building. It grinds rye. It has a loft. It is old."))
    model.plan = lambda asked: {"pages": [{"title": "Orvik Mill", "subjects": [1]}]}
    written.ingest(note("b", "# News\n\nOrvik Mill has a new roof. It has a new door. It has a new sluice."))
    assert (list(pages(written.path)), "new roof" in shown(written)) == ([PAGE], True)
