import io
import json
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont
from support.model import completion, error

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
