"""Pages, claims and evidence as one JSON document."""

import json
from typing import Any

from wikic.data.passages import Passage
from wikic.export.contents import Contents
from wikic.export.documents import printable
from wikic.export.provenance import PageProvenance, WikiProvenance
from wikic.markdown.inline import plain
from wikic.workspace.authorship import author

FORMAT = 1


def _sentences(provenance: PageProvenance) -> list[dict[str, Any]]:
    found, seen = list[dict[str, Any]](), set()
    for statement in provenance.statements:
        if statement.typed and statement.unit.kind != "heading":
            by = author(provenance.page.document, statement.overrules)
            found.append({"text": plain(statement.unit.text), "by": by, "claims": [], "checked": "", "verifier": None})
        for line in statement.lines:
            if line not in seen:
                seen.add(line)
                claims = dict.fromkeys(quote.claim.id for quote in provenance.quotes([line]))
                check = {"checked": line.checked, "verifier": line.verifier or None}
                found.append({"text": line.text, "by": line.by or "source", "claims": list(claims), **check})
    return found


def _page(contents: Contents, provenance: PageProvenance) -> dict[str, Any]:
    page = provenance.page
    return {
        "path": page.path,
        "title": page.title,
        "summary": page.summary,
        **{key: page.field(key) or None for key in ("type", "created", "updated", "confidence")},
        **{key: page.items(key) for key in ("aliases", "tags")},
        "contested": page.document.flag("contested"),
        "compiled": provenance.record is not None,
        "links": contents.all_links.outbound[page.path],
        "backlinks": contents.all_links.inbound.get(page.path, []),
        "sources": contents.sources.outbound[page.path],
        "sentences": _sentences(provenance),
        "markdown": page.tidy_body,
    }


def _source(contents: Contents, path: str) -> dict[str, Any]:
    raw = contents.raw(path)
    return {
        "path": path,
        "title": raw.title,
        "url": raw.url or None,
        **{key: raw.field(key) or None for key in ("published", "ingested", "sha256")},
        "pages": contents.sources.inbound.get(path, []),
        "text": raw.text if contents.with_raw else None,
    }


def _claims(contents: Contents, evidence: WikiProvenance) -> list[dict[str, Any]]:
    """One entry for each statement, with every place that makes it."""
    found: dict[str, dict[str, Any]] = {}
    for raw in contents.shown_raws:
        shown = evidence.shown(raw)
        for claim in evidence.claims(raw).values() if contents.with_raw else shown:
            empty = {"id": claim.id, "subject": claim.subject, "text": claim.text, "pages": [], "evidence": []}
            entry = found.setdefault(claim.id, empty)
            entry["pages"] += shown.get(claim, ())
            entry["evidence"].append(_place(raw, claim))
    return [entry | {"pages": sorted(set(entry["pages"]))} for entry in found.values()]


def _place(raw: str, claim: Passage) -> dict[str, Any]:
    fields = {key: getattr(claim, key) for key in ("lines", "quote", "checked")}
    return {"raw": raw, **fields, "pdf_page": claim.page or None, "picture": claim.picture or None}


def as_json(contents: Contents) -> str:
    evidence = WikiProvenance(contents)
    document = {
        "format": FORMAT,
        "title": contents.title,
        "pages": [_page(contents, evidence.of(path)) for path in contents.pages],
        "claims": _claims(contents, evidence),
        "sources": [_source(contents, path) for path in contents.shown_raws],
    }
    return printable(json.dumps(document, ensure_ascii=False, indent=2)) + "\n"
