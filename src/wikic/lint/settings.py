"""What SCHEMA.md and the caller say about how to lint."""

import difflib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from wikic.data.schema import Schema, parse_schema
from wikic.data.taxonomy import read_taxonomy
from wikic.errors import UsageError
from wikic.markdown import frontmatter

REQUIRED = ("title", "type", "created", "updated")
STALE_DAYS = 365


@dataclass(frozen=True)
class Settings:
    """`text` is SCHEMA.md, or None. `problem` says why it cannot be used, in which case the defaults hold."""

    text: str | None
    schema: Schema
    head: frontmatter.Document
    stale_days: int = STALE_DAYS
    problem: str = ""

    @cached_property
    def required(self) -> list[str]:
        """The keys that a page's frontmatter must have. A folder with no schema asks for none."""
        if "lint_required" in self.head.meta:
            return self.head.items("lint_required")
        return [] if self.text is None else list(REQUIRED)

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(tag.casefold() for tag in self.schema.tags)

    @cached_property
    def _excluded(self) -> list[str]:
        return self.head.items("lint_exclude")

    def excludes(self, path: str) -> bool:
        return any(fnmatchcase(path, glob) or path.startswith(f"{glob.rstrip('/')}/") for glob in self._excluded)


def read_settings(text: str | None) -> Settings:
    head = frontmatter.parse(text or "")
    days = head.text("stale_days") or str(STALE_DAYS)
    try:
        if not re.fullmatch(r"\d{1,5}", days):
            raise UsageError(f"SCHEMA.md has `stale_days: {days}`. Make it a whole number, or 0 for never.")
        return Settings(text, parse_schema(text or ""), head, int(days))
    except UsageError as error:
        return Settings(text, Schema(tags=read_taxonomy(head.body)), head, problem=str(error))


def rule_names(given: str | Iterable[str], known: Collection[str], where: str = "") -> set[str]:
    """Names, each of which may be a list with commas. One that no rule has is an error."""
    items = [given] if isinstance(given, str) else given
    names = {name for item in items for name in re.split(r"[,\s]+", item.lower()) if name}
    for name in sorted(names - set(known)):
        close = difflib.get_close_matches(name, list(known), 1)
        remedy = f"Did you mean {close[0]}?" if close else "`wikic lint --rules` lists them."
        raise UsageError(f"There is no rule {name!r}{where}. {remedy}")
    return names


def chosen_rules(settings: Settings, known: Collection[str], select: Iterable[str], ignore: Iterable[str]) -> set[str]:
    """What the caller selects replaces the choice in SCHEMA.md. What the caller ignores is added to it."""
    chosen = rule_names(select, known)
    if not chosen:
        kept, dropped = (
            rule_names(settings.head.items(key), known, f", which SCHEMA.md has in {key}")
            for key in ("lint_select", "lint_ignore")
        )
        chosen = (kept or set(known)) - dropped
    return chosen - rule_names(ignore, known)
