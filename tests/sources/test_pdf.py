import io

import pypdf
import pytest
from support.tools import pages

from wikic.errors import SourceError
from wikic.sources.formats import pdf as reader
from wikic.sources.formats.pdf.properties import meant

PICTURE = "q 600 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"


def text(x, y, words, size=10, font="R"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


def lines(*rows, x=72, top=680, font="R"):
    return "".join(text(x, top - 12 * at, row, font=font) for at, row in enumerate(rows))


def pdf(*contents, outline=(), password=None):
    name, dictionary = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    fonts = {
        name(f"/{key}"): dictionary({name("/Subtype"): name("/Type1"), name("/BaseFont"): name(f"/{font}")})
        for key, font in (("R", "Helvetica"), ("B", "Helvetica-Bold"), ("M", "Courier"))
    }
    writer = pypdf.PdfWriter()
    for content in contents:
        page, stream = writer.add_blank_page(612, 792), pypdf.generic.ContentStream(None, None)
        page[name("/Resources")] = dictionary({name("/Font"): dictionary(fonts)})
        stream.set_data(content.encode("latin-1"))
        page.replace_contents(stream)
    parent = None
    for title, index in outline:
        item = writer.add_outline_item(title=title, page_number=index, parent=parent)
        parent = parent or item
    writer.add_metadata({"/Title": "Microsoft Word - draft.docx", "/Author": "Ada Example"})
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    data = io.BytesIO()
    writer.write(data)
    return data.getvalue()


LEFT = ["Fenwick Lock is a canal lock that was dug", "by hand over the course of three long and"]
LEFT += ["wet summers, and that now carries all of", "the barges which come down from the"]
RIGHT = ["quarries in the hills above the old town", "to the harbour, where their loads are put"]
RIGHT += ["on ships that sail with the morning tide", "for the cities of the southern coast."]


@pytest.mark.parametrize("drawn", ["by column", "right first", "by row"])
def test_two_columns_are_read_one_after_the_other(read, drawn):
    left, right = lines(*LEFT), lines(*RIGHT, x=320)
    by_row = "".join(a + b for a, b in zip(left.splitlines(True), right.splitlines(True), strict=True))
    content = {"by column": left + right, "right first": right + left, "by row": by_row}[drawn]
    found = read(pdf(text(200, 720, "The Story of Fenwick Lock", 18) + content))
    assert found.body == "<!-- page 1 -->\n\n# The Story of Fenwick Lock\n\n" + " ".join(LEFT + RIGHT)
    assert (found.title, found.meta["author"]) == ("The Story of Fenwick Lock", "Ada Example")


def test_lines_and_hyphens_are_joined_and_compounds_kept(read):
    rows = ["The slow-sand filter of the town was con-", "structed in 1966 beside the older slow-"]
    rows += ["sand bed, which served the years 1931-", "1965 and was built by the Anglo-", "Danish firm."]
    assert read(pdf(lines(*rows))).body.endswith(
        "was constructed in 1966 beside the older slow-sand bed, which served the years 1931-1965 "
        "and was built by the Anglo-Danish firm."
    )


def test_running_headers_and_page_numbers_go_and_like_content_stays(read):
    def page(number):
        furniture = text(72, 750, "Canal Trust annual report") + text(280, 40, f"Page {number} of 3")
        return furniture + text(72, 710, f"Gate {number} is made of oak.") + lines("It is old.", top=660)

    assert read(pdf(*map(page, (1, 2, 3)))).body == "\n\n".join(
        f"<!-- page {number} -->\n\nGate {number} is made of oak.\n\nIt is old." for number in (1, 2, 3)
    )


def test_the_outline_gives_the_headings(read):
    data = pdf(
        lines("1 History", "It opened in 1902."),
        lines("Gates", "They are oak."),
        outline=[("History", 0), ("Gates", 1)],
    )
    assert read(data).body == (
        "<!-- page 1 -->\n\n## 1 History\n\nIt opened in 1902.\n\n<!-- page 2 -->\n\n### Gates\n\nThey are oak."
    )


def test_a_sentence_over_a_page_break_is_whole_and_cites_the_page_it_began_on(wiki, tmp_path):
    first = text(72, 720, "Fenwick Lock", 18) + lines("Fenwick Lock is a canal lock that was con-")
    second = lines("structed in 1902. Fenwick Lock is 60 m long.")
    (tmp_path / "a.pdf").write_bytes(pdf(first + text(72, 90, "A footnote in small type.", 7), second))
    wiki.ingest(tmp_path / "a.pdf")
    [page] = pages(wiki.path).values()
    assert "a canal lock that was constructed in 1902.[^" in page
    notes = [line.rpartition("]]")[2] for line in page.splitlines() if line.startswith("[^")]
    assert ("1" in notes[0].partition("line")[0]) and any("2" in note.partition("line")[0] for note in notes[1:])


def test_tables_code_bold_headings_and_exponents_keep_their_form(read):
    rows = [("Metal", "Crowns", "Unit"), ("zinc", "4.35", "kg"), ("tin", "9.10", "kg")]
    table = "".join(text(72 + 90 * c, 640 - 12 * r, cell) for r, row in enumerate(rows) for c, cell in enumerate(row))
    exponent = text(72, 680, "The lock holds 10") + text(151, 684, "6", 7) + text(158, 680, "litres of water.")
    content = text(72, 700, "Tariffs", font="B") + exponent + table + lines("# run", "make all", top=560, font="M")
    assert read(pdf(content)).body.split("\n\n")[1:] == [
        "## Tariffs",
        "The lock holds 10⁶ litres of water.",
        "| Metal | Crowns | Unit |\n| --- | --- | --- |\n| zinc | 4.35 | kg |\n| tin | 9.10 | kg |",
        "```\n# run\nmake all\n```",
    ]


def test_a_struck_equals_sign_is_not_a_six(read):
    assert read(pdf("BT /R 10 Tf 72 680 Td [(So a 6) 556 (= b and 2+4=6=c.)] TJ ET")).body.endswith(
        "a ≠ b and 2+4=6=c."
    )


def test_a_page_on_its_side_is_read_in_order(read):
    assert " ".join(LEFT) in read(pdf("0 1 -1 0 792 0 cm " + lines(*LEFT))).body


def test_a_title_that_a_program_filled_in_is_none():
    assert [meant(title) for title in ("(anonymous)", "draft.docx", "Locks (1902)")] == ["", "", "Locks (1902)"]


def test_passwords(read):
    assert "1902" in read(pdf(lines("It opened in 1902."), password="")).body
    locked = pdf(lines("It opened in 1902."), password="sesame")
    assert "1902" in read(locked, password="sesame").body
    for password, message in ((None, "Give its password with --password"), ("wrong", "does not open")):
        with pytest.raises(SourceError, match=message):
            read(locked, password=password)


def test_pages_without_usable_text_are_named(read, no_tesseract):
    unreadable = lines("\\003\\004\\005\\006\\016\\017\\020\\021")
    found = read(pdf(lines("It opened in 1902."), PICTURE, PICTURE + " " + text(72, 40, "Scanned"), "", unreadable))
    assert found.meta["unread_pages"] == "2-3, 5"
    assert "pages 2-3 (only a picture or scan); page 5 (fonts" in found.warnings[0]
    with pytest.raises(SourceError, match=r"no text to read: page 1 \(only a picture"):
        read(pdf(PICTURE))


def test_pypdf_recovers_a_page_that_pdfium_cannot_read(read, monkeypatch):
    monkeypatch.setattr(reader, "read_page", lambda document, number: reader.Page(number, trouble="font"))
    found = read(pdf(lines(*LEFT)))
    assert " ".join(LEFT) in found.body and not found.warnings


def row(y, *cells, font="R"):
    return "".join(text(72 + 120 * at, y, cell, font=font) for at, cell in enumerate(cells) if cell)


def test_a_table_keeps_its_header_over_a_page_break(read):
    first = row(400, "Cargo", "Weight", "Fee") + row(382, "Tin", "100", "500") + row(364, "Oak", "103", "507")
    body = read(pdf(first, row(600, "Zinc", "205", "745") + row(582, "Salt", "208", "752"))).body
    assert "page 2 -->\n\n| Cargo | Weight | Fee |\n| --- | --- | --- |\n| Zinc | 205 | 745 |" in body
    other = read(pdf(first, row(600, "Pump", "Flow", "Noise") + row(582, "Skua", "31", "83"))).body
    assert "page 2 -->\n\n| Pump | Flow | Noise |\n| --- | --- | --- |\n| Skua" in other


def test_a_header_of_several_lines_names_each_column(read):
    head = text(72, 668, "Pump") + text(255, 677, "Flow") + text(432, 674, "Noise") + text(435, 662, "[dB]")
    data = (
        row(659, "", "low tide", "high tide") + row(641, "Gannet", "11", "12", "61") + row(623, "Skua", "3", "4", "8")
    )
    assert "| Pump | Flow low tide | Flow high tide | Noise [dB] |\n| --- |" in read(pdf(head + data)).body


def test_a_wrapped_cell_does_not_split_its_table(read):
    rows = row(600, "Lot", "Cargo", "Fee") + row(582, "A", "Oak for the", "500") + row(570, "", "new gates")
    assert (
        "| A | Oak for the new gates | 500 |\n| B | Tin | 507 |" in read(pdf(rows + row(552, "B", "Tin", "507"))).body
    )


@pytest.mark.parametrize("margin", [40, 400])
def test_line_numbers_are_no_part_of_the_text(read, margin):
    numbers = lines(*map(str, range(11, 19)), x=margin)
    by_row = "".join(a + b for a, b in zip(*(s.splitlines(True) for s in (numbers, lines(*LEFT, *RIGHT))), strict=True))
    for content in (by_row, numbers + lines(*LEFT, *RIGHT)):
        assert read(pdf(content)).body == "<!-- page 1 -->\n\n" + " ".join(LEFT + RIGHT)


def test_a_tables_running_numbers_stay(read):
    assert (
        "| 5 | Lot E |"
        in read(pdf("".join(row(600 - 18 * n, str(n), f"Lot {'xABCDEF'[n]}") for n in range(1, 7)))).body
    )


def test_a_bookmark_for_an_absent_section_is_no_heading(read):
    assert read(pdf(lines(*LEFT), outline=[("Conclusion", 0)])).body == "<!-- page 1 -->\n\n" + " ".join(LEFT)


def test_the_letters_of_a_right_to_left_ligature_stay_in_order(read):
    codes = "<41> <0633> <42> <06440627> <43> <0645>"
    cmap = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange 3 beginbfchar {codes} endbfchar endcmap"
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(text(72, 600, "CBA"))))
    stream = pypdf.generic.DecodedStreamObject()
    stream.set_data(cmap.encode())
    writer.pages[0]["/Resources"]["/Font"]["/R"][pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(stream)
    assert read(writer.write(io.BytesIO())[1].getvalue()).body.endswith("سلام")


@pytest.mark.parametrize("encrypted", [False, True])
def test_streams_that_unpack_past_the_limit_are_refused(read, encrypted):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(*[lines(*LEFT) + " " * 600_000] * 2)))
    for page in writer.pages:
        page.compress_content_streams()
    if encrypted:
        writer.encrypt("", "owner", algorithm="RC4-128")
    data = writer.write(io.BytesIO())[1].getvalue()
    assert len(data) < 10_000 and LEFT[0] in read(data, max_megabytes=2).body
    with pytest.raises(SourceError, match="unpacks to more than the limit of 1 MB"):
        read(data, max_megabytes=1)


def test_a_cut_file_is_refused(read):
    with pytest.raises(SourceError, match="damaged or cut short"):
        read(pdf(lines("It opened in 1902."))[:300])


def test_a_stamp_up_the_margin_is_no_title(read):
    stamp = "BT /R 20 Tf 0 1 -1 0 32 300 Tm (arXiv:3103.00001v1 9 Mar 2031) Tj ET\n"
    found = read(pdf(text(200, 720, "The Story of Fenwick Lock", 16) + lines(*LEFT) + stamp))
    assert found.title == "The Story of Fenwick Lock" and "arXiv" not in found.body


def test_the_mark_of_a_footnote_does_not_join_its_figure(read):
    note = "BT /R 6 Tf 72 203 Td (1) Tj /R 9 Tf 3.4 -3 Td (42 metres at the deepest point) Tj ET\n"
    assert read(pdf(lines(*LEFT) + note)).body.endswith("\n¹42 metres at the deepest point")


def test_a_row_of_figures_is_no_header(read):
    rows = [("Gannet", "11", "61"), ("Petrel", "21", "72"), ("Skua", "31", "83")]
    table = "".join(text(72 + 150 * x, 600 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    assert "|  |  |  |\n| --- | --- | --- |\n| Gannet | 11 | 61 |" in read(pdf(table)).body
