"""AsciiDoc."""

import re

from wikic.markdown.raised import exponent, subscript
from wikic.sources import markup
from wikic.sources.formats.markups.rewriting import Held, Rule, between, callout, rewrite
from wikic.sources.formats.pictures import Pictures

_BODY = r"[ \t]*\n((?s:.){0,100000}?)^"
_LABELS = "NOTE|TIP|IMPORTANT|WARNING|CAUTION"
_CELL = re.compile(r"(?:(?<!\S)(\d{0,2})(?:\.(\d\d?))?\+)?(?:(?<![^\s+])[.<^>]*[adehlms]?)?(?<!\\)\|")


def _table(table: re.Match[str]) -> str:
    """Cells follow each other whatever the lines, and `2+|` or `.2+|` spans columns or rows."""
    parts = _CELL.split(table[2])[1:]
    cells = [(int(parts[at] or 1), int(parts[at + 1] or 1), parts[at + 2]) for at in range(0, len(parts), 3)]
    stated = re.search(r'cols="?([^"\]]+)', table[1] or "")
    if stated and not stated[1].isdecimal():
        columns = sum(int(n[1]) if (n := re.match(r"\s*(\d\d?)\*", c)) else 1 for c in re.split("[,;]", stated[1]))
    else:
        first = table[2].strip().partition("\n")[0]
        columns = int(stated[1]) if stated else sum(int(cell[1] or 1) for cell in _CELL.finditer(first))
    columns = min(max(columns, 1), 500)
    places: dict[int, str] = {}
    at = 0
    for across, down, text in cells:
        while at in places:
            at += 1
        places |= {at + row * columns + step: " ".join(text.split()) for row in range(down) for step in range(across)}
    rows = [[places.get(start + step, "") for step in range(columns)] for start in range(0, len(places), columns)]
    return f"\n{markup.table(markup.with_one_header(rows), columns)}\n\n" if rows else table[2]


def _numbered(items: re.Match[str]) -> str:
    counts: list[int] = []

    def number(dots: re.Match[str]) -> str:
        depth = len(dots[1])
        counts[:] = (counts + [0] * depth)[:depth]
        counts[-1] += 1
        return f"{'    ' * (depth - 1)}{counts[-1]}. "

    return re.sub(r"(?m)^(\.{1,5}) +", number, items[0])


def convert(text: str, pictures: Pictures) -> tuple[str, dict[str, str]]:
    held = Held()
    values = dict(re.findall(r"(?m)^:([\w-]+): +(.*)", text))
    rules: list[Rule] = [
        (rf"^(?:\[[\w%]*(?:, *(\w+))?.*\]\n)?(-{{4,}}|\.{{4,}}|```)(\w*){_BODY}\2[ \t]*\n",
         lambda m: held.block(markup.fenced(m[4], m[1] or m[3]))),
        (rf"^(/{{4,}}){_BODY}\1[ \t]*\n|^\[comment\]\n(?:--\n(?s:.){{0,100000}}?^--\n|(?:.+\n)+)", ""),
        (r"^(?://.*|:!?[\w-]+!?:(?: .*)?|(?:ifn?def|ifeval|endif|include|toc)::.*|\[\[.*\]\]|<<<)\n", ""),
        (r"`\+?([^`\n]+?)\+?`", lambda m: held.span(f"`{m[1]}`")),
        (r"\{([\w-]+)\}", lambda m: values.get(m[1], m[0])),
        (r"image::?([^\s\[]+)\[\"?([^\],\"\n]*).*?\]", r"![\2](\1)"),
        (r"footnote:\w*\[([^\]]*)\]", r" (\1)"),
        (r"(?:link:|xref:|mailto:|(?=https?://))([^\s\[]+)\[([^\]\n]*)\]", lambda m: m[2].rstrip("^") or m[1]),
        (r"<<([^<>,\n]+)(?:, *([^<>\n]+))?>>", lambda m: m[2] or m[1]),
        (r"\[\.?line-through\]#+([^#]+)#+", r"~~\1~~"),
        (r"\^([^\s^]+)\^", lambda m: exponent(m[1])),
        (r"(?<!~)~([^\s~]+)~(?!~)", lambda m: subscript(m[1])),
        (r"^\.(?=[^\s.])(.*)", r"\1\n"),
        (rf"^(\[.*\]\n)?\|={{3,}}{_BODY}\|={{3,}}[ \t]*\n", _table),
        (r"^(={1,6}) +(.*)", lambda m: f"\n{'#' * len(m[1])} {m[2]}\n"),
        (r"^(\*{1,5}) +(\[\*\] )?", lambda m: f"{'    ' * (len(m[1]) - 1)}- {'[x] ' if m[2] else ''}"),
        (r"^\.{1,5} .*\n(?:(?!#).+\n|\n+(?=[.+\x01])|\n+(?=\n))*", _numbered),
        (between("*"), r"**\1**"),
        (r"^(\S.{0,200}?):{2,4}(?:[ \t]+|\n)", r"- \1: "),
        (rf"^\[({_LABELS})\]\n(?:(={{4,}}|--){_BODY}\2[ \t]*\n|((?:.+\n)+))",
         lambda m: callout(m[1], m[3] or m[4] or "")),
        (rf"^({_LABELS}): ((?:.+\n)+)", lambda m: callout(m[1], m[2])),
        (r"^(?:\[[^\n]*\]|={4,}|\*{4,}|_{4,}|\+{4,}|--|\+)[ \t]*$| \+$", ""),
    ]  # fmt: skip
    stated = {"author": values.get("author", ""), "date": values.get("revdate") or values.get("date", "")}
    return rewrite(text, rules, held), stated
