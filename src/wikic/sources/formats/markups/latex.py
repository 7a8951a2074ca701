"""LaTeX. pylatexenc spells out accents and symbols, and formulas stay as they are written."""

import logging
import re
from functools import partial
from itertools import count

from pylatexenc.latex2text import LatexNodes2Text

from wikic.markdown.inline import escape_block
from wikic.markdown.raised import exponent, subscript
from wikic.sources import markup
from wikic.sources.formats.markups.rewriting import Held, Rule, rewrite
from wikic.sources.formats.pictures import Pictures

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())
_GROUP = r"\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_OPTION = r"(?:\[[^\]]*\])?"
_LEVELS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_LISTS = "itemize|enumerate|description|thebibliography"
_FORMULAS = "equation|align|gather|multline|eqnarray|displaymath"


def _environment(names: str) -> str:
    """The innermost one of its kind. The groups are its name and its content."""
    return rf"\\begin\{{((?:{names})\*?)\}}((?:(?!\\begin\{{(?:{names})\*?\}})(?s:.))*?)\\end\{{\1\}}"


def _text(latex: str) -> str:
    return str(LatexNodes2Text(math_mode="verbatim").latex_to_text(latex))


def _line(latex: str) -> str:
    return " ".join(_text(latex).split())


def _list(held: Held, found: re.Match[str]) -> str:
    items, numbers = [], count(1)
    for item in re.split(r"\\item\b|\\bibitem\b", found[2])[1:]:
        label = re.match(r"\s*\[([^\]]*)\]|\{([^{}]*)\}(?=\s)", item)
        name = _line(label[1] or label[2] or "") if label else ""
        tick = {"\\square": "[ ] ", "\\Box": "[ ] ", "\\boxtimes": "[x] ", "\\checkmark": "[x] "}.get(
            (label[1] or "").strip("$ ") if label else ""
        )
        marker = f"{next(numbers)}. " if found[1].startswith("enumerate") else "- "
        parts = re.split(r"\n\s*\n", _text(item[label.end() if label else 0 :]).strip())
        words = held.restore("\n".join(" ".join(part.split()) for part in parts))
        items.append(marker + (tick or (name and f"{name}: ")) + words.replace("\n", "\n" + " " * len(marker)))
    return held.block("\n".join(items))


def _table(held: Held, found: re.Match[str]) -> str:
    body = re.sub(rf"\A{_OPTION}(?:{_GROUP}){{1,{1 if found[1] in ('tabular', 'longtable') else 2}}}", "", found[2])
    body = re.sub(r"\\(?:\w*rule|[hc]line|end\w*(?:head|foot))\b(?:\(\w+\))?(?:\{[\d-]+\})?", "", body)
    body = re.sub(rf"\\multicolumn\{{(\d\d?)\}}{_GROUP}{_GROUP}", lambda m: "&".join([m[3]] * int(m[1])), body)
    rows: list[list[str]] = []
    above: dict[tuple[int, int], str] = {}
    for line in filter(str.strip, re.split(rf"\\\\{_OPTION}|\\tabularnewline", body)):
        rows.append([])
        for column, cell in enumerate(re.split(r"(?<!\\)&", line)):
            if down := re.search(rf"\\multirow\{{(\d\d?)\}}{_GROUP}{_GROUP}", cell):
                above |= {(len(rows) + step, column): down[3] for step in range(int(down[1]))}
            rows[-1].append(held.restore(_line(above.get((len(rows), column), cell))))
    return held.block(markup.table(markup.with_one_header(rows), max(map(len, rows)))) if rows else ""


def _expanded(text: str) -> str:
    """The text with the author's own macros spelled out, where they take no arguments."""
    definitions = rf"\\(?:(?:re)?newcommand\*?\s*\{{?|def)\\([A-Za-z]+)\}}?((?:\[[^\]]*\]|#\d)*){_GROUP}"
    macros = {
        name: body for name, arguments, body in re.findall(definitions, text) if not arguments and len(body) < 200
    }
    return re.sub(r"\\([A-Za-z]+)(?:\{\})?", lambda m: macros.get(m[1], m[0]), re.sub(definitions, "", text))


def convert(text: str, pictures: Pictures) -> tuple[str, dict[str, str]]:
    held, stated = Held(), dict[str, str]()

    def note(found: re.Match[str]) -> str:
        words = re.sub(rf"\\thanks{_GROUP}|\\today", "", found[2]).replace("\\and", ",")
        stated.setdefault(found[1], held.restore(_line(words)).replace(" ,", ","))
        return ""

    def code(found: re.Match[str]) -> str:
        return held.block(markup.fenced(re.sub(r"\A(?:\[.*\])?(?:\{\w+\})?", "", found[2])))

    rules: list[Rule] = [
        (r"^(?:[^%\n\\]|\\.)*?%(?:.*\\begin\{(?:verbatim|lstlisting|minted).*)", lambda m: m[0].rpartition("%")[0]),
        (_environment("[vV]erbatim|lstlisting|minted|alltt"), code),
        (r"\\verb\*?([^\w\s])(.*?)\1", lambda m: held.span(f"`{m[2]}`")),
        (r"\\(?:url|href)\{([^{}]*)\}(\{)?", lambda m: "{" if m[2] else held.span(m[1])),
        (r"(\\[\\%])|%.*+(?:\n[ \t]*+(?=\S))?", lambda m: m[1] or ""),
        (_environment("comment|tikzpicture") + r"|\\iffalse\b(?s:.)*?\\(?:fi|else)\b", ""),
        (r"\A(?s:.)*", lambda m: _expanded(m[0])),
        (rf"\\(title|author|date){_OPTION}{_GROUP}", note),
        (r"\A(?s:.)*?\\begin\{document\}|\\end\{document\}(?s:.)*|\\(?:maketitle|tableofcontents)\b", ""),
        (rf"\\rule{_OPTION}{_GROUP}{_GROUP}", ""),
        (r"\\text(less|greater)\b(?:\{\})?", lambda m: "<" if m[1] == "less" else ">"),
        (rf"\\(?:label|index|todo|input|include|bibliography\w*|vspace\*?|hspace\*?){_OPTION}{_GROUP}", ""),
        (_environment(_FORMULAS), lambda m: held.block(escape_block(f"$${m[0] if '&' in m[2] else m[2]}$$"))),
        (
            r"(?<!\\)\\\[((?s:.){1,5000}?)\\\]|\$\$([^$]+)\$\$",
            lambda m: held.block(escape_block(f"$${m[1] or m[2]}$$")),
        ),
        (r"\\item\s*\[\$(\\\w+)\$\]", r"\\item[\1]"),
        (
            r"(?<!\\)\$((?:[^$\\]|\\.){1,1000})\$|\\\((.{1,1000}?)\\\)",
            lambda m: held.span(f"${(m[1] or m[2]).strip()}$"),
        ),
        (rf"\\(?:\w*cite\w*|\w*ref)\*?{_OPTION}{_OPTION}{_GROUP}", lambda m: held.span(f"[{m[1]}]")),
        (rf"\\textsuperscript{_GROUP}", lambda m: held.span(exponent(_line(m[1])))),
        (rf"\\textsubscript{_GROUP}", lambda m: subscript(m[1])),
        (rf"\\(?:sout|st|deleted){_GROUP}", lambda m: f"{held.span('~~')}{m[1]}{held.span('~~')}"),
        (rf"\\(?:SI|qty){_OPTION}{_GROUP}{_GROUP}", lambda m: f"{m[1]} " + m[2].replace("\\", " ").strip()),
        (rf"\\footnote{_GROUP}", r" (\1)"),
        (rf"\\caption{_OPTION}{_GROUP}", r"\n\n\1\n\n"),
        (rf"\\includegraphics\*?{_OPTION}{_GROUP}", lambda m: held.block(pictures.figure("", pictures.find(m[1])))),
        (rf"\\({'|'.join(_LEVELS)})\*?{_OPTION}{_GROUP}", lambda m: held.block(f"{'#' * _LEVELS[m[1]]} {_line(m[2])}")),
        (_environment("tabularx?|longtable"), partial(_table, held)),
        *[(_environment(_LISTS), partial(_list, held))] * 4,
        (r"\A(?s:.)*", lambda m: _text(m[0])),
        (r"^[ \t]+|[ \t]+$", ""),
    ]
    return rewrite(text, rules, held), stated
