"""Having a model read a source: the request, and what is kept of the reply."""

from dataclasses import dataclass, field

from wikic.data.passages import Rejection, Subject
from wikic.data.schema import COMPARISON, Schema
from wikic.language.names import fold, is_abbreviation, split_qualifier
from wikic.language.words import estimate_tokens, language_name
from wikic.llm.requests import Kind, Payload, Request
from wikic.markdown.inline import one_line, plain, shorten
from wikic.stages.base import Inputs, Outcome
from wikic.stages.compile.builtin import title_names
from wikic.stages.compile.document import Document, pieces
from wikic.stages.compile.excerpts import excerpt, guidance
from wikic.stages.compile.filing import Filed, Filing, shifted
from wikic.stages.compile.naming import is_alias, name_fault
from wikic.verify.cited import numbered, read_numbers


@dataclass
class NamedSubject:
    name: str
    type: str = "concept"
    about: str = ""
    aliases: list[str] = field(default_factory=list)
    passages: str = ""


@dataclass
class Reading:
    subjects: list[NamedSubject]
    summary: str = ""


def _bounds(payloads: list[Payload]) -> dict[str, Payload]:
    most = max(4, min(30, payloads[0]["count"]))
    return {"subjects": {"maxItems": most}, "aliases": {"maxItems": 3}}


READ = Kind("read", 2, Reading, lambda payload: 200 + estimate_tokens(payload["passages"]) // 8, _bounds)


class Reader:
    """Asks about one document, piece by piece. `by` is the model that answered."""

    def __init__(self, document: Document, schema: Schema, inputs: Inputs, outcome: Outcome) -> None:
        self.document, self.schema, self.inputs, self.outcome = document, schema, inputs, outcome
        self.filing, self.by = Filing(), ""

    def read(self) -> Filing:
        for piece in pieces(self.document.passages):
            self._read(piece)
        return self.filing

    def _request(self, piece: range) -> Request[Reading]:
        document, schema = self.document, self.schema
        setting = {
            "language": language_name(schema.language or document.language),
            "guidance": guidance(schema),
            "types": {name: page_type.description for name, page_type in schema.types.items()},
        }
        payload = {
            "title": document.title,
            "byline": ", ".join(filter(None, (document.author, document.published))),
            "passages": numbered({n: excerpt(document.passages[at]) for n, at in enumerate(piece, 1)}),
            "count": len(piece),
            "continued": piece.start > 0,
        }
        return Request(READ, payload, document.raw, setting)

    def _read(self, piece: range) -> None:
        """A piece that is too large for the model is read in halves. One passage that is joins its neighbours."""
        reply = self.outcome.ask(self.inputs, self._request(piece))
        if reply and reply.content:
            self.by = reply.by
            self._take(reply.content, piece)
        elif reply and len(piece) > 1:
            self._read(piece[: len(piece) // 2])
            self._read(piece[len(piece) // 2 :])
        elif reply:
            self._adopt(set(piece))

    def _take(self, reading: Reading, piece: range) -> None:
        passages = [self.document.passages[at] for at in piece]
        text = "\n".join([self.document.title, *dict.fromkeys(t for p in passages for t in (p.heading, p.text))])
        orphans: set[int] = set()
        for named in reading.subjects:
            places = {piece[n - 1] for n in read_numbers(named.passages) if 1 <= n <= len(piece)}
            if subject := self._subject(named, text):
                self.filing.add(Filed(subject, places))
            else:
                orphans |= places
        self.filing.subjects = {key: filed for key, filed in self.filing.subjects.items() if filed.places}
        self._adopt(orphans | {at for at in piece if self.document.passages[at].warning})
        self.filing.summary = f"{self.filing.summary}\n\n{shifted(reading.summary[:4000], piece.start)}".strip()

    def _adopt(self, places: set[int]) -> None:
        """Give passages that must not be lost, and that no subject has, to the subject with the nearest passage."""
        homes = {at: filed for filed in self.filing.subjects.values() for at in filed.places}
        for at in places - homes.keys() if homes else ():
            homes[min(homes, key=lambda other: (abs(other - at), other))].places.add(at)

    def _refuse(self, text: str, reason: str, subject: str = "") -> None:
        self.filing.rejected.append(Rejection(text[:500], reason, subject[:100]))

    def _subject(self, named: NamedSubject, text: str) -> Subject | None:
        name, bracketed = split_qualifier(plain(named.name))
        translated = self.schema.language not in ("", self.document.language)
        kind = self.schema.page_type(named.type).name
        if problem := name_fault(name, text, translated):
            self._refuse(name, problem)
            return None
        aliases = []
        for alias in dict.fromkeys(map(one_line, [*named.aliases, bracketed])):
            if fold(alias) not in ("", fold(name)) and is_alias(alias, name, text):
                aliases.append(alias)
            elif fold(alias) not in ("", fold(name), fold(bracketed)):
                self._refuse(alias, "the source does not give this as another name", name)
        about = shorten(plain(named.about), 200)
        bare, qualifier = split_qualifier(self.document.title)
        central = fold(name) in map(fold, [bare, *title_names(self.document.title)])
        return Subject(
            name=name,
            type=kind,
            qualifier=qualifier if central and not is_abbreviation(qualifier, name) else "",
            aliases=tuple(aliases),
            central=central or kind == COMPARISON,
            about=about,
        )
