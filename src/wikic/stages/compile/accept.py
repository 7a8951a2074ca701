"""Deciding what to keep of an extraction reply. Every answerer's claims pass through here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikic.data.passages import LEAD, Passage, Rejection, Subject
from wikic.data.schema import COMPARISON, Schema
from wikic.language.figures import values, without_figures
from wikic.language.labels import spellings
from wikic.language.names import fold, has_cjk, is_abbreviation, mentions, split_qualifier
from wikic.language.sentences import Sentence
from wikic.language.words import content, language_of
from wikic.llm.kinds import Extracted, NamedSubject, StatedClaim
from wikic.markdown.inline import one_line, plain, width
from wikic.stages.compile.builtin.chinese import is_clause
from wikic.stages.compile.builtin.extraction import Quoted
from wikic.stages.compile.builtin.lexicon import is_generic
from wikic.stages.compile.builtin.subjects import defined_title, title_names
from wikic.stages.compile.document import Document
from wikic.verify.check import fault, is_near_copy

_LONGEST_EVIDENCE = 4
_ATTACHED = 5
_ALSO_CALLED = re.compile(
    r"(?i)[(（]|\b(?:known as|called|named|short for|abbreviat|stands for|aka|alias)|, or |[称名叫即]"
)


@dataclass
class Accepted:
    """What has passed so far, of all the chunks of one document."""

    subjects: dict[str, Subject] = field(default_factory=dict)
    claims: list[Passage] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)

    def add_subject(self, subject: Subject) -> Subject:
        """Add a subject, or what is new about one. A name that is another's alias is that other."""
        aliased = (s for s in self.subjects.values() if s.aliases and subject.key in map(fold, s.aliases))
        known = self.subjects.get(subject.key) or next(aliased, None)
        if known:
            aliases = tuple(dict.fromkeys(a for a in known.aliases + subject.aliases if fold(a) != known.key))
            tags = tuple(dict.fromkeys(known.tags + subject.tags))
            subject = replace(known, kind=known.kind or subject.kind, aliases=aliases, tags=tags)
        self.subjects[subject.key] = subject
        return subject


def comparison_name(names: Sequence[str]) -> str:
    """The same whichever subject a source puts first."""
    ordered = sorted(names, key=fold)
    return "与".join(ordered) + "对比" if all(map(has_cjk, ordered)) else " vs ".join(ordered)


def claim_of(document: Document, subject: Subject, section: str, cited: Sequence[Sentence], text: str = "") -> Passage:
    """A claim that rests on some neighbouring sentences. With no `text` it is the one sentence itself."""
    first, last = cited[0], cited[-1]
    quote, wording = document.text[first.start : last.end], text or first.text
    heading = first.headings[-1] if first.headings and not text and subject.central else ""
    repeated = fold(heading) in map(fold, (document.title, *spellings(section)))
    shown = heading and not repeated and not mentions(subject.name, heading)
    return Passage(
        subject=subject.name,
        section=section,
        quote=quote,
        lines=(first.lines[0], last.lines[1]),
        start=first.start,
        end=last.end,
        passage=first.passage,
        wording="" if wording == quote else wording,
        checked="verbatim" if wording == first.text else "paraphrase",
        form="prose" if text else first.kind,
        heading=heading if shown else "",
        page=first.page,
    )


def _subject(named: NamedSubject, name: str, document: Document, central: bool, schema: Schema) -> Subject:
    qualifier = split_qualifier(document.title)[1] if central else ""
    return Subject(
        name=comparison_name(named.compares) if named.compares else name,
        type=COMPARISON if named.compares else schema.page_type(named.type.replace(COMPARISON, "")).name,
        kind=one_line(named.kind)[:40],
        qualifier="" if is_abbreviation(qualifier, name) else qualifier,
        aliases=tuple(named.aliases),
        tags=schema.allowed_tags(named.tags),
        compares=tuple(named.compares),
        central=central or bool(named.compares),
    )


def accept_quoted(reply: Quoted, document: Document, schema: Schema) -> Accepted:
    """The built-in answerer's reply. Its claims are sentences of the source, so each is its own evidence."""
    accepted = Accepted()
    subjects = {
        s.name: replace(_subject(s, s.name, document, s.name == reply.central, schema), passing=s.name in reply.passing)
        for s in reply.subjects
    }
    accepted.subjects = {subject.key: subject for subject in subjects.values()}
    for stated in reply.claims:
        sentence = document.sentences[stated.sentences[0] - 1]
        accepted.claims.append(claim_of(document, subjects[stated.subject], stated.section, [sentence]))
    return accepted


def _opens_with(text: str, subject: Subject) -> bool:
    return mentions(text[: len(subject.name) + 6], subject.name)


def _is_cut_short(text: str, cited: Sequence[Sentence]) -> bool:
    """Whether a claim is only a "when" clause, or stops at a quotation mark, where a weak model ends its string."""
    ending = re.escape(" ".join(text.split()[-2:]))
    quoting = text[-1].isalnum() and any(re.search(f'{ending} ["“]\\w', sentence.text) for sentence in cited)
    return quoting or re.fullmatch("[在当][^，]*[时后前]。?", text) is not None


class ChunkChecker:
    """Checks a model's reply on one chunk, and adds what passes to `accepted`."""

    def __init__(self, document: Document, chunk: list[Sentence], schema: Schema, accepted: Accepted) -> None:
        self.document, self.chunk, self.schema, self.accepted = document, chunk, schema, accepted
        self.translated = schema.language not in ("", document.language)
        headings = dict.fromkeys(heading for sentence in chunk for heading in sentence.headings)
        self.context = "\n".join([document.title, *headings, *(sentence.text for sentence in chunk)])
        self.subjects: dict[str, Subject] = {}

    def run(self, reply: Extracted) -> None:
        listed = {fold(split_qualifier(named.name)[0]) for named in reply.subjects}
        unlisted = dict.fromkeys(c.subject for c in reply.claims if fold(split_qualifier(c.subject)[0]) not in listed)
        for named in (*reply.subjects, *map(NamedSubject, unlisted)):
            self._add_subject(named)
        claims = [claim for stated in reply.claims if (claim := self._claim(stated))]
        claims += self._attached(claims)
        self.accepted.claims += claims + self._blocks(claims)

    def _reject(self, text: str, reason: str, subject: str = "") -> None:
        self.accepted.rejected.append(Rejection(one_line(text)[:500], reason, one_line(subject)[:100]))

    def _is_defined_title(self, name: str) -> bool:
        definition = defined_title(self.document.title, self.document.sentences)
        return definition is not None and fold(definition.name) == fold(name)

    def _name_fault(self, name: str) -> str | None:
        if not mentions(self.context, name) or width(name) > 100:
            return "the source does not have this name"
        if is_generic(name) and not self._is_defined_title(name):
            return "the name is generic"
        amount = len(content(without_figures(name))) < (2 if has_cjk(name) else 1) and name[0].isdigit()
        clause = has_cjk(name) and name not in self.document.title and is_clause(name)
        return "it is no name, but a figure or a phrase" if amount or clause or len(name.split()) > 10 else None

    def _add_subject(self, named: NamedSubject) -> None:
        name, bracketed = split_qualifier(one_line(named.name))
        compared = [one_line(other) for other in named.compares] if named.type.lower() == COMPARISON else []
        compares = list({fold(other): other for other in compared if not self._name_fault(other)}.values())
        if len(compares) < 2 and (problem := self._name_fault(name)):
            return self._reject(name, problem)
        aliases = []
        for alias in dict.fromkeys(map(one_line, [*named.aliases, bracketed])):
            if alias and fold(alias) != fold(name) and self._declares(name, alias):
                aliases.append(alias)
            elif alias not in ("", bracketed) and not mentions(name, alias):
                self._reject(alias, "the source does not give this as another name", name)
        checked = replace(named, aliases=aliases, compares=compares if len(compares) > 1 else [])
        central = fold(name) in map(fold, title_names(self.document.title)) or self._is_defined_title(name)
        subject = self.accepted.add_subject(_subject(checked, name, self.document, central, self.schema))
        for key in (name, subject.name, *aliases):
            self.subjects.setdefault(fold(key), subject)
        return None

    def _declares(self, name: str, alias: str) -> bool:
        """Whether the source itself says that two names are one thing."""
        if self._name_fault(alias):
            return False
        if not has_cjk(name + alias) and (is_abbreviation(alias, name) or is_abbreviation(name, alias)):
            return True
        cue = "(?:known as|called|称为|又[称名])[^,，;；。.]{0,20}"
        called = f"(?i){re.escape(name)}[^。.]{{0,250}}{cue}{re.escape(alias)}"
        if re.search(called, self.context) and any(s.text.startswith((name, f"The {name}")) for s in self.chunk):
            return True
        for first, second in ((name, alias), (alias, name)):
            between = re.search(f"(?i){re.escape(first)}(.{{1,50}}?){re.escape(second)}", self.context)
            if between and _ALSO_CALLED.search(between[1]) and not re.search(r"[。)）]|\. ", between[1]):
                return True
        return False

    def _names(self, subject: Subject) -> list[str]:
        return [subject.name, *subject.aliases, *subject.compares]

    def _is_about(self, text: str, subject: Subject) -> bool:
        return any(mentions(text, name) for name in self._names(subject))

    def _section(self, subject: Subject, wanted: str) -> str:
        page_type = self.schema.page_type(subject.type)
        return LEAD if fold(wanted) == fold(LEAD) else page_type.section(wanted) or page_type.first_section

    def _fault(self, text: str, cited: Sequence[Sentence], subject: Subject) -> str | None:
        evidence = " ".join(plain(s.text) if s.kind == "table" else s.text for s in cited)
        titles = [self.document.title, *cited[0].headings]
        # A subject's name may stand for a pronoun, unless the evidence is plainly about another subject.
        elsewhere = not self._is_about("\n".join([evidence, *titles]), subject) and any(
            _opens_with(evidence, other) for other in self.subjects.values()
        )
        names = [*titles, *(self._names(subject) if self._may_be_meant(subject, cited) and not elsewhere else [])]
        return fault(text, evidence, names, "\n".join(self._read_so_far(cited)), self._is_translation(text))

    def _read_so_far(self, cited: Sequence[Sentence]) -> list[str]:
        """The chunk up to the end of some evidence. A pronoun there cannot stand for a name that comes later."""
        read = (sentence.text for sentence in self.chunk if sentence.start < cited[-1].end)
        return [self.document.title, *cited[0].headings, *read]

    def _may_be_meant(self, subject: Subject, cited: Sequence[Sentence]) -> bool:
        return subject.central or any(self._is_about(text, subject) for text in self._read_so_far(cited))

    def _home(self, subject: Subject, text: str, cited: Sequence[Sentence]) -> Subject:
        """A weak model files a claim under whichever subject comes next. Then it goes to the source's own."""
        if self._is_about(text, subject) or self._may_be_meant(subject, cited):
            return subject
        return self._central() or subject

    def _central(self) -> Subject | None:
        return next((subject for subject in self.subjects.values() if subject.central), None)

    def _is_translation(self, text: str) -> bool:
        return (
            self.translated
            and has_cjk(text) == (self.schema.language in ("zh", "ja"))
            and (language_of(text) != self.document.language or self.document.language == "en")
        )

    def _claim(self, stated: StatedClaim) -> Passage | None:
        text = plain(stated.text)
        filed = self.subjects.get(fold(split_qualifier(stated.subject)[0]))
        named = next((subject for subject in self.subjects.values() if self._is_about(text, subject)), None)
        # The source's own subject keeps a claim that only mentions another in passing.
        other = named and not (filed and filed.central and not _opens_with(text, named))
        subject = filed if filed and (not other or self._is_about(text, filed)) else named
        subject = subject or self._central()
        if subject is None:
            self._reject(text, "it is about no subject of the source", stated.subject)
            return None
        numbers = sorted({number for number in stated.sentences if 1 <= number <= len(self.chunk)})
        near = numbers and numbers[-1] - numbers[0] < _LONGEST_EVIDENCE
        cited = [self._narrowed(self.chunk[number - 1], text) for number in numbers] if near else []
        if not any(text in sentence.text for sentence in cited):
            cited = [sentence for sentence in self.chunk if sentence.text == text][:1] or cited
        section = self._section(subject, stated.section)
        problem = self._fault(text, cited, subject) if cited else "it cites no sentence"
        if problem and not self._is_translation(text):
            for attempt in self._best_matches(text, subject):
                if not self._fault(text, attempt, subject):
                    cited, problem = attempt, None
                    break
        if not problem and _is_cut_short(text, cited):
            problem = "it breaks off"
        if not problem:
            if len(cited) == 1 and not cited[0].is_block and is_near_copy(text, cited[0].text, self._names(subject)):
                text = cited[0].text
            home = self._home(subject, text, cited)
            claim = claim_of(self.document, home, section if home is subject else self._section(home, ""), cited, text)
            return replace(claim, checked="translation") if self._is_translation(text) else claim
        self._reject(text, problem, subject.name)
        for number in numbers:
            sentence = self.chunk[number - 1]
            if not sentence.is_block and self._is_about(sentence.text, subject):
                return claim_of(self.document, subject, section, [sentence])
        return None

    def _best_matches(self, text: str, subject: Subject) -> list[list[Sentence]]:
        """Where a claim that cites the wrong place may belong: the nearest sentence, alone or with a neighbour."""
        wanted = (content(text) - content(subject.name)) | values(text)
        shared = [wanted & (content(sentence.text) | values(sentence.text)) for sentence in self.chunk]
        at = max(range(len(shared)), key=lambda n: len(shared[n]))
        # The sentence before may lend a name to a pronoun. The one after must have more of the claim than that.
        goes_on = any(following - shared[at] for following in shared[at + 1 : at + 2])
        pairs = (self.chunk[max(0, at - 1) : at + 1], self.chunk[at : at + 2] if goes_on else [])
        together = [pair for pair in pairs if len(pair) == 2 and pair[0].passage == pair[1].passage]
        return [[self._narrowed(self.chunk[at], text)], *together]

    def _narrowed(self, sentence: Sentence, text: str) -> Sentence:
        """For a table, the one row that a statement is about, read with its header."""
        rows = (
            list(re.finditer(r"[^\r\n]+", self.document.text[sentence.start : sentence.end]))
            if sentence.kind == "table"
            else []
        )
        if len(rows) < 3:
            return sentence
        header, said = sentence.text.partition("\n")[0], content(text)
        at = max(
            range(len(rows)),
            key=lambda n: (
                2 * len((said - content(header)) & content(rows[n][0])) + len(values(text) & values(rows[n][0]))
            ),
        )
        start, line = sentence.start + rows[at].start(), sentence.lines[0] + at
        return replace(
            sentence,
            text=f"{header}\n{rows[at][0]}",
            start=start,
            end=start + len(rows[at][0]),
            lines=(line, line),
        )

    def _attached(self, claims: list[Passage]) -> list[Passage]:
        """For a valid subject none of whose claims passed, the sentences that name it."""
        attached = []
        served = {claim.subject for claim in claims}
        for subject in {s.key: s for s in self.subjects.values() if s.name not in served}.values():
            naming = [s for s in self.chunk if not s.is_block and self._is_about(s.text, subject)]
            # A name that a working reply had nothing to say of does not earn a page by these alone.
            most = _ATTACHED if subject.central or not claims else max(1, self.schema.min_claims - 1)
            attached += [claim_of(self.document, subject, self._section(subject, ""), [s]) for s in naming[:most]]
        return attached

    def _blocks(self, claims: list[Passage]) -> list[Passage]:
        """Tables, code and formulas go verbatim to the subject of their heading, or of the nearest claim."""
        carried = []
        for block in (sentence for sentence in self.chunk if sentence.is_block):
            headed = (self.subjects.get(fold(heading)) for heading in reversed(block.headings))
            compared = (
                s for s in self.subjects.values() if s.compares and all(mentions(block.text, n) for n in s.compares)
            )
            nearest = min(
                claims,
                key=lambda claim: (claim.start > block.end, abs(block.start - claim.end)),
                default=None,
            )
            subject = next(filter(None, (*compared, *headed)), None) or (
                nearest and self.subjects.get(fold(nearest.subject))
            )
            if subject:
                section = (
                    nearest.section if nearest and nearest.subject == subject.name and nearest.section != LEAD else ""
                )
                carried.append(claim_of(self.document, subject, self._section(subject, section), [block]))
        return carried
