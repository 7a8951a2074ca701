"""Markdown as HTML.

wikic's own parsers find the links, footnotes and formulas, so that they mean here what they mean to lint.
Each is swapped for a placeholder while markdown-it renders the rest.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Protocol

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from wikic.export.documents import INLINE_NOTE, printable
from wikic.export.site import addresses, technical
from wikic.export.site.sanitise import Tag, clean
from wikic.language.sentences import LABELLED
from wikic.markdown.inline import CJK
from wikic.markdown.links import FOOTNOTE, Link, find_links
from wikic.markdown.spans import blank, verbatim

# Punctuation at both ends, so that emphasis opens and closes beside it as it would beside a bracket.
_HELD = re.compile("⸌\ue000(\\d+)⸍")
_LETTER = "\ue001"
_RESERVED = re.compile("[\ue000\ue001]|&#0*57344;|&#x0*e000;", re.I)
_TIGHT_BOLD = re.compile(r"\*\*(?=[^\s*])([^*\n]{1,300})(?<=\S)\*\*")
_CHINESE = re.compile(f"[{CJK}]")
_WRAPPED_CHINESE = re.compile(f"[{CJK}，。；、][{CJK}]")
_BARE_URL = re.compile(r"(?<![^\s（：，。(])(?<!\]\()(?<!\]: )https?://[!#-'*-;=?-Z^_a-z~]*[\w/#=](?<=[ -~])")
_BLOCK_ID = re.compile(r"(?<= )\^[A-Za-z0-9-]{1,40}(?=\r?$)", re.M)
_CALLOUT = re.compile(r"^(?: {0,3}>)+ ?(\[!([\w-]{1,30})\][+-]? *([^\n\[\0]*))", re.M)
_TASK = re.compile(r"^[ \t>]*(?:[-*+]|\d{1,3}[.)]) +(\[[ xX]\]) ", re.M)
_HIGHLIGHT = re.compile(r"(?<![=\w])==(?=[^\s=])([^=\n\0]{1,300})(?<=\S)==(?!=)", re.A)


@dataclass(frozen=True)
class Replacement:
    """HTML that stands for the text from `start` to `end`. With none, that text is dropped."""

    start: int
    end: int
    markup: str = ""
    after: str = ""


class Context(Protocol):
    """How the page being rendered turns its links, images and footnotes into HTML."""

    def wikilink(self, link: Link) -> str: ...

    def opening(self, destination: str) -> str:
        """The tag that opens an ordinary link."""

    def image(self, source: str, alt: str, width: str) -> str: ...

    def footnote(self, label: str, at: int) -> str | None: ...

    def inline_note(self, text: str) -> str: ...


@dataclass(frozen=True)
class Heading:
    level: int
    id: str
    text: str


@dataclass
class _State:
    context: Context
    held: list[tuple[str, str]] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    ids: dict[str, int] = field(default_factory=dict)

    def shown(self, text: str) -> str:
        return _HELD.sub(lambda match: self.held[int(match[1])][0], html.escape(text, quote=False))

    def written(self, text: str) -> str:
        """Put the original text back, where markdown-it found code or an address in what we took for prose."""
        return _HELD.sub(lambda match: self.held[int(match[1])][1], text).replace(_LETTER, "")


def _verbatim_swaps(text: str, spans: list[tuple[int, int]]) -> Iterator[Replacement]:
    for start, end in spans:
        if text.startswith(("<!--", "%%"), start):
            yield Replacement(start, end)
        elif text[start] == "$":
            latex = re.sub(r"\n[ \t]*>+", "\n", text[start:end].strip("$"))
            yield Replacement(start, end, technical.formula(latex.strip(), text.startswith("$$", start)))


def _reference_swaps(text: str, prose: str, context: Context, dropped: Sequence[Replacement]) -> Iterator[Replacement]:
    """In reading order, since footnotes are numbered as they are met."""
    prose = blank(prose, sorted((swap.start, swap.end) for swap in dropped))
    for match in sorted([*FOOTNOTE.finditer(prose), *INLINE_NOTE.finditer(prose)], key=re.Match.start):
        if match.re is INLINE_NOTE:
            yield Replacement(*match.span(), context.inline_note(text[match.start(1) : match.end(1)]))
        elif markup := context.footnote(match[1], match.start()):
            yield Replacement(*match.span(), markup)
    for link in find_links(text):
        if not link.markdown and prose[link.start] != "\0":
            yield Replacement(link.start, link.end, context.wikilink(link))


def _obsidian_swaps(prose: str) -> Iterator[Replacement]:
    for match in _CALLOUT.finditer(prose):
        title = html.escape(match[3].strip("* \r") or match[2].capitalize())
        yield Replacement(*match.span(1), f'<strong class="callout">{title}</strong>')
    for match in _TASK.finditer(prose):
        yield Replacement(*match.span(1), "☐" if match[1] == "[ ]" else "☑")
    for match in _BLOCK_ID.finditer(prose):
        yield Replacement(*match.span(), f'<span id="{addresses.anchor_id(match[0])}"></span>')
    for match in _HIGHLIGHT.finditer(prose):
        yield from (
            Replacement(match.start(), match.start(1), "<mark>"),
            Replacement(match.end(1), match.end(), "</mark>"),
        )
    for match in _BARE_URL.finditer(prose):
        address = html.escape(match[0])
        yield Replacement(*match.span(), f'<a class="external" href="{address}">{address}</a>')


def _hold(text: str, swaps: list[Replacement], state: _State) -> str:
    parts, position = [], 0
    for swap in sorted(swaps, key=lambda swap: (swap.start, swap.start < swap.end, -swap.end)):
        if swap.start >= position:
            parts += [text[position : swap.start], f"⸌\ue000{len(state.held)}⸍" if swap.markup else "", swap.after]
            state.held.append((swap.markup, text[swap.start : swap.end]))
            position = swap.end
    held = "".join(parts) + text[position:]
    # CommonMark does not close bold text that ends in punctuation if a letter follows at once, as in Chinese.
    return _TIGHT_BOLD.sub(rf"**{_LETTER}\1{_LETTER}**", held) if "**" in held and _CHINESE.search(held) else held


def _heading(tokens: list[Token], state: _State) -> str:
    token, inline = tokens
    words = "".join(child.content for child in inline.children or () if child.type in ("text", "code_inline"))
    text = html.unescape(re.sub(r"<sup>.*?</sup>|<[^<>]*>", "", state.shown(words))).replace(_LETTER, "").strip()
    name = addresses.heading_id(text)
    state.ids[name] = count = state.ids.get(name, 0) + 1
    heading = Heading(max(2, int(token.tag[1])), name if count == 1 else f"{name}--{count}", text)
    state.headings.append(heading)
    return f'<h{heading.level} id="{heading.id}">'


def _written_tag(source: str, state: _State) -> str:
    tag = Tag(state.written(source))
    if tag.name == "img":
        return state.context.image(*(tag.values.get(name, "") for name in ("src", "alt", "width")))
    return state.context.opening(tag.values.get("href", "")) if tag.name == "a" and not tag.closes else tag.bare()


def _cell(token: Token) -> str:
    side = str(token.attrs.get("style", "")).removeprefix("text-align:")
    return f'<{token.tag} class="{side}">' if side else f"<{token.tag}>"


def _fence(token: Token, state: _State) -> str:
    text, language = state.written(token.content), next(iter(token.info.split()), "")
    return technical.formula(text, True) if language == "math" else technical.code(text, language)


def _line_breaks(state: StateCore) -> None:
    """Keep line breaks between lines that begin with labels, and drop those inside Chinese text."""
    for inline in (token for token in state.tokens if token.children and "\n" in token.content):
        children, apart = inline.children or [], all(map(LABELLED.match, inline.content.split("\n")))
        for before, token, after in zip(children, children[1:], children[2:], strict=False):
            if token.type == "softbreak" and apart:
                token.type = "hardbreak"
            elif token.type == "softbreak" and _WRAPPED_CHINESE.fullmatch(before.content[-1:] + after.content[:1]):
                token.type = "text"


_RULES: dict[str, Any] = {
    "text": lambda token, state: state.shown(token.content),
    "code_inline": lambda token, state: f"<code>{html.escape(state.written(token.content))}</code>",
    "fence": _fence,
    "code_block": _fence,
    "html_inline": lambda token, state: _written_tag(token.content, state),
    "link_open": lambda token, state: state.context.opening(str(token.attrs["href"])),
    "image": lambda token, state: state.context.image(str(token.attrs["src"]), state.written(token.content), ""),
    "heading_close": lambda token, state: f"</h{state.headings[-1].level}>\n",
    "table_open": lambda token, state: '<div class="wide" tabindex="0"><table>',
    "table_close": lambda token, state: "</table></div>\n",
    "th_open": lambda token, state: _cell(token),
    "td_open": lambda token, state: _cell(token),
}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block")
    parser.core.ruler.push("line_breaks", _line_breaks)
    for name, rule in _RULES.items():
        parser.add_render_rule(name, lambda _, tokens, at, __, env, rule=rule: rule(tokens[at], env["state"]))
    parser.add_render_rule("heading_open", lambda _, tokens, at, __, env: _heading(tokens[at : at + 2], env["state"]))
    return parser


def render(
    text: str, context: Context, given: Sequence[Replacement] = (), inline: bool = False
) -> tuple[str, list[Heading]]:
    """Sanitised HTML, and the headings in it. `given` are the caller's own replacements."""
    text = _RESERVED.sub(lambda match: "\ufffd" * len(match[0]), printable(text))
    spans, state = verbatim(text), _State(context)
    prose = blank(text, spans)
    swaps = [*given, *_verbatim_swaps(text, spans), *_reference_swaps(text, prose, context, given)]
    held = _hold(text, [*swaps, *_obsidian_swaps(prose)], state)
    markup = (_parser().renderInline if inline else _parser().render)(held, {"state": state})
    return clean(markup.replace(_LETTER, "")), state.headings
