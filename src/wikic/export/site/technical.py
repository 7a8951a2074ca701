"""Code with colours, and formulas as MathML, which needs no script and no font download."""

import html
import re
from functools import lru_cache
from typing import Any

_LONGEST_COLOURED = 20_000


@lru_cache(maxsize=256)
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=1)
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)


def code(text: str, language: str) -> str:
    lexer = _lexer(language.lower()) if language and len(text) < _LONGEST_COLOURED else None
    if lexer is None:
        return f'<pre tabindex="0"><code>{html.escape(text)}</code></pre>\n'
    from pygments import highlight

    return f'<pre tabindex="0"><code>{highlight(text, lexer, _formatter())}</code></pre>\n'


def formula(latex: str, display: bool) -> str:
    """One that cannot be converted is shown as it was written."""
    from latex2mathml.converter import convert_to_element

    try:
        markup = _mathml(convert_to_element(latex, display="block" if display else "inline"))
    except Exception:  # The converter has no base class for its errors, and also raises built-in ones.
        markup = f"<code>{html.escape(latex)}</code>"
    return f'<span class="formula">{markup}</span>' if display else markup


def _mathml(element: Any) -> str:
    """The converter leaves character references in its text, and its own output unescapes all else with them."""
    text = re.sub(r"&amp;(#x[0-9A-Fa-f]+;)", r"&\1", html.escape(element.text or ""))
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.attrib.items() if name != "class")
    return f"<{element.tag}{attributes}>{text}{''.join(map(_mathml, element))}</{element.tag}>"
