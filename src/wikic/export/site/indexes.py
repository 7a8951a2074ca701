"""The data behind search and the graph. It comes as scripts, since a page at `file://` may not fetch."""

import json
import re
from functools import cached_property
from urllib.parse import quote

from wikic.data import layout
from wikic.export.contents import Contents
from wikic.export.documents import Page, printable, without_comments
from wikic.export.site import addresses
from wikic.export.site.wording import Words
from wikic.language import labels
from wikic.language.names import fold
from wikic.language.words import STOPWORDS
from wikic.markdown.links import FOOTNOTE, labels_only
from wikic.search.results import Hit

PART_SIZE = 1_000_000
_NOT_PROSE = re.compile(r"^ {0,3}\[\^[^\]\n]*\]:.*|\A\s*# .*|^[ \t|:-]+$|^ {0,3}(?:```|~~~).*|\^\[[^\]\n]*\]", re.M)
_LINK_LISTS = re.compile(rf"^## (?:{'|'.join(sorted(labels.LINK_SECTIONS))})\s*(?:\n- \[.*[\])]\r?$)+", re.M)
_HEADING = re.compile(r"^ {0,3}#{2,6} +(.*\w)[ \t\r]*$", re.M)
_MARKS = re.compile(r"^[ \t]*(?:[#>]+|[-*+] )|\*\*|[`|]|\\(?=[!-/:-@\[-`{-~])", re.M)


def _script(name: str, value: object) -> bytes:
    text = json.dumps(json.dumps(value, ensure_ascii=False, separators=(",", ":")), ensure_ascii=False)
    return printable(f'wikic_receive("{name}", JSON.parse({text}));\n').encode()


def _searched(page: Page) -> str:
    body = _LINK_LISTS.sub("", without_comments(page.body))
    text = labels_only(FOOTNOTE.sub("", _NOT_PROSE.sub("", body)))
    return " ".join(_MARKS.sub("", _HEADING.sub(r"\1:", text)).split())


class Indexes:
    """`pages` has every title, `links` the graph, and `text-N` the texts, so that search answers before all arrive."""

    def __init__(self, contents: Contents, words: Words) -> None:
        self._contents, self._words = contents, words
        self._scripts: dict[str, bytes] = {}
        sources = map(contents.raw, contents.current_raws) if contents.with_raw else contents.summaries.values()
        self._entries = [*contents.subjects.values(), *sources]

    @cached_property
    def _parts(self) -> dict[str, range]:
        starts, size = [], PART_SIZE
        for at, entry in enumerate(self._entries):
            if size >= PART_SIZE:
                starts.append(at)
                size = 0
            size += len(entry.text)
        ends = [*starts[1:], len(self._entries)]
        return {f"text-{number}": range(*edges) for number, edges in enumerate(zip(starts, ends, strict=False))}

    @property
    def names(self) -> list[str]:
        return ["pages", "links", *self._parts]

    def script(self, name: str) -> bytes | None:
        """Cached, since the browser asks for all of them again on each page that it searches from."""
        if name not in self._scripts and name in self.names:
            self._scripts[name] = _script(name, self._data(name))
        return self._scripts.get(name)

    def _data(self, name: str) -> object:
        if name == "pages":
            return {
                "parts": list(self._parts),
                "stopwords": sorted(STOPWORDS),
                "kinds": {folder: self._kind(folder) for folder in sorted({"raw", *(e.folder for e in self._entries)})},
                "rows": list(map(self._row, self._entries)),
            }
        if name == "links":
            numbers = {path: number for number, path in enumerate(self._contents.subjects)}
            return [[numbers[target] for target in found] for found in self._contents.links.outbound.values()]
        part = self._parts[name]
        return {"first": part.start, "texts": [_searched(self._entries[at]) for at in part]}

    def hits(self, found: list[Hit], text: str) -> list[dict[str, str]]:
        """The hits of `wikic search` that are on the site, then the pages whose titles a half-typed name begins."""
        snippets: dict[str, str] = {}
        for hit in (hit for hit in found if not hit.layer):
            snippets.setdefault(self._contents.summarised.get(hit.path, hit.path), hit.snippet)
        typed = f" {fold(text)}"
        for page, title in self._folded_titles if typed.strip() else ():
            if typed in title:
                snippets.setdefault(page.path, page.gist)
        entries = {entry.path: entry for entry in self._entries}
        return [self._hit(entries[path], snippet) for path, snippet in snippets.items() if path in entries]

    @cached_property
    def _folded_titles(self) -> list[tuple[Page, str]]:
        return [(page, f" {fold(page.title)}") for page in self._contents.subjects.values()]

    def _hit(self, page: Page, snippet: str) -> dict[str, str]:
        href = quote(addresses.of_file(page.path))
        return {
            "href": href,
            "title": page.title,
            "kind": self._kind(page.folder),
            "snippet": printable(snippet.replace("`", "")),
        }

    def _kind(self, folder: str) -> str:
        return self._words("Source") if f"{folder}/" == layout.RAW else self._words.folder(folder)

    def _row(self, page: Page) -> list[str]:
        keywords = " ".join(page.items("aliases") + page.items("tags"))
        path = self._contents.summarised.get(page.path, page.path)
        summary = self._contents.summaries.get(path, page).gist
        return [
            quote(addresses.of_file(path)),
            page.title,
            page.folder if path == page.path else "raw",
            summary,
            keywords,
        ]
