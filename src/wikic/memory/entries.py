"""A memory entry: one Markdown file for a topic, one bullet a fact. Whatever else a person typed there stays."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from wikic.data import layout
from wikic.language.names import has_cjk
from wikic.language.sentences import read_sentences
from wikic.markdown import frontmatter
from wikic.markdown.blocks import Block, blocks, heading_text
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, escape_block, inert, one_line, plain, shorten
from wikic.workspace.overlay import Workspace
from wikic.workspace.postings import page_title

REPLACED = "Replaced"
RULES = ("convention", "preference", "lesson", "decision")
"""The categories that say how to act, the most binding first."""

_SUMMARY_COLUMNS = 160
_VERBATIM = ("code", "table", "formula")


def fact_key(text: str) -> str:
    """Equal for two spellings of one fact. Symbols count, and so does the case of code and of flags."""
    text = one_line(unicodedata.normalize("NFKC", text)).rstrip(" .!。")
    folded = re.sub(r"(`[^`]*`|(?<!\S)-\w+)|\w+", lambda match: match[1] or match[0].casefold(), text)
    return re.sub(r" ?([,;:]) ?| (?=[^\x00-\x7f])|(?<=[^\x00-\x7f]) ", r"\1", folded)


def as_summary(text: str) -> str:
    return inert(shorten(text, _SUMMARY_COLUMNS))


@dataclass(frozen=True)
class Fact:
    """A bullet or paragraph, with what is indented under it. `start` and `end` are offsets in the entry's body."""

    markdown: str
    start: int = 0
    end: int = 0

    @cached_property
    def text(self) -> str:
        """Its words on one line, without the note on its evidence."""
        parts = ((block.kind, self.markdown[block.content : block.end]) for block in blocks(self.markdown))
        return " ".join(one_line(p) if kind in _VERBATIM else plain(p) for kind, p in parts if kind != "comment")

    @cached_property
    def key(self) -> str:
        return fact_key(self.text)


def new_facts(text: str, evidence: str = "") -> list[Fact]:
    """A user's text as bullets that show it: one for each paragraph or item, with its code and tables under it."""
    bullets: list[str] = []
    numbered = re.compile(r"\s*\d")
    for block in blocks(text):
        whole = text[block.start : block.end]
        if block.kind in _VERBATIM:
            indented = textwrap.indent(escape_block(whole), "  ")
            bullets.append(f"{bullets.pop()}\n\n{indented}" if bullets else f"-\n{indented}")
        elif block.kind != "rule":
            marked = block.kind == "item" and not numbered.match(whole)
            bullets.append(f"- {escape(text[block.content : block.end] if marked else whole)}")
    defused = one_line(evidence).replace("<", "&lt;").replace("-->", "--&gt;")
    return [Fact(bullet + (f"\n  <!-- {defused} -->" if evidence else "")) for bullet in bullets if bullet != "- "]


def _without(part: str, offset: int, facts: list[Fact]) -> str:
    """The part of a body that starts at `offset`, without those of some facts, in order, that stand in it."""
    for fact in reversed([fact for fact in facts if 0 <= fact.start - offset < len(part)]):
        part = part[: fact.start - offset] + part[fact.end - offset :].lstrip("\r\n")
    return part


@dataclass(frozen=True)
class Entry:
    path: str
    text: str

    @cached_property
    def document(self) -> frontmatter.Document:
        return frontmatter.parse(self.text)

    @property
    def title(self) -> str:
        return page_title(self.path, self.document)

    def has_expired(self, today: str) -> bool:
        """An entry holds through the day that it names."""
        expires = self.document.text("expires")
        return re.match(r"\d{4}-\d\d-\d\d", expires) is not None and expires[:10] < today

    @cached_property
    def _blocks(self) -> list[Block]:
        return list(blocks(self.document.body))

    @cached_property
    def _history(self) -> range:
        """The Replaced section, which ends at the next heading of its rank. With none, the end of the body."""
        body = self.document.body
        headings = [block for block in self._blocks if block.kind == "heading" and block.level <= 2]
        named = (h.start for h in headings if h.level == 2 and heading_text(body, h).title() == REPLACED)
        start = next(named, len(body))
        return range(start, next((h.start for h in headings if h.start > start), len(body)))

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts that hold, without those that were replaced."""
        body, spans, joinable = self.document.body, list[tuple[int, int]](), False
        for block in (block for block in self._blocks if block.start not in self._history):
            if joinable and (body[block.start].isspace() or block.kind in _VERBATIM):
                spans[-1] = (spans[-1][0], block.end)
            elif joinable := block.kind not in ("heading", "rule", "comment", "note"):
                spans.append((block.start, block.end))
        return [Fact(body[start:end], start, end) for start, end in spans]

    @property
    def summary(self) -> str:
        """What the facts say, as far as an index line has room."""
        texts = [fact.text for fact in self.facts[:20]]
        joined = ("；" if has_cjk("".join(texts)) else "; ").join(text.rstrip(".。") for text in texts)
        return as_summary(joined)

    @property
    def opening(self) -> str:
        """Its first sentence, which sums up a text that is prose and not a list of facts."""
        return next((s.text for s in read_sentences(self.document.body[:5000]) if not s.is_block), "")

    @property
    def fingerprint(self) -> str:
        return layout.digest("\n".join(sorted(fact.key for fact in self.facts)), 16)

    def with_meta(self, meta: Mapping[str, Value | None]) -> "Entry":
        head = self.document.head
        for key, value in meta.items():
            head = frontmatter.splice(head, key, value)
        return Entry(self.path, head + self.document.body)

    def revised(self, added: Iterable[Fact], replaced: Iterable[Fact], today: str) -> "Entry":
        """With facts added, and others moved under the Replaced heading."""
        body, moved = self.document.body, sorted(replaced, key=lambda fact: fact.start)
        start, end = self._history.start, self._history.stop
        live, history = _without(body[:start], 0, moved).rstrip(), body[start:end]
        if bullets := "\n".join(fact.markdown for fact in added):
            live += ("\n" if re.match(r"- |  ", live.rpartition("\n")[2]) else "\n\n") + bullets
        if moved:
            dated = (re.sub(r"^(?:[-*+] ?)?", f"- Until {today}: ", fact.markdown, count=1) for fact in moved)
            history = (history.rstrip() or f"## {REPLACED}\n") + "".join(f"\n{line}" for line in dated)
        after = _without(body[end:], end, moved).rstrip()
        new = "\n\n".join(filter(None, [live.lstrip("\r\n"), history.rstrip(), after])) + "\n"
        return Entry(self.path, self.document.head + (re.sub(r"\r?\n", "\r\n", new) if "\r\n" in body else new))


def entry_paths(workspace: Workspace) -> list[str]:
    return [path for path in workspace.paths(layout.MEMORY) if path.endswith(".md")]


def load(workspace: Workspace, path: str) -> Entry:
    return Entry(path, workspace.read(path) or "")
