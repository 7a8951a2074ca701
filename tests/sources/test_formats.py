import io
import json
import sys
import zipfile
from email.message import EmailMessage

import pytest

from wikic.errors import SourceError

SRT = """1
00:00:01,000 --> 00:00:03,000
<i>Fenwick Lock</i> opened
in

2
00:00:03,000 --> 00:00:04,000
1902

3
00:00:04,000 --> 00:00:05,000
and is 60 m long.

4
01:02:03,500 --> 01:02:05,000
{\\an8}It has [[oak]] gates.
"""
TABLE = "| metal | crowns |\n| --- | --- |\n| zinc | 4,35 |\n| tin | 007 |"


def archive(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in entries.items():
            file.writestr(name, content)
    return data.getvalue()


OFFICE = "http://schemas.openxmlformats.org"
RELATIONS = f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'


def relation(kind, target):
    return (
        f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="r1" Target="{target}" '
        f'Type="{OFFICE}/officeDocument/2006/relationships/{kind}"/></Relationships>'
    )


def package(main, parts):
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types"/>',
            "_rels/.rels": relation("officeDocument", main),
            "docProps/core.xml": "<p><dc:title>Locks &amp; weirs</dc:title><dc:creator>Ada</dc:creator></p>",
            **parts,
        }
    )


def docx(text, more="", **parts):
    body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p>{more}</w:body>"
    document = f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main">{body}</w:document>'
    space = f'xmlns:w="{OFFICE}/wordprocessingml/2006/main"'
    others = {f"word/{name}.xml": f"<w:{name} {space}>{part}</w:{name}>" for name, part in parts.items()}
    return package("word/document.xml", {"word/document.xml": document, **others})


def xlsx(text, more=""):
    space = f'xmlns="{OFFICE}/spreadsheetml/2006/main" {RELATIONS}'
    rows = f'<row r="1"><c r="A1" t="inlineStr"><is><t>{text}</t></is></c><c r="B1"><v>4.35</v></c></row>'
    parts = {
        "xl/workbook.xml": f'<workbook {space}><sheets><sheet name="A" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/a.xml"),
        "xl/worksheets/a.xml": f"<worksheet {space}><sheetData>{rows}{more}</sheetData></worksheet>",
    }
    return package("xl/workbook.xml", parts)


def pptx(text, more="", show="1"):
    space = f'xmlns="{OFFICE}/presentationml/2006/main" xmlns:a="{OFFICE}/drawingml/2006/main" {RELATIONS}'
    slide = '<sldId id="256" r:id="r1"/>'
    shape = f"<sp><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>"
    parts = {
        "ppt/presentation.xml": f"<presentation {space}><sldIdLst>{slide}</sldIdLst></presentation>",
        "ppt/_rels/presentation.xml.rels": relation("slide", "slide.xml"),
        "ppt/slide.xml": f"<sld {space} show='{show}'><cSld><spTree>{shape}{more}</spTree></cSld></sld>",
    }
    return package("ppt/presentation.xml", parts)


def epub(text):
    book = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>
    <dc:title>Locks &amp; weirs</dc:title><dc:creator>Ada</dc:creator></metadata><manifest><item id="a" href="a.xhtml"
    media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>"""
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b.opf"/></rootfiles></container>',
            "b.opf": book,
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body><p>{text}</p></body></html>',
        }
    )


@pytest.mark.parametrize(
    "saved", [SRT, SRT.replace("\n", "\r\n"), SRT.replace("\n\n", "\n"), SRT.replace("\n", "\n\n")]
)
def test_captions_become_whole_sentences_with_their_times(read, saved):
    text = read(saved, "talk.txt")
    assert text.kind == "transcripts"
    assert (
        text.body == "[00:00:01] Fenwick Lock opened in 1902 and is 60 m long.\n\n[01:02:03] It has \\[\\[oak]] gates."
    )


def test_webvtt_keeps_speakers_and_drops_notes_and_scrolled_lines(read):
    voices = "WEBVTT\n\nNOTE a remark\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ada>Locks &amp; weirs\n\n"
    voices += "next\n00:02.000 --> 00:03.000\n<v Bo>北港灯塔\n\n00:03.000 --> 00:04.000\n<v Bo>建于1931年。\n"
    assert read(voices).body == "[00:00:01] Ada: Locks & weirs\n\n[00:00:02] Bo: 北港灯塔 建于1931年。"
    scrolled = "WEBVTT\n\n00:01.000 --> 00:02.000\n \nthe<00:00:01.500><c> lock</c>\n\n"
    scrolled += "00:02.000 --> 00:02.010\nthe lock\n \n\n00:02.010 --> 00:04.000\nthe lock\nopened<c> late</c>\n"
    assert read(scrolled).body == "[00:00:01] the lock opened late"


def test_captions_lose_no_words_that_look_like_markup_or_scrolling(read):
    cues = [
        "00:01.000 --> 00:02.000 If a <b and c> d",
        "00:02.000 --> 00:03.000\nNo",
        "00:03.000 --> 00:04.000\nNo\nsir",
    ]
    assert read("WEBVTT\n\n" + "\n\n".join(cues)).body == "[00:00:01] If a &lt;b and c> d No No sir"


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.csv", 'metal,crowns\nzinc,"4,35"\ntin,007\n'),
        ("a.csv", "\ufeffmetal;crowns\r\nzinc;4,35\r\n;\r\n\r\ntin;007"),
        ("a.csv", "sep=|\nmetal|crowns\nzinc|4,35\ntin|007\n"),
        ("a.csv", ',metal, crowns,,\n,zinc, "4,35",,\n,tin, 007,,\n'),
        ("a.csv", '```csv\nmetal,crowns\n\x1b[32mzinc\x1b[0m,"4,35"\ntin,007\n```\n'),
        ("a.tsv", "metal\tcrowns\nzinc\t4,35\ntin\t007\n"),
    ],
)
def test_tables_are_read_as_spreadsheets_save_them(read, name, saved):
    assert read(saved, name).body == TABLE


def test_a_title_above_the_header_is_not_the_header(read):
    assert read("Tariffs, 2031\n\nmetal;crowns\nzinc;4,35\ntin;007\n", "a.csv").body == f"Tariffs, 2031\n\n{TABLE}"


def test_cells_cannot_break_out_of_their_table(read):
    assert read('a,b\n"x|y\nz",<b>[[c]]\n', "a.csv").body.endswith("| x\\|y z | &lt;b>\\[\\[c]] |")


def test_an_unquoted_separator_is_named(read):
    assert "more cells than its header" in read("name\nExample, Ada\nBo\nCy\nDi\n", "a.csv").warnings[0]


def test_an_open_quote_is_refused_and_does_not_swallow_rows(read):
    with pytest.raises(SourceError, match="line 2 has a quote"):
        read('a,b\n"x,1\ny,2\n', "a.csv")
    assert read('a\tb\n"x\t1\ny\t2\n', "a.tsv").body.endswith('| "x | 1 |\n| y | 2 |')


def test_programs_and_notebooks_are_fenced(read):
    assert read("# comment\nx = '```'\n", "a.py").body == "````python\n# comment\nx = '```'\n````"
    cells = [
        {"cell_type": "markdown", "source": ["# Tides"]},
        {"cell_type": "code", "source": "6 * 7", "outputs": [{"data": {"text/plain": ["42"]}}]},
    ]
    assert read(json.dumps({"cells": cells}), "a.ipynb").body == "# Tides\n\n```\n6 * 7\n```\n\n```text\n42\n```"


@pytest.mark.parametrize("build", [docx, xlsx, pptx, epub])
def test_office_documents_are_read_by_their_content(read, build):
    pytest.importorskip("anydoc")
    text = read(build("The lock 灯塔 opened. &lt;script&gt; [[Weir]]"), "download")
    assert "The lock 灯塔 opened." in text.body
    assert "[[Weir]]" not in text.body.replace("\\[", "") and "<script" not in text.body.replace("\\<", "")
    assert (text.title, text.meta["author"], text.suffix) == ("Locks & weirs", "Ada", f".{build.__name__}")


def test_a_sheets_first_row_is_its_header(read):
    pytest.importorskip("anydoc")
    assert read(xlsx("zinc")).body.startswith("| zinc | 4.35 |\n| --- |")


@pytest.mark.parametrize(
    ("build", "raised"),
    [
        (docx, '</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6'),
        (pptx, '</a:t></a:r><a:r><a:rPr lang="en" baseline="30000"/><a:t>6'),
        (epub, "<sup>6</sup>"),
    ],
)
def test_an_exponent_in_a_document_stays_one(read, build, raised):
    pytest.importorskip("anydoc")
    assert "It holds 10⁶" in read(build(f"It holds 10{raised}")).body


def test_struck_words_notes_and_readings_do_not_run_into_the_text(read):
    pytest.importorskip("anydoc")
    book = epub('Toll <del>3</del> 5 in 1902<a href="#n">1</a> <ruby>港<rt>minato</rt></ruby></p><p id="n">Note')
    assert read(book).body.endswith("Toll ~~3~~ 5 in 1902[1] 港\n\nNote\n")


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ('<row r="2" hidden="1"><c r="A2"><v>7</v></c></row>', "hidden or filtered rows"),
        ('<row r="2"><c r="A2"><f>B1*2</f><v></v></c></row>', "no stored result"),
    ],
)
def test_what_is_not_read_of_a_sheet_is_named(read, row, warning):
    pytest.importorskip("anydoc")
    assert warning in read(xlsx("zinc", row)).warnings[0]
    assert not read(xlsx("zinc", '<row r="2" hidden="0"><c r="A2"><f>B1*2</f><v>8.7</v></c></row>')).warnings


def test_hidden_words_and_slides_are_left_out_with_a_warning(read):
    pytest.importorskip("anydoc")
    run = "<w:p><w:r><w:rPr>{}</w:rPr><w:t>It costs 99.</w:t></w:r></w:p>"
    style = '<w:style w:styleId="S"><w:rPr><w:vanish/></w:rPr></w:style>'
    for data in (
        docx("It costs 45.", run.format("<w:vanish/>")),
        docx("It costs 45.", run.format('<w:rStyle w:val="S"/>'), styles=style),
        epub('It costs 45.</p><p style="display: none">It costs 99.'),
        b"{\\rtf1 It costs 45. {\\v It costs 99.}}",
    ):
        text = read(data)
        assert text.body.endswith("It costs 45.\n") and "hidden text" in text.warnings[0]
    assert "99" in read(docx("It costs 45.", run.format('<w:vanish w:val="0"/>'))).body
    with pytest.raises(SourceError):
        read(pptx("It costs 99.", show="0"))


def test_a_slide_is_read_column_by_column_whatever_order_it_was_made_in(read):
    pytest.importorskip("anydoc")
    shape = '<sp><spPr><a:xfrm><a:off x="{}" y="{}"/><a:ext cx="90" cy="9"/></a:xfrm></spPr>'
    shape += "<txBody><a:p><a:r><a:t>{}</a:t></a:r></a:p></txBody></sp>"
    places = [(100, 10, "45"), (0, 0, "Children"), (100, 0, "Adults"), (0, 10, "20")]
    body = read(pptx("Fares", "".join(shape.format(*place) for place in places))).body
    assert body.split() == ["Fares", "Children", "20", "Adults", "45"]


def test_merged_cells_stand_in_every_row_and_over_every_column(read):
    pytest.importorskip("anydoc")
    down, more, across = '<w:vMerge w:val="restart"/>', "<w:vMerge/>", '<w:gridSpan w:val="2"/>'
    rows = [[(down, "Site"), (across, "Flow")], [(more, ""), ("", "low"), ("", "high")]]
    rows += [[(down, "Quay"), ("", "1"), ("", "2")], [(more, ""), ("", "3"), ("", "4")]]
    cell = "<w:tc><w:tcPr>{}</w:tcPr><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
    table = "".join(f"<w:tr>{''.join(cell.format(*c) for c in row)}</w:tr>" for row in rows)
    assert read(docx("Pumps", f"<w:tbl>{table}</w:tbl>")).body.endswith(
        "| Site | Flow low | Flow high |\n| --- | --- | --- |\n| Quay | 1 | 2 |\n| Quay | 3 | 4 |\n"
    )


def test_a_second_table_on_a_sheet_has_its_own_header(read):
    pytest.importorskip("anydoc")
    row = '<row r="{0}"><c r="A{0}" t="str"><v>{1}</v></c><c r="B{0}" t="str"><v>{2}</v></c></row>'
    rows = "".join(row.format(*cells) for cells in [(2, "tin", 7), (4, "Pump", "Noise"), (5, "Skua", 83)])
    assert "\n\n| Pump | Noise |\n| --- | --- |\n| Skua | 83 |" in read(xlsx("zinc", rows)).body


def test_a_bullet_that_is_a_box_stays_one(read):
    pytest.importorskip("anydoc")
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="☐"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    item = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Radar replaced</w:t></w:r></w:p>'
    assert "[ ] Radar replaced" in read(docx("Tasks", item, numbering=numbering)).body


def test_a_message_gives_its_text_and_names_its_attachments(read):
    message = EmailMessage()
    message["Subject"], message["From"], message["Date"] = "灯塔", "Ada", "Sun, 09 Mar 2031 10:00:00 +0000"
    message.set_content("北港灯塔建于1931年。", charset="gb18030")
    message.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    text = read(bytes(message), "a.eml")
    assert (text.title, text.body) == ("灯塔", "北港灯塔建于1931年。\n")
    assert (text.meta["author"], text.meta["published"]) == ("Ada", "2031-03-09")
    assert "plan.pdf" in text.warnings[0]


def test_without_the_extra_the_message_names_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "anydoc", None)
    with pytest.raises(SourceError, match="`office` extra"):
        read(docx("A lock."))


def test_archives_that_cannot_be_read_say_why(read):
    for data, message in (
        (docx("a" * 2_000_000), "unpacks to more"),
        (docx("A lock.")[:-40], "damaged or cut short"),
        (archive({"a.md": "A lock."}), "Unpack it"),
    ):
        with pytest.raises(SourceError, match=message):
            read(data, max_megabytes=1)


def test_a_saved_sheet_with_two_header_rows_keeps_both(read):
    body = read("Pump,Flow,,Noise\n,low,high,\nSkua,31,32,83\n", "a.csv").body
    assert body == "| Pump | Flow low | Flow high | Noise |\n| --- | --- | --- | --- |\n| Skua | 31 | 32 | 83 |"


def test_a_message_that_was_saved_as_utf_16_is_still_a_message(read):
    text = read("From: Bo Lind <bo@example.org>\nSubject: Café\n\nThe café is open.\n".encode("utf-16"), "a.eml")
    assert (text.title, text.body.strip()) == ("Café", "The café is open.")
