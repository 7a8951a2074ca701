"""A record as Markdown. Code, never a model, writes the frontmatter, links and footnotes."""

import posixpath
import re
from collections import Counter
from urllib.parse import quote

from wikic.data import layout
from wikic.data.passages import BUILTIN, LEAD
from wikic.data.records import Evidence, Record
from wikic.language import labels
from wikic.markdown import frontmatter
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, inert, shorten
from wikic.markdown.links import fits_wikilink, wikilink
from wikic.markdown.templating import template
from wikic.stages.link import derived
from wikic.stages.link.arrange import TABLE, Paragraph, paginate, paragraphs
from wikic.stages.link.body import Body, Part
from wikic.stages.link.mentions import Linker
from wikic.workspace.overlay import Workspace
from wikic.workspace.pages import Edits, link_target, read_edits

RELATED = 8
SUMMARY_WIDTH = 180


class Renderer:
    def __init__(self, workspace: Workspace, linker: Linker, page: str, record: Record) -> None:
        self.workspace, self.linker, self.page, self.record = workspace, linker, page, record
        self.head, self.sources = record.head, {source.raw: source for source in record.sources}
        self.edits: Edits = read_edits(workspace, record)
        text = paragraphs(record, self.edits, workspace.schema)
        self.disputed = [line for p in text if p.section == labels.DISPUTED for line in p.lines]
        self._body = Body(record, self.edits, linker)
        split = paginate(page, text, self.edits, workspace.schema.max_lines, self.head.ordered)
        self.parts = {path: self._part(path, content) for path, content in split.items()}

    def word(self, words: str) -> str:
        return labels.label(words, self.head.language)

    def _title(self, path: str, content: list[Paragraph]) -> str:
        """A sub-page is named after the sections that it opens with, if they begin there."""
        if path == self.page:
            return self.head.title
        number = path.removesuffix(".md").rpartition("--")[2]
        if not self.head.ordered or not content:
            return f"{self.head.title} ({number})"
        opens = next(line for line in self.record.lines if line.section == content[0].section) in content[0].lines
        return f"{self.head.title}: {self.word(content[0].section)}{'' if opens else f' ({number})'}"

    def _added(self, path: str) -> derived.Sections:
        if path != self.page or not self.head.summarises:
            return {}
        if self.head.summarises == layout.OVERVIEW:
            return derived.overview_sections(self.workspace, self.record)
        return derived.source_sections(self.workspace, self.head)

    def _section(self, paragraphs: list[Paragraph], part: Part, level: str) -> list[str]:
        blocks, heading = [], ""
        for paragraph in paragraphs:
            if paragraph.heading not in ("", heading):
                blocks.append(f"{level}# {escape(paragraph.heading)}")
                heading = paragraph.heading
            blocks += self._body.blocks(paragraph, part, level)
        if paragraphs and paragraphs[0].section == labels.MORE:
            summary = self.word("Passages that the text above does not use")
            return [f"<details>\n<summary>{summary}</summary>", *blocks, "</details>"]
        return blocks

    def _part(self, path: str, content: list[Paragraph]) -> Part:
        part = Part(path, self._title(path, content), [line for p in content for line in p.lines], {self.page: None})
        level, added = "##", self._added(path)
        if self.head.adopted and path == self.page and content:
            part.blocks.append(f"## {self.word('From the sources')}")
            level = "###"
        sections: dict[str, list[Paragraph]] = {LEAD: []}
        for paragraph in content:
            sections.setdefault(paragraph.section, []).append(paragraph)
        for section in dict.fromkeys([*sections, *filter(None, added)]):
            part.blocks += [] if section == LEAD else [f"{level} {escape(self.word(section))}"]
            part.blocks += self._section(sections.get(section, []), part, level)
            part.blocks += added.get("" if section == LEAD else section, [])
        del part.linked[self.page]
        alone = self.head.adopted or self.head.summarises or not layout.is_page(path)
        part.related = [] if alone else self._related(part)
        return part

    def _related(self, part: Part) -> list[str]:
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
        if not fits_wikilink(evidence.raw):
            address = quote(posixpath.relpath(evidence.raw, posixpath.dirname(path) or "."))
            link = f"[{escape(re.sub(r'[][]', '', title))}]({address})"
        page = self.word(", p. {page}").format(page=evidence.page) if evidence.page else ""
        lines = self.word(", line {first}" if first == last else ", lines {first}-{last}")
        note = link + page + lines.format(first=first, last=last)
        if evidence.picture:
            note += self.word(", machine-read from {picture}").format(
                picture=wikilink(evidence.picture, self.word("a picture"))
            )
        return note

    def _summary(self, part: Part) -> str:
        """The model's summary, else the lead. Neither outlives a person's correction of what it rests on."""
        overruled = {claim for line in self.edits.overruled for claim in line.claims}
        written = [x for x in self.record.lines if x.form == "summary" and not overruled.intersection(x.claims)]
        corrected = self.edits.corrections
        for line in (written if part.path == self.page else []) + part.lines:
            text = corrected.get(line.text) if line in self.edits.overruled else line.text
            if text and line.form in ("summary", "prose", "item") and line not in self.disputed and not line.procedure:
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

    def _frontmatter(self, part: Part) -> str:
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
        if head.summarises:
            summarised = [head.summarises] if self.workspace.exists(layout.claims_path(head.summarises)) else []
            meta |= {"sources": sorted({*summarised, *self.sources}), "created": head.created, "updated": head.updated}
            return frontmatter.dump(
                meta | {"owner": "wikic", "compiler": ", ".join(head.compilers) or BUILTIN, "derived": True}
            )
        meta |= {
            # An alias that the person typed first stays theirs.
            "aliases": [inert(alias) for alias in head.aliases if main and alias not in head.typed_names],
            "tags": list(head.tags),
            **({"theme": inert(head.theme)} if head.theme and head.drafted and main else {}),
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
                (labels.BACKLINKS, [] if guest or self.head.summarises else backlinks),
            ],
            notes=[(note, self._note(evidence, path)) for note, evidence in part.notes.items()],
        )
