"""Choosing a document's subjects, and the passages of each. A name counts only as far as the prose uses it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from wikic.language.cues import points_back
from wikic.language.names import fold, has_cjk, is_abbreviation, mentions
from wikic.language.scripts import width
from wikic.markdown.blocks import line_count
from wikic.markdown.inline import is_lead_in
from wikic.stages.compile.builtin.headline import introduced_name, introduction, note_name, runbook_name
from wikic.stages.compile.builtin.statements import Statement, full_names, is_personal, read_statement
from wikic.stages.compile.builtin.text import Text
from wikic.stages.compile.builtin.titles import compared_names, is_coined, is_name, is_plain_term, title_names
from wikic.stages.compile.document import Document

_PAGE = 120  # The lines that are quoted of one source on a subject. More would overflow its page.
_OVERRUN = 40  # The lines by which the last paragraph may pass that.
_JOTTING = 400  # The characters up to which a note makes a page without one whole sentence.
_ENOUGH = 400  # In columns: how much a longer source must have on a subject, unless that is most of it.
_SEVERAL = 5  # How many whole sentences, if no title or heading names it.


@dataclass(eq=False)
class Candidate:
    """A possible subject. Its passages are given by their positions in the document.

    `said` are the sentences that are about it, and `defined` is the first that defines it, as a `kind`.
    It is `headed` if a title or heading names it, and `owned` is what stands under that.
    """

    name: str
    proper: bool = True
    aliases: list[str] = field(default_factory=list)
    kind: str = ""
    defined: int | None = None
    said: set[int] = field(default_factory=set)
    headed: bool = False
    owned: set[int] = field(default_factory=set)
    compares: list[str] = field(default_factory=list)

    def note(self, at: int, statement: Statement) -> None:
        self.said.add(at)
        self.aliases += statement.aliases
        if statement.kind and (self.defined is None or at < self.defined):
            self.defined, self.kind = at, statement.kind


class Subjects:
    """The candidates of one document. `central` is the one that its title is about."""

    def __init__(self, document: Document) -> None:
        self._document, self._passages, self._text = document, document.passages, Text(document)
        self._found: dict[str, Candidate] = {}
        self._runbook = runbook_name(document, self._text)
        self._read_statements()
        self.central = self._comparison(document.title) or self._of_title()
        self._share_sections()
        self._join_short_names()
        for candidate in () if self._text.is_short else self.candidates:
            candidate.defined = self._introduction(candidate)

    @property
    def candidates(self) -> list[Candidate]:
        return list(dict.fromkeys(self._found.values()))

    def _add(self, name: str, proper: bool = True) -> Candidate:
        return self._found.get(fold(name)) or self._found.setdefault(fold(name), Candidate(name, proper))

    def _read_statements(self) -> None:
        text = self._text
        for at, sentence in text.sentences.items():
            if (statement := read_statement(sentence)) and self._is_credible(statement):
                candidate = self._add(statement.name, statement.proper)
                candidate.note(at, statement if text.is_short or statement.explains else replace(statement, kind=""))
                for alias in statement.aliases:
                    self._found.setdefault(fold(alias), candidate)
            for name in full_names(sentence) if text.is_short else ():
                self._add(name)
        # Only its definition shows a term, so the other sentences about it are found afterwards.
        for term in (candidate for candidate in self.candidates if not candidate.proper):
            for at, statement in text.about(term.name).items():
                term.note(at, statement)

    def _is_credible(self, statement: Statement) -> bool:
        if statement.doubtful and " " not in statement.name:
            return self._text.is_proper_word(statement.name) or bool(statement.kind and len(self._passages) <= 3)
        plain = statement.name.isupper() or not statement.proper  # Such as "API" and "tidal pond".
        return self._text.is_short or (not statement.doubtful and (statement.explains or not plain))

    def _headed(self, name: str, section: Iterable[int] | None = None) -> Candidate:
        """The subject of a title or heading. It is spelled as there, unless that only gives a term its capitals."""
        proper = is_coined(name) or (name != name.lower() and not self._text.has_in_lower_case(name))
        candidate = self._add(name, proper)
        candidate.headed = True
        if fold(candidate.name) == fold(name) and (candidate.proper or not name.istitle()):
            candidate.name = name
        for at, statement in self._text.about(name, section).items():
            candidate.note(at, statement)
        return candidate

    def _comparison(self, title: str) -> Candidate | None:
        """Things that a title sets side by side, if the text says something of each."""
        names, text = compared_names(title), self._text
        spoken_of = text.naming if text.is_short else text.about
        if len(names) < 2 or not all(fold(name) in self._found or spoken_of(name) for name in names):
            return None
        comparison = self._add(" vs ".join(names))
        comparison.compares, comparison.headed = [self._headed(name).name for name in names], True
        return comparison

    def _of_title(self) -> Candidate | None:
        document, text = self._document, self._text
        spoken_of = [c.name for c in sorted(self.candidates, key=lambda candidate: -len(candidate.said)) if c.said]
        name = note_name(document, text, spoken_of) if text.is_short else introduced_name(document, text)
        name = name or self._runbook
        return self._headed(name) if name else None

    def _is_subject_of(self, name: str, sentences: list[int]) -> bool:
        """Whether a section opens by speaking of the name in its heading, or keeps using that as a proper name."""
        text, known = self._text, self._found.get(fold(name))
        several_words = len(name) > 2 if has_cjk(name) else " " in fold(name)
        if known and not known.said.isdisjoint(sentences[:2]):
            return bool(several_words or known.kind or text.is_short or is_coined(name))
        naming = text.naming(name, sentences) if several_words else []
        if naming[:1] != sentences[:1] or not is_name(name):
            return False
        if opens := text.about(name, naming[:1]).get(naming[0]):
            stays = len(naming) > 2 or any(points_back(text.sentences[at]) for at in sentences[1:2])
            return is_plain_term(name) and bool(opens.kind or text.is_short or stays)
        capitalised = name[0].isupper() and not has_cjk(name) and name in text.sentences[naming[0]][1:]
        return capitalised and len(naming) > 1 and not text.has_in_lower_case(name)

    def _of_heading(self, heading: str, section: list[int]) -> Candidate | None:
        sentences = [at for at in section if at in self._text.sentences]
        names = (name for name in title_names(heading)[:2] if sentences and self._is_subject_of(name, sentences))
        return self._comparison(heading) or next((self._headed(name, section) for name in names), None)

    def _share_sections(self) -> None:
        """Each passage goes to the subject of the nearest heading that has one, or else to that of the title."""
        content = self._text.content
        sections: dict[tuple[str, ...], list[int]] = {}
        for at in content:
            path = tuple(self._passages[at].headings)
            for depth in range(len(path)):
                sections.setdefault(path[: depth + 1], []).append(at)
        owners = dict.fromkeys(content, self.central)
        for path, section in sections.items():  # A section comes before those inside it.
            stays = self.central and (self.central.compares or len(section) == len(content))
            if not stays and (owner := self._of_heading(path[-1], section)):
                owners |= dict.fromkeys(section, owner)
        for owner in filter(None, dict.fromkeys(owners.values())):
            owner.owned.update(self._pageful([at for at in content if owners[at] is owner]))

    def _pageful(self, places: list[int]) -> Iterator[int]:
        """The first paragraphs, with the procedures and warnings of their last section. A runbook is whole."""
        lines, section = 0, None
        for _, run in groupby(places, key=lambda at: self._passages[at].paragraph):
            room = _PAGE + _OVERRUN if lines < _PAGE else 0
            for at in run:
                passage = self._passages[at]
                if lines < room or self._runbook:
                    section = passage.headings[:1]
                    yield at
                elif (passage.procedure or passage.warning) and passage.headings[:1] == section:
                    yield at
                lines += line_count(passage.text)

    def _join_short_names(self) -> None:
        """In a text on Keith Moon, "Moon" and "Keith John Moon" are he. So is a surname that follows any full name."""
        central, first = self.central, next(iter(self._text.sentences), None)
        surnames: dict[str, Candidate] = {}
        for candidate in self.candidates:
            full = surnames.get(fold(candidate.name))
            if central and not central.compares and not candidate.headed:
                opens = candidate.defined == first and not central.said and " " in central.name
                fuller = opens and mentions(candidate.name, central.name.split()[-1])
                if fuller or (not has_cjk(central.name) and is_abbreviation(candidate.name, central.name)):
                    central.aliases.append(candidate.name)
                if candidate.name in central.aliases or mentions(central.name, candidate.name):
                    full = central
            if full and not candidate.headed:
                for at in candidate.said:
                    full.note(at, Statement(candidate.name, candidate.kind if at == candidate.defined else ""))
                self._found |= {key: full for key, found in self._found.items() if found is candidate}
            elif " " in candidate.name and candidate.proper:
                surnames.setdefault(fold(candidate.name.split()[-1]), candidate)

    def _introduction(self, candidate: Candidate) -> int | None:
        """In a longer source, a subject is introduced where it is taken up. Later, "X is a ..." is only a remark."""
        text, name = self._text, candidate.name
        if candidate is self.central:
            return introduction(name, text)
        if candidate.headed:
            return text.definition(name, [at for at in text.sentences if at in candidate.owned][:1])
        first = text.definition(name, text.naming(name, text.sentences)[:1])
        return first if first == candidate.defined else None

    def is_described(self, candidate: Candidate, places: set[int]) -> bool:
        """Whether the source makes a page of a subject's passages, as opposed to mentioning it in passing.

        A short note does for whatever it speaks of, except in its writer's remarks, and a runbook for its title. Any
        other source must introduce the subject, and have more than a scrap on it.
        """
        text = self._text
        sentences = [text.sentences[at] for at in places if at in text.sentences]
        if text.is_short:
            spoken_of = candidate.said or (len(self._passages) <= 2 and not self.central)
            return bool(candidate.headed or (spoken_of and (candidate.kind or not any(map(is_personal, sentences)))))
        if candidate is self.central and self._runbook:
            return True
        defined = all(self._found[fold(name)].defined is not None for name in candidate.compares or [candidate.name])
        taken_up = candidate.headed or (text.keeps_to(candidate.name) and len(sentences) >= _SEVERAL)
        size = sum(width(self._passages[at].text) for at in places)
        return defined and taken_up and size >= min(_ENOUGH, 2 * text.size / 3)

    def places(self, candidate: Candidate) -> set[int]:
        """The positions of a subject's passages: its sections, and elsewhere what is said of it."""
        unused = candidate is self.central and not candidate.compares and not self._text.naming(candidate.name)
        if unused and 3 * len(candidate.owned) < len(self._passages):
            return set()  # A title that the text never uses, over sections on other things, names the document.
        found = candidate.owned | self._said_of(candidate)
        ends = {at: self._passages[at] for at in found if at + 1 not in found}  # A lead-in needs what it introduces.
        places = found - {at for at, p in ends.items() if is_lead_in(p.text) and not (p.is_block or p.warning)}
        jotting = self._document.stated and sum(len(p.text) for p in self._passages) <= _JOTTING
        told = (at in self._text.sentences or self._passages[at].procedure for at in places)
        return places if jotting or any(told) else set()

    def _said_of(self, candidate: Candidate) -> set[int]:
        """The sentences about a subject, with those that go on from them. In a short note, all that name it."""
        text, sentences = self._text, self._text.sentences
        chosen = {at for at in candidate.said if text.is_short or not is_personal(sentences[at])}
        for at in list(chosen):
            # The rest of a definition's paragraph explains it, until another subject is taken up.
            explains, paragraph = at == candidate.defined and not text.is_short, self._passages[at].paragraph
            while (at := at + 1) in sentences and self._passages[at].paragraph == paragraph:
                adds = explains and not read_statement(sentences[at]) and not is_personal(sentences[at])
                if not (adds or points_back(sentences[at])):
                    break
                chosen.add(at)
        for name in (candidate.name, *candidate.aliases) if text.is_short else ():
            chosen.update(at for at in text.naming(name, sentences) if not points_back(sentences[at]))
        return chosen
