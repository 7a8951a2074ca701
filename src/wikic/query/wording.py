"""An answer as parts with their citations, and as the Markdown that a person reads."""

from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.language import labels
from wikic.language.tokens import sequence
from wikic.language.words import language_of
from wikic.markdown.inline import cells, is_lead_in, sentence_gap
from wikic.markdown.links import wikilink
from wikic.markdown.units import unit_key
from wikic.search.results import Support

GAP = " […] "
ROLES = ("", labels.DISPUTED, labels.CHANGES, labels.INFERENCE)
DERIVED = "A saved answer, derived from what it cites. It is never evidence."

_OPENINGS = {
    labels.DISPUTED: "Sources disagree:",
    labels.CHANGES: "This has changed over time:",
    labels.INFERENCE: "Inference, which no source states:",
}
_CORRECTION = '(a person\'s correction; it overrules "{}")'
_BY = {"person": "(hand-written)", "agent": "(written by an agent)", "memory": "(from memory)"}
_BASE = "(base wiki)"
_DATED = "(source dated {})"
_NEAR_LINES = 4


@dataclass(frozen=True)
class Part:
    """A piece of an answer. `form` is "prose", "heading", "header", "row" or "code".

    `gap` is the layout before it, with any list marker. `role` is the one of ROLES that it stands under.
    A heading or a table's header has the supports of what it introduces.
    """

    text: str
    supports: tuple[Support, ...]
    gap: str = "\n\n"
    form: str = "prose"
    role: str = ""

    def opening(self) -> "Part":
        """The same at the start of a paragraph or list."""
        return replace(self, gap="\n\n" + self.gap.lstrip("\n "))


@dataclass
class Draft:
    """An answer before it is worded. A `notice` goes before the parts, and what the wiki lacks is `missing`.

    `dropped` has each statement that failed its check, with the reason.
    """

    parts: list[Part]
    dropped: list[str] = field(default_factory=list)
    missing: str = ""
    notice: str = ""


def word(words: str, question: str) -> str:
    """Our fixed words in the language of the question."""
    language = language_of(question)
    translated = labels.label(words, language)
    return translated if translated != words else labels.message(words, language)


def laid_out(part: Part, text: str, marks: str) -> str:
    """A part's text in its form, with the marks of its citations where Markdown allows them."""
    if part.form == "heading":
        return f"**{text}**{marks}"
    if part.form in ("header", "row"):
        divider = "\n|" + " --- |" * len(cells(text)) if part.form == "header" else ""
        return f"{text.removesuffix('|').rstrip()}{marks} |{divider}"
    return text + marks


def gap_before(text: str, part: Part) -> str:
    """What joins a part to the text so far."""
    if not text:
        return part.gap.lstrip("\n ")
    return sentence_gap(text, part.text) if part.gap == " " else part.gap


def _place(cited: Support) -> tuple[str | None, ...]:
    return cited.layer, cited.raw or cited.page, cited.by, cited.picture


def _quoted(part: Part) -> Support | None:
    """The citation of a part that is its source's own words."""
    cited = part.supports[0] if len(part.supports) == 1 and part.form not in ("heading", "header") else None
    return (
        cited if cited and not (part.role or cited.overrules) and unit_key(cited.quote) in unit_key(part.text) else None
    )


def _runs(parts: list[Part]) -> list[Part]:
    """Parts that are quoted one after another from a source become one, with one citation."""
    runs: list[Part] = []
    before = None
    for part in parts:
        cited = _quoted(part)
        if (
            before
            and cited
            and _place(cited) == _place(before)
            and 0 <= cited.lines[0] - before.lines[1] <= _NEAR_LINES
        ):
            quote = before.quote + gap_before(before.quote, part) + cited.quote
            cited = replace(
                before, lines=(before.lines[0], cited.lines[1]), quote=quote, page=before.page or cited.page
            )
            run = runs.pop()
            part = Part(run.text + gap_before(run.text, part) + part.text, (cited,), run.gap, part.form)
        runs.append(part)
        before = cited
    return runs


def _link(part: Part, cited: Support, question: str) -> str:
    """The page that has a part. Beside a model's words, only one that they or the question name is to be expected."""
    name = layout.stem(cited.page or "")
    is_named = set(sequence(name.replace("-", " "))) <= set(sequence(f"{question} {part.text}"))
    return wikilink(name) if name and (is_named or part.role or not cited.raw or _quoted(part)) else ""


def _attribution(part: Part, cited: Support, question: str) -> list[str]:
    """Who wrote it if no source did, when its source was published, and its page. The citation names the source."""
    notes = [
        word(_CORRECTION, question).format(cited.overrules)
        if cited.overrules
        else word(_BY.get(cited.by, ""), question)
    ]
    notes += [word(_BASE, question)] if cited.layer else []
    notes += [word("(machine-read)", question)] if cited.picture else []
    notes += [word(_DATED, question).format(cited.date)] if cited.date and cited.date not in part.text else []
    return list(filter(None, [*notes, _link(part, cited, question)]))


def _joined(first: Support, second: Support) -> Support:
    quote = first.quote if second.quote in first.quote else first.quote + GAP + second.quote
    lines = first.lines[0], max(first.lines[1], second.lines[1])
    return replace(first, lines=lines, quote=quote, page=first.page or second.page)


def _few(supports: tuple[Support, ...]) -> list[Support]:
    """One citation for the places of a statement that follow each other in a source."""
    places = list(dict.fromkeys(map(_place, supports)))
    found: list[Support] = []
    for cited in sorted(supports, key=lambda one: (places.index(_place(one)), one.lines)):
        near = found and _place(found[-1]) == _place(cited) and cited.lines[0] - found[-1].lines[1] <= _NEAR_LINES
        found.append(_joined(found.pop(), cited) if near and not cited.overrules else cited)
    return found


def _number(cited: Support, citations: list[Support]) -> int:
    """The number of the citation of these lines, which is added if it is new."""
    for at, other in enumerate(citations):
        if (_place(other), other.lines, other.overrules) == (_place(cited), cited.lines, cited.overrules):
            citations[at] = _joined(other, cited)
            return at + 1
    citations.append(cited)
    return len(citations)


def _introduces(part: Part, following: list[Part]) -> bool:
    """Whether a part is a heading, a header, or a lead-in that rests on nothing but what follows it."""
    below = {cited for other in following for cited in other.supports}
    return part.form in ("heading", "header") or (is_lead_in(part.text) and below >= set(part.supports))


def spoken(parts: list[Part], question: str) -> tuple[str, list[Support]]:
    """The text of an answer, and its citations in the order of their numbers. A source is named once."""
    citations: list[Support] = []
    sections = []
    for role in ROLES:
        text = word(_OPENINGS[role], question) if role else ""
        runs = _runs([part for part in parts if part.role == role])
        for at, part in enumerate(runs, 1):
            notes, marks = [], ""
            cited = [] if _introduces(part, runs[at:]) else _few(part.supports)
            for one in cited:
                if role or one.overrules or one.by in _BY or _place(one) not in map(_place, citations):
                    notes += _attribution(part, one, question)
                marks += f"[{_number(one, citations)}]"
            ending = ("\n" if part.form == "code" else " ") + " ".join([*dict.fromkeys(notes), marks]) if cited else ""
            text += gap_before(text, part) + laid_out(part, part.text, ending)
        sections += [text] if runs else []
    return "\n\n".join(sections), citations
