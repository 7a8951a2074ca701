"""Taking in a reply that drafts pages: its passages are filed where it tells them, and its text goes to be verified."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wikic.data import layout
from wikic.data.manuscripts import Manuscript
from wikic.data.passages import Passage, Subject
from wikic.language.names import fold
from wikic.markdown.inline import plain, shorten
from wikic.stages.compile.dossier import Dossier, ShownPage, filed
from wikic.stages.compile.homes import DraftedPage, Homes
from wikic.stages.compile.placing import PageOfPlan, Placing
from wikic.stages.compile.topics import Mention
from wikic.verify.cited import read_numbers
from wikic.verify.statements import numbers

_WIDEST_SUMMARY = 180
_PASSAGES_A_SLIP = 10


@dataclass
class PageWithText(PageOfPlan):
    replaces: list[str] = field(default_factory=list)
    summary: str = ""
    markdown: str = ""

    @property
    def is_drafted(self) -> bool:
        return bool(self.markdown.strip())


@dataclass
class Drafted:
    """`outline` is never read. Asking for it first has the model choose its pages before it writes them."""

    outline: str = ""
    domain: str = ""
    taxonomy: list[str] = field(default_factory=list)
    pages: list[PageWithText] = field(default_factory=list)
    overview: str = ""
    filler: str = ""
    conflicts: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


def _replace(placing: Placing, dossier: Dossier, old: ShownPage, home: Subject) -> bool:
    """Make all that is on one page a part of another, if that may be. What its writer left out stays left out."""
    record = dossier.workspace.record(old.path)
    if record is None or old.fixed or len(old.shown) < len(old.lines) or home.key in record.head.keys:
        return False
    skipped = {skipped.claim for skipped in record.skipped}
    for extraction in dossier.workspace.extractions_of(record):
        raw = extraction.origin.raw
        for subject in extraction.subjects:
            if subject.key in record.head.keys:
                placing.file(raw, subject, home, is_part=True)
                for passage in extraction.passages_of(subject):
                    if passage.id in skipped and passage.subject == subject.name and not passage.also:
                        placing.move(raw, passage, None)
    return True


def _filler(dossier: Dossier, listed: str) -> set[Passage]:
    """Neither a procedure nor a warning is ever filler, and no more than half of the passages are."""
    named = {dossier.passages[number][1] for number in read_numbers(listed) if number in dossier.passages}
    fair = 2 * len(named) <= len(dossier.passages)
    return {passage for passage in named if fair and not passage.procedure and not passage.warning}


def _taken_on_trust(dossier: Dossier, homes: Homes, filler: set[Passage]) -> set[Passage]:
    """The new passages that will not be quoted for being left out or told only in part.

    A good writer cites code that it does not copy. It also slips now and then: it drops a stray figure, or forgets to
    name some filler. If it slips often, it is not trusted. A figure that it does give must still pass the verifier.
    """
    code, slips, told = set[Passage](), set[Passage](), set[Passage]()
    for _, passage in dossier.passages.values():
        if passage.warning or passage.procedure or passage.id in dossier.told or passage in filler:
            continue
        home, figures = homes.home(passage, True), numbers(passage.text)
        if home and passage.form in ("code", "formula", "figure"):
            code.add(passage)
        elif not home or any(map(home.literals.lacks, figures)) or not homes.echoes(passage, home):
            slips.add(passage)
        elif not figures:
            told.add(passage)
    return code | (slips | told if len(slips) * _PASSAGES_A_SLIP <= len(dossier.passages) else set())


def _file_as_before(placing: Placing, dossier: Dossier) -> None:
    """What a new version of a source shares with the last stays on its pages, unless the draft moves it."""
    for raw, old in dossier.earlier.items():
        pages = {s.name: replace(s, name=s.page, aliases=(), central=False, part=False) for s in old.subjects if s.page}
        before = {passage.id: passage for passage in old.claims if passage.id in dossier.told}
        for passage in dossier.extractions[raw].claims:
            if was := before.get(passage.id):
                if was.subject in pages:
                    placing.move(raw, passage, pages[was.subject])
                for home in filter(None, map(pages.get, (was.subject, *was.also))):
                    placing.lend(raw, passage, home)


def _file_passages(placing: Placing, dossier: Dossier, homes: Homes, spare: set[Passage]) -> None:
    """Each passage goes to the page that tells it, and is lent to the others that cite it.

    A new one that no page cites stays under its subject, where it will be quoted, unless it is `spare`.
    """
    new = {mention.origin.raw for mention in dossier.mentions}
    for claim, holders in dossier.holders.items():
        for raw, passage in holders:
            if home := homes.home(passage, raw in new):
                placing.move(raw, passage, home.home)
                if raw not in new:
                    placing.keep(raw, passage)
            elif raw in new and passage in spare and claim not in dossier.told:
                placing.move(raw, passage, None)
            for page in homes.citing.get(claim, ()):
                if page.home and page is not home:
                    placing.lend(raw, passage, page.home)


def _drafted_pages(dossier: Dossier, reply: Drafted, planned: Sequence[Subject | None]) -> list[DraftedPage]:
    """The pages that came with text."""
    existing = {dossier.workspace.title(path).casefold(): dossier.pages[path] for path in dossier.near}
    central = [
        (n, fold(mention.subject.name)) for n, mention in enumerate(dossier.mentions, 1) if mention.subject.central
    ]
    return [
        DraftedPage(
            home,
            page.markdown,
            summary=shorten(plain(page.summary), _WIDEST_SUMMARY),
            old=existing.get(plain(page.title).casefold()),
            replaces=[existing[title] for other in page.replaces if (title := plain(other).casefold()) in existing],
            central=any(number in page.subjects or key == home.key for number, key in central),
        )
        for page, home in zip(reply.pages, planned, strict=True)
        if home and page.is_drafted
    ]


def _file_subject(placing: Placing, homes: Homes, mention: Mention) -> None:
    """A subject that the reply did not place goes to the page of its name, or to the one that tells most of it."""
    named = next((page for page in homes.heirs if page.home and page.home.key == fold(mention.subject.name)), None)
    passages = mention.claims
    page = named or homes.commonest(passages) or homes.commonest(filed(mention.extraction))
    if page and page.home:
        placing.file(mention.origin.raw, mention.subject, page.home, is_part=not named)
    else:
        placing.give_own_page(mention)


def file_draft(placing: Placing, dossier: Dossier, reply: Drafted, by: str) -> list[Manuscript]:
    """File all that a reply says, and return the text of its pages. A reply with no text is only a plan."""
    planned, free = placing.place(reply.pages, dossier.mentions, dossier.near)
    pages = _drafted_pages(dossier, reply, planned)
    if not pages:
        for mention in free:
            placing.give_own_page(mention)
        return []
    homes = Homes(dossier, [*pages, DraftedPage(None, reply.overview, "", dossier.pages[layout.OVERVIEW])])
    settled = [page.old for page in pages]
    for page in homes.heirs:
        for old in page.replaces:
            if page.home and old not in settled and _replace(placing, dossier, old, page.home):
                homes.release(old, page)
                settled.append(old)
    for mention in free:
        _file_subject(placing, homes, mention)
    filler = _filler(dossier, reply.filler)
    spare = filler | _taken_on_trust(dossier, homes, filler)
    _file_as_before(placing, dossier)
    _file_passages(placing, dossier, homes, spare)
    titles = [*map(dossier.workspace.title, dossier.near), *(page.home.name for page in pages if page.home)]
    return [
        Manuscript(
            key=page.home.key if page.home else layout.OVERVIEW,
            qualifier=page.home.qualifier if page.home else "",
            page=page.old.path if page.old else "",
            by=by,
            summary=page.summary,
            markdown=page.markdown,
            passages={number: passage.id for number, (_, passage) in dossier.passages.items()},
            lines=dossier.lines,
            cited=tuple(page.telling),
            shown=tuple(page.old.shown if page.old else ()),
            leaving=frozenset(homes.leaving(page)),
            arriving=tuple(line for line, heir in homes.moves if heir is page),
            spare=frozenset(passage.id for passage in spare),
            conflicts=tuple(reply.conflicts),
            changes=tuple(reply.changes),
            titles=tuple(dict.fromkeys(titles)),
            raws=tuple(dossier.extractions),
        )
        for page in homes.pages
    ]
