"""The files of a new wiki, from the templates in `schema/`."""

from pathlib import Path

from wikic.data import layout
from wikic.errors import UsageError
from wikic.language import labels
from wikic.language.names import has_cjk
from wikic.language.words import language_code
from wikic.markdown import frontmatter
from wikic.markdown.inline import escape

FOLDERS = (
    "raw/articles",
    "raw/papers",
    "raw/transcripts",
    "raw/notes",
    "raw/assets",
    "entities",
    "concepts",
    "comparisons",
    "queries",
)
# Git must not convert line ends: raw files are hashed, and pages are compared with their records.
# Nor may it blend the claims of two versions of a source.
ATTRIBUTES = ("raw/** -text", "_meta/** text eol=lf", "_meta/claims/** merge=binary", "log*.md merge=union")


def _folder() -> Path:
    """In a wheel the templates are inside the package, and in a checkout beside `src/`."""
    shipped = Path(__file__).parents[1] / "schema_templates"
    return shipped if shipped.is_dir() else Path(__file__).parents[3] / "schema"


def template_names() -> list[str]:
    return sorted(file.stem for file in _folder().glob("*.md") if "." not in file.stem)


def schema_text(template: str, domain: str, language: str, autocommit: bool) -> str:
    if template not in template_names():
        raise UsageError(f"There is no template {template!r}. Choose from {', '.join(template_names())}.")
    code = language_code(language)
    written_in = code or ("zh" if has_cjk(domain) else "en")
    translated = _folder() / f"{template}.{written_in}.md"
    file = translated if written_in.isalpha() and translated.is_file() else _folder() / f"{template}.md"
    head, body = frontmatter.split(file.read_text("utf-8"))
    head = frontmatter.splice(frontmatter.splice(head, "language", code or "auto"), "autocommit", autocommit)
    if domain.strip():
        name = labels.message("Domain", written_in) if file == translated else "Domain"
        before, heading, rest = body.partition(f"## {name}\n\n")
        body = before + heading + escape(domain) + rest[rest.index("\n\n") :]
    return frontmatter.splice(head, "format", layout.FORMAT) + body


def attributes_text(existing: str) -> str:
    """A .gitattributes with the lines that it lacks added."""
    missing = "".join(f"{line}\n" for line in ATTRIBUTES if line not in existing.splitlines())
    return existing + ("\n" if missing and existing and not existing.endswith("\n") else "") + missing
