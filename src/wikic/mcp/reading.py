"""The tools that change nothing. Their docstrings are what an agent is shown."""

from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field

from wikic.errors import UsageError
from wikic.mcp.replies import ROOM, lines, paged, web_label
from wikic.search.results import Hit
from wikic.wiki import Wiki

Offset = Annotated[int, Field(ge=0, le=10**9)]
Layer = Annotated[str | None, Field(description="As a search hit names it.")]
Words = Annotated[str, Field(min_length=1, max_length=10_000)]

_MOST_HITS = 200


def _standing(hit: Hit) -> str:
    status = "" if hit.status == "active" else hit.status
    return "; ".join(filter(None, [hit.kind, status, hit.layer and f"layer {hit.layer}"]))


class ReadingTools:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki

    def _layer(self, layer: str | None) -> Wiki:
        if not layer:
            return self._wiki
        for root in self._wiki.base:
            if layer in (str(root), root.name):
                return Wiki(root, base=(), model="")
        raise UsageError(f"There is no such layer. There are: {', '.join(map(str, self._wiki.base)) or 'none'}.")

    def _origins(self, path: str, layer: str | None, known: str | None = None) -> list[str]:
        return list(dict.fromkeys(filter(None, [known, *self._layer(layer).web_origins(path)])))

    def kb_orient(self, max_chars: Annotated[int, Field(ge=100, le=ROOM)] = 2000) -> str:
        """Call once at the start. Gives standing facts, the wiki's rules, a map of its pages and recent changes."""
        return self._wiki.orient(max_chars=max_chars).text

    def kb_search(
        self,
        query: Words,
        k: Annotated[int, Field(ge=1, le=50)] = 5,
        scope: Annotated[Literal["all", "pages", "raw"], Field(description="pages includes memory.")] = "all",
        offset: Offset = 0,
    ) -> str:
        """Rank pages, memories and sources by relevance. Each hit has a path, a line and a snippet."""
        hits = self._wiki.search(query, min(offset + k + 1, _MOST_HITS), scope)[offset:]
        shown = [
            lines(
                f"{hit.path}:{hit.line} {hit.title} ({_standing(hit)})",
                web_label(self._origins(hit.path, hit.layer, hit.origin)),
                hit.snippet,
            )
            for hit in hits[:k]
        ]
        found = paged(shown, offset, len(hits) > k, lambda at: f"kb_search again with offset={at}", "\n\n")
        return f"{found}\n\n[Read more of a hit with kb_read_file.]" if hits else "Nothing in the wiki matches."

    def kb_context(
        self,
        text: Words,
        max_items: Annotated[int, Field(ge=1, le=20)] = 3,
        max_chars: Annotated[int, Field(ge=100, le=ROOM - 1000)] = 1200,
    ) -> str:
        """Get the few facts and sentences that bear on a task. Call it before you act."""
        context = self._wiki.context(text, max_items=max_items, max_chars=max_chars)
        origins = [url for item in context.items for url in self._origins(item.path, item.layer, item.origin)]
        if not context.items:
            return "Nothing in the wiki bears on this."
        more = "[More: raise max_items and max_chars, or read a file with kb_read_file.]"
        return lines(web_label(list(dict.fromkeys(origins))), context.text, more)

    def kb_read_file(
        self,
        path: Annotated[str, Field(description="A path, title or [[wikilink]].")],
        offset: Offset = 0,
        max_chars: Annotated[int, Field(ge=1, le=ROOM)] = ROOM,
        layer: Layer = None,
    ) -> str:
        """Read a file as it is stored. The lines above the first blank one are not part of it."""
        part = self._layer(layer).read_file(path, offset=offset, limit=max_chars)
        rest = f"[More: kb_read_file with offset={part.next_offset}, of {part.characters} characters]"
        head = lines(
            f"path: {part.path}",
            f"hash: {part.hash}",
            f"line: {part.line}" if offset else None,
            web_label(self._origins(part.path, layer)),
            rest if part.next_offset else None,
        )
        return f"{head}\n\n{part.text}"

    def kb_read_section(self, page: Words, section: Words, offset: Offset = 0, layer: Layer = None) -> str:
        """Read what is under one heading of a page or source, with its citations."""
        wiki = self._layer(layer)
        path = wiki.read_file(page, limit=1).path
        part = wiki.read(f"{path}#{section}", offset=offset, limit=ROOM)
        rest = f"[More: kb_read_section with offset={part.next_offset}]" if part.next_offset else None
        head = lines(f"path: {path}", f"section: {part.section}", web_label(self._origins(path, layer)), rest)
        return f"{head}\n\n{part.text}"

    def kb_list_dir(
        self,
        path: str = "",
        offset: Offset = 0,
        layer: Layer = None,
    ) -> str:
        """List a folder, with summaries."""
        listing = self._layer(layer).list_dir(path, offset=offset, limit=100)
        shown = []
        for entry in listing.entries:
            origins = self._origins(entry.path, layer) if entry.summary else []
            said = f" ({entry.files} files)" if entry.files else f" — {entry.summary}" if entry.summary else ""
            shown.append(entry.path + said + (f" [web: {origins[0][:100]}]" if origins else ""))
        more = offset + len(shown) < listing.total
        return paged(shown, offset, more, lambda at: f"offset={at}, of {listing.total}") or "There is nothing here."

    def kb_grep_search(
        self,
        pattern: Annotated[str, Field(description="A Python regular expression.")],
        path: str = "",
        literal: bool = False,
        ignore_case: bool = True,
        offset: Offset = 0,
        layer: Layer = None,
    ) -> str:
        """Find matching lines, unranked. It also finds replaced and expired memories."""
        found = self._layer(layer).grep(pattern, path, literal=literal, ignore_case=ignore_case, offset=offset)
        shown = []
        for file, matches in groupby(found.matches, key=lambda match: match.path):
            first, *rest = (f"{file}:{m.line}: {m.text}" + f" (offset={m.offset})" * (m.offset > ROOM) for m in matches)
            shown += [lines(web_label(self._origins(file, layer)), first), *rest]
        return (
            paged(shown, offset, found.more, lambda at: f"kb_grep_search again with offset={at}") or "No line matches."
        )

    def kb_lint(self, offset: Offset = 0) -> str:
        """Report broken links, bad citations, stale pages and the like, errors first."""
        severities = ("error", "warning", "info")
        findings = sorted(self._wiki.lint().findings, key=lambda finding: severities.index(finding.severity))
        counts = ", ".join(f"{name}: {sum(f.severity == name for f in findings)}" for name in severities)
        shown = [f"{f.severity} {f.rule} {f.path}:{f.line}: {f.message}" for f in findings[offset : offset + 200]]
        more = offset + len(shown) < len(findings)
        return lines(counts, paged(shown, offset, more, lambda at: f"kb_lint again with offset={at}"))
