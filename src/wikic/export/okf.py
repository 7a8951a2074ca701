"""A bundle in the Open Knowledge Format, version 0.2."""

import json
import posixpath
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import groupby
from typing import Any

from wikic.data import layout
from wikic.export.activity import activity
from wikic.export.contents import Contents
from wikic.export.documents import Page, Raw, printable
from wikic.export.portable import Portable, link_to
from wikic.export.provenance import PageProvenance, WikiProvenance
from wikic.markdown.inline import escape
from wikic.markdown.links import address
from wikic.version import __version__

_encode = json.JSONEncoder(ensure_ascii=False).encode
_STATUS = {"draft": "draft", "stub": "draft", "archived": "deprecated", "deprecated": "deprecated"}
_FOLDER_TYPES = {"entities": "entity", "concepts": "concept", "comparisons": "comparison", "queries": "query"}


@lru_cache(maxsize=1024)
def _instant(day: str) -> str | None:
    try:
        return datetime.combine(date.fromisoformat(day[:10]), datetime.min.time(), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except ValueError:
        return None


def _filled(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _concept(meta: dict[str, Any], body: str) -> bytes:
    """Values are written as JSON, which every version of YAML reads alike. Bare, the id `23e4` may be a number."""
    head = "".join(f"{key}:{_value(value)}\n" for key, value in meta.items())
    return printable(f"---\n{head}---\n\n{body}").encode()


def _value(value: Any) -> str:
    if isinstance(value, list) and isinstance(value[0], dict):
        return "".join(f"\n  -{_value(item)}" for item in value)
    return " " + _encode(value)


class _Bundle:
    def __init__(self, contents: Contents) -> None:
        self.contents, self.evidence = contents, WikiProvenance(contents)
        self.places: dict[str, str] = {}
        taken: set[str] = set()
        for path in [*contents.pages, *(contents.raw_paths if contents.with_raw else ())]:
            place = "references/" + path.removeprefix(layout.RAW) if path in contents.raw_paths else path
            place = place.removesuffix(".md")
            while posixpath.basename(place).lower() in ("index", "log") or place in taken:
                place += "-page"
            taken.add(place)
            self.places[path] = f"{place}.md"
        self.portable = Portable(contents, self.places.get)

    def _source(self, path: str, **more: Any) -> dict[str, Any]:
        """A source that is not in the bundle and has no URL can only be described."""
        raw = self.contents.raw(path)
        resource = f"/{self.places[path]}" if path in self.places else raw.url
        return _filled(
            **more,
            resource=resource or f"the file {raw.field('source_file') or posixpath.basename(path)}",
            title=raw.title,
            last_modified=_instant(raw.field("published")),
        )

    def _sources(self, provenance: PageProvenance) -> list[dict[str, Any]]:
        """One for each footnote, whose label is its id, and one for each source that no footnote names."""
        notes = {label: note for label, note in provenance.notes.items() if note.raw}
        noted = [self._source(note.raw or "", id=label, lines=list(note.lines or ())) for label, note in notes.items()]
        named = {note.raw for note in notes.values()}
        return noted + [
            self._source(raw) for raw in self.contents.sources.outbound[provenance.page.path] if raw not in named
        ]

    def page(self, page: Page) -> bytes:
        provenance, updated = self.evidence.of(page.path), _instant(page.field("updated"))
        ours = provenance.record is not None and not provenance.record.head.adopted
        edited = provenance.record is None or provenance.record.rendering(page.path) != page.text
        checked = ours and updated and not (edited and any(statement.typed for statement in provenance.statements))
        meta = _filled(
            type=page.type or _FOLDER_TYPES.get(page.folder, "page"),
            title=page.title,
            description=page.summary,
            tags=page.items("tags"),
            aliases=page.items("aliases"),
            status=_STATUS.get(page.field("status").lower(), "stable"),
            generated=ours and _filled(by=f"wikic/{__version__}", at=updated),
            timestamp=not ours and updated,  # `generated` would need an author, and none is known.
            verified=checked and [{"by": "process:wikic-check", "at": updated}],
            confidence=page.field("confidence"),
            contested=page.document.flag("contested"),
            sources=self._sources(provenance),
        )
        return _concept(meta, self.portable.body(page))

    def reference(self, raw: Raw) -> bytes:
        return _concept(
            _filled(type="source", title=raw.title, description=raw.summary, resource=raw.url), raw.document.body
        )

    def indexes(self) -> Iterator[tuple[str, bytes]]:
        """One for each folder, with its pages and the folders in it."""
        entries: dict[str, dict[str, None]] = {"": {}}
        for path, place in self.places.items():
            page = self.contents.pages.get(path) or self.contents.raw(path)
            folder, name = posixpath.split(place)
            summary = f" - {escape(page.summary)}" if page.summary else ""
            entries.setdefault(folder, {})[f"* {link_to(page.title, address(name))}{summary}\n"] = None
            while folder:
                folder, name = posixpath.split(folder)
                entries.setdefault(folder, {})[f"* {link_to(name, f'{address(name)}/index.md')}\n"] = None
        for folder, lines in entries.items():
            head = "" if folder else '---\nokf_version: "0.2"\n---\n\n'
            text = f"{head}# {escape(posixpath.basename(folder) or self.contents.title)}\n\n{''.join(lines)}"
            yield posixpath.join(folder, "index.md"), printable(text).encode()


def _log(contents: Contents) -> bytes:
    lines = ["# Log\n"]
    for day, entries in groupby(activity(contents), lambda entry: entry.date):
        lines.append(f"\n## {day}\n")
        for entry in entries:
            subject = f": {escape(entry.subject)}" if entry.subject else ""
            lines.append(f"* **{escape(entry.action.capitalize())}**{subject}\n")
    return printable("".join(lines)).encode()


def okf(contents: Contents) -> Iterator[tuple[str, bytes]]:
    bundle = _Bundle(contents)
    for path, place in bundle.places.items():
        yield place, bundle.page(page) if (page := contents.pages.get(path)) else bundle.reference(contents.raw(path))
    yield from bundle.portable.images()
    yield from bundle.indexes()
    yield "log.md", _log(contents)
