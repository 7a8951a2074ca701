"""Markup languages other than Markdown, whose comments and commands must not be taken for prose."""

import re
from importlib import import_module

from wikic.errors import SourceError
from wikic.markdown.frontmatter import Value
from wikic.sources.dates import iso_date
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

# Each module has `convert(text, pictures)`, which gives the Markdown and the title, author and date that it states.
_READ = {
    ".rst": "rst", ".rest": "rst", ".tex": "latex", ".latex": "latex", ".ltx": "latex", ".org": "org",
    ".enex": "evernote",
}  # fmt: skip
_OPENINGS = {
    ".tex": re.compile(r"(?:\s*+%.*+)*+\s*\\documentclass\b"),
    ".org": re.compile(r"(?i)\s*#\+title:"),
    ".enex": re.compile(r"\s*(?:<[?!][^>]*>\s*)*<en-export\b"),
}
# By the names that pandoc knows them under.
_UNREAD = {
    ".wiki": "mediawiki", ".mediawiki": "mediawiki", ".wikitext": "mediawiki", ".textile": "textile", ".typ": "typst",
    ".dokuwiki": "dokuwiki", ".creole": "creole", ".muse": "muse", ".pod": "pod", ".man": "man", ".opml": "opml",
    ".docbook": "docbook", ".dbk": "docbook", ".fb2": "fb2", ".t2t": "t2t", ".jira": "jira", ".djot": "djot",
    ".adoc": "asciidoc", ".asciidoc": "asciidoc",
}  # fmt: skip
_INCLUDES = re.compile(
    r"(?im)^[ \t]*(?:\\(?:input|include)\{|\.\. (?:literal)?include:: *|#\+include: *\"?)([^\s{}\[\"]+)"
)


def suffix_of(text: str, origin: Origin, policy: Policy) -> str:
    """The usual suffix of the markup that a text is in. Empty for Markdown and plain text."""
    if origin.suffix in _UNREAD and not policy.force:
        raise SourceError(
            f"It is {_UNREAD[origin.suffix]} markup, which wikic does not read. Convert it with "
            f"`pandoc -f {_UNREAD[origin.suffix]} -t gfm`, or take it as plain text with --force."
        )
    if origin.suffix in _READ:
        return origin.suffix
    if origin.file_name.lower().endswith(".rst.txt"):  # As Sphinx serves a page's source.
        return ".rst"
    return next((suffix for suffix, opening in _OPENINGS.items() if opening.match(text, 0, 5000)), "")


def read(text: str, suffix: str, origin: Origin, policy: Policy) -> Text:
    pictures = Pictures(origin, policy)
    body, stated = import_module(f"{__name__}.{_READ[suffix]}").convert(text.replace("\xa0", " "), pictures)
    body = pictures.relocate(body).strip()
    heading = re.match(r"# +(.+)", body)
    meta: dict[str, Value] = {"author": stated.get("author", "")[:500], "published": iso_date(stated.get("date", ""))}
    warnings = pictures.warnings()
    if included := ", ".join(_INCLUDES.findall(text)[:10]):
        warnings.append(f"the files that it includes are not read with it: {included}. Ingest those too.")
    title = stated.get("title") or (heading[1] if heading else "")
    return Text(body, title, suffix=suffix, meta=meta, assets=pictures.assets, warnings=tuple(warnings))
