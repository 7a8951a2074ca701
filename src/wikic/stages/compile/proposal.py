"""A first schema that fits the sources: the model's domain line and tags, as an edit to SCHEMA.md for review."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wikic.data import layout
from wikic.data.schema import with_domain_and_tags
from wikic.language.names import slug
from wikic.markdown.inline import escape, plain, shorten
from wikic.workspace.overlay import Workspace

_FEWEST_TAGS = 3
_SAMPLED = 50


def may_propose(workspace: Workspace) -> bool:
    """Only in the first compile, and while the tags are still those of the general template."""
    stored = workspace.stored
    return workspace.schema.has_starter_tags and not stored.paths(layout.CLAIMS) and not stored.paths(layout.REVIEWS)


@dataclass(frozen=True)
class Pending:
    """A proposal that waits for review: the fingerprint of its schema, and the tags that pages were given from it."""

    fingerprint: str
    tags: list[str]


def pending_proposal(workspace: Workspace) -> Pending:
    """Sources that arrive meanwhile are tagged from it too, so that accepting it leaves nothing stale."""
    stored = workspace.stored
    waiting = workspace.schema.has_starter_tags and stored.paths(layout.REVIEWS)
    paths = stored.paths(layout.CLAIMS)[:_SAMPLED] if waiting else []
    filed = [e for path in paths if (e := stored.extraction(layout.raw_of_claims(path))) and e.origin.proposed]
    tags = {tag for extraction in filed for subject in extraction.subjects for tag in subject.tags}
    return Pending(filed[0].origin.proposed if filed else "", sorted(tags))


def proposed_schema(workspace: Workspace, domain: str, taxonomy: Sequence[str]) -> str | None:
    """SCHEMA.md with the proposal in it, or None if the proposal is useless. A domain that a person gave stays."""
    entries = (re.split("[:：]", plain(entry), maxsplit=1) for entry in taxonomy)
    tags = {slug(tag): escape(shorten("".join(note).strip(), 100)) for tag, *note in entries if re.search(r"\w", tag)}
    if len(tags) < _FEWEST_TAGS or not plain(domain):
        return None
    line = escape(shorten(plain(domain), 300)) if workspace.schema.has_starter_domain else None
    return with_domain_and_tags(workspace.read(layout.SCHEMA) or "", line, tags)
