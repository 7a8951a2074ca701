"""What a piece of Markdown still is after a formatter has been over it.

Formatters wrap lines, pad tables, swap `*` for `_`, change escapes and bullets, and lay out code in the languages
that they know. Each function here gives a value that none of that changes.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_QUOTE_PREFIX = re.compile(r"\n[ \t]*(?:>[ \t]*)+")
_FENCE_LINE = re.compile(r"[^`~\n]*(?:`{3,}|~{3,})[ \t]*([\w+-]*)")
# The languages in which Prettier rewrites a code block, and not only its white space.
_REWRITTEN = re.compile(
    r"(?i)[cm]?[jt]sx?|javascript|typescript|flow|json[c5]?|ya?ml|s?css|less|html|vue|graphql|gql|mdx?|markdown"
)
_CODE_TOKEN = re.compile(r"(?P<hex>(?:#|\b0[xX])[0-9A-Fa-f]+\b)|(?P<number>-?\d*\.?\d+)|[^\W_]+|[=<>!+&|%^?@$]")


def unquoted(text: str) -> str:
    """Text without the `>` that begins each wrapped line of a quotation."""
    return _QUOTE_PREFIX.sub("\n", text) if ">" in text else text


def _code_token(token: re.Match[str]) -> str:
    if token["number"] and "." in token[0]:
        return re.sub(r"^(-?)\.", r"\g<1>0.", token[0]).rstrip("0").rstrip(".")
    return token[0].lower() if token["hex"] or len(token[0]) == 1 else token[0]


def code_key(block: str) -> str:
    """A fenced block's code, without its fences, label and layout."""
    opening, *lines = (unquoted(block) if block.lstrip().startswith(">") else block).split("\n")
    if lines and _FENCE_LINE.fullmatch(lines[-1].rstrip()):
        lines.pop()
    code, fence = "\n".join(lines), _FENCE_LINE.match(opening)
    if fence and _REWRITTEN.fullmatch(fence[1]):
        return "```" + " ".join(map(_code_token, _CODE_TOKEN.finditer(code)))
    return "```" + "".join(code.split())


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


@lru_cache(maxsize=4096)
def inline_form(markdown: str) -> str:
    """Inline Markdown as it parses: its words, and where its emphasis, code and links begin and end."""
    parts = []
    for token in _parser().parseInline(unquoted(markdown))[0].children or ():
        if token.type in ("text", "html_inline"):
            parts.append(token.content)
        elif token.type != "softbreak" and token.markup != "autolink":
            parts.append(f"\0{token.type}{token.attrs}{token.content}\0")
    return "".join("".join(parts).split())


def marker_form(marker: str) -> str:
    """A list's or quotation's marker, whatever its bullet, number and indent."""
    bare = re.sub(r"\d+[.)]", "1.", re.sub(r"[*+]", "-", re.sub(r"[>\s]", "", marker)))
    return f" {bare}" if marker.startswith(("  ", "\t")) else bare
