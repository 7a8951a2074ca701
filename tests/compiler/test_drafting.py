"""A small ingest: one request plans the pages and drafts them together."""

import re

import pytest
from support.drafts import MILL, PAGE, POND, POND_PAGE, WHEEL, WHEEL_PAGE, assert_settled, drafts, mill, shown
from support.model import error, subject
from support.tools import edit, files, git, lint_errors, pages

from wikic import ConflictError, Wiki


def test_the_draft_is_verified_and_no_page_is_asked_for_again(written, model, note, tmp_path):
    mill(written, model, note, overview="Orvik Mill is a mill that the tide drives. {<tide>}")
    assert shown(written) == (
        "# Orvik Mill\n\nOrvik Mill is a tide mill with 2 wheels.\n\n## North wheel\n\n"
        "The north wheel is oak and has 24 paddles. The north wheel was rebuilt in 1987."
    )
    assert shown(written, "overview.md").startswith("# Overview\n\nOrvik Mill is a mill that the tide drives.")
    assert [asked.kind for asked in model.calls] == ["read", "draft", "verify"]
    assert (
        "## Mills\n\n- [[orvik-mill|Orvik Mill]] — What is the mill?\n\n## Sources"
        in (written.path / "index.md").read_text()
    )
    assert_settled(written, tmp_path)


@pytest.mark.parametrize("lie", ["summary", "markdown"])
def test_what_a_draft_invents_reaches_no_page(written, model, note, lie):
    page = {"title": "Mill Pond", "summary": "How deep is it?", "markdown": POND_PAGE["markdown"]}
    page[lie] += (
        " Mill Pond belongs to the Duke of Varna. {<drives>}" if lie == "markdown" else " Who is the Duke of Varna?"
    )
    drafts(model, page, overview="Mill Pond is 9 m deep. {<3 m>}")
    written.ingest(note("b", POND))
    everything = b"".join(files(written.path, skip=("_meta/",)).values())
    assert (b"Varna" in everything, b"9 m" in everything, b"3 m deep" in everything) == (False, False, True)


def test_passages_that_a_draft_leaves_out_are_quoted(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    drafts(model, {"title": "Orvik Mill", "markdown": "Orvik Mill is a tide mill with wheels. {<tide>,<2 wheels>}"})
    written.ingest(note("a", MILL))
    folded = shown(written).partition("<details>")[2]
    assert all(words in folded for words in ("It has 2 wheels.", "24 paddles", "1987"))


@pytest.mark.parametrize(("told", "quoted"), [(19, 0), (16, 4)])
def test_one_passage_in_ten_may_be_left_out_unnamed(written, model, note, told, quoted):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    drafts(model, {"title": "Orvik Mill", "markdown": f"{{{{1}}}}\n\n## Stores\n\n{{{{2-{told}}}}}"})
    written.ingest(note("a", "# Orvik Mill\n\n" + " ".join(f"Bin B{n}x holds rye." for n in range(20))))
    assert shown(written).partition("<details>")[2].count("holds rye") == quoted


def test_a_procedure_is_whole_whatever_the_draft_says(written, model, note):
    steps = "1. Lift the pin.\n2. Turn the wheel.\n3. Close the gate."
    model.read = lambda asked: {"subjects": [subject("Sluice")]}
    drafts(
        model,
        {"title": "Sluice", "markdown": "{{1}}\n\n## Opening\n\n1. Turn the wheel round. {<Turn>}"},
        filler="<pin>",
    )
    written.ingest(note("a", f"# Sluice\n\nThe sluice lets the tide in.\n\n## How to open it\n\n{steps}\n"))
    assert steps in shown(written, "entities/sluice.md")


def test_sentences_move_to_a_new_page_and_only_the_new_source_is_reported(written, model, note, tmp_path):
    mill(written, model, note)
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}}"}, WHEEL_PAGE, POND_PAGE)
    report = written.ingest(note("b", POND))
    assert shown(written) == "# Orvik Mill\n\nOrvik Mill is a tide mill with 2 wheels."
    assert "is oak and has 24 paddles. The north wheel was rebuilt in 1987." in shown(written, WHEEL)
    assert [source.status for source in report.sources] == ["added"]
    assert re.findall(r"- \[\[([\w-]+)\|", (written.path / "index.md").read_text()) == [
        "orvik-mill",
        "north-wheel",
        "mill-pond",
    ]
    assert_settled(written, tmp_path)
    assert written.rm("a.md").usage.calls == 0
    assert list(pages(written.path)) == ["entities/mill-pond.md"]


def test_a_sentence_that_the_draft_forgets_stays(written, model, note):
    mill(written, model, note)
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}}"}, POND_PAGE)
    written.ingest(note("b", POND))
    assert "## North wheel\n\nThe north wheel is oak and has 24 paddles." in shown(written)


def test_a_moved_sentence_whose_new_wording_is_refused_keeps_its_old_one(written, model, note):
    mill(written, model, note)
    wrong = WHEEL_PAGE | {"markdown": "The north wheel is oak, from Varna, and has 24 paddles. {<is oak>} {{<1987>}}"}
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}}"}, wrong, POND_PAGE)
    written.ingest(note("b", POND))
    assert ("is oak and has 24 paddles" in shown(written, WHEEL), "Varna" in shown(written, WHEEL)) == (True, False)


def test_a_page_that_draws_on_another_takes_nothing_from_it(written, model, note, tmp_path):
    mill(written, model, note)
    before = shown(written)
    drafts(model, POND_PAGE | {"markdown": POND_PAGE["markdown"] + " The mill has 2 wheels. {<tide mill>}"})
    written.ingest(note("b", POND))
    assert (shown(written), "The mill has 2 wheels." in shown(written, "entities/mill-pond.md")) == (before, True)
    assert_settled(written, tmp_path)


def test_one_page_replaces_another_with_all_its_sentences(written, model, note, tmp_path):
    mill(written, model, note)
    drafts(model, POND_PAGE | {"title": "Tide Works", "replaces": ["Orvik Mill"]})
    written.ingest(note("b", POND))
    assert list(pages(written.path)) == ["entities/tide-works.md"]
    text = shown(written, "entities/tide-works.md")
    assert all(words in text for words in ("tide mill with 2 wheels", "is oak and has 24 paddles", "3 m deep"))
    assert ("visitor" in text, "<details>" in text) == (False, False)
    assert_settled(written, tmp_path)


@pytest.mark.parametrize("regrouped", [WHEEL_PAGE, WHEEL_PAGE | {"replaces": ["Orvik Mill"]}])
def test_nothing_leaves_a_page_that_a_person_edited(written, model, note, regrouped):
    mill(written, model, note)
    edit(written.path / PAGE, "## North wheel", "My own note.\n\n## North wheel")
    kept = [] if "replaces" in regrouped else [{"title": "Orvik Mill", "markdown": "{{<tide mill>}}"}]
    drafts(model, *kept, regrouped, POND_PAGE)
    written.ingest(note("b", POND))
    assert "Orvik Mill (entity; Mills) (fixed)" in model.of_kind("draft")[-1].data
    assert all(words in shown(written) for words in ("My own note.", "24 paddles", "1987"))


def test_the_draft_never_sees_what_a_person_corrected(written, model, note):
    mill(written, model, note)
    edit(written.path / PAGE, "24 paddles", "26 paddles")
    drafts(model, POND_PAGE)
    written.ingest(note("b", POND))
    assert "24 paddles" not in model.of_kind("draft")[-1].data


def test_two_clones_may_each_draw_on_one_source(written, model, note, tmp_path):
    written.init()
    mill(written, model, note)
    git(tmp_path, "clone", "wiki", "theirs")
    theirs = Wiki(tmp_path / "theirs", model="mock")
    for wiki, name, borrowed in (
        (written, "Mill Pond", "has 2 wheels. {<tide mill>}"),
        (theirs, "Gull Pond", "has 24 paddles. {<is oak>}"),
    ):
        drafts(model, POND_PAGE | {"title": name, "markdown": f"{POND_PAGE['markdown']} The mill wheel {borrowed}"})
        wiki.ingest(note(name, POND.replace("Mill Pond", name)))
    git(written.path, "pull", "--no-rebase", theirs.path, check=False)
    assert written.compile().usage.calls == 0
    assert "has 2 wheels" in shown(written, "entities/mill-pond.md")
    assert "has 24 paddles" in shown(written, "entities/gull-pond.md")
    assert not lint_errors(written)


def test_a_small_window_or_a_large_ingest_plans_first_and_then_writes(model, note, tmp_path):
    Wiki(tmp_path / "small", model="mock", context_window=8192).ingest(note("a", MILL))
    long = "# Orvik Mill\n\n" + "\n\n".join(f"Orvik Mill stores crate number {n} in its dry loft." for n in range(1200))
    Wiki(tmp_path / "large", model="mock").ingest(note("b", long))
    assert (len(model.of_kind("plan")), model.of_kind("draft")) == (2, [])


def test_a_draft_sees_only_part_of_a_long_page(written, model, note):
    sections = (
        f"## Loft {n}\n\n" + " ".join(f"Orvik Mill keeps crate C{n}x{k} there." for k in range(20)) for n in range(30)
    )
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    model.write = lambda page: "".join(
        f"\n\n## {p.heading}\n\n{{{{{p.number}}}}}" if p.heading else "{{1}}" for p in page.passages
    )
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill.\n\n" + "\n\n".join(sections)))
    model.calls.clear()
    drafts(model, {"title": "Orvik Mill", "subjects": [1], "markdown": "## Water\n\n{{<drives>}}"})
    written.ingest(note("b", "Mill Pond drives Orvik Mill."))
    assert (model.of_kind("write"), "<details>" in "".join(pages(written.path).values())) == ([], False)
    assert (len(model.of_kind("draft")[0].data) < 8000, "(not shown)" in model.of_kind("draft")[0].data) == (True, True)
    assert len(set(re.findall(r"C\d+x\d+", "".join(pages(written.path).values())))) == 600


def regrouped(written, model, note, **options):
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}}"}, WHEEL_PAGE, POND_PAGE)
    return written.ingest(note("b", POND), **options)


@pytest.mark.parametrize("filler", ["", "<is made of oak>,<has 24>,<1987>"])
def test_a_new_version_of_a_source_leaves_its_passages_on_their_pages(written, model, note, tmp_path, filler):
    mill(written, model, note)
    regrouped(written, model, note)
    before = shown(written, WHEEL)
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill with>}} {{<slate>}}"}, filler=filler)
    written.ingest(note("a", f"{MILL}\nOrvik Mill has a slate roof."))
    assert (shown(written, WHEEL), "slate" in shown(written), "paddles" in shown(written)) == (before, True, False)
    assert_settled(written, tmp_path)


def test_a_draft_lands_whole_or_not_at_all(written, model, note):
    mill(written, model, note)
    before = pages(written.path)
    model.intercept = lambda asked: error(401, "no key") if asked.kind == "verify" else None
    wheel = WHEEL_PAGE | {"markdown": "Oak makes the north wheel, which has 24 paddles. {<is oak>} {{<1987>}}"}
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}}"}, wheel, POND_PAGE)
    assert [source.status for source in written.ingest(note("b", POND)).sources] == ["failed"]
    assert pages(written.path) == before
    model.intercept = lambda asked: None
    model.calls.clear()
    assert written.compile().ok
    assert ([asked.kind for asked in model.calls], "Oak makes" in shown(written, WHEEL)) == (["verify"], True)


def test_a_model_that_cannot_draft_plans_and_then_writes(written, model, note):
    model.draft = lambda asked: "I would rather not."
    assert written.ingest(note("a", MILL)).ok
    assert (len(model.of_kind("plan")), "24 paddles" in "".join(pages(written.path).values())) == (1, True)


def test_passages_that_only_the_overview_cites_are_quoted(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill")]}
    drafts(model, {"title": "Orvik Mill", "markdown": "{{1-3}}"}, overview="Orvik Mill is a mill. {1-6}")
    written.ingest(note("a", MILL))
    assert "24 paddles" in shown(written).partition("<details>")[2]


def test_a_page_does_not_outlive_its_source_on_what_it_borrowed(written, model, note, tmp_path):
    mill(written, model, note)
    drafts(model, POND_PAGE | {"markdown": POND_PAGE["markdown"] + " The mill has 2 wheels. {<tide mill>}"})
    written.ingest(note("b", POND))
    written.rm("b.md")
    assert list(pages(written.path)) == [PAGE]
    assert not any(b"Mill Pond" in text for text in files(written.path, skip=("raw/", "log.md")).values())
    assert_settled(written, tmp_path)


@pytest.mark.parametrize("decision", ["compare", "mv"])
def test_no_page_is_replaced_that_a_person_moved_or_compared(written, model, note, decision):
    mill(written, model, note)
    regrouped(written, model, note)
    written.compare("Orvik Mill", "Mill Pond") if decision == "compare" else written.mv(PAGE, "concepts/")
    before = set(pages(written.path))
    drafts(model, {"title": "Gull Pond", "subjects": [1], "replaces": ["Orvik Mill"], "markdown": "{{1-3}}"})
    written.ingest(note("c", POND.replace("Mill Pond", "Gull Pond")))
    assert before < set(pages(written.path))


def test_a_held_draft_cannot_move_a_sentence_that_a_person_has_since_corrected(written, model, note):
    mill(written, model, note)
    review = regrouped(written, model, note, review=True).review
    edit(written.path / PAGE, "24 paddles", "26 paddles")
    with pytest.raises(ConflictError, match="has changed since review"):
        written.approve(review)


def test_an_invented_theme_is_no_heading(written, model, note):
    drafts(model, POND_PAGE | {"theme": "Ponds of the Duke of Varna"})
    written.ingest(note("b", POND))
    assert not any(b"Varna" in text for text in files(written.path, skip=("_meta/",)).values())


def test_the_index_points_to_a_written_overview_and_keeps_what_a_person_says_of_it(written, model, note):
    mill(written, model, note, overview="Orvik Mill is a mill that the tide drives. {<tide>}")
    edit(written.path / "index.md", "> Start with the [[overview|Overview]].", "> [[overview]]: read this first.")
    regrouped(written, model, note)
    assert "> Total pages: 3\n>\n> [[overview]]: read this first.\n\n" in (written.path / "index.md").read_text()


def test_what_is_left_of_a_section_follows_the_rest_of_it(written, model, note):
    mill(written, model, note)
    text = "{{<tide mill>}}\n\n## Water\n\n{{<drives>}}\n\n## Machinery\n\n{{<is oak>}}"
    drafts(model, {"title": "Orvik Mill", "markdown": text}, POND_PAGE)
    written.ingest(note("b", POND))
    assert shown(written).endswith("has 24 paddles.\n\nThe north wheel was rebuilt in 1987.")
    assert re.findall("## (.*)", shown(written)) == ["Water", "Machinery"]


def test_a_sentence_that_leans_on_its_heading_keeps_it(written, model, note):
    text = "{{<tide mill>}}\n\n## North wheel\n\nIt has 24 paddles. {<24>} {{<oak>}} {{<1987>}}"
    drafts(model, {"title": "Orvik Mill", "markdown": text}, filler="<visitor>")
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    written.ingest(note("a", MILL))
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}}\n\n## Mill\n\n{{<oak>}} {{<1987>}}"}, POND_PAGE)
    written.ingest(note("b", POND))
    assert "## North wheel\n\nIt has 24 paddles." in shown(written)


def test_a_page_below_the_threshold_becomes_a_section_of_one_that_names_it(written, model, note, tmp_path):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(
        model,
        POND_PAGE | {"subjects": []},
        {"title": "Orvik Mill", "markdown": "{{<tide mill>}} {{<2 wheels>}} The north wheel is oak. {<oak>}"},
        {"title": "North wheel", "markdown": "# North wheel\n\nIt has 24 paddles. {<24>}\n\n## Rebuilt\n\n{{<1987>}}"},
        filler="<visitor>",
    )
    written.ingest(note("a", MILL), note("b", POND))
    assert sorted(pages(written.path)) == ["entities/mill-pond.md", PAGE]
    assert shown(written).endswith(
        "## North wheel\n\nIt has 24 paddles.\n\n### Rebuilt\n\nThe north wheel was rebuilt in 1987."
    )
    assert_settled(written, tmp_path)


def test_a_bullet_may_draw_on_a_step_of_another_page_without_copying_the_procedure(written, model, note):
    steps = "1. Lift the locking pin.\n2. Turn the wheel.\n3. Close the gate."
    sluice = {"title": "Sluice", "markdown": "{{<lets>}}\n\n## Opening\n\n{{<pin>-<Close>}}"}
    terms = {"title": "Terms", "markdown": "- Sluice: lets the tide in. {<lets>}\n- Pin: you lift it. {<pin>,<Turn>}"}
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(model, sluice, terms)
    written.ingest(note("a", f"# Sluice\n\nThe sluice lets the tide in.\n\n## How to open it\n\n{steps}\n"))
    assert steps in shown(written, "entities/sluice.md")
    assert shown(written, "entities/terms.md") == "# Terms\n\n- Sluice: lets the tide in.\n- Pin: you lift it."


def wheel_table(wiki, model, note, rows):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    text = f"{{{{<tide mill>}}}} {{{{<2 wheels>}}}}\n\n| Wheel | Fact |\n|---|---|\n{rows}"
    drafts(model, {"title": "Orvik Mill", "markdown": text}, filler="<visitor>")
    return wiki.ingest(note("a", MILL))


def test_rows_that_are_kept_under_a_new_header_stay_in_their_table_and_are_verified(written, model, note):
    wheel_table(written, model, note, "| North | Oak, 24 paddles {<oak>,<24>} |\n| North | Rebuilt 1987 {<1987>} |")
    table = "| Wheel | Mill |\n|---|---|\n{{<Oak, 24>-<Rebuilt 1987>}}\n| Pond | Drives {<drives>} |"
    drafts(model, {"title": "Orvik Mill", "markdown": f"{{{{<tide mill>}}}} {{{{<2 wheels>}}}}\n\n{table}"}, POND_PAGE)
    written.ingest(note("b", POND))
    assert re.findall(r"\| Wheel .*", shown(written)) == ["| Wheel | Mill |"]
    assert "| North | Oak, 24 paddles |\n| North | Rebuilt 1987 |\n| Pond | Drives |" in shown(written)
    assert "Rebuilt 1987" in model.of_kind("verify")[-1].data


@pytest.mark.parametrize(("last", "refused"), [(3, []), (5, ["figure 1", "figure 5"])])
def test_numbers_that_only_count_rows_are_no_figures(written, model, note, last, refused):
    wheel_table(
        written, model, note, f"| 1 | Oak {{<oak>}} |\n| 2 | 24 paddles {{<24>}} |\n| {last} | 1987 {{<1987>}} |"
    )
    reasons = [rejection.reason for rejection in written.rejections()]
    assert [reason.removeprefix("no passage has the ") for reason in reasons if "figure" in reason] == refused


def test_a_key_phrase_stays_bold_through_a_revision_and_is_no_edit(written, model, note, tmp_path):
    wheel_table(
        written, model, note, "| North | Oak, **24 paddles** {<oak>,<24>} |\n\nIt was **rebuilt** in 1987. {<1987>}"
    )
    drafts(model, {"title": "Orvik Mill", "markdown": "{{<tide mill>}} {{<2 wheels>}} {{<drives>}}"}, POND_PAGE)
    written.ingest(note("b", POND))
    assert re.findall(r"\*\*.*?\*\*", shown(written)) == ["**24 paddles**", "**rebuilt**"]
    assert "It was **rebuilt** in 1987." in model.of_kind("draft")[-1].data
    assert all(sentence.checked for sentence in written.why("Orvik Mill").sentences)
    assert_settled(written, tmp_path)


def test_of_two_sources_with_the_same_sentence_a_page_rests_on_the_one_that_it_cites(written, model, note, tmp_path):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(model, {"title": "Gull Pond", "markdown": "{{1-3}}"}, {"title": "Mill Pond", "markdown": "{{4-6}}"})
    text = "{0} is a pond. {0} is 3 m deep.\n\n## Access\n\nNobody may swim."
    written.ingest(*(note(name, f"# {name}\n\n{text.format(name)}") for name in ("Gull Pond", "Mill Pond")))
    for name in ("Gull Pond", "Mill Pond"):
        assert "Nobody may swim." in shown(written, f"entities/{name.lower().replace(' ', '-')}.md")
        assert len({c.raw for sentence in written.why(name).sentences for c in sentence.citations}) == 1
    assert_settled(written, tmp_path)


def test_a_refused_sentence_leaves_no_lead_in_dangling(written, model, note):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    text = (
        "{{1}}\n\n## Wheels\n\n- North, of oak {<oak>}\n- South, of elm {<elm>}\n\nBoth are from Varna. {<oak>,<were>}"
    )
    drafts(model, {"title": "Orvik Mill", "markdown": text})
    source = "# Orvik Mill\n\nOrvik Mill is a mill.\n\nThe wheels were:\n\n- North, made of oak\n- South, made of elm\n"
    written.ingest(note("a", source))
    assert shown(written).endswith("- North, of oak\n- South, of elm")


def test_a_lead_in_whose_figure_is_not_told_is_quoted(written, model, note):
    model.read = lambda asked: {"subjects": [subject(asked.title)]}
    drafts(model, {"title": "Orvik Mill", "markdown": "{{1}}\n\n## Wheels\n\nThe wheels were of oak and elm. {2-4}"})
    wheels = "After the flood of 1957, the wheels were:\n\n- North, made of oak\n- South, made of elm"
    written.ingest(note("a", f"# Orvik Mill\n\nOrvik Mill is a mill.\n\n{wheels}\n"))
    assert "flood of 1957" in shown(written)


def test_a_small_page_under_a_persons_alias_is_no_section_of_another(written, model, note):
    mill(written, model, note)
    edit(written.path / PAGE, "aliases: []", "aliases: [Old Grinder]")
    model.read = lambda asked: {"subjects": [subject("Mill Pond", "1-3"), subject("Old Grinder", 4)]}
    drafts(model, POND_PAGE, {"title": "Old Grinder", "subjects": [2], "markdown": "{{<slate>}}"})
    written.ingest(note("b", f"{POND}\n\nOld Grinder has a slate roof."))
    assert ("slate" in shown(written), "slate" in shown(written, "entities/mill-pond.md")) == (True, False)


def test_a_replaced_page_does_not_live_on_by_a_loan_that_it_never_told(written, model, note, tmp_path):
    mill(written, model, note)
    drafts(model, POND_PAGE | {"markdown": POND_PAGE["markdown"] + " The mill is from Varna. {<tide mill>}"})
    written.ingest(note("b", POND))
    drafts(model, {"title": "Gull Pond", "subjects": [1], "replaces": ["Mill Pond"], "markdown": "{{1-3}}"})
    written.ingest(note("c", "# Gull Pond\n\nGull Pond is small. Gull Pond has eels. Gull Pond freezes."))
    assert sorted(pages(written.path)) == ["entities/gull-pond.md", PAGE]
    assert_settled(written, tmp_path)
