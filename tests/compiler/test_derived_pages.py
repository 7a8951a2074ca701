"""Sources' pages, the overview, what the log says, and the proposed schema."""

import re
import shutil

from support.model import error, subject
from support.tools import edit, files, lint_errors, pages

from wikic import Wiki

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels.\n\n## Pond\n\nMill Pond feeds the wheels."
TOWER = "# Gull Tower\n\nGull Tower is a lighthouse. Gull Tower faces Orvik Mill."


def read(wiki, path):
    return (wiki.path / path).read_text()


def editor(model):
    model.read = lambda asked: {
        "subjects": [subject(asked.title, 1, 2), subject("Mill Pond", 3)],
        "summary": f"It describes {asked.title}. {{1}}\n\n- {asked.passages[1].text[:-1]} today. {{2}}",
    }
    model.plan = lambda asked: {
        "pages": [{"title": name, "subjects": [n], "theme": "Buildings"} for n, name in asked.subjects.items()]
    }
    model.write = lambda page, usual=model.write: (
        f"## How the parts fit together\n\nNotably, {page.passages[-1].text} {{{page.passages[-1].number}}}"
        if page.title == "Overview"
        else usual(page)
    )


def test_a_source_has_a_page_with_its_verified_summary(written, model, note):
    editor(model)
    [source] = written.ingest(note("a", MILL)).sources
    assert re.search(
        r"(?s)It describes \[\[orvik-mill\|Orvik Mill\]\]\.\[\^.*## Key points\n\n- Orvik Mill has 2 wheels today\.\[\^"
        r".*Mill Pond feeds the wheels\..*## Pages from this source\n\n- \[\[orvik-mill",
        read(written, source.page),
    )
    assert written.why(source.page).sentences[0].checked == "verified"
    assert "Backlinks" not in pages(written.path)["entities/orvik-mill.md"]
    assert source.page not in {finding.path for finding in written.lint().findings}
    assert not Wiki(written.path).query("What is described today?").answered, "it is never evidence"

    [newer] = written.ingest(note("a", MILL.replace("2 wheels", "3 wheels"))).sources
    assert (newer.page, "2 wheels" in read(written, source.page)) == (source.page, False)
    written.rm("a.md")
    assert files(written.path, skip=("raw/", "_meta/sources/")).keys() == {
        ".gitattributes",
        "SCHEMA.md",
        "index.md",
        "log.md",
    }


def test_with_no_model_it_has_the_opening_and_the_outline(wiki, note):
    [source] = wiki.ingest(note("a", f"{MILL}\n\n## Roof\n\nIt is slate.")).sources
    assert re.search(r"(?s)is a tide mill\.\[\^.*## Outline\n\n- Pond\n- Roof\n", read(wiki, source.page))


def test_what_a_person_overrules_leaves_the_derived_pages(written, model, note):
    editor(model)
    written.ingest(note("b", TOWER), note("z", MILL))
    assert "2 wheels" in read(written, "overview.md")
    edit(written.path / "entities/orvik-mill.md", "has 2 wheels", "has 4 wheels")
    written.compile()
    assert "2 wheels" not in b"".join(files(written.path, skip=("raw/", "_meta/")).values()).decode()


def test_a_rewritten_section_of_the_overview_keeps_nothing_stale(written, model, note):
    editor(model)
    written.ingest(note("a", MILL))
    assert "Notably, Orvik Mill has" in re.sub(r"\[\[.*?\||\]\]", "", read(written, "overview.md"))
    written.ingest(note("b", TOWER))
    assert re.findall(r"Notably.*(has 2|faces)", read(written, "overview.md").partition("# Overview")[2]) == ["faces"]


def test_the_overview_has_themes_disputes_and_thin_pages(written, model, note):
    editor(model)
    written.ingest(note("a", MILL), note("b", TOWER))
    written.ingest(note("c", "# Orvik Mill\n\nOrvik Mill is old. Orvik Mill has 3 wheels."))
    assert re.search(
        r"(?s)## How the parts fit together\n\nNotably, .*\[\^.*## Themes\n\n- \*\*Buildings\*\*: \[\[orvik-mill\|"
        r"Orvik Mill\]\] · \[\[gull-tower.*"
        r"## Where sources disagree\n\n- \[\[orvik-mill.*## What is thin.*- \[\[gull-tower",
        read(written, "overview.md"),
    )
    assert re.search(
        r"- Adds passages: 2 to Orvik Mill.*\n- Contradicts another source on Orvik Mill", read(written, "log.md")
    )
    clone = shutil.copytree(written.path, written.path.with_name("clone"), ignore=shutil.ignore_patterns(".wikic"))
    assert (Wiki(clone, model="mock").compile().usage.calls, files(clone)) == (0, files(written.path))
    assert not lint_errors(written)


def test_a_source_stays_pending_until_the_overview_has_it(written, model, note):
    editor(model)
    model.intercept = lambda asked: error(400, "no") if asked.kind == "verify" and "Notably" in asked.data else None
    assert not written.ingest(note("a", MILL), note("b", TOWER)).ok
    assert len(written.status().pending) == 2
    model.intercept = lambda asked: None
    assert written.compile().ok
    assert ("Notably" in read(written, "overview.md"), len(list(written.path.glob("sources/*")))) == (True, 2)


def test_a_wikis_own_overview_and_sources_keep_their_text(either, note):
    either.init(git=False)
    own = {"overview.md": "# Mine\n\nMy view.\n", "sources/orvik-mill.md": "# Reading list\n\nA book.\n"}
    (either.path / "sources").mkdir()
    for path, text in own.items():
        (either.path / path).write_text(text)
    [source] = either.ingest(note("a", TOWER)).sources
    edit(either.path / source.page, "# Gull Tower\n", "# Gull Tower\n\nRead this twice.\n")
    either.rm("a.md")
    assert {path: read(either, path) for path in own} == own
    assert ("Read this twice." in read(either, source.page), "lighthouse" in read(either, source.page)) == (True, False)


def test_the_first_compile_proposes_a_schema_and_only_a_review_accepts_it(written, model, note):
    proposal = {"domain": "Mills of the Orvik valley.", "taxonomy": ["mill: a mill", "ops: upkeep", "tide"]}
    model.plan = lambda asked: {"pages": [{"title": "Orvik Mill", "subjects": [1], "tags": ["mill"]}], **proposal}
    written.init(git=False)
    schema = read(written, "SCHEMA.md")
    report = written.ingest(note("a", MILL))
    written.ingest(note("b", "Orvik Mill is old."))
    [review] = written.review()
    assert (read(written, "SCHEMA.md"), review.id in report.warnings[0]) == (schema, True)
    assert "+- `ops`: upkeep" in review.diff
    calls = len(model.calls)
    written.approve(review.id)
    assert "## Domain\n\nMills of the Orvik valley.\n\n## Page types" in read(written, "SCHEMA.md")
    assert "tags: [mill]" in pages(written.path)["entities/orvik-mill.md"]
    assert (len(model.calls), written.status().stale) == (calls, [])
