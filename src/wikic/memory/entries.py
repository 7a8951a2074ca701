"""A memory entry: one Markdown file for a topic, one bullet a fact. Whatever else a person typed there stays."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from wikic.data import layout
from wikic.language import vocabulary
from wikic.language.names import fold, has_cjk
from wikic.markdown import frontmatter
from wikic.markdown.blocks import Block, blocks, heading_text
from wikic.markdown.frontmatter import Value
from wikic.markdown.inline import escape, escape_block, inert, one_line, plain, shorten

if TYPE_CHECKING:  # The prompt hook reads entries, and has no time to import the compiler.
    from wikic.workspace.overlay import Workspace

REPLACED = "Replaced"
RULES = ("convention", "preference", "lesson", "decision")
"""The categories that say how to act, the most binding first."""

# The notes under a fact, each a comment such as `<!-- since: 2031-03-09 -->`.
SINCE, KEYWORDS, MAY_REPLACE = "since", "keywords", "may replace"

_CUES = {name: re.compile(cue, re.I) for name, cue in vocabulary.pattern_table("MEMORY_CATEGORIES").items()}
_SUMMARY_COLUMNS = 160
_VERBATIM = ("code", "table", "formula")


def fact_key(text: str) -> str:
    """Equal for two spellings of one fact. Symbols count, and so does the case of code and of flags."""
    text = one_line(unicodedata.normalize("NFKC", text)).rstrip(" .!。")
    folded = re.sub(r"(`[^`]*`|(?<!\S)-\w+)|\w+", lambda match: match[1] or match[0].casefold(), text)
    return re.sub(r" ?([,;:]) ?| (?=[^\x00-\x7f])|(?<=[^\x00-\x7f]) ", r"\1", folded)


def joined(texts: list[str]) -> str:
    """Facts one after another. Those that end with no stop would run together."""
    gap = "；" if has_cjk("".join(texts)) else "; "
    ended = (text if text.endswith("\n") else text.rstrip(".。") + gap for text in texts[:-1])
    return "".join([*ended, *texts[-1:]])


def as_summary(text: str) -> str:
    return inert(shorten(text, _SUMMARY_COLUMNS))


def categories_of(text: str) -> list[str]:
    """The categories that a text's own words point to, the likeliest first."""
    return [name for name, cue in _CUES.items() if cue.search(text.replace("’", "'"))]


def _comment(text: str) -> str:
    return f"\n  <!-- {one_line(text).replace('<', '&lt;').replace('-->', '--&gt;')} -->"


def _note_pattern(name: str) -> str:
    return rf"\r?\n  <!-- {name}: (.*) -->"


@dataclass(frozen=True)
class Fact:
    """A bullet or paragraph, with what is indented under it. `start` and `end` are offsets in the entry's body."""

    entry: "Entry"
    markdown: str
    start: int = 0
    end: int = 0

    @cached_property
    def in_lines(self) -> str:
        """Its words without its notes. Code and tables keep their lines, and all else is on one."""
        text = ""
        for block in (block for block in blocks(self.markdown) if block.kind != "comment"):
            part = self.markdown[block.content : block.end]
            text += f"\n{part.rstrip()}\n" if block.kind in _VERBATIM else f" {plain(part)}"
        return text.strip(" ")

    @cached_property
    def text(self) -> str:
        """The same on one line."""
        return one_line(self.in_lines)

    @cached_property
    def key(self) -> str:
        return fact_key(self.text)

    @cached_property
    def id(self) -> str:
        """What another fact's note calls it."""
        return layout.digest(f"{fold(self.entry.title)}: {self.key}", 8)

    def _note(self, name: str) -> list[str]:
        note = re.search(_note_pattern(name), self.markdown)
        return note[1].split(", ") if note else []

    def with_note(self, name: str, values: Iterable[str]) -> "Fact":
        listed = ", ".join(dict.fromkeys(values))
        bare = re.sub(_note_pattern(name), "", self.markdown)
        return replace(self, markdown=bare + _comment(f"{name}: {listed}") if listed else bare)

    @cached_property
    def date(self) -> str:
        """When it was remembered. One that was typed into the file is as old as its entry."""
        return "".join(self._note(SINCE)) or self.entry.document.text("created")[:10]

    @property
    def keywords(self) -> list[str]:
        """The other words that it answers to."""
        return self._note(KEYWORDS)

    @cached_property
    def may_replace(self) -> list[str]:
        """The ids of the older facts that it leaves in doubt."""
        return self._note(MAY_REPLACE)

    @cached_property
    def labels(self) -> str:
        """Its topic, and the words that it or its entry is to be found by."""
        document = self.entry.document
        return "\n".join([self.entry.title, *document.items("tags"), *document.items("aliases"), *self.keywords])

    @cached_property
    def categories(self) -> list[str]:
        """Its entry's category and those of its own words, so that a rule counts as one under any topic."""
        stated = "convention" if self.entry.is_instructions else self.entry.document.text("category")
        return [stated, *categories_of(self.text)]

    @property
    def category(self) -> str:
        return next((name for name in self.categories if name in RULES), "fact")

    @cached_property
    def opens_with_topic(self) -> bool:
        return f"{fold(self.text)} ".startswith(f"{fold(self.entry.title)} ")

    @property
    def with_topic(self) -> str:
        return self.text if self.opens_with_topic else f"{one_line(self.entry.title)}: {self.text}"

    def dated(self, topic: bool = True) -> str:
        text = (
            f"{one_line(self.entry.title)}: {self.in_lines}" if topic and not self.opens_with_topic else self.in_lines
        )
        return f"{text} ({self.date})" if self.date else text


def new_facts(entry: "Entry", text: str, evidence: str = "") -> list[Fact]:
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
    return [Fact(entry, bullet + (_comment(evidence) if evidence else "")) for bullet in bullets if bullet != "- "]


def _without(part: str, offset: int, facts: list[Fact]) -> str:
    """The part of a body that starts at `offset`, without those of some facts, in order, that stand in it."""
    for fact in reversed([fact for fact in facts if 0 <= fact.start - offset < len(part)]):
        part = part[: fact.start - offset] + part[fact.end - offset :].lstrip("\r\n")
    return part


@dataclass(frozen=True)
class Entry:
    """`layer` is the base wiki or file that it is from, and None for the user's own."""

    path: str
    text: str
    layer: str | None = None

    @property
    def is_instructions(self) -> bool:
        """Whether it is a section of a file such as AGENTS.md."""
        return "/" not in self.path

    @cached_property
    def document(self) -> frontmatter.Document:
        return frontmatter.parse(self.text)

    @cached_property
    def title(self) -> str:
        if stated := self.document.text("title"):
            return stated
        from wikic.workspace.postings import page_title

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
        return [Fact(self, body[start:end], start, end) for start, end in spans]

    @property
    def summary(self) -> str:
        """What the facts say, as far as an index line has room."""
        return as_summary(joined([fact.text.rstrip(".。") for fact in self.facts[:20]]))

    @property
    def opening(self) -> str:
        """Its first sentence, which sums up a text that is prose and not a list of facts."""
        from wikic.language.sentences import read_sentences

        return next((s.text for s in read_sentences(self.document.body[:5000]) if not s.is_block), "")

    @property
    def fingerprint(self) -> str:
        return layout.digest("\n".join(sorted(fact.key for fact in self.facts)), 16)

    def with_meta(self, meta: Mapping[str, Value | None]) -> "Entry":
        head = self.document.head
        for key, value in meta.items():
            head = frontmatter.splice(head, key, value)
        return Entry(self.path, head + self.document.body)

    def with_notes(self, fact: Fact) -> "Entry":
        """With one of its facts as `Fact.with_note` left it."""
        body = self.document.body
        markdown = re.sub(r"\r?\n", "\r\n", fact.markdown) if "\r\n" in body else fact.markdown
        return Entry(self.path, self.document.head + body[: fact.start] + markdown + body[fact.end :])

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


def entry_paths(workspace: "Workspace") -> list[str]:
    return [path for path in workspace.paths(layout.MEMORY) if path.endswith(".md")]


def load(workspace: "Workspace", path: str) -> Entry:
    return Entry(path, workspace.read(path) or "")
