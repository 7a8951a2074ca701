"""Rules about what should not be in a file at all."""

import re
from collections.abc import Iterator

from wikic.data import layout
from wikic.lint.findings import ERROR, WARNING
from wikic.lint.markdown_file import MarkdownFile
from wikic.lint.rule import Problem, rule
from wikic.lint.secrets import find_secrets
from wikic.lint.survey import Survey
from wikic.markdown.active_content import find_scripts
from wikic.markdown.conflict_markers import conflicts
from wikic.markdown.spans import mask
from wikic.storage import disk

_HOMES = re.compile(r"/(?:home|Users|root|mnt|media|run/media|Volumes)/")
_DRIVE = re.compile(r":(?:///|[\\/](?<=[A-Za-z]:.)(?!/))")
_ABSOLUTE = re.compile(
    rf"(?<![\w/.:~%=#-])(?:file:///|{_HOMES.pattern}|[A-Za-z]:[\\/](?!/))[^\s\0\])>\"',，。；]+", re.ASCII
)


@rule("absolute-path", WARNING, "page")
def absolute_path(file: MarkdownFile) -> Iterator[Problem]:
    """A page has a path that exists only on one machine.

    `/home/...`, `C:\\Users\\...` and `file:///...` break in every clone, and give away a user's name.
    Ingest the file and cite its copy in `raw/`. Paths in code, and those that a compiled page quotes from
    a source, are not reported.
    """
    text = file.text
    if _HOMES.search(text) or _DRIVE.search(text):
        for found in _ABSOLUTE.finditer(mask(text)):
            if found[0] not in file.rendering:
                message = f"{found[0][:100]} is an absolute path, which works on one machine only."
                yield Problem(file.path, file.line(found.start()), message, layout.digest(found[0], 12))


@rule("unsafe-html", WARNING, "page")
def unsafe_html(file: MarkdownFile) -> Iterator[Problem]:
    """A page has a script, a frame, an event handler or a `javascript:` link.

    It would run wherever the page is shown without being cleaned. Remove it, or put it in a code block.
    """
    for script in find_scripts(file.text):
        message = f"This {script.kind} would run when the page is shown. Remove it, or mark it as code."
        yield Problem(file.path, file.line(script.start), message, script.kind)


@rule("secret", WARNING, "text")
def secret(file: MarkdownFile) -> Iterator[Problem]:
    """Something looks like an API key, a token, a password or a private key.

    Raw files and the log are searched too, and so is code. The value is never printed. If it is real,
    revoke it: deleting it does not take it out of git's history.
    """
    for found in find_secrets(file.text):
        message = f"This looks like a credential ({found.kind}). If it is real, revoke it."
        yield Problem(file.path, file.line(found.start), message, found.kind)


@rule("merge-conflict", ERROR, "text")
def merge_conflict(file: MarkdownFile) -> Iterator[Problem]:
    """Git left conflict markers in a file.

    `wikic compile` settles those in the index, the log and compiled pages, and keeps both sides.
    Others need a person.
    """
    return (Problem(file.path, file.line(start), "Git left conflict markers here.") for start in conflicts(file.text))


@rule("unreadable", ERROR)
def unreadable(survey: Survey) -> Iterator[Problem]:
    """A file cannot be read as it should be.

    It may not be opened, a page is not UTF-8 or has CR alone as its line end, a record in `_meta/` is
    damaged, or SCHEMA.md has a setting that is not valid. Lint reads what it can and goes on, but fixes
    nothing in such a file. A sync tool's conflicted copy, a symbolic link that leads out of the wiki and
    a folder more than 100 deep are skipped with a warning.
    """
    if survey.settings.problem:
        yield Problem(layout.SCHEMA, 1, survey.settings.problem, "settings")
    yield from (Problem(path, 1, reason) for path, reason in survey.files.unreadable.items())
    for path in survey.files.skipped:
        message = f"It is skipped. {disk.why_skipped(path)}"
        yield Problem(path, 1, message, "", WARNING)
