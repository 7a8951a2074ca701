"""What a person did holds when a source's passages are filed anew, under other subjects than before."""

import re
import shutil
from dataclasses import replace

import pytest
from support import surface
from support.model import subject, too_long
from support.tools import assert_settled, edit, files, lint_errors, pages

from wikic import Wiki
from wikic.stages.compile import document

MILL = "# Orvik Mill\n\nOrvik Mill is a tide mill. Orvik Mill has 2 wheels. Orvik Mill grinds rye."
WORKS = "# Tide Works\n\nTide Works is a wind mill. Tide Works has 6 sails. Tide Works grinds oats."
PAGE, ARCHIVED = "entities/orvik-mill.md", "_archive/entities/orvik-mill.md"


def refile(model):
    """The reader now files all of a source under its title's last word."""
    model.read = lambda asked: {"subjects": [subject(asked.title.split()[-1] + " Site")]}


def told(wiki, words):
    """The pages, archived ones too, that have these words."""
    found = files(wiki.path, skip=("raw/", "_meta/", "sources/"))
    return [path for path, text in found.items() if "/" in path and words.encode() in text]


@pytest.fixture(params=["upgrade", "another model", "new version"])
def reread(request, wiki, written, model, note):
    """Ingests two sources. Calling it has a model read both again, and file them under other names."""
    first = wiki if request.param == "upgrade" else written
    first.ingest(note("a", MILL), note("b", WORKS))

    def again():
        refile(model)
        if request.param == "new version":
            longer = (text.replace("\n\n", "\n\nIt was surveyed.\n\n") for text in (MILL, WORKS))
            assert written.ingest(*map(note, "ab", longer)).ok
        else:
            assert Wiki(wiki.path, model="other").compile(upgrade=True).ok
        assert_settled(written)

    return again


def test_a_page_that_nobody_touched_is_filed_as_the_model_says(wiki, reread):
    reread()
    assert sorted(pages(wiki.path)) == ["entities/mill-site.md", "entities/works-site.md"]


def test_a_corrected_figure_and_a_deleted_sentence_stay_away(wiki, reread):
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels")
    edit(wiki.path / PAGE, re.search(r"Orvik Mill grinds rye\.\[\^\w+\]", pages(wiki.path)[PAGE])[0], "")
    reread()
    assert (told(wiki, "2 wheels"), told(wiki, "rye"), told(wiki, "4 wheels")) == ([], [], [PAGE])
    assert sorted(pages(wiki.path)) == [PAGE, "entities/works-site.md"]
    assert [s.overrules for s in wiki.why(PAGE).sentences if s.overrules] == ["Orvik Mill has 2 wheels."]


def test_an_archived_page_stays_and_its_facts_stay_in_the_archive(wiki, reread):
    wiki.archive("Orvik Mill")
    reread()
    assert (told(wiki, "2 wheels"), list(pages(wiki.path))) == ([ARCHIVED], ["entities/works-site.md"])


def test_a_requested_comparison_stays_with_its_subjects(wiki, reread):
    [comparison] = wiki.compare("Orvik Mill", "Tide Works").created
    reread()
    assert sorted(pages(wiki.path)) == [comparison, PAGE, "entities/tide-works.md"]
    assert "Tide Works" in pages(wiki.path)[comparison]


@pytest.mark.parametrize("path", ["concepts/mine.md", "entities/tide-works.md"])
def test_a_page_that_a_person_links_to_stays(wiki, reread, path):
    (wiki.path / path).parent.mkdir(exist_ok=True)
    (wiki.path / path).write_text(pages(wiki.path).get(path, "# Mine\n") + "\nSee [[orvik-mill]].\n")
    reread()
    assert told(wiki, "2 wheels") == [PAGE]


@pytest.mark.parametrize(
    ("decide", "page", "words"),
    [
        (lambda wiki: wiki.merge("Tide Works", "Orvik Mill"), PAGE, "6 sails"),
        (lambda wiki: wiki.mv("Orvik Mill", "Old Mill"), "entities/old-mill.md", "2 wheels"),
        (lambda wiki: wiki.mv("Orvik Mill", "entities/rye.md"), "entities/rye.md", "2 wheels"),
    ],
)
def test_a_merge_and_a_move_hold(wiki, reread, decide, page, words):
    decide(wiki)
    reread()
    assert told(wiki, words) == [page]


def test_passages_that_the_new_reader_passes_over_stay_and_the_summary_cites_the_right_ones(wiki, written, model, note):
    wiki.ingest(note("a", MILL + "\n\nOrvik Mill has a slate roof. Orvik Mill stands by Gull Tower."))
    edit(wiki.path / PAGE, "has 2 wheels", "has 4 wheels")
    model.read = lambda asked: {"subjects": [subject("Gull Tower", 5)], "summary": "Orvik Mill is by Gull Tower. {5}"}
    written.compile(upgrade=True)
    assert told(wiki, "slate roof") == [PAGE]
    [source] = wiki.path.glob("sources/*.md")
    said = wiki.why(f"sources/{source.name}").sentences[0]
    assert [citation.quote for citation in said.citations] == ["Orvik Mill stands by Gull Tower."]


def test_a_new_version_cannot_bring_a_figure_back_in_other_words_under_another_subject(written, model, note):
    written.ingest(note("a", MILL))
    edit(written.path / PAGE, "has 2 wheels", "has 4 wheels")
    model.read = lambda asked: {"subjects": [subject("Orvik Mill", 1), subject("Oak Wheels", "2-5")]}
    more = "Orvik Mill is driven by 2 oak wheels. Oak Wheels last. Oak Wheels creak. Tide Works has 2 wheels."
    report = written.ingest(note("a", f"# Orvik Mill\n\nOrvik Mill is a tide mill. {more}"))
    assert (told(written, "2 oak wheels"), told(written, "Works has 2 wheels")) == ([], ["entities/oak-wheels.md"])
    assert any("you overruled that figure" in warning for warning in report.warnings)


def test_a_correction_holds_when_the_builtin_compiler_reads_a_version_after_a_model(wiki, written, model, note):
    refile(model)
    written.ingest(note("a", MILL))
    edit(wiki.path / "entities/mill-site.md", "has 2 wheels", "has 4 wheels")
    wiki.ingest(note("a", MILL + " Orvik Mill has a slate roof."))
    assert (told(wiki, "2 wheels"), told(wiki, "slate roof")) == ([], ["entities/mill-site.md"])
    assert_settled(wiki)


def test_a_sentence_deleted_on_one_of_two_pages_stays_on_the_other(wiki, written, model, note):
    wiki.ingest(note("a", MILL + " Orvik Mill faces Tide Works."), note("b", WORKS))
    other = "entities/tide-works.md"
    assert told(wiki, " faces ") == [PAGE, other]
    edit(wiki.path / other, re.search(r"\S+ Mill\]\] faces .*?\[\^\w+\]", pages(wiki.path)[other])[0], "")
    written.compile(upgrade=True)
    assert told(wiki, " faces ") == [PAGE]


@pytest.mark.parametrize(("old", "new", "home"), [("is oak", "is elm", PAGE), ("a tide", "an old", "north-wheel.md")])
def test_a_part_gets_its_own_page_only_if_the_person_has_not_touched_it(written, model, note, old, new, home):
    model.read = lambda asked: {"subjects": [subject("Orvik Mill", 1), subject("North Wheel", 2)]}
    model.plan = lambda asked: {"pages": [{"title": "Orvik Mill", "subjects": [1], "parts": [2]}]}
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill. North Wheel is oak."))
    text = pages(written.path)[PAGE]
    (written.path / PAGE).write_text(new.join(text.rsplit(old, 1)))
    model.read = lambda asked: {"subjects": [subject("North Wheel")]}
    model.plan = lambda asked: {"pages": [{"title": "North Wheel", "subjects": [1]}]}
    written.ingest(note("b", "North Wheel turns at low tide. North Wheel is oak. North Wheel has 24 paddles."))
    assert [path.endswith(home) for path in told(written, "24 paddles")] == [True]
    assert (told(written, old), told(written, new)) == ([], [PAGE])
    assert_settled(written)


def test_a_plan_cannot_lend_an_overruled_passage_to_another_page(written, model, note):
    model.draft = too_long
    written.ingest(note("a", MILL), note("b", WORKS))
    edit(written.path / PAGE, "has 2 wheels", "has 4 wheels")
    model.plan = lambda asked: {
        "pages": [{"title": "Orvik Mill", "subjects": [1]}, {"title": "Tide Works", "sums_up": [1]}]
    }
    written.ingest(note("a", MILL.replace("tide mill", "tide mill near Tide Works")))
    assert told(written, "2 wheels") == []


def test_an_upgrade_of_format_1_that_files_everything_anew_keeps_what_the_person_did(tmp_path, model):
    wiki = Wiki(shutil.copytree(surface.FROZEN, tmp_path / "wiki"), model="mock")
    before = set(pages(wiki.path)) - {"entities/北港灯塔.md"}
    refile(model)
    assert wiki.compile(upgrade=True).ok
    assert set(pages(wiki.path)) >= before
    assert (told(wiki, "2 wheels"), told(wiki, "9 m wide")[-1]) == ([], PAGE)
    assert told(wiki, "wooden pier") == ["_archive/entities/old-pier.md"]
    assert not lint_errors(wiki)


def test_hidden_passages_hold_when_the_same_text_is_cut_differently(wiki, written, model, note, monkeypatch):
    """In format 1 a model could reword a passage."""

    def reworded(*arguments, cut=document.cut):
        words = {
            "Orvik Mill has 2 wheels.": "A pair of waterwheels drives it.",
            "Tide Works has 6 sails.": "Six sails.",
        }
        return [replace(passage, wording=words.get(passage.text, "")) for passage in cut(*arguments)]

    with monkeypatch.context() as earlier:
        earlier.setattr(document, "cut", reworded)
        written.ingest(note("a", MILL), note("b", WORKS))
    [page] = told(wiki, "waterwheels")
    edit(wiki.path / page, re.search(r"A pair .*?\[\^\w+\]", pages(wiki.path)[page])[0], "")
    wiki.archive("Tide Works")
    assert Wiki(wiki.path, model="other").compile(upgrade=True).ok
    assert (told(wiki, "wheels"), told(wiki, "sails")) == ([], ["_archive/entities/tide-works.md"])
    assert_settled(wiki)


def test_a_corrected_passage_stays_on_its_page_when_its_subject_is_held_as_a_part_elsewhere(written, model, note):
    wheel = "entities/north-wheel.md"
    model.read = lambda asked: {"subjects": [subject("North Wheel")]}
    written.ingest(note("b", "North Wheel turns at low tide. North Wheel is oak. North Wheel has 24 paddles."))
    model.read = lambda asked: {"subjects": [subject("Orvik Mill", 1), subject("North Wheel", 2)]}
    model.plan = lambda asked: {"pages": [{"title": "Orvik Mill", "subjects": [1], "parts": [2]}]}
    written.ingest(note("a", "# Orvik Mill\n\nOrvik Mill is a tide mill. North Wheel is 5 m high."))
    edit(written.path / wheel, "24 paddles", "26 paddles")
    edit(written.path / PAGE, "5 m high", "6 m high")
    model.read = lambda asked: {"subjects": [subject("Orvik Mill" if "tide mill" in asked.data else "North Wheel")]}
    model.plan = lambda asked: {"pages": [{"title": name, "subjects": [n]} for n, name in asked.subjects.items()]}
    Wiki(written.path, model="another").compile(upgrade=True)
    assert (told(written, "24 paddles"), told(written, "26 paddles")) == ([], [wheel])
