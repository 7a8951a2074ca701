"""Org mode."""

import re
from textwrap import dedent

from wikic.data import layout
from wikic.markdown.raised import exponent, subscript
from wikic.sources import markup
from wikic.sources.formats.markups.rewriting import Held, Rule, rewrite
from wikic.sources.formats.pictures import Pictures

_TASKS = {"TODO": "[ ]", "NEXT": "[ ]", "WAITING": "[ ]", "DONE": "[x]"}


def _block(name: str) -> str:
    return rf"(?i)^[ \t]*#\+begin_({name})\b[ \t]*([\w+-]*).*\n((?s:.){{0,100000}}?)^[ \t]*#\+end_\1\b.*\n"


def _headline(line: re.Match[str]) -> str:
    """A task is an item with its box, so that an open one is not read as done."""
    state, _, rest = (title := re.sub(r"\[#[A-Z]\] |[ \t]+:[\w@#%:]+:[ \t]*$", "", line[2])).partition(" ")
    if state in _TASKS:
        return f"\n- {_TASKS[state]} {rest}\n"
    return f"\n\x02{'#' * min(len(line[1]), 6)} {title}\n"


def _link(link: re.Match[str]) -> str:
    target = link[1].removeprefix("file:")
    return link[2] or (f"![]({target})" if layout.is_image(target) else target.lstrip("*#"))


def _table(table: re.Match[str]) -> str:
    lines = [line.strip() for line in table[0].splitlines()]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if not line.startswith("|-")]
    return f"\n{markup.table(rows, max(map(len, rows)))}\n\n" if rows else ""


def _callout(label: str, text: str, held: Held) -> str:
    """A quotation, or a block such as a warning under its label. Quotations within it join it."""
    lead = "" if label.lower() == "quote" else f"{label.capitalize()}: "
    text = re.sub(r"\n\s*\n", "\n\n", re.sub(r"(?im)^[ \t]*#\+begin_.*", "", text)).strip()
    return held.block(re.sub(r"(?m)^", "> ", lead + text))


def _between(mark: str) -> str:
    """A pattern for words between two of a mark, as in *bold*, where the marks stand outside any word."""
    mark = re.escape(mark)
    before, after = r"(?<![^\s(\[{'\"，。：（])", r"(?![^\s.,;:!?)\]}'\"，。：；）-])"
    return rf"{before}{mark}(?![\s{mark}])([^\n]{{1,500}}?)(?<!\s){mark}{after}"


def convert(text: str, pictures: Pictures) -> tuple[str, dict[str, str]]:
    held = Held()
    stated = {
        key.lower(): value.strip(" <>[]") for key, value in re.findall(r"(?im)^#\+(title|author|date): *(.*)", text)
    }
    rules: list[Rule] = [
        (_block("src|example"), lambda m: held.block(markup.fenced(dedent(m[3]), m[2] if m[2][:1] != "-" else ""))),
        (_block("comment|export"), ""),
        (r"^(\*+) +(?:COMMENT\b|.*:noexport:).*\n(?:(?!\*+ ).*\n|\1\*+ .*\n)*", ""),
        (r"(?i)^[ \t]*:(?!end:)[\w-]+:[ \t]*\n(?:.*\n){0,2000}?[ \t]*:end:[ \t]*\n", ""),
        (r"(?:^[ \t]*:(?: .*)?\n)+", lambda m: held.block(markup.fenced(re.sub(r"(?m)^[ \t]*: ?", "", m[0])))),
        (r"(?i)^[ \t]*#\+caption: *", ""),
        (r"(?i)^[ \t]*(?:#(?: .*)?|#\+(?!begin_|end_).*|CLOCK:.*)\n", ""),
        (r"\[\[([^\[\]\n]+)\](?:\[([^\[\]]+)\])?\]", _link),
        (_between("="), lambda m: held.span(f"`{m[1]}`")),
        (_between("~"), lambda m: held.span(f"`{m[1]}`")),
        (r"^(\*+) +(.*)", _headline),
        (_between("*"), r"**\1**"),
        (_between("+"), r"~~\1~~"),
        (_between("/"), lambda m: m[0] if "/" in m[1] else f"*{m[1]}*"),
        (r"(?<=\w)\^(?:\{([^{}\n]+)\}|(-?\d+))", lambda m: exponent(m[1] or m[2])),
        (r"(?<=\w)_\{([^{}\n]+)\}", lambda m: subscript(m[1])),
        (r"\[fn:(\w+)\]", r"[^\1]"),
        (r"^\[\^(\w+)\] ", r"(\1) "),
        (r"^([ \t]*(?:[-+*]|\d+[.)]) +)\[([X-])\]", lambda m: m[1] + ("[x]" if m[2] == "X" else "[ ]")),
        (r"^([ \t]*[-+] .{1,200}?) :: ", r"\1: "),
        (r"(?:^[ \t]*\|.*\n)+", _table),
        (r"(?i)^[ \t]*#\+(?:begin|end)_(?:verse|center)\b.*", ""),
        (_block(r"\w+"), lambda m: _callout(m[1], held.restore(dedent(m[3])), held)),
        (r"(?i)^[ \t]*#\+end_.*", ""),
        (r"^[ \t]+(?![-+*\s] ?|\d+[.)] )|\x02|\\\\$", ""),
    ]
    return rewrite(text, rules, held), stated
