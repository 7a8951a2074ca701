"""Org mode."""

import re
from textwrap import dedent

from wikic.data import layout
from wikic.markdown.raised import exponent, subscript
from wikic.sources import markup
from wikic.sources.formats.markups.rewriting import Held, Rule, between, callout, rewrite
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
        (between("="), lambda m: held.span(f"`{m[1]}`")),
        (between("~"), lambda m: held.span(f"`{m[1]}`")),
        (r"^(\*+) +(.*)", _headline),
        (between("*"), r"**\1**"),
        (between("+"), r"~~\1~~"),
        (between("/"), lambda m: m[0] if "/" in m[1] else f"*{m[1]}*"),
        (r"(?<=\w)\^(?:\{([^{}\n]+)\}|(-?\d+))", lambda m: exponent(m[1] or m[2])),
        (r"(?<=\w)_\{([^{}\n]+)\}", lambda m: subscript(m[1])),
        (r"\[fn:(\w+)\]", r"[^\1]"),
        (r"^\[\^(\w+)\] ", r"(\1) "),
        (r"^([ \t]*(?:[-+*]|\d+[.)]) +)\[([X-])\]", lambda m: m[1] + ("[x]" if m[2] == "X" else "[ ]")),
        (r"^([ \t]*[-+] .{1,200}?) :: ", r"\1: "),
        (r"(?:^[ \t]*\|.*\n)+", _table),
        (_block(r"\w+"), lambda m: callout("" if m[1].lower() in ("quote", "verse", "center") else m[1], dedent(m[3]))),
        (r"^[ \t]+(?![-+*\s] ?|\d+[.)] )|\x02|\\\\$", ""),
    ]
    return rewrite(text, rules, held), stated
