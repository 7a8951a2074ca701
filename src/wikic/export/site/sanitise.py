"""Keeping a page's text from becoming code. Everything rendered from a page passes through `clean`."""

import html
import re
from functools import cache
from html.parser import HTMLParser

import nh3

# Tags that a page may write itself. Any other is shown as the text that it is.
_WRITTEN = frozenset(
    """abbr b blockquote br caption center cite code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
    hr i ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary sup table tbody td tfoot th
    thead tr u ul var a img""".split()
)
_MATHML = frozenset(
    """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover""".split()
)
_MATH_ATTRIBUTES = set(
    """accent accentunder columnalign columnspacing depth display displaystyle fence form height linethickness
    lspace mathvariant maxsize minsize movablelimits notation rowspacing rspace scriptlevel stretchy width""".split()
)
_ATTRIBUTES = {
    "*": {"class", "title"},
    "a": {"href", "id", "aria-label", "data-card"},
    "img": {"src", "alt", "width", "loading"},
    "ol": {"start"},
    "details": {"open"},
    "span": {"id"},
    **{tag: {"tabindex"} for tag in ("div", "pre")},
    **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
    **{f"h{level}": {"id"} for level in range(1, 7)},
    **dict.fromkeys(_MATHML, _MATH_ATTRIBUTES),
}
_LOCAL_IMAGE = re.compile(r"(?:\.\./)*media/\w+\.\w+|data:image/[\w+.-]+;base64,[A-Za-z0-9+/=]+")


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _LOCAL_IMAGE.fullmatch(value) else None
    return None if name == "href" and re.match(r"(?i)[\s\x00-\x1f]*d\s*a\s*t\s*a\s*:", value) else value


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=set(_WRITTEN | _MATHML),
        attributes=_ATTRIBUTES,
        attribute_filter=_attribute,
        url_schemes={"http", "https", "mailto", "data"},
        link_rel="noopener noreferrer",
    )


def clean(markup: str) -> str:
    return _cleaner().clean(markup)


class Tag(HTMLParser):
    """One HTML tag that a page wrote."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.source, self.name, self.closes = source, "", False
        self.values: dict[str, str] = {}
        if re.match(r"</?[A-Za-z]", source):
            self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.values = tag, {name: value or "" for name, value in attrs}

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self.name, self.closes = tag, True

    def bare(self) -> str:
        """The tag without a class, id or style, so that a page cannot dress its text up as checked."""
        if self.name not in _WRITTEN:
            return html.escape(self.source)
        kept = ((name, self.values.get(name)) for name in ("colspan", "rowspan", "open", "start"))
        attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept if value is not None)
        return f"</{self.name}>" if self.closes else f"<{self.name}{attributes}>"
