"""What the planner is shown: new subjects, and the existing pages that they may belong on."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wikic.data import layout
from wikic.data.passages import LEAD, Extraction
from wikic.data.records import Head, Record
from wikic.language.names import fold, name_tokens
from wikic.language.words import content
from wikic.llm.requests import Payload
from wikic.markdown import frontmatter
from wikic.markdown.inline import shorten
from wikic.stages.compile.themes import themes
from wikic.stages.compile.topics import Mention
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import listings

SUBJECTS_A_REQUEST = 75
_NEAR_A_SUBJECT = 3
_NEAR_PAGES = 30


def groups(extractions: Sequence[Extraction]) -> Iterator[list[Mention]]:
    """The subjects of whole sources, as many as one request takes."""
    group: list[Mention] = []
    for extraction in sorted(extractions, key=lambda extraction: extraction.origin.language):
        mentions = [Mention(subject, extraction) for subject in extraction.subjects if not subject.passing]
        other_language = group and group[0].origin.language != extraction.origin.language
        if group and (other_language or len(group) + len(mentions) > SUBJECTS_A_REQUEST):
            yield group
            group = []
        group += mentions
    if group:
        yield group


def earlier_parts(workspace: Workspace, name: str) -> list[Mention]:
    """Where earlier sources' subjects of this name were made part of a larger page."""
    paths = (path for path, _ in workspace.stored.lookup("part", fold(name)) if path not in workspace.changes)
    extractions = filter(None, (workspace.stored.extraction(layout.raw_of_claims(path)) for path in paths))
    return [Mention(s, e) for e in extractions for s in e.subjects if s.part and fold(s.name) == fold(name)]


def _near(workspace: Workspace, mention: Mention) -> Counter[str]:
    """The existing pages that a subject may belong on: by its names, by like names, and by mentions either way."""
    subject, scores = mention.subject, Counter[str]()
    for key in map(fold, (subject.name, *subject.aliases, *subject.compares)):
        scores.update(dict.fromkeys(workspace.pages_with("key", key), 20))
        scores.update({page: 20 for page, _ in workspace.lookup("titled", key)})
    for part in earlier_parts(workspace, subject.name)[:1]:
        scores.update(dict.fromkeys(workspace.pages_with("key", part.subject.key), 15))
    opening = " ".join([subject.about, *(p.text[:200] for p in mention.claims[:2])])
    named, described = content(subject.name), content(opening)
    for token in dict.fromkeys(name_tokens(f"{subject.name} {opening}")):
        for path, name in workspace.lookup("name", token)[:200]:
            words = content(name)
            if layout.is_page(path) and words and (words & named or words <= described):
                scores[path] = max(scores[path], 2 + 8 * len(words & named) // len(words | named))
    scores.update(workspace.pages_mentioning(name_tokens(subject.name))[:50])
    for page in list(scores):
        record = workspace.record(page)
        if not layout.is_page(page) or workspace.owner(page) not in (page, None) or (record and record.head.summarises):
            del scores[page]
    return Counter(dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:_NEAR_A_SUBJECT]))


def described(workspace: Workspace, page: str) -> Payload:
    document = frontmatter.parse(workspace.read(page) or "")
    record = workspace.record(page) or Record(Head("", document.text("type") or "page", (), "", "", ""))
    sections = dict.fromkeys(line.section for line in record.lines if line.section not in ("", LEAD))
    return {
        "title": workspace.title(page),
        "type": record.head.type,
        "theme": record.head.theme,
        "summary": shorten(document.text("summary"), 200),
        "headings": list(sections)[:10],
    }


def near_pages(workspace: Workspace, mentions: Sequence[Mention], all_if_few: bool = False) -> list[str]:
    """The existing pages that some subjects may belong on, the nearest first."""
    scores = sum((_near(workspace, mention) for mention in mentions), Counter[str]())
    if all_if_few and len(listed := workspace.lookup("listing")) <= _NEAR_PAGES:
        scores.update(listing.page for listing in listings(listed))
    return sorted(scores, key=lambda page: (-scores[page], page))[:_NEAR_PAGES]


def _subject(workspace: Workspace, mention: Mention) -> Payload:
    subject, earlier = mention.subject, earlier_parts(workspace, mention.subject.name)
    passages = mention.claims
    size = sum(len(part.claims) for part in earlier)
    return {
        "source": mention.origin.title,
        "name": mention.qualified_name,
        "type": subject.type,
        "about": subject.about or shorten(passages[0].text if passages else "", 120),
        "size": len(passages),
        "earlier": f"and {size} earlier ones on the page {earlier[0].subject.page}" if earlier else "",
    }


def agenda(workspace: Workspace, mentions: Sequence[Mention], near: Sequence[str]) -> Payload:
    """A line for each subject and for each page."""
    return {
        "subjects": [_subject(workspace, mention) for mention in mentions],
        "pages": [described(workspace, page) for page in near],
        "themes": themes(workspace),
    }
