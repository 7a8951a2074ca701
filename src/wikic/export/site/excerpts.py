"""A source as numbered lines: whole, around a quotation, or nothing but its quotations."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from wikic.data.passages import Passage
from wikic.export.documents import Raw
from wikic.language.sentences import sentence_spans
from wikic.markdown.inline import plain, shorten
from wikic.stages.compile.document import read_document

CONTEXT = 140
MOST_LINES = 12


@dataclass(frozen=True)
class Piece:
    """Part of a line. `kind` is "", "cited", "waiting" or "uncovered", and `span` is its place in the file."""

    text: str
    kind: str = ""
    span: tuple[int, int] = (0, 0)


@dataclass
class Row:
    """`style` is "head" for frontmatter, "heading", "fixed" for a table or code, or ""."""

    number: int
    pieces: list[Piece] = field(default_factory=list)
    style: str = ""


Span = tuple[int, int]
Marked = tuple[int, int, str]


def _spans(claims: Iterable[Passage]) -> list[Span]:
    return [(claim.start, claim.end) for claim in claims]


def _merged(spans: Iterable[Span], kind: str = "cited") -> list[Marked]:
    found: list[Marked] = []
    for start, end in sorted(spans):
        if found and start < found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]), kind)
        else:
            found.append((start, end, kind))
    return found


def _overlaps(spans: Sequence[Span | Marked], start: int, end: int) -> bool:
    at = bisect_right(spans, start, key=lambda span: span[1])
    return at < len(spans) and spans[at][0] < end


def _style(raw: Raw, number: int) -> str:
    offset, line = raw.lines[number - 1]
    if number < raw.first_line:
        return "head"
    if line.startswith("|") or _overlaps(raw.fences, offset, offset + len(line) + 1):
        return "fixed"
    return "heading" if re.match("#+ ", line) else ""


def _row(raw: Raw, number: int, spans: list[Marked]) -> Row:
    offset, line = raw.lines[number - 1]
    row, position = Row(number, style=_style(raw, number)), 0
    at = bisect_right(spans, offset, key=lambda span: span[1])
    while at < len(spans) and spans[at][0] < offset + len(line):
        start, end, kind = spans[at]
        first, last = max(start - offset, 0), end - offset
        row.pieces += [Piece(line[position:first]), Piece(line[first:last], kind, (start, end))]
        position, at = last, at + 1
    row.pieces = [piece for piece in (*row.pieces, Piece(line[position:])) if piece.text]
    return row


def is_intact(raw: Raw, claims: Iterable[Passage]) -> bool:
    """Whether the file still says, in the same places, what the claims quote."""
    return all(raw.text[claim.start : claim.end] == claim.quote for claim in claims)


def whole(raw: Raw, claims: Sequence[Passage] | None, shown: Iterable[Passage]) -> list[Row]:
    """Every line with text. Unless `claims` is None, each sentence says whether it is on a page or filed."""
    claimed, cited, spans = _merged(_spans(claims or ())), _merged(_spans(shown)), list[Marked]()
    for start, end in _spans(read_document(raw.path, raw.text).passages if claims is not None else ()):
        kind = "cited" if _overlaps(cited, start, end) else "waiting" if _overlaps(claimed, start, end) else "uncovered"
        spans.append((start, end, kind))
    rows = (_row(raw, number, spans) for number in range(1, len(raw.lines) + 1))
    return [row for row in rows if row.style == "fixed" or any(piece.text.strip() for piece in row.pieces)]


def find(raw: Raw, lines: tuple[int, int], quote: str) -> list[Span]:
    """Where the sentences of a quotation are within some lines, as far as they stand there letter for letter."""
    cited = raw.lines[max(lines[0], 1) - 1 : lines[1]]
    start, end = (cited[0][0], cited[-1][0] + len(cited[-1][1])) if cited else (0, 0)
    pieces = (line[first:last] for line in quote.splitlines() for first, last in sentence_spans(line))
    return [(at, at + len(piece)) for piece in pieces if (at := raw.text.find(piece, start, end)) >= 0]


def around(raw: Raw, lines: tuple[int, int], quotations: Iterable[Span]) -> tuple[list[Row], int]:
    """The first of some lines, with the quotations marked and what is far from them cut, and how many are left."""
    spans = _merged(quotations)
    numbers = [n for n in range(max(lines[0], 1), min(lines[1], len(raw.lines)) + 1) if raw.lines[n - 1][1].strip()]
    rows = [_readable(_row(raw, number, spans)) for number in numbers[:MOST_LINES]]
    for row in rows:
        row.pieces = [_cut(piece, at > 0, at + 1 < len(row.pieces)) for at, piece in enumerate(row.pieces)]
    return rows, len(numbers) - len(rows)


def _readable(row: Row) -> Row:
    """A line of prose without its markup, since a link's address can fill a card. One that may be code stays."""
    if row.style == "fixed" or "".join(piece.text for piece in row.pieces).startswith(("    ", "\t")):
        return row
    pieces = [replace(one, text=re.sub(r"\S(?:.*\S)?", lambda words: plain(words[0]), one.text)) for one in row.pieces]
    return replace(row, pieces=pieces)


def _cut(piece: Piece, follows: bool, precedes: bool) -> Piece:
    """Of unquoted text, the words next to the quotation that it follows or precedes."""
    text = piece.text
    if piece.kind or len(text) <= CONTEXT * (follows + precedes or 5) + 20:
        return piece
    head = shorten(text, CONTEXT if follows else 5 * CONTEXT) if follows or not precedes else "…"
    return Piece(head + (re.sub(r"^[A-Za-z]+", "", text[-CONTEXT:]) if precedes else ""))


def quoted(claims: Iterable[Passage]) -> list[Row]:
    """The quotations on their lines, made from the claims alone, so that no other word of the source can be there."""
    rows: dict[int, Row] = {}
    reached = 0
    for claim in sorted(claims, key=lambda claim: (claim.start, -claim.end)):
        seen = max(0, reached - claim.start)
        lines = claim.quote[seen:].split("\n") if claim.end > reached else []
        for number, line in enumerate(lines, claim.lines[0] + claim.quote.count("\n", 0, seen)):
            row = rows.setdefault(number, Row(number, style="fixed" if claim.is_block else ""))
            if row.pieces and claim.start > reached:
                row.pieces.append(Piece(" " if claim.start == reached + 1 else " … "))
            row.pieces.append(Piece(line.removesuffix("\r"), "cited", (claim.start, claim.end)))
        reached = max(reached, claim.end)
    return list(map(_readable, rows.values()))
