"""Markdown and plain text. The body stays as it was written, apart from its pictures and what is not marked up."""

import re
import tomllib
from typing import Any

import frontmatter
from frontmatter.default_handlers import BaseHandler, YAMLHandler

from wikic.language.cues import DATELINE
from wikic.markdown import frontmatter as wiki_frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.markdown.links import labels_only
from wikic.sources import addresses
from wikic.sources.dates import date_in, iso_date
from wikic.sources.formats import plain_text, turns
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_TOML = re.compile(r"\A\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.S | re.M)
_PROPERTIES = re.compile(r"(?:[\w-]+:: .*\n)+")  # Those of a Logseq page.
_DATED_ADDRESS = re.compile(r"\b\d{4}/[01]\d/[0-3]\d(?=/)")  # As blogs have them.
_PROSE = re.compile(r"(?m)^\w[^:\n]*$")
_FIELDS = {
    "title": ("title",),
    "published": ("published", "date", "pubdate"),
    "author": ("author", "authors"),
    "source_url": ("source_url", "source", "url"),
    "description": ("description",),
    "tags": ("tags",),
}
_RESTATED = frozenset(["ingested", "sha256", "source_file"])


class _Yaml(YAMLHandler):
    def load(self, fm: str, **options: object) -> Any:
        """Every scalar stays text, so that a title such as `No` or `1.10` is not a boolean or a number."""
        document = wiki_frontmatter.parse(f"---\n{fm}\n---\n")
        return {} if document.error and _PROSE.search(fm) else document.meta


class _Toml(BaseHandler):
    FM_BOUNDARY = re.compile(r"(?m)^\+{3}\s*$")

    def load(self, fm: str, **options: object) -> Any:
        return tomllib.loads(fm)


def _split(text: str) -> tuple[dict[str, Any] | None, str]:
    """The metadata, or None where there is some that cannot be read, and the body.

    python-frontmatter is given the head alone, since it would strip the body's indentation.
    """
    toml = _TOML.match(text)
    head, body = (toml[0], text[toml.end() :]) if toml else wiki_frontmatter.split(text)
    if not head.strip("-+. \n"):
        return {}, body
    closed = re.sub(r"(?m)^\.\.\.\s*\Z", "---\n", head)
    try:
        meta = frontmatter.parse(closed, handler=_Toml() if toml else _Yaml())[0] if len(head) < 100_000 else {}
    except (ValueError, RecursionError):
        meta = {}
    return (meta, body) if meta else (None, text)


def _texts(value: Any, depth: int = 0) -> list[str]:
    """The words in a value of any shape. `[[Ada]]` without quotes is a list in a list to YAML."""
    if isinstance(value, dict):
        value = value.get("name", "")
    if isinstance(value, list):
        return [text for item in value[:50] for text in _texts(item, depth + 1)] if depth < 2 else []
    return [text] if not isinstance(value, dict) and (text := str(value).strip()) else []


def read(text: str, origin: Origin, policy: Policy) -> Text:
    found, body = _split(text)
    properties = _PROPERTIES.match(body)
    stated: dict[str, Any] = {
        key.lower(): value
        for key, value in re.findall(r"(.+?):: (.*)", properties[0] if properties else "")
        if key in _FIELDS
    }
    clipped = _split(body.lstrip())[0] if found else None  # A web clipping may keep frontmatter of its own.
    stated |= {key: value for key, value in (clipped or {}).items() if key in _FIELDS}
    stated |= {str(key).lower(): value for key, value in (found or {}).items()}
    fields = {
        name: next((t for key in keys if (t := _texts(stated.get(key, "")))), []) for name, keys in _FIELDS.items()
    }
    url = "".join(fields["source_url"][:1])
    dated = _DATED_ADDRESS.search(f"{url} {stated.get('path')} {stated.get('permalink')}")
    written_on = dated[0] if dated else date_in(" ".join(DATELINE.findall(body[:300])))
    meta: dict[str, Value] = {
        "published": iso_date("".join(fields["published"][:1]) or written_on),
        "author": one_line(labels_only(", ".join(fields["author"][:50])))[:500],
        "source_url": addresses.shown(url) if addresses.is_web(url) else "",
        "description": one_line(labels_only(" ".join(fields["description"][:1])))[:1000],
        "source_tags": [one_line(labels_only(tag))[:100] for tag in fields["tags"][:50]],
    }
    # A source does not choose the keys of a raw file. So that its other keys are not lost, the original is kept.
    carried = {key for keys in _FIELDS.values() for key in keys} | _RESTATED
    dropped = stated.keys() - carried or (url and not addresses.is_web(url))
    pictures, written = Pictures(origin, policy), body
    body = plain_text.with_blocks(pictures.relocate(body) if ";base64," in body else body)
    if turns.quotes_mail(body):
        body = turns.with_quotes_attributed(body)
    if origin.suffix not in MARKDOWN:
        body = turns.with_chat_turns(body)
        body = body if fields["title"] else plain_text.with_title(body)
    dropped = dropped or body != written
    heading = re.match(r"\s*# +(.+)|\s*(\S.{0,200})\n={3,}[ \t]*\n", body)
    title = "".join(fields["title"][:1]) or (heading[heading.lastindex or 0].strip() if heading else "")
    body = pictures.relocate(body)
    warnings = pictures.warnings()
    if found is None:
        warnings.insert(0, "its frontmatter cannot be read, and is kept as text.")
    return Text(body, title, "articles", ".txt" if dropped else "", meta, pictures.assets, tuple(warnings))
