"""Rules about index.md and log.md."""

import re
from collections.abc import Iterator

from wikic.data import layout
from wikic.data.index_lines import TOTAL, is_entry
from wikic.lint.facts import Ref
from wikic.lint.findings import ERROR, INFO, WARNING
from wikic.lint.markdown_file import iso_date
from wikic.lint.rule import Edit, Fix, Problem, rule
from wikic.lint.rules.links import did_you_mean, located, repointed
from wikic.lint.survey import Survey
from wikic.markdown.links import find_links, link_key
from wikic.markdown.spans import blank, fences

_LOG_HEADING = re.compile(r"^## +(.*)", re.M)
_LOG_ENTRY = re.compile(r"\[(\d{4}-\d\d-\d\d)\] [^|]*[^|\s] \| *\S")


def _dangling_fix(survey: Survey, ref: Ref) -> Fix | None:
    """Repoint an entry, or take it out if no page is like the one that it names. A compiled page comes back."""
    if link_key(ref[0]) in survey.deleted:
        return "render"
    link, text = located(survey, layout.INDEX, ref), survey.text(layout.INDEX)
    if link is None or (survey.suggestion(ref[0]) and not survey.meant(ref[0])):
        return None
    if fix := repointed(survey, layout.INDEX, ref):
        return fix
    start, end = text.rfind("\n", 0, link.start) + 1, text.find("\n", link.end) + 1 or len(text)
    line = text[start:end].rstrip()
    links, continued = find_links(line), re.match(r"[ \t]+\S", text[end : end + 80])
    is_row = line.endswith("|")
    if len(links) == 1 and is_entry(line, links[0]) and not (continued or is_row or survey.files.skipped):
        return Edit(start, end, "", f"Taken out of index.md: {line.strip()}")
    return None


@rule(
    "index-mismatch",
    ERROR,
    fix="Missing pages are added and the total is set. A dangling entry is repointed, or else taken out and "
    "copied to the log, unless it looks like a misspelling. Prose stays.",
)
def index_mismatch(survey: Survey) -> Iterator[Problem]:
    """A page is missing from index.md, or the index links to something that is not there.

    An agent reads the index first, so a page that is not in it is as good as lost. A wrong "Total pages"
    is a warning. A folder with neither index.md nor SCHEMA.md is not expected to have an index.
    """
    rewrite: Fix | None = None if survey.is_flat else "index"
    if layout.INDEX not in survey.root_files:
        if survey.pages and survey.settings.text is not None:
            yield Problem(layout.INDEX, 1, "There is no index.md to list the pages.", fix=rewrite)
        return
    maybe_listed = {twin for path, _, twins in survey.ambiguous if path == layout.INDEX for twin in twins}
    for path in survey.pages.keys() - survey.reached[layout.INDEX] - maybe_listed:
        yield Problem(path, 1, "It is missing from index.md.", fix=rewrite)
    for path, ref in survey.dead:
        if path == layout.INDEX:
            message = f'It lists "{ref[0]}", which does not exist.{did_you_mean(survey, ref[0])}'
            yield Problem(path, ref[2], message, ref[0], fix=_dangling_fix(survey, ref))
    text = survey.text(layout.INDEX)
    total = TOTAL.search(text, 0, 5000)
    count = sum(page.kind != "summary" for page in survey.pages.values())
    if total and (stated := total[0].removeprefix(total[1])).replace(",", "") != str(count):
        message = f"It gives the total as {stated} pages, and there are {count:,}."
        yield Problem(layout.INDEX, text.count("\n", 0, total.start()) + 1, message, "total", WARNING, rewrite)


def _log_headings(survey: Survey) -> Iterator[tuple[int, str]]:
    text = survey.text(layout.LOG) if layout.LOG in survey.root_files else ""
    line, counted = 1, 0
    for heading in _LOG_HEADING.finditer(blank(text, list(fences(text))) if "```" in text else text):
        line, counted = line + text.count("\n", counted, heading.start()), heading.start()
        yield line, heading[1].rstrip()


@rule("log-format", WARNING)
def log_format(survey: Survey) -> Iterator[Problem]:
    """A heading in log.md is not `## [YYYY-MM-DD] action | subject`.

    Agents and `grep` find the latest entries by that form. The log is append-only, so this has no fix.
    """
    for line, heading in _log_headings(survey):
        entry = _LOG_ENTRY.match(heading)
        if not entry or not iso_date(entry[1]):
            yield Problem(layout.LOG, line, "This heading is not `## [YYYY-MM-DD] action | subject`.", heading[:100])


@rule("log-rotation", INFO, fix="They move to log-YYYY.md, as they do when any command next writes to the log.")
def log_rotation(survey: Survey) -> Iterator[Problem]:
    """log.md begins with entries from an earlier year.

    A log that grows for ever costs an agent more to read each time.
    """
    dated = ((line, entry[1]) for line, heading in _log_headings(survey) if (entry := _LOG_ENTRY.match(heading)))
    line, first = next(dated, (1, survey.today))
    if first[:4] < survey.today[:4]:
        yield Problem(layout.LOG, line, f"The entries of {first[:4]} belong in log-{first[:4]}.md.", fix="rotate")
