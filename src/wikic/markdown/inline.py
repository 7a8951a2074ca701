"""Moving between Markdown and plain text, so that a source's words stay words."""

import html
import re
from collections.abc import Callable

from wikic.language.scripts import CJK as CJK
from wikic.language.scripts import width as width
from wikic.language.scripts import without_needless_spaces
from wikic.markdown.links import FOOTNOTE, SOURCE_MARKER, labels_only
from wikic.markdown.spans import INLINE, fences

_EMPHASIS = re.compile(
    r"(?<![\\*])(\*\*\*?)(?=\S)(.{1,500}?)(?<=[^\s\\])\1"
    r"|(?<![\\*A-Za-z0-9_])(\*|__?)(?=[^\s*_])(.{1,500}?)(?<=[^\s\\])\3(?![A-Za-z0-9_*])"
)
WITHDRAWN = re.compile(r"(?<!\\)(?:<!--.{0,2000}?-->|%%.{0,2000}?%%|~~(?=[^\s~]).{1,2000}?(?<=[^\s\\])~~)", re.S)
"""Text that its writer struck through or commented out. It says nothing."""
_FORMATTING_TAG = re.compile(r"(?<!\\)</?(?:a|b|br|em|font|i|mark|p|small|span|strong|sub|sup|u)\b[^<>]{0,300}>")
_MARKUP = re.compile(r"[\[\\*_~<&%]")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])|&(?:#\d{1,6}|#x[0-9a-fA-F]{1,5}|[a-zA-Z]{2,8});")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
_ACTIVE = re.compile(
    r"\\(?=[!-/:-@\[-`{-~]|$)|[`*]|\[(?=[\[^])|(?<=[\[^])\[|(?<=\])\(|(?<=\]):|%(?=%)|(?<=%)%|~(?=~)|\$(?=\$)"
    r"|(?<!\w)_|(?<!\S)#(?=[^\s\d])|&(?=#?\w+;)|(?<=kb):(?=//)"
)
_BLOCK_START = re.compile(r"^(?:[#>|=]|[-+](?=[\s-]|$))|^(\d+)([.)])(?=\s|$)")


def _outside_code(text: str, prose: Callable[[str], str], code: Callable[[str], str] = str) -> str:
    """Apply one function to the prose, with spans of code held out, and another to those spans."""
    if "`" not in text and "$" not in text:
        return prose(text)
    held: list[str] = []

    def hold(match: re.Match[str]) -> str:
        held.append(code(match[0]))
        return f"\x01{len(held) - 1}\x01"

    return re.sub(r"\x01(\d+)\x01", lambda match: held[int(match[1])], prose(INLINE.sub(hold, text)))


def one_line(text: str) -> str:
    """Text on one line, without control characters or needless spaces."""
    return without_needless_spaces(" ".join(_CONTROL.sub("", text).split()))


def _strip_markup(text: str) -> str:
    if not _MARKUP.search(text):
        return text
    text = labels_only(FOOTNOTE.sub("", SOURCE_MARKER.sub("", text) if "^[" in text else text))
    text = WITHDRAWN.sub("", _FORMATTING_TAG.sub(lambda tag: " " * tag[0].startswith("<br"), text))
    for _ in range(2):
        text = _EMPHASIS.sub(lambda match: match[2] or match[4], text)
    return _ESCAPED.sub(lambda match: match[1] or html.unescape(match[0]).replace("\x01", ""), text)


def plain(markdown: str) -> str:
    """What a piece of Markdown says, on one line. Inline code and formulas keep their marks."""
    return one_line(_outside_code(one_line(markdown), _strip_markup))


def _escape_prose(text: str) -> str:
    return re.sub(r"<(?=[A-Za-z/!?])", "&lt;", _ACTIVE.sub(r"\\\g<0>", text))


def _escape_code(span: str) -> str:
    return span if span.startswith("`") else _defuse_formula(span)


def _defuse_formula(formula: str) -> str:
    """A space changes no formula, and keeps it inert where formulas are read as prose."""
    return re.sub(r"<(?=[A-Za-z/!?])|\[(?=[\[^])|\](?=\()|%(?=%)", r"\g<0> ", formula)


def escape(text: str) -> str:
    """Plain text as Markdown that shows it: no link, tag, comment or block can come of it."""
    escaped = _outside_code(one_line(text), _escape_prose, _escape_code)
    return _BLOCK_START.sub(lambda m: f"{m[1]}\\{m[2]}" if m[1] else f"\\{m[0]}", escaped)


def cells(row: str) -> list[str]:
    """The cells of a table row, as Markdown."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def escape_cell(text: str) -> str:
    return _outside_code(one_line(text), _escape_prose, _escape_code).replace("|", "\\|")


def escape_block(block: str) -> str:
    """A table, formula or code block from a source, made safe to stand in a page."""
    if block.lstrip().startswith("$$"):
        return "$$\n" + _defuse_formula(re.sub(r"\n\s*", "\n", block.strip().strip("$").strip())) + "\n$$"
    if not next(fences(block), None):
        rows = (" | ".join(escape_cell(plain(cell)) for cell in cells(row)) for row in block.splitlines())
        return "\n".join(f"| {row} |" for row in rows)
    first, *lines = block.replace("\r\n", "\n").rstrip().split("\n")
    if lines and re.fullmatch(r"[\s>]*(`{3,}|~{3,})", lines[-1]):
        lines.pop()
    indent = len(first) - len(first.lstrip())
    code = "\n".join(line[indent:] if line[:indent].isspace() else line for line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    language = re.search(r"[`~] *([\w+-]+)", first)
    return f"{fence}{language[1] if language else ''}\n{code}\n{fence}"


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


def sentence_gap(before: str, after: str) -> str:
    """What stands between two sentences: a space, or nothing after a full-width stop."""
    closed = re.search(r"[。！？；][”’」』）]*(\[\^\w+\])*$", before[-200:])
    return "" if closed and not after.startswith(("(", ":")) else " "


def join_sentences(sentences: list[str]) -> str:
    return "".join(sentence_gap(sentences[at - 1], text) + text if at else text for at, text in enumerate(sentences))


def inert(text: str) -> str:
    """Text for frontmatter, where a backslash escapes nothing, Obsidian follows links and some sites show HTML."""
    return re.sub(r"\[(?=[\[^])|\](?=\()|<(?=[A-Za-z/!?])", r"\g<0> ", text)
