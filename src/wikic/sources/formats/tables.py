"""CSV and TSV as Markdown tables. Cells keep their spelling: no number or date is interpreted."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from wikic.errors import SourceError
from wikic.sources import markup
from wikic.sources.text import Origin, Text

_SEPARATORS = ",;\t|"
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.S)
_HINT = re.compile(r'"?sep=(.)"?\W*?\n')


def _reader(text: str, separator: str, quoted: bool = True) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, quotechar='"' if quoted else None)


def _separator(text: str, origin: Origin) -> str:
    """The one that gives the most rows the same number of cells. On a tie a comma loses, as it may be a decimal one."""

    def regularity(separator: str) -> tuple[float, bool, bool]:
        widths = [len(row) for row in islice(_reader(text[:100_000], separator), 200) if any(row)]
        counts = Counter(width for width in widths if width > 1)
        return max(counts.values(), default=0) / (len(widths) or 1), separator == "\t", separator == ";"

    best = max(_SEPARATORS, key=regularity)
    return best if regularity(best)[0] >= 0.3 else "," if origin.suffix == ".csv" else "\t"


def _quotes_hold(text: str, separator: str) -> bool:
    """An open quote would swallow the rows after it. Tab-separated files often have no quoting at all."""
    if '"' not in text:
        return True
    reader = csv.reader(io.StringIO(re.sub(r'" +(?=[,;\t|\n])', '"', text)), delimiter=separator, strict=True,
                        skipinitialspace=True)  # fmt: skip
    line = 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        if separator == "\t":
            return False
        raise SourceError(
            f'The row on line {line + 1} has a quote that does not enclose a whole cell. Write one inside a cell as "".'
        ) from None
    return True


def _rows(text: str, separator: str, quoted: bool) -> Iterator[list[str]]:
    """Without empty rows, or empty cells at the end of one."""
    for row in _reader(text, separator, quoted):
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield row


def _with_one_header(groups: list[str], names: list[str], row: list[str]) -> list[list[str]]:
    """Three rows, with the first two joined if both are names. A merged name is saved in its first cell only."""
    if re.search(r"\d", "".join(names)) or not re.search(r"\d", "".join(row)):
        return [groups, names, row]
    spread: list[str] = []
    for group, name in zip_longest(groups, names, fillvalue=""):
        spread.append(group or (spread[-1] if spread and name else ""))
    joined = markup.with_one_header([spread, names, row], 2 if len(groups) < len(names) == len(row) else 0)
    return joined if len(joined) == 2 else [groups, names, row]


def read(text: str, origin: Origin) -> Text:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text) + 1, 2**31 - 1)))
    fenced = _FENCED.fullmatch(text)  # As it is when pasted from a chat.
    text = fenced[1] if fenced else text
    hint = _HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint and hint[1] not in '" ' else _separator(text, origin)
    quoted = _quotes_hold(text, separator)
    columns = max(map(len, _rows(text, separator, quoted)), default=0)
    if not columns:
        return Text("")
    rows = _rows(text, separator, quoted)
    first = list(islice(rows, 50))
    margin = min(next(at for at, cell in enumerate(row) if cell.strip()) for row in first)
    margin = margin if margin and not any("".join(row[:margin]) for row in _rows(text, separator, quoted)) else 0
    usual = Counter(map(len, first[len(first) // 2 :])).most_common(1)[0][0] - margin
    # A title, a comment or an export date may stand above the header.
    header = next((at for at, row in enumerate(first) if len(row) - margin > usual / 2 and row[0][:2] != "# "), 0)
    if len(first[header]) > 1 and len(first) > header + 2:
        first[header : header + 3] = _with_one_header(*first[header : header + 3])
    above = [markup.prose(" ".join(row).lstrip("# ")) for row in first[:header]]
    table = markup.table((row[margin:] for row in chain(first[header:], rows)), columns - margin)
    wide = columns > len(first[header]) > 1 or (columns > len(first[header]) and usual == 1)
    warning = "some rows have more cells than its header. Check that cells with the separator in them are quoted."
    return Text("\n\n".join([*above, table]), kind="notes", warnings=(warning,) if wide else ())
