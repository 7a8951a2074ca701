"""Pages and raw sources, taken apart for showing."""

import re
from dataclasses import dataclass
from functools import cached_property

from wikic.data import layout
from wikic.language import labels
from wikic.language.sentences import lead_sentence
from wikic.language.words import language_of
from wikic.markdown import frontmatter
from wikic.markdown.blocks import Block, blocks_from, heading_text
from wikic.markdown.inline import one_line, plain, shorten
from wikic.markdown.links import Link, find_links, is_link
from wikic.markdown.spans import fences, verbatim
from wikic.workspace.postings import page_title

INLINE_NOTE = re.compile(r"(?<![\\\[])\^\[((?:[^\[\]\n]|\[\[[^\[\]\n]{1,300}\]\]){1,500})\](?!\()")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BACKLINKS = labels.spellings(labels.BACKLINKS)


def printable(text: str) -> str:
    """Text that HTML, XML and UTF-8 can all hold. Offsets stay as they are."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def web_address(text: str) -> str:
    """The text if it is an http or https URL, else ""."""
    return text if re.fullmatch(r"(?i)https?://[^\s<>\"]+", text) else ""


def comments(text: str) -> list[tuple[int, int]]:
    """The spans of `<!-- -->` and `%% %%`, which their writer does not expect anyone to see."""
    if "<!--" not in text and "%%" not in text:
        return []
    return [(start, end) for start, end in verbatim(text) if text.startswith(("<!--", "%%"), start)]


def without_comments(text: str) -> str:
    edges = [0, *(edge for span in comments(text) for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def blank_backlinks(body: str) -> str:
    """A body without its list of backlinks, which may name pages that are left out. Offsets stay."""
    headings = [body.index(heading) for heading in _BACKLINKS if heading in body]
    if not headings:
        return body
    inside, parts, position = False, [], 0
    for block in blocks_from(body, min(headings)):
        if block.kind == "heading":
            inside = heading_text(body, block) in _BACKLINKS
        if inside and (block.kind == "heading" or _is_only_a_link(body, block)):
            parts += [body[position : block.start], "\n" * (block.end - block.start)]
            position = block.end
    return "".join(parts) + body[position:]


def _is_only_a_link(body: str, block: Block) -> bool:
    return block.kind == "item" and is_link(body[block.content : block.end])


@dataclass
class Page:
    """A Markdown file outside `raw/`."""

    path: str
    text: str

    @cached_property
    def document(self) -> frontmatter.Document:
        return frontmatter.parse(self.text)

    @cached_property
    def body(self) -> str:
        return blank_backlinks(self.document.body)

    @property
    def tidy_body(self) -> str:
        """The body without comments, or the gap where its backlinks were."""
        return without_comments(self.body if self.body == self.document.body else re.sub(r"\n{6,}", "\n\n", self.body))

    @cached_property
    def title(self) -> str:
        return self._clean(page_title(self.path, self.document)) or layout.stem(self.path)

    @property
    def folder(self) -> str:
        return self.path.partition("/")[0] if "/" in self.path else ""

    @property
    def type(self) -> str:
        return self.field("type")

    @cached_property
    def summary(self) -> str:
        stated = self.field("summary") or self.field("description")
        return shorten(stated or self._clean(lead_sentence(INLINE_NOTE.sub("", self.body[:3000]))), 240)

    @property
    def gist(self) -> str:
        """The summary for a place that shows no Markdown."""
        return self.summary.replace("`", "")

    @cached_property
    def language(self) -> str:
        return language_of(self.title + " " + plain(self.body[:1500]))

    @cached_property
    def links(self) -> list[Link]:
        """Those in the frontmatter too."""
        return find_links(self.document.head) + find_links(self.body)

    def field(self, key: str) -> str:
        return self._clean(self.document.text(key))

    def items(self, key: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self._clean, self.document.items(key)))))

    @staticmethod
    def _clean(text: str) -> str:
        return printable(one_line(text))


class Raw(Page):
    """A source document. `text` is empty for one that is not text."""

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Each line with its offset."""
        found, offset = [], 0
        for line in self.text.removesuffix("\n").split("\n"):
            found.append((offset, line.removesuffix("\r")))
            offset += len(line) + 1
        return found

    @cached_property
    def first_line(self) -> int:
        """Where its text begins. A web clipping has frontmatter of its own, after wikic's."""
        clipped = frontmatter.parse(self.document.body.lstrip())
        body = clipped.body if clipped.meta else self.document.body
        return self.text.count("\n", 0, len(self.text) - len(body)) + 1

    @cached_property
    def fences(self) -> list[tuple[int, int]]:
        return list(fences(self.text))

    @property
    def url(self) -> str:
        return next(filter(None, (web_address(self.field(key)) for key in ("source_url", "url", "source"))), "")
