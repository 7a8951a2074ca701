"""One page as HTML, with a card of evidence for each citation."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from wikic.data.passages import Passage
from wikic.data.records import Line
from wikic.export.provenance import Footnote, WikiProvenance
from wikic.export.site import addresses, excerpts, prose
from wikic.export.site.cards import UNCHECKED, Card
from wikic.export.site.linking import Linking
from wikic.export.site.prose import Replacement
from wikic.export.site.wording import Words
from wikic.language.names import fold
from wikic.markdown.inline import plain
from wikic.workspace.authorship import author
from wikic.workspace.citations import TracedUnit

_TITLE = re.compile(r"\s*# +(.*)")


@dataclass(frozen=True)
class Reference:
    number: int
    text: Markup
    href: str | None = None
    place: str = ""


class Article:
    """Implements `prose.Context`. `changes` are the caller's own to the page's text."""

    def __init__(
        self, evidence: WikiProvenance, path: str, linking: Linking, words: Words, changes: Iterable[Replacement] = ()
    ) -> None:
        self._evidence, self._contents, self._linking, self._words = evidence, evidence.contents, linking, words
        self.provenance = evidence.of(path)
        self.page = self.provenance.page
        self.wikilink, self.opening, self.image = linking.wikilink, linking.opening, linking.image
        self.cards: dict[tuple[object, ...], Card] = {}
        self._references: dict[Footnote, Reference] = {}
        self._in_note = False
        self.typed = [statement for statement in self.provenance.statements if statement.typed]
        self.by_agent = author(self.page.document) == "agent"
        body, self.headings = prose.render(self.page.body, self, [*changes, *self._dropped(), *self._typed_marks()])
        self.body = Markup(body)
        for note in self.provenance.notes.values():
            self._reference(note)

    @property
    def references(self) -> list[Reference]:
        return list(self._references.values())

    def _dropped(self) -> Iterator[Replacement]:
        """The title and the footnotes' definitions, which the template shows."""
        heading = _TITLE.match(self.page.body)
        if heading and fold(plain(heading[1])) in fold(self.page.title):
            yield Replacement(*heading.span())
        yield from (Replacement(note.start, note.end) for note in self.provenance.notes.values())

    def _typed_marks(self) -> Iterator[Replacement]:
        for statement in self.typed:
            text, start, end = statement.unit.text, statement.start, statement.end
            hint = self._words(UNCHECKED[author(self.page.document, statement.overrules)])
            if statement.overrules and self._contents.local:
                hint += " " + self._words("It replaces: {text}", text=statement.overrules)
            opening = f'<span class="typed" title="{escape(hint)}">'
            if statement.unit.kind in ("code", "header"):
                yield Replacement(start, start, f'<span class="typed block">{escape(hint)}</span>', "\n\n")
            elif statement.unit.kind == "row":
                inside = start + len(text.rstrip().removesuffix("|").rstrip())
                label = self._words("corrected, not checked" if statement.overrules else "added, not checked")
                yield Replacement(inside, inside, f' <span class="typed" title="{escape(hint)}">{label}</span>')
            else:
                start += len(text) - len(text.lstrip("# ")) if statement.unit.kind == "heading" else 0
                end = (
                    start + len(text.split("\n")[0].lstrip("# ").rstrip()) if statement.unit.kind == "heading" else end
                )
                yield from (Replacement(start, start, opening), Replacement(end, end, "</span>"))

    def _statement(self, at: int) -> TracedUnit | None:
        statements = self.provenance.statements
        index = bisect_right(statements, at, key=lambda statement: statement.start) - 1
        return statements[index] if index >= 0 and at < statements[index].end else None

    def footnote(self, label: str, at: int) -> str | None:
        note = None if self._in_note else self.provenance.notes.get(label)
        return self._citation(note, self._statement(at)) if note else None

    def inline_note(self, text: str) -> str:
        if self._in_note:
            return escape(text)
        return "".join(self._citation(note, None) for note in self.provenance.inline_notes(text))

    def _citation(self, note: Footnote, statement: TracedUnit | None) -> str:
        reference, claims = self._reference(note), self.provenance.cited(note, statement)
        edited = self._edit_verdict(statement) if statement else ""
        line = self.provenance.line_citing(claims, statement)
        key = (reference.number, edited, line and (line.by, line.verifier, line.form), *claims)
        if key not in self.cards:
            self.cards[key] = self._card(note, reference, claims, line, edited)
        return self.cards[key].mark(reference.number, f"#note_{reference.number}", self._words)

    def _edit_verdict(self, statement: TracedUnit) -> str:
        if statement.typed:
            return "This sentence was added or edited, so it is not checked against these lines."
        if self.provenance.is_corrected_block(statement):
            return "This was corrected on the page, so it no longer matches these lines."
        return ""

    def _reference(self, note: Footnote) -> Reference:
        if note not in self._references:
            number, href = len(self._references) + 1, self._linking.href(note.raw)
            if note.raw and href and (note.lines or "[" not in note.text):
                href += addresses.of_lines(note.lines) if note.lines else ""
                title = Markup.escape(self._contents.raw(note.raw).title)
                reference = Reference(number, title, href, self._words.lines(note.lines))
            else:
                self._in_note = True
                reference = Reference(number, Markup(prose.render(note.text, self, inline=True)[0]))
                self._in_note = False
            self._references[note] = reference
        return self._references[note]

    def _card(
        self, note: Footnote, reference: Reference, claims: list[Passage], line: Line | None, edited: str
    ) -> Card:
        name, href = f"card_{len(self.cards) + 1}", self._linking.href(note.raw)
        if note.raw is None or href is None:
            return Card(name, "", "", None, [], "", False, reference.text)
        raw = self._contents.raw(note.raw)
        # A saved answer has no record, but its footnotes repeat the claims that it drew on.
        quotes = claims or [c for c in self._evidence.on_lines(raw.path, note.lines) if c.text in note.text]
        intact = excerpts.is_intact(raw, quotes)
        spans = [(claim.start, claim.end) for claim in quotes] if intact else []
        if note.lines and self._contents.with_raw and intact:
            rows, more = excerpts.around(raw, note.lines, spans)
        else:
            rows = excerpts.quoted(quotes or self._evidence.on_lines(raw.path, note.lines))
            rows, more = rows[: excerpts.MOST_LINES], max(0, len(rows) - excerpts.MOST_LINES)
        href += addresses.of_quote(spans, note.lines)
        place = self._words.lines(note.lines, quotes[0].page if quotes else 0)
        is_answer = self.page.document.flag("derived") and self.provenance.record is None
        names = {"writer": line.by, "verifier": line.verifier} if line else {}
        verdict = self._words(edited or _verdict(claims, line, intact, is_answer), **names)
        return Card(
            name,
            raw.title,
            place,
            href,
            rows,
            verdict,
            checked=bool(claims) and intact and not edited,
            text=raw.gist if self._contents.with_raw and not rows else "",
            more=more,
            header=next((claim.header for claim in quotes if claim.header), ""),
            picture=next((self._linking.href(claim.picture) or href for claim in quotes if claim.picture), None),
            warns=bool(line and line.form == "notice") or any(claim.warning for claim in claims),
        )


def _verdict(claims: list[Passage], line: Line | None, intact: bool, is_answer: bool) -> str:
    if is_answer:
        return "A saved answer. It is derived from other pages, and never counts as evidence."
    if not claims:
        return "The page cites this source. wikic has no record of checking it."
    if not intact:
        return "The source has changed since this was checked."
    if line and line.verifier:
        return "Verified against the lines that it cites. Writer: {writer}. Verifier: {verifier}."
    if any(claim.checked == "translation" for claim in claims):
        return "A translation. Its numbers and names are checked against its source."
    if (line and line.by) or any(claim.checked != "verbatim" for claim in claims):
        return "Reworded by a model, and compared with the words of its source."
    return "Quoted word for word from its source."
