"""A record as Markdown. Code, never a model, writes the frontmatter, links and footnotes."""

import hashlib
import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import quote

from wikic.data import layout
from wikic.data.passages import BUILTIN, LEAD
from wikic.data.records import Evidence, Line, Record
from wikic.language import labels
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, escape_block, escape_cell, inert, join_sentences, shorten
from wikic.markdown.links import wikilink
from wikic.markdown.templating import template
from wikic.stages.link.arrange import TABLE, Paragraph, paginate, paragraphs
from wikic.stages.link.mentions import Linker
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import Edits, link_target, read_edits

RELATED = 8
SUMMARY_WIDTH = 180
_ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789"


def note_id(evidence: Evidence, length: int = 4) -> str:
    """The footnote for some lines. It is the same on every page and in every rendering."""
    place = hashlib.sha256(f"{evidence.raw}:{evidence.lines}".encode()).digest()
    return "".join(_ALPHABET[byte % 32] for byte in place[:length])


@dataclass
class _Part:
    """The page or one sub-page, with its text linked and cited."""

    path: str
    title: str
    lines: list[Line]
    linked: dict[str, None]
    blocks: list[str] = field(default_factory=list)
    notes: dict[str, Evidence] = field(default_factory=dict)
    related: list[str] = field(default_factory=list)


class Renderer:
    def __init__(self, workspace: Workspace, linker: Linker, page: str, record: Record) -> None:
        self.workspace, self.linker, self.page, self.record = workspace, linker, page, record
        self.head, self.sources = record.head, {source.raw: source for source in record.sources}
        self.edits: Edits = read_edits(workspace, record)
        text = paragraphs(record, self.edits, workspace.schema)
        self.disputed = [line for p in text if p.section == labels.DISPUTED for line in p.lines]
        places = {(e.raw, e.lines): e for e in record.evidence}
        ids = Counter(map(note_id, places.values()))
        self._ids = {place: note_id(e, 4 if ids[note_id(e)] == 1 else 8) for place, e in places.items()}
        split = paginate(page, text, self.edits, workspace.schema.max_lines)
        self.parts = {path: self._part(path, content) for path, content in split.items()}

    def word(self, words: str) -> str:
        return labels.label(words, self.head.language)

    def _part(self, path: str, content: list[Paragraph]) -> _Part:
        number = path.removesuffix(".md").rpartition("--")[2]
        title = self.head.title if path == self.page else f"{self.head.title} ({number})"
        part = _Part(path, title, [line for p in content for line in p.lines], {self.page: None})
        section, heading, level = LEAD, "", "##"
        if self.head.adopted and path == self.page and content:
            part.blocks.append(f"## {self.word('From the sources')}")
            level = "###"
        for paragraph in content:
            if paragraph.section != section:
                part.blocks.append(f"{level} {escape(self.word(paragraph.section))}")
                section, heading = paragraph.section, ""
            if paragraph.heading not in ("", heading):
                part.blocks.append(f"{level}# {escape(paragraph.heading)}")
                heading = paragraph.heading
            part.blocks += self._blocks(paragraph, part)
        del part.linked[self.page]
        part.related = [] if self.head.adopted or not layout.is_page(path) else self._related(part)
        return part

    def _cite(self, line: Line, part: _Part) -> str:
        notes = {self._ids[e.raw, e.lines]: e for e in self.record.evidence_of(line)}
        part.notes |= notes
        return "".join(f"[^{note}]" for note in notes)

    def _sentence(self, line: Line, part: _Part) -> str:
        cell = line.form == "cell"
        text = escape_cell(line.text) if cell else escape(line.text)
        # A sentence that the person replaced is not on the page, so it must not use up a first mention.
        linked = dict(part.linked) if line in self.edits.overruled else part.linked
        raws = {evidence.raw for evidence in self.record.evidence_of(line)}
        return self.linker.link(text, raws, linked, cell) + self._cite(line, part)

    def _blocks(self, paragraph: Paragraph, part: _Part) -> list[str]:
        lines = paragraph.lines
        if paragraph.form == "prose":
            return [join_sentences([self._sentence(line, part) for line in lines])]
        if paragraph.form == "item":
            return ["\n".join(f"- {self._sentence(line, part)}" for line in lines)]
        if paragraph.form == "group":
            return ["\n".join(f"- {self._sentence(line, part)} {self._attribution(line)}" for line in lines)]
        if paragraph.form == "cell":
            return [self._table(lines, part)]
        return [escape_block(lines[0].text), f"*{self.word('Source')}*{self._cite(lines[0], part)}"]

    def _attribution(self, line: Line) -> str:
        named = []
        for raw in dict.fromkeys(evidence.raw for evidence in self.record.evidence_of(line)):
            source = self.sources[raw]
            event, date = ("published", source.published) if source.published else ("ingested", source.ingested)
            named.append(f"{source.title}, {self.word(event)} {date}" if date else source.title)
        return escape(f"({'; '.join(named)})")

    def _table(self, cells: list[Line], part: _Part) -> str:
        columns, raws = self.head.columns, set(self.sources)
        rows = [["", *(self.linker.link(escape_cell(title), raws, part.linked, True) for title in columns)]]
        rows.append(["---"] * len(rows[0]))
        for aspect in dict.fromkeys(cell.section for cell in cells):
            row = {cell.heading: cell for cell in cells if cell.section == aspect}
            rows.append(
                [
                    escape_cell(self.word(aspect)),
                    *(self._sentence(row[c], part) if c in row else "—" for c in columns),
                ]
            )
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _related(self, part: _Part) -> list[str]:
        """Pages that share a passage with this one. If it has too few links, also those that share a source."""
        evidence = [e for line in part.lines for e in self.record.evidence_of(line)]
        passages = {f"{e.raw}#{e.passage}" for e in evidence}
        near = Counter(page for key in passages for page in self.workspace.pages_with("passage", key))
        related = [
            page for page in sorted(near, key=lambda p: (-near[p], p)) if page != self.page and page not in part.linked
        ]
        lacking = self.workspace.schema.min_links - len(related) - len(part.linked)
        if lacking > 0:
            far = Counter(page for raw in {e.raw for e in evidence} for page in self.workspace.pages_with("cites", raw))
            taken = {self.page, *related, *part.linked}
            related += [p for p in sorted(far, key=lambda p: (-far[p], p)) if p not in taken and layout.is_page(p)][
                :lacking
            ]
        return related[: max(RELATED, self.workspace.schema.min_links)]

    def _note(self, evidence: Evidence, path: str) -> str:
        title, (first, last) = self.sources[evidence.raw].title, evidence.lines
        link = wikilink(evidence.raw, title)
        if re.search(r"[#|^\[\]`$%<]", evidence.raw):  # Only a file that somebody dropped in can be named so.
            address = quote(posixpath.relpath(evidence.raw, posixpath.dirname(path)))
            link = f"[{escape(re.sub(r'[][]', '', title))}]({address})"
        if self.head.language == "zh":
            place = f"，第 {first} 行" if first == last else f"，第 {first}-{last} 行"
            return link + (f"，第 {evidence.page} 页" if evidence.page else "") + place
        place = f", line {first}" if first == last else f", lines {first}-{last}"
        return link + (f", p. {evidence.page}" if evidence.page else "") + place

    def _summary(self, part: _Part) -> str:
        """The model's summary, else the lead. Neither outlives a person's correction of what it rests on."""
        overruled = {claim for line in self.edits.overruled for claim in line.claims}
        written = [x for x in self.record.lines if x.form == "summary" and not overruled.intersection(x.claims)]
        corrected = self.edits.corrections
        for line in (written if part.path == self.page else []) + part.lines:
            text = corrected.get(line.text) if line in self.edits.overruled else line.text
            if text and line.form in ("summary", "prose", "item") and line not in self.disputed:
                bare = re.sub(r" ?[(（][^()（）]{25,}[)）]", "", text)
                return inert(shorten(bare, SUMMARY_WIDTH))
        return inert(f"{self.word(TABLE)}: {', '.join(self.head.columns)}") if self.head.columns else ""

    def _contradictions(self) -> list[str]:
        """The other pages that hold a disputed claim."""
        claims = {claim for line in self.disputed for claim in line.claims}
        passages = {f"{e.raw}#{e.passage}" for line in self.disputed for e in self.record.evidence_of(line)}
        near = {page for key in passages for page in self.workspace.pages_with("passage", key)} - {self.page}
        holding = [p for p in sorted(near) if (other := self.workspace.record(p)) and claims & other.places.keys()]
        return [link_target(self.workspace, page) for page in holding]

    def _frontmatter(self, part: _Part) -> str:
        head, main = self.head, part.path == self.page
        contested: dict[str, Value] = {"contested": True} if self.disputed and main else {}
        if contested and (others := self._contradictions()):
            contested["contradictions"] = others
        if head.adopted and main:
            return frontmatter.dump(contested) if contested else ""
        families = {source.family for source in self.record.sources}
        meta: dict[str, Value] = {
            "title": inert(part.title),
            "type": head.type,
            "summary": self._summary(part),
        }
        meta |= {
            # An alias that the person typed first stays theirs.
            "aliases": [inert(alias) for alias in head.aliases if main and alias not in head.typed_names],
            "tags": list(head.tags),
            "sources": sorted(self.sources if main else {evidence.raw for evidence in part.notes.values()}),
            "created": head.created,
            "updated": head.updated,
            "confidence": "low" if self.disputed else "high" if len(families) > 1 else "medium",
            "status": "active" if layout.is_page(part.path) else "archived",
            "owner": "wikic",
            "compiler": ", ".join(head.compilers) or BUILTIN,
        }
        return frontmatter.dump(meta | contested)

    def _listed(self, pages: list[str]) -> list[str]:
        titles = ((p, self.parts[p].title if p in self.parts else self.workspace.title(p)) for p in pages)
        return [wikilink(link_target(self.workspace, page), title) for page, title in titles]

    def text(self, path: str, backlinks: list[str]) -> str:
        part, main = self.parts[path], path == self.page
        guest = self.head.adopted and main
        return template("data/templates/page.md.j2").render(
            word=self.word,
            head=self._frontmatter(part),
            title="" if guest else escape(part.title),
            parent="" if main else self._listed([self.page])[0],
            blocks=part.blocks,
            quoted=self.head.compilers == (BUILTIN,) and bool(part.lines),
            lists=[
                (labels.PARTS, self._listed(list(self.parts)[1:] if main else [])),
                (labels.RELATED, self._listed(part.related)),
                (labels.BACKLINKS, [] if guest else backlinks),
            ],
            notes=[(note, self._note(evidence, path)) for note, evidence in part.notes.items()],
        )
