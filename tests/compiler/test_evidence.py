"""Nothing reaches a page unless its source says it."""

import json

import pytest
from support import cases
from support.model import subject
from support.tools import edit, files, lint_errors, pages, run_cli

from wikic import Wiki
from wikic.markdown import frontmatter
from wikic.markdown.links import find_links

TOWER = (
    "# Gull Tower\n\nGull Tower is 41 m tall. It was built by Orvik Works in 1902. Gull Tower is not open to visitors."
)
PAGE = "entities/gull-tower.md"


@pytest.fixture
def tower(written, model, note):
    """Compiles a source about the tower with the given Markdown as the model's page. Returns the report."""

    def compile_with(markdown, text=TOWER):
        model.read = lambda asked: {"subjects": [subject("Gull Tower")]}
        model.write = lambda page: markdown
        return written.ingest(note("a", text))

    return compile_with


def said(wiki):
    return {reason.text: (reason.checked, reason.verifier) for reason in wiki.why(PAGE).sentences}


def test_a_wrong_sentence_gives_way_to_its_passage_and_why_says_how_each_was_checked(tower, written):
    report = tower("Gull Tower is 14 m tall. {1} Orvik Works built it in 1902. {2} It was designed by Zeno. {3}")
    assert said(written) == {
        "Gull Tower is 41 m tall.": ("quoted", None),
        "Orvik Works built it in 1902.": ("verified", "mock"),
        "Gull Tower is not open to visitors.": ("quoted", None),
    }
    assert report.rejected == 2
    listed = json.loads(run_cli("status", "--rejected", "--json").stdout)["rejections"]
    assert [(item["text"], item["verifier"]) for item in listed] == [
        ("Gull Tower is 14 m tall.", None),
        ("It was designed by Zeno.", "mock"),
    ]
    assert "verified by mock" in run_cli("why", "Gull Tower").stdout


def test_a_refused_sentence_is_repaired_once(tower, written, model):
    model.handlers["repair"] = lambda asked: cases.rewrites(asked, lambda statement: "The tower stands 41 m tall. {1}")
    tower("The tower stands 14 m tall. {1}\n\n{{2-3}}")
    assert said(written)["The tower stands 41 m tall."] == ("verified", "mock")
    assert [asked.kind for asked in model.calls] == ["read", "draft", "write", "repair", "verify"]


def test_a_verifier_that_says_yes_to_all_leaves_the_outline_and_the_passages(tower, written, model):
    model.handlers["verify"] = lambda asked: cases.verdicts(asked, lambda statement: True)
    report = tower("A tall tower. {1}\n\n## Access\n\nGull Tower is open to visitors. {3} Pirates built it. {2}")
    assert set(said(written).values()) == {("quoted", None)}
    assert "## Access\n\nGull Tower is not open to visitors." in pages(written.path)[PAGE]
    assert any("the verifier failed its test" in warning for warning in report.warnings)
    assert len(model.of_kind("verify")) == 2
    stored = b"".join(files(written.path).values()).decode()
    planted = {s.text for asked in model.of_kind("verify") for case in cases.cases(asked.data) for s in case}
    assert len([text for text in planted if text not in stored]) >= 2


def test_the_judge_verifies_and_is_named(model, note, tmp_path):
    model.read = lambda asked: {"subjects": [subject("Gull Tower")]}
    model.write = lambda page: "Gull Tower stands 41 m tall. {1}"
    wiki = Wiki(tmp_path / "wiki", model="mock", judge="strict")
    wiki.ingest(note("a", TOWER))
    assert {(asked.kind == "verify", asked.body["model"]) for asked in model.calls} == {
        (False, "mock"),
        (True, "strict"),
    }
    assert said(wiki)["Gull Tower stands 41 m tall."] == ("verified", "strict")


def test_verify_is_still_accepted(model, note, tmp_path):
    assert run_cli("ingest", note("a", TOWER), "--model", "mock", "--verify").returncode == 0
    assert "Gull Tower is 41 m tall.[^" in pages(tmp_path / "wiki")[PAGE]


def test_why_quotes_the_lines_of_the_stored_file(wiki, note):
    wiki.ingest(note("a", TOWER.replace(". ", ".\n")))
    for reason in wiki.why("gull-tower").sentences:
        [citation] = reason.citations
        lines = (wiki.path / citation.raw).read_text().split("\n")
        assert citation.quote == reason.text == lines[citation.lines[0] - 1]
    assert "> Gull Tower is 41 m tall." in run_cli("why", "Gull Tower").stdout


def test_titles_aliases_summaries_headings_and_tags_are_checked(written, model, note):
    subjects = [subject("Gull Tower", 1, 3, aliases=["Doom Spire", "Orvik Works"]), subject("Phantom Pier", 2)]
    model.read = lambda asked: {"subjects": subjects, "summary": "A 99 m tower. {1}"}
    model.plan = lambda asked: {"pages": [{"title": "Haunted Spire", "tags": ["infrastructure", "x"], "subjects": [1]}]}
    model.write = lambda page: "{{1}}\n\n## Sold to Zeno\n\n{{2}}"
    written.ingest(note("a", TOWER))
    [page] = pages(written.path).values()
    head = frontmatter.parse(page)
    assert (head.text("title"), head.items("aliases"), head.items("tags")) == ("Gull Tower", [], ["infrastructure"])
    shown = b"".join(files(written.path, skip=("_meta/", "log.md")).values()).decode()
    assert not any(words in shown for words in ("99 m", "Zeno", "Spire", "Phantom"))
    assert "built by Orvik Works" in page, "a refused name does not take its passages with it"
    assert {"Doom Spire", "Phantom Pier", "A 99 m tower.", "Sold to Zeno"} <= {r.text for r in written.rejections()}


def test_a_title_that_adds_a_fact_is_refused(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Gull Tower fire")]}
    model.write = lambda page: "The tower is 41 m tall. {1}"
    model.handlers["verify"] = lambda asked: cases.verdicts(
        asked, lambda s: cases.is_supported(s) and "fire" not in s.text
    )
    written.ingest(note("a", TOWER))
    assert list(pages(written.path)) == [PAGE]
    assert "fire" not in pages(written.path)[PAGE]


def test_links_that_a_model_writes_become_text(written, model, note):
    model.write = lambda page: "Kelp Farm uses a [[Brine Pump]]. {1}"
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
    subjects = [subject(name, f"{3 * n + 1}-{3 * n + 3}", created="2019-01-01") for n, name in enumerate(names)]
    model.read = lambda asked: f"```json\n{json.dumps({'subjects': subjects})}\n```"
    written.ingest(note("a", "\n\n".join(texts), "2020-02-02"))
    found = pages(written.path)
    assert {frontmatter.parse(text).text("title") for text in found.values()} == set(names)
    assert all(path.count("/") == 1 and path.startswith("entities/") for path in found)
    assert all("created: 2031-03-09" in text for text in found.values())
    assert {path.name for path in tmp_path.iterdir()} == {"wiki", "notes"}
    assert len([path for path in files(written.path) if path.startswith("raw/")]) == 1


def test_pages_follow_their_sources_unless_the_schema_names_a_language(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Hat Die")]}
    written.ingest(note("a", "# Hat Die\n\nThe die stamps a hat badge. The war office was its first buyer in 1902."))
    assert "in English" in model.calls[0].body["messages"][0]["content"]
    edit(written.path / "SCHEMA.md", "language: auto", "language: Spanish")
    spanish = "El troquel estampa una insignia; el ministerio fue su primer comprador en 1902."
    model.write = lambda page: f"{spanish} {{1-2}} El troquel se vendió en 1950. {{2}}"
    model.handlers["verify"] = lambda asked: cases.verdicts(asked, lambda s: s.text == spanish or cases.is_supported(s))
    written.compile(upgrade=True)
    assert all("in Spanish" in model.of_kind(kind)[-1].body["messages"][0]["content"] for kind in ("read", "write"))
    [reason] = written.why("entities/hat-die.md").sentences
    assert (reason.text, reason.checked) == (spanish, "verified")
    assert reason.citations[0].quote.startswith("The die stamps")


BLOCK = "```sh\nwhile [[ $tide -lt 4 ]]; do Gull Tower; done\n```"


def test_tables_and_code_are_carried_verbatim(tower, written):
    tower("{{1-5}}", f"{TOWER}\n\n| Floor | Use |\n| --- | --- |\n| 1 | store |\n\n{BLOCK}")
    page = pages(written.path)[PAGE]
    assert BLOCK in page
    assert "| Floor | Use |\n| --- | --- |\n| 1 | store[^" in page


@pytest.mark.parametrize("typed", [BLOCK, BLOCK.replace("-lt 4", "-gt 4")])
def test_retyped_code_stands_only_as_its_source_has_it(tower, written, typed):
    tower(f"{{{{1-3}}}}\n\n## Use\n\n{typed}", f"{TOWER}\n\n{BLOCK}")
    page = pages(written.path)[PAGE]
    assert (page.count(BLOCK), "-gt" in page, "<details>" in page) == (1, False, typed != BLOCK)


def test_commands_may_be_retyped_out_of_a_garbled_block(tower, written):
    tower("{{1-3}}\n\n## Use\n\n```\nlamp --on\nlamp --test\n```", f"{TOWER}\n\n`lamp --on # first lamp --test `")
    assert "```\nlamp --on\nlamp --test\n```" in pages(written.path)[PAGE]


def test_retyped_commands_lose_only_the_comments_that_no_passage_has(tower, written):
    tower("{{1-3}}\n\n## Use\n\n```\n# Light it\nlamp --on\n```", f"{TOWER}\n\n# Light it\nlamp --on")
    assert "```\nlamp --on\n```" in pages(written.path)[PAGE]


def test_refused_code_gives_way_to_its_passages_though_a_sentence_cites_them(tower, written):
    typed = "The lamp is lit by a command. {4}\n\n```\nlamp --on\nlamp --burn\n```"
    tower(f"{{{{1-3}}}}\n\n## Use\n\n{typed}", f"{TOWER}\n\nThe lamp is lit by a command, lamp --on.")
    page = pages(written.path)[PAGE]
    assert ("lamp --on" in page, "--burn" in page) == (True, False)


def test_code_that_lost_its_opening_fence_is_code_and_the_prose_after_it_is_prose(tower, written):
    clipped = "`# Light it\nlamp --on\n\n# Test it\nlamp --test\n`\n```\n\nIt burns oil.\n\n```\nlamp --off\n```"
    tower("{{1-3}}\n\n## Use\n\n{{4}}\n\n{{5}}\n\n{{6}}", f"{TOWER}\n\n{clipped}")
    page = pages(written.path)[PAGE]
    assert "```\n# Light it\nlamp --on\n\n# Test it\nlamp --test\n```" in page
    assert ("It burns oil.[^" in page, "```\nlamp --off\n```" in page) == (True, True)


def test_a_passage_comes_with_what_it_leans_on(written, model, note):
    model.read = lambda asked: {"subjects": [subject("Reed Marsh", 1), subject("Orvik", 2, 3, 4)]}
    written.ingest(note("a", "Reed Marsh is a wetland. This region floods. Orvik owns it. Orvik drains it."))
    [page] = model.of_kind("write")[0].pages
    assert [passage.text for passage in page.passages][:2] == [
        "(on Reed Marsh) Reed Marsh is a wetland.",
        "This region floods.",
    ]


def test_a_copied_sentence_is_cited_where_it_stands(tower, written):
    first, second = "Gull Tower has a brass lamp.", "The brass lamp of Gull Tower came from Orvik."
    tower(f"{first} {{2}}", f"# Gull Tower\n\n{first} {second}")
    assert written.why(PAGE).sentences[0].citations[0].quote == first


def test_a_sentence_written_twice_stands_once(tower, written):
    fact = "The tower has a brass lamp."
    tower(f"{fact} {{1}}\n\n## Lamp\n\n{fact} {{2}}", "# Gull Tower\n\nIts lamp is brass. Gull Tower has a brass lamp.")
    [reason] = written.why(PAGE).sentences
    assert (reason.text, len(reason.citations)) == (fact, 2)
    assert frontmatter.parse(pages(written.path)[PAGE]).text("summary") == fact
