"""Tracing a statement to the page that has it and to the exact words of its sources."""

from dataclasses import replace

from wikic.markdown.inline import plain
from wikic.query.findings import Finding, overlap
from wikic.search.index import SearchIndex
from wikic.search.results import Support
from wikic.search.statements import Place
from wikic.workspace.citations import claim_quote

MOST_SOURCES = 4


def quote_at(index: SearchIndex, place: Place) -> str:
    return claim_quote(index.workspace, place.raw, place.claim, (place.first, place.last))


def on_page(finding: Finding) -> Finding:
    """A raw sentence as a page has it, if one does."""
    if finding.file.kind != "raw":
        return finding
    stated = (
        replace(finding, passage=passage, statement=statement)
        for passage in finding.file.index.citing(finding.file.path)
        for statement in passage.statements
        if any(overlap(finding.places[0], place) for place in statement.places)
    )
    return min(
        (twin for twin in stated if finding.repeats(twin) or twin.repeats(finding)),
        key=lambda twin: (not twin.statement.group, twin.file.type == "comparison", twin.key != finding.key),
        default=finding,
    )


def _verbatim(finding: Finding) -> str:
    """A raw sentence as the file has it, with its markup and line breaks."""
    from wikic.language.sentences import read_sentences

    lines = quote_at(finding.file.index, finding.places[0])
    if finding.text in lines:
        return finding.text
    return next((lines[s.start : s.end] for s in read_sentences(lines) if s.text == finding.text), lines.strip())


def _from_place(finding: Finding, place: Place) -> Support:
    """A page's sentence in one of its sources. Of a table, only the row is cited."""
    index = finding.file.index
    lines, quote = (place.first, place.last), quote_at(index, place)
    rows = quote.split("\n") if finding.statement.header else []
    for number, row in enumerate(rows, place.first):
        if "".join(plain(row).split()).strip("|") == finding.key.strip("|"):
            lines, quote = (number, number) if len(rows) == place.last - place.first + 1 else lines, row
            break
    raw = index.file(place.raw)
    return Support(finding.file.path, place.raw, lines, quote, layer=index.layer, origin=(raw and raw.origin) or None)


def supports(finding: Finding) -> tuple[Support, ...]:
    """The citations of a statement."""
    file, statement = finding.file, finding.statement
    layer, lines = file.index.layer, (statement.first, statement.last)
    if file.kind == "raw":
        stated = on_page(finding).file
        page = None if stated == file else stated.path
        return (Support(page, file.path, lines, _verbatim(finding), layer=layer, origin=finding.origin),)
    if not statement.places:
        return (Support(file.path, None, lines, statement.text, finding.by, statement.overrules or None, layer),)
    return tuple(_from_place(finding, place) for place in statement.places[:MOST_SOURCES])
