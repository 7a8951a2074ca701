"""Markdown and plain text. The body stays as it was written, apart from where its pictures are."""

import re
import tomllib
from typing import Any

from wikic.markdown import frontmatter as wiki_frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import one_line
from wikic.markdown.links import labels_only
from wikic.sources import addresses
from wikic.sources.dates import iso_date
from wikic.sources.formats.pictures import Pictures
from wikic.sources.policy import Policy
from wikic.sources.text import Origin, Text

_TOML = re.compile(r"\A\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*(?:\n|\Z)", re.S | re.M)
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


def _yaml(head: str) -> dict[str, Any]:
    """Every scalar stays text, so that a title such as `No` or `1.10` is not a boolean or a number."""
    import frontmatter
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    class Handler(YAMLHandler):
        def load(self, fm: str, **options: object) -> Any:
            return yaml.load(fm, yaml.BaseLoader)

    try:
        closed = re.sub(r"(?m)^\.\.\.\s*\Z", "---\n", head)
        return dict(frontmatter.parse(closed, handler=Handler())[0])
    except (yaml.YAMLError, RecursionError):  # One bad entry should not hide the others.
        return {} if _PROSE.search(head) else wiki_frontmatter.parse(head).meta


def _split(text: str) -> tuple[dict[str, Any] | None, str]:
    """The metadata, or None where there is some that cannot be read, and the body."""
    if toml := _TOML.match(text):
        try:
            return tomllib.loads(toml[1]), text[toml.end() :]
        except (tomllib.TOMLDecodeError, RecursionError):
            return {}, text
    head, body = wiki_frontmatter.split(text)
    if not head.strip("-. \n"):
        return {}, body
    meta = _yaml(head) if len(head) < 100_000 else {}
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
    stated = {str(key).lower(): value for key, value in (found or {}).items()}
    fields = {
        name: next((t for key in keys if (t := _texts(stated.get(key, "")))), []) for name, keys in _FIELDS.items()
    }
    url = "".join(fields["source_url"][:1])
    meta: dict[str, Value] = {
        "published": iso_date("".join(fields["published"][:1])),
        "author": one_line(labels_only(", ".join(fields["author"][:50])))[:500],
        "source_url": addresses.shown(url) if addresses.is_web(url) else "",
        "description": one_line(labels_only(" ".join(fields["description"][:1])))[:1000],
        "source_tags": [one_line(labels_only(tag))[:100] for tag in fields["tags"][:50]],
    }
    # A source does not choose the keys of a raw file. So that its other keys are not lost, the original is kept.
    carried = {key for keys in _FIELDS.values() for key in keys} | _RESTATED
    dropped = stated.keys() - carried or (url and not addresses.is_web(url))
    heading = re.match(r"\s*# +(.+)|\s*(\S.{0,200})\n={3,}[ \t]*\n", body)
    title = "".join(fields["title"][:1]) or (heading[heading.lastindex or 0].strip() if heading else "")
    pictures = Pictures(origin, policy)
    body = pictures.relocate(body)
    warnings = ["its frontmatter cannot be read, and is kept as text."] * (found is None) + pictures.warnings()
    return Text(body, title, "articles", ".txt" if dropped else "", meta, pictures.assets, tuple(warnings))
