"""What can be wrong with a page's footnotes, going by the page and what wikic last wrote there."""

import re
from collections.abc import Iterator

from wikic.lint.findings import WARNING
from wikic.lint.markdown_file import MarkdownFile
from wikic.lint.rule import Problem
from wikic.markdown import frontmatter
from wikic.markdown.inline import plain
from wikic.markdown.links import find_links, link_key
from wikic.markdown.spans import mask
from wikic.workspace.citations import cited_lines

_MARK = re.compile(r"\[\^(?<!\\\[\^)(\w[\w-]{0,59})\](:?)")
_DEFINITION = re.compile(r"^\[\^(\w+)\]:(.*(?:\n[ \t]+\S.*)*)", re.M)
_CHARACTER_CLASS = re.compile(r"(?:a-z|A-Z|0-9|_)+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def _undefined(file: MarkdownFile) -> Iterator[Problem]:
    marks = _MARK.findall(file.text)
    missing = {name for name, colon in marks if not colon} - {name for name, colon in marks if colon}
    for mark in _MARK.finditer(mask(file.text)) if missing else ():
        if mark[1] in missing and not _CHARACTER_CLASS.fullmatch(mark[1]):
            missing.remove(mark[1])
            yield Problem(file.path, file.line(mark.start()), f"The footnote [^{mark[1]}] has no definition.", mark[1])


def _place(definition: str) -> list[tuple[str, tuple[int, int] | None]]:
    return [(link_key(link.target), cited_lines(definition, link.end)) for link in find_links(definition)[:1]]


def _redirected(file: MarkdownFile) -> Iterator[Problem]:
    ours = dict(_DEFINITION.findall(file.rendering))
    for note in _DEFINITION.finditer(file.text):
        if note[1] in ours and _place(note[2]) != _place(ours[note[1]]):
            message = f"The footnote [^{note[1]}] was changed. What was checked is:{ours[note[1]]}"
            yield Problem(file.path, file.line(note.start()), message, note[1])


def _numbers(markdown: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(plain(markdown))}


def _overruled(file: MarkdownFile) -> Iterator[Problem]:
    from wikic.markdown.edits import align

    for ours, theirs in align(frontmatter.split(file.rendering)[1], file.document.body).corrections:
        notes, figures = sorted(ours.our_notes & theirs.our_notes), _numbers(theirs.text) - _numbers(ours.text)
        if notes and figures and ours.kind != "note" and theirs.our_notes <= ours.our_notes:
            message = f"The sentence was edited to say {', '.join(sorted(figures))}, which [^{notes[0]}] did not."
            yield Problem(file.path, file.line(max(file.text.find(theirs.text), 0)), message, notes[0], WARNING)


def footnote_problems(file: MarkdownFile) -> Iterator[Problem]:
    yield from _undefined(file)
    if file.rendering and file.rendering not in file.text:
        yield from _redirected(file)
        yield from _overruled(file)
