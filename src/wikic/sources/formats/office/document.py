"""anydoc's model of a document as Markdown. Its own Markdown would lose merged cells and pictures."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from wikic.markdown.inline import escape_block
from wikic.sources import addresses, markup
from wikic.sources.formats.pictures import Pictures

if TYPE_CHECKING:
    from anydoc import Block, Document, Inline, List, Table


def _marks(inline: "Inline") -> str:
    """The Markdown that opens a run of text in this style. Other kinds of inline each stand alone."""
    style = inline.style
    if inline.kind != "text" or style is None:
        return inline.kind
    chosen = (("~~", style.strike), ("**", style.bold), ("*", style.italic), ("`", style.code))
    return "".join(mark for mark, used in chosen if used)


def _styled(text: str, marks: str) -> str:
    words = text.strip()
    if not words:
        return text[:1] and " "
    if "`" in words or not re.search(r"\w", words):
        marks = marks.rstrip("`*")
    shown = markup.prose(f"`{words}`") if marks.endswith("`") else markup.prose(f"x {words}")[2:]
    marks = marks.rstrip("`")
    before, after = (" " if edge.isspace() else "" for edge in (text[0], text[-1]))
    return f"{before}{marks}{shown}{marks[::-1]}{after}"


def _tick(inline: "Inline") -> str:
    return "[x] " if inline.checked else "[ ] "


def _is_title(row: list[str]) -> bool:
    """Whether a row says one thing only: in one cell, or merged across several."""
    return len(set(filter(None, row))) == 1


def _sheet_tables(rows: list[list[str]]) -> Iterator[list[list[str]]]:
    """A sheet may hold several tables. After an empty row, names under a column of figures begin another."""
    table: list[list[str]] = []
    for at, row in enumerate(rows):
        if any(row):
            table.append(row)
        elif len(table) > 1 and not _is_title(table[-1]):
            ahead = next((row for row in rows[at + 1 : at + 6] if any(row) and not _is_title(row)), [])
            under = [cell for last, cell in zip(table[-1], ahead, strict=False) if cell and markup.is_figure(last)]
            if under and not any(map(markup.is_figure, ahead)) and all(len(cell) > 3 for cell in under):
                yield table
                table = []
    yield table


def _titled_table(rows: list[list[str]], header_rows: int, grid: bool) -> Iterator[str]:
    """The titles above the header become lines, and empty columns go."""
    most = max((len(set(filter(None, row))) for row in rows[:10]), default=0)
    while len(rows) > 1 and most > 1:
        words = list(dict.fromkeys(filter(None, rows[0])))
        spans = len(words) == 1 and (all(rows[0]) or (grid and (rows[0][0] or most > 2)))
        if not (spans or (grid and len(list(filter(None, rows[0]))) <= most / 3)):
            break
        yield markup.prose(" ".join(words))
        rows, header_rows = rows[1:], header_rows - 1
    if rows:
        used = [at for at in range(max(map(len, rows))) if any(at < len(row) and row[at] for row in rows)]
        rows = [[row[at] if at < len(row) else "" for at in used] for row in rows]
        yield markup.table(markup.with_one_header(rows, header_rows), len(used))


class Writer:
    """A sheet is a `grid`: it marks no header, and may have titles and several tables among its rows."""

    def __init__(self, document: "Document", pictures: Pictures, grid: bool) -> None:
        self._document, self._pictures, self._grid = document, pictures, grid
        self._assets = document.assets
        self._notes = {note.id: number for number, note in enumerate(document.notes, 1)}
        self._figures: list[str] = []

    def markdown(self) -> str:
        parts = list(self._blocks(self._document.blocks))
        for number, note in enumerate(self._document.notes, 1):
            parts.append(f"\\[{number}] " + "\n\n".join(self._blocks(note.blocks)))
        return "\n\n".join(parts) + "\n"

    def _picture(self, inline: "Inline") -> str:
        """A picture waits for the end of its block. One that cannot be shown leaves its description."""
        source, words = inline.source, " ".join((inline.alt or "").split())
        words = "" if re.fullmatch(r".*\.(?:png|jpe?g|gif|[ew]mf|tiff?|svg)", words, re.I) else words
        asset = self._assets[source.asset_id] if source and source.asset_id is not None else None
        figure = asset and self._pictures.figure(words, asset.data)
        if not figure:
            return words
        self._figures.append(figure)
        return ""

    def _inline(self, inline: "Inline") -> str:
        if inline.kind == "link":
            label = self._line(inline.content or [])
            if inline.target and addresses.is_web(inline.target.value) and label.strip():
                address = quote(inline.target.value, safe="%/:?&=@#+,;")
                return f"[{label}]({address})" if "[" not in label and "]" not in label else label
            return f"[{label}]" if label.isdecimal() else label
        if inline.kind == "math":
            return markup.prose(f"${(inline.text or '').strip()}$")
        if inline.kind == "image":
            return markup.prose(self._picture(inline))
        return "  \n" if inline.kind == "line_break" else self._words([inline])

    def _line(self, inlines: list["Inline"]) -> str:
        parts: list[str] = []
        for marks, group in groupby((inline for inline in inlines if inline.kind != "anchor"), _marks):
            if marks[:1].isalpha():
                parts += map(self._inline, group)
            else:
                parts.append(_styled("".join(inline.text or "" for inline in group), marks))
        return "".join(parts)

    def _words(self, inlines: list["Inline"]) -> str:
        """Plain text, for a cell or a heading."""
        parts = []
        for inline in inlines:
            kind = inline.kind
            if kind == "text":
                struck = inline.style and inline.style.strike and (inline.text or "").strip()
                parts.append(markup.struck(struck) if struck else inline.text or "")
            elif kind == "link":
                parts.append(self._words(inline.content or []))
            elif kind == "image":
                parts.append(self._picture(inline))
            elif kind == "math":
                parts.append(f"${inline.text}$")
            elif kind == "note_ref":
                parts.append(f"[{self._notes.get(inline.note_id or '', '?')}]")
            elif kind != "anchor":
                parts.append(_tick(inline) if kind == "checkbox" else " ")
        return "".join(parts)

    def _cell(self, blocks: list["Block"]) -> str:
        parts = []
        for block in blocks:
            if block.content is not None:
                parts.append(self._words(block.content))
            elif block.list:
                parts.append("; ".join(self._cell(item.blocks) for item in block.list.items))
            elif block.table:
                parts.append("; ".join(", ".join(filter(None, row)) for row in self._rows(block.table)))
            else:
                parts.append(block.text or self._cell(block.blocks or []))
        return " ".join(" ".join(parts).split())

    def _rows(self, table: "Table") -> list[list[str]]:
        """A merged cell is repeated in every place that it covers, so that each row stands alone."""
        rows: list[list[str]] = []
        for slots in table.grid:
            rows.append([])
            for slot in slots:
                cell = slot.cell
                rows[-1].append(self._cell(cell.blocks) if cell else rows[slot.origin_row or 0][slot.origin_col or 0])
        return rows

    def _table(self, table: "Table") -> Iterator[str]:
        if table.kind == "layout":
            for cell in (slot.cell for slots in table.grid for slot in slots):
                yield from self._blocks(cell.blocks if cell else [])
            return
        rows = self._rows(table)
        for part in _sheet_tables(rows) if self._grid else [[row for row in rows if any(row)]]:
            yield from _titled_table(part, 0 if self._grid else table.header_rows, self._grid)

    def _list(self, listed: "List") -> str:
        lines = []
        for number, item in enumerate(listed.items, listed.start):
            marker, label = "- ", item.marker_label or ""
            if listed.marker != "bullet" and not label:
                marker = f"{number}. "
            if text := "\n".join(self._blocks(item.blocks)):
                lead = f"{markup.prose(label)} " if label else ""
                lines.append(marker + lead + text.replace("\n", "\n" + " " * len(marker)))
        return "\n".join(lines)

    def _block(self, block: "Block") -> Iterator[str]:
        if block.kind == "heading":
            words = self._words(block.content or []).strip()
            yield words and markup.heading(words, block.level or 1)
        elif block.kind == "paragraph":
            yield markup.paragraph(self._line(block.content or []))
        elif block.list:
            yield self._list(block.list)
        elif block.table:
            yield from self._table(block.table)
        elif block.kind == "block_quote":
            yield re.sub(r"(?m)^(?!\Z)", "> ", "\n\n".join(self._blocks(block.blocks or [])))
        elif block.kind == "code_block":
            yield markup.fenced(block.text or "", re.sub(r"\W", "", block.lang or ""))
        elif block.kind == "math":
            yield escape_block(f"$${block.text}$$")

    def _blocks(self, blocks: list["Block"]) -> Iterator[str]:
        for block in blocks:
            parts = [*self._block(block), *self._figures]
            self._figures = []
            yield from filter(None, parts)
