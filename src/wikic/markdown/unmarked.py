"""What people paste into a note without marking it up, and Markdown would take for one long paragraph."""

import re

from wikic.markdown.spans import blank, fences

TABBED_ROWS = re.compile(r"(?m)(?:^\t?[^\s\0|][^\t\n]*+\t[^\S\n]*+\S.*+(?:\n|\Z))(?:^[^\s\0|][^\t\n]*+\t.*+(?:\n|\Z))+")
TREE = re.compile(
    r"(?m)(?:^(?:\S{1,200}(?<![:：.。])|\.)\n)?"
    r"(?:^[ \t│|\xa0]*+(?:[├└]─+|[|`+\\]-{2,4}) ?[^\s|+-].*+(?:\n|\Z)(?:^[ \t│\xa0]*│\n)?){2,}"
)
# Mail and some editors wrap the encoded text in lines of one length.
EMBEDDED_FILE = re.compile(
    r"data:[\w.+/-]{1,100}(?:;[\w=.-]{1,100})*;base64, ?((?:[\w+/%-]{60,}+\n(?=[\w+/=]))*+[\w+/=%-]*+)", re.A
)


def has_unmarked(text: str) -> bool:
    if ";base64," in text and any(len(found[1]) >= 60 for found in EMBEDDED_FILE.finditer(text)):
        return True
    if "\t" not in text and "─" not in text:
        return False
    prose = blank(text, list(fences(text)))
    return bool(TABBED_ROWS.search(prose) or TREE.search(prose))
