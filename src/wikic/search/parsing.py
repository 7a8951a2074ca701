"""Reading a page, memory or raw file into what the index holds of it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from wikic.data import layout
from wikic.data.records import Line, Record
from wikic.errors import WikicError
from wikic.language import labels
from wikic.language.names import has_cjk
from wikic.language.sentences import LABELLED, read_sentences
from wikic.language.speakers import turns
from wikic.markdown import frontmatter
from wikic.markdown.agents_block import without_block
from wikic.markdown.inline import one_line, plain, width
from wikic.memory import entries as memory
from wikic.search.statements import Overruled, ParsedFile, Place, Section, Statement
from wikic.stages.recheck import current_memory
from wikic.storage.snapshot import UnlistedSnapshot
from wikic.workspace.authorship import author
from wikic.workspace.citations import TracedUnit, overruled_quotes, record_of, trace
from wikic.workspace.link_graph import outbound_keys
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import page_title

SHORTEST_PASSAGE = 400
LONGEST_PASSAGE = 2000
LONGEST_CODE = 400

_MARKER = re.compile(r"^(?:[ \t]*(?:>[ \t]*(?:\[![\w-]+\]\W*)?|(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?)?)\Z", re.M)


Located = tuple[tuple[str, ...], int, Statement]
"""A statement after its headings and the number of its paragraph."""


def _block(text: str, kind: str, first: int, last: int, by: str) -> Iterator[Statement]:
    """A table row by row, and code a few lines at a time. A later part of a long one repeats its opening."""
    lines = text.split("\n")
    numbered = list(enumerate(lines, last - len(lines) + 1))
    if kind == "table":
        rows = [(number, row) for number, row in numbered[2:] if re.search(r"\w", row)] or numbered[:1]
        yield from (Statement(row.strip(), n, n, by, header=lines[0].strip(), gap="\n") for n, row in rows)
        return
    start, size = 0, 0
    for at, (number, line) in enumerate(numbered):
        size += len(line) + 1
        if size >= LONGEST_CODE or at == len(lines) - 1:
            span, gap = (max(first, numbered[start][0]), max(first, number)), "\n" if start else "\n\n"
            yield Statement("\n".join(lines[start : at + 1]), *span, by, gap=gap, is_code=True)
            start, size = at + 1, 0


def _gap(between: str, opens_block: bool, sentence: str) -> str:
    """The layout before a sentence, from what its file has between it and the one before."""
    marker = _MARKER.search(between[-200:]) if "\n" in between else None
    lead = marker[0].expandtabs(4).replace("\r", "") if marker else ""
    if opens_block or re.search(r"\n[\s>]*\n", between):
        return f"\n\n{lead}" if opens_block or not lead.strip() else f"\n{lead}"
    # Chinese is seldom wrapped, so there a line that opens a sentence was broken on purpose.
    is_apart = marker and (LABELLED.match(sentence) or has_cjk(sentence))
    return f"\n{lead}" if lead.strip("> ") or is_apart else " "


def _with_speakers(located: list[Located]) -> Iterator[Located]:
    """A turn lasts to the end of its paragraph."""
    opened, speaker = turns("" if one.gap == " " else one.text for _, _, one in located), ""
    for (headings, paragraph, statement), turn in zip(located, opened, strict=True):
        if statement.gap != " ":
            speaker = turn.speaker
        yield headings, paragraph, statement._replace(speaker=speaker) if speaker else statement


def _written(text: str, by: str) -> Iterator[Located]:
    """The statements of a file that has no record."""
    body = frontmatter.split(text)[1]
    start = len(text) - len(frontmatter.split(body.lstrip())[1])  # A clipping may keep frontmatter of its own.
    sentences = [sentence for sentence in read_sentences(text) if sentence.end > start]
    end, paragraph = 0, 0
    for sentence in sentences:
        between = ("" if end else "\n") + text[end : sentence.start]
        gap = _gap(between, sentence.passage != paragraph, sentence.text)
        end, paragraph = sentence.end, sentence.passage
        if sentence.is_block:
            found = list(_block(sentence.text, sentence.kind, *sentence.lines, by))
        else:
            found = [Statement(sentence.text, *sentence.lines, by, gap=gap)]
        if by == "source" or not labels.LINK_SECTIONS.intersection(sentence.headings[-1:]):
            yield from ((sentence.headings, sentence.passage, statement) for statement in found)


def _sections(located: Iterator[Located], title: str) -> list[Section]:
    """Paragraphs, with short ones joined and long ones cut."""
    sections: list[Section] = []
    for headings, group in groupby(located, key=lambda item: item[0]):
        size, previous = LONGEST_PASSAGE, -1
        for _, paragraph, statement in group:
            if size >= (LONGEST_PASSAGE if paragraph == previous else SHORTEST_PASSAGE):
                sections.append(Section(headings[1:] if headings[:1] == (title,) else headings, []))
                size = 0
            sections[-1].statements.append(statement)
            size += width(statement.text)
            previous = paragraph + 1 if statement.asks else paragraph  # The reply goes on from a question.
    return sections or [Section((), [])]


def _compiled_statement(record: Record, line: Line, text: str, lines: tuple[int, int], header: str = "") -> Statement:
    places = tuple(dict.fromkeys(Place(e.raw, *e.lines, e.claim) for e in record.evidence_of(line)))
    sided = () if line.by else record.groups  # A side is a source's own words, and not what a writer says of them.
    group = next((f"{g.kind}:{g.claims[0]}" for g in sided if set(g.claims) & set(line.claims)), "")
    return Statement(text, *lines, "page", places, header, group=group)


def _statements(
    record: Record, document: frontmatter.Document, traced: TracedUnit, lines: tuple[int, int], header: str
) -> list[Statement]:
    """A unit as statements: one for each cell of a comparison's row, and none for generated text."""
    unit = traced.unit
    text = unit.text if unit.kind in ("code", "formula") else plain(unit.text)
    if traced.typed:
        by = author(document, traced.overrules)
        return [Statement(text, *lines, by, header=header, overrules=traced.overrules or "")]
    if cells := [line for line in traced.lines if line.form == "cell"]:
        return [_compiled_statement(record, c, f"{c.heading}, {c.section}: {c.text}", lines) for c in cells]
    return [_compiled_statement(record, line, text, lines, header) for line in traced.lines[-1:]]


def _compiled(path: str, document: frontmatter.Document, record: Record) -> Iterator[Located]:
    """The statements of a compiled page: its sentences with their evidence, and what a person typed."""
    headings: list[tuple[int, str]] = []
    line, position, header = document.body_line, 0, ""
    for traced in trace(record, path, document.body):
        unit = traced.unit
        line += document.body.count("\n", position, traced.start)
        position = traced.start
        if unit.kind == "heading":
            level = len(unit.text) - len(unit.text.lstrip("#")) or 2
            headings = [*(h for h in headings if h[0] < level), (level, plain(unit.text.lstrip("#").split("\n")[0]))]
        elif unit.kind == "header":
            header = plain(unit.text.split("\n")[0])
        elif re.search(r"\w", unit.key):
            titles = tuple(title for level, title in headings if level > 1)
            lines = (line, line + unit.text.count("\n"))
            found = _statements(record, document, traced, lines, header if unit.kind == "row" else "")
            gap, is_code = _gap(unit.gap + unit.marker, False, ""), unit.kind in ("code", "formula")
            yield from ((titles, unit.block, one._replace(gap=gap, is_code=is_code)) for one in found)


def _record(workspace: Workspace, path: str) -> Record | None:
    with suppress(WikicError):  # Lint reports a damaged record. Its page is still worth finding.
        return record_of(workspace, path)
    return None


def _remembered(path: str, text: str) -> Iterator[Located]:
    """The statements of a memory that hold, each with the keywords of its fact."""
    facts = [fact for fact in memory.Entry(path, text).facts if fact.keywords] if memory.KEYWORDS in text else []
    for headings, paragraph, statement in _written(current_memory(text), "memory"):
        keywords = (word for fact in facts if statement.text in fact.text for word in fact.keywords)
        yield headings, paragraph, statement._replace(keywords=", ".join(keywords))


def _kind(path: str) -> str:
    if "/" not in path:  # A layer such as AGENTS.md.
        return "memory"
    folders = {layout.RAW: "raw", layout.MEMORY: "memory", layout.QUERIES: "answer"}
    return folders.get(path.removeprefix(layout.ARCHIVE).partition("/")[0] + "/", "page")


def _from_frontmatter(path: str, document: frontmatter.Document) -> ParsedFile:
    kind, url = _kind(path), document.text("source_url")
    kind = "derived" if kind != "answer" and not layout.is_raw(path) and document.flag("derived") else kind
    expires = re.match(r"\d{4}-\d\d-\d\d", document.text("expires"))
    return ParsedFile(
        kind,
        one_line(page_title(path, document))[:300],
        aliases=[one_line(alias) for alias in document.items("aliases")],
        summary=one_line(document.text("summary") or document.text("description")),
        author=one_line(" ".join(document.items("author")))[:300] if kind == "raw" else "",
        type=one_line(document.text("type")) or {"answer": "query", "page": "", "derived": ""}.get(kind, kind),
        category=one_line(document.text("category")),
        tags=[one_line(tag).lstrip("#") for tag in document.items("tags")],
        status=one_line(document.text("status")),
        origin=one_line(url) if url.startswith(("http://", "https://")) else "",
        date=one_line(document.text("published")),
        expires=expires[0] if expires and kind == "memory" else "",
    )


def parse_file(root: Path, path: str) -> ParsedFile | None:
    """None if the file is gone, or is not text."""
    workspace = Workspace(UnlistedSnapshot(root))
    data = workspace.read_bytes(path)
    if data is None or data.count(b"\0", 0, 4000) > 40:
        return None
    text = data.decode(errors="replace")
    document = frontmatter.parse(text)
    parsed = _from_frontmatter(path, document)
    if parsed.kind == "raw":
        located = _with_speakers(list(_written(text, "source")))
    elif parsed.kind == "memory":
        located = _remembered(path, text if "/" in path else without_block(data))
    elif parsed.kind == "answer" and document.flag("derived"):
        notice, parsed.summary = parsed.summary, ""  # It is the same on every saved answer.
        located = (one for one in _written(text, "person") if one[2].text not in notice)
    elif record := _record(workspace, path):
        located = _compiled(path, document, record)
        overruled = overruled_quotes(workspace, record, path)
        parsed.overruled = [Overruled(e.raw, *e.lines, quote, sentence) for e, quote, sentence in overruled]
    else:
        located = _written(text, author(document))
    parsed.sections = _sections(located, parsed.title)
    if parsed.kind != "raw":
        parsed.links = outbound_keys(document.body)
    return parsed
