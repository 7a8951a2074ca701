"""Cutting a source into passages, each of which keeps its place in the source's structure."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import unquote

from wikic.data import layout
from wikic.data.passages import HEADING_SEPARATOR, Passage
from wikic.language.cues import is_warning, points_back
from wikic.language.sentences import FIGURE, LABELLED, Sentence
from wikic.language.speakers import turns
from wikic.markdown.inline import is_lead_in, join_sentences, plain
from wikic.verify.cited import row_text

WHOLE_UP_TO = 500
"""A list item, a turn or a quotation of this many characters is one passage. A longer one is cut into sentences."""

_ITEM_OPENING = re.compile(r"([ \t]*)(?:[-*+•]|(\d{1,3})[.)])[ \t]+(\[[ xX]\] )?")
_CALLOUT = re.compile(r"\s*>[> ]*(\[![\w-]+\])?")


def _before(text: str, start: int) -> str:
    """What stands on a line before an offset, if that is near the line's start."""
    line = text[max(0, start - 80) : start]
    return line.rpartition("\n")[2] if "\n" in line or start < 80 else "…"


def _passage(text: str, sentences: Sequence[Sentence], title: str) -> Passage:
    first, last = sentences[0], sentences[-1]
    headings = [heading for at, heading in enumerate(first.headings) if at or heading != title]
    quote, wording = text[first.start : last.end], join_sentences([sentence.text for sentence in sentences])
    return Passage(
        subject="",
        section="",
        quote=quote,
        lines=(first.lines[0], last.lines[1]),
        start=first.start,
        end=last.end,
        paragraph=first.passage,
        wording="" if wording == quote else wording,
        form=first.kind,
        heading=HEADING_SEPARATOR.join(headings),
        page=first.page,
    )


def _rows(text: str, table: Sentence, title: str) -> Iterator[Passage]:
    """Each row with its header. A long table comes in parts, of which only the first has the header in place."""
    whole, written = _passage(text, [table], title), table.text.partition("\n")[0]
    header = row_text(written)
    rows = list(enumerate(re.finditer(r"[^\n]+", whole.quote)))
    for number, row in rows[2:] if whole.quote.startswith(written) else rows:
        quote, start, line = row[0].rstrip(), whole.start + row.start(), whole.lines[0] + number
        if re.search(r"\w", wording := row_text(quote, like=header)):
            span = replace(whole, quote=quote, start=start, end=start + len(quote), lines=(line, line))
            yield replace(span, wording=wording, form="row", header=header)


def _runs(text: str, sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """The sentences of each paragraph and of each list item."""
    run: list[Sentence] = []
    for sentence in sentences:
        opening = _before(text, sentence.start)
        labelled = LABELLED.match(sentence.text) and not opening.strip()
        apart = run and (sentence.passage != run[0].passage or sentence.is_block or not sentence.text)
        if run and (apart or _ITEM_OPENING.fullmatch(opening) or (labelled and LABELLED.match(run[0].text))):
            yield run
            run = []
        run.append(sentence)
    if run:
        yield run


def _figures(passage: Passage, image: re.Match[str], raw: str) -> list[Passage]:
    """A picture that stands alone, if it is in `raw/assets/`. Its address is given from the wiki's root."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(raw), unquote(image[2])))
    if not path.startswith(layout.ASSETS) or re.search(r"[\s()<>]", path):
        return []
    return [replace(passage, form="figure", wording=f"![{plain(image[1])}]({path})")]


class _Cutter:
    def __init__(self, raw: str, text: str, title: str, runs: list[list[Sentence]]) -> None:
        self.raw, self.text, self.title = raw, text, title
        opened = zip(runs, turns(run[0].text for run in runs), strict=True)
        self._labels = {run[0].start: turn.label for run, turn in opened}
        self._indents: list[int] = []
        """How far each of the list items is indented that enclose the next passage."""
        self._ones: list[int] = []
        """At each depth, how many items in a row were written as "1."."""
        self._headings: tuple[str, ...] = ()

    def _marker(self, number: str | None, depth: int) -> str:
        """An item's number as Markdown shows it, where every item of its list is written as "1."."""
        self._ones += [0] * (depth + 1 - len(self._ones))
        self._ones[depth] = self._ones[depth] + 1 if number == "1" else 0
        return f"{self._ones[depth] or number}." if number else ""

    def cut(self, run: list[Sentence]) -> list[Passage]:
        first = run[0]
        opening = _before(self.text, first.start)
        item = _ITEM_OPENING.fullmatch(opening) if first.kind == "item" else None
        line = opening + self.text[first.start : first.start + 40]
        indent = len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))
        self._indents = [outer for outer in self._indents if outer < indent]
        depth = len(self._indents)
        self._indents += [indent] if item else []
        if not first.is_block or first.headings != self._headings:
            del self._ones[depth + bool(item and first.headings == self._headings) :]
        self._headings = first.headings
        if first.kind == "table":
            return list(_rows(self.text, first, self.title))
        if first.is_block:
            return [replace(_passage(self.text, run, self.title), depth=depth)]
        if image := FIGURE.fullmatch(self.text, first.start, run[-1].end):
            return _figures(_passage(self.text, run, self.title), image, self.raw)
        quoted = _CALLOUT.match(opening)
        passages = self._sentences(run, opening)
        if depth or quoted:
            passages = [replace(p, depth=depth, form="quote" if quoted else p.form) for p in passages]
        if item:
            tick, marker = (item[3] or "").lower(), self._marker(item[2], depth)
            passages[0] = replace(passages[0], marker=marker, wording=tick + passages[0].text)
            passages[1:] = [replace(p, joins=True, leans_on=p.start - first.start) for p in passages[1:]]
        return passages

    def _sentences(self, run: list[Sentence], opening: str) -> list[Passage]:
        whole = _passage(self.text, run, self.title)
        label = self._labels[whole.start]
        above = self.text[max(0, whole.start - 200) : whole.start].rpartition("\n\n")[2] if ">" in opening else ""
        warns = is_warning(above) or is_warning(whole.text[:30])
        if len(whole.text) <= WHOLE_UP_TO and (label or LABELLED.match(whole.text) or warns or opening.strip()):
            run = run[:1]
        passages = [_passage(self.text, [sentence], self.title) for sentence in run] if len(run) > 1 else [whole]
        if label:
            passages[1:] = [replace(passage, wording=label + passage.text) for passage in passages[1:]]
        return [replace(p, warning=True) if warns or is_warning(p.text) else p for p in passages]


def _with_antecedents(passages: list[Passage]) -> Iterator[Passage]:
    """A passage leans on the item or lead-in that it stands under, or else on the one that it points back to."""
    for _, section in groupby(passages, key=lambda passage: passage.heading):
        previous: Passage | None = None
        lead_in: Passage | None = None
        items: list[Passage] = []
        for passage in section:
            items = items[: passage.depth + passage.joins]
            listed = passage.form not in ("prose", "quote") or passage.depth
            antecedent = items[-1] if items else lead_in if listed else None
            if antecedent and passage.form == "item" and not passage.joins:
                passage = replace(passage, under=layout.digest(antecedent.under + antecedent.text, 4))
            if not antecedent and previous and not previous.is_block and points_back(passage.text):
                antecedent = previous
            yield replace(passage, leans_on=passage.start - antecedent.start) if antecedent else passage
            if passage.form == "item" and not passage.joins:
                items.append(passage)
            elif not listed:
                lead_in = passage if is_lead_in(passage.text) else None
            previous = passage


def cut(raw: str, text: str, title: str, sentences: Sequence[Sentence]) -> list[Passage]:
    """The passages of the raw file `raw`, whose text has these sentences."""
    runs = list(_runs(text, sentences))
    cutter = _Cutter(raw, text, title, runs)
    passages = _with_antecedents([passage for run in runs for passage in cutter.cut(run)])
    return [replace(passage, wording="") if passage.wording == passage.quote else passage for passage in passages]
