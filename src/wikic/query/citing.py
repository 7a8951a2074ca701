"""Tracing a statement to the page that has it and to the exact words of its sources."""

import re
from dataclasses import replace

from wikic.language.tokens import sequence
from wikic.markdown.inline import escape_block, plain, shorten
from wikic.query.findings import Finding, overlap
from wikic.query.passages import is_item
from wikic.query.wording import Part, word
from wikic.search.index import File, Passage, SearchIndex
from wikic.search.results import Support
from wikic.search.statements import Place, Statement
from wikic.verify.cited import row_text
from wikic.workspace.citations import claim_quote

MOST_SOURCES = 4
MOST_TWINS = 40
CONTENTS = 500  # The columns for a source's headings.


def quote_at(index: SearchIndex, place: Place) -> str:
    return claim_quote(index.workspace, place.raw, place.claim, (place.first, place.last))


def _citing(finding: Finding) -> list[tuple[Passage, Statement]]:
    """The statements of pages that rest on a raw sentence's lines."""
    return [
        (passage, statement)
        for passage in finding.file.index.citing(finding.file.path)
        for statement in passage.statements
        if any(overlap(finding.places[0], place) for place in statement.places)
    ]


def on_page(finding: Finding) -> Finding:
    """A raw sentence as a page has it, if one does."""
    if finding.file.kind != "raw":
        return finding
    near = _citing(finding)
    near.sort(key=lambda one: (one[1].text != finding.text, not one[1].group))  # One line may be a whole book.
    stated = (replace(finding, passage=passage, statement=statement) for passage, statement in near[:MOST_TWINS])
    return min(
        (twin for twin in stated if finding.repeats(twin) or twin.repeats(finding)),
        key=lambda twin: (not twin.statement.group, twin.file.type == "comparison", twin.key != finding.key),
        default=finding,
    )


def _page_of(finding: Finding) -> File | None:
    """The page that has a raw sentence. Of several, it is the one on what the sentence's heading or source names."""
    stated = on_page(finding)
    if stated is finding:
        return None
    pages = dict.fromkeys([stated.file, *(passage.file for passage, _ in _citing(finding))])
    titles = [set(sequence(title)) for title in (finding.passage.section, finding.file.title)]
    return max(pages, key=lambda page: [set(sequence(page.title)) <= title for title in titles])


def _verbatim(finding: Finding) -> str:
    """A raw sentence as the file has it, with its markup and line breaks."""
    from wikic.language.sentences import read_sentences

    lines = quote_at(finding.file.index, finding.places[0])
    if finding.text in lines or finding.statement.is_code:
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
    origin, date = (raw.origin or None, raw.date[:10] or None) if raw else (None, None)
    page, picture = finding.file.path, index.workspace.picture_at(place.raw, lines)
    return Support(page, place.raw, lines, quote, layer=index.layer, origin=origin, date=date, picture=picture)


def supports(finding: Finding) -> tuple[Support, ...]:
    """The citations of a statement."""
    file, statement = finding.file, finding.statement
    layer, lines = file.index.layer, (statement.first, statement.last)
    if file.kind == "raw":
        page = stated.path if (stated := _page_of(finding)) else None
        quote, date = _verbatim(finding), finding.date or None
        cited = Support(page, file.path, lines, quote, layer=layer, origin=finding.origin, date=date)
        return (replace(cited, picture=file.index.workspace.picture_at(file.path, lines)),)
    if not statement.places:
        return (Support(file.path, None, lines, statement.text, finding.by, statement.overrules or None, layer),)
    return tuple(_from_place(finding, place) for place in statement.places[:MOST_SOURCES])


def merged_code(findings: list[Finding]) -> list[Finding]:
    """The index holds long code in pieces. Here each block is one finding again."""
    merged: list[Finding] = []
    for finding in findings:
        now, before = finding.statement, merged[-1].statement if merged else None
        if before and before.is_code and now.is_code and now.gap == "\n":
            whole = before._replace(text=f"{before.text}\n{now.text}", last=now.last)
            finding = replace(merged.pop(), statement=whole)
        merged.append(finding)
    return merged


def _fenced(code: str) -> str:
    """A code block or formula, also where it was cut and has lost a fence."""
    return escape_block(code if re.match(r"[\s>]*(?:```|~~~|\$\$)", code) else f"```\n{code}")


def as_part(finding: Finding) -> Part:
    statement, cited = finding.statement, supports(finding)
    if statement.header:
        return Part(row_text(statement.text, statement.header), cited, "\n", "row")
    if statement.is_code:
        return Part(_fenced(statement.text), cited, form="code")
    return Part(statement.text, cited, statement.gap)


def as_parts(passage: list[Finding], titled: bool = False) -> list[Part]:
    """A passage as it is written, with its headings and its tables' headers. Or `titled`, under its source's title."""
    parts: list[Part] = []
    headings, header = None, ""
    for finding in merged_code(passage):
        statement, part = finding.statement, as_part(finding)
        if not parts or (finding.passage.headings != headings and not statement.overrules):
            heading = finding.file.title if titled and finding.file.kind == "raw" else finding.passage.section
            parts += [Part(heading, part.supports, form="heading")] if heading and not statement.overrules else []
            headings, header = finding.passage.headings, ""
            if statement.by == "memory":  # Facts make one list.
                part = replace(part, gap=part.gap.replace("\n\n-", "\n-")) if is_item(finding) else part.opening()
            elif not statement.header:
                part = replace(part, text=finding.with_speaker).opening()
        if statement.header not in ("", header, statement.text):
            parts.append(Part(row_text(statement.header), part.supports, form="header"))
        parts.append(part)
        header = statement.header
    return parts


def joined(passages: list[list[Finding]]) -> list[Part]:
    """Passages one after another. A heading that several share is given once."""
    parts: list[Part] = []
    heading = ""
    for part in (part for passage in passages for part in as_parts(passage)):
        parts += [] if part.form == "heading" and part.text == heading else [part]
        heading = part.text if part.form == "heading" else heading
    return parts


def introduced(opening: list[Finding], question: str) -> list[Part]:
    """A source's title, its opening, and the headings that tell what else it covers."""
    parts = as_parts(opening, titled=True)
    file = opening[0].file if opening else None
    headings = dict.fromkeys(one.section for one in file.index.passages_of(file) if one.section) if file else {}
    contents = word("Sections: {}", question).format(shorten(" · ".join(headings), CONTENTS))
    return [*parts, Part(contents, ())] if len(headings) > 1 else parts
