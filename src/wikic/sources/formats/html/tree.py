"""Parsing a page, and putting what would not survive as text (formulas, inline code, exponents) into text."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from wikic.errors import SourceError
from wikic.language.sentences import sentence_spans
from wikic.markdown.raised import exponent, subscript
from wikic.sources import markup

_ADVERT = re.compile(
    r"(?i)ads?|advert(?:s|isement|ising)?|adsbygoogle|sponsored|ad[-_](?:slot|banner|unit|box|container)"
)
_DECORATION = frozenset(
    """headerlink hash-link mw-editsection linenos lineno line-numbers-rows katex-html MathJax_Preview MathJax
    rouge-gutter linenodiv hljs-ln-numbers MathJax_Display MathJax_CHTML MathJax_SVG
    sr-only visually-hidden screen-reader-text""".split()
)
_MATHML = {
    "msup": "{}^{{{}}}", "msub": "{}_{{{}}}", "msubsup": "{}_{{{}}}^{{{}}}", "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}", "munder": "{}_{{{}}}", "mover": "{}^{{{}}}", "munderover": "{}_{{{}}}^{{{}}}",
}  # fmt: skip
_FORMULA = re.compile(r"(?i)(?:^| )(?:latex|tex|math|ql-img-\w+-(?:formula|equation)) |latex\.php|/equation\?|codecogs")
_CALLOUT = re.compile(r"(?i)\b(?:note|tip|warning|caution|danger|important|admonition|callout|footnotes?)\b")
_ROLES = {"table": "table", "row": "tr", "columnheader": "th", "rowheader": "th", "cell": "td"}
_UNSEEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden")
_FOLDED = re.compile(r"(?i)tab|panel|collaps|accordion|answer|until-found")
_STYLED = {"del": r"line-through", "sup": r"vertical-align:\s*super", "sub": r"vertical-align:\s*sub"}
_BOXES = (
    "//input[@type='checkbox'][not(contains(@class, 'toggle'))] | //en-todo | //*[@role='checkbox'] | "
    "//li[@data-checked or @data-inline-task-id] | //*[contains(@class, 'checkbox-o')] | "
    "//ul[contains(@style, '--en-todo')]/li"
)
_TICKED = re.compile(
    r"(?:^| )(?:(?:aria-|data-)?checked=(?!false|mixed)|class=.*\b(?:checkbox-on|checked)\b)|-checked: ?true"
)
_HEAD = ("title", "meta", "link", "base", "style", "script", "noscript", "template")
_INLINE = ("span", "a", "sup", "small", "i", "b", "em", "strong")


def parse(text: str) -> HtmlElement:
    # Browsers show what follows a stray closing tag of the document, and the parser would drop it.
    text = re.sub(r"(?i)</(?:body|html)\s*>|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)
    text = re.sub("\xad|&shy;", "", text)
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        tree = document_fromstring(text.encode(errors="replace"), parser, ensure_head_body=True)
    except etree.LxmlError:
        raise SourceError("The page is empty. Check the address, or save the page again.") from None
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise SourceError("Its HTML is nested too deeply to be read whole. Save it from a browser, or print it to PDF.")
    _close_head(tree)
    return tree


def _close_head(tree: HtmlElement) -> None:
    """A page may leave out <body>, and the parser then keeps newer tags, such as <main>, in the head."""
    head, body = tree.find("head"), tree.find("body")
    if head is not None and body is not None and (stray := [child for child in head if child.tag not in _HEAD]):
        stray[-1].tail, body.text = (stray[-1].tail or "") + (body.text or ""), None
        body[:0] = stray


def _latex(element: HtmlElement, depth: int = 0) -> str:
    """Presentation MathML, for pages that do not carry the formula's source."""
    if depth > 50 or not len(element):
        return str(element.text_content()).strip()
    parts = [_latex(child, depth + 1) for child in element if not child.tag.startswith("annotation")]
    form = _MATHML.get(element.tag, "")
    if form and len(parts) == len(re.findall(r"\{\d?\}", form)):
        return form.format(*parts)
    if element.tag == "mtable":
        return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
    return (
        f"\\sqrt{{{' '.join(parts)}}}"
        if element.tag == "msqrt"
        else (" & " if element.tag == "mtr" else " ").join(parts)
    )


def _become(element: HtmlElement, text: str, tag: str = "span") -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = tag, re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", text)


def _formulas(tree: HtmlElement) -> None:
    for element in list(tree.iter("math", "script")):
        kind = element.get("type", "")
        if element.tag == "script" and not kind.startswith("math/tex"):
            continue
        source = element.xpath("string(.//annotation[contains(@encoding, 'tex')])") or element.get("alttext")
        latex = " ".join((source or _latex(element)).split())
        mark = "$$" if element.get("display") == "block" or "display" in kind else "$"
        # MathML is often hidden in a wrapper, beside a picture of itself.
        wrapper = next(iter(element.xpath("ancestor::*[position() < 3][contains(@class, 'math')]")), None)
        alone = wrapper is not None and wrapper.text_content().strip() == element.text_content().strip()
        _become(wrapper if alone else element, f"{mark}{latex}{mark}" if latex else "")


def _is_hidden(element: HtmlElement) -> bool:
    return "hidden" in element.attrib or bool(_UNSEEN.search(element.get("style", "")))


def _opens(element: HtmlElement) -> bool:
    """Whether a hidden block is one that a click or a script brings into view: a tab, an answer or the page itself."""
    described = " ".join(element.get(name, "") for name in ("role", "class", "hidden"))
    if _FOLDED.search(described) or "aria-labelledby" in element.attrib or element.find(".//pre") is not None:
        return True
    return element.tag not in ("p", "li", "tr") and len(element.text_content()) > 500


def _is_noise(element: HtmlElement) -> bool:
    names = [*element.get("class", "").split(), element.get("id", "")]
    if not _DECORATION.isdisjoint(names) or (element.tag == "td" and "gutter" in names):
        return True
    if _is_hidden(element) and (element.tag in _INLINE or not _opens(element)):
        return True
    # The id of a section or heading is made from its title, and that may well be "Advertising".
    titled = element.tag in ("section", "h1", "h2", "h3", "h4", "h5", "h6")
    return any(map(_ADVERT.fullmatch, names[:-1] if titled else names)) and len(element.text_content()) < 500


def _pictures(tree: HtmlElement) -> None:
    """The description of a picture that stands for a formula, or for all that a table's cell says."""
    for picture in tree.xpath("//img[normalize-space(@alt)]"):
        words, parent = " ".join(picture.get("alt").split()), picture.getparent()
        if _FORMULA.search(f"{picture.get('class', '')} {picture.get('src', '')[:200]}"):
            _become(picture, f"${words.strip('$')}$")
        elif parent.tag == "td" and len(parent) == 1 and len(words) < 30 and not parent.text_content().strip():
            _become(picture, words)
    for element in tree.xpath("//span[@data-tex]"):
        _become(element, f"${' '.join(element.get('data-tex').split())}$")


def _roles(tree: HtmlElement) -> None:
    """Elements take the tag of the part that they play."""
    for element in tree.xpath("//div[@role] | //span[@role]"):
        element.tag = _ROLES.get(element.get("role"), element.tag)
    for element in tree.iter("aside"):
        if _CALLOUT.search(f"{element.get('class', '')} {element.get('role', '')}"):
            element.tag = "blockquote"
    for title in tree.xpath("//p[contains(@class, 'admonition-title')][following-sibling::*[1][self::p]]"):
        text = title.getnext()  # A warning must be known as one wherever it is quoted.
        text.text = f"{title.text_content().strip().rstrip(':：!')}: {text.text or ''}"
        title.drop_tree()
    for heading in tree.iter("h2", "h3", "h4", "h5", "dt"):  # The questions of a page that folds its answers away.
        for button in heading.iter("button"):
            button.tag = "span" if button.text_content().strip() == heading.text_content().strip() else "button"


def _anchors(tree: HtmlElement) -> None:
    """A manual makes ids from its headings. There, "menus" or "comments" is a subject, and not the part's purpose."""
    anchors = []
    for heading in tree.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        title = markup.letters(heading.text_content()).lstrip("0123456789")
        for element in (heading, heading.getparent()):
            if title and markup.letters(element.get("id", "")).lstrip("0123456789") == title:
                anchors.append(element)
    for element in anchors if len(anchors) >= 3 else ():
        element.attrib.pop("id", None)


def _opens_a_menu(box: HtmlElement) -> bool:
    if box.xpath("boolean(ancestor::li | ancestor::td | ancestor::p | ancestor::label)"):
        return False
    return _is_hidden(box) or not ((box.tail or "").strip() or box.xpath("normalize-space(following-sibling::*[1])"))


def _ticks(tree: HtmlElement) -> None:
    """A box is written as in Markdown, so that a task that is still open is not read as a fact."""
    for box in tree.xpath(_BOXES):
        stated = " ".join(f"{name}={value}" for name, value in box.items())
        tick = "[x] " if _TICKED.search(stated) else "[ ] "
        if box.tag == "input" and _opens_a_menu(box):
            continue
        if not box.text_content().strip():
            _become(box, tick)
        elif not box.xpath("boolean(.//input[@type='checkbox'])"):
            box.text = tick + (box.text or "")
    # Editors put the box and its words in blocks of their own.
    for item in tree.xpath("//li[starts-with(normalize-space(), '[ ]') or starts-with(normalize-space(), '[x]')]"):
        etree.strip_tags(item, "div", "p")
    for form in tree.xpath("//table[count(.//tr) = 1][contains('☐☑☒', substring(normalize-space(), 1, 1))]"):
        if words := form.text_content().strip():
            _become(form, words, "p")


def _shifted_and_struck(tree: HtmlElement) -> None:
    for element in tree.xpath("//body//*[@style]"):
        tag = next((tag for tag, style in _STYLED.items() if re.search(style, element.get("style"))), None)
        if tag and element.tag in _INLINE:
            element.tag = tag
        elif tag == "del":
            _strike(element)
    for element in list(tree.iter("sup", "sub")):
        words = element.text_content().strip()
        if element.tag == "sub":
            _become(element, subscript(element.text_content()))
        elif words.isdecimal() and element.xpath("boolean(.//a[@href] | parent::a[@href])"):
            _become(element, f"[{words}]")  # The mark of a note.
        elif words and (raised := exponent(words)) != words:
            _become(element, raised)
    for link in tree.xpath("//a[starts-with(@href, '#')][string-length() < 4][number() > 0][not(ancestor::pre)]"):
        if link.xpath("string(preceding-sibling::node()[1])")[-1:].strip():
            _become(link, f"[{link.text_content().strip()}]")
    for element in reversed(list(tree.iter("del", "s", "strike"))):
        _strike(element)


def _strike(element: HtmlElement) -> None:
    """Each sentence is marked, since each may be quoted alone."""
    words = " ".join(element.text_content().split())
    if words:
        marked = " ".join(markup.struck(words[start:end]) for start, end in sentence_spans(words))
        _become(element, marked, element.tag if element.tag in ("p", "li", "td", "div") else "span")


def prepare(tree: HtmlElement) -> None:
    _formulas(tree)
    _pictures(tree)
    _roles(tree)
    _anchors(tree)
    _ticks(tree)
    for element in tree.xpath("//body//*[@class or @id or @style or @hidden]"):
        if _is_noise(element):
            _become(element, "")
    for element in list(tree.iter("rt", "rp")):
        _become(element, "")
    _shifted_and_struck(tree)
    for element in list(tree.iter("code", "kbd", "tt", "samp")):
        words = element.text_content().strip()
        if words and "`" not in words and next(element.iterancestors("pre"), None) is None:
            if next(element.iter("pre", "p", "div", "br"), None) is None:
                _become(element, f"`{' '.join(words.split())}`")
            elif element.tag == "code":
                element.tag = "pre"
