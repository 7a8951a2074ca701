import io
import json
import re
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont
from support.model import completion, error, subject

from wikic import Wiki
from wikic.data import machine_read
from wikic.errors import SourceError, UsageError
from wikic.sources import ocr

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
SAID = [
    "Fenwick Lock is a canal lock that was dug by hand and that",
    "opened in 1902. Fenwick Lock has two gates of oak.",
]


def picture(kind="PNG", lines=SAID, shade=255):
    image = Image.new("L", (900, 160), shade)
    for at, line in enumerate(lines):
        ImageDraw.Draw(image).text((30, 30 + 36 * at), line, font=ImageFont.load_default(26))
    data = io.BytesIO()
    image.save(data, kind, resolution=200)
    return data.getvalue()


@pytest.fixture
def seeing(model, no_tesseract):
    """The calls that showed the model a picture."""
    shown = []

    def look(asked):
        shown.append(asked.body["messages"][-1]["content"])
        scan = "scanned page" in json.dumps(shown[-1])
        reply = {"text": " ".join(SAID)} if scan else {"description": "Barges rose to 340. <!-- [[Evil]]"}
        return completion(json.dumps(reply))

    model.handlers["look"] = look
    return shown


@needs_tesseract
@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_tesseract_reads_a_scan_and_the_text_is_marked(read, kind):
    text = read(picture(kind), "scan", ocr_language="eng" if kind == "PDF" else None)
    [part] = machine_read.parts(text.body)
    assert (part.by, part.text) == ("Tesseract", " ".join(SAID))
    assert part.picture in text.assets and f"](../{part.picture.removeprefix('raw/')})" in text.body


@needs_tesseract
def test_a_scan_is_read_once(wiki, tmp_path, monkeypatch):
    (tmp_path / "scan.png").write_bytes(picture())
    [source] = wiki.ingest("scan.png", ocr_language="eng").sources
    assert "machine_read: Tesseract" in (wiki.path / source.raw).read_text()
    monkeypatch.setattr(ocr.Tesseract, "read", None)
    assert [(s.raw, s.status) for s in wiki.ingest("scan.png").sources] == [(source.raw, "unchanged")]


@needs_tesseract
def test_what_tesseract_cannot_read_says_why(read):
    for data, options, message in (
        (picture(lines=[]), {}, "found no words"),
        (picture(), {"ocr_language": "xyz"}, "has no language 'xyz'"),
        (picture(), {"timeout": 0.001}, "Raise that with --timeout"),
        (picture()[:200], {}, "damaged or cut short"),
    ):
        with pytest.raises(SourceError, match=message):
            read(data, **options)


@pytest.mark.parametrize("kind", ["JPEG", "PDF"])
def test_with_neither_reader_the_refusal_names_both(read, no_tesseract, kind):
    with pytest.raises(SourceError, match="Install Tesseract, or add --vision"):
        read(picture(kind))


def test_pixels_are_limited(read, no_tesseract):
    data = io.BytesIO()
    Image.new("1", (9000, 9000)).save(data, "PNG")
    with pytest.raises(SourceError, match="80 million pixels"):
        read(data.getvalue(), vision=True)


def test_vision_needs_a_model(wiki, note):
    with pytest.raises(UsageError, match="needs a model"):
        wiki.ingest(note("a", "A lock."), vision=True)


@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_a_model_transcribes_a_scan_once_and_a_dry_run_counts_it(written, seeing, tmp_path, kind):
    (tmp_path / "scan").write_bytes(picture(kind))
    assert written.ingest("scan", vision=True, dry_run=True, compile=False).estimate.calls == 1 and not seeing
    report = written.ingest("scan", vision=True, compile=False)
    [part] = machine_read.parts((written.path / report.sources[0].raw).read_text())
    assert (part.by, part.text, report.usage.calls) == ("mock", " ".join(SAID), 1)
    assert (written.path / part.picture).exists() and seeing[0][-1]["image_url"]["url"].startswith("data:image/")
    shutil.rmtree(written.path / ".wikic")
    for again in (written.ingest("scan", vision=True, compile=False), Wiki(written.path).ingest("scan", compile=False)):
        assert again.sources[0].status == "unchanged" and len(seeing) == 1


def test_figures_are_described_within_the_limit_and_the_words_stay_inert(written, seeing, note):
    file = note("lock", "# Fenwick Lock\n\n![Traffic](a.png)\n\nIt is busy.\n\n![](b.png)")
    for name, shade in (("a.png", 250), ("b.png", 240)):
        file.with_name(name).write_bytes(picture(shade=shade))
    report = written.ingest(file, vision=True, max_pictures=1, compile=False)
    raw = (written.path / report.sources[0].raw).read_text()
    assert [part.text for part in machine_read.parts(raw)] == ["Barges rose to 340. &lt;!-- \\[[Evil]]"]
    assert (
        raw.index("![Traffic]") < raw.index("Barges") < raw.index("It is busy")
        and "--max-pictures" in report.warnings[0]
    )
    assert written.ingest(file, vision=True, compile=False).sources[0].status == "updated" and len(seeing) == 2


def test_a_web_pages_figure_is_fetched_only_for_the_model(written, seeing, site):
    site.pages["/chart"] = picture()
    url = site.article("/lock", "Fenwick Lock is a canal lock.", '<img src="chart" alt="Traffic">', "It is busy.")
    written.ingest(url, compile=False)
    assert [path for path, _ in site.requests] == ["/lock"]
    [source] = written.ingest(url, vision=True, compile=False).sources
    assert "Barges rose" in (written.path / source.raw).read_text()
    site.pages["/lock"] = site.pages["/lock"][2] + b"<!-- served at noon -->"
    assert written.refresh(compile=False).sources[0].status == "unchanged"


def test_a_scan_that_the_model_cannot_see_is_not_stored(written, model, no_tesseract, tmp_path):
    model.handlers["look"] = lambda asked: error(400, "This model does not support images.")
    (tmp_path / "scan.png").write_bytes(picture())
    [source] = written.ingest("scan.png", vision=True).sources
    assert source.status == "failed" and "does not support images" in source.error
    assert not list(written.path.glob("raw/*/*.*"))


@pytest.mark.parametrize("links", ["wikilinks", "markdown"])
def test_machine_read_text_is_marked_wherever_it_is_cited(written, seeing, tmp_path, links):
    (tmp_path / "Fenwick Lock.png").write_bytes(picture())
    written.init()
    schema = written.path / "SCHEMA.md"
    schema.write_text(re.sub(r"(?m)^links:.*\n", "", schema.read_text()).replace("---\n", f"---\nlinks: {links}\n", 1))
    written.ingest("Fenwick Lock.png", vision=True)
    [scan] = (f"raw/assets/{file.name}" for file in written.path.glob("raw/assets/*"))
    page = (written.path / "entities/fenwick-lock.md").read_text()
    notes = re.findall(r"(?m)^\[\^\w+\]: .*", page)
    link = f"[[{scan}|a picture]]" if links == "wikilinks" else f"[a picture](../{scan})"
    assert notes and all(note.endswith(f", machine-read from {link}") for note in notes)
    assert {cited.picture for said in written.why("Fenwick Lock").sentences for cited in said.citations} == {scan}
    assert f"machine-read from {scan}" in written.context("Fenwick Lock gates of oak").text

    wiki, question = Wiki(written.path), "How many gates does Fenwick Lock have?"
    answer = wiki.query(question, save=True)
    assert "(machine-read)" in answer.answer and answer.citations[0].picture == scan
    assert f"machine-read from {link}" in (wiki.path / answer.saved).read_text()
    assert wiki.query(question).reused
    assert not [found for found in wiki.lint().findings if found.severity == "error"]


def test_an_export_marks_a_scan_and_copies_it_only_with_the_sources(written, seeing, tmp_path):
    (tmp_path / "Fenwick Lock.png").write_bytes(picture())
    written.ingest("Fenwick Lock.png", vision=True)
    for with_raw in (False, True):
        site = tmp_path / f"site-{with_raw}"
        written.export("html", site, include_raw=with_raw)
        assert "A machine read this from a picture" in next(site.rglob("fenwick-lock.html")).read_text()
        assert bool(list(site.rglob("*.png*"))) == with_raw


@pytest.mark.parametrize("caption", ["Traffic by year", ""])
def test_a_page_shows_a_figure_beside_its_description(written, model, no_tesseract, note, caption):
    model.handlers["look"] = lambda asked: {"description": "The traffic of Fenwick Lock rose to 340 barges."}
    model.read = lambda asked: {"subjects": [subject("Fenwick Lock")]}
    file = note("lock", f"# Fenwick Lock\n\n{SAID[0]} {SAID[1]}\n\n![{caption}](chart.png)")
    file.with_name("chart.png").write_bytes(picture())
    written.ingest(file, vision=True)
    page = (written.path / "entities/fenwick-lock.md").read_text()
    shown = re.search(rf"!\[{caption or 'Fenwick Lock'}\]\((\S+\.png)\)", page)
    assert (written.path / "entities" / shown[1]).read_bytes() == picture()
    marks = {said.text: said.citations[0].picture for said in written.why("Fenwick Lock").sentences}
    assert [text for text in marks if marks[text]] == ["The traffic of Fenwick Lock rose to 340 barges."]


def test_a_page_shows_figures_with_no_model_and_a_person_can_delete_one(wiki, note):
    pictures = "![The upper gate](upper.png)\n\n![The lower gate](lower.png)\n\n![A logo](https://example.org/a.png)"
    file = note("lock", f"# Fenwick Lock\n\n{SAID[0]} {SAID[1]}\n\n{pictures}")
    for name, shade in (("upper.png", 250), ("lower.png", 240)):
        file.with_name(name).write_bytes(picture(shade=shade))
    wiki.ingest(file)
    page = next(wiki.path.glob("*/fenwick-lock.md"))
    shown = r"!\[(.*?)\]\(\.\./raw/assets/.*"
    assert re.findall(shown, page.read_text()) == ["The upper gate", "The lower gate"]
    assert "logo" not in page.read_text()
    page.write_text(re.sub(shown, "", page.read_text(), count=1))
    wiki.ingest(note("more", "# Fenwick Lock\n\nFenwick Lock is drained every winter."))
    assert re.findall(shown, page.read_text()) == ["The lower gate"] and "drained" in page.read_text()


def test_a_purge_erases_the_picture_of_a_scan(written, seeing, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(picture("PDF"))
    [source] = written.ingest("scan.pdf", vision=True).sources
    assert len(list(written.path.glob("raw/assets/*"))) == 2
    written.rm(source.raw, purge=True)
    assert not list(written.path.glob("raw/assets/*"))
