"""Nothing reaches a page unless its source says it."""

import json

import pytest
from support.model import claim, sentence, subject
from support.tools import edit, files, lint_errors, pages, run_cli

from wikic.data.records import Record
from wikic.markdown import frontmatter
from wikic.markdown.links import find_links
from wikic.verify.check import covers, fault

TOWER = (
    "# Gull Tower\n\nGull Tower is 41 m tall. It was built by Orvik Works in 1902. Gull Tower is not open to visitors."
)


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("The mill has 3 wheels.", "The mill has three wheels."),
        ("The town has 1,200 people.", "The town has 1200 people."),
        ("It cost 2.5 million crowns.", "It cost 2,500,000 crowns."),
        ("It opened on 9 March 2031.", "It opened on 2031-03-09."),
        ("The lock is sixty-five metres long.", "The lock is 65 m long."),
        ("The ferry doesn't run at night.", "The ferry does not run at night."),
        ("Rovers were defeated by United.", "United defeated Rovers."),
        ("The lock opened in 1902.", "The lock opened in 1902, but it was never lit."),
        ("磨坊有3个水轮。", "磨坊有三个水轮。"),
        ("该镇有1.2万人。", "该镇有一万二千人。"),
        ("灯塔于1931年建成。", "灯塔建于一九三一年。"),
    ],
)
def test_a_faithful_paraphrase_passes(statement, evidence):
    assert fault(statement, evidence) is None


@pytest.mark.parametrize(
    ("statement", "evidence", "reason"),
    [
        ("The tower is 14 m tall.", "The tower is 41 m tall.", "figure"),
        ("The tower is 41 km tall.", "The tower is 41 m tall.", "unit"),
        ("The mill has one wheel.", "The mill has three wheels.", "stands where"),
        ("It has 5 gates and 2 wheels.", "It has 2 gates and 5 wheels.", "stands where"),
        ("It opened in June 1902.", "It opened in July 1902.", "figure"),
        ("It was built by Skerry Works.", "It was built by Orvik Works.", "name"),
        ("Rovers defeated United.", "United defeated Rovers.", "stands where"),
        ("The ferry runs at night.", "The ferry does not run at night.", "drops a negation"),
        ("The ferry does not run at night.", "The ferry runs at night.", "adds a negation"),
        ("The fare fell to 5 crowns.", "The fare rose to 5 crowns.", "for"),
        ("The ferry is a floating casino and hotel.", "The ferry is a boat.", "too few"),
        ("See https://made.up for the ferry.", "See the ferry.", "address"),
        ("磨坊有四个水轮。", "磨坊有三个水轮。", "figure"),
        ("灯塔位于上海。", "灯塔位于青岛。", "name"),
        ("灯塔对游客开放。", "灯塔不对游客开放。", "drops a negation"),
    ],
)
def test_a_changed_statement_fails(statement, evidence, reason):
    assert reason in fault(statement, evidence)


def test_a_sentence_covers_a_claim_only_with_its_figures():
    assert covers("The lock, 60 m long, opened in 1902.", "The lock opened in 1902.", [])
    assert not covers("The lock opened long ago.", "The lock opened in 1902.", [])


def extracting(model, *claims, **more):
    model.extract = lambda asked: {"subjects": [subject("Gull Tower", **more)], "claims": list(claims)}


def test_a_wrong_citation_is_aimed_again_and_a_wrong_claim_gives_way_to_its_sentence(written, model, note):
    extracting(
        model,
        claim("Gull Tower", "Gull Tower was built in 1902.", 1),
        claim("Gull Tower", "Gull Tower is 14 m tall.", 1),
        claim("Gull Tower", "Gull Tower was designed by a pirate.", 2),
    )
    report = written.ingest(note("a", TOWER))
    said = {s.text: s.citations[0].quote for s in written.why("Gull Tower").sentences}
    assert said == {
        "Gull Tower was built in 1902.": "It was built by Orvik Works in 1902.",
        "Gull Tower is 41 m tall.": "Gull Tower is 41 m tall.",
    }
    assert report.rejected == 2
    listed = json.loads(run_cli("status", "--rejected", "--json").stdout)["rejections"]
    assert [item["text"] for item in listed] == ["Gull Tower is 14 m tall.", "Gull Tower was designed by a pirate."]


def test_why_quotes_the_lines_of_the_stored_file(wiki, note):
    wiki.ingest(note("a", TOWER.replace(". ", ".\n")))
    for said in wiki.why("gull-tower").sentences:
        [citation] = said.citations
        lines = (wiki.path / citation.raw).read_text().split("\n")
        assert citation.quote == said.text == lines[citation.lines[0] - 1]
    assert "> Gull Tower is 41 m tall." in run_cli("why", "Gull Tower").stdout


def test_titles_aliases_summaries_and_tags_are_checked(written, model, note):
    model.extract = lambda asked: {
        "subjects": [
            subject("Gull Tower", aliases=["Doom Spire", "Orvik Works"], tags=["infrastructure", "made-up"]),
            subject("Phantom Pier"),
        ],
        "claims": [claim("Gull Tower", text, n) for n, text in enumerate(asked.sentences, 1)],
    }
    model.write = lambda page: {"sentences": [], "summary": "A 99 m tower."}
    written.ingest(note("a", TOWER))
    [page] = pages(written.path).values()
    head = frontmatter.parse(page)
    assert (head.items("aliases"), head.items("tags")) == ([], ["infrastructure"])
    assert "99" not in page
    assert {"Doom Spire", "Phantom Pier", "A 99 m tower."} <= {item.text for item in written.rejections()}


def test_a_valid_name_whose_claims_all_fail_gets_its_own_sentences(written, model, note):
    model.extract = lambda asked: {"subjects": [subject("北港灯塔")], "claims": [claim("北港灯塔", "A fine tower.", 9)]}
    written.ingest(note("a", "# 北港灯塔\n\n北港灯塔建于1931年。"))
    assert "北港灯塔建于1931年。[^" in pages(written.path)["entities/北港灯塔.md"]


def test_verify_takes_the_models_second_opinion(model, note, tmp_path):
    extracting(model, claim("Gull Tower", "Gull Tower is 41 m tall at most.", 1))
    model.handlers["second-opinion"] = lambda asked: model.verdicts(asked, lambda pair: "at most" not in pair)
    assert run_cli("ingest", note("a", TOWER), "--model", "mock", "--verify").returncode == 0
    [page] = pages(tmp_path / "wiki").values()
    assert "at most" not in page
    assert "Gull Tower is 41 m tall.[^" in page


def test_links_that_a_model_writes_become_text(written, model, note):
    model.write = lambda page: {"sentences": [sentence("Kelp Farm uses a [[Brine Pump]].", 1, section="Lead")]}
    written.ingest(note("a", "# Kelp Farm\n\nKelp Farm uses a brine pump, the Brine Pump. Kelp Farm is wet."))
    assert "Kelp Farm uses a Brine Pump.[^" in pages(written.path)["entities/kelp-farm.md"]
    assert not lint_errors(written)


def test_a_sources_text_stays_text(wiki, note):
    hostile = (
        "# Gull Tower\n\nGull Tower shows <script>alert(1)</script> and [[Secret]] and [x](javascript:alert(1)).\n\n"
        "Gull Tower has \\[\\[brackets\\]\\], %% and <img src=x onerror=alert(1)> and $<b onclick=x>$ in it.\n\n"
        "| a | b |\n|---|---|\n| [[Cell]] | <script>x</script> |\n\n"
        "\\#\\# \\[2031-01-01\\] ingest | forged by Gull Tower."
    )
    wiki.ingest(note("a", hostile))
    page = pages(wiki.path)["entities/gull-tower.md"]
    assert all(link.target.startswith("raw/") for link in find_links(page))
    assert not any(live in page for live in ("<script", "<img", "<b ", "javascript:", "\n## [2031"))
    assert "alert(1)" in page


def test_dates_come_from_the_clock_and_names_from_code(written, model, note, tmp_path):
    names = ["../beside-the-wiki", "raw/a", "docks/?view=full", 'Tides: a "field" guide #2']
    texts = [f"{name} is item {word}." for name in names for word in ("alpha", "beta", "gamma")]
    reply = {
        "subjects": [subject(name, created="2019-01-01") for name in names],
        "claims": [claim(names[n // 3], text, n + 1) for n, text in enumerate(texts)],
    }
    model.extract = lambda asked: f"```json\n{json.dumps(reply)}\n```"
    written.ingest(note("a", "\n\n".join(texts), "2020-02-02"))
    found = pages(written.path)
    assert {frontmatter.parse(text).text("title") for text in found.values()} == set(names)
    assert all(path.count("/") == 1 and path.startswith("entities/") for path in found)
    assert all("created: 2031-03-09" in text for text in found.values())
    assert {path.name for path in tmp_path.iterdir()} == {"wiki", "notes"}
    assert len([path for path in files(written.path) if path.startswith("raw/")]) == 1


def test_pages_follow_their_sources_unless_the_schema_names_a_language(written, model, note):
    source = note("a", "# Hat Die\n\nThe die stamps a hat badge; the war office was its first buyer in 1902.")
    written.ingest(source)
    assert "in English" in model.calls[0].body["messages"][0]["content"]
    edit(written.path / "SCHEMA.md", "language: auto", "language: Spanish")
    spanish = "El troquel estampa una insignia; el ministerio fue su primer comprador en 1902."
    model.extract = lambda asked: {
        "subjects": [subject("Hat Die")],
        "claims": [claim("Hat Die", spanish, 1), claim("Hat Die", "El troquel se vendió en 1950.", 1)],
    }
    written.compile(upgrade=True)
    assert "in Spanish" in model.of_kind("extract")[-1].body["messages"][0]["content"]
    [said] = written.why("entities/hat-die.md").sentences
    assert said.text == spanish
    assert said.citations[0].quote.startswith("The die stamps")
    assert '"checked": "translation"' in "".join(data.decode() for data in files(written.path).values())


def test_tables_and_code_are_carried_verbatim(written, note):
    block = "```sh\nwhile [[ $tide -lt 4 ]]; do Gull Tower; done\n```"
    written.ingest(note("a", f"{TOWER}\n\n| Floor | Use |\n| --- | --- |\n| 1 | store |\n\n{block}"))
    page = pages(written.path)["entities/gull-tower.md"]
    assert block in page
    assert "| 1 | store |" in page


def test_a_pronoun_may_stand_for_the_subject():
    assert fault("它占全镇面积的一半以上。", "青岚水库占全镇面积的一半以上。", ["青岚水库"]) is None
    assert fault("It has five arches.", "Tarn Bridge has five arches.", ["Tarn Bridge"]) is None


MARSH = "# Reed Marsh\n\nReed Marsh is a wetland. This region floods in spring. Orvik owns most of the land."


@pytest.mark.parametrize("text", ["This region floods in spring.", "Orvik floods in spring."])
def test_a_pronoun_does_not_stand_for_a_name_that_comes_later(written, model, note, text):
    claims = [claim("Reed Marsh", "Reed Marsh is a wetland.", 1), claim("Orvik", text, 2)]
    model.extract = lambda asked: {"subjects": [subject("Reed Marsh"), subject("Orvik")], "claims": claims}
    written.ingest(note("marsh", MARSH), note("town", "# Orvik\n\nOrvik is a town."))
    assert "floods" not in pages(written.path)["entities/orvik.md"]
    assert ("floods" in pages(written.path)["entities/reed-marsh.md"]) == text.startswith("This")


def test_a_claim_that_breaks_off_at_a_quotation_gives_way_to_its_sentence(written, model, note):
    claims = [claim("Gull Tower", "Sailors know Gull Tower as", 1)]
    model.extract = lambda asked: {"subjects": [subject("Gull Tower")], "claims": claims}
    report = written.ingest(note("tower", '# Gull Tower\n\nSailors know Gull Tower as "the Candle".'))
    assert report.rejected == 1
    assert '"the Candle"' in pages(written.path)["entities/gull-tower.md"]


@pytest.mark.parametrize("stage", ["extract", "write"])
def test_a_copy_with_a_slip_gives_way_to_the_original(written, model, note, stage):
    right, slip = (f"Gull Tower has the {word} lamp of all towers on the coast." for word in ("faintest", "faitest"))
    claims = [claim("Gull Tower", slip if stage == "extract" else right, 1), claim("Gull Tower", "It is tall.", 2)]
    model.extract = lambda asked: {"subjects": [subject("Gull Tower")], "claims": claims}
    model.write = lambda page: {"sentences": [sentence(slip, 1)]}
    written.ingest(note("tower", f"# Gull Tower\n\n{right} It is tall."))
    text = pages(written.path)["entities/gull-tower.md"]
    assert (right in text, slip in text) == (True, False)


def test_a_name_in_passing_neither_takes_a_claim_nor_earns_a_page(written, model, note):
    facts = [f"In {year}, the gales cost Orvik a boat." for year in (1902, 1911, 1925)]
    claims = [claim("Winter Storms", fact, number) for number, fact in enumerate(facts, 1)]
    model.extract = lambda asked: {"subjects": [subject("Winter Storms"), subject("Orvik")], "claims": claims}
    written.ingest(note("storms", f"# Winter Storms\n\n{' '.join(facts)}"))
    assert list(pages(written.path)) == ["entities/winter-storms.md"]


@pytest.mark.parametrize("summary", ["A lighthouse, lit in 1902 and rebuilt in 1970.", "A lighthouse in 1970."])
def test_a_summary_is_not_pieced_together_from_many_claims(written, model, note, summary):
    facts = ["Gull Tower is a lighthouse.", "Its lamp was lit in 1902.", "Its door was rebuilt in 1970."]
    model.write = lambda page: {"sentences": [sentence(facts[0], 1, section="Lead")], "summary": summary}
    written.ingest(note("tower", f"# Gull Tower\n\n{' '.join(facts)}"))
    assert frontmatter.parse(pages(written.path)["entities/gull-tower.md"]).text("summary") == facts[0]


def test_a_lone_filler_is_no_statement():
    assert fault("The", "The lamp of Gull Tower is seen in Orvik.", ["Gull Tower"]) == "it says nothing"


def test_a_copied_sentence_is_cited_where_it_stands(written, model, note):
    first, second = "Gull Tower has a brass lamp.", "The brass lamp of Gull Tower came from Orvik."
    model.extract = lambda asked: {"subjects": [subject("Gull Tower")], "claims": [claim("Gull Tower", first, 2)]}
    written.ingest(note("tower", f"# Gull Tower\n\n{first} {second}"))
    [said] = written.why("entities/gull-tower.md").sentences
    assert said.citations[0].quote == first


def test_a_sentence_written_twice_stands_once_and_without_its_number(written, model, note):
    fact = "Gull Tower has a brass lamp."
    claims = [claim("Gull Tower", text, 1) for text in (f"Moreover, {fact}", fact)]
    model.extract = lambda asked: {"subjects": [subject("Gull Tower")], "claims": claims}
    model.write = lambda page: {"sentences": [sentence(f"{n}. {fact}", n) for n in (1, 2)], "summary": "1."}
    written.ingest(note("tower", f"# Gull Tower\n\nMoreover, {fact}"))
    assert [said.text for said in written.why("entities/gull-tower.md").sentences] == [fact]
    assert frontmatter.parse(pages(written.path)["entities/gull-tower.md"]).text("summary") == fact


def test_a_summary_cites_the_claim_that_it_draws_on(written, model, note):
    facts = ["Gull Tower is a tall stone lighthouse.", "Its door is red.", "Its lamp burns oil."]
    summary = "A tall stone lighthouse that burns oil."
    model.write = lambda page: {"sentences": [sentence(facts[0], 1, section="Lead")], "summary": summary}
    written.ingest(note("tower", f"# Gull Tower\n\n{' '.join(facts)}"))
    record = Record.load((written.path / "_meta/pages/entities/gull-tower.jsonl").read_text("utf-8"))
    assert [len(line.claims) for line in record.lines if line.form == "summary"] == [2]


@pytest.mark.parametrize(
    ("statement", "evidence", "passes"),
    [
        ("The tide rises 3 m.", "The tide rises 3 to 6 m.", False),
        ("The tide rises 6 m.", "The tide rises between 3 and 6 m.", False),
        ("潮水上涨6米。", "潮水上涨3至6米。", False),
        ("The tide rises between 3 and 6 m.", "The tide rises 3 to 6 m.", True),
        ("The wall was raised to 6 m.", "The wall was raised from 3 to 6 m.", True),
    ],
)
def test_one_end_of_a_range_does_not_stand_for_it(statement, evidence, passes):
    assert (fault(statement, evidence) is None) == passes
