"""Moving between Markdown and plain text, so that a source's words stay words."""

import html
import re
from collections.abc import Callable
from functools import lru_cache

from wikic.language.scripts import CJK as CJK
from wikic.language.scripts import width as width
from wikic.language.scripts import without_needless_spaces
from wikic.markdown.links import FOOTNOTE, SOURCE_MARKER, labels_only
from wikic.markdown.plugins import defuse_code, fence_label
from wikic.markdown.raised import exponent, subscript
from wikic.markdown.spans import INLINE, fences

_EMPHASIS = re.compile(
    r"(?<![\\*])(\*\*\*?)(?=\S)(.{1,500}?)(?<=[^\s\\])\1"
    r"|(?<![\\*A-Za-z0-9_])(\*|__?)(?=[^\s*_])(.{1,500}?)(?<=[^\s\\])\3(?![A-Za-z0-9_*])"
)
WITHDRAWN = re.compile(
    r"(?<!\\)(?:<!--.{0,2000}?-->|%%.{0,2000}?%%|~~(?=[^\s~]).{1,2000}?(?<=[^\s\\])~~|\{--.{1,2000}?--\}"
    r"|<(del|s|strike)(?:\s[^<>]{0,300})?>.{0,2000}?</\1>"
    r"|<(\w+)\s(?:[^<>]{0,300}?(?:display: ?none|line-through)|(?:[^<>]{0,300}?\s)?hidden(?=[\s>=]))"
    r"[^<>]{0,300}>.{0,2000}?</\2>)",
    re.S,
)
"""Text that its writer struck through, hid or commented out. It says nothing."""
_FORMATTING_TAG = re.compile(r"(?<!\\)</?(?:(br|p)|a|b|em|font|i|ins|mark|small|span|strong|sub|sup|u)\b[^<>]{0,300}>")
_AUTOLINK = re.compile(r"(?<!\\)<(https?://[^\s<>]{1,2000})>")
_SHIFTED = re.compile(r"(?i)(?<!\\)<(su[bp])\b[^<>]{0,300}>(.{0,1000}?)</\1>")
# A link whose target a site generator fills in, as in [text]({% page "/x/" %}) or [text]({{< ref "x" >}}).
_TEMPLATED_TARGET = re.compile(r"\]\(\{[%{][^{}]{0,300}[%}]\}[^()\s]{0,300}\)")
# A number that is a link, and touches the word before it, is the mark of a note.
_NOTE_LINK = re.compile(r"(?<=[\w.,%)])(?:\[\d{1,3}\]\([^()\s]{1,500}\)|<a\s[^<>]{0,500}>\d{1,3}</a>)")
_CHECKBOX = re.compile(r"(?<!\\)<input\s[^<>]{0,300}checkbox[^<>]{0,300}>")
_MARKUP = re.compile(r"[\[\\*_~<&%{]")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&(?:#\d{1,6}|#x[0-9a-fA-F]{1,5}|[a-zA-Z]{2,8});")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
_TERMINAL_CODE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]{0,100}[ -/]?[@-~]|\x1b[\]P_^][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\x1b[ -/]?[0-~]"
    r"|[\x00-\x08\x0e-\x1b\x7f-\x9f]"
)
_ACTIVE = re.compile(
    r"\\(?=[!-/:-@\[-`{-~]|$)|[`*]|\[(?=[\[^])|(?<=[\[^])\[|(?<=\])\(|(?<=\]):|%(?=%)|(?<=%)%|~(?=~)|\$(?=\$)"
    r"|(?<!\w)_|(?<!\S)#(?=[^\s\d])|&(?=#?\w+;)|(?<=kb):(?=//)"
)
_MAY_BE_ACTIVE = re.compile(r"[\\`*\[\]%~$_#&</]")  # Each match above has one of these, and they are quick to find.
_BLOCK_START = re.compile(r"(?=[#>|=]|[-+](?:[\s-]|$))|\d+(?=[.)](?:\s|$))")


def _outside_code(text: str, prose: Callable[[str], str], code: Callable[[str], str] = str) -> str:
    """Apply one function to the prose, with spans of code held out, and another to those spans."""
    if "`" not in text and "$" not in text:
        return prose(text)
    held: list[str] = []

    def hold(match: re.Match[str]) -> str:
        held.append(code(match[0]))
        return f"\x01{len(held) - 1}\x01"

    return re.sub(r"\x01(\d+)\x01", lambda match: held[int(match[1])], prose(INLINE.sub(hold, text)))


def without_terminal_codes(text: str) -> str:
    """Text without control characters, or the colours, links and cursor moves that they begin."""
    return _TERMINAL_CODE.sub("", text)


def one_line(text: str) -> str:
    """Text on one line, without control characters or needless spaces."""
    if "\x1b" in text or "\x9b" in text:
        text = without_terminal_codes(text)
    return without_needless_spaces(" ".join((text if text.isprintable() else _CONTROL.sub("", text)).split()))


def _shifted(tag: re.Match[str]) -> str:
    """An exponent or index stays one. A raised link is the mark of a note, and goes."""
    words = _FORMATTING_TAG.sub("", html.unescape(tag[2])).strip("*_ ")
    if tag[1].lower() == "sub":
        return subscript(words)
    return "" if re.search(r"<a\s|\]\(|\[\^|\[\[", tag[2]) else exponent(words)


def _strip_markup(text: str) -> str:
    if not _MARKUP.search(text):
        return text
    if "<" in text or "%%" in text or "~~" in text or "{--" in text:
        text = WITHDRAWN.sub("", text)
    if "<" in text:
        text = _SHIFTED.sub(_shifted, text)
        text = _CHECKBOX.sub(lambda box: "[x] " if re.search(r"\schecked", box[0]) else "[ ] ", text)
    if "](" in text or "</a>" in text:
        text = _NOTE_LINK.sub("", _TEMPLATED_TARGET.sub("](#)", text))
    text = labels_only(FOOTNOTE.sub("", SOURCE_MARKER.sub("", text) if "^[" in text else text))
    if "<" in text:
        text = _FORMATTING_TAG.sub(lambda tag: " " if tag[1] else "", _AUTOLINK.sub(r"\1", text))
    for _ in range(2):
        if "*" in text or "_" in text:
            text = _EMPHASIS.sub(lambda match: match[2] or match[4], text)
    if "\\" not in text and "&" not in text:
        return text
    return _ESCAPED.sub(lambda match: match[1] or html.unescape(match[0]).replace("\x01", ""), text)


@lru_cache(maxsize=8192)
def plain(markdown: str) -> str:
    """What a piece of Markdown says, on one line. Inline code and formulas keep their marks."""
    return one_line(_outside_code(one_line(markdown), _strip_markup))


def _escape_prose(text: str) -> str:
    if not _MAY_BE_ACTIVE.search(text):
        return text
    return re.sub(r"<(?=[A-Za-z/!?%]|\\%)", "&lt;", _ACTIVE.sub(r"\\\g<0>", text))


def _escape_code(span: str) -> str:
    return defuse_code(span) if span.startswith("`") else _defuse_formula(span)


def _defuse_formula(formula: str) -> str:
    """A space changes no formula, and keeps it inert where formulas are read as prose."""
    return re.sub(r"<(?=[A-Za-z/!?%])|\[(?=[\[^])|\](?=\()|%(?=%)|`\s*\$(?==)|`(?=``)|~(?=~~)", r"\g<0> ", formula)


def escape(text: str) -> str:
    """Plain text as Markdown that shows it: no link, tag, comment or block can come of it."""
    return escape_block_start(_outside_code(one_line(text), _escape_prose, _escape_code))


def escape_block_start(line: str) -> str:
    """A line of Markdown that cannot be taken for a heading, quotation, table or list item."""
    return f"{start[0]}\\{line[start.end() :]}" if (start := _BLOCK_START.match(line)) else line


def cells(row: str) -> list[str]:
    """The cells of a table row, as Markdown."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def escape_cell(text: str) -> str:
    return _outside_code(one_line(text), _escape_prose, _escape_code).replace("|", "\\|")


def escape_block(block: str) -> str:
    """A table, formula or code block from a source, made safe to stand in a page."""
    block = without_terminal_codes(block)
    if block.lstrip().startswith("$$"):
        return "$$\n" + _defuse_formula(re.sub(r"\n\s*", "\n", block.strip().strip("$").strip())) + "\n$$"
    if not next(fences(block), None):
        rows = (" | ".join(escape_cell(plain(cell)) for cell in cells(row)) for row in block.splitlines())
        return "\n".join(f"| {row} |" for row in rows)
    first, *lines = block.replace("\r\n", "\n").rstrip().split("\n")
    if lines and re.fullmatch(r"[\s>]*(`{3,}|~{3,})", lines[-1]):
        lines.pop()
    indent = len(first) - len(first.lstrip())
    code = "\n".join(line[indent:] if line[:indent].isspace() else line for line in lines).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    language = re.search(r"[`~] *([\w+-]+)", first)
    return f"{fence}{fence_label(language[1]) if language else ''}\n{defuse_code(code)}\n{fence}"


def shorten(text: str, columns: int) -> str:
    """Text cut at a word, with an ellipsis, if it is wider than `columns`."""
    if width(text) <= columns:
        return text
    cut = text[:columns]
    while width(cut) >= columns:
        cut = cut[:-1]
    if re.match(r"[0-9A-Za-z,.]", text[len(cut)]):
        cut = re.sub(r"(?<![0-9A-Za-z,.'’-])[0-9A-Za-z,.'’-]{1,30}$", "", cut) or cut
    return cut.rstrip(" ,;:，、；：(（") + "…"


def is_lead_in(text: str) -> bool:
    """Whether some words end with a colon, and so introduce the list, table or block that follows."""
    return text.endswith((":", "："))


def sentence_gap(before: str, after: str) -> str:
    """What stands between two sentences: a space, or nothing after a full-width stop."""
    closed = not before.isascii() and re.search(r"[。！？；][”’」』）]*(\[\^\w+\])*$", before[-200:])
    return "" if closed and not after.startswith(("(", ":")) else " "


def join_sentences(sentences: list[str]) -> str:
    return "".join(sentence_gap(sentences[at - 1], text) + text if at else text for at, text in enumerate(sentences))


def inert(text: str) -> str:
    """Text for frontmatter, where a backslash escapes nothing, Obsidian follows links and some sites show HTML."""
    return re.sub(r"\[(?=[\[^])|\](?=\()|<(?=[A-Za-z/!?%])|`\s*\$(?==)", r"\g<0> ", text)
