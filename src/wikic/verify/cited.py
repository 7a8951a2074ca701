"""The notation between wikic and a model: `{3} text` numbers a passage, `{3,7-9}` cites, and `{{7}}` places one.

Braces keep these numbers apart from a source's own `[3]`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from wikic.language import labels
from wikic.language.sentences import sentence_spans
from wikic.markdown.blocks import Block, blocks, heading_text
from wikic.markdown.inline import cells, is_lead_in, plain
from wikic.markdown.spans import mask
from wikic.verify.statements import Excerpt, Statement

_LIST = r"\d{1,6}(?: ?[-–,，、;] ?\d{1,6})*"
_CITATION = re.compile(rf"(?: ?\{{\{{? ?{_LIST} ?\}}?\}})+")
_BRACKETED = re.compile(rf"\[({_LIST})\]")
_PLACED = rf"\{{\{{ ?{_LIST} ?\}}\}}"
_PLACED_RUN = re.compile(rf"{_PLACED}(?:[ \t–-]*{_PLACED})*(?: ?\{{{_LIST}\}})?")
_PLACEMENT = re.compile(rf"(?m)^[ \t>|]*({_PLACED_RUN.pattern})[ \t.。|]*$")
_DIVIDER = re.compile(r"[ \t|:-]+")
_TERM = re.compile(r"\*\*([^*]{1,80}?)[:：.]?\*\*")
_BOLD = re.compile(r"\*\*\S.*?(?<=\S)\*\*")
_LONGEST_RANGE = 2000
_INFERENCE = re.compile(rf"(?:{'|'.join(labels.spellings(labels.INFERENCE))})[:：]")

CONCLUSION = "Conclusions, which need not be stated but must follow from the passages"
"""What the verifier is told of statements that a reader will see marked as inferences."""


@dataclass(frozen=True)
class Element:
    """A part of a model's Markdown, as plain text.

    `form` is "heading", "prose", "item", "row", "code", "formula" or "placed", which has only its `cites`.
    Sentences of one paragraph, items of one list and rows of one table share a `block`. `depth` is a heading's level
    or an item's nesting. `marker` is an item's bullet or number, and is empty for its later sentences.
    `strong` counts the characters at the start that were bold, and `stress` is the next phrase that was.
    `within` is the form of what a placement stands in.
    """

    form: str
    text: str
    cites: tuple[int, ...]
    block: int
    depth: int = 0
    marker: str = ""
    header: str = ""
    strong: int = 0
    stress: str = ""
    within: str = ""

    @property
    def leads_in(self) -> bool:
        return self.form in ("prose", "item") and is_lead_in(self.text)


def numbered(excerpts: Mapping[int, Excerpt]) -> str:
    """Excerpts for a prompt, a line each, under a `#` line wherever their context changes."""
    lines, context = [], ""
    for number, excerpt in excerpts.items():
        if excerpt.context != context:
            shared = excerpt.context.partition(" > ")[0] == context.partition(" > ")[0] and " > " in excerpt.context
            lines.append(f"## {excerpt.context.partition(' > ')[2]}" if shared else f"# {excerpt.context}")
            context = excerpt.context
        lines.append(f"{{{number}}} {excerpt.text}")
    return "\n".join(lines)


def write_numbers(numbers: Iterable[int]) -> str:
    """`3,7-9`."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def read_numbers(text: str) -> tuple[int, ...]:
    """The numbers in `3,7-9`, in the order given. Whatever else the text holds is passed over."""
    found: dict[int, None] = {}
    for first, last in re.findall(r"(\d{1,6})\}*(?: ?[-–] ?\{*(\d{1,6}))?", text):
        found |= dict.fromkeys(range(int(first), min(int(last or first), int(first) + _LONGEST_RANGE) + 1))
    return tuple(found)


def split_citations(markdown: str) -> tuple[str, tuple[int, ...]]:
    """Some Markdown without its citations, and their numbers."""
    found = list(_CITATION.finditer(mask(markdown)))
    edges = [0, *(edge for match in found for edge in match.span()), len(markdown)]
    text = "".join(markdown[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return text, read_numbers(" ".join(match[0] for match in found))


def row_text(row: str, like: str = "") -> str:
    """A table row with plain cells. With `like`, it has as many as that row."""
    found = [plain(cell).replace("|", "\\|") for cell in cells(row)]
    size = len(cells(like)) if like else len(found)
    found = [*found[: size - 1], " ".join(filter(None, found[size - 1 :])), *[""] * size][:size]
    return f"| {' | '.join(found)} |"


def _sentences(markdown: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each sentence with its citations. One that has none shares those of the next, and a bold term joins it."""
    text, masked, position = "", mask(markdown), 0
    cited: list[tuple[int, tuple[int, ...]]] = []
    for match in _CITATION.finditer(masked):
        text += markdown[position : match.start()]
        cited.append((len(text), read_numbers(match[0])))
        position = match.end()
    text += markdown[position:]
    spans = list(sentence_spans(text))
    if len(spans) > 1 and _TERM.fullmatch(text[slice(*spans[0])].rstrip(".。")):
        spans[:2] = [(spans[0][0], spans[1][1])]
    for start, end in spans:
        own = [number for at, numbers in cited if start < at <= end for number in numbers]
        following = next((numbers for at, numbers in cited if at > end), ())
        yield text[start:end], tuple(dict.fromkeys(own)) or following


def bold_opening(markdown: str, text: str) -> int:
    """How many characters at the start of a sentence's plain text are bold in its Markdown."""
    term = _TERM.match(markdown)
    return len(plain(term[1])) if term and text.startswith(plain(term[1])) else 0


def _stress(markdown: str) -> str:
    """The first phrase in bold that does not open a sentence or row."""
    later = (found for found in _BOLD.finditer(mask(markdown)) if found.start())
    return next((plain(markdown[slice(*found.span())]) for found in later), "")


def _written(markdown: str, template: Element) -> Iterator[Element]:
    for sentence, cites in _sentences(markdown):
        stars = list(re.finditer(r"\*\*", mask(sentence)))
        if len(stars) % 2 and _BOLD.search(mask(markdown)):
            sentence = sentence[: stars[-1].start()] + sentence[stars[-1].end() :]  # Bold that runs over a full stop.
        if re.search(r"\w", text := plain(sentence)):
            yield replace(
                template, text=text, cites=cites, strong=bold_opening(sentence, text), stress=_stress(sentence)
            )


def _prose(markdown: str, template: Element) -> list[Element]:
    """The sentences of a paragraph or item, with what is placed between them.

    Straight after a sentence that has no citation, `{{7}}` is a slip for `{7}`.
    """
    found: list[Element] = []
    start = 0
    for placed in _PLACED_RUN.finditer(mask(markdown)):
        before = markdown[start : placed.start()].strip(" \t\n.。")
        if not before or before.endswith(("}", ":", "：", ":**", "：**")):
            found += _written(markdown[start : placed.start()], template)
            found.append(replace(template, form="placed", cites=read_numbers(placed[0]), within=template.form))
            start = placed.end()
    found += _written(markdown[start:], template)
    return [*found[:1], *(replace(element, marker="") for element in found[1:])]


def _rows(table: str, block: int) -> Iterator[Element]:
    first, _, *rows = table.split("\n")
    header = row_text(split_citations(first)[0])
    for row in rows:
        text, cites = split_citations(row)
        if _PLACEMENT.fullmatch(row):
            yield Element("placed", "", cites, block, header=header, within="row")
        elif re.search(r"\w", text):
            yield Element("row", row_text(text, like=header), cites, block, header=header, stress=_stress(text))


def _with_placements_apart(markdown: str) -> str:
    """A line that only places something is a row of the table that it is in, or else a paragraph of its own."""
    lines, in_table = [], False
    for line in markdown.split("\n"):
        placed = _PLACEMENT.fullmatch(line)
        in_table = bool(placed or "|" in line) if in_table else "|" in line and bool(_DIVIDER.fullmatch(line))
        lines.append(line if not placed else f"| {placed[1]} |" if in_table else f"\n{placed[1]}\n")
    return "\n".join(lines)


def _item(text: str, found: Block, indents: list[int], block: int) -> Element:
    """What an item's sentences share. `indents` are those of the items that enclose it, and are brought up to date."""
    opening = text[found.start : found.content]
    indent = len(opening) - len(opening.lstrip())
    indents[:] = [*(outer for outer in indents if outer < indent), indent]
    number = re.match(r"\s*(\d+)", opening)
    return Element("item", "", (), block, len(indents) - 1, f"{number[1]}." if number else "-")


def _elements(text: str) -> Iterator[Element]:
    block, previous, indents = 0, "", list[int]()
    for found in blocks(text):
        body = text[found.content : found.end]
        if not found.kind == previous == "item":
            block, indents = block + 1, []
        previous = found.kind
        if found.kind == "heading":
            title = split_citations(heading_text(text, found))[0]
            yield Element("heading", title.strip(), (), block, found.level)
        elif found.kind == "table":
            yield from _rows(body, block)
        elif found.kind in ("code", "formula"):
            yield Element(found.kind, body, (), block)
        elif found.kind == "item":
            tick = re.search(r"\[[ xX]\] $", text[found.start : found.content])
            yield from _prose((tick[0] if tick else "") + body, _item(text, found, indents, block))
        elif found.kind in ("paragraph", "quote"):
            yield from _prose(re.sub(r"\n[ \t]*>+", "\n", body), Element("prose", "", (), block))


def parse(markdown: str) -> list[Element]:
    """A model's Markdown as elements. A lead-in with no citation rests on what it introduces, and the reverse."""
    text = markdown.replace("\r\n", "\n")
    if not _CITATION.search(text):  # A weak model falls back on the brackets that it knows.
        text = _BRACKETED.sub(r"{\1}", text)
    elements = list(_elements(_with_placements_apart(text)))
    for at, element in enumerate(elements[:-1]):
        if element.leads_in:
            block = elements[at + 1].block
            places = [n for n in range(at + 1, len(elements)) if elements[n].block == block]
            below = tuple(dict.fromkeys(number for n in places for number in elements[n].cites))
            elements[at] = replace(element, cites=element.cites or below)
            for n in places:
                if elements[n].form in ("item", "row") and not elements[n].cites:
                    elements[n] = replace(elements[n], cites=element.cites)
    return elements


def _ordinals(elements: Sequence[Element]) -> dict[Element, str]:
    """The numbers of the rows in tables that count their rows from 1."""
    found: dict[Element, str] = {}
    for _, members in groupby((e for e in elements if e.form == "row"), key=lambda element: element.block):
        rows = {row: str(number) for number, row in enumerate(members, 1)}
        if len(rows) > 2 and all(re.match(rf"\| {number}(?:[.)] | \|)", row.text) for row, number in rows.items()):
            found |= rows
    return found


def statements_of(elements: Sequence[Element]) -> list[Statement]:
    """What is to be verified of each element. A row is read with its header, and an item with its lead-in."""
    found, lead_in, ordinals = [], "", _ordinals(elements)
    for element in elements:
        if element.form != "item":
            lead_in = element.text if element.leads_in else ""
        under = element.header or (lead_in if element.form == "item" else "")
        under = CONCLUSION if not element.header and _INFERENCE.match(element.text) else under
        found.append(
            Statement(element.text, element.cites, under, element.form == "heading", ordinals.get(element, ""))
        )
    return found
