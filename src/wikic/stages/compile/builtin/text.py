"""The part of a document that is worth quoting, and where it uses a name."""

import re
from collections.abc import Iterable, Iterator

from wikic.data.passages import Passage
from wikic.language import vocabulary
from wikic.language.cues import is_whole
from wikic.language.names import fold, mentions
from wikic.language.scripts import width
from wikic.markdown.inline import is_lead_in
from wikic.markdown.links import MARKDOWN_LINK
from wikic.stages.compile.builtin.statements import Statement, statement_about
from wikic.stages.compile.document import Document

_SHORT_NOTE = 12  # In sentences and items.
_SHORT_TEXT = 1000  # In columns, code and tables included.
_BYLINES = 12  # How many of a document's first passages may say where it came from.
_HEAD = 1000  # In characters: where a clipping gives its address.
_LONGEST_PROSE = 900
_APPARATUS = re.compile(rf"[\W\d]*{vocabulary.pattern('APPARATUS')}\W*", re.I)
_METADATA = re.compile(rf"\W*{vocabulary.pattern('METADATA_LABEL')} ?[:：]", re.I)
_ADDRESS = re.compile(rf"^\W*(?:\w*url|{vocabulary.pattern('METADATA_LABEL')})[*_ ]*[:：].*://", re.I | re.M)
_STAMP = re.compile(
    r"[:：] ?20\d\d-\d\d-\d\d(?!.*[.。]$)| \d+ \d+ [\dA-Z]| ∙ "
)  # A date, or a post's likes and replies.
_MARKUP = re.compile(r"\W*https?://\S+$|</?[a-z]+\b|!\[|\[[A-Z][^\]]{15,}\]")  # Also a converter's note in brackets.
_RUN_IN = re.compile(r"\s#{2,4} [A-Z]|\[\d\d:\d\d:\d\d")  # A heading, or a transcript's time, inside prose.
_PROMOTION = re.compile(vocabulary.pattern("PROMOTION"), re.I)


def _is_debris(passage: Passage) -> bool:
    """Whether prose is markup, promotion, or what was once a menu, a row of buttons, a picture or a table."""
    text, lines = passage.text, [len(line) for line in passage.quote.split("\n")]
    stacked = sum(3 * line < max(lines) for line in lines) > 2  # Lines that were wrapped are of like length.
    if stacked or len(text) > _LONGEST_PROSE or text.count("://") > 2 or re.search(r"[!-~]{200}|\(data:", text):
        return True
    marks = "`" not in text and (text.count("|") > 1 or text.count('="') > 1)
    return marks or bool(_MARKUP.match(text) or _PROMOTION.search(text))


def _is_byline(passage: Passage, title: str) -> bool:
    """Whether one of a document's first passages only repeats its title, or says where and when it appeared."""
    text, title = passage.text.rstrip("."), title.rstrip(".")
    echoes = title in (text, text.partition(": ")[2]) or (len(title) > 50 and (title in text or title.startswith(text)))
    stamped = passage.form != "item" and _STAMP.search(passage.text)
    return bool(echoes or stamped or _METADATA.match(text))


def _content(document: Document, clipped: bool) -> Iterator[int]:
    """Leaves out bylines, lists of contents and references, debris, and an excerpt of the text that follows.

    A clipping also loses its lists of links, and the fragments at its top and foot.
    """
    passages, prose = document.passages, [p for p in document.passages if p.form == "prose"]
    told = "\n".join(p.text for p in passages if not p.is_block)
    menus = sum(len(p.text) for p in prose if clipped and ("://" in p.text or _is_debris(p)))
    if 2 * menus > sum(len(p.text) for p in passages) or (clipped and len(_RUN_IN.findall(told)) > 2):
        return  # Mostly a site's menus, or text that has lost its structure.
    headings = {heading for passage in passages for heading in passage.headings}
    broken_off = (p for p in prose[: 2 * _BYLINES] if p.text.endswith(("...", "…")))
    excerpts = {p.paragraph for p in broken_off if document.text.count(p.quote.rstrip(".…")) > 1}
    for at, passage in enumerate(passages):
        text, item = passage.text, passage.form == "item"
        margin = clipped and not _BYLINES <= at < len(passages) - 2 and (not passage.heading or width(text) < 60)
        worded = is_lead_in(text) if margin else width(text) >= 24 or ":" in text or "：" in text
        said = (worded or item or is_whole(text, capital=False)) and not _is_debris(passage)
        quotable = passage.is_block or (said and not (at < _BYLINES and _is_byline(passage, document.title)))
        apparatus = passage.paragraph in excerpts or any(map(_APPARATUS.fullmatch, passage.headings))
        link = clipped and not passage.procedure and MARKDOWN_LINK.fullmatch(passage.quote)
        contents = item and (link or (text in headings and text not in passage.headings))
        if not contents and (passage.procedure or passage.warning or (quotable and not apparatus)):
            yield at


class Text:
    """Passages are given by their positions in the document.

    `content` are those worth quoting, and `prose` has the words of all that are no code, table or picture.
    `sentences` are the whole sentences among those that can be quoted apart from their section.
    A note `is_short` if it has no room for asides, and is no clipping: a copy of a web page.
    """

    def __init__(self, document: Document) -> None:
        self._passages = passages = document.passages
        clipped = bool(_ADDRESS.search(document.text, 0, _HEAD))
        self.content = list(_content(document, clipped))
        self.prose = {at: passages[at].text for at in self.content if not passages[at].is_block}
        told = [at for at in self.prose if not passages[at].procedure]
        whole = (at for at in told if not passages[at].depth and is_whole(self.prose[at], capital=False))
        self.sentences = {at: self.prose[at] for at in whole}
        self.size = sum(width(passage.text) for passage in passages)
        self.is_short = len(told) <= _SHORT_NOTE and self.size <= _SHORT_TEXT and not clipped
        self._lowered = {at: text.casefold() for at, text in self.prose.items()}
        self._joined = "\n".join(self.sentences.values())

    def is_proper_word(self, word: str) -> bool:
        """Whether a word has its capital inside a sentence too, and is never written without it."""
        inside = re.search(rf"(?:[a-z,] |[^\x00-\x7f] ?){re.escape(word)}\b", self._joined)
        return inside is not None and f" {word.lower()} " not in self._joined

    def has_in_lower_case(self, name: str) -> bool:
        return f" {name.lower()}" in self._joined

    def naming(self, name: str, places: Iterable[int] | None = None) -> list[int]:
        """The prose passages, or those of `places`, in which a name occurs."""
        stem, lowered = max(fold(name).split(), key=len, default="").removesuffix("y"), self._lowered
        likely = (at for at in (lowered if places is None else places) if at in lowered and stem in lowered[at])
        return [at for at in likely if mentions(self.prose[at], name)]

    def keeps_to(self, name: str) -> bool:
        """Whether at least one sentence in five has a name."""
        return 5 * len(self.naming(name, self.sentences)) >= len(self.sentences)

    def about(self, name: str, places: Iterable[int] | None = None) -> dict[int, Statement]:
        """The sentences, or those of `places`, that open with a name and say something of it."""
        naming = (at for at in self.naming(name, places) if at in self.sentences)
        return {at: statement for at in naming if (statement := statement_about(name, self.sentences[at]))}

    def definition(self, name: str, places: Iterable[int]) -> int | None:
        """The first sentence of `places` that says what a name is, and so could open its page."""
        about = self.about(name, places)
        return next((at for at in about if about[at].kind and self._passages[at].form != "item"), None)
