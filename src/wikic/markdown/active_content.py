"""Finding HTML and links that run code when a page is shown."""

import html
import re
from dataclasses import dataclass

from wikic.markdown.spans import blank, verbatim

_TAG = re.compile(r"""<(?<!\\<)([A-Za-z][\w:-]*)(?=[\s/>]|$)((?:"[^"]{0,2000}"|'[^']{0,2000}'|[^<>]){0,2000}+)>?""")
_ELEMENTS = frozenset(["script", "iframe", "object", "embed", "applet"])
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']*)""")
_DESTINATION = re.compile(r"[\]<](?<!\\.)(?:(?<=<)|\(\s*<?|:[ \t]*<?)([^\s<>()]{5,200})")
_MAY_HAVE_SCHEME = re.compile(r"\][(:]\s*(?!https?:)[^\s<>():&]{0,200}[:&]")
_ADDRESSES = frozenset(["href", "src", "action", "formaction", "data", "xlink:href", "to", "values"])
_SCHEMES = ("javascript:", "vbscript:", "data:text/html")


@dataclass(frozen=True, slots=True)
class Script:
    """`kind` is "<script> tag", "onerror handler", "javascript: link" or the like."""

    kind: str
    start: int
    end: int


def _active_scheme(address: str) -> str | None:
    bare = re.sub(r"[\x00-\x20\"'\\]", "", html.unescape(address)).lower()
    return next((f"{scheme} link" for scheme in _SCHEMES if bare.startswith(scheme)), None)


def _active_tag(name: str, attributes: str) -> str | None:
    if name in _ELEMENTS:
        return f"<{name}> tag"
    for key, value in _ATTRIBUTE.findall(attributes):
        if re.fullmatch("on[a-z]{3,30}", key.lower()):
            return f"{key.lower()} handler"
        if key.lower() in _ADDRESSES and (kind := _active_scheme(value)):
            return kind
    return None


def find_scripts(text: str) -> list[Script]:
    """Active HTML and script links, in order. Code is only shown, so it does not count.

    Formulas and `%%` comments do count, since many renderers read them as prose.
    """
    if "<" not in text and not _MAY_HAVE_SCHEME.search(text):
        return []
    prose = blank(text, [(start, end) for start, end in verbatim(text) if not text.startswith(("$", "%%"), start)])
    found = [Script(kind, *tag.span()) for tag in _TAG.finditer(prose) if (kind := _active_tag(tag[1].lower(), tag[2]))]
    found += [Script(kind, *link.span()) for link in _DESTINATION.finditer(prose) if (kind := _active_scheme(link[1]))]
    return sorted({script.start: script for script in found}.values(), key=lambda script: script.start)
