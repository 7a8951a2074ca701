"""Taking in a reply that drafts pages: its passages are filed where it tells them, and its text goes to be verified."""

from collections.abc import Sequence
from dataclasses import replace

from wikic.data import layout
from wikic.data.manuscripts import Manuscript, Outline
from wikic.data.passages import Passage, Subject
from wikic.language.names import fold
from wikic.markdown.inline import plain, shorten
from wikic.stages.base import Outcome
from wikic.stages.compile.dossier import Dossier, ShownPage, filed
from wikic.stages.compile.drafted import Drafted, with_small_pages_as_sections
from wikic.stages.compile.homes import DraftedPage, Homes
from wikic.stages.compile.placing import Placing
from wikic.stages.compile.themes import themes_by_title
from wikic.stages.compile.topics import Mention
from wikic.verify.cited import read_numbers
from wikic.verify.statements import numbers

_WIDEST_SUMMARY = 180
_PASSAGES_A_SLIP = 10


def _replace(placing: Placing, dossier: Dossier, old: ShownPage, home: Subject) -> bool:
    """Make all that is on one page a part of another, if that may be. What its writer left out stays left out."""
    workspace = dossier.workspace
    record = workspace.record(old.path)
    if record is None or old.fixed or len(old.shown) < len(old.lines) or home.key in record.head.keys:
        return False
    skipped = {skipped.claim for skipped in record.skipped}
    cited = {source.raw for source in record.sources}
    filing = (raw for key in record.head.keys for raw in workspace.raws_with_subject(key))
    for extraction in filter(None, map(workspace.extraction, sorted({*cited, *filing}))):
        raw, homes = extraction.origin.raw, {passage.subject for passage in extraction.claims}
        for subject in extraction.subjects:
            # A loan that no sentence came to cite goes too, or the page would live on by it.
            if subject.key in record.head.keys and (raw in cited or (subject.page and subject.name not in homes)):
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
            if home := homes.home(passage, raw in new, raw):
                placing.move(raw, passage, home.home)
                if raw not in new:
                    placing.keep(raw, passage)
            elif raw in new and passage in spare and claim not in dossier.told:
                placing.move(raw, passage, None)
            for page in homes.drawing_on(passage, raw):
                if page.home and page is not home:
                    placing.lend(raw, passage, page.home)


def _drafted_pages(dossier: Dossier, reply: Drafted, planned: Sequence[Subject | None]) -> list[DraftedPage]:
    """The pages that came with text."""
    existing = {dossier.workspace.title(path).casefold(): dossier.pages[path] for path in dossier.near}
    return [
        DraftedPage(
            home,
            page.markdown,
            summary=shorten(plain(page.summary), _WIDEST_SUMMARY),
            old=existing.get(plain(page.title).casefold()),
            replaces=[existing[title] for other in page.replaces if (title := plain(other).casefold()) in existing],
            central=dossier.is_central(home.name, page.subjects),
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


def _outline(placing: Placing, dossier: Dossier, reply: Drafted, planned: Sequence[Subject | None]) -> Outline:
    """Only a model that saw the whole wiki may regroup the pages that it had."""
    homes = {plain(page.title).casefold(): home for page, home in zip(reply.pages, planned, strict=True) if home}
    old = {dossier.workspace.title(path).casefold(): path for path in dossier.near}
    if dossier.is_whole:
        homes |= {title: placing.home_of(path) for title, path in old.items()}
    else:
        homes = {title: home for title, home in homes.items() if title not in old}
    themed = ((homes.get(title), theme) for title, theme in themes_by_title(reply.outline).items())
    return {(home.key, home.qualifier): theme for home, theme in themed if home}


def file_draft(placing: Placing, dossier: Dossier, reply: Drafted, by: str) -> Outcome:
    """File all that a reply says, and return its text and outline. A reply with no text is only a plan."""
    reply = replace(reply, pages=with_small_pages_as_sections(dossier, reply.pages))
    is_plan = not any(page.is_drafted for page in reply.pages)  # A draft's themes are verified with its text.
    themes = themes_by_title(reply.outline) if is_plan else {}
    planned, free = placing.place(reply.pages, themes, dossier.mentions, dossier.near)
    pages = _drafted_pages(dossier, reply, planned)
    if not pages:
        for mention in free:
            placing.give_own_page(mention)
        return Outcome()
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
    manuscripts = [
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
    return Outcome(manuscripts=manuscripts, outline=_outline(placing, dossier, reply, planned))
