"""Rules about a page's frontmatter."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from wikic.language import vocabulary
from wikic.language.names import fold
from wikic.lint.findings import ERROR, INFO, WARNING
from wikic.lint.markdown_file import MarkdownFile, iso_date
from wikic.lint.rule import Edit, Problem, rule
from wikic.markdown import frontmatter

_OPENING = re.compile(r"\ufeff?(\s*)---[ \t]*\r?\n\s*[\w-]+[ \t]*:")
_DATES = ("created", "updated", "expires", "stale_after")


def _unreadable(file: MarkdownFile) -> Problem | None:
    head, error = file.document.head, file.document.error
    if error:
        entries = frontmatter.entries(head)
        bad = (start for _, start, end in entries if frontmatter.parse(f"---\n{head[start:end]}---\n").error)
        message = f"The frontmatter is not valid YAML: {error}. Put quotes around a value that has a colon or brackets."
        return Problem(file.path, file.line(next(bad, 0)), message, "yaml", ERROR)
    if not head and (opening := _OPENING.match(file.text)):
        cause = "does not begin on the first line" if opening[1] else "is never closed with a `---` line"
        return Problem(file.path, 1, f"The frontmatter {cause}, so it is read as prose.", "yaml", ERROR)
    return None


def _bad_values(file: MarkdownFile) -> Iterator[Problem]:
    document = file.document
    for key in _DATES:
        if (value := document.text(key)) and not iso_date(value):
            yield Problem(file.path, file.key_line(key), f"`{key}: {value[:40]}` is not a date. Write YYYY-MM-DD.", key)
    if document.head.count("\n") > len(document.meta) + 2:
        counts = Counter(key for key, _, _ in frontmatter.entries(document.head))
        for key in (key for key, count in counts.items() if count > 1):
            yield Problem(file.path, file.key_line(key), f"`{key}` is there twice, and only the last counts.", key)


_LOW = vocabulary.words("LOW_CONFIDENCE")


@rule("frontmatter", WARNING, "page")
def frontmatter_rule(file: MarkdownFile) -> Iterator[Problem]:
    """A page's frontmatter is unreadable, missing or incomplete.

    Frontmatter that cannot be read is an error. A missing key, a repeated key or a date that is none is a
    warning. `lint_required` lists the keys that a page needs: by default `title`, `type`, `created` and
    `updated`, and none in a folder without SCHEMA.md. Memory entries and saved answers need only a title.
    """
    exempt = file.is_memory or file.is_derived or file.is_summary
    required = [key for key in file.settings.required if key == "title" or not exempt]
    if problem := _unreadable(file):
        yield problem
    elif required and not file.document.head:
        yield Problem(file.path, 1, "It has no frontmatter.", "missing")
    else:
        if missing := [key for key in required if file.document.meta.get(key, "") == ""]:
            yield Problem(file.path, 1, f"The frontmatter lacks {', '.join(missing)}.", "missing")
        yield from _bad_values(file)


def _tags(file: MarkdownFile) -> list[str]:
    """Tags as Obsidian reads them: with or without `#`, and on one line also separated by spaces."""
    tags = file.document.items("tags")
    if isinstance(file.document.meta.get("tags"), str):
        known = file.settings.tags
        tags = [word for tag in tags for word in ([tag] if tag.casefold() in known else re.split(r"[\s、;]+", tag))]
    return [tag.removeprefix("#") for tag in tags if tag.strip("#") and tag not in ("null", "~")]


@rule(
    "unknown-tag",
    WARNING,
    "page",
    fix="A tag that differs from one in the taxonomy only by a plural, a space or a dash is respelled.",
)
def unknown_tag(file: MarkdownFile) -> Iterator[Problem]:
    """A tag is not in the taxonomy of SCHEMA.md.

    Tags that anybody may invent soon stop grouping anything. Use one from the taxonomy, or add this one
    there. Case is ignored, and `a/b` is allowed if `a` is. With no taxonomy nothing is reported, and the
    tags of memory entries and saved answers are free.
    """
    known, head = file.settings.tags, file.document.head
    tags = _tags(file) if known and not file.is_memory and not file.is_derived else []
    unknown = [tag for tag in tags if tag.casefold() not in known and tag.casefold().partition("/")[0] not in known]
    if not unknown:
        return
    start, end = next(((s, e) for key, s, e in reversed(frontmatter.entries(head)) if key == "tags"), (0, 0))
    for tag in dict.fromkeys(unknown):
        same = [other for other in file.settings.schema.tags if fold(other) == fold(tag)]
        close = same or get_close_matches(
            tag.casefold(), sorted(k for k in known if k[0] == tag.casefold()[0]), 1, 0.85
        )
        written = re.compile(rf"(?:[:\[,，\"'#]|\s-)[ \t]*({re.escape(tag)})(?=[ \t]*[\],，\"'\r\n])").search(
            head, start, end
        )
        safe = len(same) == 1 and same[0] not in tags and not file.is_compiled and not file.document.error
        yield Problem(
            file.path,
            file.line(written.start(1) if written else start),
            f'The tag "{tag}" is not in the taxonomy.' + (f' Did you mean "{close[0]}"?' if close else ""),
            tag,
            fix=Edit(*written.span(1), same[0]) if written and safe else None,
        )


@rule("contested", WARNING, "page")
def contested(file: MarkdownFile) -> Iterator[Problem]:
    """A page has `contested: true`, or lists `contradictions`.

    Its sources disagree, and a person should look. Correct the page, or take the wrong source out with
    `wikic rm`.
    """
    others = file.document.items("contradictions") if isinstance(file.document.meta.get("contradictions"), list) else []
    if file.document.flag("contested") or others:
        line = file.key_line("contested" if file.document.flag("contested") else "contradictions")
        yield Problem(file.path, line, "Its sources disagree." + (f" See also {', '.join(others)}." if others else ""))


@rule("low-confidence", INFO, "page")
def low_confidence(file: MarkdownFile) -> Iterator[Problem]:
    """A page has `confidence: low`.

    Weak claims harden into accepted fact when nobody looks again. Ingest a second source on the subject.
    A page that is contested is reported only as that.
    """
    document = file.document
    is_part = file.is_compiled and "--" in file.path
    if document.text("confidence").lower() in _LOW and not document.flag("contested") and not is_part:
        yield Problem(file.path, file.key_line("confidence"), "Its confidence is low. Find a second source.")
