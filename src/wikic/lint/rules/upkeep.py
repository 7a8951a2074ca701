"""Rules about pages that have grown old, long or double."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain

from wikic.data import layout
from wikic.data.records import retired_raws
from wikic.language import labels
from wikic.lint.findings import INFO, WARNING
from wikic.lint.markdown_file import MarkdownFile
from wikic.lint.rule import Problem, rule
from wikic.lint.similar_names import Pair, alike, title_words
from wikic.lint.survey import Survey
from wikic.markdown import frontmatter
from wikic.markdown.blocks import prose_lines

BEHIND_DAYS = 90
_INITIALS = "a title with these initials"


def _days(earlier: str, later: str) -> int:
    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


def _long_ago(survey: Survey) -> str:
    """The date before which a page is old. Empty if none ever is."""
    days = survey.settings.stale_days
    return (date.fromisoformat(survey.today) - timedelta(days)).isoformat() if days else ""


def _marked_stale(file: MarkdownFile) -> Iterator[Problem]:
    if file.document.text("status").lower() in ("stale", "outdated"):
        remedy = "What it rests on has changed. Ask again with `wikic query --save`." if file.is_derived else ""
        yield Problem(file.path, file.key_line("status"), f"It is marked stale. {remedy}".strip(), "status")


@rule("stale", WARNING, on_page=_marked_stale)
def stale(survey: Survey) -> Iterator[Problem]:
    """A page is probably out of date.

    It has `status: stale` or a `stale_after` date that has passed, cites a source that was removed or has
    a newer version, or was last updated more than 90 days before one of its sources was ingested.
    A page that people keep and that has not been updated for `stale_days` is reported as information.
    """
    retired = retired_raws(survey.sources)
    long_ago, ingested = _long_ago(survey), {path: raw.ingested for path, raw in survey.raws.items()}
    for path, page in survey.pages.items():
        if page.kind in ("memory", "derived", "summary"):
            continue
        updated, cited = page.updated if page.kind == "written" else "", survey.cited[path]
        newest = max([ingested.get(raw, "") for raw in cited]) if cited else ""
        if "" < page.until < survey.today:
            key, severity, message = "stale_after", WARNING, f"It was to be looked at again by {page.until}."
        elif retired and (old := next((raw for raw in cited if raw in retired), None)):
            fate = "was removed" if retired[old].removed else f"is superseded by {retired[old].current}"
            key, severity, message = "sources", WARNING, f"Its source {old} {fate}."
        elif "" < updated < newest and _days(updated, newest) > BEHIND_DAYS:
            key, severity, message = "updated", WARNING, f"It was updated on {updated}, and has a source from {newest}."
        elif "" < updated < long_ago:
            key, severity, message = "updated", INFO, f"It has not been updated since {updated}."
        else:
            continue
        yield Problem(path, survey.key_line(path, key), message, f"{key} {severity}", severity)


@rule("stale-memory", WARNING)
def stale_memory(survey: Survey) -> Iterator[Problem]:
    """A memory entry has expired, or is old.

    One whose `expires` date has passed is a warning. One with no such date that has not been updated for
    `stale_days` is information. Confirm it with `wikic remember`, or drop it with `wikic forget`.
    """
    long_ago = _long_ago(survey)
    for path, page in survey.pages.items():
        if page.kind == "memory" and page.until and page.until < survey.today:
            yield Problem(
                path, survey.key_line(path, "expires"), f"It expired on {page.until}. Renew it or forget it.", "expired"
            )
        elif page.kind == "memory" and not page.until and "" < page.updated < long_ago:
            message = f"It has not been confirmed since {page.updated}."
            yield Problem(path, survey.key_line(path, "updated"), message, "age", INFO)


@rule("unsettled-memory", WARNING)
def unsettled_memory(survey: Survey) -> Iterator[Problem]:
    """A remembered fact may replace an older one, and nobody has said whether it does.

    Remember the newer one again, with `--replaces` and words of the older if it does, or with `--keep` if both
    hold. Until then an agent is shown the two together, and `export agents` writes only the newer.
    """
    from wikic.memory.entries import Entry
    from wikic.memory.standing import Memory

    paths = (path for path, page in survey.pages.items() if page.kind == "memory")
    for newer, older in Memory((Entry(path, survey.text(path)) for path in paths), survey.today).doubts:
        document = newer.entry.document
        line = document.body_line + document.body.count("\n", 0, newer.start)
        pair = f'"{newer.dated(False)}" may replace "{older.dated(False)}" in {older.entry.path}.'
        yield Problem(newer.entry.path, line, f"{pair} Remember it again with --replaces or --keep.", older.id)


@rule("page-too-long", WARNING, "page")
def page_too_long(file: MarkdownFile) -> Iterator[Problem]:
    """A page has more than `max_lines` lines of prose.

    Lines are counted as wrapped at 80 columns, where a Chinese character takes two. Blank lines, footnotes
    and the lists of related pages and backlinks do not count. Split the page by topic.
    """
    body, most = file.document.body, file.settings.schema.max_lines
    may_be_long = body.count("\n") + len(body) // 40 >= most and file.text != file.rendering
    if may_be_long and (count := prose_lines(body, labels.LINK_SECTIONS)) > most:
        message = f"Its prose takes {count:,} lines at 80 columns, and the limit is {most:,}. Split it."
        yield Problem(file.path, 1, message)


def _same_names(survey: Survey, titles: dict[str, str]) -> Iterator[Pair]:
    """Pages that share a file name, or of which one has the other's title as an alias or as its initials."""
    titled, stems, initials = {words: path for path, words in titles.items()}, dict[str, str](), dict[str, list[str]]()
    capitals = {words for path, words in titles.items() if len(words) > 2 and survey.pages[path].title.isupper()}
    for path, words in titles.items():
        page = survey.pages[path]
        first = stems.setdefault(layout.stem(path).casefold(), path)
        if first != path and not (words and titles[first] and set(words.split()).isdisjoint(titles[first].split())):
            yield first, path, "the same file name"
        for alias in page.aliases:
            if (other := titled.get(title_words(alias), path)) != path and "(" not in page.title.replace("（", "("):
                yield other, path, f'the title "{alias}", which is an alias here'
        if capitals and " " in words and (letters := "".join(word[0] for word in words.split())) in capitals:
            initials.setdefault(letters, []).append(path)
    for letters, paths in initials.items():
        if len(paths) == 1:
            yield paths[0], titled[letters], _INITIALS


def _duplicates(survey: Survey) -> list[Pair]:
    kept = ((path, page) for path, page in survey.pages.items() if page.kind in ("written", "compiled"))
    titles = {path: page.words for path, page in kept if path not in survey.parts}
    pairs: dict[frozenset[str], Pair] = {}
    for pair in chain(alike(titles), _same_names(survey, titles)):
        pairs.setdefault(frozenset(pair[:2]), pair)
    return list(pairs.values())


def _stands_for_something_else(survey: Survey, short: str, long: str) -> bool:
    """Whether a page whose title is initials opens by spelling them out, and not as the other page's title."""
    letters, words = survey.pages[short].words, title_words(frontmatter.split(survey.text(short))[1][:300]).split()
    runs = (words[at : at + len(letters)] for at in range(len(words)))
    spelled = [run for run in runs if "".join(word[0] for word in run) == letters and letters not in run]
    return bool(spelled) and survey.pages[long].words.split() not in spelled


@rule("duplicate", WARNING)
def duplicate(survey: Survey) -> Iterator[Problem]:
    """Two pages may be about one thing.

    Their titles differ only in case, plurals, spacing, word order, one ending or one letter; or they share
    a file name; or one's title is the other's alias or initials. Titles that differ in a number, a symbol
    or what they have in brackets are different. Join a true pair with `wikic merge`.
    """
    for first, path, how in survey.by_names("duplicates", lambda: _duplicates(survey)):
        if how != _INITIALS or not _stands_for_something_else(survey, path, first):
            yield Problem(path, 1, f"{first} has {how}. If they are one thing, join them with `wikic merge`.", first)
