"""Passages and the schema's guidance as a model is shown them."""

from wikic.data.passages import HEADING_SEPARATOR, Origin, Passage
from wikic.data.schema import Schema
from wikic.markdown.inline import plain
from wikic.verify.statements import Excerpt

_GUIDANCE_CHARACTERS = 4000


def guidance(schema: Schema) -> str:
    return schema.guidance[:_GUIDANCE_CHARACTERS]


def source_words(passage: Passage) -> str:
    """What the source says there. A passage that a model reworded in format 1 is no evidence for new sentences."""
    return passage.text if passage.checked == "verbatim" else plain(passage.quote)


def titled(origin: Origin) -> str:
    byline = ", ".join(filter(None, (origin.author, origin.published)))
    return f"{origin.title} ({byline})" if byline else origin.title


def kind_of(passage: Passage) -> str:
    """What a writer is told of a passage that it may not shorten or leave out."""
    return "procedure" if passage.procedure else "warning" if passage.warning else ""


def excerpt(passage: Passage, origin: Origin | None = None, note: str = "") -> Excerpt:
    """A passage with its list marker, under its source, headings and table header. `note` is said of it first."""
    source = titled(origin) if origin else ""
    context = HEADING_SEPARATOR.join(filter(None, (source, passage.heading, passage.header)))
    marker = f"{'  ' * passage.depth}{passage.marker or '-'} " if passage.form == "item" and not passage.joins else ""
    return Excerpt(f"{f'({note}) ' if note else ''}{marker}{source_words(passage)}", context)
